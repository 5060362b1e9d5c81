//! The lowered value of a wire, and the conversions between wire types.

use effuse_plan::ScalarType;
use smallvec::smallvec;

use crate::diagnostic::{Diagnostic, DiagnosticCode};
use crate::graph::Type;
use crate::ir::{Ir, Operands, ValueId};
use crate::limits;
use crate::link::is_wire_compatible;

/// The scalars of one gradient stop: its position and its color.
pub(super) const GRADIENT_STOP_SIZE: usize = 5;
/// The scalars of one curve point: x, y and the index of its easing.
pub(super) const CURVE_POINT_SIZE: usize = 3;
/// The index of a color's alpha among its components.
pub(super) const ALPHA_INDEX: usize = 3;

const COMPONENT_NAMES: &str = "xyzw";
const CHANNEL_NAMES: &str = "rgba";

/// What a wire carries.
#[derive(Clone, Debug)]
pub(crate) struct WireValue {
    pub ty: Type,
    /// The scalars. Those of every numeric type are floats.
    pub components: Operands,
    /// The name of a choice. Each port that receives it has its own index for it.
    pub choice: Option<Box<str>>,
    /// Whether it is a gray color that [`Self::convert`] has made from a scalar.
    pub is_widened_scalar: bool,
}

impl WireValue {
    /// Creates a value of type `ty`. An `int` becomes a `float`.
    pub(super) fn new(ty: Type, components: impl IntoIterator<Item = ValueId>) -> Self {
        let ty = if ty == Type::Int { Type::Float } else { ty };
        Self { ty, components: components.into_iter().collect(), choice: None, is_widened_scalar: false }
    }

    /// Creates a float or a vector from one to four `components`.
    pub(super) fn from_components(components: Operands) -> Result<Self, Diagnostic> {
        match Type::from_width(components.len()) {
            Some(ty) => Ok(Self::new(ty, components)),
            None => Err(Diagnostic::internal(format!("a vector has {} components", components.len()))),
        }
    }

    /// Creates the choice `name`, which has no components until a port has resolved it.
    pub(super) fn from_choice(name: &str) -> Self {
        Self { choice: Some(name.into()), ..Self::new(Type::Choice, []) }
    }

    /// Returns the components that `swizzle` selects, or the whole value for `None`.
    ///
    /// A color stays a color if its alpha stays the fourth component.
    pub(super) fn apply_swizzle(&self, swizzle: Option<&str>) -> Result<Self, Diagnostic> {
        let Some(swizzle) = swizzle else { return Ok(self.clone()) };
        let width = self.ty.get_width().unwrap_or(0);
        // The linker has checked the swizzles in a graph, but not those in the defaults of a node file.
        if !(1..=COMPONENT_NAMES.len()).contains(&parse_swizzle(swizzle).count()) {
            let message = format!("the default has the selector `.{swizzle}`, which is not an output or a swizzle");
            return Err(Diagnostic::new(DiagnosticCode::UnknownOutput, message)
                .with_help("write the port's doc comment as `- name = @node: help`"));
        }
        if parse_swizzle(swizzle).any(|index| index >= width) {
            let message = format!("the wire is of type {}, which has no `{swizzle}`", self.ty);
            return Err(Diagnostic::new(DiagnosticCode::TypeMismatch, message)
                .with_help(format!("use only the components `{}`", &COMPONENT_NAMES[..width])));
        }
        let mut selected = Self::from_components(parse_swizzle(swizzle).map(|index| self.components[index]).collect())?;
        if self.ty == Type::Color && parse_swizzle(swizzle).nth(ALPHA_INDEX) == Some(ALPHA_INDEX) {
            selected.ty = Type::Color;
        }
        Ok(selected)
    }

    /// Fails unless it may connect to a port of `port_type`. See [`is_wire_compatible`].
    pub(super) fn check_type(&self, port_type: Type, is_passthrough: bool) -> Result<(), Diagnostic> {
        if is_wire_compatible(self.ty, port_type, is_passthrough) {
            return Ok(());
        }
        let help = match (self.ty.get_width(), port_type.get_width()) {
            (Some(width), Some(port_width)) if width > port_width => {
                format!("select components with a swizzle, such as `.{}`", &COMPONENT_NAMES[..port_width])
            }
            (Some(_), Some(_)) => "build the wider value with `combine` or an expression".to_owned(),
            _ => format!("provide {}", port_type.describe_syntax()),
        };
        let message = format!("expected type {port_type}, got {}", self.ty);
        Err(Diagnostic::new(DiagnosticCode::TypeMismatch, message).with_help(help))
    }

    /// Converts it to a `port_type` that [`Self::check_type`] accepts. A scalar is broadcast, and a color is opaque.
    pub(super) fn convert(self, ir: &mut Ir, port_type: Type) -> Self {
        let Some(width) = port_type.get_width() else { return self };
        let is_widened_scalar = port_type == Type::Color && self.components.len() == 1;
        let components: Operands = match (port_type, &self.components[..]) {
            (Type::Color, &[gray]) => smallvec![gray, gray, gray, ir.build_float(1.0)],
            (Type::Color, &[red, green]) => smallvec![red, green, ir.build_float(0.0), ir.build_float(1.0)],
            (Type::Color, &[red, green, blue]) => smallvec![red, green, blue, ir.build_float(1.0)],
            (_, &[scalar]) => smallvec![scalar; width],
            _ => self.components,
        };
        Self { is_widened_scalar, ..Self::new(port_type, components) }
    }

    /// Returns its components, followed by zeros.
    pub(super) fn pad_to_vec4(&self, ir: &mut Ir) -> [ValueId; 4] {
        let zero = ir.build_float(0.0);
        std::array::from_fn(|index| self.components.get(index).copied().unwrap_or(zero))
    }
}

/// Fails if any of `scalars` is the `id` field of a handle, which WGSL declares as an `i32`.
pub(super) fn check_numbers(ir: &Ir, scalars: &[ValueId]) -> Result<(), Diagnostic> {
    if scalars.iter().all(|&scalar| ir[scalar].ty.is_scalar()) {
        return Ok(());
    }
    let message = "the `id` of an `Image`, a `Picture` or a `Mesh` is not a number";
    Err(Diagnostic::new(DiagnosticCode::UnsupportedFeature, message)
        .with_help("pass the value to a shared function, such as `sample`"))
}

/// Converts the `scalars` that a node's code returns for a numeric output to floats.
pub(super) fn convert_results_to_floats(ir: &mut Ir, scalars: &mut [ValueId]) -> Result<(), Diagnostic> {
    check_numbers(ir, scalars)?;
    for scalar in scalars {
        *scalar = ir.build_convert(*scalar, ScalarType::Float);
    }
    Ok(())
}

/// Iterates over the component indices of a `swizzle` that the linker has validated.
pub(super) fn parse_swizzle(swizzle: &str) -> impl Iterator<Item = usize> {
    swizzle.chars().filter_map(|letter| COMPONENT_NAMES.find(letter).or(CHANNEL_NAMES.find(letter)))
}

/// Returns the number of scalars in a node function's argument or result of type `ty`, other than `any`.
///
/// A gradient or a curve has the layout of its struct in the shared WGSL: a count, and then an array of full capacity.
pub(super) fn get_scalar_count(ty: Type) -> usize {
    match ty {
        Type::Gradient => 1 + GRADIENT_STOP_SIZE * limits::MAX_STOP_COUNT,
        Type::Curve => 1 + CURVE_POINT_SIZE * limits::MAX_STOP_COUNT,
        // A type that is not numeric is one index or handle.
        _ => ty.get_width().unwrap_or(1),
    }
}
