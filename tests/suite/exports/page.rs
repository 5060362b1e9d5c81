//! The page's whole script, which Node.js runs against a stub of the DOM and of WebGPU.

use effuse::Graph;
use effuse::export::Format;
use effuse::limits::MAX_FRAME_ITERATION_COUNT;
use serde::Deserialize;
use serde_json::json;

use super::{export_text, open_edge_case, parse_page_data, run_node_script};
use crate::support::{Frame, assert_contains_all, create_node_file_graph, parse_graph};

/// What `tests/exports/page.mjs` prints.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
struct PageRun {
    /// The error that the page shows, or an empty string.
    alert: String,
    draw_count: u32,
    /// The contents of the uniform buffer in the last frame, as floats. `None` is not finite.
    uniforms: Vec<Option<f64>>,
}

impl PageRun {
    #[track_caller]
    fn assert_has_uniform(&self, expected: f64) {
        let has_uniform = self.uniforms.iter().flatten().any(|actual| (actual - expected).abs() < 1e-4);
        assert!(has_uniform, "no uniform is {expected}: {self:?}");
    }
}

/// Opens the page of `graph` with `query` in its address, and runs it for `frame_count` frames of a 120 Hz display.
fn run_page(graph: &Graph, query: &str, frame_count: u32) -> PageRun {
    let request = json!({ "query": query, "frameCount": frame_count });
    serde_json::from_value(run_node_script("page.mjs", &export_text(graph, Format::Web), &request)).unwrap()
}

fn draw_frame_at(graph: &Graph, time: f64) -> PageRun {
    run_page(graph, &format!("?time={time}"), 1)
}

#[test]
fn each_shipped_page_draws_a_frame() {
    for name in effuse::graph::list_shipped_graphs() {
        let run = draw_frame_at(&Graph::shipped(name).unwrap(), 0.05);
        assert_eq!(run.alert, "", "{name}");
        assert!(run.draw_count > 0, "{name}");
    }
}

#[test]
fn page_has_a_plan_for_each_combination_of_specializing_parameters() {
    let graph = open_edge_case("parameters");
    let data = parse_page_data(&export_text(&graph, Format::Web));
    assert_eq!(data["controls"].as_array().unwrap().len(), graph.params.len());
    // Two hashes, and one to three octaves.
    assert_eq!(data["variants"].as_array().unwrap().len(), 6);
}

#[test]
fn page_computes_the_per_frame_values_of_the_engine() {
    let expressions = [
        "sin(t) + cos(t) * tan(t) + asin(t / 9.0) + acos(t / 9.0) + atan2(t, -2.0)",
        "exp(-t) + exp2(t) + log(t) + log2(t) + pow(t, 1.5) + sqrt(t) + inverseSqrt(t)",
        "round(t) + floor(-t) * 3.0 + ceil(t) * 5.0 + trunc(-t) * 7.0 + fract(-t) + sign(-t) + (-t % 0.7)",
        "f32((i32(-t * 9.0) / 4) % 3) + f32(i32(-t * 9.0) >> 2u) + f32(firstLeadingBit(i32(-t * 9.0)))",
        "f32(((bitcast<u32>(t) * 747796405u) ^ reverseBits(u32(t * 99.0))) >> 22u) + f32(countOneBits(u32(t * 99.0)))",
        "select(min(t, 1.0), max(t, 4.0), t > 2.0 && t != 3.0) + abs(1.0 - t)",
    ];
    let time = 2.5;
    for expression in expressions {
        let keys = json!({ "nodes": { "out": { "type": "expression", "code": expression, "t": "@time" } } });
        let [expected, ..] = Frame::render_verified(keys.clone(), [1, 1], time).get_pixel(0, 0);
        draw_frame_at(&parse_graph(keys), time).assert_has_uniform(expected.into());
    }
}

#[test]
fn frame_index_starts_from_the_time_and_then_counts_frames() {
    let graph = parse_graph(json!({
        "preview": { "time": 2 },
        "nodes": { "frame": { "type": "frame" }, "out": { "type": "add", "a": "@frame", "b": 0.25 } },
    }));
    draw_frame_at(&graph, 12.0).assert_has_uniform(720.25);
    run_page(&graph, "", 11).assert_has_uniform(130.25);
}

#[test]
fn size_in_the_address_replaces_the_preview_size() {
    let graph = parse_graph(json!({ "nodes": { "out": { "type": "uv" } } }));
    let run = run_page(&graph, "?size=123x45", 1);
    run.assert_has_uniform(123.0);
    run.assert_has_uniform(45.0);
}

#[test]
fn page_reports_a_per_frame_loop_that_exceeds_its_limit() {
    let body = "var sum = 0.0; for (var i = 0.0; i < t; i += 1.0) { sum += 0.5; } return sum;";
    let source = format!("/// Counts to `t`.\nfn main(t: f32) -> f32 {{ {body} }}");
    let graph = create_node_file_graph(&source, json!({ "nodes": { "out": { "type": "./node.wgsl", "t": "@time" } } }));

    draw_frame_at(&graph, 1001.0).assert_has_uniform(500.5);
    let failed_run = draw_frame_at(&graph, f64::from(MAX_FRAME_ITERATION_COUNT) + 10.0);
    assert_contains_all(&failed_run.alert, &["limit", &MAX_FRAME_ITERATION_COUNT.to_string()]);
    assert_eq!(failed_run.draw_count, 0);
}
