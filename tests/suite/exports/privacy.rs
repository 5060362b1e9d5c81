//! An export holds no metadata, audio, local path or file without permission, and replaces no input.

use std::process::Command;

use base64::Engine as _;
use base64::prelude::BASE64_STANDARD;
use effuse::image::codecs::jpeg::JpegEncoder;
use effuse::image::codecs::png::PngEncoder;
use effuse::image::{ImageEncoder, Rgb, RgbImage};
use serde_json::{Value, json};

use super::find_delimited;
use crate::support::{CommandOutput, TempDirectory, assert_contains_all};

const SECRET: &str = "Private Person";
const GRAY_NODE: &str = "/// A gray.\nfn main() -> f32 { return 0.5; }";

fn create_photo() -> RgbImage {
    RgbImage::from_fn(32, 16, |x, y| Rgb([x as u8 * 8, y as u8 * 16, 90]))
}

/// Returns a graph whose output is `node`.
fn create_graph(node: Value) -> Value {
    json!({ "nodes": { "out": node } })
}

fn create_image_graph(source: &str) -> Value {
    create_graph(json!({ "type": "image", "source": source }))
}

fn create_model_graph(source: &str) -> Value {
    json!({ "nodes": { "mesh": { "type": "model", "source": source }, "out": { "type": "scene", "mesh": "@mesh" } } })
}

/// Writes a glTF file of one triangle, whose vertices are in the file `buffer_path`, which it calls `uri`.
fn write_model(directory: &TempDirectory, path: &str, uri: &str, buffer_path: &str) {
    directory.write_file(buffer_path, [0.0_f32, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0].map(f32::to_le_bytes).concat());
    let model = json!({
        "asset": { "version": "2.0", "copyright": SECRET },
        "buffers": [{ "uri": uri, "byteLength": 36 }],
        "bufferViews": [{ "buffer": 0, "byteLength": 36 }],
        "accessors": [
            { "bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3", "min": [0, 0, 0], "max": [1, 1, 0] },
        ],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 } }] }],
        "nodes": [{ "mesh": 0 }],
        "scenes": [{ "nodes": [0] }],
    });
    directory.write_file(path, model.to_string());
}

/// Exports a graph that shows the file `name` to `target`, and returns the bytes that the export embeds for it.
fn export_embedded_file(directory: &TempDirectory, name: &str, target: &str) -> Vec<u8> {
    directory.write_graph("graph.json", create_image_graph(name));
    directory.run_effuse(&format!("export graph.json --to {target} -o out.txt")).assert_exit_code(0);
    let text = directory.read_text("out.txt");
    let [data] = find_delimited(&text, r#""data":""#, "\"")[..] else {
        panic!("expected one embedded file for {name}")
    };
    BASE64_STANDARD.decode(data).unwrap()
}

fn contains_secret(bytes: &[u8]) -> bool {
    bytes.windows(SECRET.len()).any(|window| window == SECRET.as_bytes())
}

#[test]
fn embedded_image_has_its_pixels_and_no_metadata() {
    fn encode_with_exif(mut encoder: impl ImageEncoder) {
        let empty_tiff_directory = b"II*\0\x08\0\0\0\0\0\0\0\0\0";
        encoder.set_exif_metadata([empty_tiff_directory, SECRET.as_bytes()].concat()).unwrap();
        encoder.write_image(&create_photo(), 32, 16, effuse::image::ExtendedColorType::Rgb8).unwrap();
    }
    let mut jpeg = Vec::new();
    let mut png = Vec::new();
    encode_with_exif(JpegEncoder::new(&mut jpeg));
    encode_with_exif(PngEncoder::new(&mut png));
    // A comment segment, and a trailer such as a motion photo has.
    jpeg.splice(2..2, [&[0xff, 0xfe, 0, 2 + SECRET.len() as u8], SECRET.as_bytes()].concat());
    jpeg.extend(SECRET.as_bytes());

    let directory = TempDirectory::new();
    for (name, original) in [("photo.jpg", jpeg), ("photo.png", png)] {
        assert!(contains_secret(&original));
        directory.write_file(name, &original);
        for target in ["web", "three"] {
            let embedded = export_embedded_file(&directory, name, target);
            assert!(!contains_secret(&embedded), "{name} in {target}");
            assert_eq!(effuse::image::guess_format(&embedded).ok(), effuse::image::guess_format(&original).ok());
            assert_eq!(effuse::image::load_from_memory(&embedded).unwrap().into_rgba8(), directory.read_image(name));
        }
    }
}

#[test]
fn embedded_video_has_one_stream_and_no_tags() {
    let directory = TempDirectory::new();
    let run_program = |program: &str, arguments: &str, last_arguments: &[&str]| {
        let mut command = Command::new(program);
        command.current_dir(directory.get_path("")).args(arguments.split(' ')).args(last_arguments);
        let output = CommandOutput::capture(&mut command);
        assert_eq!(output.exit_code, 0, "{}", output.stderr);
        output.stdout
    };
    let tag = format!("title={SECRET}");
    let sources = "-f lavfi -i testsrc=s=32x16:r=5:d=1 -f lavfi -i sine=d=1";
    run_program("ffmpeg", sources, &["-metadata", &tag, "-metadata", "location=+48.8583+002.2945/", "talk.mp4"]);
    assert!(contains_secret(&directory.read_bytes("talk.mp4")));

    for target in ["web", "three"] {
        let embedded = export_embedded_file(&directory, "talk.mp4", target);
        assert!(!contains_secret(&embedded));
        directory.write_file("embedded", embedded);
        let report = run_program("ffprobe", "-show_streams -show_format embedded", &[]);
        assert_contains_all(&report, &["nb_streams=1", "codec_type=video"]);
        assert!(!report.contains("48.858"), "{report}");
    }
}

#[test]
fn export_names_no_directory() {
    let directory = TempDirectory::new();
    write_model(&directory, "client_x/model.gltf", "model.bin", "client_x/model.bin");
    create_photo().save(directory.get_path("client_x/photo.png")).unwrap();
    directory.write_file("client_y/client_z/gray.wgsl", GRAY_NODE);
    let keys = json!({
        "params": { "image": { "type": "image" }, "model": { "type": "model" } },
        "nodes": {
            "gray": { "type": "./client_z/gray.wgsl" },
            "photo": { "type": "image", "source": "$image" },
            "surface": { "type": "multiply", "a": "@photo", "b": "@gray" },
            "mesh": { "type": "model", "source": "$model", "surface": "@surface" },
            "out": { "type": "scene", "mesh": "@mesh" },
        },
    });
    directory.write_graph("client_y/graph.json", keys);
    for target in ["web", "three", "godot", "unity", "wgsl"] {
        // The command line names both files, which permits them, and the model's buffer beside it.
        let settings = "--set image=client_x/photo.png --set model=client_x/model.gltf";
        let command = format!("export client_y/graph.json --to {target} -o out.txt {settings}");
        directory.run_effuse(&command).assert_exit_code(0);
        let text = directory.read_text("out.txt");
        assert!(!text.contains("client_") && !text.contains(SECRET), "{target}");
    }
}

#[cfg(unix)]
#[test]
fn file_outside_the_graph_directory_needs_permission() {
    let directory = TempDirectory::new();
    directory.write_file("home/gray.wgsl", GRAY_NODE);
    create_photo().save(directory.get_path("home/photo.png")).unwrap();
    directory.write_graph("home/part.json", create_graph(json!({ "type": "fbm" })));
    directory.write_graph("download/part.json", create_image_graph("../home/photo.png"));
    write_model(&directory, "download/model.gltf", "../home/model.bin", "home/model.bin");
    directory.write_file("homework/empty", "");
    std::os::unix::fs::symlink("../home/photo.png", directory.get_path("download/link.png")).unwrap();
    std::os::unix::fs::symlink("../home", directory.get_path("download/assets")).unwrap();
    let mut graph_with_default = create_image_graph("$image");
    graph_with_default["params"] = json!({ "image": { "type": "image", "default": "../home/photo.png" } });

    let cases = [
        (create_image_graph("../home/photo.png"), "web", "photo.png"),
        (create_image_graph(directory.get_path("home/photo.png").to_str().unwrap()), "three", "photo.png"),
        (create_image_graph("link.png"), "web", "photo.png"),
        (create_image_graph("assets/photo.png"), "web", "photo.png"),
        (create_image_graph("assets/../home/photo.png"), "web", "photo.png"),
        (graph_with_default, "web", "photo.png"),
        (create_graph(json!({ "type": "./part.json" })), "web", "photo.png"),
        (create_graph(json!({ "type": "../home/part.json" })), "godot", "part.json"),
        (create_graph(json!({ "type": "./assets/gray.wgsl" })), "wgsl", "gray.wgsl"),
        (create_model_graph("model.gltf"), "three", "model.bin"),
    ];
    for (keys, target, external_name) in cases {
        directory.write_graph("download/graph.json", keys);
        let command = format!("export download/graph.json --to {target} -o out.txt");
        for permission in ["", " --allow-directory homework"] {
            let error = directory.run_effuse(&format!("{command}{permission}")).assert_exit_code(1);
            assert_contains_all(&error, &[&format!("home/{external_name}"), "--allow-directory"]);
            assert!(!directory.get_path("out.txt").exists());
        }
        let permitted_command = format!("{command} --allow-directory homework --allow-directory home");
        directory.run_effuse(&permitted_command).assert_exit_code(0);
        std::fs::remove_file(directory.get_path("out.txt")).unwrap();
    }
}

#[test]
fn installed_node_needs_no_permission() {
    let directory = TempDirectory::new();
    directory.write_file("home/gray.wgsl", GRAY_NODE);
    directory.write_graph("download/graph.json", create_graph(json!({ "type": "gray" })));
    let mut command = directory.build_command("export download/graph.json --to wgsl -o out.txt");
    CommandOutput::capture(command.env("EFFUSE_NODES", "home")).assert_exit_code(0);
}

#[test]
fn image_that_a_shader_only_names_needs_no_permission() {
    let directory = TempDirectory::new();
    create_photo().save(directory.write_file("home/photo.png", "")).unwrap();
    directory.write_graph("download/graph.json", create_image_graph("../home/photo.png"));
    directory.run_effuse("export download/graph.json --to godot -o out.txt").assert_exit_code(0);
}

#[test]
fn export_never_replaces_an_input() {
    let directory = TempDirectory::new();
    directory.write_file("gray.wgsl", GRAY_NODE);
    directory.write_graph("graph.json", create_graph(json!({ "type": "./gray.wgsl" })));
    for name in ["gray.wgsl", "graph.json", "new/../gray.wgsl"] {
        let originals = ["gray.wgsl", "graph.json"].map(|name| directory.read_bytes(name));
        let result = directory.run_effuse(&format!("export graph.json --to wgsl -o {name}"));
        assert_contains_all(&result.stderr, &["overwrite"]);
        assert_eq!(["gray.wgsl", "graph.json"].map(|name| directory.read_bytes(name)), originals);
    }
}
