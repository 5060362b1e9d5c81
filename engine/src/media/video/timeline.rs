//! The times of a video's frames, from a listing of its packets that needs no decoding.
//!
//! The listing is read only as far as playback needs it, so that a long file opens quickly.

use std::io::BufRead;
use std::path::PathBuf;

use effuse_compiler::error::{Error, Result};

use super::container::explain_truncation;
use super::ffmpeg::{Ffmpeg, find_field, parse_ratio, parse_size};
use super::frame_rate::{MAX_ROUNDING, estimate_fps};
use super::probe::{Probe, VideoFile};

/// Opening a video reads this many packets, or this many bytes of them, to find its frame rate.
const INITIAL_PACKET_COUNT: usize = 1024;
const INITIAL_BYTE_COUNT: u64 = 32 << 20;
/// ffmpeg's `AV_PKT_FLAG_KEY` and `AV_PKT_FLAG_DISCARD`.
const KEYFRAME_FLAG: u32 = 1;
const DISCARD_FLAG: u32 = 4;

/// One line of ffmpeg's `framecrc` format. Times are in ticks.
struct Packet {
    decode_time: Option<i64>,
    presentation_time: Option<i64>,
    duration: i64,
    byte_count: u64,
    flags: u32,
}

impl Packet {
    fn parse(line: &str) -> Option<Self> {
        let fields: Vec<&str> = line.split(',').map(str::trim).collect();
        let parse_time = |index: usize| fields.get(index)?.parse().ok().filter(|&time| time != i64::MIN);
        let flags = fields.iter().find_map(|field| u32::from_str_radix(field.strip_prefix("F=0x")?, 16).ok());
        Some(Self {
            decode_time: parse_time(1),
            presentation_time: parse_time(2),
            duration: parse_time(3)?,
            byte_count: fields.get(4)?.parse().ok()?,
            flags: flags.unwrap_or(KEYFRAME_FLAG),
        })
    }
}

/// Times are in seconds from the first frame.
#[derive(Default)]
pub(super) struct Timeline {
    /// ffmpeg's name for the codec.
    pub codec: String,
    /// The size before rotation.
    pub coded_size: [u32; 2],
    /// Whether the file holds frames that an edit list hides.
    pub has_hidden_frames: bool,
    path: PathBuf,
    /// The process that lists the packets, until all have been read.
    listing: Option<Ffmpeg>,
    /// The duration of one tick.
    time_base: f64,
    /// The timestamp of the first frame.
    start_time: f64,
    guessed_fps: Option<f64>,
    /// In order. A few packets decode to no frame, so the decoder's own timestamps choose the frame for a time.
    frame_times: Vec<f64>,
    keyframe_times: Vec<f64>,
    /// No unread packet is shown before this time.
    listed_time: f64,
    first_decode_time: Option<f64>,
    lacks_presentation_times: bool,
    last_frame_duration: f64,
    byte_count: u64,
    /// A timestamp within `snap_distance` of a multiple of `frame_interval` stands for that multiple.
    frame_interval: f64,
    snap_distance: f64,
}

impl Timeline {
    /// Starts listing the packets of `file`, while it is probed.
    pub fn start_listing(file: &VideoFile) -> Result<Ffmpeg> {
        file.build_command("")?.add_options("-c copy -copyinkf -f framecrc pipe:1").spawn()
    }

    pub fn new(file: &VideoFile, listing: Ffmpeg, probe: &Probe) -> Result<Self> {
        let mut timeline = Self {
            path: file.path.clone(),
            listing: Some(listing),
            start_time: probe.start_time,
            guessed_fps: probe.guessed_fps,
            ..Self::default()
        };
        timeline.read_while(|timeline| match timeline.frame_times.len() {
            0..8 => true,
            count => count < INITIAL_PACKET_COUNT && timeline.byte_count < INITIAL_BYTE_COUNT,
        })?;
        let interval = timeline.estimate_fps().recip();
        // A phone records at a constant rate, but with jitter that would repeat one frame and skip the next.
        let is_near_slot = |(index, time): (usize, &f64)| (time - index as f64 * interval).abs() < interval / 4.0;
        let is_constant_rate = timeline.frame_times.iter().enumerate().all(is_near_slot);
        timeline.frame_interval = interval;
        timeline.snap_distance = if is_constant_rate { interval / 4.0 } else { timeline.time_base.min(MAX_ROUNDING) };
        Ok(timeline)
    }

    /// Maps `time` into the video, which loops, and reads the listing that far.
    pub fn wrap_time(&mut self, time: f64) -> Result<f64> {
        self.read_while(|timeline| timeline.listed_time <= time)?;
        Ok(if self.listing.is_some() { time } else { time % self.compute_duration() })
    }

    /// Reads the rest of the listing, and returns the time at which the last frame ends.
    pub fn read_duration(&mut self) -> Result<f64> {
        self.read_while(|_| true)?;
        Ok(self.compute_duration())
    }

    /// The time at which a frame with the timestamp `time` appears, which is never later.
    pub fn snap_frame_time(&self, time: f64) -> f64 {
        self.snap_to_grid(time).min(time)
    }

    /// How many frames have started by `time`.
    pub fn count_frames_until(&self, time: f64) -> usize {
        self.frame_times.partition_point(|&frame_time| self.snap_frame_time(frame_time) <= time)
    }

    /// The stored time of a frame.
    pub fn get_frame_time(&self, index: usize) -> f64 {
        self.frame_times.get(index).copied().unwrap_or(0.0)
    }

    /// The time of the last keyframe that starts by `time`.
    pub fn find_keyframe_time(&self, time: f64) -> f64 {
        self.keyframe_times.iter().copied().rfind(|&keyframe_time| keyframe_time <= time).unwrap_or(0.0)
    }

    /// The frame rate or, if it varies, the rate of the fastest sustained part that has been listed.
    pub fn estimate_fps(&self) -> f64 {
        estimate_fps(&self.frame_times, self.guessed_fps, self.time_base.min(MAX_ROUNDING))
    }

    fn compute_duration(&self) -> f64 {
        let last_time = self.frame_times.last().copied().unwrap_or(0.0);
        // A browser's recording gives its frames no duration, or a single tick.
        let has_duration = self.last_frame_duration > MAX_ROUNDING;
        let end_time = last_time + if has_duration { self.last_frame_duration } else { self.frame_interval };
        Some(self.snap_to_grid(end_time)).filter(|&time| time > last_time).unwrap_or(end_time)
    }

    fn snap_to_grid(&self, time: f64) -> f64 {
        let grid_time = (time / self.frame_interval).round() * self.frame_interval;
        if (grid_time - time).abs() <= self.snap_distance { grid_time } else { time }
    }

    fn read_while(&mut self, is_needed: impl Fn(&Self) -> bool) -> Result<()> {
        let mut line = String::new();
        while is_needed(self) {
            let Some(listing) = &mut self.listing else { break };
            line.clear();
            if listing.stdout.read_line(&mut line).map_err(|error| Error::file(&self.path, error))? == 0 {
                // A live recording declares no length, so only the demuxer can tell that it stops within a frame.
                if listing.finish()?.contains("File ended prematurely") {
                    return Err(explain_truncation(&self.path, "it ends within a frame"));
                }
                self.listing = None;
            } else if line.starts_with('#') {
                self.parse_header(&line);
            } else if let Some(packet) = Packet::parse(&line) {
                self.add_packet(&packet);
            }
        }
        Ok(())
    }

    fn parse_header(&mut self, line: &str) {
        if let Some(time_base) = find_field(line, "#tb 0:").and_then(parse_ratio) {
            self.time_base = time_base;
        } else if let Some(size) = find_field(line, "#dimensions 0:").and_then(parse_size) {
            self.coded_size = size;
        } else if let Some(codec) = find_field(line, "#codec_id 0:") {
            codec.clone_into(&mut self.codec);
        }
    }

    fn add_packet(&mut self, packet: &Packet) {
        let Some(decode_ticks) = packet.decode_time.or(packet.presentation_time) else { return };
        let decode_time = decode_ticks as f64 * self.time_base;
        let first_decode_time = self.first_decode_time.unwrap_or(decode_time);
        // AVI and MPEG program streams omit presentation times. Decode times are the same series, in another order.
        self.lacks_presentation_times |= packet.presentation_time.is_none();
        let time = match packet.presentation_time.filter(|_| !self.lacks_presentation_times) {
            Some(ticks) => ticks as f64 * self.time_base - self.start_time,
            None => decode_time - first_decode_time,
        };
        self.byte_count += packet.byte_count;
        if packet.flags & DISCARD_FLAG != 0 || time < -MAX_ROUNDING {
            self.has_hidden_frames = true;
            return;
        }
        self.first_decode_time = Some(first_decode_time);
        self.listed_time = time.min(decode_time - self.start_time);
        if packet.flags & KEYFRAME_FLAG != 0 {
            self.keyframe_times.push(time);
        }
        let index = self.frame_times.partition_point(|&frame_time| frame_time <= time);
        if index == self.frame_times.len() {
            self.last_frame_duration = packet.duration as f64 * self.time_base;
        }
        self.frame_times.insert(index, time);
    }
}
