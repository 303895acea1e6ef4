//! Removes whatever no effect depends on: instructions, phis, branches, whole loops, variables and their stores.
//!
//! DXIL gives registers only to the resources that are left, so this is as strong at `-Od` as anywhere.

mod spin_waits;

use crate::base::IdMap;
use crate::ir::{BlockId, Effect, Function, Inst, InstId, Op, Value};
use crate::passes::analysis::{Dependences, Slice, is_groupshared, is_local_variable};
use crate::passes::context::PassContext;

pub fn remove(unit: &mut PassContext) {
    // An export's caller, and a function of another library, run in the same group and may load what this one stores.
    let shares_group =
        unit.stage.is_none() || unit.may_have(|inst| matches!(inst.op, Op::Import(_)));
    // DXC's DXIL keeps a store that nothing loads, and so the registers of the resources that feed it.
    let keeps_group_stores = shares_group || unit.capabilities.keeps_unread_groupshared_stores;
    let has_loops = unit.may_have(|inst| matches!(inst.op, Op::Loop(_)));
    let (cx, function) = (&mut *unit.cx, &mut *unit.function);
    let awaited = if has_loops {
        spin_waits::awaited_values(cx, function)
    } else {
        Vec::new()
    };
    let live = Slice::of(
        function,
        Dependences::DataAndControl,
        &awaited,
        |inst| match inst.op {
            Op::Store if is_groupshared(cx, inst.args[1]) => keeps_group_stores,
            Op::Store => !is_local_variable(cx, function, inst.args[1]),
            Op::Return => true,
            op => op.effect() == Effect::Writes,
        },
    );
    let shown = if cx.debug.is_some() {
        crate::passes::debug::dead_values::salvage(cx, function, &live)
    } else {
        IdMap::default()
    };
    let mut sweeper = Sweeper {
        renamed: vec![None; function.locals.len()],
        function,
        live,
        shown,
    };
    let body = sweeper.function.body;
    sweeper.sweep(body, &[]);
}

struct Sweeper<'a> {
    function: &'a mut Function,
    live: Slice,
    /// What stays only for a debugger.
    shown: IdMap<Inst, bool>,
    /// Results are numbered in a run, so dropping one renames the rest.
    renamed: Vec<Option<Value>>,
}

impl Sweeper<'_> {
    /// `carried` says which parameters the blocks of the enclosing construct keep.
    fn sweep(&mut self, block: BlockId, carried: &[bool]) {
        let mut insts = std::mem::take(&mut self.function.blocks[block].insts);
        insts.retain(|&mut id| {
            self.live.has(id) || self.shown[id] || self.function.insts[id].op.is_terminator()
        });
        for &id in &insts {
            match self.function.insts[id].op {
                Op::Exit(target) => {
                    let mut results = self.function.insts[target].results.iter();
                    let args = &mut self.function.insts[id].args;
                    args.retain(|_| {
                        results
                            .next()
                            .is_some_and(|result| self.live.has_value(result))
                    });
                }
                Op::Repeat | Op::Fallthrough => self.keep_passed(id, carried),
                Op::If(_) | Op::Loop(_) | Op::Switch(_) | Op::Scope => self.construct(id),
                _ => {}
            }
            for arg in &mut self.function.insts[id].args {
                *arg = arg
                    .as_local()
                    .and_then(|local| self.renamed[local.index()])
                    .unwrap_or(*arg);
            }
        }
        self.function.blocks[block].insts = insts;
    }

    fn keep_passed(&mut self, id: InstId, keep: &[bool]) {
        let args = &mut self.function.insts[id].args;
        let mut keep = std::iter::repeat_n(&true, args.len() - keep.len()).chain(keep);
        args.retain(|_| keep.next() == Some(&true));
    }

    fn construct(&mut self, id: InstId) {
        let (blocks, results) = (
            self.function.insts[id].blocks,
            self.function.insts[id].results,
        );
        let params = &self.function.blocks[blocks.at(0)].params;
        let carried: Vec<bool> = params
            .iter()
            .map(|&param| self.live.has_value(param))
            .collect();
        self.keep_passed(id, &carried);
        for block in blocks.iter() {
            self.function.blocks[block]
                .params
                .retain(|&mut param| self.live.has_value(param));
            self.sweep(block, &carried);
        }
        if !results.iter().all(|result| self.live.has_value(result)) {
            let kept: Vec<_> = results
                .iter()
                .filter(|&result| self.live.has_value(result))
                .collect();
            let types: Vec<_> = kept
                .iter()
                .map(|&result| self.function.locals[result].ty)
                .collect();
            for (old, new) in kept.iter().zip(self.function.set_results(id, types).iter()) {
                self.renamed[old.index()] = Some(new.into());
            }
        }
    }
}
