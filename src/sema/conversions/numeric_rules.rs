//! The rules among scalars, vectors and matrices: which shapes convert, and what two operands
//! combine to.
//!
//! A *splat* copies one scalar to every element, and a *truncation* drops the last elements, rows
//! or columns.

use crate::types::{Scalar, Shape};

/// Whether one shape converts to another: by a splat, by a truncation, or by taking the same number
/// of elements in order.
pub fn shape_converts(from: Shape, to: Shape) -> bool {
    if from.count() == 1 || to.count() == 1 {
        return true;
    }
    if let Shape::Matrix(rows, columns) = from
        && let Shape::Matrix(to_rows, to_columns) = to
    {
        return to_rows <= rows && to_columns <= columns;
    }

    if is_one_dimensional(from) && is_one_dimensional(to) {
        to.count() <= from.count()
    } else {
        to.count() == from.count()
    }
}

/// Whether the shape is a vector, or a matrix of one row or one column.
fn is_one_dimensional(shape: Shape) -> bool {
    let (rows, columns) = shape.grid();
    rows == 1 || columns == 1
}

/// Returns the shape that two operands are converted to. A splat is preferred to a truncation.
pub fn common_shape(left: Shape, right: Shape) -> Option<Shape> {
    let (larger, smaller) = if left.count() >= right.count() {
        (left, right)
    } else {
        (right, left)
    };

    if shape_converts(smaller, larger) {
        Some(larger)
    } else if shape_converts(larger, smaller) {
        Some(smaller)
    } else {
        None
    }
}

/// Returns the element type that two operands are converted to.
///
/// It is mostly the one of higher rank, in the order of [`Scalar`]'s variants. Unlike in C, nothing
/// is promoted to `int`, and unsigned wins at any width.
pub fn common_scalar(left: Scalar, right: Scalar) -> Scalar {
    if left == right {
        return left;
    }
    let low = left.min(right);
    let high = left.max(right);

    match (low, high) {
        // A literal gets its default type beside a type that it cannot adapt to.
        (Scalar::Bool, Scalar::LiteralInt) => Scalar::I32,
        (Scalar::LiteralInt, Scalar::LiteralFloat) => Scalar::LiteralFloat,
        (_, Scalar::LiteralFloat) => Scalar::F32,

        (_, Scalar::PackedI8 | Scalar::PackedU8) => Scalar::U32,
        // These two have no say in whether the result is signed.
        (Scalar::Bool | Scalar::LiteralInt, _) => high,
        // `Half` is a `half` that is stored in 32 bits. Only a literal or a `bool` adapts to it.
        (_, Scalar::Half) if !low.is_literal() => Scalar::F32,
        _ if high.is_float() => high,
        _ if low.has_min_precision_name() && high.has_min_precision_name() => high,
        _ => high.integer(low.is_signed() && high.is_signed()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use Scalar::*;

    #[test]
    fn operands_meet_in_the_wider_type_and_literals_adapt() {
        let rows = [
            (I32, U32, U32),
            (U32, I64, U64),
            (U16, I32, U32),
            (I16, LiteralInt, I16),
            (Bool, LiteralInt, I32),
            (U64, F16, F16),
            (I32, LiteralFloat, F32),
            (F16, LiteralFloat, F16),
            (MinF16, F32, F32),
            (MinI16, MinU16, MinU16),
            (MinI12, MinI16, MinI16),
            (MinF10, Half, F32),
            (NativeMinI12, NativeMinU16, NativeMinU16),
            (NativeMinU16, I16, U16),
        ];
        for (left, right, common) in rows {
            assert_eq!(common_scalar(left, right), common, "{left:?} and {right:?}");
            assert_eq!(common_scalar(right, left), common, "{right:?} and {left:?}");
        }
    }

    #[test]
    fn a_matrix_and_a_vector_convert_only_in_line_or_at_equal_size() {
        assert!(shape_converts(Shape::Matrix(2, 2), Shape::Vector(4)));
        assert!(shape_converts(Shape::Matrix(4, 1), Shape::Vector(3)));
        assert!(!shape_converts(Shape::Matrix(2, 2), Shape::Vector(3)));
        assert!(!shape_converts(Shape::Matrix(2, 3), Shape::Matrix(3, 2)));
    }
}
