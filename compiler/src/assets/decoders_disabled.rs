//! The errors that replace `decode` and `model` when the cargo feature `decoders` is disabled.

use std::path::Path;

use image::DynamicImage;

use super::media::Media;
use super::mesh::TriangleMesh;
use crate::assets::asset::Asset;
use crate::error::{Error, Result};

/// Always fails, since the cargo feature `decoders` is disabled.
pub fn decode_image(_bytes: &[u8], path: &Path) -> Result<DynamicImage> {
    Err(Error::file(path, "reading images needs Effuse's cargo feature `decoders`"))
}

pub(super) fn decode_media(bytes: Vec<u8>, path: &Path, _is_data: bool) -> Result<Media> {
    decode_image(&bytes, path).map(Media::Image)
}

pub(super) fn read_model(file: &Asset) -> Result<TriangleMesh> {
    Err(Error::file(&file.path, "reading models needs Effuse's cargo feature `decoders`"))
}
