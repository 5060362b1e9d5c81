//! A Godot 4 shader: `canvas_item` for a 2D effect, and `spatial` for a scene.

use effuse_plan::WrapMode;

use super::comments::{describe_images, describe_uniform, format_heading};
use super::definitions::{COLOR, Definitions, convert_to_linear, convert_to_srgb};
use super::images::{Image, Images};
use super::meshes::{self, Facing};
use super::sampling::{TexelEncoding, TextureAccess, define_texture_reads};
use super::{Exporter, MaterialSource};
use crate::emit::dialect::{Dialect, FloatType};
use crate::emit::material::{Capabilities, ExportTarget, FrameExpressions, Material, MeshSupport, Uniform};
use crate::emit::printer::ShaderStage;
use crate::error::Result;
use crate::graph::{Graph, Type};
use crate::ir::MeshStyle;

/// The uniform that holds the index of the mesh to draw.
const MESH_SELECTOR: &str = "mesh";

/// How long before `TIME` wraps the cross-fade to the effect's start begins.
const ROLLOVER_FADE_SECONDS: f64 = 4.0;

/// Whether a canvas is sRGB-encoded, which it is unless HDR 2D is on.
///
/// A canvas shader has no built-in for this, but Godot converts `color_space_probe` like any other color, and its 0.5
/// is 0.214 in linear light.
const IS_CANVAS_SRGB: &str = "color_space_probe.r > 0.35";

const CANVAS_USAGE: &str = "Use it in a ShaderMaterial on a ColorRect, and set resolution to the rectangle's size.\n";

/// A shader cannot ask Godot for a second pass.
const TWO_PASS_USAGE: &str = "\
A mesh shows its back faces through its front ones. Set side to -1 in its material, and give that a next_pass:
a copy with side 1 and a render_priority that is higher by 1.
";

pub(super) struct Godot;

impl ExportTarget for Godot {
    fn get_dialect(&self) -> Dialect {
        Dialect::Glsl
    }

    fn get_capabilities(&self) -> Capabilities {
        Capabilities { mesh_support: MeshSupport::SameDepthState, has_time_parameter: true, ..Capabilities::default() }
    }

    fn get_reserved_names(&self) -> &'static str {
        "vertex fragment light instance global group_uniforms shader_type render_mode stencil_mode source_color \
         color_conversion_disabled repeat_enable repeat_disable instance_index mesh picked place_position place_normal \
         time_rollover color_space_probe side"
    }

    fn format_uniform(&self, uniform: &Uniform) -> String {
        let identifier = &uniform.identifier;
        match uniform.ty {
            Type::Color => format!("to_stored_color_({identifier})"),
            Type::Int | Type::Bool => format!("float({identifier})"),
            _ => identifier.clone(),
        }
    }

    fn get_frame_expressions(&self) -> FrameExpressions {
        FrameExpressions { time: "time_", ..FrameExpressions::default() }
    }
}

impl Exporter for Godot {
    fn format_file(&self, source: &MaterialSource) -> Result<String> {
        let &MaterialSource { graph, material, images, .. } = source;
        let (modes, stages) = match material.meshes.first() {
            Some(mesh) => (declare_spatial_modes(material, &mesh.style), format_spatial_stages(material)),
            None => ("shader_type canvas_item;\nrender_mode unshaded;".into(), format_canvas_stage(material)),
        };
        let heading = format_heading(graph, &describe_usage(material, images));
        let parameters: String = material.uniforms.iter().map(declare_parameter).collect();
        let textures: String = images.iter().map(declare_texture).collect();
        let built_ins = declare_built_in_uniforms(graph, material, stages.contains("pointer."));
        let code = create_definitions(material, images).prepend_to(&stages);
        Ok(format!("{heading}\n{modes}\n\n{parameters}{textures}{built_ins}\n{code}"))
    }
}

fn describe_usage(material: &Material, images: &Images) -> String {
    let mut usage =
        if material.meshes.is_empty() { CANVAS_USAGE.into() } else { meshes::describe_usage(material, MESH_SELECTOR) };
    if meshes::needs_two_passes(material) {
        usage += TWO_PASS_USAGE;
    }
    usage + &describe_images(images, |image| image.texture.identifier.clone())
}

/// `style` is that of any mesh, since all have the same depth state.
fn declare_spatial_modes(material: &Material, style: &MeshStyle) -> String {
    let culling = if meshes::can_cull_scene(material) { "cull_back" } else { "cull_disabled" };
    let depth_write = if style.writes_depth { "depth_draw_always" } else { "depth_draw_never" };
    let depth_test = if style.tests_depth { "" } else { ", depth_test_disabled" };
    format!("shader_type spatial;\nrender_mode unshaded, {culling}, {depth_write}{depth_test};")
}

/// Returns `uniform {declaration};`, after a documentation comment that the inspector shows as its tooltip.
fn declare_uniform(declaration: &str, tooltip: &str) -> String {
    if tooltip.is_empty() {
        format!("uniform {declaration};\n")
    } else {
        format!("/** {tooltip} */\nuniform {declaration};\n")
    }
}

fn declare_parameter(uniform: &Uniform) -> String {
    let name = &uniform.identifier;
    let format_range_hint = |format_bound: fn(f64) -> String| match uniform.port.range {
        Some([min, max]) => format!(" : hint_range({}, {})", format_bound(min), format_bound(max)),
        None => String::new(),
    };
    let floats = Dialect::Glsl.format_floats(&uniform.components);
    let declaration = match (uniform.ty, &uniform.components[..]) {
        (Type::Bool, &[value]) => format!("bool {name} = {}", value != 0.0),
        (Type::Int, &[value]) => {
            let hint = format_range_hint(|bound| (bound as i32).to_string());
            format!("int {name}{hint} = {}", value as i32)
        }
        (Type::Float, _) => {
            let hint = format_range_hint(|bound| Dialect::Glsl.format_floats(&[bound]));
            format!("float {name}{hint} = {floats}")
        }
        (Type::Color, _) => format!("vec4 {name} : source_color = {floats}"),
        (_, components) => format!("{} {name} = {floats}", Dialect::Glsl.get_vector_type(components.len())),
    };
    declare_uniform(&declaration, &describe_uniform(uniform))
}

fn declare_texture(image: &Image) -> String {
    let filter = if image.sampler.is_nearest { "filter_nearest_mipmap" } else { "filter_linear_mipmap" };
    let repeat = if image.sampler.wrap == WrapMode::Repeat { "repeat_enable" } else { "repeat_disable" };
    format!("uniform sampler2D {} : {filter}, {repeat};\n", image.texture.identifier)
}

fn declare_built_in_uniforms(graph: &Graph, material: &Material, reads_pointer: bool) -> String {
    let mut uniforms = declare_uniform("float time = 0.0", "Seconds that are added to TIME.");
    if material.reads_time {
        let tooltip = "The project's time_rollover_secs. The effect cross-fades to its start as TIME wraps; 0 cuts.";
        uniforms += &declare_uniform("float time_rollover = 3600.0", tooltip);
    }
    let size = Dialect::Glsl.format_floats(&graph.preview.get_size().map(f64::from));
    uniforms += &declare_uniform(&format!("vec2 resolution = {size}"), "The frame's size in pixels.");
    if reads_pointer {
        uniforms +=
            &declare_uniform("vec3 pointer = vec3(0.5, 0.5, 0.0)", "u, v from the bottom, and 1 while pressed.");
    }
    if material.meshes.is_empty() {
        let declaration = "vec4 color_space_probe : source_color = vec4(0.5, 0.5, 0.5, 1.0)";
        uniforms += &declare_uniform(declaration, "Detects HDR 2D. Leave it gray.");
    }
    if meshes::needs_two_passes(material) {
        let tooltip = "-1 draws the back faces, 1 the front faces, and 0 both.";
        uniforms += &declare_uniform("int side : hint_range(-1, 1) = 0", tooltip);
    }
    if material.meshes.len() > 1 {
        let declaration = format!("int {MESH_SELECTOR} : hint_range(0, {}) = 0", material.meshes.len() - 1);
        uniforms += &declare_uniform(&declaration, "Which mesh this material draws.");
    }
    uniforms
}

fn create_definitions<'a>(material: &'a Material, images: &Images) -> Definitions<'a> {
    let mut definitions = Definitions::new(material);

    // Godot converts a color uniform to linear light if it renders in linear light.
    let is_srgb = if material.meshes.is_empty() { IS_CANVAS_SRGB } else { "OUTPUT_IS_SRGB" };
    let stored_color = format!("{is_srgb} ? c_ : encode_srgb_(c_)");
    definitions.define_expression("to_stored_color_", &[COLOR], FloatType::Vec4, &stored_color);

    // The weight of the next period of `TIME`, which reaches 1 as `TIME` wraps.
    let fade_seconds = Dialect::Glsl.format_floats(&[ROLLOVER_FADE_SECONDS]);
    let remaining_seconds = "time_rollover - mod(TIME, time_rollover)";
    let fade = format!("time_rollover > 0.0 ? 1.0 - smoothstep(0.0, {fade_seconds}, {remaining_seconds}) : 0.0");
    definitions.define_expression("rollover_fade_", &[], FloatType::Scalar, &fade);

    let running_clock = "time + (time_rollover > 0.0 ? mod(TIME, time_rollover) : TIME)";
    let clock = if material.reads_time { running_clock } else { "0.0" };
    definitions.define_expression("clock_", &[], FloatType::Scalar, clock);

    define_texture_reads(&mut definitions, material, images, |image, _| {
        let encoding = TexelEncoding::from_linearity(image.is_float);
        // Godot's v points down, and it has no hint for a mirroring sampler.
        TextureAccess {
            has_requested_wrap: image.sampler.wrap != WrapMode::Mirror,
            ..TextureAccess::from_glsl_sampler(&image.texture.identifier, "vec2(uv_.x, 1.0 - uv_.y)", encoding)
        }
    });
    definitions
}

/// Returns the statements that compute `result_`, the output of `stage`. `format_assignment` takes the expression of a
/// time, and returns the lines that set `value_` to the output at that time.
///
/// A shader has no state, so it cannot count how often `TIME` has wrapped. To stay continuous, the result fades into
/// that of the times just before the start. A loop keeps the driver from compiling the graph twice.
fn format_rollover_blend(
    material: &Material,
    stage: ShaderStage,
    format_assignment: impl Fn(&str) -> String,
) -> String {
    let (ty, blend) = match stage {
        ShaderStage::Vertex => ("vec3", "mix(result_, value_, rollover_fade_())"),
        ShaderStage::Fragment => {
            ("vec4", "unpremultiply_(mix(premultiply_(result_), premultiply_(value_), rollover_fade_()))")
        }
    };
    let value_declaration = format!("    {ty} value_ = {ty}(0.0);\n");
    if !material.reads_time {
        return format!("{value_declaration}{}    {ty} result_ = value_;\n", format_assignment("0.0"));
    }
    let indented_assignment = format_assignment("clock_() - period_ * time_rollover").replace("    ", "        ");
    format!(
        "{value_declaration}    {ty} result_ = value_;
    for (float period_ = 0.0; period_ <= ceil(rollover_fade_()); period_ += 1.0) {{
{indented_assignment}        result_ = period_ == 0.0 ? value_ : {blend};
    }}
"
    )
}

fn format_canvas_stage(material: &Material) -> String {
    let shade_function = &material.shade_function;
    let color_statements = format_rollover_blend(material, ShaderStage::Fragment, |time| {
        format!("    value_ = shade({time}, vec2(UV.x, 1.0 - UV.y) * resolution);\n")
    });
    let srgb_color = convert_to_srgb(material, "result_");
    let linear_color = convert_to_linear(material, "result_");
    format!(
        "{shade_function}
void fragment() {{
{color_statements}    COLOR = {IS_CANVAS_SRGB} ? {srgb_color} : {linear_color};
}}
"
    )
}

fn format_spatial_stages(material: &Material) -> String {
    let functions = meshes::format_mesh_functions(material);
    let position_statements = format_rollover_blend(material, ShaderStage::Vertex, |time| {
        let arguments = format!("{time}, VERTEX, NORMAL, vec2(UV.x, 1.0 - UV.y)");
        meshes::format_mesh_switch(material, MESH_SELECTOR, |mesh| {
            format!("value_ = {}", mesh.position.format_call(&arguments))
        })
    });
    let color_statements = format_rollover_blend(material, ShaderStage::Fragment, |time| {
        let arguments = format!("{time}, local_position_, local_normal_, vec2(UV.x, 1.0 - UV.y)");
        let pixel = "vec2(SCREEN_UV.x, 1.0 - SCREEN_UV.y) * resolution";
        meshes::format_mesh_switch(material, MESH_SELECTOR, |mesh| {
            format!("value_ = {}", mesh.format_color_call(&arguments, pixel))
        })
    });
    let facing = Facing { is_front: "FRONT_FACING", mirror_arguments: "clock_()", side: Some("float(side)") };
    let discard_statements = meshes::format_discard_statements(material, MESH_SELECTOR, facing);
    let srgb_color = convert_to_srgb(material, "result_");
    let linear_color = convert_to_linear(material, "result_");
    // Godot blends a material if its shader assigns `ALPHA`.
    let is_blended = material.meshes.iter().any(|mesh| mesh.style.is_blended);
    let alpha_statement = if is_blended { "    ALPHA = result_.a;\n" } else { "" };
    format!(
        "{functions}varying vec3 local_position_;
varying vec3 local_normal_;

void vertex() {{
    local_position_ = VERTEX;
    local_normal_ = NORMAL;
{position_statements}    VERTEX = result_;
}}

void fragment() {{
{discard_statements}{color_statements}    ALBEDO = OUTPUT_IS_SRGB ? {srgb_color}.rgb : {linear_color}.rgb;
{alpha_statement}}}
"
    )
}
