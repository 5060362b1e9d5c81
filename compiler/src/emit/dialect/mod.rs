//! The syntax that differs between shading languages: types, declarations and literals here, and operators and
//! built-in functions in [`operations`].

mod helpers;
mod operations;

use std::fmt::Write;

use effuse_plan::{Axis, ScalarType};

pub(crate) use self::operations::Syntax;
use crate::ir::ValueType;

/// What [`Dialect::format_floats`] prints for an infinity. It is a little below `f32::MAX`.
const MAX_FLOAT_LITERAL: f64 = 3e38;

/// A shading language.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Dialect {
    Wgsl,
    /// GLSL ES 3.00. The printed code also stays within Godot's language, which is nearly a subset of it.
    Glsl,
    Hlsl,
}

/// Whether a local variable is assigned again after its declaration.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Mutability {
    Immutable,
    Mutable,
}

/// A float or a vector of floats. The discriminant is the component count.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum FloatType {
    Scalar = 1,
    Vec2 = 2,
    Vec3 = 3,
    Vec4 = 4,
}

/// A parameter of a shader function.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Parameter {
    pub name: &'static str,
    pub ty: FloatType,
}

impl Parameter {
    pub const fn new(name: &'static str, ty: FloatType) -> Self {
        Self { name, ty }
    }
}

impl Dialect {
    /// Returns the argument that belongs to this dialect.
    pub fn select_text(self, wgsl: &'static str, glsl: &'static str, hlsl: &'static str) -> &'static str {
        match self {
            Self::Wgsl => wgsl,
            Self::Glsl => glsl,
            Self::Hlsl => hlsl,
        }
    }

    pub fn get_scalar_type(self, ty: ScalarType) -> &'static str {
        match ty {
            ScalarType::Float => self.select_text("f32", "float", "float"),
            ScalarType::Int => self.select_text("i32", "int", "int"),
            ScalarType::Uint => self.select_text("u32", "uint", "uint"),
            ScalarType::Bool => "bool",
        }
    }

    pub fn get_float_type(self, ty: FloatType) -> &'static str {
        self.get_vector_type(ty as usize)
    }

    /// Returns the type of `component_count` floats, which must be from 1 to 4.
    pub fn get_vector_type(self, component_count: usize) -> &'static str {
        let types = match self {
            Self::Wgsl => ["f32", "vec2f", "vec3f", "vec4f"],
            Self::Glsl => ["float", "vec2", "vec3", "vec4"],
            Self::Hlsl => ["float", "float2", "float3", "float4"],
        };
        types[component_count - 1]
    }

    /// Returns the keyword or the type that starts the declaration of a local variable.
    ///
    /// The only variable that is not a scalar is the result of a texture read, which has four floats.
    pub fn get_declaration_prefix(self, ty: ValueType, mutability: Mutability) -> &'static str {
        match (self, mutability, ty.to_scalar()) {
            (Self::Wgsl, Mutability::Mutable, _) => "var",
            (Self::Wgsl, Mutability::Immutable, _) => "let",
            (_, _, Some(scalar_type)) => self.get_scalar_type(scalar_type),
            (_, _, None) => self.get_float_type(FloatType::Vec4),
        }
    }

    pub fn get_derivative_function(self, axis: Axis) -> &'static str {
        match axis {
            Axis::X => self.select_text("dpdxFine", "dFdx", "ddx"),
            Axis::Y => self.select_text("dpdyFine", "dFdy", "ddy"),
        }
    }

    /// Returns the first line of a loop that only `break` ends.
    pub fn get_loop_header(self) -> &'static str {
        self.select_text("loop {", "while (true) {", "[loop] while (true) {")
    }

    /// Returns the definition of a function. `body` is its statements, indented and with their line breaks.
    pub fn format_function(self, name: &str, parameters: &[Parameter], return_type: FloatType, body: &str) -> String {
        let parameters: Vec<String> = parameters.iter().map(|parameter| self.format_parameter(parameter)).collect();
        let parameters = parameters.join(", ");
        let return_type = self.get_float_type(return_type);
        match self {
            Self::Wgsl => format!("fn {name}({parameters}) -> {return_type} {{\n{body}}}\n"),
            Self::Glsl | Self::Hlsl => format!("{return_type} {name}({parameters}) {{\n{body}}}\n"),
        }
    }

    fn format_parameter(self, parameter: &Parameter) -> String {
        let name = parameter.name;
        let ty = self.get_float_type(parameter.ty);
        match self {
            Self::Wgsl => format!("{name}: {ty}"),
            Self::Glsl | Self::Hlsl => format!("{ty} {name}"),
        }
    }

    /// Appends the literal of `value`, which must be finite as an `f32`.
    pub fn write_literal(self, ty: ScalarType, value: f64, out: &mut String) {
        let _ = match ty {
            ScalarType::Bool => write!(out, "{}", value != 0.0),
            ScalarType::Uint => write!(out, "{}u", value as u32),
            // The literal would be the negation of a number that is out of range.
            ScalarType::Int if value as i32 == i32::MIN => write!(out, "{}(-2147483647 - 1)", self.get_scalar_type(ty)),
            ScalarType::Int => write!(out, "{}{}", value as i32, self.select_text("i", "", "")),
            // The shortest decimal form of `f32::MAX` is a little above it, and WGSL rejects that.
            ScalarType::Float if (value as f32).abs() == f32::MAX => write!(out, "{:e}", f64::from(value as f32)),
            // Unlike `{}`, this format always has a decimal point or an exponent.
            ScalarType::Float => write!(out, "{:?}", value as f32),
        };
    }

    /// Returns a float literal, or the constructor of a vector. NaN becomes 0, and an infinity becomes finite.
    pub fn format_floats(self, components: &[f64]) -> String {
        let mut list = String::new();
        for &component in components {
            if !list.is_empty() {
                list.push_str(", ");
            }
            let finite = if component.is_nan() { 0.0 } else { component.clamp(-MAX_FLOAT_LITERAL, MAX_FLOAT_LITERAL) };
            self.write_literal(ScalarType::Float, finite, &mut list);
        }
        match components.len() {
            1 => list,
            component_count => format!("{}({list})", self.get_vector_type(component_count)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn extreme_literals_stay_in_range() {
        let cases = [
            (Dialect::Wgsl, ScalarType::Int, f64::from(i32::MIN), "i32(-2147483647 - 1)"),
            (Dialect::Glsl, ScalarType::Int, -3.0, "-3"),
            (Dialect::Hlsl, ScalarType::Uint, f64::from(u32::MAX), "4294967295u"),
            (Dialect::Wgsl, ScalarType::Float, f64::from(f32::MAX), "3.4028234663852886e38"),
            (Dialect::Glsl, ScalarType::Float, 2.0, "2.0"),
        ];
        for (dialect, ty, value, expected) in cases {
            let mut actual = String::new();
            dialect.write_literal(ty, value, &mut actual);
            assert_eq!(actual, expected);
        }
    }

    #[test]
    fn non_finite_components_become_finite() {
        let actual = Dialect::Hlsl.format_floats(&[f64::NAN, f64::NEG_INFINITY, 0.5]);
        assert_eq!(actual, "float3(0.0, -3e38, 0.5)");
    }
}
