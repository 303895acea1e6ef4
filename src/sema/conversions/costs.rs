//! Says what a conversion of a number or an enum costs, so that overload resolution ranks
//! candidates as DXC does.
//!
//! The costs of a call's arguments are added up, and the cheapest candidate wins. Each kind of
//! change is counted in its own seven bits of the sum, so one change of a worse kind outweighs the
//! lesser ones of all the other arguments.
//!
//! DXC does not compare the argument's element type, the *source*, with the parameter's, the
//! *target*. It compares each with the type that the two would combine to in an operator:
//!
//! ```text
//! source   common   target   cost
//! float    double   double   SOURCE_PROMOTION
//! int      uint     uint     SOURCE_SIGN_CHANGE
//! float    float    int      TARGET_CAST
//! ```

use std::cmp::Ordering;

use super::numeric_rules::common_scalar;
use crate::types::{Scalar, Ty};

/// What a conversion costs, or the sum of that over a call's arguments. Lower is better.
pub type ConversionCost = u64;

/// Breaks ties in favour of the exact shape, and of the type that a literal has when nothing asks
/// for another.
pub const TIE_BREAK: ConversionCost = 1;

/// Returns the cost of one change of the kind with this rank. The lowest four bits break ties.
const fn cost_of_rank(rank: u32) -> ConversionCost {
    1 << (4 + 7 * rank)
}

// The ranks are those of DXC's `ScoreCast`. Its rank 1, a promotion on the target's side, is not
// used here.
const SPLAT: ConversionCost = cost_of_rank(0);
const SOURCE_PROMOTION: ConversionCost = cost_of_rank(2);
const TARGET_SIGN_CHANGE: ConversionCost = cost_of_rank(3);
const SOURCE_SIGN_CHANGE: ConversionCost = cost_of_rank(4);
const TARGET_CAST: ConversionCost = cost_of_rank(5);
const SOURCE_CAST: ConversionCost = cost_of_rank(6);

/// The cost of dropping elements, or of converting a struct to its base.
pub const TRUNCATION: ConversionCost = cost_of_rank(7);

/// The cost of a function that DXC would not consider. It is chosen only if nothing else fits,
/// since it outweighs the truncation of 255 arguments.
pub const LAST_RESORT: ConversionCost = TRUNCATION << 8;

/// How one element type differs from another.
enum ScalarChange {
    /// The types are the same, or one is a literal that adapts to the other.
    None,
    /// A float or an integer becomes a wider one.
    Promotion,
    /// An integer becomes one of the same width.
    SignChange,
    /// Any other change.
    Cast,
}

/// Returns the cost of converting between two numeric types whose shapes convert.
pub fn numeric_cost(from: Ty, to: Ty) -> ConversionCost {
    let source = from.element();
    let target = to.element();
    let common = common_scalar(source, target);

    let source_cost = match classify_change(source, common) {
        ScalarChange::None => 0,
        ScalarChange::Promotion => SOURCE_PROMOTION,
        ScalarChange::SignChange => SOURCE_SIGN_CHANGE,
        ScalarChange::Cast => SOURCE_CAST,
    };
    let target_cost = match classify_change(common, target) {
        ScalarChange::None => 0,
        ScalarChange::SignChange => TARGET_SIGN_CHANGE,
        ScalarChange::Promotion | ScalarChange::Cast => TARGET_CAST,
    };
    let shape_cost = match from.lanes().cmp(&to.lanes()) {
        Ordering::Less => SPLAT,
        Ordering::Equal if from.shape() == to.shape() => 0,
        Ordering::Equal => TIE_BREAK,
        Ordering::Greater => TRUNCATION,
    };

    let mut cost = source_cost + target_cost + shape_cost;
    if source.is_literal() && source.stored() != target {
        cost += TIE_BREAK;
    }
    cost
}

/// Returns the cost of converting an enum, which promotes to `underlying`, to the numeric `to`.
pub fn enum_cost(underlying: Ty, to: Ty) -> ConversionCost {
    let target = to.element();
    let shape_cost = numeric_cost(Ty::scalar(target), to);

    // DXC counts any conversion of an enum as a cast, and one to `bool` as two.
    let mut cost = shape_cost + SOURCE_CAST;
    if target == Scalar::Bool {
        cost += TARGET_CAST;
    }

    // Here the underlying type wins a tie, and any integer beats a float.
    if target != underlying.element() {
        cost += TIE_BREAK;
    }
    if target.is_float() {
        cost += TIE_BREAK;
    }
    cost
}

fn classify_change(from: Scalar, to: Scalar) -> ScalarChange {
    // A change from or to a min-precision type can only be a promotion or a cast.
    let have_exact_widths = !from.has_min_precision_name() && !to.has_min_precision_name();
    let are_integers = have_exact_widths && from.is_integer() && to.is_integer();
    let are_floats = have_exact_widths && from.is_float() && to.is_float();
    let literal_adapts = (from.is_literal() || to.is_literal()) && (are_integers || are_floats);

    if from == to || literal_adapts {
        ScalarChange::None
    } else if is_promotion(from, to) {
        ScalarChange::Promotion
    } else if are_integers && from.bits() == to.bits() {
        ScalarChange::SignChange
    } else {
        ScalarChange::Cast
    }
}

fn is_promotion(from: Scalar, to: Scalar) -> bool {
    if from.is_literal() || to.is_literal() {
        return false;
    }
    if from.is_float() && to.is_float() {
        // `Scalar` lists the floats from the narrowest to the widest.
        return to > from;
    }

    // A min-precision integer is promoted only to one that is signed as it is.
    let allows_sign = !from.has_min_precision_name() || from.is_signed() == to.is_signed();
    // `min12int` is computed in 16 bits, but counts as narrower than `min16int`.
    let is_wider = to.precision() > from.precision() || (to.has_min_precision_name() && to > from);
    from.is_integer() && to.is_integer() && is_wider && allows_sign
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_splat_beats_a_conversion_which_beats_a_truncation() {
        let float4 = Ty::vector(Scalar::F32, 4);
        let splat = numeric_cost(Ty::FLOAT, float4);
        let conversion = numeric_cost(Ty::FLOAT, Ty::INT);
        let truncation = numeric_cost(float4, Ty::FLOAT);
        assert!(0 < splat && splat < conversion && conversion < truncation);
    }
}
