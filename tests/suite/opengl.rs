//! wgpu's OpenGL back end renders the same images as the default one.

use std::sync::LazyLock;

use effuse::gpu::{EngineOverrides, FrameTime, OffscreenTarget};
use effuse::image::RgbaImage;
use effuse::plan::Stage;
use effuse::testing::{Difference, Tolerance};
use effuse::{Depth, Effect, Engine, Graph, wgpu};
use serde_json::json;

use crate::support::{
    create_expression_node, get_engine, measure_max_difference, measure_max_level_difference, parse_graph,
};

const SIZE: [u32; 2] = [96, 54];

fn get_opengl_engine() -> &'static Engine {
    static ENGINE: LazyLock<Engine> = LazyLock::new(|| {
        let descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor { backends: wgpu::Backends::GL, ..descriptor });
        let adapter = pollster::block_on(instance.request_adapter(&Default::default())).expect("the test needs EGL");
        let descriptor = wgpu::DeviceDescriptor { required_limits: adapter.limits(), ..Default::default() };
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor)).unwrap();
        Engine::new(&device, &queue)
    });
    &ENGINE
}

fn render_image(engine: &Engine, graph: &Graph) -> RgbaImage {
    Effect::new(engine, graph).and_then(|mut effect| effect.image(SIZE, 0.1)).unwrap_or_else(|error| panic!("{error}"))
}

/// One test has all the cases, because wgpu panics when a thread waits a second for the OpenGL context.
#[test]
fn opengl_matches_the_default_back_end() {
    assert_shipped_graphs_match();
    assert_one_image_takes_two_samplers();
    assert_float_feedback_survives_a_resize();
    assert_scene_renders_to_floats();
}

fn assert_shipped_graph_matches(opengl_engine: &Engine, name: &str) {
    let graph = Graph::shipped(name).unwrap();
    let expected = render_image(get_engine(), &graph);
    let actual = render_image(opengl_engine, &graph);
    let difference = Difference::measure(&expected, &actual, Tolerance::default());
    let profile = opengl_engine.get_device_profile();
    assert!(difference.is_within(Tolerance::default()), "{name}, {profile:?}: {difference}");
}

fn assert_shipped_graphs_match() {
    for name in effuse::graph::list_shipped_graphs() {
        assert_shipped_graph_matches(get_opengl_engine(), name);
    }
    // On a hardware adapter, these graphs fill tables in storage buffers.
    for name in ["fire", "ocean", "vhs"] {
        assert_shipped_graph_matches(&get_opengl_engine().with_gpu_profile(), name);
    }
}

fn assert_one_image_takes_two_samplers() {
    let graph = parse_graph(json!({
        "params": { "image": { "type": "image" } },
        "nodes": {
            "position": create_expression_node("3.0 * uv - 1.0"),
            "repeated": { "type": "image", "source": "$image", "uv": "@position", "wrap": "repeat" },
            "mirrored": { "type": "image", "source": "$image", "uv": "@position", "wrap": "mirror" },
            "out": { "type": "expression", "code": "vec3f(a.r, b.r, 0.0)", "a": "@repeated", "b": "@mirrored" },
        },
    }));
    let [expected, actual] = [get_engine(), get_opengl_engine()].map(|engine| {
        let mut effect = Effect::new(engine, &graph).unwrap();
        effect.set_image("image", RgbaImage::from_fn(16, 16, |x, _| [16 * x as u8, 0, 0, 255].into())).unwrap();
        effect.image(SIZE, 0.0).unwrap()
    });
    assert!(expected.pixels().any(|pixel| pixel[0].abs_diff(pixel[1]) > 100));
    assert!(measure_max_level_difference(&expected, &actual) <= 1);
}

/// Renders two small frames, and returns the third, which is larger.
fn render_after_resize(engine: &Engine, graph: &Graph) -> RgbaImage {
    let mut effect = Effect::new(engine, graph).unwrap();
    let [_, _, resized] = [[20, 12], [20, 12], SIZE].map(|size| {
        let target = OffscreenTarget::new(engine, size, Depth::Byte).unwrap();
        target.capture_frame(&mut effect, FrameTime::from_time(0.0, 60.0)).unwrap()
    });
    resized.into_rgba8()
}

fn assert_float_feedback_survives_a_resize() {
    for increment in ["uv.x", "uv", "vec3f(uv, 0.5)"] {
        let code = format!("previous + 0.3 * {increment}");
        let graph = parse_graph(json!({ "nodes": {
            "previous": { "type": "previous_frame", "input": "@out" },
            "out": { "type": "expression", "code": code, "previous": "@previous", "uv": "@uv" },
        } }));
        let expected = render_after_resize(get_engine(), &graph);
        assert!(expected.pixels().any(|pixel| pixel[0] > 200));
        for engine in [get_opengl_engine(), &get_opengl_engine().with_stage(Stage::Compute)] {
            assert!(measure_max_level_difference(&expected, &render_after_resize(engine, &graph)) <= 1, "{increment}");
        }
    }
}

fn assert_scene_renders_to_floats() {
    let graph = parse_graph(json!({ "nodes": {
        "mesh": { "type": "box", "surface": "#ff000080", "rotation": [20, 30, 10], "two_sided": true },
        "out": { "type": "scene", "mesh": "@mesh", "background": [3, 2, 1], "multisample": true },
    } }));
    let [expected, actual] = [get_engine(), get_opengl_engine()]
        .map(|engine| Effect::new(engine, &graph).unwrap().float_image(SIZE, 0.0).unwrap());
    assert_eq!(actual.get_pixel(0, 0).0, [3.0, 2.0, 1.0, 1.0]);
    assert!(measure_max_difference(&expected, &actual) < 5e-3);
}
