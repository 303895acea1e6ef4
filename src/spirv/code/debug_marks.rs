//! Leaves a debug mark before the code of each IR instruction, if source lines are asked for.
//! [`crate::spirv::annotate`] later turns the marks into debug instructions.

use super::emitter::Emitter;
use crate::ir::{Inst, Loc, NameId, Op, Value};
use crate::spirv::module::{DebugMark, DebugSubject, VariableUpdate, extensions};
use crate::target::SpirvDebug;

impl Emitter<'_, '_> {
    fn wants_marks(&self) -> bool {
        self.b.options.debug.spirv.contains(SpirvDebug::LINE)
    }

    /// Records where the instruction that is about to be written came from.
    pub fn mark_instruction(&mut self, inst: &Inst) {
        if !self.wants_marks() {
            return;
        }
        let update = match inst.op {
            Op::DebugValue(name) => Some(self.variable_update(name, &inst.args)),
            _ => None,
        };
        self.add_mark(inst.loc, update);
    }

    /// Records that the function starts here, in case it has no instruction to mark.
    pub fn mark_function_start(&mut self) {
        if self.wants_marks() {
            self.add_mark(Loc::from(self.function.span), None);
        }
    }

    /// `args` are those of a `DebugValue`: a value or a reference, and then a constant path.
    fn variable_update(&mut self, name: NameId, args: &[Value]) -> VariableUpdate {
        let constants = &self.b.cx.constants;
        let value = self.value(args[0]);
        let subject = if value.ty.referent().is_some() {
            DebugSubject::Memory
        } else if constants.is_undefined(args[0]) {
            DebugSubject::Undefined
        } else {
            DebugSubject::Value
        };
        let indices = args[1..].iter().filter_map(|&index| constants.bits(index));
        VariableUpdate {
            name,
            path: indices.map(|index| index as u32).collect(),
            subject,
            id: value.id,
        }
    }

    fn add_mark(&mut self, loc: Loc, update: Option<VariableUpdate>) {
        // With a debug table, the marks become instructions of a non-semantic set.
        if self.b.cx.debug.is_some() {
            self.b.writer.need_extension(extensions::NON_SEMANTIC_INFO);
        }
        let function = self.function.span;
        self.b.writer.add_debug_mark(DebugMark {
            function,
            loc,
            update,
        });
    }
}
