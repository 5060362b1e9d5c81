//! The traversal that lowers the nodes in order, and its result.

use std::path::PathBuf;
use std::rc::Rc;

use effuse_plan::{ColorSpace, IndexVec};
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::inline::Template;
use super::offset_targets::OffsetTargets;
use super::wire_value::WireValue;
use crate::assets::Asset;
use crate::diagnostic::Diagnostic;
use crate::frontend::NodeProgram;
use crate::frontend::wgsl::ExpressionProgram;
use crate::graph::Type;
use crate::ir::{FeedbackId, Ir, NodeId, ValueId, create_pass_limit_error};
use crate::limits;
use crate::link::{DiagnosticSink, LinkedGraph, NodeKind, NodeOutput};
use crate::options::Options;
use crate::slots::SlotTable;

/// The number of intermediates at which lowering stops early. Some never become passes, so the scheduler enforces the
/// exact limit. This one saves the time of compiling a graph that is far over it.
const MAX_INTERMEDIATE_COUNT: usize = 4 * limits::MAX_PASS_COUNT;
/// An estimate, for the initial capacity of the IR.
const VALUES_PER_NODE: usize = 4;

/// The value of each output of one node.
pub(super) type OutputValues = SmallVec<[WireValue; 1]>;

/// The type that is assumed for each `previous_frame` node that closes a cycle.
pub(super) type FeedbackTypes = FxHashMap<NodeId, Type>;

/// A graph as IR values that are functions of the position.
pub(crate) struct LoweredGraph {
    pub ir: Ir,
    /// The output image's red, green, blue and alpha. `None` after an error.
    pub output: Option<[ValueId; 4]>,
    /// The intermediate that each `Op::PreviousFrame` reads in the next frame. `None` after an error.
    pub feedback: IndexVec<FeedbackId, Option<ValueId>>,
    pub slots: SlotTable,
    /// Whether a node's input selects the classic float hashes.
    pub has_classic_hash: bool,
    /// The image and model files that the graph references, including missing ones.
    pub files: Vec<PathBuf>,
    /// Empty for a node whose output types are unknown because of an error.
    pub node_outputs: IndexVec<NodeId, OutputValues>,
}

impl LoweredGraph {
    /// Returns the value of `output`, or `None` if its node has an error or has not been lowered.
    pub(super) fn get_output_value(&self, output: NodeOutput) -> Option<&WireValue> {
        self.node_outputs[output.node].get(output.index)
    }
}

/// The result of lowering a graph with one choice of [`FeedbackTypes`].
pub(super) struct Attempt {
    pub lowered: LoweredGraph,
    pub diagnostics: Vec<Diagnostic>,
}

/// What determines the program of an expression node.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct ExpressionKey<'a> {
    pub code: &'a str,
    pub input_types: Vec<(&'a str, Type)>,
}

/// The state of one [`Attempt`]. A method that returns `None` has reported an error, or depends on a reported one.
pub(super) struct Lowerer<'a> {
    pub linked: &'a LinkedGraph<'a>,
    pub options: &'a Options,
    pub feedback_types: &'a FeedbackTypes,
    pub lowered: LoweredGraph,
    pub offset_targets: OffsetTargets,
    /// The `previous_frame` nodes so far.
    pub feedback_nodes: IndexVec<FeedbackId, NodeId>,
    /// The model files so far. A wire of type `model` carries an index into them.
    pub models: Vec<Asset>,
    /// By the address of the program, which all nodes of one type share. `None` if it has no template.
    pub templates: FxHashMap<*const NodeProgram, Option<Template>>,
    pub expressions: FxHashMap<ExpressionKey<'a>, Rc<ExpressionProgram>>,
    sink: DiagnosticSink,
}

impl<'a> Lowerer<'a> {
    pub fn new(linked: &'a LinkedGraph<'a>, options: &'a Options, feedback_types: &'a FeedbackTypes) -> Self {
        let lowered = LoweredGraph {
            ir: Ir::with_capacity(VALUES_PER_NODE * linked.nodes.len()),
            output: None,
            feedback: IndexVec::new(),
            slots: SlotTable::default(),
            has_classic_hash: false,
            files: Vec::new(),
            node_outputs: vec![OutputValues::new(); linked.nodes.len()].into(),
        };
        Self {
            linked,
            options,
            feedback_types,
            lowered,
            offset_targets: OffsetTargets::new(linked),
            feedback_nodes: IndexVec::new(),
            models: Vec::new(),
            templates: FxHashMap::default(),
            expressions: FxHashMap::default(),
            sink: DiagnosticSink::default(),
        }
    }

    /// Lowers all nodes and then the output, unless a limit is reached first.
    pub fn lower_nodes(mut self) -> Attempt {
        for &node in &self.linked.order {
            self.lowered.ir.current_node = node;
            let mut outputs = self.lower_node(node).unwrap_or_default();
            self.offset_targets.mark_outputs(&mut self.lowered.ir, node, &mut outputs);
            self.lowered.node_outputs[node] = outputs;
            if self.lowered.ir.intermediate_count > MAX_INTERMEDIATE_COUNT {
                self.sink.report_at_node(self.linked, node, None, create_pass_limit_error());
                return self.into_attempt();
            }
            if self.sink.is_full() || self.lowered.ir.is_over_limit() {
                return self.into_attempt();
            }
        }
        self.store_feedback_inputs();
        self.lowered.output = self.lower_output();
        self.into_attempt()
    }

    fn into_attempt(self) -> Attempt {
        Attempt { lowered: self.lowered, diagnostics: self.sink.diagnostics }
    }

    fn lower_node(&mut self, node: NodeId) -> Option<OutputValues> {
        match &self.linked.nodes[node].kind {
            NodeKind::Function(definition) => {
                let outputs = self.lower_inputs(node).and_then(|inputs| self.lower_function(node, definition, &inputs));
                outputs.or_else(|| self.build_placeholder_outputs(definition))
            }
            NodeKind::Expression { code, ports } => {
                let inputs = self.lower_inputs(node)?;
                Some(smallvec![self.lower_expression(node, code, ports, &inputs)?])
            }
            NodeKind::PreviousFrame { closes_cycle, .. } => {
                Some(smallvec![self.lower_previous_frame(node, *closes_cycle)?])
            }
            NodeKind::Passthrough(_) | NodeKind::Param(_) => Some(self.lower_inputs(node)?.into_iter().collect()),
            NodeKind::Invalid => None,
        }
    }

    /// Converts the value of the output node to a color.
    fn lower_output(&mut self) -> Option<[ValueId; 4]> {
        let node = self.linked.output;
        self.lowered.ir.current_node = node;
        let value = self.lowered.node_outputs[node].first()?.clone();
        let type_check = value.check_type(Type::Color, false);
        let type_check = type_check.map_err(|error| error.with_help("output a number, a vector or a color"));
        self.report_if_error(node, None, type_check)?;
        let ir = &mut self.lowered.ir;
        Some(value.convert(ir, Type::Color).pad_to_vec4(ir))
    }

    /// Returns whether the root graph computes in linear light.
    pub fn is_linear(&self) -> bool {
        self.linked.get_root_graph().color_space == ColorSpace::Linear
    }

    /// Returns the value of `result`, or reports its error at `node` or at that node's `input`.
    pub fn report_if_error<T>(
        &mut self,
        node: NodeId,
        input: Option<&str>,
        result: Result<T, Diagnostic>,
    ) -> Option<T> {
        match result {
            Ok(value) => Some(value),
            Err(diagnostic) => {
                self.sink.report_at_node(self.linked, node, input, diagnostic);
                None
            }
        }
    }
}
