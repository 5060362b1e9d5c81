//! Estimates of the time that a pixel takes, in units of one simple arithmetic instruction.

use effuse_plan::MathOp;

use crate::ir::{Ir, Op, ValueId};
use crate::options::DeviceProfile;

/// The iteration count that is assumed of a loop that was not unrolled.
const ASSUMED_ITERATION_COUNT: u32 = 16;
const DERIVATIVE_COST: u32 = 4;

/// The costs of operations on one kind of device, each for one pixel.
#[derive(Clone, Copy, Debug)]
pub(crate) struct CostModel {
    /// Reading one texel of a small table.
    pub load_cost: u32,
    /// One filtered read.
    pub sample_cost: u32,
    /// Reading one float from a texture of the frame's size.
    pub stream_cost: u32,
    /// A pass that only writes its texture.
    pub pass_cost: u32,
    /// Starting a small pass, divided by the frame's pixel count.
    pub launch_cost: u32,
    /// The factor by which a sine, a square root or a division is cheaper than on a CPU.
    special_function_speedup: u32,
    pub is_software: bool,
}

impl CostModel {
    /// Measured on lavapipe.
    const SOFTWARE: Self = Self {
        load_cost: 72,
        sample_cost: 160,
        stream_cost: 40,
        pass_cost: 400,
        launch_cost: 12,
        special_function_speedup: 1,
        is_software: true,
    };

    const GPU: Self = Self {
        load_cost: 10,
        sample_cost: 24,
        stream_cost: 24,
        pass_cost: 600,
        launch_cost: 40,
        special_function_speedup: 4,
        is_software: false,
    };

    pub fn for_device(device: &DeviceProfile) -> Self {
        if device.is_software { Self::SOFTWARE } else { Self::GPU }
    }

    /// Returns the costs of a material in another engine, for which a second pass is never an option.
    pub fn for_material() -> Self {
        Self { pass_cost: u32::MAX / 2, ..Self::GPU }
    }

    /// Makes hoisting almost free, so that small test graphs reach the transforms.
    pub fn with_forced_transforms(self) -> Self {
        Self { load_cost: 0, stream_cost: 6, launch_cost: 0, ..self }
    }

    /// Returns the cost of `id` without its operands, over all iterations of the loops around it.
    pub fn estimate_value_cost(self, ir: &Ir, id: ValueId) -> u32 {
        if ir.is_per_frame(id) {
            return 0;
        }
        let cost = match ir[id].op {
            Op::Math(op) => get_software_cost(op).div_ceil(self.special_function_speedup),
            Op::LoadTexel | Op::LoadBuffer | Op::Fetch => self.load_cost,
            Op::Sample { .. } | Op::FetchBilinear => self.sample_cost,
            Op::Derivative(_) => DERIVATIVE_COST,
            _ => return 0,
        };
        let loop_depth = ir.get_enclosing_loops(id).len() as u32;
        cost.saturating_mul(ASSUMED_ITERATION_COUNT.saturating_pow(loop_depth))
    }

    /// Returns the sum of the costs of `values`.
    pub fn estimate_total_cost(self, ir: &Ir, values: &[ValueId]) -> u32 {
        values.iter().map(|&id| self.estimate_value_cost(ir, id)).fold(0, u32::saturating_add)
    }

    /// Returns the cost of everything that a pass computes for `results`.
    pub fn estimate_pass_cost(self, ir: &Ir, results: &[ValueId]) -> u32 {
        self.estimate_total_cost(ir, &ir.collect_pass_values(results))
    }
}

/// Returns the cost of `op` as measured on lavapipe.
fn get_software_cost(op: MathOp) -> u32 {
    use MathOp::*;
    match op {
        Tan => 80,
        Pow | Sin | Cos | Atan2 | Asin | Acos | Atan => 36,
        Log | Log2 => 24,
        FastSin | FastCos => 22,
        Exp | Exp2 => 15,
        Sqrt | InverseSqrt | Rem => 10,
        Div => 6,
        Fract | NanToZero | Sign => 2,
        Bitcast(_) | RoundToF32 => 0,
        _ => 1,
    }
}

#[cfg(test)]
mod tests {
    use effuse_plan::FrameInput;

    use super::*;
    use crate::ir::Precision;
    use crate::ir::test_support::{build_counter_loop, build_frame_intermediate, build_pixel_fetch, create_ir};

    #[test]
    fn counts_shared_values_once_and_per_frame_values_never() {
        let mut ir = create_ir();
        let [x, _] = ir.build_pixel_position();
        let time = ir.build_frame_input(FrameInput::Time);
        let amplitude = ir.build_math(MathOp::Exp, &[time]);
        let sine = ir.build_math(MathOp::Sin, &[x]);
        let product = ir.build_mul(sine, amplitude);
        assert_eq!(CostModel::SOFTWARE.estimate_pass_cost(&ir, &[product, sine]), 36 + 1);
        assert_eq!(CostModel::GPU.estimate_pass_cost(&ir, &[product, sine]), 9 + 1);
    }

    #[test]
    fn counts_a_texture_read_but_not_the_content_of_the_texture() {
        let mut ir = create_ir();
        let [x, _] = ir.build_pixel_position();
        let content = ir.build_math(MathOp::Tan, &[x]);
        let intermediate = build_frame_intermediate(&mut ir, Precision::Full, &[content; 4]);
        let channels = build_pixel_fetch(&mut ir, intermediate);
        assert_eq!(CostModel::SOFTWARE.estimate_pass_cost(&ir, &channels), CostModel::SOFTWARE.load_cost);
    }

    /// Builds `depth` nested loops, and returns the sum of `outer_sum` and their variables.
    fn build_loop_nest(ir: &mut Ir, outer_sum: ValueId, depth: u32) -> ValueId {
        if depth == 0 {
            return outer_sum;
        }
        let mut innermost_sum = outer_sum;
        build_counter_loop(ir, |ir, variable| {
            let sum = ir.build_add(outer_sum, variable);
            innermost_sum = build_loop_nest(ir, sum, depth - 1);
            [sum, variable]
        });
        innermost_sum
    }

    #[test]
    fn multiplies_by_the_iteration_count_of_each_enclosing_loop_without_overflow() {
        for (depth, expected_cost) in [(1, 16), (2, 256), (9, u32::MAX)] {
            let mut ir = create_ir();
            let [x, _] = ir.build_pixel_position();
            let sum = build_loop_nest(&mut ir, x, depth);
            assert_eq!(CostModel::SOFTWARE.estimate_value_cost(&ir, sum), expected_cost);
            assert!(CostModel::SOFTWARE.estimate_pass_cost(&ir, &[sum]) >= expected_cost);
        }
    }
}
