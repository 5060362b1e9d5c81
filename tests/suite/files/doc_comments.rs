//! The accepted forms of a node file's doc comment.

use effuse::Graph;
use effuse::library::{Library, Port};
use serde_json::json;

use crate::support::{assert_contains_all, create_constant_origin};

const MAIN: &str = "fn main(level: f32) -> f32 { return level; }";

/// Reads the only port of a node file, in which `MAIN` stands for [`MAIN`].
fn read_port(source: &str) -> Result<Port, String> {
    let origin = create_constant_origin(source.replace("MAIN", MAIN));
    let definition =
        Library::new(&effuse::Catalog::default()).load_definition("./node.wgsl", &Graph { origin, ..Graph::default() });
    definition.map(|definition| definition.inputs[0].clone()).map_err(|error| error.to_string())
}

#[test]
fn each_form_of_an_entry_gives_the_same_port() {
    let expected = read_port("/// - level = 0.6 (0 to 2, fixed): The level.\nMAIN").unwrap();
    assert_eq!(expected.default.as_ref().unwrap().to_json(), json!(0.6));
    assert_eq!((expected.range, expected.is_fixed, expected.help.as_str()), (Some([0.0, 2.0]), true, "The level."));
    for source in [
        "/// - level = 0.6 (0 to 2; fixed): The level.\nMAIN",
        "/// -\u{a0}level\u{a0}= 0.6 (0\u{a0}to  2, fixed):\u{a0}The level.\nMAIN",
        "/// * ENTRY\nMAIN",
        "/// + ENTRY\nMAIN",
        "/// • ENTRY\nMAIN",
        "/// 1. ENTRY\nMAIN",
        "/// @param ENTRY\nMAIN",
        "///-ENTRY\nMAIN",
        "///\t-\tENTRY\r\n\r\nMAIN",
        "/// ENTRY\nMAIN",
        "// - ENTRY\nMAIN",
        "//! - ENTRY\nMAIN",
        "/**\n * A level.\n *\n * - ENTRY\n */\nMAIN",
        "/* - ENTRY */ MAIN",
        "/// - ENTRY\nconst K = 1.0;\nMAIN",
        "/// - ENTRY\nstruct Unused { x: f32 }\nMAIN",
        "/// - ENTRY\nfn double(x: f32) -> f32 { return 2.0 * x; }\nMAIN",
        "/// - ENTRY\nfn double(level: f32) -> f32 { return 2.0 * level; }\nMAIN",
        "/// - ENTRY\n// A remark.\n@must_use\nMAIN",
        "MAIN\n/// - ENTRY\nconst K = 1.0;",
        "fn main(\n// ENTRY\nlevel: f32) -> f32 { return level; }",
        "/// - `level` = `0.6` (0 to 2, fixed): The level.\nMAIN",
        "/// - level=.6(0 to 2,fixed):The level.\nMAIN",
        "/// - level = 0.6f (0 to 2, fixed) - The level.\nMAIN",
        "/// - level (0 to 2, fixed) = 0.6: The level.\nMAIN",
        "/// - level: f32 = 0.6 (0 to 2, fixed): The level.\nMAIN",
        "/// - level = 0.6 (0 to 2, fixed): The\n///   level.\nMAIN",
    ] {
        let source = source.replace("ENTRY", "level = 0.6 (0 to 2, fixed): The level.");
        assert_eq!(read_port(&source).as_ref(), Ok(&expected), "{source}");
    }
}

#[test]
fn an_entry_that_cannot_be_read_is_an_error_at_its_line() {
    for (comment, phrase) in [
        ("/// * levl = 0.6: The level.", "did you mean `level`"),
        ("/// * level = 0,6: The level.", "0,6"),
        ("/// * level = 0.6 (0..1): The level.", "`0 to 1`"),
        ("/// level = 0.6 (0..1): The level.", "`0 to 1`"),
        ("// - level = 0.6.1\nconst K = 1.0;", "0.6.1"),
        ("/// * level = 0.6 The level.", "0.6 The level."),
        ("/// - level: 0.6", "level = 0.6"),
        ("/// * level = 0.6\n/// * level = 0.7", "two defaults"),
    ] {
        assert_contains_all(&read_port(&format!("{comment}\nMAIN")).expect_err(comment), &["node.wgsl:", phrase]);
    }
}

#[test]
fn prose_and_code_comments_set_no_default() {
    for (source, expected) in [
        ("/// level = 1 gives white, and\n/// * anything else is gray.\nMAIN", json!(0)),
        ("/// - level = 0.6: The level.\n/// * level = 1: White.\nMAIN", json!(0.6)),
        ("// - level = 0.2: The old default.\n/// - level = 0.6\nMAIN", json!(0.6)),
        ("/// - level = 0.2\n/// - level = 0.6\nMAIN", json!(0.6)),
        ("/// - level = 0.2\nfn helper(level: f32) {}\n/// Shows a level.\nMAIN", json!(0)),
        ("fn main(level: f32) -> f32 {\n// - level = 0.6\nreturn level; }", json!(0)),
    ] {
        assert_eq!(read_port(source).unwrap().default.unwrap().to_json(), expected, "{source}");
    }
}
