//! Recovers the settings of a `THREE.PerspectiveCamera` from a scene's matrix.

use glam::{DMat4, DVec3, Vec4Swizzles};
use serde::Serialize;

/// A perspective camera in world space.
#[derive(Debug, Serialize)]
pub(super) struct Camera {
    eye: [f64; 3],
    #[serde(rename = "ahead")]
    forward: [f64; 3],
    up: [f64; 3],
    #[serde(rename = "fov")]
    vertical_fov_degrees: f64,
    near: f64,
    far: f64,
}

impl Camera {
    /// Decomposes a column-major matrix that projects to WebGPU's depth range of 0 to 1.
    pub fn from_view_projection(columns: &[f64; 16]) -> Self {
        let matrix = DMat4::from_cols_array(columns);
        let [x_row, y_row, z_row, w_row] = [0, 1, 2, 3].map(|index| matrix.row(index));
        // These three rows are orthogonal planes through the eye.
        let eye: DVec3 = [x_row, y_row, w_row].iter().map(|row| -row.xyz() * row.w / row.xyz().length_squared()).sum();
        // Clip z is `depth_scale * (w - near)`, and equals w at the far plane.
        let depth_scale = z_row.xyz().length();
        let near = w_row.w - z_row.w / depth_scale;
        let far = near * depth_scale / (depth_scale - 1.0);
        let half_fov = y_row.xyz().length().recip().atan();
        Self {
            eye: eye.to_array().map(round_to_nine_decimals),
            forward: w_row.xyz().to_array().map(round_to_nine_decimals),
            up: y_row.xyz().normalize().to_array().map(round_to_nine_decimals),
            vertical_fov_degrees: round_to_nine_decimals(2.0 * half_fov.to_degrees()),
            near: round_to_nine_decimals(near),
            far: round_to_nine_decimals(far),
        }
    }
}

/// Removes the rounding errors of the decomposition, so that the file shows the numbers that the graph has.
fn round_to_nine_decimals(number: f64) -> f64 {
    (number * 1e9).round() / 1e9
}
