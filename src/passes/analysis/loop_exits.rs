//! Finds the conditions that decide when a loop ends.
//!
//! ```text
//! loop ^0 0 (%i: int) {
//!   %more: bool = lt %i, 4
//!   %busy: bool = load @busy
//!   %go: bool = and %more, %busy
//!   if ^1 %go { exit ^1 } else { exit ^0 }
//!   …
//! ```
//!
//! The *exit condition* here is `%go`, because its `if` holds an exit from the loop. It is made of
//! `%more` and `%busy`, which count as conditions too. The unroller watches these values, and goes
//! on only while some of them fold to constants.
//!
//! One walk over the body finds the exit conditions, and the values that may differ between
//! iterations.

use rustc_hash::FxHashSet;

use crate::ir::{
    Binary, BlockId, Context, Effect, Function, Hint, Inst, InstId, LocalId, Op, Value,
};
use crate::types::Ty;

/// What a walk over one loop's body has found.
pub struct LoopExits<'a> {
    function: &'a Function,
    body: BlockId,
    /// The constructs inside the loop, at any depth.
    inner_constructs: FxHashSet<InstId>,
    /// The values that may differ between iterations.
    varying: FxHashSet<LocalId>,
    /// The condition of each `if`, and the selector of each `switch`, that holds an exit.
    conditions: Vec<Value>,
}

impl<'a> LoopExits<'a> {
    pub fn of(function: &'a Function, loop_inst: &Inst) -> LoopExits<'a> {
        let body = loop_inst.blocks.at(0);
        let mut exits = LoopExits {
            function,
            body,
            inner_constructs: FxHashSet::default(),
            varying: FxHashSet::default(),
            conditions: Vec::new(),
        };
        exits.scan_block(body);
        exits
    }

    /// The exit conditions that may differ between iterations, and the `bool`s that they are made
    /// of, as `i < 4 && !done` is made of `i < 4` and `done`.
    pub fn into_varying_conditions(mut self) -> Vec<LocalId> {
        let function = self.function;
        let mut found = Vec::new();
        while let Some(condition) = self.conditions.pop() {
            let Some(local) = condition.as_local() else {
                continue;
            };
            // Removing a value from `varying` also marks it as visited.
            if !self.varying.remove(&local) {
                continue;
            }
            found.push(local);

            let Some(inst) = function.producer(condition) else {
                continue;
            };
            // A short-circuit operator is an `if`, whose arms give the values.
            let arm_values = inst
                .blocks
                .iter()
                .flat_map(|block| &function.terminator(block).args);
            for &operand in inst.args.iter().chain(arm_values) {
                if let Some(local) = operand.as_local()
                    && function.locals[local].ty == Ty::BOOL
                {
                    self.conditions.push(operand);
                }
            }
        }
        found
    }

    /// Whether the loop only steps an integer to a bound, with no `continue`, and with no loop
    /// inside it that is meant to stay a loop. DXC unrolls such an `[unroll]` loop even for SPIR-V.
    pub fn is_simple_count(&self) -> bool {
        let function = self.function;
        let [condition] = self.conditions[..] else {
            return false;
        };
        let Some(test) = function.producer(condition) else {
            return false;
        };
        let repeat = function.terminator(self.body);
        if !matches!(test.op, Op::Compare(_)) || repeat.op != Op::Repeat {
            return false;
        }

        let params = &function.blocks[self.body].params;
        let has_counter = params
            .iter()
            .zip(&repeat.args)
            .any(|(&param, &next)| self.is_counter(param, next, test));
        let has_rolled_loop = self
            .inner_constructs
            .iter()
            .any(|&id| matches!(function.insts[id].op, Op::Loop(Hint::None | Hint::Keep)));
        has_counter && !self.has_continue() && !has_rolled_loop
    }

    /// Whether the iterations take different resources out of an array that has a length. Such an
    /// array may need a constant index.
    pub fn indexes_resource_array(&self, cx: &Context) -> bool {
        let function = self.function;
        self.varying.iter().any(|&local| {
            cx.types.contents(function.locals[local].ty).has_handles()
                && function
                    .producer(local.into())
                    .is_some_and(|inst| self.has_varying_index(cx, inst))
        })
    }

    /// Records what is in a block, and returns whether the block can leave the loop.
    fn scan_block(&mut self, block: BlockId) -> bool {
        let function = self.function;
        self.varying.extend(&function.blocks[block].params);

        let mut can_leave = false;
        for &id in &function.blocks[block].insts {
            let inst = &function.insts[id];
            if inst.op.effect() != Effect::Pure || self.any_varies(&inst.args) {
                self.varying.extend(inst.results.iter());
            }
            if !inst.blocks.is_empty() {
                self.inner_constructs.insert(id);
            }

            let mut holds_exit = false;
            for inner in inst.blocks.iter() {
                holds_exit |= self.scan_block(inner);
            }
            if holds_exit && matches!(inst.op, Op::If(_) | Op::Switch(_)) {
                self.conditions.push(inst.args[0]);
            }

            let is_exit = match inst.op {
                Op::Exit(target) => !self.inner_constructs.contains(&target),
                Op::Return => true,
                _ => false,
            };
            can_leave |= holds_exit || is_exit;
        }
        can_leave
    }

    fn any_varies(&self, values: &[Value]) -> bool {
        values
            .iter()
            .filter_map(|value| value.as_local())
            .any(|local| self.varying.contains(&local))
    }

    /// Whether `param` is an integer that `test` compares, and whose `next` value is a sum or a
    /// difference of it.
    fn is_counter(&self, param: LocalId, next: Value, test: &Inst) -> bool {
        let Some(step) = self.function.producer(next) else {
            return false;
        };
        matches!(step.op, Op::Binary(Binary::Add | Binary::Sub))
            && step.args.contains(&param.into())
            && test.args.contains(&param.into())
            && self.function.locals[param].ty.element().is_integer()
    }

    /// Lowering wraps the statements of a loop in a `scope` only if one of them is a `continue`.
    fn has_continue(&self) -> bool {
        let last_construct = self.function.blocks[self.body]
            .insts
            .iter()
            .map(|&id| &self.function.insts[id])
            .rfind(|inst| !inst.blocks.is_empty());
        last_construct.is_some_and(|inst| inst.op == Op::Scope)
    }

    /// Whether `inst` indexes a composite of known length with a value that varies.
    fn has_varying_index(&self, cx: &Context, inst: &Inst) -> bool {
        if !matches!(inst.op, Op::Load | Op::Extract | Op::Insert) {
            return false;
        }
        let indexed = cx.type_of(self.function, inst.args[0]);
        let indexed = indexed.referent().unwrap_or(indexed);
        cx.types.part_count(indexed).is_some() && self.any_varies(&inst.args[1..])
    }
}
