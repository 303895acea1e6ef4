//! Turns `NonUniformResourceIndex` into a flag on each resource whose index is computed from it.
//!
//! The source marks an index, but the targets need the mark where the resource is made:
//!
//! ```text
//! %0: int = non_uniform %x
//! %1: int = add %0, 1                 ->      %1: int = add %x, 1
//! %2: Texture2D = load @all, %1               %2: Texture2D = load.non_uniform @all, %1
//! ```
//!
//! The mark also passes through a look-up, as in
//! `textures[materials[NonUniformResourceIndex(id)].albedo]`.
//!
//! 1. Find every value that data flows to from a mark.
//! 2. Flag each resource that has such an index.
//! 3. Remove the marks.

use rustc_hash::FxHashSet;

use crate::base::Result;
use crate::ir::{Context, Effect, Flags, Function, Inst, Op, Value, Wave};
use crate::passes::analysis::{ValueGraph, for_each_phi_input};
use crate::passes::context::PassContext;
use crate::passes::editor::{Action, edit_each};

pub fn run(pass: &mut PassContext) -> Result<()> {
    if !pass.may_have(|inst| inst.op == Op::NonUniform) {
        return Ok(());
    }
    let non_uniform = non_uniform_values(pass.cx, pass.function);

    // The resources are flagged first, while their indices still name the marks.
    let function = &*pass.function;
    let mut resources = Vec::new();
    function.walk(function.body, &mut |id, inst| {
        if makes_resource(pass.cx, function, inst)
            && inst.args.iter().any(|arg| non_uniform.contains(arg))
        {
            resources.push(id);
        }
    });
    for id in resources {
        pass.function.insts[id].flags |= Flags::NON_UNIFORM;
    }

    edit_each(pass.cx, pass.function, |editor, id| {
        let inst = editor.inst(id);
        if inst.op != Op::NonUniform {
            return Action::Keep;
        }
        let index = inst.args[0];
        editor.replace_results(id, &[index]);
        Action::Remove
    });
    Ok(())
}

/// The results of the marks, and every value that is computed from one.
fn non_uniform_values(cx: &Context, function: &Function) -> FxHashSet<Value> {
    let mut data_flow = ValueGraph::default();
    for_each_phi_input(function, &mut |input, phi| {
        data_flow.add_edge(input, phi.into());
    });

    let mut marks = Vec::new();
    function.walk(function.body, &mut |_, inst| match inst.op {
        Op::NonUniform => marks.push(inst.result()),
        Op::DebugValue(_) => {}
        // The mark goes into a variable or into groupshared memory, and out again with each load.
        Op::Store if cx.type_of(function, inst.args[1]).referent().is_some() => {
            data_flow.add_edge(inst.args[0], inst.args[1]);
        }
        // These ops give every lane the same value.
        Op::Wave(Wave::ReadLaneFirst | Wave::Active(_) | Wave::Ballot | Wave::ActiveCountBits) => {}
        // The phis have their edges already.
        op if op.effect() == Effect::Control => {}
        _ => {
            for &arg in inst.args.iter().filter(|arg| arg.as_constant().is_none()) {
                for result in inst.results.iter() {
                    data_flow.add_edge(arg, result.into());
                }
            }
        }
    });
    data_flow.reachable_from(marks)
}

/// Whether `inst` takes a resource from a global or from the descriptor heap.
fn makes_resource(cx: &Context, function: &Function, inst: &Inst) -> bool {
    if !matches!(inst.op, Op::Load | Op::HeapResource) {
        return false;
    }
    let ty = cx.type_of(function, inst.result());
    cx.types.as_resource(ty).is_some()
}
