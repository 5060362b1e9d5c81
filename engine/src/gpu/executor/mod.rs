//! Runs a plan on a wgpu device, by translating the commands of [`effuse_plan::FramePlanner`].
//!
//! The planner makes every decision about a frame. This module only owns the wgpu objects that its commands name:
//!
//! - `driver`: [`Executor`], which plans a frame and passes its commands on.
//! - `translator`: the wgpu calls for each command.
//! - `resources`, `uniforms` and `loop_limit`: the textures and buffers that passes share.
//! - `pass`, `bindings`, `pipelines`, `scene` and `geometry`: the objects of one pass.
//! - `capabilities`: the device and the target, in the planner's terms.

mod bindings;
mod capabilities;
mod driver;
mod geometry;
mod loop_limit;
mod pass;
mod pipelines;
mod resources;
mod scene;
mod translator;
mod uniforms;

pub(super) use driver::Executor;
pub use driver::PlannedPass;
pub(super) use loop_limit::LoopLimitReadback;
