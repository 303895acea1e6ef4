//! Translates the binary operators and the comparisons, on scalars and vectors.
//!
//! The IR has one op for each operator, and its type says what is meant. SPIR-V has an opcode for
//! each kind of number.

use rspirv::spirv::Op;

use crate::ir::{Binary, Compare};
use crate::spirv::module::composite;
use crate::spirv::types::{Builder, TypedId, addresses};
use crate::types::Scalar;

/// Picks the one of four choices that suits an element type. In a table of opcodes, `Nop` stands
/// for a type that the IR does not allow the op on.
pub fn pick_by_type<T>(element: Scalar, [float, signed, unsigned, boolean]: [T; 4]) -> T {
    if element == Scalar::Bool {
        boolean
    } else if element.is_float() {
        float
    } else if element.is_signed() {
        signed
    } else {
        unsigned
    }
}

pub fn binary(b: &mut Builder, op: Binary, left: TypedId, right: TypedId) -> TypedId {
    let ty = left.ty;
    if ty.element() == Scalar::Address {
        // Lowering only adds an offset to an address, and multiplies an index by a stride.
        return match op {
            Binary::Add => addresses::add(b, left, right),
            Binary::Mul => addresses::multiply(b, left, right),
            other => unreachable!("nothing applies {other:?} to an address"),
        };
    }

    // The IR multiplies a vector by a scalar by splatting the scalar. SPIR-V has an op for it.
    if op == Binary::Mul && ty.element().is_float() && ty.is_vector() {
        for (vector, other) in [(left, right), (right, left)] {
            if let Some(scalar) = composite::splatted_scalar(&b.writer, other.id) {
                return b.op(Op::VectorTimesScalar, ty, &[vector.id, scalar]);
            }
        }
    }
    b.op(
        pick_by_type(ty.element(), binary_opcodes(op)),
        ty,
        &[left.id, right.id],
    )
}

pub fn compare(b: &mut Builder, op: Compare, left: TypedId, right: TypedId) -> TypedId {
    let opcode = pick_by_type(left.ty.element(), comparison_opcodes(op));
    b.op(
        opcode,
        left.ty.with_element(Scalar::Bool),
        &[left.id, right.id],
    )
}

/// The opcodes for floats, signed integers, unsigned integers and `bool`.
fn binary_opcodes(op: Binary) -> [Op; 4] {
    use Op::*;
    match op {
        Binary::Add => [FAdd, IAdd, IAdd, Nop],
        Binary::Sub => [FSub, ISub, ISub, Nop],
        Binary::Mul => [FMul, IMul, IMul, Nop],
        Binary::Div => [FDiv, SDiv, UDiv, Nop],
        Binary::Rem => [FRem, SRem, UMod, Nop],
        Binary::And => [Nop, BitwiseAnd, BitwiseAnd, LogicalAnd],
        Binary::Or => [Nop, BitwiseOr, BitwiseOr, LogicalOr],
        Binary::Xor => [Nop, BitwiseXor, BitwiseXor, LogicalNotEqual],
        Binary::Shl => [Nop, ShiftLeftLogical, ShiftLeftLogical, Nop],
        Binary::Shr => [Nop, ShiftRightArithmetic, ShiftRightLogical, Nop],
    }
}

/// The opcodes for floats, signed integers, unsigned integers and `bool`. With a NaN only `!=`
/// holds, so that is the only unordered comparison.
#[rustfmt::skip]
fn comparison_opcodes(op: Compare) -> [Op; 4] {
    use Op::*;
    match op {
        Compare::Eq => [FOrdEqual, IEqual, IEqual, LogicalEqual],
        Compare::Ne => [FUnordNotEqual, INotEqual, INotEqual, LogicalNotEqual],
        Compare::Lt => [FOrdLessThan, SLessThan, ULessThan, Nop],
        Compare::Le => [FOrdLessThanEqual, SLessThanEqual, ULessThanEqual, Nop],
        Compare::Gt => [FOrdGreaterThan, SGreaterThan, UGreaterThan, Nop],
        Compare::Ge => [FOrdGreaterThanEqual, SGreaterThanEqual, UGreaterThanEqual, Nop],
    }
}
