//! The rule for which wires may connect to which inputs.

use crate::graph::Type;

/// Returns whether a wire of type `wire_type` may connect to an input of type `port_type`.
///
/// `is_passthrough` says that the input forwards its value without computing with it, as the inputs and outputs of a
/// subgraph do. Such an input of type `any` also accepts the types that are not numeric.
///
/// A `wire_type` of [`Type::Any`] is one that has not been inferred yet, and may turn out to be a mesh.
pub fn is_wire_compatible(wire_type: Type, port_type: Type, is_passthrough: bool) -> bool {
    let accepts_every_type = is_passthrough && port_type == Type::Any;
    let may_be_mesh = wire_type == Type::Any && port_type == Type::Mesh;
    accepts_every_type || may_be_mesh || wire_type.is_compatible_with(port_type)
}

#[cfg(test)]
mod tests {
    use super::is_wire_compatible;
    use crate::graph::Type;

    #[test]
    fn scalars_widen_but_vectors_keep_their_width() {
        assert!(is_wire_compatible(Type::Float, Type::Vec3, false));
        assert!(is_wire_compatible(Type::Vec2, Type::Color, false));
        assert!(!is_wire_compatible(Type::Vec2, Type::Vec3, false));
        assert!(!is_wire_compatible(Type::Color, Type::Float, false));
    }

    #[test]
    fn only_a_passthrough_accepts_a_mesh_as_any() {
        assert!(is_wire_compatible(Type::Mesh, Type::Any, true));
        assert!(!is_wire_compatible(Type::Mesh, Type::Any, false));
        assert!(!is_wire_compatible(Type::Mesh, Type::Float, true));
    }
}
