//! What Unity's default texture import does to a file: it marks it as sRGB, and rescales it.

use std::collections::BTreeSet;

use crate::emit::dialect::Dialect;
use crate::export::material::images::{Image, Images};

/// The default Max Size of the importer.
const MAX_IMPORTED_DIMENSION: f64 = 2048.0;

/// A material property through which the user says whether some textures are imported as sRGB.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct SrgbToggle {
    pub name: &'static str,
    pub label: &'static str,
}

/// Returns `None` for a float image, which is never imported as sRGB.
pub(super) fn find_srgb_toggle(image: &Image) -> Option<SrgbToggle> {
    if image.is_float {
        None
    } else if image.is_color {
        Some(SrgbToggle { name: "_Srgb", label: "Color textures are imported as sRGB" })
    } else {
        Some(SrgbToggle { name: "_DataSrgb", label: "Data textures are imported as sRGB" })
    }
}

pub(super) fn list_srgb_toggles(images: &Images) -> BTreeSet<SrgbToggle> {
    images.iter().filter_map(find_srgb_toggle).collect()
}

/// Returns the expression of the size of the file behind a texture.
///
/// That is the size that the user entered, or else that of the graph's own file if the import could have rescaled it
/// to the texture's size, or else the texture's size.
pub(super) fn format_file_size(image: &Image) -> String {
    let texture = &image.texture.identifier;
    let texture_size = format!("{texture}_TexelSize.zw");
    let format_size = |size: [u32; 2]| Dialect::Hlsl.format_floats(&size.map(f64::from));
    let mut detected_size = texture_size.clone();
    if let Some(file_size) = image.size {
        for imported_size in list_imported_sizes(file_size).into_iter().filter(|&size| size != file_size) {
            let is_imported_size = format!("all({texture_size} == {})", format_size(imported_size));
            detected_size = format!("{is_imported_size} ? {} : {detected_size}", format_size(file_size));
        }
    }
    format!("{texture}_FileSize.x > 0.0 ? {texture}_FileSize.xy : {detected_size}")
}

/// Returns the sizes that the default import may give a file of `size`.
///
/// Each dimension becomes the nearest power of two, and at most [`MAX_IMPORTED_DIMENSION`]. Unity's manual does not
/// give the order of those steps, so the result covers each order.
fn list_imported_sizes(size: [u32; 2]) -> BTreeSet<[u32; 2]> {
    let size = size.map(f64::from);
    let candidates = [
        scale_to_fit(round_to_powers_of_two(size)),
        round_to_powers_of_two(scale_to_fit(size)),
        round_to_powers_of_two(size).map(|dimension| dimension.min(MAX_IMPORTED_DIMENSION)),
        // A sprite, the default texture type in a 2D project, is not rounded.
        scale_to_fit(size),
    ];
    candidates.map(|candidate| candidate.map(|dimension| dimension.round().max(1.0) as u32)).into()
}

/// The midpoint between two powers of two is 0.75 times the greater.
fn round_to_powers_of_two(size: [f64; 2]) -> [f64; 2] {
    size.map(|dimension| (dimension / 0.75).log2().floor().exp2())
}

fn scale_to_fit([width, height]: [f64; 2]) -> [f64; 2] {
    let scale = (MAX_IMPORTED_DIMENSION / width.max(height)).min(1.0);
    [width * scale, height * scale]
}
