//! The intermediate representation: scalar values in SSA form, with loops as the only control flow.
//!
//! Values are appended to an arena and never changed. Each comes after its operands, and is simplified and interned as
//! it is built, so equal computations are one value. A transform builds new values and updates the [`Roots`]. A value
//! that no root reaches is dead, and is never emitted.
//!
//! Vectors are split into scalars because that is what GPUs execute, and because the components of one vector often
//! have different [`Dependencies`]: `uv.x` is constant along a column.
//!
//! Operands are stored as a flat list, which interning and traversal need. All other code reads and builds them through
//! the typed views in [`operands`]. [`verify`] checks the invariants after each transform, and [`display`] prints the
//! IR. [`statements`] orders values for code generation, and [`evaluate`] computes them at compile time.

mod arena;
mod builder;
mod constraints;
mod dependencies;
pub(crate) mod display;
mod error;
mod evaluate;
mod grid;
mod hint;
mod ids;
mod mesh_style;
mod op;
mod operands;
mod position;
mod program_builder;
mod roots;
mod simplify;
mod statements;
#[cfg(test)]
pub(crate) mod test_support;
mod traversal;
mod value_set;
mod value_type;
pub(crate) mod verify;

pub(crate) use self::arena::{Ir, Operands, SceneDescriptor};
pub(crate) use self::constraints::check_pass_constraints;
pub(crate) use self::dependencies::Dependencies;
pub(crate) use self::error::{NodeError, create_operation_limit_error, create_pass_limit_error};
pub(crate) use self::evaluate::{Evaluator, evaluate_constant};
pub(crate) use self::hint::{Hint, InteriorQuery, WRAP_MODES};
pub(crate) use self::ids::{FeedbackId, LoopId, NodeId, OffsetTargetId, ValueId};
pub(crate) use self::mesh_style::MeshStyle;
pub(crate) use self::op::{Op, Precision, Storage};
pub(crate) use self::operands::{
    BindOperands, Draw, ExtractOperands, HintOperands, ImageOperands, LoopOperands, MeshOperands, OffsetOperands,
    SampleOperands, SceneOperands, TexelOperands,
};
pub(crate) use self::position::{Variable, VertexAttribute};
pub(crate) use self::program_builder::ProgramBuilder;
#[cfg(test)]
pub(crate) use self::roots::FeedbackRoot;
pub(crate) use self::roots::Roots;
pub(crate) use self::statements::{LoopStatement, Statement, StatementScheduler};
pub(crate) use self::value_set::{ValueMap, ValueSet};
pub(crate) use self::value_type::ValueType;
