//! Correcting the GIF files that ffmpeg writes.

use std::io::{self, BufReader, BufWriter, Read, Write};

/// The palette entry that ffmpeg's `palettegen` filter keeps for transparency.
const RESERVED_INDEX: u8 = 255;

/// Copies a GIF of complete frames, and makes each frame clear itself before the next is drawn.
///
/// ffmpeg leaves an opaque frame in place, so that it shows through the transparent pixels of the next one.
pub(super) fn copy_with_background_disposal(input: impl Read, output: impl Write) -> io::Result<()> {
    let mut options = gif::DecodeOptions::new();
    options.skip_frame_decoding(true);
    options.set_memory_limit(gif::MemoryLimit::Unlimited);
    let decoder = options.read_info(BufReader::new(input)).map_err(io::Error::other)?;
    let palette = decoder.global_palette().unwrap_or_default();
    let mut encoder = gif::Encoder::new(BufWriter::new(output), decoder.width(), decoder.height(), palette)
        .map_err(io::Error::other)?;
    encoder.set_repeat(gif::Repeat::Infinite).map_err(io::Error::other)?;
    for frame in decoder {
        let mut frame = frame.map_err(io::Error::other)?;
        frame.dispose = gif::DisposalMethod::Background;
        // Some decoders clear a frame that has no transparent index to an opaque color.
        if frame.transparent.is_none() {
            frame.transparent = Some(RESERVED_INDEX);
            if let Some(palette) = &mut frame.palette {
                palette.resize(3 * (usize::from(RESERVED_INDEX) + 1), 0);
            }
        }
        encoder.write_lzw_pre_encoded_frame(&frame).map_err(io::Error::other)?;
    }
    encoder.into_inner().map_err(io::Error::other)?.flush()
}
