//! Ranks the resources inside structs and `cbuffer`s by the functions that name them, for DXIL's automatic registers.
//!
//! DXC makes such a resource when it meets a use, and it meets the uses that it has inlined last first:
//!
//! ```hlsl
//! cbuffer Maps { Buffer<float> a, b, c; }
//! float first() { return a[0]; }
//! float second() { return b[0]; }
//! float main() : SV_Target { return c[0] + first() + second(); }   // b is t0, a is t1 and c is t2
//! ```
//!
//! So the calls are followed from the last to the first, and a function is ranked after all that it calls.

use crate::base::{Arena, IdMap};
use crate::ir::{Context, Function, FunctionId, GlobalKind, Op};

pub fn run(cx: &mut Context, functions: &Arena<Function>, roots: &[FunctionId]) {
    let is_member =
        |kind: &GlobalKind| matches!(kind, GlobalKind::Resource(binding) if binding.is_member());
    if !cx.globals.iter().any(|(_, global)| is_member(&global.kind)) {
        return;
    }
    // Each function is on the stack twice: to follow its calls, and then to rank it.
    let mut pending: Vec<(FunctionId, bool)> = roots.iter().map(|&root| (root, false)).collect();
    let (mut seen, mut rank) = (IdMap::<Function, bool>::default(), 0);
    while let Some((id, calls_are_done)) = pending.pop() {
        let function = &functions[id];
        if calls_are_done {
            // A struct's value is built from all its resources, of which only some may be used.
            let uses = function
                .insts
                .iter()
                .filter(|(_, inst)| inst.op != Op::Construct);
            let loads = uses
                .flat_map(|(_, inst)| &inst.args)
                .filter_map(|&arg| function.operands_of(arg, Op::Load));
            for (position, global) in (0..).zip(loads.filter_map(|place| place[0].as_global())) {
                cx.reservations
                    .ranks
                    .entry(global)
                    .or_insert((rank, position));
            }
            rank += 1;
        } else if !std::mem::replace(&mut seen[id], true) {
            pending.push((id, true));
            for (_, inst) in function.insts.iter() {
                if let Op::Call(callee) = inst.op {
                    pending.push((callee, false));
                }
            }
        }
    }
}
