//! Builders and a reference interpreter for the unit tests of the IR, its analyses and the scheduler.

use effuse_plan::{MathOp, Sampler, ScalarType, WrapMode};

use super::arena::Ir;
use super::dependencies::Dependencies;
use super::ids::ValueId;
use super::op::{Op, Precision, Storage};
use super::operands::{ImageOperands, LoopOperands, SampleOperands};
use super::roots::Roots;
use super::value_set::ValueMap;
use super::value_type::ValueType;
use crate::assets::ImageSlot;

pub const LINEAR_SAMPLER: Sampler = Sampler { wrap: WrapMode::Clamp, is_nearest: false, uses_mips: true };

pub fn create_ir() -> Ir {
    Ir::with_capacity(0)
}

/// Returns roots whose output is `gray` in all four channels.
pub fn create_roots(gray: ValueId) -> Roots {
    Roots { output: [gray; 4], feedback: Vec::new() }
}

pub fn build_param(ir: &mut Ir, index: u32) -> ValueId {
    ir.intern_value(Op::Param(index), ValueType::Float, &[])
}

/// Builds position-dependent floats that differ from each other and from all earlier values.
pub fn build_distinct_values<const COUNT: usize>(ir: &mut Ir) -> [ValueId; COUNT] {
    let [x, _] = ir.build_pixel_position();
    std::array::from_fn(|_| ir.build_math_with_constant(MathOp::Add, x, ir.len() as f64 + 0.25))
}

/// Builds an image that differs from all earlier ones.
pub fn build_host_image(ir: &mut Ir) -> ValueId {
    let param = Some(format!("image{}", ir.images.len()));
    ir.intern_image(ImageSlot { param, file: None, is_data: false, is_color_table: false })
}

/// Builds a sample of `image` at the pixel's position, with an implicit mip level.
pub fn build_image_sample(ir: &mut Ir, image: ValueId) -> ValueId {
    let uv = ir.build_pixel_position();
    ir.build_sample(SampleOperands { sampler: LINEAR_SAMPLER, texture: image, uv, level: None, is_magnified: None })
}

/// Builds a frame-sized intermediate whose `channels` are already functions of the pixel.
pub fn build_frame_intermediate(ir: &mut Ir, precision: Precision, channels: &[ValueId]) -> ValueId {
    let image = ImageOperands { size: ir.build_frame_size(), channels: channels.into() };
    ir.build_image(Op::Intermediate(Storage::new(precision)), &image)
}

/// Builds the four channels of `texture` at the pass's own pixel.
pub fn build_pixel_fetch(ir: &mut Ir, texture: ValueId) -> [ValueId; 4] {
    let pixel = ir.build_pixel_position();
    ir.build_texture_read(Op::Fetch, texture, pixel)
}

/// The values of a loop that [`build_counter_loop`] has built.
pub struct CounterLoop {
    pub variable: ValueId,
    pub condition: ValueId,
    pub next_value: ValueId,
    pub tuple: ValueId,
    /// The result, as seen after the loop.
    pub result: ValueId,
}

/// Builds a loop with one float variable, which starts at 0 and runs while it is less than 10.
///
/// `build_body` receives the variable, and returns its next value and the loop's result.
pub fn build_counter_loop(ir: &mut Ir, build_body: impl FnOnce(&mut Ir, ValueId) -> [ValueId; 2]) -> CounterLoop {
    let loop_id = ir.create_loop_id();
    let initial_value = ir.build_float(0.0);
    let variable = ir.create_loop_variable(loop_id, 0, ValueType::Float, Dependencies::LOOP_VARYING);
    let condition = ir.build_math_with_constant(MathOp::Less, variable, 10.0);
    let [next_value, result] = build_body(ir, variable);
    let tuple = ir.build_loop(&LoopOperands {
        loop_id,
        is_user_defined: false,
        condition,
        initial_values: &[initial_value],
        next_values: &[next_value],
        results: &[result],
    });
    CounterLoop { variable, condition, next_value, tuple, result: ir.build_extract(tuple, 0, ValueType::Float) }
}

/// A math operation with the type that it operates on.
#[derive(Clone, Copy, Debug)]
pub struct TypedOp {
    pub op: MathOp,
    pub operand_type: ScalarType,
}

impl TypedOp {
    pub fn get_result_type(self) -> ScalarType {
        self.op.get_result_type(self.operand_type)
    }

    pub fn list_operand_types(self) -> Vec<ScalarType> {
        match self.op {
            MathOp::Select => vec![ScalarType::Bool, self.operand_type, self.operand_type],
            MathOp::ShiftLeft | MathOp::ShiftRight | MathOp::Barrier => vec![self.operand_type, ScalarType::Uint],
            op => vec![self.operand_type; op.get_operand_count()],
        }
    }
}

/// Returns every operation with every type that it is defined for.
pub fn list_typed_ops() -> Vec<TypedOp> {
    let mut typed_ops = Vec::new();
    for op in MathOp::ALL {
        for operand_type in [ScalarType::Float, ScalarType::Int, ScalarType::Uint, ScalarType::Bool] {
            if super::verify::is_defined_for_type(op, operand_type.into()) {
                typed_ops.push(TypedOp { op, operand_type });
            }
        }
    }
    typed_ops
}

/// How [`evaluate_value`] rounds floats.
#[derive(Clone, Copy, PartialEq)]
pub enum Rounding {
    /// Everything is computed in f64.
    F64,
    /// As in a frame: per-frame values are computed in f64, and all others in f32.
    Frame,
}

pub struct Evaluation {
    pub value: f64,
    /// Whether every value on the way was 0 or a normal f32.
    pub is_finite: bool,
}

/// Interprets `root`, which consists of arithmetic. `get_input` gives the value of any other operation.
pub fn evaluate_value(ir: &Ir, root: ValueId, rounding: Rounding, get_input: impl Fn(Op) -> f64) -> Evaluation {
    let mut values = ValueMap::<f64>::default();
    let mut is_finite = true;
    for id in ir.collect_live_values(&[root]) {
        let is_f32 = rounding == Rounding::Frame && !ir.is_per_frame(id);
        let round = |id: ValueId, value: f64| {
            if is_f32 && ir[id].ty == ValueType::Float { f64::from(value as f32) } else { value }
        };
        let value = match ir[id].op {
            Op::Math(op) => {
                let mut operands = [0.0; 3];
                for (value, &operand) in operands.iter_mut().zip(&ir[id].operands) {
                    *value = round(operand, values[operand]);
                }
                round(id, op.evaluate(ir.get_operand_type(op, &ir[id].operands), operands))
            }
            op => ir.get_constant(id).unwrap_or_else(|| get_input(op)),
        };
        is_finite &= value == 0.0 || (value as f32).is_normal();
        values.insert(id, value);
    }
    Evaluation { value: values[root], is_finite }
}

/// Interprets `root`, whose only inputs are the pixel coordinates, in f64.
pub fn evaluate_at_pixel(ir: &Ir, root: ValueId, pixel: [f64; 2]) -> f64 {
    let get_input = |op| match op {
        Op::Variable(variable) => pixel[variable.get_pixel_axis().expect("a pixel coordinate") as usize],
        op => panic!("unexpected input {op:?}"),
    };
    evaluate_value(ir, root, Rounding::F64, get_input).value
}

/// Returns the dump of `values` and their operands, for the message of a failed assertion.
pub fn format_values(ir: &Ir, values: &[ValueId]) -> String {
    let mut printer = super::display::IrPrinter::new(ir, &|_| String::new());
    printer.print_values(&ir.collect_live_values(values), 0);
    printer.print_line(0, &printer.format_list(values));
    printer.into_text()
}
