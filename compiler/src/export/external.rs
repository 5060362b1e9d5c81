//! Decides which of a graph's files an export may embed, so that someone else's graph cannot publish the user's files.

use std::path::{Component, Path, PathBuf};

use super::format::Format;
use crate::assets::get_extension;
use crate::compile::compile;
use crate::diagnostic::{Diagnostic, DiagnosticCode};
use crate::edit::get_param_port;
use crate::error::{Error, Result};
use crate::graph::Graph;
use crate::options::Options;

/// Returns the real paths of the files outside the graph's directory that an export to `format` would embed, except
/// those that `options.values` names. It fails if the graph does not compile.
pub fn find_external_files(graph: &Graph, format: Format, options: &Options) -> Result<Vec<PathBuf>> {
    let allowed_paths = list_implicitly_allowed_paths(graph, options)?;
    let mut external_files = Vec::new();
    for path in list_embedded_files(graph, format, options)? {
        let real_path = resolve_links(&path);
        if !is_installed(graph, options, &path) && !is_under_any(&real_path, &allowed_paths) {
            external_files.push(real_path);
        }
    }
    external_files.sort();
    external_files.dedup();
    Ok(external_files)
}

/// Fails with one diagnostic for each external file that is not under one of `allowed_paths`.
pub(super) fn check_external_files(
    graph: &Graph,
    format: Format,
    options: &Options,
    allowed_paths: &[PathBuf],
) -> Result<()> {
    let allowed_paths: Vec<PathBuf> = allowed_paths.iter().map(|path| resolve_links(path)).collect();
    let mut diagnostics = Vec::new();
    for file in find_external_files(graph, format, options)? {
        if !is_under_any(&file, &allowed_paths) {
            let message = format!("the export would embed {}, which is outside the graph's directory", file.display());
            let directory = file.parent().unwrap_or(&file).display();
            let help = format!("if that file may be published, pass `--allow-directory {directory}`");
            diagnostics.push(Diagnostic::new(DiagnosticCode::ExternalFile, message).with_help(help));
        }
    }
    if diagnostics.is_empty() { Ok(()) } else { Err(Error::Graph(diagnostics)) }
}

fn is_under_any(path: &Path, ancestors: &[PathBuf]) -> bool {
    ancestors.iter().any(|ancestor| path.starts_with(ancestor))
}

/// Every format embeds the code of subgraphs and node files, and some also embed the other files.
fn list_embedded_files(graph: &Graph, format: Format, options: &Options) -> Result<Vec<PathBuf>> {
    let mut files = compile(graph, options)?.files;
    if !format.embeds_assets() {
        files.retain(|path| matches!(get_extension(path).as_str(), "json" | "wgsl"));
    }
    Ok(files)
}

/// Returns the graph's directory, the files that `options.values` names, and the buffers beside a model that it names.
fn list_implicitly_allowed_paths(graph: &Graph, options: &Options) -> Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    if !graph.origin.is_shipped() {
        paths.push(resolve_parent(&graph.origin.path));
    }
    for (name, value) in &options.values {
        let ty = get_param_port(graph, name)?.ty;
        if ty.is_file()
            && let Some(written_path) = value.as_str()
        {
            let path = graph.origin.resolve_path(written_path);
            paths.push(resolve_links(&path));
            #[cfg(feature = "decoders")]
            if ty == crate::graph::Type::Model {
                paths.extend(list_adjacent_model_files(graph, path));
            }
        }
    }
    Ok(paths)
}

/// Returns the files that the model at `path` refers to, in or below its own directory.
#[cfg(feature = "decoders")]
fn list_adjacent_model_files(graph: &Graph, path: PathBuf) -> Vec<PathBuf> {
    let directory = resolve_parent(&path);
    let model = crate::assets::Asset { path, origin: graph.origin.clone() };
    let model_files = model.list_model_files();
    model_files.iter().map(|file| resolve_links(file)).filter(|file| file.starts_with(&directory)).collect()
}

/// Returns whether `path` is a shipped file, or a node file of the catalog.
fn is_installed(graph: &Graph, options: &Options, path: &Path) -> bool {
    options.advanced.catalog.list_files().any(|file| file == path)
        || graph.origin.with_path(path.to_owned()).is_shipped()
}

fn resolve_parent(path: &Path) -> PathBuf {
    resolve_links(path.parent().unwrap_or(Path::new("")))
}

/// Returns `path` as an absolute path with no symbolic link and no `..`.
///
/// Its last components need not exist on disk, since a host may serve a graph's files from elsewhere.
fn resolve_links(path: &Path) -> PathBuf {
    let path = Path::new(".").join(path);
    for ancestor in path.ancestors() {
        let Ok(mut resolved_path) = ancestor.canonicalize() else { continue };
        for component in path.components().skip(ancestor.components().count()) {
            if component == Component::ParentDir {
                resolved_path.pop();
            } else {
                resolved_path.push(component);
            }
        }
        return resolved_path;
    }
    path
}
