//! Checks an `if` that has a label of its `switch` in one of its branches.
//!
//! The typed tree has no jump into a branch. So the branch's statements join the cases of the
//! `switch`, and a hidden flag, the *guard*, says whether they run. A guard starts as true, which
//! is what a jump to a label in its branch finds. Control that comes from above sets it first:
//!
//! ```text
//!                                 bool runs = true;
//! switch (x) {                    switch (x) {
//!     case 0:                         case 0:
//!         if (c) {                        runs = false; if (c) runs = true;
//!             f();                        if (runs) f();
//!     case 1:             ->          case 1:
//!             g();                        if (runs) g();
//!         }
//!         h();                            h();
//! }                               }
//! ```
//!
//! An `else` has a guard of its own, which is set from the guard of the first branch. A guard that
//! would always be true is left out, or it would hide from later checks that every path returns.

use super::reachable_code::may_reach_end;
use super::switches::SwitchBody;
use super::{BodyChecker, Statements};
use crate::base::Span;
use crate::ir::Hint;
use crate::sema::context::Checker;
use crate::sema::tree::{Expr, ExprKind, Local, Stmt};
use crate::syntax::ast::{self, Test};
use crate::types::{Coherence, Scalar, Ty};

impl<'a> BodyChecker<'a, '_, '_> {
    /// Checks such an `if`, and adds its statements and its labels to `body`.
    pub(super) fn check_labelled_if(
        &mut self,
        test: Test<'a>,
        then: &'a ast::Stmt<'a>,
        otherwise: Option<&'a ast::Stmt<'a>>,
        body: &mut SwitchBody<'a>,
    ) {
        if let Test::Decl(declaration) = test {
            self.report_skipped_initializer(then.span, declaration.span);
        }
        let condition = self.check_condition(test, body.current_statements());
        self.has_errors |= condition.is_err();
        let condition = condition.unwrap_or(self.cx.constant_expr(Scalar::Bool, 0, then.span));

        let is_always_true = self.evaluator().evaluate_scalar(condition) == Some(1);
        if is_always_true && otherwise.is_none() {
            return self.in_block(|this| this.check_cases(&[then], body));
        }

        let then_guard = self.check_guarded_branch(then, condition, true, body);
        let then_falls_through = std::mem::replace(&mut body.may_fall_through, true);
        match otherwise {
            Some(otherwise) if then_falls_through => {
                self.check_guarded_branch(otherwise, then_guard, false, body);
                body.may_fall_through = true;
            }
            // Whatever entered the first branch has jumped out of it, and does not come here.
            Some(otherwise) => self.in_block(|this| this.check_cases(&[otherwise], body)),
            None => {}
        }
    }

    /// Checks a branch that control enters from above if `condition` has the value `entered_if`.
    /// Returns the guard of the branch.
    fn check_guarded_branch(
        &mut self,
        branch: &'a ast::Stmt<'a>,
        condition: &'a Expr<'a>,
        entered_if: bool,
        body: &mut SwitchBody<'a>,
    ) -> &'a Expr<'a> {
        let guard = self.declare_guard(branch.span, &mut body.guard_declarations);
        let decision = Stmt::If {
            hint: Hint::None,
            test: condition,
            then: self.cx.bump.alloc([self.set_guard(guard, entered_if)]),
            otherwise: self.cx.bump.alloc([self.set_guard(guard, !entered_if)]),
        };
        // The guard stays false if the whole `if` is in a branch that does not run.
        body.current_statements().push(self.set_guard(guard, false));
        self.append_to_case(vec![decision], body);

        let outer_guard = body.guard.replace(guard);
        body.may_fall_through = true;
        self.in_block(|this| this.check_cases(&[branch], body));
        body.guard = outer_guard;
        guard
    }

    /// Appends `statements` to the last case, under the guard of the branch that they are in.
    pub(super) fn append_to_case(&self, statements: Statements<'a>, body: &mut SwitchBody<'a>) {
        let Some(guard) = body.guard else {
            body.current_statements().extend(statements);
            return;
        };
        body.may_fall_through &= may_reach_end(&statements);
        let out = body.current_statements();

        // A variable without an initializer may be used after the next label, so it is declared
        // outside the guarded statements.
        let mut guarded = Statements::new();
        for statement in statements {
            match statement {
                Stmt::Declare(_, None) => out.push(statement),
                _ => guarded.push(statement),
            }
        }
        out.push(Stmt::If {
            hint: Hint::None,
            test: guard,
            then: self.cx.bump.alloc_slice_copy(&guarded),
            otherwise: &[],
        });
    }

    /// Makes a guard that starts as true, and appends its declaration to `out`.
    fn declare_guard(&mut self, span: Span, out: &mut Statements<'a>) -> &'a Expr<'a> {
        let id = self.cx.model.program.locals.push(Local {
            name: None,
            ty: Ty::BOOL,
            is_const: false,
            is_written: true,
            coherence: Coherence::Plain,
            precise: false,
            span,
            scope: self.local_site.enclosing_statement,
        });
        let truth = self.cx.constant_expr(Scalar::Bool, 1, span);
        out.push(Stmt::Declare(id, Some(truth)));

        let assignable = true;
        self.cx
            .lvalue(ExprKind::Local(id), Ty::BOOL, span, assignable)
    }

    fn set_guard(&self, guard: &'a Expr<'a>, runs: bool) -> Stmt<'a> {
        let value = self.cx.constant_expr(Scalar::Bool, runs.into(), guard.span);
        let assignment = ExprKind::Assign(guard, value);
        Stmt::Expr(self.cx.rvalue(assignment, Ty::BOOL, guard.span))
    }
}
