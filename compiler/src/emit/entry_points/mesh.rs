//! The entry points of each mesh in a scene, and the pipelines that use them.

use effuse_plan::{Pipeline, Primitive};

use super::features::{MeshInterface, PassFeatures};
use super::forwarding::Forwarding;

const LOOP_REPORT_FRAGMENT: &str = "report_loop_limit";
const VERTEX_PARAMETERS: &str = "@location(0) position: vec3f, @location(1) normal: vec3f, @location(2) uv: vec2f";

/// Returns the pipeline that draws the mesh at `index`, with no culling, blending or depth test.
pub(crate) fn describe_mesh_pipeline(index: usize) -> Pipeline {
    Pipeline::new(&format!("vertex_{index}"), &format!("surface_{index}"), Primitive::MeshTriangles)
}

/// Returns the pipeline that sets the loop limit flag if a vertex of the mesh at `index` exceeds the limit.
pub(crate) fn describe_loop_check_pipeline(index: usize) -> Pipeline {
    Pipeline::new(&format!("check_loops_{index}"), LOOP_REPORT_FRAGMENT, Primitive::MeshPoints)
}

pub(super) fn emit_mesh_entry_points(features: &PassFeatures, forwarding: &Forwarding) -> String {
    let mut code = String::new();
    for (index, mesh) in features.meshes.iter().enumerate() {
        code += &emit_surface_entry_points(index, mesh, features, forwarding);
        if mesh.has_user_loop {
            code += &emit_loop_check_vertex(index);
        }
    }
    if features.meshes.iter().any(|mesh| mesh.has_user_loop) {
        code += &emit_loop_report_fragment();
    }
    code
}

/// The vertex stage passes on the forwarded uniforms, and then each attribute that the color reads.
fn emit_surface_entry_points(
    index: usize,
    mesh: &MeshInterface,
    features: &PassFeatures,
    forwarding: &Forwarding,
) -> String {
    let Pipeline { vertex_entry_point, fragment_entry_point, .. } = describe_mesh_pipeline(index);
    let mut members = forwarding.format_members();
    let mut outputs = forwarding.format_rows_from_buffer();
    let mut assignments = String::new();
    for (location, attribute) in (forwarding.row_count..).zip(&mesh.varyings) {
        let name = attribute.get_name();
        members += &format!(", @location({location}) varying{location}: f32");
        outputs += &format!(", {name}");
        assignments += &format!("    vertex.{name} = input.varying{location};\n");
    }
    let rows = forwarding.format_rows_from_input();
    let report = features.get_loop_limit_report();
    format!(
        "
struct MeshOutput{index} {{ @builtin(position) position: vec4f{members} }}

@vertex
fn {vertex_entry_point}({VERTEX_PARAMETERS}) -> MeshOutput{index} {{
    load_uniforms(create_vertex_output(vec2f()));
    return MeshOutput{index}(clip_{index}(Vertex(position, normal, uv)){outputs});
}}

@fragment
fn {fragment_entry_point}(input: MeshOutput{index}) -> @location(0) vec4f {{
    load_uniforms(VertexOutput(input.position{rows}));
    var vertex: Vertex;
{assignments}    let color = color_{index}(get_pixel(input.position.xy), vertex);
{report}    return color;
}}
"
    )
}

/// Turns each vertex into a point, which is inside the clip volume only if the vertex exceeds the loop limit.
fn emit_loop_check_vertex(index: usize) -> String {
    let name = describe_loop_check_pipeline(index).vertex_entry_point;
    format!(
        "
@vertex
fn {name}({VERTEX_PARAMETERS}) -> @builtin(position) vec4f {{
    load_uniforms(create_vertex_output(vec2f()));
    let clip = clip_{index}(Vertex(position, normal, uv));
    return vec4f(select(4.0, 0.0, is_loop_limit_exceeded), 0.0, 0.0, 1.0);
}}
"
    )
}

fn emit_loop_report_fragment() -> String {
    format!(
        "
@fragment
fn {LOOP_REPORT_FRAGMENT}() -> @location(0) vec4f {{
    loop_limit_flag = 1u;
    return vec4f();
}}
"
    )
}
