//! The typing rules of the [`Math`] ops, for the verifier.

use crate::ir::Math;
use crate::types::{Scalar, Shape, Ty};

/// The type of the op's result, or `None` if the op does not take operands of these types.
pub fn result_type(op: Math, args: &[Ty]) -> Option<Ty> {
    let &first = args.first()?;
    if !first.is_numeric() {
        return None;
    }
    let element = first.element();
    let scalar = Ty::scalar(element);

    match (op, first.shape(), &args[1..]) {
        (Math::Transpose, Shape::Matrix(rows, columns), []) => {
            Some(Ty::matrix(element, columns, rows))
        }
        (Math::Determinant, Shape::Matrix(rows, columns), [])
            if element.is_float() && rows == columns =>
        {
            Some(scalar)
        }
        (Math::MatrixMul, _, &[right]) => product_type(first, right),
        (Math::Refract, Shape::Vector(_), &[normal, ratio])
            if element.is_float() && normal == first && ratio == scalar =>
        {
            Some(first)
        }
        (Math::Transpose | Math::Determinant | Math::MatrixMul | Math::Refract, ..) => None,
        _ => uniform_result_type(op, args),
    }
}

/// Like [`result_type`], for an op whose operands all have one scalar or vector type.
fn uniform_result_type(op: Math, args: &[Ty]) -> Option<Ty> {
    let ty = args[0];
    let is_valid = (ty.is_scalar() || ty.is_vector())
        && args.len() == operand_count(op)
        && args.iter().all(|&arg| arg == ty)
        && accepts(op, ty);
    if !is_valid {
        return None;
    }

    use Math::*;
    let result = match op {
        IsNan | IsInf => ty.with_element(Scalar::Bool),
        CountBits | FirstBitLow | FirstBitHigh | F32ToF16 | DoubleLow | DoubleHigh => {
            ty.with_element(Scalar::U32)
        }
        F16ToF32 => ty.with_element(Scalar::F32),
        MakeDouble => ty.with_element(Scalar::F64),
        Any | All | Dot | Length => Ty::scalar(ty.element()),
        _ => ty,
    };
    Some(result)
}

fn operand_count(op: Math) -> usize {
    use Math::*;

    match op {
        Mad | Fma | Clamp | Lerp | SmoothStep | Refract => 3,
        Min | Max | Fmod | Pow | Atan2 | MakeDouble | Dot | Cross | Reflect | MatrixMul => 2,
        _ => 1,
    }
}

/// Whether the op takes operands of the scalar or vector type `ty`.
fn accepts(op: Math, ty: Ty) -> bool {
    use Math::*;

    let element = ty.element();
    match op {
        Neg | Min | Max | Mad | Clamp => element != Scalar::Bool,
        Not => !element.is_float(),
        Abs => element.is_float() || element.is_signed(),
        CountBits | FirstBitLow | FirstBitHigh | ReverseBits => element.is_integer(),
        F16ToF32 | MakeDouble => element == Scalar::U32,
        F32ToF16 => element == Scalar::F32,
        Fma | DoubleLow | DoubleHigh => element == Scalar::F64,
        Any | All => element == Scalar::Bool && ty.is_vector(),
        Dot => element.is_float() && ty.is_vector(),
        Length | Normalize | Reflect => element.is_float() && ty.is_short_vector(),
        Cross => element.is_float() && ty.lanes() == 3,
        _ => element.is_float(),
    }
}

/// The type of `mul(left, right)`, if the elements are floats and the inner dimensions agree.
fn product_type(left: Ty, right: Ty) -> Option<Ty> {
    let (element, right_shape) = right.as_numeric()?;
    if left.element() != element || !element.is_float() {
        return None;
    }

    let shape = match (left.shape(), right_shape) {
        (Shape::Vector(length), Shape::Matrix(rows, columns)) if length == rows => {
            Shape::Vector(columns)
        }
        (Shape::Matrix(rows, columns), Shape::Vector(length)) if columns == length => {
            Shape::Vector(rows)
        }
        (Shape::Matrix(rows, left_columns), Shape::Matrix(right_rows, columns))
            if left_columns == right_rows =>
        {
            Shape::Matrix(rows, columns)
        }
        _ => return None,
    };
    Some(Ty::numeric(element, shape))
}
