//! The checks that all parts of a plan share. An error is a message, to which the caller adds the location.

use crate::ids::Register;
use crate::index::{IndexVec, TypedIndex};
use crate::plan::Plan;

/// Returns the formatted message as an error unless the condition holds.
macro_rules! ensure {
    ($condition:expr, $($message:tt)+) => {
        let is_satisfied: bool = $condition;
        if !is_satisfied {
            return Err(format!($($message)+));
        }
    };
}

pub(super) use ensure;

pub(super) struct Checker<'a> {
    pub plan: &'a Plan,
}

impl Checker<'_> {
    pub fn check_registers(&self, registers: impl IntoIterator<Item = Register>) -> Result<(), String> {
        let count = self.plan.program.initial_registers.0.len();
        for register in registers {
            ensure!(register.to_index() < count, "register {register} is out of range; there are {count}");
        }
        Ok(())
    }
}

/// Returns the item at `index`. `noun` names such an item in the error.
pub(super) fn get_item<'a, I: TypedIndex, T>(items: &'a IndexVec<I, T>, index: I, noun: &str) -> Result<&'a T, String> {
    items.get(index).ok_or_else(|| format!("{noun} {} is out of range; there are {}", index.to_index(), items.len()))
}
