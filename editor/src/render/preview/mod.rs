//! The preview's worker, which renders the open graph and reports its diagnostics, types and passes.
//!
//! `renderer` is the state machine of compilation. Its states hold a `playback`, which is the state machine of one
//! effect's frames.

mod draft;
mod feedback;
mod output;
mod playback;
mod protocol;
mod renderer;

pub use protocol::{
    DisplayOptions, FrameInfo, PassReport, PixelSample, Pointer, PreviewEvent, PreviewFrame, PreviewInputs,
    PreviewRequest,
};

use self::renderer::PreviewRenderer;
use super::gpu::RenderContext;
use super::worker::Worker;

pub type PreviewWorker = Worker<PreviewRequest, PreviewEvent>;

pub fn start_preview_worker(context: &RenderContext) -> PreviewWorker {
    let mut renderer = PreviewRenderer::new(context);
    Worker::start(context, "preview", move |request, send_event| renderer.run_step(request, send_event))
}
