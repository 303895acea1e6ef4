//! Logs the values of source variables, for a debugger.
//!
//! An `Op::DebugValue` says that a source variable, or a part of one, has a new value. It becomes
//! no DXIL here, so that debug information cannot change the code. It is only logged with its
//! position, and [`crate::dxil::debug`] later makes a call of a debug intrinsic from the log.

use super::FunctionTranslator;
use crate::dxil::builder::Lanes;
use crate::dxil::debug::{DebugOperand, DebugValue};
use crate::dxil::llvm::Value;
use crate::ir::{self, Inst, NameId};
use crate::types::MAX_SHORT_LANES;

impl FunctionTranslator<'_, '_> {
    /// Logs an `Op::DebugValue` of the variable `name`. Its operands are the value, and then the
    /// constant indices that lead to the part of the variable that has the value.
    pub fn log_debug_value(&mut self, name: NameId, inst: &Inst) {
        let value = inst.args[0];
        let is_reference = self.ty(value).referent().is_some();
        let operand = if is_reference {
            DebugOperand::Reference(value)
        } else {
            DebugOperand::Scalars(self.values_to_show(value))
        };

        let mut path = Vec::new();
        for &index in &inst.args[1..] {
            if let Some(position) = self.cx.constants.bits(index) {
                path.push(position as u32);
            }
        }

        let block = self.b.block;
        self.debug_values.add(DebugValue {
            name,
            declared: inst.loc,
            path,
            operand,
            block,
            position: self.b.module.blocks[block].body.len(),
        });
    }

    /// Returns the DXIL values that stand for an IR value, without making any instruction. A native
    /// vector that was built from scalars gives way to them, because they may outlive it.
    fn values_to_show(&mut self, value: ir::Value) -> Vec<Value> {
        let mut shown = Vec::new();
        for held in self.native_values(&[value]) {
            let scalars = match self.b.module.types.as_vector(self.b.ty(held)) {
                Some((_, length)) if length <= MAX_SHORT_LANES.into() => (0..length)
                    .map(|position| self.b.known_element(held, position))
                    .collect::<Option<Lanes>>(),
                _ => None,
            };
            match scalars {
                Some(scalars) => shown.extend(scalars),
                None => shown.push(held),
            }
        }
        shown
    }

    /// Closes the log of the DXIL function with this index. By now it is known which variables have
    /// memory that a debugger can read as one array.
    pub fn finish_debug_values(&mut self, index: u32) {
        if self.cx.debug.is_none() {
            return;
        }
        let memory_of = |variable| self.variables.sole_array(variable);
        self.debug_values
            .finish_function(&self.b.module, index, self.function.span, memory_of);
    }
}
