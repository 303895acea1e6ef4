//! Collects the constants that a function or a module uses, and counts the uses of each.
//!
//! The counts matter because LLVM's writer puts the most used constants of a type first.

use crate::dxil::llvm::module::{Module, Value};

/// A constant, with the number of times that it is used.
#[derive(Clone, Copy)]
pub struct CountedConstant {
    pub value: Value,
    pub uses: u32,
}

/// A list of distinct constants. A caller counts each use, and on the first use of a constant adds
/// its operands and then the constant itself. So every constant comes after its operands.
pub struct ConstantPool {
    constants: Vec<Value>,
    /// The number of uses of each constant, by the index of its value.
    uses: Vec<u32>,
}

impl ConstantPool {
    /// Makes an empty pool for the constants of `module`.
    pub fn new(module: &Module) -> ConstantPool {
        ConstantPool {
            constants: Vec::with_capacity(64),
            uses: vec![0; module.value_count()],
        }
    }

    /// Counts one more use of a constant, and returns how many it has now.
    pub fn count_use(&mut self, constant: Value) -> u32 {
        let uses = &mut self.uses[constant.index()];
        *uses += 1;
        *uses
    }

    /// Appends a constant whose first use has been counted.
    pub fn push(&mut self, constant: Value) {
        self.constants.push(constant);
    }

    pub fn contains(&self, constant: Value) -> bool {
        self.uses[constant.index()] > 0
    }

    /// Returns the constants in order, and empties the pool. This takes time only for the constants
    /// in the pool, so one pool can serve every function of a large library.
    pub fn take(&mut self) -> Vec<CountedConstant> {
        let mut counted = Vec::with_capacity(self.constants.len());
        for value in self.constants.drain(..) {
            let uses = std::mem::take(&mut self.uses[value.index()]);
            counted.push(CountedConstant { value, uses });
        }
        counted
    }
}
