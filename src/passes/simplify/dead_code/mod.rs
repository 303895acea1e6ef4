//! Removes whatever no side effect depends on: instructions, phis, branches, whole loops, and
//! variables with their stores.
//!
//! ```text
//! %a: int, %b: int = if ^0 %c {           %a: int = if ^0 %c {
//!   %0: int = neg %x                        exit ^0 1
//!   exit ^0 1, %0                 ->      } else { exit ^0 2 }
//! } else { exit ^0 2, 3 }                 store %a, @out
//! store %a, @out
//! ```
//!
//! 1. Mark: the live code is the backward [`Slice`] of the instructions with side effects, and of
//!    the loops that [wait for another thread](spin_waits).
//! 2. Choose the dead instructions that stay for a debugger.
//! 3. Sweep: drop everything else, and the operands that fed dead phis.
//!
//! DXIL gives registers only to the resources that are left, so this is as thorough under `-Od` as
//! anywhere.

mod spin_waits;

use crate::base::IdMap;
use crate::ir::{BlockId, Effect, Function, Inst, InstId, Op, Value};
use crate::passes::analysis::{Dependences, Slice, is_groupshared, is_local_variable};
use crate::passes::context::PassContext;
use crate::passes::debug::dead_values;

pub fn remove(pass: &mut PassContext) {
    let live = find_live_code(pass);
    let kept_for_debugger = if pass.cx.debug.is_some() {
        dead_values::select_survivors(pass.cx, pass.function, &live)
    } else {
        IdMap::default()
    };

    let body = pass.function.body;
    let mut sweeper = Sweeper {
        renamed: vec![None; pass.function.locals.len()],
        function: pass.function,
        live,
        kept_for_debugger,
    };
    // No construct owns the body, so no `repeat` or `fallthrough` passes it any parameters.
    let live_params = [];
    sweeper.sweep_block(body, &live_params);
}

fn find_live_code(pass: &PassContext) -> Slice {
    let cx = &*pass.cx;
    let function = &*pass.function;

    // The function's callers and callees run in the same thread group, and may load what it stores.
    let is_call = |inst: &Inst| matches!(inst.op, Op::Import(_) | Op::Subroutine(_));
    let shares_group = pass.has_callers || pass.may_have(is_call);
    let keeps_groupshared_stores =
        shares_group || pass.capabilities.keeps_unread_groupshared_stores;

    let awaited = if pass.may_have(|inst| matches!(inst.op, Op::Loop(_))) {
        spin_waits::awaited_values(cx, function)
    } else {
        Vec::new()
    };

    // A store that is not live in itself becomes live with a load from the same memory. Its
    // operand 1 is the variable or the buffer that it stores to.
    let has_side_effect = |inst: &Inst| match inst.op {
        Op::Store if is_groupshared(cx, inst.args[1]) => keeps_groupshared_stores,
        Op::Store => !is_local_variable(cx, function, inst.args[1]),
        Op::Return => true,
        Op::Subroutine(id) => cx.subroutines[id].has_side_effects,
        op => op.effect() == Effect::Writes,
    };
    Slice::of(
        function,
        Dependences::DataAndControl,
        &awaited,
        has_side_effect,
    )
}

struct Sweeper<'a> {
    function: &'a mut Function,
    live: Slice,
    /// The dead instructions that stay for the sake of debug values.
    kept_for_debugger: IdMap<Inst, bool>,
    /// The new name of each value that has one. A construct's results have consecutive ids, so
    /// dropping one of them renames the rest.
    renamed: Vec<Option<Value>>,
}

impl Sweeper<'_> {
    /// Sweeps a block. `live_params` says which parameters the blocks of its construct keep.
    fn sweep_block(&mut self, block: BlockId, live_params: &[bool]) {
        let mut insts = std::mem::take(&mut self.function.blocks[block].insts);
        insts.retain(|&mut id| {
            self.live.has_inst(id)
                || self.kept_for_debugger[id]
                || self.function.insts[id].op.is_terminator()
        });

        for &id in &insts {
            match self.function.insts[id].op {
                Op::Exit(construct) => self.drop_dead_exit_values(id, construct),
                Op::Repeat | Op::Fallthrough => self.drop_dead_block_args(id, live_params),
                Op::If(_) | Op::Loop(_) | Op::Switch(_) | Op::Scope => self.sweep_construct(id),
                _ => {}
            }
            self.rename_operands(id);
        }
        self.function.blocks[block].insts = insts;
    }

    fn sweep_construct(&mut self, id: InstId) {
        // Every block of a construct has the same parameters, and the same of them are live.
        let blocks = self.function.insts[id].blocks;
        let params = &self.function.blocks[blocks.at(0)].params;
        let live_params: Vec<bool> = params
            .iter()
            .map(|&param| self.live.has_value(param))
            .collect();

        self.drop_dead_block_args(id, &live_params);
        for block in blocks.iter() {
            let params = &mut self.function.blocks[block].params;
            params.retain(|&mut param| self.live.has_value(param));
            self.sweep_block(block, &live_params);
        }
        self.drop_dead_results(id);
    }

    /// Removes the operands of an exit that go to dead results of its construct.
    fn drop_dead_exit_values(&mut self, exit: InstId, construct: InstId) {
        let results = self.function.insts[construct].results;
        let mut is_live = results.iter().map(|result| self.live.has_value(result));
        let args = &mut self.function.insts[exit].args;
        args.retain(|_| is_live.next() == Some(true));
    }

    /// Removes the operands that go to dead block parameters. They are the instruction's last.
    fn drop_dead_block_args(&mut self, id: InstId, live_params: &[bool]) {
        let args = &mut self.function.insts[id].args;
        let own_operands = args.len() - live_params.len();
        let mut is_live = std::iter::repeat_n(&true, own_operands).chain(live_params);
        args.retain(|_| is_live.next() == Some(&true));
    }

    fn drop_dead_results(&mut self, construct: InstId) {
        let results = self.function.insts[construct].results;
        if results.iter().all(|result| self.live.has_value(result)) {
            return;
        }
        let live_results: Vec<_> = results
            .iter()
            .filter(|&result| self.live.has_value(result))
            .collect();
        let types: Vec<_> = live_results
            .iter()
            .map(|&result| self.function.locals[result].ty)
            .collect();
        let new_results = self.function.set_results(construct, types);
        for (old, new) in live_results.iter().zip(new_results.iter()) {
            self.renamed[old.index()] = Some(new.into());
        }
    }

    fn rename_operands(&mut self, id: InstId) {
        for arg in &mut self.function.insts[id].args {
            if let Some(local) = arg.as_local()
                && let Some(new) = self.renamed[local.index()]
            {
                *arg = new;
            }
        }
    }
}
