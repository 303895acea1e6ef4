//! Intrinsics on whole vectors and matrices, such as `dot`, `mul` and `reflect`.
//!
//! The IR has ops for the usual cases, which are vectors and matrices of floats. HLSL also allows
//! integers, doubles, scalars and matrices of one row or column, and those are written out here.
//! For a vector of more than four components, the IR has only `dot`.

use super::rows;
use crate::ir::{Args, Binary, Builder, Compare, Math, Op, Value};
use crate::types::{Scalar, Shape, Ty};

/// Whether the IR's vector and matrix ops take this type.
fn has_ops(ty: Ty) -> bool {
    let is_wide = match ty.shape() {
        Shape::Scalar => false,
        Shape::Vector(_) => true,
        Shape::Matrix(rows, columns) => rows > 1 && columns > 1,
    };
    is_wide && ty.element().is_float() && ty.element() != Scalar::F64
}

fn inner_product(b: &mut Builder, left: Value, right: Value) -> Value {
    let ty = b.ty(left);
    if has_ops(ty) {
        return b.emit(
            Op::Math(Math::Dot),
            &[left, right],
            Ty::scalar(ty.element()),
        );
    }
    let products = b.binary(Binary::Mul, left, right);
    let mut sum = b.lane(products, 0);
    for lane in 1..ty.lanes() {
        let product = b.lane(products, lane);
        sum = b.binary(Binary::Add, sum, product);
    }
    sum
}

fn times_scalar(b: &mut Builder, vector: Value, scalar: Value) -> Value {
    let factor = b.splat(scalar, b.ty(vector).lanes());
    b.binary(Binary::Mul, vector, factor)
}

/// A vector times a matrix: `weights.x * rows[0] + weights.y * rows[1] + …`.
fn weighted_rows(b: &mut Builder, weights: Value, rows: &[Value]) -> Value {
    let first_weight = b.lane(weights, 0);
    let mut sum = times_scalar(b, rows[0], first_weight);
    for (lane, &row) in (1..).zip(&rows[1..]) {
        let weight = b.lane(weights, lane);
        let term = times_scalar(b, row, weight);
        sum = b.binary(Binary::Add, sum, term);
    }
    sum
}

pub fn dot(b: &mut Builder, args: &[Value], _: Ty) -> Value {
    inner_product(b, args[0], args[1])
}

/// `dot2add`: the dot product of two `half2`, taken in 32 bits, plus a float.
pub fn dot2_add(b: &mut Builder, args: &[Value], _: Ty) -> Value {
    let left = b.convert(args[0], Scalar::F32);
    let right = b.convert(args[1], Scalar::F32);
    let product = inner_product(b, left, right);
    b.binary(Binary::Add, product, args[2])
}

/// `mul` of any two of a scalar, a vector and a matrix.
pub fn mul(b: &mut Builder, args: &[Value], ty: Ty) -> Value {
    let left = b.ty(args[0]);
    let right = b.ty(args[1]);
    if has_ops(left) && has_ops(right) && (left.is_matrix() || right.is_matrix()) {
        return b.emit(Op::Math(Math::MatrixMul), args, ty);
    }

    // Each row of the left operand gives one row or one lane of the result.
    let left_rows = rows(b, args[0]);
    let right_rows = rows(b, args[1]);
    let mut parts = Args::new();
    if left.shape() == Shape::Scalar {
        for &row in &right_rows {
            parts.push(times_scalar(b, row, args[0]));
        }
    } else {
        for &row in &left_rows {
            parts.push(match right.shape() {
                Shape::Scalar => times_scalar(b, row, args[1]),
                Shape::Vector(_) => inner_product(b, row, args[1]),
                Shape::Matrix(..) => weighted_rows(b, row, &right_rows),
            });
        }
    }
    if ty.is_matrix() {
        b.emit(Op::Construct, &parts, ty)
    } else {
        b.vector(&parts)
    }
}

pub fn transpose(b: &mut Builder, args: &[Value], ty: Ty) -> Value {
    if has_ops(ty) {
        return b.emit(Op::Math(Math::Transpose), args, ty);
    }
    let old_rows = rows(b, args[0]);
    let (new_row_count, _) = ty.shape().grid();
    let mut new_rows = Args::new();
    for column in 0..new_row_count {
        let entries: Args = old_rows.iter().map(|&row| b.lane(row, column)).collect();
        new_rows.push(b.vector(&entries));
    }
    b.emit(Op::Construct, &new_rows, ty)
}

pub fn determinant(b: &mut Builder, args: &[Value], ty: Ty) -> Value {
    let is_one_by_one = b.ty(args[0]).lanes() == 1;
    if is_one_by_one {
        b.extract(args[0], 0)
    } else {
        b.emit(Op::Math(Math::Determinant), args, ty)
    }
}

pub fn length(b: &mut Builder, args: &[Value], ty: Ty) -> Value {
    if b.ty(args[0]).is_long_vector() {
        let length_squared = inner_product(b, args[0], args[0]);
        return b.math(Math::Sqrt, &[length_squared]);
    }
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
    if ty.is_long_vector() {
        let length_squared = inner_product(b, args[0], args[0]);
        let scale = b.math(Math::Rsqrt, &[length_squared]);
        return times_scalar(b, args[0], scale);
    }
    vector_op(b, Math::Normalize, args, args.len(), ty)
}

pub fn reflect(b: &mut Builder, args: &[Value], ty: Ty) -> Value {
    if ty.is_long_vector() {
        let cosine = inner_product(b, args[0], args[1]);
        let twice_cosine = b.binary(Binary::Add, cosine, cosine);
        let step = times_scalar(b, args[1], twice_cosine);
        return b.binary(Binary::Sub, args[0], step);
    }
    vector_op(b, Math::Reflect, args, args.len(), ty)
}

pub fn refract(b: &mut Builder, args: &[Value], ty: Ty) -> Value {
    if ty.is_long_vector() {
        return refract_long_vector(b, args[0], args[1], args[2]);
    }
    // The third argument, the ratio of the indices of refraction, stays a scalar.
    let vector_count = 2;
    vector_op(b, Math::Refract, args, vector_count, ty)
}

/// ```text
/// cosine = dot(incident, normal)
/// k = 1 - eta * eta * (1 - cosine * cosine)
/// k >= 0 ? eta * incident - (eta * cosine + sqrt(k)) * normal : 0
/// ```
fn refract_long_vector(b: &mut Builder, incident: Value, normal: Value, eta: Value) -> Value {
    let one = b.int(b.ty(eta), 1);
    let cosine = inner_product(b, incident, normal);
    let cosine_squared = b.binary(Binary::Mul, cosine, cosine);
    let sine_squared = b.binary(Binary::Sub, one, cosine_squared);
    let eta_squared = b.binary(Binary::Mul, eta, eta);
    let refracted_sine_squared = b.binary(Binary::Mul, eta_squared, sine_squared);
    let k = b.binary(Binary::Sub, one, refracted_sine_squared);

    let root_of_k = b.math(Math::Sqrt, &[k]);
    let eta_cosine = b.binary(Binary::Mul, eta, cosine);
    let normal_scale = b.binary(Binary::Add, eta_cosine, root_of_k);
    let scaled_incident = times_scalar(b, incident, eta);
    let scaled_normal = times_scalar(b, normal, normal_scale);
    let refracted = b.binary(Binary::Sub, scaled_incident, scaled_normal);

    let ty = b.ty(incident);
    let zero = b.int(b.ty(eta), 0);
    let refracts = b.compare(Compare::Ge, k, zero);
    let refracts = b.splat(refracts, ty.lanes());
    let nothing = b.int(ty, 0);
    b.select(refracts, refracted, nothing)
}

/// Emits an op whose first `vector_count` operands must be vectors. If they are scalars, each `x`
/// becomes `float2(x, 0)`, and the result is the first lane.
fn vector_op(b: &mut Builder, op: Math, args: &[Value], vector_count: usize, ty: Ty) -> Value {
    if !ty.is_scalar() {
        return b.math(op, args);
    }
    let zero = b.int(ty, 0);
    let mut args = Args::from(args);
    for arg in &mut args[..vector_count] {
        *arg = b.vector(&[*arg, zero]);
    }
    let result = b.math(op, &args);
    b.lane(result, 0)
}

/// `faceforward(n, i, ng)` is `dot(i, ng) < 0 ? n : -n`.
pub fn face_forward(b: &mut Builder, args: &[Value], ty: Ty) -> Value {
    let facing = inner_product(b, args[1], args[2]);
    let zero = b.int(Ty::scalar(ty.element()), 0);
    let is_front = b.compare(Compare::Lt, facing, zero);
    let is_front = b.splat(is_front, ty.lanes());
    let flipped = b.math(Math::Neg, &[args[0]]);
    b.select(is_front, args[0], flipped)
}

/// `dst(a, b)` is Direct3D 9's distance vector, `(1, a.y * b.y, a.z, b.w)`.
pub fn dst(b: &mut Builder, args: &[Value], ty: Ty) -> Value {
    let left_y = b.lane(args[0], 1);
    let right_y = b.lane(args[1], 1);
    let lanes = [
        b.int(Ty::scalar(ty.element()), 1),
        b.binary(Binary::Mul, left_y, right_y),
        b.lane(args[0], 2),
        b.lane(args[1], 3),
    ];
    b.vector(&lanes)
}

/// `lit(n_dot_l, n_dot_h, m)` gives the ambient, diffuse and specular factors, and then 1.
pub fn lit(b: &mut Builder, args: &[Value], _: Ty) -> Value {
    let n_dot_l = args[0];
    let n_dot_h = args[1];
    let ty = b.ty(n_dot_l);
    let zero = b.int(ty, 0);
    let one = b.int(ty, 1);
    let is_unlit = b.compare(Compare::Lt, n_dot_l, zero);
    let is_turned_away = b.compare(Compare::Lt, n_dot_h, zero);
    let has_no_highlight = b.binary(Binary::Or, is_unlit, is_turned_away);
    let highlight = b.math(Math::Pow, &args[1..]);
    let diffuse = b.select(is_unlit, zero, n_dot_l);
    let specular = b.select(has_no_highlight, zero, highlight);
    b.vector(&[one, diffuse, specular, one])
}
