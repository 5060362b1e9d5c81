//! The vertex and index buffers of a mesh.

use effuse_compiler::assets::TriangleMesh;
use effuse_compiler::error::{Error, Result};
use effuse_plan::frame::Winding;
use wgpu::util::DeviceExt;

use crate::gpu::engine::Engine;

/// Position, normal and texture coordinates, at the locations that [`effuse_plan::Primitive`] specifies.
pub(super) const VERTEX_BUFFERS: [Option<wgpu::VertexBufferLayout>; 1] = [Some(wgpu::VertexBufferLayout {
    array_stride: 32,
    step_mode: wgpu::VertexStepMode::Vertex,
    attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Float32x2],
})];

pub(super) struct Geometry {
    vertices: wgpu::Buffer,
    /// The triangles in their original winding, followed by their reversed copies if the geometry is reversible.
    indices: wgpu::Buffer,
    vertex_count: u32,
    /// The number of indices for one winding.
    index_count: u32,
}

impl Geometry {
    /// Uploads `triangles`. Only geometry that `is_reversible` can be drawn with [`Winding::Reversed`].
    pub fn new(engine: &Engine, triangles: TriangleMesh, is_reversible: bool) -> Result<Self> {
        let TriangleMesh { vertices, mut indices } = triangles;
        let index_count = indices.len();
        if is_reversible {
            indices.extend_from_within(..);
            for triangle in indices[index_count..].chunks_exact_mut(3) {
                triangle.swap(1, 2);
            }
        }
        Ok(Self {
            vertices: create_buffer(engine, bytemuck::cast_slice(&vertices), wgpu::BufferUsages::VERTEX)?,
            indices: create_buffer(engine, bytemuck::cast_slice(&indices), wgpu::BufferUsages::INDEX)?,
            vertex_count: vertices.len() as u32,
            index_count: index_count as u32,
        })
    }

    pub fn draw_triangles(&self, render_pass: &mut wgpu::RenderPass, winding: Winding) {
        let first_index = match winding {
            Winding::Original => 0,
            Winding::Reversed => self.index_count,
        };
        render_pass.set_vertex_buffer(0, self.vertices.slice(..));
        render_pass.set_index_buffer(self.indices.slice(..), wgpu::IndexFormat::Uint32);
        render_pass.draw_indexed(first_index..first_index + self.index_count, 0, 0..1);
    }

    /// Draws each vertex once.
    pub fn draw_vertices(&self, render_pass: &mut wgpu::RenderPass) {
        render_pass.set_vertex_buffer(0, self.vertices.slice(..));
        render_pass.draw(0..self.vertex_count, 0..1);
    }
}

fn create_buffer(engine: &Engine, contents: &[u8], usage: wgpu::BufferUsages) -> Result<wgpu::Buffer> {
    let byte_count = contents.len() as u64;
    let max_byte_count = engine.device().limits().max_buffer_size;
    if byte_count > max_byte_count {
        return Err(Error::Limit(format!(
            "a mesh needs a buffer of {byte_count} bytes, over the device's limit of {max_byte_count}; simplify it"
        )));
    }
    Ok(engine.device().create_buffer_init(&wgpu::util::BufferInitDescriptor { label: Some("effuse"), contents, usage }))
}
