//! The parts of a plan that neither its summary nor its WGSL shows, so that a snapshot test sees them change.

use std::collections::HashSet;
use std::fmt::{self, Formatter};

use crate::ids::Register;
use crate::math_op::MathOp;
use crate::pass::{Pass, Resource};
use crate::plan::Plan;
use crate::program::{FrameInput, Instruction};
use crate::render::{Background, Drawing, Mesh, Pipeline, RenderStage, Shape};
use crate::resource::{Sampler, TextureBinding};

impl Plan {
    /// Returns the per-frame program and the inputs of each pass. The text is the same on every machine.
    pub fn format_details(&self) -> String {
        let written_registers = self.program.iter_instructions().filter_map(Instruction::get_destination).collect();
        Details { plan: self, written_registers }.to_string()
    }
}

struct Details<'a> {
    plan: &'a Plan,
    /// The other registers are constants.
    written_registers: HashSet<Register>,
}

impl fmt::Display for Details<'_> {
    fn fmt(&self, formatter: &mut Formatter) -> fmt::Result {
        writeln!(formatter, "Color space: {}", self.plan.color_space)?;
        for (id, image) in self.plan.images.iter_indexed() {
            let name = image.asset.map_or("", |asset| &self.plan.assets[asset].name);
            writeln!(formatter, "Image {id} is `{name}`")?;
        }
        self.write_block(formatter, &self.plan.program.instructions, "")?;
        for (number, pass) in (1..).zip(&self.plan.passes) {
            self.write_pass(formatter, number, pass)?;
        }
        Ok(())
    }
}

impl Details<'_> {
    fn write_block(&self, formatter: &mut Formatter, instructions: &[Instruction], indent: &str) -> fmt::Result {
        for instruction in instructions {
            write!(formatter, "{indent}")?;
            if let Some(destination) = instruction.get_destination() {
                write!(formatter, "r{destination} = ")?;
            }
            match *instruction {
                Instruction::Parameter { index, .. } => {
                    writeln!(formatter, "parameter({})", format_number(self.plan.parameters.values[index as usize]))?;
                }
                Instruction::Input { input, .. } => writeln!(formatter, "{}", format_input(input))?,
                Instruction::Math { op, operands, .. } => {
                    let operands = self.format_registers(operands.into_iter().take(op.get_operand_count()));
                    writeln!(formatter, "{}({operands})", format_op(op))?;
                }
                Instruction::Copy { source, .. } => writeln!(formatter, "{}", self.format_register(source))?,
                Instruction::Loop { ref header, condition, ref body } => {
                    let inner_indent = format!("{indent}  ");
                    writeln!(formatter, "loop")?;
                    self.write_block(formatter, header, &inner_indent)?;
                    writeln!(formatter, "{inner_indent}break unless {}", self.format_register(condition))?;
                    self.write_block(formatter, body, &inner_indent)?;
                }
            }
        }
        Ok(())
    }

    fn write_pass(&self, formatter: &mut Formatter, number: usize, pass: &Pass) -> fmt::Result {
        let extent = self.format_registers(pass.extent);
        let uniforms = self.format_registers(pass.uniforms.fields.iter().map(|field| field.register));
        writeln!(formatter, "Pass {number} has extent ({extent}) and uniforms ({uniforms})")?;
        for binding in &pass.bindings {
            match binding.resource {
                Resource::Texture(TextureBinding::Image(id)) => writeln!(formatter, "  image {id}")?,
                Resource::Texture(TextureBinding::Texture(id)) => writeln!(formatter, "  texture {id}")?,
                Resource::Texture(TextureBinding::Previous(id)) => writeln!(formatter, "  previous texture {id}")?,
                Resource::Sampler { sampler, .. } => writeln!(formatter, "  {}", format_sampler(sampler))?,
                Resource::Uniforms | Resource::LoopLimitFlag => {}
            }
        }
        let Some(RenderStage { drawing: Drawing::Scene(scene), pipelines, .. }) = &pass.render else { return Ok(()) };
        let background = match scene.background {
            Background::Color(color) => format!("({})", self.format_registers(color)),
            Background::Pipeline(_) => "shaded".into(),
        };
        writeln!(formatter, "  sample count {}, background {background}", scene.sample_count)?;
        for mesh in &scene.meshes {
            self.write_mesh(formatter, mesh, &pipelines[mesh.pipeline])?;
        }
        Ok(())
    }

    fn write_mesh(&self, formatter: &mut Formatter, mesh: &Mesh, pipeline: &Pipeline) -> fmt::Result {
        match mesh.shape {
            Shape::Plane([column_count, row_count]) => write!(formatter, "  plane {column_count}x{row_count}")?,
            Shape::Sphere([column_count, row_count]) => write!(formatter, "  sphere {column_count}x{row_count}")?,
            Shape::Box(segment_count) => write!(formatter, "  box {segment_count}")?,
            Shape::Model(asset) => write!(formatter, "  model `{}`", self.plan.assets[asset].name)?,
        }
        let flags = [
            (pipeline.culls_back_faces, "culled"),
            (pipeline.is_blended, "blended"),
            (pipeline.tests_depth, "depth test"),
            (pipeline.writes_depth, "depth write"),
            (mesh.draws_back_first, "back faces first"),
        ];
        for (is_set, name) in flags {
            if is_set {
                write!(formatter, ", {name}")?;
            }
        }
        if let Some(register) = mesh.is_mirrored {
            write!(formatter, ", mirrored if {}", self.format_register(register))?;
        }
        writeln!(formatter)
    }

    /// Returns the name of `register`, or its value if it is a constant.
    fn format_register(&self, register: Register) -> String {
        if self.written_registers.contains(&register) {
            return format!("r{register}");
        }
        format_number(self.plan.program.initial_registers[register])
    }

    fn format_registers(&self, registers: impl IntoIterator<Item = Register>) -> String {
        registers.into_iter().map(|register| self.format_register(register)).collect::<Vec<_>>().join(", ")
    }
}

/// Rounds to `f32`, because the last bits of a folded `f64` depend on the system's math library.
fn format_number(value: f64) -> String {
    format!("{:?}", value as f32)
}

fn format_op(op: MathOp) -> String {
    match op {
        MathOp::Convert(result_type) | MathOp::Bitcast(result_type) => format!("{op}<{result_type}>"),
        _ => op.to_string(),
    }
}

fn format_input(input: FrameInput) -> String {
    match input {
        FrameInput::Time => "time".into(),
        FrameInput::DeltaTime => "delta_time".into(),
        FrameInput::FrameIndex => "frame_index".into(),
        FrameInput::Size(axis) => format!("size.{axis}"),
        FrameInput::Pointer(component) => format!("pointer[{component}]"),
        FrameInput::ImageSize(image, axis) => format!("image_size({image}).{axis}"),
    }
}

fn format_sampler(sampler: Sampler) -> String {
    let filter = if sampler.is_nearest { "nearest" } else { "linear" };
    let mips = if sampler.uses_mips { ", mips" } else { "" };
    format!("sampler: {}, {filter}{mips}", sampler.wrap)
}

#[cfg(test)]
mod tests {
    use crate::fixtures::load_fixture;

    #[test]
    fn details_show_constants_operations_and_bindings() {
        let details = load_fixture().format_details();
        let expected_parts = [
            "Image 0 is `photo.png`\nr0 = parameter(1.0)\nr1 = time\n",
            "r6 = less(r1, 10.0)\nr7 = not(r6)\nr8 = image_size(0).x\n",
            "Pass 1 has extent (r2, r3) and uniforms (r0)\n  image 0\n  sampler: clamp, linear, mips\n",
            "  sphere 8x4, culled, blended, depth test, depth write, back faces first, mirrored if r10\n",
        ];
        for expected in expected_parts {
            assert!(details.contains(expected), "{expected:?} is not in:\n{details}");
        }
    }
}
