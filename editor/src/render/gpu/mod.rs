//! Renders effects on the window's device, into textures that egui draws.
//!
//! The window and the workers share one queue, so three rules keep the UI responsive:
//!
//! - Workers compile, create pipelines and encode commands. wgpu's error scopes are per thread, so they do not capture
//!   the window's errors.
//! - Only the UI thread submits, and no thread blocks inside wgpu (`queue`).
//! - A worker has one submission in flight, whose estimated duration is bounded (`budget`, `encoder`).
//!
//! Some drivers stall the whole device while they compile a shader, which no rule can bound. There the effects run on a
//! device of their own ([`DeviceSharing::Separate`]).

mod budget;
mod context;
mod display;
mod encoder;
mod queue;
mod texture;

pub use context::{DeviceSharing, RenderContext, create_wgpu_configuration};
pub use display::{ConstantColor, DisplayPipelines, FrameConversion};
pub use encoder::{FRAME_RATE, PacedEffect, PacedEncoder};
pub use texture::DisplayTexture;
