//! Images, animations and videos in forms that every browser decodes. `media.js` loads them.
//!
//! Each holds the pixels that Effuse decodes, and nothing else of the file: no metadata, color profile or audio.

use std::path::Path;

use effuse_plan::ImageKind;
use image::DynamicImage;
use serde::Serialize;

use super::{Base64, jpeg};
use crate::assets::{self, Animation, Asset, Media, VideoConverter};
use crate::error::{Error, Result};
use crate::limits::MAX_IMAGE_PIXEL_COUNT;

/// Defines `loadMedia`, which takes an [`EmbeddedMedia`].
pub const MEDIA_SCRIPT: &str = include_str!("media.js");

/// The type `MediaFile` of `media.js`.
#[derive(Debug, Serialize)]
#[serde(tag = "kind")]
pub enum EmbeddedMedia {
    /// A PNG or JPEG file with 8-bit samples.
    #[serde(rename = "image")]
    Image { data: Base64 },
    /// Raw samples, since a browser decodes a file only to 8 bits.
    #[serde(rename = "rgba16")]
    Rgba16 { size: [u32; 2], data: Base64 },
    /// Raw samples in linear light.
    #[serde(rename = "rgba32float")]
    Rgba32Float { size: [u32; 2], data: Base64 },
    #[serde(rename = "animation")]
    Animation { frames: Vec<EmbeddedFrame> },
    #[serde(rename = "video", rename_all = "camelCase")]
    Video { media_type: &'static str, data: Base64 },
}

/// One frame of an animation.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct EmbeddedFrame {
    /// The time in seconds at which the next frame replaces it.
    end_time: f64,
    /// A PNG file.
    data: Base64,
}

/// Decodes `file` as the engine does for an image of `kind`.
pub fn read_media(file: &Asset, kind: ImageKind) -> Result<Media> {
    match kind {
        ImageKind::Color => assets::read_color_file(file),
        ImageKind::Data => assets::read_data_file(file),
        ImageKind::ColorTable => assets::read_color_table(file).map(Media::Image),
    }
}

pub fn embed_media(file: &Asset, kind: ImageKind, convert_video: VideoConverter) -> Result<EmbeddedMedia> {
    match read_media(file, kind)? {
        Media::Image(image) => embed_image(file, image),
        Media::Animation(animation) => embed_animation(file, &animation),
        Media::Video => {
            let video = convert_video(file)?;
            Ok(EmbeddedMedia::Video { media_type: video.media_type, data: Base64::from_bytes(&video.bytes) })
        }
    }
}

/// Embeds `image`, which was decoded from `file`.
fn embed_image(file: &Asset, image: DynamicImage) -> Result<EmbeddedMedia> {
    let size = [image.width(), image.height()];
    let bytes_per_sample = image.color().bytes_per_pixel() / image.color().channel_count();
    match bytes_per_sample {
        1 => {
            let data = match jpeg::strip_metadata(&file.origin.read_file(&file.path)?, &image) {
                Some(jpeg_file) => Base64::from_bytes(&jpeg_file),
                None => encode_png(&image)?,
            };
            Ok(EmbeddedMedia::Image { data })
        }
        2 => Ok(EmbeddedMedia::Rgba16 { size, data: Base64::from_bytes(bytemuck::cast_slice(&image.into_rgba16())) }),
        _ => {
            let data = Base64::from_bytes(bytemuck::cast_slice(&image.into_rgba32f()));
            Ok(EmbeddedMedia::Rgba32Float { size, data })
        }
    }
}

fn embed_animation(file: &Asset, animation: &Animation) -> Result<EmbeddedMedia> {
    let [width, height] = animation.get_size().map(u64::from);
    let mut frames = Vec::new();
    let mut pixel_count = 0;
    let mut end_time = 0.0;
    for frame in animation.decode_frames()? {
        pixel_count += width * height;
        if pixel_count > MAX_IMAGE_PIXEL_COUNT {
            let message = format!(
                "an export holds at most {MAX_IMAGE_PIXEL_COUNT} pixels of one animation; convert it to a video"
            );
            return Err(Error::file(&file.path, message));
        }
        let frame = frame?;
        end_time += frame.delay_seconds;
        frames.push(EmbeddedFrame { end_time, data: encode_png(&frame.pixels.into())? });
    }
    Ok(EmbeddedMedia::Animation { frames })
}

fn encode_png(image: &DynamicImage) -> Result<Base64> {
    Ok(Base64::from_bytes(&assets::encode_image(image, Path::new("embedded.png"))?))
}
