//! Lowers the inputs of a node, and enforces the type and the rate that each port requires.

use serde_json::Value;
use smallvec::{SmallVec, smallvec};

use super::lowerer::Lowerer;
use super::substitute::substitute_positions;
use super::wire_value::WireValue;
use crate::diagnostic::{Diagnostic, DiagnosticCode};
use crate::graph::Type;
use crate::ir::{NodeId, Op, ValueId, evaluate_constant};
use crate::link::{InputSource, NodeKind};
use crate::port::Port;

impl Lowerer<'_> {
    /// Lowers every input of `node`. It continues after an error, so that the errors of all inputs are reported.
    pub(super) fn lower_inputs(&mut self, node: NodeId) -> Option<SmallVec<[WireValue; 4]>> {
        let input_count = self.linked.nodes[node].inputs.len();
        let mut values = SmallVec::new();
        for input_index in 0..input_count {
            values.extend(self.lower_input(node, input_index));
        }
        (values.len() == input_count).then_some(values)
    }

    /// Returns the input at `input_index` of `node`, converted to its port's type.
    pub(super) fn lower_input(&mut self, node: NodeId, input_index: usize) -> Option<WireValue> {
        let linked_node = &self.linked.nodes[node];
        let port = &linked_node.get_ports()[input_index];
        let value = match &linked_node.inputs[input_index] {
            InputSource::Invalid => return None,
            InputSource::Missing => self.lower_missing_input(node, port),
            InputSource::Literal(literal) => self.lower_literal(node, port, literal),
            InputSource::Wire { output, swizzle } => {
                self.lowered.get_output_value(*output)?.apply_swizzle(swizzle.as_deref())
            }
        };
        let is_passthrough = matches!(linked_node.kind, NodeKind::Passthrough(_));
        let value = value.and_then(|value| self.convert_for_port(value, port, is_passthrough));
        self.report_if_error(node, Some(&port.name), value)
    }

    /// Lowers an omitted input whose `port` has no default.
    fn lower_missing_input(&mut self, node: NodeId, port: &Port) -> Result<WireValue, Diagnostic> {
        let is_param = matches!(self.linked.nodes[node].kind, NodeKind::Param(_));
        match port.ty {
            Type::Mesh => Ok(WireValue::new(Type::Mesh, [self.lowered.ir.build_mesh_list(&[])])),
            // The host can still bind an image to the parameter.
            Type::Image if is_param => Ok(self.build_image_value(Some(port.name.clone()), None)),
            // A float with no default is an `optional` input.
            Type::Float => Ok(WireValue::new(Type::Float, [self.lowered.ir.build_missing_input()])),
            ty => Err(Diagnostic::new(DiagnosticCode::MissingInput, "a value is required, since there is no default")
                .with_help(format!("provide {}", ty.describe_syntax()))),
        }
    }

    fn convert_for_port(
        &mut self,
        value: WireValue,
        port: &Port,
        is_passthrough: bool,
    ) -> Result<WireValue, Diagnostic> {
        value.check_type(port.ty, is_passthrough)?;
        let ir = &mut self.lowered.ir;
        let mut value = value.convert(ir, port.ty);
        if let Some(choice) = &value.choice
            && port.ty == Type::Choice
        {
            let choice_index = port.find_choice_index(&Value::from(&**choice))?;
            self.lowered.has_classic_hash |= port.classic_hash_choice == Some(choice_index);
            value.components = smallvec![ir.build_float(choice_index as f64)];
        }
        if port.is_per_frame && !value.components.iter().all(|&component| ir.is_per_frame(component)) {
            let message = "the value must be constant over the frame, but it depends on position";
            return Err(Diagnostic::new(DiagnosticCode::NotConstant, message).with_help(
                "wire only numbers, parameters and time to it; `variable_blur` accepts a position-dependent `amount`",
            ));
        }
        if port.is_fixed {
            for component in &mut value.components {
                *component = self.specialize_value(*component)?;
            }
        }
        Ok(value)
    }

    /// Returns `value` as a constant for the current parameters. Changing one that it reads then needs a recompilation.
    fn specialize_value(&mut self, value: ValueId) -> Result<ValueId, Diagnostic> {
        let ir = &mut self.lowered.ir;
        if ir.get_constant(value).is_some() {
            return Ok(value);
        }
        let mut resolved = value;
        substitute_positions(ir, std::slice::from_mut(&mut resolved)).map_err(|error| error.diagnostic)?;
        let Some(constant) = evaluate_constant(ir, resolved, &self.lowered.slots.values) else {
            let message = "the value must be a compile-time constant, but it depends on time, size or position";
            return Err(Diagnostic::new(DiagnosticCode::NotConstant, message).with_help("use a literal or a parameter"));
        };
        for id in ir.collect_live_values(&[resolved]) {
            if let Op::Param(slot_index) = ir[id].op {
                self.lowered.slots.mark_specialized(slot_index as usize);
            }
        }
        Ok(ir.build_float(constant))
    }
}
