//! Translates the IR's `If`. It takes one of four shapes in SPIR-V:
//!
//! - **A loop's test.** If one arm does nothing but leave the enclosing loop, the `If` is a bare
//!   conditional branch, and the other arm follows in line.
//! - **A selection.** This is the usual case, in which only the `If`'s own arms exit it.
//! - **A selection in a breakable scope.** SPIR-V cannot leave a selection from a nested construct,
//!   so such an exit leaves a switch that has only a default case and encloses the selection.
//! - **A link of a long `else if` chain.** Nesting would be too deep, so the links follow each
//!   other in one breakable scope:
//!
//! ```text
//! if (a) A                     switch (0) { default:
//! else if (b) B                    if (a) { A; break; }
//! else C                           if (b) { B; break; } else { C; break; }
//!                              }
//! ```

use rspirv::spirv::{SelectionControl, Word};

use super::structured::ConditionalExit;
use crate::base::Result;
use crate::ir::exits::ConstructDepth;
use crate::ir::{BlockId, Function, Hint, Inst, InstId, Math, Op, Value};
use crate::spirv::code::emitter::Emitter;

/// A chain of this many `else if`s is written flat. SPIR-V limits nesting, and tools become slow
/// long before that limit.
const LONG_CHAIN: usize = 32;

/// An `If` whose condition has been translated.
#[derive(Clone, Copy)]
struct Branch {
    condition: Word,
    /// The block for true, and the block for false.
    arms: [BlockId; 2],
    control: SelectionControl,
}

/// Where one side of a conditional branch leads.
#[derive(Clone, Copy)]
enum Destination<'a> {
    /// To the code of an arm.
    Arm(BlockId),
    /// Out of a construct, with these results. An arm that only exits may need no block at all.
    Exit(ConstructDepth, &'a [Value]),
}

/// The next `If` in a chain of `else if`s.
#[derive(Clone, Copy)]
struct ChainLink {
    /// The arm of the previous `If` that ends in this one.
    arm: BlockId,
    id: InstId,
}

impl<'a> Emitter<'a, '_> {
    pub fn write_if(&mut self, id: InstId, inst: &Inst, hint: Hint) -> Result<()> {
        let branch = self.prepare_branch(inst, hint);

        // `depths` maps an IR construct to the open SPIR-V construct that its exits leave. An `If`
        // is there before it is written only if it is a later link of a flat chain.
        if let Some(&scope) = self.control.depths.get(&id) {
            return self.write_in_scope(branch, scope, next_link(self.function, id));
        }

        let starts_chain = is_long_chain(self.function, id);
        if starts_chain || self.control.exited_from_nested.contains(&id) {
            let scope = self.control.flow.open_breakable_scope(self.b);
            self.control.depths.insert(id, scope);
            let next = if starts_chain {
                next_link(self.function, id)
            } else {
                None
            };
            self.write_in_scope(branch, scope, next)?;
        } else if let Some(other_arm) = self.try_loop_test(branch) {
            return self.write_block(other_arm);
        } else {
            let selection = self
                .control
                .flow
                .open_if(&mut self.b.writer, branch.control);
            self.control.depths.insert(id, selection);
            let destinations = branch.arms.map(|arm| self.destination(arm));
            self.write_arms(branch.condition, destinations)?;
        }
        self.close_construct(inst);
        Ok(())
    }

    /// Translates the condition. A negation is dropped, and the arms change places instead.
    fn prepare_branch(&mut self, inst: &Inst, hint: Hint) -> Branch {
        let mut condition = inst.args[0];
        let mut arms = [inst.blocks.at(0), inst.blocks.at(1)];
        while let Some(negated) = self.function.operands_of(condition, Op::Math(Math::Not)) {
            condition = negated[0];
            arms.reverse();
        }
        Branch {
            condition: self.value(condition).id,
            arms,
            control: selection_control(hint),
        }
    }

    /// Writes the branch as a loop's test if it is one, and then returns the arm that stays in the
    /// loop.
    fn try_loop_test(&mut self, branch: Branch) -> Option<BlockId> {
        let [when_true, when_false] = branch.arms;
        for (taken_when, arm, other_arm) in [
            (true, when_true, when_false),
            (false, when_false, when_true),
        ] {
            if let Destination::Exit(target, values) = self.destination(arm)
                && self.control.flow.exits_loop_directly(target)
            {
                let exit = ConditionalExit {
                    condition: branch.condition,
                    taken_when,
                    target,
                    values: self.ids(values),
                };
                self.control.flow.exit_loop_if(&mut self.b.writer, exit);
                return Some(other_arm);
            }
        }
        None
    }

    /// Writes a selection whose exits leave the breakable `scope` round it. If the chain has a
    /// `next` link, the arm that holds the link is written after the selection and not inside it.
    fn write_in_scope(
        &mut self,
        branch: Branch,
        scope: ConstructDepth,
        next: Option<ChainLink>,
    ) -> Result<()> {
        let selection = self
            .control
            .flow
            .open_if(&mut self.b.writer, branch.control);
        let destinations = branch.arms.map(|arm| match next {
            Some(link) if link.arm == arm => Destination::Exit(selection, &[]),
            _ => self.destination(arm),
        });
        self.write_arms(branch.condition, destinations)?;
        self.control.flow.close(self.b);

        if let Some(link) = next {
            self.control.depths.insert(link.id, scope);
            self.write_block(link.arm)?;
        }
        Ok(())
    }

    fn destination(&self, arm: BlockId) -> Destination<'a> {
        let function = self.function;
        if let [only] = function.blocks[arm].insts[..]
            && let Op::Exit(target) = function.insts[only].op
            && let Some(&depth) = self.control.depths.get(&target)
        {
            return Destination::Exit(depth, &function.insts[only].args);
        }
        Destination::Arm(arm)
    }

    /// Writes the conditional branch of an open selection, and then the blocks that its sides need.
    fn write_arms(&mut self, condition: Word, destinations: [Destination; 2]) -> Result<()> {
        // An exit can branch straight to its merge block. But the two sides must have different
        // labels, so if both go to the same merge block, the true side gets a block of its own.
        let [true_stop, false_stop] = destinations.map(|destination| match destination {
            Destination::Exit(target, _) => Some(self.control.flow.next_stop(target)),
            Destination::Arm(_) => None,
        });
        let needs_block = [
            true_stop.is_none() || true_stop == false_stop,
            false_stop.is_none(),
        ];

        let labels = [0, 1].map(|side| match destinations[side] {
            Destination::Exit(target, values) if !needs_block[side] => {
                let values = self.ids(values);
                self.control
                    .flow
                    .add_exit_edge(&self.b.writer, target, values)
            }
            _ => self.b.writer.new_id(),
        });
        self.control
            .flow
            .branch_if(&mut self.b.writer, condition, labels[0], labels[1]);

        for side in 0..2 {
            if !needs_block[side] {
                continue;
            }
            self.b.writer.open_block(labels[side]);
            match destinations[side] {
                Destination::Arm(arm) => self.write_block(arm)?,
                Destination::Exit(target, values) => {
                    let values = self.ids(values);
                    self.control.flow.exit(&mut self.b.writer, target, values);
                }
            }
        }
        Ok(())
    }
}

/// The operand of `OpSelectionMerge` for `[branch]` or `[flatten]`.
pub fn selection_control(hint: Hint) -> SelectionControl {
    match hint {
        Hint::Keep => SelectionControl::DONT_FLATTEN,
        Hint::Flatten => SelectionControl::FLATTEN,
        Hint::None | Hint::Unroll(_) => SelectionControl::NONE,
    }
}

/// Finds an `else if`: an arm that ends in another `If`, and exits with exactly that one's results.
fn next_link(function: &Function, id: InstId) -> Option<ChainLink> {
    // Either arm may hold the link, and the `else` arm is tried first.
    for arm in function.insts[id].blocks.iter().rev() {
        let [.., inner_id, exit_id] = function.blocks[arm].insts[..] else {
            continue;
        };
        let inner = &function.insts[inner_id];
        let exit = &function.insts[exit_id];
        let inner_results = inner.results.iter().map(Value::from);
        if matches!(inner.op, Op::If(_))
            && exit.op == Op::Exit(id)
            && inner_results.eq(exit.args.iter().copied())
        {
            return Some(ChainLink { arm, id: inner_id });
        }
    }
    None
}

/// Whether at least [`LONG_CHAIN`] links follow an `If`.
fn is_long_chain(function: &Function, mut id: InstId) -> bool {
    for _ in 0..LONG_CHAIN {
        match next_link(function, id) {
            Some(link) => id = link.id,
            None => return false,
        }
    }
    true
}
