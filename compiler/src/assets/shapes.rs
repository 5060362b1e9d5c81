//! Generates the triangles of the built-in shapes.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3, vec2};

use super::mesh::TriangleMesh;
use super::model::read_model;
use crate::assets::asset::Shape;
use crate::error::Result;

/// The directions in which u and v increase on each face of a box.
const BOX_FACES: [[Vec3; 2]; 6] = [
    [Vec3::X, Vec3::Y],
    [Vec3::NEG_Z, Vec3::Y],
    [Vec3::NEG_X, Vec3::Y],
    [Vec3::Z, Vec3::Y],
    [Vec3::X, Vec3::NEG_Z],
    [Vec3::X, Vec3::Z],
];

struct SurfacePoint {
    position: Vec3,
    normal: Vec3,
}

/// Generates the triangles of `shape`, or reads them from its model file.
pub fn build_mesh(shape: &Shape) -> Result<TriangleMesh> {
    let mut mesh = TriangleMesh::default();
    match *shape {
        Shape::Plane(segment_counts) => {
            add_grid(&mut mesh, segment_counts, |uv| evaluate_square(uv, [Vec3::X, Vec3::NEG_Z], 0.0));
        }
        Shape::Sphere(segment_counts) => add_grid(&mut mesh, segment_counts, evaluate_sphere),
        Shape::Box(segment_count) => {
            for axes in BOX_FACES {
                add_grid(&mut mesh, [segment_count; 2], |uv| evaluate_square(uv, axes, 0.5));
            }
        }
        Shape::Model(ref file) => return read_model(file),
    }
    Ok(mesh)
}

/// Evaluates a unit square whose center is `distance` from the origin, along its normal.
fn evaluate_square(uv: Vec2, [u_axis, v_axis]: [Vec3; 2], distance: f32) -> SurfacePoint {
    let normal = u_axis.cross(v_axis);
    SurfacePoint { position: u_axis * (uv.x - 0.5) + v_axis * (uv.y - 0.5) + normal * distance, normal }
}

/// Evaluates a sphere of diameter 1.
fn evaluate_sphere(uv: Vec2) -> SurfacePoint {
    let longitude = (uv.x - 0.5) * TAU;
    let latitude = (uv.y - 0.5) * PI;
    let normal = Vec3::new(longitude.sin() * latitude.cos(), latitude.sin(), longitude.cos() * latitude.cos());
    SurfacePoint { position: normal * 0.5, normal }
}

/// Appends a grid of quads. Its first row is at v = 1.
fn add_grid(mesh: &mut TriangleMesh, [column_count, row_count]: [u32; 2], evaluate: impl Fn(Vec2) -> SurfacePoint) {
    for row in 0..=row_count {
        for column in 0..=column_count {
            let index = mesh.vertices.len() as u32;
            let uv = vec2(column as f32 / column_count as f32, 1.0 - row as f32 / row_count as f32);
            let point = evaluate(uv);
            mesh.push_vertex(point.position, point.normal, uv);
            if row < row_count && column < column_count {
                let index_below = index + column_count + 1;
                mesh.indices.extend([index, index_below, index + 1, index_below, index_below + 1, index + 1]);
            }
        }
    }
}
