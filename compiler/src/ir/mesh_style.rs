//! The properties of a mesh that are fixed at compile time.

use super::ids::ValueId;
use crate::assets::Shape;

/// The geometry and the fixed-function state of a mesh.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct MeshStyle {
    pub shape: Shape,
    pub is_two_sided: bool,
    pub is_blended: bool,
    pub tests_depth: bool,
    pub writes_depth: bool,
    /// Whether it is drawn twice, back faces and then front faces, because the order of its two sides is visible.
    pub draws_back_first: bool,
    /// A per-frame boolean that is true when its transform is a reflection. `None` if its winding never matters.
    /// Its positions are already substituted. It is not an operand, so no transform rewrites it.
    pub is_mirrored: Option<ValueId>,
}

impl MeshStyle {
    /// Returns whether each draw of the mesh shows only the faces of one side.
    pub fn is_culled(&self) -> bool {
        !self.is_two_sided || self.draws_back_first
    }
}
