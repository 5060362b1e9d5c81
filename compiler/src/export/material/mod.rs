//! The formats that are a material: one pass, in another engine's shading language.
//!
//! `emit::material` prints the graph's functions. Each engine's module adds its declarations and entry points, and
//! shares the rest: [`definitions`] and [`sampling`] define the functions that the graph's code calls, [`meshes`]
//! selects and culls a scene's meshes, and [`comments`] writes the instructions for the user.

mod comments;
mod definitions;
mod godot;
mod images;
mod meshes;
mod sampling;
mod shadertoy;
mod three;
mod unity;
mod wgsl;

use self::images::Images;
use super::format::Format;
use crate::assets::VideoConverter;
use crate::emit::material::{ExportTarget, Material};
use crate::error::Result;
use crate::graph::Graph;
use crate::options::{DeviceProfile, Options, OutputMode, Transform};
use crate::pipeline::build_material;

/// Writes the file of one engine.
pub(super) trait Exporter: ExportTarget {
    fn format_file(&self, source: &MaterialSource) -> Result<String>;
}

/// Everything from which an [`Exporter`] writes its file.
pub(super) struct MaterialSource<'a> {
    graph: &'a Graph,
    material: &'a Material,
    images: &'a Images<'a>,
    convert_video: VideoConverter,
}

/// Returns `None` if `format` is not a material.
pub(super) fn find_exporter(format: Format) -> Option<&'static dyn Exporter> {
    match format {
        Format::Web => None,
        Format::Three => Some(&three::Three),
        Format::Shadertoy => Some(&shadertoy::Shadertoy),
        Format::Godot => Some(&godot::Godot),
        Format::Unity => Some(&unity::Unity),
        Format::Wgsl => Some(&wgsl::Wgsl),
    }
}

pub(super) fn export_material(
    graph: &Graph,
    options: &Options,
    exporter: &dyn Exporter,
    convert_video: VideoConverter,
) -> Result<String> {
    let material = compile_for_target(graph, options, exporter)?;
    let images = images::inspect_images(&material)?;
    exporter.format_file(&MaterialSource { graph, material: &material, images: &images, convert_video })
}

/// Compiles `graph` with only the transforms that help it fit into one pass, so that the code stays readable.
///
/// The engine computes the mip levels, unless a small filter fits only with analytic derivatives.
pub(super) fn compile_for_target(graph: &Graph, options: &Options, target: &dyn ExportTarget) -> Result<Material> {
    let compile_with = |transforms: &[Transform]| {
        let mut options = options.clone().with_device(DeviceProfile::default()).with_output_mode(OutputMode::Material);
        options.without.extend(Transform::ALL.into_iter().filter(|transform| !transforms.contains(transform)));
        build_material(graph, &options, target)
    };
    compile_with(&[Transform::Recompute])
        .or_else(|_| compile_with(&[Transform::Recompute, Transform::AnalyticDerivatives]))
}
