//! Derivatives that are valid on each side of a jump or a fold.
//!
//! The chain rule is applied from a value down to its smooth operands, whose differences across the quad are cheaper.

use effuse_plan::{Axis, MathOp};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::continuity::{Continuity, ContinuityClass, classify_values, is_linear_operation};
use crate::analysis::derivative::Gradient;
use crate::analysis::mip_level::{build_mip_level, build_squared_footprint};
use crate::ir::{Hint, HintOperands, Ir, Op, Operands, SampleOperands, ValueId, ValueMap, ValueType};
use crate::options::OutputMode;

/// Removes hints from values in post-order, and builds the gradients that they ask for.
///
/// Its maps are keyed by the original values, in which a hint and the value that it annotates are still distinct.
pub(super) struct Differentiator {
    classes: ValueMap<ContinuityClass>,
    /// Each value without hints.
    rewritten: ValueMap<ValueId>,
    gradients: ValueMap<Gradient>,
    /// In a material, the pixel coordinates follow a mesh's uv, and only the sampler knows their size on the screen.
    is_material: bool,
}

/// How the gradient of a value is built.
#[derive(Clone, Copy, PartialEq)]
enum GradientMethod {
    Zero,
    QuadDifferences,
    FromOperands,
}

impl Differentiator {
    pub fn new(ir: &Ir, live_values: &[ValueId], output_mode: OutputMode) -> Self {
        Self {
            classes: classify_values(ir, live_values),
            rewritten: ValueMap::default(),
            gradients: ValueMap::default(),
            is_material: output_mode == OutputMode::Material,
        }
    }

    /// Returns `id` without hints, given its `operands` without hints.
    pub fn rewrite_value(&mut self, ir: &mut Ir, id: ValueId, operands: &[ValueId]) -> ValueId {
        let value = self.build_replacement(ir, id, operands).unwrap_or_else(|| ir.rebuild_value(id, operands));
        self.rewritten.insert(id, value);
        value
    }

    /// Returns `None` if `id` only needs its new `operands`.
    fn build_replacement(&mut self, ir: &mut Ir, id: ValueId, operands: &[ValueId]) -> Option<ValueId> {
        match ir.match_hint(id) {
            Some(HintOperands::Gradient { value, axis }) => return Some(self.get_gradient(ir, value)[axis as usize]),
            Some(hint) => return Some(self.rewritten[hint.get_subject()]),
            None => {}
        }
        if let (Op::Derivative(axis), &[value]) = (ir[id].op, &ir[id].operands[..])
            && self.classes[id].is_hinted
        {
            return Some(self.build_hinted_differences(ir, value)[axis as usize]);
        }
        let original = ir.match_sample(id)?;
        let sample = SampleOperands::decode(ir[id].op, operands)?;
        let Op::Image(image) = ir[sample.texture].op else { return None };
        if sample.level.is_some() || !self.needs_explicit_level(original.uv) {
            return None;
        }
        let gradients = original.uv.map(|coordinate| self.get_gradient(ir, coordinate));
        let squared_footprint = build_squared_footprint(ir, image, gradients);
        let level = build_mip_level(ir, squared_footprint);
        Some(ir.build_sample(SampleOperands { level: Some(level), ..sample }))
    }

    /// Returns whether the sampler's own mip level would be wrong at `uv`.
    ///
    /// That includes an affine `uv`: it has one level for the whole frame, which each sampler approximates differently.
    fn needs_explicit_level(&self, uv: [ValueId; 2]) -> bool {
        let classes = uv.map(|coordinate| self.classes[coordinate]);
        let is_affine = classes.iter().all(|class| class.continuity == Continuity::Affine);
        let is_folded = classes.iter().any(|class| class.is_at_least(Continuity::Folded));
        is_folded || (is_affine && !self.is_material)
    }

    /// Builds a node's own `dpdx` and `dpdy` of a hinted value. Like WGSL's, they detect the steps after the hint.
    fn build_hinted_differences(&mut self, ir: &mut Ir, id: ValueId) -> Gradient {
        if self.classes[id].continuity <= Continuity::Smooth {
            return self.get_gradient(ir, id);
        }
        let is_position = |value: ValueId| ir[value].op == Op::Hint(Hint::Derivatives) || ir[value].operands.is_empty();
        let mut positions = ir.collect_post_order(&[id], |value| is_position(value) || ir[value].op.is_texture());
        positions.retain(|&value| is_position(value) && ir[value].ty == ValueType::Float);
        for &position in &positions {
            self.get_gradient(ir, position);
        }
        self.build_forward_differences(ir, id, &positions)
    }

    /// Returns the gradient of `root`, and builds it first if it is not cached.
    fn get_gradient(&mut self, ir: &mut Ir, root: ValueId) -> Gradient {
        let requesting_node = ir.current_node;
        let is_leaf =
            |id| self.gradients.get(id).is_some() || self.choose_method(ir, id) != GradientMethod::FromOperands;
        for id in ir.collect_post_order(&[root], is_leaf) {
            if self.gradients.get(id).is_none() {
                ir.current_node = ir[id].node;
                let gradient = self.build_gradient(ir, id);
                self.gradients.insert(id, gradient);
            }
        }
        ir.current_node = requesting_node;
        self.gradients[root]
    }

    fn choose_method(&self, ir: &Ir, id: ValueId) -> GradientMethod {
        if has_zero_gradient(ir, id) {
            return GradientMethod::Zero;
        }
        let class = self.classes[id];
        let operands = &ir[id].operands;
        let is_from_operands = match ir[id].op {
            Op::Math(op) => {
                // Shifting or scaling one operand takes no more differences, and leaves out the time.
                let varying_count = operands.iter().filter(|&&operand| !ir.is_per_frame(operand)).count();
                let is_shift_or_scale = varying_count == 1 && is_linear_operation(ir, op, operands);
                class.is_at_least(Continuity::Kinked) || class.continuity == Continuity::Affine || is_shift_or_scale
            }
            Op::Hint(Hint::Continuous) => class.is_at_least(Continuity::Jumping),
            Op::Hint(_) => true,
            // A texture read or a loop has to be evaluated twice more, which only a jump justifies.
            _ => class.is_at_least(Continuity::Jumping),
        };
        if is_from_operands { GradientMethod::FromOperands } else { GradientMethod::QuadDifferences }
    }

    fn build_gradient(&mut self, ir: &mut Ir, id: ValueId) -> Gradient {
        match self.choose_method(ir, id) {
            GradientMethod::QuadDifferences if ir[id].ty == ValueType::Float => {
                let value = self.rewritten[id];
                ir.get_leaf_gradient(value).unwrap_or_else(|| ir.build_quad_differences(value))
            }
            GradientMethod::FromOperands if ir[id].ty == ValueType::Float => self.combine_operand_gradients(ir, id),
            // This includes a tuple, whose elements are differentiated where they are extracted.
            _ => [ir.build_float(0.0); 2],
        }
    }

    /// Builds the gradient of `id` from those of its operands, which are cached.
    fn combine_operand_gradients(&mut self, ir: &mut Ir, id: ValueId) -> Gradient {
        match ir.match_hint(id) {
            Some(HintOperands::Derivatives { gradient, .. }) => {
                return gradient.map(|derivative| self.rewritten[derivative]);
            }
            Some(HintOperands::Proxy { proxy, .. }) => return self.gradients[proxy],
            Some(hint) => return self.gradients[hint.get_subject()],
            None => {}
        }
        if let Op::Math(op) = ir[id].op {
            return self.build_length_gradient(ir, id).unwrap_or_else(|| self.apply_chain_rule(ir, id, op));
        }
        let extract = ir.match_extract(id).expect("any other float that can jump is the element of a tuple");
        let inputs = ir.collect_invariant_inputs(extract.tuple);
        self.build_forward_differences(ir, id, &inputs)
    }

    fn apply_chain_rule(&self, ir: &mut Ir, id: ValueId, op: MathOp) -> Gradient {
        let original_operands = ir[id].operands.iter();
        let gradients: SmallVec<[Gradient; 3]> = original_operands.clone().map(|&id| self.gradients[id]).collect();
        let operands: Operands = original_operands.map(|&id| self.rewritten[id]).collect();
        ir.apply_chain_rule(op, self.rewritten[id], &operands, &gradients)
    }

    /// Builds the gradient of `id` if it is the length of a vector.
    fn build_length_gradient(&mut self, ir: &mut Ir, id: ValueId) -> Option<Gradient> {
        let mut components = SmallVec::<[(ValueId, Gradient); 4]>::new();
        for component in ir.find_length_components(id)? {
            // A sum of squares that is smooth is a leaf, so its components may not have been visited.
            components.push((self.rewritten[component], self.get_gradient(ir, component)));
        }
        Some(ir.build_length_gradient(self.rewritten[id], &components))
    }

    /// Builds `id` at the next pixel along each axis, minus `id` here. Each of `inputs` moves by its cached gradient.
    fn build_forward_differences(&self, ir: &mut Ir, id: ValueId, inputs: &[ValueId]) -> Gradient {
        let zero = ir.build_float(0.0);
        Axis::BOTH.map(|axis| {
            let mut moved_inputs = FxHashMap::default();
            for &input in inputs {
                if let Some(gradient) = self.gradients.get(input)
                    && gradient[axis as usize] != zero
                {
                    let value = self.rewritten[input];
                    moved_inputs.insert(value, ir.build_add(value, gradient[axis as usize]));
                }
            }
            let mut next_value = self.rewritten[id];
            ir.replace_values(std::slice::from_mut(&mut next_value), &moved_inputs);
            ir.build_sub(next_value, self.rewritten[id])
        })
    }
}

/// Returns whether the gradient of `id` is 0 between its jumps, or small enough to ignore.
fn has_zero_gradient(ir: &Ir, id: ValueId) -> bool {
    let is_discrete = ir[id].ty.is_scalar() && ir[id].ty != ValueType::Float;
    if is_discrete || ir.is_per_frame(id) || ir[id].op.is_texture() {
        return true;
    }
    if let Some(HintOperands::Proxy { proxy, .. }) = ir.match_hint(id) {
        return ir.is_per_frame(proxy);
    }
    match ir[id].op {
        // Second derivatives are too small to matter.
        Op::Derivative(_) | Op::Hint(Hint::Gradient(_)) => true,
        Op::Math(op) => op.is_rounding() || matches!(op, MathOp::Sign | MathOp::Convert(_) | MathOp::Bitcast(_)),
        _ => false,
    }
}
