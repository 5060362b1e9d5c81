//! No two modules of a crate depend on each other, directly or through other modules.
//!
//! A dependency counts between the children of the two modules' lowest common ancestor: a use of `ir::op` in
//! `lower::inline` makes `lower` depend on `ir`. A module and its own descendants may use each other.

mod source;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use petgraph::algo::tarjan_scc;
use petgraph::graph::DiGraph;

use self::source::{CrateSource, ModulePath};
use crate::support::{TempDirectory, get_repository_path};

/// A dependency between two sibling modules.
struct Dependency {
    source: ModulePath,
    target: ModulePath,
    /// The first path that causes it, and the module that contains that path.
    description: String,
}

fn list_sibling_dependencies(crate_source: &CrateSource) -> Vec<Dependency> {
    let mut dependencies: Vec<Dependency> = Vec::new();
    for (user, module) in &crate_source.modules {
        for used_path in &module.used_paths {
            let definer = crate_source.find_defining_module(user, used_path);
            let common_length = user.iter().zip(&definer).take_while(|(first, second)| first == second).count();
            if common_length == user.len() || common_length == definer.len() {
                continue;
            }
            let source = user[..=common_length].to_vec();
            let target = definer[..=common_length].to_vec();
            if !dependencies.iter().any(|existing| existing.source == source && existing.target == target) {
                let description = format!("{} uses {}", user.join("::"), used_path.join("::"));
                dependencies.push(Dependency { source, target, description });
            }
        }
    }
    dependencies
}

/// Returns the dependencies that are part of a cycle in the crate whose root is `root_file`.
fn find_cyclic_dependencies(root_file: &Path) -> BTreeSet<String> {
    let crate_source = CrateSource::load(root_file);
    let dependencies = list_sibling_dependencies(&crate_source);
    assert!(!dependencies.is_empty(), "no dependency was found from {}", root_file.display());

    let mut graph = DiGraph::<(), ()>::new();
    let nodes: BTreeMap<_, _> = crate_source.modules.keys().map(|path| (path, graph.add_node(()))).collect();
    for dependency in &dependencies {
        graph.add_edge(nodes[&dependency.source], nodes[&dependency.target], ());
    }
    let mut descriptions = BTreeSet::new();
    for component in tarjan_scc(&graph) {
        for dependency in &dependencies {
            if component.contains(&nodes[&dependency.source]) && component.contains(&nodes[&dependency.target]) {
                descriptions.insert(dependency.description.clone());
            }
        }
    }
    descriptions
}

#[test]
fn no_crate_has_a_module_cycle() {
    let mut failures = Vec::new();
    for crate_directory in ["plan", "compiler", "engine", "cli", "editor"] {
        let root_file = get_repository_path(&format!("{crate_directory}/src/lib.rs"));
        for description in find_cyclic_dependencies(&root_file) {
            failures.push(format!("{crate_directory}: {description}"));
        }
    }
    assert!(failures.is_empty(), "these dependencies form cycles:\n{}", failures.join("\n"));
}

#[test]
fn a_cycle_is_found_through_reexports_submodules_and_macros() {
    let directory = TempDirectory::new();
    let root_file = directory.write_file("lib.rs", "mod a; mod b; mod c; mod d; pub use b::Inner as Reexported;");
    directory.write_file("a.rs", "use crate::{Reexported, d::Leaf};");
    directory.write_file("b/mod.rs", "mod inner; pub use self::inner::Inner;");
    directory.write_file("b/inner.rs", "pub struct Inner(super::super::c::Field);");
    directory.write_file("d.rs", "pub struct Leaf;");

    directory.write_file("c.rs", "pub struct Field; #[cfg(test)] mod tests { use crate::a::LIMIT; }");
    assert_eq!(find_cyclic_dependencies(&root_file), BTreeSet::new());

    directory.write_file("c.rs", "pub struct Field; fn check_limit() { assert!(crate::a::LIMIT > 0); }");
    let expected = ["a uses crate::Reexported", "b::inner uses super::super::c::Field", "c uses crate::a::LIMIT"];
    assert_eq!(Vec::from_iter(find_cyclic_dependencies(&root_file)), expected);
}

#[test]
fn a_cycle_is_found_between_submodules() {
    let directory = TempDirectory::new();
    let root_file = directory.write_file("lib.rs", "mod outer;");
    directory.write_file("outer.rs", "mod a; mod b; use b::B;");
    directory.write_file("outer/a.rs", "pub struct A(super::B);");
    directory.write_file("outer/b.rs", "use super::a::{self}; pub struct B;");
    let expected = ["outer::a uses super::B", "outer::b uses super::a"];
    assert_eq!(Vec::from_iter(find_cyclic_dependencies(&root_file)), expected);
}
