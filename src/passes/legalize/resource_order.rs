//! Ranks the resources inside structs and `cbuffer`s, so that they get the automatic registers that
//! DXC gives them.
//!
//! DXC creates such a resource when it meets a use, and it meets the uses that it has inlined last
//! first:
//!
//! ```text
//! cbuffer Maps { Buffer<float> a, b, c; }
//! float first() { return a[0]; }
//! float second() { return b[0]; }
//! float main() : SV_Target { return c[0] + first() + second(); }  // b is t0, a is t1, c is t2
//! ```
//!
//! So the pass walks the call graph depth first, following each function's calls from the last to
//! the first, and ranks a function after all that it calls. A resource is ordered by the first
//! function that uses it, and then by the position of that use. The code is not changed.

use crate::base::{Arena, IdMap};
use crate::ir::{Context, Function, FunctionId, GlobalKind, Op};

/// One entry of the walk's stack.
enum Step {
    /// Walk the function's callees, unless that has been done.
    Enter(FunctionId),
    /// Rank the function, whose callees have all been ranked.
    Rank(FunctionId),
}

/// Fills in the ranks of `cx.reservations`.
pub fn run(cx: &mut Context, functions: &Arena<Function>, roots: &[FunctionId]) {
    let has_member_resources = cx.globals.iter().any(|(_, global)| match &global.kind {
        GlobalKind::Resource(binding) => binding.is_member(),
        _ => false,
    });
    if !has_member_resources {
        return;
    }

    let mut stack: Vec<Step> = roots.iter().map(|&root| Step::Enter(root)).collect();
    let mut was_entered = IdMap::<Function, bool>::default();
    let mut next_rank = 0;
    while let Some(step) = stack.pop() {
        match step {
            Step::Enter(id) if was_entered[id] => {}
            Step::Enter(id) => {
                was_entered[id] = true;
                stack.push(Step::Rank(id));
                for (_, inst) in functions[id].insts.iter() {
                    if let Op::Call(callee) = inst.op {
                        stack.push(Step::Enter(callee));
                    }
                }
            }
            Step::Rank(id) => {
                rank_uses(cx, &functions[id], next_rank);
                next_rank += 1;
            }
        }
    }
}

/// Gives `rank` to each global whose value `function` uses, unless it has a rank already.
fn rank_uses(cx: &mut Context, function: &Function, rank: u32) {
    let ranks = &mut cx.reservations.ranks;
    let mut position = 0;
    for (_, inst) in function.insts.iter() {
        // A struct's value is built from all its resources, of which only some may be used.
        if inst.op == Op::Construct {
            continue;
        }
        for &operand in &inst.args {
            if let Some(address) = function.operands_of(operand, Op::Load)
                && let Some(global) = address[0].as_global()
            {
                ranks.entry(global).or_insert((rank, position));
                position += 1;
            }
        }
    }
}
