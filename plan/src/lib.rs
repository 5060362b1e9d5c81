//! A compiled Effuse graph as plain data, and the logic that turns it into each frame's GPU commands.
//!
//! This crate has no compiler and no graphics API. A runtime loads a [`Plan`], gives it to a [`FramePlanner`], and
//! translates the resulting [`Command`]s to its own API.
//!
//! - A [`Plan`] is a [`Program`] that the CPU runs once per frame, followed by GPU [`Pass`]es. Everything that varies
//!   between frames, such as a uniform or a texture's size, is a [`Register`] of that program.
//! - A [`Pass`] lists its WGSL, entry points, [`Binding`]s and [uniform offsets](UniformBlock).
//! - The [`frame`] module decides what to allocate, which passes to run, and how to run them.
//!
//! ```no_run
//! use effuse_plan::{DeviceCapabilities, FrameInputs, FramePlanner, OutputTarget, Plan};
//!
//! let plan = Plan::from_json(&std::fs::read_to_string("plasma.plan.json")?)?;
//! let parameters = plan.parameters.values.clone();
//! let mut planner = FramePlanner::new(plan, DeviceCapabilities::default())?;
//! let inputs = FrameInputs { time: 2.5, parameters: &parameters, ..FrameInputs::new(OutputTarget::new([1280, 720])) };
//! for command in planner.plan_frame(&inputs)? {
//!     println!("{command:?}");
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod display;
mod error;
#[cfg(test)]
mod fixtures;
mod floats;
pub mod frame;
#[cfg(test)]
mod heap_tests;
mod ids;
mod index;
mod json;
pub mod limits;
mod math_op;
mod named_enum;
mod parameters;
mod pass;
mod plan;
mod program;
mod render;
mod resource;
mod scalar_type;
mod uniforms;
mod validate;

pub use error::{Error, Result};
pub use frame::{Command, DeviceCapabilities, FrameInputs, FramePlanner, ImageInput, OutputTarget};
pub use ids::{AssetId, ImageId, MeshId, PassId, PipelineId, Register, TextureId};
pub use index::{IndexVec, TypedIndex};
pub use math_op::MathOp;
pub use parameters::{Parameter, Parameters};
pub use pass::{Binding, ComputeStage, Pass, Resource, Shader, Stage, Transfer};
pub use plan::{FORMAT_VERSION, Plan};
pub use program::{Axis, FrameInput, Instruction, Program, Registers};
pub use render::{Background, Drawing, Mesh, Pipeline, Primitive, RenderStage, Scene, Shape};
pub use resource::{
    AssetInfo, ColorSpace, Image, ImageKind, Lifetime, Sampler, TexelFormat, Texture, TextureBinding, WrapMode,
};
pub use scalar_type::ScalarType;
pub use uniforms::{UniformBlock, UniformField};
