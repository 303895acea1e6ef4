//! Folds and simplifies scalar instructions before the builder appends them.
//!
//! The IR has been folded already, but translation uncovers more. One component of a vector may be
//! a constant when the others are not, and the arithmetic of addresses is new:
//!
//! ```text
//! v * float2(1, 3)        x: %v.x                      an identity
//!                         y: fmul %v.y, 3.0
//! (i + 1) + 2             add %i, 3                    two constants merged
//! i * 16                  shl %i, 4                    strength reduction
//! (uint)flag != 0         %flag                        a `bool` that was widened
//! ```
//!
//! [`binary`], [`compare`], [`cast`] and [`select`] each return a constant or a simpler value if
//! they can, and append the instruction otherwise. Constants are evaluated by the IR's own
//! evaluator, so that DXIL and SPIR-V cannot round differently.

use smallvec::SmallVec;

use super::Builder;
use crate::base::Code;
use crate::dxil::llvm::types::{self, I1, Type, is_float};
use crate::dxil::llvm::{BinaryOp, CastOp, Predicate, Value, ValueKind};
use crate::ir::identities::{self, Pattern, Replacement, Representation};
use crate::ir::{self, Compare};
use crate::types::Scalar;

/// Evaluates an op of the IR, if all its operands are constants. LLVM's integer types have no
/// sign, so `signed` gives the sign of the integers among the operands and the result.
pub fn evaluate(
    b: &mut Builder,
    op: ir::Op,
    signed: bool,
    operands: &[Value],
    result_type: Type,
) -> Option<Value> {
    let mut operand_bits = SmallVec::<[u64; 3]>::new();
    for &operand in operands {
        operand_bits.push(b.module.as_const_bits(operand)?);
    }

    let operand_scalar = ir_scalar(b.ty(operands[0]), signed);
    let result_scalar = ir_scalar(result_type, signed);
    let result_bits = ir::eval::scalar(op, operand_scalar, result_scalar, &operand_bits)?;
    Some(b.module.const_scalar(result_type, result_bits))
}

/// Returns the IR's scalar type whose constants have the same bits as the constants of `ty`.
fn ir_scalar(ty: Type, signed: bool) -> Scalar {
    let same_width_float = match types::bit_width(ty) {
        1 => return Scalar::Bool,
        16 => Scalar::F16,
        64 => Scalar::F64,
        _ => Scalar::F32,
    };
    if is_float(ty) {
        same_width_float
    } else {
        same_width_float.integer(signed)
    }
}

/// Returns the operands of `value`, if it is an instruction of this kind.
fn operands_of<const N: usize>(b: &Builder, value: Value, kind: ValueKind) -> Option<[Value; N]> {
    if b.module[value].kind != kind {
        return None;
    }
    b.module.operands(value).try_into().ok()
}

/// Returns `x`, if `value` is `!x` or `~x`. LLVM writes both as `xor x, -1`.
pub fn operand_of_not(b: &Builder, value: Value) -> Option<Value> {
    let [operand, mask] = operands_of(b, value, ValueKind::Binary(BinaryOp::Xor))?;
    (b.module.as_const_signed(mask) == Some(-1)).then_some(operand)
}

/// Returns `x`, if `value` is the float `-x`. LLVM writes that as a subtraction from zero.
fn operand_of_float_negation(b: &Builder, value: Value) -> Option<Value> {
    let [minuend, subtrahend] = operands_of(b, value, ValueKind::Binary(BinaryOp::Sub))?;
    (b.module.as_const_float(minuend) == Some(0.0)).then_some(subtrahend)
}

/// Returns `left op right`. Neither operand may be `undef`.
pub fn binary(b: &mut Builder, op: BinaryOp, mut left: Value, mut right: Value) -> Value {
    let ty = b.ty(left);
    let ir_op = ir_operator(op);
    let signed = matches!(op, BinaryOp::Div | BinaryOp::Rem | BinaryOp::AShr);
    if let Some(constant) = evaluate(b, ir::Op::Binary(ir_op), signed, &[left, right], ty) {
        return constant;
    }

    // A constant goes last, and otherwise the newer value does. Then `a + b` and `b + a` are one
    // instruction.
    let sort_key = |operand| (b.module.as_const_bits(operand).is_some(), operand);
    if ir_op.commutes() && sort_key(left) > sort_key(right) {
        std::mem::swap(&mut left, &mut right);
    }

    let simplified = if is_float(ty) {
        simplify_float(b, ir_op, left, right)
    } else {
        apply_integer_identity(b, ir_op, [left, right])
            .or_else(|| simplify_with_constant(b, op, left, right))
    };
    if let Some(simplified) = simplified {
        return simplified;
    }

    let instruction = b.append_pure(ValueKind::Binary(op), ty, &[left, right]);
    check_divisor(b, op, instruction, right);
    instruction
}

/// Defers an error on `instruction` if it divides an integer, or a vector of them, by zero.
pub fn check_divisor(b: &mut Builder, op: BinaryOp, instruction: Value, divisor: Value) {
    if matches!(op, BinaryOp::Div | BinaryOp::UDiv)
        && !is_float(b.module.types.element(b.ty(divisor)))
        && b.module.is_null_value(divisor)
    {
        let message = "this divides an integer by zero, which DXIL does not allow";
        b.defer_error(instruction, Code::DxilOperand, message);
    }
}

/// Returns the IR's operator for one of LLVM's. The IR keeps the sign in the operands' type.
fn ir_operator(op: BinaryOp) -> ir::Binary {
    match op {
        BinaryOp::Add => ir::Binary::Add,
        BinaryOp::Sub => ir::Binary::Sub,
        BinaryOp::Mul => ir::Binary::Mul,
        BinaryOp::UDiv | BinaryOp::Div => ir::Binary::Div,
        BinaryOp::URem | BinaryOp::Rem => ir::Binary::Rem,
        BinaryOp::Shl => ir::Binary::Shl,
        BinaryOp::LShr | BinaryOp::AShr => ir::Binary::Shr,
        BinaryOp::And => ir::Binary::And,
        BinaryOp::Or => ir::Binary::Or,
        BinaryOp::Xor => ir::Binary::Xor,
    }
}

/// Applies the IR's identities to a float op that is not `precise`, and absorbs a negated operand
/// into an addition or a subtraction. If the op commutes, a constant operand must be `right`.
fn simplify_float(b: &mut Builder, op: ir::Binary, left: Value, right: Value) -> Option<Value> {
    if b.precise {
        return None;
    }

    // The IR has the rules, such as `x * 1 = x`, and asks here what the operands are.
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

    let negated_left = operand_of_float_negation(b, left);
    let negated_right = operand_of_float_negation(b, right);
    match (op, negated_left, negated_right) {
        // `left + -x` is `left - x`.
        (ir::Binary::Add, _, Some(x)) => Some(b.binary(BinaryOp::Sub, left, x)),
        // `-x + right` is `right - x`.
        (ir::Binary::Add, Some(x), _) => Some(b.binary(BinaryOp::Sub, right, x)),
        // `left - -x` is `left + x`.
        (ir::Binary::Sub, _, Some(x)) => Some(b.binary(BinaryOp::Add, left, x)),
        _ => None,
    }
}

/// Applies the IR's identities to an integer op. If it commutes, a constant operand must be last.
fn apply_integer_identity(b: &mut Builder, op: ir::Binary, operands: [Value; 2]) -> Option<Value> {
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

/// Simplifies an integer op whose right operand is a constant. The op becomes a cheaper op, or
/// merges with the same op in its left operand.
fn simplify_with_constant(
    b: &mut Builder,
    op: BinaryOp,
    left: Value,
    right: Value,
) -> Option<Value> {
    use BinaryOp::*;

    let constant = b.module.as_const_bits(right)?;
    // `x - c` becomes `x + -c`, which can merge with other additions.
    if op == Sub {
        return Some(b.binary_imm(Add, left, constant.wrapping_neg()));
    }
    if constant.is_power_of_two() {
        let exponent = u64::from(constant.ilog2());
        match op {
            Mul => return Some(b.binary_imm(Shl, left, exponent)),
            UDiv => return Some(b.binary_imm(LShr, left, exponent)),
            URem => return Some(b.binary_imm(And, left, constant - 1)),
            _ => {}
        }
    }

    // In `(x op inner_right) op right`, two constant right operands can be merged.
    let [x, inner_right] = operands_of(b, left, ValueKind::Binary(op))?;
    let inner_constant = b.module.as_const_bits(inner_right)?;
    match op {
        Add | Mul | And | Or | Xor => {
            let merged = b.binary(op, inner_right, right);
            Some(b.binary(op, x, merged))
        }
        Shl | LShr => {
            let total_shift = inner_constant.saturating_add(constant);
            if total_shift >= types::bit_width(b.ty(x)).into() {
                return None;
            }
            Some(b.binary_imm(op, x, total_shift))
        }
        _ => None,
    }
}

/// Returns LLVM's predicate for a comparison of two values of type `scalar`.
pub fn predicate(comparison: Compare, scalar: Scalar) -> Predicate {
    use Predicate::*;

    let [float, signed, unsigned] = match comparison {
        Compare::Eq => [Oeq, Eq, Eq],
        Compare::Ne => [Une, Ne, Ne],
        Compare::Lt => [Olt, Slt, Ult],
        Compare::Le => [Ole, Sle, Ule],
        Compare::Gt => [Ogt, Sgt, Ugt],
        Compare::Ge => [Oge, Sge, Uge],
    };
    if scalar.is_float() {
        float
    } else if scalar.is_signed() {
        signed
    } else {
        unsigned
    }
}

/// Returns the IR's comparison for a predicate, which is the inverse of [`predicate`].
fn ir_comparison(predicate: Predicate) -> Compare {
    use Predicate::*;

    match predicate {
        Oeq | Eq => Compare::Eq,
        Une | Ne => Compare::Ne,
        Olt | Slt | Ult => Compare::Lt,
        Ole | Sle | Ule => Compare::Le,
        Ogt | Sgt | Ugt => Compare::Gt,
        Oge | Sge | Uge => Compare::Ge,
    }
}

/// Returns the comparison of two values. Neither may be `undef`.
pub fn compare(b: &mut Builder, predicate: Predicate, left: Value, right: Value) -> Value {
    use Predicate::*;

    let ir_op = ir::Op::Compare(ir_comparison(predicate));
    let signed = matches!(predicate, Eq | Ne | Slt | Sle | Sgt | Sge);
    if let Some(constant) = evaluate(b, ir_op, signed, &[left, right], I1) {
        return constant;
    }

    // A `bool` that is compared with 0 or 1 is the answer or its opposite, even if it was widened.
    let unwidened = match operands_of(b, left, ValueKind::Cast(CastOp::ZExt)) {
        Some([narrow]) => narrow,
        None => left,
    };
    if b.ty(unwidened) == I1 {
        match (predicate, b.module.as_const_bits(right)) {
            (Ne, Some(0)) | (Eq, Some(1)) => return unwidened,
            (Eq, Some(0)) | (Ne, Some(1)) => return b.not(unwidened),
            _ => {}
        }
    }

    b.append_pure(ValueKind::Compare(predicate), I1, &[left, right])
}

/// Returns `value` cast to another type. The value must not be `undef`.
pub fn cast(b: &mut Builder, op: CastOp, value: Value, to: Type) -> Value {
    if let Some(bits) = b.module.as_const_bits(value) {
        if matches!(op, CastOp::Bitcast | CastOp::Trunc | CastOp::ZExt) {
            return b.module.const_scalar(to, bits);
        }
        let signed = matches!(op, CastOp::SExt | CastOp::FpToSi | CastOp::SiToFp);
        if let Some(constant) = evaluate(b, ir::Op::Convert, signed, &[value], to) {
            return constant;
        }
    }

    let undoes_lossless_cast = matches!(
        (op, b.module[value].kind),
        (CastOp::Bitcast, ValueKind::Cast(CastOp::Bitcast))
            | (CastOp::Trunc, ValueKind::Cast(CastOp::ZExt | CastOp::SExt))
            | (CastOp::FpTrunc, ValueKind::Cast(CastOp::FpExt))
    );
    if undoes_lossless_cast {
        let original = b.module.operands(value)[0];
        if b.ty(original) == to {
            return original;
        }
    }

    // To narrow and widen again is to mask. A shader that does no more needs no narrow type.
    if op == CastOp::ZExt
        && b.module[value].kind == ValueKind::Cast(CastOp::Trunc)
        && let original = b.module.operands(value)[0]
        && b.ty(original) == to
    {
        let mask = (1 << types::bit_width(b.ty(value))) - 1;
        let mask = b.module.const_scalar(to, mask);
        return b.binary(BinaryOp::And, original, mask);
    }

    b.append_pure(ValueKind::Cast(op), to, &[value])
}

/// Returns `condition ? when_true : when_false`. The condition must not be `undef`.
pub fn select(b: &mut Builder, condition: Value, when_true: Value, when_false: Value) -> Value {
    let known_condition = b.module.as_const_bits(condition);
    if known_condition == Some(1) || when_true == when_false || b.module.is_undef(when_false) {
        return when_true;
    }
    if known_condition == Some(0) || b.module.is_undef(when_true) {
        return when_false;
    }
    if let Some(opposite) = operand_of_not(b, condition) {
        return select(b, opposite, when_false, when_true);
    }

    let ty = b.ty(when_true);
    let true_bits = b.module.as_const_bits(when_true);
    let false_bits = b.module.as_const_bits(when_false);
    match (true_bits, false_bits) {
        // `c ? 1 : 0` is `c`, widened if need be.
        (Some(1), Some(0)) if !is_float(ty) => b.cast(CastOp::ZExt, condition, ty),
        // `c ? false : true` is `!c`.
        (Some(0), Some(1)) if ty == I1 => b.not(condition),
        // `c ? true : x` is `c | x`.
        (Some(1), _) if ty == I1 => b.binary(BinaryOp::Or, condition, when_false),
        // `c ? x : false` is `c & x`.
        (_, Some(0)) if ty == I1 => b.binary(BinaryOp::And, condition, when_true),
        _ => b.append_pure(ValueKind::Select, ty, &[condition, when_true, when_false]),
    }
}
