//! The JSON in the page, which its script reads as `effect`.

use std::collections::BTreeMap;

use effuse_plan::{ImageId, ImageKind, IndexVec, PassId, Plan, Program, Transfer};
use serde::Serialize;

use super::controls::{Control, Settings};
use crate::assets::{Asset, Shape, VideoConverter, is_cube};
use crate::collections::find_or_insert_index;
use crate::compilation::Compilation;
use crate::emit::blit::{self, BlitKind};
use crate::error::{Error, Result};
use crate::export::embed::{EmbeddedGeometry, EmbeddedMedia, embed_geometry, embed_media};
use crate::export::get_effect_name;
use crate::graph::{ColorSpace, Graph};
use crate::limits::MAX_PIXEL_ITERATION_COUNT;

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct PageData {
    name: String,
    help: Option<String>,
    /// The size in pixels, unless the page's address gives one.
    size: [u32; 2],
    /// The time of the first frame in seconds, unless the page's address gives one.
    time: f64,
    is_linear: bool,
    controls: Vec<Control>,
    variants: Vec<Variant>,
    /// The files of all variants, each once.
    files: Vec<EmbeddedMedia>,
    /// The file from which each of `files` was read, and how.
    #[serde(skip)]
    file_sources: Vec<(Asset, ImageKind)>,
    /// The meshes of all variants, each once.
    geometries: Vec<EmbeddedGeometry>,
    /// The shape of each of `geometries`.
    #[serde(skip)]
    shapes: Vec<Shape>,
    blit: BlitShader,
    /// The error to show when a shader has set the loop limit flag.
    loop_limit_message: String,
}

/// The plan for one combination of settings. `runtime/player.mjs` has the same type.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
struct Variant {
    settings: Settings,
    plan: Plan,
    images: IndexVec<ImageId, ImageSource>,
    /// For each mesh of each pass, an index into [`PageData::geometries`].
    geometry_indices: IndexVec<PassId, Vec<usize>>,
}

/// Where the page gets one of a plan's images.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
struct ImageSource {
    /// The parameter through which the user can choose another file.
    #[serde(rename = "param")]
    parameter: Option<String>,
    /// An index into [`PageData::files`]. `None` if it has no file, or if the plan does not read it.
    #[serde(rename = "file")]
    file_index: Option<usize>,
    /// Whether its texels are used without conversion.
    is_data: bool,
}

/// The shader that imports images, builds their mips, resizes feedback and presents a scene.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
struct BlitShader {
    modules: BTreeMap<Transfer, String>,
    vertex_entry_point: &'static str,
    /// By the name that the script uses.
    fragment_entry_points: BTreeMap<&'static str, &'static str>,
}

impl BlitShader {
    fn new() -> Self {
        let kinds = [
            ("importColor", BlitKind::ImportColor),
            ("importData", BlitKind::ImportData),
            // It handles even sizes too.
            ("downsample", BlitKind::DownsampleOdd),
            ("resize", BlitKind::Resize),
            ("present", BlitKind::Present),
        ];
        Self {
            modules: Transfer::ALL.map(|transfer| (transfer, blit::build_render_module(transfer))).into(),
            vertex_entry_point: blit::VERTEX_ENTRY_POINT,
            fragment_entry_points: kinds.map(|(name, kind)| (name, kind.get_entry_point())).into(),
        }
    }
}

impl PageData {
    /// Returns the data for `graph`, with no variant yet.
    pub fn new(graph: &Graph, controls: Vec<Control>) -> Self {
        Self {
            name: get_effect_name(graph),
            help: graph.help.clone(),
            size: graph.preview.get_size(),
            time: graph.preview.get_time(),
            is_linear: graph.color_space == ColorSpace::Linear,
            controls,
            variants: Vec::new(),
            files: Vec::new(),
            file_sources: Vec::new(),
            geometries: Vec::new(),
            shapes: Vec::new(),
            blit: BlitShader::new(),
            loop_limit_message: Error::loop_limit_exceeded(MAX_PIXEL_ITERATION_COUNT, "pixel").to_string(),
        }
    }

    /// Adds the plan of `compilation`, and embeds the assets that no earlier variant uses.
    pub fn add_variant(
        &mut self,
        settings: Settings,
        compilation: Compilation,
        convert_video: VideoConverter,
    ) -> Result<()> {
        let mut images = IndexVec::new();
        for image in compilation.plan.images.iter_indices() {
            images.push(self.add_image(&compilation, image, convert_video)?);
        }
        let mut geometry_indices = IndexVec::new();
        for pass in compilation.plan.passes.iter() {
            let meshes = pass.get_scene().into_iter().flat_map(|scene| scene.meshes.iter());
            let indices = meshes.map(|mesh| self.add_geometry(compilation.resolve_shape(&mesh.shape)));
            geometry_indices.push(indices.collect::<Result<_>>()?);
        }
        self.variants.push(Variant { settings, plan: remove_unused_code(compilation.plan), images, geometry_indices });
        Ok(())
    }

    fn add_image(
        &mut self,
        compilation: &Compilation,
        id: ImageId,
        convert_video: VideoConverter,
    ) -> Result<ImageSource> {
        let image = &compilation.plan.images[id];
        let used_kind = compilation.plan.find_image_kind(id);
        let mut source = ImageSource {
            parameter: image.parameter.clone(),
            file_index: None,
            is_data: used_kind.unwrap_or(image.kind) != ImageKind::Color,
        };
        if let (Some(file), Some(kind)) = (compilation.get_image_file(id), used_kind) {
            let index = find_or_insert_index(&mut self.file_sources, (file.clone(), kind));
            if index == self.files.len() {
                self.files.push(embed_media(file, kind, convert_video)?);
            }
            source.file_index = Some(index);
            source.is_data |= is_cube(&file.path);
        }
        Ok(source)
    }

    /// Returns the index of `shape` in `geometries`.
    fn add_geometry(&mut self, shape: Shape) -> Result<usize> {
        let index = find_or_insert_index(&mut self.shapes, shape);
        if index == self.geometries.len() {
            self.geometries.push(embed_geometry(&self.shapes[index])?);
        }
        Ok(index)
    }
}

/// Removes the program, which the page has as JavaScript, and the compute shaders, which it never runs.
fn remove_unused_code(mut plan: Plan) -> Plan {
    plan.program = Program::default();
    for pass in plan.passes.iter_mut() {
        pass.compute = None;
    }
    plan
}
