//! The visual editor of Effuse.
//!
//! Data flows in one direction. In each frame the panels draw the model through shared references and return actions,
//! the actions are applied once after drawing, and the resulting graph is sent to the render threads.
//!
//! Each module depends only on those above it:
//!
//! | Module | Contents |
//! |---|---|
//! | `platform` | Threads, stored state, file dialogs and file watching |
//! | `model` | The [`Document`], the session around it, and the actions that change them |
//! | `render` | Compilation and rendering, off the UI thread |
//! | `view` | The graph view derived from the model, its layout, and everything that is drawn |
//! | `app` | The [`Editor`], which connects the other modules and applies actions |

mod app;
mod model;
mod platform;
mod render;
mod view;

pub use app::{Editor, tidy_file};
pub use model::document::Document;
pub use render::{DeviceSharing, RenderContext, create_wgpu_configuration};
