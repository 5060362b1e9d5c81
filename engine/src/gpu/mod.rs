//! Runs plans on wgpu.
//!
//! Most hosts need only [`Engine`], [`Effect`] and [`Target`], which the crate root exports too. The other items serve
//! editors and tests:
//!
//! - [`LiveEditing`] changes a running effect without compiling it.
//! - [`FrameRecorder`] spreads one frame over several submissions, at a [`FrameTime`] that the host counts.
//! - [`OffscreenTarget`] is a target that can be read back, and [`TextureReadback`] reads part of any texture.
//! - [`EngineOverrides`] makes a software adapter behave like a GPU.

mod blit;
mod descriptors;
mod effect;
mod engine;
mod executor;
mod frame_time;
mod images;
mod profiler;
mod readback;
mod target;
mod tuner;

pub use effect::{Effect, FrameRecorder, LiveEditing};
pub use engine::{Engine, EngineOverrides};
pub use executor::PlannedPass;
pub use frame_time::FrameTime;
pub use readback::{OffscreenTarget, TextureReadback};
pub use target::Target;
