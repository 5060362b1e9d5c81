//! The modal dialogs. Each is shown in every frame until it returns an answer.

use egui::{Key, Ui, vec2};

/// The answer to a dialog with two buttons.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Confirmation {
    Accept,
    Cancel,
}

/// What to do with unsaved changes before their document is closed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum UnsavedChangesAnswer {
    Save,
    Discard,
    Cancel,
}

/// What to do with the backup of an editor that was killed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum RecoveryAnswer {
    Recover,
    Discard,
    Postpone,
}

/// Shows `show_form` above the buttons `accept_text` and "Cancel".
pub fn show_form_dialog(
    ctx: &egui::Context,
    title: &str,
    accept_text: &str,
    show_form: impl FnOnce(&mut Ui),
) -> Option<Confirmation> {
    show_modal(ctx, title, &[(accept_text, Confirmation::Accept), ("Cancel", Confirmation::Cancel)], show_form)
}

pub fn show_unsaved_changes_dialog(ctx: &egui::Context, document_name: &str) -> Option<UnsavedChangesAnswer> {
    let buttons = [
        ("Save", UnsavedChangesAnswer::Save),
        ("Discard", UnsavedChangesAnswer::Discard),
        ("Cancel", UnsavedChangesAnswer::Cancel),
    ];
    show_modal(ctx, &format!("Save the changes to {document_name}?"), &buttons, |_| {})
}

pub fn show_stop_export_dialog(ctx: &egui::Context) -> Option<Confirmation> {
    let buttons = [("Stop it", Confirmation::Accept), ("Let it finish", Confirmation::Cancel)];
    show_modal(ctx, "An export is still running", &buttons, |_| {})
}

pub fn show_recovery_dialog(ctx: &egui::Context, document_name: &str) -> Option<RecoveryAnswer> {
    let buttons = [
        ("Recover", RecoveryAnswer::Recover),
        ("Discard", RecoveryAnswer::Discard),
        ("Not now", RecoveryAnswer::Postpone),
    ];
    show_modal(ctx, "Recover unsaved work?", &buttons, |ui| {
        ui.label(format!("The editor exited while {document_name} had unsaved changes."));
    })
}

/// Returns whether the user has closed the dialog.
pub fn show_error_dialog(ctx: &egui::Context, message: &str) -> bool {
    let answer = show_modal(ctx, "Error", &[("Close", ())], |ui| {
        egui::ScrollArea::both().max_height(360.0).show(ui, |ui| ui.monospace(message));
    });
    answer.is_some()
}

/// Returns the answer of the clicked button. Enter selects the first of `buttons`, and Escape the last.
fn show_modal<Answer: Copy>(
    ctx: &egui::Context,
    title: &str,
    buttons: &[(&str, Answer)],
    add_contents: impl FnOnce(&mut Ui),
) -> Option<Answer> {
    let mut chosen_button = None;
    let frame = egui::Frame::popup(&ctx.global_style()).inner_margin(18);
    egui::Modal::new("dialog".into()).frame(frame).show(ctx, |ui| {
        ui.set_width(520.0);
        ui.spacing_mut().item_spacing.y = 9.0;
        ui.heading(title);
        add_contents(ui);
        ui.add_space(4.0);
        ui.horizontal(|ui| {
            for (index, button @ (text, _)) in buttons.iter().enumerate() {
                if ui.add(egui::Button::new(*text).selected(index == 0).min_size(vec2(84.0, 26.0))).clicked() {
                    chosen_button = Some(button);
                }
            }
        });
    });
    if ctx.input(|input| input.key_pressed(Key::Enter)) {
        chosen_button = chosen_button.or(buttons.first());
    } else if ctx.input(|input| input.key_pressed(Key::Escape)) {
        chosen_button = chosen_button.or(buttons.last());
    }
    chosen_button.map(|&(_, answer)| answer)
}
