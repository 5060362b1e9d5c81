//! The opcodes of the IR.

use std::num::NonZeroU32;

use effuse_plan::{Axis, FrameInput, ImageId, MathOp, Sampler};

use super::hint::Hint;
use super::ids::{FeedbackId, LoopId, MeshId, OffsetTargetId, SceneId};
use super::position::{Variable, VariableSet, VertexAttribute};

/// What a value computes from its operands. An opcode holds no `ValueId`, so traversals see every operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Op {
    // Scalars.
    /// The bits of an `f64`, which holds a constant of any scalar type.
    Const(u64),
    /// An `optional` input that was left out. Arithmetic sees it as the constant NaN.
    MissingInput,
    /// One number of a parameter, by its index in the slot table.
    Param(u32),
    Frame(FrameInput),
    Math(MathOp),
    /// One element of a tuple. See `ExtractOperands`.
    Extract(u32),

    // Position.
    Variable(Variable),
    /// A value with these variables replaced. See `BindOperands`.
    Bind(VariableSet),
    /// Its only operand, plus the offsets of the enclosing `ApplyOffset`s that have this target.
    OffsetTarget(OffsetTargetId),
    /// A value with an offset added to one of its inputs. See `OffsetOperands`.
    ApplyOffset(OffsetTargetId),
    Attribute(VertexAttribute),
    /// The difference of its only operand across the 2x2 pixel quad.
    Derivative(Axis),
    /// An annotation or a query from a node. See `HintOperands`.
    Hint(Hint),

    // Loops.
    /// The value at the start of an iteration of the loop's variable with this index.
    LoopVariable(LoopId, u32),
    /// See `LoopOperands`.
    Loop {
        id: LoopId,
        variable_count: u32,
        is_user_defined: bool,
    },

    // Textures.
    /// An image from a file or from the host.
    Image(ImageId),
    /// A color evaluated at the pixel centers of a grid, which may become a pass. See `ImageOperands`.
    Intermediate(Storage),
    /// An intermediate with its final precision, and only the channels that are read. See `ImageOperands`.
    PackedIntermediate {
        storage: Storage,
        requested_precision: Precision,
    },
    /// Values that the optimizer has moved out of a pass. See `ImageOperands`.
    HoistedTexture {
        /// Keeps interning from merging the textures of different passes.
        serial: u32,
        /// Whether it is a storage buffer.
        is_buffer: bool,
    },
    /// Meshes drawn over a background. See `SceneOperands`.
    Scene(SceneId),
    /// The content of a feedback texture at the end of the previous frame. Its operands are its width and height.
    PreviousFrame(FeedbackId),

    // Meshes, which exist only until a scene draws them.
    /// See `MeshOperands`.
    Mesh(MeshId),
    /// A list whose operands are `Mesh` values.
    MeshList,

    // Texture reads, each a tuple of four channels.
    /// The pixel that contains a position, clamped to the edges. See `TexelOperands`.
    Fetch,
    /// Like `Fetch`, but interpolated between four pixels.
    FetchBilinear,
    /// The texel at integer coordinates, which must be in bounds. See `TexelOperands`.
    LoadTexel,
    /// An element of a storage buffer. Its operands are the buffer and an integer index, which must be in bounds.
    LoadBuffer,
    /// A read through a sampler. The flags say which optional operands it has. See `SampleOperands`.
    Sample {
        sampler: Sampler,
        has_level: bool,
        has_magnification_test: bool,
    },
}

impl Op {
    /// Returns whether a pass binds the value as a texture, and so does not compute its operands.
    pub fn is_texture(self) -> bool {
        matches!(self, Self::Image(_) | Self::PreviousFrame(_)) || self.is_render_target()
    }

    /// Returns whether the value is a texture whose operands define its content.
    pub fn is_render_target(self) -> bool {
        matches!(
            self,
            Self::Intermediate(_) | Self::PackedIntermediate { .. } | Self::HoistedTexture { .. } | Self::Scene(_)
        )
    }

    pub fn is_texture_read(self) -> bool {
        matches!(self, Self::LoadTexel | Self::LoadBuffer | Self::Sample { .. }) || self.is_fetch()
    }

    /// Returns whether it is a read of an intermediate that has not been packed into a texture yet.
    pub fn is_fetch(self) -> bool {
        matches!(self, Self::Fetch | Self::FetchBilinear)
    }
}

/// How an intermediate may be stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Storage {
    pub precision: Precision,
    /// How many of its pixels a loop reads for one pixel of the result, if the node has declared it.
    pub loop_read_count: Option<NonZeroU32>,
    /// Whether it holds values from a pass that was split for reading too many textures. Those may be NaN.
    pub is_spill: bool,
}

impl Storage {
    pub const SPILL: Self = Self { is_spill: true, ..Self::new(Precision::Full) };

    pub const fn new(precision: Precision) -> Self {
        Self { precision, loop_read_count: None, is_spill: false }
    }
}

/// The precision of each channel of an intermediate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Precision {
    /// The compiler's choice, which may be to recompute it instead of storing it.
    Auto,
    /// A 32-bit float.
    Full,
    /// A 16-bit float.
    Half,
    /// An 8-bit number from 0 to 1.
    Byte,
}
