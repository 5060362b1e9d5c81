//! The editor, driven through its real widgets without a window.

mod canvas;
mod driver;
mod export;
mod files;
mod history;
mod images;
mod preview;
mod reload;
#[path = "../../../editor/examples/responsiveness/window.rs"]
mod window;

use serde_json::{Value, json};

/// Returns a graph without a layout, in which `noise` is wired to `soft`, and `soft` to `dark`.
fn create_sample_graph() -> Value {
    json!({
        "effuse": 1,
        "preview": { "size": [64, 36] },
        "nodes": {
            "noise": { "type": "voronoi" },
            "soft": { "type": "multiply", "a": "@noise", "b": 0.2 },
            "dark": { "type": "vignette", "input": "@soft" },
        },
        "output": "@dark",
    })
}
