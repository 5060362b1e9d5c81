//! Filters and buffers that shift, flip, darken or approximate their input.

use effuse::Effect;
use effuse::image::{GrayImage, Rgba32FImage};
use serde_json::{Value, json};

use crate::support::{Frame, assert_near, build_node_chain, create_expression_node, get_engine, parse_graph};

/// Returns a graph that applies `filter` to the expression `code`, whose vec4 a `tint` node converts to a color.
fn build_color_filter_graph(code: &str, filter: Value) -> Value {
    build_node_chain([create_expression_node(code), json!({ "type": "tint" }), filter])
}

#[test]
fn a_blur_leaves_no_dark_fringe() {
    let stripes = "vec4f(1.0, 0.0, 0.0, 1.0) * (floor(pixel.x) % 2.0)";
    let keys = build_color_filter_graph(stripes, json!({ "type": "blur", "sigma": 3 }));
    assert_near(Frame::render_verified(keys, [64, 8], 0.0).get_pixel(32, 4), &[1.0, 0.0, 0.0, 0.5], 2e-3);
}

#[test]
fn bloom_leaves_distant_pixels_transparent() {
    let disc = "vec4f(4.0, 4.0, 4.0, 1.0) * f32(distance(pixel, vec2f(64.0)) < 3.0)";
    let graph = parse_graph(build_color_filter_graph(disc, json!({ "type": "bloom" })));
    let frame = Frame::render(&graph, [128, 128], 0.0);
    assert!(frame.get_pixel(0, 0)[3] < 0.5 / 255.0);
    assert!(frame.get_pixel(69, 64)[3] > 0.02);
}

/// Returns the mean position of the pixel centers, weighted by the red channel.
fn compute_centroid(image: &Rgba32FImage) -> [f64; 2] {
    let mut weighted_sums = [0.0; 2];
    let mut total_weight = 0.0;
    for (x, y, pixel) in image.enumerate_pixels() {
        let weight = f64::from(pixel[0]);
        weighted_sums[0] += weight * (f64::from(x) + 0.5);
        weighted_sums[1] += weight * (f64::from(y) + 0.5);
        total_weight += weight;
    }
    weighted_sums.map(|sum| sum / total_weight)
}

#[test]
fn bloom_stays_centered_at_odd_sizes() {
    let centered_square = create_expression_node("4.0 * f32(all(abs(pixel - 0.5 * pixel / uv) < vec2f(8.25)))");
    let graph = parse_graph(build_node_chain([centered_square, json!({ "type": "bloom" })]));
    let mut effect = Effect::new(get_engine(), &graph).unwrap();
    for size in (241..=257).map(|width| [width, 131]).chain([[1, 1]]) {
        let centroid = compute_centroid(&effect.float_image(size, 0.0).unwrap());
        for (coordinate, dimension) in centroid.into_iter().zip(size) {
            assert!((coordinate - f64::from(dimension) / 2.0).abs() < 0.25, "the centroid is {centroid:?} in {size:?}");
        }
    }
}

#[test]
fn buffers_do_not_flip_the_image() {
    for buffer_count in 0..=3 {
        let mut nodes = vec![create_expression_node("step(vec2f(0.5), uv)")];
        nodes.extend(vec![json!({ "type": "buffer" }); buffer_count]);
        let frame = Frame::render_verified(build_node_chain(nodes), [6, 4], 0.0);
        assert_near(frame.get_pixel(0, 0), &[0.0, 0.0], 0.0);
        assert_near(frame.get_pixel(5, 0), &[1.0, 0.0], 0.0);
        assert_near(frame.get_pixel(0, 3), &[0.0, 1.0], 0.0);
        assert_near(frame.get_pixel(5, 3), &[1.0, 1.0], 0.0);
        assert_eq!(frame.0.get_pixel(0, 0)[1], 1.0, "the image's first row must be the top one");
    }
}

#[test]
fn chained_filters_convolve() {
    let impulse = create_expression_node("f32(floor(pixel.x) == 4.0)");
    let box_blur = json!({ "type": "box_blur", "radius": [1, 0] });
    let frame = Frame::render_verified(build_node_chain([impulse, box_blur.clone(), box_blur]), [9, 3], 0.0);
    for (x, weight) in (2..).zip([1.0, 2.0, 3.0, 2.0, 1.0]) {
        assert_near(frame.get_pixel(x, 1), &[weight / 9.0], 1e-3);
    }
}

/// Convolves `row` with a Gaussian of `sigma` pixels, clamping at its ends.
fn convolve_with_gaussian(row: &[f64], sigma: f64) -> Vec<f64> {
    let radius = (5.0 * sigma) as i64 + 1;
    let last_index = row.len() as i64 - 1;
    let mut blurred = Vec::new();
    for center in 0..=last_index {
        let mut weighted_sum = 0.0;
        let mut total_weight = 0.0;
        for offset in -radius..=radius {
            let weight = (-0.5 * (offset as f64 / sigma.max(1e-3)).powi(2)).exp();
            weighted_sum += weight * row[(center + offset).clamp(0, last_index) as usize];
            total_weight += weight;
        }
        blurred.push(weighted_sum / total_weight);
    }
    blurred
}

/// Returns `length` samples of 0 or 1: bars of many widths, and a line at each end.
fn create_bar_pattern(length: u32) -> Vec<f64> {
    (0..length).map(|index| f64::from(index == 0 || index == length - 1 || (index * index / 400) % 2 == 1)).collect()
}

#[test]
fn blur_is_within_four_levels_of_a_gaussian_at_any_sigma() {
    const SIZE: [u32; 2] = [301, 173];
    // The image is the product of a row and a column, so its exact blur is the product of their blurs.
    let [row, column] = SIZE.map(create_bar_pattern);
    let image =
        GrayImage::from_fn(SIZE[0], SIZE[1], |x, y| [(255.0 * row[x as usize] * column[y as usize]) as u8].into());
    let mut keys = build_node_chain([
        json!({ "type": "image", "source": "$image" }),
        json!({ "type": "blur", "sigma": "$sigma" }),
    ]);
    keys["params"] = json!({ "image": { "type": "image" }, "sigma": { "type": "float" } });
    let mut effect = Effect::new(get_engine(), &parse_graph(keys)).unwrap();
    effect.set_image("image", image).unwrap();
    for sigma in [0.0, 0.3, 0.7, 1.0, 2.1, 2.2, 3.0, 4.0, 5.9, 6.0, 8.0, 13.7, 32.0, 100.0, 700.0] {
        effect.set("sigma", sigma).unwrap();
        let blurred_row = convolve_with_gaussian(&row, sigma);
        let blurred_column = convolve_with_gaussian(&column, sigma);
        for (x, y, pixel) in effect.float_image(SIZE, 0.0).unwrap().enumerate_pixels() {
            let expected = blurred_row[x as usize] * blurred_column[y as usize];
            let level_error = 255.0 * (f64::from(pixel[0]) - expected).abs();
            assert!(level_error < 3.5, "at sigma {sigma}, ({x}, {y}) is off by {level_error} levels before rounding");
        }
    }
}

/// A blur raises a parabola by its variance. That varies with a pixel's position in its block, so blocks are averaged.
#[test]
fn variable_blur_has_the_requested_variance_at_each_pixel() {
    let parabola = create_expression_node("(pixel.x - 96.0) * (pixel.x - 96.0)");
    let mut keys = build_node_chain([parabola, json!({ "type": "variable_blur", "sigma": "@sigma" })]);
    keys["nodes"]["sigma"] = create_expression_node("0.5 * pixel.y");
    let frame = Frame::render(&parse_graph(keys), [192, 15], 0.0);
    for y in 0..15 {
        let increases = (88..104).map(|x| f64::from(frame.get_pixel(x, y)[0]) - (f64::from(x) - 95.5).powi(2));
        let variance = increases.sum::<f64>() / 16.0;
        let expected = (0.5 * (f64::from(y) + 0.5)).powi(2);
        assert!((variance / expected - 1.0).abs() < 0.01, "the variance in row {y} is {variance}, expected {expected}");
    }
}

#[test]
fn a_tiled_image_has_no_seams() {
    let image = json!({ "type": "image", "source": "shipped:/assets/shore.png" });
    let frame = Frame::render_verified(build_node_chain([image, json!({ "type": "tile", "count": 3 })]), [99, 99], 0.0);
    for x in 0..99 {
        assert_near(frame.get_pixel(x, 28), &[1.0], 0.01);
    }
}
