//! Editing the title of a node or a frame on the canvas.

use effuse::graph::NodeGroup;
use egui::{FontId, Key, Rect, Ui};

use crate::model::action::Action;
use crate::view::widgets::select_text;

/// The owner of a title.
#[derive(Clone, Debug, PartialEq)]
pub enum TitleTarget {
    Node(String),
    Frame(NodeGroup),
}

/// The text field that replaces one title while it is being edited.
#[derive(Debug, Default)]
pub struct TitleEditor {
    target: Option<TitleTarget>,
    text: String,
}

impl TitleEditor {
    pub fn begin_edit(&mut self, target: TitleTarget) {
        self.text = match &target {
            TitleTarget::Node(name) => name.clone(),
            TitleTarget::Frame(frame) => frame.title.clone(),
        };
        self.target = Some(target);
    }

    pub fn is_editing_node(&self, name: &str) -> bool {
        matches!(&self.target, Some(TitleTarget::Node(target)) if target == name)
    }

    pub fn is_editing_frame(&self, frame: &NodeGroup) -> bool {
        matches!(&self.target, Some(TitleTarget::Frame(target)) if target == frame)
    }

    /// Shows the field in `rect`. Returns the rename when the field loses focus, unless Escape was pressed.
    pub fn show_field(&mut self, ui: &mut Ui, rect: Rect, font_size: f32) -> Option<Action> {
        let id = egui::Id::new("title");
        let field =
            ui.place(rect, egui::TextEdit::singleline(&mut self.text).id(id).font(FontId::proportional(font_size)));
        if field.lost_focus() {
            let action = self.finish_edit();
            let is_canceled = ui.input(|input| input.key_pressed(Key::Escape));
            return if is_canceled { None } else { action };
        }
        if !field.has_focus() {
            field.request_focus();
            select_text(ui.ctx(), id, &self.text, 0..self.text.len());
        }
        None
    }

    fn finish_edit(&mut self) -> Option<Action> {
        let text = std::mem::take(&mut self.text);
        Some(match self.target.take()? {
            TitleTarget::Node(old_name) => Action::RenameNode { old_name, new_name: text },
            TitleTarget::Frame(frame) => Action::RenameFrame { frame, title: text },
        })
    }
}
