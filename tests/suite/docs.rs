//! The documentation agrees with the code.

use effuse::{Graph, Options};

use crate::support::{assert_contains_all, get_repository_path, list_library_nodes};

fn read_page(path: &str) -> String {
    std::fs::read_to_string(get_repository_path(path)).unwrap()
}

#[test]
fn the_example_graphs_compile() {
    for path in ["README.md", "docs/format.md"] {
        let page = read_page(path);
        let (_, after_opening) = page.split_once("```json").unwrap();
        let (example, _) = after_opening.split_once("```").unwrap();
        if let Err(error) = Graph::parse(example).and_then(|graph| effuse::compile(&graph, &Options::default())) {
            panic!("{path}: {error}");
        }
    }
}

/// `effuse nodes --reference docs/nodes` regenerates the reference.
#[test]
fn the_node_reference_is_current() {
    let definitions = list_library_nodes();
    assert_contains_all(&read_page("README.md"), &[&format!("{} nodes", definitions.len())]);
    for definition in definitions {
        let name = definition.name.as_str();
        let page = read_page(&format!("docs/nodes/{}.md", definition.category));
        let section = page.split("\n## ").find(|section| section.lines().next() == Some(name));
        let section = section.unwrap_or_else(|| panic!("`{name}` has no section"));
        assert_contains_all(section, &[&definition.help]);
        for port in &definition.inputs {
            assert_contains_all(section, &[&format!("| `{}` | {}", port.name, port.ty)]);
        }
        assert!(get_repository_path(&format!("docs/nodes/pictures/{name}.jpg")).exists(), "`{name}` has no image");
    }
}
