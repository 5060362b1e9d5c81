//! Finds the values that must be rounded exactly as they were written, because the last bit is visible in the image.

use effuse_plan::MathOp;

use super::hashes::is_varying_product;
use crate::ir::{Dependencies, Evaluator, Ir, Op, Roots, ValueId, ValueSet};

/// A float hash multiplies by more than this before it takes the fractional part.
const MIN_HASH_GAIN: f32 = 300.0;
/// The magnitude that is assumed of a factor that depends on position or time.
const ASSUMED_FACTOR: f32 = 2.0;

#[derive(Debug)]
pub(crate) struct RoundingSensitivity {
    /// The values that feed a rounding operation, where the last bit can move a row of pixels across an edge.
    rounded: ValueSet,
    /// The values that feed a comparison, where it can too.
    compared: ValueSet,
    /// By `ValueId`, the factor by which an error grows on its way to a fractional part. It is 0 if it reaches none.
    gains: Vec<f32>,
}

impl RoundingSensitivity {
    /// Analyzes the `live` values of `roots`. `params` gives the magnitudes of factors that are parameters.
    pub fn analyze(ir: &Ir, live: &[ValueId], roots: &Roots, params: &[f64]) -> Self {
        let factors = Factors::new(ir, live, params);
        let mut analysis =
            Self { rounded: ValueSet::default(), compared: ValueSet::default(), gains: vec![0.0; ir.len()] };
        // Over many frames, feedback may magnify any error.
        for intermediate in roots.iter_feedback() {
            analysis.rounded.insert(intermediate);
            analysis.gains[intermediate.to_index()] = f32::MAX;
        }
        for &id in live.iter().rev() {
            if !ir.is_per_frame(id) {
                analysis.propagate_to_operands(ir, id, &factors);
            }
        }
        analysis
    }

    /// Returns whether rounding `id` differently could change the image visibly.
    pub fn must_be_exact(&self, id: ValueId) -> bool {
        self.rounded.contains(id) || self.compared.contains(id) || self.is_hashed(id)
    }

    /// Returns whether `id` feeds a hash, for which an error of a millionth gives another image.
    pub fn is_hashed(&self, id: ValueId) -> bool {
        self.gains[id.to_index()] > MIN_HASH_GAIN
    }

    fn propagate_to_operands(&mut self, ir: &Ir, id: ValueId, factors: &Factors) {
        let operands = &ir[id].operands;
        if self.are_operands_rounded(ir, id) {
            self.rounded.extend(operands.iter().copied());
        }
        if self.are_operands_compared(ir, id) {
            self.compared.extend(operands.iter().copied());
        }
        for (operand_index, operand) in operands.iter().enumerate() {
            let gain = self.compute_operand_gain(ir, id, operand_index, factors);
            let max_gain = &mut self.gains[operand.to_index()];
            *max_gain = max_gain.max(gain);
        }
    }

    fn are_operands_rounded(&self, ir: &Ir, id: ValueId) -> bool {
        match ir[id].op {
            Op::Sample { sampler, .. } => sampler.is_nearest,
            // The backward pass cannot follow a loop variable to the values that define it.
            Op::Loop { .. } => true,
            Op::Math(MathOp::Fract | MathOp::Rem | MathOp::Convert(_) | MathOp::Bitcast(_)) => true,
            Op::Math(op) if op.is_rounding() => true,
            _ => self.rounded.contains(id),
        }
    }

    fn are_operands_compared(&self, ir: &Ir, id: ValueId) -> bool {
        use MathOp::*;
        match ir[id].op {
            Op::Math(Less | LessEqual | Equal | Sign) => true,
            // Only elementary arithmetic on round numbers gives a result that is exactly at a threshold.
            Op::Math(Add | Sub | Mul | Div | Neg | Abs | Min | Max | Select) => self.compared.contains(id),
            _ => false,
        }
    }

    /// Returns the gain that `id` gives its operand at `operand_index`.
    fn compute_operand_gain(&self, ir: &Ir, id: ValueId, operand_index: usize, factors: &Factors) -> f32 {
        let gain = self.gains[id.to_index()];
        let Op::Math(op) = ir[id].op else { return gain };
        match (op, &ir[id].operands[..], operand_index) {
            // A hash without a sine takes the fractional part of a product of two position-dependent values.
            (MathOp::Fract, &[operand], _) if is_varying_product(ir, operand) => gain.max(MIN_HASH_GAIN),
            (MathOp::Fract | MathOp::Rem, ..) => gain.max(1.0),
            _ if op.is_rounding() => 1.0,
            (MathOp::Bitcast(_), ..) => f32::MAX,
            (MathOp::Mul, &[_, factor], 0) | (MathOp::Mul, &[factor, _], 1) => {
                gain * factors.find_magnitude(ir, factor).unwrap_or(ASSUMED_FACTOR)
            }
            (MathOp::Div, &[_, divisor], 0) => gain / factors.find_magnitude(ir, divisor).unwrap_or(1.0),
            _ => gain,
        }
    }
}

/// The current values of the factors and divisors that depend on neither position nor time.
struct Factors(Evaluator);

impl Factors {
    fn new(ir: &Ir, live: &[ValueId], params: &[f64]) -> Self {
        let mut factors = Vec::new();
        for &id in live {
            if matches!(ir[id].op, Op::Math(MathOp::Mul | MathOp::Div)) && !ir.is_per_frame(id) {
                factors.extend(ir[id].operands.iter().filter(|&&operand| Self::is_evaluated(ir, operand)));
            }
        }
        let mut evaluator = Evaluator::new(ir, &factors);
        evaluator.run_program(params, 0.0, [0.0; 2]);
        Self(evaluator)
    }

    fn is_evaluated(ir: &Ir, id: ValueId) -> bool {
        ir.is_per_frame(id) && !ir[id].dependencies.contains(Dependencies::TIME)
    }

    fn find_magnitude(&self, ir: &Ir, factor: ValueId) -> Option<f32> {
        Self::is_evaluated(ir, factor).then(|| self.0.get_value(factor).abs() as f32)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ir::test_support::{
        build_distinct_values, build_frame_intermediate, build_param, create_ir, create_roots,
    };
    use crate::ir::{FeedbackId, FeedbackRoot, Precision};

    fn analyze_roots(ir: &Ir, roots: &Roots, params: &[f64]) -> RoundingSensitivity {
        RoundingSensitivity::analyze(ir, &roots.collect_live_values(ir), roots, params)
    }

    #[test]
    fn values_must_be_exact_before_a_floor_but_not_after_it() {
        let mut ir = create_ir();
        let [input] = build_distinct_values(&mut ir);
        let root = ir.build_math(MathOp::Sqrt, &[input]);
        let cell = ir.build_math(MathOp::Floor, &[root]);
        let scaled = ir.build_math_with_constant(MathOp::Mul, cell, 0.3);

        let analysis = analyze_roots(&ir, &create_roots(scaled), &[]);
        assert_eq!([input, root, cell, scaled].map(|id| analysis.must_be_exact(id)), [true, true, false, false]);
        assert!(!analysis.is_hashed(input));
    }

    #[test]
    fn comparison_needs_exact_values_only_back_to_a_transcendental_function() {
        let mut ir = create_ir();
        let [angle, other] = build_distinct_values(&mut ir);
        let sine = ir.build_math(MathOp::Sin, &[angle]);
        let sum = ir.build_add(sine, other);
        let sign = ir.build_math(MathOp::Sign, &[sum]);

        let analysis = analyze_roots(&ir, &create_roots(sign), &[]);
        assert_eq!([angle, other, sine, sum].map(|id| analysis.must_be_exact(id)), [false, true, true, true]);
    }

    #[test]
    fn value_is_hashed_if_the_current_parameters_magnify_it_before_a_fract() {
        let mut ir = create_ir();
        let [angle] = build_distinct_values(&mut ir);
        let sine = ir.build_math(MathOp::Sin, &[angle]);
        let factor = build_param(&mut ir, 0);
        for (op, large_gain_factor, small_gain_factor) in [(MathOp::Mul, -43758.5, 10.0), (MathOp::Div, 1e-4, 0.1)] {
            let scaled = ir.build_math(op, &[sine, factor]);
            let roots = create_roots(ir.build_math(MathOp::Fract, &[scaled]));
            assert!(analyze_roots(&ir, &roots, &[large_gain_factor]).is_hashed(angle));
            assert!(!analyze_roots(&ir, &roots, &[small_gain_factor]).is_hashed(angle));
            assert!(!analyze_roots(&ir, &create_roots(scaled), &[large_gain_factor]).is_hashed(angle));
        }
    }

    #[test]
    fn fract_of_a_varying_product_is_a_hash() {
        let mut ir = create_ir();
        let [left, right] = build_distinct_values(&mut ir);
        let product = ir.build_mul(left, right);
        let roots = create_roots(ir.build_math(MathOp::Fract, &[product]));
        assert!(analyze_roots(&ir, &roots, &[]).is_hashed(left));
    }

    #[test]
    fn feedback_state_is_treated_as_a_hash() {
        let mut ir = create_ir();
        let [state, output] = build_distinct_values(&mut ir);
        let intermediate = build_frame_intermediate(&mut ir, Precision::Full, &[state]);
        let feedback = vec![FeedbackRoot { id: FeedbackId::from_index(0), intermediate }];

        let analysis = analyze_roots(&ir, &Roots { output: [output; 4], feedback }, &[]);
        assert!(analysis.is_hashed(state));
        assert!(!analysis.must_be_exact(output));
    }
}
