//! The vertex and fragment entry points that cover the viewport, and the pipelines that use them.

use effuse_plan::{Pipeline, Primitive};

use super::features::{FastPath, PassFeatures};
use super::forwarding::Forwarding;
use super::mesh::emit_mesh_entry_points;
use crate::schedule::TILE_SIZE;

const FULLSCREEN_VERTEX: &str = "fullscreen_vertex";
const TILE_VERTEX: &str = "tile_vertex";
const FULL_FRAGMENT: &str = "main";
const FAST_PATH_FRAGMENT: &str = "fast_path_main";

const QUAD_FUNCTIONS: &str = "
fn derivative_x(value: f32) -> f32 { return dpdxFine(value); }
fn derivative_y(value: f32) -> f32 { return dpdyFine(value) * Y_SIGN; }
fn sample_with_quad(image: texture_2d<f32>, image_sampler: sampler, uv: vec2f) -> vec4f {
    return sample_with_gradients(image, image_sampler, uv, dpdxFine(uv), dpdyFine(uv));
}
";

pub(crate) fn describe_fullscreen_pipeline() -> Pipeline {
    Pipeline::new(FULLSCREEN_VERTEX, FULL_FRAGMENT, Primitive::GeneratedTriangles)
}

pub(crate) fn describe_full_tile_pipeline() -> Pipeline {
    Pipeline::new(TILE_VERTEX, FULL_FRAGMENT, Primitive::GeneratedTriangles)
}

pub(crate) fn describe_fast_tile_pipeline() -> Pipeline {
    Pipeline::new(TILE_VERTEX, FAST_PATH_FRAGMENT, Primitive::GeneratedTriangles)
}

/// Returns the code of the render stage.
pub(crate) fn emit_render_code(features: &PassFeatures) -> String {
    let forwarding = Forwarding::new(features);
    let mut code = String::from(if features.uses_quads { QUAD_FUNCTIONS } else { "" });
    code += &forwarding.emit_definitions();
    if features.fast_path == FastPath::SeparateDraw {
        code += &emit_tile_vertex();
        code += &emit_fragment(FAST_PATH_FRAGMENT, "shade_fast_path", features);
    } else {
        code += &emit_fullscreen_vertex();
    }
    code += &emit_fragment(FULL_FRAGMENT, features.get_shade_function(), features);
    code + &emit_mesh_entry_points(features, &forwarding)
}

/// The vertices are (-1, -1), (3, -1) and (-1, 3).
fn emit_fullscreen_vertex() -> String {
    format!(
        "
@vertex
fn {FULLSCREEN_VERTEX}(@builtin(vertex_index) index: u32) -> VertexOutput {{
    return create_vertex_output(vec2f(f32(index & 1u) * 4.0 - 1.0, f32(index & 2u) * 2.0 - 1.0));
}}
"
    )
}

/// Each tile has six vertices, which collapse to one point unless the instance draws that kind of tile.
///
/// Bit `i` of 0x1a and of 0x34 is the x and the y of vertex `i` within its tile.
fn emit_tile_vertex() -> String {
    format!(
        "
const TILE_SIZE = {TILE_SIZE}.0;

@vertex
fn {TILE_VERTEX}(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> VertexOutput {{
    load_uniforms(create_vertex_output(vec2f()));
    let column_count = u32(ceil(frame.extent.x / TILE_SIZE));
    let tile = vec2f(vec2u(index / 6u % column_count, index / 6u / column_count));
    let corner = vec2f((vec2u(0x1au, 0x34u) >> vec2u(index % 6u)) & vec2u(1u));
    let is_drawn = is_fast_tile((tile + 0.5) * TILE_SIZE) == (instance == 1u);
    let pixel = min((tile + select(vec2f(), corner, is_drawn)) * TILE_SIZE, frame.extent);
    return create_vertex_output((2.0 * pixel / frame.extent - 1.0) * vec2f(1.0, -Y_SIGN));
}}
"
    )
}

/// Returns the entry point `name`, which writes the result of the function `shade`.
fn emit_fragment(name: &str, shade: &str, features: &PassFeatures) -> String {
    let report = features.get_loop_limit_report();
    format!(
        "
@fragment
fn {name}(input: VertexOutput) -> @location(0) vec4f {{
    load_uniforms(input);
    let color = transfer({shade}(get_pixel(input.position.xy)));
{report}    return color;
}}
"
    )
}
