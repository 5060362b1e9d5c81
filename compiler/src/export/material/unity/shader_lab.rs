//! The ShaderLab around the HLSL program: the inspector's properties, the render states and the passes.

use super::import::list_srgb_toggles;
use crate::emit::material::{Material, Uniform};
use crate::export::get_effect_name;
use crate::export::material::comments::sanitize_comment_text;
use crate::export::material::images::Images;
use crate::export::material::meshes;
use crate::graph::{Graph, Type};

pub(super) fn format_shader(graph: &Graph, material: &Material, images: &Images, program: &str) -> String {
    let name = sanitize_comment_text(&get_effect_name(graph));
    let properties = indent_lines(&list_properties(graph, material, images));
    let render_states = indent_lines(&list_render_states(material));
    let passes = format_passes(material, program);
    format!(
        r#"Shader "Effuse/{name}"
{{
    Properties
    {{
{properties}    }}
    SubShader
    {{
{render_states}
{passes}    }}
}}
"#
    )
}

fn indent_lines(lines: &[String]) -> String {
    lines.iter().map(|line| format!("        {line}\n")).collect()
}

fn list_properties(graph: &Graph, material: &Material, images: &Images) -> Vec<String> {
    let mut properties: Vec<String> = material.uniforms.iter().map(format_parameter_property).collect();
    for texture in material.textures.iter() {
        let identifier = &texture.identifier;
        let label = sanitize_comment_text(&texture.name);
        properties.push(format!(r#"[NoScaleOffset] {identifier} ("{label}", 2D) = "grey" {{}}"#));
        properties.push(format!(
            r#"{identifier}_FileSize ("Size of the file of {label}, or 0 to detect", Vector) = (0, 0, 0, 0)"#
        ));
    }
    for toggle in list_srgb_toggles(images) {
        properties.push(format!(r#"[ToggleUI] {} ("{}", Float) = 1"#, toggle.name, toggle.label));
    }
    let [width, height] = graph.preview.get_size();
    properties.push(r#"_Clock ("Seconds added to the time", Float) = 0"#.into());
    properties.push(format!(r#"_Resolution ("Resolution", Vector) = ({width}, {height}, 0, 0)"#));
    properties.push(r#"_Pointer ("Pointer: u, v, pressed", Vector) = (0.5, 0.5, 0, 0)"#.into());
    if material.meshes.len() > 1 {
        let last_index = material.meshes.len() - 1;
        properties.push(format!(r#"[IntRange] _Mesh ("Mesh", Range(0, {last_index})) = 0"#));
    }
    properties
}

fn format_parameter_property(uniform: &Uniform) -> String {
    let name = &uniform.identifier;
    let label = sanitize_comment_text(&uniform.port.name);
    if let [value] = uniform.components[..] {
        let value = value as f32;
        return match (uniform.ty, uniform.port.range) {
            (Type::Bool, _) => format!(r#"[ToggleUI] {name} ("{label}", Float) = {value}"#),
            (Type::Int, Some([min, max])) => format!(r#"[IntRange] {name} ("{label}", Range({min}, {max})) = {value}"#),
            (_, Some([min, max])) => format!(r#"{name} ("{label}", Range({min}, {max})) = {value}"#),
            (_, None) => format!(r#"{name} ("{label}", Float) = {value}"#),
        };
    }
    // Every vector property has four components.
    let [x, y, z, w] = std::array::from_fn(|index| uniform.components.get(index).map_or(0.0, |&value| value as f32));
    let ty = if uniform.ty == Type::Color { "Color" } else { "Vector" };
    format!(r#"{name} ("{label}", {ty}) = ({x}, {y}, {z}, {w})"#)
}

fn list_render_states(material: &Material) -> Vec<String> {
    let is_blended = !material.is_opaque || material.meshes.iter().any(|mesh| mesh.style.is_blended);
    // All meshes have the same depth state.
    let mesh_style = material.meshes.first().map(|mesh| &mesh.style);
    let writes_depth = mesh_style.map_or(!is_blended, |style| style.writes_depth);
    let tests_depth = mesh_style.is_none_or(|style| style.tests_depth);

    let render_type = if is_blended { "Transparent" } else { "Opaque" };
    let queue = if is_blended { "Transparent" } else { "Geometry" };
    let tags = format!(
        r#"Tags {{ "RenderPipeline" = "UniversalPipeline" "RenderType" = "{render_type}" "Queue" = "{queue}" }}"#
    );
    let states = [
        tags.as_str(),
        if is_blended { "Blend SrcAlpha OneMinusSrcAlpha, One OneMinusSrcAlpha" } else { "Blend Off" },
        if meshes::can_cull_scene(material) { "Cull Back" } else { "Cull Off" },
        if writes_depth { "ZWrite On" } else { "ZWrite Off" },
        if tests_depth { "ZTest LEqual" } else { "ZTest Always" },
    ];
    states.map(str::to_owned).into()
}

/// The pipeline draws an object's `SRPDefaultUnlit` pass before its `UniversalForward` pass.
fn format_passes(material: &Material, program: &str) -> String {
    if !meshes::needs_two_passes(material) {
        return format_pass("SRPDefaultUnlit", "frag", program);
    }
    let back_pass = format_pass("SRPDefaultUnlit", "frag_back", "");
    let front_pass = format_pass("UniversalForward", "frag", "");
    format!("HLSLINCLUDE\n{program}ENDHLSL\n{back_pass}{front_pass}")
}

fn format_pass(light_mode: &str, fragment_entry_point: &str, program: &str) -> String {
    format!(
        r#"        Pass
        {{
            Tags {{ "LightMode" = "{light_mode}" }}
HLSLPROGRAM
#pragma target 3.5
#pragma vertex vert
#pragma fragment {fragment_entry_point}
{program}ENDHLSL
        }}
"#
    )
}
