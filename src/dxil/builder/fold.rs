//! What becomes simpler once vectors are scalars: lanes that are constant, and the arithmetic of addresses.
//!
//! Constants are evaluated by the IR's own evaluator, so the two targets cannot round differently.

use smallvec::SmallVec;

use super::Builder;
use crate::base::Code;
use crate::dxil::llvm::types::{self, I1, Type, is_float};
use crate::dxil::llvm::{BinaryOp, CastOp, Predicate, Value, ValueKind};
use crate::ir::identities::{self, Pattern, Replacement, Representation};
use crate::ir::{self, Compare};
use crate::types::Scalar;

/// The IR's scalar whose constants have the same bits as those of `ty`.
fn scalar_of(ty: Type, signed: bool) -> Scalar {
    let float = match types::bit_width(ty) {
        1 => return Scalar::Bool,
        16 => Scalar::F16,
        64 => Scalar::F64,
        _ => Scalar::F32,
    };
    if is_float(ty) {
        float
    } else {
        float.integer(signed)
    }
}

/// The result of an IR op on constants. `signed` applies to the integers among the operands and the result.
pub fn evaluate(
    b: &mut Builder,
    op: ir::Op,
    signed: bool,
    operands: &[Value],
    result: Type,
) -> Option<Value> {
    let bits: SmallVec<[u64; 3]> = operands
        .iter()
        .map(|&operand| b.module.as_const_bits(operand))
        .collect::<Option<_>>()?;
    let bits = ir::eval::scalar(
        op,
        scalar_of(b.ty(operands[0]), signed),
        scalar_of(result, signed),
        &bits,
    )?;
    Some(b.module.const_scalar(result, bits))
}

/// The operands of `value` if it is an instruction of this kind.
fn operands_of<const N: usize>(b: &Builder, value: Value, kind: ValueKind) -> Option<[Value; N]> {
    (b.module[value].kind == kind).then(|| b.module.operands(value).try_into().ok())?
}

/// What `value` is the logical or bitwise negation of.
pub fn negated(b: &Builder, value: Value) -> Option<Value> {
    operands_of(b, value, ValueKind::Binary(BinaryOp::Xor))
        .filter(|&[_, mask]| b.module.as_const_signed(mask) == Some(-1))
        .map(|[x, _]| x)
}

pub fn binary(b: &mut Builder, op: BinaryOp, [mut left, mut right]: [Value; 2]) -> Value {
    let ty = b.ty(left);
    let (meaning, signed, commutes) = match op {
        BinaryOp::Add => (ir::Binary::Add, false, true),
        BinaryOp::Sub => (ir::Binary::Sub, false, false),
        BinaryOp::Mul => (ir::Binary::Mul, false, true),
        BinaryOp::UDiv | BinaryOp::Div => (ir::Binary::Div, op == BinaryOp::Div, false),
        BinaryOp::URem | BinaryOp::Rem => (ir::Binary::Rem, op == BinaryOp::Rem, false),
        BinaryOp::Shl => (ir::Binary::Shl, false, false),
        BinaryOp::LShr | BinaryOp::AShr => (ir::Binary::Shr, op == BinaryOp::AShr, false),
        BinaryOp::And => (ir::Binary::And, false, true),
        BinaryOp::Or => (ir::Binary::Or, false, true),
        BinaryOp::Xor => (ir::Binary::Xor, false, true),
    };
    if let Some(constant) = evaluate(b, ir::Op::Binary(meaning), signed, &[left, right], ty) {
        return constant;
    }
    // Constants go last, and otherwise the newer value does, so that equal sums look equal.
    if commutes
        && (b.module.as_const_bits(left).is_some(), left)
            > (b.module.as_const_bits(right).is_some(), right)
    {
        (left, right) = (right, left);
    }
    let simpler = if is_float(ty) {
        simplify_float(b, meaning, left, right)
    } else {
        integer_identity(b, meaning, [left, right]).or_else(|| reduce_integer(b, op, left, right))
    };
    simpler.unwrap_or_else(|| {
        let value = b.append_pure(ValueKind::Binary(op), ty, &[left, right]);
        if meaning == ir::Binary::Div && !is_float(ty) && b.module.as_const_bits(right) == Some(0) {
            b.defer_error(
                value,
                Code::DxilOperand,
                "this divides an integer by zero, which DXIL does not allow",
            );
        }
        value
    })
}

/// Applies the shared identities to a float op that is not `precise`, and absorbs a negated operand
/// into an addition or a subtraction. If the op commutes, a constant operand must be `right`.
fn simplify_float(b: &mut Builder, op: ir::Binary, left: Value, right: Value) -> Option<Value> {
    if b.precise {
        return None;
    }
    let operands = [left, right];
    let matches = |pattern| match pattern {
        Pattern::IsZero(position) => b.module.as_const_float(operands[position]) == Some(0.0),
        Pattern::IsOne(position) => b.module.as_const_float(operands[position]) == Some(1.0),
        Pattern::IsAllOnes(_) | Pattern::AreSame => false,
    };
    match identities::simplify_float(ir::Op::Binary(op), Representation::Scalar, matches) {
        Some(Replacement::Operand(position)) => return Some(operands[position]),
        // This is a product with zero, and the result keeps that zero's sign.
        Some(Replacement::Zero) => return Some(right),
        None => {}
    }

    match (op, float_negated(b, left), float_negated(b, right)) {
        (ir::Binary::Add, _, Some(negated)) => Some(b.binary(BinaryOp::Sub, left, negated)),
        (ir::Binary::Add, Some(negated), _) => Some(b.binary(BinaryOp::Sub, right, negated)),
        (ir::Binary::Sub, _, Some(negated)) => Some(b.binary(BinaryOp::Add, left, negated)),
        _ => None,
    }
}

/// The `x` of a float that is `0 - x`.
fn float_negated(b: &Builder, value: Value) -> Option<Value> {
    let [minuend, subtrahend] = operands_of(b, value, ValueKind::Binary(BinaryOp::Sub))?;
    (b.module.as_const_float(minuend) == Some(0.0)).then_some(subtrahend)
}

/// Applies the shared identities to an integer op. If it commutes, a constant operand must be last.
fn integer_identity(b: &mut Builder, op: ir::Binary, operands: [Value; 2]) -> Option<Value> {
    let matches = |pattern| match pattern {
        Pattern::IsZero(position) => b.module.as_const_bits(operands[position]) == Some(0),
        Pattern::IsOne(position) => b.module.as_const_bits(operands[position]) == Some(1),
        Pattern::IsAllOnes(position) => b.module.as_const_signed(operands[position]) == Some(-1),
        Pattern::AreSame => operands[0] == operands[1],
    };
    match identities::simplify_integer(op, Representation::Scalar, matches)? {
        Replacement::Operand(position) => Some(operands[position]),
        Replacement::Zero => Some(b.module.const_scalar(b.ty(operands[0]), 0)),
    }
}

/// Rewrites an integer op with a constant right operand as a cheaper op, or merges it with the same
/// op on its left operand.
fn reduce_integer(b: &mut Builder, op: BinaryOp, left: Value, right: Value) -> Option<Value> {
    use BinaryOp::*;
    let bits = b.module.as_const_bits(right)?;
    let inner = operands_of(b, left, ValueKind::Binary(op))
        .and_then(|[x, first]| Some((x, first, b.module.as_const_bits(first)?)));
    Some(match (op, bits, inner) {
        (Sub, ..) => b.binary_imm(Add, left, bits.wrapping_neg()),
        (Mul, ..) if bits.is_power_of_two() => b.binary_imm(Shl, left, bits.ilog2().into()),
        (UDiv, ..) if bits.is_power_of_two() => b.binary_imm(LShr, left, bits.ilog2().into()),
        (URem, ..) if bits.is_power_of_two() => b.binary_imm(And, left, bits - 1),
        (Add | Mul | And | Or | Xor, _, Some((x, first, _))) => {
            let both = b.binary(op, first, right);
            b.binary(op, x, both)
        }
        (Shl | LShr, _, Some((x, _, first)))
            if first.saturating_add(bits) < types::bit_width(b.ty(x)).into() =>
        {
            b.binary_imm(op, x, first + bits)
        }
        _ => return None,
    })
}

/// Each comparison of the IR, with its predicates for floats, signed integers and unsigned integers.
const PREDICATES: [(Compare, [Predicate; 3]); 6] = {
    use Predicate::*;
    [
        (Compare::Eq, [Oeq, Eq, Eq]),
        (Compare::Ne, [Une, Ne, Ne]),
        (Compare::Lt, [Olt, Slt, Ult]),
        (Compare::Le, [Ole, Sle, Ule]),
        (Compare::Gt, [Ogt, Sgt, Ugt]),
        (Compare::Ge, [Oge, Sge, Uge]),
    ]
};

pub fn predicate(compare: Compare, scalar: Scalar) -> Predicate {
    PREDICATES[compare as usize].1[if scalar.is_float() {
        0
    } else {
        2 - usize::from(scalar.is_signed())
    }]
}

pub fn compare(b: &mut Builder, predicate: Predicate, [left, right]: [Value; 2]) -> Value {
    let (meaning, forms) = PREDICATES
        .iter()
        .find(|row| row.1.contains(&predicate))
        .expect("every predicate has a row");
    if let Some(constant) = evaluate(
        b,
        ir::Op::Compare(*meaning),
        predicate == forms[1],
        &[left, right],
        I1,
    ) {
        return constant;
    }
    let widened =
        operands_of(b, left, ValueKind::Cast(CastOp::ZExt)).map_or(left, |[narrow]| narrow);
    match (predicate, b.module.as_const_bits(right)) {
        (Predicate::Ne, Some(0)) | (Predicate::Eq, Some(1)) if b.ty(widened) == I1 => widened,
        (Predicate::Eq, Some(0)) | (Predicate::Ne, Some(1)) if b.ty(widened) == I1 => {
            b.not(widened)
        }
        _ => b.append_pure(ValueKind::Compare(predicate), I1, &[left, right]),
    }
}

pub fn cast(b: &mut Builder, op: CastOp, value: Value, to: Type) -> Value {
    let constant = match (op, b.module.as_const_bits(value)) {
        (CastOp::Bitcast | CastOp::Trunc | CastOp::ZExt, Some(bits)) => {
            Some(b.module.const_scalar(to, bits))
        }
        _ => evaluate(
            b,
            ir::Op::Convert,
            matches!(op, CastOp::SExt | CastOp::FpToSi | CastOp::SiToFp),
            &[value],
            to,
        ),
    };
    // A cast that undoes one which lost nothing.
    let undone = match (op, b.module[value].kind) {
        (CastOp::Bitcast, ValueKind::Cast(CastOp::Bitcast))
        | (CastOp::Trunc, ValueKind::Cast(CastOp::ZExt | CastOp::SExt))
        | (CastOp::FpTrunc, ValueKind::Cast(CastOp::FpExt)) => Some(b.module.operands(value)[0]),
        _ => None,
    };
    constant
        .or(undone.filter(|&source| b.ty(source) == to))
        .unwrap_or_else(|| b.append_pure(ValueKind::Cast(op), to, &[value]))
}

pub fn select(b: &mut Builder, condition: Value, when_true: Value, when_false: Value) -> Value {
    let (ty, module) = (b.ty(when_true), &b.module);
    if module.as_const_bits(condition) == Some(1)
        || when_true == when_false
        || module.is_undef(when_false)
    {
        return when_true;
    } else if module.as_const_bits(condition) == Some(0) || module.is_undef(when_true) {
        return when_false;
    } else if let Some(condition) = negated(b, condition) {
        return select(b, condition, when_false, when_true);
    }
    match (
        module.as_const_bits(when_true),
        module.as_const_bits(when_false),
    ) {
        (Some(1), Some(0)) if !is_float(ty) => b.cast(CastOp::ZExt, condition, ty),
        (Some(0), Some(1)) if ty == I1 => b.not(condition),
        (Some(1), _) if ty == I1 => b.binary(BinaryOp::Or, condition, when_false),
        (_, Some(0)) if ty == I1 => b.binary(BinaryOp::And, condition, when_true),
        _ => b.append_pure(ValueKind::Select, ty, &[condition, when_true, when_false]),
    }
}
