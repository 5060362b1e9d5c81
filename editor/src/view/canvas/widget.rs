//! The canvas widget: runs `egui_graph`, and translates its results into actions.

use std::collections::BTreeSet;

use egui::{
    Align2, FontId, Key, LayerId, Modifiers, Pos2, Rect, Response, Shape, Ui, UiBuilder, WidgetInfo, WidgetType, vec2,
};
use egui_graph::NodeId;

use super::context::{CanvasContext, DetailLevel, Overlays};
use super::frames::show_frames;
use super::node::show_node;
use super::title_editor::{TitleEditor, TitleTarget};
use super::viewport::{Reveal, Viewport, ZOOM_RANGE};
use super::wire_drag::{WireDrag, WireDrop};
use super::wires::build_wire_shapes;
use crate::model::action::{Action, NodePosition, Placement};
use crate::model::scope::build_node_path;
use crate::model::session::Session;
use crate::model::socket::SocketPath;
use crate::view::commands::{GraphCommand, show_node_menu};
use crate::view::graph_view::{Geometry, GraphView, NodeKey, NodeView};
use crate::view::metrics::NODE_WIDTH;
use crate::view::search::{DraggedNodeType, SearchPopup};
use crate::view::theme;

/// Nodes within this distance of the visible rectangle are drawn, since their sockets and tags extend beyond them.
const CULLING_MARGIN: f32 = 40.0;
/// With this many nodes in view, egui_graph's alignment of dragged nodes is disabled.
const MAX_ALIGNED_NODE_COUNT: usize = 200;

/// The canvas's viewport, and the state of its gestures and popups.
#[derive(Debug, Default)]
pub struct Canvas {
    viewport: Viewport,
    title_editor: TitleEditor,
    wire_drag: Option<WireDrag>,
    /// Whether nodes have moved since the primary button was pressed.
    is_dragging_nodes: bool,
    search_popup: Option<SearchPopup>,
    /// The screen position of the selection's context menu, while it is open.
    menu_position: Option<Pos2>,
}

/// The part of the graph that is drawn in one frame.
struct Scene<'a> {
    session: &'a Session,
    graph_view: &'a GraphView,
    screen_rect: Rect,
    /// In canvas coordinates, including [`CULLING_MARGIN`].
    visible_rect: Rect,
    zoom: f32,
    /// The visible nodes and the selected nodes. egui_graph drags only the nodes that it is given.
    nodes: Vec<NodeKey>,
}

/// What drawing a [`Scene`] has produced.
#[derive(Default)]
struct SceneOutput {
    actions: Vec<Action>,
    /// The layers that contain text.
    layers: Vec<LayerId>,
    node_responses: Vec<(NodeKey, Response)>,
}

impl<'a> Scene<'a> {
    fn new(session: &'a Session, graph_view: &'a GraphView, viewport: &Viewport, screen_rect: Rect) -> Self {
        let zoom = viewport.compute_zoom(screen_rect);
        let visible_rect =
            Rect::from_center_size(viewport.scene_rect.center(), screen_rect.size() / zoom).expand(CULLING_MARGIN);
        let mut nodes = Vec::new();
        for (key, node) in graph_view.iter_nodes() {
            if visible_rect.intersects(node.get_rect()) || session.get_selection().contains(&node.name) {
                nodes.push(key);
            }
        }
        Self { session, graph_view, screen_rect, visible_rect, zoom, nodes }
    }

    fn iter_nodes(&self) -> impl Iterator<Item = &'a NodeView> {
        self.nodes.iter().map(|&key| &self.graph_view[key])
    }

    fn configure_graph_widget(&self) -> egui_graph::Graph {
        egui_graph::Graph::new("canvas")
            .zoom_range(ZOOM_RANGE)
            .dot_grid(DetailLevel::from_zoom(self.zoom) == DetailLevel::Full)
            .dot_grid_step(32.0)
            .snap(None)
            .selected_nodes(self.session.get_selection().iter().map(NodeId::new).collect())
            .immutable(self.session.is_read_only())
            .align(self.nodes.len() < MAX_ALIGNED_NODE_COUNT)
    }
}

impl Canvas {
    /// Returns where a new node goes: at the pointer if it is over the canvas, or else at the center.
    pub fn get_insertion_point(&self, ctx: &egui::Context) -> Pos2 {
        self.viewport.get_insertion_point(ctx).on_canvas
    }

    /// Opens the node search. The chosen node is connected to `connection`.
    pub fn open_search(&mut self, ctx: &egui::Context, connection: Option<SocketPath>) {
        let point = self.viewport.get_insertion_point(ctx);
        self.search_popup = Some(SearchPopup::new(point.on_screen, point.on_canvas, connection));
    }

    pub fn begin_title_edit(&mut self, target: TitleTarget) {
        self.title_editor.begin_edit(target);
    }

    pub fn request_reveal(&mut self, reveal: Reveal) {
        self.viewport.request_reveal(reveal);
    }

    /// Draws the open scope in the remaining space of `ui`, and returns the requested actions.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        session: &Session,
        graph_view: &GraphView,
        mut overlays: Overlays,
    ) -> Vec<Action> {
        let screen_rect = ui.available_rect_before_wrap();
        self.viewport.begin_frame(ui, screen_rect, session, graph_view);
        self.wire_drag.take_if(|drag| !drag.is_valid(graph_view));
        let scene = Scene::new(session, graph_view, &self.viewport, screen_rect);

        // egui_graph disables the nodes of a read-only scope, and wires would show through translucent nodes.
        ui.visuals_mut().disabled_alpha = 1.0;
        // egui_graph extends a selection only with Ctrl, so it is shown Ctrl while Shift is held.
        let modifiers = ui.input(|input| input.modifiers);
        if modifiers.shift && !ui.ctx().egui_wants_keyboard_input() {
            ui.input_mut(|input| input.modifiers = Modifiers::CTRL);
        }
        let mut view = egui_graph::View {
            scene_rect: self.viewport.scene_rect,
            layout: scene.iter_nodes().map(|node| (NodeId::new(&node.name), node.position)).collect(),
        };
        let mut output = SceneOutput::default();
        let response = scene.configure_graph_widget().show(&mut view, ui, |ui, show| {
            self.show_scene(ui, show, &scene, &mut overlays, &mut output);
        });
        ui.input_mut(|input| input.modifiers = modifiers);
        self.viewport.scene_rect = view.scene_rect;
        self.viewport.sharpen_text(ui.ctx(), &output.layers, scene.zoom);
        self.viewport.handle_pan(ui, screen_rect, &response.response, scene.zoom);

        let mut actions = output.actions;
        if let Some(selected_ids) = &response.selection_changed {
            let selected_nodes = scene.iter_nodes().filter(|node| selected_ids.contains(&NodeId::new(&node.name)));
            actions.push(Action::SetSelection(selected_nodes.map(|node| node.name.clone()).collect()));
        }
        self.handle_node_drag(ui, &scene, &view.layout, &mut actions);
        for (key, node_response) in &output.node_responses {
            actions.extend(self.handle_node_click(session, &graph_view[*key], node_response));
        }
        self.handle_background_input(&response.response, &mut actions);
        if session.get_scope().nodes.is_empty() {
            paint_empty_hint(ui.ctx(), screen_rect);
        }
        if let Some(popup) = &mut self.search_popup {
            actions.extend(popup.show(ui.ctx(), session, graph_view));
        }
        self.search_popup.take_if(|popup| popup.is_closed());
        actions
    }

    /// Draws the frames, nodes and wires. `ui` is in canvas coordinates.
    fn show_scene(
        &mut self,
        ui: &mut Ui,
        show: egui_graph::Show,
        scene: &Scene,
        overlays: &mut Overlays,
        output: &mut SceneOutput,
    ) {
        let Scene { session, graph_view, zoom, .. } = *scene;
        self.viewport.record_transform(ui, scene.screen_rect);
        output.layers.push(ui.layer_id());
        let mut context = CanvasContext {
            session,
            graph_view,
            zoom,
            title_editor: &mut self.title_editor,
            wire_drag: &mut self.wire_drag,
            actions: &mut output.actions,
        };
        let wires_index = show_frames(ui, &mut context);

        let mut geometry = Geometry::new(graph_view);
        show.nodes(ui, |nodes_context, ui| {
            for &key in &scene.nodes {
                let node = &graph_view[key];
                let response = show_node_container(ui, nodes_context, node, |ui, rect, is_selected| {
                    if scene.visible_rect.intersects(rect) {
                        output.layers.push(ui.layer_id());
                        // With an explicit id, the node's widgets keep their focus as other nodes enter and leave the view.
                        let mut ui =
                            ui.new_child(UiBuilder::new().id(egui::Id::new(("node", &node.name))).max_rect(rect));
                        show_node(&mut ui, &mut context, overlays, node, rect, is_selected);
                    }
                });
                geometry.set_node_position(key, response.rect.min);
                output.node_responses.push((key, response));
            }
        });

        let splice = if self.is_dragging_nodes { geometry.find_splice_for_selection(session) } else { None };
        let wires =
            build_wire_shapes(&context, &geometry, ui.clip_rect(), splice.map(|splice| splice.get_replaced_link()));
        ui.painter().set(wires_index, Shape::Vec(wires));
        output.actions.extend(self.show_wire_drag(ui, session, &geometry));
    }

    fn show_wire_drag(&mut self, ui: &Ui, session: &Session, geometry: &Geometry) -> Option<Action> {
        let drag = self.wire_drag?;
        if ui.input(|input| !input.pointer.primary_down() || input.key_pressed(Key::Escape)) {
            self.wire_drag = None;
        }
        match drag.show_wire(ui, session.get_scope(), geometry, self.viewport.get_insertion_point(ui.ctx()))? {
            WireDrop::Apply(action) => Some(action),
            WireDrop::OpenSearch(socket) => {
                self.open_search(ui.ctx(), Some(socket));
                None
            }
        }
    }

    /// Moves the nodes whose positions in `layout` egui_graph has changed, and drops them when the button is released.
    fn handle_node_drag(&mut self, ui: &Ui, scene: &Scene, layout: &egui_graph::Layout, actions: &mut Vec<Action>) {
        let mut moved_nodes = Vec::new();
        for node in scene.iter_nodes() {
            let position = layout[&NodeId::new(&node.name)];
            if position != node.position {
                moved_nodes.push(NodePosition { node: node.name.clone(), position });
            }
        }
        if !moved_nodes.is_empty() {
            actions.push(Action::MoveNodes(moved_nodes));
            self.is_dragging_nodes = true;
        }
        if self.is_dragging_nodes && !ui.input(|input| input.pointer.primary_down()) {
            actions.push(Action::DropSelection);
            self.is_dragging_nodes = false;
        }
    }

    fn handle_node_click(&mut self, session: &Session, node: &NodeView, response: &Response) -> Option<Action> {
        let select_node = || Action::SetSelection(BTreeSet::from([node.name.clone()]));
        if response.double_clicked() && node.is_subgraph() {
            Some(Action::OpenScope(build_node_path(session.get_scope_path(), &node.name)))
        } else if response.double_clicked() && !node.is_boundary() {
            self.begin_title_edit(TitleTarget::Node(node.name.clone()));
            None
        } else if response.secondary_clicked() {
            self.menu_position = response.ctx.pointer_latest_pos();
            if session.get_selection().contains(&node.name) { None } else { Some(select_node()) }
        } else if response.clicked() && !is_extending_selection(&response.ctx) {
            Some(select_node())
        } else if response.clicked() && response.ctx.input(|input| input.pointer.primary_pressed()) {
            // egui_graph misses a click whose press and release are in the same frame.
            Some(Action::ToggleSelected { node: node.name.clone() })
        } else {
            None
        }
    }

    fn handle_background_input(&mut self, background: &Response, actions: &mut Vec<Action>) {
        let ctx = &background.ctx;
        if background.clicked() && !is_extending_selection(ctx) {
            actions.push(Action::SetSelection(BTreeSet::new()));
        }
        if background.secondary_clicked() || background.double_clicked() {
            self.open_search(ctx, None);
        }
        if let Some(payload) = background.dnd_release_payload::<DraggedNodeType>() {
            // The pointer is at the center of the new node's header.
            let placement = Placement::Exact(self.get_insertion_point(ctx) - vec2(NODE_WIDTH / 2.0, 12.0));
            actions.push(Action::AddNode { kind: payload.kind.clone(), placement, connection: None });
            actions.push(Action::DropSelection);
        }
    }

    /// Shows the selection's context menu if it is open, and returns the chosen command.
    pub fn show_context_menu(&mut self, ui: &Ui, session: &Session) -> Option<GraphCommand> {
        let mut is_open = true;
        let response = egui::Popup::new("node menu".into(), ui.ctx().clone(), self.menu_position?, ui.layer_id())
            .kind(egui::PopupKind::Menu)
            .open_bool(&mut is_open)
            .layout(egui::Layout::top_down_justified(egui::Align::Min))
            .style(egui::containers::menu::menu_style)
            .show(|ui| show_node_menu(ui, session));
        if !is_open {
            self.menu_position = None;
        }
        response?.inner
    }
}

/// Adds the draggable, selectable area of `node`. `add_contents` receives its rectangle and whether it is selected.
fn show_node_container(
    ui: &mut Ui,
    nodes_context: &mut egui_graph::NodesCtx,
    node: &NodeView,
    add_contents: impl FnOnce(&mut Ui, Rect, bool),
) -> Response {
    let container = egui_graph::node::Node::from_id(NodeId::new(&node.name)).animation_time(0.0).max_width(NODE_WIDTH);
    let response = container.show(nodes_context, ui, |node_context| {
        let interaction = node_context.interaction();
        node_context.framed_with(egui::Frame::NONE, |ui, _| {
            let (_, rect) = ui.allocate_space(node.size);
            add_contents(ui, rect, interaction.selected || interaction.in_selection_rect);
        })
    });
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Other, true, format!("Node {}", node.name)));
    Response::clone(&response)
}

fn is_extending_selection(ctx: &egui::Context) -> bool {
    ctx.input(|input| input.modifiers.shift || input.modifiers.ctrl)
}

fn paint_empty_hint(ctx: &egui::Context, screen_rect: Rect) {
    let painter = ctx.layer_painter(LayerId::new(egui::Order::Middle, "hint".into())).with_clip_rect(screen_rect);
    let position = screen_rect.center_top() + vec2(0.0, 48.0);
    let text = "Press Space or right-click to add a node, or drop an image here.";
    painter.text(position, Align2::CENTER_CENTER, text, FontId::proportional(15.0), theme::WEAK_TEXT);
}
