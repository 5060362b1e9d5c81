//! The compiled plan: each pass with its time and its WGSL.

use std::collections::BTreeSet;

use effuse::plan::{Pass, PassId};
use egui::{Atom, AtomExt, Label, RichText, ScrollArea, TextStyle, Ui, vec2};

use crate::render::PassReport;
use crate::view::theme;

/// The state of the passes panel.
#[derive(Debug, Default)]
pub struct PassList {
    report: Option<PassReport>,
    /// For each pass, the paths of its nodes and of the subgraph nodes that enclose them.
    pass_nodes: Vec<BTreeSet<String>>,
    /// `None` until there is a report.
    selected_pass: Option<PassId>,
    /// The WGSL of the selected pass. It is generated when it is first shown.
    source_lines: Option<Vec<String>>,
}

impl PassList {
    /// Replaces the plan, and selects its last pass that is not a fallback.
    pub fn set_report(&mut self, report: PassReport) {
        let passes = &report.plan.passes;
        self.pass_nodes = passes.iter().map(collect_node_paths).collect();
        self.selected_pass = passes.iter_indices().rfind(|&id| !passes[id].is_fallback);
        self.source_lines = None;
        self.report = Some(report);
    }

    pub fn get_pass_nodes(&self) -> &[BTreeSet<String>] {
        &self.pass_nodes
    }

    pub fn show(&mut self, ui: &mut Ui) {
        let Some(report) = &self.report else {
            ui.weak("Nothing has compiled yet.");
            return;
        };
        ScrollArea::vertical().id_salt("passes").max_height(ui.available_height() * 0.45).show(ui, |ui| {
            for id in report.plan.passes.iter_indices() {
                if show_pass_button(ui, report, id, Some(id) == self.selected_pass).clicked() {
                    self.selected_pass = Some(id);
                    self.source_lines = None;
                }
            }
        });
        let Some(selected_pass) = self.selected_pass else { return };
        let pass = &report.plan.passes[selected_pass];
        let lines = self.source_lines.get_or_insert_with(|| pass.to_wgsl().lines().map(str::to_owned).collect());
        ui.horizontal(|ui| {
            if ui.button("Copy WGSL").clicked() {
                ui.ctx().copy_text(lines.join("\n"));
            }
            let target = RichText::new(format!("Writes {}", report.plan.describe_target(pass))).weak();
            ui.add(Label::new(target).truncate());
        });
        show_source(ui, lines);
    }
}

/// Returns the node paths of `pass` and all of their prefixes. A fallback pass has none, so that it adds no tags.
fn collect_node_paths(pass: &Pass) -> BTreeSet<String> {
    let mut paths = BTreeSet::new();
    if pass.is_fallback {
        return paths;
    }
    for path in &pass.nodes {
        for (separator_offset, _) in path.match_indices('/') {
            paths.insert(path[..separator_offset].to_owned());
        }
        paths.insert(path.clone());
    }
    paths
}

fn show_pass_button(ui: &mut Ui, report: &PassReport, id: PassId, is_selected: bool) -> egui::Response {
    let pass = &report.plan.passes[id];
    let index = id.to_index();
    let time = match report.times.get(index) {
        Some(Some(duration)) => format!("{:.2} ms", duration.as_secs_f64() * 1e3),
        Some(None) => "skipped".to_owned(),
        None => "…".to_owned(),
    };
    let tag = RichText::new(format!(" {} ", index + 1))
        .background_color(theme::get_pass_color(index))
        .color(theme::BACKGROUND);
    let time = RichText::new(format!("{time:>9}")).monospace();
    let atoms = (tag, time, pass.reason.as_str().atom_shrink(true), Atom::grow());
    let button = egui::Button::selectable(is_selected, atoms).truncate().min_size(vec2(ui.available_width(), 0.0));
    ui.add(button).on_hover_text(format!("{}\n\nNodes: {}", pass.reason, pass.nodes.join(", ")))
}

/// Lays out only the visible `lines`.
fn show_source(ui: &mut Ui, lines: &[String]) {
    egui::Frame::NONE.fill(theme::BACKGROUND).inner_margin(6).corner_radius(4).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        let line_height = ui.text_style_height(&TextStyle::Monospace);
        ScrollArea::both().auto_shrink(false).show_rows(ui, line_height, lines.len(), |ui, visible_range| {
            for line in &lines[visible_range] {
                ui.add(Label::new(RichText::new(line).monospace()).extend());
            }
        });
    });
}
