//! The language-neutral result of a front end.

use naga::valid::ModuleInfo;
use naga::{Function, Handle, LocalVariable, Module};
use rustc_hash::FxHashMap;
use serde_json::{Map, Value};

use super::intrinsic::Intrinsic;
use super::source_map::SourceMap;
use crate::port::{Output, Port};

/// A node's interface, documentation and code.
#[derive(Debug)]
pub(crate) struct ParsedNode {
    pub help: String,
    /// The inputs of the node's example graph. A wire names a node type.
    pub example_inputs: Map<String, Value>,
    /// One port for each argument of the entry function.
    pub inputs: Vec<Port>,
    /// The outputs, whose scalars make up the program's result in this order.
    pub outputs: Vec<Output>,
    pub program: NodeProgram,
}

/// The code of a node, as validated naga IR.
#[derive(Debug)]
pub(crate) struct NodeProgram {
    pub module: Module,
    pub info: ModuleInfo,
    pub entry: EntryFunction,
    /// The functions of `module` that the compiler implements. Their bodies are stubs, and are never inlined.
    pub intrinsics: FxHashMap<Handle<Function>, Intrinsic>,
    pub source_map: SourceMap,
    /// Whether the code is not built in. Such code gets strict f32 semantics.
    pub is_user_defined: bool,
    /// Whether its loops get an iteration limit. A built-in node needs one too if it uses a user's prelude declaration.
    pub needs_loop_limit: bool,
}

impl NodeProgram {
    /// Returns the function that computes the node's outputs from its inputs.
    pub fn get_entry_function(&self) -> &Function {
        &self.module.functions[self.entry.function]
    }

    /// Whether the module contains `intrinsic`. A front end includes only those that the source refers to.
    pub fn has_intrinsic(&self, intrinsic: Intrinsic) -> bool {
        self.intrinsics.values().any(|&declared| declared == intrinsic)
    }
}

/// The function at which a program starts.
#[derive(Clone, Copy, Debug)]
pub(crate) struct EntryFunction {
    pub function: Handle<Function>,
    /// The local variable whose final value is the program's result. `None` selects the function's return value.
    pub result_variable: Option<Handle<LocalVariable>>,
}
