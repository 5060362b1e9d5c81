//! The node reference: a Markdown page for each category, and an image for each node.

use std::fmt::{self, Write};
use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use effuse::fs::{check_replaceable, write_atomically};
use effuse::library::Definition;
use effuse::media::Sink;
use effuse::{Catalog, Effect, Engine, Graph, Shot};

use super::format::{format_constraints, format_default, group_by_category};
use crate::console::create_engine;

const IMAGE_SIZE: [u32; 2] = [288, 162];
const INDEX_FILE_NAME: &str = "README.md";
const INDEX_HEADING: &str = "# Nodes\n\n";
const LEGEND: &str = "\
`effuse nodes --reference` writes these pages from the library. `effuse nodes NAME --example` prints the graph
behind an image. A range is where a slider ends, not a limit. Changing a choice or a *fixed* input compiles again,
and a *per frame* input must be the same all over the frame.";

/// Writes the reference of `definitions`, which are sorted by category, into `directory`.
pub fn write_reference(catalog: &Catalog, definitions: &[Arc<Definition>], directory: &Path) -> Result<()> {
    check_destination(definitions, directory)?;
    let engine = create_engine()?;
    let index_path = directory.join(INDEX_FILE_NAME);
    let mut index = format!("{INDEX_HEADING}{LEGEND}\n\n| Category | Nodes |\n|---|---|\n");
    // The index marks the directory as a reference, so that a run that fails can be repeated.
    if !index_path.exists() {
        std::fs::create_dir_all(directory)?;
        write_atomically(&index_path, index.as_bytes())?;
    }
    for (category, group) in group_by_category(definitions) {
        let mut page = format_page_heading(category);
        let mut links = Vec::new();
        for definition in group {
            let image_path = directory.join(get_image_path(definition));
            render_example(&engine, &catalog.create_example_graph(definition), &image_path)?;
            write_section(definition, &mut page)?;
            links.push(format!("[{0}]({category}.md#{0})", definition.name));
        }
        write_atomically(&directory.join(format!("{category}.md")), page.as_bytes())?;
        writeln!(index, "| [{category}]({category}.md) | {} |", links.join(", "))?;
    }
    Ok(write_atomically(&index_path, index.as_bytes())?)
}

/// Fails if writing would replace a file in `directory` that is not part of an earlier reference.
fn check_destination(definitions: &[Arc<Definition>], directory: &Path) -> Result<()> {
    let index_path = directory.join(INDEX_FILE_NAME);
    check_replaceable(&index_path, |index| index.starts_with(INDEX_HEADING) && index.contains("nodes --reference"))?;
    for definition in definitions {
        let page_path = directory.join(format!("{}.md", definition.category));
        check_replaceable(&page_path, |page| page.starts_with(&format_page_heading(&definition.category)))?;
        check_replaceable(&directory.join(get_image_path(definition)), |_| index_path.exists())?;
    }
    Ok(())
}

fn format_page_heading(category: &str) -> String {
    format!("# Nodes: {category}\n")
}

/// Returns a path that is relative to the reference's directory.
fn get_image_path(definition: &Definition) -> String {
    format!("pictures/{}.jpg", definition.name)
}

fn render_example(engine: &Engine, graph: &Graph, path: &Path) -> Result<()> {
    let shot = Shot::still(IMAGE_SIZE, graph.preview.get_time());
    let image = Effect::new(engine, graph)?.image(shot.size, shot.time)?;
    Ok(Sink::new(path, &shot)?.write(0, image.into())?)
}

fn write_section(definition: &Definition, page: &mut String) -> fmt::Result {
    writeln!(page, "\n## {}\n\n![]({})\n\n{}\n", definition.name, get_image_path(definition), definition.help)?;
    writeln!(page, "| Port | Type | Default | Values | |\n|---|---|---|---|---|")?;
    for port in &definition.inputs {
        let default = format_default(port).map(|default| format!("`{default}`")).unwrap_or_default();
        let constraints = format_constraints(port);
        writeln!(page, "| `{}` | {} | {default} | {constraints} | {} |", port.name, port.ty, escape_cell(&port.help))?;
    }
    for output in &definition.outputs {
        writeln!(page, "| → `{}` | {} | | | {} |", output.name, output.ty, escape_cell(&output.help))?;
    }
    Ok(())
}

fn escape_cell(text: &str) -> String {
    text.replace('|', "\\|")
}
