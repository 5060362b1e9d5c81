//! An HTML page that executes a graph's plan with WebGPU.
//!
//! The page has two parts besides its markup. [`data`] is JSON: the serialized plans, their assets and the
//! [`controls`]. The script has the per-frame program of each plan as a function that [`program`] prints, and a fixed
//! runtime: `runtime/planner.mjs` turns a frame's inputs into commands, and `runtime/executor.mjs` runs them.

mod controls;
mod data;
mod program;

use self::data::PageData;
use super::embed::{MEDIA_SCRIPT, to_json};
use crate::assets::VideoConverter;
use crate::compile::inspect_graph;
use crate::error::Result;
use crate::graph::Graph;
use crate::options::{DeviceProfile, Options};

/// The parts of the script, in order of execution. They are concatenated into one module.
const SCRIPTS: [&str; 10] = [
    MEDIA_SCRIPT,
    program::MATH_SCRIPT,
    include_str!("runtime/planner.mjs"),
    include_str!("runtime/pass_resources.mjs"),
    include_str!("runtime/executor.mjs"),
    include_str!("runtime/player.mjs"),
    include_str!("device.js"),
    include_str!("images.js"),
    include_str!("controls.js"),
    include_str!("clock.js"),
];

pub(super) fn export_page(graph: &Graph, options: &Options, convert_video: VideoConverter) -> Result<String> {
    // Only compute shaders write buffers, and the page has only render passes.
    let options = options.clone().with_device(DeviceProfile { has_storage_buffers: false, ..DeviceProfile::default() });
    let default_compilation = inspect_graph(graph, &options).compilation?;
    let controls = controls::create_controls(graph, &options, &default_compilation);
    let variants = controls::list_variants(&controls);

    let mut data = PageData::new(graph, controls);
    let mut programs = String::new();
    for settings in variants {
        let mut options = options.clone();
        options.values.extend(settings.clone());
        // The page shows an error for settings that have no plan.
        if let Ok(compilation) = inspect_graph(graph, &options).compilation {
            programs += &format!("{},\n", program::print_program(&compilation.plan.program));
            data.add_variant(settings, compilation, convert_video)?;
        }
    }
    Ok(format_page(&to_json(&data)?, &programs))
}

/// `programs` has one function for each variant in `json`, each followed by a comma.
fn format_page(json: &str, programs: &str) -> String {
    let markup = include_str!("page.html");
    // A `<` occurs only inside a JSON string, where it can be escaped. Without one, nothing can end the element.
    let json = json.replace('<', "\\u003c");
    let script = concatenate_scripts();
    format!(
        r#"{markup}<script id="effect" type="application/json">{json}</script>
<script type="module">
const programs = [
{programs}];

{script}</script>
"#
    )
}

/// Joins [`SCRIPTS`] without their `import` lines, since they then share one scope.
fn concatenate_scripts() -> String {
    let mut module = String::new();
    for script in SCRIPTS {
        module.extend(script.split_inclusive('\n').filter(|line| !line.starts_with("import ")));
        module.push('\n');
    }
    module
}
