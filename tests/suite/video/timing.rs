//! The mapping from times to the frames of a video.

use effuse::media::video::Clip;

use super::clips::{COUNTER_SIZE, encode_counter, open_player, play_counter, run_ffmpeg};
use crate::support::{TempDirectory, assert_contains_all};

const H264: &str = "-c:v libx264 -pix_fmt yuv420p -g 24 -bf 2 -sc_threshold 0 -b_strategy 0";
/// Keeps the timestamps that a filter has set, in milliseconds.
const VARIABLE_RATE: &str = "-fps_mode passthrough -enc_time_base 1/1000";

/// Checks sequential play across the loop point, and then seeks in both directions and into a much later loop.
#[track_caller]
fn assert_plays_every_frame(directory: &TempDirectory, name: &str, fps: f64, frame_count: u32) {
    let seeks = [frame_count - 1, 23, 97, 1000 * frame_count + 72];
    let indices: Vec<u32> = (0..frame_count + 2).chain(seeks).collect();
    let actual = play_counter(directory, name, indices.iter().map(|&index| f64::from(index) / fps));
    let expected: Vec<u32> = indices.iter().map(|index| index % frame_count).collect();
    assert_eq!(actual, expected, "{name}");
    let clip = Clip::open(&directory.get_path(name)).unwrap().unwrap();
    assert!((clip.fps - fps).abs() < 1e-6, "{name} has {} frames a second", clip.fps);
    assert_eq!(clip.count_remaining_frames(0.0, fps), u64::from(frame_count), "{name}");
}

#[test]
fn each_container_plays_seeks_and_loops_frame_by_frame() {
    let directory = TempDirectory::new();
    for (name, [frame_count, seconds], options) in [
        ("ntsc.mp4", [30_000, 1001], H264),
        ("milliseconds.mkv", [60_000, 1001], H264),
        ("coarse.mov", [24_000, 1001], &format!("{H264} -video_track_timescale 600")),
        ("late.mkv", [30, 1], &format!("{H264} -output_ts_offset 7.3004")),
        ("fragments.mp4", [30, 1], &format!("{H264} -movflags frag_keyframe+empty_moov")),
        ("open_gop.mp4", [25, 1], &format!("{H264} -x264-params open-gop=1")),
        ("reordered.avi", [25, 1], H264),
        ("broadcast.ts", [50, 1], H264),
        ("disc.mpg", [25, 1], "-c:v mpeg2video -q:v 2 -bf 2"),
        ("web.webm", [24, 1], "-c:v libvpx -g 24 -pix_fmt yuv420p"),
        ("raw.y4m", [120, 1], "-pix_fmt yuv420p"),
    ] {
        encode_counter(&directory, &format!("{frame_count}/{seconds}"), 100, &format!("{options} {name}"));
        assert_plays_every_frame(&directory, name, f64::from(frame_count) / f64::from(seconds), 100);
    }
}

#[test]
fn jitter_in_a_constant_rate_neither_repeats_nor_skips_a_frame() {
    let directory = TempDirectory::new();
    let jitter = "-vf settb=1/1000,setpts=N*40+3*sin(N*2*PI*35/99)";
    encode_counter(&directory, "25", 100, &format!("{jitter} {VARIABLE_RATE} {H264} phone.mkv"));
    assert_plays_every_frame(&directory, "phone.mkv", 25.0, 100);
}

#[test]
fn a_variable_rate_shows_each_frame_until_the_next() {
    let directory = TempDirectory::new();
    // 40 frames at 1 a second, and then 60 at 50 a second.
    let timestamps = r"-vf settb=1/1000,setpts=min(N\,40)*1000+max(N-40\,0)*20";
    for name in ["screen.mkv", "screen.mp4"] {
        encode_counter(&directory, "50", 100, &format!("{timestamps} {VARIABLE_RATE} -pix_fmt yuv420p -bf 0 {name}"));
        let times = [40.02, 40.039, 40.04, 41.16, 0.999, 1.0, 39.99];
        assert_eq!(play_counter(&directory, name, times), [41, 41, 42, 98, 0, 1, 39], "{name}");
        assert_eq!(Clip::open(&directory.get_path(name)).unwrap().unwrap().fps, 50.0, "{name}");
    }
}

#[test]
fn a_browser_recording_with_no_rate_duration_or_index_plays() {
    let directory = TempDirectory::new();
    let timestamps = "-vf settb=1/1000,setpts=N*100/3+6*sin(N*N)";
    let options = format!("{timestamps} {VARIABLE_RATE} -c:v libvpx -g 30 -pix_fmt yuv420p -live 1 recording.webm");
    encode_counter(&directory, "1000", 150, &options);
    let indices = [140, 3, 4, 5, 77];
    let times =
        indices.map(|index| (f64::from(index) * 100.0 / 3.0 + 6.0 * f64::from(index * index).sin() + 1.0) / 1e3);
    assert_eq!(play_counter(&directory, "recording.webm", times), indices);
    let clip = Clip::open(&directory.get_path("recording.webm")).unwrap().unwrap();
    assert!((clip.fps - 30.0).abs() < 0.5 && (clip.duration - 5.0).abs() < 0.03, "{clip:?}");
}

#[test]
fn frames_that_an_edit_list_hides_are_not_played() {
    let directory = TempDirectory::new();
    encode_counter(&directory, "25", 100, &format!("{H264} full.mp4"));
    run_ffmpeg(&directory, "-ss 0.4 -i full.mp4 -c copy trimmed.mp4");
    assert_eq!(play_counter(&directory, "trimmed.mp4", [0.0, 3.0, 3.56, 3.6, -1.0]), [10, 85, 99, 10, 10]);
}

#[test]
fn a_change_of_size_and_a_jump_in_the_timestamps_do_not_interrupt_a_stream() {
    let directory = TempDirectory::new();
    encode_counter(&directory, "25", 30, "-pix_fmt yuv420p -bf 0 -output_ts_offset 100 first.ts");
    encode_counter(&directory, "25", 30, "-pix_fmt yuv420p -bf 0 -s 128x32 second.ts");
    directory.write_file("joined.ts", [directory.read_bytes("first.ts"), directory.read_bytes("second.ts")].concat());
    assert_eq!(play_counter(&directory, "joined.ts", [1.02, 1.42, 2.42, 2.02]), [25, 5, 0, 20]);
}

/// ffmpeg's arguments show that it seeks, so the test needs no timing.
#[cfg(unix)]
#[test]
fn a_late_frame_decodes_only_from_a_nearby_keyframe() {
    use std::os::unix::fs::PermissionsExt;

    use super::clips::{build_player_keys, read_counter};

    let directory = TempDirectory::new();
    encode_counter(&directory, "4", 240, &format!("{H264} minute.mp4"));
    directory.write_graph("play.json", build_player_keys());
    let ffmpeg = std::env::var("EFFUSE_FFMPEG").unwrap_or("ffmpeg".into());
    let wrapper =
        directory.write_file("logging-ffmpeg", format!("#!/bin/sh\necho \"$@\" >> calls\nexec '{ffmpeg}' \"$@\"\n"));
    std::fs::set_permissions(&wrapper, std::fs::Permissions::from_mode(0o755)).unwrap();
    let mut command =
        directory.build_command("render play.json -o frame.png --size 64x16 --time 55 --set clip=minute.mp4");
    assert!(command.env("EFFUSE_FFMPEG", wrapper).output().unwrap().status.success());
    assert_eq!(read_counter(&directory.read_image("frame.png")), 220);
    let calls = directory.read_text("calls");
    let decoder_calls: Vec<&str> = calls.lines().filter(|call| call.contains("rawvideo")).collect();
    assert!(matches!(decoder_calls[..], [call] if call.contains("-ss 54.")), "{decoder_calls:?}");
}

#[test]
fn a_truncated_file_is_an_error_even_at_its_first_frame() {
    let directory = TempDirectory::new();
    for (name, options) in [
        ("cut.mp4", "-movflags +faststart"),
        ("cut_fragment.mp4", "-movflags frag_keyframe+empty_moov"),
        ("cut.mkv", ""),
        ("cut_live.mkv", "-live 1"),
        ("cut.avi", ""),
    ] {
        encode_counter(&directory, "25", 200, &format!("-pix_fmt yuv420p -c:v mjpeg -strict -1 {options} {name}"));
        let bytes = directory.read_bytes(name);
        directory.write_file(name, &bytes[..bytes.len() * 2 / 3]);
        let frame = open_player(&directory, name).and_then(|mut effect| effect.image(COUNTER_SIZE, 0.0));
        assert_contains_all(&frame.expect_err(name).to_string(), &[name, "truncated"]);
    }
}

#[test]
fn a_file_that_ends_in_zeros_is_an_error_at_its_last_frames() {
    let directory = TempDirectory::new();
    encode_counter(&directory, "25", 200, &format!("{H264} -movflags +faststart partial.mp4"));
    let mut bytes = directory.read_bytes("partial.mp4");
    let length = bytes.len();
    bytes[length - 1000..].fill(0);
    directory.write_file("partial.mp4", bytes);
    let frame = open_player(&directory, "partial.mp4").and_then(|mut effect| effect.image(COUNTER_SIZE, 7.9));
    assert_contains_all(&frame.expect_err("the frame is missing").to_string(), &["partial.mp4"]);
}
