//! The operands of hints, which are resolved after substitution. `shared/intrinsics.wgsl` documents them for authors.

use effuse_plan::{Axis, WrapMode};

use crate::ir::arena::Ir;
use crate::ir::hint::{Hint, InteriorQuery};
use crate::ir::ids::ValueId;
use crate::ir::op::Op;
use crate::ir::value_type::ValueType;

/// `Op::Hint`. The first four kinds are annotations, which evaluate to their first field. The result is always a float.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum HintOperands {
    /// `value` is a coordinate with discontinuities, and `gradient` holds its derivatives along x and y.
    Derivatives { value: ValueId, gradient: [ValueId; 2] },
    /// `value` is a continuous function of `inputs`, whichever operations compute it.
    Continuous { value: ValueId, inputs: [ValueId; 2] },
    /// The chain rule may use the gradient of `proxy` as that of `value`.
    Proxy { value: ValueId, proxy: ValueId },
    /// `distance` is a signed distance with these answers to an [`InteriorQuery`].
    Interior { distance: ValueId, minimum: ValueId, disc_limit: ValueId },

    /// The derivative of `value` along `axis`, on this pixel's side of any discontinuity.
    Gradient { value: ValueId, axis: Axis },
    /// A property of the shape of the signed `distance` or, if `is_hole`, of its negation.
    Query { distance: ValueId, query: InteriorQuery, is_hole: bool },
    /// One channel of an `Op::FetchBilinear` that wraps or, if `is_color`, weights colors by alpha.
    FetchBilinear { texture: ValueId, position: [ValueId; 2], channel: u8, wrap: WrapMode, is_color: bool },
}

impl HintOperands {
    pub fn decode(op: Op, operands: &[ValueId]) -> Option<Self> {
        let Op::Hint(hint) = op else { return None };
        Some(match (hint, operands) {
            (Hint::Derivatives, &[value, x, y]) => Self::Derivatives { value, gradient: [x, y] },
            (Hint::Continuous, &[value, x, y]) => Self::Continuous { value, inputs: [x, y] },
            (Hint::Proxy, &[value, proxy]) => Self::Proxy { value, proxy },
            (Hint::Interior, &[distance, minimum, disc_limit]) => Self::Interior { distance, minimum, disc_limit },
            (Hint::Gradient(axis), &[value]) => Self::Gradient { value, axis },
            (Hint::Query { query, is_hole }, &[distance]) => Self::Query { distance, query, is_hole },
            (Hint::FetchBilinear { channel, wrap, is_color }, &[texture, x, y]) => {
                Self::FetchBilinear { texture, position: [x, y], channel, wrap, is_color }
            }
            _ => return None,
        })
    }

    /// Returns the value that the hint annotates or queries.
    pub fn get_subject(self) -> ValueId {
        match self {
            Self::Derivatives { value, .. }
            | Self::Continuous { value, .. }
            | Self::Proxy { value, .. }
            | Self::Gradient { value, .. } => value,
            Self::Interior { distance, .. } | Self::Query { distance, .. } => distance,
            Self::FetchBilinear { texture, .. } => texture,
        }
    }
}

impl Ir {
    pub fn match_hint(&self, id: ValueId) -> Option<HintOperands> {
        HintOperands::decode(self[id].op, &self[id].operands)
    }

    pub fn build_hint(&mut self, view: HintOperands) -> ValueId {
        let (hint, operands): (Hint, &[ValueId]) = match view {
            HintOperands::Derivatives { value, gradient: [x, y] } => (Hint::Derivatives, &[value, x, y]),
            HintOperands::Continuous { value, inputs: [x, y] } => (Hint::Continuous, &[value, x, y]),
            HintOperands::Proxy { value, proxy } => (Hint::Proxy, &[value, proxy]),
            HintOperands::Interior { distance, minimum, disc_limit } => {
                (Hint::Interior, &[distance, minimum, disc_limit])
            }
            HintOperands::Gradient { value, axis } => (Hint::Gradient(axis), &[value]),
            HintOperands::Query { distance, query, is_hole } => (Hint::Query { query, is_hole }, &[distance]),
            HintOperands::FetchBilinear { texture, position: [x, y], channel, wrap, is_color } => {
                (Hint::FetchBilinear { channel, wrap, is_color }, &[texture, x, y])
            }
        };
        self.intern_value(Op::Hint(hint), ValueType::Float, operands)
    }

    /// Builds the four channels of an interpolated read of `texture` at `position`, in pixels.
    ///
    /// If `is_color`, the texture has straight alpha, so each texel is weighted by its alpha.
    pub fn build_bilinear_fetch(
        &mut self,
        texture: ValueId,
        position: [ValueId; 2],
        wrap: WrapMode,
        is_color: bool,
    ) -> [ValueId; 4] {
        let mut channels = self.build_texture_read(Op::FetchBilinear, texture, position);
        // A constant alpha gives every texel the same weight.
        let [.., alpha] = channels;
        let is_color = is_color && self.get_constant(alpha).is_none();
        if wrap == WrapMode::Clamp && !is_color {
            return channels;
        }
        for (channel, value) in (0..).zip(&mut channels) {
            if self.get_constant(*value).is_none() {
                *value = self.build_hint(HintOperands::FetchBilinear { texture, position, channel, wrap, is_color });
            }
        }
        channels
    }
}
