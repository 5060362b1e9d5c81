//! What the entry points need to know about a pass.

use effuse_plan::UniformBlock;

use crate::ir::VertexAttribute;

pub(crate) struct PassFeatures<'a> {
    pub row_order: RowOrder,
    pub uniforms: &'a UniformBlock,
    /// How many fields of `uniforms`, from the first, the vertex stage should pass on as flat varyings.
    pub forwarded_uniform_count: usize,
    pub fast_path: FastPath,
    /// Whether it takes screen derivatives, or samples with the mip level that they give.
    pub uses_quads: bool,
    /// Whether its functions may set `is_loop_limit_exceeded`.
    pub reports_loop_limit: bool,
    pub meshes: &'a [MeshInterface],
}

/// How the rows of a pass's destination map to pixels, which are measured from the bottom left.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum RowOrder {
    /// A texture between passes.
    BottomFirst,
    /// The texture of a scene.
    TopFirst,
    /// The host's target, which has its top row first, and whose viewport may start anywhere.
    Output,
}

/// How a pass selects its cheaper code in the tiles where that applies.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum FastPath {
    /// It has none.
    None,
    /// With an `if` in each pixel.
    Branch,
    /// With a draw of its own. A software adapter runs both sides of an `if`, and gets derivatives wrong inside one.
    SeparateDraw,
}

/// What the functions of one mesh need from the entry points around them.
pub(crate) struct MeshInterface {
    /// The attributes that its color reads.
    pub varyings: Vec<VertexAttribute>,
    /// Whether its clip position runs a user's loop.
    pub has_user_loop: bool,
}

impl PassFeatures<'_> {
    /// Returns the name of the function from a pixel to its color.
    pub(super) fn get_shade_function(&self) -> &'static str {
        if self.fast_path == FastPath::Branch { "shade_either_path" } else { "shade" }
    }

    /// Returns the line that publishes one invocation's `is_loop_limit_exceeded`, or nothing if it is never set.
    pub(super) fn get_loop_limit_report(&self) -> &'static str {
        if self.reports_loop_limit { "    if is_loop_limit_exceeded { loop_limit_flag = 1u; }\n" } else { "" }
    }
}
