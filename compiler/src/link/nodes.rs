//! Links one node: looks up its type, and connects each of its ports.

use std::sync::Arc;

use serde_json::Value;

use super::diagnostic_sink::TYPE_KEY;
use super::linked_graph::{InputSource, NodeKind, NodeOutput, ScopeId, Section};
use super::linker::{ImplicitNode, Linker};
use super::names::{Declaration, SymbolTable};
use crate::diagnostic::{Diagnostic, DiagnosticCode};
use crate::error::Result;
use crate::graph::{Input, Node, Type};
use crate::ir::NodeId;
use crate::library::Definition;
use crate::port::Port;

/// An input that is written in a node.
struct Argument<'n> {
    name: &'n str,
    source: InputSource,
}

impl Linker<'_, '_> {
    /// Looks up the type of `node`, and reserves a linked node for it, or one for each output of a subgraph.
    pub(super) fn declare_node(&mut self, scope: ScopeId, name: &str, node: &Node) -> Declaration {
        let id = self.reserve_node(scope, Section::Nodes, name);
        let mut declaration = Declaration { id, definition: None, is_bypassed: node.bypass };
        if self.sink.is_full() {
            return declaration;
        }
        if name.contains('.') {
            let diagnostic = Diagnostic::new(DiagnosticCode::InvalidName, "a node's name cannot contain a dot");
            self.report_error(id, None, diagnostic.with_help("rename the node"));
        }
        match self.load_definition(scope, &node.kind) {
            Ok(definition) => {
                if definition.as_subgraph().is_some() {
                    for _ in 1..definition.outputs.len() {
                        self.reserve_node(scope, Section::Nodes, name);
                    }
                }
                declaration.definition = Some(definition);
            }
            Err(error) => {
                for diagnostic in error.into_diagnostics() {
                    self.report_error(id, Some(TYPE_KEY), diagnostic);
                }
            }
        }
        declaration
    }

    fn load_definition(&mut self, scope: ScopeId, type_name: &str) -> Result<Arc<Definition>> {
        let file = &self.linked.scopes[scope].file;
        if !type_name.starts_with('#') {
            return self.library.load_definition(type_name, file);
        }
        let key = (file.origin.path.clone(), type_name.to_owned());
        if let Some(definition) = self.subgraph_definitions.get(&key) {
            return Ok(definition.clone());
        }
        let definition = self.library.load_definition(type_name, file)?;
        self.subgraph_definitions.insert(key, definition.clone());
        Ok(definition)
    }

    /// Resolves the inputs of `node`, and defines the linked node that `declaration` has reserved for it.
    pub(super) fn connect_node(&mut self, symbols: &SymbolTable, declaration: &Declaration, node: &Node) {
        let id = declaration.id;
        // The inputs of a node with an unknown type are resolved too, for their errors.
        let mut arguments = Vec::with_capacity(node.inputs.len());
        for (name, input) in &node.inputs {
            arguments.push(Argument { name, source: self.resolve_input(symbols, id, Some(name), input) });
        }
        let Some(definition) = &declaration.definition else { return };
        if definition.is_expression() {
            arguments.retain(|argument| argument.name != Node::CODE_INPUT);
        } else {
            self.report_unknown_inputs(id, definition, &arguments);
        }

        if node.bypass {
            self.connect_bypass(id, definition.find_bypass_input(node), arguments);
        } else if definition.as_subgraph().is_some() {
            let arguments = arguments.into_iter().map(|argument| (argument.name.to_owned(), argument.source));
            self.enqueue_subgraph(id, definition, arguments.collect());
        } else if definition.is_expression() {
            self.connect_expression(id, node, arguments);
        } else {
            self.connect_function(id, definition, arguments);
        }
    }

    fn report_unknown_inputs(&mut self, id: NodeId, definition: &Definition, arguments: &[Argument]) {
        for argument in arguments.iter().filter(|argument| definition.find_input(argument.name).is_none()) {
            let message = format!("`{}` has no input `{}`", definition.name, argument.name);
            let diagnostic = Diagnostic::new(DiagnosticCode::UnknownInput, message)
                .with_help("remove the input")
                .with_suggestion(argument.name, definition.inputs.iter().map(|port| port.name.as_str()));
            self.report_error(id, Some(argument.name), diagnostic);
        }
    }

    /// Makes a bypassed node forward its input `bypass_input`, or 0 if it has none.
    fn connect_bypass(&mut self, id: NodeId, bypass_input: Option<&str>, arguments: Vec<Argument>) {
        match arguments.into_iter().find(|argument| Some(argument.name) == bypass_input) {
            Some(argument) => self.define_passthrough(id, argument.name, argument.source),
            None => self.define_passthrough(id, "input", InputSource::Literal(0.into())),
        }
    }

    /// Gives an expression one port for each of its `arguments`.
    fn connect_expression(&mut self, id: NodeId, node: &Node, arguments: Vec<Argument>) {
        let Some(Value::String(code)) = node.inputs.get(Node::CODE_INPUT).and_then(Input::as_literal) else {
            let diagnostic = Diagnostic::new(DiagnosticCode::MissingInput, "an expression's `code` must be a string")
                .with_help(r#"add "code": "a + b", with inputs `a` and `b`"#);
            return self.report_error(id, Some(Node::CODE_INPUT), diagnostic);
        };
        let ports = arguments.iter().map(|argument| Port::new(argument.name, Type::Any)).collect();
        let inputs = arguments.into_iter().map(|argument| argument.source).collect();
        self.define_node(id, NodeKind::Expression { code: code.clone(), ports }, inputs);
    }

    /// Gives each port of `definition` its argument or its default.
    fn connect_function(&mut self, id: NodeId, definition: &Arc<Definition>, mut arguments: Vec<Argument>) {
        let mut inputs = Vec::with_capacity(definition.inputs.len());
        for port in &definition.inputs {
            let source = match arguments.iter().position(|argument| argument.name == port.name) {
                Some(index) => arguments.swap_remove(index).source,
                None => self.resolve_default(id, port),
            };
            inputs.push(source);
        }
        let kind = if definition.is_previous_frame() {
            NodeKind::PreviousFrame { definition: definition.clone(), closes_cycle: false }
        } else {
            NodeKind::Function(definition.clone())
        };
        self.define_node(id, kind, inputs);
    }

    /// Returns the source of a `port` that the node `id` omits. A wire in a port's default names a node type.
    fn resolve_default(&mut self, id: NodeId, port: &Port) -> InputSource {
        let wire = match &port.default {
            Some(Input::Wire(wire)) => wire,
            Some(Input::Literal(value)) => return InputSource::Literal(value.clone()),
            Some(Input::Param(_)) | None => return InputSource::Missing,
        };
        let Some(implicit_node) = self.find_or_create_implicit_node(&wire.node) else {
            let message = format!("the default `@{}` does not name a library node", wire.node);
            self.report_error(id, Some(&port.name), Diagnostic::new(DiagnosticCode::UnknownNodeType, message));
            return InputSource::Invalid;
        };
        let selection = implicit_node.definition.resolve_selector(wire.selector.as_deref());
        let output = NodeOutput { node: implicit_node.id, index: selection.output_index };
        InputSource::Wire { output, swizzle: selection.swizzle.map(str::to_owned) }
    }

    /// Returns the node of type `type_name` whose inputs all have their defaults, if that type is a library function.
    fn find_or_create_implicit_node(&mut self, type_name: &str) -> Option<ImplicitNode> {
        if let Some(existing) = self.implicit_nodes.get(type_name) {
            return Some(existing.clone());
        }
        let definition = self.options.advanced.catalog.get_definition(type_name).ok()?;
        if definition.is_expression() || definition.is_previous_frame() {
            return None;
        }
        let id = self.reserve_node(ScopeId::ROOT, Section::Implicit, type_name);
        let implicit_node = ImplicitNode { id, definition };
        // It is registered before its inputs are connected, which ends the recursion if defaults form a cycle.
        self.implicit_nodes.insert(type_name.to_owned(), implicit_node.clone());
        self.connect_function(id, &implicit_node.definition, Vec::new());
        Some(implicit_node)
    }
}
