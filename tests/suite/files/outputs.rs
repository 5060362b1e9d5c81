//! An output is written to the requested path, and replaces no other file.

use std::fs;

use effuse::image::{Rgba, RgbaImage};
use serde_json::json;

use crate::support::{CommandOutput, TempDirectory};

/// Returns a directory in which `show.json` shows its parameter `image`, by default `photo.png`.
fn create_photo_project() -> TempDirectory {
    let directory = TempDirectory::new();
    RgbaImage::from_pixel(4, 4, Rgba([10, 20, 30, 255])).save(directory.get_path("photo.png")).unwrap();
    let params = json!({ "image": { "type": "image", "default": "photo.png" } });
    let nodes = json!({ "out": { "type": "image", "source": "$image" } });
    directory.write_graph("show.json", json!({ "params": params, "nodes": nodes, "preview": { "size": [2, 2] } }));
    directory
}

#[track_caller]
fn assert_input_is_protected(directory: &TempDirectory, input: &str, arguments: &str) {
    let contents = directory.read_bytes(input);
    directory.run_effuse(arguments).assert_failure(2, &["would overwrite the input"]);
    assert_eq!(directory.read_bytes(input), contents, "{arguments}");
}

#[test]
fn an_output_never_overwrites_an_input_under_any_path() {
    let directory = create_photo_project();
    fs::hard_link(directory.get_path("photo.png"), directory.get_path("hard.png")).unwrap();
    let absolute_path = directory.get_path("photo.png").display().to_string();
    for output in ["photo.png", "./photo.png", "missing/../photo.png", "hard.png", &absolute_path] {
        assert_input_is_protected(&directory, "photo.png", &format!("render show.json -o {output}"));
    }
    directory.run_effuse("render show.json -o clip.mp4 --frames 2").assert_exit_code(0);
    assert_input_is_protected(&directory, "clip.mp4", "render show.json --set image=clip.mp4 -o clip.mp4");
    assert_eq!(directory.list_file_names(), ["clip.mp4", "hard.png", "photo.png", "show.json"]);
}

#[test]
fn no_frame_of_a_sequence_overwrites_an_input() {
    let directory = create_photo_project();
    directory.write_file("shot_0007.png", directory.read_bytes("photo.png"));
    let command_prefix = "render show.json --set image=shot_0007.png";
    for output in ["shot.png --frames 8", "shot_####.png --first-number 7", "shot_%04d.png --frames 999999999999"] {
        assert_input_is_protected(&directory, "shot_0007.png", &format!("{command_prefix} -o {output}"));
    }
    assert_eq!(directory.list_file_names(), ["photo.png", "shot_0007.png", "show.json"]);
    directory.run_effuse(&format!("{command_prefix} -o shot_####.png --frames 2 --first-number 5")).assert_exit_code(0);
    directory.run_effuse(&format!("{command_prefix} -o shot_###.png --first-number 7")).assert_exit_code(0);
}

#[cfg(unix)]
#[test]
fn a_link_to_a_graph_a_node_file_or_a_buffer_is_rejected_as_an_output() {
    let directory = create_photo_project();
    directory.write_file("half.wgsl", "fn main() -> f32 { return 0.5; }");
    directory.write_file("custom/third.wgsl", "fn main() -> f32 { return 0.3; }");
    super::watch::write_triangle_model(&directory, 1.0);
    let nodes = json!({
        "photo": { "type": "./show.json" }, "half": { "type": "./half.wgsl" },
        "mesh": { "type": "model", "source": "model.gltf", "surface": "@half" },
        "out": { "type": "scene", "mesh": "@mesh", "background": "@photo" },
    });
    directory.write_graph("all.json", json!({ "nodes": nodes }));
    for input in ["all.json", "show.json", "photo.png", "half.wgsl", "model.gltf", "model.bin"] {
        std::os::unix::fs::symlink(input, directory.get_path(&format!("{input}.png"))).unwrap();
        assert_input_is_protected(&directory, input, &format!("render all.json -o {input}.png"));
    }
    directory.write_graph("third.json", json!({ "nodes": { "out": { "type": "third" } } }));
    std::os::unix::fs::symlink("custom/third.wgsl", directory.get_path("third.png")).unwrap();
    let mut command = directory.build_command("render third.json -o third.png");
    CommandOutput::capture(command.env("EFFUSE_NODES", "custom")).assert_failure(2, &["third.wgsl"]);
}

#[test]
fn a_percent_sign_is_a_pattern_only_in_a_frame_number_format() {
    let directory = create_photo_project();
    for (output, expected) in [
        ("50%done.png", "50%done.png"),
        ("my%20day.png", "my%20day.png"),
        ("50%done_%03d.png", "50%done_000.png"),
        ("frame%d.png", "frame0.png"),
        ("%02dth.png", "00th.png"),
        ("50%done.png --frames 2", "50%done_0001.png"),
    ] {
        directory.run_effuse(&format!("render show.json -o {output}")).assert_exit_code(0);
        assert_eq!(directory.read_image(expected).dimensions(), (2, 2));
    }
}

#[cfg(unix)]
#[test]
fn a_symlink_is_followed_and_a_mode_is_kept() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let directory = create_photo_project();
    let get_mode = |name: &str| directory.get_path(name).metadata().unwrap().permissions().mode() & 0o777;
    for extension in ["png", "mp4", "gif"] {
        let [link, target, new] = ["link", "store/target", "new"].map(|stem| format!("{stem}.{extension}"));
        let render_to = |output: &str| {
            directory.run_effuse(&format!("render show.json --frames 1 -o {output}")).assert_exit_code(0)
        };
        render_to(&new);
        assert_eq!(get_mode(&new), get_mode("show.json"));
        fs::create_dir_all(directory.get_path("store")).unwrap();
        symlink(&target, directory.get_path(&link)).unwrap();
        render_to(&link);
        assert_eq!(directory.read_bytes(&target), directory.read_bytes(&new));
        fs::set_permissions(directory.write_file(&target, "old"), fs::Permissions::from_mode(0o600)).unwrap();
        render_to(&link);
        assert_eq!(directory.read_bytes(&target), directory.read_bytes(&new));
        assert!(directory.get_path(&link).is_symlink());
        assert_eq!(get_mode(&target), 0o600);
    }
}

#[cfg(unix)]
#[test]
fn a_fifo_is_written_to() {
    use std::os::unix::fs::FileTypeExt;

    use crate::support::{RunningCommand, wait_until};

    let directory = create_photo_project();
    for extension in ["png", "mp4"] {
        let fifo_path = directory.get_path(&format!("fifo.{extension}"));
        assert!(std::process::Command::new("mkfifo").arg(&fifo_path).status().unwrap().success());
        let reader_path = fifo_path.clone();
        let reader = std::thread::spawn(move || fs::read(reader_path).unwrap());
        for stem in ["fifo", "regular"] {
            let command = directory.build_command(&format!("render show.json --frames 1 -o {stem}.{extension}"));
            assert_eq!(RunningCommand::spawn(command).wait_for_exit(), Some(0));
        }
        assert!(fifo_path.metadata().unwrap().file_type().is_fifo());
        wait_until("the FIFO is closed", || reader.is_finished());
        assert_eq!(reader.join().unwrap(), directory.read_bytes(&format!("regular.{extension}")));
    }
}

#[cfg(unix)]
#[test]
fn fmt_keeps_a_link_and_a_mode() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let directory = create_photo_project();
    fs::set_permissions(directory.get_path("show.json"), fs::Permissions::from_mode(0o600)).unwrap();
    symlink("show.json", directory.get_path("link.json")).unwrap();
    directory.run_effuse("fmt --check show.json").assert_exit_code(1);
    directory.run_effuse("fmt link.json").assert_exit_code(0);
    directory.run_effuse("fmt --check show.json").assert_exit_code(0);
    assert_eq!(directory.get_path("show.json").metadata().unwrap().permissions().mode() & 0o777, 0o600);
}

#[test]
fn a_report_or_a_node_reference_replaces_only_an_earlier_one() {
    let directory = create_photo_project();
    directory.run_effuse("test --update --compile-only").assert_exit_code(0);
    for (arguments, name) in [
        ("test --compile-only --report", "index.html"),
        ("test --compile-only --report", "junit.xml"),
        ("nodes uv --reference", "README.md"),
        ("nodes uv --reference", "input.md"),
        ("nodes uv --reference", "pictures/uv.jpg"),
    ] {
        let path = directory.write_file(&format!("site/{name}"), "existing contents");
        directory.run_effuse(&format!("{arguments} site")).assert_failure(2, &[name]);
        assert_eq!(fs::read_to_string(&path).unwrap(), "existing contents");
        fs::remove_file(path).unwrap();
    }
    for arguments in ["test --compile-only --report site", "nodes uv --reference site"].repeat(2) {
        directory.run_effuse(arguments).assert_exit_code(0);
    }
}

#[test]
fn an_update_deletes_only_the_references_that_it_wrote() {
    let directory = create_photo_project();
    let write_graph = |case: &str, source: &str| {
        let nodes = json!({ "out": { "type": "image", "source": source } });
        directory.write_graph("show.json", json!({ "nodes": nodes, "tests": { case: { "size": [2, 2] } } }));
    };
    let has_image = |name: &str| directory.get_path(&format!("references/show/{name}.png")).exists();
    write_graph("first", "photo.png");
    directory.run_effuse("test --update").assert_exit_code(0);
    directory.write_file("references/show/moodboard.png", directory.read_bytes("photo.png"));
    directory.write_file("references/show/backup.png", directory.read_bytes("references/show/first.png"));
    write_graph("second", "photo.png");
    directory.run_effuse("test --update").assert_exit_code(0);
    assert_eq!(["first", "second", "moodboard", "backup"].map(has_image), [false, true, true, true]);

    // An image that the graph reads is neither deleted nor replaced.
    write_graph("moodboard", "references/show/second.png");
    directory.run_effuse("test --update").assert_exit_code(0);
    assert!(has_image("second"));
    directory.write_file("references/show/moodboard.png", directory.read_bytes("photo.png"));
    write_graph("moodboard", "references/show/moodboard.png");
    directory.run_effuse("test --update").assert_failure(1, &["would overwrite the input"]);
    assert_eq!(directory.read_bytes("references/show/moodboard.png"), directory.read_bytes("photo.png"));
}
