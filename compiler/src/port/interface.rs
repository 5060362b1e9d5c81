//! Input ports and outputs.

use crate::graph::{Input, Param, Type};

/// The name of the port that selects a node's hash function.
const HASH_PORT_NAME: &str = "hash";
/// The choice of that port that selects the float hashes of older shaders.
const CLASSIC_HASH_CHOICE: &str = "classic";

/// An input of a node type.
#[derive(Clone, Debug, PartialEq)]
pub struct Port {
    /// The input's key in a node.
    pub name: String,
    /// The type that the port accepts.
    pub ty: Type,
    /// The value of an omitted input. In a node file, a wire names a node type of the catalog, such as `@uv`.
    pub default: Option<Input>,
    /// The minimum and maximum of a slider. Values outside the range are allowed.
    pub range: Option<[f64; 2]>,
    /// The allowed values of a [`Type::Choice`].
    pub choices: Vec<String>,
    /// Whether the value is a compile-time constant, so that changing it recompiles the graph.
    pub is_fixed: bool,
    /// Whether the value must be the same at every position.
    pub is_per_frame: bool,
    /// A description of the input.
    pub help: String,
    pub(crate) call_mode: CallMode,
    /// The index of the choice that selects a float hash, whose results depend on the adapter's sine.
    pub(crate) classic_hash_choice: Option<usize>,
}

impl Port {
    /// Creates a port with no default, range or help.
    pub fn new(name: impl Into<String>, ty: Type) -> Self {
        Self {
            name: name.into(),
            ty,
            default: None,
            range: None,
            choices: Vec::new(),
            is_fixed: ty == Type::Choice,
            is_per_frame: false,
            help: String::new(),
            call_mode: CallMode::Vector,
            classic_hash_choice: None,
        }
    }

    /// Creates the port that corresponds to the graph parameter `name`.
    pub fn from_param(name: &str, param: &Param) -> Self {
        let mut port = Self::new(name, param.ty.unwrap_or(Type::Any));
        port.set_choices(param.choices.clone());
        port.default = param.default.clone().or_else(|| port.get_implicit_default());
        port.range = param.min.zip(param.max).map(|(min, max)| [min, max]);
        port.help = param.help.clone().unwrap_or_default();
        port
    }

    /// Sets `choices`, and resolves `classic_hash_choice` from them.
    pub(crate) fn set_choices(&mut self, choices: Vec<String>) {
        if self.name == HASH_PORT_NAME {
            self.classic_hash_choice = choices.iter().position(|choice| choice == CLASSIC_HASH_CHOICE);
        }
        self.choices = choices;
    }

    /// Returns the default of a parameter that declares none: `false`, 0 or the first choice.
    fn get_implicit_default(&self) -> Option<Input> {
        match self.ty {
            Type::Bool => Some(false.into()),
            Type::Choice => Some(Input::Literal(self.choices.first()?.as_str().into())),
            ty if ty.is_numeric() => Some(0.into()),
            _ => None,
        }
    }
}

/// An output of a node type.
#[derive(Clone, Debug, PartialEq)]
pub struct Output {
    /// The name that selects this output in a wire, after the dot.
    pub name: String,
    /// The type of the output. [`Type::Any`] has the width of the widest `Any` input.
    pub ty: Type,
    /// A description of the output.
    pub help: String,
    pub(crate) call_mode: CallMode,
}

impl Output {
    /// The name of a node's only output, and of a graph's `output`.
    pub const DEFAULT_NAME: &str = "out";

    /// Creates an output with no help.
    pub(crate) fn new(name: impl Into<String>, ty: Type) -> Self {
        Self { name: name.into(), ty, help: String::new(), call_mode: CallMode::Vector }
    }
}

/// How a value of [`Type::Any`] is passed to, or returned from, a node's entry function.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum CallMode {
    /// The function is called once for each component.
    PerComponent,
    /// The function is called once, and the value is padded with zeros to four components.
    Vector,
}
