//! Keeps an effect compiled for the requested snapshot, and lets its `Playback` render it.

use effuse::Effect;
use effuse::compiler::{Inspection, Probe};
use effuse::gpu::LiveEditing;

use super::draft::DraftScale;
use super::output::StepOutput;
use super::playback::Playback;
use super::protocol::{PassReport, PreviewEvent, PreviewInputs, PreviewRequest};
use crate::render::compile::{bind_placeholder_images, create_live_options};
use crate::render::error::{RenderError, RenderResult};
use crate::render::gpu::{DisplayPipelines, RenderContext};
use crate::render::snapshot::Snapshot;
use crate::render::worker::StepOutcome;

/// Everything that a compile depends on.
#[derive(PartialEq)]
struct Source {
    snapshot: Snapshot,
    probe: Option<Probe>,
}

/// The result of the last source. `PreviewRenderer::update_source` makes every transition.
#[derive(Default)]
enum CompileState {
    /// No request has arrived.
    #[default]
    Initial,
    /// `playback` renders `source`.
    Compiled { source: Source, playback: Playback },
    /// `source` has errors. The last effect that compiled, if any, keeps playing.
    Failed { source: Source, fallback: Option<Playback> },
}

pub struct PreviewRenderer {
    context: RenderContext,
    display_pipelines: Option<DisplayPipelines>,
    draft_scale: DraftScale,
    state: CompileState,
    /// Whether the last diagnostics came from rendering, so that another size or value may resolve them.
    has_render_error: bool,
}

impl PreviewRenderer {
    pub fn new(context: &RenderContext) -> Self {
        Self {
            context: context.clone(),
            display_pipelines: None,
            draft_scale: DraftScale::default(),
            state: CompileState::Initial,
            has_render_error: false,
        }
    }

    /// Follows a change of the source and then renders, in one step, so that continuous edits still produce frames.
    pub fn run_step(&mut self, request: &PreviewRequest, send_event: &dyn Fn(PreviewEvent)) -> StepOutcome {
        let PreviewInputs { snapshot, probe, .. } = &request.inputs;
        let source = Source { snapshot: snapshot.clone(), probe: probe.clone() };
        let is_new_source = self.state.get_source() != Some(&source);
        if is_new_source {
            self.update_source(source, send_event);
        }
        let outcome = self.run_playback_step(request, send_event).unwrap_or_else(|error| {
            self.has_render_error = true;
            report_error(error, send_event);
            StepOutcome::Complete
        });
        if is_new_source {
            send_event(PreviewEvent::SnapshotProcessed(snapshot.clone()));
        }
        outcome
    }

    fn update_source(&mut self, source: Source, send_event: &dyn Fn(PreviewEvent)) {
        let previous = match std::mem::take(&mut self.state) {
            CompileState::Initial => None,
            CompileState::Failed { fallback, .. } => fallback,
            CompileState::Compiled { source: previous_source, mut playback } => {
                if previous_source.probe == source.probe && playback.try_update_literals(&source.snapshot) {
                    self.state = CompileState::Compiled { source, playback };
                    return;
                }
                Some(playback)
            }
        };
        self.has_render_error = false;
        self.state = match self.compile_source(&source, previous.as_ref(), send_event) {
            Ok(playback) => CompileState::Compiled { source, playback },
            Err(error) => {
                report_error(error, send_event);
                CompileState::Failed { source, fallback: previous }
            }
        };
    }

    /// Compiles `source` once, for its types, its input files and its effect, which reuses the images of `previous`.
    fn compile_source(
        &self,
        Source { snapshot, probe }: &Source,
        previous: Option<&Playback>,
        send_event: &dyn Fn(PreviewEvent),
    ) -> RenderResult<Playback> {
        send_event(PreviewEvent::CompileStarted);
        let engine = self.context.get_preview_engine()?;
        let options =
            create_live_options(&engine, snapshot, probe.clone()).with_output_types(true).with_required_defaults(true);
        let Inspection { compilation, types, files, .. } = effuse::compiler::inspect_graph(&snapshot.graph, &options);
        send_event(PreviewEvent::Inspected { output_types: types, input_files: files });

        let mut effect = Effect::from_compilation(&engine, &snapshot.graph, options, compilation?)?;
        if let Some(previous_effect) = previous.and_then(|playback| playback.get_effect_in_epoch(snapshot.file_epoch)) {
            effect.share_images_of(previous_effect);
        }
        bind_placeholder_images(&mut effect)?;
        send_event(PreviewEvent::Diagnostics(Vec::new()));
        send_event(PreviewEvent::Passes(Box::new(PassReport { plan: effect.plan().clone(), times: Vec::new() })));
        Ok(Playback::new(&self.context, effect, snapshot.file_epoch))
    }

    fn run_playback_step(
        &mut self,
        request: &PreviewRequest,
        send_event: &dyn Fn(PreviewEvent),
    ) -> RenderResult<StepOutcome> {
        let is_compiled = matches!(self.state, CompileState::Compiled { .. });
        let Some(playback) = self.state.get_playback_mut() else { return Ok(StepOutcome::Complete) };
        let was_frame_complete = playback.is_frame_complete(&request.inputs);
        let pipelines = DisplayPipelines::get_or_create(&mut self.display_pipelines, &self.context)?;
        let output = StepOutput { request, context: &self.context, pipelines, send_event };
        let outcome = playback.run_step(&output, &mut self.draft_scale)?;
        if is_compiled && !was_frame_complete && self.has_render_error {
            self.has_render_error = false;
            send_event(PreviewEvent::Diagnostics(Vec::new()));
        }
        Ok(outcome)
    }
}

impl CompileState {
    fn get_source(&self) -> Option<&Source> {
        match self {
            Self::Initial => None,
            Self::Compiled { source, .. } | Self::Failed { source, .. } => Some(source),
        }
    }

    fn get_playback_mut(&mut self) -> Option<&mut Playback> {
        match self {
            Self::Initial => None,
            Self::Compiled { playback, .. } => Some(playback),
            Self::Failed { fallback, .. } => fallback.as_mut(),
        }
    }
}

fn report_error(error: RenderError, send_event: &dyn Fn(PreviewEvent)) {
    // The preview is canceled only when the editor closes.
    if let RenderError::Engine(error) = error {
        send_event(PreviewEvent::Diagnostics(error.into_diagnostics()));
    }
}
