//! How a material's functions read parameters, frame inputs and textures, and the record of which they read.

use effuse_plan::{Axis, FrameInput, ImageId, IndexVec};

use super::identifier::choose_identifier;
use super::mip_levels::LEVEL_OFFSET;
use super::target::ExportTarget;
use super::types::{Lookup, Texture, TextureIndex, TextureView, Uniform, ViewIndex};
use crate::assets::is_cube;
use crate::collections::find_or_insert_index;
use crate::emit::dialect::FloatType;
use crate::emit::interface::{MipLevel, Read, ShaderInterface};
use crate::emit::names::Namer;
use crate::graph::{Graph, Type};
use crate::ir::{NodeError, Op, ValueId, ValueSet};
use crate::lower::LoweredGraph;
use crate::port::Port;

const VECTOR_COMPONENTS: [&str; 4] = ["x", "y", "z", "w"];
const COLOR_COMPONENTS: [&str; 4] = ["r", "g", "b", "a"];

/// The interface of a material's shader. The public fields become those of the `Material`.
pub(super) struct MaterialInputs<'a> {
    lowered: &'a LoweredGraph,
    target: &'a dyn ExportTarget,
    /// The mip levels to which the shader adds [`LEVEL_OFFSET`].
    derived_levels: ValueSet,
    pub uniforms: Vec<Uniform>,
    pub textures: IndexVec<TextureIndex, Texture>,
    pub views: IndexVec<ViewIndex, TextureView>,
    pub lookups: Vec<Lookup>,
    pub sample_count: usize,
    pub reads_time: bool,
    pub reads_pixel: bool,
    pub reads_level_offset: bool,
}

impl<'a> MaterialInputs<'a> {
    /// Creates a uniform for each numeric parameter of `graph` that does not specialize the code, even if it is unread.
    pub fn new(
        lowered: &'a LoweredGraph,
        graph: &Graph,
        target: &'a dyn ExportTarget,
        derived_levels: ValueSet,
    ) -> Self {
        let mut inputs = Self {
            lowered,
            target,
            derived_levels,
            uniforms: Vec::new(),
            textures: IndexVec::default(),
            views: IndexVec::default(),
            lookups: Vec::new(),
            sample_count: 0,
            reads_time: false,
            reads_pixel: false,
            reads_level_offset: false,
        };
        for (name, parameter) in &graph.params {
            if let Some((first_slot, literal)) = lowered.slots.find_live_param(name)
                && literal.ty.is_numeric()
            {
                inputs.uniforms.push(Uniform {
                    identifier: inputs.create_identifier(name),
                    port: Port::from_param(name, parameter),
                    ty: literal.ty,
                    components: literal.numbers.clone(),
                    first_slot,
                });
            }
        }
        inputs
    }

    /// Returns an identifier that resembles `name`, and that no uniform or texture has yet.
    fn create_identifier(&self, name: &str) -> String {
        choose_identifier(name, self.target, |candidate| {
            self.uniforms.iter().any(|uniform| uniform.identifier == candidate)
                || self.textures.iter().any(|texture| texture.identifier == candidate)
        })
    }

    /// Returns the texture that holds `image`, which the value `reader` reads.
    fn intern_texture(&mut self, image: ImageId, reader: ValueId) -> TextureIndex {
        let ir = &self.lowered.ir;
        let slot = &ir.images[image];
        for (index, texture) in self.textures.iter_indexed() {
            if texture.parameter == slot.param && texture.file == slot.file {
                return index;
            }
        }
        let name = match (&slot.param, &slot.file) {
            (Some(parameter), _) => parameter.clone(),
            (None, Some(file)) => file.path.file_stem().unwrap_or_default().to_string_lossy().into_owned(),
            (None, None) => String::new(),
        };
        self.textures.push(Texture {
            identifier: self.create_identifier(&name),
            name,
            file: slot.file.clone(),
            parameter: slot.param.clone(),
            reader: ir[reader].node,
        })
    }

    /// Returns the view through which the value `reader` reads the value `texture`.
    fn intern_view(&mut self, texture: ValueId, reader: ValueId) -> Result<ViewIndex, NodeError> {
        let ir = &self.lowered.ir;
        let Op::Image(image) = ir[texture].op else {
            return Err(self.create_internal_error(reader, "a texture that is not an external image"));
        };
        let slot = &ir.images[image];
        let view = TextureView {
            texture: self.intern_texture(image, reader),
            is_data: slot.is_data || slot.file.as_ref().is_some_and(|file| is_cube(&file.path)),
            is_color_table: slot.is_color_table,
        };
        let existing_index = self.views.iter().position(|&existing| existing == view);
        Ok(existing_index.map_or_else(|| self.views.push(view), ViewIndex::from_index))
    }

    /// Returns the expression of the parameter component in `slot`, which is a constant if it is in no uniform.
    fn format_parameter(&self, slot: usize) -> String {
        for uniform in &self.uniforms {
            let component_count = uniform.components.len();
            if !(uniform.first_slot..uniform.first_slot + component_count).contains(&slot) {
                continue;
            }
            let expression = self.target.format_uniform(uniform);
            if component_count == 1 {
                return expression;
            }
            let component_names = if uniform.ty == Type::Color { COLOR_COMPONENTS } else { VECTOR_COMPONENTS };
            return format!("{expression}.{}", component_names[slot - uniform.first_slot]);
        }
        self.format_constant(self.lowered.slots.values[slot])
    }

    fn format_constant(&self, number: f64) -> String {
        format!("({})", self.target.get_dialect().format_floats(&[number]))
    }

    /// Returns the expression of `input`, which is the value `id`. A material assumes 60 frames per second.
    fn format_frame_input(&mut self, input: FrameInput, id: ValueId) -> String {
        let frame = self.target.get_frame_expressions();
        self.reads_time |= matches!(input, FrameInput::Time | FrameInput::FrameIndex);
        match input {
            FrameInput::Time => frame.time.into(),
            FrameInput::DeltaTime => "(1.0 / 60.0)".into(),
            FrameInput::FrameIndex => format!("floor({} * 60.0 + 0.5)", frame.time),
            FrameInput::Size(axis) => format!("{}.{}", frame.resolution, VECTOR_COMPONENTS[axis as usize]),
            FrameInput::Pointer(component) => {
                format!("{}.{}", frame.pointer, VECTOR_COMPONENTS[usize::from(component)])
            }
            FrameInput::ImageSize(image, axis) => {
                format!("size_{}().{}", self.intern_texture(image, id), VECTOR_COMPONENTS[axis as usize])
            }
        }
    }

    fn format_sample(&mut self, lookup: Lookup, uv: &str, level: MipLevel) -> String {
        self.sample_count += 1;
        let index = find_or_insert_index(&mut self.lookups, lookup);
        match level {
            MipLevel::FromQuad => format!("read_{index}({uv})"),
            MipLevel::Finest => format!("read_level_{index}({uv}, 0.0)"),
            MipLevel::Explicit { id, text } if self.derived_levels.contains(id) => {
                self.reads_level_offset = true;
                format!("read_level_{index}({uv}, max({text} + {LEVEL_OFFSET}, 0.0))")
            }
            MipLevel::Explicit { text, .. } => format!("read_level_{index}({uv}, {text})"),
        }
    }

    fn create_internal_error(&self, id: ValueId, description: &str) -> NodeError {
        NodeError::from_internal(self.lowered.ir[id].node, format!("the value {id} of a material reads {description}"))
    }
}

impl ShaderInterface for MaterialInputs<'_> {
    fn is_input(&self, _id: ValueId) -> bool {
        false
    }

    fn write_input(&mut self, id: ValueId, _namer: &mut Namer, out: &mut String) -> Result<(), NodeError> {
        let ir = &self.lowered.ir;
        match (ir[id].op, ir.get_constant(id)) {
            (_, Some(number)) => out.push_str(&self.format_constant(number)),
            (Op::Variable(variable), _) => {
                self.reads_pixel = true;
                out.push_str(variable.get_name());
            }
            (Op::Attribute(attribute), _) => out.push_str(attribute.get_name()),
            (Op::Frame(input), _) => out.push_str(&self.format_frame_input(input, id)),
            (Op::Param(slot), _) => out.push_str(&self.format_parameter(slot as usize)),
            _ => return Err(self.create_internal_error(id, "an input that only a plan has")),
        }
        Ok(())
    }

    fn format_read(&mut self, id: ValueId, read: Read) -> Result<String, NodeError> {
        let dialect = self.target.get_dialect();
        let float = dialect.get_float_type(FloatType::Scalar);
        let vec2 = dialect.get_float_type(FloatType::Vec2);
        match read {
            Read::Derivative { axis, value } => {
                self.reads_pixel = true;
                let function = if axis == Axis::X { "derivative_x_" } else { "derivative_y_" };
                Ok(format!("{function}({value}, pixel)"))
            }
            Read::TexelLoad { texture, x, y } => {
                let view = self.intern_view(texture, id)?;
                Ok(format!("load_{view}({vec2}({float}({x}), {float}({y})))"))
            }
            Read::Sample { texture, sampler, u, v, level, .. } => {
                let view = self.intern_view(texture, id)?;
                Ok(self.format_sample(Lookup { view, sampler }, &format!("{vec2}({u}, {v})"), level))
            }
            Read::BufferLoad { .. } => Err(self.create_internal_error(id, "a buffer")),
        }
    }
}
