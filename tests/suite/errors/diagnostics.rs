//! The locations and the text of diagnostics.

use effuse::{Graph, Options};
use serde_json::json;

use crate::support::{TempDirectory, assert_contains_all};

#[test]
fn every_error_is_reported_at_once_with_its_location_and_help() {
    let text = r#"{
  "effuse": 1,
  "params": { "depth": { "type": "flaot" } },
  "nodes": {
    "uv": { "type": "uv" },
    "a": { "type": "vornoi" },
    "b": { "type": "blur", "input": "@vu", "sigam": 2 },
    "c": { "type": "add", "a": "@uv", "b": [1, 2, 3] },
    "d": { "type": "expression", "code": "sin(q)", "p": "@uv" },
    "e": { "type": "image", "source": "missing.png" },
    "f": { "type": "sin", "x": "$dpeth" },
    "f": { "type": "cos", "x": "@uv.z" }
  },
  "output": "@uv"
}"#;
    let directory = TempDirectory::new();
    let diagnostics = effuse::open(&directory.write_file("bad.json", text)).unwrap_err().into_diagnostics();
    let messages: Vec<String> = diagnostics.iter().map(ToString::to_string).collect();
    let expected_phrases: [&[&str]; _] = [
        &["bad.json:3", "did you mean `float`"],
        &["bad.json:6", "did you mean `voronoi`"],
        &["bad.json:7", "node `b`, input `input`", "did you mean `uv`"],
        &["bad.json:7", "did you mean `sigma`"],
        &["bad.json:8", "does not match"],
        &["bad.json:9", "`q` is neither an input"],
        &["bad.json:10", "missing.png"],
        &["bad.json:12", "`f` is repeated"],
        &["bad.json:12", "has no `z`"],
    ];
    for phrases in expected_phrases {
        let is_reported = messages.iter().any(|message| phrases.iter().all(|phrase| message.contains(phrase)));
        assert!(is_reported, "no diagnostic contains all of {phrases:?}:\n{}", messages.join("\n"));
    }
}

#[test]
fn a_json_syntax_error_is_named_with_its_line() {
    for (second_line, cause) in [
        ("\"output\": 1,\n}", "Trailing comma"),
        ("// note\n\"output\": 1 }", "Comment"),
        ("'output': 1 }", "Single-quoted"),
    ] {
        let error = Graph::parse(&format!("{{ \"effuse\": 1,\n{second_line}")).unwrap_err();
        assert_contains_all(&error.to_string(), &["not JSON", cause, "2 |"]);
    }
}

#[test]
fn a_newer_format_version_asks_for_an_upgrade() {
    assert_contains_all(&Graph::parse(r#"{ "effuse": 2 }"#).unwrap_err().to_string(), &["newer", "upgrade Effuse"]);
}

#[test]
fn a_utf_16_file_is_rejected_by_name() {
    let directory = TempDirectory::new();
    let error = Graph::load(directory.write_file("wide.json", b"\xff\xfe{\0")).unwrap_err();
    assert_contains_all(&error.to_string(), &["wide.json", "UTF-8"]);
}

#[test]
fn an_error_in_a_node_file_has_that_files_line() {
    let directory = TempDirectory::new();
    let path = directory.write_graph("main.json", json!({ "nodes": { "out": { "type": "./node.wgsl" } } }));
    for (source, phrase) in [
        ("fn main() -> f32 {\r\n    let a = 1.0;\r\n    return a + missing;\r\n}", "node.wgsl:3"),
        ("/// Help.\n/// - amuont = 1: What.\nfn main(amount: f32) -> f32 { return amount; }", "did you mean `amount`"),
        ("fn main() -> f32 {\n    discard;\n    return 1.0;\n}", "node.wgsl:2"),
        ("fn other() {}", "no plain function named `main`"),
    ] {
        directory.write_file("node.wgsl", source);
        let error = effuse::compile(&Graph::load(&path).unwrap(), &Options::default()).unwrap_err();
        assert_contains_all(&error.to_string(), &[phrase]);
    }
}
