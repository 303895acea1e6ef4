//! Inlines every call into the entry point.
//!
//! Each function's own variables are promoted once, before any copy of it is made. Copying then runs from the entry
//! point down, so constant arguments prune a callee as it is copied and a chain of calls costs only its length.

use super::copy::{self, Copy, Policy};
use super::{Budget, precise, promote};
use crate::base::{Arena, Diagnostics, IdMap, Result};
use crate::ir::{Context, Function, FunctionId, Op};
use crate::target::Options;

/// Promotes the variables of every function that these roots call, and says whether any of them has `precise`.
pub fn prepare(
    cx: &mut Context,
    functions: &mut Arena<Function>,
    mut pending: Vec<FunctionId>,
    options: &Options,
    diagnostics: &mut Diagnostics,
) -> Result<bool> {
    let mut seen = IdMap::<Function, bool>::default();
    while let Some(id) = pending.pop() {
        if !std::mem::replace(&mut seen[id], true) {
            let function = &mut functions[id];
            pending.extend(function.insts.iter().filter_map(|(_, inst)| match inst.op {
                Op::Call(callee) => Some(callee),
                _ => None,
            }));
            promote::run(cx, function, options.target, Some(diagnostics))?;
        }
    }
    Ok(functions
        .iter()
        .any(|(_, function)| precise::is_asked_for(cx, function, options)))
}

pub fn run(
    cx: &mut Context,
    functions: &Arena<Function>,
    entry: FunctionId,
    options: &Options,
    is_precise: bool,
    budget: &mut Budget,
) -> Result<Copy> {
    let policy = Policy::new(options, options.optimise && !is_precise);
    let copy = copy::run(cx, functions, &functions[entry], policy, budget)?;
    Ok(Copy {
        unsettled: copy.unsettled || is_precise,
        ..copy
    })
}
