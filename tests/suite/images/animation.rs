//! Animated GIF, PNG and WebP files.

use effuse::image::{ImageFormat, RgbaImage};
use png::{BlendOp, DisposeOp};

use super::{create_effect, create_image_keys, encode_image};
use crate::support::{CommandOutput, TempDirectory, assert_contains_all};

/// Each frame of the test files is one red level, shown for a delay in hundredths of a second.
const FRAMES: [(u8, u16); 3] = [(40, 10), (120, 30), (200, 5)];

fn encode_gif(frames: &[(u8, u16)]) -> Vec<u8> {
    let mut encoder = gif::Encoder::new(Vec::new(), 1, 1, &[]).unwrap();
    for &(red, delay) in frames {
        encoder.write_frame(&gif::Frame { delay, ..gif::Frame::from_rgb(1, 1, &[red, 0, 0]) }).unwrap();
    }
    encoder.into_inner().unwrap()
}

/// Encodes 16-bit frames after a default image that is not part of the animation.
fn encode_apng(frames: &[(u8, u16)]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, 1, 1);
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_depth(png::BitDepth::Sixteen);
    encoder.set_animated(frames.len() as u32, 1).unwrap();
    encoder.set_sep_def_img(true).unwrap();
    let mut writer = encoder.write_header().unwrap();
    writer.write_image_data(&[255; 6]).unwrap();
    for &(red, delay) in frames {
        writer.set_frame_delay(delay, 100).unwrap();
        writer.write_image_data(&[red, red, 0, 0, 0, 0]).unwrap();
    }
    writer.finish().unwrap();
    bytes
}

fn encode_webp(frames: &[(u8, u16)]) -> Vec<u8> {
    let encode_chunk = |name: &[u8], content: &[u8]| [name, &(content.len() as u32).to_le_bytes(), content].concat();
    let mut chunks = [b"WEBP".to_vec(), encode_chunk(b"VP8X", &[0x12, 0, 0, 0, 0, 0, 0, 0, 0, 0])].concat();
    chunks.extend(encode_chunk(b"ANIM", &[0; 6]));
    for &(red, delay) in frames {
        let frame_file = encode_image(RgbaImage::from_pixel(1, 1, [red, 0, 0, 255].into()), ImageFormat::WebP);
        let milliseconds = (u32::from(delay) * 10).to_le_bytes();
        // The position and the size minus one, the delay, the flag for no blending, and the frame's own chunk.
        chunks.extend(encode_chunk(b"ANMF", &[&[0; 12], &milliseconds[..3], &[2], &frame_file[12..]].concat()));
    }
    encode_chunk(b"RIFF", &chunks)
}

fn encode_all_formats(frames: &[(u8, u16)]) -> [(&'static str, Vec<u8>); 3] {
    [("a.gif", encode_gif(frames)), ("a.png", encode_apng(frames)), ("a.webp", encode_webp(frames))]
}

fn render_red_levels(name: &str, bytes: &[u8], times: &[f64]) -> Vec<u8> {
    let mut effect = create_effect(create_image_keys(name, "stored", "auto"), bytes);
    let reds = times.iter().map(|&time| effect.image([1, 1], time).unwrap()[(0, 0)][0]).collect();
    assert!(effect.is_animated(), "{name}");
    reds
}

#[test]
fn frames_follow_their_delays_and_loop_in_any_order_of_times() {
    // The fourth time is one rounding error below a frame's start, and 30 days are an integer number of loops.
    let times = [0.0, 0.099, 0.1, 0.7 - 0.3, 0.449, 0.45, 0.56, 0.05, 30.0 * 86400.0 + 0.4, -1.0];
    for (name, bytes) in encode_all_formats(&FRAMES) {
        assert_eq!(render_red_levels(name, &bytes, &times), [40, 40, 120, 200, 200, 40, 120, 40, 200, 40], "{name}");
        assert_eq!(render_red_levels(name, &bytes, &[4.5 + 0.42]), [200], "{name}");
    }
}

#[test]
fn a_delay_of_zero_is_a_tenth_of_a_second() {
    for (name, bytes) in encode_all_formats(&[(40, 0), (120, 0)]) {
        assert_eq!(render_red_levels(name, &bytes, &[0.09, 0.11, 0.21]), [40, 120, 40], "{name}");
    }
}

#[test]
fn a_truncated_animation_is_an_error_from_its_first_frame() {
    for (name, bytes) in encode_all_formats(&FRAMES) {
        for lost_length in [1, 10, 30] {
            let mut effect =
                create_effect(create_image_keys(name, "stored", "auto"), &bytes[..bytes.len() - lost_length]);
            assert_contains_all(&effect.image([1, 1], 0.0).unwrap_err().to_string(), &[name, "truncated"]);
        }
    }
}

#[test]
fn apng_frames_are_blended_and_disposed() {
    const TRANSPARENT: [u8; 4] = [0; 4];
    const RED: [u8; 4] = [255, 0, 0, 255];
    const BLUE: [u8; 4] = [0, 0, 255, 255];
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, 2, 1);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_animated(5, 0).unwrap();
    encoder.set_frame_delay(1, 1).unwrap();
    let mut writer = encoder.write_header().unwrap();
    writer.write_image_data(&[RED, RED].concat()).unwrap();
    writer.set_frame_dimension(1, 1).unwrap();
    let steps = [
        (1, BLUE, BlendOp::Over, DisposeOp::Background),
        (1, BLUE, BlendOp::Source, DisposeOp::Previous),
        (0, TRANSPARENT, BlendOp::Over, DisposeOp::None),
        (0, TRANSPARENT, BlendOp::Source, DisposeOp::None),
    ];
    for (x, color, blend, dispose) in steps {
        writer.set_frame_position(x, 0).unwrap();
        writer.set_blend_op(blend).unwrap();
        writer.set_dispose_op(dispose).unwrap();
        writer.write_image_data(&color).unwrap();
    }
    writer.finish().unwrap();
    let mut effect = create_effect(create_image_keys("a.apng", "stored", "auto"), &bytes);
    for (time, expected) in
        (0..).zip([[RED, RED], [RED, BLUE], [RED, BLUE], [RED, TRANSPARENT], [TRANSPARENT, TRANSPARENT]])
    {
        assert_eq!(effect.image([2, 1], f64::from(time)).unwrap().into_raw(), expected.concat(), "frame {time}");
    }
}

#[test]
fn a_gif_plays_without_ffmpeg() {
    let directory = TempDirectory::new();
    directory.write_file("a.gif", encode_gif(&FRAMES));
    directory.write_graph("show.json", create_image_keys("a.gif", "stored", "auto"));
    let mut command = directory.build_command("render show.json -o out.png --time 0.2");
    CommandOutput::capture(command.env("EFFUSE_FFMPEG", directory.get_path("missing"))).assert_exit_code(0);
    assert_eq!(directory.read_image("out.png")[(0, 0)].0, [120, 0, 0, 255]);
}

#[test]
fn a_playing_effect_is_send_and_sync() {
    let mut effect = create_effect(create_image_keys("a.gif", "stored", "auto"), &encode_gif(&FRAMES));
    assert_eq!(effect.image([1, 1], 0.0).unwrap()[(0, 0)][0], 40);
    std::thread::scope(|scope| assert!(scope.spawn(|| effect.is_animated()).join().unwrap()));
    assert_eq!(std::thread::spawn(move || effect.image([1, 1], 0.2).unwrap()[(0, 0)][0]).join().unwrap(), 120);
}
