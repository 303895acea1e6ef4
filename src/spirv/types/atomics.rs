//! Writes HLSL's `Interlocked…` operations as SPIR-V's atomic instructions.

use rspirv::spirv::{Capability, MemorySemantics, Op, Scope, Word};
use smallvec::{SmallVec, smallvec};

use super::access_chain::AccessChain;
use super::builder::{Builder, TypedId};
use crate::base::Result;
use crate::ir::Atomic;

/// One atomic operation, apart from the memory that it works on.
#[derive(Clone, Copy)]
pub struct AtomicOperation<'a> {
    pub op: Atomic,
    /// Whether a minimum or a maximum compares signed numbers. The memory need not have that sign:
    /// a byte-address buffer always holds unsigned words.
    pub is_signed: bool,
    /// The value and, for a compare-exchange, the comparand. They have the type of the memory.
    pub operands: &'a [TypedId],
}

impl<'a> AtomicOperation<'a> {
    /// An operation that is signed if its operands are.
    pub fn new(op: Atomic, operands: &'a [TypedId]) -> Self {
        AtomicOperation {
            op,
            is_signed: operands[0].ty.element().is_signed(),
            operands,
        }
    }

    /// Applies the operation to what an access chain reaches, and returns the old value.
    pub fn apply_to_chain(self, b: &mut Builder, chain: &AccessChain) -> Result<TypedId> {
        let type_id = b.type_id(self.operands[0].ty);
        let pointer = chain.pointer_to(b, type_id);
        self.apply(b, pointer, chain.atomic_scope(b))
    }

    /// Applies the operation through a pointer, and returns the old value.
    pub fn apply(self, b: &mut Builder, pointer: Word, scope: Scope) -> Result<TypedId> {
        let ty = self.operands[0].ty;
        if self.op == Atomic::CompareExchange && ty.element().is_float() {
            let error = b.unsupported("an atomic comparison of `float` memory in SPIR-V");
            return Err(error
                .help("hold the value as a `uint`, or in a byte-address buffer")
                .into());
        }
        if ty.element().bits() == 64 {
            b.writer.need_capability(Capability::Int64Atomics);
        }

        let scope = b.uint(scope as u32);
        // HLSL's atomics order no other access.
        let relaxed = b.uint(MemorySemantics::empty().bits());
        let mut args: SmallVec<[Word; 6]> = smallvec![pointer, scope, relaxed];
        if self.op == Atomic::CompareExchange {
            // It has memory semantics for each of its two outcomes.
            args.push(relaxed);
        }
        args.extend(self.operands.iter().map(|operand| operand.id));

        let old = b.op(self.opcode(), ty, &args);
        // The writer would drop the instruction if nothing used its result.
        b.writer.keep(old.id);
        Ok(old)
    }

    fn opcode(self) -> Op {
        match self.op {
            Atomic::Add => Op::AtomicIAdd,
            Atomic::And => Op::AtomicAnd,
            Atomic::Or => Op::AtomicOr,
            Atomic::Xor => Op::AtomicXor,
            Atomic::Min if self.is_signed => Op::AtomicSMin,
            Atomic::Min => Op::AtomicUMin,
            Atomic::Max if self.is_signed => Op::AtomicSMax,
            Atomic::Max => Op::AtomicUMax,
            Atomic::Exchange => Op::AtomicExchange,
            Atomic::CompareExchange => Op::AtomicCompareExchange,
        }
    }
}
