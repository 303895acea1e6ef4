//! Lowers `for`, `while` and `do` loops.
//!
//! The IR has one kind of loop, which repeats until something exits it:
//!
//! ```text
//! for (; test; step) body      loop {
//!                                  if test {} else { exit loop }
//!                                  scope { body }
//!                                  step
//!                                  repeat
//!                              }
//! ```
//!
//! `break` exits the loop, and `continue` exits the scope, which is there only if the body has a
//! `continue`. A `do` loop has its test last.

use super::function_lowerer::{FunctionLowerer, IF_ARMS, NO_RESULTS};
use crate::ir::{Binary, Compare, Hint, InstId, Op, Value};
use crate::sema::tree::Loop;
use crate::types::Ty;

/// A loop or a scope of the IR has a single block, its body.
const ONE_BLOCK: usize = 1;

impl<'a> FunctionLowerer<'_, '_, 'a> {
    pub fn loop_statement(&mut self, source: &Loop<'a>) {
        let countdown = self.unroll_countdown(source);
        let (ir_loop, blocks) =
            self.at(source.span)
                .open(Op::Loop(source.hint), &[], NO_RESULTS, ONE_BLOCK);

        let outer_break_target = self.break_target.replace(ir_loop);
        // `iteration` sets the target of `continue`, if the body has one.
        let outer_continue_target = self.continue_target;
        self.fill_block(blocks.at(0), Op::Repeat, |this| {
            this.iteration(source, ir_loop, countdown);
            // No values are carried to the next iteration.
            []
        });
        self.break_target = outer_break_target;
        self.continue_target = outer_continue_target;
    }

    /// For DXIL, `[unroll(N)]` ends a loop after N iterations. This creates the variable that holds
    /// how many are left, if the loop has such a limit.
    fn unroll_countdown(&mut self, source: &Loop<'a>) -> Option<Value> {
        let Hint::Unroll(Some(max_iterations)) = source.hint else {
            return None;
        };
        if !self.module.rules.unroll_count_ends_loop {
            return None;
        }
        self.set_location(source.span);
        let countdown = self.new_variable(None, Ty::UINT);
        let max_iterations = self.b.uint(max_iterations.into());
        self.b.store(max_iterations, &[countdown]);
        Some(countdown)
    }

    fn iteration(&mut self, source: &Loop<'a>, ir_loop: InstId, countdown: Option<Value>) {
        if source.tests_first {
            self.loop_test(source, ir_loop, countdown);
        }
        if let Some(countdown) = countdown {
            let remaining = self.b.load(&[countdown]);
            let one = self.b.uint(1);
            let one_fewer = self.b.binary(Binary::Sub, remaining, one);
            self.b.store(one_fewer, &[countdown]);
        }

        if source.has_continue {
            let (scope, blocks) = self.b.open(Op::Scope, &[], NO_RESULTS, ONE_BLOCK);
            self.continue_target = Some(scope);
            self.statement_block(blocks.at(0), Op::Exit(scope), source.body);
        } else {
            self.statements(source.body);
        }
        if self.b.is_terminated() {
            return;
        }

        if let Some(step) = source.step {
            self.value(step);
        }
        if !source.tests_first {
            self.loop_test(source, ir_loop, countdown);
        }
    }

    /// Exits the loop if its condition is false, or if its countdown has reached zero.
    fn loop_test(&mut self, source: &Loop<'a>, ir_loop: InstId, countdown: Option<Value>) {
        // These are the declarations in a condition such as `while (int n = next())`.
        self.statements(source.prelude);
        if let Some(test) = source.test {
            let condition = self.value(test);
            self.set_location(test.span);
            self.exit_unless(condition, ir_loop);
        }
        if let Some(countdown) = countdown {
            let remaining = self.b.load(&[countdown]);
            let zero = self.b.uint(0);
            let has_more = self.b.compare(Compare::Ne, remaining, zero);
            self.exit_unless(has_more, ir_loop);
        }
    }

    /// Emits `if condition {} else { exit loop }`. Neither arm has any statements.
    fn exit_unless(&mut self, condition: Value, ir_loop: InstId) {
        let (branch, arms) = self
            .b
            .open(Op::If(Hint::None), &[condition], NO_RESULTS, IF_ARMS);
        self.statement_block(arms.at(0), Op::Exit(branch), &[]);
        self.statement_block(arms.at(1), Op::Exit(ir_loop), &[]);
    }
}
