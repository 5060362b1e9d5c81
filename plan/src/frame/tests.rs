use serde_json::json;

use super::*;
use crate::fixtures::{create_inputs, load_fixture};
use crate::{Error, ImageId, MeshId, PassId, PipelineId, Plan, Stage, TexelFormat, TextureId, Transfer};

fn create_planner() -> FramePlanner {
    FramePlanner::new(load_fixture(), DeviceCapabilities::default()).unwrap()
}

/// Returns a planner that has planned one frame of `create_inputs`.
fn create_running_planner() -> FramePlanner {
    let mut planner = create_planner();
    planner.plan_frame(&create_inputs()).unwrap();
    planner
}

fn create_inputs_for(output: OutputTarget) -> FrameInputs<'static> {
    FrameInputs { output, ..create_inputs() }
}

/// Plans a frame, and returns the indices of the passes that run.
fn plan_pass_indices(planner: &mut FramePlanner, inputs: FrameInputs) -> Vec<usize> {
    let commands = planner.plan_frame(&inputs).unwrap();
    commands.iter().filter_map(Command::get_started_pass).map(PassId::to_index).collect()
}

/// Plans a frame, and returns the route of the first pass.
fn plan_first_route(plan: Plan, inputs: FrameInputs) -> PassRoute {
    let mut planner = FramePlanner::new(plan, DeviceCapabilities::default()).unwrap();
    planner.plan_frame(&inputs).unwrap();
    *planner.get_route(PassId::from_index(0))
}

#[test]
fn first_frame_creates_resources_and_runs_every_enabled_pass() {
    let mut planner = create_planner();
    let trace = serde_json::to_value(planner.trace_frame(&create_inputs()).unwrap()).unwrap();
    let begin = |pass: u32, destination, red: f64| {
        json!({
            "command": "begin_render_pass", "pass": pass, "destination": destination, "transfer": "none",
            "viewport": { "origin": [0, 0], "size": [64, 40] }, "clear_color": [red, 0.0, 0.0, 0.0],
            "uniform_offset": 256 * pass,
        })
    };
    let draw = |count: u32| json!({ "command": "draw", "pipeline": 0, "vertex_count": count, "instance": 0 });
    let end = json!({ "command": "end_render_pass" });
    let sampler = json!({ "wrap": "clamp", "is_nearest": false, "uses_mips": true });
    let expected = json!([
        { "command": "create_texture", "texture": 0, "size": [64, 40] },
        { "command": "create_texture", "texture": 1, "size": [64, 40] },
        { "command": "create_texture", "texture": 2, "size": [64, 40] },
        { "command": "set_sampler", "pass": 0, "binding_index": 2, "sampler": sampler },
        { "command": "write_uniforms" },
        begin(0, json!({ "texture": 0 }), 0.0), draw(3), end,
        begin(1, json!({ "texture": 1 }), 1.0),
        { "command": "draw_mesh", "pipeline": 0, "mesh": 0, "winding": "reversed" },
        { "command": "draw_mesh", "pipeline": 0, "mesh": 0, "winding": "original" },
        { "command": "draw_mesh_vertices", "pipeline": 1, "mesh": 0 },
        end,
        begin(2, json!({ "texture": 2 }), 0.0), draw(3), end,
        begin(3, json!("output"), 1.0), draw(24), end,
        { "command": "swap_feedback" },
    ]);
    assert_eq!(trace["commands"], expected);
}

#[test]
fn uniforms_hold_the_origin_the_extent_and_the_fields() {
    let mut planner = create_planner();
    let viewport = Viewport { origin: [5, 7], size: [64, 40] };
    let output = OutputTarget { viewport, is_replaced: false, ..OutputTarget::new(viewport.size) };
    planner.plan_frame(&FrameInputs { parameters: &[0.25], ..create_inputs_for(output) }).unwrap();
    let floats: Vec<f32> = planner.get_uniform_words().iter().copied().map(f32::from_bits).collect();
    assert_eq!(floats[..5], [0.0, 0.0, 64.0, 40.0, 0.25]);
    assert_eq!(floats[3 * 64..][..4], [5.0, 47.0, 64.0, 40.0]);
}

#[test]
fn cached_pass_runs_only_when_an_input_changes() {
    let mut planner = create_running_planner();
    assert_eq!(plan_pass_indices(&mut planner, FrameInputs { time: 1.0, ..create_inputs() }), [1, 2, 3]);

    let brighter = FrameInputs { parameters: &[2.0], ..create_inputs() };
    assert_eq!(plan_pass_indices(&mut planner, brighter), [0, 1, 2, 3]);
    assert_eq!(plan_pass_indices(&mut planner, brighter), [1, 2, 3]);

    let images = &[ImageInput { size: [100, 100], has_changed: true }];
    assert_eq!(plan_pass_indices(&mut planner, FrameInputs { images, ..brighter }), [0, 1, 2, 3]);

    planner.invalidate_cache();
    assert_eq!(plan_pass_indices(&mut planner, brighter), [0, 1, 2, 3]);
}

#[test]
fn fallback_replaces_a_pass_and_its_transient_producer() {
    let mut planner = create_running_planner();
    assert_eq!(plan_pass_indices(&mut planner, FrameInputs { time: 20.0, ..create_inputs() }), [2, 4]);
}

#[test]
fn steady_frame_creates_no_resource() {
    let mut planner = create_running_planner();
    let commands = planner.plan_frame(&FrameInputs { time: 1.0, ..create_inputs() }).unwrap();
    assert_eq!(commands[0], Command::WriteUniforms);
}

#[test]
fn feedback_survives_a_resize_but_not_a_reset() {
    let mut planner = create_running_planner();
    let texture = TextureId::from_index(2);
    let size = [32, 32];
    let inputs = create_inputs_for(OutputTarget::new(size));
    assert!(planner.plan_frame(&inputs).unwrap().contains(&Command::ResizeFeedback { texture, size }));
    planner.reset_feedback();
    assert_eq!(planner.plan_resources(&inputs).unwrap(), [Command::CreateTexture { texture, size }]);
}

#[test]
fn planning_resources_leaves_the_passes_to_the_frame() {
    let mut planner = create_planner();
    assert_eq!(planner.plan_resources(&create_inputs()).unwrap().len(), 4);
    assert_eq!(plan_pass_indices(&mut planner, create_inputs()), [0, 1, 2, 3]);
    assert_eq!(planner.get_commands()[0], Command::WriteUniforms);
    planner.forget_resources();
    assert_eq!(planner.plan_resources(&create_inputs()).unwrap().len(), 4);
}

#[test]
fn magnified_image_needs_no_mips() {
    let mut planner = create_running_planner();
    let image = ImageId::from_index(0);
    assert!(planner.needs_mips(image));
    let images = &[ImageInput { size: [10, 10], has_changed: false }];
    let commands = planner.plan_frame(&FrameInputs { images, ..create_inputs() }).unwrap();
    assert!(matches!(commands[0], Command::SetSampler { sampler, .. } if !sampler.uses_mips));
    assert!(!planner.needs_mips(image));
}

#[test]
fn mirrored_mesh_draws_its_sides_with_opposite_windings() {
    let mut planner = create_planner();
    let commands = planner.plan_frame(&FrameInputs { parameters: &[-1.0], ..create_inputs() }).unwrap();
    let expected = [Winding::Original, Winding::Reversed].map(|winding| Command::DrawMesh {
        pipeline: PipelineId::from_index(0),
        mesh: MeshId::from_index(0),
        winding,
    });
    assert!(commands.windows(2).any(|pair| pair == expected));
}

#[test]
fn fast_tiles_are_drawn_where_a_clear_color_would_not_be_converted() {
    let mut planner = create_planner();
    let output = OutputTarget { transfer: Transfer::ToLinear, ..OutputTarget::new([64, 40]) };
    let fast_tiles = Command::Draw { pipeline: PipelineId::from_index(1), vertex_count: 24, instance: 1 };
    assert!(planner.plan_frame(&create_inputs_for(output)).unwrap().contains(&fast_tiles));
}

#[test]
fn compute_stage_writes_the_output_only_if_that_is_a_storage_texture() {
    let device = DeviceCapabilities { stage: Stage::Compute, ..Default::default() };
    let mut planner = FramePlanner::new(load_fixture(), device).unwrap();
    let output = OutputTarget { transfer: Transfer::ToSrgb, ..OutputTarget::new([65, 40]) };
    let create_dispatch = |destination, format, transfer| Command::Dispatch {
        pass: PassId::from_index(3),
        destination,
        format,
        transfer,
        workgroup_count: [5, 5],
        uniform_offset: 768,
    };

    let commands = planner.plan_frame(&create_inputs_for(output)).unwrap();
    let format = TexelFormat::Rgba16Float;
    let indirect = create_dispatch(Destination::IntermediateTarget, format, Transfer::None);
    assert!(commands.contains(&Command::CreateIntermediateTarget { size: [65, 40], format }));
    assert!(commands.ends_with(&[indirect, Command::Present { transfer: Transfer::ToSrgb }, Command::SwapFeedback]));

    let format = TexelFormat::Rgba8Unorm;
    let inputs = create_inputs_for(OutputTarget { storage_format: Some(format), ..output });
    let direct = create_dispatch(Destination::Output, format, Transfer::ToSrgb);
    assert!(planner.plan_frame(&inputs).unwrap().ends_with(&[direct, Command::SwapFeedback]));
}

#[test]
fn float_texture_that_cannot_be_rendered_is_computed() {
    let device = DeviceCapabilities { can_render_floats: false, ..Default::default() };
    let mut planner = FramePlanner::new(load_fixture(), device).unwrap();
    planner.plan_frame(&create_inputs()).unwrap();
    let formats: Vec<_> =
        planner.get_plan().passes.iter_indices().map(|id| planner.get_route(id).storage_format).collect();
    assert_eq!(formats, [Some(TexelFormat::Rgba32Float), None, None, None, None]);
}

#[test]
fn scene_is_drawn_directly_only_where_blending_gives_the_same_result() {
    let mut plan = load_fixture();
    let scene_pass = crate::Pass { target: None, ..plan.passes[PassId::from_index(1)].clone() };
    plan.passes = vec![scene_pass].into();
    let is_direct = |inputs| plan_first_route(plan.clone(), inputs).destination == Destination::Output;
    let output = OutputTarget::new([64, 40]);

    assert!(is_direct(create_inputs()));
    assert!(!is_direct(FrameInputs { parameters: &[1.5], ..create_inputs() }), "the background is out of range");
    assert!(is_direct(create_inputs_for(OutputTarget { precision: OutputPrecision::Rgba16Float, ..output })));
    assert!(!is_direct(create_inputs_for(OutputTarget { precision: OutputPrecision::Other, ..output })));
    assert!(!is_direct(create_inputs_for(OutputTarget { transfer: Transfer::ToSrgb, ..output })));
    assert!(!is_direct(create_inputs_for(OutputTarget { is_replaced: false, ..output })));
}

#[test]
fn supplied_registers_replace_the_interpreter() {
    let inputs = FrameInputs { time: 20.0, ..create_inputs() };
    let mut interpreting_planner = create_planner();
    let expected = interpreting_planner.trace_frame(&inputs).unwrap();
    let mut planner = create_planner();
    // The time in `create_inputs` is 0, so only the registers can select the fallback.
    assert_eq!(planner.plan_frame_with_registers(&create_inputs(), &expected.registers.0).unwrap(), expected.commands);
    assert_eq!(planner.get_uniform_words(), expected.uniform_words);
}

#[test]
fn rejected_frame_leaves_the_resources_as_they_were() {
    let mut planner = create_running_planner();
    let mut plan_error = |inputs: FrameInputs| planner.plan_frame(&inputs).unwrap_err();
    assert!(matches!(plan_error(create_inputs_for(OutputTarget::new([8193, 1]))), Error::TextureTooLarge { .. }));
    assert!(matches!(plan_error(create_inputs_for(OutputTarget::new([0, 1]))), Error::InvalidInput(_)));
    let missing_image = plan_error(FrameInputs { images: &[], ..create_inputs() });
    assert!(missing_image.to_string().contains("`images` must have 1 elements, got 0"));
    assert_eq!(plan_pass_indices(&mut planner, create_inputs()), [1, 2, 3]);
}

#[test]
fn texture_memory_is_limited() {
    let device = DeviceCapabilities { max_texture_dimension: 16_384, ..Default::default() };
    let mut planner = FramePlanner::new(load_fixture(), device).unwrap();
    let error = planner.plan_frame(&create_inputs_for(OutputTarget::new([16_384; 2]))).unwrap_err();
    assert!(error.to_string().contains("needs 8192 MiB of textures, over the limit of 4096 MiB"), "{error}");
}
