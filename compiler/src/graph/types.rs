//! The types of ports, wires and parameters.

use std::fmt;

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value;

use super::color::parse_color;

/// The type of a port, a wire or a parameter. It is serialized as [`Type::as_str`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    /// A floating-point number.
    Float,
    /// An integer. A wire carries it as a float.
    Int,
    /// A boolean. A wire carries it as 1 or 0.
    Bool,
    /// A vector of two floats.
    Vec2,
    /// A vector of three floats.
    Vec3,
    /// A vector of four floats, the last of which is not treated as alpha.
    Vec4,
    /// Red, green, blue and straight alpha.
    Color,
    /// A float, a vector or a color, inferred from the connected value.
    Any,
    /// One of a list of names.
    Choice,
    /// An image, video or color table file, or a texture of the host.
    Image,
    /// Color stops at positions from 0 to 1.
    Gradient,
    /// Control points to interpolate, each with an optional easing.
    Curve,
    /// A list of meshes for a scene.
    Mesh,
    /// A glTF file.
    Model,
    /// The source text of a WGSL expression.
    Code,
}

impl Type {
    /// The types that a parameter can have: all except [`Type::Code`].
    pub const PARAM_TYPES: [Self; 14] = {
        use Type::*;
        [Float, Int, Bool, Vec2, Vec3, Vec4, Color, Any, Choice, Image, Gradient, Curve, Mesh, Model]
    };

    /// Returns the number of components of a scalar, vector or color type.
    pub fn get_width(self) -> Option<usize> {
        match self {
            Self::Float | Self::Int | Self::Bool => Some(1),
            Self::Vec2 => Some(2),
            Self::Vec3 => Some(3),
            Self::Vec4 | Self::Color => Some(4),
            _ => None,
        }
    }

    /// Returns the float or vector type that has `width` components.
    pub(crate) fn from_width(width: usize) -> Option<Self> {
        match width {
            1 => Some(Self::Float),
            2 => Some(Self::Vec2),
            3 => Some(Self::Vec3),
            4 => Some(Self::Vec4),
            _ => None,
        }
    }

    /// Whether this is a scalar, vector or color type, or [`Type::Any`].
    pub fn is_numeric(self) -> bool {
        self == Self::Any || self.get_width().is_some()
    }

    /// Whether literals of this type are file paths.
    pub fn is_file(self) -> bool {
        matches!(self, Self::Image | Self::Model)
    }

    /// Whether a wire of this type may be connected to a port of type `port_type`.
    pub fn is_compatible_with(self, port_type: Self) -> bool {
        if !self.is_numeric() || !port_type.is_numeric() {
            return self == port_type;
        }
        let matches_any_port = self == Self::Any || self.get_width() == Some(1);
        let accepts_any_width = matches!(port_type, Self::Any | Self::Color);
        matches_any_port || accepts_any_width || self.get_width() == port_type.get_width()
    }

    /// Returns the type and components of a `literal` that is a number, a boolean, a color, or an array of one to
    /// four numbers.
    pub fn parse_numbers(literal: &Value) -> Option<(Self, Vec<f64>)> {
        match literal {
            Value::Bool(boolean) => Some((Self::Bool, vec![f64::from(*boolean)])),
            Value::Number(number) => Some((Self::Float, vec![number.as_f64()?])),
            Value::String(text) => Some((Self::Color, parse_color(text)?.to_vec())),
            Value::Array(elements) => {
                let ty = Self::from_width(elements.len())?;
                let components = elements.iter().map(Value::as_f64).collect::<Option<_>>()?;
                Some((ty, components))
            }
            _ => None,
        }
    }

    /// Returns the type's name in graph files, JSON output and messages.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Float => "float",
            Self::Int => "int",
            Self::Bool => "bool",
            Self::Vec2 => "vec2",
            Self::Vec3 => "vec3",
            Self::Vec4 => "vec4",
            Self::Color => "color",
            Self::Any => "any",
            Self::Choice => "choice",
            Self::Image => "image",
            Self::Gradient => "gradient",
            Self::Curve => "curve",
            Self::Mesh => "mesh",
            Self::Model => "model",
            Self::Code => "code",
        }
    }

    /// Describes the syntax of a value of this type, for use in messages.
    pub(crate) fn describe_syntax(self) -> &'static str {
        match self {
            Self::Float => "a number",
            Self::Int => "an integer",
            Self::Bool => "true or false",
            Self::Vec2 => "two numbers, such as [0.5, 1]",
            Self::Vec3 => "three numbers, such as [0, 1, 0]",
            Self::Vec4 => "four numbers, such as [0, 1, 0, 1]",
            Self::Color => "a color, such as \"#ff8800\" or [1, 0.5, 0]",
            Self::Any => "a number, up to four numbers in [ ], or a color such as \"#ff8800\"",
            Self::Choice => "one of its choices",
            Self::Image => "the path of an image, or an image parameter",
            Self::Gradient => "stops, such as [[0, \"#000000\"], [1, \"#ffffff\"]]",
            Self::Curve => "points, such as [[0, 0], [1, 1, \"ease_out\"]]",
            Self::Mesh => "a wire from a mesh node",
            Self::Model => "the path of a .gltf or .glb file",
            Self::Code => "a WGSL expression in quotes",
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(self.as_str())
    }
}

impl Serialize for Type {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.as_str())
    }
}

impl<'de> Deserialize<'de> for Type {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let name = String::deserialize(deserializer)?;
        let mut types = Self::PARAM_TYPES.into_iter().chain([Self::Code]);
        types.find(|ty| ty.as_str() == name).ok_or_else(|| D::Error::custom(format!("unknown type `{name}`")))
    }
}
