//! Filters and patterns at the edges of the frame and of opaque regions.

use effuse::gpu::{FrameTime, OffscreenTarget};
use effuse::{Depth, Effect};
use serde_json::{Value, json};

use super::{create_node, iterate_pixels, render_optimized, sum_red_channel};
use crate::support::{
    Frame, assert_near, build_node_chain, create_expression_node, get_engine, list_library_nodes,
    measure_max_difference, parse_graph,
};

/// Neither dimension is a multiple of a blur's block size.
const TILE_SIZE: [u32; 2] = [37, 29];

/// Returns the inputs of the filter `name` in a frame that is `tile_count` tiles high.
fn get_filter_inputs(name: &str, tile_count: f64) -> Value {
    match name {
        "blur" => json!({ "sigma": 6 }),
        "bloom" => json!({ "radius": 0.4 / tile_count, "threshold": 0.3 }),
        "variable_blur" => json!({ "sigma": 4 }),
        "drop_shadow" => json!({ "offset": [0.2 / tile_count, 0], "softness": 0.05 / tile_count }),
        "dilate" | "erode" => json!({ "radius": 4, "shape": "octagon" }),
        "directional_blur" => json!({ "length": 14, "angle": 25 }),
        "mask_to_sdf" => json!({ "input": "@source.r", "reach": 8 }),
        "gray_scott" => json!({ "input": "@source.rg", "steps": 2 }),
        // These depend on a pixel's position in the frame, so only their reads are compared.
        "radial_blur" => json!({ "zoom": 0 }),
        "light_rays" => json!({ "length": 0, "intensity": 0 }),
        "glitch" => json!({ "amount": 0 }),
        _ => json!({}),
    }
}

fn get_filter_tolerance(name: &str) -> f32 {
    match name {
        // These downsample the image, on a grid that is aligned differently in the reference.
        "blur" | "bloom" => 0.03,
        "variable_blur" => 0.05,
        "drop_shadow" | "dilate" | "erode" | "mask_to_sdf" | "gray_scott" | "radial_blur" | "light_rays" => 1e-3,
        _ => 4e-3,
    }
}

/// Returns the keys of the filter `name`, applied to an asymmetric image that `wrap` extends from the middle tile.
fn create_filter_graph(name: &str, tile_count: f64, wrap: &str) -> Value {
    let tile_size = format!("vec2f({}, {})", TILE_SIZE[0], TILE_SIZE[1]);
    let tile = format!("(pixel / {tile_size} - {})", (tile_count - 1.0) / 2.0);
    let position = match wrap {
        "repeat" => format!("fract({tile})"),
        _ => format!("abs({tile} - 2.0 * round({tile} / 2.0))"),
    };
    let color = "vec4f(step(0.3, p.x * p.y), p.x, p.y, 0.2 + 0.8 * step(0.9, p.x + p.y))";
    let mut filter = create_node(name, get_filter_inputs(name, tile_count));
    if filter["input"].is_null() {
        filter["input"] = "@source".into();
    }
    // The larger frame is the reference, and its middle is too far from the edges for clamping to show.
    filter["wrap"] = if tile_count == 1.0 { wrap } else { "clamp" }.into();
    let unit = if name == "mask_to_sdf" { tile_count } else { 1.0 };
    json!({ "nodes": {
        "position": create_expression_node(&position),
        "numbers": { "type": "expression", "code": color, "p": "@position" },
        "source": { "type": "tint", "input": "@numbers" },
        "filter": filter,
        "shift": create_expression_node(&format!("uv + vec2f(5.4, -7.25) / {tile_size} / {tile_count:?}")),
        "shifted": { "type": "warp", "input": "@filter", "uv": "@shift" },
        "out": { "type": "multiply", "a": "@shifted", "b": unit },
    }})
}

#[track_caller]
fn assert_wraps_as_if_tiled(name: &str, wrap: &str) {
    let [actual, expected] = [1, 3].map(|tile_count| {
        let keys = create_filter_graph(name, tile_count.into(), wrap);
        render_optimized(&keys, TILE_SIZE.map(|dimension| dimension * tile_count), 1.0 / 60.0)
    });
    for (x, y) in iterate_pixels(TILE_SIZE) {
        let difference =
            measure_max_difference(&actual.get_pixel(x, y), &expected.get_pixel(x + TILE_SIZE[0], y + TILE_SIZE[1]));
        assert!(difference < get_filter_tolerance(name), "{name} differs by {difference} at ({x}, {y}) with {wrap}");
    }
}

#[test]
fn every_filter_wraps_as_if_its_input_were_tiled() {
    for definition in list_library_nodes() {
        if definition.category == "filter" {
            assert_wraps_as_if_tiled(&definition.name, "repeat");
        }
    }
    for name in ["glitch", "light_rays"] {
        assert_wraps_as_if_tiled(name, "repeat");
    }
    for name in ["blur", "variable_blur", "box_blur"] {
        assert_wraps_as_if_tiled(name, "mirror");
    }
}

#[test]
fn every_pattern_with_an_id_tiles() {
    let mut definitions = list_library_nodes();
    definitions.retain(|definition| definition.outputs.iter().any(|output| output.name == "id"));
    assert!(definitions.len() >= 3, "only {} patterns have an id", definitions.len());
    for definition in definitions {
        let mut pattern = create_node(&definition.name, json!({ "tiling": true }));
        for (input, value) in [("scale", json!(4.7)), ("stagger", json!(0.5)), ("spacing", json!(0.3))] {
            if definition.find_input(input).is_some() {
                pattern[input] = value;
            }
        }
        let keys = json!({ "nodes": {
            "pattern": pattern,
            "both": { "type": "expression", "code": "vec2f(id, value)", "id": "@pattern.id", "value": "@pattern" },
            "position": create_expression_node("uv * 2.0 + 0.0013"),
            "out": { "type": "warp", "input": "@both", "uv": "@position" },
        }});
        let frame = render_optimized(&keys, [64, 64], 0.0);
        assert!(frame.0.pixels().any(|pixel| pixel[0] != frame.get_pixel(0, 0)[0]), "{} has one id", definition.name);
        for (x, y) in iterate_pixels([64, 64]) {
            let difference = measure_max_difference(&frame.get_pixel(x, y), &frame.get_pixel(x % 32, y % 32));
            assert!(difference < 1e-3, "{} differs by {difference} at ({x}, {y})", definition.name);
        }
    }
}

#[test]
fn a_resampled_color_has_no_dark_fringe() {
    let disc = json!({ "type": "fill", "color": "#ff8000" });
    let zoom = json!({ "type": "transform", "scale": 1.3, "rotate": 10 });
    for stages in [
        vec![json!({ "type": "buffer", "scale": 0.25 })],
        vec![json!({ "type": "buffer", "scale": 0.3, "depth": "half" })],
        vec![json!({ "type": "buffer", "depth": "byte" }), zoom.clone()],
        vec![json!({ "type": "previous_frame" }), zoom],
    ] {
        let keys = build_node_chain([disc.clone()].into_iter().chain(stages));
        let frame = Frame::render_verified(keys.clone(), [48, 48], 0.05);
        let edge_pixels: Vec<_> = frame.0.pixels().filter(|pixel| (0.05..0.95).contains(&pixel[3])).collect();
        assert!(edge_pixels.len() > 50, "only {} pixels are translucent in {keys}", edge_pixels.len());
        for pixel in edge_pixels {
            assert_near(pixel.0, &[1.0, 128.0 / 255.0, 0.0], 2e-3);
        }
    }
}

#[test]
fn resized_feedback_has_no_dark_fringe() {
    let keys = build_node_chain([json!({ "type": "fill", "color": "#ff8000" }), json!({ "type": "previous_frame" })]);
    let mut effect = Effect::new(get_engine(), &parse_graph(keys)).unwrap();
    let [_, resized] = [(16, 0.0), (45, 1.0)].map(|(dimension, time)| {
        let target = OffscreenTarget::new(get_engine(), [dimension; 2], Depth::Float).unwrap();
        target.capture_frame(&mut effect, FrameTime::from_time(time, 1.0)).unwrap().into_rgba32f()
    });
    assert_eq!(resized.get_pixel(22, 22)[3], 1.0);
    for pixel in resized.pixels().filter(|pixel| pixel[3] > 0.0) {
        assert_near(pixel.0, &[1.0, 128.0 / 255.0, 0.0], 1e-3);
    }
}

#[test]
fn a_buffer_keeps_the_color_of_transparent_pixels() {
    let color = [
        create_expression_node("vec4f(uv, 0.25, step(0.5, uv.x))"),
        json!({ "type": "tint" }),
        json!({ "type": "buffer" }),
    ];
    assert_eq!(Frame::render_verified(build_node_chain(color), [4, 4], 0.0).get_pixel(0, 1), [0.125, 0.375, 0.25, 0.0]);
}

/// Filters a 4x4 square of white whose center is at the pixel `center`.
fn render_filtered_light(filter: &Value, center: [u32; 2], size: [u32; 2]) -> Frame {
    let light =
        create_expression_node(&format!("f32(all(abs(pixel - vec2f({}, {})) < vec2f(2.0)))", center[0], center[1]));
    render_optimized(&build_node_chain([light, filter.clone()]), size, 0.0)
}

#[test]
fn bloom_adds_the_same_light_at_the_border() {
    let bloom = json!({ "type": "bloom", "threshold": 0, "knee": 0, "intensity": 1, "radius": 0.3 });
    for center in [[60, 50], [2, 50], [2, 2], [119, 99], [110, 50]] {
        let light = sum_red_channel(&render_filtered_light(&bloom, center, [121, 101])) - 16.0;
        assert!((light / 16.0 - 1.0).abs() < 0.05, "the bloom sums to {light} for a light at {center:?}");
    }
}

#[test]
fn light_rays_do_not_flare_at_the_border() {
    let rays = json!({ "type": "light_rays", "center": [-1, 0], "threshold": 0 });
    let [inside, border] = [8, 2].map(|light_x| {
        let frame = render_filtered_light(&rays, [light_x, 48], [96, 96]);
        let beyond_light = iterate_pixels([96, 96]).filter(|&(x, _)| x >= light_x + 2);
        beyond_light.map(|(x, y)| frame.get_pixel(x, y)[0]).sum::<f32>()
    });
    assert!((0.8..1.25).contains(&(border / inside)), "the rays sum to {border} at the border and {inside} inside");
}

#[test]
fn spreading_light_leaves_a_uniform_image_uniform() {
    // The floor is 0, and keeps the input from being folded to a constant.
    let gray = create_expression_node("0.5 + floor(uv.x * uv.y)");
    for (node_type, inputs) in [("bloom", json!({ "knee": 0 })), ("light_rays", json!({ "center": [-1.5, 0.9] }))] {
        let mut filter = create_node(node_type, inputs);
        filter["threshold"] = 0.25.into();
        let frame = render_optimized(&build_node_chain([gray.clone(), filter]), [45, 38], 0.0);
        for pixel in frame.0.pixels() {
            assert_near(pixel.0, &[1.0], 1e-3);
        }
    }
}
