//! Conversions between continuous positions and the pixels of a grid.

use effuse_plan::{MathOp, ScalarType, WrapMode};

use super::arena::{Ir, Operands};
use super::dependencies::Dependencies;
use super::ids::ValueId;
use super::op::Op;
use super::position::Variable;

/// The number of pixels by which an intermediate whose size changes during playback may exceed the frame.
const RESIZE_MARGIN: f64 = 8.0;

/// The two pixels around a coordinate along one axis.
#[derive(Clone, Copy)]
struct NeighborPair {
    indices: [ValueId; 2],
    /// The interpolation weight of the second.
    weight: ValueId,
}

impl Ir {
    /// Evaluates `values` at the center of the pass's pixel, on a grid of `size` that covers the unit square.
    pub fn bind_to_grid(&mut self, size: [ValueId; 2], values: &[ValueId]) -> Operands {
        let [u, v] = [0, 1].map(|axis| {
            let pixel = self.build_variable(Variable::PIXEL[axis]);
            let scale = self.build_reciprocal(size[axis]);
            self.build_mul(pixel, scale)
        });
        // With no mesh or camera, the frame acts as a unit plane that is seen from the front.
        let [zero, half, one, minus_one] = [0.0, 0.5, 1.0, -1.0].map(|constant| self.build_float(constant));
        let x = self.build_sub(u, half);
        let y = self.build_sub(v, half);
        let z = self.build_sub(half, v);
        let position = [x, zero, z];
        let normal = [zero, one, zero];

        let mut bindings = Vec::with_capacity(Variable::COUNT);
        bindings.extend(Variable::UV.into_iter().zip([u, v]));
        bindings.extend(Variable::RAY.into_iter().zip([x, y, minus_one]));
        bindings.extend(Variable::SURFACE.into_iter().zip([position, normal, position, normal].into_iter().flatten()));
        values.iter().map(|&value| self.bind_variables(value, &bindings)).collect()
    }

    /// Returns the channels that a render target of `size` stores for `color`: bound to its grid, with NaN made 0.
    pub fn rasterize_color(&mut self, size: [ValueId; 2], color: &[ValueId; 4]) -> [ValueId; 4] {
        let channels = self.bind_to_grid(size, color);
        std::array::from_fn(|channel| self.build_math(MathOp::NanToZero, &[channels[channel]]))
    }

    /// Builds the size to allocate for `texture`.
    ///
    /// One whose size depends on a parameter or the time uses a corner of a frame-sized texture, so that a change of
    /// size allocates nothing.
    pub fn build_texture_capacity(&mut self, texture: ValueId) -> [ValueId; 2] {
        let size = self.get_texture_size(texture);
        let is_dynamic = |id: ValueId| self[id].dependencies.intersects(Dependencies::PARAM | Dependencies::TIME);
        if !size.into_iter().any(is_dynamic) {
            return size;
        }
        self.build_frame_size().map(|dimension| self.build_math_with_constant(MathOp::Add, dimension, RESIZE_MARGIN))
    }

    /// Interpolates between the four pixels around `position`. `read_pixel` builds the pixel that contains a position.
    pub fn build_bilinear_interpolation(
        &mut self,
        position: [ValueId; 2],
        read_pixel: impl Fn(&mut Self, [ValueId; 2]) -> ValueId,
    ) -> ValueId {
        let [columns, rows] = position.map(|coordinate| self.build_neighbor_pair(coordinate));
        let [bottom, top] = rows.indices.map(|y| {
            let [left, right] = columns.indices.map(|x| read_pixel(self, [x, y]));
            self.build_mix(left, right, columns.weight)
        });
        self.build_mix(bottom, top, rows.weight)
    }

    fn build_neighbor_pair(&mut self, coordinate: ValueId) -> NeighborPair {
        let from_center = self.build_math_with_constant(MathOp::Sub, coordinate, 0.5);
        let first = self.build_math(MathOp::Floor, &[from_center]);
        let second = self.build_math_with_constant(MathOp::Add, first, 1.0);
        NeighborPair { indices: [first, second], weight: self.build_sub(from_center, first) }
    }

    /// Builds the index of the texel that contains `coordinate`, clamped to an axis of `dimension` texels.
    pub fn build_texel_index(&mut self, coordinate: ValueId, dimension: ValueId) -> ValueId {
        let non_negative = if self.is_pixel_coordinate(coordinate) {
            coordinate
        } else {
            self.build_math_with_constant(MathOp::Max, coordinate, 0.0)
        };
        let last_index = self.build_math_with_constant(MathOp::Sub, dimension, 1.0);
        let clamped = self.build_math(MathOp::Min, &[non_negative, last_index]);
        self.build_convert(clamped, ScalarType::Int)
    }

    /// Wraps `coordinate` into the range from 0 to `dimension`. Clamping is left to the texture read.
    pub fn build_wrapped_coordinate(&mut self, coordinate: ValueId, dimension: ValueId, wrap: WrapMode) -> ValueId {
        let (period, rounding) = match wrap {
            WrapMode::Clamp => return coordinate,
            WrapMode::Repeat => (dimension, MathOp::Floor),
            WrapMode::Mirror => (self.build_math_with_constant(MathOp::Mul, dimension, 2.0), MathOp::Round),
        };
        let frequency = self.build_reciprocal(period);
        let phase = self.build_mul(coordinate, frequency);
        let period_count = self.build_math(rounding, &[phase]);
        let mut fraction = self.build_sub(phase, period_count);
        if wrap == WrapMode::Mirror {
            fraction = self.build_math(MathOp::Abs, &[fraction]);
        }
        self.build_mul(fraction, period)
    }

    /// Returns whether `id` is one of [`Variable::PIXEL`].
    pub fn is_pixel_coordinate(&self, id: ValueId) -> bool {
        matches!(self[id].op, Op::Variable(variable) if Variable::PIXEL.contains(&variable))
    }

    /// Returns whether `id` is a pixel coordinate, plus or minus a constant integer.
    pub fn is_pixel_center(&self, id: ValueId) -> bool {
        match (self[id].op, &self[id].operands[..]) {
            (Op::Math(MathOp::Add | MathOp::Sub), &[base, offset]) => {
                self.is_pixel_coordinate(base) && self.get_constant(offset).is_some_and(|offset| offset.fract() == 0.0)
            }
            _ => self.is_pixel_coordinate(id),
        }
    }
}
