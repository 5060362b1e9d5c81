//! Computes screen derivatives and mip levels on the CPU where they are constant over the frame, or else bounds them.
//!
//! A pass that needs no quads is faster as a compute shader, and can be fused into a filter's loop.
//! An image that is known to be magnified is read without mips, which halves the cost on a software adapter.

use effuse_plan::{ImageId, MathOp};
use smallvec::SmallVec;

use crate::analysis::derivative::Gradient;
use crate::analysis::interval::{IntervalAnalysis, Region};
use crate::analysis::mip_level::{build_mip_level, build_squared_footprint};
use crate::ir::{Dependencies, Ir, Op, Roots, SampleOperands, ValueId, ValueMap, ValueType};
use crate::optimize::frame_bounds::build_pixel_bounds;

/// A mip level up to this blends in less of the next mip than eight bits can show.
const MAX_MAGNIFIED_LEVEL: f64 = 1e-3;
/// The same bound on the square of a pixel's footprint in texels.
const MAX_MAGNIFIED_SQUARED_FOOTPRINT: f64 = 1.002;

/// Replaces each derivative that is a per-frame value, and gives image reads their level and magnification test.
pub(crate) fn compute_analytic_derivatives(ir: &mut Ir, roots: &mut Roots) {
    if !roots.has_dependency(ir, Dependencies::QUAD | Dependencies::TEXTURE) {
        return;
    }
    let live_values = roots.collect_live_values(ir);
    let frame_size = ir.build_frame_size();
    let mut analyzer = DerivativeAnalyzer {
        are_quads_within_frame: !live_values.iter().any(|&id| has_quads_at_other_size(ir, id, frame_size)),
        gradients: ValueMap::default(),
        intervals: IntervalAnalysis::new(build_pixel_bounds(ir), Region::Frame),
    };
    ir.rewrite_values(&live_values, roots.iter_mut(), |ir, id, operands| match (ir[id].op, operands) {
        (Op::Derivative(axis), &[value]) => {
            let derivative = analyzer.find_gradient(ir, value)?[axis as usize];
            ir.is_per_frame(derivative).then_some(derivative)
        }
        (op, _) => {
            let uses_quad = ir[id].dependencies.intersects(Dependencies::QUAD);
            let sample = analyzer.annotate_sample(ir, SampleOperands::decode(op, operands)?, uses_quad)?;
            Some(ir.build_sample(sample))
        }
    });
}

/// Returns whether `id` is an intermediate that takes derivatives, and whose size is not `frame_size`.
fn has_quads_at_other_size(ir: &Ir, id: ValueId, frame_size: [ValueId; 2]) -> bool {
    let (Op::Intermediate(_), Some(image)) = (ir[id].op, ir.match_image(id)) else { return false };
    let uses_quad = |&channel: &ValueId| ir[channel].dependencies.intersects(Dependencies::QUAD);
    image.size != frame_size && image.channels.iter().any(uses_quad)
}

struct DerivativeAnalyzer {
    /// Whether `intervals` hold in every pass that takes derivatives. In one that is larger than the frame they do not.
    are_quads_within_frame: bool,
    /// `None` for a value that is not a smooth function of the pixel coordinates.
    gradients: ValueMap<Option<Gradient>>,
    intervals: IntervalAnalysis,
}

impl DerivativeAnalyzer {
    /// Returns `sample` with a per-frame magnification test, and with its level if that is a per-frame value.
    fn annotate_sample(&mut self, ir: &mut Ir, sample: SampleOperands, uses_quad: bool) -> Option<SampleOperands> {
        let Op::Image(image) = ir[sample.texture].op else { return None };
        if !sample.sampler.uses_mips {
            return None;
        }
        match sample.level {
            Some(level) if ir.is_per_frame(level) => {
                let is_magnified = ir.build_math_with_constant(MathOp::LessEqual, level, MAX_MAGNIFIED_LEVEL);
                Some(SampleOperands { is_magnified: Some(is_magnified), ..sample })
            }
            Some(_) => None,
            None if uses_quad => self.annotate_implicit_level(ir, sample, image),
            // Without a quad, the unoptimized build reads the finest level.
            None => {
                let level = ir.build_float(0.0);
                Some(SampleOperands { level: Some(level), is_magnified: Some(ir.build_bool(true)), ..sample })
            }
        }
    }

    fn annotate_implicit_level(
        &mut self,
        ir: &mut Ir,
        sample: SampleOperands,
        image: ImageId,
    ) -> Option<SampleOperands> {
        let [u, v] = sample.uv;
        let gradients = [self.find_gradient(ir, u)?, self.find_gradient(ir, v)?];
        let squared_footprint = build_squared_footprint(ir, image, gradients);
        let is_level_per_frame = ir.is_per_frame(squared_footprint);
        if !is_level_per_frame && !self.are_quads_within_frame {
            return None;
        }
        let upper_bound = self.intervals.build_interval(ir, squared_footprint).high;
        let level = is_level_per_frame.then(|| build_mip_level(ir, squared_footprint));
        let is_magnified = ir.build_math_with_constant(MathOp::LessEqual, upper_bound, MAX_MAGNIFIED_SQUARED_FOOTPRINT);
        Some(SampleOperands { level, is_magnified: Some(is_magnified), ..sample })
    }

    /// Returns the gradient of `root`, if it is a smooth function of the pixel coordinates.
    fn find_gradient(&mut self, ir: &mut Ir, root: ValueId) -> Option<Gradient> {
        let is_leaf = |id| self.gradients.contains_key(id) || match_smooth_operation(ir, id).is_none();
        for id in ir.collect_post_order(&[root], is_leaf) {
            if !self.gradients.contains_key(id) {
                let gradient = self.build_gradient(ir, id);
                self.gradients.insert(id, gradient);
            }
        }
        self.gradients[root]
    }

    fn build_gradient(&self, ir: &mut Ir, id: ValueId) -> Option<Gradient> {
        let Some(op) = match_smooth_operation(ir, id) else { return ir.get_leaf_gradient(id) };
        let operands = ir[id].operands.clone();
        let gradients: SmallVec<[Gradient; 2]> =
            operands.iter().map(|&operand| self.gradients[operand]).collect::<Option<_>>()?;
        Some(ir.apply_chain_rule(op, id, &operands, &gradients))
    }
}

/// Returns the operation of `id` if it is a varying float that this transform differentiates.
fn match_smooth_operation(ir: &Ir, id: ValueId) -> Option<MathOp> {
    use MathOp::{Add, Cos, Div, Mul, Neg, Sin, Sub};
    match ir[id].op {
        _ if ir.is_per_frame(id) || ir[id].ty != ValueType::Float => None,
        Op::Math(op @ (Add | Sub | Neg | Mul | Div | Sin | Cos)) => Some(op),
        _ => None,
    }
}
