//! Everything that is drawn, and the geometry behind it.
//!
//! The canvas and the panels read the session and the graph view through shared references, and return the actions
//! that the user has requested. They own only transient state, such as a search query or the canvas's zoom.

pub mod canvas;
pub mod commands;
pub mod dialogs;
pub mod gallery;
pub mod graph_view;
pub mod layout;
pub mod metrics;
pub mod panels;
pub mod search;
pub mod theme;
pub mod widgets;
