//! Moves a scene's camera by dragging in the preview.

use effuse::graph::Input;
use effuse::{Node, Type};
use egui::{PointerButton, Response, Vec2};
use glam::{DQuat, DVec3};

use crate::model::action::Action;
use crate::model::session::Session;
use crate::model::socket::InputPath;

const RADIANS_PER_POINT: f32 = 0.008;

/// The range of the angle between the up axis and the eye. It excludes the poles, where the view has no up direction.
const MIN_POLAR_ANGLE: f64 = 0.02;
const MAX_POLAR_ANGLE: f64 = 3.12;

/// The camera of a `scene` node whose `eye` is not wired.
pub struct OrbitCamera<'a> {
    node_name: &'a str,
    eye: DVec3,
    look_at: DVec3,
}

impl<'a> OrbitCamera<'a> {
    /// Returns the first such camera in the graph on the canvas.
    pub fn find_in_scope(session: &'a Session) -> Option<Self> {
        let has_literal_eye = |node: &Node| node.inputs.get("eye").is_none_or(|eye| eye.as_literal().is_some());
        let (node_name, node) =
            session.get_scope().nodes.iter().find(|(_, node)| node.kind == "scene" && has_literal_eye(node))?;
        Some(Self { node_name, eye: read_point(session, node, "eye")?, look_at: read_point(session, node, "look_at")? })
    }

    /// Returns the edit of `eye` for this frame's drag. The primary button orbits, and the secondary one dollies.
    pub fn follow_drag(&self, response: &Response) -> Option<Action> {
        let angles = response.drag_delta() * -RADIANS_PER_POINT;
        if angles == Vec2::ZERO || response.dragged_by(PointerButton::Middle) {
            return None;
        }
        let yaw = f64::from(angles.x);
        let pitch = f64::from(angles.y);
        let offset = self.eye - self.look_at;
        let new_offset = if response.dragged_by(PointerButton::Secondary) {
            offset * (-pitch).exp()
        } else {
            let polar_angle = offset.angle_between(DVec3::Y);
            let new_polar_angle = (polar_angle + pitch).clamp(MIN_POLAR_ANGLE, MAX_POLAR_ANGLE);
            let pitch_axis = DVec3::Y.cross(offset).try_normalize().unwrap_or(DVec3::X);
            DQuat::from_rotation_y(yaw) * DQuat::from_axis_angle(pitch_axis, new_polar_angle - polar_angle) * offset
        };
        if !new_offset.is_finite() {
            return None;
        }
        let eye = (self.look_at + new_offset).to_array().map(|coordinate| (coordinate * 1e3).round() / 1e3);
        Some(Action::SetInput { target: InputPath::new(self.node_name, "eye"), input: Some(eye.into()) })
    }
}

/// Returns the literal of the input `port`, or else its default. A scalar stands for all three coordinates.
fn read_point(session: &Session, node: &Node, port: &str) -> Option<DVec3> {
    let default = session.get_definition(&node.kind)?.find_input(port)?.default.as_ref()?;
    let literal = node.inputs.get(port).and_then(Input::as_literal).or(default.as_literal())?;
    let (_, numbers) = Type::parse_numbers(literal)?;
    Some(DVec3::from_array([0, 1, 2].map(|axis| numbers[axis.min(numbers.len() - 1)])))
}
