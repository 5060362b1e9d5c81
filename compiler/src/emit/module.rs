//! The WGSL of one pass that does not depend on the stage: its declarations, and these functions.
//!
//! | Function | Returns |
//! |---|---|
//! | `shade(pixel)` | The color of a pixel, or the background of a scene |
//! | `is_fast_tile(pixel)`, `shade_fast_path(pixel)` | Whether the fast path applies, and the color there |
//! | `clip_N(vertex)`, `color_N(pixel, vertex)` | The clip position and the color of mesh `N` |
//!
//! `pixel` is a pixel's center, measured from the bottom left. The entry points that call these functions are in
//! [`entry_points`](super::entry_points).

use effuse_plan::{Binding, Resource, UniformBlock};

use super::dialect::Dialect;
use super::entry_points::MeshInterface;
use super::layout::{BindingLayout, UniformLayout};
use super::names::Namer;
use super::pass_inputs::{PassInputs, SamplerInput};
use super::printer::{Printer, ReturnType, ShaderStage};
use crate::diagnostic::{Diagnostic, DiagnosticCode};
use crate::ir::{Draw, Ir, NodeError, Op, ProgramBuilder, ValueId};
use crate::limits::MAX_UNIFORM_COUNT;
use crate::link::LinkedGraph;
use crate::schedule::{Schedule, ScheduledPass};

/// The stage-independent code of a pass, and what it needs from the entry points and the runtime.
pub(super) struct Module {
    pub code: String,
    pub uniforms: UniformBlock,
    /// How many fields of `uniforms` the fragment stage reads. Those that only vertices read come after them.
    pub fragment_uniform_count: usize,
    pub bindings: Vec<Binding>,
    /// Whether a function may set `is_loop_limit_exceeded`.
    pub reports_loop_limit: bool,
    pub meshes: Vec<MeshInterface>,
}

pub(super) struct ModuleBuilder<'a> {
    ir: &'a Ir,
    schedule: &'a Schedule,
    pass: &'a ScheduledPass,
    printer: Printer<'a, PassInputs<'a>>,
    functions: String,
}

impl<'a> ModuleBuilder<'a> {
    pub fn new(ir: &'a Ir, linked: &'a LinkedGraph, schedule: &'a Schedule, pass: &'a ScheduledPass) -> Self {
        let inputs = PassInputs::new(ir, &pass.values, schedule.device.max_texture_count);
        let printer = Printer::new(ir, Dialect::Wgsl, Namer::new(linked), inputs);
        Self { ir, schedule, pass, printer, functions: String::new() }
    }

    /// Prints the functions, and then declares the inputs that they use, whose registers it requests from `program`.
    pub fn build_module(mut self, program: &mut ProgramBuilder) -> Result<Module, NodeError> {
        self.add_fragment_functions()?;
        let fragment_uniform_count = self.printer.interface.uniforms.len();
        let mut meshes = Vec::new();
        for (index, draw) in self.pass.descriptor.draws.iter().enumerate() {
            meshes.push(self.add_vertex_function(index, draw)?);
        }

        let mut code = String::new();
        let uniforms = self.declare_uniforms(program, &mut code)?;
        let bindings = self.declare_bindings(program, &mut code);
        let reports_loop_limit = self.printer.interface.loop_report_count > 0;
        if reports_loop_limit {
            code += "var<private> is_loop_limit_exceeded: bool;\n";
        }
        if !meshes.is_empty() {
            code += "struct Vertex { position: vec3f, normal: vec3f, uv: vec2f }\n";
        }
        code.extend(self.printer.helpers.iter().copied());
        code += &self.functions;
        Ok(Module { code, uniforms, fragment_uniform_count, bindings, reports_loop_limit, meshes })
    }

    fn add_fragment_functions(&mut self) -> Result<(), NodeError> {
        let descriptor = &self.pass.descriptor;
        self.add_color_function("shade(pixel: vec2f)", &descriptor.color)?;
        if let Some(fast_path) = &descriptor.fast_path {
            let body = self.printer.print_body(&[fast_path.is_fast_tile], ReturnType::Bool, ShaderStage::Fragment)?;
            self.add_function("is_fast_tile(pixel: vec2f)", "bool", &body);
            self.add_color_function("shade_fast_path(pixel: vec2f)", &fast_path.color)?;
        }
        for (index, draw) in descriptor.draws.iter().enumerate() {
            self.add_color_function(&format!("color_{index}(pixel: vec2f, vertex: Vertex)"), &draw.color)?;
        }
        Ok(())
    }

    fn add_color_function(&mut self, signature: &str, channels: &[ValueId]) -> Result<(), NodeError> {
        let body = self.printer.print_body(&pad_channels(channels), ReturnType::Floats, ShaderStage::Fragment)?;
        self.add_function(signature, "vec4f", &body);
        Ok(())
    }

    /// Adds `clip_N` for the mesh at `index`.
    fn add_vertex_function(&mut self, index: usize, draw: &Draw) -> Result<MeshInterface, NodeError> {
        let earlier_report_count = self.printer.interface.loop_report_count;
        let body = self.printer.print_body(&draw.clip_position, ReturnType::Floats, ShaderStage::Vertex)?;
        self.add_function(&format!("clip_{index}(vertex: Vertex)"), "vec4f", &body);
        let mut varyings = Vec::new();
        for id in self.ir.collect_pass_values(&draw.color) {
            if let Op::Attribute(attribute) = self.ir[id].op {
                varyings.push(attribute);
            }
        }
        Ok(MeshInterface { varyings, has_user_loop: self.printer.interface.loop_report_count > earlier_report_count })
    }

    fn add_function(&mut self, signature: &str, return_type: &str, body: &str) {
        self.functions.extend(["\nfn ", signature, " -> ", return_type, " {\n", body, "}\n"]);
    }

    fn declare_uniforms(&self, program: &mut ProgramBuilder, code: &mut String) -> Result<UniformBlock, NodeError> {
        let inputs = &self.printer.interface;
        if let Some(&first_excess) = inputs.uniforms.get(MAX_UNIFORM_COUNT) {
            let message = format!("one pass needs more than the limit of {MAX_UNIFORM_COUNT} uniforms");
            let diagnostic = Diagnostic::new(DiagnosticCode::LimitExceeded, message);
            return Err(self.ir.create_error(first_excess, diagnostic.with_help("put a `buffer` before this node")));
        }
        let mut layout = UniformLayout::new();
        for &id in &inputs.uniforms {
            let name = &self.printer.namer[inputs.uniform_names[id]];
            layout.add_field(name, self.ir.get_scalar_type(id), program.request_register(id));
        }
        Ok(layout.finish(code))
    }

    fn declare_bindings(&self, program: &mut ProgramBuilder, code: &mut String) -> Vec<Binding> {
        let inputs = &self.printer.interface;
        let mut layout = BindingLayout::new();
        for (index, input) in inputs.textures.iter().enumerate() {
            let variable = match self.ir[input.texture].op {
                Op::HoistedTexture { is_buffer: true, .. } => format!("var<storage> texture_{index}: array<vec4f>"),
                _ => format!("var texture_{index}: texture_2d<f32>"),
            };
            layout.add_input(Resource::Texture(self.schedule.bindings[&input.texture]), &variable);
        }
        for (index, &SamplerInput { sampler, is_magnified }) in inputs.samplers.iter().enumerate() {
            let is_magnified = is_magnified.map(|id| program.request_register(id));
            layout.add_input(Resource::Sampler { sampler, is_magnified }, &format!("var sampler_{index}: sampler"));
        }
        if inputs.loop_report_count > 0 {
            layout.add_input(Resource::LoopLimitFlag, "var<storage, read_write> loop_limit_flag: u32");
        }
        layout.finish(code)
    }
}

/// Returns four channels. Those that `channels` lacks repeat its first.
pub(super) fn pad_channels(channels: &[ValueId]) -> [ValueId; 4] {
    std::array::from_fn(|index| *channels.get(index).unwrap_or(&channels[0]))
}
