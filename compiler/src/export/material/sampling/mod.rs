//! The functions through which a material reads its textures.
//!
//! Effuse filters premultiplied texels in the graph's color space, and its mips are box averages. An engine's texture
//! may have straight alpha, another color space, another size, or no mips. So the shader takes the hardware's sample
//! where that is equivalent, and elsewhere filters single texels and averages the mip texels that it needs itself.
//!
//! [`reader`] defines the functions that read the texels of a view, and [`lookup`] those that filter them. A function's
//! name ends in `_` unless the material's own code calls it.

mod access;
mod lookup;
mod reader;

pub(super) use self::access::{TexelEncoding, TextureAccess};
use self::reader::ViewReader;
use super::definitions::Definitions;
use super::images::{Image, Images};
use crate::emit::dialect::{FloatType, Parameter};
use crate::emit::material::{Material, ViewIndex};

const UV: Parameter = Parameter::new("uv_", FloatType::Vec2);
const LEVEL: Parameter = Parameter::new("level_", FloatType::Scalar);
/// Positive if the engine's mips can be used.
const HAS_MIPS: Parameter = Parameter::new("has_mips_", FloatType::Scalar);

/// Adds all the functions through which `material` reads `images` to `definitions`.
///
/// `get_access` takes an image and one of its views, or `None` if only the size of the result is used.
pub(super) fn define_texture_reads(
    definitions: &mut Definitions,
    material: &Material,
    images: &Images,
    get_access: impl Fn(&Image, Option<ViewIndex>) -> TextureAccess,
) {
    for image in images.iter() {
        let access = get_access(image, None);
        let size = access.file_size.unwrap_or(access.size);
        definitions.define_expression(&format!("size_{}", image.index), &[], FloatType::Vec2, &size);
    }
    for (view_index, view) in material.views.iter_indexed() {
        let image = &images[view.texture];
        let reader = ViewReader::new(material, view_index, image, get_access(image, Some(view_index)));
        reader.define_texel_reads(definitions);
        reader.define_mip_texel_reads(definitions);
        for (lookup_index, lookup) in material.lookups.iter().enumerate() {
            if lookup.view == view_index {
                lookup::define_lookup(definitions, &reader, lookup_index, lookup.sampler);
            }
        }
    }
}
