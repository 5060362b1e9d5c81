//! The color tables of the `lut` node.

use effuse::Effect;
use effuse::image::{ImageFormat, RgbImage};
use effuse::wgpu::TextureFormat;
use serde_json::json;

use super::{assert_all_near, create_effect, decode_srgb, encode_image};
use crate::support::assert_contains_all;
use crate::support::textures::create_source;

/// A lattice of size 2 that rotates the channels, so that (r, g, b) becomes (g, b, r).
const ROTATION: &str = "0 0 0\n0 0 1\n1 0 0\n1 0 1\n0 1 0\n0 1 1\n1 1 0\n1 1 1\n";

fn create_lut_effect(name: &str, bytes: &[u8], input: [f64; 3], graph_space: &str) -> Effect {
    let keys = json!({
        "color_space": graph_space,
        "params": { "table": { "type": "image", "default": name } },
        "nodes": { "out": { "type": "lut", "input": [input[0], input[1], input[2], 1], "table": "$table" } },
    });
    create_effect(keys, bytes)
}

fn get_graded_color(effect: &mut Effect) -> Vec<f32> {
    effect.float_image([1, 1], 0.0).unwrap_or_else(|error| panic!("{error}"))[(0, 0)].0[..3].to_vec()
}

fn get_table_error(name: &str, bytes: &[u8]) -> String {
    create_lut_effect(name, bytes, [0.5; 3], "stored").image([1, 1], 0.0).unwrap_err().to_string()
}

#[test]
fn shapers_ranges_and_domains_map_the_input() {
    let convert_to_video_range = |value: f64| (64.0 + 876.0 * value) / 1023.0;
    let convert_from_video_range = |value: f64| (1023.0 * value - 64.0) / 876.0;
    let shaper = "LUT_1D_SIZE 3\nLUT_1D_INPUT_RANGE 0 4\nLUT_3D_SIZE 2\nLUT_3D_INPUT_RANGE -1 1\n\
                  -1 -1 -1\n0.6 0.2 0\n1 1 1";
    let cases = [
        (shaper, [1.0, 3.0, 9.0], [0.8, 1.0, 0.4]),
        ("LUT_3D_SIZE 2\nLUT_3D_INPUT_RANGE -0.5 1.5", [0.0, 1.25, -2.0], [0.875, 0.0, 0.25]),
        ("LUT_3D_SIZE 2\nDOMAIN_MIN 0 0.2 0\nDOMAIN_MAX 2 0.6 0.5", [0.5, 0.5, 0.7], [0.75, 1.0, 0.25]),
        ("LUT_3D_SIZE 2\nLUT_IN_VIDEO_RANGE", [0.0, 0.5, 1.0], [0.5, 1.0, 0.0].map(convert_to_video_range)),
        ("LUT_3D_SIZE 2\nLUT_OUT_VIDEO_RANGE", [0.0, 0.5, 1.0], [0.5, 1.0, 0.0].map(convert_from_video_range)),
    ];
    for (header, input, expected) in cases {
        let mut effect = create_lut_effect("a.cube", format!("{header}\n{ROTATION}").as_bytes(), input, "stored");
        assert_all_near(&get_graded_color(&mut effect), &expected, 1e-3, header);
    }
    let curve = b"LUT_1D_SIZE 3\nLUT_1D_INPUT_RANGE -1 1\n-2 0 0\n0 0.5 1\n6 1 0\n";
    let mut effect = create_lut_effect("a.cube", curve, [0.5, -0.5, 0.25], "stored");
    assert_all_near(&get_graded_color(&mut effect), &[3.0, 0.25, 0.75], 4e-3, "1D");
}

#[test]
fn a_cube_table_with_a_square_texture_is_not_read_as_a_hald_image() {
    // These sizes fill from 31 to 33 rows of an image that is 32 wide.
    for size in [300, 315, 330] {
        let entries: String =
            (0..size).map(|index| format!("{} 0 1\n", f64::from(index) / f64::from(size - 1))).collect();
        let text = format!("LUT_1D_SIZE {size}\n{entries}");
        let mut effect = create_lut_effect("a.cube", text.as_bytes(), [0.3; 3], "stored");
        assert_all_near(&get_graded_color(&mut effect), &[0.3, 0.0, 1.0], 1e-3, &size.to_string());
    }
}

#[test]
fn a_cube_file_may_vary_in_encoding_whitespace_and_case() {
    let clean = format!("TITLE \"Look #2\"\n# A comment\nLUT_3D_SIZE 2\n\n{ROTATION}");
    let variants = [
        format!("\u{feff}{}", clean.replace('\n', "\r\n")).into_bytes(),
        clean.replace('\n', "\r").into_bytes(),
        clean.replace(' ', " \t").replace('\n', " # note\n  ").into_bytes(),
        clean.to_lowercase().replace('1', "+1.0E+00").trim_end().into(),
        [b"# \xa9 Studio\n", clean.as_bytes()].concat(),
    ];
    for bytes in variants {
        let mut effect = create_lut_effect("A.CUBE", &bytes, [0.2, 0.4, 0.6], "stored");
        assert_all_near(&get_graded_color(&mut effect), &[0.4, 0.6, 0.2], 1e-3, &String::from_utf8_lossy(&bytes));
    }
}

#[test]
fn an_invalid_cube_file_is_an_error_that_names_the_cause() {
    let cases = [
        (format!("LUT_3D_SIZE 2\n{}", &ROTATION[..42]), "7 entries, but its size needs 8"),
        (format!("LUT_3D_SIZE 2\n{}", &ROTATION[..45]), "line 9 is `1 1`"),
        ("LUT_1D_SIZE 2\n0,5 0,5 0,5\n1 1 1".into(), "decimal points"),
        (format!("LUT_3D_SIZE 2.5\n{ROTATION}"), "line 1"),
        (format!("LUT_3D_SIZE 2\nDOMAIN_MAX 1 0 1\n{ROTATION}"), "must be below its maximum"),
        (ROTATION.into(), "no LUT_3D_SIZE"),
    ];
    for (text, cause) in cases {
        assert_contains_all(&get_table_error("a.cube", text.as_bytes()), &["a.cube", cause]);
    }
}

/// Creates a Hald image that maps (r, g, b) to (g, b, 1 - r).
fn create_hald_image(level: u32) -> RgbImage {
    let size = level * level;
    RgbImage::from_fn(size * level, size * level, |x, y| {
        let index = x + y * size * level;
        let [red, green, blue] = [1, size, size * size].map(|stride| f64::from(index / stride % size));
        [green, blue, f64::from(size - 1) - red].map(|step| (step * 255.0 / f64::from(size - 1)).round() as u8).into()
    })
}

#[test]
fn a_hald_image_is_a_table() {
    let input = [0.2, 0.45, 0.9];
    let expected = [0.45, 0.9, 0.8];
    for level in [2, 3, 8] {
        let file = encode_image(create_hald_image(level), ImageFormat::Png);
        let mut effect = create_lut_effect("hald.png", &file, input, "stored");
        assert_all_near(&get_graded_color(&mut effect), &expected, 3e-3, &format!("level {level}"));
    }
    let mut effect = create_lut_effect("unused.cube", &[], input, "linear");
    effect.set_image("table", create_hald_image(4)).unwrap();
    assert_all_near(&get_graded_color(&mut effect), &expected.map(decode_srgb), 3e-3, "linear");
}

#[test]
fn other_images_are_not_tables() {
    let wide = encode_image(RgbImage::new(256, 16), ImageFormat::Png);
    assert_contains_all(&get_table_error("strip.png", &wide), &["strip.png", "256x16", "not a color table"]);
    // Both of these have the size of a Hald image.
    let tiles =
        RgbImage::from_fn(512, 512, |x, y| [x % 64, y % 64, x / 64 + y / 64 * 8].map(|step| 4 * step as u8).into());
    let photo = effuse::image::open(crate::support::get_repository_path("graphs/assets/lake.jpg"))
        .unwrap()
        .thumbnail_exact(512, 512);
    for image in [tiles.into(), photo] {
        assert_contains_all(
            &get_table_error("a.bmp", &encode_image(image, ImageFormat::Bmp)),
            &["a.bmp", "not a Hald"],
        );
    }
    let mut effect = create_lut_effect("unused.cube", &[], [0.5; 3], "stored");
    let error = effect.set_texture("table", &create_source(TextureFormat::Rgba8Unorm, [0.0; 4])).unwrap_err();
    assert_contains_all(&error.to_string(), &["`table`", "1x1", "not a color table"]);
}
