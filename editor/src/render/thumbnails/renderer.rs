//! The worker of the nodes' thumbnails. It keeps one effect for each, compiled with that node as the output.

use std::collections::HashMap;
use std::time::Instant;

use effuse::compiler::Probe;
use effuse::gpu::{LiveEditing, OffscreenTarget};
use effuse::{Depth, Effect, wgpu};

use crate::render::compile::{bind_placeholder_images, create_live_options};
use crate::render::error::RenderResult;
use crate::render::gpu::{ConstantColor, DisplayPipelines, PacedEffect, PacedEncoder, RenderContext};
use crate::render::snapshot::Snapshot;
use crate::render::worker::StepOutcome;

/// The maximum number of thumbnails that are kept up to date. Further nodes in view have none.
pub const MAX_THUMBNAIL_COUNT: usize = 96;

const RENDER_SIZE: [u32; 2] = [256, 144];
/// A thumbnail is smaller than `RENDER_SIZE` by this factor, so that fine patterns do not alias.
const SUPERSAMPLING_FACTOR: u32 = 2;

/// A second frame size, with another aspect ratio, that reveals whether a constant output depends on the size.
const COMPARISON_SIZE: [u32; 2] = [3, 2];

/// The latest time that is shown of an output with feedback, which has to simulate every earlier frame.
const MAX_WARM_UP_SECONDS: f64 = 0.5;

#[derive(Clone, Debug, PartialEq)]
pub struct ThumbnailRequest {
    pub snapshot: Snapshot,
    pub preview_size: [u32; 2],
    /// In seconds.
    pub time: f64,
    pub probes: Vec<Probe>,
}

#[derive(Debug)]
pub enum RenderedThumbnail {
    /// A texture on the window's device.
    Image(wgpu::Texture),
    Constant(ConstantColor),
}

pub struct ThumbnailRenderer {
    context: RenderContext,
    display_pipelines: Option<DisplayPipelines>,
    entries: HashMap<Probe, ThumbnailEntry>,
}

/// The effect of a thumbnail, and the request that it was last rendered for.
struct ThumbnailEntry {
    /// `None` if it did not compile.
    paced: Option<PacedEffect>,
    snapshot: Snapshot,
    preview_size: [u32; 2],
    time: f64,
    render_time: Instant,
}

impl ThumbnailEntry {
    fn is_stale(&self, request: &ThumbnailRequest) -> bool {
        let has_advanced =
            |effect: &Effect| effect.is_animated() && limit_time(effect, self.time) != limit_time(effect, request.time);
        self.snapshot != request.snapshot
            || self.preview_size != request.preview_size
            || self.paced.as_ref().is_some_and(|paced| has_advanced(&paced.effect))
    }
}

impl ThumbnailRenderer {
    pub fn new(context: &RenderContext) -> Self {
        Self { context: context.clone(), display_pipelines: None, entries: HashMap::new() }
    }

    /// Renders the stale thumbnail that has waited longest.
    pub fn run_step(
        &mut self,
        request: &ThumbnailRequest,
        send_event: &dyn Fn((Probe, RenderedThumbnail)),
    ) -> StepOutcome {
        if self.entries.len() > MAX_THUMBNAIL_COUNT {
            self.entries.retain(|probe, _| request.probes.contains(probe));
        }
        let stale_probes =
            request.probes.iter().filter(|probe| self.entries.get(probe).is_none_or(|entry| entry.is_stale(request)));
        let Some(probe) = stale_probes.min_by_key(|probe| self.entries.get(probe).map(|entry| entry.render_time))
        else {
            return StepOutcome::Complete;
        };
        // After an error the previous thumbnail stays. The preview reports the graph's diagnostics.
        let mut paced = self.update_effect(&request.snapshot, probe).ok();
        if let Some(paced) = &mut paced
            && let Ok(thumbnail) = self.render_thumbnail(paced, request)
        {
            send_event((probe.clone(), thumbnail));
        }
        let entry = ThumbnailEntry {
            paced,
            snapshot: request.snapshot.clone(),
            preview_size: request.preview_size,
            time: request.time,
            render_time: Instant::now(),
        };
        self.entries.insert(probe.clone(), entry);
        StepOutcome::Pending
    }

    /// Removes the entry of `probe`, and returns an effect for `snapshot`. It compiles only if more than literals differ.
    fn update_effect(&mut self, snapshot: &Snapshot, probe: &Probe) -> RenderResult<PacedEffect> {
        let mut previous = None;
        if let Some(entry) = self.entries.remove(probe)
            && let Some(mut paced) = entry.paced
            && entry.snapshot.file_epoch == snapshot.file_epoch
        {
            if entry.snapshot == *snapshot || paced.effect.try_update_literals(&snapshot.graph) {
                return Ok(paced);
            }
            previous = Some(paced.effect);
        }
        let engine = self.context.get_preview_engine()?;
        let options = create_live_options(&engine, snapshot, Some(probe.clone()));
        let mut effect = Effect::with_options(&engine, &snapshot.graph, options)?;
        if let Some(other) = previous.as_ref().or_else(|| self.find_latest_effect(snapshot.file_epoch)) {
            effect.share_images_of(other);
        }
        bind_placeholder_images(&mut effect)?;
        Ok(PacedEffect::new(&self.context, effect))
    }

    /// Returns the most recently rendered effect that read its files in `file_epoch`.
    fn find_latest_effect(&self, file_epoch: u64) -> Option<&Effect> {
        let entries =
            self.entries.values().filter(|entry| entry.snapshot.file_epoch == file_epoch && entry.paced.is_some());
        let latest = entries.max_by_key(|entry| entry.render_time)?;
        Some(&latest.paced.as_ref()?.effect)
    }

    fn render_thumbnail(
        &mut self,
        paced: &mut PacedEffect,
        request: &ThumbnailRequest,
    ) -> RenderResult<RenderedThumbnail> {
        let time = limit_time(&paced.effect, request.time);
        let color_space = request.snapshot.graph.color_space;
        let pipelines = DisplayPipelines::get_or_create(&mut self.display_pipelines, &self.context)?;
        let target = OffscreenTarget::new(paced.effect.get_engine(), RENDER_SIZE, Depth::Float)?;
        let mut encoder = PacedEncoder::new(&self.context, paced);
        encoder.record_from_start(&target, time)?;
        let commands = encoder.get_command_encoder();
        let summary = pipelines.record_summary(commands, &target, color_space)?;
        let texture = pipelines.record_value_conversion(commands, &target, &summary, SUPERSAMPLING_FACTOR)?;
        encoder.finish()?;
        let Some(mut constant) = summary.read_constant()? else {
            return Ok(RenderedThumbnail::Image(texture.finish(&self.context)?));
        };

        // A constant is shown as numbers. If they depend on the frame size, they must be those of the preview.
        let has_feedback = paced.effect.plan().has_feedback();
        let mut evaluate_constant = |size| -> RenderResult<Option<ConstantColor>> {
            let target = OffscreenTarget::new(paced.effect.get_engine(), size, Depth::Float)?;
            let mut encoder = PacedEncoder::new(&self.context, paced);
            encoder.record_from_start(&target, time)?;
            let summary = pipelines.record_summary(encoder.get_command_encoder(), &target, color_space)?;
            encoder.finish()?;
            Ok(summary.read_constant()?)
        };
        if !has_feedback && evaluate_constant(COMPARISON_SIZE)? != Some(constant) {
            constant = evaluate_constant(request.preview_size)?.unwrap_or(constant);
        }
        Ok(RenderedThumbnail::Constant(constant))
    }
}

/// Returns the time at which `effect` is shown when the preview is at `time`.
fn limit_time(effect: &Effect, time: f64) -> f64 {
    if effect.plan().has_feedback() { time.min(MAX_WARM_UP_SECONDS) } else { time }
}
