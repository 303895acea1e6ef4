//! A position in memory as a constant plus scaled indices, so that its constant part can be worked on apart.

use smallvec::SmallVec;

use crate::dxil::builder::Builder;
use crate::dxil::llvm::{BinaryOp, Value};

/// An offset of the form `constant + index * step + ...`, for which no instructions have been made
/// yet.
#[derive(Clone, Debug, Default)]
pub struct LinearOffset {
    terms: SmallVec<[(Value, u32); 2]>,
    /// The constant term. It is wide enough that a constant index far out of range cannot wrap back
    /// into range.
    pub constant: u64,
}

impl LinearOffset {
    /// Whether the offset has no run-time index.
    pub fn is_constant(&self) -> bool {
        self.terms.is_empty()
    }

    /// Returns the offset with `amount` added to its constant term.
    pub fn plus(&self, amount: u32) -> LinearOffset {
        LinearOffset {
            terms: self.terms.clone(),
            constant: self.constant.saturating_add(amount.into()),
        }
    }

    /// Adds `index * step`.
    pub fn add_scaled(&mut self, b: &mut Builder, index: Value, step: u32) {
        let index = b.undef_to_zero(index);
        match b.module.as_const_bits(index) {
            Some(index) => {
                self.constant = self
                    .constant
                    .saturating_add(index.saturating_mul(step.into()))
            }
            None => self.terms.push((index, step)),
        }
    }

    /// Returns the offset multiplied by `factor`.
    pub fn times(&self, factor: u32) -> LinearOffset {
        let terms = self
            .terms
            .iter()
            .map(|&(index, step)| (index, step.wrapping_mul(factor)))
            .collect();
        LinearOffset {
            terms,
            constant: self.constant.saturating_mul(factor.into()),
        }
    }

    /// Returns the quotient and the remainder. Every step must be a multiple of `divisor`.
    pub fn divide(&self, divisor: u32) -> (LinearOffset, u32) {
        let terms = self
            .terms
            .iter()
            .map(|&(index, step)| (index, step / divisor))
            .collect();
        (
            LinearOffset {
                terms,
                constant: self.constant / u64::from(divisor),
            },
            (self.constant % u64::from(divisor)) as u32,
        )
    }

    /// Appends the instructions that compute the offset, and returns it as an `i32`.
    pub fn materialize(&self, b: &mut Builder) -> Value {
        let zero = b.module.const_i32(0);
        let sum = self.terms.iter().fold(zero, |sum, &(index, step)| {
            let term = b.binary_imm(BinaryOp::Mul, index, step.into());
            b.binary(BinaryOp::Add, sum, term)
        });
        b.binary_imm(BinaryOp::Add, sum, self.constant)
    }
}
