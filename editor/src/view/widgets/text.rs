//! Text fields that commit their text when editing ends.

use std::ops::Range;

use egui::text::{CCursor, CCursorRange};
use egui::{Key, KeyboardShortcut, Modifiers, TextEdit, Ui};

/// Whether a text field accepts line breaks.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LineMode {
    Single,
    /// Shift+Enter inserts a line break.
    Multiple,
}

/// Shows a field for `current_text`, which `configure` can style.
///
/// Returns the new text when Enter is pressed or the field loses focus, unless it is unchanged or Escape was pressed.
pub fn show_text_field(
    ui: &mut Ui,
    id_salt: &str,
    current_text: &str,
    line_mode: LineMode,
    configure: impl FnOnce(TextEdit) -> TextEdit,
) -> Option<String> {
    let id = ui.id().with(id_salt);
    let draft_id = id.with("draft");
    let draft = ui.data(|data| data.get_temp::<String>(draft_id));
    let was_editing = draft.is_some();
    let mut text = draft.unwrap_or_else(|| current_text.to_owned());

    let field = match line_mode {
        LineMode::Single => TextEdit::singleline(&mut text),
        LineMode::Multiple => TextEdit::multiline(&mut text)
            .desired_rows(1)
            .return_key(KeyboardShortcut::new(Modifiers::SHIFT, Key::Enter)),
    };
    let response = ui.add(configure(field.id(id).desired_width(ui.available_width() - 8.0)));
    let is_submitted = ui.input(|input| input.key_pressed(Key::Enter) && !input.modifiers.shift);
    if response.has_focus() && !is_submitted {
        ui.data_mut(|data| data.insert_temp(draft_id, text));
        return None;
    }

    response.surrender_focus();
    ui.data_mut(|data| data.remove::<String>(draft_id));
    let is_canceled = ui.input(|input| input.key_pressed(Key::Escape));
    if was_editing && !is_canceled && text != current_text { Some(text) } else { None }
}

/// Selects `byte_range` of `text` in the text field `id`.
pub fn select_text(ctx: &egui::Context, id: egui::Id, text: &str, byte_range: Range<usize>) {
    let create_cursor = |byte_offset: usize| CCursor::new(text[..byte_offset].chars().count());
    let selection = CCursorRange::two(create_cursor(byte_range.start), create_cursor(byte_range.end));
    let mut state = TextEdit::load_state(ctx, id).unwrap_or_default();
    state.cursor.set_char_range(Some(selection));
    state.store(ctx, id);
}
