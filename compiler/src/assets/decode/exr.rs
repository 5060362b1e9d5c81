//! OpenEXR: the main layer of a file, placed in its display window.

use std::collections::BTreeMap;
use std::io::Cursor;

use exr::block::UncompressedBlock;
use exr::block::lines::LineRef;
use exr::meta::attribute::SampleType;
use exr::meta::header::Header;
use exr::prelude::{Vec2, f16};
use image::metadata::Orientation;
use image::{DynamicImage, Rgba32FImage};
use moxcms::ToneReprCurve;

use super::color::{SourceColor, create_rgb_profile};
use super::{DecodeError, DecodeResult, Metadata, check_size};

/// What renderers and compositors call the finished image, in lowercase.
const MAIN_LAYER_NAMES: [&str; 7] = ["", "rgba", "rgb", "combined", "beauty", "composite", "image"];

/// The channels of one part that share a prefix.
struct Layer {
    part_index: usize,
    /// The indices in the part of the channels that supply red, green, blue and alpha.
    channel_indices: [Option<usize>; 4],
    /// The layer with the lowest value is shown.
    priority: (ChannelKind, usize),
}

/// In order of preference.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum ChannelKind {
    Color,
    Luminance,
    Vector,
    Scalar,
}

pub(super) fn decode_exr(bytes: &[u8]) -> DecodeResult<(DynamicImage, Metadata)> {
    let reader = exr::block::read(Cursor::new(bytes), false)?;
    let file_metadata = reader.meta_data().clone();
    let layers = file_metadata.headers.iter().enumerate().flat_map(|(index, header)| find_layers(index, header));
    let layer = layers.min_by_key(|layer| layer.priority).ok_or_else(|| {
        DecodeError::Rejected("the EXR file holds only deep data or luminance and chroma; save it as RGB".into())
    })?;
    let header = &file_metadata.headers[layer.part_index];
    let display_size = header.shared_attributes.display_window.size;
    check_size(header.layer_size.width(), header.layer_size.height())?;
    let [width, height] = check_size(display_size.width(), display_size.height())?;

    let mut pixels = Rgba32FImage::new(width, height);
    // The chunks of other parts are read too, so that truncation anywhere is an error.
    for chunk in reader.all_chunks(false)? {
        let chunk = chunk?;
        if chunk.layer_index == layer.part_index {
            let block = UncompressedBlock::decompress_chunk(chunk, &file_metadata, false)?;
            for line in block.lines(&header.channels).filter(|line| line.location.level == Vec2(0, 0)) {
                copy_line(line, header, &layer, &mut pixels)?;
            }
        }
    }
    let has_alpha = layer.channel_indices[3].is_some();
    if !has_alpha {
        for pixel in pixels.pixels_mut() {
            pixel[3] = 1.0;
        }
    }

    let profile = header.shared_attributes.chromaticities.map(|points| {
        let chromaticities = [points.red, points.green, points.blue, points.white].map(|Vec2(x, y)| [x, y]);
        create_rgb_profile(chromaticities, ToneReprCurve::Lut(Vec::new()))
    });
    let profile = profile.filter(|_| layer.priority.0 == ChannelKind::Color);
    let color = SourceColor { profile, is_premultiplied: has_alpha, ..SourceColor::default() };
    Ok((pixels.into(), Metadata { color, orientation: Orientation::NoTransforms }))
}

fn find_layers(part_index: usize, header: &Header) -> Vec<Layer> {
    let mut groups: BTreeMap<String, Vec<(String, usize)>> = BTreeMap::new();
    for (index, channel) in header.channels.list.iter().enumerate().filter(|_| !header.deep) {
        let name = channel.name.to_string().to_lowercase();
        let (prefix, suffix) = name.rsplit_once('.').unwrap_or(("", &name));
        groups.entry(prefix.into()).or_default().push((suffix.into(), index));
    }
    let part_name = header.own_attributes.layer_name.as_ref().map(|name| name.to_string().to_lowercase());
    let mut layers = Vec::new();
    for (prefix, channels) in groups {
        let Some((kind, channel_indices)) = assign_channels(&channels) else { continue };
        // Blender names a layer `ViewLayer.Combined`. Channels with no prefix go by the name of their part.
        let name = if prefix.is_empty() { part_name.as_deref().unwrap_or_default() } else { &prefix };
        let name_index = MAIN_LAYER_NAMES.iter().position(|main_name| name.rsplit('.').next() == Some(main_name));
        let name_priority = name_index.unwrap_or(MAIN_LAYER_NAMES.len() + usize::from(!prefix.is_empty()));
        layers.push(Layer { part_index, channel_indices, priority: (kind, name_priority) });
    }
    layers
}

/// Maps a layer's channels, given as lowercase suffixes with their indices, to red, green, blue and alpha.
fn assign_channels(channels: &[(String, usize)]) -> Option<(ChannelKind, [Option<usize>; 4])> {
    let find_channel =
        |names: &[&str]| channels.iter().find_map(|(suffix, index)| names.contains(&suffix.as_str()).then_some(*index));
    let color = [["r", "red"], ["g", "green"], ["b", "blue"]].map(|names| find_channel(&names));
    let [x, y, z] = [["x", "u"], ["y", "v"], ["z", "w"]].map(|names| find_channel(&names));
    let alpha = find_channel(&["a", "alpha"]);
    let first_index = channels.iter().map(|&(_, index)| index).find(|&index| Some(index) != alpha);
    let (kind, [red, green, blue]) = match color.iter().flatten().count() {
        2.. => (ChannelKind::Color, color),
        _ if find_channel(&["ry", "by"]).is_some() => return None,
        _ if x.is_some() && y.is_some() => (ChannelKind::Vector, [x, y, z]),
        _ if y.is_some() => (ChannelKind::Luminance, [y; 3]),
        1 => (ChannelKind::Scalar, [color.into_iter().flatten().next(); 3]),
        // A matte, which has only alpha, is white where it is opaque.
        0 => (ChannelKind::Scalar, [first_index.or(alpha); 3]),
    };
    Some((kind, [red, green, blue, alpha]))
}

/// Copies the part of `line` that lies in the display window to each channel of `pixels` that it supplies.
fn copy_line(line: LineRef, header: &Header, layer: &Layer, pixels: &mut Rgba32FImage) -> DecodeResult<()> {
    let location = line.location;
    let data_origin = header.own_attributes.layer_position;
    let display_origin = header.shared_attributes.display_window.position;
    let first_x = i64::from(data_origin.x()) - i64::from(display_origin.x()) + location.position.x() as i64;
    let y = i64::from(data_origin.y()) - i64::from(display_origin.y()) + location.position.y() as i64;
    if !layer.channel_indices.contains(&Some(location.channel)) || !(0..i64::from(pixels.height())).contains(&y) {
        return Ok(());
    }
    let samples: Result<Vec<f32>, _> = match header.channels.list[location.channel].sample_type {
        SampleType::F16 => line.read_samples::<f16>().map(|sample| sample.map(f32::from)).collect(),
        SampleType::F32 => line.read_samples::<f32>().collect(),
        SampleType::U32 => line.read_samples::<u32>().map(|sample| sample.map(|integer| integer as f32)).collect(),
    };
    let samples = samples?;
    let row_length = 4 * pixels.width() as usize;
    let row = pixels.as_mut()[y as usize * row_length..][..row_length].as_chunks_mut::<4>().0;
    for channel in (0..4).filter(|&channel| layer.channel_indices[channel] == Some(location.channel)) {
        let visible_samples = samples.iter().skip((-first_x).max(0) as usize);
        for (pixel, &sample) in row.iter_mut().skip(first_x.max(0) as usize).zip(visible_samples) {
            pixel[channel] = sample;
        }
    }
    Ok(())
}
