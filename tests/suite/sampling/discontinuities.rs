//! Antialiasing and mip levels where a position jumps or folds.

use effuse::image::RgbImage;
use serde_json::{Value, json};

use super::{create_node, iterate_pixels, render_optimized};
use crate::support::{
    Frame, TempDirectory, assert_near, build_expression_graph, build_node_chain, create_expression_node,
    measure_max_difference,
};

/// Returns an `image` node of a new file in `directory`.
///
/// Red is a checkerboard of single texels, which is gray from mip level 1 up. Green is u, which is gray at the last.
fn create_image_node(directory: &TempDirectory) -> Value {
    let path = directory.get_path("image.png");
    let image = RgbImage::from_fn(1024, 1024, |x, y| [((x + y) % 2 * 255) as u8, (x / 4) as u8, 0].into());
    image.save(&path).unwrap();
    json!({ "type": "image", "source": path })
}

#[test]
fn mip_levels_ignore_jumps_and_folds() {
    let directory = TempDirectory::new();
    let image = create_image_node(&directory);
    let mut graphs = Vec::new();
    for node in [
        json!({ "type": "tile", "count": 3 }),
        json!({ "type": "tile", "count": 2, "mirror": true }),
        json!({ "type": "mirror" }),
        json!({ "type": "kaleidoscope", "segments": 4 }),
        json!({ "type": "polar", "radius": 0.8, "center": [0, 0.7] }),
    ] {
        graphs.push(build_node_chain([image.clone(), node]));
    }
    for position in [
        "fract(uv * 3.0)",
        "(uv * 3.0) % 0.9",
        "abs(uv * 2.0 - 1.0)",
        "min(uv, 1.0 - uv)",
        "vec2f(atan2(uv.y - 0.5, uv.x - 1.5) / 6.283 + 0.5, uv.x)",
        "select(uv, uv - 0.5, uv > vec2f(0.5))",
    ] {
        let mut keys = build_node_chain([image.clone()]);
        keys["nodes"]["position"] = create_expression_node(position);
        keys["nodes"]["n0"]["uv"] = "@position".into();
        graphs.push(keys);
    }
    // At this size, the middle of the frame and the borders of thirds are inside quads.
    let size = [66, 66];
    for mut keys in graphs {
        let actual = Frame::render_verified(keys.clone(), size, 0.0);
        keys["nodes"]["n0"]["level"] = 4.into();
        let expected = render_optimized(&keys, size, 0.0);
        for (x, y) in iterate_pixels(size) {
            let difference = measure_max_difference(&actual.get_pixel(x, y), &expected.get_pixel(x, y));
            assert!(difference < 0.04, "pixel ({x}, {y}) differs by {difference} in {keys}");
        }
    }
}

#[test]
fn a_minified_image_has_the_same_level_optimized_or_not() {
    let directory = TempDirectory::new();
    let mut keys = build_node_chain([create_image_node(&directory)]);
    keys["nodes"]["position"] = create_expression_node("vec2f(uv.x + uv.y, uv.x - uv.y + 1.0) * 0.016 + 0.3");
    keys["nodes"]["n0"]["uv"] = "@position".into();
    // Between levels 0 and 1, the checkerboard's contrast gives the level, so the two builds must agree on it.
    let frame = Frame::render_verified(keys, [19, 19], 0.0);
    assert!(frame.0.pixels().any(|pixel| (pixel[0] - 0.5).abs() > 0.2), "the checkerboard has faded out");
}

/// Returns antialiased shapes and patterns, each as the nodes of a graph whose output is `source`.
fn list_antialiased_sources() -> Vec<Value> {
    let fill = json!({ "type": "fill", "distance": "@shape", "background": "#000000" });
    let mut sources = vec![
        json!({ "shape": { "type": "sdf_star", "center": [0.25, 0] }, "source": fill }),
        json!({
            "disc": { "type": "sdf_circle", "center": [0.1, 0], "radius": 0.12 },
            "shape": { "type": "sdf_repeat", "distance": "@disc", "spacing": 0.4 }, "source": fill,
        }),
        json!({ "source": { "type": "halftone", "scale": 3 } }),
    ];
    for pattern in ["checker", "bricks", "dots", "hexagons", "spiral", "stripes"] {
        sources.push(json!({ "source": create_node(pattern, json!({ "scale": 2.3 })) }));
    }
    sources.push(json!({ "source": { "type": "conic_gradient", "angle": 20 } }));
    sources
}

#[test]
fn tiles_are_copies_of_a_frame_of_their_size() {
    const TILE_DIMENSION: u32 = 21;
    for nodes in list_antialiased_sources() {
        let expected = render_optimized(&json!({ "nodes": nodes, "output": "@source" }), [TILE_DIMENSION; 2], 0.0);
        for tiling in [
            json!({ "type": "tile", "input": "@source", "count": 3 }),
            json!({ "type": "warp", "input": "@source", "uv": "@position" }),
        ] {
            let mut keys = json!({ "nodes": nodes });
            keys["nodes"]["position"] = create_expression_node("fract(uv * 3.0)");
            keys["nodes"]["out"] = tiling;
            let actual = render_optimized(&keys, [3 * TILE_DIMENSION; 2], 0.0);
            // The middle pixel is the singular point of the spiral and the conic gradient.
            for (x, y) in iterate_pixels([3 * TILE_DIMENSION; 2])
                .filter(|(x, y)| [x % TILE_DIMENSION, y % TILE_DIMENSION] != [TILE_DIMENSION / 2; 2])
            {
                let difference = measure_max_difference(
                    &actual.get_pixel(x, y),
                    &expected.get_pixel(x % TILE_DIMENSION, y % TILE_DIMENSION),
                );
                assert!(difference < 2e-3, "pixel ({x}, {y}) differs by {difference} in {keys}");
            }
        }
    }
}

#[test]
fn pixelate_has_constant_blocks_for_any_input() {
    const BLOCK_DIMENSION: u32 = 7;
    let directory = TempDirectory::new();
    let image = create_image_node(&directory);
    let mut sources = list_antialiased_sources();
    sources.extend([
        json!({ "image": image, "source": { "type": "twirl", "input": "@image" } }),
        json!({ "shape": { "type": "fbm" }, "source": { "type": "stroke", "distance": "@shape", "thickness": 1 } }),
        json!({
            "mask": { "type": "checker", "scale": 3 }, "shape": { "type": "mask_to_sdf", "input": "@mask", "reach": 4 },
            "source": { "type": "fill", "distance": "@shape" },
        }),
        json!({ "source": create_expression_node("fwidth(floor(uv.x * 40.0 + uv.y)) + 9.0 * dpdy(sin(uv.y * 9.0))") }),
    ]);
    let size = [45, 38];
    for mut nodes in sources {
        nodes["out"] = json!({ "type": "pixelate", "input": "@source", "size": BLOCK_DIMENSION });
        let frame = render_optimized(&json!({ "nodes": nodes }), size, 0.0);
        assert!(frame.0.pixels().any(|pixel| pixel.0 != frame.get_pixel(0, 0)), "the frame is uniform in {nodes}");
        for (x, y) in iterate_pixels(size) {
            assert_eq!(
                frame.get_pixel(x, y),
                frame.get_pixel(x - x % BLOCK_DIMENSION, y - y % BLOCK_DIMENSION),
                "at ({x}, {y}) in {nodes}"
            );
        }
    }
}

#[test]
fn a_partial_block_reads_inside_the_frame() {
    let clipped = json!({ "type": "transform", "input": "#ff0000", "clip": true });
    let frame =
        Frame::render_verified(build_node_chain([clipped, json!({ "type": "pixelate", "size": 16 })]), [36, 33], 0.0);
    assert_near(frame.get_pixel(35, 32), &[1.0, 0.0, 0.0, 1.0], 1e-4);
}

#[test]
fn dpdx_is_a_difference_across_the_quad() {
    let frame = Frame::render_verified(build_expression_graph("dpdx(fract(pixel.x / 3.0))"), [6, 2], 0.0);
    assert_near(frame.get_pixel(0, 0), &[1.0 / 3.0], 1e-5);
    assert_near(frame.get_pixel(2, 0), &[-2.0 / 3.0], 1e-5);
}

#[test]
fn dpdx_upstream_of_tile_includes_steps_but_not_tile_borders() {
    let source = create_expression_node("vec2f(dpdx(uv.x), dpdx(step(0.5, uv.x)))");
    let frame = Frame::render_verified(build_node_chain([source, json!({ "type": "tile", "count": 2 })]), [12, 2], 0.0);
    for x in 0..12 {
        assert_near(frame.get_pixel(x, 0), &[1.0 / 6.0, (x % 6 == 2).into()], 1e-5);
    }
}
