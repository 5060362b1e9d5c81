//! A driver that sends input events to the editor, and finds its widgets by their accessibility labels.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use effuse::graph::Input;
use effuse::image::RgbaImage;
use effuse::{Catalog, Graph};
use effuse_editor::{DeviceSharing, Document, Editor, RenderContext, create_wgpu_configuration};
use egui::accesskit::Role;
use egui::{Event, Key, Modifiers, PointerButton, Pos2, Rect, vec2};
use egui_kittest::kittest::{NodeT, Queryable};
use egui_kittest::{Harness, TestRenderer};
use serde_json::Value;

use super::window::{OffscreenWindow, WINDOW_SIZE};
use crate::support::TempDirectory;

pub const CTRL: Modifiers = Modifiers::COMMAND;
/// Far more frames than any wait needs. It only turns a hang into a failure.
const MAX_WAIT_FRAME_COUNT: usize = 20_000;
const POLL_INTERVAL: Duration = Duration::from_millis(10);
/// The simulated duration of a frame. It is long enough that no two clicks form a double click.
const FRAME_SECONDS: f32 = 0.5;

/// An editor in a simulated window.
pub struct EditorDriver {
    pub harness: Harness<'static, Editor>,
    pub window: OffscreenWindow,
}

impl TestRenderer for OffscreenWindow {
    fn handle_delta(&mut self, delta: &mut egui::TexturesDelta) {
        self.update_textures(delta);
    }
}

#[derive(Debug)]
struct DroppedPath(PathBuf);

impl egui::DroppedFile for DroppedPath {
    fn path(&self) -> &Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        std::fs::read(&self.0).map_err(|error| error.to_string())
    }
}

/// Starting the editor.
impl EditorDriver {
    /// Starts an editor whose state directory is `state` in `directory`.
    pub fn start(directory: &TempDirectory, graph_path: Option<&Path>) -> Self {
        Self::start_with_catalog(directory, graph_path, Catalog::builtin())
    }

    pub fn start_with_catalog(directory: &TempDirectory, graph_path: Option<&Path>, catalog: Catalog) -> Self {
        Self::start_on_device(directory, graph_path, catalog, DeviceSharing::Shared)
    }

    /// `sharing` selects whether the preview renders on the window's device or on one of its own.
    pub fn start_on_device(
        directory: &TempDirectory,
        graph_path: Option<&Path>,
        catalog: Catalog,
        sharing: DeviceSharing,
    ) -> Self {
        let state_directory = directory.get_path("state");
        let window = OffscreenWindow::new(&create_wgpu_configuration());
        let builder =
            Harness::builder().with_size(WINDOW_SIZE.map(|dimension| dimension as f32)).renderer(window.clone());
        let mut harness = builder.with_step_dt(FRAME_SECONDS).with_max_steps(1).build_eframe(|creation| {
            let render_context = RenderContext::new(&creation.egui_ctx, &window.render_state, sharing);
            Editor::new(render_context, catalog, &state_directory, graph_path)
        });
        harness.run_steps(2);
        Self { harness, window }
    }

    /// Opens `graph_path`, paused at time 0.
    pub fn open_file(directory: &TempDirectory, graph_path: &Path) -> Self {
        let mut driver = Self::start(directory, Some(graph_path));
        driver.pause_playback();
        driver
    }

    /// Writes `graph` to `graph.json` in `directory`, and opens it.
    pub fn open_json(directory: &TempDirectory, graph: &Value) -> Self {
        Self::open_file(directory, &directory.write_file("graph.json", format!("{graph:#}")))
    }

    /// Pauses the timeline at time 0.
    pub fn pause_playback(&mut self) {
        self.click_widget("Pause");
        self.click_widget("Back to the start");
    }
}

/// Reading the editor's state.
impl EditorDriver {
    pub fn get_editor(&self) -> &Editor {
        self.harness.state()
    }

    pub fn get_document(&self) -> &Document {
        self.get_editor().get_document().expect("a graph should be open")
    }

    pub fn get_graph(&self) -> &Graph {
        self.get_document().get_graph()
    }

    /// Returns the input `port` of `node` as JSON, or null if it has its default.
    pub fn get_input(&self, node: &str, port: &str) -> Value {
        self.get_graph().nodes[node].inputs.get(port).map(Input::to_json).unwrap_or_default()
    }

    /// Returns the sorted labels that start with one of `prefixes`.
    pub fn list_labels(&self, prefixes: &[&str]) -> Vec<String> {
        let widgets = self.harness.query_all_by(|_| true);
        let mut labels: Vec<String> = widgets.filter_map(|widget| widget.accesskit_node().label()).collect();
        labels.retain(|label| prefixes.iter().any(|prefix| label.starts_with(prefix)));
        labels.sort();
        labels
    }

    /// Returns whether the label of any widget contains `text`.
    pub fn has_label(&self, text: &str) -> bool {
        self.harness.query_all_by_label_contains(text).next().is_some()
    }

    /// Runs frames until `condition` holds.
    #[track_caller]
    pub fn wait_until(&mut self, condition: impl Fn(&Self) -> bool) {
        for _ in 0..MAX_WAIT_FRAME_COUNT {
            self.harness.step();
            if condition(self) {
                return;
            }
            std::thread::sleep(POLL_INTERVAL);
        }
        panic!("the condition is still false after {MAX_WAIT_FRAME_COUNT} frames");
    }

    /// Returns the preview's image, once it is up to date.
    #[track_caller]
    pub fn wait_for_preview(&mut self) -> RgbaImage {
        self.wait_until(|driver| driver.get_editor().is_idle());
        self.get_editor().read_preview_image().unwrap().expect("the preview should have an image")
    }

    /// Returns the center of the last widget with `label`, which must be outside the canvas.
    #[track_caller]
    pub fn find_widget(&self, label: &str) -> Pos2 {
        self.harness.get_all_by_label(label).last().unwrap().rect().center()
    }

    /// Returns the screen rectangle of the first widget with `label`, which must be on the canvas.
    pub fn find_on_canvas(&self, label: &str) -> Option<Rect> {
        let canvas_rect = self.harness.query_all_by_label(label).next()?.rect();
        let ctx = &self.harness.ctx;
        let layers: Vec<_> = ctx.viewport(|viewport| viewport.prev_pass.widgets.layer_ids().collect());
        let to_screen = layers.into_iter().find_map(|layer| ctx.layer_transform_to_global(layer))?;
        Some(to_screen * canvas_rect)
    }

    /// Returns the center of the widget with `label` on the canvas.
    #[track_caller]
    pub fn get_center(&self, label: &str) -> Pos2 {
        self.find_on_canvas(label).unwrap_or_else(|| panic!("`{label}` should be on the canvas")).center()
    }

    /// Returns a point in the header of `node`.
    #[track_caller]
    pub fn get_title_position(&self, node: &str) -> Pos2 {
        let rect = self.find_on_canvas(&format!("Node {node}")).expect("the node should be in view");
        rect.center_top() + vec2(0.0, 6.0)
    }
}

/// Sending input.
impl EditorDriver {
    pub fn send_event(&mut self, event: Event) {
        self.harness.event(event);
        self.harness.run_steps(2);
    }

    /// Moves the pointer to `position`, and presses the primary button.
    pub fn press_at(&mut self, position: Pos2) {
        self.send_event(Event::PointerMoved(position));
        self.send_event(create_button_event(PointerButton::Primary, position, true));
    }

    /// Moves the pointer to `position`, and releases the primary button.
    pub fn release_at(&mut self, position: Pos2) {
        self.send_event(Event::PointerMoved(position));
        self.send_event(create_button_event(PointerButton::Primary, position, false));
    }

    /// Sends a press and a release in one frame, as a trackpad does.
    pub fn click_at(&mut self, position: Pos2) {
        self.send_event(Event::PointerMoved(position));
        let events = [true, false].map(|is_pressed| create_button_event(PointerButton::Primary, position, is_pressed));
        self.harness.input_mut().events.extend(events);
        self.harness.run_steps(3);
    }

    #[track_caller]
    pub fn click_widget(&mut self, label: &str) {
        self.click_at(self.find_widget(label));
    }

    /// Selects exactly `nodes`.
    #[track_caller]
    pub fn select_nodes(&mut self, nodes: &[&str]) {
        for (index, node) in nodes.iter().enumerate() {
            self.send_event(Event::ModifiersChanged(if index == 0 { Modifiers::NONE } else { Modifiers::SHIFT }));
            self.click_at(self.get_title_position(node));
        }
        self.send_event(Event::ModifiersChanged(Modifiers::NONE));
    }

    /// Drags with the primary button from `start` to `end`, in `step_count` pointer moves.
    pub fn drag_pointer(&mut self, start: Pos2, end: Pos2, step_count: u32) {
        self.press_at(start);
        for step in 1..=step_count {
            self.harness.event(Event::PointerMoved(start.lerp(end, step as f32 / step_count as f32)));
        }
        self.release_at(end);
    }

    /// Drags a wire from `output` to `input`, each of the form `node.socket`.
    #[track_caller]
    pub fn connect_sockets(&mut self, output: &str, input: &str) {
        self.drag_pointer(self.get_center(&format!("Output {output}")), self.get_center(&format!("Input {input}")), 2);
    }

    pub fn press_key(&mut self, modifiers: Modifiers, key: Key) {
        self.harness.key_press_modifiers(modifiers, key);
        self.harness.run_steps(2);
    }

    /// Types `text` into the focused widget, and presses Enter.
    pub fn enter_text(&mut self, text: &str) {
        self.send_event(Event::Text(text.into()));
        self.press_key(Modifiers::NONE, Key::Enter);
    }

    /// Adds the best match for `query` through the search popup, at the screen position `position`.
    pub fn add_node(&mut self, query: &str, position: Pos2) {
        self.send_event(Event::PointerMoved(position));
        self.press_key(Modifiers::NONE, Key::Space);
        self.enter_text(query);
    }

    /// Focuses the text field that contains `text`, and selects its contents.
    #[track_caller]
    pub fn focus_text_field(&mut self, text: &str) {
        let fields = self.harness.query_all_by(|widget| {
            matches!(widget.role(), Role::TextInput | Role::MultilineTextInput)
                && widget.value().as_deref() == Some(text)
        });
        let field = fields.last().unwrap_or_else(|| panic!("a text field should contain `{text}`"));
        self.click_at(field.rect().center());
        self.press_key(CTRL, Key::A);
    }

    /// Answers a dialog that asks for a path.
    pub fn enter_path(&mut self, path: &Path) {
        self.press_key(CTRL, Key::A);
        self.enter_text(path.to_str().unwrap());
    }

    pub fn save_as(&mut self, path: &Path) {
        self.press_key(CTRL | Modifiers::SHIFT, Key::S);
        self.enter_path(path);
    }

    pub fn drop_file(&mut self, path: &Path) {
        self.harness.input_mut().dropped_files.push(Arc::new(DroppedPath(path.to_owned())));
        self.harness.run_steps(3);
    }
}

pub fn create_button_event(button: PointerButton, position: Pos2, is_pressed: bool) -> Event {
    Event::PointerButton { pos: position, button, pressed: is_pressed, modifiers: Modifiers::NONE }
}
