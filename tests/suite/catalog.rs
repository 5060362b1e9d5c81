//! A host extends the node catalog, reloads it, and shares its parsed files between compilations.

use std::error::Error as _;
use std::io::{self, ErrorKind};
use std::path::Path;
use std::sync::Arc;

use effuse::library::{Definition, Library};
use effuse::{Catalog, Error, Graph, Options, Origin, compile};
use serde_json::json;

use crate::support::{Frame, TempDirectory, assert_contains_all, assert_near, parse_graph};

/// Returns the source of a node that multiplies its input `x` by `factor`.
fn format_scale_node(factor: f64) -> String {
    format!(
        "/// Scales a number.\n///\n/// - x = 0.5: The number.\nfn main(x: f32) -> f32 {{ return {factor:?} * x; }}"
    )
}

fn create_single_node_graph(kind: &str) -> Graph {
    parse_graph(json!({ "nodes": { "out": { "type": kind } } }))
}

#[track_caller]
fn assert_renders_value(graph: &Graph, catalog: &Catalog, expected: f64) {
    let options = Options::from_catalog(catalog.clone());
    let frame = Frame::render_with_options(graph, options, [1, 1], 0.0).unwrap();
    assert_near(frame.get_pixel(0, 0), &[expected], 1e-6);
}

#[track_caller]
fn get_compile_error(graph: &Graph, catalog: &Catalog) -> String {
    compile(graph, &Options::from_catalog(catalog.clone())).unwrap_err().to_string()
}

/// Resolves `kind` as a new compilation of `graph` does.
#[track_caller]
fn load_definition(catalog: &Catalog, kind: &str, graph: &Graph) -> Arc<Definition> {
    Library::new(catalog).load_definition(kind, graph).unwrap()
}

#[test]
fn host_node_renders_and_stays_out_of_other_catalogs() {
    let original = Catalog::builtin();
    let mut catalog = original.clone();
    catalog.add_node("scale", &format_scale_node(0.25)).unwrap();

    let graph = create_single_node_graph("scale");
    assert_renders_value(&graph, &catalog, 0.125);
    assert_eq!(catalog.list_definitions().count(), original.list_definitions().count() + 1);
    assert_contains_all(&catalog.build_schema().unwrap().to_string(), &["Scales a number."]);
    assert_contains_all(&get_compile_error(&graph, &original), &["there is no node type `scale`"]);
    assert_ne!(catalog, original);
}

#[test]
fn invalid_host_node_is_rejected_and_leaves_the_catalog_unchanged() {
    let mut catalog = Catalog::builtin();
    let error = catalog.add_node("blur", "fn main() -> f32 {\n    return missing;\n}").unwrap_err();
    assert_contains_all(&error.to_string(), &["blur.wgsl:2", "missing"]);
    for name in ["", "#scale", "scale.wgsl"] {
        assert!(matches!(catalog.add_node(name, &format_scale_node(1.0)), Err(Error::Argument(_))), "`{name}`");
    }
    assert_eq!(catalog, Catalog::builtin());
}

#[test]
fn missing_directory_is_an_error_with_its_cause() {
    let error = Catalog::builtin().add_directory(TempDirectory::new().get_path("missing")).unwrap_err();
    let cause = error.source().and_then(|source| source.downcast_ref::<io::Error>());
    assert_eq!(cause.map(io::Error::kind), Some(ErrorKind::NotFound));
}

#[test]
fn reload_sees_changed_added_and_removed_files() {
    let directory = TempDirectory::new();
    let changed_path = directory.write_file("nodes/changed.wgsl", format_scale_node(0.25));
    let removed_path = directory.write_file("nodes/removed.wgsl", format_scale_node(1.0));
    let mut catalog = Catalog::builtin();
    catalog.add_node("hosted", &format_scale_node(2.0)).unwrap();
    catalog.add_directory(directory.get_path("nodes")).unwrap();
    let before_reload = catalog.clone();

    directory.write_file("nodes/changed.wgsl", format_scale_node(0.5));
    let added_path = directory.write_file("nodes/color/added.wgsl", format_scale_node(1.5));
    std::fs::remove_file(removed_path).unwrap();
    catalog.reload();

    for (kind, expected) in [("changed", 0.25), ("added", 0.75), ("hosted", 1.0)] {
        assert_renders_value(&create_single_node_graph(kind), &catalog, expected);
    }
    assert_contains_all(&get_compile_error(&create_single_node_graph("removed"), &catalog), &["no node type"]);
    assert_eq!(catalog.get_definition("added").unwrap().category, "color");
    assert_eq!(catalog.list_files().collect::<Vec<_>>(), [&added_path, &changed_path]);
    assert_renders_value(&create_single_node_graph("changed"), &before_reload, 0.125);
}

#[test]
fn builtin_and_unchanged_nodes_are_parsed_once() {
    let directory = TempDirectory::new();
    directory.write_file("nodes/scale.wgsl", format_scale_node(1.0));
    let mut catalog = Catalog::builtin();
    catalog.add_directory(directory.get_path("nodes")).unwrap();
    let scale = catalog.get_definition("scale").unwrap();

    catalog.reload();
    assert!(Arc::ptr_eq(&catalog.get_definition("scale").unwrap(), &scale));
    let other_thread = std::thread::spawn(move || catalog.get_definition("blur").unwrap());
    assert!(Arc::ptr_eq(&other_thread.join().unwrap(), &Catalog::builtin().get_definition("blur").unwrap()));
}

#[test]
fn shared_directory_extends_the_prelude() {
    let directory = TempDirectory::new();
    directory
        .write_file("nodes/shared/own.wgsl", "  const EIGHTH = 0.125; fn\nget_eighth() -> f32 {\nreturn EIGHTH;\n}");
    directory.write_file("nodes/eighth.wgsl", "fn main() -> f32 { return get_eighth(); }");
    let mut catalog = Catalog::builtin();
    catalog.add_directory(directory.get_path("nodes")).unwrap();
    assert_renders_value(&create_single_node_graph("eighth"), &catalog, 0.125);
}

#[test]
fn loop_in_a_replaced_shared_function_has_an_iteration_limit_in_a_builtin_node() {
    let directory = TempDirectory::new();
    let ramp = "fn ramp(low: f32, high: f32, x: f32) -> f32 { var y = x; while y < high { y *= 2.0; } return y; }";
    directory.write_file("nodes/shared/own.wgsl", ramp);
    let mut catalog = Catalog::builtin();
    catalog.add_directory(directory.get_path("nodes")).unwrap();
    let nodes = json!({ "uv": { "type": "uv" }, "out": { "type": "remap", "x": "@uv.x", "clamp": true } });
    let plan = compile(&parse_graph(json!({ "nodes": nodes })), &Options::from_catalog(catalog)).unwrap();
    assert!(plan.passes.iter().any(|pass| pass.has_user_loops()));
}

#[test]
fn shared_function_with_the_name_but_not_the_signature_of_an_intrinsic_is_an_error() {
    let directory = TempDirectory::new();
    directory.write_file("nodes/shared/own.wgsl", "fn is_given() -> bool { return false; }");
    directory.write_file("nodes/given.wgsl", "fn main() -> bool { return is_given(); }");
    let mut catalog = Catalog::builtin();
    catalog.add_directory(directory.get_path("nodes")).unwrap();
    let error = get_compile_error(&create_single_node_graph("given"), &catalog);
    assert_contains_all(&error, &["given.wgsl", "signature of the intrinsic `is_given`"]);
}

#[test]
fn file_is_parsed_again_only_when_its_text_changes() {
    let directory = TempDirectory::new();
    let graph = Graph::load(directory.write_graph("main.json", json!({ "nodes": {} }))).unwrap();
    let catalog = Catalog::builtin();
    let format_subgraph = |help: &str| json!({ "effuse": 1, "help": help, "output": 1 }).to_string();
    let format_node = |help: &str| format!("/// {help}\nfn main() -> f32 {{ return 1.0; }}");
    for (name, old_text, new_text) in [
        ("part.json", format_subgraph("Old."), format_subgraph("New.")),
        ("node.wgsl", format_node("Old."), format_node("New.")),
    ] {
        directory.write_file(name, old_text);
        let first = load_definition(&catalog, name, &graph);
        assert!(Arc::ptr_eq(&load_definition(&catalog.clone(), name, &graph), &first), "{name}");
        directory.write_file(name, new_text);
        assert_eq!(load_definition(&catalog, name, &graph).help, "New.");
    }
}

#[test]
fn cached_subgraph_reads_its_files_through_the_current_reader() {
    let catalog = Catalog::builtin();
    for factor in [0.25, 0.5] {
        let read_file = move |path: &Path| {
            let subgraph = json!({ "effuse": 1, "nodes": { "out": { "type": "scale.wgsl" } }, "output": "@out" });
            let text = if path.ends_with("part.json") { subgraph.to_string() } else { format_scale_node(factor) };
            Ok(text.into_bytes())
        };
        let graph = Graph { origin: Origin::new("main.json", read_file), ..create_single_node_graph("part.json") };
        assert_renders_value(&graph, &catalog, 0.5 * factor);
    }
}
