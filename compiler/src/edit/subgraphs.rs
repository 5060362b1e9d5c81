//! Creating embedded subgraphs.

use std::collections::{BTreeMap, BTreeSet};

use super::fragments::copy_nodes;
use super::names::{RESERVED_INPUT_NAMES, create_node_name, create_unique_name};
use super::nodes::remove_nodes;
use super::references::list_inputs_mut;
use crate::graph::{Graph, Input, Node, Param, Type, Wire};

/// Embeds `subgraph` in `file` under a unique name derived from `stem`. Returns the node type that instantiates it.
pub fn add_subgraph(file: &mut Graph, stem: &str, subgraph: Graph) -> String {
    let name = create_unique_name(stem, |name| file.subgraphs.contains_key(name));
    let kind = format!("#{name}");
    file.subgraphs.insert(name, subgraph);
    kind
}

/// Moves the nodes `names` of the scope `subgraph` into a new embedded subgraph, and replaces them with an instance of
/// it. Returns the instance's name, or `None` if the scope or the nodes do not exist.
pub fn collapse_into_subgraph(file: &mut Graph, subgraph: Option<&str>, names: &BTreeSet<String>) -> Option<String> {
    let scope = file.get_scope_mut(subgraph)?;
    let instance_name = create_node_name(scope, "group");
    let mut body = copy_nodes(scope, names);
    let inputs = convert_incoming_to_params(&mut body, scope, names);
    scope.nodes.retain(|name, _| !names.contains(name));
    body.outputs = convert_outgoing_to_outputs(scope, names, &instance_name);
    if body.outputs.is_empty() {
        let last_node = *body.sort_topologically().last()?;
        body.output = Some(Input::Wire(Wire::from_node(last_node)));
    }
    remove_nodes(scope, names);
    if let Some(position) = find_top_left_position(&body) {
        scope.layout.positions.insert(instance_name.clone(), position);
    }
    let kind = add_subgraph(file, &instance_name, body);
    file.get_scope_mut(subgraph)?.add(&instance_name, Node { inputs, ..Node::new(kind) });
    Some(instance_name)
}

/// Replaces each input of `body` that refers to a parameter of `scope`, or to a node outside `names`, with a parameter
/// of `body`. Returns the replaced inputs by parameter name, which are the inputs of the instance.
fn convert_incoming_to_params(body: &mut Graph, scope: &Graph, names: &BTreeSet<String>) -> BTreeMap<String, Input> {
    let mut instance_inputs = BTreeMap::new();
    for input in body.nodes.values_mut().flat_map(|node| node.inputs.values_mut()) {
        let (stem, outer_param) = match &*input {
            Input::Wire(wire) if !names.contains(&wire.node) => (&wire.node, None),
            Input::Param(name) => (name, scope.params.get(name)),
            _ => continue,
        };
        let param_name = find_input_name(&instance_inputs, input).unwrap_or_else(|| {
            let is_taken = |name: &str| instance_inputs.contains_key(name) || RESERVED_INPUT_NAMES.contains(&name);
            create_unique_name(stem.trim_start_matches(['$', '#']), is_taken)
        });
        body.params.insert(param_name.clone(), create_inner_param(outer_param));
        let outer_input = std::mem::replace(input, Input::Param(param_name.clone()));
        instance_inputs.insert(param_name, outer_input);
    }
    instance_inputs
}

/// Returns a copy of `outer_param` for a subgraph, or a parameter of any type for an input that was a wire.
fn create_inner_param(outer_param: Option<&Param>) -> Param {
    let Some(outer_param) = outer_param else { return Param { ty: Some(Type::Any), ..Param::default() } };
    let mut param = outer_param.clone();
    // A default that is a wire names a node of the outer scope.
    param.default.take_if(|default| default.as_wire().is_some());
    param
}

/// Replaces each wire in `scope` from one of the nodes `names` with a wire from an output of the node `instance_name`.
/// Returns the replaced wires by output name, which are the outputs of the subgraph.
fn convert_outgoing_to_outputs(
    scope: &mut Graph,
    names: &BTreeSet<String>,
    instance_name: &str,
) -> BTreeMap<String, Input> {
    let mut outputs = BTreeMap::new();
    for input in list_inputs_mut(scope) {
        let Some(wire) = input.as_wire().filter(|wire| names.contains(&wire.node)) else { continue };
        let output_name = find_input_name(&outputs, input)
            .unwrap_or_else(|| create_unique_name(&wire.node, |name| outputs.contains_key(name)));
        let outer_wire = Wire { node: instance_name.to_owned(), selector: Some(output_name.clone()) };
        let inner_input = std::mem::replace(input, Input::Wire(outer_wire));
        outputs.insert(output_name, inner_input);
    }
    outputs
}

/// Returns the key under which `inputs` holds `input`.
fn find_input_name(inputs: &BTreeMap<String, Input>, input: &Input) -> Option<String> {
    let (name, _) = inputs.iter().find(|(_, candidate)| *candidate == input)?;
    Some(name.clone())
}

/// Returns the top left corner of the bounding box of the node positions.
fn find_top_left_position(graph: &Graph) -> Option<[f64; 2]> {
    graph.layout.positions.values().copied().reduce(|[min_x, min_y], [x, y]| [min_x.min(x), min_y.min(y)])
}
