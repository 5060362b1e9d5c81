//! Video input and output, as raw frames through pipes to the ffmpeg program.
//!
//! `probe` describes a file's first frame and `timeline` its timestamps. `decoder` uses both to decode the frame at a
//! time, and `color` converts HDR and wide-gamut frames. `encoder` writes a video, with the audio of a [`Clip`].

#[cfg(feature = "export")]
mod browser;
mod clip;
mod color;
mod container;
mod decoder;
mod encoder;
mod ffmpeg;
mod frame_rate;
mod gif;
mod probe;
mod timeline;

#[cfg(feature = "export")]
pub(crate) use browser::convert_for_browser;
pub use clip::Clip;
pub(crate) use decoder::VideoDecoder;
pub(super) use encoder::{Encoder, VideoFormat};
