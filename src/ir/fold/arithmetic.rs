//! Identities of arithmetic that hold for every operand, NaNs and signed zeros included.

use crate::ir::{Binary, Builder, Compare, Math, Op, Value};
use crate::types::{Scalar, Ty};

pub fn simplify(b: &mut Builder, op: Op, args: &[Value], ty: Ty) -> Option<Value> {
    match op {
        Op::Binary(op) => binary(b, op, args[0], args[1], ty),
        Op::Compare(op) => compare(b, op, args[0], args[1], ty),
        Op::Math(op) => math(b, op, args, ty),
        Op::Select => select(b, args[0], args[1], args[2], ty),
        _ => cast(b, op, args[0], ty),
    }
}

fn binary(b: &mut Builder, op: Binary, left: Value, right: Value, ty: Ty) -> Option<Value> {
    let element = ty.element();
    if left == right && !element.is_float() {
        return match op {
            Binary::And | Binary::Or => Some(left),
            Binary::Sub | Binary::Xor => Some(b.cx.constants.zero(ty)),
            _ => None,
        };
    }
    let (variable, constant) = if op.commutes() && left.as_constant().is_some() {
        (right, left)
    } else {
        (left, right)
    };
    let Some(bits) = b.cx.constants.splat_bits(constant) else {
        let stays_zero = matches!(op, Binary::Shl | Binary::Shr) && b.cx.constants.is_zero(left);
        return stays_zero.then_some(left);
    };
    let (one, ones) = (element.encode_int(1), element.encode_int(-1));
    match op {
        Binary::Mul | Binary::Div if bits == one => Some(variable),
        Binary::Sub if bits == 0 => Some(variable),
        _ if element.is_float() => None,
        Binary::Add | Binary::Or | Binary::Xor | Binary::Shl | Binary::Shr if bits == 0 => {
            Some(variable)
        }
        Binary::Mul | Binary::And if bits == 0 => Some(constant),
        Binary::And if bits == ones => Some(variable),
        Binary::Or if bits == ones => Some(constant),
        Binary::Rem if bits == one => Some(b.cx.constants.zero(ty)),
        _ => None,
    }
}

fn compare(b: &mut Builder, op: Compare, left: Value, right: Value, ty: Ty) -> Option<Value> {
    let element = b.ty(left).element();
    if left == right && !element.is_float() {
        return Some(b.int(
            ty,
            matches!(op, Compare::Eq | Compare::Le | Compare::Ge).into(),
        ));
    }
    let bits = b.cx.constants.splat_bits(right)?;
    if bits == 0
        && element.is_integer()
        && !element.is_signed()
        && matches!(op, Compare::Lt | Compare::Ge)
    {
        return Some(b.int(ty, (op == Compare::Ge).into()));
    }
    // A `bool`, or a number made from one, against false or true.
    let truth = if element == Scalar::Bool {
        left
    } else {
        b.function.operands_of(left, Op::Convert)?[0]
    };
    if b.ty(truth) != ty
        || !matches!(op, Compare::Eq | Compare::Ne)
        || bits != 0 && bits != element.encode_int(1)
    {
        return None;
    }
    Some(if (op == Compare::Ne) == (bits == 0) {
        truth
    } else {
        b.math(Math::Not, &[truth])
    })
}

fn math(b: &mut Builder, op: Math, args: &[Value], ty: Ty) -> Option<Value> {
    if matches!(op, Math::Min | Math::Max) && args[0] == args[1] {
        return Some(args[0]);
    }
    let inner = b.function.producer(args[0])?;
    match (op, inner.op) {
        (Math::Neg | Math::Not | Math::Transpose, same) if same == Op::Math(op) => {
            Some(inner.args[0])
        }
        (Math::Abs | Math::Saturate | Math::Floor | Math::Ceil, same) if same == Op::Math(op) => {
            Some(args[0])
        }
        (Math::Not, Op::Compare(test)) => {
            let (left, right) = (inner.args[0], inner.args[1]);
            let exact =
                matches!(test, Compare::Eq | Compare::Ne) || !b.ty(left).element().is_float();
            exact.then(|| b.emit(Op::Compare(test.opposite()), &[left, right], ty))
        }
        (Math::Any | Math::All, Op::Construct)
            if inner.args.iter().all(|&lane| lane == inner.args[0]) =>
        {
            Some(inner.args[0])
        }
        _ => None,
    }
}

fn select(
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
    if when_true == when_false || constants.is_undefined(when_false) {
        return Some(when_true);
    }
    if constants.is_undefined(when_true) {
        return Some(when_false);
    }
    if let Some(&[opposite]) = b.function.operands_of(condition, Op::Math(Math::Not)) {
        return Some(b.select(opposite, when_false, when_true));
    }
    if ty.element() != Scalar::Bool {
        return None;
    }
    match (
        constants.splat_bits(when_true),
        constants.splat_bits(when_false),
    ) {
        (Some(0), Some(1)) => Some(b.math(Math::Not, &[condition])),
        (Some(1), _) => Some(b.binary(Binary::Or, condition, when_false)),
        (_, Some(0)) => Some(b.binary(Binary::And, condition, when_true)),
        _ => None,
    }
}

fn cast(b: &mut Builder, op: Op, value: Value, ty: Ty) -> Option<Value> {
    if b.ty(value) == ty {
        return Some(value);
    }
    let inner = b
        .function
        .producer(value)
        .filter(|inner| matches!(inner.op, Op::Convert | Op::Bitcast))?;
    let (inner_op, source) = (inner.op, inner.args[0]);
    let (from, through, to) = (b.ty(source).element(), b.ty(value).element(), ty.element());
    let keeps_bits = |op: Op, from: Scalar, to: Scalar| {
        op == Op::Bitcast
            || from.is_integer() && to.is_integer() && from.integer(true) == to.integer(true)
    };
    if keeps_bits(inner_op, from, through) && keeps_bits(op, through, to) {
        let op = if from.is_integer() && to.is_integer() {
            Op::Convert
        } else {
            Op::Bitcast
        };
        return Some(b.emit(op, &[source], ty));
    }
    (from == Scalar::Bool && op == Op::Convert).then(|| b.convert(source, to))
}
