//! Maps naga's types to the types of their scalars.

use effuse_plan::ScalarType;
use naga::{Handle, Module, ScalarKind, TypeInner};
use smallvec::SmallVec;

use super::error::{Result, create_unsupported_error};
use super::inliner::Inliner;
use crate::frontend::NodeProgram;
use crate::frontend::layout::{count_scalars, count_type_scalars};
use crate::ir::Operands;

pub(super) fn convert_scalar_kind(kind: ScalarKind) -> ScalarType {
    match kind {
        ScalarKind::Sint | ScalarKind::AbstractInt => ScalarType::Int,
        ScalarKind::Uint => ScalarType::Uint,
        ScalarKind::Float | ScalarKind::AbstractFloat => ScalarType::Float,
        ScalarKind::Bool => ScalarType::Bool,
    }
}

/// Returns the component type of the argument `index` of the entry function, if that is a scalar or a vector.
pub(crate) fn get_argument_type(program: &NodeProgram, index: usize) -> Option<ScalarType> {
    let argument = program.get_entry_function().arguments.get(index)?;
    program.module.types[argument.ty].inner.scalar_kind().map(convert_scalar_kind)
}

/// Returns the type of each scalar in a value of type `ty`, or `None` if `ty` is not made of scalars.
pub(super) fn list_scalar_types(module: &Module, ty: Handle<naga::Type>) -> Option<SmallVec<[ScalarType; 4]>> {
    let inner = &module.types[ty].inner;
    let scalar_count = count_scalars(module, inner);
    match inner {
        TypeInner::Struct { members, .. } => {
            let mut scalar_types = SmallVec::new();
            for member in members {
                scalar_types.extend(list_scalar_types(module, member.ty)?);
            }
            Some(scalar_types)
        }
        TypeInner::Array { base, .. } => {
            let element_types = list_scalar_types(module, *base)?;
            Some(element_types.iter().copied().cycle().take(scalar_count).collect())
        }
        _ => Some(SmallVec::from_elem(convert_scalar_kind(inner.scalar_kind()?), scalar_count)),
    }
}

impl Inliner<'_> {
    /// Builds the zero value of `ty`.
    pub(super) fn build_zero_value(&mut self, ty: Handle<naga::Type>) -> Result<Operands> {
        let module = &self.program.module;
        self.record_value(count_type_scalars(module, ty))?;
        let Some(scalar_types) = list_scalar_types(module, ty) else {
            return Err(create_unsupported_error(
                "a node cannot use a variable of this type",
                "use scalars, vectors, matrices, arrays and structs",
            ));
        };
        Ok(scalar_types.into_iter().map(|scalar_type| self.ir.build_constant(scalar_type.into(), 0.0)).collect())
    }
}
