//! Constant folding: evaluates an arithmetic op whose operands are all constant scalars or vectors.
//!
//! ```text
//! mul int2(2, 3), int2(4, -5)                 ->      int2(8, -15)
//! dot float2(1.0, 2.0), float2(3.0, 4.0)      ->      11.0
//! ```
//!
//! An elementwise op is evaluated one component at a time by [`eval`]. The functions of whole
//! vectors are evaluated here. An undefined component counts as zero.

use smallvec::{SmallVec, smallvec};

use crate::ir::eval::{self, round_to};
use crate::ir::{Args, Builder, Math, Op, Value};
use crate::types::{Scalar, Ty};

/// One item for each component of a scalar or a vector.
type Components<T> = SmallVec<[T; 4]>;

/// Returns the constant result of `op`, which has the type `ty`, if it can be computed.
pub fn evaluate(b: &mut Builder, op: Op, args: &[Value], ty: Ty) -> Option<Value> {
    for &arg in args {
        if arg.as_constant().is_none() || b.ty(arg).is_matrix() {
            return None;
        }
    }

    let result_bits: Components<u64> = match op {
        Op::Math(Math::Any) => {
            let is_any_true = component_bits(b, args[0]).any(|bits| bits != 0);
            smallvec![is_any_true.into()]
        }
        Op::Math(Math::All) => {
            let are_all_true = component_bits(b, args[0]).all(|bits| bits != 0);
            smallvec![are_all_true.into()]
        }
        Op::Math(op @ (Math::Dot | Math::Length | Math::Normalize | Math::Cross)) => {
            evaluate_geometric(b, op, args)
        }
        _ => evaluate_elementwise(b, op, args, ty)?,
    };

    let mut components = Args::new();
    for bits in result_bits {
        components.push(b.cx.constants.scalar(ty.element(), bits));
    }
    Some(b.vector(&components))
}

/// The bits of each component of a constant scalar or vector.
fn component_bits(b: &Builder, constant: Value) -> impl Iterator<Item = u64> {
    let length = b.ty(constant).lanes();
    (0..length).map(move |lane| b.cx.constants.lane_bits(constant, lane))
}

fn evaluate_elementwise(b: &Builder, op: Op, args: &[Value], ty: Ty) -> Option<Components<u64>> {
    let constants = &b.cx.constants;
    let operand_element = b.ty(args[0]).element();

    let mut results = Components::new();
    for lane in 0..ty.lanes() {
        let operands: SmallVec<[u64; 4]> = args
            .iter()
            .map(|&arg| constants.lane_bits(arg, lane))
            .collect();
        results.push(eval::scalar(op, operand_element, ty.element(), &operands)?);
    }
    Some(results)
}

/// Evaluates `dot`, `length`, `normalize` or `cross`.
fn evaluate_geometric(b: &Builder, op: Math, args: &[Value]) -> Components<u64> {
    let element = b.ty(args[0]).element();
    let decode = |vector: Value| -> Components<f64> {
        let components = component_bits(b, vector);
        components.map(|bits| element.decode_float(bits)).collect()
    };
    let x = decode(args[0]);

    let results: Components<f64> = match op {
        Math::Dot => smallvec![dot(element, &x, &decode(args[1]))],
        Math::Length => smallvec![dot(element, &x, &x).sqrt()],
        Math::Normalize => {
            let length = dot(element, &x, &x).sqrt();
            x.iter().map(|component| component / length).collect()
        }
        Math::Cross => cross(element, &x, &decode(args[1])),
        _ => unreachable!("{op:?} is not a geometric function"),
    };
    let encode = |&number: &f64| element.encode_float(number);
    results.iter().map(encode).collect()
}

/// The dot product, with each product and each sum rounded to the type `element`.
fn dot(element: Scalar, x: &[f64], y: &[f64]) -> f64 {
    // Adding to -0.0 changes no number, whereas 0.0 + -0.0 would lose the sign.
    let mut sum = -0.0;
    for (left, right) in x.iter().zip(y) {
        let product = round_to(element, left * right);
        sum = round_to(element, sum + product);
    }
    sum
}

/// The cross product, with each product rounded to the type `element`.
fn cross(element: Scalar, x: &[f64], y: &[f64]) -> Components<f64> {
    let minor =
        |i: usize, j: usize| round_to(element, x[i] * y[j]) - round_to(element, x[j] * y[i]);
    smallvec![minor(1, 2), minor(2, 0), minor(0, 1)]
}
