//! The WGSL front end.
//!
//! [`parse_node`] parses a node file: it appends the declarations of the [`Prelude`] that the file refers to, has naga
//! parse and validate the result, and derives the ports from the signature and the doc comment of `main`.
//! [`ExpressionProgram`] wraps the code of an `expression` node in a function.

mod comments;
mod doc_comment;
mod error;
mod expression;
mod nesting;
mod node;
mod parse;
mod port_doc;
mod prelude;
mod signature;
mod tokens;

pub(crate) use expression::ExpressionProgram;
pub use expression::find_variable_names;
pub(crate) use node::{NodeSource, parse_node};
pub(crate) use prelude::Prelude;
