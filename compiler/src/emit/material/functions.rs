//! The signatures of a material's functions, around the bodies that the printer gives.

use super::inputs::MaterialInputs;
use super::mip_levels;
use super::target::ExportTarget;
use super::types::{Function, Mesh};
use crate::emit::dialect::{Dialect, FloatType, Parameter};
use crate::emit::names::Namer;
use crate::emit::printer::{Printer, ReturnType, ShaderStage};
use crate::ir::{Draw, Ir, MeshStyle, NodeError, ValueId};
use crate::link::LinkedGraph;

const TIME: Parameter = Parameter::new("time_", FloatType::Scalar);
const PIXEL: Parameter = Parameter::new("pixel", FloatType::Vec2);
const VERTEX: [Parameter; 3] = [
    Parameter::new("position", FloatType::Vec3),
    Parameter::new("normal", FloatType::Vec3),
    Parameter::new("uv", FloatType::Vec2),
];

/// Prints the functions of one material.
pub(super) struct FunctionPrinter<'a> {
    printer: Printer<'a, MaterialInputs<'a>>,
    dialect: Dialect,
    has_time_parameter: bool,
}

impl<'a> FunctionPrinter<'a> {
    pub fn new(ir: &'a Ir, linked: &'a LinkedGraph, target: &dyn ExportTarget, inputs: MaterialInputs<'a>) -> Self {
        let dialect = target.get_dialect();
        Self {
            printer: Printer::new(ir, dialect, Namer::new(linked), inputs),
            dialect,
            has_time_parameter: target.get_capabilities().has_time_parameter,
        }
    }

    /// Returns what the printed functions read, and the helper definitions that they call.
    pub fn into_parts(self) -> (MaterialInputs<'a>, Vec<&'static str>) {
        (self.printer.interface, self.printer.helpers)
    }

    /// Returns the definition of `shade`, which returns the four channels of `color`.
    pub fn print_shade_function(&mut self, color: &[ValueId]) -> Result<String, NodeError> {
        let mut body = self.printer.print_body(color, ReturnType::Floats, ShaderStage::Fragment)?;
        if self.printer.interface.reads_level_offset {
            body.insert_str(0, &mip_levels::format_offset_declaration(self.dialect));
        }
        Ok(self.create_function("shade".into(), &[PIXEL], FloatType::Vec4, &body).definition)
    }

    /// Prints the functions of the mesh at `index` in the scene.
    pub fn print_mesh(&mut self, index: usize, style: MeshStyle, draw: &Draw) -> Result<Mesh, NodeError> {
        // In a material, the "clip" position is in world space.
        let [x, y, z, _] = draw.clip_position;
        let body = self.printer.print_body(&[x, y, z], ReturnType::Floats, ShaderStage::Vertex)?;
        let position = self.create_function(format!("position_{index}_"), &VERTEX, FloatType::Vec3, &body);

        self.printer.interface.reads_pixel = false;
        let body = self.printer.print_body(&draw.color, ReturnType::Floats, ShaderStage::Fragment)?;
        let reads_pixel = self.printer.interface.reads_pixel;
        let mut parameters = VERTEX.to_vec();
        if reads_pixel {
            parameters.push(PIXEL);
        }
        let color = self.create_function(format!("color_{index}"), &parameters, FloatType::Vec4, &body);

        let mut is_mirrored = None;
        if let Some(condition) = style.is_mirrored {
            let body = self.printer.print_body(&[condition], ReturnType::Floats, ShaderStage::Fragment)?;
            is_mirrored = Some(self.create_function(format!("is_mirrored_{index}_"), &[], FloatType::Scalar, &body));
        }
        Ok(Mesh { style, position, color, is_mirrored, reads_pixel })
    }

    fn create_function(&self, name: String, parameters: &[Parameter], return_type: FloatType, body: &str) -> Function {
        let mut parameters = parameters.to_vec();
        if self.has_time_parameter {
            parameters.insert(0, TIME);
        }
        let definition = self.dialect.format_function(&name, &parameters, return_type, body);
        Function { name, definition }
    }
}
