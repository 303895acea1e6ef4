//! Notes, for a debugger, the scalars that each variable holds.

use super::Walk;
use crate::dxil::debug::{Shown, Subject};
use crate::ir::{Inst, NameId};

impl Walk<'_, '_> {
    pub fn show(&mut self, name: NameId, inst: &Inst) {
        let subject = match self.ty(inst.args[0]).referent() {
            Some(_) => Subject::Reference(inst.args[0]),
            None => Subject::Scalars(self.scalars(&inst.args[..1]).into_vec()),
        };
        let path = inst.args[1..]
            .iter()
            .filter_map(|&index| Some(self.cx.constants.bits(index)? as u32))
            .collect();
        let (module, block) = (&mut self.b.module, self.b.block);
        let position = module.blocks[block].body.len();
        module.trace.add(Shown {
            name,
            declared: inst.loc,
            path,
            subject,
            block,
            position,
        });
    }

    /// Ends the notes on the DXIL function with this index.
    pub fn finish_showing(&mut self, index: u32) {
        if self.cx.debug.is_some() {
            let mut trace = std::mem::take(&mut self.b.module.trace);
            trace.finish(&self.b.module, index, self.function.span, |root| {
                self.variables.sole_column(root)
            });
            self.b.module.trace = trace;
        }
    }
}
