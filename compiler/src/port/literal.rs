//! Parses a JSON value as a literal for a port, and explains type mismatches.

use serde_json::Value;

use super::interface::Port;
use crate::diagnostic::{Diagnostic, DiagnosticCode};
use crate::graph::{Type, parse_color};
use crate::limits;

/// The easing functions between two points of a curve, in the order in which `curve_value` in the prelude has them.
pub const EASINGS: [&str; 6] = ["linear", "smooth", "ease_in", "ease_out", "ease_in_out", "hold"];

/// The index in [`EASINGS`] for a curve point that names no easing.
const DEFAULT_EASING_INDEX: usize = 0;
/// A message quotes at most this many characters of a value.
const MAX_QUOTED_LENGTH: usize = 60;

/// A numeric, gradient or curve literal.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Literal {
    pub ty: Type,
    /// The components. A gradient has a position and four channels for each stop, and a curve has x and y for each
    /// point. Both are sorted by position.
    pub numbers: Vec<f64>,
    /// An index into [`EASINGS`] for each point of a curve.
    pub easings: Vec<usize>,
}

/// A stop of a gradient, or a point of a curve.
struct Stop {
    position: f64,
    /// The color of a gradient stop, or the y of a curve point.
    components: Vec<f64>,
    easing_index: Option<usize>,
}

impl Literal {
    /// Parses `value` for a `port` of a numeric, gradient or curve type.
    pub fn parse(value: &Value, port: &Port) -> Result<Self, Diagnostic> {
        if !port.ty.is_numeric() && value.as_array().is_some_and(|stops| stops.len() > limits::MAX_STOP_COUNT) {
            let message = format!("the {} is over the limit of {} points", port.ty, limits::MAX_STOP_COUNT);
            return Err(Diagnostic::new(DiagnosticCode::LimitExceeded, message).with_help("split it between two nodes"));
        }
        let literal = match port.ty {
            Type::Gradient | Type::Curve => Self::parse_stops(value, port.ty),
            _ => Self::parse_numeric(value, port.ty),
        };
        literal.ok_or_else(|| port.create_mismatch_diagnostic(value))
    }

    /// Whether the literals differ at most in the values of `numbers`, so that they compile to the same code.
    pub fn has_same_layout(&self, other: &Self) -> bool {
        self.ty == other.ty && self.numbers.len() == other.numbers.len() && self.easings == other.easings
    }

    fn parse_numeric(value: &Value, port_type: Type) -> Option<Self> {
        let (value_type, numbers) = Type::parse_numbers(value)?;
        // `"#rrggbb"` is also accepted for a vec3.
        let is_rgb = value_type == Type::Color && port_type == Type::Vec3;
        if !is_rgb && !value_type.is_compatible_with(port_type) {
            return None;
        }
        if port_type == Type::Int && numbers[0].fract() != 0.0 {
            return None;
        }
        // A color keeps its type, so that a linear graph decodes it.
        let ty = if port_type == Type::Any || value_type == Type::Color { value_type } else { port_type };
        let numbers = match (ty, &numbers[..]) {
            (Type::Color, &[gray]) => vec![gray, gray, gray, 1.0],
            (Type::Color, &[red, green]) => vec![red, green, 0.0, 1.0],
            (Type::Color, &[red, green, blue]) => vec![red, green, blue, 1.0],
            (_, &[scalar]) => vec![scalar; ty.get_width()?],
            _ => numbers,
        };
        Some(Self { ty, numbers, easings: Vec::new() })
    }

    fn parse_stops(value: &Value, ty: Type) -> Option<Self> {
        let elements = value.as_array().filter(|elements| !elements.is_empty())?;
        let mut stops: Vec<Stop> = elements.iter().map(|element| Stop::parse(element, ty)).collect::<Option<_>>()?;
        stops.sort_by(|left, right| left.position.total_cmp(&right.position));
        let mut literal = Self { ty, numbers: Vec::new(), easings: Vec::new() };
        for stop in stops {
            literal.numbers.push(stop.position);
            literal.numbers.extend(stop.components);
            literal.easings.extend(stop.easing_index);
        }
        Some(literal)
    }
}

impl Stop {
    /// Parses `[position, color]` for a gradient, and `[x, y]` or `[x, y, easing]` for a curve.
    fn parse(value: &Value, ty: Type) -> Option<Self> {
        let (position, fields) = value.as_array()?.split_first()?;
        let position = position.as_f64()?;
        match (ty, fields) {
            (Type::Gradient, [color]) => {
                let components = Literal::parse_numeric(color, Type::Color)?.numbers;
                Some(Self { position, components, easing_index: None })
            }
            (Type::Curve, [y]) => {
                Some(Self { position, components: vec![y.as_f64()?], easing_index: Some(DEFAULT_EASING_INDEX) })
            }
            (Type::Curve, [y, easing]) => {
                let easing_index = EASINGS.iter().position(|name| easing == name)?;
                Some(Self { position, components: vec![y.as_f64()?], easing_index: Some(easing_index) })
            }
            _ => None,
        }
    }
}

impl Port {
    /// Returns the index of `value` in `choices`.
    pub(crate) fn find_choice_index(&self, value: &Value) -> Result<usize, Diagnostic> {
        self.choices.iter().position(|choice| value == choice).ok_or_else(|| self.create_mismatch_diagnostic(value))
    }

    /// Creates the diagnostic for a literal `value` that this port does not accept.
    pub(crate) fn create_mismatch_diagnostic(&self, value: &Value) -> Diagnostic {
        let quoted_value: String = value.to_string().chars().take(MAX_QUOTED_LENGTH).collect();
        if self.ty == Type::Choice {
            let message = format!("{quoted_value} is not one of the choices");
            return Diagnostic::new(DiagnosticCode::InvalidValue, message)
                .with_suggestion(value.as_str().unwrap_or_default(), self.choices.iter().map(String::as_str));
        }
        let message = format!("{quoted_value} is not a valid value of type {}", self.ty);
        Diagnostic::new(DiagnosticCode::InvalidValue, message).with_help(format_mismatch_help(self.ty, value))
    }
}

/// Returns the help for a `value` that is not of type `ty`, and recognizes the common mistakes.
fn format_mismatch_help(ty: Type, value: &Value) -> String {
    let syntax = ty.describe_syntax();
    match (ty, value.as_str()) {
        (Type::Curve, _) => format!("write {syntax}; easings: {}", EASINGS.join(", ")),
        (Type::Color, Some(text)) if parse_color(&format!("#{text}")).is_some() => format!("write \"#{text}\""),
        (_, Some(text)) if ty.is_numeric() && text.trim().parse::<f64>().is_ok() => {
            "write the number without quotes".into()
        }
        (_, Some(text)) if ty.is_numeric() && !text.starts_with('#') => {
            format!("write {syntax}, a wire such as \"@node\" or a \"$parameter\"")
        }
        _ => format!("write {syntax}"),
    }
}
