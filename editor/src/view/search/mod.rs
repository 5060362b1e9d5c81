//! Finding node types by name, for the search popup and the library panel.

mod entry;
mod popup;
mod ranking;

pub use self::entry::{DraggedNodeType, show_node_entry};
pub use self::popup::SearchPopup;
pub use self::ranking::find_matching_definitions;
