//! OpenEXR files are linear and premultiplied, in and out.

use std::io::Cursor;
use std::path::Path;

use effuse::image::ImageFormat;
use effuse::media::Sink;
use effuse::{Depth, Progress, Shot};
use exr::meta::attribute::Chromaticities;
use exr::prelude::*;
use serde_json::{Value, json};

use super::{assert_all_near, create_effect, create_image_keys, decode_image, encode_srgb, render_file};
use crate::support::TempDirectory;

type Part = Layer<AnyChannels<FlatSamples>>;

/// Creates a part of one row.
fn create_part(attributes: LayerAttributes, channels: Vec<(&str, FlatSamples)>) -> Part {
    let width = channels[0].1.len();
    let channels = channels.into_iter().map(|(name, samples)| AnyChannel::new(name, samples)).collect();
    Layer::new((width, 1), attributes, Encoding::SMALL_LOSSLESS, AnyChannels::sort(channels))
}

/// Creates a part of one pixel.
fn create_pixel_part(name: Option<&str>, channels: &[(&str, f32)]) -> Part {
    let channels = channels.iter().map(|&(name, sample)| (name, FlatSamples::F32(vec![sample])));
    create_part(name.map_or_else(LayerAttributes::default, LayerAttributes::named), channels.collect())
}

fn encode_parts(attributes: ImageAttributes, parts: Vec<Part>) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    Image::from_layers(attributes, parts).write().to_buffered(&mut bytes).unwrap();
    bytes.into_inner()
}

fn encode_pixel([red, green, blue, alpha]: [f32; 4]) -> Vec<u8> {
    let part = create_pixel_part(None, &[("R", red), ("G", green), ("B", blue), ("A", alpha)]);
    encode_parts(ImageAttributes::with_size((1, 1)), vec![part])
}

/// Renders one pixel to an EXR file, and returns the numbers that it stores.
fn render_to_exr(keys: Value, input: &[u8]) -> Vec<f32> {
    let directory = TempDirectory::new();
    let shot = Shot { depth: Depth::Float, ..Shot::still([1, 1], 0.0) };
    let mut sink = Sink::new(&directory.get_path("out.exr"), &shot).unwrap();
    let write_frame = |progress| match progress {
        Progress::Frame(index, frame) => sink.write(index, frame),
        Progress::Leading { .. } => Ok(()),
    };
    create_effect(keys, input).film(&shot, write_frame).unwrap();
    sink.finish().unwrap();
    let stored = effuse::image::load_from_memory_with_format(&directory.read_bytes("out.exr"), ImageFormat::OpenExr);
    stored.unwrap().into_rgba32f().into_raw()
}

#[test]
fn a_graph_gets_straight_colors_in_its_own_space() {
    let file = encode_pixel([0.108, 2.0, -0.01, 0.5]);
    assert_all_near(&render_file("a.exr", &file, "linear", [1, 1]), &[0.216, 4.0, -0.02, 0.5], 2e-3, "linear");
    let [red, green, blue] = [0.216, 4.0, -0.02].map(encode_srgb);
    assert_all_near(&render_file("a.exr", &file, "stored", [1, 1]), &[red, green, blue, 0.5], 2e-3, "stored");
}

#[test]
fn an_output_is_premultiplied_linear_light() {
    for graph_space in ["stored", "linear"] {
        let stored = render_to_exr(json!({ "output": "#80ff0040", "color_space": graph_space }), &[]);
        let alpha = 64.0 / 255.0;
        assert_all_near(&stored, &[0.215_86 * alpha, alpha, 0.0, alpha], 1e-4, graph_space);
    }
}

#[test]
fn a_file_passes_through_a_graph_unchanged() {
    let pixels =
        [[0.2, 30.0, -0.5, 1.0], [0.1, 0.02, 0.6, 0.25], [0.0; 4], [3.0, 0.5, 0.1, 0.0], [90.0, 0.0, 0.0, 0.0]];
    for graph_space in ["stored", "linear"] {
        for pixel in pixels {
            let stored = render_to_exr(create_image_keys("a.exr", graph_space, "auto"), &encode_pixel(pixel));
            for (actual, expected) in stored.into_iter().zip(pixel) {
                assert!((actual - expected).abs() <= 3e-3 * expected.abs(), "{graph_space}, {pixel:?}: got {actual}");
            }
        }
    }
    let reencoded = effuse::media::encode_image(&decode_image("a.exr", &encode_pixel(pixels[1])), Path::new("b.exr"));
    assert_all_near(&decode_image("b.exr", &reencoded.unwrap()).into_rgba32f(), &[0.4, 0.08, 2.4, 0.25], 1e-6, "media");
}

#[test]
fn an_emissive_pixel_adds_its_light_to_the_background() {
    let keys = json!({ "color_space": "linear", "nodes": {
        "glow": { "type": "image", "source": "a.exr" },
        "out": { "type": "over", "input": "#808080", "top": "@glow" },
    }});
    let stored = render_to_exr(keys, &encode_pixel([2.0, 0.5, 0.0, 0.0]));
    assert_all_near(&stored, &[2.216, 0.716, 0.216, 1.0], 2e-3, "over");
}

#[test]
fn the_main_layer_is_shown() {
    let decode_parts = |parts| decode_image("a.exr", &encode_parts(ImageAttributes::with_size((1, 1)), parts));
    let albedo = [("Albedo.R", 9.0), ("Albedo.G", 9.0), ("Albedo.B", 9.0)];
    let blender = [("View.Combined.R", 0.1), ("View.Combined.G", 0.2), ("View.Combined.B", 0.3)];
    let unprefixed = [("R", 0.1), ("G", 0.2), ("B", 0.3)];
    let color = [0.1, 0.2, 0.3, 1.0];
    let cases = [
        ("unprefixed", [&albedo[..], &unprefixed, &[("Z", 5.0)]].concat(), color),
        ("Blender", [&albedo[..], &blender].concat(), color),
        ("only layer", vec![("Depth.Z", 5.0), ("key.red", 0.1), ("key.green", 0.2), ("key.blue", 0.3)], color),
        ("vector", vec![("N.X", 0.1), ("N.Y", 0.2), ("N.Z", 0.3)], color),
        ("two channels", vec![("R", 0.1), ("G", 0.2)], [0.1, 0.2, 0.0, 1.0]),
        ("luminance", vec![("Y", 0.2), ("A", 0.5), ("Z", 5.0)], [0.4, 0.4, 0.4, 0.5]),
        ("depth", vec![("Z", 5.0)], [5.0, 5.0, 5.0, 1.0]),
        ("matte", vec![("A", 0.5)], [1.0, 1.0, 1.0, 0.5]),
    ];
    for (case, channels, expected) in cases {
        assert_all_near(&decode_parts(vec![create_pixel_part(None, &channels)]).into_rgba32f(), &expected, 1e-6, case);
    }
    let parts = vec![
        create_pixel_part(Some("depth"), &[("Z", 5.0)]),
        create_pixel_part(Some("diffuse"), &[("R", 9.0), ("G", 9.0), ("B", 9.0)]),
        create_pixel_part(Some("beauty"), &unprefixed),
    ];
    assert_all_near(&decode_parts(parts).into_rgba32f(), &color, 1e-6, "parts");
}

#[test]
fn channels_of_every_sample_type_are_read() {
    let channels = vec![
        ("R", FlatSamples::F16(vec![f16::from_f32(0.25)])),
        ("G", FlatSamples::F32(vec![0.5])),
        ("B", FlatSamples::U32(vec![70_000])),
    ];
    let file =
        encode_parts(ImageAttributes::with_size((1, 1)), vec![create_part(LayerAttributes::default(), channels)]);
    assert_all_near(&decode_image("a.exr", &file).into_rgba32f(), &[0.25, 0.5, 70_000.0, 1.0], 0.0, "types");
}

#[test]
fn the_data_window_is_positioned_in_the_display_window() {
    let display_window = IntegerBounds::new((10, 20), (3, 2));
    let cases =
        [((11, 21), [0.0, 0.0, 0.0, 0.0, 1.0, 2.0]), ((8, 20), [3.0, 4.0, 0.0, 0.0, 0.0, 0.0]), ((-50, 19), [0.0; 6])];
    for (position, expected) in cases {
        let channels = vec![("Y", FlatSamples::F32(vec![1.0, 2.0, 3.0, 4.0])), ("A", FlatSamples::F32(vec![1.0; 4]))];
        let part = create_part(LayerAttributes::default().with_position(position.into()), channels);
        let image = decode_image("a.exr", &encode_parts(ImageAttributes::new(display_window), vec![part]));
        let expected = expected.map(|gray| [gray, gray, gray, f64::from(gray > 0.0)]).concat();
        assert_all_near(&image.into_rgba32f(), &expected, 0.0, &format!("{position:?}"));
    }
}

#[test]
fn chromaticities_are_converted_without_clipping() {
    // The expected values are the first column of the published matrix from ACEScg to linear sRGB, and white.
    let acescg = [(0.713, 0.293), (0.165, 0.83), (0.128, 0.044), (0.321_68, 0.337_67)];
    let xyz = [(1.0, 0.0), (0.0, 1.0), (0.0, 0.0), (1.0 / 3.0, 1.0 / 3.0)];
    let cases = [(acescg, [1.0, 0.0, 0.0], [1.705, -0.1303, -0.024, 1.0]), (xyz, [2.0; 3], [2.0, 2.0, 2.0, 1.0])];
    for (points, color, expected) in cases {
        let [red, green, blue, white] = points.map(Vec2::from);
        let chromaticities = Some(Chromaticities { red, green, blue, white });
        let part = create_pixel_part(None, &[("R", color[0]), ("G", color[1]), ("B", color[2])]);
        let file = encode_parts(ImageAttributes { chromaticities, ..ImageAttributes::with_size((1, 1)) }, vec![part]);
        assert_all_near(&decode_image("a.exr", &file).into_rgba32f(), &expected, 3e-3, &format!("{points:?}"));
    }
}
