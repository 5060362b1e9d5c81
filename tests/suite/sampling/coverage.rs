//! Thin and small shapes have no gaps, and cover as much as their area.

use std::f64::consts::{PI, TAU};

use serde_json::{Value, json};

use super::{create_node, iterate_pixels, render_optimized, sum_red_channel};
use crate::support::{Frame, assert_near, create_expression_node};

/// The width and height of the frame. It is odd, so that the axes run through pixel centers.
const DIMENSION: u32 = 65;
/// In the units of distance fields, in which the frame is 1 high.
const PIXEL_WIDTH: f64 = 1.0 / DIMENSION as f64;
/// The thickness of lines, in pixels.
const THICKNESS: f64 = 0.4;

/// Returns the keys of a graph that fills the node `shape` in white on black.
fn create_fill_graph(mut nodes: Value) -> Value {
    nodes["out"] = json!({ "type": "fill", "distance": "@shape", "background": "#000000" });
    json!({ "nodes": nodes })
}

#[test]
fn thin_lines_cover_their_thickness_in_every_column() {
    let thickness = THICKNESS * PIXEL_WIDTH;
    let create_segment =
        |y: f64| json!({ "type": "sdf_segment", "start": [-1, -y], "end": [1, y], "thickness": thickness });
    let stretch_shape =
        |shape: Value| json!({ "wide": shape, "shape": { "type": "transform", "input": "@wide", "scale": [3, 0.25] } });
    let wave_code = format!("abs(pixel.y - 30.0 - 2.0 * sin(pixel.x * 0.05)) - {}", THICKNESS / 2.0);
    let cases = [
        json!({ "shape": create_segment(0.0) }),
        json!({ "shape": create_segment(0.07) }),
        json!({ "shape": { "type": "sdf_box", "center": [0, 0.1 * PIXEL_WIDTH], "size": [2, thickness] } }),
        json!({ "shape": {
            "type": "sdf_bezier", "start": [-1, 0], "control": [0, 0.1], "end": [1, 0], "thickness": thickness,
        }}),
        json!({ "shape": { "type": "sdf_arc", "center": [0, -5], "radius": 5, "thickness": thickness } }),
        json!({ "shape": create_expression_node(&wave_code) }),
        json!({
            "line": create_segment(0.07), "disc": { "type": "sdf_circle", "center": [0, 2], "radius": 1 },
            "shape": { "type": "sdf_union", "a": "@disc", "b": "@line" },
        }),
        json!({
            "line": create_segment(0.07), "inverse": { "type": "multiply", "a": "@line", "b": -1 },
            "shape": { "type": "negate", "x": "@inverse" },
        }),
        stretch_shape(
            json!({ "type": "sdf_segment", "start": [-1, -0.5], "end": [1, 0.5], "thickness": 3.58 * thickness }),
        ),
    ];
    for nodes in cases {
        let frame = Frame::render_verified(create_fill_graph(nodes.clone()), [DIMENSION; 2], 0.0);
        for x in 0..DIMENSION {
            let column_sum: f64 = (0..DIMENSION).map(|y| f64::from(frame.get_pixel(x, y)[0])).sum();
            assert!((column_sum - THICKNESS).abs() < 0.02, "column {x} sums to {column_sum} in {nodes}");
        }
    }
}

#[test]
fn a_thin_cut_removes_its_thickness_from_every_column() {
    let keys = create_fill_graph(json!({
        "disc": { "type": "sdf_circle", "radius": 2 },
        "line": { "type": "sdf_segment", "start": [-1, -0.07], "end": [1, 0.07], "thickness": THICKNESS * PIXEL_WIDTH },
        "shape": { "type": "sdf_difference", "a": "@disc", "b": "@line" },
    }));
    let frame = Frame::render_verified(keys, [DIMENSION; 2], 0.0);
    for x in 0..DIMENSION {
        let removed: f64 = (0..DIMENSION).map(|y| 1.0 - f64::from(frame.get_pixel(x, y)[0])).sum();
        assert!((removed - THICKNESS).abs() < 0.02, "column {x} loses {removed}");
    }
}

#[test]
fn thin_rings_cover_their_area() {
    let radius = 20.0 * PIXEL_WIDTH;
    let thickness = THICKNESS * PIXEL_WIDTH;
    let create_circle = |radius: f64| json!({ "type": "sdf_circle", "radius": radius });
    let graphs = [
        create_fill_graph(json!({
            "disc": create_circle(radius),
            "shape": { "type": "sdf_onion", "distance": "@disc", "thickness": thickness },
        })),
        create_fill_graph(json!({
            "outer": create_circle(radius + thickness / 2.0), "inner": create_circle(radius - thickness / 2.0),
            "shape": { "type": "sdf_difference", "a": "@outer", "b": "@inner" },
        })),
        json!({ "nodes": {
            "disc": create_circle(radius),
            "out": { "type": "stroke", "distance": "@disc", "thickness": thickness, "background": "#000000" },
        }}),
    ];
    for keys in graphs {
        let area = sum_red_channel(&Frame::render_verified(keys.clone(), [DIMENSION; 2], 0.0));
        assert!((area / (TAU * 20.0 * THICKNESS) - 1.0).abs() < 0.03, "the area is {area} in {keys}");
    }
}

#[test]
fn small_shapes_cover_their_area_at_any_subpixel_position() {
    // The spacing puts each of the 64 copies at another position within its pixel.
    let copies = json!({ "type": "sdf_repeat", "distance": "@small", "spacing": 7.125 * PIXEL_WIDTH, "count": 8 });
    let create_disc_case =
        |radius: f64| ("sdf_circle", json!({ "radius": radius * PIXEL_WIDTH }), PI * radius * radius, 0.02);
    let cases = [
        create_disc_case(0.1),
        create_disc_case(0.5),
        create_disc_case(1.0),
        ("sdf_ellipse", json!({ "size": 0.6 * PIXEL_WIDTH }), PI * 0.09, 0.02),
        ("sdf_box", json!({ "size": 0.5 * PIXEL_WIDTH }), 0.25, 0.2),
        ("sdf_polygon", json!({ "radius": 0.3 * PIXEL_WIDTH }), 2.598 * 0.09, 0.1),
    ];
    for (node_type, inputs, expected, tolerance) in cases {
        let keys = create_fill_graph(json!({ "small": create_node(node_type, inputs), "shape": copies }));
        let frame = render_optimized(&keys, [DIMENSION; 2], 0.0);
        let area = sum_red_channel(&frame) / 64.0;
        assert!((area / expected - 1.0).abs() < tolerance, "{node_type} covers {area}, expected {expected}");
    }
}

#[test]
fn dots_keep_their_mean_as_they_shrink() {
    for scale in [5.0, 14.0, 23.0, 40.0, 200.0] {
        let keys = json!({ "nodes": { "out": { "type": "dots", "p": "@uv", "scale": scale, "radius": 0.2 } } });
        let mean = sum_red_channel(&render_optimized(&keys, [DIMENSION; 2], 0.0)) / f64::from(DIMENSION * DIMENSION);
        assert!((mean - PI * 0.04).abs() < 0.005, "the mean is {mean} at scale {scale}");
    }
}

#[test]
fn a_box_on_the_pixel_grid_has_no_partial_coverage() {
    for size in [1, 3, 9] {
        let keys = create_fill_graph(json!({ "shape": { "type": "sdf_box", "size": f64::from(size) * PIXEL_WIDTH } }));
        let frame = render_optimized(&keys, [DIMENSION; 2], 0.0);
        for (x, y) in iterate_pixels([DIMENSION; 2]) {
            let is_inside = x.abs_diff(DIMENSION / 2).max(y.abs_diff(DIMENSION / 2)) <= size / 2;
            assert_near(frame.get_pixel(x, y), &[is_inside.into()], 1e-3);
        }
    }
}
