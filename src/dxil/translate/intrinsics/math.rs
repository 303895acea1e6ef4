//! The IR's math functions, as `dx.op` calls and arithmetic on scalars.

use std::f64::consts::{FRAC_PI_2, LN_2, LOG2_E, PI};

use smallvec::smallvec;

use crate::base::Code;
use crate::dxil::abi::register_type;
use crate::dxil::builder::{Builder, Lanes, fold};
use crate::dxil::llvm::BinaryOp::{self, Add, And, Div, Mul, Or, Sub};
use crate::dxil::llvm::types::{F32, F64, I32, VOID};
use crate::dxil::llvm::{CastOp, Predicate, Value};
use crate::dxil::ops::Op;
use crate::dxil::translate::{ScalarizedOperand, scalars};
use crate::ir::{self, Derivative, Math};
use crate::types::{Scalar, Ty};

/// Translates a math function, and returns the scalars of its result.
pub fn translate_math(
    b: &mut Builder,
    op: Math,
    operands: &[ScalarizedOperand],
    result: Ty,
) -> Lanes {
    let (x, scalar) = (&operands[0].lanes[..], operands[0].ty.element());
    let y = operands.get(1).map_or(&[][..], |operand| &operand.lanes);
    match op {
        Math::Any | Math::All => x
            .iter()
            .copied()
            .reduce(|x, y| b.binary(if op == Math::Any { Or } else { And }, x, y))
            .into_iter()
            .collect(),
        Math::Dot => smallvec![dot(b, x, y)],
        Math::Length => {
            let square = dot(b, x, x);
            smallvec![real(b, Math::Sqrt, &[square])]
        }
        Math::Normalize => {
            let square = dot(b, x, x);
            let scale = real(b, Math::Rsqrt, &[square]);
            x.iter().map(|&lane| b.binary(Mul, lane, scale)).collect()
        }
        Math::Cross => [(1, 2), (2, 0), (0, 1)]
            .iter()
            .map(|&(i, j)| cross(b, [x[i], y[j]], [x[j], y[i]]))
            .collect(),
        Math::Reflect => {
            let cosine = dot(b, x, y);
            let twice = with(b, Mul, cosine, 2.0);
            x.iter()
                .zip(y)
                .map(|(&incident, &normal)| subtract_product(b, incident, twice, normal))
                .collect()
        }
        Math::Refract => refract(b, x, y, operands[2].lanes[0]),
        Math::MatrixMul => {
            let inner = usize::from(operands[0].ty.shape().grid().1);
            let columns = y.len() / inner;
            let entry = |b: &mut Builder, at: usize| {
                sum_of_products(
                    b,
                    (0..inner)
                        .map(|k| (x[at / columns * inner + k], y[k * columns + at % columns])),
                )
            };
            (0..result.lanes().into()).map(|at| entry(b, at)).collect()
        }
        Math::Transpose => {
            let (rows, columns) = operands[0].ty.shape().grid();
            (0..columns)
                .flat_map(|column| (0..rows).map(move |row| x[usize::from(row * columns + column)]))
                .collect()
        }
        Math::Determinant => smallvec![determinant(
            b,
            x,
            x.len().isqrt(),
            &[0, 1, 2, 3][..x.len().isqrt()]
        )],
        _ => (0..x.len())
            .map(|lane| {
                let arguments: Lanes = operands
                    .iter()
                    .map(|operand| b.undef_to_zero(operand.lanes[lane]))
                    .collect();
                let result = register_type(result.element());
                fold::evaluate(b, ir::Op::Math(op), scalar.is_signed(), &arguments, result)
                    .unwrap_or_else(|| elementwise(b, op, scalar, &arguments))
            })
            .collect(),
    }
}

/// An elementwise function from floats to a float.
fn real(b: &mut Builder, op: Math, arguments: &[Value]) -> Value {
    fold::evaluate(b, ir::Op::Math(op), false, arguments, b.ty(arguments[0]))
        .unwrap_or_else(|| elementwise(b, op, Scalar::F32, arguments))
}

/// `x op constant`
fn with(b: &mut Builder, op: BinaryOp, x: Value, constant: f64) -> Value {
    let constant = b.module.const_float(b.ty(x), constant);
    b.binary(op, x, constant)
}

/// `from - x * y`
fn subtract_product(b: &mut Builder, from: Value, x: Value, y: Value) -> Value {
    let product = b.binary(Mul, x, y);
    b.binary(Sub, from, product)
}

/// The difference of two products.
fn cross(b: &mut Builder, [w, x]: [Value; 2], [y, z]: [Value; 2]) -> Value {
    let first = b.binary(Mul, w, x);
    subtract_product(b, first, y, z)
}

/// Only the class of `scalar` matters: the arguments' type gives the width.
fn elementwise(b: &mut Builder, op: Math, scalar: Scalar, arguments: &[Value]) -> Value {
    let (x, y, z) = (
        arguments[0],
        arguments[1.min(arguments.len() - 1)],
        arguments[arguments.len() - 1],
    );
    let by_class = |[float, signed, unsigned]: [Op; 3]| match scalar {
        _ if scalar.is_float() => float,
        _ if scalar.is_signed() => signed,
        _ => unsigned,
    };
    let direct = match op {
        Math::Abs if scalar.is_float() => Op::FAbs,
        Math::Min => by_class([Op::FMin, Op::IMin, Op::UMin]),
        Math::Max => by_class([Op::FMax, Op::IMax, Op::UMax]),
        Math::Mad if scalar.is_float() => return multiply_add(b, x, y, z),
        Math::Mad => by_class([Op::FMad, Op::IMad, Op::UMad]),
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
        _ => return expand(b, op, scalar, [x, y, z]),
    };
    // The validator refuses these three on an infinite constant.
    if let (Op::Asin | Op::Acos | Op::Log, Some(infinite)) = (
        direct,
        b.module.as_const_float(x).filter(|x| x.is_infinite()),
    ) {
        return b.module.const_float(
            b.ty(x),
            if direct == Op::Log {
                infinite.log2()
            } else {
                f64::NAN
            },
        );
    }
    b.call_op_same_type(direct, arguments)
}

/// The elementwise functions that are not one op of their own type.
fn expand(b: &mut Builder, op: Math, scalar: Scalar, [x, y, z]: [Value; 3]) -> Value {
    let ty = b.ty(x);
    match op {
        Math::Neg => {
            let zero = if scalar.is_float() {
                b.module.const_float(ty, -0.0)
            } else {
                b.module.const_scalar(ty, 0)
            };
            b.binary(Sub, zero, x)
        }
        Math::Not => b.not(x),
        Math::Abs => {
            let negative = expand(b, Math::Neg, scalar, [x; 3]);
            b.call_op_same_type(Op::IMax, &[x, negative])
        }
        Math::Clamp => {
            let above = elementwise(b, Math::Max, scalar, &[x, y]);
            elementwise(b, Math::Min, scalar, &[above, z])
        }
        Math::Fmod => unreachable!("lowering expands `fmod` for DXIL"),
        Math::Exp => {
            let power = with(b, Mul, x, LOG2_E);
            real(b, Math::Exp2, &[power])
        }
        Math::Log => {
            let power = real(b, Math::Log2, &[x]);
            with(b, Mul, power, LN_2)
        }
        Math::Pow if b.module.as_const_float(y) == Some(2.0) => b.binary(Mul, x, x),
        Math::Pow => {
            let logarithm = real(b, Math::Log2, &[x]);
            let power = b.binary(Mul, logarithm, y);
            real(b, Math::Exp2, &[power])
        }
        Math::Atan2 => atan2(b, x, y),
        Math::Lerp => {
            let range = b.binary(Sub, y, x);
            let step = b.binary(Mul, range, z);
            b.binary(Add, x, step)
        }
        Math::SmoothStep => {
            let (range, distance) = (b.binary(Sub, y, x), b.binary(Sub, z, x));
            let ratio = b.binary(Div, distance, range);
            let (t, two, three) = (
                real(b, Math::Saturate, &[ratio]),
                b.module.const_float(ty, 2.0),
                b.module.const_float(ty, 3.0),
            );
            let (square, rest) = (b.binary(Mul, t, t), subtract_product(b, three, t, two));
            b.binary(Mul, square, rest)
        }
        Math::IsNan | Math::IsInf => {
            // The 16-bit forms came with shader model 6.9.
            let single = b.cast(CastOp::FpExt, x, F32);
            b.call_op_predicate(
                if op == Math::IsNan {
                    Op::IsNaN
                } else {
                    Op::IsInf
                },
                single,
            )
        }
        Math::CountBits => b.call_op(Op::Countbits, ty, I32, &[x]),
        Math::FirstBitLow => b.call_op(Op::FirstbitLo, ty, I32, &[x]),
        Math::FirstBitHigh => {
            // DXIL counts from the highest bit.
            let from_top = b.call_op(
                if scalar.is_signed() {
                    Op::FirstbitSHi
                } else {
                    Op::FirstbitHi
                },
                ty,
                I32,
                &[x],
            );
            let (top, none) = (b.module.const_i32(31), b.module.const_i32(u32::MAX));
            let (position, missing) = (
                b.binary(Sub, top, from_top),
                b.compare(Predicate::Eq, from_top, none),
            );
            b.select(missing, none, position)
        }
        Math::F16ToF32 => b.call_op(Op::LegacyF16ToF32, VOID, F32, &[x]),
        Math::F32ToF16 => b.call_op(Op::LegacyF32ToF16, VOID, I32, &[x]),
        Math::MakeDouble => scalars::join_64(b, F64, x, y),
        Math::DoubleLow => scalars::split_64(b, x)[0],
        Math::DoubleHigh => scalars::split_64(b, x)[1],
        _ => unreachable!("`{}` is one op, or is not elementwise", op.name()),
    }
}

fn multiply_add(b: &mut Builder, x: Value, y: Value, z: Value) -> Value {
    let [cx, cy, cz] = [x, y, z].map(|value| b.module.as_const_float(value));
    let trivial = |factor| matches!(factor, Some(0.0 | 1.0));
    if !b.precise && (trivial(cx) || trivial(cy) || cz == Some(0.0) || cx.and(cy).is_some()) {
        let product = b.binary(Mul, x, y);
        return b.binary(Add, product, z);
    }
    let arguments = [x, y, z].map(|value| b.undef_to_zero(value));
    b.call_op_same_type(Op::FMad, &arguments)
}

fn sum_of_products(b: &mut Builder, factors: impl IntoIterator<Item = (Value, Value)>) -> Value {
    let sum = factors.into_iter().fold(None, |sum, (x, y)| match sum {
        None => Some(b.binary(Mul, x, y)),
        Some(sum) => Some(multiply_add(b, x, y, sum)),
    });
    sum.expect("a vector has a lane")
}

fn dot(b: &mut Builder, x: &[Value], y: &[Value]) -> Value {
    let arguments: Vec<Value> = x
        .iter()
        .chain(y)
        .map(|&lane| b.undef_to_zero(lane))
        .collect();
    let has_zero = arguments
        .iter()
        .any(|&lane| b.module.as_const_float(lane) == Some(0.0));
    if x.len() == 1 || b.ty(x[0]) == F64 || has_zero && !b.precise {
        return sum_of_products(b, x.iter().copied().zip(y.iter().copied()));
    }
    b.call_op_same_type([Op::Dot2, Op::Dot3, Op::Dot4][x.len() - 2], &arguments)
}

fn refract(b: &mut Builder, incident: &[Value], normal: &[Value], eta: Value) -> Lanes {
    let (cosine, zero, one) = (
        dot(b, incident, normal),
        b.module.const_float(b.ty(eta), 0.0),
        b.module.const_float(b.ty(eta), 1.0),
    );
    let (sine_squared, eta_squared) = (
        subtract_product(b, one, cosine, cosine),
        b.binary(Mul, eta, eta),
    );
    let k = subtract_product(b, one, eta_squared, sine_squared);
    let (refracts, root, along) = (
        b.compare(Predicate::Oge, k, zero),
        real(b, Math::Sqrt, &[k]),
        b.binary(Mul, eta, cosine),
    );
    let scale = b.binary(Add, along, root);
    (incident.iter().zip(normal))
        .map(|(&incident, &normal)| {
            let lane = cross(b, [eta, incident], [scale, normal]);
            b.select(refracts, lane, zero)
        })
        .collect()
}

/// Of the last `columns.len()` rows of a square matrix, expanded along the first of them.
fn determinant(b: &mut Builder, matrix: &[Value], size: usize, columns: &[usize]) -> Value {
    let row = &matrix[(size - columns.len()) * size..];
    let mut sum = row[columns[0]];
    for (position, &column) in columns.iter().enumerate().filter(|_| columns.len() > 1) {
        let others: Vec<usize> = columns
            .iter()
            .copied()
            .filter(|&other| other != column)
            .collect();
        let minor = determinant(b, matrix, size, &others);
        let term = b.binary(Mul, row[column], minor);
        sum = if position == 0 {
            term
        } else {
            b.binary([Add, Sub][position % 2], sum, term)
        };
    }
    sum
}

/// `atan(y / x)`, moved into the right quadrant. On the y axis the answer is a right angle, even at the origin.
fn atan2(b: &mut Builder, y: Value, x: Value) -> Value {
    let (ty, slope) = (b.ty(x), b.binary(Div, y, x));
    let (angle, below) = (
        real(b, Math::Atan, &[slope]),
        b.compare_imm(Predicate::Olt, y, 0),
    );
    let [half_turn, quarter_turn] = [PI, FRAC_PI_2].map(|turn| {
        let (down, up) = (
            b.module.const_float(ty, -turn),
            b.module.const_float(ty, turn),
        );
        b.select(below, down, up)
    });
    let (opposite, left) = (
        b.binary(Add, angle, half_turn),
        b.compare_imm(Predicate::Olt, x, 0),
    );
    let (angle, vertical) = (
        b.select(left, opposite, angle),
        b.compare_imm(Predicate::Oeq, x, 0),
    );
    b.select(vertical, quarter_turn, angle)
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
        b.defer_error(
            call,
            Code::DxilOperand,
            "this takes the derivative of infinity, which DXIL does not allow",
        );
    }
    call
}
