//! The thumbnails of the gallery's graphs.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use effuse::gpu::OffscreenTarget;
use effuse::{Catalog, Depth, Effect, Options, wgpu};

use super::compile::bind_placeholder_images;
use super::error::RenderResult;
use super::gpu::{DisplayPipelines, DisplayTexture, FrameConversion, PacedEffect, PacedEncoder, RenderContext};
use super::worker::{StepOutcome, Worker};

const THUMBNAIL_SIZE: [u32; 2] = [480, 270];

/// The latest time that is shown of a graph with feedback, which has to simulate every earlier frame.
const MAX_WARM_UP_SECONDS: f64 = 3.0;

/// Renders each requested graph once, at its preview time.
#[derive(Debug)]
pub struct GalleryThumbnails {
    context: RenderContext,
    worker: Worker<Vec<PathBuf>, (PathBuf, wgpu::Texture)>,
    textures: HashMap<PathBuf, DisplayTexture>,
}

impl GalleryThumbnails {
    pub fn start(context: &RenderContext, catalog: &Catalog) -> Self {
        let worker_context = context.clone();
        let catalog = catalog.clone();
        let mut display = None;
        let mut attempted_paths = HashSet::new();
        let worker = Worker::start(context, "gallery", move |paths: &Vec<PathBuf>, send_event| {
            let Some(path) = paths.iter().find(|&path| !attempted_paths.contains(path)) else {
                return StepOutcome::Complete;
            };
            attempted_paths.insert(path.clone());
            // An invalid or missing file has no thumbnail. Its error is shown when it is opened.
            if let Ok(texture) = render_thumbnail(&worker_context, &mut display, &catalog, path) {
                send_event((path.clone(), texture));
            }
            StepOutcome::Pending
        });
        Self { context: context.clone(), worker, textures: HashMap::new() }
    }

    /// Requests the thumbnails of `paths`, in order, and receives those that have been rendered.
    pub fn request_thumbnails(&mut self, paths: Vec<PathBuf>) {
        self.worker.send_request(paths);
        for (path, texture) in self.worker.receive_events() {
            self.textures.insert(path, DisplayTexture::new(&self.context, &texture));
        }
    }

    pub fn get_thumbnail(&self, path: &Path) -> Option<&DisplayTexture> {
        self.textures.get(path)
    }
}

fn render_thumbnail(
    context: &RenderContext,
    display: &mut Option<DisplayPipelines>,
    catalog: &Catalog,
    path: &Path,
) -> RenderResult<wgpu::Texture> {
    let graph = effuse::open(path)?;
    let engine = context.get_preview_engine()?;
    let mut effect = Effect::with_options(&engine, &graph, Options::from_catalog(catalog.clone()))?;
    bind_placeholder_images(&mut effect)?;
    let mut time = graph.preview.get_time();
    if effect.plan().has_feedback() {
        time = time.min(MAX_WARM_UP_SECONDS);
    }

    let display = DisplayPipelines::get_or_create(display, context)?;
    let target = OffscreenTarget::new(&engine, THUMBNAIL_SIZE, Depth::Byte)?;
    let conversion = FrameConversion::new(context, THUMBNAIL_SIZE, THUMBNAIL_SIZE[0], None);
    let mut effect = PacedEffect::new(context, effect);
    let mut encoder = PacedEncoder::new(context, &mut effect);
    encoder.record_from_start(&target, time)?;
    let texture = display.record_frame_conversion(encoder.get_command_encoder(), &target, conversion)?;
    encoder.finish()?;
    Ok(texture.finish(context)?)
}
