//! The arguments that several subcommands take.

mod frame;
mod graph;
mod value;

pub use frame::{FrameArgs, parse_frame_rate};
pub use graph::GraphArgs;
