//! What the translation of control flow knows of a function before it starts, and what it remembers
//! as it goes.

use rustc_hash::{FxHashMap, FxHashSet};

use super::structured::StructuredFlow;
use crate::ir::exits::ConstructDepth;
use crate::ir::{BlockId, Effect, Function, InstId, Op};
use crate::spirv::module::IdList;

/// The state of translating one function's control flow.
#[derive(Default)]
pub struct ControlState {
    pub(super) flow: StructuredFlow,
    /// The constructs that are exited from inside a nested construct. SPIR-V allows that only for a
    /// loop, a switch, or the part of a loop that ends at its continue target.
    pub(super) exited_from_nested: FxHashSet<InstId>,
    /// The scopes whose end can be their loop's continue target, so that an exit is a `continue`.
    pub(super) continue_scopes: FxHashSet<InstId>,
    /// The SPIR-V construct that an exit from each IR construct leaves. An IR construct that is not
    /// here has no SPIR-V construct: its code is written in line, and its exit is not a branch.
    pub(super) depths: FxHashMap<InstId, ConstructDepth>,
    /// The values for the next case of a switch, if the case that was just written falls through.
    pub(super) fallthrough_values: Option<IdList>,
    /// The construct that a `Return` leaves, if more code follows the function's own.
    pub(super) return_target: Option<ConstructDepth>,
}

impl ControlState {
    pub fn new(function: &Function) -> ControlState {
        let mut state = ControlState::default();
        function.walk(function.body, &mut |id, inst| {
            for block in inst.blocks.iter() {
                if let Op::Exit(target) = function.terminator(block).op
                    && target != id
                {
                    state.exited_from_nested.insert(target);
                }
                if let Op::Loop(_) = inst.op
                    && let Some(scope) = continue_scope(function, block)
                {
                    state.continue_scopes.insert(scope);
                }
            }
        });
        state
    }
}

/// The scope in a loop's body that is followed only by straight-line code and the `Repeat`.
fn continue_scope(function: &Function, body: BlockId) -> Option<InstId> {
    let op = |id: InstId| function.insts[id].op;
    let may_branch = |&id: &InstId| op(id).effect() == Effect::Control || op(id) == Op::Discard;

    // Of the instructions that may branch, the last must be the `Repeat`, and the one before it the
    // scope. A `Discard` counts, because it may become `OpKill`, which ends its block.
    let mut from_end = function.blocks[body]
        .insts
        .iter()
        .copied()
        .rev()
        .filter(may_branch);
    let terminator = from_end.next()?;
    let last_construct = from_end.next()?;
    if op(terminator) == Op::Repeat && op(last_construct) == Op::Scope {
        Some(last_construct)
    } else {
        None
    }
}
