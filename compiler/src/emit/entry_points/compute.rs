//! The compute stage of a full-screen pass.

use effuse_plan::ComputeStage;

use super::features::PassFeatures;
use crate::emit::layout::{OUTPUT_GROUP, declare_uniforms, format_binding};

/// The width and height of a compute workgroup. Both are even, so that no 2x2 quad spans two workgroups.
pub const WORKGROUP_SIZE: [u32; 2] = [16, 8];

const ENTRY_POINT: &str = "main";
const OUTPUT_BINDING: u32 = 0;

/// A compute shader has no quads, so neighboring invocations exchange their values through workgroup memory.
const QUAD_FUNCTIONS: &str = "
var<workgroup> lane_values: array<vec2f, WORKGROUP_WIDTH * WORKGROUP_HEIGHT>;
fn share_value(value: vec2f) { workgroupBarrier(); lane_values[lane] = value; workgroupBarrier(); }
fn get_difference(stride: u32) -> vec2f { return lane_values[lane | stride] - lane_values[lane & ~stride]; }
fn derivative_x(value: f32) -> f32 { share_value(vec2f(value)); return get_difference(1u).x; }
fn derivative_y(value: f32) -> f32 { share_value(vec2f(value)); return get_difference(WORKGROUP_WIDTH).x * Y_SIGN; }
fn sample_with_quad(image: texture_2d<f32>, image_sampler: sampler, uv: vec2f) -> vec4f {
    share_value(uv);
    return sample_with_gradients(image, image_sampler, uv, get_difference(1u), get_difference(WORKGROUP_WIDTH));
}
";

/// Returns the stage that writes one texel of a storage texture, or of a buffer, for each invocation.
pub(crate) fn emit_compute_stage(features: &PassFeatures, writes_buffer: bool) -> ComputeStage {
    let mut code = String::from(if features.uses_quads { QUAD_FUNCTIONS } else { "" });
    code += &declare_uniforms("frame: Frame");
    let output_variable = if writes_buffer {
        "var<storage, read_write> result: array<vec4f>".into()
    } else {
        format!("var result: {}", ComputeStage::OUTPUT_TYPE_ALIAS)
    };
    code += &format_binding(OUTPUT_GROUP, OUTPUT_BINDING, &output_variable);
    code += &emit_entry_point(features, writes_buffer);
    ComputeStage {
        code,
        entry_point: ENTRY_POINT.into(),
        workgroup_size: WORKGROUP_SIZE,
        output_group: OUTPUT_GROUP,
        output_binding: OUTPUT_BINDING,
    }
}

/// Invocations beyond the extent compute a color too, since the barriers need every invocation of a workgroup.
fn emit_entry_point(features: &PassFeatures, writes_buffer: bool) -> String {
    let [width, height] = WORKGROUP_SIZE;
    let shade = features.get_shade_function();
    let report = features.get_loop_limit_report();
    let store = if writes_buffer {
        "result[texel.y * u32(frame.extent.x) + texel.x] = color"
    } else {
        "textureStore(result, texel.xy, color)"
    };
    format!(
        "const WORKGROUP_WIDTH = {width}u;
const WORKGROUP_HEIGHT = {height}u;
var<private> lane: u32;

@compute @workgroup_size(WORKGROUP_WIDTH, WORKGROUP_HEIGHT)
fn {ENTRY_POINT}(@builtin(global_invocation_id) texel: vec3u, @builtin(local_invocation_index) index: u32) {{
    lane = index;
    let color = transfer({shade}(get_pixel(vec2f(texel.xy) + 0.5)));
    if all(vec2f(texel.xy) < frame.extent) {{
        {store};
{report}    }}
}}
"
    )
}
