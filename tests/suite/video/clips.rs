//! Generates clips with ffmpeg, and reads them with ffmpeg or with Effuse.

use std::process::Command;

use effuse::Effect;
use effuse::image::RgbaImage;
use serde_json::{Value, json};

use crate::support::{TempDirectory, get_engine, parse_graph};

pub const COUNTER_SIZE: [u32; 2] = [64, 16];

pub struct FfmpegOutput {
    pub stdout: Vec<u8>,
    pub log: String,
}

/// Runs ffmpeg with `arguments`, which are split at spaces, and asserts that it succeeds.
#[track_caller]
pub fn run_ffmpeg(directory: &TempDirectory, arguments: &str) -> FfmpegOutput {
    let mut command = Command::new(std::env::var_os("EFFUSE_FFMPEG").unwrap_or("ffmpeg".into()));
    command.args(["-hide_banner", "-nostdin", "-y"]).args(arguments.split_whitespace());
    let output = command.current_dir(directory.get_path("")).output().expect("the tests need ffmpeg");
    let log = String::from_utf8_lossy(&output.stderr).into_owned();
    assert!(output.status.success(), "ffmpeg {arguments}: {log}");
    FfmpegOutput { stdout: output.stdout, log }
}

/// Encodes `frame_count` frames that show their index as eight binary columns. `options` end with the file's name.
#[track_caller]
pub fn encode_counter(directory: &TempDirectory, fps: &str, frame_count: u8, options: &str) {
    let draw_frame = |index: u8| (0..64 * 16).map(move |offset| 255 * ((index >> (offset % 64 / 8)) & 1));
    directory.write_file("counter.raw", (0..frame_count).flat_map(draw_frame).collect::<Vec<u8>>());
    run_ffmpeg(directory, &format!("-f rawvideo -pix_fmt gray -s 64x16 -framerate {fps} -i counter.raw {options}"));
}

/// Returns the index that an RGBA frame of [`encode_counter`] shows.
pub fn read_counter(pixels: &[u8]) -> u32 {
    (0..8).map(|bit| u32::from(pixels[4 * (8 * 64 + 8 * bit + 4)] > 127) << bit).sum()
}

/// Returns the RGBA bytes of every frame of a file, as ffmpeg decodes them.
#[track_caller]
pub fn decode_frames(directory: &TempDirectory, name: &str) -> Vec<u8> {
    run_ffmpeg(directory, &format!("-i {name} -map 0:v -fps_mode passthrough -pix_fmt rgba -f rawvideo -")).stdout
}

/// Returns ffmpeg's description of a file's streams and tags.
#[track_caller]
pub fn describe_file(directory: &TempDirectory, name: &str) -> String {
    let log = run_ffmpeg(directory, &format!("-i {name} -frames:v 1 -f null -")).log;
    log.split("Stream mapping").next().unwrap().to_owned()
}

/// Returns the keys of a graph that shows its parameter `clip`.
pub fn build_player_keys() -> Value {
    json!({ "params": { "clip": { "type": "image" } }, "nodes": { "out": { "type": "image", "source": "$clip" } } })
}

/// Returns an effect that shows the file `name`.
pub fn open_player(directory: &TempDirectory, name: &str) -> effuse::Result<Effect> {
    let mut effect = Effect::new(get_engine(), &parse_graph(build_player_keys()))?;
    effect.set("clip", directory.get_path(name).to_str().unwrap())?;
    Ok(effect)
}

#[track_caller]
pub fn render_first_frame(directory: &TempDirectory, name: &str, size: [u32; 2]) -> RgbaImage {
    let frame = open_player(directory, name).and_then(|mut effect| effect.image(size, 0.0));
    frame.unwrap_or_else(|error| panic!("{error}"))
}

/// Returns the counter of the file `name` at each of `times`, in that order, from one effect.
#[track_caller]
pub fn play_counter(directory: &TempDirectory, name: &str, times: impl IntoIterator<Item = f64>) -> Vec<u32> {
    let mut effect = open_player(directory, name).unwrap_or_else(|error| panic!("{error}"));
    let render_frame = |time| effect.image(COUNTER_SIZE, time).unwrap_or_else(|error| panic!("at {time} s: {error}"));
    times.into_iter().map(render_frame).map(|frame| read_counter(&frame)).collect()
}

/// Sets the matrix of the first track of the MP4 file `bytes`. Each version of ffmpeg has another option for this.
pub fn rotate_clockwise(mut bytes: Vec<u8>) -> Vec<u8> {
    let matrix_offset = bytes.windows(4).position(|box_type| box_type == b"tkhd").unwrap() + 44;
    // The first five entries of the matrix, in 16.16 fixed point.
    let entries = [0, 1 << 16, 0, -1 << 16, 0].map(i32::to_be_bytes);
    bytes[matrix_offset..][..20].copy_from_slice(entries.as_flattened());
    bytes
}
