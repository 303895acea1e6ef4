//! The rules among numeric types: which convert, what two operands combine to, and what a
//! conversion costs an overload.

use crate::types::{Scalar, Shape, Ty};

/// Whether one shape becomes another, by a splat, a truncation, or a reading in order.
pub fn shape_converts(from: Shape, to: Shape) -> bool {
    let is_line = |shape: Shape| shape.grid().0 == 1 || shape.grid().1 == 1;
    match (from, to) {
        _ if from.count() == 1 || to.count() == 1 => true,
        (Shape::Matrix(rows, columns), Shape::Matrix(to_rows, to_columns)) => {
            to_rows <= rows && to_columns <= columns
        }
        _ if is_line(from) && is_line(to) => to.count() <= from.count(),
        _ => to.count() == from.count(),
    }
}

/// The shape that two operands meet in. A splat is better than a truncation.
pub fn common_shape(left: Shape, right: Shape) -> Option<Shape> {
    let (larger, smaller) = if left.count() >= right.count() {
        (left, right)
    } else {
        (right, left)
    };
    let by_splat = shape_converts(smaller, larger).then_some(larger);
    by_splat.or_else(|| shape_converts(larger, smaller).then_some(smaller))
}

/// The element that two operands meet in. Unlike in C, nothing is promoted to `int`, and unsigned
/// wins at any width.
pub fn common_scalar(left: Scalar, right: Scalar) -> Scalar {
    let (low, high) = (left.min(right), left.max(right));
    match (low, high) {
        _ if low == high => high,
        (Scalar::Bool, Scalar::LiteralInt) => Scalar::I32,
        (Scalar::LiteralInt, Scalar::LiteralFloat) => high,
        (_, Scalar::LiteralFloat) => Scalar::F32,
        (_, Scalar::PackedI8 | Scalar::PackedU8) => Scalar::U32,
        (Scalar::Bool | Scalar::LiteralInt, _) => high,
        (Scalar::MinF16 | Scalar::F16, Scalar::Half) => Scalar::F32,
        _ if high.is_float() => high,
        _ => high.integer(low.is_signed() && high.is_signed()),
    }
}

fn is_promotion(from: Scalar, to: Scalar) -> bool {
    let both = |class: fn(Scalar) -> bool| {
        class(from) && class(to) && !from.is_literal() && !to.is_literal()
    };
    let keeps_sign = !from.is_min_precision() || from.is_signed() == to.is_signed();
    both(Scalar::is_float) && to > from
        || both(Scalar::is_integer) && to.precision() > from.precision() && keeps_sign
}

/// How far apart two element types are: 0 for a promotion, 1 for a change of sign, 2 for anything
/// else.
fn distance(narrow: Scalar, wide: Scalar) -> Option<u32> {
    let exact = !narrow.is_min_precision() && !wide.is_min_precision();
    let integers = exact && narrow.is_integer() && wide.is_integer();
    let adapts = (narrow.is_literal() || wide.is_literal())
        && (integers || exact && narrow.is_float() && wide.is_float());
    match () {
        () if narrow == wide || adapts => None,
        () if is_promotion(narrow, wide) => Some(0),
        () if integers && narrow.bits() == wide.bits() => Some(1),
        () => Some(2),
    }
}

/// Costs add up over a call's arguments, with seven bits for each kind of change so that the worse
/// kind always decides.
pub type ConversionCost = u64;

const SPLAT: ConversionCost = 1 << 4;

const fn kind_of_change(rank: u32) -> ConversionCost {
    SPLAT << (7 * rank)
}

/// The cost of dropping elements, or of converting a struct to its base.
pub const TRUNCATION: ConversionCost = kind_of_change(7);

/// Of a function that DXC would not consider. It is chosen only if nothing else fits.
pub const LAST_RESORT: ConversionCost = TRUNCATION << 8;

/// Breaks ties in favour of the exact shape, and of the type that a literal has when nothing asks
/// for another.
pub const TIE_BREAK: ConversionCost = 1;

/// DXC's ranking: both types are held against the type that they combine to.
pub fn numeric_cost(from: Ty, to: Ty) -> ConversionCost {
    let (source, target) = (from.element(), to.element());
    let common = common_scalar(source, target);
    let target_side = distance(common, target)
        .map(|far| if far == 0 { 2 } else { far })
        .map_or(0, |far| kind_of_change(1 + 2 * far));
    let source_side = distance(source, common).map_or(0, |far| kind_of_change(2 + 2 * far));
    let reshaping = match from.lanes().cmp(&to.lanes()) {
        std::cmp::Ordering::Less => SPLAT,
        std::cmp::Ordering::Equal => TIE_BREAK * ConversionCost::from(from.shape() != to.shape()),
        std::cmp::Ordering::Greater => TRUNCATION,
    };
    target_side
        + source_side
        + reshaping
        + TIE_BREAK * ConversionCost::from(source.is_literal() && source.stored() != target)
}

/// DXC counts any conversion of an enum as a cast, and one to `bool` as two. Here the underlying
/// type breaks the tie.
pub fn enum_cost(underlying: Ty, to: Ty) -> ConversionCost {
    let (target, cast) = (to.element(), kind_of_change(6));
    let casts = if target == Scalar::Bool {
        cast + kind_of_change(5)
    } else {
        cast
    };
    let distance = ConversionCost::from(target != underlying.element())
        + ConversionCost::from(target.is_float());
    casts + numeric_cost(Ty::scalar(target), to) + TIE_BREAK * distance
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
        ];
        for (left, right, common) in rows {
            assert_eq!(
                (common_scalar(left, right), common_scalar(right, left)),
                (common, common),
                "{left:?} and {right:?}"
            );
        }
    }

    #[test]
    fn a_splat_beats_a_conversion_which_beats_a_truncation() {
        let splat = numeric_cost(Ty::FLOAT, Ty::vector(F32, 4));
        let conversion = numeric_cost(Ty::FLOAT, Ty::INT);
        let truncation = numeric_cost(Ty::vector(F32, 4), Ty::FLOAT);
        assert!(0 < splat && splat < conversion && conversion < truncation);
    }

    #[test]
    fn a_matrix_and_a_vector_convert_only_in_line_or_at_equal_size() {
        assert!(shape_converts(Shape::Matrix(2, 2), Shape::Vector(4)));
        assert!(shape_converts(Shape::Matrix(4, 1), Shape::Vector(3)));
        assert!(!shape_converts(Shape::Matrix(2, 2), Shape::Vector(3)));
        assert!(!shape_converts(Shape::Matrix(2, 3), Shape::Matrix(3, 2)));
    }
}
