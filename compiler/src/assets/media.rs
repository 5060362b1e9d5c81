//! The kinds of content that an image input accepts.

use image::DynamicImage;

use super::animation::Animation;
use crate::assets::asset::Asset;
use crate::error::Result;

/// The content of a file that an image input names.
#[derive(Debug)]
pub enum Media {
    /// A single frame.
    Image(DynamicImage),
    /// An animated GIF, PNG or WebP file.
    Animation(Animation),
    /// A video, which only ffmpeg decodes.
    Video,
}

/// A video in a format that browsers play.
#[derive(Debug)]
pub struct BrowserVideo {
    /// `video/mp4` or `video/webm`.
    pub media_type: &'static str,
    /// The encoded file.
    pub bytes: Vec<u8>,
}

/// Converts a video so that a browser shows the frames that Effuse does.
pub type VideoConverter = fn(&Asset) -> Result<BrowserVideo>;
