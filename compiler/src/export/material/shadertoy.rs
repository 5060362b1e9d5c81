//! A GLSL file that defines `mainImage`. Its parameters are constants, since Shadertoy has no custom uniforms.

use super::comments::{describe_images, format_commented_line, format_heading};
use super::definitions::{Definitions, convert_to_srgb};
use super::images::{Image, Images};
use super::sampling::{TexelEncoding, TextureAccess, define_texture_reads};
use super::{Exporter, MaterialSource};
use crate::emit::dialect::{Dialect, FloatType};
use crate::emit::material::{Capabilities, ExportTarget, FrameExpressions, Material, MeshSupport, Uniform};
use crate::error::Result;

/// `iMouse` is 0 until the first click.
const POINTER_STATEMENTS: &str = "\
vec2 uv_ = iMouse.xy == vec2(0.0) ? vec2(0.5) : iMouse.xy / iResolution.xy;
return vec3(uv_, iMouse.z > 0.0);";

pub(super) struct Shadertoy;

impl ExportTarget for Shadertoy {
    fn get_dialect(&self) -> Dialect {
        Dialect::Glsl
    }

    fn get_capabilities(&self) -> Capabilities {
        Capabilities { mesh_support: MeshSupport::None, max_texture_count: 4, ..Capabilities::default() }
    }

    fn get_reserved_names(&self) -> &'static str {
        "st_assert"
    }

    fn get_frame_expressions(&self) -> FrameExpressions {
        FrameExpressions { time: "iTime", resolution: "iResolution", pointer: "pointer()" }
    }
}

impl Exporter for Shadertoy {
    fn format_file(&self, source: &MaterialSource) -> Result<String> {
        let &MaterialSource { graph, material, images, .. } = source;
        let mut usage = String::from("Paste it into the Image tab.\n");
        if !images.is_empty() {
            usage += "Leave each channel's VFlip on.\n";
            usage += &describe_images(images, get_channel_name);
        }

        let mut sections = vec![format_heading(graph, &usage)];
        if !material.uniforms.is_empty() {
            sections.push(material.uniforms.iter().map(declare_constant).collect());
        }
        sections.push(format_code(material, images));
        Ok(sections.join("\n"))
    }
}

fn get_channel_name(image: &Image) -> String {
    format!("iChannel{}", image.index)
}

fn declare_constant(uniform: &Uniform) -> String {
    let ty = Dialect::Glsl.get_vector_type(uniform.components.len());
    let value = Dialect::Glsl.format_floats(&uniform.components);
    format_commented_line(&format!("const {ty} {} = {value};", uniform.identifier), uniform)
}

fn format_code(material: &Material, images: &Images) -> String {
    let mut definitions = Definitions::new(material);
    definitions.define_function("pointer", &[], FloatType::Vec3, POINTER_STATEMENTS);
    define_texture_reads(&mut definitions, material, images, |image, _| {
        let encoding = TexelEncoding::from_linearity(image.is_float);
        // The user sets a channel's wrap mode by hand, and the shader cannot detect it.
        TextureAccess {
            has_requested_wrap: false,
            ..TextureAccess::from_glsl_sampler(&get_channel_name(image), "uv_", encoding)
        }
    });
    let shade_function = &material.shade_function;
    let color = convert_to_srgb(material, "shade(fragCoord)");
    definitions.prepend_to(&format!(
        "{shade_function}
void mainImage(out vec4 fragColor, in vec2 fragCoord) {{
    fragColor = {color};
}}
"
    ))
}
