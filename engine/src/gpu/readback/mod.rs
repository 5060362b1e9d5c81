//! Renders frames to a texture of the engine's own, and reads them back as images.

mod offscreen;
mod shot;
mod texture;

pub use offscreen::OffscreenTarget;
pub use texture::TextureReadback;
