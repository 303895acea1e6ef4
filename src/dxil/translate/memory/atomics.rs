//! Translates atomic operations. A resource has ops for them, and groupshared memory has LLVM's own
//! instructions:
//!
//! ```text
//! InterlockedMax(image[xy], u)               dx.op.atomicBinOp(%image, UMax, %x, %y, undef, %u)
//! InterlockedAdd(shared, u)                  atomicrmw add @shared, %u
//! InterlockedCompareStore(shared, old, u)    cmpxchg @shared, %old, %u
//! ```
//!
//! All of these work on integers, so a float is exchanged as its bits. The IR's operands are the
//! value and, for a compare-exchange, the comparand. DXIL takes them in the opposite order.

use crate::base::Code;
use crate::dxil::abi::register_type;
use crate::dxil::builder::{Builder, Lanes};
use crate::dxil::llvm::types::{self, AddressSpace, I1, I32, TypeKind};
use crate::dxil::llvm::{AtomicRmwOp, CastOp, Value, ValueKind};
use crate::dxil::ops::Op;
use crate::dxil::translate::ScalarizedOperand;
use crate::ir::Atomic;
use crate::target::ShaderModel;
use crate::types::Scalar;

/// The first shader model that has 64-bit atomics.
const ATOMICS_64_BIT: ShaderModel = ShaderModel(6);

/// How many coordinates an atomic op takes, whatever the resource is.
const COORDINATE_COUNT: usize = 3;

/// Performs an atomic operation in any writable resource, and returns the old value.
pub fn resource_atomic(
    b: &mut Builder,
    op: Atomic,
    handle: Value,
    coordinates: &[Value],
    operands: &[ScalarizedOperand],
) -> Value {
    let scalar = operands[0].ty.element();

    let mut arguments = vec![handle];
    let dxil_op = match atomic_bin_op_code(op, scalar) {
        Some(code) => {
            arguments.push(b.module.const_i32(code));
            Op::AtomicBinary
        }
        None => Op::AtomicCompareExchange,
    };
    for axis in 0..COORDINATE_COUNT {
        arguments.push(match coordinates.get(axis) {
            Some(&coordinate) => coordinate,
            None => b.module.undef(I32),
        });
    }
    arguments.extend(integer_arguments(b, operands));

    let integer_type = types::same_width_integer(register_type(scalar));
    let call = b.call_op(dxil_op, integer_type, integer_type, &arguments);
    check_width(b, call, scalar);
    b.cast(CastOp::Bitcast, call, register_type(scalar))
}

/// Returns the number of an operation for `dx.op.atomicBinOp`. A compare-exchange has none.
fn atomic_bin_op_code(op: Atomic, scalar: Scalar) -> Option<u32> {
    Some(match op {
        Atomic::Add => 0,
        Atomic::And => 1,
        Atomic::Or => 2,
        Atomic::Xor => 3,
        Atomic::Min if scalar.is_signed() => 4,
        Atomic::Max if scalar.is_signed() => 5,
        Atomic::Min => 6,
        Atomic::Max => 7,
        Atomic::Exchange => 8,
        Atomic::CompareExchange => return None,
    })
}

/// An atomic operation through a pointer, which must point into groupshared memory or a record.
///
/// It is made in three steps, so that the caller can compute the pointer before the second step and
/// check its bounds before the third: [`Self::new`], [`Self::append`] and [`Self::old_value`].
pub struct PointerAtomic {
    op: Atomic,
    scalar: Scalar,
    /// The operands of the instruction that follow the pointer.
    arguments: Lanes,
}

impl PointerAtomic {
    /// Casts the operands to integers.
    pub fn new(b: &mut Builder, op: Atomic, operands: &[ScalarizedOperand]) -> PointerAtomic {
        PointerAtomic {
            op,
            scalar: operands[0].ty.element(),
            arguments: integer_arguments(b, operands),
        }
    }

    /// Appends the `atomicrmw` or the `cmpxchg`, and returns that instruction.
    pub fn append(&self, b: &mut Builder, pointer: Value) -> Value {
        let integer_type = types::same_width_integer(register_type(self.scalar));
        let space = b.module.address_space(pointer);
        let pointer_type = b.module.types.pointer(integer_type, space);
        let mut operands = self.arguments.clone();
        operands.insert(0, b.cast(CastOp::Bitcast, pointer, pointer_type));

        match atomic_rmw_op(self.op, self.scalar) {
            Some(op) => b.append(ValueKind::AtomicRmw(op), integer_type, &operands),
            None => {
                // The result of `cmpxchg` is the old value, and whether that was replaced.
                let result = TypeKind::Struct(None, vec![integer_type, I1]);
                let result_type = b.module.types.intern(result);
                b.append(ValueKind::CmpXchg, result_type, &operands)
            }
        }
    }

    /// Checks the instruction that [`Self::append`] made, and returns the value that it replaced.
    pub fn old_value(&self, b: &mut Builder, instruction: Value) -> Value {
        let pointer = b.module.operands(instruction)[0];
        if b.module.address_space(pointer) != AddressSpace::Private {
            check_width(b, instruction, self.scalar);
        } else {
            let message = "an atomic operation needs groupshared memory or a writable resource";
            b.defer_error(instruction, Code::DxilOperand, message);
        }

        let old_bits = match self.op {
            Atomic::CompareExchange => b.extract_value(instruction, 0),
            _ => instruction,
        };
        b.cast(CastOp::Bitcast, old_bits, register_type(self.scalar))
    }
}

/// Returns the operation of an `atomicrmw`. A compare-exchange has none.
fn atomic_rmw_op(op: Atomic, scalar: Scalar) -> Option<AtomicRmwOp> {
    Some(match op {
        Atomic::Add => AtomicRmwOp::Add,
        Atomic::And => AtomicRmwOp::And,
        Atomic::Or => AtomicRmwOp::Or,
        Atomic::Xor => AtomicRmwOp::Xor,
        Atomic::Min if scalar.is_signed() => AtomicRmwOp::Min,
        Atomic::Max if scalar.is_signed() => AtomicRmwOp::Max,
        Atomic::Min => AtomicRmwOp::UMin,
        Atomic::Max => AtomicRmwOp::UMax,
        Atomic::Exchange => AtomicRmwOp::Xchg,
        Atomic::CompareExchange => return None,
    })
}

/// Returns the bits of the comparand, if there is one, and then the bits of the value.
fn integer_arguments(b: &mut Builder, operands: &[ScalarizedOperand]) -> Lanes {
    operands
        .iter()
        .rev()
        .map(|operand| operand.as_integer(b))
        .collect()
}

/// Defers an error on an atomic instruction whose width needs a newer shader model.
fn check_width(b: &mut Builder, instruction: Value, scalar: Scalar) {
    if scalar.bits() == 64 {
        b.require_model(instruction, ATOMICS_64_BIT, "a 64-bit atomic operation");
    }
}
