//! Corrects the mip levels that the compiler derives, for a material that is not drawn at its `resolution`.
//!
//! A derived level is for one pixel of the effect. A screen pixel may cover many of those, as on a distant quad, so the
//! shader adds the difference, [`LEVEL_OFFSET`], before it clamps the level at 0.

use effuse_plan::Axis;

use crate::analysis::mip_level::build_unclamped_mip_level;
use crate::emit::dialect::{Dialect, Mutability};
use crate::ir::{Ir, SampleOperands, ValueId, ValueSet, ValueType};

/// The variable that holds log2 of the number of effect pixels across one screen pixel.
pub(super) const LEVEL_OFFSET: &str = "level_offset_";

/// Removes the clamp at 0 from the derived level of each sample that `roots` depend on, and returns the new levels.
pub(super) fn unclamp_derived_levels(ir: &mut Ir, roots: &mut [ValueId]) -> ValueSet {
    let mut levels = ValueSet::default();
    ir.rewrite_live_values(roots, |ir, id, operands| {
        let sample = SampleOperands::decode(ir[id].op, operands)?;
        let level = build_unclamped_mip_level(ir, sample.level?)?;
        levels.insert(level);
        Some(ir.build_sample(SampleOperands { level: Some(level), ..sample }))
    });
    levels
}

/// Returns the statement that declares [`LEVEL_OFFSET`] in a function that takes `pixel`.
pub(super) fn format_offset_declaration(dialect: Dialect) -> String {
    let prefix = dialect.get_declaration_prefix(ValueType::Float, Mutability::Immutable);
    let [x_step, y_step] = Axis::BOTH.map(|axis| format!("length({}(pixel))", dialect.get_derivative_function(axis)));
    format!("    {prefix} {LEVEL_OFFSET} = log2(max({x_step}, {y_step}));\n")
}
