//! The bounds of the pixel coordinates, from which an interval analysis over the whole frame starts.

use effuse_plan::MathOp;

use crate::analysis::interval::Interval;
use crate::ir::{Ir, ValueId, Variable};

/// Returns each pixel coordinate with its bounds. They include one more pixel on each side, for the quads at the edges.
pub(super) fn build_pixel_bounds(ir: &mut Ir) -> [(ValueId, Interval); 2] {
    let size = ir.build_frame_size();
    let low = ir.build_float(-0.5);
    [0, 1].map(|axis| {
        let coordinate = ir.build_variable(Variable::PIXEL[axis]);
        let high = ir.build_math_with_constant(MathOp::Add, size[axis], 0.5);
        (coordinate, Interval::new(low, high))
    })
}
