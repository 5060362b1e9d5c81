//! The files that a graph reads besides other graphs and node files: images, color tables and models.
//!
//! Video is only recognized here. The crate `effuse` decodes it, with ffmpeg.

mod animation;
mod asset;
mod cube;
#[cfg(feature = "decoders")]
mod decode;
#[cfg(not(feature = "decoders"))]
mod decoders_disabled;
mod encode;
mod file_type;
pub mod hald;
mod linear;
mod media;
mod mesh;
#[cfg(feature = "decoders")]
mod model;
mod read;
mod shapes;
mod test_pattern;
pub mod transfer;

pub use animation::{Animation, AnimationFrame, AnimationPlayer, FrameIterator};
pub(crate) use asset::AssetTable;
pub use asset::{Asset, ImageSlot, Shape};
pub use decode::decode_image;
#[cfg(not(feature = "decoders"))]
use decoders_disabled::{self as decode, self as model};
pub use encode::{composite_over_black, encode_image, get_output_format};
pub use file_type::{get_extension, is_cube, is_image, is_video};
pub use linear::is_float;
pub use media::{BrowserVideo, Media, VideoConverter};
pub use mesh::TriangleMesh;
pub use read::{read_color_file, read_color_table, read_data_file};
pub use shapes::build_mesh;
pub use test_pattern::create_test_pattern;
