//! Finds the `bool` phis that can only ever hold one value, and replaces them with it.
//!
//! The partial evaluator reads a loop once, so it cannot see that a flag stays the same on the way
//! round:
//!
//! ```text
//! Hit hit;                       `hit.clustered` is undefined or false, so DXC drops the branch,
//! for (…) if (closer) hit = …;   and with it the resources that only the branch uses
//! if (hit.clustered) …
//! ```
//!
//! The phis and their inputs form a graph. A phi *may be true* if a path leads to it from an input
//! that may be, and likewise for false. An undefined input is neither, as in LLVM's sparse
//! conditional constant propagation. A phi that may be only one of the two is that constant.

use super::resimplify;
use crate::base::{IdMap, Result};
use crate::ir::{Local, Value};
use crate::passes::analysis::{ValueGraph, for_each_phi_input};
use crate::passes::context::PassContext;
use crate::types::{Scalar, Ty};

pub fn run(pass: &mut PassContext) -> Result<()> {
    let function = &*pass.function;
    let mut edges = Vec::new();
    let mut is_phi = IdMap::<Local, bool>::default();
    for_each_phi_input(function, &mut |input, phi| {
        if function.locals[phi].ty == Ty::scalar(Scalar::Bool) {
            edges.push((input, phi));
            is_phi[phi] = true;
        }
    });

    let constants = &mut pass.cx.constants;
    let mut graph = ValueGraph::default();
    let (mut true_inputs, mut false_inputs) = (Vec::new(), Vec::new());
    for &(input, phi) in &edges {
        graph.add_edge(input, phi.into());
        if constants.is_undefined(input) || input.as_local().is_some_and(|local| is_phi[local]) {
            continue;
        }
        // An input that is not a constant goes in both lists.
        let bits = constants.bits(input);
        if bits != Some(0) {
            true_inputs.push(input);
        }
        if bits != Some(1) {
            false_inputs.push(input);
        }
    }
    let may_be_true = graph.reachable_from(true_inputs);
    let may_be_false = graph.reachable_from(false_inputs);

    let mut known = IdMap::<Local, Option<Value>>::default();
    let mut has_found_any = false;
    for &(_, phi) in &edges {
        let is_true = may_be_true.contains(&phi.into());
        if is_true != may_be_false.contains(&phi.into()) {
            known[phi] = Some(constants.scalar(Scalar::Bool, is_true.into()));
            has_found_any = true;
        }
    }
    if !has_found_any {
        return Ok(());
    }

    for id in pass.function.insts.ids() {
        for operand in &mut pass.function.insts[id].args {
            if let Some(constant) = operand.as_local().and_then(|local| known[local]) {
                *operand = constant;
            }
        }
    }
    resimplify(pass)
}
