//! Computes HLSL's operators, intrinsics and casts on values, for the interpreter.
//!
//! A value is the list of its *leaves*, which are its scalars in order, with matrices row by row.
//! An operation that has no single correct result gives [`Undefined`].

use super::scalar::{Defined, FLOAT_ONE, Number, Scalar, Undefined};
use super::tree::{BinaryOp, UnaryOp};
use super::types::{Shape, Type, Value};

/// A value together with its type.
pub struct Operand<'a> {
    pub ty: &'a Type,
    pub value: Value,
}

impl Operand<'_> {
    /// Returns one lane, converted to the type `to`. A scalar has the same value in every lane.
    fn lane_as(&self, lane: usize, to: Scalar) -> Defined<Number> {
        let number = self.value[lane % self.value.len()];
        self.ty.scalar().convert(number, to)
    }
}

/// Applies a binary operator lane by lane, in the common type of the operands.
pub fn binary(operator: BinaryOp, left: &Operand, right: &Operand) -> Defined<Value> {
    let common = left.ty.scalar().common_type(right.ty.scalar());
    let mut result = Vec::new();
    for lane in 0..left.value.len().max(right.value.len()) {
        let a = left.lane_as(lane, common)?;
        let b = right.lane_as(lane, common)?;
        result.push(scalar_binary(operator, common, a, b)?);
    }
    Ok(result)
}

/// Applies a binary operator to two numbers of the type `scalar`.
fn scalar_binary(operator: BinaryOp, scalar: Scalar, a: Number, b: Number) -> Defined<Number> {
    // HLSL takes a shift count modulo the width of the type.
    let shift_count = b & (8 * scalar.size() as Number - 1);

    match operator {
        BinaryOp::Add => scalar.fit(a + b),
        BinaryOp::Subtract => scalar.fit(a - b),
        // The product of two fixed-point floats has the factor `FLOAT_ONE` twice.
        BinaryOp::Multiply => scalar.fit(exact_quotient(a.wrapping_mul(b), scalar.one())?),
        BinaryOp::Divide if scalar.is_float() => scalar.fit(exact_quotient(a * FLOAT_ONE, b)?),
        BinaryOp::Divide => scalar.fit(a.checked_div(b).ok_or(Undefined)?),
        BinaryOp::Remainder if scalar.is_float() => scalar.fit(a.checked_rem(b).ok_or(Undefined)?),
        // An integer remainder is undefined wherever the quotient is.
        BinaryOp::Remainder => scalar.fit(a - b * scalar_binary(BinaryOp::Divide, scalar, a, b)?),
        BinaryOp::BitAnd => scalar.fit(a & b),
        BinaryOp::BitOr => scalar.fit(a | b),
        BinaryOp::BitXor => scalar.fit(a ^ b),
        BinaryOp::ShiftLeft => Ok(scalar.wrap(a << shift_count)),
        BinaryOp::ShiftRight => scalar.fit(a >> shift_count),
        BinaryOp::Min => scalar.fit(a.min(b)),
        BinaryOp::Max => scalar.fit(a.max(b)),
        BinaryOp::Equal => Ok(Number::from(a == b)),
        BinaryOp::NotEqual => Ok(Number::from(a != b)),
        BinaryOp::Less => Ok(Number::from(a < b)),
        BinaryOp::LessOrEqual => Ok(Number::from(a <= b)),
        BinaryOp::Greater => Ok(Number::from(a > b)),
        BinaryOp::GreaterOrEqual => Ok(Number::from(a >= b)),
    }
}

/// Divides, provided that the quotient needs no rounding.
fn exact_quotient(dividend: Number, divisor: Number) -> Defined<Number> {
    if divisor == 0 || dividend % divisor != 0 {
        return Err(Undefined);
    }
    Ok(dividend / divisor)
}

pub fn unary(operator: UnaryOp, operand: &Operand) -> Defined<Value> {
    let scalar = operand.ty.scalar();
    let value = &operand.value;
    let for_each_lane = |function: fn(Number) -> Number| {
        let results = value.iter().map(|&lane| scalar.fit(function(lane)));
        results.collect()
    };

    match operator {
        UnaryOp::Negate => for_each_lane(|lane| -lane),
        UnaryOp::Complement => for_each_lane(|lane| !lane),
        UnaryOp::Not => for_each_lane(|lane| Number::from(lane == 0)),
        UnaryOp::Abs => for_each_lane(Number::abs),
        UnaryOp::Floor => for_each_lane(|lane| lane - lane.rem_euclid(FLOAT_ONE)),
        UnaryOp::Any => Ok(vec![Number::from(value.iter().any(|&lane| lane != 0))]),
        UnaryOp::All => Ok(vec![Number::from(value.iter().all(|&lane| lane != 0))]),
        UnaryOp::Transpose => Ok(transpose(operand)),
    }
}

fn transpose(matrix: &Operand) -> Value {
    let Shape::Matrix(rows, columns) = matrix.ty.shape() else {
        unreachable!("only matrices are transposed");
    };
    let mut result = Vec::new();
    for column in 0..columns {
        for row in 0..rows {
            result.push(matrix.value[row * columns + column]);
        }
    }
    result
}

/// Computes `mul` or `dot`. A vector counts as a row on the left, and as a column on the right.
pub fn matrix_product(left: &Operand, right: &Operand) -> Defined<Value> {
    let scalar = left.ty.scalar();
    let inner = match left.ty.shape() {
        Shape::Matrix(_, columns) => columns,
        _ => left.value.len(),
    };
    let rows = left.value.len() / inner;
    let columns = right.value.len() / inner;

    let mut result = Vec::new();
    for row in 0..rows {
        for column in 0..columns {
            let mut terms = Vec::new();
            for index in 0..inner {
                let a = left.value[row * inner + index];
                let b = right.value[index * columns + column];
                terms.push(scalar_binary(BinaryOp::Multiply, scalar, a, b)?);
            }
            // The terms may be added in any order, so every partial sum must fit.
            scalar.fit(terms.iter().map(|term| term.abs()).sum())?;
            result.push(scalar.fit(terms.iter().sum())?);
        }
    }
    Ok(result)
}

/// Makes a value of the type `to` by converting numbers, each given with its own type, to its
/// leaves in order. Any numbers that are left over are dropped.
pub fn convert_leaves(
    numbers: impl IntoIterator<Item = (Scalar, Number)>,
    to: &Type,
) -> Defined<Value> {
    let mut result = Vec::new();
    for ((from, number), leaf) in numbers.into_iter().zip(to.leaves()) {
        result.push(from.convert(number, leaf)?);
    }
    Ok(to.truncate_bit_fields(result))
}

/// Casts a value. A scalar fills whole words of bit-fields, and is read from a whole word. Any
/// other cast goes leaf by leaf.
pub fn cast(value: &[Number], from: &Type, to: &Type) -> Defined<Value> {
    if to.is_scalar() {
        return convert_leaves(from.words(value), to);
    }

    if from.is_scalar() {
        let mut result = Vec::new();
        for (leaf, field) in to.leaves().into_iter().zip(to.bit_fields()) {
            let word = from.scalar().convert(value[0], leaf)?;
            result.push(match field {
                Some(field) => word >> field.offset,
                None => word,
            });
        }
        return Ok(to.truncate_bit_fields(result));
    }

    let leaves = from.leaves();
    let sources = from
        .cast_sources(to)
        .expect("the generator checked the cast");
    convert_leaves(sources.iter().map(|&leaf| (leaves[leaf], value[leaf])), to)
}
