//! Simplifies arithmetic whose operands are not all constants.
//!
//! ```text
//! mul %x, 1.0                 ->      %x
//! not (lt %i, 3)              ->      ge %i, 3
//! select %c, true, %d         ->      or %c, %d
//! ```
//!
//! Each rule holds for every value of the operands, including NaNs, infinities and signed zeros. So
//! `x * 0.0` and `x + 0.0` are not simplified here. A constant vector matches a rule only if all
//! its components are the same.
//!
//! Each function returns the value that replaces the op, or `None` if no rule applies. Its
//! parameter `ty` is the type of the op's result.

use crate::ir::identities::{self, Pattern, Replacement, Representation};
use crate::ir::{Binary, Builder, Compare, Math, Op, Value};
use crate::types::{Scalar, Ty};

pub fn simplify(b: &mut Builder, op: Op, args: &[Value], ty: Ty) -> Option<Value> {
    match op {
        Op::Binary(op) => simplify_binary(b, op, args[0], args[1], ty),
        Op::Compare(op) => simplify_compare(b, op, args[0], args[1], ty),
        Op::Math(op) => simplify_math(b, op, args, ty),
        Op::Select => simplify_select(b, args[0], args[1], args[2], ty),
        Op::Convert | Op::Bitcast => simplify_cast(b, op, args[0], ty),
        _ => None,
    }
}

fn simplify_binary(
    b: &mut Builder,
    op: Binary,
    left: Value,
    right: Value,
    ty: Ty,
) -> Option<Value> {
    // The rules for an op that commutes look for a constant only on the right.
    let operands = if op.commutes() && left.as_constant().is_some() {
        [right, left]
    } else {
        [left, right]
    };
    if ty.element().is_float() {
        simplify_float_binary(b, op, operands, ty)
    } else {
        simplify_integer_binary(b, op, operands, ty)
    }
}

/// Simplifies `x * 1`, `x / 1` and `x - 0`. The zero must be positive, as `-0 - -0` is `+0`.
fn simplify_float_binary(b: &Builder, op: Binary, operands: [Value; 2], ty: Ty) -> Option<Value> {
    let [left, right] = operands;
    let right_bits = b.cx.constants.splat_bits(right)?;
    match op {
        Binary::Mul | Binary::Div if right_bits == ty.element().encode_int(1) => Some(left),
        Binary::Sub if right_bits == 0 => Some(left),
        _ => None,
    }
}

/// Applies the table of identities for integers and `bool`s, such as `x & 0` and `x - x`.
fn simplify_integer_binary(
    b: &mut Builder,
    op: Binary,
    operands: [Value; 2],
    ty: Ty,
) -> Option<Value> {
    let is_constant = |position: usize, number: i64| {
        let bits = b.cx.constants.splat_bits(operands[position]);
        bits.is_some_and(|bits| bits == ty.element().encode_int(number))
    };
    let matches = |pattern: Pattern| match pattern {
        Pattern::IsZero(position) => is_constant(position, 0),
        Pattern::IsOne(position) => is_constant(position, 1),
        Pattern::IsAllOnes(position) => is_constant(position, -1),
        Pattern::AreSame => operands[0] == operands[1],
    };

    match identities::simplify_integer(op, Representation::Ir, matches)? {
        Replacement::Operand(position) => Some(operands[position]),
        Replacement::Zero => Some(b.cx.constants.zero(ty)),
    }
}

fn simplify_compare(
    b: &mut Builder,
    op: Compare,
    left: Value,
    right: Value,
    ty: Ty,
) -> Option<Value> {
    let element = b.ty(left).element();

    // A value equals itself, unless it may be a NaN.
    if left == right && !element.is_float() {
        let is_true = matches!(op, Compare::Eq | Compare::Le | Compare::Ge);
        return Some(b.int(ty, is_true.into()));
    }

    // An unsigned number is never below zero.
    let right_bits = b.cx.constants.splat_bits(right)?;
    let is_unsigned = element.is_integer() && !element.is_signed();
    if is_unsigned && right_bits == 0 && matches!(op, Compare::Lt | Compare::Ge) {
        let is_true = op == Compare::Ge;
        return Some(b.int(ty, is_true.into()));
    }

    // What remains is a `bool`, or a number converted from one, that is tested against 0 or 1. The
    // result is that `bool` or its negation.
    let condition = if element == Scalar::Bool {
        left
    } else {
        b.function.operands_of(left, Op::Convert)?[0]
    };
    if b.ty(condition) != ty {
        return None;
    }
    let is_zero = right_bits == 0;
    let is_one = right_bits == element.encode_int(1);
    match op {
        Compare::Ne if is_zero => Some(condition),
        Compare::Eq if is_one => Some(condition),
        Compare::Eq | Compare::Ne if is_zero || is_one => Some(b.math(Math::Not, &[condition])),
        _ => None,
    }
}

fn simplify_math(b: &mut Builder, op: Math, args: &[Value], ty: Ty) -> Option<Value> {
    // min(x, x) = x
    if matches!(op, Math::Min | Math::Max) && args[0] == args[1] {
        return Some(args[0]);
    }

    // The other rules look at the instruction that computes the operand.
    let inner = b.function.producer(args[0])?;
    let is_applied_twice = inner.op == Op::Math(op);
    match (op, inner.op) {
        // -(-x) = x
        (Math::Neg | Math::Not | Math::Transpose, _) if is_applied_twice => Some(inner.args[0]),

        // abs(abs(x)) = abs(x)
        (Math::Abs | Math::Saturate | Math::Floor | Math::Ceil, _) if is_applied_twice => {
            Some(args[0])
        }

        // !(x < y) = x >= y, except that with a NaN both `<` and `>=` are false.
        (Math::Not, Op::Compare(comparison)) => {
            let left = inner.args[0];
            let right = inner.args[1];
            let is_ordering = !matches!(comparison, Compare::Eq | Compare::Ne);
            if is_ordering && b.ty(left).element().is_float() {
                return None;
            }
            Some(b.emit(Op::Compare(comparison.opposite()), &[left, right], ty))
        }

        // any(bool3(c, c, c)) = c
        (Math::Any | Math::All, Op::Construct) => {
            let first = inner.args[0];
            let is_splat = inner.args.iter().all(|&component| component == first);
            if is_splat { Some(first) } else { None }
        }

        _ => None,
    }
}

fn simplify_select(
    b: &mut Builder,
    condition: Value,
    when_true: Value,
    when_false: Value,
    ty: Ty,
) -> Option<Value> {
    let constants = &b.cx.constants;
    if let Some(bits) = constants.splat_bits(condition) {
        return Some(if bits != 0 { when_true } else { when_false });
    }

    // An undefined operand may be taken to equal the other one.
    if when_true == when_false || constants.is_undefined(when_false) {
        return Some(when_true);
    }
    if constants.is_undefined(when_true) {
        return Some(when_false);
    }

    // !c ? x : y = c ? y : x
    if let Some(&[negated]) = b.function.operands_of(condition, Op::Math(Math::Not)) {
        return Some(b.select(negated, when_false, when_true));
    }

    // A choice between `bool`s, of which one is a constant, is a logical operator.
    if ty.element() != Scalar::Bool {
        return None;
    }
    let true_bits = constants.splat_bits(when_true);
    let false_bits = constants.splat_bits(when_false);
    match (true_bits, false_bits) {
        (Some(0), Some(1)) => Some(b.math(Math::Not, &[condition])),
        (Some(1), _) => Some(b.binary(Binary::Or, condition, when_false)),
        (_, Some(0)) => Some(b.binary(Binary::And, condition, when_true)),
        _ => None,
    }
}

/// Removes a `Convert` or a `Bitcast` to the value's own type, and merges two casts into one.
fn simplify_cast(b: &mut Builder, op: Op, value: Value, ty: Ty) -> Option<Value> {
    if b.ty(value) == ty {
        return Some(value);
    }

    let inner = b.function.producer(value)?;
    if !matches!(inner.op, Op::Convert | Op::Bitcast) {
        return None;
    }
    let source = inner.args[0];
    let from = b.ty(source).element();
    let through = b.ty(value).element();
    let to = ty.element();

    // Two casts that both leave the bits alone are one such cast. Between integers it is written as
    // a conversion, and otherwise it has to be a bitcast.
    if preserves_bits(inner.op, from, through) && preserves_bits(op, through, to) {
        let merged_op = if from.is_integer() && to.is_integer() {
            Op::Convert
        } else {
            Op::Bitcast
        };
        return Some(b.emit(merged_op, &[source], ty));
    }

    // A `bool` becomes 0 or 1, which every type holds exactly.
    if from == Scalar::Bool && op == Op::Convert {
        return Some(b.convert(source, to));
    }
    None
}

/// Whether a cast is a bitcast, or a conversion between integers that differ only in signedness.
fn preserves_bits(cast: Op, from: Scalar, to: Scalar) -> bool {
    if cast == Op::Bitcast {
        return true;
    }
    let signed = true;
    from.is_integer() && to.is_integer() && from.integer(signed) == to.integer(signed)
}
