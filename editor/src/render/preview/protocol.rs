//! The messages between the UI thread and the preview's worker.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use effuse::compiler::Probe;
use effuse::gpu::OffscreenTarget;
use effuse::{Diagnostic, Plan, Type, wgpu};

use crate::render::snapshot::Snapshot;

/// Everything that the UI currently needs of the preview.
#[derive(Clone, Debug, PartialEq)]
pub struct PreviewRequest {
    pub inputs: PreviewInputs,
    pub display: DisplayOptions,
    /// The position of the pixel to read back, from 0 to 1, from the top left.
    pub hovered_uv: Option<[f32; 2]>,
    pub needs_pass_times: bool,
}

/// Everything that a frame depends on.
#[derive(Clone, Debug, PartialEq)]
pub struct PreviewInputs {
    pub snapshot: Snapshot,
    /// The output to render in place of the graph's own.
    pub probe: Option<Probe>,
    pub size: [u32; 2],
    /// In seconds.
    pub time: f64,
    pub pointer: Pointer,
    /// Whether other inputs are about to follow, so that latency matters more than resolution.
    pub is_changing: bool,
}

/// The value of the graph's `pointer` node.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pointer {
    /// From 0 to 1, from the bottom left.
    pub uv: [f32; 2],
    pub is_pressed: bool,
}

impl Default for Pointer {
    fn default() -> Self {
        Self { uv: [0.5; 2], is_pressed: false }
    }
}

/// How the panel shows a frame.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct DisplayOptions {
    /// The index of the channel to show in gray. `None` shows all of them.
    pub channel: Option<u32>,
    /// The frame's width on screen, in physical pixels.
    pub screen_width: u32,
}

#[derive(Debug)]
pub enum PreviewEvent {
    /// A compile has started, because more than literals changed.
    CompileStarted,
    /// What a compile found, whether or not it succeeded.
    Inspected {
        /// The types of each node's outputs, by the node's path through subgraphs.
        output_types: BTreeMap<Vec<String>, Vec<Type>>,
        input_files: Vec<PathBuf>,
    },
    /// The errors of compiling or rendering, which replace the earlier ones.
    Diagnostics(Vec<Diagnostic>),
    Frame(Box<PreviewFrame>),
    /// The first frame or the diagnostics of this snapshot have been sent.
    SnapshotProcessed(Snapshot),
    Pixel(PixelSample),
    Passes(Box<PassReport>),
}

#[derive(Debug)]
pub struct PreviewFrame {
    /// The frame as `DisplayOptions` requested it, on the window's device.
    pub display_texture: wgpu::Texture,
    /// The frame as it was rendered. The worker may overwrite it with the next one.
    pub target: OffscreenTarget,
    pub info: FrameInfo,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FrameInfo {
    /// In seconds. It is earlier than the requested time while feedback catches up.
    pub time: f64,
    pub is_animated: bool,
    pub has_feedback: bool,
}

/// The channels of one pixel.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PixelSample {
    /// The `PreviewRequest::hovered_uv` that it was read at.
    pub uv: [f32; 2],
    pub channels: [f32; 4],
}

#[derive(Debug)]
pub struct PassReport {
    pub plan: Plan,
    /// The duration of each pass, or `None` for one that a playing effect skips. Empty until they have been measured.
    pub times: Vec<Option<Duration>>,
}
