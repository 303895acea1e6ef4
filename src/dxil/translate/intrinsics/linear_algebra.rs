//! Translates the math functions of whole float vectors and matrices into scalar arithmetic.
//!
//! DXIL has an op only for the dot product. A matrix comes as the scalars of its rows, in order.
//! The functions that are built on `dot` also take a native vector in place of a vector's scalars.
//!
//! ```text
//! normalize(v)        %0 = dx.op.dot2(%v.x, %v.y, %v.x, %v.y)
//!                     %1 = dx.op.unary(Rsqrt, %0)
//!                     %x = fmul %v.x, %1
//!                     %y = fmul %v.y, %1
//!
//! mul(m, v).x         %0 = fmul %m._11, %v.x
//!                     %x = dx.op.tertiary(FMad, %m._12, %v.y, %0)
//! ```

use super::math::{float_function, multiply_add, subtract_product};
use crate::dxil::builder::{Builder, Lanes};
use crate::dxil::llvm::BinaryOp::{Add, Mul, Sub};
use crate::dxil::llvm::types::F64;
use crate::dxil::llvm::{Predicate, Value};
use crate::dxil::ops::Op;
use crate::dxil::translate::ScalarizedOperand;
use crate::ir::Math;

/// Returns the dot product of two vectors.
pub fn dot(b: &mut Builder, left: &[Value], right: &[Value]) -> Value {
    // The validator rejects `undef` as an operand of a call, so an unset component becomes zero.
    // `sum_of_products` needs no such care, because `Builder::binary` handles `undef` itself.
    let components = left.iter().chain(right);
    let arguments: Vec<Value> = components.map(|&value| b.undef_to_zero(value)).collect();

    if b.is_native_vector(left[0]) {
        let ty = b.ty(left[0]);
        return b.call_op(Op::FDot, ty, b.module.types.element(ty), &arguments);
    }

    // There is no op for one component or for doubles, so those become a sum of products. So does a
    // dot product with a factor of zero, whose term can then fold away, unless it is `precise`.
    let is_zero = |&value: &Value| b.module.as_const_float(value) == Some(0.0);
    let has_term_to_fold = !b.precise && arguments.iter().any(is_zero);
    if left.len() == 1 || b.ty(left[0]) == F64 || has_term_to_fold {
        return sum_of_products(b, left.iter().copied().zip(right.iter().copied()));
    }

    let op = match left.len() {
        2 => Op::Dot2,
        3 => Op::Dot3,
        4 => Op::Dot4,
        _ => unreachable!("a vector has at most four components"),
    };
    b.call_op_same_type(op, &arguments)
}

/// Multiplies each pair of factors, and adds up the products from the first to the last.
fn sum_of_products(b: &mut Builder, mut factors: impl Iterator<Item = (Value, Value)>) -> Value {
    let (x, y) = factors.next().expect("a vector has a component");
    let mut sum = b.binary(Mul, x, y);
    for (x, y) in factors {
        sum = multiply_add(b, x, y, sum);
    }
    sum
}

/// Returns `sqrt(dot(vector, vector))`.
pub fn length(b: &mut Builder, vector: &[Value]) -> Value {
    let length_squared = dot(b, vector, vector);
    float_function(b, Math::Sqrt, length_squared)
}

/// Returns `vector * rsqrt(dot(vector, vector))`.
pub fn normalize(b: &mut Builder, vector: &[Value]) -> Lanes {
    let length_squared = dot(b, vector, vector);
    let scale = float_function(b, Math::Rsqrt, length_squared);
    vector
        .iter()
        .map(|&component| b.binary(Mul, component, scale))
        .collect()
}

/// Returns `left.yzx * right.zxy - left.zxy * right.yzx`.
pub fn cross(b: &mut Builder, left: &[Value], right: &[Value]) -> Lanes {
    let mut result = Lanes::new();
    for (i, j) in [(1, 2), (2, 0), (0, 1)] {
        let product = b.binary(Mul, left[i], right[j]);
        result.push(subtract_product(b, product, left[j], right[i]));
    }
    result
}

/// Returns `incident - 2 * dot(incident, normal) * normal`.
pub fn reflect(b: &mut Builder, incident: &[Value], normal: &[Value]) -> Lanes {
    let cosine = dot(b, incident, normal);
    let scale = b.binary_float_imm(Mul, cosine, 2.0);

    let mut result = Lanes::new();
    for (&incident, &normal) in incident.iter().zip(normal) {
        result.push(subtract_product(b, incident, scale, normal));
    }
    result
}

/// Returns the direction of a refracted ray, or zero for total internal reflection:
///
/// ```text
/// cosine = dot(incident, normal)
/// k = 1 - eta * eta * (1 - cosine * cosine)
/// k >= 0 ? eta * incident - (eta * cosine + sqrt(k)) * normal : 0
/// ```
pub fn refract(b: &mut Builder, incident: &[Value], normal: &[Value], eta: Value) -> Lanes {
    let cosine = dot(b, incident, normal);
    let zero = b.module.const_float(b.ty(eta), 0.0);
    let one = b.module.const_float(b.ty(eta), 1.0);

    let sine_squared = subtract_product(b, one, cosine, cosine);
    let eta_squared = b.binary(Mul, eta, eta);
    let k = subtract_product(b, one, eta_squared, sine_squared);
    let refracts = b.compare(Predicate::Oge, k, zero);

    let root_of_k = float_function(b, Math::Sqrt, k);
    let eta_cosine = b.binary(Mul, eta, cosine);
    let normal_scale = b.binary(Add, eta_cosine, root_of_k);

    let mut result = Lanes::new();
    for (&incident, &normal) in incident.iter().zip(normal) {
        let scaled_incident = b.binary(Mul, eta, incident);
        let refracted = subtract_product(b, scaled_incident, normal_scale, normal);
        result.push(b.select(refracts, refracted, zero));
    }
    result
}

/// Returns the matrix product. A vector is one row on the left, and one column on the right.
pub fn multiply(b: &mut Builder, left: &ScalarizedOperand, right: &ScalarizedOperand) -> Lanes {
    let (_, left_columns) = left.ty.shape().grid();
    let left_columns = usize::from(left_columns);
    let right_columns = right.lanes.len() / left_columns;

    let mut product = Lanes::new();
    for left_row in left.lanes.chunks(left_columns) {
        for column in 0..right_columns {
            let right_column = right.lanes[column..].iter().step_by(right_columns);
            let factors = left_row.iter().copied().zip(right_column.copied());
            product.push(sum_of_products(b, factors));
        }
    }
    product
}

/// Returns the scalars of a matrix column by column, which takes no instructions.
pub fn transpose(matrix: &ScalarizedOperand) -> Lanes {
    let (rows, columns) = matrix.ty.shape().grid();
    let mut transposed = Lanes::new();
    for column in 0..columns {
        for row in 0..rows {
            transposed.push(matrix.lanes[usize::from(row * columns + column)]);
        }
    }
    transposed
}

/// Returns the determinant of a square matrix, by Laplace expansion.
pub fn determinant(b: &mut Builder, matrix: &[Value]) -> Value {
    let size = matrix.len().isqrt();
    let all_columns = &[0, 1, 2, 3][..size];
    minor(b, matrix, size, all_columns)
}

/// Returns the determinant of a submatrix, which has these `columns` and as many of the last rows.
/// The expansion is along the submatrix's first row.
fn minor(b: &mut Builder, matrix: &[Value], size: usize, columns: &[usize]) -> Value {
    let first_row = &matrix[(size - columns.len()) * size..];
    if let [only] = *columns {
        return first_row[only];
    }

    let mut sum = None;
    for (position, &column) in columns.iter().enumerate() {
        let mut other_columns = columns.to_vec();
        other_columns.remove(position);
        let smaller_minor = minor(b, matrix, size, &other_columns);
        let term = b.binary(Mul, first_row[column], smaller_minor);

        // The signs of the terms alternate.
        sum = Some(match sum {
            None => term,
            Some(sum) if position % 2 == 1 => b.binary(Sub, sum, term),
            Some(sum) => b.binary(Add, sum, term),
        });
    }
    sum.expect("a matrix has a column")
}
