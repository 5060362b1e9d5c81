//! What is known about a material's textures at the time of the export.

use effuse_plan::{ImageKind, IndexVec, Sampler, WrapMode};
use image::{GenericImageView, Pixel};

use crate::assets::{self, Media};
use crate::emit::material::{Material, Texture, TextureIndex};
use crate::error::Result;
use crate::export::embed::read_media;

/// The sampler for a texture that is never sampled, of which only the size or single texels are read.
const TEXEL_SAMPLER: Sampler = Sampler { wrap: WrapMode::Clamp, is_nearest: true, uses_mips: true };

/// One entry for each of [`Material::textures`].
pub(super) type Images<'a> = IndexVec<TextureIndex, Image<'a>>;

/// A texture of a material, with the properties of its file.
#[derive(Debug)]
pub(super) struct Image<'a> {
    pub index: TextureIndex,
    pub texture: &'a Texture,
    /// The state to request for the engine's sampler: that of the texture's first lookup.
    pub sampler: Sampler,
    /// Whether the graph reads it as color, and not only as data.
    pub is_color: bool,
    pub is_color_table: bool,
    /// Whether the file holds floats, which as colors are linear and premultiplied.
    pub is_float: bool,
    /// Whether the file has a texel that is not opaque.
    pub is_translucent: bool,
    /// The size of the file, if it is a single image.
    pub size: Option<[u32; 2]>,
}

pub(super) fn inspect_images(material: &Material) -> Result<Images<'_>> {
    material.textures.iter_indices().map(|index| inspect_image(material, index)).collect()
}

fn inspect_image(material: &Material, index: TextureIndex) -> Result<Image<'_>> {
    let texture = &material.textures[index];
    let first_lookup = material.lookups.iter().find(|lookup| material.views[lookup.view].texture == index);
    let mut image = Image {
        index,
        texture,
        sampler: first_lookup.map_or(TEXEL_SAMPLER, |lookup| lookup.sampler),
        is_color: material.views.iter().any(|view| view.texture == index && !view.is_data),
        is_color_table: material.views.iter().any(|view| view.texture == index && view.is_color_table),
        is_float: false,
        is_translucent: false,
        size: None,
    };
    let kind = if image.is_color_table { ImageKind::ColorTable } else { ImageKind::Data };
    // The defaults above are right for any video or animation, so those are not read.
    if let Some(file) = &texture.file
        && !assets::is_video(&file.path)
        && let Media::Image(pixels) = read_media(file, kind)?
    {
        image.is_float = assets::is_float(&pixels);
        image.is_translucent = pixels.has_alpha() && pixels.pixels().any(|(_, _, pixel)| pixel.alpha() < u8::MAX);
        image.size = Some(pixels.dimensions().into());
    }
    Ok(image)
}
