//! What the printer needs from the shader around a function: a pass's bindings, or a material's uniforms.

use effuse_plan::{Axis, Sampler};

use super::names::Namer;
use crate::ir::{NodeError, ValueId};

/// Provides the inputs and the texture reads of the functions that a [`Printer`](super::printer::Printer) prints.
///
/// The methods take `&mut self` so that an implementation can collect the bindings that the code uses.
pub(crate) trait ShaderInterface {
    /// Returns whether the shader receives the value `id`, so that the function does not compute it.
    fn is_input(&self, id: ValueId) -> bool;

    /// Appends the expression of `id`, which is an input, a value with no operands, or a constant that is not finite.
    fn write_input(&mut self, id: ValueId, namer: &mut Namer, out: &mut String) -> Result<(), NodeError>;

    /// Returns the expression of `read`, which computes the value `id`.
    fn format_read(&mut self, id: ValueId, read: Read) -> Result<String, NodeError>;

    /// Returns the statement that tells the host that a loop exceeded its iteration limit, if the shader can do so.
    ///
    /// Otherwise loops get no limit, since one would silently produce a wrong image.
    fn request_loop_limit_report(&mut self) -> Option<&'static str> {
        None
    }
}

/// A read from a texture, a buffer or the neighboring pixels. Each `String` is the expression of an operand.
#[derive(Debug)]
pub(crate) enum Read {
    Derivative {
        axis: Axis,
        value: String,
    },
    BufferLoad {
        buffer: ValueId,
        index: String,
    },
    /// `x` and `y` are integers, counted from the bottom left.
    TexelLoad {
        texture: ValueId,
        x: String,
        y: String,
    },
    Sample {
        texture: ValueId,
        sampler: Sampler,
        /// A per-frame boolean that is true while the sample needs only the finest mip level.
        is_magnified: Option<ValueId>,
        u: String,
        v: String,
        level: MipLevel,
    },
}

/// The mip level of a [`Read::Sample`].
#[derive(Debug)]
pub(crate) enum MipLevel {
    /// It follows from the differences of the coordinates across the pixel quad.
    FromQuad,
    /// Level 0, where there is no quad.
    Finest,
    /// The value `id`, whose expression is `text`.
    Explicit { id: ValueId, text: String },
}
