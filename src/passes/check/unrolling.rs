//! Reports the loops that were not unrolled as their attribute asks.
//!
//! ```text
//! [unroll(2)] for (int i = 0; i < 4; i++)     warning: it needs more than 2 iterations
//! [unroll] for (int i = 0; i < count; i++)    error: cannot unroll this loop
//! ```
//!
//! The partial evaluator has done the unrolling by now. It has listed the loops of the first kind,
//! and a loop of the second kind is one that is still in the function.

use rustc_hash::FxHashSet;

use crate::base::{Code, Diagnostic, Result, Warning, limits};
use crate::ir::{Flags, Function, Hint, Inst, Op, Value};
use crate::passes::analysis::LoopExits;
use crate::passes::context::{PassContext, error_at};
use crate::passes::simplify::partial_eval::CappedLoop;

/// A loop with `[unroll]` and no count.
const UNROLL_FULLY: Op = Op::Loop(Hint::Unroll(None));

/// Warns of each loop whose own test asks for more iterations than its `[unroll(N)]` allows. The
/// two targets run such a loop a different number of times, so it is most likely a mistake.
pub fn warn_of_counts(pass: &mut PassContext) -> Result<()> {
    // Inlining and unrolling can make many copies of one loop.
    let mut reported = FxHashSet::default();
    for CappedLoop { loc, count } in std::mem::take(&mut pass.capped_loops) {
        if !reported.insert(loc.span) {
            continue;
        }
        let message = format!("this loop asks for more trips than its `[unroll({count})]` allows");
        let warning = Diagnostic::warning(Warning::UnrollCount, loc.span, message)
            .note(format!(
                "as under DXC, it stops after {count} in DXIL, and makes them all in SPIR-V"
            ))
            .help("raise the count, or write `[unroll]`");
        pass.diagnostics.push(pass.cx.with_call_chain(warning, loc));
    }
    Ok(())
}

/// Rejects the first loop that has `[unroll]` without a count, and is still a loop.
pub fn require_unrolled(pass: &mut PassContext) -> Result<()> {
    if !pass.may_have(|inst| inst.op == UNROLL_FULLY) {
        return Ok(());
    }
    let Some(inst) = pass.find(|inst| failed_to_unroll(pass.function, inst)) else {
        return Ok(());
    };

    let cause = if inst.flags.contains(Flags::UNROLL_FAILED) {
        "it makes too many trips"
    } else {
        "its number of trips is not known at compile time"
    };
    let error = Diagnostic::error(Code::CannotUnroll, inst.loc.span, "cannot unroll this loop")
        .label(cause)
        .note(format!(
            "a loop unrolls when constants end it within {} trips",
            limits::UNROLLED_TRIPS.most
        ))
        .help("make its bounds constant, give the most trips as `[unroll(N)]`, or write `[loop]`");
    Err(error_at(pass.cx, inst.loc, error))
}

/// Whether `inst` is an `[unroll]` loop that deserves the error. One that ran into a limit of the
/// unroller has `UNROLL_FAILED`, and always does.
fn failed_to_unroll(function: &Function, inst: &Inst) -> bool {
    inst.op == UNROLL_FULLY
        && (inst.flags.contains(Flags::UNROLL_FAILED) || !has_computed_bound(function, inst))
}

/// Whether the shader computes the loop's bound, as in `i < (n & 3)`. DXC proves that some such
/// loops are short and unrolls them, so they are let through.
fn has_computed_bound(function: &Function, loop_inst: &Inst) -> bool {
    for condition in LoopExits::of(function, loop_inst).into_varying_conditions() {
        if let Some(test) = function.producer(condition.into())
            && matches!(test.op, Op::Compare(_))
            && test.args.iter().any(|&arg| is_computed(function, arg))
        {
            return true;
        }
    }
    false
}

/// Whether a value comes from arithmetic or from a construct, looking through conversions and
/// extracts.
fn is_computed(function: &Function, value: Value) -> bool {
    let Some(inst) = function.producer(value) else {
        return false;
    };
    match inst.op {
        Op::Convert | Op::Extract => is_computed(function, inst.args[0]),
        Op::Binary(_) | Op::Compare(_) | Op::Math(_) | Op::Select => true,
        _ => !inst.blocks.is_empty(),
    }
}
