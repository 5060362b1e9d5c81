//! The frames, timing and color tags of the video files that Effuse writes.

use std::io::Cursor;

use effuse::image::AnimationDecoder;
use effuse::image::codecs::gif::GifDecoder;
use effuse::image::codecs::png::PngDecoder;
use serde_json::json;

use super::clips::{decode_frames, describe_file};
use crate::support::{TempDirectory, assert_contains_all, create_expression_node};

/// `wipe.json` is red, and opaque in 4, 3, 2, 4, 0 and 1 quarters of its first six frames at 10 a second.
fn create_wipe_graph() -> TempDirectory {
    let directory = TempDirectory::new();
    let wipe = create_expression_node(
        "vec4f(1.0, 0.0, 0.0, f32(4.0 * uv.x < array(4.0, 3.0, 2.0, 4.0, 0.0, 1.0)[i32(10.0 * t + 0.5)]))",
    );
    directory.write_graph("wipe.json", json!({ "nodes": { "out": wipe }, "preview": { "size": [32, 8] } }));
    directory
}

fn count_opaque_quarters(pixels: &[u8]) -> usize {
    pixels.chunks(4).filter(|pixel| pixel == &[255, 0, 0, 255]).count() / 64
}

fn decode_gif(directory: &TempDirectory, name: &str) -> Vec<effuse::image::Frame> {
    GifDecoder::new(Cursor::new(directory.read_bytes(name))).unwrap().into_frames().collect_frames().unwrap()
}

#[test]
fn no_frame_of_a_gif_or_an_apng_shows_through_the_next() {
    let directory = create_wipe_graph();
    for name in ["wipe.gif", "wipe.apng"] {
        directory.run_effuse(&format!("render wipe.json -o {name} --fps 10 --frames 6")).assert_exit_code(0);
        let counts: Vec<usize> =
            decode_frames(&directory, name).chunks(4 * 32 * 8).map(count_opaque_quarters).collect();
        assert_eq!(counts, [4, 3, 2, 4, 0, 1], "{name}");
    }
    let apng = PngDecoder::new(Cursor::new(directory.read_bytes("wipe.apng"))).unwrap().apng().unwrap();
    for frames in [decode_gif(&directory, "wipe.gif"), apng.into_frames().collect_frames().unwrap()] {
        let counts: Vec<usize> = frames.iter().map(|frame| count_opaque_quarters(frame.buffer())).collect();
        assert_eq!(counts, [4, 3, 2, 4, 0, 1]);
        assert!(frames.iter().all(|frame| std::time::Duration::from(frame.delay()).as_millis() == 100));
    }
    assert_eq!(directory.list_file_names(), ["wipe.apng", "wipe.gif", "wipe.json"]);
}

#[test]
fn a_gif_above_50_frames_a_second_keeps_its_length_and_at_least_one_frame() {
    let directory = create_wipe_graph();
    for (frame_count, expected_count) in [(1, 1), (2, 1), (60, 25)] {
        directory
            .run_effuse(&format!("render wipe.json -o fast.gif --fps 120 --frames {frame_count}"))
            .assert_exit_code(0);
        let frames = decode_gif(&directory, "fast.gif");
        assert_eq!(frames.len(), expected_count);
        assert!(frames.len() == 1 || frames.iter().all(|frame| frame.delay().numer_denom_ms() == (20, 1)));
    }
}

#[test]
fn an_opaque_gif_stores_only_what_changes() {
    let directory = TempDirectory::new();
    directory.write_graph("ramp.json", json!({ "nodes": { "out": create_expression_node("vec3f(uv, 0.0)") } }));
    let [short_length, long_length] = [1, 10].map(|frame_count| {
        directory
            .run_effuse(&format!("render ramp.json -o ramp.gif --size 64x64 --fps 10 --frames {frame_count}"))
            .assert_exit_code(0);
        assert_eq!(decode_gif(&directory, "ramp.gif").len(), frame_count);
        directory.read_bytes("ramp.gif").len()
    });
    assert!(long_length < 2 * short_length, "1 frame takes {short_length} bytes, and 10 take {long_length}");
}

#[test]
fn outputs_have_color_tags_that_match_their_pixels() {
    let directory = TempDirectory::new();
    directory.write_graph("red.json", json!({ "nodes": { "out": { "type": "color", "value": "#c82828" } } }));
    for name in ["red.mp4", "red.webm"] {
        directory.run_effuse(&format!("render red.json -o {name} --size 32x16 --frames 2")).assert_exit_code(0);
        assert_contains_all(&describe_file(&directory, name), &["(tv, bt709/bt709/iec61966-2-1"]);
        let pixel = &decode_frames(&directory, name)[..3];
        assert!(pixel.iter().zip([200, 40, 40]).all(|(actual, expected)| actual.abs_diff(expected) <= 3), "{pixel:?}");
    }
}
