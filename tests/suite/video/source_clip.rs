//! A video output takes its size, rate, length and audio from the clip that the graph reads.

use serde_json::json;

use super::clips::{build_player_keys, decode_frames, describe_file, encode_counter, read_counter, run_ffmpeg};
use crate::support::{TempDirectory, assert_contains_all};

/// A tone from 0.4 s to 0.6 s, in audio that outlasts the clip.
const BEEP: &str = r"-f lavfi -i aevalsrc=sin(2*PI*880*t)*between(t\,0.4\,0.6):s=44100:d=1.5";

/// `talk.mp4` counts 25 frames in one second, with [`BEEP`] and a location. `play.json` has a preview of its own.
fn create_clip_and_player() -> TempDirectory {
    let directory = TempDirectory::new();
    let tags = "-metadata location=+48.8584+002.2945/ -metadata title=Secret -metadata:s:a handler_name=Secret";
    encode_counter(&directory, "25", 25, &format!("{BEEP} {tags} -pix_fmt yuv420p talk.mp4"));
    let mut keys = build_player_keys();
    keys["preview"] = json!({ "time": 9.5, "size": [10, 10] });
    directory.write_graph("play.json", keys);
    directory
}

fn decode_counters(directory: &TempDirectory, name: &str) -> Vec<u32> {
    decode_frames(directory, name).chunks(4 * 64 * 16).map(read_counter).collect()
}

/// Returns one character for each tenth of a second: `#` if the audio is loud in most of it, and `.` if it is silent.
fn format_audio_levels(directory: &TempDirectory, name: &str) -> String {
    let samples = run_ffmpeg(directory, &format!("-i {name} -ac 1 -ar 8000 -f s8 -")).stdout;
    let mut text = String::new();
    for interval in samples.as_chunks::<800>().0 {
        let loud_count = interval.iter().filter(|sample| sample.cast_signed().unsigned_abs() > 12).count();
        text.push(match loud_count {
            0..40 => '.',
            600.. => '#',
            _ => '?',
        });
    }
    text
}

#[test]
fn a_video_takes_the_size_rate_length_and_audio_of_the_clip_and_no_tags() {
    let directory = create_clip_and_player();
    assert_contains_all(&describe_file(&directory, "talk.mp4"), &["48.8584", "Secret"]);
    for name in ["out.mp4", "out.webm"] {
        directory.run_effuse(&format!("render play.json --set clip=talk.mp4 -o {name}")).assert_exit_code(0);
        let description = describe_file(&directory, name);
        assert_contains_all(&description, &["64x16", " 25 fps"]);
        assert!(!description.contains("48.8584") && !description.contains("Secret"), "{description}");
        assert_eq!(decode_counters(&directory, name), Vec::from_iter(0..25));
        assert_eq!(format_audio_levels(&directory, name), "....##....", "{name}");
    }
    directory.run_effuse("render play.json --set clip=talk.mp4 -o out.gif").assert_exit_code(0);
    assert_eq!(decode_counters(&directory, "out.gif"), Vec::from_iter(0..25));
}

#[test]
fn flags_take_precedence_and_the_audio_follows_them() {
    let directory = create_clip_and_player();
    for (flags, expected_counters, expected_audio) in [
        ("--time 0.2", Vec::from_iter(5..25), "..##...."),
        ("--time 3.4 --frames 10", Vec::from_iter(10..20), "##.."),
        ("--fps 5", vec![0, 5, 10, 15, 20], "....##...."),
        ("--time 0.8 --fps 5 --frames 9", vec![20, 0, 5, 10, 15, 20, 0, 5, 10], "......##........##"),
        ("--time -0.2 --fps 5", vec![0, 0, 5, 10, 15, 20], "......##...."),
    ] {
        directory.run_effuse(&format!("render play.json --set clip=talk.mp4 -o out.mp4 {flags}")).assert_exit_code(0);
        assert_eq!(decode_counters(&directory, "out.mp4"), expected_counters, "{flags}");
        assert_eq!(format_audio_levels(&directory, "out.mp4"), expected_audio, "{flags}");
    }
    directory.run_effuse("render play.json --set clip=talk.mp4 -o out.mp4 --size 32x20").assert_exit_code(0);
    assert_contains_all(&describe_file(&directory, "out.mp4"), &["32x20", " 25 fps"]);
}

#[test]
fn audio_that_starts_before_or_after_the_frames_stays_synchronized() {
    let directory = create_clip_and_player();
    for (name, video_offset, audio_offset, expected) in [
        ("early.mkv", 0.2, 0.0, "..##......"),
        ("early.ts", 0.2, 0.0, "..##......"),
        ("late.mkv", 0.0, 0.3, ".......##."),
    ] {
        let inputs = format!("-itsoffset {video_offset} -i talk.mp4 -itsoffset {audio_offset} -i talk.mp4");
        let codecs = if name.ends_with("ts") { "-c:v copy -c:a ac3 -ac 6" } else { "-c:v copy -c:a pcm_s16le" };
        run_ffmpeg(&directory, &format!("{inputs} -map 0:v -map 1:a {codecs} {name}"));
        directory.run_effuse(&format!("render play.json --set clip={name} -o out.webm")).assert_exit_code(0);
        assert_eq!(decode_counters(&directory, "out.webm"), Vec::from_iter(0..25), "{name}");
        assert_eq!(format_audio_levels(&directory, "out.webm"), expected, "{name}");
    }
}

#[test]
fn the_preview_overrides_a_clip_in_the_graph_and_a_single_frame_ignores_the_clip() {
    let directory = create_clip_and_player();
    let nodes = json!({ "out": { "type": "image", "source": "talk.mp4" } });
    directory.write_graph("own.json", json!({ "nodes": nodes, "preview": { "time": 0.8 } }));
    directory.run_effuse("render own.json -o out.mp4").assert_exit_code(0);
    assert_eq!(decode_counters(&directory, "out.mp4"), Vec::from_iter(20..25));
    directory.run_effuse("render play.json --set clip=talk.mp4 -o frame.png").assert_exit_code(0);
    assert_eq!(directory.read_image("frame.png").dimensions(), (10, 10));
}

#[test]
fn an_animated_image_is_a_source_clip_too() {
    let directory = create_clip_and_player();
    for name in ["counter.gif", "counter.apng"] {
        encode_counter(&directory, "20", 7, name);
        directory.run_effuse(&format!("render play.json --set clip={name} -o out.mp4")).assert_exit_code(0);
        assert_contains_all(&describe_file(&directory, "out.mp4"), &["64x16", " 20 fps"]);
        assert_eq!(decode_counters(&directory, "out.mp4"), Vec::from_iter(0..7), "{name}");
    }
}
