//! Inline SPIR-V: the types and decorations that the source gives by number.

use rspirv::spirv::{self, Op, Word};

use super::builder::Builder;
use crate::ir::{Decoration, DecorationOperands, GlobalId, Value};
use crate::spirv::module::writer::{self, Id, Literal, Operand};
use crate::types::{SpirvOperand, SpirvType, StructId, Ty};

/// As in DXC, the source need not name the capability of a mode, a decoration or a built-in variable.
pub fn enable(b: &mut Builder, known: Option<Operand>) {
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

pub fn decorate(b: &mut Builder, target: Word, member: Option<u32>, decorations: &[Decoration]) {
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
                    b.w.need_extension(crate::spirv::module::features::DECORATE_STRING);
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
