//! Works out the parameter and result types that a row of the intrinsic table has for given
//! arguments.

use super::mismatch::CallMismatch;
use super::{CallSite, ParamTypes};
use crate::builtins::signature::{Elements, Form, Intrinsic, Passing, Shapes, Slot};
use crate::sema::conversions::{ConversionCost, LiteralRange, common_scalar, common_shape};
use crate::sema::expressions::ExprChecker;
use crate::sema::tree::{Direction, Expr};
use crate::target::LanguageVersion;
use crate::types::{Scalar, Shape, Ty};

/// The types that a row of the intrinsic table has in one call.
pub struct IntrinsicSignature {
    pub params: ParamTypes,
    pub result: Ty,
    /// What it costs to convert the call's arguments to `params`.
    cost: ConversionCost,
}

/// The shapes of `mul`'s operands and result. Where the inner sizes differ, the longer is cut.
fn product_shapes(left: Shape, right: Shape) -> [Shape; 3] {
    use Shape::{Matrix, Scalar, Vector};
    match (left, right) {
        (Scalar, other) => [Scalar, other, other],
        (other, Scalar) => [other, Scalar, other],
        (Vector(1), Vector(length)) | (Vector(length), Vector(1)) => {
            [Vector(length), Vector(length), Scalar]
        }
        (Vector(a), Vector(b)) => [Vector(a.min(b)), Vector(a.min(b)), Scalar],
        (Vector(a), Matrix(b, columns)) => {
            [Vector(a.min(b)), Matrix(a.min(b), columns), Vector(columns)]
        }
        (Matrix(rows, a), Vector(b)) => [Matrix(rows, a.min(b)), Vector(a.min(b)), Vector(rows)],
        (Matrix(rows, a), Matrix(b, columns)) => [
            Matrix(rows, a.min(b)),
            Matrix(a.min(b), columns),
            Matrix(rows, columns),
        ],
    }
}

/// Unlike an operator, an intrinsic cuts two matrices to the rows and the columns that both have.
fn meet(left: Shape, right: Shape) -> Option<Shape> {
    match (left, right) {
        (Shape::Matrix(a, b), Shape::Matrix(c, d)) if left.count() > 1 && right.count() > 1 => {
            Some(Shape::Matrix(a.min(c), b.min(d)))
        }
        _ => common_shape(left, right),
    }
}

fn settle_shape(row: &Intrinsic, given: &[(Slot, Ty)]) -> Result<Shape, CallMismatch> {
    let mut shapes = given
        .iter()
        .filter(|(slot, _)| slot.form == Form::Settled && slot.passing == Passing::In)
        .map(|(_, ty)| ty.shape());
    let first = shapes.next().unwrap_or(Shape::Scalar);
    let shape = shapes
        .try_fold(first, meet)
        .ok_or_else(|| CallMismatch::Other("the arguments' shapes do not fit each other".into()))?;
    match (row.shapes, shape) {
        (Shapes::Vectors, Shape::Matrix(rows, columns)) if rows == 1 || columns == 1 => {
            Ok(Shape::Vector(shape.count()))
        }
        (Shapes::Vectors, Shape::Matrix(..)) => {
            Err(CallMismatch::Other("it takes vectors, not matrices".into()))
        }
        (Shapes::Pairs, _) if !matches!(shape, Shape::Vector(2 | 4)) => Err(CallMismatch::Other(
            "it takes vectors of two lanes or four".into(),
        )),
        (Shapes::Matrices | Shapes::Squares, Shape::Scalar) => Ok(Shape::Matrix(1, 1)),
        (Shapes::Matrices | Shapes::Squares, Shape::Vector(_)) => {
            Err(CallMismatch::Other("it takes a matrix".into()))
        }
        (Shapes::Squares, Shape::Matrix(rows, columns)) => {
            Ok(Shape::Matrix(rows.min(columns), rows.min(columns)))
        }
        _ => Ok(shape),
    }
}

/// `T`, and whether only literals gave it.
fn settle_element(
    row: &Intrinsic,
    given: &[(Slot, Ty)],
    args: &[&Expr],
) -> Result<(Scalar, bool), CallMismatch> {
    let deciding = if row
        .params
        .first()
        .is_some_and(|slot| slot.passing == Passing::Place)
    {
        Passing::Place
    } else {
        Passing::In
    };
    let elements = given
        .iter()
        .filter(|(slot, _)| slot.element.is_none() && slot.passing == deciding)
        .map(|(_, ty)| ty.element());
    let Some(combined) = elements.reduce(common_scalar) else {
        return Ok((Scalar::F32, false));
    };
    let refusal = || {
        CallMismatch::Other(format!(
            "it takes {}, not `{}`",
            row.elements.description(),
            combined.name()
        ))
    };
    if combined == Scalar::LiteralInt
        && let Some(by_value) = literal_element(row.elements, LiteralRange::of(args))
    {
        return Ok((by_value, false));
    }
    Ok((
        row.elements.admit(combined).ok_or_else(refusal)?,
        combined.is_literal(),
    ))
}

/// `T` where integer literals alone decide it, unless it is the `int` that they have by default.
fn literal_element(elements: Elements, range: LiteralRange) -> Option<Scalar> {
    let narrowest = range.narrowest_type();
    match elements {
        // The functions on bits see a literal as unsigned, so `reversebits(1)` is positive.
        Elements::Integers | Elements::Unsigned => Some(narrowest.integer(range.has_negatives())),
        Elements::Any | Elements::Numbers => {
            Some(narrowest).filter(|&scalar| scalar != Scalar::I32)
        }
        _ => None,
    }
    .filter(|&scalar| elements.admit(scalar) == Some(scalar))
}

impl ExprChecker<'_, '_, '_> {
    /// Returns the types that one row of the intrinsic table has for these arguments, or why the
    /// row does not fit.
    pub(super) fn intrinsic_signature(
        &self,
        row: &Intrinsic,
        args: &[&Expr],
    ) -> Result<IntrinsicSignature, CallMismatch> {
        if args.len() != row.params.len() {
            return Err(CallMismatch::Count {
                least: row.params.len(),
                most: row.params.len(),
            });
        }
        let mut given = smallvec::SmallVec::<[(Slot, Ty); 4]>::new();
        for (index, (&slot, arg)) in row.params.iter().zip(args).enumerate() {
            let not_a_number = || {
                CallMismatch::Other(format!(
                    "argument {} is `{}`, which is not a number",
                    index + 1,
                    self.cx.model.type_name(arg.ty)
                ))
            };
            given.push((
                slot,
                self.cx
                    .model
                    .as_numeric_type(arg.ty)
                    .ok_or_else(not_a_number)?,
            ));
        }
        let (element, is_literal) = settle_element(row, &given, args)?;
        let (params, mut result): (ParamTypes, Ty) = if row.shapes == Shapes::Product {
            let [left, right, result] = product_shapes(given[0].1.shape(), given[1].1.shape())
                .map(|shape| Ty::numeric(element, shape));
            (
                [(left, Direction::In), (right, Direction::In)]
                    .into_iter()
                    .collect(),
                result,
            )
        } else {
            let shape = settle_shape(row, &given)?;
            let param = |slot: &Slot| {
                (
                    slot.instantiate(element, shape),
                    [
                        Direction::In,
                        Direction::In,
                        Direction::Out,
                        Direction::InOut,
                    ][slot.passing as usize],
                )
            };
            (
                row.params.iter().map(param).collect(),
                row.result
                    .map_or(Ty::VOID, |slot| slot.instantiate(element, shape)),
            )
        };
        self.cx.model.reject_truncation_to_scalar(
            row.params
                .iter()
                .map(|slot| slot.form == Form::Fixed(Shape::Scalar)),
            &params,
            args,
        )?;
        // `h * sqrt(2.0)` stays `half`, as `h * 1.4` does.
        if is_literal
            && row.result.is_some_and(|slot| slot.element.is_none())
            && !self.cx.is_at_least(LanguageVersion::V202x)
        {
            match element {
                Scalar::F32 => result = result.with_element(Scalar::LiteralFloat),
                Scalar::I32 => result = result.with_element(Scalar::LiteralInt),
                _ => {}
            }
        }
        Ok(IntrinsicSignature {
            cost: self.cx.model.argument_cost(params.iter().copied(), args)?,
            params,
            result,
        })
    }

    /// Returns the cost of the first row that fits the call, if one does.
    pub(super) fn intrinsic_cost(
        &self,
        rows: &[Intrinsic],
        site: CallSite,
    ) -> Option<ConversionCost> {
        rows.iter()
            .find_map(|row| self.intrinsic_signature(row, site.args).ok())
            .map(|signature| signature.cost)
    }
}
