//! External images, as the textures that passes sample: with the bottom row first, with every mip level, and
//! premultiplied if they hold colors.
//!
//! `texture` imports one image. `bindings` decides which images a plan needs, and from where.

mod bindings;
mod downscale;
mod loader;
mod texture;

pub(super) use bindings::ImageBindings;
pub(super) use loader::HostImage;
