//! Inline SPIR-V: the instructions, types, modes and decorations that the source gives by number.

use rspirv::grammar::{INSTRUCTION_TABLE, reflect};
use rspirv::spirv::{self, Op, Word};

use super::builder::{Builder, Typed};
use super::function::Emitter;
use super::writer::{self, Id, Literal, Operand};
use super::{control, image};
use crate::base::Result;
use crate::ir::{self, Decoration, DecorationOperands, GlobalId, InlineId, Inst, Value};
use crate::types::{SpirvOperand, SpirvType, StructId, Ty};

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

/// As in DXC, the source need not name the capability of a mode, a decoration or a built-in variable.
fn enable(b: &mut Builder, known: Option<Operand>) {
    known
        .into_iter()
        .for_each(|operand| b.w.features.need_one_of(operand.required_capabilities()));
}

pub fn declare_type(b: &mut Builder, ty: &SpirvType) -> Word {
    if let Some(number) = ty.number {
        b.w.fail(SpirvType::undefined(number, b.w.span));
        return b.ty(Ty::UINT);
    }
    let mut operands = Vec::new();
    for &operand in &ty.operands {
        match operand {
            SpirvOperand::Type(ty) => operands.push(Id(b.ty(ty))),
            SpirvOperand::Constant(scalar, bits) => operands.push(Id(b.scalar(scalar, bits).id)),
            SpirvOperand::Literal(scalar, bits) => {
                operands.extend(Builder::literal(scalar, bits).map(Literal))
            }
        }
    }
    let op = writer::by_number(ty.opcode, &mut operands);
    b.w.global(op, None, &operands)
}

fn on_global<'m>(b: &Builder<'m>, id: GlobalId) -> &'m [Decoration] {
    b.cx.inline.on_globals.get(&id).map_or(&[], Vec::as_slice)
}

pub fn has_decoration(b: &Builder, id: GlobalId, wanted: spirv::Decoration) -> bool {
    on_global(b, id)
        .iter()
        .any(|decoration| decoration.number == wanted as Word)
}

pub fn decorate_global(b: &mut Builder, variable: Word, id: GlobalId) {
    decorate(b, variable, None, on_global(b, id));
}

/// `member` is where a field of the struct `id` is in the SPIR-V type `ty`.
pub fn decorate_field(b: &mut Builder, ty: Word, member: u32, id: StructId, field: u32) {
    if let Some(decorations) = b.cx.inline.on_fields.get(&(id, field)) {
        decorate(b, ty, Some(member), decorations);
    }
}

fn decorate(b: &mut Builder, target: Word, member: Option<u32>, decorations: &[Decoration]) {
    for Decoration { number, operands } in decorations {
        let known = spirv::Decoration::from_u32(*number);
        enable(b, known.map(Operand::Decoration));
        let ([on_whole, on_member], rest): (_, Vec<Operand>) = match operands {
            DecorationOperands::Literals(words) => {
                match (known, &words[..]) {
                    (Some(spirv::Decoration::BuiltIn), &[builtin]) => {
                        enable(b, spirv::BuiltIn::from_u32(builtin).map(Operand::BuiltIn))
                    }
                    (Some(known), []) if member.is_none() => {
                        b.w.mark(target, known);
                        continue;
                    }
                    _ => {}
                }
                (
                    [Op::Decorate, Op::MemberDecorate],
                    words.iter().copied().map(Literal).collect(),
                )
            }
            DecorationOperands::Ids(values) => {
                let constant = |value: &Value| {
                    let id = b
                        .constant(
                            value
                                .as_constant()
                                .expect("a decoration's operands are constants"),
                        )
                        .id;
                    b.w.keep(id);
                    Id(id)
                };
                (
                    [Op::DecorateId, Op::MemberDecorateIdEXT],
                    values.iter().map(constant).collect(),
                )
            }
            DecorationOperands::Strings(texts) => {
                if b.version() < 4 {
                    b.w.need_extension(super::features::DECORATE_STRING);
                }
                let texts = texts.iter().cloned().map(Operand::LiteralString);
                (
                    [Op::DecorateString, Op::MemberDecorateString],
                    texts.collect(),
                )
            }
        };
        let start = [Id(target)]
            .into_iter()
            .chain(member.map(Literal))
            .chain([Literal(*number)]);
        b.w.annotate(
            if member.is_some() {
                on_member
            } else {
                on_whole
            },
            start.chain(rest).collect(),
        );
    }
}
