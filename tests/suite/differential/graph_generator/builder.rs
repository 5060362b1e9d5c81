//! Adds random nodes to a graph, each of which reads the outputs of earlier ones.

use std::sync::{Arc, LazyLock};

use effuse::graph::Input;
use effuse::library::Definition;
use effuse::{Graph, Node, Origin, Param, Type};
use fastrand::Rng;
use serde_json::{Value, json};

use super::files::{THREE_TAPS_PATH, read_file};
use super::formulas::{FORMULAS, Formula, WAVES};
use super::perturbation::{INNER_NODE_NAME, PERTURBATION_PARAM, Perturbation};
use super::wire::Wire;
use crate::support::list_library_nodes;

/// The node types to draw from. Those that trigger transforms are repeated.
static WEIGHTED_DEFINITIONS: LazyLock<Vec<Arc<Definition>>> = LazyLock::new(|| {
    let mut definitions = Vec::new();
    for definition in list_library_nodes() {
        let weight = match definition.name.as_str() {
            "expression" => 32,
            "warp" | "fill" | "voronoi" | "value_noise" | "scroll" | "mix" | "image" | "previous_frame" | "buffer" => 4,
            _ => 1,
        };
        definitions.extend(vec![definition; weight]);
    }
    definitions
});

/// The nodes that every graph starts with, and the types of their outputs.
const SOURCES: [(&str, Type); 4] =
    [("time", Type::Float), ("photo", Type::Color), ("uv", Type::Vec2), ("clouds", Type::Float)];

pub struct GeneratedGraph {
    pub graph: Graph,
    /// The parameter values to set after compiling.
    pub changed_params: Vec<(String, Value)>,
}

/// An output that later nodes may read.
pub struct AvailableOutput {
    node_name: String,
    pub wire: Wire,
    is_read: bool,
}

pub struct Builder {
    pub graph: Graph,
    pub changed_params: Vec<(String, Value)>,
    /// In order of creation, starting with [`SOURCES`].
    pub outputs: Vec<AvailableOutput>,
    /// The generator of the current node.
    pub rng: Rng,
    perturbation: Option<Perturbation>,
}

impl Builder {
    pub fn new(perturbation: Option<Perturbation>) -> Self {
        let mut graph = Graph { origin: Origin::new("graph.json", read_file), ..Graph::default() };
        if perturbation.is_some() {
            graph.params.insert(PERTURBATION_PARAM.into(), Param::new(Type::Float, 0));
        }
        graph.add("time", Node::new("time")).add("photo", Node::new("image").with("source", "0.png"));
        graph.add("uv", Node::new("uv")).add("clouds", Node::new("simplex_noise"));
        let mut builder =
            Self { graph, changed_params: Vec::new(), outputs: Vec::new(), rng: Rng::with_seed(0), perturbation };
        for (name, ty) in SOURCES {
            builder.publish_output(name, Wire::from_node(name, ty));
        }
        builder
    }

    /// Adds the node `name`, and any others that it needs. `seed` determines every choice.
    pub fn add_random_node(&mut self, name: &str, seed: u64) {
        self.rng = Rng::with_seed(seed);
        let definition = &WEIGHTED_DEFINITIONS[self.rng.usize(..WEIGHTED_DEFINITIONS.len())];
        let wire = match self.rng.u32(..30) {
            0 => self.add_program(name),
            1 => self.add_filtered_waves(name),
            2 => self.add_buffered_waves(name),
            _ if definition.is_expression() => {
                let formula = FORMULAS[self.rng.usize(..FORMULAS.len())];
                self.add_expression(name, formula)
            }
            _ if definition.is_previous_frame() => self.add_feedback(name),
            _ => self.add_library_node(name, definition),
        };
        self.publish_output(name, wire);
    }

    /// Sets the graph's output to the sum of the generated nodes that nothing reads.
    pub fn finish_graph(mut self) -> GeneratedGraph {
        let generated_outputs = &self.outputs[SOURCES.len()..];
        let unread_outputs: Vec<_> = generated_outputs.iter().filter(|output| !output.is_read).collect();
        if let [output] = unread_outputs[..] {
            self.graph.output = Some(output.wire.text.as_str().into());
        } else {
            let sum = create_sum_node(&self.graph, &unread_outputs);
            self.graph.add("sum", sum);
            self.graph.output = Some("@sum".into());
        }
        GeneratedGraph { graph: self.graph, changed_params: self.changed_params }
    }

    /// Returns the text of a wire of the type `ty` from an earlier node, most often the newest.
    pub fn pick_wire(&mut self, ty: Type) -> String {
        let output_count = self.outputs.len();
        let ages = [0, 0, 0, 1, 1, 2, 3, self.rng.usize(..output_count)];
        let age = ages[self.rng.usize(..ages.len())];
        let output = &mut self.outputs[output_count - 1 - age];
        output.is_read = true;
        output.wire.format_as(ty)
    }

    /// Applies the graph's perturbation, if it has one, to `wire`, an output of the node `node_name`.
    pub fn perturb_wire(&mut self, node_name: &str, wire: Wire) -> Wire {
        match self.perturbation {
            Some(perturbation) => perturbation.perturb_wire(&mut self.graph, node_name, wire, self.outputs.len()),
            None => wire,
        }
    }

    /// Makes `wire`, an output of the node `node_name`, available to later nodes.
    fn publish_output(&mut self, node_name: &str, wire: Wire) {
        let wire = self.perturb_wire(node_name, wire);
        self.outputs.push(AvailableOutput { node_name: node_name.into(), wire, is_read: false });
    }

    /// Adds a generated node file. Its position is on a coarse grid, so that its arithmetic is exact.
    fn add_program(&mut self, name: &str) -> Wire {
        let cell = Node::new("expression").with("code", "floor(clamp(p, vec2f(-1.0), vec2f(1.0)) * 7.3)");
        let cell = cell.with("p", self.pick_wire(Type::Vec2));
        self.graph.add(format!("{name}_cell"), cell);
        self.graph.params.insert(format!("{name}_count"), Param::new(Type::Int, 2));
        self.changed_params.push((format!("{name}_count"), self.rng.u32(0..4).into()));
        let node = Node::new(format!("./{}.wgsl", self.rng.u32(..)));
        let node = node.with("p", format!("@{name}_cell")).with("count", format!("${name}_count")).with("one", 1);
        self.graph.add(name, node);
        Wire::from_node(name, Type::Vec4)
    }

    /// Adds the pattern that half storage acts on: a filter of a bounded, expensive value.
    fn add_filtered_waves(&mut self, name: &str) -> Wire {
        let waves = self.add_expression(&format!("{name}_waves"), WAVES);
        self.graph.add(name, Node::new(THREE_TAPS_PATH).with("input", waves.text));
        Wire::from_node(name, waves.ty)
    }

    /// Adds the pattern that reuse acts on: a value that is read both directly and from a buffer.
    fn add_buffered_waves(&mut self, name: &str) -> Wire {
        let waves = self.add_expression(&format!("{name}_waves"), WAVES);
        let buffer = Node::new("buffer").with("input", waves.text.as_str()).with("depth", "full");
        self.graph.add(format!("{name}_buffer"), buffer);
        self.graph.add(format!("{name}_mirror"), Node::new("mirror").with("input", format!("@{name}_buffer")));
        self.graph.add(name, Node::new("add").with("a", waves.text).with("b", format!("@{name}_mirror")));
        Wire::from_node(name, waves.ty)
    }

    fn add_expression(&mut self, name: &str, formula: Formula) -> Wire {
        let node = Node::new("expression").with("code", formula.code).with("t", "@time");
        let node = node.with("p", self.pick_wire(Type::Vec2)).with("a", self.pick_wire(Type::Float));
        self.graph.add(name, node);
        Wire::from_node(name, formula.ty)
    }

    fn add_feedback(&mut self, name: &str) -> Wire {
        let input = self.pick_wire(Type::Color);
        self.graph.add(name, Node::new("mask_blend").with("input", input).with("other", format!("@{name}_previous")));
        self.graph.add(format!("{name}_previous"), Node::new("previous_frame").with("input", format!("@{name}")));
        Wire::from_node(name, Type::Color)
    }

    fn add_library_node(&mut self, name: &str, definition: &Definition) -> Wire {
        let mut node = Node::new(&definition.name);
        let mut generic_type = None;
        for port in &definition.inputs {
            if let Some(input) = self.pick_input(name, definition, port, &mut generic_type) {
                node.inputs.insert(port.name.clone(), input);
            }
        }
        if self.rng.u32(..6) == 0 {
            node = self.enclose_in_subgraph(name, definition, node);
        }
        self.graph.add(name, node);
        let output = &definition.outputs[self.rng.usize(..definition.outputs.len())];
        let text = format!("@{name}.{}", output.name);
        match output.ty {
            Type::Any => Wire { text, ty: generic_type.unwrap_or(Type::Any) },
            Type::Mesh => self.add_scene(&format!("{name}_scene"), text),
            ty => Wire { text, ty },
        }
    }

    fn add_scene(&mut self, name: &str, mesh_wire: String) -> Wire {
        let background = if self.rng.bool() { json!("#203040") } else { json!([1.5, 0.2, -0.1]) };
        self.graph.add(name, Node::new("scene").with("mesh", mesh_wire).with("background", background));
        Wire::from_node(name, Type::Color)
    }

    /// Moves `node` into a new subgraph `name`, and returns an instance of it with the same wires and outputs.
    fn enclose_in_subgraph(&mut self, name: &str, definition: &Definition, mut node: Node) -> Node {
        let mut subgraph = Graph::default();
        let mut instance = Node::new(format!("#{name}"));
        for (port_name, input) in &mut node.inputs {
            if input.as_literal().is_none() {
                subgraph.params.insert(port_name.clone(), Param::new(Type::Any, 0));
                let outer_input = std::mem::replace(input, Input::Param(port_name.clone()));
                instance.inputs.insert(port_name.clone(), outer_input);
            }
        }
        for output in &definition.outputs {
            subgraph.outputs.insert(output.name.clone(), format!("@{INNER_NODE_NAME}.{}", output.name).into());
        }
        subgraph.add(INNER_NODE_NAME, node);
        self.graph.subgraphs.insert(name.into(), subgraph);
        instance
    }
}

/// Returns an `expression` node that sums `outputs`, each compressed so that no large term hides the others.
fn create_sum_node(graph: &Graph, outputs: &[&AvailableOutput]) -> Node {
    let mut node = Node::new("expression");
    let mut terms = Vec::new();
    for (index, output) in outputs.iter().enumerate() {
        let variable = format!("w{index}");
        // Half storage applies only where it can bound the gain, so the bounded filter gets a linear term.
        terms.push(match graph.nodes[&output.node_name].kind.as_str() {
            THREE_TAPS_PATH => format!("0.5 * {variable}"),
            _ => format!("{variable} * inverseSqrt(1.0 + abs({variable}))"),
        });
        node = node.with(variable, output.wire.format_as(Type::Vec4));
    }
    node.with("code", terms.join(" + "))
}
