//! The flattened layout of naga's types. The compiler represents a value as the sequence of its scalars: a matrix
//! column by column, an array element by element, and a struct member by member.

use naga::{ArraySize, Handle, Module, TypeInner};

/// Returns the number of scalars in a value of type `ty`. For a pointer, returns the number in its pointee.
pub(crate) fn count_scalars(module: &Module, ty: &TypeInner) -> usize {
    match *ty {
        TypeInner::Vector { size, .. } | TypeInner::ValuePointer { size: Some(size), .. } => size as usize,
        TypeInner::Matrix { columns, rows, .. } => columns as usize * rows as usize,
        TypeInner::Array { base, size: ArraySize::Constant(length), .. } => {
            count_type_scalars(module, base).saturating_mul(length.get() as usize)
        }
        TypeInner::Struct { ref members, .. } => {
            members.iter().map(|member| count_type_scalars(module, member.ty)).fold(0, usize::saturating_add)
        }
        TypeInner::Pointer { base, .. } => count_type_scalars(module, base),
        _ => 1,
    }
}

/// Like [`count_scalars`], for a type of the module's type arena.
pub(crate) fn count_type_scalars(module: &Module, ty: Handle<naga::Type>) -> usize {
    count_scalars(module, &module.types[ty].inner)
}
