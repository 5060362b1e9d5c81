//! The arguments that select a frame's size, time and rate.

use clap::Args;
use effuse::graph::Preview;

use super::value::parse_finite_number;

/// The size and the time of the first frame.
#[derive(Args)]
pub struct FrameArgs {
    /// The frame's size [default: the graph's preview, or 1280x720]
    #[arg(long, value_name = "WxH", value_parser = parse_size)]
    size: Option<[u32; 2]>,
    /// The time in seconds [default: the graph's preview, or 0]
    #[arg(long, value_name = "T", value_parser = parse_time, allow_negative_numbers = true)]
    time: Option<f64>,
}

impl FrameArgs {
    /// Returns `--size`, or else the size of `defaults`.
    pub fn get_size(&self, defaults: Preview) -> [u32; 2] {
        self.size.unwrap_or(defaults.get_size())
    }

    /// Returns `--time`, or else the time of `defaults`.
    pub fn get_time(&self, defaults: Preview) -> f64 {
        self.time.unwrap_or(defaults.get_time())
    }
}

fn parse_size(text: &str) -> Result<[u32; 2], &'static str> {
    const HELP: &str = "write a width and a height above 0, such as 1920x1080";
    let (width, height) = text.split_once(['x', 'X', '×']).ok_or(HELP)?;
    match [width, height].map(|dimension| dimension.trim().parse()) {
        [Ok(width @ 1..), Ok(height @ 1..)] => Ok([width, height]),
        _ => Err(HELP),
    }
}

fn parse_time(text: &str) -> Result<f64, &'static str> {
    parse_finite_number(text).ok_or("write a number")
}

/// Parses a frame rate, which may be a fraction such as 30000/1001.
pub fn parse_frame_rate(text: &str) -> Result<f64, &'static str> {
    let (numerator, denominator) = text.split_once('/').unwrap_or((text, "1"));
    let [Some(numerator), Some(denominator)] = [numerator, denominator].map(parse_finite_number) else {
        return Err("write a number");
    };
    let fps = numerator / denominator;
    if fps.is_normal() && fps > 0.0 { Ok(fps) } else { Err("write a number above 0") }
}
