//! Alternative spellings of colors and sizes.

use effuse::Graph;
use serde_json::json;

use crate::support::{TempDirectory, assert_contains_all, get_compile_errors};

#[test]
fn a_color_argument_is_hex_without_its_hash_sign() {
    let directory = TempDirectory::new();
    let nodes = json!({ "out": { "type": "color", "value": "$color" } });
    directory.write_graph("solid.json", json!({ "params": { "color": { "type": "color" } }, "nodes": nodes }));
    let render_color =
        |value: &str| directory.run_effuse(&format!("render solid.json -o solid.png --size 1x1 --set color={value}"));
    for (value, expected) in [
        ("123456", [0x12, 0x34, 0x56, 255]),
        ("001e10", [0, 0x1e, 0x10, 255]),
        ("FF880080", [255, 0x88, 0, 0x80]),
        ("f80", [255, 0x88, 0, 255]),
        ("0.2", [51, 51, 51, 255]),
        ("1", [255; 4]),
    ] {
        render_color(value).assert_exit_code(0);
        assert_eq!(directory.read_image("solid.png")[(0, 0)].0, expected, "{value}");
    }
    render_color("123").assert_failure(2, &["'#123'", "123.0"]);
    assert_contains_all(
        &get_compile_errors(json!({ "nodes": { "out": { "type": "color", "value": "123456" } } })),
        &["\"#123456\""],
    );
}

#[test]
fn a_size_may_have_a_decimal_point_if_it_is_an_integer() {
    let text = r#"{ "effuse": 1, "preview": { "size": [96.0, 5.4e1] }, "tests": { "a": { "size": [8.0, 4] } } }"#;
    let graph = Graph::parse(text).unwrap();
    assert_eq!((graph.preview.size, graph.tests["a"].size), (Some([96, 54]), Some([8, 4])));
    for size in [json!([96.5, 54]), json!([-96, 54]), json!([1e12, 54])] {
        assert_contains_all(
            &get_compile_errors(json!({ "preview": { "size": size }, "nodes": { "out": { "type": "uv" } } })),
            &["preview"],
        );
    }
}
