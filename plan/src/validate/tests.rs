use serde_json::{Value, json};

use crate::fixtures::{FIXTURE_JSON, create_inputs};
use crate::{DeviceCapabilities, FramePlanner, Plan, Stage};

fn parse_fixture() -> Value {
    serde_json::from_str(FIXTURE_JSON).unwrap()
}

/// Returns the fixture's JSON with `value` at the JSON pointer `path`.
fn replace_value(path: &str, value: Value) -> String {
    let mut document = parse_fixture();
    *document.pointer_mut(path).unwrap_or_else(|| panic!("the fixture has no {path}")) = value;
    document.to_string()
}

/// Appends the JSON pointer of `value`, which is at `path`, and of everything inside it.
fn collect_paths(value: &Value, path: String, paths: &mut Vec<String>) {
    for (key, child) in value.as_object().into_iter().flatten() {
        collect_paths(child, format!("{path}/{key}"), paths);
    }
    for (index, child) in value.as_array().into_iter().flatten().enumerate() {
        collect_paths(child, format!("{path}/{index}"), paths);
    }
    paths.push(path);
}

#[test]
fn broken_invariant_is_named() {
    let cases = [
        ("/parameters/named/0/length", json!(9), "the parameter `gain` exceeds the 1 values"),
        ("/program/instructions/0/parameter/index", json!(1), "parameter value 1 is out of range"),
        ("/program/instructions/1/input/destination", json!(99), "register 99 is out of range"),
        ("/images/0/asset", json!(5), "asset 5 is out of range; there are 1"),
        ("/textures/2/format", json!("buffer"), "a feedback texture has the format `buffer`"),
        ("/passes", json!([]), "the last pass must write the output"),
        ("/passes/0/uniforms/size", json!(20), "must be a multiple of 16"),
        (
            "/passes/0/uniforms/fields/0/offset",
            json!(32),
            "`passes[0]`: the uniform offset 32 is misaligned, or outside",
        ),
        ("/passes/0/bindings/1/group", json!(0), "binding 0 of group 0 is used twice"),
        ("/passes/0/compute/output_group", json!(1), "its output group must be unused"),
        ("/passes/0/compute", json!(null), "it must have a compute stage"),
        ("/passes/1/render/drawing/meshes/0/shape", json!({ "box": 100_000 }), "a mesh must have 1 to 8000000"),
        ("/passes/1/render/drawing/meshes/0/pipeline", json!(1), "must have the primitive `mesh_triangles`"),
        ("/passes/2/bindings/1/resource/source", json!("texture"), "it reads texture 2, which it also writes"),
        ("/passes/3/producers/0", json!(3), "its producer 3 is not an earlier pass"),
        ("/passes/3/shader/transfers", json!({ "none": "" }), "it lacks the transfer function `to_linear`"),
    ];
    for (path, value, expected) in cases {
        let message = Plan::from_json(&replace_value(path, value)).expect_err(path).to_string();
        assert!(message.contains(expected), "{path}: {message}");
    }
}

#[test]
fn corrupt_plan_never_causes_a_panic() {
    let mut paths = Vec::new();
    collect_paths(&parse_fixture(), String::new(), &mut paths);
    let mut planned_count = 0;
    let mut rejected_count = 0;
    for path in paths {
        for value in [json!(0), json!(3), json!(u32::MAX), json!(-1e300), json!(null), json!([])] {
            let Ok(plan) = Plan::from_json(&replace_value(&path, value)) else {
                rejected_count += 1;
                continue;
            };
            assert!(!format!("{plan}{}{}", plan.format_details(), plan.format_wgsl_listing()).is_empty());
            for stage in [Stage::Fragment, Stage::Compute] {
                let device = DeviceCapabilities { stage, ..DeviceCapabilities::default() };
                let mut planner = FramePlanner::new(plan.clone(), device).unwrap();
                planned_count += usize::from(planner.plan_frame(&create_inputs()).is_ok());
            }
        }
    }
    assert!(planned_count > 100 && rejected_count > 100, "planned {planned_count}, rejected {rejected_count}");
}
