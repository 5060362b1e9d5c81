//! Code generation: from a schedule to a plan, and from a pass to a material for another engine.
//!
//! - `printer` writes the body of one function in any `dialect`, with identifiers from `names`. It reads its inputs
//!   through an `interface`.
//! - `plan` and `pass` assemble an [`effuse_plan::Plan`]. For each pass, `module` prints the WGSL functions,
//!   `pass_inputs` collects what they read, `layout` declares that, [`entry_points`] adds each stage, and `description`
//!   says why the pass exists.
//! - `material` prints the functions of a single pass for an export target.
//! - [`blit`] holds the fixed shaders that convert and resize textures.

pub mod blit;
mod description;
pub(crate) mod dialect;
pub mod entry_points;
mod interface;
mod layout;
#[cfg(feature = "export")]
pub(crate) mod material;
mod module;
mod names;
mod pass;
mod pass_inputs;
mod plan;
pub(crate) mod printer;

pub(crate) use self::plan::emit_plan;
