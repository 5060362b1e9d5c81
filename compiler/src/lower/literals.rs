//! Lowers literals: numbers, colors, gradients, curves, choices and file paths.
//!
//! The numbers of a literal become constants, or slots if they must be able to change without a recompilation.

use effuse_plan::MathOp;
use serde_json::Value;

use super::lowerer::Lowerer;
use super::wire_value::{ALPHA_INDEX, CURVE_POINT_SIZE, GRADIENT_STOP_SIZE, WireValue, get_scalar_count};
use crate::assets::{Asset, ImageSlot};
use crate::diagnostic::{Diagnostic, DiagnosticCode};
use crate::graph::Type;
use crate::ir::{Ir, NodeId, Op, Operands, ValueId, ValueType};
use crate::link::{Document, NodeKind, Section};
use crate::port::{Literal, Port};
use crate::slots::SlotName;

impl Lowerer<'_> {
    /// Lowers the `literal` that `node` has for `port`.
    pub(super) fn lower_literal(
        &mut self,
        node: NodeId,
        port: &Port,
        literal: &Value,
    ) -> Result<WireValue, Diagnostic> {
        match (port.ty, literal) {
            (Type::Choice, Value::String(name)) => Ok(WireValue::from_choice(name)),
            (Type::Image | Type::Model, Value::String(path)) => self.lower_file_path(node, port, path),
            (ty, _) if ty.is_numeric() || matches!(ty, Type::Gradient | Type::Curve) => {
                Ok(self.lower_numbers(node, port, &Literal::parse(literal, port)?))
            }
            _ => Err(port.create_mismatch_diagnostic(literal)),
        }
    }

    /// Lowers the image or model at `path`, which is relative to the file that declares `node`.
    fn lower_file_path(&mut self, node: NodeId, port: &Port, path: &str) -> Result<WireValue, Diagnostic> {
        let origin = &self.linked.get_node_scope(node).file.origin;
        let asset = Asset { path: origin.resolve_path(path), origin: origin.clone() };
        self.lowered.files.push(asset.path.clone());

        let is_param = matches!(self.linked.nodes[node].kind, NodeKind::Param(_));
        let is_param_default = is_param && !self.options.values.contains_key(&port.name);
        // The host may bind another image before the default is ever read.
        let may_be_missing = port.ty == Type::Image && is_param_default && !self.options.advanced.requires_defaults;
        if !may_be_missing && let Err(error) = origin.check_readable(&asset.path) {
            return Err(Diagnostic::new(DiagnosticCode::FileAccess, format!("cannot read {error}"))
                .with_help("check the path, which is relative to the graph's file"));
        }
        if port.ty == Type::Image {
            return Ok(self.build_image_value(is_param.then(|| port.name.clone()), Some(asset)));
        }
        #[cfg(feature = "decoders")]
        self.lowered.files.extend(asset.list_model_files());
        let model_index = self.lowered.ir.build_constant(ValueType::Int, self.models.len() as f64);
        self.models.push(asset);
        Ok(WireValue::new(Type::Model, [model_index]))
    }

    /// Builds the image that the host binds to the parameter `param`, or else that is read from `file`.
    pub(super) fn build_image_value(&mut self, param: Option<String>, file: Option<Asset>) -> WireValue {
        let slot = ImageSlot { param, file, is_data: false, is_color_table: false };
        WireValue::new(Type::Image, [self.lowered.ir.intern_image(slot)])
    }

    fn lower_numbers(&mut self, node: NodeId, port: &Port, literal: &Literal) -> WireValue {
        let mut numbers = self.build_numbers(node, port, literal);
        let is_linear = self.is_linear();
        let ir = &mut self.lowered.ir;
        match literal.ty {
            Type::Color => {
                if is_linear {
                    decode_srgb_color(ir, &mut numbers);
                }
                if port.ty == Type::Vec3 {
                    return WireValue::new(Type::Vec3, numbers.into_iter().take(ALPHA_INDEX));
                }
                WireValue::new(Type::Color, numbers)
            }
            Type::Gradient => {
                if is_linear {
                    for [_position, color @ ..] in numbers.as_chunks_mut::<GRADIENT_STOP_SIZE>().0 {
                        decode_srgb_color(ir, color);
                    }
                }
                build_stop_array(ir, Type::Gradient, numbers.len() / GRADIENT_STOP_SIZE, numbers)
            }
            Type::Curve => {
                let mut points = Operands::new();
                for (&[x, y], &easing) in numbers.as_chunks().0.iter().zip(&literal.easings) {
                    points.extend([x, y, ir.build_float(easing as f64)]);
                }
                build_stop_array(ir, Type::Curve, points.len() / CURVE_POINT_SIZE, points)
            }
            ty => WireValue::new(ty, numbers),
        }
    }

    /// Builds one slot read or one constant for each number of `literal`.
    fn build_numbers(&mut self, node: NodeId, port: &Port, literal: &Literal) -> Operands {
        let Some(slot_name) = self.find_slot_name(node, port) else {
            return literal.numbers.iter().map(|&number| self.lowered.ir.build_float(number)).collect();
        };
        let first_index = self.lowered.slots.find_or_insert_slot(slot_name, port, literal);
        let indices = first_index..first_index + literal.numbers.len();
        indices.map(|index| self.lowered.ir.intern_value(Op::Param(index as u32), ValueType::Float, &[])).collect()
    }

    /// Returns the name under which the literal for `port` of `node` can change, or `None` if it is a constant.
    fn find_slot_name(&self, node: NodeId, port: &Port) -> Option<SlotName> {
        let linked_node = &self.linked.nodes[node];
        if matches!(linked_node.kind, NodeKind::Param(_)) {
            let is_fixed = self.options.fixed.contains(&port.name);
            return (!is_fixed).then(|| SlotName::Param(port.name.clone()));
        }
        let scope = self.linked.get_node_scope(node);
        let is_editable = linked_node.location.section == Section::Nodes && matches!(scope.file, Document::Root(_));
        if !self.options.advanced.has_live_literals || !is_editable || port.is_fixed {
            return None;
        }
        Some(SlotName::Literal {
            subgraph: scope.subgraph_name.clone(),
            node: linked_node.location.name.clone(),
            input: port.name.clone(),
        })
    }
}

/// Builds a gradient or a curve from the scalars of its `stop_count` stops. See [`get_scalar_count`] for the layout.
fn build_stop_array(ir: &mut Ir, ty: Type, stop_count: usize, stops: Operands) -> WireValue {
    let count = ir.build_constant(ValueType::Int, stop_count as f64);
    let padding = std::iter::repeat(ir.build_float(0.0));
    WireValue::new(ty, std::iter::once(count).chain(stops).chain(padding).take(get_scalar_count(ty)))
}

/// Converts the red, green and blue of `color` from sRGB to linear light (IEC 61966-2-1).
fn decode_srgb_color(ir: &mut Ir, color: &mut [ValueId]) {
    for channel in &mut color[..ALPHA_INDEX] {
        let shifted = ir.build_math_with_constant(MathOp::Add, *channel, 0.055);
        let scaled = ir.build_math_with_constant(MathOp::Div, shifted, 1.055);
        let power_segment = ir.build_math_with_constant(MathOp::Pow, scaled, 2.4);
        let is_in_linear_segment = ir.build_math_with_constant(MathOp::LessEqual, *channel, 0.04045);
        let linear_segment = ir.build_math_with_constant(MathOp::Div, *channel, 12.92);
        *channel = ir.build_select(is_in_linear_segment, linear_segment, power_segment);
    }
}
