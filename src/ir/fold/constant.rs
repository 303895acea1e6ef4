//! Arithmetic whose operands are all constants.

use smallvec::SmallVec;

use crate::ir::{Args, Builder, Math, Op, Value, eval};
use crate::types::{Scalar, Ty};

type Lanes<T> = SmallVec<[T; 4]>;

pub fn evaluate(b: &mut Builder, op: Op, args: &[Value], ty: Ty) -> Option<Value> {
    if !args
        .iter()
        .all(|&arg| arg.as_constant().is_some() && !b.ty(arg).is_matrix())
    {
        return None;
    }
    let from = b.ty(args[0]);
    let lane = |arg: Value, lane: u8| b.cx.constants.lane_bits(arg, lane);
    let lanes = |arg: Value| (0..from.lanes()).map(move |index| lane(arg, index));
    let floats = |arg: Value| {
        lanes(arg)
            .map(|bits| from.element().decode_float(bits))
            .collect::<Lanes<f64>>()
    };
    let results: Lanes<u64> = match op {
        Op::Math(Math::Any) => [lanes(args[0]).any(|bits| bits != 0).into()][..].into(),
        Op::Math(Math::All) => [lanes(args[0]).all(|bits| bits != 0).into()][..].into(),
        Op::Math(op @ (Math::Dot | Math::Length | Math::Normalize | Math::Cross)) => {
            let results = geometry(
                op,
                from.element(),
                &floats(args[0]),
                &floats(args[args.len() - 1]),
            );
            results
                .iter()
                .map(|&number| from.element().encode_float(number))
                .collect()
        }
        _ => (0..ty.lanes())
            .map(|index| {
                let operands: Lanes<u64> = args.iter().map(|&arg| lane(arg, index)).collect();
                eval::scalar(op, from.element(), ty.element(), &operands)
            })
            .collect::<Option<_>>()?,
    };
    let lanes: Args = results
        .iter()
        .map(|&bits| b.cx.constants.scalar(ty.element(), bits))
        .collect();
    Some(b.vector(&lanes))
}

fn geometry(op: Math, element: Scalar, x: &[f64], y: &[f64]) -> Lanes<f64> {
    let rounded = |number: f64| element.decode_float(element.encode_float(number));
    let dot = x
        .iter()
        .zip(y)
        .fold(-0.0, |sum, (x, y)| rounded(sum + rounded(x * y)));
    match op {
        Math::Dot => [dot][..].into(),
        Math::Length => [dot.sqrt()][..].into(),
        Math::Normalize => x.iter().map(|lane| lane / dot.sqrt()).collect(),
        _ => [(1, 2), (2, 0), (0, 1)]
            .iter()
            .map(|&(i, j)| rounded(x[i] * y[j]) - rounded(x[j] * y[i]))
            .collect(),
    }
}
