//! The `Process…TessFactors` functions, which fit raw factors to the hull shader's partitioning.

use smallvec::smallvec;

use crate::ir::{Args, Binary, Builder, Compare, Math, Partitioning, Value};
use crate::types::Scalar;

#[derive(Clone, Copy, Debug)]
pub enum Factors {
    Isoline,
    /// One inside factor, from all the edges.
    Whole(Summary),
    /// An inside factor from each pair of a quad's edges.
    Axes(Summary),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Summary {
    Average,
    Max,
    Min,
}

/// With odd partitioning, an inside factor below this would leave the patch without an inside.
const SMALL: f64 = 3.0;

fn bounded(b: &mut Builder, op: Math, value: Value, bound: f64) -> Value {
    let bound = b.float(b.ty(value), bound);
    b.math(op, &[value, bound])
}

/// A NaN becomes the least factor.
fn clamped(b: &mut Builder, factors: Value, partitioning: Partitioning) -> Value {
    let least = if partitioning == Partitioning::FractionalEven {
        2.0
    } else {
        1.0
    };
    let most = if partitioning == Partitioning::FractionalOdd {
        63.0
    } else {
        64.0
    };
    let raised = bounded(b, Math::Max, factors, least);
    bounded(b, Math::Min, raised, most)
}

fn rounded(b: &mut Builder, factors: Value, partitioning: Partitioning) -> Value {
    match partitioning {
        Partitioning::Integer => b.math(Math::Ceil, &[factors]),
        // Any bit of the mantissa carries into the exponent.
        Partitioning::Pow2 => {
            let bits = b.bitcast(factors, Scalar::U32);
            let [mantissa, exponent] =
                [0x007f_ffff, 0x7f80_0000].map(|mask| b.int(b.ty(bits), mask));
            let carried = b.binary(Binary::Add, bits, mantissa);
            let power = b.binary(Binary::And, carried, exponent);
            b.bitcast(power, Scalar::F32)
        }
        Partitioning::FractionalOdd | Partitioning::FractionalEven => factors,
    }
}

/// One summary for each of `count` equal runs of the edges.
fn summarised(b: &mut Builder, edges: Value, count: u8, summary: Summary) -> Value {
    let length = b.ty(edges).lanes() / count;
    let mut summaries = Args::new();
    for first in (0..count).map(|run| run * length) {
        let start = b.lane(edges, first);
        let total = (first + 1..first + length).fold(start, |total, lane| {
            let edge = b.lane(edges, lane);
            match summary {
                Summary::Average => b.binary(Binary::Add, total, edge),
                Summary::Max => b.math(Math::Max, &[total, edge]),
                Summary::Min => b.math(Math::Min, &[total, edge]),
            }
        });
        let weight = b.float(b.ty(total), 1.0 / f64::from(length));
        summaries.push(if summary == Summary::Average {
            b.binary(Binary::Mul, total, weight)
        } else {
            total
        });
    }
    b.vector(&summaries)
}

/// `factors`, with `instead` in the lanes that are small, though never more than small.
fn unless_small(b: &mut Builder, factors: Value, instead: Value) -> Value {
    let small = b.float(b.ty(factors), SMALL);
    let (is_small, instead) = (
        b.compare(Compare::Lt, factors, small),
        b.math(Math::Min, &[instead, small]),
    );
    b.select(is_small, instead, factors)
}

/// The value of each `out` parameter. A quad's one inside factor is a scalar here.
pub fn process(
    b: &mut Builder,
    factors: Factors,
    args: &[Value],
    partitioning: Partitioning,
) -> Args {
    let fitted = |b: &mut Builder, raw: Value| {
        let within = clamped(b, raw, partitioning);
        rounded(b, within, partitioning)
    };
    let (count, summary) = match factors {
        // As in DXC, both results come from the raw detail.
        Factors::Isoline => return smallvec![fitted(b, args[0]); 2],
        Factors::Whole(summary) => (1, summary),
        Factors::Axes(summary) => (2, summary),
    };
    let (edges, scale) = (
        bounded(b, Math::Max, args[0], 1.0),
        b.math(Math::Saturate, &[args[1]]),
    );
    let unscaled = summarised(b, edges, count, summary);
    let scaled = b.binary(Binary::Mul, unscaled, scale);
    let mut inside = clamped(b, scaled, partitioning);
    if partitioning == Partitioning::FractionalOdd {
        let unscaled = summarised(
            b,
            edges,
            count,
            if summary == Summary::Max {
                summary
            } else {
                Summary::Average
            },
        );
        inside = unless_small(b, inside, unscaled);
        if count == 2 {
            let larger = summarised(b, inside, 1, Summary::Max);
            let larger = b.splat(larger, 2);
            inside = unless_small(b, inside, larger);
        }
    }
    smallvec![fitted(b, args[0]), rounded(b, inside, partitioning), inside]
}
