//! One GPU pass: what it writes, what it binds, and its shaders.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::ids::{PassId, Register, TextureId};
use crate::named_enum::define_named_enum;
use crate::render::{Drawing, RenderStage, Scene};
use crate::resource::{Sampler, TexelFormat, TextureBinding};
use crate::uniforms::UniformBlock;

/// One render or compute pass.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pass {
    /// Why it is a separate pass.
    pub reason: String,
    /// The nodes that are fused into it, each as its subgraph path.
    pub nodes: Vec<String>,
    /// The estimated number of simple instructions per pixel.
    pub cost: u32,
    /// Whether it replaces the previous pass in the frames where that pass's `condition` is false.
    pub is_fallback: bool,
    /// Whether the optimizer added it to serve another pass: a table, a tile mask, a cached image or a fallback.
    pub is_helper: bool,
    /// The texture that it writes, or `None` for the host's output.
    pub target: Option<TextureId>,
    /// The width and height that it writes, starting at the first texel.
    pub extent: [Register; 2],
    /// A boolean that must be true for the pass to run.
    pub condition: Option<Register>,
    /// The earlier passes whose results it reads.
    pub producers: Vec<PassId>,
    /// The layout of the buffer that is bound as [`Resource::Uniforms`].
    pub uniforms: UniformBlock,
    /// The resources of both stages. The compute stage also binds its output.
    pub bindings: Vec<Binding>,
    /// The WGSL that both stages share.
    pub shader: Shader,
    /// How it runs as a render pass. `None` if its target is a buffer.
    pub render: Option<RenderStage>,
    /// How it runs as a compute pass. `None` if it draws a scene.
    pub compute: Option<ComputeStage>,
}

impl Pass {
    /// Returns the WGSL module of the render stage, or `None` if the pass lacks that stage or that `transfer`.
    pub fn build_render_wgsl(&self, transfer: Transfer) -> Option<String> {
        self.shader.build_module(transfer, &self.render.as_ref()?.code)
    }

    /// Returns the WGSL module of the compute stage for an output in `format`, or `None` if the pass lacks that stage
    /// or that `transfer`.
    pub fn build_compute_wgsl(&self, format: TexelFormat, transfer: Transfer) -> Option<String> {
        let module = self.shader.build_module(transfer, &self.compute.as_ref()?.code)?;
        if format == TexelFormat::Buffer {
            return Some(module);
        }
        Some(format!("{module}alias {} = texture_storage_2d<{format}, write>;\n", ComputeStage::OUTPUT_TYPE_ALIAS))
    }

    /// Returns the WGSL module to show to a reader: the render stage if there is one, with no transfer function.
    ///
    /// It is empty only for a pass that fails validation.
    pub fn to_wgsl(&self) -> String {
        self.build_render_wgsl(Transfer::None)
            .or_else(|| self.build_compute_wgsl(TexelFormat::Buffer, Transfer::None))
            .unwrap_or_default()
    }

    /// Returns the conversions that a frame may ask of a pass with this `target`. Only the output is converted, and
    /// never by a scene, whose meshes must be blended first.
    pub fn list_required_transfers(target: Option<TextureId>, is_scene: bool) -> &'static [Transfer] {
        if target.is_none() && !is_scene { &Transfer::ALL } else { &[Transfer::None] }
    }

    /// Returns the scene that the pass draws, if it draws meshes.
    pub fn get_scene(&self) -> Option<&Scene> {
        match &self.render.as_ref()?.drawing {
            Drawing::Scene(scene) => Some(scene),
            _ => None,
        }
    }

    /// Returns whether the pass runs a loop from a user's node file, whose iteration count is unknown.
    pub fn has_user_loops(&self) -> bool {
        self.binds_resource(Resource::LoopLimitFlag)
    }

    /// Returns whether `resource` is among the pass's bindings.
    pub fn binds_resource(&self, resource: Resource) -> bool {
        self.bindings.iter().any(|binding| binding.resource == resource)
    }
}

/// A resource, and where the shader declares it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Binding {
    /// The number in `@group`.
    pub group: u32,
    /// The number in `@binding`.
    pub binding: u32,
    /// What is bound there.
    pub resource: Resource,
}

/// What a [`Binding`] holds.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind")]
pub enum Resource {
    /// The pass's [`UniformBlock`].
    #[serde(rename = "uniforms")]
    Uniforms,
    /// A `texture_2d<f32>`, or a read-only storage buffer if its format is [`TexelFormat::Buffer`].
    #[serde(rename = "texture")]
    Texture(TextureBinding),
    /// A filtering sampler.
    #[serde(rename = "sampler")]
    Sampler {
        /// Its state.
        sampler: Sampler,
        /// A boolean that is true in the frames where mip level 0 is enough, and `uses_mips` can be turned off.
        is_magnified: Option<Register>,
    },
    /// A writable storage buffer of one `u32`, which the shader sets to 1 if a loop exceeds its iteration limit.
    /// All passes share it.
    #[serde(rename = "loop_limit_flag")]
    LoopLimitFlag,
}

/// The parts of a pass's WGSL that do not depend on the stage.
///
/// A module is the concatenation of `common`, one of `transfers`, and the code of a stage.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Shader {
    /// The declarations and the functions that compute colors and positions.
    pub common: String,
    /// A definition of the transfer function for each conversion that the pass can apply to its result.
    pub transfers: BTreeMap<Transfer, String>,
}

impl Shader {
    fn build_module(&self, transfer: Transfer, stage_code: &str) -> Option<String> {
        Some([&self.common, self.transfers.get(&transfer)?, stage_code].concat())
    }
}

/// The compute shader of a pass, which has one invocation for each texel.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ComputeStage {
    /// The WGSL of the entry point and its support functions.
    pub code: String,
    /// The name of the entry point.
    pub entry_point: String,
    /// The width and height of a workgroup.
    pub workgroup_size: [u32; 2],
    /// The `@group` of the storage texture or buffer that it writes. No other binding is in that group.
    pub output_group: u32,
    /// The `@binding` of that texture or buffer.
    pub output_binding: u32,
}

impl ComputeStage {
    /// The type that `code` uses for a storage texture. Its format is only known at run time, so
    /// [`Pass::build_compute_wgsl`] appends the definition.
    pub const OUTPUT_TYPE_ALIAS: &str = "OutputTexture";
}

define_named_enum! {
    /// The kind of shader that runs a full-screen pass.
    pub enum Stage {
        /// One triangle that covers the target.
        Fragment = "fragment",
        /// A dispatch that writes a storage texture.
        Compute = "compute",
    }
}

define_named_enum! {
    /// The conversion that a shader applies to a color before writing it.
    #[derive(Default)]
    pub enum Transfer {
        /// The identity.
        #[default]
        None = "none",
        /// From sRGB-encoded values to linear light.
        ToLinear = "to_linear",
        /// From linear light to sRGB-encoded values.
        ToSrgb = "to_srgb",
    }
}

impl Transfer {
    /// Every conversion.
    pub const ALL: [Self; 3] = [Self::None, Self::ToLinear, Self::ToSrgb];
}
