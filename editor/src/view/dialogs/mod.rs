//! Modal dialogs, and the forms in them.

mod export_form;
mod path_field;
mod prompts;

pub use self::export_form::ExportForm;
pub use self::path_field::PathField;
pub use self::prompts::{
    Confirmation, RecoveryAnswer, UnsavedChangesAnswer, show_error_dialog, show_form_dialog, show_recovery_dialog,
    show_stop_export_dialog, show_unsaved_changes_dialog,
};
