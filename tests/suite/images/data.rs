//! `"color_space": "data"`, and the slots of one image that is read in several ways.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use effuse::image::codecs::png::PngEncoder;
use effuse::image::{DynamicImage, ImageEncoder, ImageFormat, Rgba, Rgba32FImage, RgbaImage};
use effuse::wgpu::TextureFormat as Format;
use effuse::{Effect, Graph, Origin};
use serde_json::{Value, json};

use super::{assert_all_near, create_effect, create_image_keys, decode_srgb, encode_image, widen_samples};
use crate::support::textures::create_source;
use crate::support::{TempDirectory, assert_contains_all, build_document, get_engine, parse_graph};

const PACKED_TEXEL: [u8; 4] = [200, 100, 50, 0];

fn create_texel_image(texel: [u8; 4]) -> RgbaImage {
    RgbaImage::from_pixel(1, 1, Rgba(texel))
}

fn normalize_texel(texel: [u8; 4]) -> [f64; 4] {
    texel.map(|level| f64::from(level) / 255.0)
}

#[test]
fn a_data_file_keeps_all_four_channels_and_ignores_its_profile() {
    let mut tagged = Vec::new();
    let mut encoder = PngEncoder::new(&mut tagged);
    encoder.set_icc_profile(moxcms::ColorProfile::new_display_p3().encode().unwrap()).unwrap();
    create_texel_image(PACKED_TEXEL).write_with_encoder(encoder).unwrap();
    let image = DynamicImage::from(create_texel_image(PACKED_TEXEL));
    let files = [
        ("tagged.png", tagged),
        ("deep.png", encode_image(image.to_rgba16(), ImageFormat::Png)),
        ("floats.exr", encode_image(image.to_rgba32f(), ImageFormat::OpenExr)),
    ];
    for (name, bytes) in &files {
        for graph_space in ["stored", "linear"] {
            for node_type in ["image", "fit"] {
                let node = json!({ "type": node_type, "source": name, "color_space": "data" });
                let mut effect = create_effect(json!({ "nodes": { "out": node }, "color_space": graph_space }), bytes);
                let case = format!("{name}, {node_type}, {graph_space}");
                assert_all_near(&effect.float_image([1, 1], 0.0).unwrap(), &normalize_texel(PACKED_TEXEL), 1e-3, &case);
            }
        }
    }
}

#[test]
fn the_mips_of_data_are_unweighted_means() {
    let texels = RgbaImage::from_raw(2, 1, vec![200, 0, 0, 0, 0, 100, 0, 254]).unwrap();
    let mut keys = create_image_keys("texels.png", "linear", "data");
    keys["nodes"]["out"]["level"] = 1.into();
    let mean = create_effect(keys, &encode_image(texels, ImageFormat::Png)).float_image([1, 1], 0.0).unwrap();
    assert_all_near(&mean, &normalize_texel([100, 50, 0, 127]), 1e-3, "mip 1");
}

#[test]
fn a_hosts_data_is_not_converted() {
    let expected = normalize_texel(PACKED_TEXEL);
    for graph_space in ["stored", "linear"] {
        let mut effect = create_effect(create_image_keys("$image", graph_space, "data"), &[]);
        for format in [Format::Rgba8Unorm, Format::Rgba8UnormSrgb, Format::Rgba16Float, Format::Rgba32Float] {
            effect.set_texture("image", &create_source(format, expected)).unwrap();
            assert_all_near(&effect.float_image([1, 1], 0.0).unwrap(), &expected, 2e-3, &format!("{format:?}"));
        }
        effect.set_image("image", create_texel_image(PACKED_TEXEL)).unwrap();
        assert_all_near(&effect.float_image([1, 1], 0.0).unwrap(), &expected, 1e-3, "bytes");
        let vector = [-3.0, 0.5, 40.0, 0.0];
        effect.set_image("image", Rgba32FImage::from_pixel(1, 1, Rgba(vector))).unwrap();
        assert_all_near(&effect.float_image([1, 1], 0.0).unwrap(), &widen_samples(&vector), 1e-3, "floats");
    }
}

#[test]
fn a_video_can_be_data() {
    let directory = TempDirectory::new();
    directory.write_graph("gray.json", json!({ "output": "#808080" }));
    directory.run_effuse("render gray.json -o gray.mp4 --size 16x16 --frames 2").assert_exit_code(0);
    for (color_space, expected) in [("data", 128.0 / 255.0), ("auto", decode_srgb(128.0 / 255.0))] {
        let path = directory.write_graph("show.json", create_image_keys("gray.mp4", "linear", color_space));
        let frame = Effect::new(get_engine(), &Graph::load(path).unwrap()).unwrap().float_image([1, 1], 0.0).unwrap();
        assert_all_near(&frame, &[expected, expected, expected, 1.0], 0.01, color_space);
    }
}

/// Returns the keys of a linear graph whose red is `$image` as color, and whose green is `$image` as data.
fn build_color_and_data_keys() -> Value {
    json!({ "color_space": "linear", "params": { "image": { "type": "image" } }, "nodes": {
        "color": { "type": "image", "source": "$image" },
        "data": { "type": "image", "source": "$image", "color_space": "data" },
        "out": { "type": "expression", "code": "vec2f(color.r, data.r)", "color": "@color", "data": "@data" },
    }})
}

#[test]
fn a_parameter_that_is_read_as_color_and_as_data_changes_in_both() {
    let directory = TempDirectory::new();
    let write_file = |level: u8| {
        let path = directory
            .write_file(&format!("{level}.png"), encode_image(create_texel_image([level; 4]), ImageFormat::Png));
        path.to_str().unwrap().to_owned()
    };
    let assert_level = |effect: &mut Effect, level: u8| {
        let stored = f64::from(level) / 255.0;
        let frame = effect.float_image([1, 1], 0.0).unwrap();
        assert_all_near(&frame, &[decode_srgb(stored), stored, 0.0, 1.0], 2e-3, &format!("level {level}"));
    };
    let graph = parse_graph(build_color_and_data_keys());
    let mut effect = Effect::new(get_engine(), &graph).unwrap();
    for level in [60, 120] {
        effect.set("image", write_file(level)).unwrap();
        assert_level(&mut effect, level);
        assert_eq!(effect.plan().files, [directory.get_path(&format!("{level}.png"))]);
    }
    let error = effect.set("image", directory.write_file("bad.png", "text").to_str().unwrap()).unwrap_err();
    assert_contains_all(&error.to_string(), &["bad.png"]);
    assert_level(&mut effect, 120);
    effect.set_image("image", create_texel_image([150; 4])).unwrap();
    assert_level(&mut effect, 150);
    effect.set_texture("image", &create_source(Format::Rgba8Unorm, normalize_texel([180; 4]))).unwrap();
    assert_level(&mut effect, 180);
    effect.reload(&graph).unwrap();
    assert_level(&mut effect, 180);
    effect.set("image", write_file(210)).unwrap();
    assert_level(&mut effect, 210);
}

#[test]
fn only_the_slots_that_are_read_are_loaded() {
    let keys = json!({ "nodes": {
        "size": { "type": "image_size", "source": "used.png" },
        "data": { "type": "image", "source": "used.png", "color_space": "data" },
        "unused": { "type": "image", "source": "unused.png" },
        "out": { "type": "expression", "code": "a.r * size.x", "a": "@data", "size": "@size", "b": "@unused" },
    }});
    let read_paths = Arc::new(Mutex::new(Vec::new()));
    let log = Arc::clone(&read_paths);
    let origin = Origin::new("graph.json", move |path: &Path| {
        log.lock().unwrap().push(path.to_owned());
        Ok(encode_image(RgbaImage::from_pixel(3, 1, Rgba([51; 4])), ImageFormat::Png))
    });
    let mut effect =
        Effect::new(get_engine(), &Graph::parse_from(&build_document(keys).to_string(), origin).unwrap()).unwrap();
    read_paths.lock().unwrap().clear();
    assert_eq!(effect.image([1, 1], 0.0).unwrap()[(0, 0)][0], 153);
    assert_eq!(*read_paths.lock().unwrap(), [PathBuf::from("used.png")]);
}
