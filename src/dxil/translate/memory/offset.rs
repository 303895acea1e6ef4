//! An offset in memory, kept as a constant plus scaled indices until it is needed.
//!
//! The constant term stays apart from the run-time terms, so it can be checked against bounds, or
//! split into a register and a component of a constant buffer:
//!
//! ```text
//! lights[i].color.y       i * 32 + 20 bytes, which is byte 4 of register i * 2 + 1
//!
//!                         %0 = shl %i, 1
//!                         %1 = add %0, 1
//! ```

use smallvec::SmallVec;

use crate::dxil::builder::Builder;
use crate::dxil::llvm::{BinaryOp, Value};

/// An offset of the form `constant + index * step + ...`, for which no instructions have been made
/// yet.
#[derive(Clone, Debug, Default)]
pub struct LinearOffset {
    terms: SmallVec<[ScaledIndex; 2]>,
    /// The constant term. It is wide enough that a constant index far out of range cannot wrap back
    /// into range.
    pub constant: u64,
}

/// The term `index * step`, whose index is known only at run time.
#[derive(Clone, Copy, Debug)]
struct ScaledIndex {
    index: Value,
    step: u32,
}

impl LinearOffset {
    /// Whether the offset has no run-time index.
    pub fn is_constant(&self) -> bool {
        self.terms.is_empty()
    }

    /// Whether the offset is a constant that is not below `length`.
    pub fn is_known_out_of_range(&self, length: u32) -> bool {
        self.is_constant() && self.constant >= length.into()
    }

    /// Returns the offset with `amount` added to its constant term.
    pub fn plus(&self, amount: u32) -> LinearOffset {
        LinearOffset {
            terms: self.terms.clone(),
            constant: self.constant.saturating_add(amount.into()),
        }
    }

    /// Adds `index * step`. A constant index goes into the constant term, and `undef` counts as 0.
    pub fn add_scaled(&mut self, b: &mut Builder, index: Value, step: u32) {
        let index = b.undef_to_zero(index);
        match b.module.as_const_bits(index) {
            Some(constant_index) => {
                let amount = constant_index.saturating_mul(step.into());
                self.constant = self.constant.saturating_add(amount);
            }
            None => self.terms.push(ScaledIndex { index, step }),
        }
    }

    /// Returns the offset multiplied by `factor`.
    pub fn times(&self, factor: u32) -> LinearOffset {
        let mut product = self.clone();
        for term in &mut product.terms {
            // A run-time term wraps round, as its `i32` instructions will. The constant saturates.
            term.step = term.step.wrapping_mul(factor);
        }
        product.constant = self.constant.saturating_mul(factor.into());
        product
    }

    /// Returns the quotient and the remainder. Every step must be a multiple of `divisor`.
    pub fn divide(&self, divisor: u32) -> (LinearOffset, u32) {
        let mut quotient = self.clone();
        for term in &mut quotient.terms {
            term.step /= divisor;
        }
        quotient.constant /= u64::from(divisor);
        let remainder = self.constant % u64::from(divisor);
        (quotient, remainder as u32)
    }

    /// Appends the instructions that compute the offset, and returns it as an `i32`.
    pub fn materialize(&self, b: &mut Builder) -> Value {
        // The builder folds away an addition of 0 and a multiplication by 1.
        let mut sum = b.module.const_i32(0);
        for term in &self.terms {
            let product = b.binary_imm(BinaryOp::Mul, term.index, term.step.into());
            sum = b.binary(BinaryOp::Add, sum, product);
        }
        b.binary_imm(BinaryOp::Add, sum, self.constant)
    }
}
