//! A position in memory as a constant plus scaled indices, so that its constant part can be worked on apart.

use smallvec::SmallVec;

use crate::dxil::builder::Builder;
use crate::dxil::llvm::{Binary, Value};

#[derive(Clone, Debug, Default)]
pub struct Offset {
    terms: SmallVec<[(Value, u32); 2]>,
    /// Wide enough that a constant index far out of range cannot wrap back into it.
    pub constant: u64,
}

impl Offset {
    pub fn is_constant(&self) -> bool {
        self.terms.is_empty()
    }

    pub fn plus(&self, amount: u32) -> Offset {
        Offset {
            terms: self.terms.clone(),
            constant: self.constant.saturating_add(amount.into()),
        }
    }

    /// Adds `index * step`.
    pub fn step(&mut self, b: &mut Builder, index: Value, step: u32) {
        let index = b.defined(index);
        match b.module.bits(index) {
            Some(index) => {
                self.constant = self
                    .constant
                    .saturating_add(index.saturating_mul(step.into()))
            }
            None => self.terms.push((index, step)),
        }
    }

    pub fn times(&self, factor: u32) -> Offset {
        let terms = self
            .terms
            .iter()
            .map(|&(index, step)| (index, step.wrapping_mul(factor)))
            .collect();
        Offset {
            terms,
            constant: self.constant.saturating_mul(factor.into()),
        }
    }

    /// The quotient and the remainder. Every step must be a multiple of `divisor`.
    pub fn divide(&self, divisor: u32) -> (Offset, u32) {
        let terms = self
            .terms
            .iter()
            .map(|&(index, step)| (index, step / divisor))
            .collect();
        (
            Offset {
                terms,
                constant: self.constant / u64::from(divisor),
            },
            (self.constant % u64::from(divisor)) as u32,
        )
    }

    pub fn value(&self, b: &mut Builder) -> Value {
        let zero = b.module.int(0);
        let sum = self.terms.iter().fold(zero, |sum, &(index, step)| {
            let term = b.binary_with(Binary::Mul, index, step.into());
            b.binary(Binary::Add, sum, term)
        });
        b.binary_with(Binary::Add, sum, self.constant)
    }
}
