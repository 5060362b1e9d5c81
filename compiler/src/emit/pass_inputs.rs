//! How a pass's WGSL reads uniforms and textures. Printing a read records the binding that it needs.

use effuse_plan::{Axis, Sampler};

use super::interface::{MipLevel, Read, ShaderInterface};
use super::names::{Name, Namer};
use crate::collections::find_or_insert_index;
use crate::ir::{Ir, NodeError, Op, ValueId, ValueMap, ValueType};

/// The inputs that the functions of a pass have used so far.
pub(super) struct PassInputs<'a> {
    ir: &'a Ir,
    /// The per-frame values, in the order of their first use.
    pub uniforms: Vec<ValueId>,
    /// The member of `Frame` that holds each of `uniforms`.
    pub uniform_names: ValueMap<Name>,
    /// The one at index `i` is called `texture_i`.
    pub textures: Vec<TextureInput>,
    max_texture_count: usize,
    /// The one at index `i` is called `sampler_i`.
    pub samplers: Vec<SamplerInput>,
    /// How many functions have a user's loop, and so report when it exceeds its limit.
    pub loop_report_count: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct TextureInput {
    pub texture: ValueId,
    /// The index of the first sampler that reads this binding.
    sampler_index: Option<usize>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct SamplerInput {
    pub sampler: Sampler,
    /// A per-frame boolean that is true when the sampler needs no mips.
    pub is_magnified: Option<ValueId>,
}

impl<'a> PassInputs<'a> {
    /// Starts with one binding for each texture among `pass_values`.
    pub fn new(ir: &'a Ir, pass_values: &[ValueId], max_texture_count: usize) -> Self {
        let textures = pass_values.iter().copied().filter(|&id| ir[id].op.is_texture());
        Self {
            ir,
            uniforms: Vec::new(),
            uniform_names: ValueMap::default(),
            textures: textures.map(|texture| TextureInput { texture, sampler_index: None }).collect(),
            max_texture_count,
            samplers: Vec::new(),
            loop_report_count: 0,
        }
    }

    fn write_uniform(&mut self, id: ValueId, namer: &mut Namer, out: &mut String) {
        if !self.uniform_names.contains_key(id) {
            self.uniforms.push(id);
            self.uniform_names.insert(id, namer.create_name(self.ir[id].node));
        }
        let name = &namer[self.uniform_names[id]];
        match self.ir[id].ty {
            ValueType::Bool => out.extend(["(frame.", name, " != 0u)"]),
            _ => out.extend(["frame.", name]),
        }
    }

    /// Returns the index of the first binding of `texture`.
    fn find_texture_index(&self, texture: ValueId) -> Result<usize, NodeError> {
        let index = self.textures.iter().position(|input| input.texture == texture);
        index.ok_or_else(|| {
            NodeError::from_internal(self.ir[texture].node, "a pass reads a texture that it does not bind")
        })
    }

    /// Returns the index of the binding through which the sampler at `sampler_index` reads `texture`.
    ///
    /// OpenGL allows one sampler for each binding, so a texture is bound again for another, within the device's limit.
    fn pair_with_sampler(&mut self, texture: ValueId, sampler_index: usize) -> Result<usize, NodeError> {
        let first_index = self.find_texture_index(texture)?;
        self.textures[first_index].sampler_index.get_or_insert(sampler_index);
        let pair = TextureInput { texture, sampler_index: Some(sampler_index) };
        if self.textures.len() >= self.max_texture_count && !self.textures.contains(&pair) {
            return Ok(first_index);
        }
        Ok(find_or_insert_index(&mut self.textures, pair))
    }

    /// A scene's texture has its top row first, and every other texture its bottom row.
    fn is_top_row_first(&self, texture: ValueId) -> bool {
        matches!(self.ir[texture].op, Op::Scene(_))
    }
}

impl ShaderInterface for PassInputs<'_> {
    fn is_input(&self, id: ValueId) -> bool {
        self.ir.is_per_frame(id)
    }

    fn write_input(&mut self, id: ValueId, namer: &mut Namer, out: &mut String) -> Result<(), NodeError> {
        match self.ir[id].op {
            Op::Variable(variable) => {
                let Some(axis) = variable.get_pixel_axis() else {
                    let message = format!("the variable `{}` is unbound in a pass", variable.get_name());
                    return Err(NodeError::from_internal(self.ir[id].node, message));
                };
                out.extend(["pixel.", axis.get_name()]);
            }
            Op::Attribute(attribute) => out.extend(["vertex.", attribute.get_name()]),
            _ => self.write_uniform(id, namer, out),
        }
        Ok(())
    }

    fn format_read(&mut self, _id: ValueId, read: Read) -> Result<String, NodeError> {
        Ok(match read {
            Read::Derivative { axis: Axis::X, value } => format!("derivative_x({value})"),
            Read::Derivative { axis: Axis::Y, value } => format!("derivative_y({value})"),
            Read::BufferLoad { buffer, index } => format!("texture_{}[{index}]", self.find_texture_index(buffer)?),
            Read::TexelLoad { texture, x, mut y } => {
                let texture_index = self.find_texture_index(texture)?;
                if self.is_top_row_first(texture) {
                    y = format!("i32(textureDimensions(texture_{texture_index}).y) - 1 - ({y})");
                }
                format!("textureLoad(texture_{texture_index}, vec2i({x}, {y}), 0)")
            }
            Read::Sample { texture, sampler, is_magnified, u, mut v, level } => {
                let sampler_index = find_or_insert_index(&mut self.samplers, SamplerInput { sampler, is_magnified });
                let texture_index = self.pair_with_sampler(texture, sampler_index)?;
                if self.is_top_row_first(texture) {
                    v = format!("1.0 - ({v})");
                }
                let arguments = format!("texture_{texture_index}, sampler_{sampler_index}, vec2f({u}, {v})");
                match level {
                    MipLevel::FromQuad => format!("sample_with_quad({arguments})"),
                    MipLevel::Finest => format!("textureSampleLevel({arguments}, 0.0)"),
                    MipLevel::Explicit { text, .. } => format!("textureSampleLevel({arguments}, {text})"),
                }
            }
        })
    }

    fn request_loop_limit_report(&mut self) -> Option<&'static str> {
        self.loop_report_count += 1;
        Some("is_loop_limit_exceeded = true;")
    }
}
