//! The `Process…TessFactors` functions, which fit raw tessellation factors to the hull shader's
//! `[partitioning]`.
//!
//! Such a function takes a factor for each edge of a patch, and a scale for the inside. It gives:
//!
//! 1. The edge factors, clamped to the partitioning's range and rounded as it asks.
//! 2. The inside factors. They are the average, the maximum or the minimum of the edges, times the
//!    scale, and then clamped and rounded too.
//! 3. The inside factors before they were rounded.

use smallvec::smallvec;

use crate::ir::{Args, Binary, Builder, Compare, Math, Partitioning, Value};
use crate::types::Scalar;

/// Which of the functions is called.
#[derive(Clone, Copy, Debug)]
pub enum Factors {
    /// `ProcessIsolineTessFactors`, whose patch has no inside.
    Isoline,
    /// `ProcessTri…` and `ProcessQuad…` make one inside factor from all the edges.
    Whole(Summary),
    /// `Process2DQuad…` makes an inside factor from each pair of a quad's edges.
    Axes(Summary),
}

/// How an inside factor is made from edge factors.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Summary {
    Average,
    Max,
    Min,
}

/// With odd partitioning, an inside factor below this would leave the patch without an inside.
const LEAST_ODD_INSIDE: f64 = 3.0;

/// The value of each `out` parameter. A quad's one inside factor is a scalar here.
pub fn process(
    b: &mut Builder,
    factors: Factors,
    args: &[Value],
    partitioning: Partitioning,
) -> Args {
    let (inside_count, summary) = match factors {
        // The arguments are the detail and the density. DXC makes both results from the detail and
        // ignores the density, and so does this.
        Factors::Isoline => return smallvec![clamp_and_round(b, args[0], partitioning); 2],
        Factors::Whole(summary) => (1, summary),
        Factors::Axes(summary) => (2, summary),
    };
    let edges = with_bound(b, Math::Max, args[0], 1.0);
    let scale = b.math(Math::Saturate, &[args[1]]);
    let unscaled = summarise(b, edges, inside_count, summary);
    let scaled = b.binary(Binary::Mul, unscaled, scale);
    let mut inside = clamp(b, scaled, partitioning);

    if partitioning == Partitioning::FractionalOdd {
        // A factor that is too small falls back on the unscaled edges, and then on the other axis.
        let fallback_summary = match summary {
            Summary::Max => Summary::Max,
            Summary::Average | Summary::Min => Summary::Average,
        };
        let fallback = summarise(b, edges, inside_count, fallback_summary);
        inside = replace_small(b, inside, fallback);
        if inside_count == 2 {
            let larger = summarise(b, inside, 1, Summary::Max);
            let larger = b.splat(larger, 2);
            inside = replace_small(b, inside, larger);
        }
    }
    let rounded_edges = clamp_and_round(b, args[0], partitioning);
    let rounded_inside = round(b, inside, partitioning);
    smallvec![rounded_edges, rounded_inside, inside]
}

/// `min(value, bound)` or `max(value, bound)`, as `op` says.
fn with_bound(b: &mut Builder, op: Math, value: Value, bound: f64) -> Value {
    let bound = b.float(b.ty(value), bound);
    b.math(op, &[value, bound])
}

/// Clamps factors to the partitioning's range. A NaN becomes the least factor.
fn clamp(b: &mut Builder, factors: Value, partitioning: Partitioning) -> Value {
    let (least, most) = match partitioning {
        Partitioning::FractionalEven => (2.0, 64.0),
        Partitioning::FractionalOdd => (1.0, 63.0),
        Partitioning::Integer | Partitioning::Pow2 => (1.0, 64.0),
    };
    let raised = with_bound(b, Math::Max, factors, least);
    with_bound(b, Math::Min, raised, most)
}

/// Rounds factors up to a whole number or to a power of two, if the partitioning asks for that.
fn round(b: &mut Builder, factors: Value, partitioning: Partitioning) -> Value {
    match partitioning {
        Partitioning::Integer => b.math(Math::Ceil, &[factors]),
        Partitioning::Pow2 => {
            // Adding all ones to the fraction carries into the exponent, unless it was zero.
            let bits = b.bitcast(factors, Scalar::U32);
            let fraction_mask = b.int(b.ty(bits), 0x007f_ffff);
            let exponent_mask = b.int(b.ty(bits), 0x7f80_0000);
            let carried = b.binary(Binary::Add, bits, fraction_mask);
            let power = b.binary(Binary::And, carried, exponent_mask);
            b.bitcast(power, Scalar::F32)
        }
        Partitioning::FractionalOdd | Partitioning::FractionalEven => factors,
    }
}

fn clamp_and_round(b: &mut Builder, factors: Value, partitioning: Partitioning) -> Value {
    let clamped = clamp(b, factors, partitioning);
    round(b, clamped, partitioning)
}

/// Parts the lanes of `edges` into `count` equal runs, and gives the summary of each run.
fn summarise(b: &mut Builder, edges: Value, count: u16, summary: Summary) -> Value {
    let run_length = b.ty(edges).lanes() / count;
    let mut summaries = Args::new();
    for run in 0..count {
        let first = run * run_length;
        let mut total = b.lane(edges, first);
        for lane in first + 1..first + run_length {
            let edge = b.lane(edges, lane);
            total = match summary {
                Summary::Average => b.binary(Binary::Add, total, edge),
                Summary::Max => b.math(Math::Max, &[total, edge]),
                Summary::Min => b.math(Math::Min, &[total, edge]),
            };
        }
        let weight = b.float(b.ty(total), 1.0 / f64::from(run_length));
        if summary == Summary::Average {
            total = b.binary(Binary::Mul, total, weight);
        }
        summaries.push(total);
    }
    b.vector(&summaries)
}

/// `factors < 3 ? min(fallback, 3) : factors`, for each lane.
fn replace_small(b: &mut Builder, factors: Value, fallback: Value) -> Value {
    let least = b.float(b.ty(factors), LEAST_ODD_INSIDE);
    let is_small = b.compare(Compare::Lt, factors, least);
    let fallback = b.math(Math::Min, &[fallback, least]);
    b.select(is_small, fallback, factors)
}
