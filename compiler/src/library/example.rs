//! Builds the graph that demonstrates a node, for the node reference, the editor and benchmarks.

use super::catalog::Catalog;
use super::definition::Definition;
use crate::graph::{Graph, Input, Node, Preview, Type};

/// The preview time of an example, in seconds.
const EXAMPLE_TIME: f64 = 2.5;
/// The name of the node that converts an example's output to an image.
const VIEWER_NAME: &str = "view";
/// The category whose float outputs are signed distances.
const DISTANCE_CATEGORY: &str = "sdf";
/// Colors a signed distance `d`: orange outside and blue inside, with contour lines and a white edge.
const DISTANCE_VIEWER_CODE: &str = "select(vec3f(0.95, 0.6, 0.25), vec3f(0.35, 0.65, 1.0), d < 0.0) \
    * (1.0 - 0.7 * exp(-12.0 * abs(d))) * (0.85 + 0.15 * cos(140.0 * d)) + smoothstep(0.008, 0.0, abs(d))";

impl Catalog {
    /// Returns a graph that shows a node of type `definition` with the inputs of its `Example:` line. Each node is
    /// named after its type.
    pub fn create_example_graph(&self, definition: &Definition) -> Graph {
        let mut graph = Graph { preview: Preview { time: Some(EXAMPLE_TIME), size: None }, ..Graph::default() };
        self.add_example_node(&mut graph, definition);
        let mut output_node_name = definition.name.as_str();
        if let Some(viewer) = create_viewer_node(definition) {
            graph.add(VIEWER_NAME, viewer);
            output_node_name = VIEWER_NAME;
        }
        graph.output = Some(format!("@{output_node_name}").into());
        graph
    }

    /// Adds a node with its example inputs, and then the examples of the node types that those inputs name.
    fn add_example_node(&self, graph: &mut Graph, definition: &Definition) {
        let mut node = Node::new(&definition.name);
        for (name, value) in &definition.example_inputs {
            node.inputs.insert(name.clone(), Input::from(value.clone()));
        }
        graph.add(&definition.name, node.clone());
        for wire in node.inputs.values().filter_map(Input::as_wire) {
            if !graph.nodes.contains_key(&wire.node)
                && let Ok(dependency) = self.get_definition(&wire.node)
            {
                self.add_example_node(graph, &dependency);
            }
        }
    }
}

/// Returns a node that converts the first output of `definition` to an image, if that output needs one.
fn create_viewer_node(definition: &Definition) -> Option<Node> {
    let wire = format!("@{}", definition.name);
    match definition.outputs.first()?.ty {
        Type::Mesh => Some(Node::new("scene").with("mesh", wire).with("background", "#172033")),
        Type::Float if definition.category == DISTANCE_CATEGORY => {
            Some(Node::new(Node::EXPRESSION_KIND).with(Node::CODE_INPUT, DISTANCE_VIEWER_CODE).with("d", wire))
        }
        _ => None,
    }
}
