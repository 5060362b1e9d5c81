//! Decoding the frame that a video shows at a time.

use std::io::Read;
use std::sync::Mutex;
use std::sync::mpsc::{self, Receiver};

use effuse_compiler::assets::Asset;
use effuse_compiler::error::{Error, Result};
use effuse_compiler::limits;

use super::color::ColorConverter;
use super::container::check_complete;
use super::ffmpeg::{Ffmpeg, find_field};
use super::probe::{Probe, VideoFile};
use super::timeline::Timeline;

/// A time that is this many seconds short of a frame's start, through rounding, belongs to that frame.
const TIME_TOLERANCE: f64 = 1e-5;
/// Decoding forward is faster than seeking, up to about this many frames.
const MAX_SKIPPED_FRAME_COUNT: usize = 60;
/// How many consecutive packets may decode to no frame, as VP8's alternate reference frames do.
const MAX_FRAMELESS_PACKET_COUNT: usize = 2;
/// Logs each frame's timestamp. The filter prints only frames that have metadata, so one entry is added.
const TIMESTAMP_FILTERS: &str = r"metadata=add:key=effuse:value=1,metadata=print:key=effuse:direct=1:file='pipe\:2'";

/// A video that plays in a loop. A time gives the same frame whichever times came before it.
pub(crate) struct VideoDecoder {
    pub(super) file: VideoFile,
    pub(super) probe: Probe,
    pub(super) timeline: Timeline,
    pub(super) color_converter: Option<ColorConverter>,
    process: Option<DecoderProcess>,
    /// The current frame as ffmpeg gives it.
    decoded_pixels: Vec<u8>,
    /// The current frame after `color_converter`.
    converted_pixels: Vec<u8>,
}

/// An ffmpeg process that writes raw frames. Times are in seconds from the video's first frame.
struct DecoderProcess {
    ffmpeg: Ffmpeg,
    /// The timestamp of each frame in seconds, which arrives before its pixels. The mutex only keeps `Effect` `Sync`.
    timestamps: Mutex<Receiver<f64>>,
    has_seeked: bool,
    /// The time of the frame that was read last.
    current_time: Option<f64>,
    /// The time of the frame after it, if there is one.
    next_time: Option<f64>,
}

impl VideoDecoder {
    pub fn open(file: &Asset) -> Result<Self> {
        file.origin.check_readable(&file.path)?;
        let path = &file.path;
        check_complete(path)?;
        let file = VideoFile::new(path);
        let listing = Timeline::start_listing(&file)?;
        let probe = Probe::read(&file)?;
        let [width, height] = probe.compute_display_size();
        if width.max(height) > limits::MAX_FRAME_DIMENSION {
            let limit = limits::MAX_FRAME_DIMENSION;
            return Err(Error::file(path, format!("{width}x{height} is over the limit of {limit} pixels on a side")));
        }
        Ok(Self {
            timeline: Timeline::new(&file, listing, &probe)?,
            color_converter: ColorConverter::new(&probe.primaries, &probe.transfer),
            file,
            probe,
            process: None,
            decoded_pixels: Vec::new(),
            converted_pixels: Vec::new(),
        })
    }

    /// Like [`VideoDecoder::open`], with neither tone mapping nor a conversion of primaries.
    pub fn open_data(file: &Asset) -> Result<Self> {
        Ok(Self { color_converter: None, ..Self::open(file)? })
    }

    /// The size of its frames, which are upright and have square pixels.
    pub fn get_size(&self) -> [u32; 2] {
        self.probe.compute_display_size()
    }

    pub fn is_opaque(&self) -> bool {
        !self.probe.has_alpha()
    }

    /// The sRGB rows, with straight alpha, of the frame at `time`, or `None` if the last call gave that frame.
    pub fn advance(&mut self, time: f64) -> Result<Option<&[u8]>> {
        let time = self.timeline.wrap_time(time.max(0.0) + TIME_TOLERANCE)?;
        let mut process = match self.process.take().filter(|process| self.can_continue(process, time)) {
            Some(process) => process,
            None => self.start_process_near(time, self.file.has_stored_timestamps)?,
        };
        let mut is_new = self.read_until(&mut process, time)?;
        // After a seek into an open group of pictures, ffmpeg 5.1 may drop the file's last frame.
        if process.has_seeked && self.count_missing_frames(&process, time) > 0 {
            process = self.start_process_near(time, false)?;
            is_new = self.read_until(&mut process, time)?;
        }
        if self.count_missing_frames(&process, time) > MAX_FRAMELESS_PACKET_COUNT + 1 {
            return Err(self.explain_missing_frame(&mut process));
        }
        self.process = Some(process);
        Ok(is_new.then(|| match &self.color_converter {
            Some(converter) => {
                converter.convert_frame(&self.decoded_pixels, &mut self.converted_pixels);
                &self.converted_pixels[..]
            }
            None => &self.decoded_pixels[..],
        }))
    }

    fn can_continue(&self, process: &DecoderProcess, time: f64) -> bool {
        let is_behind = process.current_time.is_some_and(|current_time| current_time <= time);
        let is_near = self.count_frames_ahead(process, time) <= MAX_SKIPPED_FRAME_COUNT;
        is_behind && (is_near || !self.file.has_stored_timestamps)
    }

    /// How many frames the timeline has after the process's current one, up to `time`.
    fn count_frames_ahead(&self, process: &DecoderProcess, time: f64) -> usize {
        let current_count = self.timeline.count_frames_until(process.current_time.unwrap_or(0.0) + TIME_TOLERANCE);
        self.timeline.count_frames_until(time).saturating_sub(current_count)
    }

    /// How many frames up to `time` a process that has ended never gave.
    fn count_missing_frames(&self, process: &DecoderProcess, time: f64) -> usize {
        if process.next_time.is_none() { self.count_frames_ahead(process, time) } else { 0 }
    }

    /// Starts a process whose first frame is at or shortly before `time`.
    fn start_process_near(&self, time: f64, may_seek: bool) -> Result<DecoderProcess> {
        let first_index = self.timeline.count_frames_until(time).saturating_sub(1 + MAX_FRAMELESS_PACKET_COUNT);
        if first_index == 0 {
            return self.start_process("", "");
        }
        let start_time = self.probe.start_time;
        let first_timestamp = start_time + self.timeline.get_frame_time(first_index) - TIME_TOLERANCE;
        let trim_filter = format!("trim=start_pts={:.0},", first_timestamp * 1e6);
        let keyframe_time = self.timeline.find_keyframe_time(time);
        let mut seek_options = String::new();
        if keyframe_time > TIME_TOLERANCE && may_seek {
            // Demuxers seek by decode time, so a target close to the next keyframe could select that one.
            let target = start_time + keyframe_time.midpoint(time);
            seek_options = format!("-noaccurate_seek -seek_timestamp 1 -ss {target:.6}");
        }
        let process = self.start_process(&seek_options, &trim_filter)?;
        if process.next_time.is_some_and(|first_time| first_time <= time) {
            return Ok(process);
        }
        // The file's index or keyframe flags are wrong, and only decoding from the start is reliable.
        self.start_process("", "")
    }

    fn start_process(&self, seek_options: &str, trim_filter: &str) -> Result<DecoderProcess> {
        // ffmpeg's own VP8 and VP9 decoders ignore alpha.
        let codec_option = match self.timeline.codec.as_str() {
            "vp8" if self.probe.has_alpha_stream => "-c:v libvpx",
            "vp9" if self.probe.has_alpha_stream => "-c:v libvpx-vp9",
            _ => "",
        };
        let [width, height] = self.get_size();
        let matrix = self.choose_matrix();
        let pixel_format = if self.color_converter.is_some() { "rgba64le" } else { "rgba" };
        let command = self.file.build_command(&format!("{seek_options} {codec_option}"))?.add_options(&format!(
            "-vf settb=AVTB,{trim_filter}{TIMESTAMP_FILTERS},scale={width}:{height}:in_color_matrix={matrix} \
             -fps_mode passthrough -enc_time_base 1/1000000 -pix_fmt {pixel_format} -f rawvideo pipe:1"
        ));
        let (sender, receiver) = mpsc::channel();
        let ffmpeg = command.spawn_with_log_filter(move |line| {
            let microseconds = find_field(line, " pts:").filter(|_| line.contains("frame:"));
            if let Some(microseconds) = microseconds {
                let _ = sender.send(microseconds.parse::<f64>().unwrap_or(f64::MIN) / 1e6);
            }
            microseconds.is_none() && line != "effuse=1"
        })?;
        let timestamps = Mutex::new(receiver);
        let mut process = DecoderProcess {
            ffmpeg,
            timestamps,
            has_seeked: !seek_options.is_empty(),
            current_time: None,
            next_time: None,
        };
        process.next_time = self.receive_frame_time(&process);
        Ok(process)
    }

    /// An untagged video follows the convention of players: BT.709 for high definition, and otherwise BT.601.
    fn choose_matrix(&self) -> &'static str {
        let [width, height] = self.timeline.coded_size;
        match self.probe.matrix {
            Some(_) => "auto",
            None if self.probe.primaries == "bt2020" => "bt2020",
            None if width >= 1280 || height > 576 => "bt709",
            None => "bt601",
        }
    }

    fn receive_frame_time(&self, process: &DecoderProcess) -> Option<f64> {
        let timestamp = process.timestamps.lock().ok()?.recv().ok()?;
        Some(self.timeline.snap_frame_time(timestamp - self.probe.start_time))
    }

    /// Reads up to the frame at `time`. Returns whether any frame was read.
    fn read_until(&mut self, process: &mut DecoderProcess, time: f64) -> Result<bool> {
        let mut has_read = false;
        while process.current_time.is_none() || process.next_time.is_some_and(|next_time| next_time <= time) {
            self.read_frame(process)?;
            has_read = true;
        }
        Ok(has_read)
    }

    fn read_frame(&mut self, process: &mut DecoderProcess) -> Result<()> {
        let [width, height] = self.get_size().map(|dimension| dimension as usize);
        let bytes_per_pixel = if self.color_converter.is_some() { 8 } else { 4 };
        self.decoded_pixels.resize(width * height * bytes_per_pixel, 0);
        if process.next_time.is_none() || process.ffmpeg.stdout.read_exact(&mut self.decoded_pixels).is_err() {
            return Err(self.explain_missing_frame(process));
        }
        process.current_time = process.next_time;
        process.next_time = self.receive_frame_time(process);
        Ok(())
    }

    /// The error for a process that has closed its output too early.
    fn explain_missing_frame(&self, process: &mut DecoderProcess) -> Error {
        let time = process.current_time.unwrap_or(0.0);
        match process.ffmpeg.finish() {
            Ok(messages) => {
                let cause = format!("the video is damaged: no frame after {time:.3} s can be decoded. {messages}");
                Error::file(&self.file.path, cause.trim_end())
            }
            Err(error) => error,
        }
    }
}
