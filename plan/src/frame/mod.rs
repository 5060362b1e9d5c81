//! From a frame's inputs to GPU commands, with no graphics API.
//!
//! [`FramePlanner::plan_frame`] takes these steps, each in its own module:
//!
//! 1. It runs the plan's program on the [`FrameInputs`].
//! 2. `allocation` gives each texture the size that the registers ask for.
//! 3. `routing` decides where each pass writes, and whether it runs as a fragment or a compute shader.
//! 4. `samplers` turns mips off where they are not needed.
//! 5. `uniforms` fills each pass's block.
//! 6. `selection` skips the passes that are cached, unread or disabled.
//! 7. `recording` emits the draws and dispatches of the other passes.
//!
//! The planner's only state is what its earlier commands left on the GPU. An executor that fails to run some commands
//! says so through [`FramePlanner::invalidate_cache`] or [`FramePlanner::forget_resources`].

mod allocation;
mod command;
mod inputs;
mod planner;
mod recording;
mod routing;
mod samplers;
mod selection;
#[cfg(test)]
mod tests;
mod uniforms;

pub use command::{ClearColor, Command, Destination, Viewport, Winding};
pub use inputs::{DeviceCapabilities, FrameInputs, ImageInput, OutputPrecision, OutputTarget};
pub use planner::{FramePlanner, FrameTrace};
pub use routing::PassRoute;
