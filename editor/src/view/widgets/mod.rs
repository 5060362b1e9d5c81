//! Editors for values, shared by the canvas and the inspector.
//!
//! An editor draws the current value, and returns the new one in a frame in which the user changes it.

mod color;
mod control_points;
mod curve;
mod gradient;
mod number;
mod popup;
mod text;
mod value;

pub use self::popup::EditorSize;
pub use self::text::{LineMode, select_text, show_text_field};
pub use self::value::{ValueEditor, show_input_editor};
