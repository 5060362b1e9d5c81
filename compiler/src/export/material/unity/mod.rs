//! A shader for Unity's Universal Render Pipeline, for projects in either color space.
//!
//! [`shader_lab`] writes the properties and the render states, [`hlsl`] the program, and [`import`] predicts what
//! Unity's default texture import does to a file.

mod hlsl;
mod import;
mod shader_lab;

use super::comments::{describe_images, format_heading};
use super::{Exporter, MaterialSource, meshes};
use crate::emit::dialect::Dialect;
use crate::emit::material::{Capabilities, ExportTarget, FrameExpressions, MeshSupport, Uniform};
use crate::error::Result;
use crate::graph::Type;

pub(super) struct Unity;

impl ExportTarget for Unity {
    fn get_dialect(&self) -> Dialect {
        Dialect::Hlsl
    }

    fn get_capabilities(&self) -> Capabilities {
        Capabilities { mesh_support: MeshSupport::SameDepthState, ..Capabilities::default() }
    }

    fn get_reserved_names(&self) -> &'static str {
        "_Clock _Resolution _Pointer _Mesh _Srgb _DataSrgb _Time _SinTime _CosTime _TimeParameters _LastTimeParameters \
         _ScreenParams _ScaledScreenParams _ScreenSize _ProjectionParams _WorldSpaceCameraPos _GlobalMipBias \
         _ScaleBias _FrustumPlanes _MainLightColor _MainLightPosition _AdditionalLightsCount _AdditionalLightsColor \
         _SubtractiveShadowColor _GlossyEnvironmentColor _ViewMatrix _ProjMatrix _ViewProjMatrix _InvViewMatrix \
         _InvProjMatrix _InvProjParam"
    }

    /// Converts `wave_size` to `_WaveSize`.
    fn apply_naming_convention(&self, name: &str) -> String {
        let mut identifier = String::from("_");
        for word in name.split('_') {
            let mut characters = word.chars();
            identifier.extend(characters.next().map(|initial| initial.to_ascii_uppercase()));
            identifier.extend(characters);
        }
        identifier
    }

    fn format_uniform(&self, uniform: &Uniform) -> String {
        match uniform.ty {
            Type::Color => format!("to_stored_color_({})", uniform.identifier),
            _ => uniform.identifier.clone(),
        }
    }

    fn get_frame_expressions(&self) -> FrameExpressions {
        FrameExpressions { time: "(_Time.y + _Clock)", resolution: "_Resolution", pointer: "_Pointer" }
    }
}

impl Exporter for Unity {
    fn format_file(&self, source: &MaterialSource) -> Result<String> {
        let &MaterialSource { graph, material, images, .. } = source;
        let mut usage = String::from("For the Universal Render Pipeline.\n");
        if material.meshes.is_empty() {
            usage += "Use it in a material on a quad, and set Resolution to the frame's size in pixels.\n";
        } else {
            usage += &meshes::describe_usage(material, "Mesh");
        }
        usage += &describe_images(images, |image| image.texture.identifier.clone());

        let heading = format_heading(graph, &usage);
        let program = hlsl::format_program(material, images);
        let shader = shader_lab::format_shader(graph, material, images, &program);
        Ok(format!("{heading}\n{shader}"))
    }
}
