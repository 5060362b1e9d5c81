//! Plans as data: their serialized form, and the shaders and commands that a runtime gets from it with no compiler.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use effuse::compiler::DeviceProfile;
use effuse::plan::{
    Command, DeviceCapabilities, FrameInputs, FramePlanner, ImageInput, OutputTarget, Pass, Plan, Stage, TexelFormat,
};
use effuse::{Effect, Error, Graph, Options};
use effuse_compiler::compilation::Compilation;
use effuse_compiler::graph::list_shipped_graphs;
use effuse_compiler::inspect_graph;
use serde_json::json;

use crate::support::{TempDirectory, assert_contains_all, get_engine, parse_graph};

static SHIPPED_PLANS: LazyLock<Vec<(&str, Plan)>> = LazyLock::new(compile_shipped_plans);

fn compile_for_device(graph: &Graph, device: DeviceProfile) -> Compilation {
    inspect_graph(graph, &Options::default().with_device(device)).compilation.unwrap()
}

/// Creates an effect for `graph` that executes the compiled plan after `edit_plan` has changed it.
fn create_edited_effect(graph: &Graph, edit_plan: impl FnOnce(&mut Plan)) -> effuse::Result<Effect> {
    let device = get_engine().get_device_profile();
    let mut compilation = compile_for_device(graph, device);
    let mut plan = compilation.get_plan().clone();
    edit_plan(&mut plan);
    assert!(compilation.is_plan_trusted());
    compilation.replace_plan(plan)?;
    assert!(!compilation.is_plan_trusted());
    Effect::from_compilation(get_engine(), graph, Options::default().with_device(device), compilation)
}

/// Returns the name and the plan of each shipped graph, for a GPU and for a software adapter.
fn compile_shipped_plans() -> Vec<(&'static str, Plan)> {
    let software = DeviceProfile { is_software: true, has_storage_buffers: false, ..DeviceProfile::default() };
    let mut plans = Vec::new();
    for name in list_shipped_graphs() {
        for device in [DeviceProfile::default(), software] {
            plans.push((name, compile_for_device(&Graph::shipped(name).unwrap(), device).get_plan().clone()));
        }
    }
    assert!(plans.len() > 20);
    plans
}

/// Asserts that `wgsl` has the entry points `entry_points`, and declares exactly the (group, binding) `numbers`.
fn assert_interface(wgsl: &str, entry_points: &[&str], numbers: &BTreeSet<(u32, u32)>) {
    let module = naga::front::wgsl::parse_str(wgsl).unwrap_or_else(|error| panic!("{}", error.emit_to_string(wgsl)));
    for &name in entry_points {
        assert!(module.entry_points.iter().any(|entry_point| entry_point.name == name), "no `{name}` in:\n{wgsl}");
    }
    let bindings = module.global_variables.iter().filter_map(|(_, variable)| variable.binding);
    assert_eq!(bindings.map(|binding| (binding.group, binding.binding)).collect::<BTreeSet<_>>(), *numbers);
}

fn assert_pass_describes_its_shaders(pass: &Pass) {
    let mut numbers: BTreeSet<_> = pass.bindings.iter().map(|binding| (binding.group, binding.binding)).collect();
    let transfer = *pass.shader.transfers.keys().last().unwrap();
    if let Some(render) = &pass.render {
        let pipelines = render.pipelines.iter();
        let names: Vec<&str> =
            pipelines.flat_map(|pipeline| [&*pipeline.vertex_entry_point, &*pipeline.fragment_entry_point]).collect();
        assert_interface(&pass.build_render_wgsl(transfer).unwrap(), &names, &numbers);
    }
    if let Some(compute) = &pass.compute {
        numbers.insert((compute.output_group, compute.output_binding));
        let format = if pass.render.is_some() { TexelFormat::Rgba16Float } else { TexelFormat::Buffer };
        assert_interface(&pass.build_compute_wgsl(format, transfer).unwrap(), &[&compute.entry_point], &numbers);
    }
}

#[test]
fn shipped_plans_survive_json() {
    for (name, plan) in SHIPPED_PLANS.iter() {
        let json = plan.to_json().unwrap();
        let loaded = Plan::from_json(&json).unwrap_or_else(|error| panic!("{name}: {error}"));
        // NaN differs from itself, so the plans are compared as text.
        assert!(
            format!("{loaded:?}") == format!("{:?}", Plan { files: Vec::new(), ..plan.clone() }),
            "{name} has changed"
        );
    }
}

#[test]
fn shipped_passes_list_their_entry_points_and_bindings() {
    for (_, plan) in SHIPPED_PLANS.iter() {
        for pass in &plan.passes {
            assert_pass_describes_its_shaders(pass);
        }
    }
}

#[test]
fn shipped_plans_write_the_output_once_and_create_nothing_in_a_steady_frame() {
    for (name, plan) in SHIPPED_PLANS.iter() {
        let images = vec![ImageInput { size: [640, 480], has_changed: false }; plan.images.len()];
        let first_inputs = FrameInputs {
            time: 3.0,
            parameters: &plan.parameters.values,
            images: &images,
            ..FrameInputs::new(OutputTarget::new([1280, 720]))
        };
        for stage in [Stage::Fragment, Stage::Compute] {
            let device = DeviceCapabilities { stage, ..DeviceCapabilities::default() };
            let mut planner = FramePlanner::new(plan.clone(), device).unwrap();
            planner.plan_frame(&first_inputs).unwrap();
            let commands = planner.plan_frame(&FrameInputs { time: 3.02, ..first_inputs }).unwrap();
            let passes = commands.iter().filter_map(Command::get_started_pass);
            assert_eq!(passes.filter(|&id| plan.passes[id].target.is_none()).count(), 1, "{name}");
            assert_eq!(commands[0], Command::WriteUniforms, "{name}");
        }
    }
}

/// The graphs have images and tables, feedback, and meshes.
#[test]
fn deserialized_plan_renders_the_same_pixels() {
    let engine = get_engine();
    // The rain fades in from black, and feedback simulates every earlier frame.
    for (name, time) in [("rain", 12.0), ("reaction_diffusion", 0.25), ("ocean_surface", 1.0)] {
        let graph = Graph::shipped(name).unwrap();
        let mut loaded =
            create_edited_effect(&graph, |plan| *plan = Plan::from_json(&plan.to_json().unwrap()).unwrap()).unwrap();
        let actual = loaded.image([96, 64], time).unwrap();
        let expected = Effect::new(engine, &graph).unwrap().image([96, 64], time).unwrap();
        assert!(actual == expected, "{name} renders differently");
        assert!(actual.pixels().any(|pixel| pixel != actual.get_pixel(0, 0)), "{name} is one color");
    }
}

/// wgpu's bounds checks clamp an array index to the last element.
#[test]
fn edited_shader_gets_bounds_checks() {
    let transfer = "fn transfer(color: vec4f) -> vec4f {
        var values = array(0.0, 0.0, 0.0, 1.0);
        values[u32(frame.extent.x) + 1000u] = 0.2;
        return vec4f(values[3], 0.0, 0.0, 1.0);
    }";
    let replace_transfers = |plan: &mut Plan| {
        for code in plan.passes.iter_mut().flat_map(|pass| pass.shader.transfers.values_mut()) {
            *code = transfer.into();
        }
    };
    let graph = parse_graph(json!({ "nodes": { "out": { "type": "uv" } } }));
    let image = create_edited_effect(&graph, replace_transfers).unwrap().image([1, 1], 0.0).unwrap();
    assert_eq!(image.get_pixel(0, 0).0, [51, 0, 0, 255]);
}

#[test]
fn replacement_plan_needs_the_same_number_of_parameter_values() {
    let add_value = |plan: &mut Plan| plan.parameters.values.push(0.0);
    let error = create_edited_effect(&Graph::shipped("fire").unwrap(), add_value).unwrap_err();
    assert_contains_all(&error.to_string(), &["`plan` must have", "parameter values"]);
}

#[test]
fn invalid_replacement_plan_is_rejected() {
    let remove_registers = |plan: &mut Plan| plan.program.initial_registers.0.truncate(1);
    let Err(error) = create_edited_effect(&Graph::shipped("fire").unwrap(), remove_registers) else {
        panic!("it was accepted")
    };
    assert!(matches!(error, Error::Plan(_)));
    assert_contains_all(&error.to_string(), &["invalid plan", "register", "out of range"]);
}

#[test]
fn plan_names_its_assets_but_no_directory() {
    let directory = TempDirectory::new();
    directory.write_file("private/photo.png", []);
    let path = directory
        .write_graph("graph.json", json!({ "nodes": { "out": { "type": "image", "source": "private/photo.png" } } }));
    let plan = effuse::compile(&Graph::load(path).unwrap(), &Options::default()).unwrap();
    assert_eq!(plan.files, [directory.get_path("private/photo.png")]);
    let json = plan.to_json().unwrap();
    assert_contains_all(&json, &[r#""assets":[{"name":"photo.png"}]"#]);
    assert!(!json.contains("private/"));
}

#[test]
fn parameter_set_in_the_plan_renders_like_one_set_on_the_effect() {
    let engine = get_engine();
    let keys = json!({
        "params": { "gain": { "type": "float", "default": 0.25 }, "shift": { "type": "vec2", "default": [0, 0] } },
        "nodes": { "out": { "type": "expression", "code": "vec3f(shift, gain)", "gain": "$gain", "shift": "$shift" } },
    });
    let graph = parse_graph(keys);
    let set_shift = |plan: &mut Plan| plan.parameters.set_components("shift", &[1.0, 0.0]).unwrap();
    let actual = create_edited_effect(&graph, set_shift).unwrap().image([1, 1], 0.0).unwrap();

    let mut effect = Effect::new(engine, &graph).unwrap();
    effect.set("shift", [1.0, 0.0]).unwrap();
    assert_eq!(actual, effect.image([1, 1], 0.0).unwrap());
    assert_eq!(actual.get_pixel(0, 0).0, [255, 0, 64, 255]);
}
