//! Inline SPIR-V: the instructions and modes that the source gives by number.

use rspirv::grammar::{INSTRUCTION_TABLE, reflect};
use rspirv::spirv::{self, Op, Word};

use super::function::Emitter;
use super::{control, image};
use crate::base::Result;
use crate::ir::{self, InlineId, Inst, Value};
use crate::spirv::module::writer::{self, Id, Literal, Operand};
use crate::spirv::types::builder::{Builder, Typed};
use crate::spirv::types::inline_decorations::{decorate, enable};
use crate::types::Ty;

pub fn instruction(e: &mut Emitter, id: InlineId, inst: &Inst, ty: Ty) -> Result<Option<Typed>> {
    let (declared, mut operands) = (&e.b.cx.inline.instructions[id], Vec::new());
    for (&arg, &is_literal) in inst.args.iter().zip(&declared.literals) {
        match e.b.cx.constants.bits(arg).filter(|_| is_literal) {
            Some(bits) => {
                operands.extend(Builder::literal(e.value(arg).ty.element(), bits).map(Literal))
            }
            None => operands.push(Id(operand(e, arg)?)),
        }
    }
    let type_id = match e.b.cx.types.as_resource(ty) {
        Some(resource) => e.resources.descriptor_type(e.b, resource)?,
        None => e.b.ty(ty),
    };
    let result = if let Some(set) = &declared.set {
        e.b.w.extended(set, declared.opcode, type_id, operands)
    } else {
        let op = writer::by_number(declared.opcode, &mut operands);
        e.b.w
            .features
            .need_one_of(INSTRUCTION_TABLE.get(op).capabilities.into());
        if reflect::is_block_terminator(op) {
            control::stop_with(e, op, operands);
            return Ok(None);
        } else if ty == Ty::VOID {
            e.b.w.perform(op, operands);
            return Ok(None);
        }
        e.b.w.emit(op, type_id, operands)
    };
    e.b.w.keep(result);
    decorate(e.b, result, None, &declared.decorations);
    Ok((ty != Ty::VOID).then_some(Typed::new(result, ty)))
}

/// A value, a resource's descriptor, or a pointer to what a reference names.
fn operand(e: &mut Emitter, arg: Value) -> Result<Word> {
    let ty = e.b.cx.type_of(e.function, arg);
    if e.b.cx.types.as_resource(ty).is_some() {
        let handle = e.handle(arg);
        return image::load_descriptor(e.b, e.resources, handle);
    }
    if ty.referent().is_none() {
        return Ok(e.value(arg).id);
    }
    let place = e
        .function
        .operands_of(arg, ir::Op::Access)
        .unwrap_or(std::slice::from_ref(&arg));
    let path = e.values(&place[1..]);
    Ok(e.place(place[0], &path)?.address(e.b))
}

/// The first of `args` is the mode's number.
pub fn mode(e: &mut Emitter, has_ids: bool, args: &[Typed]) {
    let operand = |(index, arg): (usize, &Typed)| match arg.bits {
        Some(bits) if index == 0 || !has_ids => Literal(bits as Word),
        _ => Id(arg.id),
    };
    let known = args[0]
        .bits
        .and_then(|number| spirv::ExecutionMode::from_u32(number as Word));
    enable(e.b, known.map(Operand::ExecutionMode));
    let op = if has_ids {
        Op::ExecutionModeId
    } else {
        Op::ExecutionMode
    };
    e.entry
        .modes
        .add_any(e.b, op, args.iter().enumerate().map(operand));
}
