//! Elementwise intrinsics that are written in terms of other ops, the same way for both targets.

use std::f64::consts;

use super::geometry::rows;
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

pub fn ldexp(b: &mut Builder, args: &[Value], _: Ty) -> Value {
    let power = b.math(Math::Exp2, &[args[1]]);
    b.binary(Binary::Mul, args[0], power)
}

/// DXC squares by multiplying, and shaders lean on that for negative bases.
pub fn pow(b: &mut Builder, args: &[Value], ty: Ty) -> Value {
    if args[1] == b.float(ty, 2.0) {
        b.binary(Binary::Mul, args[0], args[0])
    } else {
        b.math(Math::Pow, args)
    }
}

pub fn fmod(b: &mut Builder, args: &[Value], _: Ty) -> Value {
    b.math(Math::Fmod, args)
}

/// DXIL has no remainder of floats. As in DXC, it is the divisor times the quotient's fraction with the quotient's sign.
/// That is not always exact, but unlike `x - y * trunc(x / y)` it never has the wrong sign.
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

pub fn abs(b: &mut Builder, args: &[Value], ty: Ty) -> Value {
    if ty.element().is_float() || ty.element().is_signed() {
        b.math(Math::Abs, args)
    } else {
        args[0]
    }
}

pub fn sign(b: &mut Builder, args: &[Value], _: Ty) -> Value {
    let zero = b.int(b.ty(args[0]), 0);
    let [above, below] = [Compare::Gt, Compare::Lt].map(|side| {
        let on_side = b.compare(side, args[0], zero);
        b.convert(on_side, Scalar::I32)
    });
    b.binary(Binary::Sub, above, below)
}

pub fn step(b: &mut Builder, args: &[Value], ty: Ty) -> Value {
    let (below, zero, one) = (
        b.compare(Compare::Lt, args[1], args[0]),
        b.int(ty, 0),
        b.int(ty, 1),
    );
    b.select(below, zero, one)
}

pub fn signed_fraction(b: &mut Builder, args: &[Value], _: Ty) -> Value {
    let whole = b.math(Math::Trunc, args);
    b.binary(Binary::Sub, args[0], whole)
}

pub fn is_finite(b: &mut Builder, args: &[Value], ty: Ty) -> Value {
    let [nan, infinite] = [Math::IsNan, Math::IsInf].map(|test| b.emit(Op::Math(test), args, ty));
    let either = b.binary(Binary::Or, nan, infinite);
    b.math(Math::Not, &[either])
}

pub fn fwidth(b: &mut Builder, args: &[Value], ty: Ty) -> Value {
    let [across, down] = [Derivative::X, Derivative::Y].map(|axis| {
        let slope = b.emit(Op::Derivative(axis), args, ty);
        b.math(Math::Abs, &[slope])
    });
    b.binary(Binary::Add, across, down)
}

/// Swaps red and blue, and scales by a little over 255 so that truncation gives back each byte.
pub fn color_to_bytes(b: &mut Builder, args: &[Value], _: Ty) -> Value {
    let swapped = b.swizzle(args[0], &[2, 1, 0, 3]);
    let bytes = scaled(b, swapped, 255.001953);
    b.convert(bytes, Scalar::I32)
}

pub fn non_uniform(b: &mut Builder, args: &[Value], ty: Ty) -> Value {
    let mark = |b: &mut Builder, lane| {
        let index = b.lane(args[0], lane);
        b.emit(Op::NonUniform, &[index], Ty::scalar(ty.element()))
    };
    let lanes: Args = (0..ty.lanes()).map(|lane| mark(b, lane)).collect();
    b.vector(&lanes)
}

fn reduce(b: &mut Builder, rows: &[Value], across: Math, between: Binary) -> Value {
    let row = rows[1..]
        .iter()
        .fold(rows[0], |sum, &row| b.binary(between, sum, row));
    if b.ty(row).is_scalar() {
        row
    } else {
        b.emit(Op::Math(across), &[row], Ty::BOOL)
    }
}

pub fn any(b: &mut Builder, args: &[Value], _: Ty) -> Value {
    let rows = rows(b, args[0]);
    reduce(b, &rows, Math::Any, Binary::Or)
}

pub fn all(b: &mut Builder, args: &[Value], _: Ty) -> Value {
    let rows = rows(b, args[0]);
    reduce(b, &rows, Math::All, Binary::And)
}

pub fn clip(b: &mut Builder, args: &[Value]) {
    let mut negative = rows(b, args[0]);
    for row in &mut negative {
        let zero = b.int(b.ty(*row), 0);
        *row = b.compare(Compare::Lt, *row, zero);
    }
    let (clipped, outside) = (reduce(b, &negative, Math::Any, Binary::Or), b.block);
    let (branch, arms) = b.open(Op::If(Hint::None), &[clipped], &[], 2);
    for arm in arms.iter() {
        b.block = arm;
        if arm == arms.at(0) {
            b.perform(Op::Discard, &[]);
        }
        b.perform(Op::Exit(branch), &[]);
    }
    b.block = outside;
}

/// The lanes that match in every element.
pub fn wave_match(b: &mut Builder, args: &[Value], ty: Ty) -> Value {
    let mut matching = None;
    for row in rows(b, args[0]) {
        for lane in 0..b.ty(row).lanes() {
            let element = b.lane(row, lane);
            let mask = b.emit(Op::Wave(Wave::Match), &[element], ty);
            matching = Some(matching.map_or(mask, |so_far| b.binary(Binary::And, so_far, mask)));
        }
    }
    matching.expect("a numeric value has an element")
}
