//! The operands of render targets and of the meshes that are drawn into them.

use crate::ir::arena::{Ir, Operands};
use crate::ir::ids::{FeedbackId, MeshId, SceneId, ValueId};
use crate::ir::op::{Op, Storage};
use crate::ir::value_type::ValueType;

/// The size and content of an `Op::Intermediate`, `PackedIntermediate` or `HoistedTexture`, or a scene's background.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct ImageOperands {
    /// The width and height in pixels, as per-frame floats.
    pub size: [ValueId; 2],
    /// One to four floats, as functions of `Variable::PIXEL`.
    pub channels: Operands,
}

impl ImageOperands {
    pub fn decode(op: Op, operands: &[ValueId]) -> Option<Self> {
        if !op.is_render_target() {
            return None;
        }
        let (&size, content) = operands.split_first_chunk()?;
        let channels = if matches!(op, Op::Scene(_)) { content.get(..4)? } else { content };
        (1..=4).contains(&channels.len()).then(|| Self { size, channels: Operands::from_slice(channels) })
    }
}

/// `Op::Scene`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct SceneOperands {
    pub scene: SceneId,
    /// The width and height in pixels, as per-frame floats.
    pub size: [ValueId; 2],
    /// The color of a pixel that no mesh covers.
    pub background: [ValueId; 4],
    /// One for each of `SceneDescriptor::meshes`.
    pub draws: Vec<Draw>,
}

/// The results of the two shader stages of one mesh in a scene.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Draw {
    /// The position of a vertex. In a material it is in world space, since the host engine has its own camera.
    pub clip_position: [ValueId; 4],
    pub color: [ValueId; 4],
}

impl Draw {
    /// Iterates over the position, then the color.
    pub fn iter_values(&self) -> impl Iterator<Item = ValueId> + use<> {
        self.clip_position.into_iter().chain(self.color)
    }
}

impl SceneOperands {
    pub fn decode(op: Op, operands: &[ValueId]) -> Option<Self> {
        let Op::Scene(scene) = op else { return None };
        let (&size, operands) = operands.split_first_chunk()?;
        let (&background, mut operands) = operands.split_first_chunk()?;
        let mut draws = Vec::new();
        while !operands.is_empty() {
            let (&clip_position, remaining) = operands.split_first_chunk()?;
            let (&color, remaining) = remaining.split_first_chunk()?;
            draws.push(Draw { clip_position, color });
            operands = remaining;
        }
        Some(Self { scene, size, background, draws })
    }
}

/// `Op::Mesh`. The values are functions of the vertex attributes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct MeshOperands {
    pub mesh: MeshId,
    pub world_position: [ValueId; 3],
    pub color: [ValueId; 4],
}

impl MeshOperands {
    pub fn decode(op: Op, operands: &[ValueId]) -> Option<Self> {
        let Op::Mesh(mesh) = op else { return None };
        let (&world_position, color) = operands.split_first_chunk()?;
        Some(Self { mesh, world_position, color: color.try_into().ok()? })
    }
}

impl Ir {
    pub fn match_image(&self, id: ValueId) -> Option<ImageOperands> {
        ImageOperands::decode(self[id].op, &self[id].operands)
    }

    /// Builds an `Op::Intermediate`, `PackedIntermediate` or `HoistedTexture`.
    pub fn build_image(&mut self, op: Op, image: &ImageOperands) -> ValueId {
        let mut operands = Operands::from_slice(&image.size);
        operands.extend_from_slice(&image.channels);
        self.intern_value(op, ValueType::Texture, &operands)
    }

    /// Builds an intermediate of `size` that holds `color`, which is a function of `Variable::UV`.
    pub fn build_intermediate(&mut self, storage: Storage, size: [ValueId; 2], color: &[ValueId; 4]) -> ValueId {
        let channels = self.rasterize_color(size, color).into();
        self.build_image(Op::Intermediate(storage), &ImageOperands { size, channels })
    }

    pub fn build_previous_frame(&mut self, feedback: FeedbackId, size: [ValueId; 2]) -> ValueId {
        self.intern_value(Op::PreviousFrame(feedback), ValueType::Texture, &size)
    }

    /// Returns the width and height of a render target or an `Op::PreviousFrame`.
    ///
    /// # Panics
    ///
    /// If `texture` has no size operands. [`Ir::build_image_size`] gives the size of an `Op::Image`.
    pub fn get_texture_size(&self, texture: ValueId) -> [ValueId; 2] {
        debug_assert!(self[texture].op.is_texture());
        *self[texture].operands.first_chunk().expect("a texture other than an image has a size")
    }

    pub fn match_scene(&self, id: ValueId) -> Option<SceneOperands> {
        SceneOperands::decode(self[id].op, &self[id].operands)
    }

    pub fn build_scene(&mut self, scene: &SceneOperands) -> ValueId {
        let mut operands = Operands::from_slice(&scene.size);
        operands.extend(scene.background);
        operands.extend(scene.draws.iter().flat_map(Draw::iter_values));
        self.intern_value(Op::Scene(scene.scene), ValueType::Texture, &operands)
    }

    pub fn match_mesh(&self, id: ValueId) -> Option<MeshOperands> {
        MeshOperands::decode(self[id].op, &self[id].operands)
    }

    pub fn build_mesh(&mut self, mesh: MeshOperands) -> ValueId {
        let operands: Operands = mesh.world_position.into_iter().chain(mesh.color).collect();
        self.intern_value(Op::Mesh(mesh.mesh), ValueType::Mesh, &operands)
    }

    pub fn build_mesh_list(&mut self, meshes: &[ValueId]) -> ValueId {
        self.intern_value(Op::MeshList, ValueType::Mesh, meshes)
    }
}
