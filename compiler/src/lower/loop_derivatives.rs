//! Resolves screen derivatives and implicit mip levels inside loops.
//!
//! The pixels of a quad may leave a loop in different iterations, so they cannot exchange values inside it. Each pixel
//! instead computes what its quad neighbor holds: the neighbor's inputs come from derivatives taken before the loop,
//! and its loop variables are carried as extra variables.

use effuse_plan::{Axis, MathOp};
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::analysis::mip_level::{build_mip_level, build_squared_footprint};
use crate::diagnostic::{Diagnostic, DiagnosticCode};
use crate::ir::{
    Dependencies, Ir, LoopId, LoopOperands, NodeError, NodeId, Op, Roots, SampleOperands, ValueId, ValueSet, ValueType,
    Variable,
};
use crate::options::OutputMode;

/// Rewrites every value inside a loop that would read the other pixels of its quad.
pub(crate) fn resolve_loop_derivatives(
    ir: &mut Ir,
    roots: &mut Roots,
    output_mode: OutputMode,
) -> Result<(), NodeError> {
    if !ir.has_loops() {
        return Ok(());
    }
    let live_values = roots.collect_live_values(ir);
    let mut resolver = Resolver::new(ir, &live_values, output_mode);
    ir.rewrite_values(&live_values, roots.iter_mut(), |ir, id, operands| resolver.rewrite_value(ir, id, operands));
    let Some(node) = resolver.unsupported_node else { return Ok(()) };
    let message = "a derivative or mip level in a loop depends on an inner loop that also takes one";
    let diagnostic = Diagnostic::new(DiagnosticCode::UnsupportedFeature, message)
        .with_help("use `sample_level`, or give the inner loop a constant iteration count");
    Err(NodeError::new(node, diagnostic))
}

/// An extra loop variable, which holds what the quad neighbor along `axis` has in the variable at `variable_index`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct NeighborVariable {
    variable_index: usize,
    axis: Axis,
}

struct Resolver {
    /// The number of variables that each loop carries for its own pixel.
    variable_counts: FxHashMap<LoopId, usize>,
    /// The extra variables of each loop, which follow its own.
    neighbor_variables: FxHashMap<LoopId, IndexSet<NeighborVariable, FxBuildHasher>>,
    /// The derivatives resolved so far that vary within a loop. The pixels of a quad share them.
    derivatives: ValueSet,
    /// Whether `Variable::PIXEL` is the real pixel. In a material it follows the mesh's uv.
    has_pixel_grid: bool,
    /// A node whose derivative would need the neighbor of a neighbor.
    unsupported_node: Option<NodeId>,
}

impl Resolver {
    fn new(ir: &Ir, live_values: &[ValueId], output_mode: OutputMode) -> Self {
        let loops = live_values.iter().filter_map(|&id| ir.match_loop(id));
        Self {
            variable_counts: loops.map(|operands| (operands.loop_id, operands.initial_values.len())).collect(),
            neighbor_variables: FxHashMap::default(),
            derivatives: ValueSet::default(),
            has_pixel_grid: output_mode != OutputMode::Material,
            unsupported_node: None,
        }
    }

    /// Returns the replacement for `id`, given its rewritten `operands`, if it needs one.
    fn rewrite_value(&mut self, ir: &mut Ir, id: ValueId, operands: &[ValueId]) -> Option<ValueId> {
        let op = ir[id].op;
        if let Some(loop_operands) = LoopOperands::decode(op, operands) {
            return self.add_neighbor_variables(ir, &loop_operands);
        }
        if !ir.is_in_loop(id) {
            return None;
        }
        match (op, operands) {
            (Op::Derivative(axis), &[value]) => Some(self.differentiate_value(ir, value, axis)),
            _ => self.add_explicit_level(ir, SampleOperands::decode(op, operands)?),
        }
    }

    /// Returns `sample` with a computed mip level, if it reads an image at an implicit one.
    fn add_explicit_level(&mut self, ir: &mut Ir, sample: SampleOperands) -> Option<ValueId> {
        let (Op::Image(image), None) = (ir[sample.texture].op, sample.level) else { return None };
        let gradients =
            sample.uv.map(|coordinate| Axis::BOTH.map(|axis| self.differentiate_value(ir, coordinate, axis)));
        let squared_footprint = build_squared_footprint(ir, image, gradients);
        let level = build_mip_level(ir, squared_footprint);
        Some(ir.build_sample(SampleOperands { level: Some(level), ..sample }))
    }

    /// Returns the difference of `value` across the quad along `axis`.
    fn differentiate_value(&mut self, ir: &mut Ir, value: ValueId, axis: Axis) -> ValueId {
        if !is_varying(ir, value) {
            return ir.build_float(0.0);
        }
        let AffineForm { base, factors } = strip_affine_operations(ir, value);
        let mut derivative = if ir.is_in_loop(base) {
            let neighbor_value = self.build_neighbor_value(ir, base, axis);
            let difference = ir.build_sub(neighbor_value, base);
            let direction = self.build_neighbor_direction(ir, axis);
            ir.build_mul(difference, direction)
        } else {
            ir.build_derivative(axis, base)
        };
        for factor in factors {
            derivative = ir.build_mul(derivative, factor);
        }
        if ir.is_in_loop(derivative) {
            self.derivatives.insert(derivative);
        }
        derivative
    }

    /// Returns 1 if the quad neighbor along `axis` has the greater coordinate, and -1 otherwise.
    fn build_neighbor_direction(&self, ir: &mut Ir, axis: Axis) -> ValueId {
        if !self.has_pixel_grid {
            return ir.build_float(1.0);
        }
        // `parity` is -0.5 in even pixels and 0.5 in odd ones, so its derivative is -2 times that of the lower pixel.
        let pixel = ir.build_variable(Variable::PIXEL[axis as usize]);
        let half = ir.build_math_with_constant(MathOp::Mul, pixel, 0.5);
        let fraction = ir.build_math(MathOp::Fract, &[half]);
        let doubled = ir.build_math_with_constant(MathOp::Mul, fraction, 2.0);
        let parity = ir.build_math_with_constant(MathOp::Sub, doubled, 1.0);
        let derivative = ir.build_derivative(axis, parity);
        let product = ir.build_mul(parity, derivative);
        ir.build_math_with_constant(MathOp::Mul, product, -2.0)
    }

    /// Returns `root` as the quad neighbor along `axis` computes it in the same iteration.
    fn build_neighbor_value(&mut self, ir: &mut Ir, mut root: ValueId, axis: Axis) -> ValueId {
        let is_leaf = |id| !is_varying(ir, id) || is_loop_invariant_float(ir, id) || self.derivatives.contains(id);
        let values = ir.collect_post_order(&[root], is_leaf);
        // These loops run to completion within `root`, so they are copied and keep their own variables.
        let inner_loops: Vec<LoopId> = values.iter().filter_map(|&id| Some(ir.match_loop(id)?.loop_id)).collect();
        ir.rewrite_values(&values, [&mut root], |ir, id, _| self.build_neighbor_input(ir, id, axis, &inner_loops));
        root
    }

    /// Returns the neighbor's value of `id`, or `None` if that is the same operation on the neighbor's operands.
    fn build_neighbor_input(
        &mut self,
        ir: &mut Ir,
        id: ValueId,
        axis: Axis,
        inner_loops: &[LoopId],
    ) -> Option<ValueId> {
        if !is_varying(ir, id) {
            return Some(id);
        }
        if self.derivatives.contains(id) {
            if ir.get_enclosing_loops(id).iter().any(|loop_id| inner_loops.contains(loop_id)) {
                self.unsupported_node = Some(ir[id].node);
            }
            return Some(id);
        }
        if is_loop_invariant_float(ir, id) {
            let derivative = ir.build_derivative(axis, id);
            let direction = self.build_neighbor_direction(ir, axis);
            let offset = ir.build_mul(derivative, direction);
            return Some(ir.build_add(id, offset));
        }
        match ir[id].op {
            Op::LoopVariable(loop_id, variable_index) if !inner_loops.contains(&loop_id) => {
                let neighbor = NeighborVariable { variable_index: variable_index as usize, axis };
                Some(self.request_neighbor_variable(ir, id, loop_id, neighbor))
            }
            _ => None,
        }
    }

    /// Returns the extra variable `neighbor` of a loop, which has the type and the dependencies of `variable`.
    fn request_neighbor_variable(
        &mut self,
        ir: &mut Ir,
        variable: ValueId,
        loop_id: LoopId,
        neighbor: NeighborVariable,
    ) -> ValueId {
        let own_variable_count = self.variable_counts[&loop_id];
        if neighbor.variable_index >= own_variable_count {
            self.unsupported_node = Some(ir[variable].node);
            return variable;
        }
        let (extra_index, _) = self.neighbor_variables.entry(loop_id).or_default().insert_full(neighbor);
        let index = (own_variable_count + extra_index) as u32;
        ir.create_loop_variable(loop_id, index, ir[variable].ty, ir[variable].dependencies)
    }

    /// Returns the loop with the extra variables that its body has requested, or `None` if there are none.
    fn add_neighbor_variables(&mut self, ir: &mut Ir, original: &LoopOperands) -> Option<ValueId> {
        let loop_node = ir.current_node;
        let mut initial_values = original.initial_values.to_vec();
        let mut next_values = original.next_values.to_vec();
        // Building a variable's next value may request further variables.
        for extra_index in 0.. {
            let Some(&neighbor) = self.neighbor_variables.get(&original.loop_id)?.get_index(extra_index) else { break };
            let NeighborVariable { variable_index, axis } = neighbor;
            initial_values.push(self.build_neighbor_value(ir, original.initial_values[variable_index], axis));
            next_values.push(self.build_neighbor_value(ir, original.next_values[variable_index], axis));
        }
        ir.current_node = loop_node;
        Some(ir.build_loop(&LoopOperands { initial_values: &initial_values, next_values: &next_values, ..*original }))
    }
}

fn is_loop_invariant_float(ir: &Ir, id: ValueId) -> bool {
    !ir.is_in_loop(id) && ir[id].ty == ValueType::Float
}

/// Returns whether `id` may differ between the pixels of a quad.
fn is_varying(ir: &Ir, id: ValueId) -> bool {
    ir[id].dependencies.intersects(Dependencies::POSITION | Dependencies::LOOP_VARYING)
}

/// The product of `base` and `factors`, plus a term. The factors and the term are the same in every pixel.
struct AffineForm {
    base: ValueId,
    factors: Vec<ValueId>,
}

/// Returns `value` as an affine function of a base that is outside the loops, or as near to that as possible.
///
/// A blur's `uv + offset * i` thereby gets the derivative of `uv`, which is computed once before the loop.
fn strip_affine_operations(ir: &Ir, value: ValueId) -> AffineForm {
    let mut base = value;
    let mut factors = Vec::new();
    while ir.is_in_loop(base) {
        let (Op::Math(op), &[left, right]) = (ir[base].op, &ir[base].operands[..]) else { break };
        let (varying, uniform) = if is_varying(ir, left) { (left, right) } else { (right, left) };
        match op {
            _ if is_varying(ir, uniform) => break,
            MathOp::Add => {}
            MathOp::Sub if varying == left => {}
            MathOp::Mul => factors.push(uniform),
            _ => break,
        }
        base = varying;
    }
    AffineForm { base, factors }
}
