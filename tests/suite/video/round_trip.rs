//! Videos that Effuse writes and then reads, and the file names and programs that this involves.

use serde_json::json;

use super::clips::{build_player_keys, rotate_clockwise, run_ffmpeg};
use crate::support::{CommandOutput, TempDirectory, create_expression_node};

#[derive(Debug, PartialEq)]
enum Primary {
    Red,
    Green,
    Blue,
}

/// The corners of `clip.json` before one second.
const INITIAL_CORNERS: [Primary; 3] = [Primary::Red, Primary::Red, Primary::Blue];

/// `clip.json` is red above and blue below, and turns green at one second. `play.json` shows its parameter `clip`.
fn create_project() -> TempDirectory {
    let directory = TempDirectory::new();
    let code = "select(select(vec3f(0, 0, 1), vec3f(1, 0, 0), uv.y > 0.5), vec3f(0, 1, 0), t >= 1.0)";
    directory.write_graph("clip.json", json!({ "nodes": { "out": create_expression_node(code) } }));
    directory.write_graph("play.json", build_player_keys());
    directory
}

/// Returns the colors near the top left, the top right and the bottom left of the video `name` at `time`.
#[track_caller]
fn render_corners(directory: &TempDirectory, name: &str, time: f64) -> [Primary; 3] {
    let arguments = format!("render play.json -o frame.png --size 16x16 --time {time} --set=clip={name}");
    directory.run_effuse(&arguments).assert_exit_code(0);
    let frame = directory.read_image("frame.png");
    [(2, 2), (13, 2), (2, 13)].map(|position| match frame[position].0 {
        [240..=255, 0..16, 0..16, 255] => Primary::Red,
        [0..16, 240..=255, 0..16, 255] => Primary::Green,
        [0..16, 0..16, 240..=255, 255] => Primary::Blue,
        pixel => panic!("{name} has {pixel:?} at {position:?}"),
    })
}

#[test]
fn each_format_plays_upright_at_an_odd_size_and_loops() {
    let directory = create_project();
    for name in ["clip.mp4", "clip.webm", "clip.gif"] {
        directory
            .run_effuse(&format!("render clip.json -o {name} --size 65x47 --fps 5 --frames 10"))
            .assert_exit_code(0);
        assert_eq!(render_corners(&directory, name, 0.9), INITIAL_CORNERS);
        assert_eq!(render_corners(&directory, name, 1.0), [Primary::Green, Primary::Green, Primary::Green]);
        assert_eq!(render_corners(&directory, name, 4.1), INITIAL_CORNERS);
    }
}

#[test]
fn a_rotation_tag_is_applied() {
    let directory = create_project();
    directory.run_effuse("render clip.json -o clip.mp4 --size 64x48 --frames 2").assert_exit_code(0);
    directory.write_file("rotated.mp4", rotate_clockwise(directory.read_bytes("clip.mp4")));
    assert_eq!(render_corners(&directory, "rotated.mp4", 0.0), [Primary::Blue, Primary::Red, Primary::Blue]);
}

#[cfg(unix)]
#[test]
fn a_name_that_resembles_an_option_or_a_url_is_a_file() {
    let directory = create_project();
    for name in ["-y.mp4", "concat:a|b.mp4"] {
        directory.run_effuse(&format!("render clip.json --output={name} --size 32x32 --frames 2")).assert_exit_code(0);
        assert_eq!(render_corners(&directory, name, 0.0), INITIAL_CORNERS);
    }
}

#[test]
fn a_playlist_with_a_video_extension_is_rejected() {
    let directory = create_project();
    run_ffmpeg(&directory, "-f lavfi -i color=red:s=16x16:d=0.1 private.mp4");
    directory.write_file("list.mp4", "ffconcat version 1.0\nfile private.mp4\n");
    directory.run_effuse("render play.json -o frame.png --set clip=list.mp4").assert_failure(1, &["list.mp4"]);
}

#[test]
fn a_missing_ffmpeg_is_an_error_that_says_how_to_install_it() {
    let directory = create_project();
    let mut command = directory.build_command("render clip.json -o clip.mp4");
    command.env("EFFUSE_FFMPEG", directory.get_path("missing"));
    CommandOutput::capture(&mut command).assert_failure(1, &["apt install ffmpeg"]);
    assert_eq!(directory.list_file_names(), ["clip.json", "play.json"]);
}
