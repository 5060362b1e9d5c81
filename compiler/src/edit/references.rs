//! Traversals of everything in a graph that can refer to a node, a parameter or a subgraph.

use crate::graph::{Graph, Input, Node};

/// Iterates over every input of one scope: node inputs, parameter defaults and outputs.
pub(super) fn list_inputs_mut(graph: &mut Graph) -> impl Iterator<Item = &mut Input> {
    let node_inputs = graph.nodes.values_mut().flat_map(|node| node.inputs.values_mut());
    let param_defaults = graph.params.values_mut().filter_map(|param| param.default.as_mut());
    node_inputs.chain(param_defaults).chain(&mut graph.output).chain(graph.outputs.values_mut())
}

/// Iterates over the nodes, in every scope of `file`, that instantiate the embedded subgraph `subgraph_name`.
pub(super) fn list_instances_mut<'f>(
    file: &'f mut Graph,
    subgraph_name: &'f str,
) -> impl Iterator<Item = &'f mut Node> {
    let nested_nodes = file.subgraphs.values_mut().flat_map(|subgraph| subgraph.nodes.values_mut());
    file.nodes.values_mut().chain(nested_nodes).filter(move |node| node.get_subgraph_name() == Some(subgraph_name))
}

/// Resets each input of `graph` for which `is_dangling` is true to its default, or to 0 if it must keep a value.
pub(super) fn reset_inputs(graph: &mut Graph, is_dangling: impl Fn(&Input) -> bool) {
    let reset_to_zero = |input: &mut Input| {
        if is_dangling(input) {
            *input = 0.into();
        }
    };
    for node in graph.nodes.values_mut() {
        if node.kind == Node::EXPRESSION_KIND {
            // An expression's inputs have no defaults, and its code still refers to them.
            for input in node.inputs.values_mut() {
                reset_to_zero(input);
            }
        } else {
            node.inputs.retain(|_, input| !is_dangling(input));
        }
    }
    for param in graph.params.values_mut() {
        param.default.take_if(|default| is_dangling(default));
    }
    graph.output.take_if(|output| is_dangling(output));
    // Other graphs may be wired to a named output, so it is not removed.
    for output in graph.outputs.values_mut() {
        reset_to_zero(output);
    }
}
