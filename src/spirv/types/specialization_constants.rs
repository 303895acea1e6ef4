//! Declares the globals that have `[[vk::constant_id]]`, whose values the application may replace
//! when it creates a pipeline. Each is declared on first use.

use rspirv::spirv::{Decoration, Op, Word};

use super::builder::{Builder, TypedId};
use super::constants::literal_words;
use crate::ir::{Global, GlobalId, GlobalKind};
use crate::types::Scalar;

impl Builder<'_> {
    pub fn specialization_constant(&mut self, id: GlobalId) -> TypedId {
        let global = &self.cx.globals[id];
        let constant = match self.specialization_ids.get(&id) {
            Some(&known) => known,
            None => declare_specialization_constant(self, global),
        };
        self.specialization_ids.insert(id, constant);
        TypedId::new(constant, global.ty)
    }
}

fn declare_specialization_constant(b: &mut Builder, global: &Global) -> Word {
    let GlobalKind::Specialization {
        id: spec_id,
        default,
    } = global.kind
    else {
        unreachable!("the global is a specialization constant")
    };
    let bits = b.cx.constants.bits(default).unwrap_or(0);
    let (op, operands) = match global.ty.element() {
        Scalar::Bool if bits == 0 => (Op::SpecConstantFalse, Vec::new()),
        Scalar::Bool => (Op::SpecConstantTrue, Vec::new()),
        number => (Op::SpecConstant, literal_words(number, bits).collect()),
    };

    let type_id = b.type_id(global.ty);
    let constant = b.writer.declare_distinct(op, Some(type_id), operands);
    b.writer
        .decorate_with(constant, Decoration::SpecId, spec_id);
    b.writer.name(constant, &global.name);
    constant
}
