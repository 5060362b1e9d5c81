//! Lowers a library node or a node file, by inlining its function.
//!
//! The ports of type `any` are generic: they share one type, which is inferred from the inputs. Depending on their
//! [`CallMode`], the function is called once with padded vectors, or once for each component.

use smallvec::{SmallVec, smallvec};

use super::inline::{InlineContext, Template, get_argument_type, inline_program};
use super::lowerer::{Lowerer, OutputValues};
use super::offset_targets::find_offset_source;
use super::wire_value::{ALPHA_INDEX, WireValue, convert_results_to_floats, get_scalar_count};
use crate::diagnostic::{Diagnostic, DiagnosticCode};
use crate::frontend::NodeProgram;
use crate::graph::Type;
use crate::ir::{Ir, NodeId, OffsetTargetId, Operands, ValueId};
use crate::library::{Body, Definition};
use crate::port::{CallMode, Output, Port};

/// The number of scalars in a generic argument or result of [`CallMode::Vector`].
const PADDED_WIDTH: usize = 4;

/// The flattened results of each call of a node's function.
type CallResults = SmallVec<[Operands; 4]>;

/// What the generic ports of one node stand for.
#[derive(Clone, Copy)]
struct GenericType {
    ty: Type,
    width: usize,
    /// The alpha of the only color among floats and `vec3`s. It is passed through rather than computed.
    preserved_alpha: Option<ValueId>,
}

impl Lowerer<'_> {
    pub(super) fn lower_function(
        &mut self,
        node: NodeId,
        definition: &Definition,
        inputs: &[WireValue],
    ) -> Option<OutputValues> {
        let generic = self.infer_generic_type(node, definition, inputs)?;
        let results = self.inline_calls(node, definition, inputs, generic);
        let outputs =
            results.and_then(|results| build_outputs(&mut self.lowered.ir, &definition.outputs, &results, generic));
        self.report_if_error(node, None, outputs)
    }

    /// Builds zeros for the outputs of a node with an error, so that the nodes after it are still checked.
    ///
    /// Returns `None` unless every output has a fixed numeric type.
    pub(super) fn build_placeholder_outputs(&mut self, definition: &Definition) -> Option<OutputValues> {
        let zero = self.lowered.ir.build_float(0.0);
        let mut values = OutputValues::new();
        for output in &definition.outputs {
            values.push(WireValue::new(output.ty, std::iter::repeat_n(zero, output.ty.get_width()?)));
        }
        Some(values)
    }

    fn infer_generic_type(
        &mut self,
        node: NodeId,
        definition: &Definition,
        inputs: &[WireValue],
    ) -> Option<GenericType> {
        let mut ty = Type::Float;
        let mut width = 1;
        let mut alphas = SmallVec::<[ValueId; 4]>::new();
        for (port, input) in definition.inputs.iter().zip(inputs).filter(|(port, _)| port.ty == Type::Any) {
            ty = self.report_if_error(node, Some(&port.name), unify_types(ty, input.ty))?;
            width = width.max(input.components.len());
            alphas.extend(input.components.get(ALPHA_INDEX).copied());
        }
        let preserved_alpha = match alphas[..] {
            [alpha] if ty == Type::Color => Some(alpha),
            _ => None,
        };
        Some(GenericType { ty, width, preserved_alpha })
    }

    fn inline_calls(
        &mut self,
        node: NodeId,
        definition: &Definition,
        inputs: &[WireValue],
        generic: GenericType,
    ) -> Result<CallResults, Diagnostic> {
        let Body::Program(program) = &definition.body else {
            return Err(Diagnostic::internal(format!("`{}` is linked as a function but has no code", definition.name)));
        };
        let context = InlineContext {
            is_color: generic.ty == Type::Color,
            is_scalar_input: inputs.first().is_some_and(|input| input.is_widened_scalar),
            is_linear: self.is_linear(),
            is_material: self.options.is_material(),
            offset_targets: self.find_offset_targets(node),
            models: &self.models,
        };
        let is_per_component = definition.inputs.iter().any(|port| port.call_mode == CallMode::PerComponent);
        let computed_width = generic.width - usize::from(generic.preserved_alpha.is_some());
        let call_count = if is_per_component { computed_width } else { 1 };

        let ir = &mut self.lowered.ir;
        let template = self.templates.entry(&raw const **program).or_insert_with(|| Template::from_program(program));
        let mut results = CallResults::new();
        for component in 0..call_count {
            let arguments = build_arguments(ir, program, &definition.inputs, inputs, generic.ty, component);
            let result = match template.as_ref().and_then(|template| template.instantiate(ir, &arguments)) {
                Some(result) => result,
                None => inline_program(ir, program, &arguments, context)?,
            };
            results.push(result);
        }
        Ok(results)
    }

    /// Returns the targets that the `moved` intrinsic shifts in `node`, unless it shifts the uv.
    fn find_offset_targets(&self, node: NodeId) -> Option<[OffsetTargetId; 2]> {
        let source = find_offset_source(self.linked, node)?;
        let width = self.lowered.get_output_value(source.output)?.components.len();
        Some(self.offset_targets.get_targets(&source, width))
    }
}

/// Returns the type that holds both `common_type`, which the earlier generic inputs have, and `input_type`.
fn unify_types(common_type: Type, input_type: Type) -> Result<Type, Diagnostic> {
    match (common_type, input_type) {
        _ if input_type == common_type || input_type.get_width() == Some(1) => Ok(common_type),
        (Type::Float, _) => Ok(input_type),
        (Type::Color, Type::Vec3 | Type::Vec4) | (Type::Vec3 | Type::Vec4, Type::Color) => Ok(Type::Color),
        _ => {
            let message = format!("its type {input_type} does not match the type {common_type} of another input");
            Err(Diagnostic::new(DiagnosticCode::TypeMismatch, message)
                .with_help("make the widths equal with a swizzle such as `.xy`, or use a float"))
        }
    }
}

/// Builds the arguments of the call that computes `component`, in the scalar types that `program` declares.
fn build_arguments(
    ir: &mut Ir,
    program: &NodeProgram,
    ports: &[Port],
    inputs: &[WireValue],
    generic_type: Type,
    component: usize,
) -> SmallVec<[Operands; 4]> {
    let mut arguments = SmallVec::new();
    for (index, (port, input)) in ports.iter().zip(inputs).enumerate() {
        let mut scalars: Operands = match (port.ty, port.call_mode) {
            (Type::Any, CallMode::PerComponent) => smallvec![select_component(ir, input, component)],
            (Type::Any, CallMode::Vector) => input.clone().convert(ir, generic_type).pad_to_vec4(ir).into(),
            _ => input.components.clone(),
        };
        if (port.ty.is_numeric() || port.ty == Type::Choice)
            && let Some(argument_type) = get_argument_type(program, index)
        {
            for scalar in &mut scalars {
                *scalar = ir.build_convert(*scalar, argument_type);
            }
        }
        arguments.push(scalars);
    }
    arguments
}

/// Returns `component` of a generic `input`. A scalar is broadcast, and a `vec3` among colors has an alpha of 1.
fn select_component(ir: &mut Ir, input: &WireValue, component: usize) -> ValueId {
    match input.components[..] {
        [scalar] => scalar,
        _ => input.components.get(component).copied().unwrap_or_else(|| ir.build_float(1.0)),
    }
}

/// Divides the flattened `results` among `outputs`.
fn build_outputs(
    ir: &mut Ir,
    outputs: &[Output],
    results: &CallResults,
    generic: GenericType,
) -> Result<OutputValues, Diagnostic> {
    let mut values = OutputValues::new();
    let mut offset = 0;
    for output in outputs {
        let ty = if output.ty == Type::Any { generic.ty } else { output.ty };
        let mut components: Operands = match output.call_mode {
            CallMode::PerComponent => {
                let computed = results.iter().map(|result| result[offset]);
                // Without a per-component input there is only one call, whose result is broadcast.
                computed.chain(generic.preserved_alpha).cycle().take(generic.width).collect()
            }
            CallMode::Vector => results[0].iter().copied().skip(offset).take(get_scalar_count(ty)).collect(),
        };
        offset += match (output.ty, output.call_mode) {
            (Type::Any, CallMode::PerComponent) => 1,
            (Type::Any, CallMode::Vector) => PADDED_WIDTH,
            _ => get_scalar_count(ty),
        };
        if ty.is_numeric() {
            convert_results_to_floats(ir, &mut components)?;
        }
        values.push(WireValue::new(ty, components));
    }
    Ok(values)
}
