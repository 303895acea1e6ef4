//! Leaves marks in the code for [`crate::spirv::debug`].

use rspirv::spirv::{Op as Spirv, Word};

use super::function::Emitter;
use crate::ir::{Inst, Loc, Op};
use crate::spirv::debug::Subject;
use crate::spirv::module::writer::{Id, Literal};

/// Notes where the instruction that is about to be written came from, and what it shows.
pub fn mark(e: &mut Emitter, inst: &Inst) {
    let (cx, function, Loc { span, inlined_at }) = (e.b.cx, e.function.span, inst.loc);
    let site = inlined_at.map_or(0, |site| site.index() as Word + 1);
    let mut operands = [function.start, function.end, span.start, span.end, site]
        .map(Literal)
        .to_vec();
    if let Op::DebugValue(name) = inst.op {
        let subject = e.value(inst.args[0]);
        let kind = match subject.ty.referent() {
            Some(_) => Subject::Variable,
            None if cx.constants.is_undefined(inst.args[0]) => Subject::Undefined,
            None => Subject::Value,
        };
        operands.extend([
            Literal(name.index() as Word),
            Id(subject.id),
            Literal(kind as Word),
        ]);
        operands.extend(
            inst.args[1..]
                .iter()
                .filter_map(|&index| Some(Literal(cx.constants.bits(index)? as Word))),
        );
    }
    if cx.debug.is_some() {
        e.b.w.need_extension("SPV_KHR_non_semantic_info");
    }
    e.b.w.perform(Spirv::NoLine, operands);
}

/// Tells [`annotate`] that a function starts, in case it has no instruction to mark.
pub fn mark_start(e: &mut Emitter) {
    let function = e.function.span;
    let operands = [
        function.start,
        function.end,
        function.start,
        function.end,
        0,
    ]
    .map(Literal);
    if e.b.cx.debug.is_some() {
        e.b.w.need_extension("SPV_KHR_non_semantic_info");
    }
    e.b.w.perform(Spirv::NoLine, operands.to_vec());
}
