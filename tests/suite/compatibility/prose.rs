//! The Rust API that release 0.1.0's docs/embedding.md names outside its examples.

use std::path::{Path, PathBuf};

use effuse::image::{DynamicImage, Rgba, Rgba32FImage, RgbaImage};
use effuse::media::Sink;
use effuse::wgpu::{BlendState, TextureFormat, TextureUsages};
use effuse::{Depth, Diagnostic, Effect, Error, Graph, Options, Progress, Result, Shot, Target, Watcher, limits};
use serde_json::json;

use crate::support::textures::{create_texture, read_bytes, submit_commands, write_bytes};
use crate::support::wait_until;
use crate::support::{TempDirectory, build_document, get_engine};

fn create_effect(keys: serde_json::Value) -> Result<Effect> {
    Effect::new(get_engine(), &Graph::parse(&build_document(keys).to_string())?)
}

/// Returns an effect whose output grows by 10 levels in each frame.
fn create_counter_effect() -> Result<Effect> {
    create_effect(json!({ "nodes": {
        "previous": { "type": "previous_frame", "input": "@out" },
        "out": { "type": "add", "a": "@previous", "b": 10.0 / 255.0 },
    }}))
}

#[test]
fn set_takes_any_value_that_a_file_can_hold() -> Result<()> {
    let mut effect = create_effect(json!({
        "params": {
            "gain": { "type": "float" }, "offset": { "type": "vec2" }, "paint": { "type": "color" },
            "image": { "type": "image" },
        },
        "nodes": {
            "photo": { "type": "image", "source": "$image" },
            "out": {
                "type": "expression", "code": "vec4f(gain, offset.y, paint.r, photo.g)",
                "gain": "$gain", "offset": "$offset", "paint": "$paint", "photo": "@photo",
            },
        },
    }))?;
    effect.set("gain", 0.5)?;
    effect.set("offset", [1.0, 2.0])?;
    effect.set("paint", "#ff8800")?;
    effect.set_image("image", RgbaImage::from_pixel(1, 1, Rgba([0, 255, 0, 255])))?;
    let frame: Rgba32FImage = effect.float_image([1, 1], 0.0)?;
    assert_eq!(frame[(0, 0)].0, [0.5, 2.0, 1.0, 1.0]);
    Ok(())
}

#[test]
fn a_prepared_target_has_a_viewport_and_a_blend_state() -> Result<()> {
    let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC | TextureUsages::COPY_DST;
    let screen = create_texture([2, 1], TextureFormat::Rgba8Unorm, usage);
    write_bytes(&screen, &[0, 0, 255, 255].repeat(2));
    let target = Target::new(&screen).viewport([1, 0], [1, 1]).blend(BlendState::ALPHA_BLENDING);
    let mut effect = create_effect(json!({ "output": "#ff000033" }))?;
    effect.prepare(&target)?;
    submit_commands(|encoder| effect.render(encoder, &target, 0.0).unwrap());
    assert_eq!(read_bytes(&screen), [0, 0, 255, 255, 51, 0, 204, 255]);
    Ok(())
}

#[test]
fn reset_restarts_feedback() -> Result<()> {
    let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC;
    let screen = create_texture([1, 1], TextureFormat::Rgba8Unorm, usage);
    let render_level = |effect: &mut Effect| {
        submit_commands(|encoder| effect.render(encoder, &Target::new(&screen), 0.0).unwrap());
        read_bytes(&screen)[0]
    };
    let mut effect = create_counter_effect()?;
    assert_eq!([render_level(&mut effect), render_level(&mut effect)], [10, 20]);
    effect.reset();
    assert_eq!(render_level(&mut effect), 10);
    Ok(())
}

#[test]
fn film_passes_its_frames_to_a_sink() -> Result<()> {
    let directory = TempDirectory::new();
    let path = directory.get_path("frame_####.png");
    assert!(!Sink::is_video(&path) && Sink::is_video(Path::new("clip.mp4")));
    assert_eq!([Sink::depth(&path)?, Sink::depth(Path::new("frame.exr"))?], [Depth::Byte, Depth::Float]);
    let shot = Shot { size: [2, 2], time: 0.3, fps: 10.0, frames: 2, depth: Depth::Byte };
    assert_eq!(Shot { fps: 10.0, frames: 2, ..Shot::still([2, 2], 0.3) }, shot);

    let mut sink = Sink::new(&path, &shot)?;
    let mut warm_up_frame_count = 0;
    create_counter_effect()?.film(&shot, |progress| match progress {
        Progress::Leading { done, total } => {
            assert!(done <= total);
            warm_up_frame_count = total;
            Ok(())
        }
        Progress::Frame(number, frame) => sink.write(number, DynamicImage::from(frame.into_rgba8())),
    })?;
    sink.finish()?;
    assert_eq!(warm_up_frame_count, 3);
    assert_eq!(["frame_0000.png", "frame_0001.png"].map(|name| directory.read_image(name)[(0, 0)][0]), [40, 50]);
    Ok(())
}

#[test]
fn compile_returns_diagnostics_with_their_file_line_node_input_and_remedy() -> Result<()> {
    let directory = TempDirectory::new();
    let text =
        "{ \"effuse\": 1, \"output\": \"@soft\", \"nodes\": {\n\"soft\": { \"type\": \"blur\", \"sigam\": 2 } } }";
    let path = directory.write_file("bad.json", text);
    let Err(Error::Graph(diagnostics)) = effuse::compile(&Graph::load(&path)?, &Options::default()) else {
        panic!("the graph has an unknown input");
    };
    let [Diagnostic { message, remedy, node, input, location, .. }] = &diagnostics[..] else {
        panic!("expected one diagnostic, got {diagnostics:?}");
    };
    assert!(!message.is_empty());
    assert!(remedy.as_deref().is_some_and(|remedy| remedy.contains("`sigma`")), "{remedy:?}");
    assert_eq!(node, &["soft"]);
    assert_eq!(input.as_deref(), Some("sigam"));
    let location = location.as_ref().unwrap();
    assert_eq!((&location.file, location.line), (&path, 2));
    Ok(())
}

/// The documentation names the module, and gives the values of its constants but not their names.
#[test]
fn the_limits_module_has_the_documented_values() {
    assert_eq!((limits::MAX_NODE_COUNT, limits::MAX_PASS_COUNT), (250_000, 1024));
}

#[test]
fn a_watcher_reports_the_change_that_reload_applies() -> Result<()> {
    let directory = TempDirectory::new();
    let write_node = |body: &str| directory.write_file("node.wgsl", format!("fn main(x: f32) -> f32 {{ {body} }}"));
    let node_path = write_node("return x;");
    let keys =
        json!({ "params": { "x": { "type": "float" } }, "nodes": { "out": { "type": "./node.wgsl", "x": "$x" } } });
    let graph_path = directory.write_graph("graph.json", keys);
    let mut effect = Effect::new(get_engine(), &Graph::load(&graph_path)?)?;
    effect.set("x", 0.25)?;
    let files: Vec<PathBuf> = effect.plan().files.clone();
    assert_eq!(files, [node_path]);

    let mut watcher = Watcher::new(|| {})?;
    watcher.watch(files.into_iter().chain([graph_path.clone()]));
    write_node("return 2.0 * x;");
    wait_until("the watcher reports the node file", || {
        watcher.changes().iter().any(|path| path.ends_with("node.wgsl"))
    });
    effect.reload(&Graph::load(&graph_path)?)?;
    assert_eq!(effect.float_image([1, 1], 0.0)?[(0, 0)][0], 0.5);

    write_node("return missing;");
    assert!(effect.reload(&Graph::load(&graph_path)?).is_err());
    assert_eq!(effect.float_image([1, 1], 0.0)?[(0, 0)][0], 0.5);
    Ok(())
}
