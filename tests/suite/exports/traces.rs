//! The page's frame planner is a second implementation of [`FramePlanner`]. For the same frames, the two must give the
//! same commands, the same uniform bytes and the same errors.
//!
//! The JavaScript side runs the plan and the printed program of a real page. The Rust side compiles the graph again.

use std::collections::BTreeSet;

use effuse::compiler::DeviceProfile;
use effuse::export::Format;
use effuse::plan::frame::{ClearColor, Viewport, Winding};
use effuse::plan::{
    Command, DeviceCapabilities, FrameInputs, FramePlanner, ImageInput, Lifetime, OutputTarget, Plan, ScalarType,
    Transfer,
};
use effuse::{Graph, Options};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{EDGE_CASE_GRAPHS, EDGE_CASE_SCENES, export_text, open_edge_case, parse_page_data, run_node_script};
use crate::support::{SECONDS_PER_MONTH, create_node_file_graph};

const MAX_TEXTURE_DIMENSION: u32 = 32768;

/// One frame, and the call of the planner that precedes it.
#[derive(Clone, Copy, Debug)]
struct Step {
    action: Option<Action>,
    time: f64,
    size: [u32; 2],
    pointer: [f64; 3],
    /// The factor by which every parameter differs from its default.
    parameter_scale: f64,
    /// The state of every image.
    image: ImageInput,
}

/// Serialized as the name of the JavaScript method.
#[derive(Clone, Copy, Debug, Serialize)]
enum Action {
    #[serde(rename = "resetFeedback")]
    ResetFeedback,
    #[serde(rename = "invalidateCache")]
    InvalidateCache,
}

#[derive(Debug, PartialEq, Deserialize)]
struct FrameOutput {
    commands: Vec<Command>,
    uniform_words: Vec<u32>,
}

/// The output of a frame, or the message of its error.
type Outcome = Result<FrameOutput, String>;

/// Returns a sequence in which each frame changes one thing.
fn list_steps() -> Vec<Step> {
    let changes: &[fn(&mut Step)] = &[
        |_| {},
        |step| step.time = 1.0 / 60.0,
        |_| {},
        |step| step.pointer = [0.25, 0.75, 1.0],
        |step| step.action = Some(Action::InvalidateCache),
        |step| step.action = Some(Action::ResetFeedback),
        |step| step.image.has_changed = true,
        |step| step.image = ImageInput { size: [4000, 3000], has_changed: true },
        |step| step.size = [1920, 1080],
        |step| step.time = 7.25,
        |step| step.size = [33, 17],
        |step| step.size = [MAX_TEXTURE_DIMENSION; 2],
        |step| step.size = [2 * MAX_TEXTURE_DIMENSION, 8],
        |step| step.size = [1280, 720],
        |step| step.parameter_scale = 1.5,
        |step| step.parameter_scale = 40.0,
        |step| step.parameter_scale = -1.0,
        |step| step.parameter_scale = 1.0,
        |step| step.time = SECONDS_PER_MONTH,
    ];
    let mut step = Step {
        action: None,
        time: 0.0,
        size: [640, 360],
        pointer: [0.5, 0.5, 0.0],
        parameter_scale: 1.0,
        image: ImageInput { size: [64, 48], has_changed: false },
    };
    let mut steps = Vec::new();
    for change in changes {
        change(&mut step);
        steps.push(step);
        step.action = None;
        step.image.has_changed = false;
    }
    steps
}

/// What the Rust planner did for one plan.
struct Trace {
    plan: Plan,
    /// The action and the inputs of each frame, as `trace.mjs` reads them.
    frames: Vec<serde_json::Value>,
    outcomes: Vec<Outcome>,
}

fn trace_in_rust(plan: Plan, capabilities: DeviceCapabilities, transfer: Transfer) -> Trace {
    let mut planner = FramePlanner::new(plan.clone(), capabilities).unwrap();
    let mut trace = Trace { plan, frames: Vec::new(), outcomes: Vec::new() };
    for (frame_index, step) in (0..).zip(list_steps()) {
        match step.action {
            Some(Action::ResetFeedback) => planner.reset_feedback(),
            Some(Action::InvalidateCache) => planner.invalidate_cache(),
            None => {}
        }
        let parameters: Vec<f64> =
            trace.plan.parameters.values.iter().map(|value| value * step.parameter_scale).collect();
        let images = vec![step.image; trace.plan.images.len()];
        // A page blends into its canvas, to premultiply alpha.
        let viewport = Viewport { origin: [3, 5], size: step.size };
        let output = OutputTarget { viewport, is_replaced: false, transfer, ..OutputTarget::new(step.size) };
        let inputs = FrameInputs {
            time: step.time,
            frame_index,
            pointer: step.pointer,
            parameters: &parameters,
            images: &images,
            ..FrameInputs::new(output)
        };
        trace.frames.push(json!({ "action": step.action, "inputs": inputs }));
        trace.outcomes.push(match planner.trace_frame(&inputs) {
            Ok(frame) => Ok(FrameOutput { commands: frame.commands.into(), uniform_words: frame.uniform_words.into() }),
            Err(error) => Err(error.to_string()),
        });
    }
    trace
}

/// Removes the differences that neither language specifies: the last bits of a transcendental function's result in a
/// clear color, and the sign and payload of a NaN in a float uniform.
fn normalize_floats(plan: &Plan, outcome: &mut Outcome) {
    let Ok(output) = outcome else { return };
    for command in &mut output.commands {
        if let Command::BeginRenderPass { clear_color: Some(ClearColor(channels)), .. } = command {
            *channels = channels.map(|channel| f64::from(channel as f32));
        }
    }
    let mut block_offset = 0;
    for pass in plan.passes.iter() {
        for field in pass.uniforms.fields.iter().filter(|field| field.scalar_type == ScalarType::Float) {
            let word = &mut output.uniform_words[(block_offset + field.offset) as usize / size_of::<u32>()];
            if f32::from_bits(*word).is_nan() {
                *word = f32::NAN.to_bits();
            }
        }
        block_offset += pass.uniforms.size.next_multiple_of(DeviceCapabilities::default().uniform_alignment);
    }
}

/// Compares the planners for each variant of the page of `graph`, and returns the traces.
fn assert_planners_agree(name: &str, graph: &Graph) -> Vec<Trace> {
    let page = export_text(graph, Format::Web);
    let data = parse_page_data(&page);
    let transfer = if data["isLinear"] == true { Transfer::ToSrgb } else { Transfer::None };
    let capabilities =
        DeviceCapabilities { max_texture_dimension: MAX_TEXTURE_DIMENSION, ..DeviceCapabilities::default() };
    let device = DeviceProfile { has_storage_buffers: false, ..DeviceProfile::default() };

    let mut traces = Vec::new();
    for variant in data["variants"].as_array().unwrap() {
        let values = serde_json::from_value(variant["settings"].clone()).unwrap();
        let plan = effuse::compile(graph, &Options { values, ..Options::default() }.with_device(device)).unwrap();
        traces.push(trace_in_rust(plan, capabilities, transfer));
    }
    let frames: Vec<_> = traces.iter().map(|trace| &trace.frames).collect();
    let response = run_node_script("trace.mjs", &page, &json!({ "capabilities": capabilities, "variants": frames }));
    let page_outcomes: Vec<Vec<Outcome>> = serde_json::from_value(response).unwrap();

    assert_eq!(page_outcomes.len(), traces.len());
    for (variant_index, (trace, outcomes)) in traces.iter_mut().zip(page_outcomes).enumerate() {
        assert_eq!(outcomes.len(), trace.outcomes.len());
        for ((mut actual, expected), step) in outcomes.into_iter().zip(&mut trace.outcomes).zip(list_steps()) {
            normalize_floats(&trace.plan, &mut actual);
            normalize_floats(&trace.plan, expected);
            assert_eq!(&actual, expected, "variant {variant_index} of {name} at {step:?}");
        }
    }
    traces
}

/// The rules of the planner that a trace can exercise.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Rule {
    TablePass,
    FallbackPass,
    CachedPassSkipped,
    FeedbackResized,
    MipsDisabled,
    ScenePresented,
    WindingReversed,
    VertexLoopsChecked,
    DimensionLimit,
    MemoryLimit,
    LoopLimit,
}

fn collect_exercised_rules(plan: &Plan, outcome: &Outcome, rules: &mut BTreeSet<Rule>) {
    let commands = match outcome {
        Ok(output) => &output.commands,
        Err(message) => {
            let limits =
                [("per dimension", Rule::DimensionLimit), ("MiB", Rule::MemoryLimit), ("loop", Rule::LoopLimit)];
            rules.extend(limits.into_iter().filter(|(phrase, _)| message.contains(phrase)).map(|(_, rule)| rule));
            return;
        }
    };
    for command in commands {
        rules.extend(match *command {
            Command::ResizeFeedback { .. } => Some(Rule::FeedbackResized),
            Command::SetSampler { sampler, .. } if !sampler.uses_mips => Some(Rule::MipsDisabled),
            Command::Present { .. } => Some(Rule::ScenePresented),
            Command::DrawMesh { winding: Winding::Reversed, .. } => Some(Rule::WindingReversed),
            Command::DrawMeshVertices { .. } => Some(Rule::VertexLoopsChecked),
            _ => None,
        });
    }
    for (id, pass) in plan.passes.iter_indexed() {
        let runs =
            commands.iter().any(|command| matches!(command, Command::BeginRenderPass { pass, .. } if *pass == id));
        let is_cached = pass.target.is_some_and(|texture| plan.textures[texture].lifetime == Lifetime::Cached);
        rules.extend(match (runs, pass.condition) {
            (true, Some(_)) if pass.is_fallback => Some(Rule::FallbackPass),
            (true, Some(_)) => Some(Rule::TablePass),
            (false, None) if is_cached => Some(Rule::CachedPassSkipped),
            _ => None,
        });
    }
}

/// Returns a scene with a user's loop in its vertex stage, and another one, bounded by the time, on the CPU.
fn create_looping_scene() -> Graph {
    let body = "var sum = 0.0; for (var i = 0.0; i < count; i += 1.0) { sum += sin(i); } return sum;";
    let source = format!("/// Sums sines.\nfn main(count: f32) -> f32 {{ {body} }}");
    let nodes = json!({
        "vertex_loop": { "type": "./node.wgsl", "count": "@uv.x" },
        "frame_bound": { "type": "multiply", "a": "@time", "b": 2 },
        "frame_loop": { "type": "./node.wgsl", "count": "@frame_bound" },
        "mesh": { "type": "plane", "offset": "@vertex_loop", "surface": "@frame_loop" },
        "out": { "type": "scene", "mesh": "@mesh" },
    });
    create_node_file_graph(&source, json!({ "nodes": nodes }))
}

#[test]
fn page_planner_gives_the_commands_of_the_engine() {
    let mut graphs = vec![("looping scene", create_looping_scene())];
    for name in effuse::graph::list_shipped_graphs() {
        graphs.push((name, Graph::shipped(name).unwrap()));
    }
    for name in EDGE_CASE_GRAPHS.into_iter().chain(EDGE_CASE_SCENES) {
        graphs.push((name, open_edge_case(name)));
    }

    let mut exercised_rules = BTreeSet::new();
    for (name, graph) in &graphs {
        for trace in assert_planners_agree(name, graph) {
            for outcome in &trace.outcomes {
                collect_exercised_rules(&trace.plan, outcome, &mut exercised_rules);
            }
        }
    }
    let all_rules = [
        Rule::TablePass,
        Rule::FallbackPass,
        Rule::CachedPassSkipped,
        Rule::FeedbackResized,
        Rule::MipsDisabled,
        Rule::ScenePresented,
        Rule::WindingReversed,
        Rule::VertexLoopsChecked,
        Rule::DimensionLimit,
        Rule::MemoryLimit,
        Rule::LoopLimit,
    ];
    assert_eq!(exercised_rules, all_rules.into());
}
