//! Removes the metadata from a JPEG file, which is several times smaller than a PNG of its pixels.
//!
//! The markers are those of ITU-T T.81, table B.1.

use image::{DynamicImage, ImageFormat};

/// The first byte of every marker. The constants below are second bytes.
const MARKER_PREFIX: u8 = 0xff;
const STUFFED_BYTE: u8 = 0x00;
const BASELINE_FRAME: u8 = 0xc0;
const PROGRESSIVE_FRAME: u8 = 0xc2;
const HUFFMAN_TABLES: u8 = 0xc4;
const FIRST_RESTART: u8 = 0xd0;
const LAST_RESTART: u8 = 0xd7;
const START_OF_IMAGE: u8 = 0xd8;
const END_OF_IMAGE: u8 = 0xd9;
const START_OF_SCAN: u8 = 0xda;
const QUANTIZATION_TABLES: u8 = 0xdb;
const RESTART_INTERVAL: u8 = 0xdd;
const FIRST_APPLICATION: u8 = 0xe0;
const LAST_APPLICATION: u8 = 0xef;
const COMMENT: u8 = 0xfe;

const MARKER_LENGTH: usize = 2;
/// The offset of the component count in a frame header, from its marker.
const COMPONENT_COUNT_OFFSET: usize = 9;
/// Each browser converts the four components of a CMYK file differently.
const MAX_COMPONENT_COUNT: u8 = 3;

/// Returns the segments of `file` that encode pixels, if it is a JPEG file and they alone decode to `expected`. They
/// do not if a color profile or an orientation applies.
pub(super) fn strip_metadata(file: &[u8], expected: &DynamicImage) -> Option<Vec<u8>> {
    let stripped_file = copy_image_segments(file)?;
    let actual = image::load_from_memory_with_format(&stripped_file, ImageFormat::Jpeg).ok()?.into_rgb8();
    let expected = expected.to_rgb8();
    // An sRGB profile may change a sample by one level.
    let is_same = actual.dimensions() == expected.dimensions()
        && actual.iter().zip(expected.iter()).all(|(actual, expected)| actual.abs_diff(*expected) <= 1);
    is_same.then_some(stripped_file)
}

/// Omits application segments, comments, and any data after the image, such as the video of a motion photo.
fn copy_image_segments(file: &[u8]) -> Option<Vec<u8>> {
    let mut copy = vec![MARKER_PREFIX, START_OF_IMAGE];
    let mut remaining = file.strip_prefix(copy.as_slice())?;
    while !remaining.starts_with(&[MARKER_PREFIX, END_OF_IMAGE]) {
        let [MARKER_PREFIX, marker, length_high, length_low, ..] = *remaining else { return None };
        let mut length = MARKER_LENGTH + usize::from(u16::from_be_bytes([length_high, length_low]));
        if marker == START_OF_SCAN {
            length += measure_scan(remaining.get(length..)?)?;
        }
        let (segment, following) = remaining.split_at_checked(length)?;
        match marker {
            BASELINE_FRAME..=PROGRESSIVE_FRAME if *segment.get(COMPONENT_COUNT_OFFSET)? <= MAX_COMPONENT_COUNT => {
                copy.extend(segment);
            }
            HUFFMAN_TABLES | QUANTIZATION_TABLES | RESTART_INTERVAL | START_OF_SCAN => copy.extend(segment),
            FIRST_APPLICATION..=LAST_APPLICATION | COMMENT => {}
            _ => return None,
        }
        remaining = following;
    }
    copy.extend([MARKER_PREFIX, END_OF_IMAGE]);
    Some(copy)
}

/// Returns the length of the entropy-coded data at the start of `data`, which ends at the first marker but a restart.
fn measure_scan(data: &[u8]) -> Option<usize> {
    data.array_windows().position(|&[prefix, marker]| {
        prefix == MARKER_PREFIX && !matches!(marker, STUFFED_BYTE | FIRST_RESTART..=LAST_RESTART)
    })
}
