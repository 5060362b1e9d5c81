//! The state that the user edits. It contains no geometry and draws nothing.
//!
//! A [`Document`](document::Document) is a graph with its undo history. A [`Session`](session::Session) adds the open
//! subgraph, the selection and the compiler's results. An [`Action`](action::Action) requests a change to either.

pub mod action;
pub mod definitions;
pub mod document;
pub mod error;
pub mod scope;
pub mod session;
pub mod socket;
