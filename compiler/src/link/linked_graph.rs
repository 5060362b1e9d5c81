//! The linker's output.

use std::ops::Deref;
use std::sync::Arc;

use effuse_plan::{IndexVec, define_index};
use serde_json::Value;

use crate::graph::Graph;
use crate::ir::NodeId;
use crate::library::Definition;
use crate::port::Port;

/// A graph whose names are resolved and whose subgraphs are expanded.
#[derive(Debug)]
pub(crate) struct LinkedGraph<'a> {
    pub nodes: IndexVec<NodeId, LinkedNode>,
    pub scopes: IndexVec<ScopeId, Scope<'a>>,
    /// The passthrough node whose value is the output image.
    pub output: NodeId,
    /// Every node in topological order. A `previous_frame` that closes a cycle does not follow its inputs.
    pub order: Vec<NodeId>,
}

impl<'a> LinkedGraph<'a> {
    /// Returns the graph that is being compiled.
    pub fn get_root_graph(&self) -> &Graph {
        &self.scopes[ScopeId::ROOT].graph
    }

    /// Returns the scope in which `node` is declared.
    pub fn get_node_scope(&self, node: NodeId) -> &Scope<'a> {
        &self.scopes[self.nodes[node].location.scope]
    }

    /// Returns the subgraph path of `node`, followed by its name if it is declared under `nodes`.
    pub fn get_node_path(&self, node: NodeId) -> Vec<String> {
        let location = &self.nodes[node].location;
        let mut path = self.scopes[location.scope].subgraph_path.clone();
        if location.section == Section::Nodes {
            path.push(location.name.clone());
        }
        path
    }

    /// Returns [`Self::get_node_path`], joined by slashes.
    pub fn format_node_path(&self, node: NodeId) -> String {
        let location = &self.nodes[node].location;
        if location.scope == ScopeId::ROOT && location.section == Section::Nodes {
            return location.name.clone();
        }
        self.get_node_path(node).join("/")
    }
}

define_index! {
    /// A [`Scope`] of a [`LinkedGraph`].
    pub(crate) struct ScopeId;
}

impl ScopeId {
    /// The scope of the graph that is being compiled.
    pub const ROOT: Self = Self::from_index(0);
}

/// One instance of a graph: the root, or the expansion of a subgraph node.
#[derive(Debug)]
pub(crate) struct Scope<'a> {
    pub parent: Option<ScopeId>,
    /// The names of the subgraph nodes that lead from the root to this scope.
    pub subgraph_path: Vec<String>,
    pub graph: Document<'a>,
    /// The top-level graph of the file that contains `graph`.
    pub file: Document<'a>,
    /// The key of `graph` under `subgraphs` in that file, unless it is the top-level graph.
    pub subgraph_name: Option<String>,
}

/// A shared reference to a graph.
#[derive(Clone, Debug)]
pub(crate) enum Document<'a> {
    Root(&'a Graph),
    /// A definition whose body is a subgraph.
    Subgraph(Arc<Definition>),
}

impl Deref for Document<'_> {
    type Target = Graph;

    fn deref(&self) -> &Graph {
        match self {
            Self::Root(graph) => graph,
            Self::Subgraph(definition) => definition.as_subgraph().expect("only a subgraph definition gets a scope"),
        }
    }
}

/// A node, a parameter or an output of one scope.
#[derive(Debug)]
pub(crate) struct LinkedNode {
    pub location: NodeLocation,
    pub kind: NodeKind,
    /// The source of each port in [`Self::get_ports`].
    pub inputs: Vec<InputSource>,
}

impl LinkedNode {
    pub fn get_ports(&self) -> &[Port] {
        match &self.kind {
            NodeKind::Function(definition) | NodeKind::PreviousFrame { definition, .. } => &definition.inputs,
            NodeKind::Expression { ports, .. } => ports,
            NodeKind::Passthrough(port) | NodeKind::Param(port) => std::slice::from_ref(port),
            NodeKind::Invalid => &[],
        }
    }

    /// Iterates over the nodes that are wired to its inputs.
    pub fn iter_predecessors(&self) -> impl DoubleEndedIterator<Item = NodeId> {
        self.inputs.iter().filter_map(|source| match source {
            InputSource::Wire { output, .. } => Some(output.node),
            _ => None,
        })
    }

    /// Removes its inputs and outputs, after an error in it has been reported.
    pub(super) fn invalidate(&mut self) {
        self.kind = NodeKind::Invalid;
        self.inputs.clear();
    }
}

/// The key in a graph file that declares a node.
#[derive(Clone, Debug)]
pub(crate) struct NodeLocation {
    pub scope: ScopeId,
    pub section: Section,
    pub name: String,
}

/// A top-level key of a graph.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Section {
    Nodes,
    Params,
    Outputs,
    /// No key: the node is created for a port's default, such as `@uv`.
    Implicit,
}

/// What a node computes.
#[derive(Debug)]
pub(crate) enum NodeKind {
    /// A library node or a node file.
    Function(Arc<Definition>),
    Expression {
        code: String,
        ports: Vec<Port>,
    },
    PreviousFrame {
        definition: Arc<Definition>,
        /// Whether its input depends on its output, whose type is then needed before the input's is known.
        closes_cycle: bool,
    },
    /// Forwards its one input: an input or output of a subgraph, or a bypassed node.
    Passthrough(Box<Port>),
    /// A parameter of the root graph. Its one input is its value.
    Param(Box<Port>),
    /// Has no outputs. Its error has been reported.
    Invalid,
}

/// Where the value of an input comes from.
#[derive(Debug)]
pub(crate) enum InputSource {
    Literal(Value),
    Wire {
        output: NodeOutput,
        swizzle: Option<String>,
    },
    /// The input is omitted, and its port has no default.
    Missing,
    /// Its error has been reported.
    Invalid,
}

/// One output of one node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct NodeOutput {
    pub node: NodeId,
    /// The index among the node's outputs.
    pub index: usize,
}

impl NodeOutput {
    /// Returns the only output of a parameter or a passthrough node.
    pub(super) fn from_single_output_node(node: NodeId) -> Self {
        Self { node, index: 0 }
    }
}
