//! Turns the early exits from a scope into plain structure where that needs no copying.
//!
//! `if (c) return a; rest` becomes `if (c) a else rest`, and a `return` from a final loop or switch becomes a `break`.
//! The same lanes run each instruction together. A scope that is left with one exit goes in the next copy.

use crate::base::IdRange;
use crate::ir::{Args, Block, BlockId, Builder, Context, Function, InstId, Op, Value};

/// Each exit may nest the rest one level deeper, and targets limit nesting.
const MOST_EXITS: usize = 16;

/// Whether another copy has work to do.
pub fn dissolve(cx: &mut Context, function: &mut Function) -> bool {
    let mut scopes = Vec::new();
    function.walk(function.body, &mut |id, inst| {
        scopes.extend((inst.op == Op::Scope).then_some(id))
    });
    let mut b = Builder::new(cx, function);
    let mut dissolve = |&scope: &InstId| {
        let blocks = b.function.insts[scope].blocks;
        let exits = exits(b.function, blocks, scope);
        exits == [b.function.terminator_id(blocks.at(0))]
            || exits.len() <= MOST_EXITS && sink(&mut b, blocks.at(0), scope)
    };
    scopes.iter().rev().filter(|scope| dissolve(scope)).count() > 0
}

fn exits(function: &Function, blocks: IdRange<Block>, target: InstId) -> Vec<InstId> {
    let mut found = Vec::new();
    for block in blocks.iter() {
        function.walk(block, &mut |id, inst| {
            found.extend((inst.op == Op::Exit(target)).then_some(id))
        });
    }
    found
}

/// Makes the first construct in `block` that leaves `scope` the last. Nothing in the scope runs after `block`.
fn sink(b: &mut Builder, block: BlockId, scope: InstId) -> bool {
    let function = &mut *b.function;
    let leaves = |&id: &InstId| !exits(function, function.insts[id].blocks, scope).is_empty();
    let Some(position) = function.blocks[block].insts.iter().position(leaves) else {
        return false;
    };
    let (id, last) = (
        function.blocks[block].insts[position],
        function.terminator(block).clone(),
    );
    let (blocks, results) = (function.insts[id].blocks, function.insts[id].results);
    let (own_exits, is_branch) = (
        exits(function, blocks, id),
        matches!(function.insts[id].op, Op::If(_)),
    );

    // First every way out of the construct becomes a way out of the scope.
    if last.op == Op::Exit(scope) && position + 2 == function.blocks[block].insts.len() {
        for exit in own_exits {
            let exit = &mut function.insts[exit];
            let given = |&arg: &Value| {
                results
                    .iter()
                    .position(|result| arg == result.into())
                    .map_or(arg, |at| exit.args[at])
            };
            (exit.op, exit.args) = (Op::Exit(scope), last.args.iter().map(given).collect());
        }
    } else if let [only] = own_exits[..] {
        let arm = blocks
            .iter()
            .find(|&arm| function.terminator_id(arm) == only);
        let Some(arm) = arm.filter(|_| is_branch && results.is_empty()) else {
            return false;
        };
        let rest: Vec<_> = function.blocks[block].insts.drain(position + 1..).collect();
        function.blocks[arm].insts.pop();
        function.blocks[arm].insts.extend(rest);
    } else if !own_exits.is_empty() {
        return false;
    }
    function.blocks[block].insts.truncate(position + 1);

    // Then it takes back those that it can, and passes their values on.
    let taken = if is_branch {
        blocks.iter().for_each(|arm| _ = sink(b, arm, scope));
        let ends = blocks.iter().map(|arm| b.function.terminator_id(arm));
        ends.filter(|&end| b.function.insts[end].op == Op::Exit(scope))
            .collect()
    } else {
        exits(b.function, blocks, scope)
    };
    taken
        .iter()
        .for_each(|&exit| b.function.insts[exit].op = Op::Exit(id));
    let types = b.function.result_types(&b.function.insts[scope]);
    let values: Args = b
        .function
        .set_results(id, types)
        .iter()
        .map(Value::from)
        .collect();
    (b.block, b.loc) = (block, last.loc);
    b.perform(Op::Exit(scope), &values);
    true
}
