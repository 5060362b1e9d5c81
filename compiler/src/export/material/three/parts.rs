//! The elements of `parts`, each of which becomes one `THREE.Mesh`: its shaders, render states and geometry.

use serde::Serialize;

use crate::assets::Shape;
use crate::emit::material::{Material, Mesh};
use crate::error::Result;
use crate::export::embed::{EmbeddedGeometry, embed_geometry, to_json};
use crate::export::material::definitions::{Definitions, convert_to_linear};
use crate::export::material::meshes::{self, Facing};

/// The shaders lack their declarations and support functions, which [`format_part`] adds.
struct Part {
    vertex_shader: String,
    fragment_shader: String,
    states: RenderStates,
    /// `None` for the quad of a 2D effect or a background.
    geometry: Option<Geometry>,
}

#[derive(Serialize)]
struct RenderStates {
    /// Whether three.js must not cull. The shader may still discard faces.
    #[serde(rename = "twoSided")]
    is_two_sided: bool,
    #[serde(rename = "blends")]
    is_blended: bool,
    #[serde(rename = "depthTest")]
    tests_depth: bool,
    #[serde(rename = "depthWrite")]
    writes_depth: bool,
    #[serde(rename = "drawsBackFirst")]
    draws_back_first: bool,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Geometry {
    /// three.js generates the same plane from its segment counts.
    Plane {
        #[serde(rename = "plane")]
        segment_counts: [u32; 2],
    },
    Embedded(EmbeddedGeometry),
}

/// Returns the object literals of the meshes and then of the quad, separated by commas.
pub(super) fn format_parts(material: &Material, definitions: &Definitions) -> Result<String> {
    let mut literals = Vec::new();
    for mesh in &material.meshes {
        literals.push(format_part(&create_mesh_part(material, mesh)?, definitions)?);
    }
    literals.push(format_part(&create_quad_part(material), definitions)?);
    Ok(literals.join(", "))
}

fn format_part(part: &Part, definitions: &Definitions) -> Result<String> {
    // The shaders contain no backtick, backslash or dollar sign, so they are safe in a template literal.
    let vertex_shader = definitions.prepend_to(&part.vertex_shader);
    let fragment_shader = definitions.prepend_to(&part.fragment_shader);
    let states = to_json(&part.states)?;
    let geometry = to_json(&part.geometry)?;
    Ok(format!(
        "{{
  vertexShader: declarations + /* glsl */ `\n{vertex_shader}`,
  fragmentShader: declarations + /* glsl */ `\n{fragment_shader}`,
  states: {states},
  shape: {geometry},
}}"
    ))
}

fn create_mesh_part(material: &Material, mesh: &Mesh) -> Result<Part> {
    let style = &mesh.style;
    let clip_position = project_position(&mesh.position.format_call("position, normal, uv"));

    let side = style.draws_back_first.then_some("side_");
    let facing = Facing { is_front: "gl_FrontFacing", mirror_arguments: "", side };
    let prologue = match meshes::format_discard_test_after_culling(mesh, facing) {
        Some(test) => format!("    if ({test}) {{ discard; }}\n"),
        None => String::new(),
    };
    let color = mesh.format_color_call("local_position_, local_normal_, local_uv_", "gl_FragCoord.xy");

    let geometry = match &style.shape {
        &Shape::Plane(segment_counts) => Geometry::Plane { segment_counts },
        shape => Geometry::Embedded(embed_geometry(shape)?),
    };
    Ok(Part {
        vertex_shader: format_vertex_shader(&mesh.position.definition, &clip_position),
        fragment_shader: format_fragment_shader(material, &mesh.format_fragment_functions(), &prologue, &color),
        states: RenderStates {
            is_two_sided: !meshes::can_cull_mesh(mesh),
            is_blended: style.is_blended,
            tests_depth: style.tests_depth,
            writes_depth: style.writes_depth,
            draws_back_first: style.draws_back_first,
        },
        geometry: Some(geometry),
    })
}

/// A 2D effect is an ordinary object in the host's scene, whereas a background covers the screen.
fn create_quad_part(material: &Material) -> Part {
    let is_background = !material.meshes.is_empty();
    let clip_position = if is_background { "vec4(position.xy, 0.0, 1.0)".into() } else { project_position("position") };
    Part {
        vertex_shader: format_vertex_shader("", &clip_position),
        fragment_shader: format_fragment_shader(
            material,
            &material.shade_function,
            "",
            "shade(local_uv_ * resolution)",
        ),
        states: RenderStates {
            is_two_sided: true,
            is_blended: !material.is_opaque,
            tests_depth: !is_background,
            writes_depth: !is_background,
            draws_back_first: false,
        },
        geometry: None,
    }
}

fn project_position(position: &str) -> String {
    format!("projectionMatrix * modelViewMatrix * vec4({position}, 1.0)")
}

fn format_vertex_shader(functions: &str, clip_position: &str) -> String {
    format!(
        "{functions}
void main() {{
    local_position_ = position;
    local_normal_ = normal;
    local_uv_ = uv;
    gl_Position = {clip_position};
}}
"
    )
}

/// three.js defines `linearToOutputTexel` for the target that it draws to.
fn format_fragment_shader(material: &Material, functions: &str, prologue: &str, color: &str) -> String {
    let linear_color = convert_to_linear(material, color);
    format!(
        "{functions}
void main() {{
{prologue}    gl_FragColor = linearToOutputTexel({linear_color});
}}
"
    )
}
