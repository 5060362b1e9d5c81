//! Image and video files.

#[cfg(feature = "video")]
mod sequence;
#[cfg(feature = "video")]
mod sink;
#[cfg_attr(not(feature = "video"), path = "video_disabled.rs")]
pub mod video;

pub use effuse_compiler::assets::{create_test_pattern, decode_image, encode_image, is_image};
#[cfg(feature = "video")]
pub use sink::Sink;
