//! The HLSL program: its declarations, and the entry points `vert`, `frag` and `frag_back`.

use std::collections::BTreeSet;

use super::import::{find_srgb_toggle, format_file_size, list_srgb_toggles};
use crate::emit::material::Material;
use crate::export::material::comments::format_commented_line;
use crate::export::material::definitions::{Definitions, convert_to_linear, convert_to_srgb};
use crate::export::material::images::{Image, Images};
use crate::export::material::meshes::{self, Facing};
use crate::export::material::sampling::{TexelEncoding, TextureAccess, define_texture_reads};

const INCLUDE: &str = r#"#include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/Core.hlsl""#;

/// The uniform that holds the index of the mesh to draw.
const MESH_SELECTOR: &str = "_Mesh";

const STAGE_DECLARATIONS: &str = "\
struct Attributes {
    float3 position : POSITION;
    float3 normal : NORMAL;
    float2 uv : TEXCOORD0;
};

struct Varyings {
    float4 positionCS : SV_POSITION;
    float3 position : TEXCOORD0;
    float3 normal : TEXCOORD1;
    float2 uv : TEXCOORD2;
};

// Unity's z axis is the opposite of the graph's.
static const float3 MIRROR = float3(1.0, 1.0, -1.0);
";

pub(super) fn format_program(material: &Material, images: &Images) -> String {
    let uniforms = declare_uniforms(material, images);
    let textures = declare_textures(images);
    let code = create_definitions(material, images).prepend_to(&format_stages(material));
    format!("{INCLUDE}\n\n{uniforms}{textures}\n{code}")
}

/// The SRP Batcher requires all of a material's values to be in this one constant buffer.
fn declare_uniforms(material: &Material, images: &Images) -> String {
    let mut fields = String::new();
    for uniform in &material.uniforms {
        let ty = if uniform.components.len() == 1 { "float" } else { "float4" };
        fields += &format_commented_line(&format!("    {ty} {};", uniform.identifier), uniform);
    }
    for image in images.iter() {
        let texture = &image.texture.identifier;
        fields += &format!("    float4 {texture}_TexelSize;\n    float4 {texture}_FileSize;\n");
    }
    fields += "    float _Clock;\n    float4 _Resolution;\n    float4 _Pointer;\n";
    for toggle in list_srgb_toggles(images) {
        fields += &format!("    float {};\n", toggle.name);
    }
    if material.meshes.len() > 1 {
        fields += &format!("    float {MESH_SELECTOR};\n");
    }
    format!("CBUFFER_START(UnityPerMaterial)\n{fields}CBUFFER_END\n")
}

fn declare_textures(images: &Images) -> String {
    let mut declarations = String::new();
    for image in images.iter() {
        declarations += &format!("Texture2D<float4> {};\n", image.texture.identifier);
    }
    let sampler_names: BTreeSet<String> = images.iter().map(get_sampler_name).collect();
    for name in sampler_names {
        declarations += &format!("SamplerState {name};\n");
    }
    declarations
}

/// Unity derives the state of a sampler from the words in its name.
fn get_sampler_name(image: &Image) -> String {
    let filter = if image.sampler.is_nearest { "point" } else { "trilinear" };
    format!("effuse_{filter}_{}_sampler", image.sampler.wrap)
}

fn create_definitions<'a>(material: &'a Material, images: &Images) -> Definitions<'a> {
    let mut definitions = Definitions::new(material);
    // In a linear project, Unity decodes color properties and sRGB textures.
    let body = format_return_by_color_space("c_", "encode_srgb_(c_)");
    definitions.add_definition("to_stored_color_", format!("float4 to_stored_color_(float4 c_) {{\n{body}}}\n"));
    let body = format_return_by_color_space("false", "true");
    definitions.add_definition("is_linear_project", format!("bool is_linear_project() {{\n{body}}}\n"));
    define_texture_reads(&mut definitions, material, images, |image, _| create_texture_access(image));
    definitions
}

fn create_texture_access(image: &Image) -> TextureAccess {
    let texture = &image.texture.identifier;
    let sampler = get_sampler_name(image);
    let encoding = match find_srgb_toggle(image) {
        Some(toggle) => TexelEncoding::LinearIf(format!("(is_linear_project() && {} != 0.0)", toggle.name)),
        None => TexelEncoding::Linear,
    };
    TextureAccess {
        sample: format!("{texture}.Sample({sampler}, uv_)"),
        sample_level: format!("{texture}.SampleLevel({sampler}, uv_, level_)"),
        size: format!("{texture}_TexelSize.zw"),
        file_size: Some(format_file_size(image)),
        has_requested_wrap: true,
        encoding,
    }
}

/// Returns the lines that return `gamma_result` in a gamma project, and `linear_result` in a linear one.
fn format_return_by_color_space(gamma_result: &str, linear_result: &str) -> String {
    format!("#ifdef UNITY_COLORSPACE_GAMMA\n    return {gamma_result};\n#else\n    return {linear_result};\n#endif\n")
}

fn format_stages(material: &Material) -> String {
    let mut code = if material.meshes.is_empty() {
        format!("{}\n", material.shade_function)
    } else {
        meshes::format_mesh_functions(material)
    };
    code += STAGE_DECLARATIONS;
    code += &format_vertex_stage(material);
    code += &format_fragment_stage(material, "frag", "1.0");
    if meshes::needs_two_passes(material) {
        code += &format_fragment_stage(material, "frag_back", "-1.0");
    }
    code
}

fn format_vertex_stage(material: &Material) -> String {
    let position_statements = meshes::format_mesh_switch(material, MESH_SELECTOR, |mesh| {
        format!("position = {} * MIRROR", mesh.position.format_call("result.position, result.normal, result.uv"))
    });
    format!(
        "
Varyings vert(Attributes source) {{
    Varyings result;
    result.position = source.position * MIRROR;
    result.normal = source.normal * MIRROR;
    result.uv = source.uv;
    float3 position = source.position;
{position_statements}    result.positionCS = TransformObjectToHClip(position);
    return result;
}}
"
    )
}

/// Returns the entry point `name`. `side` is as in [`Facing`].
fn format_fragment_stage(material: &Material, name: &str, side: &str) -> String {
    let facing = Facing { is_front: "isFront", mirror_arguments: "", side: Some(side) };
    let mut body = meshes::format_discard_statements(material, MESH_SELECTOR, facing);
    let facing_parameter = if body.is_empty() { "" } else { ", bool isFront : SV_IsFrontFace" };
    if material.meshes.is_empty() {
        body += "    float4 color = shade(source.uv * _Resolution.xy);\n";
    } else {
        body += "    float4 color = 0.0;\n";
        body += &meshes::format_mesh_switch(material, MESH_SELECTOR, |mesh| {
            let pixel = "GetNormalizedScreenSpaceUV(source.positionCS) * _Resolution.xy";
            format!("color = {}", mesh.format_color_call("source.position, source.normal, source.uv", pixel))
        });
    }
    body += &format_return_by_color_space(&convert_to_srgb(material, "color"), &convert_to_linear(material, "color"));
    format!("\nfloat4 {name}(Varyings source{facing_parameter}) : SV_Target {{\n{body}}}\n")
}
