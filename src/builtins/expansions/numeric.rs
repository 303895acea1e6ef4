//! Intrinsics that are a short formula of other ops, such as `degrees`, `step` and `clip`.

use std::f64::consts;

use super::rows;
use crate::ir::{Args, Binary, Builder, Compare, Derivative, Hint, Math, Op, Value, Wave};
use crate::types::{Scalar, Ty};

fn scaled(b: &mut Builder, value: Value, factor: f64) -> Value {
    let factor = b.float(b.ty(value), factor);
    b.binary(Binary::Mul, value, factor)
}

pub fn degrees(b: &mut Builder, args: &[Value], _: Ty) -> Value {
    scaled(b, args[0], 180.0 / consts::PI)
}

pub fn radians(b: &mut Builder, args: &[Value], _: Ty) -> Value {
    scaled(b, args[0], consts::PI / 180.0)
}

pub fn log10(b: &mut Builder, args: &[Value], _: Ty) -> Value {
    let log2 = b.math(Math::Log2, args);
    scaled(b, log2, consts::LOG10_2)
}

/// `ldexp(x, e)` is `x * exp2(e)`.
pub fn ldexp(b: &mut Builder, args: &[Value], _: Ty) -> Value {
    let power = b.math(Math::Exp2, &[args[1]]);
    b.binary(Binary::Mul, args[0], power)
}

/// `pow(x, 2)` is `x * x`, as in DXC. Shaders rely on that, since `pow` of a negative base is NaN.
pub fn pow(b: &mut Builder, args: &[Value], ty: Ty) -> Value {
    if args[1] == b.float(ty, 2.0) {
        b.binary(Binary::Mul, args[0], args[0])
    } else {
        b.math(Math::Pow, args)
    }
}

/// `fmod` for SPIR-V, which has an instruction for it.
pub fn fmod(b: &mut Builder, args: &[Value], _: Ty) -> Value {
    b.math(Math::Fmod, args)
}

/// `fmod` for DXIL, which has no remainder of floats. As in DXC, it is the divisor times the
/// fraction of the quotient, with the quotient's sign. That is not always exact, but unlike
/// `x - y * trunc(x / y)` it never has the wrong sign.
pub fn fmod_by_fraction(b: &mut Builder, args: &[Value], _: Ty) -> Value {
    let quotient = b.binary(Binary::Div, args[0], args[1]);
    let negated_quotient = b.math(Math::Neg, &[quotient]);
    let is_positive = b.compare(Compare::Ge, quotient, negated_quotient);
    let magnitude = b.math(Math::Abs, &[quotient]);
    let fraction = b.math(Math::Frac, &[magnitude]);
    let negated_fraction = b.math(Math::Neg, &[fraction]);
    let signed_fraction = b.select(is_positive, fraction, negated_fraction);
    b.binary(Binary::Mul, signed_fraction, args[1])
}

pub fn reciprocal(b: &mut Builder, args: &[Value], ty: Ty) -> Value {
    let one = b.int(ty, 1);
    b.binary(Binary::Div, one, args[0])
}

/// The `abs` of an unsigned number is the number.
pub fn abs(b: &mut Builder, args: &[Value], ty: Ty) -> Value {
    if ty.element().is_float() || ty.element().is_signed() {
        b.math(Math::Abs, args)
    } else {
        args[0]
    }
}

/// `sign(x)` is `(x > 0) - (x < 0)`.
pub fn sign(b: &mut Builder, args: &[Value], _: Ty) -> Value {
    let zero = b.int(b.ty(args[0]), 0);
    let is_above = b.compare(Compare::Gt, args[0], zero);
    let above = b.convert(is_above, Scalar::I32);
    let is_below = b.compare(Compare::Lt, args[0], zero);
    let below = b.convert(is_below, Scalar::I32);
    b.binary(Binary::Sub, above, below)
}

/// `step(edge, x)` is `x < edge ? 0 : 1`.
pub fn step(b: &mut Builder, args: &[Value], ty: Ty) -> Value {
    let is_below = b.compare(Compare::Lt, args[1], args[0]);
    let zero = b.int(ty, 0);
    let one = b.int(ty, 1);
    b.select(is_below, zero, one)
}

/// The result of `modf`, which is `x - trunc(x)`.
pub fn signed_fraction(b: &mut Builder, args: &[Value], _: Ty) -> Value {
    let whole = b.math(Math::Trunc, args);
    b.binary(Binary::Sub, args[0], whole)
}

pub fn is_finite(b: &mut Builder, args: &[Value], ty: Ty) -> Value {
    let is_nan = b.emit(Op::Math(Math::IsNan), args, ty);
    let is_infinite = b.emit(Op::Math(Math::IsInf), args, ty);
    let either = b.binary(Binary::Or, is_nan, is_infinite);
    b.math(Math::Not, &[either])
}

/// `fwidth(x)` is `abs(ddx(x)) + abs(ddy(x))`.
pub fn fwidth(b: &mut Builder, args: &[Value], ty: Ty) -> Value {
    let ddx = b.emit(Op::Derivative(Derivative::X), args, ty);
    let across = b.math(Math::Abs, &[ddx]);
    let ddy = b.emit(Op::Derivative(Derivative::Y), args, ty);
    let down = b.math(Math::Abs, &[ddy]);
    b.binary(Binary::Add, across, down)
}

/// `D3DCOLORtoUBYTE4` swaps red and blue. It scales by a little over 255, so that truncation gives
/// back each byte.
pub fn color_to_bytes(b: &mut Builder, args: &[Value], _: Ty) -> Value {
    let swapped = b.swizzle(args[0], &[2, 1, 0, 3]);
    let bytes = scaled(b, swapped, 255.001953);
    b.convert(bytes, Scalar::I32)
}

/// `NonUniformResourceIndex`. The IR's mark is for scalars, so each lane gets its own.
pub fn non_uniform(b: &mut Builder, args: &[Value], ty: Ty) -> Value {
    let mut marked = Args::new();
    for lane in 0..ty.lanes() {
        let index = b.lane(args[0], lane);
        marked.push(b.emit(Op::NonUniform, &[index], Ty::scalar(ty.element())));
    }
    b.vector(&marked)
}

/// Reduces rows of `bool`s to one. `between_rows` joins the rows, and `across_lanes` what is left.
fn reduce(b: &mut Builder, rows: &[Value], across_lanes: Math, between_rows: Binary) -> Value {
    let mut joined = rows[0];
    for &row in &rows[1..] {
        joined = b.binary(between_rows, joined, row);
    }
    if b.ty(joined).is_scalar() {
        return joined;
    }
    b.emit(Op::Math(across_lanes), &[joined], Ty::BOOL)
}

pub fn any(b: &mut Builder, args: &[Value], _: Ty) -> Value {
    let rows = rows(b, args[0]);
    reduce(b, &rows, Math::Any, Binary::Or)
}

pub fn all(b: &mut Builder, args: &[Value], _: Ty) -> Value {
    let rows = rows(b, args[0]);
    reduce(b, &rows, Math::All, Binary::And)
}

/// `clip(x)` is `if (any(x < 0)) discard;`.
pub fn clip(b: &mut Builder, args: &[Value]) {
    let mut is_negative = Args::new();
    for row in rows(b, args[0]) {
        let zero = b.int(b.ty(row), 0);
        is_negative.push(b.compare(Compare::Lt, row, zero));
    }
    let is_clipped = reduce(b, &is_negative, Math::Any, Binary::Or);

    let outside = b.block;
    // The `if` has no results, and two arms: the first discards, and the second is empty.
    let (branch, arms) = b.open(Op::If(Hint::None), &[is_clipped], &[], 2);
    b.block = arms.at(0);
    b.perform(Op::Discard, &[]);
    b.perform(Op::Exit(branch), &[]);
    b.block = arms.at(1);
    b.perform(Op::Exit(branch), &[]);
    b.block = outside;
}

/// `WaveMatch`. The op compares scalars and long vectors. For any other value, this is the mask of
/// the wave's lanes that match in every element.
pub fn wave_match(b: &mut Builder, args: &[Value], ty: Ty) -> Value {
    if b.ty(args[0]).is_long_vector() {
        return b.emit(Op::Wave(Wave::Match), args, ty);
    }
    let mut matching = None;
    for row in rows(b, args[0]) {
        for lane in 0..b.ty(row).lanes() {
            let element = b.lane(row, lane);
            let mask = b.emit(Op::Wave(Wave::Match), &[element], ty);
            matching = Some(match matching {
                Some(so_far) => b.binary(Binary::And, so_far, mask),
                None => mask,
            });
        }
    }
    matching.expect("a numeric value has an element")
}
