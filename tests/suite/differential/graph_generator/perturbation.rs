//! Injects errors into a wire, to find the pixels that rounding alone can change.

use effuse::{Catalog, Graph, Node};

use super::wire::{Wire, count_components};

/// The parameter of a perturbed graph that selects its errors.
pub const PERTURBATION_PARAM: &str = "perturbation";
/// The error injected into each wire and position: about 30 roundings of an f32.
pub const ROUNDING_ERROR: f64 = 2e-6;
/// Samplers interpolate with 8-bit weights, which moves a position by up to 1/256 of a pixel.
const SAMPLER_POSITION_ERROR: f64 = 4e-5;
/// Samplers approximate the mip level, which changes a texel of the test images by up to half a level of 255.
const SAMPLER_VALUE_ERROR: f64 = 2e-3;
/// The name of the only node of a generated subgraph.
pub const INNER_NODE_NAME: &str = "inside";

/// A change to every wire, by amounts that [`PERTURBATION_PARAM`] selects.
#[derive(Clone, Copy)]
pub enum Perturbation {
    /// Adds an error to each node's position and result.
    Rounding,
    /// Replaces NaN, on which WGSL leaves arithmetic undefined, and values that an f32 rounds by more than 1.
    /// Also flushes rounding residue to 0, at which a total division is discontinuous.
    SpecialValues,
}

impl Perturbation {
    /// Adds nodes to `graph` that perturb `wire`, an output of the node `node_name`, and returns the perturbed wire.
    ///
    /// `wire_index` decorrelates the errors of different wires.
    pub fn perturb_wire(self, graph: &mut Graph, node_name: &str, wire: Wire, wire_index: usize) -> Wire {
        let ty = wire.ty;
        let last_node = match self {
            Self::Rounding => add_rounding_errors(graph, node_name, wire, wire_index),
            Self::SpecialValues => create_special_value_filter(wire),
        };
        let perturbed_name = format!("{node_name}_perturbed");
        graph.add(&perturbed_name, last_node);
        Wire::from_node(&perturbed_name, ty)
    }
}

/// Returns an `expression` node in whose `code` the input `k` is the perturbation parameter.
fn create_perturbing_node(code: String) -> Node {
    Node::new("expression").with("code", code).with("k", format!("${PERTURBATION_PARAM}"))
}

fn create_special_value_filter(wire: Wire) -> Node {
    let wgsl_type = ["f32", "vec2f", "vec3f", "vec4f"][count_components(wire.ty) - 1];
    let flushed = format!("a * step({wgsl_type}({ROUNDING_ERROR:e} * sign(k)), abs(a))");
    let code = format!("select({wgsl_type}(sin(k)), {flushed}, abs(a) < {wgsl_type}(16777216.0))");
    create_perturbing_node(code).with("a", wire.text)
}

/// Adds a warp that perturbs the position of `wire`, and returns the node that then perturbs its value.
fn add_rounding_errors(graph: &mut Graph, node_name: &str, wire: Wire, wire_index: usize) -> Node {
    let node = match graph.subgraphs.get(node_name) {
        Some(subgraph) => &subgraph.nodes[INNER_NODE_NAME],
        None => &graph.nodes[node_name],
    };
    let reads_image = node.inputs.contains_key("source") || node.inputs.contains_key("table");
    // Every node that interpolates an intermediate texture has a `wrap` port.
    let is_filter =
        Catalog::builtin().get_definition(&node.kind).is_ok_and(|definition| definition.find_input("wrap").is_some());
    let position_error = if reads_image || is_filter { SAMPLER_POSITION_ERROR } else { ROUNDING_ERROR };
    let value_error = if reads_image { SAMPLER_VALUE_ERROR } else { ROUNDING_ERROR / 4.0 };
    let frequency = 1.0 + 0.618 * wire_index as f64;
    let noise = format!("sin(k * {frequency:?} * vec4f(1.0, 1.37, 2.11, 2.93))");

    let position = create_perturbing_node(format!("p + {position_error:e} * {noise}.xy")).with("p", "@uv");
    graph.add(format!("{node_name}_position"), position);
    let warp = Node::new("warp").with("input", wire.text).with("uv", format!("@{node_name}_position"));
    graph.add(format!("{node_name}_warp"), warp);
    let value_code = format!("a * (1.0 + {ROUNDING_ERROR:e} * {noise}.z) + {value_error:e} * {noise}.w");
    create_perturbing_node(value_code).with("a", format!("@{node_name}_warp"))
}
