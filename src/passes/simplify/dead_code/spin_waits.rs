//! Finds the loops that wait for another thread, so that they are not removed as dead code.
//!
//! ```text
//! globallycoherent RWBuffer<uint> ready;
//!
//! while (ready[group - 1] == 0) {}
//! ```
//!
//! Such a loop writes nothing and gives no value, so it looks dead. Yet the code after it relies on
//! its having ended.
//!
//! 1. Find the reads inside loops of memory that another thread may write.
//! 2. Keep those reads that have a say in when a loop ends. Marking them as live keeps their loops.

use crate::ir::{BlockId, Context, Effect, Flags, Function, GlobalKind, Inst, Op, Value};
use crate::passes::analysis::{Dependences, Slice, is_groupshared};
use crate::types::{Coherence, NodeObject};

/// The values that loops read from other threads, and that decide when a loop ends.
pub fn awaited_values(cx: &Context, function: &Function) -> Vec<Value> {
    let mut reads = Vec::new();
    find_shared_reads(cx, function, function.body, None, &mut reads);
    if reads.is_empty() {
        return reads;
    }

    // With the loops as its only seeds, the slice holds whatever decides how they run.
    let controls_a_loop = Slice::of(function, Dependences::DataAndControl, &[], |inst| {
        matches!(inst.op, Op::Loop(_))
    });
    reads.retain(|read| {
        read.as_local()
            .is_some_and(|local| controls_a_loop.has_value(local))
    });
    reads
}

/// Adds to `reads` the shared reads that are under `block` and inside a loop. `enclosing_loop` is
/// the innermost loop round the block.
fn find_shared_reads(
    cx: &Context,
    function: &Function,
    block: BlockId,
    enclosing_loop: Option<&Inst>,
    reads: &mut Vec<Value>,
) {
    for &id in &function.blocks[block].insts {
        let inst = &function.insts[id];
        if let Some(loop_inst) = enclosing_loop
            && is_shared_read(cx, function, inst, loop_inst)
        {
            reads.push(inst.result());
        }

        let enclosing_loop = match inst.op {
            Op::Loop(_) => Some(inst),
            _ => enclosing_loop,
        };
        for inner in inst.blocks.iter() {
            find_shared_reads(cx, function, inner, enclosing_loop, reads);
        }
    }
}

/// Whether `inst` reads memory that `loop_inst` could be waiting for another thread to write.
fn is_shared_read(cx: &Context, function: &Function, inst: &Inst, loop_inst: &Inst) -> bool {
    if inst.op.effect() != Effect::Reads {
        return false;
    }
    let Some(&memory) = inst.args.first() else {
        return false;
    };
    // Groupshared memory cannot be marked as coherent. So a loop is taken to wait for it only if
    // the loop carries no values from one iteration to the next.
    may_be_coherent(cx, function, memory) || is_groupshared(cx, memory) && loop_inst.args.is_empty()
}

/// Whether a value is a `globallycoherent` resource, or a writable one that has not been traced to
/// its declaration yet. The record that a node's thread groups share may be coherent too.
fn may_be_coherent(cx: &Context, function: &Function, value: Value) -> bool {
    let ty = cx.type_of(function, value);
    if let Some((object, _)) = cx.types.as_node_object(ty) {
        return object == NodeObject::SHARED_INPUT;
    }
    let resource = cx.types.as_resource(ty);
    if !resource.is_some_and(|resource| resource.is_writable()) {
        return false;
    }
    let Some(source) = function.producer(value) else {
        return true;
    };
    match source.op {
        Op::HeapResource => source.flags.contains(Flags::COHERENT),
        Op::Load if let Some(id) = source.args[0].as_global() => {
            matches!(&cx.globals[id].kind, GlobalKind::Resource(binding) if binding.coherence == Coherence::Global)
        }
        _ => true,
    }
}
