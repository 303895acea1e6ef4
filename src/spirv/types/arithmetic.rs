//! Operators and conversions on scalars and vectors.

use rspirv::spirv::{Op, Word};

use super::addresses;
use super::builder::{Builder, Typed};
use crate::ir::{Binary, Compare};
use crate::spirv::module::composite;
use crate::types::{Scalar, Ty};

/// The one of a row's choices that suits the element type: float, signed, unsigned or `bool`.
pub fn by_class<T: Copy>(element: Scalar, [float, signed, unsigned, boolean]: [T; 4]) -> T {
    match element {
        Scalar::Bool => boolean,
        _ if element.is_float() => float,
        _ if element.is_signed() => signed,
        _ => unsigned,
    }
}

pub fn binary(b: &mut Builder, op: Binary, left: Typed, right: Typed) -> Typed {
    use Op::*;
    let (ty, element) = (left.ty, left.ty.element());
    if element == Scalar::Address {
        return addresses::binary(b, op, left, right);
    }
    if op == Binary::Mul && element.is_float() && ty.is_vector() {
        for (vector, other) in [(left, right), (right, left)] {
            if let Some(scalar) = composite::splatted(&b.w, other.id) {
                return b.op(VectorTimesScalar, ty, &[vector.id, scalar]);
            }
        }
    }
    // The IR's rules exclude the types that have `Nop`.
    let choices = match op {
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
    };
    b.op(by_class(element, choices), ty, &[left.id, right.id])
}

pub fn compare(b: &mut Builder, op: Compare, left: Typed, right: Word) -> Typed {
    use Op::*;
    let choices = match op {
        Compare::Eq => [FOrdEqual, IEqual, IEqual, LogicalEqual],
        Compare::Ne => [FUnordNotEqual, INotEqual, INotEqual, LogicalNotEqual],
        Compare::Lt => [FOrdLessThan, SLessThan, ULessThan, Nop],
        Compare::Le => [FOrdLessThanEqual, SLessThanEqual, ULessThanEqual, Nop],
        Compare::Gt => [FOrdGreaterThan, SGreaterThan, UGreaterThan, Nop],
        Compare::Ge => [
            FOrdGreaterThanEqual,
            SGreaterThanEqual,
            UGreaterThanEqual,
            Nop,
        ],
    };
    b.op(
        by_class(left.ty.element(), choices),
        left.ty.with_element(Scalar::Bool),
        &[left.id, right],
    )
}

/// The same bits as another type of the same total width.
pub fn bitcast(b: &mut Builder, value: Typed, to: Ty) -> Typed {
    match value.bits {
        _ if b.ty(value.ty) == b.ty(to) => Typed::new(value.id, to),
        Some(bits) if to.is_scalar() => b.scalar(to.element(), bits),
        _ => b.op(Op::Bitcast, to, &[value.id]),
    }
}

pub fn convert(b: &mut Builder, value: Typed, to: Scalar) -> Typed {
    let (from, ty) = (value.ty.element(), value.ty.with_element(to));
    let op = match (from, to) {
        _ if from == to => return value,
        (Scalar::Address, _) => return addresses::to_number(b, value, to),
        (_, Scalar::Address) => return addresses::from_number(b, value),
        (Scalar::Bool, _) => {
            let (one, zero) = (b.splat(ty, 1), b.splat(ty, 0));
            return b.op(Op::Select, ty, &[value.id, one, zero]);
        }
        (_, Scalar::Bool) => {
            let zero = b.splat(value.ty, 0);
            return compare(b, Compare::Ne, value, zero);
        }
        _ if from.is_float() == to.is_float() && from.bits() == to.bits() => {
            return bitcast(b, value, ty);
        }
        _ if from.is_float() => by_class(
            to,
            [Op::FConvert, Op::ConvertFToS, Op::ConvertFToU, Op::Nop],
        ),
        _ if to.is_float() => by_class(from, [Op::Nop, Op::ConvertSToF, Op::ConvertUToF, Op::Nop]),
        _ if from.is_signed() || to.is_signed() && to.bits() < from.bits() => Op::SConvert,
        _ => {
            // Only an unsigned type can be the result of a zero extension.
            let extended = b.op(
                Op::UConvert,
                ty.with_element(to.integer(false)),
                &[value.id],
            );
            return bitcast(b, extended, ty);
        }
    };
    b.op(op, ty, &[value.id])
}
