//! The Rust examples of release 0.1.0's README.md and docs/embedding.md, each called by a test.

use std::collections::HashMap;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use effuse::image::RgbaImage;
use effuse::wgpu::{TextureFormat, TextureUsages};
use effuse::{Effect, Engine, Graph, Node, Options, Origin, Param, Result, Target, Type, wgpu};

use crate::support::textures::{create_texture, read_bytes, submit_commands, write_bytes};
use crate::support::{TempDirectory, get_engine};

const SIZE: [u32; 2] = [16, 16];
/// A graph whose output is the gray level `scale / 255`.
const GRAY_GRAPH: &str = r#"{
    "effuse": 1,
    "params": { "scale": { "type": "float", "default": 51 } },
    "nodes": { "gray": { "type": "divide", "a": "$scale", "b": 255 } },
    "output": "@gray"
}"#;

fn create_screen() -> wgpu::Texture {
    create_texture(SIZE, TextureFormat::Rgba8Unorm, TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC)
}

#[test]
fn the_readme_example_renders_a_graph_file() -> Result<()> {
    let directory = TempDirectory::new();
    let path = directory.write_file("cells.json", GRAY_GRAPH);
    let device = get_engine().device().clone();
    let queue = get_engine().queue().clone();
    let mut encoder = device.create_command_encoder(&Default::default());
    let screen = create_screen();

    let engine = effuse::Engine::new(&device, &queue);
    let mut effect = effuse::Effect::new(&engine, &effuse::Graph::load(path.to_str().unwrap())?)?;
    effect.set("scale", 9)?;
    effect.render(&mut encoder, &effuse::Target::new(&screen), 0.0)?;

    queue.submit([encoder.finish()]);
    assert_eq!(read_bytes(&screen)[..4], [9, 9, 9, 255]);
    Ok(())
}

fn create_lens_rain(device: &wgpu::Device, queue: &wgpu::Queue, scene: &wgpu::Texture) -> Result<Effect> {
    let engine = Engine::new(device, queue);
    let mut effect = Effect::new(&engine, &Graph::shipped("lens_rain")?)?;
    effect.set("rain", 0.5)?;
    effect.set_texture("image", scene)?;
    Ok(effect)
}

fn draw_frame(
    effect: &mut Effect,
    encoder: &mut wgpu::CommandEncoder,
    screen: &wgpu::Texture,
    seconds: f64,
) -> Result<()> {
    effect.render(encoder, &Target::new(screen), seconds)
}

#[test]
fn the_own_device_example_processes_a_host_texture() {
    let scene =
        create_texture([1, 1], TextureFormat::Rgba8Unorm, TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST);
    write_bytes(&scene, &[0, 200, 0, 255]);
    let screen = create_screen();
    let mut effect = create_lens_rain(get_engine().device(), get_engine().queue(), &scene).unwrap();
    submit_commands(|encoder| draw_frame(&mut effect, encoder, &screen, 3.0).unwrap());
    let bytes = read_bytes(&screen);
    let green_count = bytes.chunks(4).filter(|pixel| pixel[1] > 100 && pixel[0] < 50 && pixel[2] < 50).count();
    assert!(green_count > 200, "only {green_count} of 256 pixels show the green scene");
}

fn render_cells() -> Result<RgbaImage> {
    let mut graph = Graph { output: Some("@cells".into()), ..Graph::default() };
    graph.params.insert("scale".into(), Param::new(Type::Float, 8));
    graph.add("cells", Node::new("voronoi").with("scale", "$scale"));
    Effect::new(&Engine::headless()?, &graph)?.image([512, 512], 0.0)
}

#[test]
fn the_headless_example_renders_a_graph_built_in_code() {
    let image = render_cells().unwrap();
    assert_eq!(image.dimensions(), (512, 512));
    assert!(image.pixels().any(|pixel| pixel[0] < 20) && image.pixels().any(|pixel| pixel[0] > 150));
}

fn load_from_archive(archive: HashMap<PathBuf, Vec<u8>>) -> Result<Graph> {
    let read = move |path: &Path| archive.get(path).cloned().ok_or(ErrorKind::NotFound.into());
    Graph::load_from(Origin::new("effects/glow.json", read))
}

#[test]
fn the_loading_example_reads_from_an_archive() {
    let graph = load_from_archive([("effects/glow.json".into(), GRAY_GRAPH.into())].into()).unwrap();
    assert_eq!(Effect::new(get_engine(), &graph).unwrap().image([1, 1], 0.0).unwrap()[(0, 0)].0, [51, 51, 51, 255]);
    assert!(load_from_archive(HashMap::new()).is_err());
}

fn create_drizzle(engine: &Engine) -> Result<Effect> {
    let values = [("rain".into(), 0.2.into())].into();
    let options = Options { values, fixed: ["rain".into()].into(), ..Options::default() };
    Effect::with_options(engine, &Graph::shipped("rain")?, options)
}

#[test]
fn the_fixed_parameter_example_compiles_again_when_the_parameter_is_set() {
    let mut effect = create_drizzle(get_engine()).unwrap();
    let drizzle = effect.image([64, 36], 12.0).unwrap();
    effect.set("rain", 1.0).unwrap();
    assert!(effect.image([64, 36], 12.0).unwrap() != drizzle);
}
