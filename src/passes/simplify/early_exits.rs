//! Turns the early exits from a `scope` into plain nesting, where that needs no copying of code.
//!
//! An inlined function with an early `return` is a `scope` with several exits, and so is a loop
//! body with a `continue`. This moves the rest of the scope into the arm that does not leave:
//!
//! ```text
//! %r: int = scope ^0 {                    %r: int = scope ^0 {
//!   if ^1 %c { exit ^0 %a }                 %1: int = if ^1 %c { exit ^1 %a }
//!   else { exit ^1 }              ->        else {
//!   %0: int = neg %b                          %0: int = neg %b
//!   exit ^0 %0                                exit ^1 %0
//! }                                         }
//!                                           exit ^0 %1
//!                                         }
//! ```
//!
//! Likewise, a `return` from a final loop or switch becomes a `break`. The same lanes run each
//! instruction together as before. A scope that is left with one exit, at its end, is removed by
//! the next partial evaluation.
//!
//! A *construct* is an `if`, a `loop`, a `switch` or a `scope`. For the first construct in the
//! scope that holds an exit from the scope:
//!
//! 1. Make every path out of the construct leave the scope, so that nothing follows the construct.
//! 2. If it is an `if`, do the same inside each arm.
//! 3. Make those paths leave the construct instead, and pass its results on in one exit.

use crate::base::IdRange;
use crate::ir::{Args, Block, BlockId, Builder, Context, Function, Inst, InstId, Op, Value};
use crate::passes::editor::result_values;

/// Each exit may nest the rest of the scope one level deeper, and the targets limit nesting.
const MAX_EXITS: usize = 16;

/// Restructures each scope that it can. Returns whether partial evaluation now has work to do.
pub fn restructure(cx: &mut Context, function: &mut Function) -> bool {
    let mut scopes = Vec::new();
    function.walk(function.body, &mut |id, inst| {
        if inst.op == Op::Scope {
            scopes.push(id);
        }
    });

    // In reverse, an inner scope comes before the scope round it.
    let mut b = Builder::new(cx, function);
    let mut has_work = false;
    for &scope in scopes.iter().rev() {
        let blocks = b.function.insts[scope].blocks;
        let body = blocks.at(0);
        let exits = find_exits(b.function, blocks, scope);
        if exits == [b.function.terminator_id(body)] {
            // The scope is left only at its end, so partial evaluation can remove it as it is.
            has_work = true;
        } else if exits.len() <= MAX_EXITS {
            has_work |= restructure_block(&mut b, body, scope);
        }
    }
    has_work
}

/// The exits from `target` that are in `blocks`, at any depth.
fn find_exits(function: &Function, blocks: IdRange<Block>, target: InstId) -> Vec<InstId> {
    let mut exits = Vec::new();
    for block in blocks.iter() {
        function.walk(block, &mut |id, inst| {
            if inst.op == Op::Exit(target) {
                exits.push(id);
            }
        });
    }
    exits
}

/// Takes the three steps of this file's comment in `block`, and returns whether it could. Nothing
/// else in `scope` may run after the block.
fn restructure_block(b: &mut Builder, block: BlockId, scope: InstId) -> bool {
    let function = &mut *b.function;
    let holds_exit = |&id: &InstId| {
        let exits = find_exits(function, function.insts[id].blocks, scope);
        !exits.is_empty()
    };
    let Some(position) = function.blocks[block].insts.iter().position(holds_exit) else {
        return false;
    };
    let construct = function.blocks[block].insts[position];
    let end_loc = function.terminator(block).loc;
    if !make_last_in_scope(function, block, position, scope) {
        return false;
    }

    let blocks = function.insts[construct].blocks;
    let redirected = if let Op::If(_) = function.insts[construct].op {
        for arm in blocks.iter() {
            restructure_block(b, arm, scope);
        }
        // An `if` can be left only from the end of an arm.
        let arm_ends = blocks.iter().map(|arm| b.function.terminator_id(arm));
        arm_ends
            .filter(|&end| b.function.insts[end].op == Op::Exit(scope))
            .collect()
    } else {
        find_exits(function, blocks, scope)
    };
    for exit in redirected {
        b.function.insts[exit].op = Op::Exit(construct);
    }

    let types = b.function.result_types(&b.function.insts[scope]);
    b.function.set_results(construct, types);
    b.block = block;
    b.loc = end_loc;
    b.perform(Op::Exit(scope), &result_values(b.function, construct));
    true
}

/// Makes every path out of the construct at `position` in `block` leave `scope`, and cuts the block
/// off after the construct. Returns false, and changes nothing, if that would mean copying code.
fn make_last_in_scope(
    function: &mut Function,
    block: BlockId,
    position: usize,
    scope: InstId,
) -> bool {
    let construct = function.blocks[block].insts[position];
    let own_exits = find_exits(function, function.insts[construct].blocks, construct);
    let terminator = function.terminator(block).clone();
    let only_terminator_follows = position + 2 == function.blocks[block].insts.len();

    if only_terminator_follows && terminator.op == Op::Exit(scope) {
        for exit in own_exits {
            forward_exit(function, exit, construct, &terminator);
        }
    } else if let [only_exit] = own_exits[..] {
        // One path goes on after the construct, so the rest of the block can move there.
        let Some(arm) = arm_ending_in(function, construct, only_exit) else {
            return false;
        };
        let rest: Vec<_> = function.blocks[block].insts.drain(position + 1..).collect();
        // The rest takes the place of the arm's exit.
        function.blocks[arm].insts.pop();
        function.blocks[arm].insts.extend(rest);
    } else if !own_exits.is_empty() {
        return false;
    }
    function.blocks[block].insts.truncate(position + 1);
    true
}

/// Replaces an exit from `construct` with the exit `next`, which directly follows the construct.
fn forward_exit(function: &mut Function, exit: InstId, construct: InstId, next: &Inst) {
    let results = function.insts[construct].results;
    let exit = &mut function.insts[exit];
    let mut args = Args::new();
    for &arg in &next.args {
        // A result of the construct is whatever this exit gave for it.
        match results.iter().position(|result| Value::from(result) == arg) {
            Some(position) => args.push(exit.args[position]),
            None => args.push(arg),
        }
    }
    exit.op = next.op;
    exit.args = args;
}

/// The arm whose terminator is `exit`, if `construct` is an `if` without results.
fn arm_ending_in(function: &Function, construct: InstId, exit: InstId) -> Option<BlockId> {
    let inst = &function.insts[construct];
    if !matches!(inst.op, Op::If(_)) || !inst.results.is_empty() {
        return None;
    }
    inst.blocks
        .iter()
        .find(|&arm| function.terminator_id(arm) == exit)
}
