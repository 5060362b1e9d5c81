//! A video that an output follows.

use std::path::{Path, PathBuf};

use effuse_compiler::assets::Asset;
use effuse_compiler::assets::{self, Animation, Media, get_extension};
use effuse_compiler::error::Result;
use effuse_compiler::graph::Origin;

use super::decoder::VideoDecoder;
use super::probe::{Probe, VideoFile};
use crate::shot::Shot;

/// Every audio codec that is written supports this rate.
const SAMPLE_RATE: f64 = 48_000.0;
/// The image formats that may have several frames.
const ANIMATION_EXTENSIONS: [&str; 4] = ["gif", "webp", "png", "apng"];
/// Keeps one very short frame from setting the rate of a whole animation.
const MAX_ANIMATION_FPS: f64 = 120.0;

/// The properties of a video or an animated image, for rendering an output that matches it.
#[derive(Clone, Debug)]
pub struct Clip {
    /// The size in square pixels, after rotation.
    pub size: [u32; 2],
    /// The frame rate or, if it varies, the rate of the fastest sustained part.
    pub fps: f64,
    /// The time in seconds after which it loops.
    pub duration: f64,
    pub(super) path: PathBuf,
    /// The stored timestamp of the first frame in seconds, if the file has audio.
    pub(super) audio_start_time: Option<f64>,
}

impl Clip {
    /// Reads the properties of the file at `path`. Returns `None` unless it is a video or an animation.
    pub fn open(path: &Path) -> Result<Option<Self>> {
        if !assets::is_video(path) && !ANIMATION_EXTENSIONS.contains(&&*get_extension(path)) {
            return Ok(None);
        }
        let file = Asset { path: path.to_owned(), origin: Origin::default() };
        match assets::read_color_file(&file)? {
            Media::Image(_) => Ok(None),
            Media::Animation(animation) => Self::measure_animation(path, &animation).map(Some),
            Media::Video => Self::measure_video(path, VideoDecoder::open(&file)?),
        }
    }

    fn measure_animation(path: &Path, animation: &Animation) -> Result<Self> {
        let mut duration = 0.0;
        let mut shortest_delay = f64::MAX;
        for frame in animation.decode_frames()? {
            let delay = frame?.delay_seconds;
            duration += delay;
            shortest_delay = shortest_delay.min(delay);
        }
        let fps = shortest_delay.recip().min(MAX_ANIMATION_FPS);
        Ok(Self { size: animation.get_size(), fps, duration, path: path.to_owned(), audio_start_time: None })
    }

    fn measure_video(path: &Path, mut decoder: VideoDecoder) -> Result<Option<Self>> {
        let duration = decoder.timeline.read_duration()?;
        if decoder.timeline.count_frames_until(duration) < 2 {
            return Ok(None);
        }
        // Only stored timestamps are common to the audio and the video.
        let audio_start_time = match (decoder.probe.has_audio, decoder.file.has_stored_timestamps) {
            (false, _) => None,
            (true, true) => Some(decoder.probe.start_time),
            (true, false) => {
                Some(Probe::read(&VideoFile { path: path.to_owned(), has_stored_timestamps: true })?.start_time)
            }
        };
        let fps = decoder.timeline.estimate_fps();
        Ok(Some(Self { size: decoder.get_size(), fps, duration, path: path.to_owned(), audio_start_time }))
    }

    /// How many frames at `fps` reach from `time` to the end of the clip, or of the loop that `time` is in.
    pub fn count_remaining_frames(&self, time: f64, fps: f64) -> u64 {
        (((self.duration - self.wrap_time(time)) * fps).round() as u64).max(1)
    }

    /// Maps a positive `time` into the first loop.
    fn wrap_time(&self, time: f64) -> f64 {
        const TOLERANCE: f64 = 1e-5;
        time - self.duration * ((time + TOLERANCE) / self.duration).floor().max(0.0)
    }

    /// The filters that cut the audio to `shot`, looping when the frames do. `None` if there is no audio.
    pub(super) fn build_audio_filters(&self, shot: &Shot) -> Option<String> {
        let start_time = self.audio_start_time?;
        let count_samples = |seconds: f64| (seconds * SAMPLE_RATE).round() as u64;
        let offset = self.wrap_time(shot.time);
        let length = shot.frames as f64 / shot.fps;
        let loop_length = count_samples(self.duration);
        // Silence fills the gaps, so that the audio spans exactly the clip's frames.
        let mut filters = vec![
            format!("asetpts=PTS-({start_time})/TB"),
            format!("aresample={SAMPLE_RATE}:async=1:first_pts=0"),
            "aformat=channel_layouts=mono|stereo|5.1|7.1".to_owned(),
            format!("apad,atrim=end_sample={loop_length}"),
        ];
        // The loop filter keeps all of the audio in memory.
        if offset + length > self.duration + 0.5 / shot.fps {
            filters.push(format!("aloop=loop=-1:size={loop_length}"));
        }
        if offset < 0.0 {
            filters.push(format!("adelay={}S:all=1", count_samples(-offset)));
        }
        let first_sample = count_samples(offset);
        let end_sample = first_sample.saturating_add(count_samples(length));
        filters.push(format!("asetpts=N/SR/TB,atrim=start_sample={first_sample}:end_sample={end_sample}"));
        filters.push("asetpts=N/SR/TB".to_owned());
        Some(filters.join(","))
    }
}
