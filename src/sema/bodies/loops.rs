//! Checks `for`, `while` and `do` loops, which all become one kind of [`Loop`].
//!
//! The first clause of a `for` becomes ordinary statements before the loop:
//!
//! ```text
//! for (int i = 0; i < n; i++) f();    Declare(i, 0)  Loop(test: i < n, body: [f()], step: i++)
//! ```

use super::jumps::JumpTarget;
use super::{BodyChecker, Statements};
use crate::base::Span;
use crate::ir::Hint;
use crate::sema::context::{CheckResult, Checker};
use crate::sema::tree::{Expr, Loop, Stmt};
use crate::syntax::ast::{self, StmtKind, Test};
use crate::target::LanguageVersion;

/// The syntax of a loop of any kind, in the terms of `for (init; test; step) body`.
pub(super) struct WrittenLoop<'a> {
    hint: Hint,
    /// Only a `for` has this, and every `for` does: an empty clause is an empty statement.
    init: Option<&'a ast::Stmt<'a>>,
    test: Option<Test<'a>>,
    /// Whether the test comes before the first iteration, as it does except in a `do` loop.
    tests_first: bool,
    step: Option<&'a ast::Expr<'a>>,
    body: &'a ast::Stmt<'a>,
    span: Span,
}

impl<'a> WrittenLoop<'a> {
    /// Takes `statement` apart, which must be a loop.
    pub(super) fn new(statement: &ast::Stmt<'a>, hint: Hint) -> Self {
        let while_loop = |test, body| WrittenLoop {
            hint,
            init: None,
            test,
            tests_first: true,
            step: None,
            body,
            span: statement.span,
        };

        match statement.kind {
            StmtKind::While { test, body } => while_loop(Some(test), body),
            StmtKind::DoWhile { body, test } => WrittenLoop {
                tests_first: false,
                ..while_loop(Some(Test::Expr(test)), body)
            },
            StmtKind::For {
                init,
                test,
                step,
                body,
            } => WrittenLoop {
                init: Some(init),
                step,
                ..while_loop(test, body)
            },
            _ => unreachable!("the statement is a loop"),
        }
    }
}

/// The checked test and step of a loop.
struct LoopControl<'a> {
    /// The declaration in the test, if it has one.
    prelude: &'a [Stmt<'a>],
    test: Option<&'a Expr<'a>>,
    step: Option<&'a Expr<'a>>,
}

impl<'a> BodyChecker<'a, '_, '_> {
    /// Checks a loop, and appends it to `out`. Every part is checked, even after one has failed.
    pub(super) fn check_loop(
        &mut self,
        written: &WrittenLoop<'a>,
        out: &mut Statements<'a>,
    ) -> CheckResult<()> {
        // Before HLSL 2021, the variables of a `for` belong to the block round the loop.
        if written.init.is_some() && self.cx.is_at_least(LanguageVersion::V2021) {
            self.in_block(|this| this.check_init_and_iteration(written, out))
        } else {
            self.check_init_and_iteration(written, out)
        }
    }

    fn check_init_and_iteration(
        &mut self,
        written: &WrittenLoop<'a>,
        out: &mut Statements<'a>,
    ) -> CheckResult<()> {
        let mut init_outcome = Ok(());
        if let Some(init) = written.init {
            // A variable that outlives its loop may be declared again, as by the next `for`.
            self.local_site.declares_loop_variable = !self.cx.is_at_least(LanguageVersion::V2021);
            init_outcome = self.check_statement(init, out);
            self.local_site.declares_loop_variable = false;
        }

        let checked = self.in_block(|this| this.check_iteration(written))?;
        init_outcome?;
        out.push(Stmt::Loop(checked));
        Ok(())
    }

    /// Checks the parts of a loop that are repeated: its test, its step and its body.
    fn check_iteration(&mut self, written: &WrittenLoop<'a>) -> CheckResult<&'a Loop<'a>> {
        let control = self.check_loop_control(written);

        self.jump_targets.push(JumpTarget::Loop {
            has_continue: false,
        });
        let body = self.check_substatement(written.body);
        let has_continue = self.jump_targets.pop() == Some(JumpTarget::Loop { has_continue: true });

        let control = control?;
        Ok(self.cx.bump.alloc(Loop {
            hint: written.hint,
            prelude: control.prelude,
            test: control.test,
            tests_first: written.tests_first,
            body,
            step: control.step,
            has_continue,
            span: written.span,
        }))
    }

    fn check_loop_control(&mut self, written: &WrittenLoop<'a>) -> CheckResult<LoopControl<'a>> {
        let mut prelude = Vec::new();
        let test = written
            .test
            .map(|test| self.check_condition(test, &mut prelude));
        let step = written
            .step
            .map(|step| self.expressions().check_expression(step));
        if let Some(Ok(step)) = step {
            self.warn_of_unused_result(step);
        }

        Ok(LoopControl {
            prelude: self.cx.bump.alloc_slice_copy(&prelude),
            test: test.transpose()?,
            step: step.transpose()?,
        })
    }
}
