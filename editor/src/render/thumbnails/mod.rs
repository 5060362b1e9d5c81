//! The thumbnails of the nodes that are in view.

mod renderer;

use std::collections::HashMap;
use std::time::{Duration, Instant};

use effuse::compiler::Probe;
use egui::Color32;

use self::renderer::{MAX_THUMBNAIL_COUNT, RenderedThumbnail, ThumbnailRenderer, ThumbnailRequest};
use super::gpu::{ConstantColor, DisplayTexture, RenderContext};
use super::preview::PreviewInputs;
use super::snapshot::Snapshot;
use super::worker::Worker;

/// The interval at which thumbnails follow a playing graph. It leaves most of the device's time to the preview.
const REFRESH_INTERVAL: Duration = Duration::from_millis(400);

/// Above this many textures, those of nodes that are out of view are freed.
const MAX_CACHED_THUMBNAIL_COUNT: usize = 4 * MAX_THUMBNAIL_COUNT;

#[derive(Debug)]
pub enum Thumbnail {
    Image(DisplayTexture),
    /// An output that is equal in every pixel, as numbers and as a color.
    Constant([f32; 4], Color32),
}

/// The UI thread's side of the thumbnails: those that have been rendered, and those that this frame asks for.
#[derive(Debug)]
pub struct NodeThumbnails {
    context: RenderContext,
    worker: Worker<ThumbnailRequest, (Probe, RenderedThumbnail)>,
    thumbnails: HashMap<Probe, Thumbnail>,
    requested_probes: Vec<Probe>,
    /// The time that the thumbnails show, in seconds.
    time: f64,
    /// When `time` was last set.
    refresh_time: Instant,
}

impl NodeThumbnails {
    pub fn start(context: &RenderContext) -> Self {
        let mut renderer = ThumbnailRenderer::new(context);
        Self {
            context: context.clone(),
            worker: Worker::start(context, "thumbnails", move |request, send_event| {
                renderer.run_step(request, send_event)
            }),
            thumbnails: HashMap::new(),
            requested_probes: Vec::new(),
            time: 0.0,
            refresh_time: Instant::now(),
        }
    }

    /// Returns the latest thumbnail of `probe`. Only the thumbnails that a frame requests are kept up to date.
    pub fn request_thumbnail(&mut self, probe: Probe) -> Option<&Thumbnail> {
        let thumbnail = self.thumbnails.get(&probe);
        if self.requested_probes.len() < MAX_THUMBNAIL_COUNT {
            self.requested_probes.push(probe);
        }
        thumbnail
    }

    pub fn is_idle(&self) -> bool {
        self.worker.is_idle()
    }

    /// Takes the thumbnails that have been rendered.
    pub fn receive_thumbnails(&mut self) {
        for (probe, rendered) in self.worker.receive_events() {
            let thumbnail = match rendered {
                RenderedThumbnail::Image(texture) => Thumbnail::Image(DisplayTexture::new(&self.context, &texture)),
                RenderedThumbnail::Constant(ConstantColor { value, color }) => Thumbnail::Constant(value, color),
            };
            self.thumbnails.insert(probe, thumbnail);
        }
    }

    /// Sends this frame's requests, for `snapshot` at the size and time of `preview`.
    ///
    /// While `is_preview_compiling`, it requests nothing, so that the preview has the processor.
    pub fn send_requests(
        &mut self,
        snapshot: Snapshot,
        preview: &PreviewInputs,
        is_playing: bool,
        is_preview_compiling: bool,
    ) {
        if !is_playing || self.refresh_time.elapsed() > REFRESH_INTERVAL {
            self.time = preview.time;
            self.refresh_time = Instant::now();
        }
        let mut probes = std::mem::take(&mut self.requested_probes);
        if self.thumbnails.len() > MAX_CACHED_THUMBNAIL_COUNT {
            self.thumbnails.retain(|probe, _| probes.contains(probe));
        }
        if is_preview_compiling {
            probes.clear();
        }
        self.worker.send_request(ThumbnailRequest { snapshot, preview_size: preview.size, time: self.time, probes });
    }
}
