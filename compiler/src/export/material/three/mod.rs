//! An ES module for three.js: the material as constants, followed by `three.js`, which creates materials from them.
//!
//! The shaders do not read the host's textures. They read copies that `three.js` renders, which are premultiplied, in
//! the graph's color space and mipmapped, like Effuse's own textures.
//!
//! The names of the constants, and the serialized names in this module's types, are those that `three.js` reads.

mod camera;
mod parts;

use effuse_plan::{ImageKind, WrapMode};
use serde::Serialize;

use self::camera::Camera;
use super::comments::{format_commented_line, format_heading};
use super::definitions::Definitions;
use super::images::{Image, Images};
use super::sampling::{TexelEncoding, TextureAccess, define_texture_reads};
use super::{Exporter, MaterialSource};
use crate::assets::VideoConverter;
use crate::emit::dialect::Dialect;
use crate::emit::material::{Capabilities, ExportTarget, Material, ViewIndex};
use crate::error::Result;
use crate::export::embed::{MEDIA_SCRIPT, embed_media, to_json};
use crate::graph::{ColorSpace, Graph};

const RUNTIME_SCRIPT: &str = include_str!("three.js");

const USAGE: &str = "\
createMaterial(values) gives a ShaderMaterial. Its uniforms are the defaults and the images below.
createScene(values) gives the whole effect, as a scene, a camera and the uniforms that its materials share.
values may set any uniform. An image is a THREE.Texture, and is the graph's own if omitted.
";

const BUILT_IN_DECLARATIONS: &str = "\
varying vec3 local_position_;
varying vec3 local_normal_;
varying vec2 local_uv_;
uniform float time;
uniform vec2 resolution;
uniform vec3 pointer;
uniform float side_;
";

/// The fragment shader that renders a copy. `transfer_` is 1 to encode as sRGB, and -1 to decode.
const COPY_SHADER: &str = "\
uniform highp sampler2D source_;
uniform float transfer_;
uniform bool flips_, unpremultiplies_, premultiplies_;
varying vec2 uv_;

void main() {
    vec2 point_ = vec2(uv_.x, flips_ ? 1.0 - uv_.y : uv_.y) * vec2(textureSize(source_, 0));
    vec4 c_ = texelFetch(source_, ivec2(point_), 0);
    c_ = clamp(mix(c_, vec4(0.0), isnan(c_)), -65504.0, 65504.0);
    if (unpremultiplies_) { c_ = unpremultiply_(c_); }
    if (transfer_ != 0.0) { c_ = transfer_ > 0.0 ? encode_srgb_(c_) : decode_srgb_(c_); }
    gl_FragColor = premultiplies_ ? premultiply_(c_) : c_;
}
";

pub(super) struct Three;

impl ExportTarget for Three {
    fn get_dialect(&self) -> Dialect {
        Dialect::Glsl
    }

    fn get_capabilities(&self) -> Capabilities {
        Capabilities { supports_cube_tables: true, ..Capabilities::default() }
    }

    fn get_reserved_names(&self) -> &'static str {
        "luminance place_position place_normal place_uv"
    }
}

impl Exporter for Three {
    fn format_file(&self, source: &MaterialSource) -> Result<String> {
        let &MaterialSource { graph, material, images, convert_video } = source;
        let heading = format_heading(graph, USAGE);
        let defaults = format_defaults(graph, material)?;
        let uniforms = declare_uniforms(material, images);
        let parts = parts::format_parts(material, &create_definitions(material, images))?;
        let view_projection = material.view_projection.filter(|_| !material.meshes.is_empty());
        let camera = to_json(&view_projection.as_ref().map(Camera::from_view_projection))?;
        let image_files = format_image_files(images, convert_video)?;
        let is_linear = material.color_space == ColorSpace::Linear;
        let copies = to_json(&list_copies(material, images))?;
        let copy_shader = Definitions::new(material).prepend_to(COPY_SHADER);
        Ok(format!(
            r#"{heading}
import * as THREE from "three";

const defaults = {{
{defaults}}};

const declarations = `
{BUILT_IN_DECLARATIONS}{uniforms}`;

// The meshes, then the 2D effect or the background.
const parts = [{parts}];

const view = {camera};

const pictures = {{
{image_files}}};

// The shaders read a copy of each image: premultiplied, in the graph's color space, and with mips.
const isLinearGraph = {is_linear};
const copies = {copies};
const copyShader = /* glsl */ `
{copy_shader}`;

{MEDIA_SCRIPT}
{RUNTIME_SCRIPT}"#
        ))
    }
}

/// Returns the properties of `defaults`, one on each line.
fn format_defaults(graph: &Graph, material: &Material) -> Result<String> {
    let time = graph.preview.get_time();
    let [width, height] = graph.preview.get_size();
    let mut lines = format!(
        "  time: {time}, // In seconds.
  resolution: [{width}, {height}], // The frame's size in pixels.
  pointer: [0.5, 0.5, 0], // u, v from the bottom, and 1 while pressed.
"
    );
    for uniform in &material.uniforms {
        let value = match &uniform.components[..] {
            [scalar] => to_json(scalar)?,
            vector => to_json(&vector)?,
        };
        lines += &format_commented_line(&format!("  {}: {value},", uniform.identifier), uniform);
    }
    Ok(lines)
}

fn declare_uniforms(material: &Material, images: &Images) -> String {
    let mut lines = String::new();
    for uniform in &material.uniforms {
        let ty = Dialect::Glsl.get_vector_type(uniform.components.len());
        lines += &format!("uniform {ty} {};\n", uniform.identifier);
    }
    for view in material.views.iter_indices() {
        lines += &format!("uniform sampler2D {};\n", get_copy_uniform(view));
    }
    for image in images.iter() {
        lines += &format!("uniform vec2 {};\n", get_size_uniform(image));
    }
    lines
}

fn get_copy_uniform(view: ViewIndex) -> String {
    format!("copy_{view}_")
}

fn get_size_uniform(image: &Image) -> String {
    format!("image_size_{}_", image.index)
}

fn create_definitions<'a>(material: &'a Material, images: &Images) -> Definitions<'a> {
    let mut definitions = Definitions::new(material);
    define_texture_reads(&mut definitions, material, images, |image, view| {
        let sampler = view.map(get_copy_uniform).unwrap_or_default();
        TextureAccess {
            size: get_size_uniform(image),
            ..TextureAccess::from_glsl_sampler(&sampler, "uv_", TexelEncoding::Converted)
        }
    });
    definitions
}

/// Returns one property for each of `images`, with the name of its size uniform and its embedded file.
fn format_image_files(images: &Images, convert_video: VideoConverter) -> Result<String> {
    let mut properties = String::new();
    for image in images.iter() {
        let kind = if image.is_color_table {
            ImageKind::ColorTable
        } else if image.is_color {
            ImageKind::Color
        } else {
            ImageKind::Data
        };
        let media = image.texture.file.as_ref().map(|file| embed_media(file, kind, convert_video)).transpose()?;
        let name = &image.texture.identifier;
        let size_uniform = get_size_uniform(image);
        let file = to_json(&media)?;
        properties += &format!("  {name}: {{\n    sizeUniform: \"{size_uniform}\",\n    file: {file},\n  }},\n");
    }
    Ok(properties)
}

/// An element of `copies`: the render target that holds one view of an image.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct TextureCopy<'a> {
    /// The uniform through which the host sets the source.
    #[serde(rename = "picture")]
    source_uniform: &'a str,
    /// The uniform through which the shaders read the copy.
    uniform: String,
    is_data: bool,
    wrap: WrapMode,
    #[serde(rename = "nearest")]
    is_nearest: bool,
}

fn list_copies<'a>(material: &Material, images: &'a Images) -> Vec<TextureCopy<'a>> {
    let mut copies = Vec::new();
    for (index, view) in material.views.iter_indexed() {
        let image = &images[view.texture];
        copies.push(TextureCopy {
            source_uniform: &image.texture.identifier,
            uniform: get_copy_uniform(index),
            is_data: view.is_data,
            wrap: image.sampler.wrap,
            is_nearest: image.sampler.is_nearest,
        });
    }
    copies
}
