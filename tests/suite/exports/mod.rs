//! Exports compile, keep a user's text as data, and reject a graph with a message that names an alternative.
//!
//! These tests need no browser. `tests/exports` draws the exports in real engines and compares their pixels.

mod materials;
mod page;
mod privacy;
mod traces;
mod validation;

use std::process::Command;

use effuse::export::{Format, export};
use effuse::{Graph, Options};
use serde_json::{Value, json};

use self::validation::assert_compiles;
use crate::support::{CommandOutput, TempDirectory, assert_contains_all, get_repository_path};

const MATERIAL_FORMATS: [Format; 5] = [Format::Three, Format::Shadertoy, Format::Godot, Format::Unity, Format::Wgsl];

/// The graphs in `tests/exports/graphs` that every format can express.
const EDGE_CASE_GRAPHS: [&str; 8] =
    ["alpha", "integers", "linear", "loops", "names", "parameters", "slopes", "wrapping"];
/// The graphs in `tests/exports/graphs` that draw meshes.
const EDGE_CASE_SCENES: [&str; 2] = ["meshes", "sides"];

#[track_caller]
fn export_text(graph: &Graph, format: Format) -> String {
    export(graph, format, &Options::default()).unwrap_or_else(|error| panic!("{error}"))
}

#[track_caller]
fn get_export_error(graph: &Graph, format: Format) -> String {
    export(graph, format, &Options::default()).expect_err("the export should fail").to_string()
}

fn open_edge_case(name: &str) -> Graph {
    let path = get_repository_path(&format!("tests/exports/graphs/{name}.json"));
    effuse::open(&path).unwrap_or_else(|error| panic!("{error}"))
}

/// Returns each part of `text` that follows `start` and precedes the next `end`.
fn find_delimited<'a>(text: &'a str, start: &str, end: &str) -> Vec<&'a str> {
    text.split(start).skip(1).map(|following| following.split(end).next().unwrap()).collect()
}

fn parse_page_data(page: &str) -> Value {
    serde_json::from_str(find_delimited(page, "type=\"application/json\">", "</script>")[0]).unwrap()
}

/// Runs `tests/exports/{script}` in Node.js with the path of a file that holds `page`, and parses what it prints.
///
/// The script's second argument is the path of a file that holds `request`.
fn run_node_script(script: &str, page: &str, request: &Value) -> Value {
    let directory = TempDirectory::new();
    let mut command = Command::new("node");
    command.arg(get_repository_path(&format!("tests/exports/{script}")));
    command.arg(directory.write_file("page.html", page));
    command.arg(directory.write_file("request.json", request.to_string()));
    CommandOutput::capture(&mut command).parse_json()
}

#[test]
fn shipped_graphs_export_to_the_formats_that_can_express_them() {
    for name in effuse::graph::list_shipped_graphs() {
        let graph = Graph::shipped(name).unwrap();
        for format in Format::ALL {
            let is_expressible = match name {
                "cat" | "giraffe" | "ocean_surface" | "rain" | "rain_heart" | "water" => true,
                "ocean" | "river" => format != Format::Shadertoy,
                _ => format == Format::Web,
            };
            if is_expressible {
                assert_compiles(&export_text(&graph, format), format);
            } else {
                assert_contains_all(&get_export_error(&graph, format), &["node `", "export to `web`"]);
            }
        }
    }
}

#[test]
fn edge_case_graphs_compile_in_every_format() {
    for name in EDGE_CASE_GRAPHS.into_iter().chain(EDGE_CASE_SCENES) {
        let graph = open_edge_case(name);
        for format in Format::ALL {
            if format != Format::Shadertoy || !EDGE_CASE_SCENES.contains(&name) {
                assert_compiles(&export_text(&graph, format), format);
            }
        }
    }
}

#[test]
fn user_text_stays_data() {
    let graph = open_edge_case("names");
    let page = export_text(&graph, Format::Web);
    assert_eq!(page.matches("</script").count(), 2);
    assert_eq!(parse_page_data(&page)["help"], json!(graph.help));
    for format in MATERIAL_FORMATS {
        let text = export_text(&graph, format);
        assert!(text.contains("INTRUDER"), "{format}");
        for line in text.lines() {
            let Some((prefix, _)) = line.split_once("INTRUDER") else { continue };
            let is_quoted = prefix.matches('"').count() % 2 == 1;
            let is_comment = prefix.contains("// ") || prefix.starts_with("/** ") && !prefix.contains("*/");
            // The variables in a function are named after their node.
            let is_identifier =
                prefix.ends_with(|character: char| character == '_' || character.is_ascii_alphanumeric());
            assert!(is_quoted || is_comment || is_identifier, "{format}: {line}");
            assert!(!line.contains(['`', '$', '\\', '#', '\r', '\u{2028}']), "{format}: {line}");
        }
    }
}

#[test]
fn formats_have_their_documented_names() {
    assert_eq!(Format::ALL.map(Format::as_str), ["web", "three", "shadertoy", "godot", "unity", "wgsl"]);
}

#[test]
fn command_writes_the_text_of_the_library_or_no_file() {
    let directory = TempDirectory::new();
    directory.run_effuse("export cat --to godot -o new/cat.gdshader").assert_exit_code(0);
    let expected = export_text(&Graph::shipped("cat").unwrap(), Format::Godot);
    assert_eq!(directory.read_text("new/cat.gdshader"), expected);

    directory.run_effuse("export reaction_diffusion --to godot -o rejected").assert_exit_code(1);
    directory.run_effuse("export cat --to unreal -o rejected").assert_exit_code(2);
    assert!(!directory.get_path("rejected").exists());
}
