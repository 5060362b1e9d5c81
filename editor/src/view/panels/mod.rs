//! The panels around the canvas.

pub mod breadcrumbs;
pub mod inspector;
pub mod library;
pub mod passes;
pub mod preview;
pub mod problems;
pub mod timeline;
