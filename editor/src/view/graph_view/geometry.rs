//! The shapes of nodes and wires in canvas coordinates, and hit tests against them.

use egui::epaint::CubicBezierShape;
use egui::{Color32, Pos2, Rect, Stroke, vec2};
use slotmap::SecondaryMap;

use super::connections::Splice;
use super::elements::{Link, NodeKey, Socket};
use super::store::GraphView;
use crate::model::session::Session;

/// The number of segments into which a wire is divided for hit testing.
const HIT_TEST_SEGMENT_COUNT: u8 = 32;

/// The positions in a graph view, with overrides for the nodes that are being dragged in the current frame.
#[derive(Debug)]
pub struct Geometry<'a> {
    view: &'a GraphView,
    position_overrides: SecondaryMap<NodeKey, Pos2>,
}

impl<'a> Geometry<'a> {
    pub fn new(view: &'a GraphView) -> Self {
        Self { view, position_overrides: SecondaryMap::new() }
    }

    pub fn get_view(&self) -> &'a GraphView {
        self.view
    }

    pub fn set_node_position(&mut self, node: NodeKey, position: Pos2) {
        self.position_overrides.insert(node, position);
    }

    pub fn get_node_position(&self, node: NodeKey) -> Pos2 {
        self.position_overrides.get(node).copied().unwrap_or(self.view[node].position)
    }

    pub fn get_node_rect(&self, node: NodeKey) -> Rect {
        Rect::from_min_size(self.get_node_position(node), self.view[node].size)
    }

    pub fn get_socket_position(&self, socket: Socket) -> Pos2 {
        match socket {
            Socket::Input(key) => self.get_node_position(self.view[key].node) + self.view[key].offset,
            Socket::Output(key) => self.get_node_position(self.view[key].node) + self.view[key].offset,
        }
    }

    pub fn create_link_curve(&self, link: Link, stroke: Stroke) -> CubicBezierShape {
        let start = self.get_socket_position(Socket::Output(link.source));
        let end = self.get_socket_position(Socket::Input(link.target));
        create_wire_curve(start, end, stroke)
    }

    /// Returns how to insert the selected node into the suitable wire that passes nearest to its center.
    ///
    /// Returns `None` unless exactly one node is selected and none of its outputs is connected. The links of parameters
    /// are ignored, because they are usually hidden.
    pub fn find_splice_for_selection(&self, session: &Session) -> Option<Splice> {
        let view = self.view;
        let node = view.find_node_key(session.get_single_selection()?)?;
        let all_links = view.iter_links().map(|(_, link)| link);
        let links: Vec<Link> = all_links.filter(|link| !view[view[link.source].node].is_parameters_node()).collect();
        if links.iter().any(|link| view[link.source].node == node) {
            return None;
        }
        let rect = self.get_node_rect(node);
        let mut candidates = Vec::new();
        for link in links {
            if let Some(distance) = self.measure_distance_within(link, rect)
                && let Some(splice) = view.find_splice(session.get_scope(), node, link)
            {
                candidates.push((distance, splice));
            }
        }
        candidates.into_iter().min_by_key(|(distance, _)| *distance).map(|(_, splice)| splice)
    }

    /// Returns the distance from the center of `rect` to the part of `link` inside it, in whole points.
    fn measure_distance_within(&self, link: Link, rect: Rect) -> Option<u32> {
        let curve = self.create_link_curve(link, Stroke::NONE);
        if !Rect::from_points(&curve.points).intersects(rect) {
            return None;
        }
        let parameters = (1..HIT_TEST_SEGMENT_COUNT).map(|index| f32::from(index) / f32::from(HIT_TEST_SEGMENT_COUNT));
        let inner_points = parameters.map(|parameter| curve.sample(parameter)).filter(|&point| rect.contains(point));
        inner_points.map(|point| point.distance(rect.center()) as u32).min()
    }
}

/// Returns the curve of a wire from an output at `start` to an input at `end`. It is horizontal at both ends.
pub fn create_wire_curve(start: Pos2, end: Pos2, stroke: Stroke) -> CubicBezierShape {
    let forward_length = (end.x - start.x) * 0.5;
    let backward_length = (start.x - end.x).min(200.0);
    let min_length = (start.distance(end) * 0.3).min(60.0);
    let tangent = vec2(forward_length.max(backward_length).max(min_length), 0.0);
    let control_points = [start, start + tangent, end - tangent, end];
    CubicBezierShape::from_points_stroke(control_points, false, Color32::TRANSPARENT, stroke)
}
