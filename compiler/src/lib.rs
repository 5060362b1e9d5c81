//! The Effuse compiler: from a node graph to a plan of fused GPU passes. It needs no GPU.
//!
//! Most programs use it through the crate `effuse`, which re-exports its API and runs the plans.
//!
//! [`compile`] takes a [`Graph`](graph::Graph) through these modules, and `pipeline` lists the transforms in order:
//!
//! | Module | Step |
//! |---|---|
//! | [`library`], `frontend` | Resolve each node's type, and parse its source into ports and naga IR |
//! | `link` | Expand subgraphs into one sorted list of nodes |
//! | `lower` | Inline each node into the scalar SSA of `ir`, and substitute positions |
//! | `optimize` | Rewrite the graph, and hoist work out of each pass, guided by `analysis` |
//! | `schedule` | Form the passes, order them, and assign their textures |
//! | [`emit`] | Print the shaders and the CPU program into a plan |

#![cfg_attr(not(feature = "export"), allow(dead_code, reason = "only `export` uses the other dialects"))]

mod analysis;
pub mod assets;
mod collections;
pub mod compilation;
mod compile;
pub mod diagnostic;
pub mod edit;
pub mod emit;
pub mod error;
#[cfg(feature = "export")]
pub mod export;
mod frontend;
pub mod graph;
mod ir;
pub mod library;
pub mod limits;
mod link;
mod lower;
mod optimize;
pub mod options;
#[cfg(feature = "fs")]
pub mod output;
mod pipeline;
pub mod port;
mod post_order;
mod schedule;
pub mod slots;

pub use compile::{Inspection, compile, inspect_graph, open};
pub use pipeline::{IrSnapshot, dump_ir};
