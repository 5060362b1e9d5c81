//! Detecting a truncated file from the lengths that its container declares.
//!
//! ffmpeg plays the frames that remain and exits with 0, so the clip would loop early.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

use effuse_compiler::error::{Error, Result};

const EBML_HEADER_ID: [u8; 4] = [0x1a, 0x45, 0xdf, 0xa3];
const MATROSKA_SEGMENT_ID: [u8; 4] = [0x18, 0x53, 0x80, 0x67];

/// Fails if `path` is an MP4, QuickTime, Matroska or AVI file that is shorter than its headers say.
pub(super) fn check_complete(path: &Path) -> Result<()> {
    let measure = || {
        let mut file = File::open(path)?;
        let length = file.metadata()?.len();
        Ok::<_, io::Error>((length, find_declared_length(&mut file, length)?))
    };
    match measure().map_err(|error| Error::file(path, error))? {
        (length, declared_length) if declared_length > length => {
            Err(explain_truncation(path, &format!("it has {length} bytes, and its headers declare {declared_length}")))
        }
        _ => Ok(()),
    }
}

pub(super) fn explain_truncation(path: &Path, evidence: &str) -> Error {
    let help = "copy it again, or save the part that remains with `ffmpeg -i FILE -c copy part.mkv`";
    Error::file(path, format!("the video is truncated: {evidence}; {help}"))
}

/// Walks the top-level elements, and returns the offset at which the last recognized one ends.
fn find_declared_length(file: &mut File, file_length: u64) -> io::Result<u64> {
    let mut offset = 0_u64;
    let mut header = [0; 16];
    while offset.saturating_add(8) <= file_length {
        file.seek(SeekFrom::Start(offset))?;
        header.fill(0);
        let header_length = (file_length - offset).min(16) as usize;
        file.read_exact(&mut header[..header_length])?;
        let Some(length) = parse_element_length(header).filter(|&length| length >= 8) else { break };
        offset = offset.saturating_add(length);
    }
    Ok(offset)
}

/// The length of the element that starts with `header`. `None` if it is left open, as in a live stream, or unknown.
fn parse_element_length(header: [u8; 16]) -> Option<u64> {
    let &[first, second, ..] = header.as_chunks::<4>().0 else { return None };
    match (&first, &second) {
        (b"RIFF", _) => {
            Some(u32::from_le_bytes(second)).filter(|&size| size != u32::MAX).map(|size| u64::from(size) + 8)
        }
        (&EBML_HEADER_ID | &MATROSKA_SEGMENT_ID, _) => {
            // RFC 8794: the leading zeros give the width of the size, and a size of all ones is unknown.
            let bits = u64::from_be_bytes(*header[4..].first_chunk()?);
            let width = bits.leading_zeros() + 1;
            let mask = (width <= 8).then(|| (1_u64 << (7 * width)) - 1)?;
            let size = (bits >> (64 - 8 * width)) & mask;
            (size != mask).then(|| 4 + u64::from(width) + size)
        }
        (_, b"ftyp" | b"moov" | b"mdat" | b"moof" | b"sidx" | b"free" | b"skip" | b"wide" | b"uuid" | b"meta") => {
            // ISO 14496-12: a size of 1 is followed by a 64-bit one.
            match u32::from_be_bytes(first) {
                1 => Some(u64::from_be_bytes(*header.last_chunk()?)),
                size => Some(size.into()),
            }
        }
        _ => None,
    }
}
