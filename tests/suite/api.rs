//! Effuse inside a host program, on the host's own textures.

use std::path::Path;
use std::sync::mpsc::channel;

use effuse::gpu::{EngineOverrides, FrameRecorder, FrameTime, LiveEditing, OffscreenTarget};
use effuse::image::codecs::jpeg::JpegEncoder;
use effuse::image::{DynamicImage, GrayImage, ImageEncoder, RgbImage, RgbaImage};
use effuse::plan::Stage;
use effuse::wgpu::{self, TextureFormat, TextureUsages};
use effuse::{Depth, Effect, Engine, Error, Graph, Node, Options, Origin, Param, Target, Type};
use serde_json::{Value, json};

use crate::support::textures::{create_texture, read_bytes, submit_commands, write_bytes};
use crate::support::{
    Frame, TempDirectory, assert_contains_all, assert_near, build_expression_graph, build_node_chain, get_engine,
    parse_graph,
};

/// Creates a render target with one column for each byte value.
fn create_target_texture(height: u32, format: TextureFormat) -> wgpu::Texture {
    create_texture([256, height], format, TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC)
}

fn create_source_texture(size: [u32; 2], format: TextureFormat) -> wgpu::Texture {
    create_texture(size, format, TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST)
}

/// Returns a graph that reads the parameter `image`, with the extra `inputs`, through `buffer_count` buffers.
fn build_image_graph(mut inputs: Value, buffer_count: usize) -> Value {
    inputs["type"] = "image".into();
    inputs["source"] = "$image".into();
    let mut nodes = vec![inputs];
    nodes.resize(1 + buffer_count, json!({ "type": "buffer" }));
    let mut graph = build_node_chain(nodes);
    graph["params"] = json!({ "image": { "type": "image" } });
    graph
}

fn create_engine_per_stage() -> [Engine; 2] {
    [Stage::Fragment, Stage::Compute].map(|stage| get_engine().with_stage(stage))
}

fn render_to_target(effect: &mut Effect, target: &Target) {
    submit_commands(|encoder| effect.render(encoder, target, 0.0).unwrap());
}

fn render_pixel(effect: &mut Effect) -> [u8; 4] {
    effect.image([1, 1], 0.0).unwrap()[(0, 0)].0
}

fn render_image_file(directory: &TempDirectory, file_name: &str, size: [u32; 2]) -> Frame {
    let path = directory.write_graph("show.json", build_node_chain([json!({ "type": "image", "source": file_name })]));
    Frame::render(&Graph::load(path).unwrap(), size, 0.0)
}

#[test]
fn every_byte_is_preserved_between_unorm_and_srgb_textures() {
    use TextureFormat::{Bgra8UnormSrgb, Rgba8Unorm, Rgba8UnormSrgb};
    let ramp: Vec<u8> = (0..=255).flat_map(|level| [level, level, level, 255]).collect();
    for engine in create_engine_per_stage() {
        for (color_space, buffer_count) in [("stored", 0), ("stored", 1), ("linear", 1)] {
            let mut graph = build_image_graph(json!({}), buffer_count);
            graph["color_space"] = color_space.into();
            let mut effect = Effect::new(&engine, &parse_graph(graph)).unwrap();
            for source_format in [Rgba8Unorm, Rgba8UnormSrgb] {
                let source = create_source_texture([256, 1], source_format);
                write_bytes(&source, &ramp);
                effect.set_texture("image", &source).unwrap();
                for target_format in [Rgba8Unorm, Rgba8UnormSrgb, Bgra8UnormSrgb] {
                    let target = create_target_texture(1, target_format);
                    render_to_target(&mut effect, &Target::new(&target));
                    let case = format!("{color_space}, {buffer_count} buffers, {source_format:?} to {target_format:?}");
                    assert_eq!(read_bytes(&target), ramp, "{case}");
                }
            }
        }
    }
}

#[test]
fn host_texture_gets_mips_and_is_read_again_in_every_frame() {
    let source = create_source_texture([2, 2], TextureFormat::Rgba8Unorm);
    let target = create_target_texture(1, TextureFormat::Rgba8Unorm);
    let mut effect = Effect::new(get_engine(), &parse_graph(build_image_graph(json!({ "level": 1 }), 1))).unwrap();
    effect.set_texture("image", &source).unwrap();
    for red in [200, 40] {
        write_bytes(&source, &[[red, 0, 0, 255], [0, 0, 0, 255], [0, 0, 0, 255], [0, 0, 0, 255]].concat());
        render_to_target(&mut effect, &Target::new(&target));
        assert_eq!(read_bytes(&target)[..4], [red / 4, 0, 0, 255]);
    }
}

#[test]
fn two_frames_in_one_submission_keep_their_own_values() {
    let mut graph = Graph { output: Some("@cached".into()), ..Graph::default() };
    graph.params.insert("level".into(), Param::new(Type::Float, 0));
    let sum = Node::new("expression").with("code", "level + floor(uv.x)").with("level", "$level").with("uv", "@uv");
    graph.add("uv", Node::new("uv")).add("sum", sum).add("cached", Node::new("buffer").with("input", "@sum"));
    for engine in create_engine_per_stage() {
        let mut effect = Effect::new(&engine, &graph).unwrap();
        let targets: [_; 2] = std::array::from_fn(|_| create_target_texture(2, TextureFormat::Rgba8Unorm));
        submit_commands(|encoder| {
            for (target, level) in targets.iter().zip([0.2, 0.8]) {
                effect.set("level", level).unwrap();
                effect.render(encoder, &Target::new(target), 0.0).unwrap();
            }
        });
        assert_eq!(targets.map(|target| read_bytes(&target)[0]), [51, 204]);
    }
}

#[test]
fn viewport_and_blend_state_preserve_the_existing_contents() {
    let overlay_code = "vec4f(step(vec2f(0.5), uv), 0.0, 0.6 + 1e-9 * tan(exp(sin(uv.x))))";
    for engine in create_engine_per_stage() {
        let texture = create_target_texture(8, TextureFormat::Rgba8Unorm);
        let mut background = Effect::new(&engine, &parse_graph(json!({ "output": "#0000ff" }))).unwrap();
        let mut overlay = Effect::new(&engine, &parse_graph(build_expression_graph(overlay_code))).unwrap();
        let overlay_target = Target::new(&texture).viewport([10, 2], [4, 4]).blend(wgpu::BlendState::ALPHA_BLENDING);
        submit_commands(|encoder| {
            background.render(encoder, &Target::new(&texture), 0.0).unwrap();
            overlay.render(encoder, &overlay_target, 0.0).unwrap();
        });
        let image = RgbaImage::from_raw(256, 8, read_bytes(&texture)).unwrap();
        let actual = [(9, 2), (10, 2), (13, 5), (13, 6)].map(|position| image[position].0);
        assert_eq!(actual, [[0, 0, 255, 255], [0, 153, 102, 255], [153, 0, 102, 255], [0, 0, 255, 255]]);
    }
}

#[test]
fn feedback_survives_an_empty_target_and_a_resize() {
    let graph = parse_graph(json!({ "nodes": {
        "before": { "type": "previous_frame", "input": "@out" },
        "out": { "type": "expression", "code": "before + 0.2 * step(0.5, uv.x)", "before": "@before", "uv": "@uv" },
    }}));
    let mut effect = Effect::new(get_engine(), &graph).unwrap();
    let small = Target::new(&create_texture([16, 4], TextureFormat::Rgba8Unorm, TextureUsages::RENDER_ATTACHMENT));
    let empty = small.clone().viewport([0, 0], [0, 0]);
    let large_texture = create_target_texture(8, TextureFormat::Rgba8Unorm);
    let large = Target::new(&large_texture);
    let read_red = |x: usize| read_bytes(&large_texture)[4 * x];
    for target in [&small, &empty, &small, &large] {
        render_to_target(&mut effect, target);
    }
    assert_eq!([read_red(20), read_red(240)], [0, 153]);
    effect.reset();
    render_to_target(&mut effect, &large);
    assert_eq!(read_red(240), 51);
}

fn create_parameter_graph(code: &str) -> Graph {
    parse_graph(json!({
        "params": { "k": { "type": "float" } },
        "nodes": { "out": { "type": "expression", "code": code, "k": "$k" } },
    }))
}

#[test]
fn reload_keeps_parameters_and_a_failed_reload_keeps_the_effect() {
    let mut effect = Effect::new(get_engine(), &create_parameter_graph("k")).unwrap();
    effect.set("k", 0.2).unwrap();
    effect.reload(&create_parameter_graph("k * 2.0")).unwrap();
    assert!(effect.reload(&create_parameter_graph("k *")).is_err());
    assert_eq!(render_pixel(&mut effect)[0], 102);
    assert_contains_all(&effect.set("kk", 1).unwrap_err().to_string(), &["did you mean `k`"]);
    assert_contains_all(&effect.set("k", "red").unwrap_err().to_string(), &["is not a valid value of type float"]);
}

#[test]
fn set_restarts_feedback_only_if_it_compiles() {
    let graph = parse_graph(json!({
        "params": { "k": { "type": "float", "default": 0.2 } },
        "nodes": {
            "before": { "type": "previous_frame", "input": "@out" },
            "out": { "type": "expression", "code": "before + k", "before": "@before", "k": "$k" },
        },
    }));
    for (fixed, expected) in [([].into(), 153), (["k".into()].into(), 102)] {
        let mut effect = Effect::with_options(get_engine(), &graph, Options { fixed, ..Options::default() }).unwrap();
        let texture = create_target_texture(1, TextureFormat::Rgba8Unorm);
        render_to_target(&mut effect, &Target::new(&texture));
        effect.set("k", 0.4).unwrap();
        render_to_target(&mut effect, &Target::new(&texture));
        assert_eq!(read_bytes(&texture)[0], expected);
    }
}

#[test]
fn copied_effect_keeps_its_values_and_needs_the_same_device_profile() {
    let mut effect = Effect::new(get_engine(), &create_parameter_graph("k")).unwrap();
    effect.set("k", 0.2).unwrap();
    assert_eq!(render_pixel(&mut effect.copy_to_engine(&Engine::headless().unwrap()).unwrap())[0], 51);

    let mut other_profile = get_engine().get_device_profile();
    other_profile.is_software ^= true;
    let options = Options::default().with_device(other_profile);
    let compilation = effuse::compiler::inspect_graph(effect.get_graph(), &options).compilation.unwrap();
    let error = Effect::from_compilation(get_engine(), effect.get_graph(), options, compilation).unwrap_err();
    assert_contains_all(&error.to_string(), &["device profile"]);
}

/// The graphs have images, tables and tiles, feedback, and meshes.
#[test]
fn frame_in_strips_equals_the_undivided_frame() {
    const STRIP_HEIGHT: u32 = 24;
    let engine = get_engine().with_stage(Stage::Fragment);
    let offscreen = OffscreenTarget::new(&engine, [96, 64], Depth::Byte).unwrap();
    let mut strip_count = 0;
    for name in ["rain", "reaction_diffusion", "ocean_surface"] {
        let graph = Graph::shipped(name).unwrap();
        let mut undivided = Effect::new(&engine, &graph).unwrap();
        let mut divided = undivided.copy_to_engine(&engine).unwrap();
        for index in 0..2 {
            let frame_time = FrameTime::from_index(index, 1.0);
            let mut encoder = engine.device().create_command_encoder(&Default::default());
            let mut recorder =
                FrameRecorder::begin(&mut divided, &mut encoder, offscreen.get_target(), frame_time).unwrap();
            engine.submit_and_wait(encoder.finish()).unwrap();
            for pass in recorder.list_passes() {
                if !pass.is_divisible {
                    submit_commands(|encoder| recorder.record_pass(encoder, pass.id, None).unwrap());
                    continue;
                }
                let [_, height] = pass.extent;
                for first_row in (0..height).step_by(STRIP_HEIGHT as usize) {
                    let rows = first_row..height.min(first_row + STRIP_HEIGHT);
                    submit_commands(|encoder| recorder.record_pass(encoder, pass.id, Some(rows)).unwrap());
                    strip_count += u32::from(first_row > 0);
                }
            }
            recorder.finish();
            let actual = offscreen.read_image().unwrap();
            assert!(actual == offscreen.capture_frame(&mut undivided, frame_time).unwrap(), "{name}, frame {index}");
        }
    }
    assert!(strip_count > 0, "no pass was divided");
}

#[test]
fn upload_handler_receives_the_import_of_a_still_image() {
    let (sender, uploads) = channel();
    let engine = get_engine().with_upload_handler(move |commands| sender.send(commands).unwrap());
    let mut effect = Effect::new(&engine, &parse_graph(build_image_graph(json!({}), 0))).unwrap();
    effect.set_image("image", RgbImage::from_pixel(2, 2, [10, 20, 30].into())).unwrap();
    engine.submit_and_wait(uploads.try_recv().unwrap()).unwrap();
    assert_eq!(render_pixel(&mut effect), [10, 20, 30, 255]);
}

#[test]
fn host_can_provide_its_own_file_reader() {
    let read_file = |path: &Path| match path.to_string_lossy().replace('\\', "/").as_str() {
        "pack/main.json" => {
            Ok(br#"{ "effuse": 1, "nodes": { "n": { "type": "../gray.wgsl" } }, "output": "@n" }"#.to_vec())
        }
        "gray.wgsl" => Ok(b"fn main() -> f32 { return 0.2; }".to_vec()),
        _ => Err(std::io::ErrorKind::NotFound.into()),
    };
    let graph = Graph::load_from(Origin::new("pack/main.json", read_file)).unwrap();
    assert_eq!(render_pixel(&mut Effect::new(get_engine(), &graph).unwrap()), [51, 51, 51, 255]);
}

#[test]
fn images_of_every_format_load_upright() {
    let directory = TempDirectory::new();
    let get_quadrant_color = |x, y| [u8::from(x >= 16) * 255, u8::from(y < 8) * 255, 0].into();
    let image = DynamicImage::from(RgbImage::from_fn(32, 16, get_quadrant_color));
    image.to_rgba16().save(directory.get_path("deep.png")).unwrap();
    image.to_rgba32f().save(directory.get_path("a.exr")).unwrap();
    for file_name in ["a.png", "a.jpg", "a.webp"] {
        image.save(directory.get_path(file_name)).unwrap();
    }
    // EXIF orientation 6: the stored image has to be rotated by 90 degrees clockwise.
    let mut jpeg = Vec::new();
    let mut encoder = JpegEncoder::new(&mut jpeg);
    encoder.set_exif_metadata(b"MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0".to_vec()).unwrap();
    image.rotate270().write_with_encoder(encoder).unwrap();
    directory.write_file("rotated.jpg", jpeg);

    for file_name in ["a.png", "deep.png", "a.jpg", "a.webp", "a.exr", "rotated.jpg"] {
        assert_near(render_image_file(&directory, file_name, [32, 16]).get_pixel(4, 12), &[0.0, 1.0, 0.0, 1.0], 0.03);
    }
}

#[test]
fn image_wider_than_the_device_limit_loads() {
    let directory = TempDirectory::new();
    for width in [12_000, 20_000] {
        let image = GrayImage::from_fn(width, 8, |x, _| [u8::from(x >= width / 2) * 255].into());
        image.save(directory.get_path("wide.png")).unwrap();
        let frame = render_image_file(&directory, "wide.png", [64, 2]);
        assert_eq!([frame.get_pixel(4, 0)[0], frame.get_pixel(60, 0)[0]], [0.0, 1.0]);
    }
}

#[test]
fn meshes_are_depth_tested_culled_blended_and_post_processed() {
    let create_plane = |color: &str, z: f64, tilt: f64| {
        json!({
            "type": "plane", "surface": color, "position": [0, 0, z], "rotation": [tilt, 0, 0], "two_sided": false,
        })
    };
    let graph = json!({ "nodes": {
        "near": create_plane("#ff0000", 0.5, 90.0),
        "far": create_plane("#00ff00", 0.0, 90.0),
        "culled": create_plane("#ffffff", 1.0, -90.0),
        "glass": create_plane("#0000ff80", 0.8, 90.0),
        "all": { "type": "meshes", "a": "@near", "b": "@far", "c": "@culled", "d": "@glass" },
        "scene": { "type": "scene", "mesh": "@all", "eye": [0, 0, 9], "background": "#404040", "multisample": true },
        "out": { "type": "invert", "input": "@scene" },
    }});
    let frame = Frame::render_verified(graph, [32, 32], 0.0);
    assert_near(frame.get_pixel(16, 16), &[0.502, 1.0, 0.498, 1.0], 2e-3);
    assert_near(frame.get_pixel(0, 0), &[0.749; 3], 2e-3);
}

#[test]
fn long_color_table_is_exact_on_a_device_that_cannot_filter_floats() {
    let directory = TempDirectory::new();
    let entries: String = (0..=4098).map(|index| format!("{0} {0} {0}\n", index % 2)).collect();
    let table = directory.write_file("comb.cube", format!("LUT_1D_SIZE 4099\n{entries}"));
    let graph = parse_graph(json!({ "nodes": { "out": { "type": "lut", "input": 4001.0 / 4098.0, "table": table } } }));
    assert_eq!(render_pixel(&mut Effect::new(&get_engine().with_gpu_profile(), &graph).unwrap()), [255; 4]);
}

#[test]
fn lost_device_is_an_error() {
    let engine = Engine::headless().unwrap();
    let mut effect = Effect::new(&engine, &parse_graph(json!({ "output": "@uv" }))).unwrap();
    effect.image([4, 4], 0.0).unwrap();
    engine.device().destroy();
    // Polling delivers the loss, whatever it returns.
    engine.device().poll(wgpu::PollType::wait_indefinitely()).ok();
    let error = effect.image([4, 4], 0.0).unwrap_err();
    assert!(matches!(error, Error::Device(_)));
    assert_contains_all(&error.to_string(), &["lost", "start again"]);
}
