//! Writes the decorations that the source gives by number, with `[[vk::ext_decorate]]`,
//! `[[vk::ext_decorate_id]]` and `[[vk::ext_decorate_string]]`.

use rspirv::spirv::{BuiltIn, Decoration, Op, Word};

use super::builder::Builder;
use crate::ir::{self, DecorationOperands, GlobalId, ValueKind};
use crate::spirv::module::{Id, Literal, Operand, extensions};
use crate::types::StructId;

impl<'m> Builder<'m> {
    fn global_decorations(&self, global: GlobalId) -> &'m [ir::Decoration] {
        match self.cx.inline.on_globals.get(&global) {
            Some(decorations) => decorations,
            None => &[],
        }
    }

    /// Whether the source gives a global this decoration by number.
    pub fn has_inline_decoration(&self, global: GlobalId, wanted: Decoration) -> bool {
        let decorations = self.global_decorations(global);
        decorations
            .iter()
            .any(|decoration| decoration.number == wanted as Word)
    }

    /// Declares the constants that the decorations of globals take. SPIR-V wants each of them to
    /// come before the variable that it decorates.
    pub fn declare_decoration_operands(&mut self) {
        if self.cx.inline.on_globals.is_empty() {
            return;
        }
        for (global, _) in self.cx.globals.iter() {
            for decoration in self.global_decorations(global) {
                if let DecorationOperands::Ids(values) = &decoration.operands {
                    for &value in values {
                        self.decoration_operand(value);
                    }
                }
            }
        }
    }

    fn decoration_operand(&mut self, value: ir::Value) -> Word {
        match value.kind() {
            ValueKind::Constant(constant) => self.constant(constant).id,
            ValueKind::Global(global) => self.specialization_constant(global).id,
            ValueKind::Local(_) => unreachable!("a decoration has no local operands"),
        }
    }

    /// Gives a variable the inline decorations of the global that it stands for.
    pub fn add_global_decorations(&mut self, variable: Word, global: GlobalId) {
        self.add_inline_decorations(variable, self.global_decorations(global));
    }

    /// Gives a member of a SPIR-V struct the inline decorations of the field that it stands for.
    pub fn add_field_decorations(
        &mut self,
        struct_type: Word,
        member: u32,
        owner: StructId,
        field: u32,
    ) {
        let Some(decorations) = self.cx.inline.on_fields.get(&(owner, field)) else {
            return;
        };
        for decoration in decorations {
            self.add_inline_decoration(struct_type, Some(member), decoration);
        }
    }

    pub fn add_inline_decorations(&mut self, target: Word, decorations: &[ir::Decoration]) {
        for decoration in decorations {
            self.add_inline_decoration(target, None, decoration);
        }
    }

    /// Asks for a capability that enables an operand of inline SPIR-V. As in DXC, the source need
    /// not name the capability of an execution mode, a decoration or a built-in variable.
    pub fn enable_operand(&mut self, operand: Operand) {
        self.writer
            .features
            .need_one_of(operand.required_capabilities());
    }

    /// Asks for the extension that has `OpDecorateId` before SPIR-V 1.2.
    pub fn enable_id_decorations(&mut self) {
        if self.spirv_minor() < 2 {
            self.writer.need_extension(extensions::HLSL_FUNCTIONALITY);
        }
    }

    /// Decorates `target`, or one member of it if it is a struct type.
    fn add_inline_decoration(
        &mut self,
        target: Word,
        member: Option<u32>,
        decoration: &ir::Decoration,
    ) {
        if let Some(known) = Decoration::from_u32(decoration.number) {
            self.enable_operand(Operand::Decoration(known));
            if let DecorationOperands::Literals(words) = &decoration.operands {
                if let (Decoration::BuiltIn, &[number]) = (known, &words[..])
                    && let Some(builtin) = BuiltIn::from_u32(number)
                {
                    self.enable_operand(Operand::BuiltIn(builtin));
                }
                // The compiler may add the same decoration, and `decorate` writes it only once.
                if words.is_empty() && member.is_none() {
                    self.writer.decorate(target, known);
                    return;
                }
            }
        }

        let mut operands = vec![Id(target)];
        if let Some(member) = member {
            operands.push(Literal(member));
        }
        operands.push(Literal(decoration.number));
        self.push_decoration_operands(&mut operands, &decoration.operands);

        let op = match (&decoration.operands, member) {
            (DecorationOperands::Literals(_), None) => Op::Decorate,
            (DecorationOperands::Literals(_), Some(_)) => Op::MemberDecorate,
            (DecorationOperands::Ids(_), None) => Op::DecorateId,
            (DecorationOperands::Ids(_), Some(_)) => Op::MemberDecorateIdEXT,
            (DecorationOperands::Strings(_), None) => Op::DecorateString,
            (DecorationOperands::Strings(_), Some(_)) => Op::MemberDecorateString,
        };
        self.writer.annotate(op, operands);
    }

    fn push_decoration_operands(
        &mut self,
        operands: &mut Vec<Operand>,
        given: &DecorationOperands,
    ) {
        match given {
            DecorationOperands::Literals(words) => {
                operands.extend(words.iter().copied().map(Literal))
            }
            DecorationOperands::Ids(values) => {
                self.enable_id_decorations();
                for &value in values {
                    let id = self.decoration_operand(value);
                    // A decoration does not count as a use.
                    self.writer.keep(id);
                    operands.push(Id(id));
                }
            }
            DecorationOperands::Strings(texts) => {
                if self.spirv_minor() < 4 {
                    self.writer.need_extension(extensions::DECORATE_STRING);
                }
                operands.extend(texts.iter().cloned().map(Operand::LiteralString));
            }
        }
    }
}
