//! Each transform has its intended effect on the plan and keeps the image, and has no effect where it must not apply.
//!
//! Both hold under the cost model of a GPU and under that of a software adapter.

use effuse::compiler::{DeviceProfile, Transform};
use effuse::gpu::{EngineOverrides, FrameTime, OffscreenTarget};
use effuse::plan::{
    Command, DeviceCapabilities, FrameInputs, FramePlanner, Lifetime, OutputTarget, Pass, ScalarType, TexelFormat,
};
use effuse::{Depth, Effect, Engine, Graph, Options, Plan};
use serde_json::{Value, json};

use crate::support::{
    Frame, SECONDS_PER_MONTH, assert_contains_all, assert_near, build_expression_graph, build_node_chain,
    create_expression_node, get_engine, get_repository_path, measure_max_difference, parse_graph,
};

const SOFTWARE_DEVICE: DeviceProfile =
    DeviceProfile { is_software: true, filters_floats: true, max_texture_count: 16, has_storage_buffers: false };
/// The greatest difference that a transform may cause in any channel: half a level of 255.
const MAX_IMAGE_DIFFERENCE: f32 = 2e-3;
const FRAME_SIZE: [u32; 2] = [400, 300];
const FRAME_TIME: f64 = 3.7;

/// The plans of one graph on one device, with and without one transform.
struct PlanPair {
    enabled: Plan,
    disabled: Plan,
    device: DeviceProfile,
}

impl PlanPair {
    fn compile(transform: Transform, graph: &Graph, device: DeviceProfile) -> Self {
        let options = Options::default().with_device(device);
        let enabled = effuse::compile(graph, &options).unwrap();
        let disabled = effuse::compile(graph, &Options { without: [transform].into(), ..options }).unwrap();
        Self { enabled, disabled, device }
    }

    /// Asserts that the transform divides the estimated cost of the output pass by at least `min_factor`.
    #[track_caller]
    fn assert_output_speedup(&self, min_factor: u32) {
        let [enabled, disabled] = [&self.enabled, &self.disabled].map(|plan| get_output_pass(plan).cost);
        assert!(enabled * min_factor <= disabled, "the output costs {enabled} with the transform, {disabled} without");
    }
}

/// Tests `transform` on two graphs, for the GPU, the software adapter, and the device that runs the tests.
///
/// For `positive_case`, `assert_effect` checks the plans, and the image must equal that of the unoptimized build. For
/// `negative_case`, the two plans must be identical.
#[track_caller]
fn check_transform(
    transform: Transform,
    positive_case: Value,
    negative_case: Value,
    assert_effect: impl Fn(&PlanPair),
) {
    let positive_graph = parse_graph(positive_case);
    let negative_graph = parse_graph(negative_case);
    for device in [DeviceProfile::default(), SOFTWARE_DEVICE, get_engine().get_device_profile()] {
        println!("checking `{}` for {device:?}", transform.as_str());
        assert_effect(&PlanPair::compile(transform, &positive_graph, device));
        let PlanPair { enabled, disabled, .. } = PlanPair::compile(transform, &negative_graph, device);
        assert!(enabled == disabled, "the transform changed the negative case from\n{disabled}\nto\n{enabled}");
    }
    for engine in create_engines() {
        let [actual, expected] = [true, false].map(|optimize| {
            let options = Options { optimize, ..Options::default() };
            let mut effect = Effect::with_options(&engine, &positive_graph, options).unwrap();
            effect.float_image(FRAME_SIZE, FRAME_TIME).unwrap()
        });
        let difference = measure_max_difference(&actual, &expected);
        let device = engine.get_device_profile();
        assert!(difference < MAX_IMAGE_DIFFERENCE, "the image changed by {difference} for {device:?}");
    }
}

/// Returns the test device with its own profile, and with that of a GPU.
fn create_engines() -> [Engine; 2] {
    [get_engine().clone(), get_engine().with_gpu_profile()]
}

fn compile_for_software(keys: Value) -> Plan {
    effuse::compile(&parse_graph(keys), &Options::default().with_device(SOFTWARE_DEVICE)).unwrap()
}

/// Returns the pass that writes the output, and not its fallback.
fn get_output_pass(plan: &Plan) -> &Pass {
    plan.passes.iter().find(|pass| pass.target.is_none() && !pass.is_fallback).unwrap()
}

/// Counts the occurrences of `text` in the WGSL function `function_name` of the output pass.
fn count_in_function(plan: &Plan, function_name: &str, text: &str) -> usize {
    let (_, after_name) = get_output_pass(plan).shader.common.split_once(&format!("fn {function_name}(")).unwrap();
    let (function, _) = after_name.split_once("\n}").unwrap();
    function.matches(text).count()
}

/// Counts the occurrences of `text` in the function that computes the output's color.
fn count_in_output_shader(plan: &Plan, text: &str) -> usize {
    count_in_function(plan, "shade", text)
}

/// Plans the frames of a graph that has no parameters or images.
struct FrameSimulator(FramePlanner);

impl FrameSimulator {
    fn new(plan: &Plan) -> Self {
        Self(FramePlanner::new(plan.clone(), DeviceCapabilities::default()).unwrap())
    }

    /// Returns the passes that run in the next frame.
    fn list_executed_passes(&mut self, size: [u32; 2], time: f64) -> Vec<Pass> {
        let commands = self.0.plan_frame(&FrameInputs { time, ..FrameInputs::new(OutputTarget::new(size)) }).unwrap();
        let pass_ids: Vec<_> = commands.iter().filter_map(Command::get_started_pass).collect();
        pass_ids.into_iter().map(|id| self.0.get_plan().passes[id].clone()).collect()
    }

    /// Returns the greatest magnitude of a float that the output pass receives from the CPU at `time`.
    fn measure_max_uniform(&mut self, time: f64) -> f64 {
        let fields = get_output_pass(self.0.get_plan()).uniforms.fields.clone();
        let inputs = FrameInputs { time, ..FrameInputs::new(OutputTarget::new(FRAME_SIZE)) };
        let registers = self.0.trace_frame(&inputs).unwrap().registers;
        let floats = fields.iter().filter(|field| field.scalar_type == ScalarType::Float);
        floats.map(|field| registers[field.register].abs()).fold(0.0, f64::max)
    }
}

/// Returns WGSL for a smooth function of `argument` that is expensive enough to be worth hoisting on any device.
fn format_expensive_function(argument: &str) -> String {
    let apply = |x: &str| format!("tan(sin(exp(cos(log(2.0 + sin(atan(pow(1.5 + sin({x}), 1.3))))))))");
    apply(&apply(argument))
}

/// Returns a filter that reads three pixels of its input.
fn create_three_tap_node() -> Value {
    json!({ "type": get_repository_path("tests/suite/three_taps.wgsl") })
}

/// Returns the keys of a graph with the nodes of `chain`, whose output is the additional node `output_node`.
fn append_output_node(mut chain: Value, output_node: Value) -> Value {
    chain["nodes"]["out"] = output_node;
    chain["output"] = "@out".into();
    chain
}

#[test]
fn range_reduction_keeps_the_time_off_the_gpu_except_in_a_hash() {
    let wave = build_expression_graph("sin(t + 15.0 * uv.x)");
    let hash = build_expression_graph("fract(sin(t + 15.0 * uv.x) * 43758.5)");
    check_transform(Transform::RangeReduction, wave, hash, |plans| {
        assert_eq!(FrameSimulator::new(&plans.disabled).measure_max_uniform(SECONDS_PER_MONTH), SECONDS_PER_MONTH);
        assert!(FrameSimulator::new(&plans.enabled).measure_max_uniform(SECONDS_PER_MONTH) < std::f64::consts::TAU);
    });
}

#[test]
fn waves_are_exact_after_a_month() {
    let time = SECONDS_PER_MONTH + 1.0 / 60.0;
    let graph = parse_graph(build_expression_graph(
        "vec4f(sin(t + 15.0 * uv.x), cos((uv.x - t * 0.3) * 7.0), fract(uv.x + t * 0.37), \
         (uv.x + t) - floor(uv.x + t))",
    ));
    let frame = Frame::render(&graph, [64, 1], time);
    for x in 0..60 {
        let u = (f64::from(x) + 0.5) / 64.0;
        let expected =
            [(time + 15.0 * u).sin(), ((u - time * 0.3) * 7.0).cos(), (u + time * 0.37).fract(), (u + time).fract()];
        assert_near(frame.get_pixel(x, 0), &expected, 1e-4);
    }
}

#[test]
fn scrolling_image_is_exact_after_a_month() {
    let graph = parse_graph(json!({ "nodes": {
        "flow": { "type": "scroll", "velocity": [0.25, 0.5] },
        "out": { "type": "image", "source": "shipped:/assets/river.jpg", "uv": "@flow", "wrap": "repeat" },
    }}));
    let [early, late] = [0.3, SECONDS_PER_MONTH + 0.3].map(|time| Frame::render(&graph, [96, 96], time));
    assert!(measure_max_difference(&early.0, &late.0) < 0.01);
}

#[test]
fn analytic_derivatives_replace_only_those_that_are_constant_over_the_frame() {
    let affine = build_expression_graph("dpdx(uv.x * 3.0 + t) * uv.y");
    let quadratic = build_expression_graph("dpdx(uv.x * uv.x)");
    check_transform(Transform::AnalyticDerivatives, affine, quadratic, |plans| {
        assert_eq!(count_in_output_shader(&plans.disabled, "derivative_x("), 1);
        assert_eq!(count_in_output_shader(&plans.enabled, "derivative_x("), 0);
    });
}

#[test]
fn recompute_removes_the_pass_of_a_cheap_input_but_not_of_an_expensive_one() {
    let build_filter = |code: &str| build_node_chain([create_expression_node(code), create_three_tap_node()]);
    let expensive_code = ["uv.x * uv.y", "uv.x - uv.y"].map(format_expensive_function).join(" + ");
    check_transform(Transform::Recompute, build_filter("uv.x * uv.y"), build_filter(&expensive_code), |plans| {
        assert_eq!(plans.disabled.passes.len(), 2);
        assert_eq!(plans.enabled.passes.len(), 1);
    });
}

#[test]
fn reuse_reads_a_buffer_only_if_it_is_exact() {
    let build_graph = |depth: &str| {
        let chain = build_node_chain([
            create_expression_node(&format_expensive_function("uv.x * uv.y + t")),
            json!({ "type": "buffer", "depth": depth }),
            json!({ "type": "mirror" }),
        ]);
        append_output_node(chain, json!({ "type": "add", "a": "@n0", "b": "@n2" }))
    };
    check_transform(Transform::Reuse, build_graph("full"), build_graph("byte"), |plans| {
        assert_eq!(count_in_output_shader(&plans.disabled, "exp("), 2);
        assert_eq!(count_in_output_shader(&plans.enabled, "exp("), 0);
        assert_eq!(plans.enabled.passes.len(), plans.disabled.passes.len());
    });
}

#[test]
fn arithmetic_merges_factors_except_before_a_floor_or_in_a_hash() {
    let smooth = build_expression_graph("uv.x / 3.0 * 1.7 + sin(uv.y)");
    let sensitive = build_expression_graph("floor(pixel.x / 3.0 * 1.7) + fract(sin(pixel.y) * 43758.5)");
    check_transform(Transform::Arithmetic, smooth, sensitive, |plans| {
        let count_operations = |plan| [" / ", " * "].map(|operator| count_in_output_shader(plan, operator));
        // One multiplication for each component of `uv` remains.
        assert_eq!(count_operations(&plans.disabled), [1, 3]);
        assert_eq!(count_operations(&plans.enabled), [0, 2]);
        assert_eq!(count_in_output_shader(&plans.enabled, "fast_sin("), usize::from(plans.device.is_software));
    });
}

#[test]
fn half_storage_applies_only_if_its_error_is_not_magnified() {
    let build_graph = |gain: f64| {
        let [red, green] = ["uv.x * uv.y + t", "uv.x - uv.y"].map(format_expensive_function);
        let source = create_expression_node(&format!("sin(vec3f({red}, {green}, t * uv.x))"));
        let chain = build_node_chain([source, create_three_tap_node()]);
        append_output_node(chain, json!({ "type": "multiply", "a": "@n1", "b": gain }))
    };
    check_transform(Transform::HalfStorage, build_graph(0.5), build_graph(100.0), |plans| {
        let get_filter_input_format = |plan: &Plan| {
            let pass = plan.passes.iter().find(|pass| !pass.is_helper).unwrap();
            plan.textures[pass.target.unwrap()].format
        };
        assert_eq!(get_filter_input_format(&plans.disabled), TexelFormat::Rgba32Float);
        assert_eq!(get_filter_input_format(&plans.enabled), TexelFormat::Rgba16Float);
    });
}

#[test]
fn tiles_get_a_fast_path_only_if_a_mask_hides_enough_of_the_frame() {
    let build_masked_graph = |radius: f64| {
        let content = format_expensive_function("uv.x * uv.y + t");
        build_expression_graph(&format!("smoothstep({radius:?}, 0.0, length(uv - 0.5)) * {content}"))
    };
    check_transform(Transform::Tiles, build_masked_graph(0.2), build_masked_graph(3.0), |plans| {
        assert_eq!(plans.disabled.passes.len(), 1);
        let [classification, _] = &*plans.enabled.passes else { panic!("{}", plans.enabled) };
        assert_contains_all(&classification.reason, &["classifies the tiles"]);
        assert_eq!(count_in_output_shader(&plans.enabled, "exp("), 2);
        assert_eq!(count_in_function(&plans.enabled, "shade_fast_path", "exp("), 0);
    });
}

#[test]
fn time_invariant_values_are_cached_only_in_an_animated_pass() {
    let content = format_expensive_function("uv.x * uv.y");
    let animated = build_expression_graph(&format!("{content} * sin(t)"));
    check_transform(Transform::TimeInvariantCaching, animated, build_expression_graph(&content), |plans| {
        plans.assert_output_speedup(2);
        let lifetimes: Vec<Lifetime> = plans.enabled.textures.iter().map(|texture| texture.lifetime).collect();
        assert_eq!(lifetimes, [Lifetime::Cached]);
        let mut simulator = FrameSimulator::new(&plans.enabled);
        let pass_counts = [0.0, 1.0].map(|time| simulator.list_executed_passes(FRAME_SIZE, time).len());
        assert_eq!(pass_counts, [2, 1]);
    });
}

#[test]
fn cell_tables_apply_unless_the_cells_are_as_small_as_pixels() {
    let build_grid = |count: f64| {
        let cell = format!("floor(uv.x * {count:?}) * 0.7 + floor(uv.y * {count:?}) * 0.3 + t");
        build_expression_graph(&format_expensive_function(&cell))
    };
    check_transform(Transform::CellTables, build_grid(9.0), build_grid(2000.0), |plans| {
        plans.assert_output_speedup(2);
        let mut simulator = FrameSimulator::new(&plans.enabled);
        let passes = simulator.list_executed_passes(FRAME_SIZE, FRAME_TIME);
        let [table, output] = &passes[..] else { panic!("{} passes run", passes.len()) };
        assert_contains_all(&table.reason, &["cell of a grid"]);
        assert!(!output.is_fallback);
        // With fewer pixels than cells, the table would cost more than it saves.
        let passes = simulator.list_executed_passes([8, 8], FRAME_TIME);
        assert!(matches!(&passes[..], [output] if output.is_fallback));
    });
}

#[test]
fn axis_tables_apply_unless_the_work_depends_on_both_axes() {
    let separable = build_expression_graph(&format!("{} * uv.y", format_expensive_function("uv.x + t")));
    let inseparable = build_expression_graph(&format_expensive_function("uv.x * uv.y + t"));
    check_transform(Transform::AxisTables, separable, inseparable, |plans| {
        plans.assert_output_speedup(2);
        let [table, _] = &*plans.enabled.passes else { panic!("{}", plans.enabled) };
        assert_contains_all(&table.reason, &["the row or the column"]);
    });
}

/// One effect keeps rendering while its parameters, image and size change. Each frame equals the unoptimized build's.
#[test]
fn hoisted_passes_follow_every_change_of_their_inputs() {
    let code = format!(
        "{} * smoothstep(radius, 0.0, length(uv - 0.5)) + 0.2 * {} * sin(t)",
        format_expensive_function("floor(uv.x * scale + t) * 0.7 + floor(uv.y * scale) * 0.3"),
        format_expensive_function("uv.x * uv.y * radius + photo.r")
    );
    let mut keys = build_expression_graph(&code);
    keys["params"] = json!({
        "scale": { "type": "float", "default": 6 },
        "radius": { "type": "float", "default": 0.3 },
        "image": { "type": "image", "default": "shipped:/assets/lake.jpg" },
    });
    keys["nodes"]["photo"] = json!({ "type": "image", "source": "$image", "level": 1 });
    for (name, input) in [("scale", "$scale"), ("radius", "$radius"), ("photo", "@photo")] {
        keys["nodes"]["n0"][name] = input.into();
    }
    let graph = parse_graph(keys);
    let changes = [
        ("scale", json!(6), 128),
        ("scale", json!(-11.3), 128),
        ("scale", json!(4096), 128),
        ("scale", json!(7), 192),
        ("radius", json!(2), 192),
        ("image", json!("shipped:/assets/river.jpg"), 192),
        ("scale", json!(0), 256),
    ];
    for engine in create_engines() {
        let [mut optimized, mut unoptimized] = [true, false].map(|optimize| {
            let options = Options { optimize, ..Options::default() }.with_forced_transforms(true);
            Effect::with_options(&engine, &graph, options).unwrap()
        });
        let reasons = ["classifies the tiles", "does not depend on the time", "cell of a grid", "fallback"];
        assert_contains_all(&optimized.plan().to_string(), &reasons);
        for (frame_index, (name, value, width)) in changes.iter().enumerate() {
            let target = OffscreenTarget::new(&engine, [*width, 128], Depth::Float).unwrap();
            let time = FrameTime::from_time(frame_index as f64 * 0.75, 60.0);
            let [actual, expected] = [&mut optimized, &mut unoptimized].map(|effect| {
                effect.set(name, value.clone()).unwrap();
                target.capture_frame(effect, time).unwrap().into_rgba32f()
            });
            let difference = measure_max_difference(&actual, &expected);
            assert!(difference < MAX_IMAGE_DIFFERENCE, "differs by {difference} after setting {name} to {value}");
        }
    }
}

#[test]
fn chain_of_color_nodes_and_warps_is_one_pass() {
    let image = json!({ "type": "image", "source": "shipped:/assets/lake.jpg" });
    let node_types = ["twirl", "hue_saturation", "ripple", "vignette", "kaleidoscope", "invert"];
    let nodes = std::iter::once(image).chain(node_types.map(|node_type| json!({ "type": node_type })));
    assert_eq!(compile_for_software(build_node_chain(nodes)).passes.len(), 1);
}

#[test]
fn eight_color_nodes_a_blur_and_a_vignette_take_at_most_four_passes() {
    let graph = Graph::load(get_repository_path("benches/chain.json")).unwrap();
    for device in [DeviceProfile::default(), SOFTWARE_DEVICE] {
        let plan = effuse::compile(&graph, &Options::default().with_device(device)).unwrap();
        assert!(plan.passes.len() <= 4, "{plan}");
    }
}

#[test]
fn pass_that_reads_too_many_textures_is_split() {
    let mut keys = json!({ "nodes": { "sum0": { "type": "number", "value": 0 } }, "output": "@sum20" });
    for index in 1..=20 {
        keys["nodes"][format!("term{index}")] = create_expression_node(&format!("uv.x * {index}.0"));
        keys["nodes"][format!("buffer{index}")] = json!({ "type": "buffer", "input": format!("@term{index}") });
        keys["nodes"][format!("sum{index}")] =
            json!({ "type": "add", "a": format!("@sum{}", index - 1), "b": format!("@buffer{index}") });
    }
    assert_contains_all(&compile_for_software(keys.clone()).to_string(), &["more textures than the device allows"]);
    // The factors sum to 210, and the first of two pixels is at uv.x = 0.25.
    assert_near(Frame::render_verified(keys, [2, 1], 0.0).get_pixel(0, 0), &[210.0 * 0.25], 1e-3);
}

#[test]
fn chain_of_buffers_alternates_between_two_textures() {
    let buffers = std::iter::repeat_n([json!({ "type": "buffer" }), json!({ "type": "mirror" })], 9).flatten();
    let plan =
        compile_for_software(build_node_chain(std::iter::once(create_expression_node("uv.x + t")).chain(buffers)));
    let targets: Vec<usize> = plan.passes.iter().filter_map(|pass| Some(pass.target?.to_index())).collect();
    assert_eq!(targets, [0, 1, 0, 1, 0, 1, 0, 1, 0]);
    let formats: Vec<TexelFormat> = plan.textures.iter().map(|texture| texture.format).collect();
    assert_eq!(formats, [TexelFormat::R32Float; 2]);
}
