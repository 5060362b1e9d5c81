//! What each value depends on, which determines how often it changes and where it can be computed.

use effuse_plan::{FrameInput, MathOp};

use super::ids::OffsetTargetId;
use super::op::Op;
use super::position::{Variable, VariableSet};

/// The bits below this one stand for position variables.
const FIRST_FLAG_BIT: usize = Variable::COUNT;
/// This bit and those above it stand for offset targets.
const FIRST_OFFSET_TARGET_BIT: usize = FIRST_FLAG_BIT + 9;

bitflags::bitflags! {
    /// The inputs that a value depends on, directly or through its operands.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub(crate) struct Dependencies: u64 {
        const PIXEL_X = VariableSet::from_variable(Variable::PIXEL[0]).to_bits() as u64;
        const PIXEL_Y = VariableSet::from_variable(Variable::PIXEL[1]).to_bits() as u64;
        const PARAM = 1 << FIRST_FLAG_BIT;
        /// The size of the frame or of an image.
        const SIZE = 1 << (FIRST_FLAG_BIT + 1);
        /// Any input that may differ in every frame.
        const TIME = 1 << (FIRST_FLAG_BIT + 2);
        const TEXTURE = 1 << (FIRST_FLAG_BIT + 3);
        const ATTRIBUTE = 1 << (FIRST_FLAG_BIT + 4);
        /// The other pixels of the 2x2 quad.
        const QUAD = 1 << (FIRST_FLAG_BIT + 5);
        /// A `Bind`, `ApplyOffset` or `OffsetTarget` that substitution has not resolved yet.
        const UNRESOLVED_POSITION = 1 << (FIRST_FLAG_BIT + 6);
        /// A loop variable that differs between pixels. It is not part of `POSITION`, because the loop's operands
        /// already carry the source of the difference.
        const LOOP_VARYING = 1 << (FIRST_FLAG_BIT + 7);
        /// A `MathOp::Barrier`, whose users must round as the GPU does.
        const BARRIER = 1 << (FIRST_FLAG_BIT + 8);

        /// Everything that differs between the pixels or vertices of one pass.
        const POSITION = VariableSet::ALL.to_bits() as u64 | Self::ATTRIBUTE.bits() | Self::QUAD.bits();
        /// Everything that the CPU cannot compute.
        const GPU_ONLY = Self::POSITION.bits() | Self::TEXTURE.bits() | Self::BARRIER.bits();

        // The bits of variables and offset targets have no names.
        const _ = !0;
    }
}

impl Dependencies {
    pub fn from_variable(variable: Variable) -> Self {
        Self::from_variables(VariableSet::from_variable(variable))
    }

    fn from_variables(variables: VariableSet) -> Self {
        Self::from_bits_retain(variables.to_bits().into())
    }

    /// Returns the bit of `target`. Targets may share a bit, which only overstates dependencies.
    pub fn from_offset_target(target: OffsetTargetId) -> Self {
        const BIT_COUNT: usize = u64::BITS as usize - FIRST_OFFSET_TARGET_BIT;
        Self::from_bits_retain(1 << (FIRST_OFFSET_TARGET_BIT + target.to_index() % BIT_COUNT))
    }

    /// Returns the dependencies of a loop variable whose initial and next values have the dependencies `self`.
    pub fn to_loop_variable(self) -> Self {
        let mut dependencies = self & Self::TIME;
        dependencies.set(Self::LOOP_VARYING, self.intersects(Self::POSITION | Self::LOOP_VARYING));
        dependencies
    }

    /// Returns the dependencies of a value that computes `op`, given those of its operands.
    pub(super) fn from_operation(op: Op, mut operands: impl Iterator<Item = Self>) -> Self {
        let first = operands.next().unwrap_or_default();
        let others: Self = operands.collect();
        let inherited = first | others;
        match op {
            Op::Param(_) => Self::PARAM,
            Op::Frame(FrameInput::Size(_) | FrameInput::ImageSize(..)) => Self::SIZE,
            Op::Frame(_) => Self::TIME,
            Op::Math(MathOp::Barrier) => inherited | Self::BARRIER,
            Op::Variable(variable) => Self::from_variable(variable),
            // The variables are bound only in the body, which is the first operand.
            Op::Bind(variables) => (first - Self::from_variables(variables)) | others | Self::UNRESOLVED_POSITION,
            Op::OffsetTarget(target) => inherited | Self::from_offset_target(target) | Self::UNRESOLVED_POSITION,
            Op::ApplyOffset(_) => inherited | Self::UNRESOLVED_POSITION,
            Op::Attribute(_) => Self::ATTRIBUTE,
            Op::Derivative(_) => inherited | Self::QUAD,
            Op::Sample { has_level: false, .. } if inherited.intersects(Self::POSITION) => inherited | Self::QUAD,
            Op::Image(_) => Self::TEXTURE,
            Op::PreviousFrame(_) => inherited | Self::TEXTURE | Self::TIME,
            _ if op.is_render_target() => (inherited - Self::POSITION) | Self::TEXTURE,
            _ => inherited,
        }
    }
}
