//! Classifies the difference between two versions of a graph by the work that it causes.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::graph::{Graph, Input, Node, Param};
use crate::slots::SlotName;

/// How two versions of a graph differ.
#[derive(Clone, Debug, PartialEq)]
pub enum GraphDiff<'g> {
    /// The graphs are equal, except perhaps for node positions, node groups, the graph's `help` and `preview`.
    Cosmetic,
    /// The graphs have the same nodes and wires, and differ in these literals. The list is empty if only data that is
    /// not compiled differs, such as a node's note or a test case.
    Literals(Vec<LiteralChange<'g>>),
    /// The new graph must be compiled again.
    Structural,
}

/// A literal input, or a parameter's default, that has changed.
#[derive(Clone, Debug, PartialEq)]
pub struct LiteralChange<'g> {
    /// The input or parameter.
    pub name: SlotName,
    /// The new value, or `None` if the input is omitted and takes its port's default.
    pub value: Option<&'g Value>,
}

/// Compares `old` with `new`. A different `origin.path` is structural, because relative paths depend on it.
pub fn diff_graphs<'g>(old: &Graph, new: &'g Graph) -> GraphDiff<'g> {
    let mut collector = ChangeCollector::default();
    if old.origin.path != new.origin.path || collector.compare_scopes(old, new, None).is_err() {
        GraphDiff::Structural
    } else if collector.changes.is_empty() && !collector.has_metadata_changes {
        GraphDiff::Cosmetic
    } else {
        GraphDiff::Literals(collector.changes)
    }
}

/// Ends a comparison at the first difference that requires recompilation.
struct StructuralChange;

#[derive(Default)]
struct ChangeCollector<'g> {
    changes: Vec<LiteralChange<'g>>,
    /// Whether notes, test cases or malformed layout keys differ.
    has_metadata_changes: bool,
}

impl<'g> ChangeCollector<'g> {
    /// Compares two versions of the embedded subgraph `subgraph`, or of the root graph for `None`.
    fn compare_scopes(&mut self, old: &Graph, new: &'g Graph, subgraph: Option<&str>) -> Result<(), StructuralChange> {
        // The exhaustive pattern makes a new field a compile error here.
        let Graph {
            color_space,
            params,
            nodes,
            output,
            outputs,
            subgraphs,
            tests,
            layout,
            extra,
            help: _,
            preview: _,
            origin: _,
        } = new;
        let has_same_structure = *color_space == old.color_space
            && *output == old.output
            && *outputs == old.outputs
            && *extra == old.extra
            && nodes.keys().eq(old.nodes.keys())
            && params.keys().eq(old.params.keys())
            && subgraphs.keys().eq(old.subgraphs.keys());
        if !has_same_structure {
            return Err(StructuralChange);
        }
        self.has_metadata_changes |= *tests != old.tests || layout.extra != old.layout.extra;

        for ((name, new_param), old_param) in params.iter().zip(old.params.values()) {
            if new_param == old_param {
                continue;
            }
            // Only the parameters of the root graph can be updated without recompilation.
            if subgraph.is_some() {
                return Err(StructuralChange);
            }
            self.compare_params(name, old_param, new_param)?;
        }
        for ((name, new_node), old_node) in nodes.iter().zip(old.nodes.values()) {
            if new_node != old_node {
                self.compare_nodes(subgraph, name, old_node, new_node)?;
            }
        }
        for ((name, new_subgraph), old_subgraph) in subgraphs.iter().zip(old.subgraphs.values()) {
            self.compare_scopes(old_subgraph, new_subgraph, Some(name))?;
        }
        Ok(())
    }

    fn compare_params(&mut self, name: &str, old: &Param, new: &'g Param) -> Result<(), StructuralChange> {
        let has_same_port = old.ty == new.ty && old.choices == new.choices && old.min == new.min && old.max == new.max;
        if !has_same_port || new.default.is_none() {
            return Err(StructuralChange);
        }
        self.record_change(SlotName::Param(name.to_owned()), old.default.as_ref(), new.default.as_ref())
    }

    fn compare_nodes(
        &mut self,
        subgraph: Option<&str>,
        node_name: &str,
        old: &Node,
        new: &'g Node,
    ) -> Result<(), StructuralChange> {
        if old.kind != new.kind || old.bypass != new.bypass {
            return Err(StructuralChange);
        }
        self.has_metadata_changes |= old.note != new.note;
        let input_names: BTreeSet<&String> = old.inputs.keys().chain(new.inputs.keys()).collect();
        for input_name in input_names {
            let old_input = old.inputs.get(input_name);
            let new_input = new.inputs.get(input_name);
            if old_input != new_input {
                let name = SlotName::Literal {
                    subgraph: subgraph.map(str::to_owned),
                    node: node_name.to_owned(),
                    input: input_name.clone(),
                };
                self.record_change(name, old_input, new_input)?;
            }
        }
        Ok(())
    }

    /// Records the change from `old` to `new`, which is structural if either is a wire or a parameter.
    fn record_change(
        &mut self,
        name: SlotName,
        old: Option<&Input>,
        new: Option<&'g Input>,
    ) -> Result<(), StructuralChange> {
        if old.into_iter().chain(new).any(|input| input.as_literal().is_none()) {
            return Err(StructuralChange);
        }
        self.changes.push(LiteralChange { name, value: new.and_then(Input::as_literal) });
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::graph::{Origin, TestCase, Type};

    fn create_graph() -> Graph {
        let mut subgraph = Graph::default();
        subgraph.params.insert("amount".into(), Param::new(Type::Float, 1));
        subgraph.add("blur", Node::new("blur").with("sigma", 2));
        let mut graph = Graph::default();
        graph.params.insert("scale".into(), Param::new(Type::Float, 8));
        graph.add("noise", Node::new("fbm").with("scale", "$scale").with("gain", 0.5));
        graph.subgraphs.insert("soft".into(), subgraph);
        graph
    }

    fn edit_graph(edit: impl FnOnce(&mut Graph)) -> Graph {
        let mut graph = create_graph();
        edit(&mut graph);
        graph
    }

    fn get_noise_node(graph: &mut Graph) -> &mut Node {
        graph.nodes.get_mut("noise").unwrap()
    }

    #[test]
    fn layout_and_help_are_cosmetic() {
        let edited = edit_graph(|graph| {
            graph.layout.positions.insert("noise".into(), [10.0, 20.0]);
            graph.help = Some("Noise.".into());
        });
        assert_eq!(diff_graphs(&create_graph(), &edited), GraphDiff::Cosmetic);
    }

    #[test]
    fn notes_and_tests_change_no_literal() {
        for edited in [
            edit_graph(|graph| get_noise_node(graph).note = Some("Clouds.".into())),
            edit_graph(|graph| graph.tests.extend([("small".into(), TestCase::default())])),
        ] {
            assert_eq!(diff_graphs(&create_graph(), &edited), GraphDiff::Literals(Vec::new()));
        }
    }

    #[test]
    fn changed_and_removed_literals_are_listed() {
        let edited = edit_graph(|graph| {
            graph.params.insert("scale".into(), Param::new(Type::Float, 4));
            graph.subgraphs.get_mut("soft").unwrap().add("blur", Node::new("blur"));
        });
        let scale = json!(4);
        let sigma = SlotName::Literal { subgraph: Some("soft".into()), node: "blur".into(), input: "sigma".into() };
        let expected = vec![
            LiteralChange { name: SlotName::Param("scale".into()), value: Some(&scale) },
            LiteralChange { name: sigma, value: None },
        ];
        assert_eq!(diff_graphs(&create_graph(), &edited), GraphDiff::Literals(expected));
    }

    #[test]
    fn wires_nodes_subgraph_params_and_paths_are_structural() {
        let edited_graphs = [
            edit_graph(|graph| get_noise_node(graph).inputs.extend([("gain".into(), "$scale".into())])),
            edit_graph(|graph| get_noise_node(graph).bypass = true),
            edit_graph(|graph| graph.nodes.clear()),
            edit_graph(|graph| graph.params.get_mut("scale").unwrap().default = None),
            edit_graph(|graph| {
                graph.subgraphs.get_mut("soft").unwrap().params.insert("amount".into(), Param::new(Type::Float, 2));
            }),
            edit_graph(|graph| graph.origin = Origin::default().with_path("other.json".into())),
        ];
        for edited in edited_graphs {
            assert_eq!(diff_graphs(&create_graph(), &edited), GraphDiff::Structural, "{edited:?}");
        }
    }
}
