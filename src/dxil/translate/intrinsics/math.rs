//! Translates the IR's math functions and derivatives into `dx.op` calls and scalar arithmetic.
//!
//! An elementwise function is translated once for each component. It is folded if its arguments
//! are constants, becomes one op if DXIL has one, and is expanded otherwise:
//!
//! ```text
//! sin(x)              dx.op.unary(Sin, %x)
//! pow(x, y)           %0 = dx.op.unary(Log, %x)           DXIL's Log and Exp have base 2
//!                     %1 = fmul %y, %0
//!                     %2 = dx.op.unary(Exp, %1)
//! ddx(x)              dx.op.unary(DerivCoarseX, %x)
//! ```
//!
//! A native vector counts as one component, since most ops have an overload for it. The functions
//! of whole vectors and matrices are in [`linear_algebra`].

use std::f64::consts::{FRAC_PI_2, LN_2, LOG2_E, PI};

use smallvec::smallvec;

use super::linear_algebra;
use crate::base::Code;
use crate::dxil::abi::register_type;
use crate::dxil::builder::{Builder, Lanes, fold};
use crate::dxil::llvm::BinaryOp::{self, Add, And, Div, Mul, Or, Sub};
use crate::dxil::llvm::types::{F32, F64, I1, I32, Type, VOID};
use crate::dxil::llvm::{CastOp, Predicate, Value, ValueKind};
use crate::dxil::ops::Op;
use crate::dxil::translate::{ScalarizedOperand, scalars};
use crate::ir::availability::FLOAT_CLASSES;
use crate::ir::{self, Derivative, Math};
use crate::types::{Scalar, Ty};

/// Whether [`translate_math`] takes the function's operands as native vectors. The other functions
/// rearrange components, or have an op for scalars alone.
pub fn takes_native_vectors(op: Math) -> bool {
    !matches!(
        op,
        Math::Cross
            | Math::MatrixMul
            | Math::Transpose
            | Math::Determinant
            | Math::F16ToF32
            | Math::F32ToF16
            | Math::MakeDouble
            | Math::DoubleLow
            | Math::DoubleHigh
    )
}

/// Translates a math function, and returns the scalars of its result.
pub fn translate_math(
    b: &mut Builder,
    op: Math,
    operands: &[ScalarizedOperand],
    result: Ty,
) -> Lanes {
    let first = &operands[0].lanes;
    match op {
        Math::Any => smallvec![reduce(b, Or, Op::VectorReduceOr, first)],
        Math::All => smallvec![reduce(b, And, Op::VectorReduceAnd, first)],
        Math::Dot => smallvec![linear_algebra::dot(b, first, &operands[1].lanes)],
        Math::Length => smallvec![linear_algebra::length(b, first)],
        Math::Normalize => linear_algebra::normalize(b, first),
        Math::Cross => linear_algebra::cross(b, first, &operands[1].lanes),
        Math::Reflect => linear_algebra::reflect(b, first, &operands[1].lanes),
        Math::Refract => {
            linear_algebra::refract(b, first, &operands[1].lanes, operands[2].lanes[0])
        }
        Math::MatrixMul => linear_algebra::multiply(b, &operands[0], &operands[1]),
        Math::Transpose => linear_algebra::transpose(&operands[0]),
        Math::Determinant => smallvec![linear_algebra::determinant(b, first)],
        _ => translate_elementwise(b, op, operands, register_type(result.element())),
    }
}

/// Combines the components of a `bool` vector with an operator, from the first to the last. For a
/// native vector, `vector_op` does the same.
fn reduce(b: &mut Builder, op: BinaryOp, vector_op: Op, components: &[Value]) -> Value {
    let mut result = components[0];
    if b.is_native_vector(result) {
        let vector = b.undef_to_zero(result);
        return b.call_op(vector_op, b.ty(vector), I1, &[vector]);
    }
    for &component in &components[1..] {
        result = b.binary(op, result, component);
    }
    result
}

/// Applies a function to each component in turn. Each result has the type `result_type`.
fn translate_elementwise(
    b: &mut Builder,
    op: Math,
    operands: &[ScalarizedOperand],
    result_type: Type,
) -> Lanes {
    let scalar = operands[0].ty.element();
    let mut results = Lanes::new();
    for lane in 0..operands[0].lanes.len() {
        let arguments: Lanes = operands
            .iter()
            .map(|operand| b.undef_to_zero(operand.lanes[lane]))
            .collect();
        results.push(fold_or_apply(b, op, scalar, &arguments, result_type));
    }
    results
}

/// Applies a function from a float to a float of the same width, and folds it if possible.
pub(super) fn float_function(b: &mut Builder, op: Math, argument: Value) -> Value {
    // `F32` only says that the argument is a float. The argument's own type gives the width.
    fold_or_apply(b, op, Scalar::F32, &[argument], b.ty(argument))
}

fn fold_or_apply(
    b: &mut Builder,
    op: Math,
    scalar: Scalar,
    arguments: &[Value],
    result_type: Type,
) -> Value {
    match fold::evaluate(
        b,
        ir::Op::Math(op),
        scalar.is_signed(),
        arguments,
        result_type,
    ) {
        Some(constant) => constant,
        None => apply(b, op, scalar, arguments),
    }
}

/// Applies an elementwise function to scalars. `scalar` only says whether they are floats, signed
/// or unsigned: their own type gives the width.
fn apply(b: &mut Builder, op: Math, scalar: Scalar, arguments: &[Value]) -> Value {
    let Some(dxil_op) = equivalent_op(op, scalar) else {
        return expand(b, op, scalar, arguments);
    };

    // The validator refuses these three ops on an infinite constant, so they are folded here.
    if matches!(dxil_op, Op::Asin | Op::Acos | Op::Log)
        && let Some(constant) = b.module.as_const_float(arguments[0])
        && constant.is_infinite()
    {
        let result = if dxil_op == Op::Log {
            libm::log2(constant)
        } else {
            f64::NAN
        };
        return b.module.const_float(b.ty(arguments[0]), result);
    }
    b.call_op_same_type(dxil_op, arguments)
}

/// Returns the op that computes a function, if one op does and its result has its arguments' type.
fn equivalent_op(op: Math, scalar: Scalar) -> Option<Op> {
    let is_float = scalar.is_float();
    let is_signed = scalar.is_signed();
    Some(match op {
        Math::Abs if is_float => Op::FAbs,
        Math::Min if is_float => Op::FMin,
        Math::Min if is_signed => Op::IMin,
        Math::Min => Op::UMin,
        Math::Max if is_float => Op::FMax,
        Math::Max if is_signed => Op::IMax,
        Math::Max => Op::UMax,
        // `multiply_add` decides whether a float `mad` becomes the op.
        Math::Mad if is_float => return None,
        Math::Mad if is_signed => Op::IMad,
        Math::Mad => Op::UMad,
        Math::Fma => Op::Fma,
        Math::Saturate => Op::Saturate,
        Math::Floor => Op::RoundDown,
        Math::Ceil => Op::RoundUp,
        Math::Round => Op::RoundEven,
        Math::Trunc => Op::RoundToZero,
        Math::Frac => Op::Frc,
        Math::Sqrt => Op::Sqrt,
        Math::Rsqrt => Op::Rsqrt,
        Math::Exp2 => Op::Exp,
        Math::Log2 => Op::Log,
        Math::Sin => Op::Sin,
        Math::Cos => Op::Cos,
        Math::Tan => Op::Tan,
        Math::Asin => Op::Asin,
        Math::Acos => Op::Acos,
        Math::Atan => Op::Atan,
        Math::Sinh => Op::Hsin,
        Math::Cosh => Op::Hcos,
        Math::Tanh => Op::Htan,
        Math::ReverseBits => Op::Bfrev,
        _ => return None,
    })
}

/// Applies an elementwise function for which [`equivalent_op`] has no op.
fn expand(b: &mut Builder, op: Math, scalar: Scalar, arguments: &[Value]) -> Value {
    let x = arguments[0];
    match op {
        Math::Neg => negate(b, scalar, x),
        Math::Not => b.not(x),
        // The absolute value of an integer is `max(x, -x)`.
        Math::Abs => {
            let negated = negate(b, scalar, x);
            b.call_op_same_type(Op::IMax, &[x, negated])
        }
        Math::Mad => multiply_add(b, x, arguments[1], arguments[2]),
        // `min(max(x, low), high)`
        Math::Clamp => {
            let at_least_low = apply(b, Math::Max, scalar, &[x, arguments[1]]);
            apply(b, Math::Min, scalar, &[at_least_low, arguments[2]])
        }
        // `exp2(x * log2(e))`
        Math::Exp => {
            let exponent = b.binary_float_imm(Mul, x, LOG2_E);
            float_function(b, Math::Exp2, exponent)
        }
        // `log2(x) * ln(2)`
        Math::Log => {
            let logarithm = float_function(b, Math::Log2, x);
            b.binary_float_imm(Mul, logarithm, LN_2)
        }
        Math::Pow => pow(b, x, arguments[1]),
        Math::Atan2 => atan2(b, x, arguments[1]),
        Math::Lerp => lerp(b, x, arguments[1], arguments[2]),
        Math::SmoothStep => smoothstep(b, x, arguments[1], arguments[2]),
        Math::IsNan => classify_float(b, Op::IsNaN, x),
        Math::IsInf => classify_float(b, Op::IsInf, x),
        Math::CountBits => b.call_op_giving(Op::Countbits, I32, x),
        Math::FirstBitLow => b.call_op_giving(Op::FirstbitLo, I32, x),
        Math::FirstBitHigh => first_bit_high(b, scalar, x),
        Math::F16ToF32 => b.call_op(Op::LegacyF16ToF32, VOID, F32, &[x]),
        Math::F32ToF16 => b.call_op(Op::LegacyF32ToF16, VOID, I32, &[x]),
        Math::MakeDouble => scalars::join_64(b, F64, x, arguments[1]),
        Math::DoubleLow => scalars::split_64(b, x)[0],
        Math::DoubleHigh => scalars::split_64(b, x)[1],
        Math::Fmod => unreachable!("lowering expands `fmod` for DXIL"),
        _ => unreachable!("`{}` is one op, or is not elementwise", op.name()),
    }
}

/// Returns `-x`, which LLVM writes as a subtraction from zero. For a float that zero is negative,
/// so that `-0.0` and `0.0` swap too.
fn negate(b: &mut Builder, scalar: Scalar, x: Value) -> Value {
    let zero = if scalar.is_float() {
        b.module.const_float(b.ty(x), -0.0)
    } else {
        b.module.const_scalar(b.ty(x), 0)
    };
    b.binary(Sub, zero, x)
}

/// Returns `x * y + addend` for floats. That is one `FMad` op, unless a separate product or sum
/// would fold away.
pub(super) fn multiply_add(b: &mut Builder, x: Value, y: Value, addend: Value) -> Value {
    let constant_x = b.module.as_const_float(x);
    let constant_y = b.module.as_const_float(y);
    let product_folds = matches!(
        (constant_x, constant_y),
        (Some(0.0 | 1.0), _) | (_, Some(0.0 | 1.0)) | (Some(_), Some(_))
    );
    let sum_folds = b.module.as_const_float(addend) == Some(0.0);
    if !b.precise && (product_folds || sum_folds) {
        let product = b.binary(Mul, x, y);
        return b.binary(Add, product, addend);
    }

    let arguments = b.undefs_to_zero(&[x, y, addend]);
    b.call_op_same_type(Op::FMad, &arguments)
}

/// Returns `minuend - x * y`.
pub(super) fn subtract_product(b: &mut Builder, minuend: Value, x: Value, y: Value) -> Value {
    let product = b.binary(Mul, x, y);
    b.binary(Sub, minuend, product)
}

/// Returns `exp2(log2(base) * exponent)`, except that a square is a multiplication.
fn pow(b: &mut Builder, base: Value, exponent: Value) -> Value {
    let is_two = |&value: &Value| b.module.as_const_float(value) == Some(2.0);
    let is_square = match b.module.value_key(exponent) {
        (ValueKind::Aggregate, _, elements) => elements.iter().all(is_two),
        _ => is_two(&exponent),
    };
    if is_square {
        return b.binary(Mul, base, base);
    }
    let logarithm = float_function(b, Math::Log2, base);
    let scaled = b.binary(Mul, logarithm, exponent);
    float_function(b, Math::Exp2, scaled)
}

/// Returns `atan(y / x)`, moved into the quadrant of the point `(x, y)`.
fn atan2(b: &mut Builder, y: Value, x: Value) -> Value {
    let ty = b.ty(x);
    let slope = b.binary(Div, y, x);
    let angle = float_function(b, Math::Atan, slope);

    // Below the x axis, the corrections are negative.
    let is_below = b.compare_imm(Predicate::Olt, y, 0);
    let [half_turn, quarter_turn] = [PI, FRAC_PI_2].map(|turn| {
        let negative = b.module.const_float(ty, -turn);
        let positive = b.module.const_float(ty, turn);
        b.select(is_below, negative, positive)
    });

    // Left of the y axis, `atan` gives the opposite direction.
    let opposite = b.binary(Add, angle, half_turn);
    let is_left = b.compare_imm(Predicate::Olt, x, 0);
    let angle = b.select(is_left, opposite, angle);

    // On the y axis the answer is a right angle, even at the origin.
    let is_on_y_axis = b.compare_imm(Predicate::Oeq, x, 0);
    b.select(is_on_y_axis, quarter_turn, angle)
}

/// Returns `start + (end - start) * t`.
fn lerp(b: &mut Builder, start: Value, end: Value, t: Value) -> Value {
    let range = b.binary(Sub, end, start);
    let step = b.binary(Mul, range, t);
    b.binary(Add, start, step)
}

/// Returns `t * t * (3 - t * 2)`, where `t` is `saturate((x - low) / (high - low))`.
fn smoothstep(b: &mut Builder, low: Value, high: Value, x: Value) -> Value {
    let ty = b.ty(low);
    let range = b.binary(Sub, high, low);
    let distance = b.binary(Sub, x, low);
    let ratio = b.binary(Div, distance, range);
    let t = float_function(b, Math::Saturate, ratio);

    let two = b.module.const_float(ty, 2.0);
    let three = b.module.const_float(ty, 3.0);
    let t_squared = b.binary(Mul, t, t);
    let factor = subtract_product(b, three, t, two);
    b.binary(Mul, t_squared, factor)
}

/// Calls `IsNaN` or one of its kin. A `half` is widened if the shader model has no 16-bit form.
pub fn classify_float(b: &mut Builder, op: Op, x: Value) -> Value {
    let mut x = b.undef_to_zero(x);
    if b.model < FLOAT_CLASSES.model {
        x = b.cast(CastOp::FpExt, x, F32);
    }
    b.call_op_predicate(op, x)
}

/// Translates `firstbithigh`. HLSL counts the position from the lowest bit, and DXIL from the
/// highest. Both give all ones when there is no such bit.
fn first_bit_high(b: &mut Builder, scalar: Scalar, x: Value) -> Value {
    let op = if scalar.is_signed() {
        Op::FirstbitSHi
    } else {
        Op::FirstbitHi
    };
    let from_highest = b.call_op_giving(op, I32, x);

    // The operand has 32 bits, because lowering has split or extended any other width.
    let highest_bit = b.module.const_i32(31);
    let not_found = b.module.const_i32(u32::MAX);
    let from_lowest = b.binary(Sub, highest_bit, from_highest);
    let is_missing = b.compare(Predicate::Eq, from_highest, not_found);
    b.select(is_missing, not_found, from_lowest)
}

/// Takes a screen-space derivative of one scalar.
pub fn derivative(b: &mut Builder, derivative: Derivative, value: Value) -> Value {
    let op = match derivative {
        Derivative::X | Derivative::CoarseX => Op::DerivCoarseX,
        Derivative::Y | Derivative::CoarseY => Op::DerivCoarseY,
        Derivative::FineX => Op::DerivFineX,
        Derivative::FineY => Op::DerivFineY,
    };
    let value = b.undef_to_zero(value);
    let call = b.call_op_same_type(op, &[value]);
    if b.module.as_const_float(value).is_some_and(f64::is_infinite) {
        let message = "this takes the derivative of infinity, which DXIL does not allow";
        b.defer_error(call, Code::DxilOperand, message);
    }
    call
}
