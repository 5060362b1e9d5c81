//! Expands scopes breadth-first, starting with the root graph.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::Arc;

use effuse_plan::IndexVec;
use rustc_hash::FxHashMap;

use super::diagnostic_sink::{DiagnosticSink, TYPE_KEY};
use super::document_checks::check_document;
use super::linked_graph::{
    Document, InputSource, LinkedGraph, LinkedNode, NodeKind, NodeLocation, Scope, ScopeId, Section,
};
use super::names::{SymbolTable, get_output_node};
use super::order::sort_nodes;
use crate::diagnostic::{Diagnostic, DiagnosticCode};
use crate::graph::{Graph, Input, Type};
use crate::ir::NodeId;
use crate::library::{Definition, Library};
use crate::limits;
use crate::options::Options;
use crate::port::{Output, Port};

/// Links `graph`, loading node types through `library`. Errors go to `sink`, and leave invalid nodes in the result.
pub(crate) fn link_graph<'a>(
    graph: &'a Graph,
    options: &Options,
    library: &mut Library,
    sink: &mut DiagnosticSink,
) -> LinkedGraph<'a> {
    let mut linker = Linker::new(graph, options, library, sink);
    while !linker.sink.is_full()
        && let Some(pending) = linker.pending_scopes.pop_front()
    {
        let added_node_count = linker.linked.scopes[pending.scope].graph.nodes.len();
        if linker.linked.nodes.len() + added_node_count > limits::MAX_NODE_COUNT {
            linker.report_node_limit();
            break;
        }
        linker.expand_scope(pending);
    }
    let mut linked = linker.linked;
    sort_nodes(&mut linked, sink);
    linked
}

/// The state of [`link_graph`].
pub(super) struct Linker<'a, 'l> {
    pub linked: LinkedGraph<'a>,
    pub options: &'l Options,
    pub library: &'l mut Library,
    pub sink: &'l mut DiagnosticSink,
    /// The definitions of `#name` types, by file and type. Loading one copies its subgraph.
    pub subgraph_definitions: FxHashMap<(PathBuf, String), Arc<Definition>>,
    /// The nodes that ports' defaults refer to, by type. All scopes share them.
    pub implicit_nodes: FxHashMap<String, ImplicitNode>,
    pending_scopes: VecDeque<PendingScope>,
}

/// A node in [`Section::Implicit`].
#[derive(Clone)]
pub(super) struct ImplicitNode {
    pub id: NodeId,
    pub definition: Arc<Definition>,
}

/// A scope whose nodes have not been created yet.
struct PendingScope {
    scope: ScopeId,
    /// The first of the consecutive nodes that are reserved for the outputs.
    first_output: NodeId,
    /// `None` for the root scope.
    call: Option<SubgraphCall>,
}

/// A subgraph node, as the scope that it expands to sees it.
struct SubgraphCall {
    location: NodeLocation,
    /// The node's inputs, by parameter name.
    arguments: FxHashMap<String, InputSource>,
}

impl<'a, 'l> Linker<'a, 'l> {
    fn new(graph: &'a Graph, options: &'l Options, library: &'l mut Library, sink: &'l mut DiagnosticSink) -> Self {
        let root_scope = Scope {
            parent: None,
            subgraph_path: Vec::new(),
            graph: Document::Root(graph),
            file: Document::Root(graph),
            subgraph_name: None,
        };
        let nodes = IndexVec::new();
        let first_output = nodes.get_next_index();
        let mut linker = Self {
            linked: LinkedGraph { nodes, scopes: vec![root_scope].into(), output: first_output, order: Vec::new() },
            options,
            library,
            sink,
            subgraph_definitions: FxHashMap::default(),
            implicit_nodes: FxHashMap::default(),
            pending_scopes: VecDeque::from([PendingScope { scope: ScopeId::ROOT, first_output, call: None }]),
        };
        // One node for `output`, even if it is missing, and one for each key of `outputs`.
        for _ in 0..=graph.outputs.len() {
            linker.reserve_node(ScopeId::ROOT, Section::Outputs, Output::DEFAULT_NAME);
        }
        linker
    }

    /// Appends a node that stays invalid until [`Self::define_node`] is called for it.
    pub fn reserve_node(&mut self, scope: ScopeId, section: Section, name: &str) -> NodeId {
        let location = NodeLocation { scope, section, name: name.to_owned() };
        self.linked.nodes.push(LinkedNode { location, kind: NodeKind::Invalid, inputs: Vec::new() })
    }

    pub fn define_node(&mut self, id: NodeId, kind: NodeKind, inputs: Vec<InputSource>) {
        let node = &mut self.linked.nodes[id];
        node.kind = kind;
        node.inputs = inputs;
    }

    /// Defines a node that forwards `source`, whatever its type.
    pub fn define_passthrough(&mut self, id: NodeId, port_name: &str, source: InputSource) {
        let port = Box::new(Port::new(port_name, Type::Any));
        self.define_node(id, NodeKind::Passthrough(port), vec![source]);
    }

    pub fn report_error(&mut self, id: NodeId, key: Option<&str>, diagnostic: Diagnostic) {
        self.sink.report_at_node(&self.linked, id, key, diagnostic);
    }

    /// Resolves `input`, which is the value of `key` in the node `id`, and reports an error there.
    pub fn resolve_input(
        &mut self,
        symbols: &SymbolTable,
        id: NodeId,
        key: Option<&str>,
        input: &Input,
    ) -> InputSource {
        if self.sink.is_full() {
            return InputSource::Invalid;
        }
        symbols.resolve_input(input).unwrap_or_else(|diagnostic| {
            self.report_error(id, key, diagnostic);
            InputSource::Invalid
        })
    }

    /// Creates the scope of the subgraph node `id`, and queues it for expansion.
    pub fn enqueue_subgraph(
        &mut self,
        id: NodeId,
        definition: &Arc<Definition>,
        arguments: FxHashMap<String, InputSource>,
    ) {
        let location = self.linked.nodes[id].location.clone();
        let parent = &self.linked.scopes[location.scope];
        let graph = Document::Subgraph(definition.clone());
        let is_in_parent_file = graph.origin.get_text().is_none();
        let subgraph_name = definition.name.strip_prefix('#').filter(|_| is_in_parent_file).map(str::to_owned);
        let file = if subgraph_name.is_some() { parent.file.clone() } else { graph.clone() };
        let mut subgraph_path = parent.subgraph_path.clone();
        subgraph_path.push(location.name.clone());
        let scope = Scope { parent: Some(location.scope), subgraph_path, graph, file, subgraph_name };
        if let Err(diagnostic) = self.check_nesting(&scope, &definition.name) {
            return self.report_error(id, Some(TYPE_KEY), diagnostic);
        }
        let scope = self.linked.scopes.push(scope);
        let call = Some(SubgraphCall { location, arguments });
        self.pending_scopes.push_back(PendingScope { scope, first_output: id, call });
    }

    /// Rejects a new `scope` that is recursive or nested too deeply.
    fn check_nesting(&self, scope: &Scope, type_name: &str) -> Result<(), Diagnostic> {
        let mut next_ancestor = scope.parent;
        while let Some(ancestor_id) = next_ancestor {
            let ancestor = &self.linked.scopes[ancestor_id];
            if ancestor.file.origin.path == scope.file.origin.path && ancestor.subgraph_name == scope.subgraph_name {
                let node_names = scope.subgraph_path[ancestor.subgraph_path.len()..].join("`, `");
                let message = format!("the subgraph `{type_name}` contains itself, through `{node_names}`");
                return Err(Diagnostic::new(DiagnosticCode::Cycle, message).with_help("remove one of those nodes"));
            }
            next_ancestor = ancestor.parent;
        }
        if scope.subgraph_path.len() > limits::MAX_SUBGRAPH_DEPTH {
            let message = format!("subgraphs nest past the limit of {} levels", limits::MAX_SUBGRAPH_DEPTH);
            return Err(
                Diagnostic::new(DiagnosticCode::LimitExceeded, message).with_help("merge some of the subgraphs")
            );
        }
        Ok(())
    }

    /// Reports that there are too many nodes, and invalidates all of them so that no later stage spends time on them.
    fn report_node_limit(&mut self) {
        let message =
            format!("with its subgraphs expanded, the graph exceeds the limit of {} nodes", limits::MAX_NODE_COUNT);
        let diagnostic = Diagnostic::new(DiagnosticCode::LimitExceeded, message)
            .with_help("use fewer copies of subgraphs, or a loop in a node file");
        self.sink.report_at_key(&self.linked.scopes[ScopeId::ROOT], &["nodes"], diagnostic);
        for node in self.linked.nodes.iter_mut() {
            node.invalidate();
        }
    }

    fn expand_scope(&mut self, PendingScope { scope, first_output, call }: PendingScope) {
        check_document(&self.linked.scopes[scope], self.sink);
        let graph = self.linked.scopes[scope].graph.clone();
        let symbols = self.declare_symbols(scope, &graph);
        self.connect_params(&symbols, call);
        for (name, node) in &graph.nodes {
            self.connect_node(&symbols, &symbols.nodes[name.as_str()], node);
        }
        self.connect_outputs(&symbols, scope, first_output);
        self.connect_probe(&symbols, scope);
    }

    /// Reserves every parameter and node of `graph` first, so that wires can be resolved in any order.
    fn declare_symbols<'g>(&mut self, scope: ScopeId, graph: &'g Graph) -> SymbolTable<'g> {
        let mut symbols = SymbolTable { graph, nodes: FxHashMap::default(), params: FxHashMap::default() };
        for name in graph.params.keys() {
            symbols.params.insert(name, self.reserve_node(scope, Section::Params, name));
        }
        symbols.nodes.reserve(graph.nodes.len());
        for (name, node) in &graph.nodes {
            symbols.nodes.insert(name, self.declare_node(scope, name, node));
        }
        symbols
    }

    /// Gives each parameter its argument in `call`, its value in the options, or its default.
    fn connect_params(&mut self, symbols: &SymbolTable, mut call: Option<SubgraphCall>) {
        let is_root = call.is_none();
        for (name, param) in symbols.graph.params.iter().filter(|(_, param)| param.ty.is_some()) {
            let id = symbols.params[name.as_str()];
            let port = Box::new(Port::from_param(name, param));
            let source = if let Some(call) = &mut call
                && let Some(argument) = call.arguments.remove(name)
            {
                // An error in the argument is located where the argument is written.
                self.linked.nodes[id].location = call.location.clone();
                argument
            } else if is_root && let Some(value) = self.options.values.get(name) {
                InputSource::Literal(value.clone())
            } else if let Some(default) = &port.default {
                self.resolve_input(symbols, id, None, default)
            } else {
                InputSource::Missing
            };
            let is_settable = is_root && !matches!(source, InputSource::Wire { .. });
            let kind = if is_settable { NodeKind::Param(port) } else { NodeKind::Passthrough(port) };
            self.define_node(id, kind, vec![source]);
        }
    }

    fn connect_outputs(&mut self, symbols: &SymbolTable, scope: ScopeId, first_output: NodeId) {
        let default_output = symbols.graph.output.iter().map(|input| (Output::DEFAULT_NAME, input));
        let named_outputs = symbols.graph.outputs.iter().map(|(name, input)| (name.as_str(), input));
        for (output_index, (name, input)) in default_output.chain(named_outputs).enumerate() {
            let id = get_output_node(first_output, output_index);
            self.linked.nodes[id].location = NodeLocation { scope, section: Section::Outputs, name: name.to_owned() };
            let source = self.resolve_input(symbols, id, None, input);
            self.define_passthrough(id, name, source);
        }
    }

    /// Makes the probe of the options the graph's output, if it is in `scope`.
    fn connect_probe(&mut self, symbols: &SymbolTable, scope: ScopeId) {
        let Some(probe) = &self.options.advanced.probe else { return };
        if probe.subgraph_path != self.linked.scopes[scope].subgraph_path {
            return;
        }
        let id = self.reserve_node(scope, Section::Outputs, Output::DEFAULT_NAME);
        let source = self.resolve_input(symbols, id, None, &Input::Wire(probe.wire.clone()));
        self.define_passthrough(id, Output::DEFAULT_NAME, source);
        self.linked.output = id;
    }
}
