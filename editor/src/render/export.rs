//! Writes an image, a video or code for another engine, in the background.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};
use std::thread::JoinHandle;

use effuse::export::{Format, export_with_allowed_paths};
use effuse::fs::write_atomically;
use effuse::media::Sink;
use effuse::{Effect, Engine, Graph, Options, Progress, Shot};

use super::compile::bind_placeholder_images;
use super::error::{RenderError, RenderResult};
use super::gpu::RenderContext;
use crate::platform::threads::spawn_thread;

/// What an export writes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ExportKind {
    /// An image, an image sequence or a video.
    Frames(Shot),
    /// Source code for another engine.
    Code(Format),
}

/// A running export. Dropping it cancels the export, which leaves no partial file.
#[derive(Debug)]
pub struct ExportJob {
    pub path: PathBuf,
    status: Arc<ExportStatus>,
    thread: Option<JoinHandle<RenderResult<()>>>,
}

/// The state that the export thread shares with the UI thread.
#[derive(Debug, Default)]
struct ExportStatus {
    progress_permille: AtomicU32,
    is_canceled: AtomicBool,
}

impl ExportJob {
    /// Starts writing `path`. `allowed_paths` are the files outside the graph's directory that code may embed.
    pub fn start(
        context: &RenderContext,
        graph: Arc<Graph>,
        options: Options,
        kind: ExportKind,
        path: PathBuf,
        allowed_paths: Vec<PathBuf>,
    ) -> Self {
        let status = Arc::<ExportStatus>::default();
        let thread = spawn_thread("export", {
            let context = context.clone();
            let status = status.clone();
            let path = path.clone();
            move || match kind {
                ExportKind::Frames(shot) => {
                    write_frames(&context.get_background_engine()?, &graph, options, shot, &path, &status)
                }
                ExportKind::Code(format) => {
                    let code = export_with_allowed_paths(&graph, format, &options, &allowed_paths)?;
                    Ok(write_atomically(&path, code.as_bytes())?)
                }
            }
        });
        Self { path, status, thread: Some(thread) }
    }

    /// Returns the completed fraction, from 0 to 1.
    pub fn get_progress(&self) -> f32 {
        self.status.progress_permille.load(Relaxed) as f32 / 1000.0
    }

    /// Makes the export end with [`RenderError::Canceled`] after its current frame.
    pub fn cancel(&self) {
        self.status.is_canceled.store(true, Relaxed);
    }

    /// Returns the result once, after the export has ended.
    pub fn take_outcome(&mut self) -> Option<RenderResult<()>> {
        let thread = self.thread.take_if(|thread| thread.is_finished())?;
        Some(thread.join().unwrap_or(Err(RenderError::Panicked)))
    }
}

impl Drop for ExportJob {
    fn drop(&mut self) {
        self.cancel();
        if let Some(thread) = self.thread.take() {
            // The thread removes its temporary file. Its result is of no use after cancellation.
            thread.join().ok();
        }
    }
}

fn write_frames(
    engine: &Engine,
    graph: &Graph,
    options: Options,
    shot: Shot,
    path: &Path,
    status: &ExportStatus,
) -> RenderResult<()> {
    let shot = Shot { depth: Sink::depth(path)?, ..shot };
    let mut effect = Effect::with_options(engine, graph, options)?;
    let mut sink = Sink::new(path, &shot)?;
    bind_placeholder_images(&mut effect)?;
    effect.film(&shot, |progress| {
        if status.is_canceled.load(Relaxed) {
            return Err(RenderError::Canceled);
        }
        let permille = match progress {
            Progress::Leading { done, total } => 1000 * done / total,
            Progress::Frame(index, frame) => {
                sink.write(index, frame)?;
                1000 * (index + 1) / shot.frames
            }
        };
        status.progress_permille.store(permille as u32, Relaxed);
        Ok(())
    })?;
    Ok(sink.finish()?)
}
