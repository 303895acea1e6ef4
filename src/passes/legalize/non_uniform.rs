//! Turns `NonUniformResourceIndex` into a flag on each resource whose index is computed from it.
//!
//! That includes an index that is looked up with it, as in `textures[materials[NonUniformResourceIndex(id)].albedo]`.

use crate::base::Result;
use crate::ir::{Effect, Flags, InstId, Op, Wave};
use crate::passes::analysis::{ValueGraph, for_each_phi_input};
use crate::passes::context::PassContext;
use crate::passes::editor::{Editor, edit};

pub fn run(unit: &mut PassContext) -> Result<()> {
    if !unit.may_have(|inst| inst.op == Op::NonUniform) {
        return Ok(());
    }
    let (cx, function) = (&*unit.cx, &*unit.function);
    let (mut feeds, mut marks) = (ValueGraph::default(), Vec::new());
    for_each_phi_input(function, &mut |value, phi| {
        feeds.add_edge(value, phi.into())
    });
    function.walk(function.body, &mut |_, inst| match inst.op {
        Op::NonUniform => marks.push(inst.result()),
        Op::DebugValue(_) => {}
        // The mark goes into a variable or into groupshared memory, and out again with each load.
        Op::Store if cx.type_of(function, inst.args[1]).referent().is_some() => {
            feeds.add_edge(inst.args[0], inst.args[1])
        }
        // These give every lane the same value.
        Op::Wave(Wave::ReadLaneFirst | Wave::Active(_) | Wave::Ballot | Wave::ActiveCountBits) => {}
        op if op.effect() == Effect::Control => {}
        _ => {
            for &arg in inst.args.iter().filter(|arg| arg.as_constant().is_none()) {
                inst.results
                    .iter()
                    .for_each(|result| feeds.add_edge(arg, result.into()));
            }
        }
    });
    let marked = feeds.reachable_from(marks);
    let mut flagged = Vec::new();
    function.walk(function.body, &mut |id, inst| {
        let gives_resource = || {
            cx.types
                .as_resource(cx.type_of(function, inst.result()))
                .is_some()
        };
        if matches!(inst.op, Op::Load | Op::HeapResource) && gives_resource() {
            flagged.extend(
                inst.args
                    .iter()
                    .any(|arg| marked.contains(arg))
                    .then_some(id),
            );
        }
    });
    flagged
        .into_iter()
        .for_each(|id| unit.function.insts[id].flags |= Flags::NON_UNIFORM);
    edit(
        unit.cx,
        unit.function,
        &mut |editor: &mut Editor, id: InstId| {
            let is_mark = editor.inst(id).op == Op::NonUniform;
            if is_mark {
                editor.replace_results(id, &[editor.inst(id).args[0]]);
            }
            !is_mark
        },
    );
    Ok(())
}
