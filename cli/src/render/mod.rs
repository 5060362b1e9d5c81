//! `effuse render`.

mod progress;
mod watch;

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use effuse::fs::InputFiles;
use effuse::graph::Preview;
use effuse::media::Sink;
use effuse::media::video::Clip;
use effuse::{Effect, Engine, Graph, Progress, Shot};

use self::progress::ProgressReporter;
use crate::arguments::{FrameArgs, GraphArgs, parse_frame_rate};
use crate::console::create_engine;
use crate::interrupt;

/// The duration of a video that has neither `--frames` nor an input clip.
const DEFAULT_VIDEO_SECONDS: f64 = 5.0;
const DEFAULT_FPS: f64 = 60.0;

/// Renders an image, a numbered sequence or a video. A video follows an input clip: its size, rate, length and audio
#[derive(Args)]
pub struct Render {
    #[command(flatten)]
    graph: GraphArgs,
    /// A .png, .jpg, .webp, .exr, .mp4, .webm, .gif or .apng. A frame's number replaces #### or %04d, or else ends
    /// the name
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    #[command(flatten)]
    frame: FrameArgs,
    /// The number of frames [default: 1; for a video, the rest of the input clip, or five seconds]
    #[arg(long = "frames", value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    frame_count: Option<u64>,
    /// Frames per second [default: for a video, the input clip's; or 60]
    #[arg(long, value_name = "F", value_parser = parse_frame_rate)]
    fps: Option<f64>,
    /// The number in the first frame's name, for a part of a longer sequence
    #[arg(long, value_name = "N", default_value = "0")]
    first_number: u32,
    /// Renders again whenever the graph or one of its files changes
    #[arg(long)]
    watch: bool,
}

impl Render {
    pub fn run(&self) -> Result<()> {
        // Rejects an unsupported extension before any work is done.
        Sink::depth(&self.output)?;
        interrupt::install_handler()?;
        if self.watch {
            let engine = create_engine()?;
            return watch::render_on_change(&self.output, &self.graph, || self.render_output(|| Ok(engine.clone())));
        }
        self.render_output(create_engine)
    }

    fn render_output(&self, get_engine: impl FnOnce() -> effuse::Result<Engine>) -> Result<()> {
        let (graph, options) = self.graph.open_graph()?;
        let engine = match get_engine() {
            Ok(engine) => engine,
            Err(adapter_error) => {
                // An error in the graph takes precedence.
                effuse::compile(&graph, &options)?;
                return Err(adapter_error.into());
            }
        };
        let mut effect = Effect::with_options(&engine, &graph, options.clone())?;

        let files = &effect.plan().files;
        let (clip, preview) = self.find_clip(&graph, files)?;
        let shot = self.build_shot(clip.as_ref(), preview)?;
        let inputs = InputFiles::with_graph_files(&graph, &options, files);
        Sink::check_outputs(&self.output, &shot, self.first_number.into(), &inputs)?;
        let mut sink = Sink::with_audio(&self.output, &shot, clip.as_ref())?;

        let result = self.write_frames(&mut effect, &shot, &mut sink);
        // An interrupt also kills ffmpeg, so it takes precedence over the error that follows from that.
        interrupt::check_flag()?;
        result?;
        Ok(sink.finish()?)
    }

    fn write_frames(&self, effect: &mut Effect, shot: &Shot, sink: &mut Sink) -> Result<()> {
        let mut reporter = ProgressReporter::new();
        effect.film(shot, |progress| {
            interrupt::check_flag()?;
            match progress {
                Progress::Leading { done, total } => reporter.report_progress("running feedback", done, total),
                Progress::Frame(index, frame) => {
                    sink.write(u64::from(self.first_number) + index, frame)?;
                    reporter.report_progress("rendering", index + 1, shot.frames);
                }
            }
            Ok(())
        })
    }

    /// Returns the clip that the output follows, if any, and the preview settings that take precedence over it.
    ///
    /// That is the first clip that `--set` names or, if it names none, the only one among `files`.
    fn find_clip(&self, graph: &Graph, files: &[PathBuf]) -> effuse::Result<(Option<Clip>, Preview)> {
        if !Sink::is_video(&self.output) {
            return Ok((None, graph.preview));
        }
        let set_images = self.graph.list_set_images(graph);
        for path in &set_images {
            if let Some(clip) = Clip::open(path)? {
                return Ok((Some(clip), Preview::default()));
            }
        }
        let mut clips = Vec::new();
        for path in files.iter().filter(|path| !set_images.contains(path)) {
            clips.extend(Clip::open(path)?);
        }
        let only_clip = if clips.len() == 1 { clips.pop() } else { None };
        Ok((only_clip, graph.preview))
    }

    fn build_shot(&self, clip: Option<&Clip>, preview: Preview) -> effuse::Result<Shot> {
        let default_size = preview.size.or(clip.map(|clip| clip.size));
        let size = self.frame.get_size(Preview { size: default_size, ..preview });
        let time = self.frame.get_time(preview);
        let fps = self.fps.or(clip.map(|clip| clip.fps)).unwrap_or(DEFAULT_FPS);
        let default_frame_count = match clip {
            Some(clip) => clip.count_remaining_frames(time, fps),
            None if Sink::is_video(&self.output) => (DEFAULT_VIDEO_SECONDS * fps).ceil() as u64,
            None => 1,
        };
        let frames = self.frame_count.unwrap_or(default_frame_count);
        Ok(Shot { size, time, fps, frames, depth: Sink::depth(&self.output)? })
    }
}
