//! Decodes the opcodes, predicates and flags that instructions and constant expressions share.

use super::{Parser, keyword};
use crate::reader::bitcode::bitstream::Record;
use crate::reader::bitcode::{Operation, OperationFlags, Result, Type, TypeId};

// Each table is indexed by the number in bitcode.
#[rustfmt::skip]
const INTEGER_OPCODES: [&str; 13] = [
    "add", "sub", "mul", "udiv", "sdiv", "urem", "srem", "shl", "lshr", "ashr", "and", "or", "xor",
];
const FLOAT_OPCODES: [&str; 7] = ["fadd", "fsub", "fmul", "", "fdiv", "", "frem"];
#[rustfmt::skip]
const CASTS: [&str; 13] = [
    "trunc", "zext", "sext", "fptoui", "fptosi", "uitofp", "sitofp", "fptrunc", "fpext",
    "ptrtoint", "inttoptr", "bitcast", "addrspacecast",
];
#[rustfmt::skip]
const FLOAT_PREDICATES: [&str; 16] = [
    "false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord",
    "uno", "ueq", "ugt", "uge", "ult", "ule", "une", "true",
];
#[rustfmt::skip]
const INTEGER_PREDICATES: [&str; 10] = [
    "eq", "ne", "ugt", "uge", "ult", "ule", "sgt", "sge", "slt", "sle",
];
/// The number of the first of the [`INTEGER_PREDICATES`].
const FIRST_INTEGER_PREDICATE: u64 = 32;

impl Parser<'_> {
    /// Decodes a binary operation on values of type `ty`. The meaning of the flags depends on it.
    pub(super) fn binary_operation(
        &self,
        ty: TypeId,
        opcode: u64,
        flags: u64,
    ) -> Result<Operation> {
        let scalar = match self.module.types[ty] {
            Type::Vector { element, .. } => element,
            _ => ty,
        };
        if let Type::Half | Type::Float | Type::Double = self.module.types[scalar] {
            return Ok(Operation::Binary {
                opcode: keyword(&FLOAT_OPCODES, opcode, "operation on floats")?,
                flags: fast_math_flags(flags),
            });
        }

        let opcode = keyword(&INTEGER_OPCODES, opcode, "operation on integers")?;
        let mut decoded = OperationFlags::empty();
        match opcode {
            "add" | "sub" | "mul" | "shl" => {
                decoded.set(OperationFlags::NO_UNSIGNED_WRAP, flags & 1 != 0);
                decoded.set(OperationFlags::NO_SIGNED_WRAP, flags & 2 != 0);
            }
            "udiv" | "sdiv" | "lshr" | "ashr" => decoded.set(OperationFlags::EXACT, flags & 1 != 0),
            _ => {}
        }
        Ok(Operation::Binary {
            opcode,
            flags: decoded,
        })
    }
}

/// Takes the predicate of a comparison, and its flags if it has any.
pub fn comparison(record: &mut Record) -> Result<Operation> {
    let predicate = record.field()?;
    Ok(match predicate.checked_sub(FIRST_INTEGER_PREDICATE) {
        Some(index) => Operation::Compare {
            opcode: "icmp",
            predicate: keyword(&INTEGER_PREDICATES, index, "comparison of integers")?,
            flags: OperationFlags::empty(),
        },
        None => Operation::Compare {
            opcode: "fcmp",
            predicate: keyword(&FLOAT_PREDICATES, predicate, "comparison of floats")?,
            flags: fast_math_flags(record.optional_field()),
        },
    })
}

pub fn cast(opcode: u64, to: TypeId) -> Result<Operation> {
    let opcode = keyword(&CASTS, opcode, "cast")?;
    Ok(Operation::Cast { opcode, to })
}

fn fast_math_flags(field: u64) -> OperationFlags {
    const FAST_MATH_BITS: u8 = 0b1_1111;
    OperationFlags::from_bits_truncate(field as u8 & FAST_MATH_BITS)
}
