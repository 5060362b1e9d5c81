//! Indexed triangle meshes.

use glam::{Vec2, Vec3};

/// Triangles that are counterclockwise as seen from the front.
#[derive(Debug, Default)]
pub struct TriangleMesh {
    /// The position, the normal and the uv of each vertex.
    pub vertices: Vec<[f32; 8]>,
    /// Three indices into `vertices` for each triangle.
    pub indices: Vec<u32>,
}

impl TriangleMesh {
    pub(super) fn push_vertex(&mut self, position: Vec3, normal: Vec3, uv: Vec2) {
        self.vertices.push([position.x, position.y, position.z, normal.x, normal.y, normal.z, uv.x, uv.y]);
    }
}
