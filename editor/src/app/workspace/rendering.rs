//! The requests that a workspace sends to the render threads, and the events that it receives from them.

use std::path::PathBuf;
use std::time::Duration;

use effuse::edit::{GraphDiff, diff_graphs};
use effuse::gpu::OffscreenTarget;
use effuse::{Diagnostic, Graph};
use egui::Ui;

use crate::model::action::Action;
use crate::model::session::{OutputTypes, Session};
use crate::render::{
    DisplayTexture, FrameInfo, NodeThumbnails, PreviewEvent, PreviewFrame, PreviewInputs, PreviewRequest,
    PreviewWorker, RenderContext, Snapshot, start_preview_worker,
};
use crate::view::panels::passes::PassList;
use crate::view::panels::preview::Preview;
use crate::view::panels::timeline::Timeline;

/// The maximum number of seconds by which one frame of the UI advances the time.
const MAX_TIME_STEP: f32 = 0.1;
/// The time stops while feedback, which cannot skip frames, is this many seconds behind it.
const MAX_FEEDBACK_LAG: f64 = 0.1;
/// The preview says that feedback is behind if it is by more than this many seconds.
const MIN_REPORTED_FEEDBACK_LAG: f64 = 0.5;
/// The maximum interval between frames of the UI during playback.
const PLAYBACK_REPAINT_INTERVAL: Duration = Duration::from_millis(16);

/// The render threads of a workspace, and the panels that show their results.
#[derive(Debug)]
pub struct Rendering {
    pub preview: Preview,
    pub timeline: Timeline,
    pub passes: PassList,
    pub thumbnails: NodeThumbnails,
    context: RenderContext,
    preview_worker: PreviewWorker,
    /// The latest snapshot that was sent to the preview.
    snapshot: Snapshot,
    /// The revision of the document with which `snapshot` was last compared.
    revision: u64,
    /// The latest snapshot that the preview has processed. The thumbnails use it, so that the preview has priority.
    processed_snapshot: Option<Snapshot>,
    /// The frame that the preview panel shows.
    frame: Option<(FrameInfo, OffscreenTarget)>,
    /// Whether a new effect has yet to produce its first frame.
    is_compiling: bool,
    /// Whether the current drag has changed the graph.
    is_dragging_value: bool,
    compilation_count: u64,
    frame_count: u64,
}

/// What the compiler has reported in one frame. `None` means unchanged.
#[derive(Debug, Default)]
pub struct CompilerResults {
    pub output_types: Option<OutputTypes>,
    pub input_files: Option<Vec<PathBuf>>,
    pub diagnostics: Option<Vec<Diagnostic>>,
}

impl Rendering {
    pub fn new(context: &RenderContext, session: &Session) -> Self {
        let document = session.get_document();
        Self {
            preview: Preview::default(),
            timeline: Timeline::new(document.get_graph().preview.get_time()),
            passes: PassList::default(),
            thumbnails: NodeThumbnails::start(context),
            context: context.clone(),
            preview_worker: start_preview_worker(context),
            snapshot: take_snapshot(session),
            revision: document.get_revision(),
            processed_snapshot: None,
            frame: None,
            is_compiling: true,
            is_dragging_value: false,
            compilation_count: 0,
            frame_count: 0,
        }
    }

    /// Returns whether the preview and the thumbnails are up to date with the document.
    pub fn is_idle(&self, session: &Session) -> bool {
        self.preview_worker.is_idle()
            && self.thumbnails.is_idle()
            && self.revision == session.get_document().get_revision()
    }

    pub fn get_compilation_count(&self) -> u64 {
        self.compilation_count
    }

    pub fn get_frame_count(&self) -> u64 {
        self.frame_count
    }

    pub fn get_frame_target(&self) -> Option<&OffscreenTarget> {
        self.frame.as_ref().map(|(_, target)| target)
    }

    /// Takes in the workers' results. It precedes drawing.
    pub fn receive_events(&mut self, session: &Session) -> CompilerResults {
        self.thumbnails.receive_thumbnails();
        let mut results = CompilerResults::default();
        for event in self.preview_worker.receive_events() {
            match event {
                PreviewEvent::CompileStarted => {
                    self.is_compiling = true;
                    self.compilation_count += 1;
                }
                PreviewEvent::Inspected { output_types, input_files } => {
                    results.output_types = Some(output_types);
                    results.input_files = Some(input_files);
                }
                PreviewEvent::Diagnostics(diagnostics) => {
                    // A new, empty graph has no output, which is not worth reporting.
                    let is_blank = self.frame.is_none() && **session.get_document().get_graph() == Graph::default();
                    results.diagnostics = Some(if is_blank { Vec::new() } else { diagnostics });
                }
                PreviewEvent::Frame(frame) => {
                    let PreviewFrame { display_texture, target, info } = *frame;
                    self.preview.texture = Some(DisplayTexture::new(&self.context, &display_texture));
                    self.frame = Some((info, target));
                    self.frame_count += 1;
                }
                PreviewEvent::SnapshotProcessed(snapshot) => {
                    self.is_compiling = false;
                    self.processed_snapshot = Some(snapshot);
                }
                PreviewEvent::Pixel(pixel) => self.preview.pixel = Some(pixel),
                PreviewEvent::Passes(report) => self.passes.set_report(*report),
            }
        }
        results
    }

    pub fn show_preview(&mut self, ui: &mut Ui, session: &Session) -> Vec<Action> {
        let lag = self.get_feedback_lag();
        let status = if self.is_compiling {
            Some("Compiling…".to_owned())
        } else if lag > MIN_REPORTED_FEEDBACK_LAG {
            Some(format!("Feedback is {lag:.1} s behind"))
        } else {
            None
        };
        self.preview.show(ui, session, status)
    }

    /// Advances the time, and tells the workers what to render. It follows the application of the frame's actions.
    pub fn send_requests(&mut self, ctx: &egui::Context, session: &Session, are_passes_visible: bool) {
        let is_playing = self.timeline.is_playing && self.frame.as_ref().is_some_and(|(info, _)| info.is_animated);
        if is_playing && self.get_feedback_lag() < MAX_FEEDBACK_LAG {
            self.timeline.time += f64::from(ctx.input(|input| input.unstable_dt).min(MAX_TIME_STEP));
            // Each rendered frame requests a repaint. This covers the steps that are too short for a frame of feedback.
            ctx.request_repaint_after(PLAYBACK_REPAINT_INTERVAL);
        }
        let has_graph_changed = self.update_snapshot(session);
        self.is_dragging_value = (self.is_dragging_value || has_graph_changed) && ctx.dragged_id().is_some();

        let inputs = PreviewInputs {
            snapshot: self.snapshot.clone(),
            probe: session.get_probe().cloned(),
            size: self.preview.get_frame_size(session),
            time: self.timeline.time,
            pointer: self.preview.pointer,
            is_changing: is_playing || self.is_dragging_value || self.timeline.is_scrubbing,
        };
        let thumbnail_snapshot = self.processed_snapshot.as_ref().unwrap_or(&self.snapshot).clone();
        self.thumbnails.send_requests(thumbnail_snapshot, &inputs, is_playing, self.is_compiling);
        self.preview_worker.send_request(PreviewRequest {
            inputs,
            display: self.preview.display,
            hovered_uv: self.preview.hovered_uv,
            needs_pass_times: are_passes_visible,
        });
    }

    /// Takes a new snapshot, unless the edits to `session` cannot affect a frame. Returns whether the graph changed.
    fn update_snapshot(&mut self, session: &Session) -> bool {
        let document = session.get_document();
        let has_graph_changed = self.revision != document.get_revision()
            && diff_graphs(&self.snapshot.graph, document.get_graph()) != GraphDiff::Cosmetic;
        self.revision = document.get_revision();
        if has_graph_changed || self.snapshot.file_epoch != session.get_file_epoch() {
            self.snapshot = take_snapshot(session);
        }
        has_graph_changed
    }

    /// Returns how far feedback is behind the timeline, in seconds.
    fn get_feedback_lag(&self) -> f64 {
        match &self.frame {
            Some((info, _)) if info.has_feedback => self.timeline.time - info.time,
            _ => 0.0,
        }
    }
}

fn take_snapshot(session: &Session) -> Snapshot {
    Snapshot {
        graph: session.get_document().get_graph().clone(),
        catalog: session.get_catalog().clone(),
        file_epoch: session.get_file_epoch(),
    }
}
