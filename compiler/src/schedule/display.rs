//! The textual form of passes, for IR dumps.
//!
//! The per-frame values come first. Each pass then lists all values that it computes, and refers to the result of an
//! earlier pass by that pass's name.

use effuse_plan::PassId;

use super::passes::PassDescriptor;
use super::textures::Schedule;
use crate::ir::display::{IrPrinter, NodeNames};
use crate::ir::{Ir, ValueId};

/// Formats passes that have no textures yet.
pub(crate) fn format_passes(ir: &Ir, passes: &[PassDescriptor], node_names: NodeNames) -> String {
    let mut printer = IrPrinter::new(ir, node_names);
    print_per_frame_values(&mut printer, ir, passes.iter().flat_map(PassDescriptor::collect_roots));
    for (index, pass) in passes.iter().enumerate() {
        print_pass(&mut printer, ir, PassId::from_index(index), pass);
    }
    printer.into_text()
}

/// Formats the passes of `schedule` with their costs and textures.
pub(crate) fn format_schedule(ir: &Ir, schedule: &Schedule, node_names: NodeNames) -> String {
    let mut printer = IrPrinter::new(ir, node_names);
    let pass_roots = schedule.passes.iter().flat_map(|pass| pass.descriptor.collect_roots());
    let texture_sizes = schedule.textures.iter().flat_map(|texture| texture.size);
    print_per_frame_values(&mut printer, ir, pass_roots.chain(texture_sizes));
    for (id, texture) in schedule.textures.iter_indexed() {
        let size = printer.format_list(&texture.size);
        let line = format!("texture{id}: {} {} size={size}", texture.lifetime.get_name(), texture.format.get_name());
        printer.print_line(0, &line);
    }
    for (id, pass) in schedule.passes.iter_indexed() {
        print_pass(&mut printer, ir, id, &pass.descriptor);
        if let Some(texture) = pass.target {
            printer.print_line(1, &format!("target texture{texture}"));
        }
        printer.print_line(1, &format!("cost {}", pass.cost));
    }
    printer.into_text()
}

/// Prints the per-frame values that `roots` reach without passing through the content of a render target.
fn print_per_frame_values(printer: &mut IrPrinter, ir: &Ir, roots: impl Iterator<Item = ValueId>) {
    let roots: Vec<ValueId> = roots.collect();
    let mut inputs = ir.collect_post_order(&roots, |id| ir[id].op.is_render_target() || ir.is_per_frame(id));
    inputs.retain(|&id| ir.is_per_frame(id));
    printer.print_line(0, "per_frame");
    printer.print_values(&ir.collect_live_values(&inputs), 1);
}

fn print_pass(printer: &mut IrPrinter, ir: &Ir, id: PassId, pass: &PassDescriptor) {
    let mut heading = format!("pass{id}: {} size={}", pass.kind.get_name(), printer.format_list(&pass.size));
    if let Some(condition) = pass.condition {
        heading += &format!(" if={}", printer.format_reference(condition));
    }
    if pass.is_fallback {
        heading += " fallback";
    } else if let Some(target) = pass.target {
        printer.set_name(target, format!("pass{id}"));
    }
    printer.print_line(0, &heading);

    let mut values = ir.collect_pass_values(&pass.collect_results());
    values.retain(|&value| !ir.is_per_frame(value) && !ir[value].op.is_render_target());
    printer.print_values(&values, 1);

    printer.print_line(1, &format!("color {}", printer.format_list(&pass.color)));
    for draw in &pass.draws {
        let position = printer.format_list(&draw.clip_position);
        printer.print_line(1, &format!("draw position={position} color={}", printer.format_list(&draw.color)));
    }
    if let Some(fast_path) = &pass.fast_path {
        let condition = printer.format_reference(fast_path.is_fast_tile);
        printer.print_line(1, &format!("fast_path if={condition} color={}", printer.format_list(&fast_path.color)));
    }
}
