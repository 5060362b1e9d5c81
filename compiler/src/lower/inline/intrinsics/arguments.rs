//! Reads the arguments of an intrinsic in order.

use smallvec::SmallVec;

use crate::diagnostic::Diagnostic;
use crate::ir::{Ir, ValueId};
use crate::lower::inline::error::{Result, create_internal_error, create_not_constant_error};
use crate::lower::inline::memory::SymbolicValue;

/// A cursor over the concatenated scalars of a call's arguments.
///
/// The front end has checked the intrinsic's signature, so too few or too many scalars are an internal error.
pub(super) struct ArgumentReader {
    scalars: SmallVec<[ValueId; 16]>,
    read_count: usize,
}

impl ArgumentReader {
    pub fn new(arguments: &[SymbolicValue]) -> Result<Self> {
        let mut scalars = SmallVec::new();
        for argument in arguments {
            let SymbolicValue::Data(data) = argument else { return Err(create_signature_error()) };
            scalars.extend_from_slice(data);
        }
        Ok(Self { scalars, read_count: 0 })
    }

    /// Reads the next `N` scalars.
    pub fn read_vector<const N: usize>(&mut self) -> Result<[ValueId; N]> {
        let vector = *self.scalars[self.read_count..].first_chunk().ok_or_else(create_signature_error)?;
        self.read_count += N;
        Ok(vector)
    }

    pub fn read_scalar(&mut self) -> Result<ValueId> {
        let [scalar] = self.read_vector()?;
        Ok(scalar)
    }

    /// Reads an integer that must be a compile-time constant. A negative one becomes 0.
    pub fn read_constant(&mut self, ir: &Ir) -> Result<u32> {
        match ir.get_constant(self.read_scalar()?) {
            Some(constant) => Ok(constant as u32),
            None => Err(create_not_constant_error(
                "a mode or a count must be a compile-time constant",
                "take it from a choice or a fixed input",
            )),
        }
    }

    /// Reads a boolean that must be a compile-time constant.
    pub fn read_flag(&mut self, ir: &Ir) -> Result<bool> {
        Ok(self.read_constant(ir)? != 0)
    }

    /// Reads a constant index into `choices`, and returns that choice. An index that is out of bounds is clamped.
    pub fn read_choice<T: Copy>(&mut self, ir: &Ir, choices: &[T]) -> Result<T> {
        let index = self.read_constant(ir)? as usize;
        Ok(choices[index.min(choices.len() - 1)])
    }

    /// Fails unless every scalar has been read.
    pub fn check_exhausted(&self) -> Result<()> {
        if self.read_count != self.scalars.len() {
            return Err(create_signature_error());
        }
        Ok(())
    }
}

fn create_signature_error() -> Box<Diagnostic> {
    create_internal_error("the arguments of an intrinsic do not match its signature")
}
