//! Derives the depth of a shape from the operations that compute its signed distance.
//!
//! A pixel can hold both edges of a thin shape, and the distance gives only the nearer one. The other is the mirror
//! image of that edge in the medial axis, where the distance has its minimum. A thin hole is a thin shape of the
//! negated distance.

use effuse_plan::MathOp;
use rustc_hash::FxHashMap;

use super::continuity::is_linear_operation;
use crate::ir::{HintOperands, InteriorQuery, Ir, Op, ValueId};

/// The side of a signed distance's edge that is analyzed.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Region {
    /// Where the distance is negative.
    Shape,
    /// Where it is positive.
    Hole,
}

/// The answers to [`InteriorQuery::Minimum`] and [`InteriorQuery::DiscLimit`].
#[derive(Clone, Copy)]
struct Interior {
    minimum: ValueId,
    disc_limit: ValueId,
}

/// A value or its negation.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Term {
    id: ValueId,
    is_negated: bool,
}

impl Term {
    fn build_value(self, ir: &mut Ir) -> ValueId {
        if self.is_negated { ir.build_math(MathOp::Neg, &[self.id]) } else { self.id }
    }

    fn negate_if(self, condition: bool) -> Self {
        Self { is_negated: self.is_negated != condition, ..self }
    }
}

/// Answers the queries about one [`Region`], and caches what they have in common.
pub(super) struct InteriorAnalysis {
    region: Region,
    /// `None` for a term with no known minimum.
    interiors: FxHashMap<Term, Option<Interior>>,
}

impl InteriorAnalysis {
    pub fn new(region: Region) -> Self {
        Self { region, interiors: FxHashMap::default() }
    }

    /// Builds the answer to `query` about the signed `distance`.
    pub fn answer_query(&mut self, ir: &mut Ir, query: InteriorQuery, distance: ValueId) -> ValueId {
        self.analyze_distance(ir, distance);
        let root = Term { id: distance, is_negated: self.region == Region::Hole };
        match query {
            InteriorQuery::Minimum => self.get_interior(ir, root).minimum,
            InteriorQuery::DiscLimit => self.get_interior(ir, root).disc_limit,
            InteriorQuery::IsKnown => ir.build_float(self.interiors[&root].is_some().into()),
        }
    }

    /// Fills `interiors` for both signs of `distance`, and of the values that it combines.
    fn analyze_distance(&mut self, ir: &mut Ir, distance: ValueId) {
        let is_analyzed = |id| self.interiors.contains_key(&Term { id, is_negated: false });
        let is_leaf = |id| is_analyzed(id) || ir.is_per_frame(id) || !is_combination(ir, id);
        for id in ir.collect_post_order(&[distance], is_leaf) {
            for is_negated in [false, true] {
                let term = Term { id, is_negated };
                if !self.interiors.contains_key(&term) {
                    let interior = self.derive_interior(ir, term);
                    self.interiors.insert(term, interior);
                }
            }
        }
    }

    /// Returns the interior of an analyzed `term`. One with no known minimum counts as locally constant.
    fn get_interior(&self, ir: &mut Ir, term: Term) -> Interior {
        match self.interiors[&term] {
            Some(interior) => interior,
            None => Interior { minimum: term.build_value(ir), disc_limit: ir.build_float(0.0) },
        }
    }

    fn derive_interior(&self, ir: &mut Ir, term: Term) -> Option<Interior> {
        let zero = ir.build_float(0.0);
        if ir.is_per_frame(term.id) {
            return None;
        }
        if is_combination(ir, term.id) {
            return self.combine_interiors(ir, term);
        }
        if term.is_negated {
            return None;
        }
        if let Some(HintOperands::Interior { minimum, disc_limit, .. }) = ir.match_hint(term.id) {
            return Some(Interior { minimum, disc_limit });
        }
        let is_zero_on_axis = match ir[term.id].op {
            Op::Math(MathOp::Abs) => true,
            Op::Math(MathOp::Sqrt) => {
                // The length of a clamped vector is 0 over a whole region, not on an axis.
                let is_clamped = |&component: &ValueId| matches!(ir[component].op, Op::Math(MathOp::Min | MathOp::Max));
                !ir.find_length_components(term.id)?.iter().any(is_clamped)
            }
            _ => false,
        };
        is_zero_on_axis.then_some(Interior { minimum: zero, disc_limit: zero })
    }

    /// Derives the interior of a `term` for which [`is_combination`] holds.
    fn combine_interiors(&self, ir: &mut Ir, term: Term) -> Option<Interior> {
        let Op::Math(op) = ir[term.id].op else { return None };
        let to_term = |id: ValueId| Term { id, ..term };
        match (op, &ir[term.id].operands[..]) {
            (MathOp::Neg, &[operand]) => self.interiors[&to_term(operand).negate_if(true)],
            (MathOp::Select, &[condition, if_true, if_false]) => {
                self.select_interior(ir, condition, [if_true, if_false].map(to_term))
            }
            (MathOp::Add | MathOp::Sub, &[left, right]) => {
                self.apply_to_minima(ir, MathOp::Add, [to_term(left), to_term(right).negate_if(op == MathOp::Sub)])
            }
            (MathOp::Mul | MathOp::Div, &[left, right]) => {
                let (varying, factor) = if ir.is_per_frame(left) { (right, left) } else { (left, right) };
                self.scale_interior(ir, term, op, to_term(varying), factor)
            }
            (MathOp::Min | MathOp::Max, &[left, right]) => {
                let is_maximum = (op == MathOp::Max) != term.is_negated;
                self.combine_extremum(ir, is_maximum, [left, right].map(to_term))
            }
            _ => None,
        }
    }

    /// Derives the interior of `product`, which is `operand` multiplied or divided by a per-frame `factor`.
    fn scale_interior(
        &self,
        ir: &mut Ir,
        product: Term,
        op: MathOp,
        operand: Term,
        factor: ValueId,
    ) -> Option<Interior> {
        // The sign of a constant factor moves to the operand. Any other factor is tested in each frame.
        let is_negative = ir.get_constant(factor).is_some_and(|constant| constant < 0.0);
        let interior = self.interiors[&operand.negate_if(is_negative)]?;
        let zero = ir.build_float(0.0);
        let local_value = product.build_value(ir);
        let factor = Term { id: factor, is_negated: is_negative }.build_value(ir);
        let is_positive = ir.build_math(MathOp::Less, &[zero, factor]);
        let scaled_minimum = ir.build_math(op, &[interior.minimum, factor]);
        Some(Interior { minimum: ir.build_select(is_positive, scaled_minimum, local_value), ..interior })
    }

    /// Derives the interior of an intersection, which is a maximum, or else of a union.
    fn combine_extremum(&self, ir: &mut Ir, is_maximum: bool, operands: [Term; 2]) -> Option<Interior> {
        if operands.iter().any(|operand| ir.is_per_frame(operand.id)) {
            return self.apply_to_minima(ir, if is_maximum { MathOp::Max } else { MathOp::Min }, operands);
        }
        let values = operands.map(|operand| operand.build_value(ir));
        if !is_maximum {
            let is_first_nearer = ir.build_math(MathOp::LessEqual, &values);
            return self.select_interior(ir, is_first_nearer, operands);
        }
        let sum = ir.build_math(MathOp::Add, &values);
        let zero = ir.build_float(0.0);
        let halfway = ir.build_math_with_constant(MathOp::Mul, sum, 0.5);
        let known_interiors = operands.iter().filter_map(|operand| self.interiors[operand]);
        let mut lower_bounds: Vec<ValueId> = known_interiors.map(|interior| interior.minimum).collect();
        // Where two edges face each other, the medial axis is halfway between them. Every union has such a hole,
        // which is too rarely thin to be worth its cost.
        if self.region == Region::Shape && lower_bounds.len() < operands.len() {
            lower_bounds.push(halfway);
        }
        let minimum = lower_bounds.into_iter().reduce(|first, second| ir.build_math(MathOp::Max, &[first, second]))?;
        Some(Interior { minimum, disc_limit: zero })
    }

    /// Derives the interior of `op` of `operands`, where `op` increases with each of them.
    fn apply_to_minima(&self, ir: &mut Ir, op: MathOp, operands: [Term; 2]) -> Option<Interior> {
        let disc_limit = match operands.map(|operand| self.interiors[&operand]) {
            [None, None] => return None,
            [Some(only), None] | [None, Some(only)] => only.disc_limit,
            [Some(_), Some(_)] => ir.build_float(0.0),
        };
        let minima = operands.map(|operand| self.get_interior(ir, operand).minimum);
        Some(Interior { minimum: ir.build_math(op, &minima), disc_limit })
    }

    /// Derives the interior of the first of `branches` where `condition` holds, and of the second elsewhere.
    fn select_interior(&self, ir: &mut Ir, condition: ValueId, branches: [Term; 2]) -> Option<Interior> {
        if branches.iter().all(|branch| self.interiors[branch].is_none()) {
            return None;
        }
        let [if_true, if_false] = branches.map(|branch| self.get_interior(ir, branch));
        Some(Interior {
            minimum: ir.build_select(condition, if_true.minimum, if_false.minimum),
            disc_limit: ir.build_select(condition, if_true.disc_limit, if_false.disc_limit),
        })
    }
}

/// Returns whether the minimum of `id` follows from those of its operands.
///
/// A varying condition or factor may be the sign of an unsigned distance, whose minimum is the edge itself.
fn is_combination(ir: &Ir, id: ValueId) -> bool {
    match ir[id].op {
        Op::Math(MathOp::Min | MathOp::Max) => true,
        Op::Math(op) => is_linear_operation(ir, op, &ir[id].operands),
        _ => false,
    }
}
