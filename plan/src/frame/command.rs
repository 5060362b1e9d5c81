//! The planner's output.

use serde::{Deserialize, Serialize};

use crate::ids::{MeshId, PassId, PipelineId, TextureId};
use crate::named_enum::define_named_enum;
use crate::pass::Transfer;
use crate::resource::{Sampler, TexelFormat};

/// One step of a frame. Those that create or change resources come before `WriteUniforms`, and the passes after it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "command")]
pub enum Command {
    /// Replaces every copy of a texture with a new one that holds zeros.
    #[serde(rename = "create_texture")]
    CreateTexture {
        /// The texture, whose entry in the plan gives its format and lifetime.
        texture: TextureId,
        /// Its width and height.
        size: [u32; 2],
    },
    /// Replaces both copies of a feedback texture, and scales the old previous copy into the new previous copy with
    /// nearest filtering.
    #[serde(rename = "resize_feedback")]
    ResizeFeedback {
        /// The texture.
        texture: TextureId,
        /// Its new width and height.
        size: [u32; 2],
    },
    /// Replaces the texture of [`Destination::IntermediateTarget`].
    #[serde(rename = "create_intermediate_target")]
    CreateIntermediateTarget {
        /// Its width and height.
        size: [u32; 2],
        /// Its format.
        format: TexelFormat,
    },
    /// Replaces the sampler in one binding of a pass, for this frame and later ones.
    #[serde(rename = "set_sampler")]
    SetSampler {
        /// The pass.
        pass: PassId,
        /// An index into [`Pass::bindings`](crate::Pass::bindings).
        binding_index: usize,
        /// The state of the new sampler.
        sampler: Sampler,
    },
    /// Uploads [`FramePlanner::get_uniform_words`](crate::FramePlanner::get_uniform_words) as this frame's uniform
    /// buffer.
    #[serde(rename = "write_uniforms")]
    WriteUniforms,
    /// Begins a render pass, and sets the pass's bindings.
    #[serde(rename = "begin_render_pass")]
    BeginRenderPass {
        /// The pass.
        pass: PassId,
        /// The color attachment, or the resolve target of a multisampled scene.
        destination: Destination,
        /// Selects the variant of the shader.
        transfer: Transfer,
        /// The viewport and the scissor rectangle.
        viewport: Viewport,
        /// The color to clear the attachment to. With `None` its contents are kept.
        clear_color: Option<ClearColor>,
        /// The offset in bytes of the pass's block in the uniform buffer, which is the same in every frame.
        uniform_offset: u32,
    },
    /// Draws one instance with no vertex buffer.
    #[serde(rename = "draw")]
    Draw {
        /// A pipeline of the current pass.
        pipeline: PipelineId,
        /// The number of vertices.
        vertex_count: u32,
        /// The instance index.
        instance: u32,
    },
    /// Draws the triangles of a mesh.
    #[serde(rename = "draw_mesh")]
    DrawMesh {
        /// A pipeline of the current pass.
        pipeline: PipelineId,
        /// A mesh of the current pass.
        mesh: MeshId,
        /// The order of each triangle's vertices.
        winding: Winding,
    },
    /// Draws each vertex of a mesh once, with no index buffer.
    #[serde(rename = "draw_mesh_vertices")]
    DrawMeshVertices {
        /// A pipeline of the current pass.
        pipeline: PipelineId,
        /// A mesh of the current pass.
        mesh: MeshId,
    },
    /// Ends the current render pass.
    #[serde(rename = "end_render_pass")]
    EndRenderPass,
    /// Runs the compute stage of a pass.
    #[serde(rename = "dispatch")]
    Dispatch {
        /// The pass.
        pass: PassId,
        /// The storage texture or buffer to write.
        destination: Destination,
        /// The format of `destination`. It selects the variant of the shader, together with `transfer`.
        format: TexelFormat,
        /// The conversion to apply to each color.
        transfer: Transfer,
        /// The number of workgroups along x and y.
        workgroup_count: [u32; 2],
        /// The offset in bytes of the pass's block in the uniform buffer, which is the same in every frame.
        uniform_offset: u32,
    },
    /// Copies the intermediate target to the output's viewport, with the output's blend state.
    #[serde(rename = "present")]
    Present {
        /// The conversion to apply to each color.
        transfer: Transfer,
    },
    /// Exchanges the current and the previous copy of every feedback texture.
    #[serde(rename = "swap_feedback")]
    SwapFeedback,
}

impl Command {
    /// Returns the pass whose commands start with this one.
    pub fn get_started_pass(&self) -> Option<PassId> {
        match *self {
            Self::BeginRenderPass { pass, .. } | Self::Dispatch { pass, .. } => Some(pass),
            _ => None,
        }
    }
}

/// Where a pass writes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Destination {
    /// The host's output.
    #[default]
    #[serde(rename = "output")]
    Output,
    /// A texture of the output's size, which the last pass writes when it cannot write the output directly.
    #[serde(rename = "intermediate_target")]
    IntermediateTarget,
    /// One of the plan's textures. For a feedback texture, its current copy.
    #[serde(rename = "texture")]
    Texture(TextureId),
}

/// A rectangle of an attachment, in pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Viewport {
    /// The x and y of its first texel.
    pub origin: [u32; 2],
    /// Its width and height.
    pub size: [u32; 2],
}

impl Viewport {
    /// The rectangle of `size` that starts at the attachment's first texel.
    pub fn from_size(size: [u32; 2]) -> Self {
        Self { origin: [0, 0], size }
    }
}

/// Red, green, blue and alpha.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct ClearColor(#[serde(with = "crate::floats")] pub [f64; 4]);

impl ClearColor {
    /// All zeros.
    pub const TRANSPARENT: Self = Self([0.0; 4]);
}

define_named_enum! {
    /// The order of each triangle's vertices. A pipeline that culls shows a mesh's back faces when it is reversed.
    pub enum Winding {
        /// As the geometry has it.
        Original = "original",
        /// With two vertices exchanged.
        Reversed = "reversed",
    }
}
