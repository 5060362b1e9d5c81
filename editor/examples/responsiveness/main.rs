//! Measures the editor's latency: `cargo run --release -p effuse-editor --example responsiveness`.
//!
//! It drives the whole editor with no window, and reports two durations. A *layout* is everything that the UI thread
//! does for one frame, up to its triangles. An *input latency* also includes painting them, behind whatever the
//! editor has submitted to the same queue.
//!
//! The argument `--shared` or `--separate` selects the preview's device, in place of the adapter's default.

mod window;

use std::path::Path;
use std::time::{Duration, Instant};

use effuse::{Catalog, Graph, Node, Options};
use effuse_editor::{DeviceSharing, Editor, RenderContext, create_wgpu_configuration};
use egui::{Event, Key, Modifiers, PointerButton, Pos2, RawInput, Rect, pos2};

use self::window::{OffscreenWindow, WINDOW_SIZE};

/// The editor's own allocator.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const FRAME_INTERVAL: Duration = Duration::from_micros(16_667);
const PLAYBACK_DURATION: Duration = Duration::from_secs(5);

/// The center of the canvas, with the default panels.
const CANVAS_CENTER: Pos2 = pos2(628.0, 480.0);

/// A node whose loop takes about a second for a frame of 1280 x 720 on a software adapter.
const SLOW_NODE: &str = "
fn main(p: vec2f, t: f32) -> f32 {
    var x = p.x;
    for (var i = 0; i < 600; i++) { x = sin(x * 1.01 + p.y + t); }
    return x;
}";

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let directory = tempfile::tempdir()?;
    let [large_path, slow_path] = ["large.json", "slow.json"].map(|name| directory.path().join(name));
    create_large_graph().save(&large_path)?;
    create_slow_graph().save(&slow_path)?;
    std::fs::write(directory.path().join("slow.wgsl"), SLOW_NODE)?;

    let open = |name: &str, graph: &Path| Driver::open_paused(&directory.path().join(name), graph);
    measure_navigation(open("navigation", &large_path));
    measure_rewiring(open("rewiring", Path::new("rain")));
    measure_playback(open("playback", Path::new("rain")), "rain");
    measure_refinement(open("refinement", &slow_path));
    measure_playback(open("slow playback", &slow_path), "slow loop");
    Ok(())
}

/// Returns a graph of 1,000 nodes, each of which reads two of its predecessors.
fn create_large_graph() -> Graph {
    let mut graph = Graph { output: Some("@n999".into()), ..Graph::default() };
    graph.add("n0", Node::new("time")).add("n1", Node::new("uv"));
    for index in 2..1000_usize {
        let [a, b] = [1 + index % 3, 2 + index % 5].map(|distance| format!("@n{}", index.saturating_sub(distance)));
        let kind = ["add", "multiply", "min", "max"][index % 4];
        graph.add(format!("n{index}"), Node::new(kind).with("a", a).with("b", b));
    }
    graph
}

fn create_slow_graph() -> Graph {
    let mut graph = Graph { output: Some("@slow".into()), ..Graph::default() };
    graph.add("uv", Node::new("uv")).add("time", Node::new("time"));
    graph.add("scaled", Node::new("multiply").with("a", "@uv").with("b", 2.0));
    graph.add("slow", Node::new("slow.wgsl").with("p", "@scaled").with("t", "@time"));
    graph
}

fn measure_navigation(mut driver: Driver) {
    driver.run_layout([Event::PointerMoved(CANVAS_CENTER)]);
    print_durations("1,000 nodes, all in view: layout", (0..100).map(|_| driver.run_layout([])).collect());
    // A new node is selected, and framing it sets the normal zoom.
    for event in [press_key(Key::Space), Event::Text("sin".into()), press_key(Key::Enter), press_key(Key::F)] {
        driver.run_layout([event]);
        driver.wait_until_idle();
    }
    let mut pos = CANVAS_CENTER;
    let start_x = driver.get_graph().layout.positions["sin"][0];
    for (gesture, button) in [("dragging a node", PointerButton::Primary), ("panning", PointerButton::Middle)] {
        let set_button = |pos, pressed| Event::PointerButton { pos, button, pressed, modifiers: Modifiers::NONE };
        driver.run_layout([set_button(pos, true)]);
        let mut layouts = Vec::new();
        for _ in 0..150 {
            pos.x += 1.0;
            layouts.push(driver.run_layout([Event::PointerMoved(pos)]));
        }
        print_durations(&format!("1,000 nodes, normal zoom, {gesture}: layout"), layouts);
        driver.run_layout([set_button(pos, false)]);
        driver.wait_until_idle();
    }
    let distance = driver.get_graph().layout.positions["sin"][0] - start_x;
    assert!((distance - 150.0).abs() < 10.0, "the node should have moved by 150, but moved by {distance}");
}

fn measure_rewiring(mut driver: Driver) {
    print_durations("rain, idle: input latency", (0..30).map(|_| driver.run_frame()).collect());
    let mut first_frame_delays = Vec::new();
    let mut compile_durations = Vec::new();
    let mut latencies = Vec::new();
    for source in ["@wiped", "@thickest", "@in_drop", "@fog"].into_iter().cycle().take(12) {
        let frame_count = driver.editor.get_preview_frame_count();
        let start_time = Instant::now();
        driver.set_input("outside", "level", source.into());
        while driver.editor.get_preview_frame_count() == frame_count {
            driver.run_layout([]);
            std::thread::sleep(Duration::from_millis(4));
        }
        first_frame_delays.push(start_time.elapsed());
        driver.wait_until_idle();

        let start_time = Instant::now();
        effuse::compile(driver.get_graph(), &Options::default().with_live_literals(true))
            .expect("`rain` should compile");
        compile_durations.push(start_time.elapsed());
    }
    for source in ["@wiped", "@thickest", "@in_drop", "@fog"] {
        driver.set_input("outside", "level", source.into());
        latencies.extend(driver.paint_until_idle());
    }
    print_durations("rain, rewiring: first frame, with the driver's compile", first_frame_delays);
    print_durations("rain, rewiring: graph to WGSL", compile_durations);
    print_durations("rain, rewiring: input latency", latencies);
    for _ in 0..30 {
        driver.run_layout([]);
    }
    println!("rain, paused: requests another frame: {}", driver.context.has_requested_repaint());
}

/// Changes a literal of the paused slow graph, which then renders a frame at full size.
fn measure_refinement(mut driver: Driver) {
    print_durations("slow loop, idle: input latency", (0..30).map(|_| driver.run_frame()).collect());
    let mut delays = Vec::new();
    let mut latencies = Vec::new();
    for scale in [3.0, 4.0, 5.0] {
        let start_time = Instant::now();
        driver.set_input("scaled", "b", scale.into());
        latencies.extend(driver.paint_until_idle());
        delays.push(start_time.elapsed());
    }
    print_durations("slow loop, paused edit: full frame and thumbnails", delays);
    print_durations("slow loop, paused edit: input latency", latencies);
}

fn measure_playback(mut driver: Driver, name: &str) {
    driver.run_layout([press_key(Key::P)]);
    let first_frame_count = driver.editor.get_preview_frame_count();
    let start_time = Instant::now();
    let mut layouts = Vec::new();
    while start_time.elapsed() < PLAYBACK_DURATION {
        let duration = driver.run_layout([]);
        layouts.push(duration);
        std::thread::sleep(FRAME_INTERVAL.saturating_sub(duration));
    }
    let frame_rate = (driver.editor.get_preview_frame_count() - first_frame_count) / PLAYBACK_DURATION.as_secs();
    let (width, height) =
        driver.editor.read_preview_image().ok().flatten().expect("a frame should have been rendered").dimensions();
    println!("{name}, playing: {frame_rate} frames per second, at {width} x {height} of 1280 x 720");
    print_durations(&format!("{name}, playing: layout"), layouts);
    print_durations(&format!("{name}, playing: input latency"), (0..60).map(|_| driver.run_frame()).collect());
}

fn print_durations(label: &str, mut durations: Vec<Duration>) {
    durations.sort();
    let indices = [0, durations.len() / 2, durations.len() - 1];
    let [minimum, median, maximum] = indices.map(|index| durations[index].as_secs_f64() * 1e3);
    println!("{label}: minimum {minimum:.1}, median {median:.1}, maximum {maximum:.1} ms");
}

fn press_key(key: Key) -> Event {
    Event::Key { key, physical_key: None, pressed: true, repeat: false, modifiers: Modifiers::NONE }
}

struct Driver {
    editor: Editor,
    context: egui::Context,
    window: OffscreenWindow,
    /// The triangles of the last layout.
    primitives: Vec<egui::ClippedPrimitive>,
}

impl Driver {
    /// Opens `graph`, pauses it, and waits for its preview and thumbnails.
    fn open_paused(state_directory: &Path, graph: &Path) -> Self {
        let context = egui::Context::default();
        let window = OffscreenWindow::new(&create_wgpu_configuration());
        let sharing = match std::env::args().nth(1).as_deref() {
            Some("--shared") => DeviceSharing::Shared,
            Some("--separate") => DeviceSharing::Separate,
            _ => DeviceSharing::select_for_adapter(&window.render_state.adapter.get_info()),
        };
        let editor = Editor::new(
            RenderContext::new(&context, &window.render_state, sharing),
            Catalog::builtin(),
            state_directory,
            Some(graph),
        );
        let mut driver = Self { editor, context, window, primitives: Vec::new() };
        driver.run_layout([press_key(Key::P)]);
        driver.paint_until_idle();
        driver
    }

    fn get_graph(&self) -> &Graph {
        self.editor.get_document().expect("a graph should be open").get_graph()
    }

    fn set_input(&mut self, node: &str, port: &str, input: effuse::graph::Input) {
        self.editor.edit_graph(|graph| {
            graph.nodes.get_mut(node).expect("the node should exist").inputs.insert(port.into(), input);
        });
    }

    /// Runs one frame without painting it, and returns its duration.
    fn run_layout(&mut self, events: impl IntoIterator<Item = Event>) -> Duration {
        let screen_rect = Rect::from_min_size(Pos2::ZERO, WINDOW_SIZE.map(|dimension| dimension as f32).into());
        let input =
            RawInput { screen_rect: Some(screen_rect), events: events.into_iter().collect(), ..RawInput::default() };
        let start_time = Instant::now();
        let mut output = self.context.run_ui(input, |ui| self.editor.show(ui));
        self.primitives = self.context.tessellate(output.shapes, output.pixels_per_point);
        let duration = start_time.elapsed();
        self.window.update_textures(&mut output.textures_delta);
        duration
    }

    /// Runs and paints one frame, and returns its input latency. It then sleeps until the next frame is due.
    fn run_frame(&mut self) -> Duration {
        let start_time = Instant::now();
        self.run_layout([]);
        self.window.paint_primitives(&self.primitives);
        let latency = start_time.elapsed();
        std::thread::sleep(FRAME_INTERVAL.saturating_sub(latency));
        latency
    }

    /// Paints frames until the preview and the thumbnails are up to date, and returns their input latencies.
    fn paint_until_idle(&mut self) -> Vec<Duration> {
        let mut latencies = Vec::new();
        while latencies.len() < 3 || !self.editor.is_idle() {
            latencies.push(self.run_frame());
        }
        latencies
    }

    fn wait_until_idle(&mut self) {
        for frame_index in 0.. {
            self.run_layout([]);
            if frame_index >= 2 && self.editor.is_idle() {
                return;
            }
            std::thread::sleep(FRAME_INTERVAL);
        }
    }
}
