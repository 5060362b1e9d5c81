//! Every way of running a node file reports a loop that exceeds the iteration limit.

use effuse::gpu::{FrameTime, OffscreenTarget};
use effuse::plan::Stage;
use effuse::wgpu::{PollType, TextureFormat, TextureUsages};
use effuse::{Depth, Effect, Error, Graph, Options, Target};
use serde_json::{Value, json};

use crate::support::textures::create_texture;
use crate::support::{TempDirectory, assert_contains_all, create_node_file_graph, get_engine};

/// A node file that returns about 1 after `count` iterations. `p` keeps the loop in the shader.
const COUNTER: &str =
    "fn main(p: vec2f, count: f32) -> f32 { var x = 0.0; while x < count + p.x { x += 1.0; } return x / count; }";
const SHORT_COUNT: u32 = 1000;
const LONG_COUNT: u32 = 100_000;
const SIZE: [u32; 2] = [4, 4];

/// Returns the keys of a graph with `nodes`, which may read `@counter`. The parameter `count` is its iteration count.
fn build_counter_keys(mut nodes: Value) -> Value {
    if nodes["counter"].is_null() {
        nodes["counter"] = json!({ "type": "./node.wgsl", "p": "@uv", "count": "$count" });
    }
    json!({ "params": { "count": { "type": "float", "default": LONG_COUNT } }, "nodes": nodes })
}

fn create_counter_graph(nodes: Value) -> Graph {
    create_node_file_graph(COUNTER, build_counter_keys(nodes))
}

fn create_effect(nodes: Value) -> Effect {
    Effect::new(get_engine(), &create_counter_graph(nodes)).unwrap()
}

/// The counter is in a cached pass, which an animated pass reads.
fn create_cached_nodes() -> Value {
    json!({
        "stored": { "type": "buffer", "input": "@counter" },
        "out": { "type": "expression", "code": "0.5 * x + 0.1 * t", "x": "@stored", "t": "@time" },
    })
}

#[track_caller]
fn assert_loop_limit_exceeded<T>(result: effuse::Result<T>) {
    match result {
        Err(Error::Limit(message)) => assert_contains_all(&message, &["loop iteration limit exceeded"]),
        Err(error) => panic!("expected the loop limit, got: {error}"),
        Ok(_) => panic!("expected the loop limit, got a result"),
    }
}

#[test]
fn loop_in_the_vertex_stage_is_reported_even_off_screen() {
    for position in [[0, 0, 0], [500, 0, 0], [0, 0, 50]] {
        let mut effect = create_effect(json!({
            "offset": { "type": "expression", "code": "vec3f(0.0, y - 1.0, 0.0)", "y": "@counter" },
            "mesh": { "type": "box", "surface": "#ffffff", "offset": "@offset", "position": position },
            "out": { "type": "scene", "mesh": "@mesh", "eye": [0, 0, 3] },
        }));
        for size in [[1, 1], SIZE, [7, 7]] {
            assert_loop_limit_exceeded(effect.image(size, 0.0));
        }
        effect.set("count", SHORT_COUNT).unwrap();
        let expected_level = if position == [0, 0, 0] { 255 } else { 0 };
        assert_eq!(
            effect.image([7, 7], 0.0).unwrap().get_pixel(3, 3).0,
            [expected_level, expected_level, expected_level, 255]
        );
    }
}

#[test]
fn loop_in_a_cached_pass_is_reported_for_every_frame() {
    for stage in [Stage::Fragment, Stage::Compute] {
        let engine = get_engine().with_stage(stage);
        let mut effect = Effect::new(&engine, &create_counter_graph(create_cached_nodes())).unwrap();
        let target = OffscreenTarget::new(&engine, SIZE, Depth::Byte).unwrap();
        for time in [0.0, 1.0] {
            assert_loop_limit_exceeded(effect.image(SIZE, time));
            assert_loop_limit_exceeded(target.capture_frame(&mut effect, FrameTime::from_time(time, 60.0)));
        }
        effect.set("count", SHORT_COUNT).unwrap();
        assert_eq!(effect.image(SIZE, 0.0).unwrap().get_pixel(0, 0)[0], 128);
    }
}

#[test]
fn loop_in_a_helper_pass_is_reported() {
    let graph = create_counter_graph(json!({
        "out": { "type": "expression", "code": "x * sin(t + uv.y)", "x": "@counter", "uv": "@uv", "t": "@time" },
    }));
    let mut effect =
        Effect::with_options(get_engine(), &graph, Options::default().with_forced_transforms(true)).unwrap();
    assert!(effect.plan().passes.iter().any(|pass| pass.is_helper && pass.to_wgsl().contains("loop_limit_flag")));
    assert_loop_limit_exceeded(effect.image(SIZE, 0.0));
    assert_loop_limit_exceeded(effect.image(SIZE, 1.0));
}

#[test]
fn invocations_outside_the_frame_are_not_reported() {
    let graph = create_counter_graph(json!({
        "limit": { "type": "expression", "code": "select(10.0, count, uv.x > 1.0)", "uv": "@uv", "count": "$count" },
        "counter": { "type": "./node.wgsl", "p": "@uv", "count": "@limit" },
        "out": { "type": "buffer", "input": "@counter" },
    }));
    let mut effect = Effect::new(&get_engine().with_stage(Stage::Compute), &graph).unwrap();
    assert_eq!(effect.image([8, 4], 0.0).unwrap().get_pixel(0, 0)[0], 255);
}

#[test]
fn loop_in_a_warm_up_frame_is_reported() {
    // The first and the last of the frames before 0.5 seconds.
    for long_frame_index in [0, 29] {
        let limit_code = format!("select(10.0, count, i == {long_frame_index}.0)");
        let mut effect = create_effect(json!({
            "frame": { "type": "frame" },
            "limit": { "type": "expression", "code": limit_code, "i": "@frame", "count": "$count" },
            "counter": { "type": "./node.wgsl", "p": "@uv", "count": "@limit" },
            "previous": { "type": "previous_frame", "input": "@out" },
            "out": { "type": "expression", "code": "previous + 0.01 * x", "previous": "@previous", "x": "@counter" },
        }));
        assert_loop_limit_exceeded(effect.image(SIZE, 0.5));
    }
}

#[test]
fn loop_in_a_benchmark_is_reported() {
    let mut effect = create_effect(create_cached_nodes());
    assert_loop_limit_exceeded(effect.measure_frame_time(SIZE, 0.0, 1));
    assert_loop_limit_exceeded(effect.measure_pass_times(SIZE, 0.0));
    effect.set("count", SHORT_COUNT).unwrap();
    effect.measure_frame_time(SIZE, 0.0, 1).unwrap();
}

/// Renders until the first error. Another test's thread may still be running a frame's callback, so an error can take
/// more than one frame to arrive.
fn render_many_frames(effect: &mut Effect, target: &Target) -> effuse::Result<()> {
    let device = get_engine().device();
    for frame_index in 0..200 {
        let mut encoder = device.create_command_encoder(&Default::default());
        effect.render(&mut encoder, target, f64::from(frame_index))?;
        let submission_index = Some(get_engine().queue().submit([encoder.finish()]));
        device.poll(PollType::Wait { submission_index, timeout: None }).unwrap();
    }
    Ok(())
}

#[test]
fn render_reports_a_loop_from_a_later_call() {
    let target = Target::new(&create_texture(SIZE, TextureFormat::Rgba8Unorm, TextureUsages::RENDER_ATTACHMENT));
    let mut effect = create_effect(create_cached_nodes());
    // A frame that is never submitted must not block later reports.
    effect.render(&mut get_engine().device().create_command_encoder(&Default::default()), &target, 0.0).unwrap();
    assert_loop_limit_exceeded(render_many_frames(&mut effect, &target));
    assert_loop_limit_exceeded(render_many_frames(&mut effect, &target));
    effect.set("count", SHORT_COUNT).unwrap();
    render_many_frames(&mut effect, &target).unwrap();
}

#[test]
fn material_runs_a_loop_as_written() {
    let directory = TempDirectory::new();
    directory.write_file("node.wgsl", COUNTER);
    directory.write_graph("graph.json", build_counter_keys(json!({ "out": { "type": "abs", "x": "@counter" } })));
    directory.run_effuse("export graph.json --to shadertoy -o out.glsl").assert_exit_code(0);
    let shader = directory.read_text("out.glsl");
    assert_contains_all(&shader, &["while (true)"]);
    assert_eq!(shader.matches("break;").count(), 1, "the loop has an exit besides its own:\n{shader}");
}
