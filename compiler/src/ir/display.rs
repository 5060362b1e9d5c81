//! The textual form of the IR, for dumps and internal errors.
//!
//! ```text
//! %0: f32 = variable pixel.x  // wave
//! %1: f32 = mul %0, 0.25
//! %2: f32 = sin %1
//! output [%2, %2, %2, 1.0]
//! ```
//!
//! Constants are written inline. Values are numbered in the order in which they are printed, so dead values do not show
//! as gaps. A comment names the node wherever it changes, and a value is indented once for each loop around it.

use effuse_plan::{Axis, FrameInput, Sampler};
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::arena::Ir;
use super::hint::{Hint, InteriorQuery};
use super::ids::{LoopId, NodeId, ValueId};
use super::op::{Op, Precision, Storage};
use super::operands::BindOperands;
use super::roots::Roots;
use super::value_set::ValueMap;
use super::value_type::ValueType;

const INDENT: &str = "    ";

/// Returns the name of a node, or an empty string if it has none.
pub(crate) type NodeNames<'a> = &'a dyn Fn(NodeId) -> String;

/// Formats all live values of `roots`, then the roots themselves.
pub(crate) fn format_roots(ir: &Ir, roots: &Roots, node_names: NodeNames) -> String {
    let mut printer = IrPrinter::new(ir, node_names);
    printer.print_values(&roots.collect_live_values(ir), 0);
    printer.print_line(0, &format!("output {}", printer.format_list(&roots.output)));
    for root in &roots.feedback {
        printer.print_line(0, &format!("feedback{} {}", root.id, printer.format_reference(root.intermediate)));
    }
    printer.into_text()
}

/// Formats the definition of one value, which need not be well formed. Values are numbered by their ids.
pub(super) fn format_definition(ir: &Ir, id: ValueId) -> String {
    IrPrinter::new(ir, &|_| String::new()).format_definition(id)
}

pub(crate) struct IrPrinter<'a> {
    ir: &'a Ir,
    node_names: NodeNames<'a>,
    names: ValueMap<String>,
    definition_count: usize,
    /// The loops so far, whose positions are their numbers.
    loops: IndexSet<LoopId, FxBuildHasher>,
    text: String,
}

impl<'a> IrPrinter<'a> {
    pub fn new(ir: &'a Ir, node_names: NodeNames<'a>) -> Self {
        Self {
            ir,
            node_names,
            names: ValueMap::default(),
            definition_count: 0,
            loops: IndexSet::default(),
            text: String::new(),
        }
    }

    pub fn into_text(self) -> String {
        self.text
    }

    pub fn print_line(&mut self, depth: usize, line: &str) {
        self.text.extend(std::iter::repeat_n(INDENT, depth));
        self.text.push_str(line);
        self.text.push('\n');
    }

    /// Makes later lines refer to `id` by `name`.
    pub fn set_name(&mut self, id: ValueId, name: String) {
        self.names.insert(id, name);
    }

    /// Prints the definitions of `values`, which are in post-order.
    pub fn print_values(&mut self, values: &[ValueId], depth: usize) {
        let ir = self.ir;
        let mut previous_node = None;
        for &id in values.iter().filter(|&&id| !matches!(ir[id].op, Op::Const(_))) {
            self.set_name(id, format!("%{}", self.definition_count));
            self.definition_count += 1;
            let mut line = self.format_definition(id);
            if previous_node.replace(ir[id].node) != Some(ir[id].node) {
                let node_name = (self.node_names)(ir[id].node);
                if !node_name.is_empty() {
                    line += &format!("  // {}", node_name.escape_debug());
                }
            }
            self.print_line(depth + ir.get_enclosing_loops(id).len(), &line);
        }
    }

    /// Formats a use of `id`.
    pub fn format_reference(&self, id: ValueId) -> String {
        match (self.ir[id].op, self.names.get(id)) {
            (Op::Const(bits), _) => format_constant(self.ir[id].ty, f64::from_bits(bits)),
            (_, Some(name)) => name.clone(),
            (_, None) => format!("%{id}"),
        }
    }

    /// Formats the uses of `values`, in brackets.
    pub fn format_list(&self, values: &[ValueId]) -> String {
        format!("[{}]", self.format_references(values))
    }

    fn format_references(&self, values: &[ValueId]) -> String {
        values.iter().map(|&id| self.format_reference(id)).collect::<Vec<_>>().join(", ")
    }

    fn format_definition(&mut self, id: ValueId) -> String {
        let value = &self.ir[id];
        let opcode = self.format_opcode(value.op);
        let operands = self.format_named_operands(id).unwrap_or_else(|| self.format_references(&value.operands));
        format!("{}: {} = {opcode} {operands}", self.format_reference(id), value.ty.get_name()).trim_end().to_owned()
    }

    /// Formats the operands of `id` with their roles. Returns `None` if they are just a short list.
    fn format_named_operands(&self, id: ValueId) -> Option<String> {
        let ir = self.ir;
        let mut fields = Vec::new();
        let mut add_field = |name: &str, values: &[ValueId]| match values {
            [] => {}
            &[value] => fields.push(format!("{name}={}", self.format_reference(value))),
            _ => fields.push(format!("{name}={}", self.format_list(values))),
        };
        if let Some(image) = ir.match_image(id) {
            add_field("size", &image.size);
            add_field("color", &image.channels);
            for draw in ir.match_scene(id).iter().flat_map(|scene| &scene.draws) {
                add_field("mesh_position", &draw.clip_position);
                add_field("mesh_color", &draw.color);
            }
        } else if let Some(sample) = ir.match_sample(id) {
            add_field("texture", &[sample.texture]);
            add_field("uv", &sample.uv);
            add_field("level", sample.level.as_slice());
            add_field("is_magnified", sample.is_magnified.as_slice());
        } else if let Some(operands) = ir.match_loop(id) {
            add_field("initial", operands.initial_values);
            add_field("while", &[operands.condition]);
            add_field("next", operands.next_values);
            add_field("results", operands.results);
        } else {
            let bind = BindOperands::decode(ir[id].op, &ir[id].operands)?;
            add_field("body", &[bind.body]);
            for (variable, &value) in bind.variables.iter().zip(bind.values) {
                add_field(variable.get_name(), &[value]);
            }
        }
        Some(fields.join(" "))
    }

    fn format_opcode(&mut self, op: Op) -> String {
        match op {
            Op::Const(_) => "const".into(),
            Op::MissingInput => "missing_input".into(),
            Op::Param(index) => format!("param {index}"),
            Op::Frame(input) => format_frame_input(input),
            Op::Math(math_op) => math_op.get_name().into(),
            Op::Extract(index) => format!("extract.{index}"),
            Op::Variable(variable) => format!("variable {}", variable.get_name()),
            Op::Bind(_) => "bind".into(),
            Op::OffsetTarget(target) => format!("offset_target.{target}"),
            Op::ApplyOffset(target) => format!("apply_offset.{target}"),
            Op::Attribute(attribute) => format!("attribute {}", attribute.get_name()),
            Op::Derivative(axis) => format!("derivative.{}", get_axis_name(axis)),
            Op::Hint(hint) => format!("hint.{}", format_hint(hint)),
            Op::LoopVariable(loop_id, index) => format!("loop{}.variable {index}", self.loops.insert_full(loop_id).0),
            Op::Loop { id, is_user_defined, .. } => {
                format!("loop{}{}", self.loops.insert_full(id).0, format_flag(is_user_defined, "user"))
            }
            Op::Image(image) => format!("image {image}"),
            Op::Intermediate(storage) => format!("intermediate.{}", format_storage(storage)),
            Op::PackedIntermediate { storage, .. } => format!("packed.{}", format_storage(storage)),
            Op::HoistedTexture { is_buffer, .. } => format!("hoisted{}", format_flag(is_buffer, "buffer")),
            Op::Scene(_) => "scene".into(),
            Op::PreviousFrame(feedback) => format!("previous_frame.feedback{feedback}"),
            Op::Mesh(_) => "mesh".into(),
            Op::MeshList => "mesh_list".into(),
            Op::Fetch => "fetch".into(),
            Op::FetchBilinear => "fetch_bilinear".into(),
            Op::LoadTexel => "load_texel".into(),
            Op::LoadBuffer => "load_buffer".into(),
            Op::Sample { sampler, .. } => format!("sample.{}", format_sampler(sampler)),
        }
    }
}

/// Formats a float as an f32, since the last bits of a folded f64 depend on the platform's math library.
fn format_constant(ty: ValueType, value: f64) -> String {
    match ty {
        ValueType::Float => format!("{:?}", value as f32),
        ValueType::Bool => (value != 0.0).to_string(),
        ValueType::Uint => format!("{value}u"),
        _ => value.to_string(),
    }
}

fn format_flag(is_set: bool, name: &str) -> String {
    if is_set { format!(".{name}") } else { String::new() }
}

fn get_axis_name(axis: Axis) -> &'static str {
    match axis {
        Axis::X => "x",
        Axis::Y => "y",
    }
}

fn format_frame_input(input: FrameInput) -> String {
    match input {
        FrameInput::Time => "time".into(),
        FrameInput::DeltaTime => "delta_time".into(),
        FrameInput::FrameIndex => "frame_index".into(),
        FrameInput::Size(axis) => format!("frame_size.{}", get_axis_name(axis)),
        FrameInput::Pointer(component) => format!("pointer {component}"),
        FrameInput::ImageSize(image, axis) => format!("image_size.{} {image}", get_axis_name(axis)),
    }
}

fn format_hint(hint: Hint) -> String {
    match hint {
        Hint::Derivatives => "derivatives".into(),
        Hint::Continuous => "continuous".into(),
        Hint::Proxy => "proxy".into(),
        Hint::Interior => "interior".into(),
        Hint::Gradient(axis) => format!("gradient.{}", get_axis_name(axis)),
        Hint::Query { query, is_hole } => {
            let name = match query {
                InteriorQuery::Minimum => "minimum",
                InteriorQuery::DiscLimit => "disc_limit",
                InteriorQuery::IsKnown => "is_known",
            };
            format!("query.{name}{}", format_flag(is_hole, "hole"))
        }
        Hint::FetchBilinear { channel, wrap, is_color } => {
            format!("fetch_bilinear.{channel}.{}{}", wrap.get_name(), format_flag(is_color, "color"))
        }
    }
}

fn format_storage(storage: Storage) -> String {
    let precision = match storage.precision {
        Precision::Auto => "auto",
        Precision::Full => "full",
        Precision::Half => "half",
        Precision::Byte => "byte",
    };
    format!("{precision}{}", format_flag(storage.is_spill, "spill"))
}

fn format_sampler(sampler: Sampler) -> String {
    let filter = if sampler.is_nearest { "nearest" } else { "linear" };
    format!("{filter}.{}{}", sampler.wrap.get_name(), format_flag(sampler.uses_mips, "mips"))
}

#[cfg(test)]
mod tests {
    use effuse_plan::MathOp;

    use super::*;
    use crate::ir::position::Variable;
    use crate::ir::test_support::{
        build_counter_loop, build_frame_intermediate, build_host_image, build_image_sample, build_pixel_fetch,
        create_ir, create_roots,
    };

    fn assert_dump(ir: &Ir, output: ValueId, expected_lines: &[&str]) {
        let get_node_name = |node: NodeId| ["", "wave", "line\nbreak"][node.to_index()].to_owned();
        let dump = format_roots(ir, &create_roots(output), &get_node_name);
        assert_eq!(dump.lines().collect::<Vec<_>>(), expected_lines);
    }

    #[test]
    fn numbers_only_live_values_and_names_their_nodes() {
        let mut ir = create_ir();
        ir.current_node = NodeId::from_index(1);
        let [_, y] = ir.build_pixel_position();
        let phase = ir.build_math_with_constant(MathOp::Mul, y, 0.1);
        ir.current_node = NodeId::from_index(2);
        let sine = ir.build_math(MathOp::Sin, &[phase]);
        let expected_lines = [
            "%0: f32 = variable pixel.y  // wave",
            "%1: f32 = mul %0, 0.1",
            "%2: f32 = sin %1  // line\\nbreak",
            "output [%2, %2, %2, %2]",
        ];
        assert_dump(&ir, sine, &expected_lines);
    }

    #[test]
    fn indents_the_values_inside_a_loop() {
        let mut ir = create_ir();
        ir.create_loop_id();
        let counter = build_counter_loop(&mut ir, |ir, variable| [ir.build_math(MathOp::Exp, &[variable]), variable]);
        let expected_lines = [
            "    %0: f32 = loop0.variable 0",
            "    %1: bool = less %0, 10.0",
            "    %2: f32 = exp %0",
            "%3: tuple = loop0 initial=0.0 while=%1 next=%2 results=%0",
            "%4: f32 = extract.0 %3",
            "output [%4, %4, %4, %4]",
        ];
        assert_dump(&ir, counter.result, &expected_lines);
    }

    #[test]
    fn names_the_operands_of_textures_and_bindings() {
        let mut ir = create_ir();
        let image = build_host_image(&mut ir);
        let sample = build_image_sample(&mut ir, image);
        let [_, green, ..] = ir.extract_channels(sample);
        let intermediate = build_frame_intermediate(&mut ir, Precision::Half, &[green]);
        let [texel, ..] = build_pixel_fetch(&mut ir, intermediate);
        let center = ir.build_float(0.5);
        let bound = ir.bind_variables(texel, &[(Variable::PIXEL[1], center)]);
        let expected_lines = [
            "%0: f32 = frame_size.x",
            "%1: f32 = frame_size.y",
            "%2: texture = image 0",
            "%3: f32 = variable pixel.x",
            "%4: f32 = variable pixel.y",
            "%5: tuple = sample.linear.clamp.mips texture=%2 uv=[%3, %4]",
            "%6: f32 = extract.1 %5",
            "%7: texture = intermediate.half size=[%0, %1] color=%6",
            "%8: tuple = fetch %7, %3, %4",
            "%9: f32 = extract.0 %8",
            "%10: f32 = bind body=%9 pixel.y=0.5",
            "output [%10, %10, %10, %10]",
        ];
        assert_dump(&ir, bound, &expected_lines);
    }
}
