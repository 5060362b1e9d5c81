//! Loads a file or a host's image into a texture, in the way that a plan reads it.

use effuse_compiler::assets::{self, Asset, Media, hald};
use effuse_compiler::error::{Error, Result};
use effuse_compiler::graph::ColorSpace;
use effuse_plan::ImageKind;
use image::DynamicImage;

use super::texture::{Conversion, ImageTexture};
use crate::gpu::descriptors::get_texture_size;
use crate::gpu::engine::Engine;
use crate::gpu::target::has_float_samples;
use crate::media::video::VideoDecoder;

/// What a host has bound to an image parameter.
#[derive(Clone)]
pub(in crate::gpu) enum HostImage {
    Texture(wgpu::Texture),
    Still(DynamicImage),
}

impl HostImage {
    pub(super) fn validate(&self) -> Result<()> {
        let message = match self {
            Self::Still(image) if image.width() == 0 || image.height() == 0 => "the image has no pixels",
            Self::Texture(texture) if !can_sample(texture) => {
                "an image needs a 2D, single-sampled color texture with the usage TEXTURE_BINDING"
            }
            _ => return Ok(()),
        };
        Err(Error::Argument(message.into()))
    }
}

fn can_sample(texture: &wgpu::Texture) -> bool {
    has_float_samples(texture.format())
        && texture.dimension() == wgpu::TextureDimension::D2
        && texture.sample_count() == 1
        && texture.usage().contains(wgpu::TextureUsages::TEXTURE_BINDING)
}

/// Creates textures for a graph that computes in `color_space`.
pub(super) struct ImageLoader {
    pub engine: Engine,
    pub color_space: ColorSpace,
}

impl ImageLoader {
    /// Returns whether the textures of `other` can take the place of this loader's.
    pub fn is_compatible(&self, other: &Self) -> bool {
        self.engine.shares_device_with(&other.engine) && self.color_space == other.color_space
    }

    pub fn load_file(&self, file: &Asset, kind: ImageKind) -> Result<ImageTexture> {
        let media = match kind {
            ImageKind::Color => assets::read_color_file(file)?,
            ImageKind::Data => assets::read_data_file(file)?,
            ImageKind::ColorTable => Media::Image(assets::read_color_table(file)?),
        };
        let conversion = if assets::is_cube(&file.path) { Conversion::Data } else { self.get_conversion(kind) };
        match media {
            Media::Image(image) => ImageTexture::from_still(&self.engine, image, conversion),
            Media::Animation(animation) => ImageTexture::from_animation(&self.engine, animation, conversion),
            Media::Video => {
                let decoder =
                    if kind == ImageKind::Data { VideoDecoder::open_data(file) } else { VideoDecoder::open(file) };
                ImageTexture::from_video(&self.engine, decoder?, conversion)
            }
        }
    }

    /// Loads the `image` that is bound to `parameter`.
    pub fn load_host_image(&self, parameter: &str, image: &HostImage, kind: ImageKind) -> Result<ImageTexture> {
        if kind == ImageKind::ColorTable {
            let validation = match image {
                HostImage::Texture(texture) => hald::get_lattice_size(get_texture_size(texture)).map(drop),
                HostImage::Still(image) => hald::check_table(image),
            };
            validation.map_err(|cause| Error::Argument(format!("the parameter `{parameter}`: {cause}")))?;
        }
        let conversion = self.get_conversion(kind);
        match image {
            HostImage::Texture(texture) => ImageTexture::from_host_texture(&self.engine, texture, conversion),
            HostImage::Still(image) => ImageTexture::from_still(&self.engine, image.clone(), conversion),
        }
    }

    fn get_conversion(&self, kind: ImageKind) -> Conversion {
        if kind == ImageKind::Color { Conversion::Color(self.color_space) } else { Conversion::Data }
    }
}
