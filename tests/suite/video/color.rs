//! The colors, alpha and aspect ratio of a decoded frame.

use effuse::media::video::Clip;

use super::clips::{encode_counter, render_first_frame, rotate_clockwise, run_ffmpeg};
use crate::support::TempDirectory;

const BARS: [[u8; 3]; 4] = [[200, 40, 40], [40, 180, 40], [40, 40, 200], [118, 118, 118]];
/// The weights of red and blue in luma.
const BT601: [f64; 2] = [0.299, 0.114];
const BT709: [f64; 2] = [0.2126, 0.0722];
const BT2020: [f64; 2] = [0.2627, 0.0593];
/// From ITU-R BT.2087.
const SRGB_TO_BT2020: [[f64; 3]; 3] = [[0.6274, 0.3293, 0.0433], [0.0691, 0.9195, 0.0114], [0.0164, 0.0880, 0.8956]];

/// Returns luma in [0, 1], and two color differences in [-0.5, 0.5].
fn convert_to_ycbcr([red, green, blue]: [f64; 3], [red_weight, blue_weight]: [f64; 2]) -> [f64; 3] {
    let luma = red_weight * red + (1.0 - red_weight - blue_weight) * green + blue_weight * blue;
    [luma, (blue - luma) / (2.0 - 2.0 * blue_weight), (red - luma) / (2.0 - 2.0 * red_weight)]
}

fn quantize_limited_range([luma, blue, red]: [f64; 3]) -> [f64; 3] {
    [16.0 + 219.0 * luma, 128.0 + 224.0 * blue, 128.0 + 224.0 * red]
}

/// Encodes vertical bars without loss or conversion. `codes` are YCbCr on the scale of 8 bits.
fn encode_bars(directory: &TempDirectory, [width, height]: [usize; 2], codes: &[[f64; 3]], bit_depth: u32, tags: &str) {
    let mut bytes = Vec::new();
    for (plane, divisor) in [1, 2, 2].into_iter().enumerate() {
        let row_length = width / divisor;
        for offset in 0..row_length * (height / divisor) {
            let code = codes[offset % row_length * codes.len() / row_length][plane] * f64::from(1 << (bit_depth - 8));
            bytes.extend(&(code.round() as u16).to_le_bytes()[..bit_depth.div_ceil(8) as usize]);
        }
    }
    directory.write_file("bars.raw", bytes);
    let format = if bit_depth == 8 { "yuv420p" } else { "yuv420p10le" };
    run_ffmpeg(directory, &format!("-f rawvideo -pix_fmt {format} -s {width}x{height} -i bars.raw -qp 0 untagged.mp4"));
    let filter = if tags.is_empty() { String::new() } else { format!("-bsf:v h264_metadata={tags}") };
    run_ffmpeg(directory, &format!("-i untagged.mp4 -c copy {filter} bars.mp4"));
}

fn render_bars(directory: &TempDirectory, name: &str, bar_count: u32) -> Vec<[u8; 4]> {
    let frame = render_first_frame(directory, name, [32 * bar_count, 128]);
    (0..bar_count).map(|index| frame[(32 * index + 16, 64)].0).collect()
}

#[track_caller]
fn assert_colors_near<const N: usize>(actual: &[[u8; 4]], expected: &[[u8; N]], tolerance: u8, label: &str) {
    let mut channels = actual.iter().zip(expected).flat_map(|(actual, expected)| actual.iter().zip(expected));
    let is_near = channels.all(|(actual, &expected)| actual.abs_diff(expected) <= tolerance);
    assert!(is_near, "{label}: expected {expected:?}, got {actual:?}");
}

#[test]
fn the_matrix_follows_the_tag_or_else_the_size() {
    let directory = TempDirectory::new();
    for (size, weights, tags) in [
        ([1280, 544], BT709, ""),
        ([720, 1280], BT709, ""),
        ([720, 576], BT601, ""),
        ([64, 16], BT709, "matrix_coefficients=1"),
        ([1280, 720], BT601, "matrix_coefficients=6"),
    ] {
        let codes = BARS.map(|color| convert_to_ycbcr(color.map(|level| f64::from(level) / 255.0), weights));
        encode_bars(&directory, size, &codes.map(quantize_limited_range), 8, tags);
        assert_colors_near(&render_bars(&directory, "bars.mp4", 4), &BARS, 3, &format!("{size:?} {tags}"));
    }
}

#[test]
fn full_range_is_not_stretched() {
    let directory = TempDirectory::new();
    let codes = BARS.map(|color| convert_to_ycbcr(color.map(f64::from), BT709));
    let codes = codes.map(|[luma, blue, red]| [luma, 128.0 + blue, 128.0 + red]);
    for bit_depth in [8, 10] {
        encode_bars(&directory, [64, 16], &codes, bit_depth, "matrix_coefficients=1:video_full_range_flag=1");
        assert_colors_near(&render_bars(&directory, "bars.mp4", 4), &BARS, 3, &format!("{bit_depth} bits"));
    }
}

/// Like the next two functions, takes linear BT.2020 light in which 1 is the reference white of 203 nits.
fn encode_pq(color: [f64; 3]) -> [f64; 3] {
    color.map(|linear| {
        let power = (linear * 0.0203).powf(0.159_301_76);
        ((0.835_937_5 + 18.851_562_5 * power) / (1.0 + 18.6875 * power)).powf(78.843_75)
    })
}

fn encode_hlg(color: [f64; 3]) -> [f64; 3] {
    let display = color.map(|linear| linear * 0.203);
    let gain = convert_to_ycbcr(display, BT2020)[0].powf(-0.2 / 1.2);
    display.map(|linear| match linear * gain {
        scene if scene <= 1.0 / 12.0 => (3.0 * scene).sqrt(),
        scene => 0.178_832_77 * (12.0 * scene - 0.284_668_92).ln() + 0.559_910_73,
    })
}

fn encode_srgb(color: [f64; 3]) -> [f64; 3] {
    color.map(|linear| (1.055 * linear.powf(1.0 / 2.4) - 0.055).min(1.0))
}

#[test]
fn hdr_and_wide_gamut_keep_their_midtones_and_hdr_keeps_its_highlights() {
    let directory = TempDirectory::new();
    let midtones = BARS.map(|color| color.map(|level| ((f64::from(level) / 255.0 + 0.055) / 1.055).powf(2.4)));
    let midtones = midtones.map(|color| SRGB_TO_BT2020.map(|row| (0..3).map(|index| row[index] * color[index]).sum()));
    let colors = [midtones, [[1.0; 3], [1.5; 3], [2.5; 3], [4.9; 3]]].concat();
    // The numbers are the transfer characteristics of ITU-T H.273.
    for (transfer, encode) in [(16, encode_pq as fn(_) -> _), (18, encode_hlg), (14, encode_srgb)] {
        let codes = colors.iter().map(|&color| quantize_limited_range(convert_to_ycbcr(encode(color), BT2020)));
        let tags = format!("matrix_coefficients=9:colour_primaries=9:transfer_characteristics={transfer}");
        encode_bars(&directory, [128, 16], &codes.collect::<Vec<_>>(), 10, &tags);
        let bars = render_bars(&directory, "bars.mp4", 8);
        assert_colors_near(&bars[..4], &BARS, 4, &tags);
        let whites: Vec<u8> = bars[4..].iter().map(|bar| bar[1]).collect();
        let is_ordered = transfer == 14 || whites.is_sorted_by(|darker, brighter| darker < brighter);
        assert!(is_ordered && whites[0] >= 225 && whites[3] >= 248, "{tags}: {whites:?}");
    }
}

#[test]
fn each_codec_with_alpha_keeps_it() {
    let directory = TempDirectory::new();
    let expected = [[200, 40, 40, 255], [200, 40, 40, 128], [200, 40, 40, 64]];
    directory.write_file("alpha.raw", (0..48 * 16).flat_map(|offset| expected[offset % 48 / 16]).collect::<Vec<u8>>());
    for (name, options) in [
        ("vp8.webm", "-c:v libvpx -pix_fmt yuva420p -auto-alt-ref 0 -crf 4"),
        ("vp9.webm", "-c:v libvpx-vp9 -pix_fmt yuva420p -lossless 1"),
        ("vp9.mkv", "-c:v libvpx-vp9 -pix_fmt yuva420p -lossless 1"),
        ("prores.mov", "-c:v prores_ks -pix_fmt yuva444p10le"),
        ("lossless.avi", "-c:v ffv1"),
    ] {
        run_ffmpeg(&directory, &format!("-f rawvideo -pix_fmt rgba -s 48x16 -i alpha.raw {options} {name}"));
        assert_colors_near(&render_bars(&directory, name, 3), &expected, 4, name);
    }
}

#[test]
fn pixels_are_made_square_before_and_after_a_rotation() {
    let directory = TempDirectory::new();
    let read_size = |name: &str| Clip::open(&directory.get_path(name)).unwrap().unwrap().size;
    encode_counter(&directory, "25", 2, "-vf setsar=3/2 -pix_fmt yuv420p wide.mp4");
    assert_eq!(read_size("wide.mp4"), [96, 16]);
    run_ffmpeg(&directory, "-i wide.mp4 -c copy -aspect 2 container.mkv");
    assert_eq!(read_size("container.mkv"), [64, 32]);
    directory.write_file("rotated.mp4", rotate_clockwise(directory.read_bytes("wide.mp4")));
    assert_eq!(read_size("rotated.mp4"), [16, 96]);
}
