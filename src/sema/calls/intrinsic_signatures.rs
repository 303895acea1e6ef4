//! Works out the parameter and result types that an intrinsic has in one call.
//!
//! An intrinsic is generic. Its row in the table of `crate::builtins` has a *slot* for each
//! parameter and for the result, which is a pattern over one element type `T` and one shape. A slot
//! whose `element` is `None` has the element type `T`.
//!
//! ```text
//! T lerp(T, T, T)       the row
//! lerp(a, b, 0.5)       a call with `float4 a` and `half3 b`
//! float3 lerp(float3, float3, float3)
//! ```
//!
//! 1. The element types of the arguments combine as an operator's operands do, here to `float`. The
//!    row may then convert that type, as `sin(1)` takes a `float`, or refuse it.
//! 2. The shapes of the arguments combine by splat and truncation, here to three components. `mul`
//!    has rules of its own.
//! 3. Each slot is filled in with that element type and that shape.
//! 4. The row fits if the arguments convert implicitly to the resulting parameters.

use smallvec::{SmallVec, smallvec};

use super::arguments::reject_truncation_to_scalar;
use super::mismatch::{CallMismatch, check_argument_count};
use super::{ParamType, ParamTypes};
use crate::builtins::signature::{Elements, Intrinsic, Passing, Shapes, Slot, SlotShape};
use crate::sema::conversions::{ConversionCost, LiteralRange, common_scalar, common_shape};
use crate::sema::expressions::ExprChecker;
use crate::sema::tree::{Direction, Expr};
use crate::target::LanguageVersion;
use crate::types::{Scalar, Shape, Ty};

/// The types that a row of the intrinsic table has in one call.
pub(super) struct IntrinsicSignature {
    pub params: ParamTypes,
    pub result: Ty,
    /// What it costs to convert the call's arguments to `params`.
    pub cost: ConversionCost,
}

/// The element type `T` of one call.
struct GenericElement {
    scalar: Scalar,
    /// Whether only literals gave `T`, and their values had no say in it.
    is_from_literals: bool,
}

/// The shapes of the operands and the result of `mul`.
struct ProductShapes {
    left: Shape,
    right: Shape,
    result: Shape,
}

impl ExprChecker<'_, '_, '_> {
    /// Returns the first of an intrinsic's rows that fits the arguments, with its signature.
    pub(super) fn first_fitting_row(
        &self,
        rows: &'static [Intrinsic],
        args: &[&Expr],
    ) -> Option<(&'static Intrinsic, IntrinsicSignature)> {
        for row in rows {
            if let Ok(signature) = self.intrinsic_signature(row, args) {
                return Some((row, signature));
            }
        }
        None
    }

    /// Returns the types that one row has for these arguments, or why the row does not fit.
    pub(super) fn intrinsic_signature(
        &self,
        row: &Intrinsic,
        args: &[&Expr],
    ) -> Result<IntrinsicSignature, CallMismatch> {
        check_argument_count(args.len(), row.params.len(), row.params.len())?;
        let arg_types = self.numeric_argument_types(args)?;
        let element = deduce_element(row, &arg_types, args)?;
        let (params, mut result) = fill_slots(row, element.scalar, &arg_types)?;

        let is_scalar = |slot: &Slot| slot.shape == SlotShape::Fixed(Shape::Scalar);
        reject_truncation_to_scalar(row.params.iter().map(is_scalar), &params, args)?;

        // Before HLSL 202x, a result of type `T` that comes from literals alone still adapts to its
        // context. So with `half h`, `h * sqrt(2.0)` stays `half`, as `h * 1.4` does.
        let has_generic_result = row.result.is_some_and(|slot| slot.element.is_none());
        if element.is_from_literals
            && has_generic_result
            && !self.cx.is_at_least(LanguageVersion::V202x)
        {
            match element.scalar {
                Scalar::F32 => result = result.with_element(Scalar::LiteralFloat),
                Scalar::I32 => result = result.with_element(Scalar::LiteralInt),
                _ => {}
            }
        }

        let cost = self.cx.model.argument_cost(params.iter().copied(), args)?;
        Ok(IntrinsicSignature {
            params,
            result,
            cost,
        })
    }

    /// Returns the type of each argument as a scalar, a vector or a matrix. An unscoped enum counts
    /// as its integer type.
    fn numeric_argument_types(&self, args: &[&Expr]) -> Result<SmallVec<[Ty; 4]>, CallMismatch> {
        let mut types = SmallVec::new();
        for (index, arg) in args.iter().enumerate() {
            let Some(ty) = self.cx.model.as_numeric_type(arg.ty) else {
                let number = index + 1;
                let type_name = self.cx.model.type_name(arg.ty);
                let reason = format!("argument {number} is `{type_name}`, which is not a number");
                return Err(CallMismatch::Other(reason));
            };
            types.push(ty);
        }
        Ok(types)
    }
}

/// Deduces `T` from the arguments of the `in` slots that have that element type. For an atomic, the
/// destination alone decides.
fn deduce_element(
    row: &Intrinsic,
    arg_types: &[Ty],
    args: &[&Expr],
) -> Result<GenericElement, CallMismatch> {
    let deciding = match row.params.first() {
        Some(first) if first.passing == Passing::Destination => Passing::Destination,
        _ => Passing::In,
    };
    let elements = std::iter::zip(row.params, arg_types)
        .filter(|(slot, _)| slot.element.is_none() && slot.passing == deciding)
        .map(|(_, ty)| ty.element());

    // If no argument decides `T`, it is `float`.
    let Some(combined) = elements.reduce(common_scalar) else {
        return Ok(GenericElement {
            scalar: Scalar::F32,
            is_from_literals: false,
        });
    };

    if combined == Scalar::LiteralInt
        && let Some(scalar) = element_from_literal_values(row.elements, LiteralRange::of(args))
    {
        return Ok(GenericElement {
            scalar,
            is_from_literals: false,
        });
    }

    let Some(scalar) = row.elements.admit(combined) else {
        let allowed = row.elements.description();
        let reason = format!("it takes {allowed}, not `{}`", combined.name());
        return Err(CallMismatch::Other(reason));
    };
    Ok(GenericElement {
        scalar,
        is_from_literals: combined.is_literal(),
    })
}

/// Returns `T` for a call in which integer literals alone decide it, by the `range` of their
/// values. It returns `None` where the literals should just have their default type.
fn element_from_literal_values(allowed: Elements, range: LiteralRange) -> Option<Scalar> {
    let narrowest = range.narrowest_type();
    let scalar = match allowed {
        // The functions on bits see a literal as unsigned, so `reversebits(1)` is positive.
        Elements::Integers | Elements::Unsigned => narrowest.integer(range.has_negatives()),
        Elements::Any | Elements::Numbers if narrowest != Scalar::I32 => narrowest,
        _ => return None,
    };
    if allowed.admit(scalar) != Some(scalar) {
        return None;
    }
    Some(scalar)
}

/// Returns the parameters and the result type of a row whose `T` is `element`. The shapes come from
/// the arguments.
fn fill_slots(
    row: &Intrinsic,
    element: Scalar,
    arg_types: &[Ty],
) -> Result<(ParamTypes, Ty), CallMismatch> {
    if row.shapes == Shapes::Product {
        let shapes = product_shapes(arg_types[0].shape(), arg_types[1].shape());
        let left = ParamType::input(Ty::numeric(element, shapes.left));
        let right = ParamType::input(Ty::numeric(element, shapes.right));
        return Ok((smallvec![left, right], Ty::numeric(element, shapes.result)));
    }

    let shape = restrict_shape(row.shapes, combine_argument_shapes(row, arg_types)?)?;
    let mut params = ParamTypes::new();
    for slot in row.params {
        let direction = match slot.passing {
            Passing::In | Passing::Constant => Direction::In,
            Passing::Out => Direction::Out,
            Passing::Destination => Direction::InOut,
        };
        params.push(ParamType::new(direction, slot.instantiate(element, shape)));
    }
    let result = match row.result {
        Some(slot) => slot.instantiate(element, shape),
        None => Ty::VOID,
    };
    Ok((params, result))
}

/// Returns the common shape of the arguments of the `in` slots that have no fixed shape.
fn combine_argument_shapes(row: &Intrinsic, arg_types: &[Ty]) -> Result<Shape, CallMismatch> {
    let mut shapes = std::iter::zip(row.params, arg_types)
        .filter(|(slot, _)| slot.shape == SlotShape::Deduced && slot.passing == Passing::In)
        .map(|(_, ty)| ty.shape());

    let mut combined = shapes.next().unwrap_or(Shape::Scalar);
    for shape in shapes {
        let Some(common) = common_argument_shape(combined, shape) else {
            let reason = "the arguments' shapes do not fit each other";
            return Err(CallMismatch::Other(reason.into()));
        };
        combined = common;
    }
    Ok(combined)
}

/// Returns the shape that two arguments both convert to. Unlike an operator, an intrinsic truncates
/// two matrices to the rows and the columns that both have.
fn common_argument_shape(left: Shape, right: Shape) -> Option<Shape> {
    if let Shape::Matrix(left_rows, left_columns) = left
        && let Shape::Matrix(right_rows, right_columns) = right
        && left.count() > 1
        && right.count() > 1
    {
        let rows = left_rows.min(right_rows);
        let columns = left_columns.min(right_columns);
        return Some(Shape::Matrix(rows, columns));
    }
    common_shape(left, right)
}

/// Converts the arguments' common shape to one of the shapes that a row allows.
fn restrict_shape(allowed: Shapes, shape: Shape) -> Result<Shape, CallMismatch> {
    let refuse = |reason: &str| Err(CallMismatch::Other(reason.into()));
    match (allowed, shape) {
        (Shapes::Vectors, Shape::Matrix(1, length) | Shape::Matrix(length, 1)) => {
            Ok(Shape::Vector(length))
        }
        (Shapes::Vectors, Shape::Matrix(..)) => refuse("it takes vectors, not matrices"),

        (Shapes::Pairs, Shape::Vector(2 | 4)) => Ok(shape),
        (Shapes::Pairs, _) => refuse("it takes vectors of two lanes or four"),

        (Shapes::Matrices | Shapes::Squares, Shape::Scalar) => Ok(Shape::Matrix(1, 1)),
        (Shapes::Matrices | Shapes::Squares, Shape::Vector(_)) => refuse("it takes a matrix"),
        (Shapes::Squares, Shape::Matrix(rows, columns)) => {
            let side = rows.min(columns);
            Ok(Shape::Matrix(side, side))
        }
        _ => Ok(shape),
    }
}

/// Returns the shapes of `mul` for arguments of these shapes. The left operand needs as many
/// columns as the right one has rows, so where they differ the longer is truncated.
fn product_shapes(left: Shape, right: Shape) -> ProductShapes {
    use Shape::{Matrix, Scalar, Vector};
    let shapes = |left, right, result| ProductShapes {
        left,
        right,
        result,
    };

    match (left, right) {
        // A scalar scales the other operand.
        (Scalar, other) => shapes(Scalar, other, other),
        (other, Scalar) => shapes(other, Scalar, other),

        // Two vectors give their dot product. A vector of one component is splatted.
        (Vector(1), Vector(length)) | (Vector(length), Vector(1)) => {
            shapes(Vector(length), Vector(length), Scalar)
        }
        (Vector(left_length), Vector(right_length)) => {
            let inner = left_length.min(right_length);
            shapes(Vector(inner), Vector(inner), Scalar)
        }

        // A vector is a row on the left of a matrix, and a column on the right.
        (Vector(length), Matrix(rows, columns)) => {
            let inner = length.min(rows);
            shapes(Vector(inner), Matrix(inner, columns), Vector(columns))
        }
        (Matrix(rows, columns), Vector(length)) => {
            let inner = columns.min(length);
            shapes(Matrix(rows, inner), Vector(inner), Vector(rows))
        }
        (Matrix(rows, left_columns), Matrix(right_rows, columns)) => {
            let inner = left_columns.min(right_rows);
            shapes(
                Matrix(rows, inner),
                Matrix(inner, columns),
                Matrix(rows, columns),
            )
        }
    }
}
