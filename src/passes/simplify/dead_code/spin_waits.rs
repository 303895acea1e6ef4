//! Finds the loops that wait for another thread, as in `while (ready[group - 1] == 0) {}`.
//!
//! Such a loop writes nothing and gives no value, so it looks dead. Yet what follows relies on its having ended.

use crate::ir::{BlockId, Context, Effect, Flags, Function, GlobalKind, Inst, Op, Value};
use crate::passes::analysis::{Dependences, Slice, is_groupshared};
use crate::types::Resource;

/// The values that a loop reads from memory which other threads write, and that have a say in when a loop ends.
pub fn awaited_values(cx: &Context, function: &Function) -> Vec<Value> {
    let mut reads = Vec::new();
    find_shared_reads(cx, function, function.body, None, &mut reads);
    if !reads.is_empty() {
        let deciding = Slice::of(function, Dependences::DataAndControl, &[], |inst| {
            matches!(inst.op, Op::Loop(_))
        });
        reads.retain(|read| read.as_local().is_some_and(|read| deciding.has_value(read)));
    }
    reads
}

/// `innermost` is the loop round the block, if there is one.
fn find_shared_reads(
    cx: &Context,
    function: &Function,
    block: BlockId,
    innermost: Option<&Inst>,
    reads: &mut Vec<Value>,
) {
    for &id in &function.blocks[block].insts {
        let inst = &function.insts[id];
        if let (Some(repetition), Effect::Reads, Some(&root)) =
            (innermost, inst.op.effect(), inst.args.first())
        {
            // Groupshared memory cannot be marked, so there only a loop that carries nothing is taken for a wait.
            if is_coherent(cx, function, root)
                || is_groupshared(cx, root) && repetition.args.is_empty()
            {
                reads.push(inst.result());
            }
        }
        let innermost = if let Op::Loop(_) = inst.op {
            Some(inst)
        } else {
            innermost
        };
        for inner in inst.blocks.iter() {
            find_shared_reads(cx, function, inner, innermost, reads);
        }
    }
}

/// Whether a value is a `globallycoherent` resource, or a writable one that is not yet traced to its declaration.
fn is_coherent(cx: &Context, function: &Function, value: Value) -> bool {
    if !cx
        .types
        .as_resource(cx.type_of(function, value))
        .is_some_and(Resource::is_writable)
    {
        return false;
    }
    let Some(source) = function.producer(value) else {
        return true;
    };
    match (
        source.op,
        source.args.first().and_then(|root| root.as_global()),
    ) {
        (Op::HeapResource, _) => source.flags.contains(Flags::COHERENT),
        (Op::Load, Some(id)) => {
            matches!(&cx.globals[id].kind, GlobalKind::Resource(binding) if binding.coherent)
        }
        _ => true,
    }
}
