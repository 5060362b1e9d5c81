//! A typed reference to the output of a node.

use effuse::Type;

pub struct Wire {
    /// The reference as a graph file spells it, such as `@n0.distance`.
    pub text: String,
    pub ty: Type,
}

impl Wire {
    /// Returns the wire from the first output of the node `node_name`.
    pub fn from_node(node_name: &str, ty: Type) -> Self {
        Self { text: format!("@{node_name}"), ty }
    }

    /// Returns the text of this wire, with a swizzle that converts it to `target_type` if it needs one.
    pub fn format_as(&self, target_type: Type) -> String {
        let component_count = count_components(self.ty);
        if self.ty == target_type || (target_type == Type::Color && component_count == 4) {
            return self.text.clone();
        }
        let swizzle: String = "xyzw"[..component_count].chars().cycle().take(count_components(target_type)).collect();
        format!("{}.{swizzle}", self.text)
    }
}

/// A type with no fixed number of components counts as a scalar.
pub fn count_components(ty: Type) -> usize {
    ty.get_width().unwrap_or(1)
}
