//! Converting a video to a file that browsers play, and that holds nothing but its frames.

use std::path::Path;

use effuse_compiler::assets::Asset;
use effuse_compiler::assets::BrowserVideo;
use effuse_compiler::error::{Error, Result};

use super::decoder::VideoDecoder;
use super::encoder::{Encoder, NO_METADATA_OPTIONS, VideoFormat};
use crate::shot::Shot;

/// The H.264 units that can hold a camera's serial number or location: SEI, and those left to applications.
const METADATA_UNIT_TYPES: &str = "0|6|24-31";

/// Converts `file` so that a browser shows the frames that Effuse does. Audio and metadata are left out.
pub(crate) fn convert_for_browser(file: &Asset) -> Result<BrowserVideo> {
    let mut decoder = VideoDecoder::open(file)?;
    let duration = decoder.timeline.read_duration()?;
    if can_copy_stream(&decoder) {
        return capture_file(&file.path, "video/mp4", |output_path| {
            let command = decoder.file.build_command("")?.add_options(NO_METADATA_OPTIONS).add_options(&format!(
                "-c copy -bsf:v filter_units=remove_types={METADATA_UNIT_TYPES} -movflags +faststart -f mp4"
            ));
            command.add_file(output_path)?.spawn()?.finish().map(drop)
        });
    }
    let fps = decoder.timeline.estimate_fps();
    let shot = Shot { fps, frames: ((duration * fps).round() as u64).max(1), ..Shot::still(decoder.get_size(), 0.0) };
    let fits_mp4 = decoder.is_opaque() && shot.size.iter().all(|dimension| dimension % 2 == 0);
    let (format, media_type) =
        if fits_mp4 { (VideoFormat::Mp4, "video/mp4") } else { (VideoFormat::Webm, "video/webm") };
    capture_file(&file.path, media_type, |output_path| {
        let mut encoder = Encoder::start(output_path, format, &shot, None)?;
        let mut pixels = Vec::new();
        for index in 0..shot.frames {
            pixels = decoder.advance(index as f64 / fps)?.map_or(pixels, <[u8]>::to_vec);
            encoder.write_frame(pixels.clone())?;
        }
        encoder.finish()
    })
}

/// Whether every browser decodes the stream as it is stored, to the same frames.
fn can_copy_stream(decoder: &VideoDecoder) -> bool {
    let VideoDecoder { probe, timeline, .. } = decoder;
    let is_common_format = timeline.codec == "h264" && probe.pixel_format == "yuv420p";
    let has_plain_color = probe.matrix.is_some() && decoder.color_converter.is_none();
    let has_plain_timing = decoder.file.has_stored_timestamps && probe.start_time == 0.0 && !timeline.has_hidden_frames;
    is_common_format && has_plain_color && has_plain_timing && decoder.get_size() == timeline.coded_size
}

/// Returns what `write` stores at a temporary path.
fn capture_file(
    source_path: &Path,
    media_type: &'static str,
    write: impl FnOnce(&Path) -> Result<()>,
) -> Result<BrowserVideo> {
    let directory = tempfile::tempdir().map_err(|error| Error::file(source_path, error))?;
    let output_path = directory.path().join("video");
    write(&output_path).map_err(|error| match error {
        Error::File { path, source } if path == output_path => Error::file(source_path, source),
        other => other,
    })?;
    let bytes = std::fs::read(&output_path).map_err(|error| Error::file(source_path, error))?;
    Ok(BrowserVideo { media_type, bytes })
}
