//! The entry points around the functions of a pass, for each stage in which it may run.
//!
//! A runtime chooses the stage and the transfer function only when it knows its device and its target. A plan therefore
//! holds the code for each choice, and the runtime concatenates the parts, as [`effuse_plan::Shader`] describes.

mod common;
mod compute;
mod features;
mod forwarding;
pub(super) mod mesh;
pub(super) mod render;

pub(super) use self::common::emit_shader;
pub(crate) use self::common::generate_transfer_wgsl;
pub use self::compute::WORKGROUP_SIZE;
pub(super) use self::compute::emit_compute_stage;
pub(super) use self::features::{FastPath, MeshInterface, PassFeatures, RowOrder};
