//! The types of values.

use effuse_plan::ScalarType;

/// The type of a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum ValueType {
    Float,
    Int,
    Uint,
    Bool,
    /// An image from the host, or the result of a pass.
    Texture,
    /// A mesh or a list of meshes.
    Mesh,
    /// The results of a loop or the four channels of a texture read, which `Op::Extract` takes apart.
    Tuple,
}

impl ValueType {
    /// Returns `None` for a texture, a mesh or a tuple.
    pub fn to_scalar(self) -> Option<ScalarType> {
        match self {
            Self::Float => Some(ScalarType::Float),
            Self::Int => Some(ScalarType::Int),
            Self::Uint => Some(ScalarType::Uint),
            Self::Bool => Some(ScalarType::Bool),
            Self::Texture | Self::Mesh | Self::Tuple => None,
        }
    }

    pub fn is_scalar(self) -> bool {
        self.to_scalar().is_some()
    }

    /// Returns the name that dumps and internal errors show.
    pub fn get_name(self) -> &'static str {
        match self {
            Self::Float => "f32",
            Self::Int => "i32",
            Self::Uint => "u32",
            Self::Bool => "bool",
            Self::Texture => "texture",
            Self::Mesh => "mesh",
            Self::Tuple => "tuple",
        }
    }
}

impl From<ScalarType> for ValueType {
    fn from(scalar_type: ScalarType) -> Self {
        match scalar_type {
            ScalarType::Float => Self::Float,
            ScalarType::Int => Self::Int,
            ScalarType::Uint => Self::Uint,
            ScalarType::Bool => Self::Bool,
        }
    }
}
