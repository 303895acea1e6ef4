//! Turns `NonUniformResourceIndex` into a flag on each resource whose index is computed from it.

use super::Unit;
use super::edit::{Editor, edit};
use super::flow::{Graph, each_edge};
use crate::base::Result;
use crate::ir::{Effect, Flags, InstId, Op};

pub fn mark(unit: &mut Unit) -> Result<()> {
    if !unit.may_have(|inst| inst.op == Op::NonUniform) {
        return Ok(());
    }
    let (cx, function) = (&*unit.cx, &*unit.function);
    let (mut feeds, mut marks) = (Graph::default(), Vec::new());
    let is_variable = |root| function.producer(root).is_some_and(|root| matches!(root.op, Op::Var(_)));
    each_edge(function, &mut |value, phi| feeds.add(value, phi.into()));
    function.walk(function.body, &mut |_, inst| match inst.op {
        Op::NonUniform => marks.push(inst.result()),
        Op::Show(_) => {}
        Op::Store if is_variable(inst.args[1]) => feeds.add(inst.args[0], inst.args[1]),
        op if op.effect() == Effect::Pure || op == Op::Load && is_variable(inst.args[0]) => {
            let numbers = inst.args.iter().filter(|&&arg| cx.types.as_resource(cx.type_of(function, arg)).is_none());
            numbers.for_each(|&arg| feeds.add(arg, inst.result()));
        }
        _ => {}
    });
    let marked = feeds.reach(marks);
    let mut flagged = Vec::new();
    function.walk(function.body, &mut |id, inst| {
        let gives_resource = || cx.types.as_resource(cx.type_of(function, inst.result())).is_some();
        if matches!(inst.op, Op::Load | Op::HeapResource) && gives_resource() {
            flagged.extend(inst.args.iter().any(|arg| marked.contains(arg)).then_some(id));
        }
    });
    flagged.into_iter().for_each(|id| unit.function.insts[id].flags |= Flags::NON_UNIFORM);
    edit(unit.cx, unit.function, &mut |editor: &mut Editor, id: InstId| {
        let is_mark = editor.inst(id).op == Op::NonUniform;
        if is_mark {
            editor.replace_results(id, &[editor.inst(id).args[0]]);
        }
        !is_mark
    });
    Ok(())
}
