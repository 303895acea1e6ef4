//! Sends each kind of statement to its check, and checks blocks and `if`.
//!
//! Each check appends to `out`, the typed statements so far, because one written statement may give
//! none or several. A block only limits the scope of names, so its statements join those round it:
//!
//! ```text
//! { int a = 1, b = 2; }    Declare(a, 1)  Declare(b, 2)
//! if (int n = f()) g();    Declare(n, f())  If(n, [g()])
//! ```
//!
//! A chain of `else if` recurses through this file once for each branch, and may have tens of
//! thousands. So each kind of statement has a function of its own, which keeps stack frames small.

use super::loops::WrittenLoop;
use super::{BodyChecker, Statements};
use crate::builtins::attributes::{Attribute, Sites};
use crate::ir::Hint;
use crate::sema::context::{CheckResult, Checker, ErrorReported};
use crate::sema::tree::{Attributes, CheckedAttribute, Expr, Stmt};
use crate::syntax::ast::{self, StmtKind, Test};

impl<'a> BodyChecker<'a, '_, '_> {
    /// Checks statements in the block that is open. One that has an error is left out of `out`.
    pub(super) fn check_statements(
        &mut self,
        written: &[&'a ast::Stmt<'a>],
        out: &mut Statements<'a>,
    ) {
        let outer = self.local_site.enclosing_statement;
        for statement in written {
            // A debugger is told the statement round a local as that local's scope.
            if !matches!(statement.kind, StmtKind::Decl(_)) {
                self.local_site.enclosing_statement = Some(statement.span);
            }
            if self.check_statement(statement, out).is_err() {
                self.has_errors = true;
            }
            self.local_site.enclosing_statement = outer;
        }
    }

    /// Checks a branch of an `if` or the body of a loop, which is a block even without braces.
    pub(super) fn check_substatement(&mut self, written: &'a ast::Stmt<'a>) -> &'a [Stmt<'a>] {
        let mut out = Vec::new();
        self.in_block(|this| this.check_statements(&[written], &mut out));
        self.cx.bump.alloc_slice_copy(&out)
    }

    pub(super) fn check_statement(
        &mut self,
        written: &'a ast::Stmt<'a>,
        out: &mut Statements<'a>,
    ) -> CheckResult<()> {
        let hint = self.check_statement_attributes(written);
        let span = written.span;

        match written.kind {
            StmtKind::Empty => Ok(()),
            // The parser has reported this one.
            StmtKind::Error => Err(ErrorReported),
            StmtKind::Decl(declaration) => self.check_declaration_statement(declaration, out),
            StmtKind::Expr(expr) => self.check_expression_statement(expr, out),
            StmtKind::Block(block) => {
                self.in_block(|this| this.check_statements(block.statements, out));
                Ok(())
            }
            StmtKind::If {
                test,
                then,
                otherwise,
            } => self.in_block(|this| this.check_if(hint, test, then, otherwise, out)),
            StmtKind::Switch { test, body } => {
                self.in_block(|this| this.check_switch(hint, test, body, out))
            }
            StmtKind::While { .. } | StmtKind::DoWhile { .. } | StmtKind::For { .. } => {
                self.check_loop(&WrittenLoop::new(written, hint), out)
            }
            // A `switch` takes its own labels out of its body, so they never come here.
            StmtKind::Case(_) | StmtKind::Default => self.report_misplaced_label(span),
            StmtKind::Return(value) => self.check_return(value, span, out),
            StmtKind::Break => self.check_break(span, out),
            StmtKind::Continue => self.check_continue(span, out),
            StmtKind::Discard => {
                out.push(Stmt::Discard(span));
                Ok(())
            }
        }
    }

    /// Checks the attributes before a statement, and returns the hint that they give.
    fn check_statement_attributes(&mut self, written: &'a ast::Stmt<'a>) -> Hint {
        let site = match written.kind {
            StmtKind::If { .. } | StmtKind::Switch { .. } => Sites::BRANCH,
            StmtKind::While { .. } | StmtKind::DoWhile { .. } | StmtKind::For { .. } => Sites::LOOP,
            _ => Sites::OTHER,
        };
        let mut declarations = self.declarations();
        let attributes = declarations.check_attributes(written.attributes, site);
        if attributes.has(Attribute::Capability) || attributes.has(Attribute::Extension) {
            declarations.note_requirements(attributes);
        }
        control_flow_hint(attributes)
    }

    fn check_expression_statement(
        &mut self,
        written: &ast::Expr<'a>,
        out: &mut Statements<'a>,
    ) -> CheckResult<()> {
        let expr = self.expressions().check_expression(written)?;
        self.warn_of_unused_result(expr);
        out.push(Stmt::Expr(expr));
        Ok(())
    }

    /// Checks an `if`. Its branches are checked even if its condition has an error.
    fn check_if(
        &mut self,
        hint: Hint,
        test: Test<'a>,
        then: &'a ast::Stmt<'a>,
        otherwise: Option<&'a ast::Stmt<'a>>,
        out: &mut Statements<'a>,
    ) -> CheckResult<()> {
        let test = self.check_condition(test, out);
        let then = self.check_substatement(then);
        let otherwise = match otherwise {
            Some(otherwise) => self.check_substatement(otherwise),
            None => &[],
        };

        out.push(Stmt::If {
            hint,
            test: test?,
            then,
            otherwise,
        });
        Ok(())
    }

    /// Checks the test of an `if` or a loop, and converts it to `bool`.
    pub(super) fn check_condition(
        &mut self,
        test: Test<'a>,
        out: &mut Statements<'a>,
    ) -> CheckResult<&'a Expr<'a>> {
        let value = self.check_test(test, out)?;
        self.cx.convert_to_condition(value)
    }

    /// Checks what stands in the parentheses of an `if`, a loop or a `switch`, and returns its
    /// value. If it declares a variable, as in `if (int n = f())`, the declaration goes to `out`.
    pub(super) fn check_test(
        &mut self,
        test: Test<'a>,
        out: &mut Statements<'a>,
    ) -> CheckResult<&'a Expr<'a>> {
        let declaration = match test {
            Test::Expr(expr) => return self.expressions().check_expression(expr),
            Test::Decl(declaration) => declaration,
        };
        self.check_declaration_statement(declaration, out)?;

        // The value is that of the variable, as if the source named it again.
        let ast::DeclKind::Variables(_, [declarator]) = declaration.kind else {
            return Err(ErrorReported);
        };
        let name = declarator.name.ok_or(ErrorReported)?;
        let variable = ast::Expr {
            kind: ast::ExprKind::Path(name),
            span: name.span(),
        };
        self.expressions().check_expression(&variable)
    }
}

/// Returns the hint for a branch or a loop. The first attribute that has any effect decides.
fn control_flow_hint(attributes: Attributes) -> Hint {
    for given in attributes.0 {
        match given.attribute {
            // A hint such as `[fastopt]`, which is accepted and ignored.
            Attribute::Inert => {}
            Attribute::Unroll => return Hint::Unroll(unroll_count(given)),
            Attribute::Flatten => return Hint::Flatten,
            // `[branch]` and `[loop]` ask to keep the control flow. Any other counts as they do.
            _ => return Hint::Keep,
        }
    }
    Hint::None
}

/// Returns the `N` of `[unroll(N)]`. A count of 0, or one too large for a hint, is ignored.
fn unroll_count(unroll: &CheckedAttribute) -> Option<u16> {
    match u16::try_from(*unroll.integers.first()?) {
        Ok(0) | Err(_) => None,
        Ok(count) => Some(count),
    }
}
