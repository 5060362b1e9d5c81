//! A host's float textures and targets hold linear light, and its other formats hold sRGB.

use effuse::image::{GrayImage, Rgba, Rgba32FImage, RgbaImage};
use effuse::plan::Stage;
use effuse::wgpu::{TextureFormat as Format, TextureUsages as Usage};
use effuse::{Effect, Graph};
use serde_json::json;

use super::{assert_all_near, create_effect, create_image_keys, decode_srgb, encode_srgb};
use crate::support::textures::{create_source, render_texels};
use crate::support::{get_engine, parse_graph};

const FLOAT_FORMATS: [Format; 2] = [Format::Rgba16Float, Format::Rgba32Float];

/// Returns the numbers that `format` stores for an sRGB color with straight alpha.
fn convert_color(format: Format, [red, green, blue, alpha]: [f64; 4]) -> [f64; 4] {
    let convert = if FLOAT_FORMATS.contains(&format) { decode_srgb } else { std::convert::identity };
    [convert(red), convert(green), convert(blue), alpha]
}

#[test]
fn a_color_is_the_same_in_every_texture_format_graph_space_and_target_format() {
    let color = [128.0, 30.0, 220.0, 153.0].map(|level| level / 255.0);
    let formats = [Format::Rgba8Unorm, Format::Rgba8UnormSrgb, Format::Rgba16Float, Format::Rgba32Float];
    for stage in [Stage::Fragment, Stage::Compute] {
        for graph_space in ["stored", "linear"] {
            let keys = create_image_keys("$image", graph_space, "auto");
            let mut effect = Effect::new(&get_engine().with_stage(stage), &parse_graph(keys)).unwrap();
            for source_format in formats {
                effect
                    .set_texture("image", &create_source(source_format, convert_color(source_format, color)))
                    .unwrap();
                for target_format in formats {
                    let storage = if target_format.is_srgb() { Usage::empty() } else { Usage::STORAGE_BINDING };
                    for usage in [Usage::empty(), storage] {
                        let texels = render_texels(&mut effect, [1, 1], target_format, usage);
                        let case =
                            format!("{source_format:?} to {target_format:?}, {graph_space}, {stage:?}, {usage:?}");
                        assert_all_near(&texels[0], &convert_color(target_format, color), 2e-3, &case);
                    }
                }
            }
        }
    }
}

#[test]
fn a_target_of_any_common_format_receives_the_image() {
    const SIZE: [u32; 2] = [17, 9];
    let formats = [Format::Bgra8Unorm, Format::Rgb10a2Unorm, Format::Rgba16Float, Format::Rgba32Float, Format::R8Unorm];
    // Meshes in a stored graph, and full-frame passes in a stored and a linear one.
    let sphere = json!({ "nodes": {
        "mesh": { "type": "sphere", "surface": "@uv" },
        "out": { "type": "scene", "mesh": "@mesh", "background": "#406080" },
    }});
    let blur = json!({ "nodes": { "cells": { "type": "voronoi" }, "out": { "type": "blur", "input": "@cells" } } });
    for (name, graph) in
        [("sphere", parse_graph(sphere)), ("blur", parse_graph(blur)), ("fire", Graph::shipped("fire").unwrap())]
    {
        for stage in [Stage::Fragment, Stage::Compute] {
            let mut effect = Effect::new(&get_engine().with_stage(stage), &graph).unwrap();
            // The readback comes first, and must not leave its own conversion cached for the float targets.
            let numbers = effect.float_image(SIZE, 0.0).unwrap();
            assert!(numbers.pixels().any(|pixel| *pixel != numbers[(0, 0)]), "{name} is uniform");
            let encode = if name == "fire" { encode_srgb } else { std::convert::identity };
            for format in formats {
                effect.reset();
                let texels = render_texels(&mut effect, SIZE, format, Usage::empty());
                for (texel, pixel) in texels.iter().zip(numbers.pixels()) {
                    let [red, green, blue, alpha] = pixel.0.map(f64::from);
                    let mut expected = convert_color(format, [encode(red), encode(green), encode(blue), alpha]);
                    if !FLOAT_FORMATS.contains(&format) {
                        expected = expected.map(|number| number.clamp(0.0, 1.0));
                    }
                    assert_all_near(texel, &expected[..texel.len()], 4e-3, &format!("{name}, {stage:?}, {format:?}"));
                }
            }
        }
    }
}

#[test]
fn values_outside_0_to_1_pass_between_float_textures() {
    let light = [12.5, -0.25, 0.216, 1.0];
    for graph_space in ["stored", "linear"] {
        let mut effect = create_effect(create_image_keys("$image", graph_space, "auto"), &[]);
        effect.set_texture("image", &create_source(Format::Rgba32Float, light)).unwrap();
        let texels = render_texels(&mut effect, [1, 1], Format::Rgba32Float, Usage::empty());
        assert_all_near(&texels[0], &light, 0.02, graph_space);
    }
}

#[test]
fn a_float_image_is_linear_and_a_float_frame_keeps_the_graphs_values() {
    for (graph_space, expected) in [("stored", encode_srgb(0.216)), ("linear", 0.216)] {
        let mut effect = create_effect(create_image_keys("$image", graph_space, "auto"), &[]);
        effect.set_image("image", Rgba32FImage::from_pixel(1, 1, Rgba([0.216, 0.216, 0.216, 1.0]))).unwrap();
        assert_eq!(effect.image([1, 1], 0.0).unwrap()[(0, 0)].0, [128, 128, 128, 255]);
        let numbers = effect.float_image([1, 1], 0.0).unwrap();
        assert_all_near(&numbers, &[expected, expected, expected, 1.0], 1e-3, graph_space);
    }
}

#[test]
fn an_image_wider_than_the_device_limit_is_downscaled_in_premultiplied_floats() {
    const WIDTH: u32 = 1 << 15;
    let mut effect = create_effect(create_image_keys("$image", "linear", "auto"), &[]);
    effect.set_image("image", Rgba32FImage::from_pixel(WIDTH, 1, Rgba([8.0, 0.25, 0.0, 1.0]))).unwrap();
    assert_all_near(&effect.float_image([1, 1], 0.0).unwrap(), &[8.0, 0.25, 0.0, 1.0], 1e-3, "floats");

    let stripes = RgbaImage::from_fn(WIDTH, 1, |x, _| Rgba([[255, 0, 0, 255], [0, 255, 0, 0]][x as usize % 2]));
    effect.set_image("image", stripes).unwrap();
    assert_all_near(&effect.float_image([1, 1], 0.0).unwrap(), &[1.0, 0.0, 0.0, 0.5], 4e-3, "stripes");
    assert!(matches!(effect.set_image("image", GrayImage::new(0, 4)), Err(effuse::Error::Argument(_))));
}
