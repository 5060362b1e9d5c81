//! Typed views of operand lists. They are the only code that knows the position of an operand.
//!
//! Each view `X` has:
//!
//! - `X::decode(op, operands)`, for a list that is not in the arena yet, as in [`Ir::rewrite_values`]. It returns
//!   `None` if the opcode is a different one or the list has the wrong length.
//! - `Ir::match_x(id)`, which decodes an existing value, where a caller needs it.
//! - `Ir::build_x(view)`, which encodes the view and interns the value.
//!
//! [`Ir::rewrite_values`]: super::Ir::rewrite_values

mod binding;
mod hint;
mod image;
mod read;
mod tuple;

pub(crate) use self::binding::{BindOperands, OffsetOperands};
pub(crate) use self::hint::HintOperands;
pub(crate) use self::image::{Draw, ImageOperands, MeshOperands, SceneOperands};
pub(crate) use self::read::{SampleOperands, TexelOperands};
pub(crate) use self::tuple::{ExtractOperands, LoopOperands};

#[cfg(test)]
mod tests;
