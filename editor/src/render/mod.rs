//! Compiles and renders on worker threads, so that the UI thread never waits for either.
//!
//! The UI thread sends each `Worker` its latest request and receives events. There is one worker for the preview, one
//! for the thumbnails of nodes and one for those of the gallery. An export has a thread of its own.
//!
//! The images that they produce are textures, which egui draws directly. `gpu` explains how the workers share the
//! window's device without delaying its frames.

mod compile;
mod error;
mod export;
mod gallery;
mod gpu;
mod preview;
mod snapshot;
mod thumbnails;
mod worker;

pub use error::RenderError;
pub use export::{ExportJob, ExportKind};
pub use gallery::GalleryThumbnails;
pub use gpu::{DeviceSharing, DisplayTexture, RenderContext, create_wgpu_configuration};
pub use preview::{
    DisplayOptions, FrameInfo, PassReport, PixelSample, Pointer, PreviewEvent, PreviewFrame, PreviewInputs,
    PreviewRequest, PreviewWorker, start_preview_worker,
};
pub use snapshot::Snapshot;
pub use thumbnails::{NodeThumbnails, Thumbnail};
