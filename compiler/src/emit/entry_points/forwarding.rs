//! Passes uniforms from the vertex stage to the fragment stage as flat varyings, which a software adapter reads faster.
//!
//! The block is then bound as an array of `vec4u` rows, and `frame` is a private variable that each entry point fills
//! by calling `load_uniforms`. With no forwarding, `frame` is the uniform itself and `load_uniforms` does nothing.

use effuse_plan::UniformBlock;

use super::features::PassFeatures;
use crate::emit::layout::{ROW_BYTES, SCALAR_BYTES, declare_uniforms, get_uniform_type_name};

/// How many vectors one stage can pass to the next under WebGPU's default limits.
const MAX_LOCATION_COUNT: u32 = 15;

pub(super) struct Forwarding<'a> {
    uniforms: &'a UniformBlock,
    /// How many rows of the block are forwarded. They take the locations from 0.
    pub row_count: u32,
}

impl<'a> Forwarding<'a> {
    /// Forwards as many of the requested fields as fit beside the varyings of the meshes.
    pub fn new(features: &PassFeatures<'a>) -> Self {
        let forwarded_fields = &features.uniforms.fields[..features.forwarded_uniform_count];
        let requested_row_count = forwarded_fields.last().map_or(0, |field| field.offset / ROW_BYTES + 1);
        let varying_count = features.meshes.iter().map(|mesh| mesh.varyings.len() as u32).max().unwrap_or(0);
        Self { uniforms: features.uniforms, row_count: requested_row_count.min(MAX_LOCATION_COUNT - varying_count) }
    }

    /// Returns a struct member for each forwarded row, each after a comma.
    pub fn format_members(&self) -> String {
        (0..self.row_count).map(|row| format!(", @location({row}) @interpolate(flat) row{row}: vec4u")).collect()
    }

    /// Returns an argument for each forwarded row from the uniform buffer, each after a comma.
    pub fn format_rows_from_buffer(&self) -> String {
        (0..self.row_count).map(|row| format!(", uniform_rows[{row}]")).collect()
    }

    /// Returns an argument for each forwarded row from the struct `input`, each after a comma.
    pub fn format_rows_from_input(&self) -> String {
        (0..self.row_count).map(|row| format!(", input.row{row}")).collect()
    }

    /// Defines `frame`, `VertexOutput`, `create_vertex_output` and `load_uniforms`.
    pub fn emit_definitions(&self) -> String {
        let members = self.format_members();
        let rows = self.format_rows_from_buffer();
        let vertex_output = format!(
            "struct VertexOutput {{ @builtin(position) position: vec4f{members} }}
fn create_vertex_output(clip: vec2f) -> VertexOutput {{ return VertexOutput(vec4f(clip, 0.0, 1.0){rows}); }}
"
        );
        if self.row_count == 0 {
            return declare_uniforms("frame: Frame") + &vertex_output + "fn load_uniforms(input: VertexOutput) {}\n";
        }
        let buffer = declare_uniforms(&format!("uniform_rows: array<vec4u, {}>", self.uniforms.size / ROW_BYTES));
        let mut values = vec![
            self.format_load("vec2f", self.uniforms.origin_offset, 2),
            self.format_load("vec2f", self.uniforms.extent_offset, 2),
        ];
        for field in &self.uniforms.fields {
            values.push(self.format_load(get_uniform_type_name(field.scalar_type), field.offset, 1));
        }
        let values = values.join(",\n        ");
        format!(
            "{buffer}var<private> frame: Frame;
{vertex_output}fn load_uniforms(input: VertexOutput) {{
    frame = Frame({values});
}}
"
        )
    }

    /// Returns the expression for the member at the byte `offset`, from a varying if its row is forwarded.
    fn format_load(&self, type_name: &str, offset: u32, component_count: usize) -> String {
        let row = offset / ROW_BYTES;
        let first_component = (offset % ROW_BYTES / SCALAR_BYTES) as usize;
        let swizzle = &"xyzw"[first_component..][..component_count];
        if row < self.row_count {
            format!("bitcast<{type_name}>(input.row{row}.{swizzle})")
        } else {
            format!("bitcast<{type_name}>(uniform_rows[{row}].{swizzle})")
        }
    }
}
