//! Reads the file of an image input, as color, as data or as a color table.

use image::DynamicImage;

use super::decode::decode_media;
use super::file_type::{has_image_extension, is_cube, is_video};
use super::media::Media;
use super::{cube, hald};
use crate::assets::asset::Asset;
use crate::error::{Error, Result};

/// Reads `file` as color: upright, with straight alpha and sRGB primaries.
///
/// Integer samples are sRGB-encoded, and float samples are linear. A `.cube` file is always read as data.
pub fn read_color_file(file: &Asset) -> Result<Media> {
    read_media(file, false)
}

/// Reads `file` upright, with its samples as stored.
pub fn read_data_file(file: &Asset) -> Result<Media> {
    read_media(file, true)
}

/// Reads a `.cube` file or a Hald image, in the layout that the `lut` node samples.
pub fn read_color_table(file: &Asset) -> Result<DynamicImage> {
    let Media::Image(table) = read_data_file(file)? else {
        return Err(Error::file(&file.path, "a video or an animation is not a color table; use a .cube file"));
    };
    if !is_cube(&file.path) {
        hald::check_table(&table).map_err(|cause| Error::file(&file.path, cause))?;
    }
    Ok(table)
}

fn read_media(file: &Asset, is_data: bool) -> Result<Media> {
    let has_decoder = cfg!(feature = "decoders") && has_image_extension(&file.path);
    if is_cube(&file.path) {
        cube::read_cube(file).map(Media::Image)
    } else if is_video(&file.path) && !has_decoder {
        Ok(Media::Video)
    } else {
        decode_media(file.origin.read_file(&file.path)?, &file.path, is_data)
    }
}
