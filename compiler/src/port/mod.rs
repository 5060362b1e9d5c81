//! The interface of a node type: its input ports, its outputs, and the literals that a port accepts.
//!
//! These types are independent of where a node type comes from. A front end derives them from a function's signature,
//! and a subgraph from its parameters.

mod interface;
mod literal;

pub(crate) use interface::CallMode;
pub use interface::{Output, Port};
pub use literal::EASINGS;
pub(crate) use literal::Literal;
