//! Traces every resource to a global or to the descriptor heap.
//!
//! HLSL lets a resource be copied, kept in a struct and chosen by a branch. The targets need each
//! use to take its resource straight from a *source*: a load from a global, or an element of the
//! descriptor heap. Inlining and folding have already brought that about, except where a resource
//! is chosen at run time:
//!
//! ```text
//! Texture2D t = useA ? a : b;     ->      uint which = useA ? 0 : 1;
//! t.Load(p);                              switch (which) {
//!                                             case 0: a.Load(p); break;
//!                                             default: b.Load(p);
//!                                         }
//! ```
//!
//! 1. Remove the [`casts`] between spellings of a resource's type.
//! 2. Turn each run-time index into one of the [`local_arrays`] of resources into a `switch`.
//! 3. Turn the [`phis`] of resources into phis of numbers, and repeat each use for each source.
//! 4. Report any resource that is still not resolved.

mod casts;
mod local_arrays;
mod phis;
mod values;

use self::values::{cannot_resolve, holds_resources, is_source, only_moves, used_before_set};
use crate::base::Result;
use crate::ir::{Context, Function, Inst, Op};
use crate::passes::context::PassContext;
use crate::passes::simplify::{self, split_phis};

pub fn run(pass: &mut PassContext) -> Result<()> {
    if casts::remove(pass) {
        simplify::resimplify(pass)?;
    }
    if !pass.may_have(|inst| !is_resolved(pass.cx, pass.function, inst)) {
        return Ok(());
    }
    if local_arrays::expand_indexing(pass)? {
        simplify::resimplify(pass)?;
        split_phis::run(pass)?;
    }
    if phis::replace_with_numbers(pass)? {
        simplify::resimplify(pass)?;
    }
    report_unresolved(pass)
}

/// Whether each resource that `inst` takes is a single one, comes straight from its source or from
/// an inline SPIR-V instruction, and is really used there.
fn is_resolved(cx: &Context, function: &Function, inst: &Inst) -> bool {
    for &operand in &inst.args {
        if !holds_resources(cx, function, operand) {
            continue;
        }
        let is_direct = function
            .producer(operand)
            .is_some_and(|producer| is_source(producer) || matches!(producer.op, Op::Inline(_)));
        if !is_direct || only_moves(inst) {
            return false;
        }
    }
    true
}

fn report_unresolved(pass: &PassContext) -> Result<()> {
    let cx = &*pass.cx;
    let function = &*pass.function;
    let Some(inst) = pass.find(|inst| !is_resolved(cx, function, inst)) else {
        return Ok(());
    };

    // A constant that holds a resource is what is left of a variable that was never assigned.
    let is_unset = inst
        .args
        .iter()
        .any(|&arg| arg.as_constant().is_some() && holds_resources(cx, function, arg));
    if is_unset {
        return Err(used_before_set(cx, inst.loc));
    }
    Err(cannot_resolve(
        cx,
        inst.loc,
        "a whole array of resources changes here",
        "choose an element of the array instead",
    ))
}
