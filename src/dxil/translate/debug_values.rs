//! Notes, for a debugger, the scalars that each variable holds.

use super::FunctionTranslator;
use crate::dxil::debug::{DebugOperand, DebugValue};
use crate::ir::{Inst, NameId};

impl FunctionTranslator<'_, '_> {
    /// Records the scalars or the memory that an `Op::DebugValue` gives a source variable.
    pub fn log_debug_value(&mut self, name: NameId, inst: &Inst) {
        let subject = match self.ty(inst.args[0]).referent() {
            Some(_) => DebugOperand::Reference(inst.args[0]),
            None => DebugOperand::Scalars(self.scalars(&inst.args[..1]).into_vec()),
        };
        let path = inst.args[1..]
            .iter()
            .filter_map(|&index| Some(self.cx.constants.bits(index)? as u32))
            .collect();
        let block = self.b.block;
        let position = self.b.module.blocks[block].body.len();
        self.debug_values.add(DebugValue {
            name,
            declared: inst.loc,
            path,
            operand: subject,
            block,
            position,
        });
    }

    /// Closes the debug values of the DXIL function with this index.
    pub fn finish_debug_values(&mut self, index: u32) {
        if self.cx.debug.is_some() {
            self.debug_values
                .finish_function(&self.b.module, index, self.function.span, |root| {
                    self.variables.sole_array(root)
                });
        }
    }
}
