//! `effuse bench`.

use std::io::{self, Write};
use std::time::Duration;

use anyhow::Result;
use clap::Args;
use effuse::Effect;
use effuse::plan::Stage;
use serde::Serialize;

use crate::arguments::{FrameArgs, GraphArgs};
use crate::console::create_engine;

/// Times a playing effect, and each of its passes
#[derive(Args)]
pub struct Bench {
    #[command(flatten)]
    graph: GraphArgs,
    #[command(flatten)]
    frame: FrameArgs,
    /// The number of frames to time
    #[arg(long = "frames", value_name = "N", default_value = "60", value_parser = clap::value_parser!(u32).range(1..))]
    frame_count: u32,
    /// Prints JSON
    #[arg(long)]
    json: bool,
}

/// The output of `--json`. Its keys are documented, so they must not change.
#[derive(Serialize)]
struct Report {
    adapter: String,
    #[serde(rename = "frames")]
    frame_count: u32,
    /// The CPU time to record one frame.
    host_us: f64,
    ms_per_frame: f64,
    passes: Vec<PassTime>,
    size: [u32; 2],
    stage: Stage,
}

#[derive(Serialize)]
struct PassTime {
    /// `None` if the pass did not run.
    ms: Option<f64>,
    reason: String,
}

impl Bench {
    pub fn run(&self, stdout: &mut impl Write) -> Result<()> {
        let report = self.measure_effect()?;
        if self.json {
            writeln!(stdout, "{}", serde_json::to_string_pretty(&report)?)?;
        } else {
            report.write_text(stdout)?;
        }
        Ok(())
    }

    fn measure_effect(&self) -> Result<Report> {
        let (graph, options) = self.graph.open_graph()?;
        let size = self.frame.get_size(graph.preview);
        let time = self.frame.get_time(graph.preview);
        let engine = create_engine()?;
        let mut effect = Effect::with_options(&engine, &graph, options)?;

        let frame_time = effect.measure_frame_time(size, time, self.frame_count)?;
        let pass_times = effect.measure_pass_times(size, time)?;
        let recording_time = effect.measure_recording_time(size, time)?;
        let mut passes = Vec::new();
        for (pass, pass_time) in effect.plan().passes.iter().zip(pass_times) {
            passes.push(PassTime { ms: pass_time.map(to_milliseconds), reason: pass.reason.clone() });
        }
        Ok(Report {
            adapter: engine.get_adapter_info().name.clone(),
            frame_count: self.frame_count,
            host_us: 1e3 * to_milliseconds(recording_time),
            ms_per_frame: to_milliseconds(frame_time),
            passes,
            size,
            stage: engine.get_stage(),
        })
    }
}

impl Report {
    fn write_text(&self, stdout: &mut impl Write) -> io::Result<()> {
        let Self { adapter, host_us, ms_per_frame, size: [width, height], stage, .. } = self;
        let fps = 1e3 / ms_per_frame;
        writeln!(
            stdout,
            "{ms_per_frame:.3} ms a frame ({fps:.0} fps) at {width}x{height}, on {adapter}, as {stage} shaders"
        )?;
        for (number, pass) in (1..).zip(&self.passes) {
            let time = pass.ms.map_or("skipped".into(), |ms| format!("{ms:.3} ms"));
            writeln!(stdout, "  pass {number:<2} {time:>11}  {}", pass.reason)?;
        }
        writeln!(stdout, "Recording a frame takes the host {host_us:.1} µs.")
    }
}

pub fn to_milliseconds(duration: Duration) -> f64 {
    duration.as_secs_f64() * 1e3
}
