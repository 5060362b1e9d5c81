//! Pointers, and indexing into composite values.
//!
//! The IR has no memory and no dynamic indexing. An index that is not constant selects between all the elements.

use effuse_plan::MathOp;
use smallvec::{SmallVec, smallvec};

use super::inliner::Inliner;
use crate::ir::{Operands, ValueId};

/// The result of an expression.
#[derive(Clone)]
pub(super) enum SymbolicValue {
    /// The scalars of a value.
    Data(Operands),
    /// An offset into the memory of a path.
    Pointer(Address),
}

/// An offset in scalars that may be known only at run time. It has at least one case, and exactly one applies.
pub(super) type Address = SmallVec<[AddressCase; 1]>;

/// A constant offset, and the condition under which an [`Address`] has it.
#[derive(Clone, Copy)]
pub(super) struct AddressCase {
    pub condition: ValueId,
    pub offset: usize,
}

impl Inliner<'_> {
    pub(super) fn build_constant_address(&mut self, offset: usize) -> Address {
        smallvec![AddressCase { condition: self.ir.build_bool(true), offset }]
    }

    /// Builds the address of the element `index` among `element_count` elements of `element_width` scalars each. An
    /// index that is out of bounds is clamped.
    pub(super) fn build_element_address(
        &mut self,
        index: ValueId,
        element_count: usize,
        element_width: usize,
    ) -> Address {
        let last_index = element_count - 1;
        if let Some(index) = self.ir.get_constant(index) {
            return self.build_constant_address((index as usize).min(last_index) * element_width);
        }
        let non_negative_index = self.ir.build_math_with_constant(MathOp::Max, index, 0.0);
        let clamped_index = self.ir.build_math_with_constant(MathOp::Min, non_negative_index, last_index as f64);
        let mut address = Address::with_capacity(element_count);
        for element_index in 0..element_count {
            let condition = self.ir.build_math_with_constant(MathOp::Equal, clamped_index, element_index as f64);
            address.push(AddressCase { condition, offset: element_index * element_width });
        }
        address
    }

    /// Returns the `width` scalars at `address` within `base`, or a pointer to them if `base` is a pointer.
    pub(super) fn access_part(&mut self, base: SymbolicValue, address: &Address, width: usize) -> SymbolicValue {
        match base {
            SymbolicValue::Data(scalars) => SymbolicValue::Data(self.load_scalars(&scalars, address, width)),
            SymbolicValue::Pointer(base_address) => SymbolicValue::Pointer(self.add_addresses(&base_address, address)),
        }
    }

    fn add_addresses(&mut self, base: &Address, relative: &Address) -> Address {
        let mut sum = Address::new();
        for base_case in base {
            for relative_case in relative {
                let condition = self.ir.build_math(MathOp::And, &[base_case.condition, relative_case.condition]);
                sum.push(AddressCase { condition, offset: base_case.offset + relative_case.offset });
            }
        }
        sum
    }

    /// Reads `width` scalars at `address` in `memory`.
    pub(super) fn load_scalars(&mut self, memory: &[ValueId], address: &Address, width: usize) -> Operands {
        let get_scalars = |case: &AddressCase| &memory[case.offset..case.offset + width];
        // The first case applies if no other does, so it needs no select.
        let mut scalars = Operands::from_slice(get_scalars(&address[0]));
        for case in &address[1..] {
            self.merge_with_select(case.condition, get_scalars(case), &mut scalars);
        }
        scalars
    }

    /// Writes `scalars` at `address` in `memory`.
    pub(super) fn store_scalars(&mut self, memory: &mut [ValueId], address: &Address, scalars: &[ValueId]) {
        for case in address {
            self.merge_with_select(case.condition, scalars, &mut memory[case.offset..]);
        }
    }
}
