//! A WGSL module for any wgpu program. Its heading says what to bind and what to draw.

use super::comments::{describe_images, describe_shape, describe_uniform, format_heading};
use super::definitions::{Definitions, convert_to_linear, convert_to_srgb};
use super::images::{Image, Images};
use super::meshes::{self, Facing};
use super::sampling::{TexelEncoding, TextureAccess, define_texture_reads};
use super::{Exporter, MaterialSource};
use crate::emit::dialect::Dialect;
use crate::emit::material::{ExportTarget, FrameExpressions, Material, Mesh, Uniform};
use crate::error::Result;
use crate::graph::{ColorSpace, Graph};

const FULLSCREEN_USAGE: &str = "\
Draw three vertices, with no buffers, through vertex and fragment. The fragment stage takes only a uv at location 0,
from the top left, as Bevy's full-screen vertex shader gives it. For an sRGB or a float target, take the entry points
that end in _srgb, which give linear light. Alpha is straight.
";

const PARAMS_USAGE: &str = "
@group(0) @binding(0): a uniform buffer that holds Params. Each field's comment gives its offset and its default value.
";

const FULLSCREEN_CODE: &str = "
fn effect(uv: vec2f) -> vec4f {
    return shade(vec2f(uv.x, 1.0 - uv.y) * params.resolution);
}

struct VertexOutput {
    @builtin(position) clip_position: vec4f,
    @location(0) uv: vec2f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> VertexOutput {
    let uv = vec2f(f32(index & 2u), f32(index & 1u) * 2.0);
    return VertexOutput(vec4f(uv.x * 2.0 - 1.0, 1.0 - uv.y * 2.0, 0.0, 1.0), uv);
}
";

const SURFACE_POINT_STRUCT: &str = "
// The origin of a mesh's own uv is at the bottom left.
struct SurfacePoint {
    @builtin(position) clip_position: vec4f,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
}
";

const FLOAT_BYTES: usize = 4;
const MATRIX_BYTES: usize = 64;
/// The alignment of a `mat4x4f`, and of the size of a uniform buffer's struct.
const MAX_ALIGNMENT: usize = 16;

pub(super) struct Wgsl;

impl ExportTarget for Wgsl {
    fn get_dialect(&self) -> Dialect {
        Dialect::Wgsl
    }

    fn get_reserved_names(&self) -> &'static str {
        "params vertex fragment fragment_srgb effect view_projection"
    }

    fn format_uniform(&self, uniform: &Uniform) -> String {
        format!("params.{}", uniform.identifier)
    }

    fn get_frame_expressions(&self) -> FrameExpressions {
        FrameExpressions { time: "params.time", resolution: "params.resolution", pointer: "params.pointer" }
    }
}

impl Exporter for Wgsl {
    fn format_file(&self, source: &MaterialSource) -> Result<String> {
        let &MaterialSource { graph, material, images, .. } = source;
        let heading = format_heading(graph, &describe_usage(material, images));
        let params = declare_params(graph, material);
        let textures: String = images.iter().map(declare_texture).collect();

        let mut definitions = Definitions::new(material);
        define_texture_reads(&mut definitions, material, images, |image, _| create_texture_access(material, image));
        let code = definitions.prepend_to(&format_entry_points(material));
        Ok(format!("{heading}\n{params}{textures}\n{code}"))
    }
}

fn describe_usage(material: &Material, images: &Images) -> String {
    let mut usage = String::from(FULLSCREEN_USAGE);
    for (index, mesh) in material.meshes.iter().enumerate() {
        usage += &describe_mesh_draw(index, mesh);
    }
    usage + PARAMS_USAGE + &describe_images(images, |image| describe_texture_binding(material, image))
}

fn describe_mesh_draw(index: usize, mesh: &Mesh) -> String {
    let style = &mesh.style;
    let shape = describe_shape(&style.shape);
    let states = [
        if meshes::can_cull_mesh(mesh) { "back faces culled" } else { "both sides" },
        if style.is_blended { "alpha blending" } else { "no blending" },
        if style.tests_depth { "depth test" } else { "no depth test" },
        if style.writes_depth { "depth write" } else { "no depth write" },
    ];
    let states = states.join(", ");
    let mut usage = format!("Then draw {shape},\n  through vertex_{index} and fragment_{index}: {states}.\n");
    if style.draws_back_first {
        usage +=
            &format!("  Its sides overlap, so draw it twice: fragment_{index}_back, then fragment_{index}_front.\n");
    }
    usage
}

fn describe_texture_binding(material: &Material, image: &Image) -> String {
    let format = if image.is_float {
        "rgba16float"
    } else if has_srgb_format(material, image) {
        "rgba8unorm-srgb"
    } else {
        "rgba8unorm"
    };
    let texture_binding = get_texture_binding(image);
    let sampler_binding = get_sampler_binding(image);
    let filter = if image.sampler.is_nearest { "nearest" } else { "linear" };
    let wrap = image.sampler.wrap;
    format!(
        "@binding({texture_binding}), {format}, top row first, and its sampler @binding({sampler_binding}), \
         {filter}, {wrap}"
    )
}

/// Returns whether the heading asks for an sRGB format, so that the sampler filters in linear light.
fn has_srgb_format(material: &Material, image: &Image) -> bool {
    material.color_space == ColorSpace::Linear && image.is_color
}

/// Binding 0 is `Params`, and each texture is followed by its sampler.
fn get_texture_binding(image: &Image) -> usize {
    1 + 2 * image.index.to_index()
}

fn get_sampler_binding(image: &Image) -> usize {
    get_texture_binding(image) + 1
}

fn declare_texture(image: &Image) -> String {
    format!(
        "@group(0) @binding({}) var {}: texture_2d<f32>;\n@group(0) @binding({}) var sampler_{}: sampler;\n",
        get_texture_binding(image),
        image.texture.identifier,
        get_sampler_binding(image),
        image.index,
    )
}

fn create_texture_access(material: &Material, image: &Image) -> TextureAccess {
    let texture = &image.texture.identifier;
    let arguments = format!("{texture}, sampler_{}, vec2f(uv_.x, 1.0 - uv_.y)", image.index);
    TextureAccess {
        sample: format!("textureSample({arguments})"),
        sample_level: format!("textureSampleLevel({arguments}, level_)"),
        size: format!("vec2f(textureDimensions({texture}))"),
        file_size: None,
        has_requested_wrap: true,
        encoding: TexelEncoding::from_linearity(image.is_float || has_srgb_format(material, image)),
    }
}

/// Lays out the fields of `Params`.
#[derive(Default)]
struct ParamsLayout {
    declarations: String,
    /// The end of the last field, in bytes.
    size: usize,
}

impl ParamsLayout {
    /// Adds a float or a vector.
    fn add_field(&mut self, name: &str, default_value: &[f64], help: &str) {
        let component_count = default_value.len();
        let offset = self.size.next_multiple_of(FLOAT_BYTES * component_count.next_power_of_two());
        let ty = Dialect::Wgsl.get_vector_type(component_count);
        let value = Dialect::Wgsl.format_floats(default_value);
        self.declarations += format!("    {name}: {ty}, // At {offset}: {value}. {help}").trim_end();
        self.declarations.push('\n');
        self.size = offset + FLOAT_BYTES * component_count;
    }

    fn add_view_projection(&mut self) {
        let offset = self.size.next_multiple_of(MAX_ALIGNMENT);
        self.declarations += &format!("    view_projection: mat4x4f, // At {offset}: your camera's.\n");
        self.size = offset + MATRIX_BYTES;
    }
}

fn declare_params(graph: &Graph, material: &Material) -> String {
    let mut layout = ParamsLayout::default();
    layout.add_field("resolution", &graph.preview.get_size().map(f64::from), "The frame's size in pixels.");
    layout.add_field("time", &[graph.preview.get_time()], "In seconds.");
    layout.add_field("pointer", &[0.5, 0.5, 0.0], "u, v from the bottom, and 1 while pressed.");
    for uniform in &material.uniforms {
        layout.add_field(&uniform.identifier, &uniform.components, &describe_uniform(uniform));
    }
    if !material.meshes.is_empty() {
        layout.add_view_projection();
    }
    let size = layout.size.next_multiple_of(MAX_ALIGNMENT);
    let fields = layout.declarations;
    format!("// {size} bytes.\nstruct Params {{\n{fields}}}\n\n@group(0) @binding(0) var<uniform> params: Params;\n")
}

fn format_entry_points(material: &Material) -> String {
    let mut code = format!("{}{FULLSCREEN_CODE}", material.shade_function);
    code += &format_fragment_entry_points(material, "fragment", "@location(0) uv: vec2f", "", "effect(uv)");
    if !material.meshes.is_empty() {
        code += SURFACE_POINT_STRUCT;
    }
    for (index, mesh) in material.meshes.iter().enumerate() {
        code += &format_mesh_vertex_stage(index, mesh);
        code += &format_mesh_fragment_stage(material, mesh, &format!("fragment_{index}"), None);
        if mesh.style.draws_back_first {
            code += &format_mesh_fragment_stage(material, mesh, &format!("fragment_{index}_back"), Some("-1.0"));
            code += &format_mesh_fragment_stage(material, mesh, &format!("fragment_{index}_front"), Some("1.0"));
        }
    }
    code
}

/// Returns the functions of `mesh`, and the entry point `vertex_{index}`.
fn format_mesh_vertex_stage(index: usize, mesh: &Mesh) -> String {
    let position_function = &mesh.position.definition;
    let fragment_functions = mesh.format_fragment_functions();
    let world_position = mesh.position.format_call("position, normal, uv");
    format!(
        "
{position_function}
{fragment_functions}
@vertex
fn vertex_{index}(@location(0) position: vec3f, @location(1) normal: vec3f, @location(2) uv: vec2f) -> SurfacePoint {{
    return SurfacePoint(params.view_projection * vec4f({world_position}, 1.0), position, normal, uv);
}}
"
    )
}

/// Returns the entry points `name` that draw `mesh`. `side` is as in [`Facing`].
fn format_mesh_fragment_stage(material: &Material, mesh: &Mesh, name: &str, side: Option<&str>) -> String {
    let pixel = "vec2f(point.clip_position.x, params.resolution.y - point.clip_position.y)";
    let color = mesh.format_color_call("point.position, point.normal, point.uv", pixel);
    let facing = Facing { is_front: "is_front_", mirror_arguments: "", side };
    match meshes::format_discard_test_after_culling(mesh, facing) {
        Some(test) => {
            let parameters = "point: SurfacePoint, @builtin(front_facing) is_front_: bool";
            let prologue = format!("    if {test} {{ discard; }}\n");
            format_fragment_entry_points(material, name, parameters, &prologue, &color)
        }
        None => format_fragment_entry_points(material, name, "point: SurfacePoint", "", &color),
    }
}

/// Returns the entry point `name`, which returns `color` sRGB-encoded, and `{name}_srgb`, which returns linear light.
fn format_fragment_entry_points(
    material: &Material,
    name: &str,
    parameters: &str,
    prologue: &str,
    color: &str,
) -> String {
    let format_entry_point = |suffix: &str, result: &str| {
        format!(
            "
@fragment
fn {name}{suffix}({parameters}) -> @location(0) vec4f {{
{prologue}    return {result};
}}
"
        )
    };
    let encoding_entry_point = format_entry_point("", &convert_to_srgb(material, color));
    let linear_entry_point = format_entry_point("_srgb", &convert_to_linear(material, color));
    encoding_entry_point + &linear_entry_point
}
