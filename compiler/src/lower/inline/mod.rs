//! The inliner, which executes a node's program symbolically and builds the IR of what it computes.
//!
//! Its input is a [`NodeProgram`](crate::frontend::NodeProgram), so it does not depend on the source language.
//!
//! - A vector, matrix, array or struct becomes the sequence of its scalars (`types`, `memory`).
//! - Each call is inlined (`calls`), except that a call to an intrinsic builds a special IR operation (`intrinsics`).
//! - Each side of a branch is executed on its own copy of the variables, and the copies are merged with selects
//!   (`paths`, `statements`).
//! - A short loop with a constant iteration count is unrolled, and any other becomes an `Op::Loop` (`loops`).
//! - A built-in function expands into the IR's scalar operations (`builtins`).

mod builtins;
mod calls;
mod error;
mod expressions;
mod inliner;
mod intrinsics;
mod loops;
mod memory;
mod operators;
mod paths;
mod statements;
mod template;
#[cfg(test)]
mod tests;
mod types;

pub(crate) use calls::inline_program;
pub(crate) use inliner::InlineContext;
pub(crate) use template::Template;
pub(crate) use types::get_argument_type;
