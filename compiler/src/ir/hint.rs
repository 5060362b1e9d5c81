//! What nodes tell the compiler about derivatives and filtering, and what they ask it.

use effuse_plan::{Axis, WrapMode};

/// The choices of a `wrap` input, in order.
pub(crate) const WRAP_MODES: [WrapMode; 3] = [WrapMode::Clamp, WrapMode::Repeat, WrapMode::Mirror];

/// The kind of an `Op::Hint`. `HintOperands` describes each one, with its operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Hint {
    Derivatives,
    Continuous,
    Proxy,
    Interior,
    Gradient(Axis),
    Query { query: InteriorQuery, is_hole: bool },
    FetchBilinear { channel: u8, wrap: WrapMode, is_color: bool },
}

/// A property of the shape that a signed distance describes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum InteriorQuery {
    /// The value of the distance on the nearest medial axis inside the shape.
    Minimum,
    /// The radius in pixels below which the shape is drawn as a disc.
    DiscLimit,
    /// 1 if the minimum and the disc limit are known, otherwise 0.
    IsKnown,
}
