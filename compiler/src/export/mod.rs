//! Exports a graph as one file for another engine.
//!
//! The web page executes the compiled plan. Every other [`Format`] is a material: the functions of one pass, printed in
//! the engine's shading language and wrapped in the declarations that the engine expects.

mod embed;
mod external;
mod format;
mod material;
mod web;

use std::path::PathBuf;

pub use self::external::find_external_files;
pub use self::format::Format;
use crate::assets::VideoConverter;
use crate::diagnostic::{Diagnostic, DiagnosticCode};
use crate::edit::check_param_value;
use crate::error::{Error, Result};
use crate::graph::Graph;
use crate::options::Options;

/// How an export accesses the files that it embeds.
#[derive(Clone, Copy, Debug)]
pub struct FileAccess<'a> {
    /// The files outside the graph's directory that may be embedded, and the directories whose files may.
    pub allowed_paths: &'a [PathBuf],
    /// Converts a video, which needs ffmpeg.
    pub convert_video: VideoConverter,
}

/// Returns the text of one file. The error for a graph that `format` cannot express names the formats that can.
pub fn export(graph: &Graph, format: Format, options: &Options, access: &FileAccess) -> Result<String> {
    for (name, value) in &options.values {
        check_param_value(graph, name, value)?;
    }
    // This compiles the graph, so the diagnostics after it are particular to `format`.
    external::check_external_files(graph, format, options, access.allowed_paths)?;
    let result = match material::find_exporter(format) {
        Some(exporter) => material::export_material(graph, options, exporter, access.convert_video),
        None => web::export_page(graph, options, access.convert_video),
    };
    match result {
        Err(Error::Graph(mut diagnostics)) => {
            suggest_other_formats(&mut diagnostics, graph, format, options);
            Err(Error::Graph(diagnostics))
        }
        result => result,
    }
}

/// Adds `format` to the message of each of `diagnostics`, and the formats that can express `graph` as its help.
fn suggest_other_formats(diagnostics: &mut [Diagnostic], graph: &Graph, format: Format, options: &Options) {
    let mut supported_names = Vec::new();
    for candidate in Format::ALL {
        let exporter = material::find_exporter(candidate);
        if exporter.is_none_or(|exporter| material::compile_for_target(graph, options, exporter).is_ok()) {
            supported_names.push(candidate.as_str());
        }
    }
    for diagnostic in diagnostics.iter_mut().filter(|diagnostic| diagnostic.code != DiagnosticCode::Internal) {
        diagnostic.message = format!("`{format}` cannot express this: {}", diagnostic.message);
        diagnostic.remedy = Some(format!("export to `{}`", supported_names.join("`, `")));
    }
}

/// Returns the name under which an export shows `graph`: the stem of its file.
fn get_effect_name(graph: &Graph) -> String {
    match graph.origin.path.file_stem() {
        Some(stem) => stem.to_string_lossy().into_owned(),
        None => "effect".into(),
    }
}
