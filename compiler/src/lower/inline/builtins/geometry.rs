//! The functions of whole vectors and matrices. A matrix is column-major.

use effuse_plan::MathOp;

use crate::ir::{Operands, ValueId};
use crate::lower::inline::inliner::Inliner;

impl Inliner<'_> {
    pub(super) fn build_length(&mut self, vector: &[ValueId]) -> ValueId {
        if let [scalar] = *vector {
            return self.ir.build_math(MathOp::Abs, &[scalar]);
        }
        let squared_length = self.build_dot_product(vector, vector);
        self.ir.build_math(MathOp::Sqrt, &[squared_length])
    }

    pub(super) fn build_distance(&mut self, start: &[ValueId], end: &[ValueId]) -> ValueId {
        let difference = self.build_componentwise(MathOp::Sub, &[start, end]);
        self.build_length(&difference)
    }

    pub(super) fn build_normalize(&mut self, vector: &[ValueId]) -> Operands {
        let squared_length = self.build_dot_product(vector, vector);
        let inverse_length = self.ir.build_math(MathOp::InverseSqrt, &[squared_length]);
        self.build_componentwise(MathOp::Mul, &[vector, &[inverse_length]])
    }

    /// Builds `left.yzx * right.zxy - left.zxy * right.yzx`.
    pub(super) fn build_cross_product(&mut self, left: &[ValueId], right: &[ValueId]) -> Operands {
        let swizzle_yzx = |vector: &[ValueId]| [vector[1], vector[2], vector[0]];
        let swizzle_zxy = |vector: &[ValueId]| [vector[2], vector[0], vector[1]];
        let minuend = self.build_componentwise(MathOp::Mul, &[&swizzle_yzx(left), &swizzle_zxy(right)]);
        let subtrahend = self.build_componentwise(MathOp::Mul, &[&swizzle_zxy(left), &swizzle_yzx(right)]);
        self.build_componentwise(MathOp::Sub, &[&minuend, &subtrahend])
    }

    /// Builds `incident - 2 * dot(normal, incident) * normal`.
    pub(super) fn build_reflect(&mut self, incident: &[ValueId], normal: &[ValueId]) -> Operands {
        let projection = self.build_dot_product(normal, incident);
        let doubled_projection = self.ir.build_add(projection, projection);
        let normal_term = self.build_componentwise(MathOp::Mul, &[normal, &[doubled_projection]]);
        self.build_componentwise(MathOp::Sub, &[incident, &normal_term])
    }

    /// Applies Snell's law, where `eta` is the ratio of the indices of refraction. Total internal reflection gives 0.
    pub(super) fn build_refract(&mut self, incident: &[ValueId], normal: &[ValueId], eta: ValueId) -> Operands {
        let incident_cosine = self.build_dot_product(normal, incident);
        let one = self.ir.build_float(1.0);
        let zero = self.ir.build_float(0.0);
        let incident_cosine_squared = self.ir.build_mul(incident_cosine, incident_cosine);
        let eta_squared = self.ir.build_mul(eta, eta);
        let incident_sine_squared = self.ir.build_sub(one, incident_cosine_squared);
        let refracted_sine_squared = self.ir.build_mul(eta_squared, incident_sine_squared);
        let refracted_cosine_squared = self.ir.build_sub(one, refracted_sine_squared);
        let refracted_cosine = self.ir.build_math(MathOp::Sqrt, &[refracted_cosine_squared]);

        let scaled_cosine = self.ir.build_mul(eta, incident_cosine);
        let normal_weight = self.ir.build_add(scaled_cosine, refracted_cosine);
        let incident_term = self.build_componentwise(MathOp::Mul, &[incident, &[eta]]);
        let normal_term = self.build_componentwise(MathOp::Mul, &[normal, &[normal_weight]]);
        let refracted = self.build_componentwise(MathOp::Sub, &[&incident_term, &normal_term]);
        let is_totally_reflected = self.ir.build_math(MathOp::Less, &[refracted_cosine_squared, zero]);
        self.build_componentwise(MathOp::Select, &[&[is_totally_reflected], &[zero], &refracted])
    }

    /// Builds `normal` if `dot(incident, reference) < 0`, and otherwise `-normal`.
    pub(super) fn build_face_forward(
        &mut self,
        normal: &[ValueId],
        incident: &[ValueId],
        reference: &[ValueId],
    ) -> Operands {
        let projection = self.build_dot_product(incident, reference);
        let is_front_facing = self.ir.build_math_with_constant(MathOp::Less, projection, 0.0);
        let negated_normal = self.build_componentwise(MathOp::Neg, &[normal]);
        self.build_componentwise(MathOp::Select, &[&[is_front_facing], normal, &negated_normal])
    }

    /// Builds the determinant of a square `matrix` by Laplace expansion along its first column.
    pub(super) fn build_determinant(&mut self, matrix: &[ValueId], row_count: usize) -> ValueId {
        if let [element] = *matrix {
            return element;
        }
        let (first_column, other_columns) = matrix.split_at(row_count);
        let mut determinant = self.ir.build_float(0.0);
        for (row, &element) in first_column.iter().enumerate() {
            let mut submatrix = Vec::new();
            for column in other_columns.chunks(row_count) {
                submatrix.extend(&column[..row]);
                submatrix.extend(&column[row + 1..]);
            }
            let minor = self.build_determinant(&submatrix, row_count - 1);
            let term = self.ir.build_mul(element, minor);
            let accumulation = if row.is_multiple_of(2) { MathOp::Add } else { MathOp::Sub };
            determinant = self.ir.build_math(accumulation, &[determinant, term]);
        }
        determinant
    }
}

pub(super) fn transpose_matrix(matrix: &[ValueId], row_count: usize) -> Operands {
    (0..row_count).flat_map(|row| matrix.chunks(row_count).map(move |column| column[row])).collect()
}
