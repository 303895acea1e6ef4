//! Intrinsics on whole vectors and matrices. The IR has ops for the float cases; the rest are written out here.

use crate::ir::{Args, Binary, Builder, Compare, Math, Op, Value};
use crate::types::{Scalar, Shape, Ty};

/// The rows of a matrix. A scalar or a vector is its own only row.
pub fn rows(b: &mut Builder, value: Value) -> Args {
    match b.ty(value).shape() {
        Shape::Matrix(rows, _) => (0..rows).map(|row| b.extract(value, row.into())).collect(),
        _ => [value].into_iter().collect(),
    }
}

/// Whether the IR's matrix ops take this type.
fn is_native(ty: Ty) -> bool {
    let wide = match ty.shape() {
        Shape::Scalar => false,
        Shape::Vector(_) => true,
        Shape::Matrix(rows, columns) => rows > 1 && columns > 1,
    };
    wide && ty.element().is_float() && ty.element() != Scalar::F64
}

fn inner_product(b: &mut Builder, left: Value, right: Value) -> Value {
    let ty = b.ty(left);
    if is_native(ty) {
        return b.emit(
            Op::Math(Math::Dot),
            &[left, right],
            Ty::scalar(ty.element()),
        );
    }
    let products = b.binary(Binary::Mul, left, right);
    (1..ty.lanes()).fold(b.lane(products, 0), |sum, lane| {
        let product = b.lane(products, lane);
        b.binary(Binary::Add, sum, product)
    })
}

fn times_scalar(b: &mut Builder, vector: Value, scalar: Value) -> Value {
    let factor = b.splat(scalar, b.ty(vector).lanes());
    b.binary(Binary::Mul, vector, factor)
}

/// `vector * matrix`: the rows, weighted by the lanes.
fn weighted_rows(b: &mut Builder, weights: Value, rows: &[Value]) -> Value {
    let term = |b: &mut Builder, row: usize| {
        let weight = b.lane(weights, row as u8);
        times_scalar(b, rows[row], weight)
    };
    (1..rows.len()).fold(term(b, 0), |sum, row| {
        let term = term(b, row);
        b.binary(Binary::Add, sum, term)
    })
}

pub fn dot(b: &mut Builder, args: &[Value], _: Ty) -> Value {
    inner_product(b, args[0], args[1])
}

pub fn dot2_add(b: &mut Builder, args: &[Value], _: Ty) -> Value {
    let (left, right) = (
        b.convert(args[0], Scalar::F32),
        b.convert(args[1], Scalar::F32),
    );
    let product = inner_product(b, left, right);
    b.binary(Binary::Add, product, args[2])
}

pub fn mul(b: &mut Builder, args: &[Value], ty: Ty) -> Value {
    let (left, right) = (b.ty(args[0]), b.ty(args[1]));
    if is_native(left) && is_native(right) && (left.is_matrix() || right.is_matrix()) {
        return b.emit(Op::Math(Math::MatrixMul), args, ty);
    }
    let (left_rows, right_rows) = (rows(b, args[0]), rows(b, args[1]));
    let parts: Args = match (left.shape(), right.shape()) {
        (Shape::Scalar, _) => right_rows
            .iter()
            .map(|&row| times_scalar(b, row, args[0]))
            .collect(),
        (_, Shape::Scalar) => left_rows
            .iter()
            .map(|&row| times_scalar(b, row, args[1]))
            .collect(),
        (_, Shape::Vector(_)) => left_rows
            .iter()
            .map(|&row| inner_product(b, row, args[1]))
            .collect(),
        (_, Shape::Matrix(..)) => left_rows
            .iter()
            .map(|&row| weighted_rows(b, row, &right_rows))
            .collect(),
    };
    if ty.is_matrix() {
        b.emit(Op::Construct, &parts, ty)
    } else {
        b.vector(&parts)
    }
}

pub fn transpose(b: &mut Builder, args: &[Value], ty: Ty) -> Value {
    if is_native(ty) {
        return b.emit(Op::Math(Math::Transpose), args, ty);
    }
    let rows = rows(b, args[0]);
    let column = |b: &mut Builder, column| {
        let entries: Args = rows.iter().map(|&row| b.lane(row, column)).collect();
        b.vector(&entries)
    };
    let columns: Args = (0..ty.shape().grid().0)
        .map(|index| column(b, index))
        .collect();
    b.emit(Op::Construct, &columns, ty)
}

pub fn determinant(b: &mut Builder, args: &[Value], ty: Ty) -> Value {
    if b.ty(args[0]).lanes() == 1 {
        b.extract(args[0], 0)
    } else {
        b.emit(Op::Math(Math::Determinant), args, ty)
    }
}

pub fn length(b: &mut Builder, args: &[Value], ty: Ty) -> Value {
    let op = if b.ty(args[0]).is_scalar() {
        Math::Abs
    } else {
        Math::Length
    };
    b.emit(Op::Math(op), args, ty)
}

pub fn distance(b: &mut Builder, args: &[Value], ty: Ty) -> Value {
    let difference = b.binary(Binary::Sub, args[0], args[1]);
    length(b, &[difference], ty)
}

pub fn normalize(b: &mut Builder, args: &[Value], ty: Ty) -> Value {
    along_one_axis(b, Math::Normalize, args, 1, ty)
}

pub fn reflect(b: &mut Builder, args: &[Value], ty: Ty) -> Value {
    along_one_axis(b, Math::Reflect, args, 2, ty)
}

pub fn refract(b: &mut Builder, args: &[Value], ty: Ty) -> Value {
    along_one_axis(b, Math::Refract, args, 2, ty)
}

/// An op whose first operands are vectors. Scalars stand for vectors along the first axis.
fn along_one_axis(b: &mut Builder, op: Math, args: &[Value], vectors: usize, ty: Ty) -> Value {
    if !ty.is_scalar() {
        return b.math(op, args);
    }
    let (zero, mut args) = (b.int(ty, 0), Args::from(args));
    for arg in &mut args[..vectors] {
        *arg = b.vector(&[*arg, zero]);
    }
    let result = b.math(op, &args);
    b.lane(result, 0)
}

pub fn face_forward(b: &mut Builder, args: &[Value], ty: Ty) -> Value {
    let (facing, zero) = (
        inner_product(b, args[1], args[2]),
        b.int(Ty::scalar(ty.element()), 0),
    );
    let front = b.compare(Compare::Lt, facing, zero);
    let (front, flipped) = (b.splat(front, ty.lanes()), b.math(Math::Neg, &[args[0]]));
    b.select(front, args[0], flipped)
}

pub fn dst(b: &mut Builder, args: &[Value], ty: Ty) -> Value {
    let (left, right) = (b.lane(args[0], 1), b.lane(args[1], 1));
    let lanes = [
        b.int(Ty::scalar(ty.element()), 1),
        b.binary(Binary::Mul, left, right),
        b.lane(args[0], 2),
        b.lane(args[1], 3),
    ];
    b.vector(&lanes)
}

pub fn lit(b: &mut Builder, args: &[Value], _: Ty) -> Value {
    let (light, half, ty) = (args[0], args[1], b.ty(args[0]));
    let (zero, one) = (b.int(ty, 0), b.int(ty, 1));
    let (unlit, turned) = (
        b.compare(Compare::Lt, light, zero),
        b.compare(Compare::Lt, half, zero),
    );
    let (dull, highlight) = (
        b.binary(Binary::Or, unlit, turned),
        b.math(Math::Pow, &args[1..]),
    );
    let lanes = [
        one,
        b.select(unlit, zero, light),
        b.select(dull, zero, highlight),
        one,
    ];
    b.vector(&lanes)
}
