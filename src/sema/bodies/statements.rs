//! Checks statements. Blocks only scope names, so the typed tree is flat where the source nests
//! them.

use super::{BodyChecker, JumpTarget, Statements};
use crate::base::{Code, Diagnostic, Span};
use crate::builtins::attributes::{Attribute, Sites};
use crate::ir::Hint;
use crate::sema::context::{CheckResult, Checker, ErrorReported, reject_error_type};
use crate::sema::tree::{Attributes, Expr, Loop, Stmt};
use crate::syntax::ast::{self, StmtKind, Test};
use crate::target::LanguageVersion;
use crate::types::Ty;

fn hint(attributes: Attributes) -> Hint {
    match attributes
        .0
        .iter()
        .find(|given| given.attribute != Attribute::Inert)
    {
        Some(given) if given.attribute == Attribute::Unroll => Hint::Unroll(
            given
                .integers
                .first()
                .and_then(|&trips| u16::try_from(trips).ok())
                .filter(|&trips| trips > 0),
        ),
        Some(given) if given.attribute == Attribute::Flatten => Hint::Flatten,
        Some(_) => Hint::Keep,
        None => Hint::None,
    }
}

impl<'a> BodyChecker<'a, '_, '_> {
    /// Checks statements in the block that is open, and appends them to `out`. One that has an
    /// error is left out.
    pub(super) fn check_statements(
        &mut self,
        written: &[&'a ast::Stmt<'a>],
        out: &mut Statements<'a>,
    ) {
        for statement in written {
            let outer = self.local_site.enclosing_statement;
            self.local_site.enclosing_statement = if let StmtKind::Decl(_) = statement.kind {
                outer
            } else {
                Some(statement.span)
            };
            self.has_errors |= self.statement(statement, out).is_err();
            self.local_site.enclosing_statement = outer;
        }
    }

    fn substatement(&mut self, written: &'a ast::Stmt<'a>) -> &'a [Stmt<'a>] {
        let mut out = Vec::new();
        self.in_block(|this| this.check_statements(&[written], &mut out));
        self.cx.bump.alloc_slice_copy(&out)
    }

    fn statement(
        &mut self,
        written: &'a ast::Stmt<'a>,
        out: &mut Statements<'a>,
    ) -> CheckResult<()> {
        let site = match written.kind {
            StmtKind::If { .. } | StmtKind::Switch { .. } => Sites::BRANCH,
            StmtKind::While { .. } | StmtKind::DoWhile { .. } | StmtKind::For { .. } => Sites::LOOP,
            _ => Sites::OTHER,
        };
        let (hint, span) = (
            hint(
                self.declarations()
                    .check_attributes(written.attributes, site),
            ),
            written.span,
        );
        let statement = match written.kind {
            StmtKind::Empty => return Ok(()),
            StmtKind::Error => return Err(ErrorReported),
            StmtKind::Decl(declaration) => {
                return self.check_declaration_statement(declaration, out);
            }
            StmtKind::Block(block) => {
                self.in_block(|this| this.check_statements(block.statements, out));
                return Ok(());
            }
            StmtKind::Expr(expr) => Stmt::Expr(self.expressions().check_expression(expr)?),
            StmtKind::If {
                test,
                then,
                otherwise,
            } => self.in_block(|this| {
                let test = this
                    .check_test(test, out)
                    .and_then(|test| this.cx.convert_to_condition(test));
                let (then, otherwise) = (
                    this.substatement(then),
                    otherwise.map_or(&[][..], |otherwise| this.substatement(otherwise)),
                );
                Ok(Stmt::If {
                    hint,
                    test: test?,
                    then,
                    otherwise,
                })
            })?,
            StmtKind::While { test, body } => {
                self.repetition(hint, Some(test), body, None, true, span)?
            }
            StmtKind::DoWhile { body, test } => {
                self.repetition(hint, Some(Test::Expr(test)), body, None, false, span)?
            }
            StmtKind::For {
                init,
                test,
                step,
                body,
            } => {
                // Before HLSL 2021 the variables belong to the block round the loop.
                let leaks = !self.cx.is_at_least(LanguageVersion::V2021);
                let mut check = |this: &mut Self| {
                    this.local_site.declares_loop_variable = leaks;
                    let init = this.statement(init, out);
                    this.local_site.declares_loop_variable = false;
                    this.repetition(hint, test, body, step, true, span)
                        .and_then(|repetition| init.map(|()| repetition))
                };
                if leaks {
                    check(self)
                } else {
                    self.in_block(check)
                }?
            }
            StmtKind::Switch { test, body } => {
                self.in_block(|this| this.check_switch(hint, test, body, out))?
            }
            StmtKind::Case(_) | StmtKind::Default
                if self.jump_targets.iter().any(|target| !target.is_loop) =>
            {
                return self.cx.fail(Diagnostic::unsupported(
                    span,
                    "a label inside another statement of its `switch`",
                ));
            }
            StmtKind::Case(_) | StmtKind::Default => {
                return self.cx.error(
                    Code::MisplacedJump,
                    span,
                    "a label must be inside a `switch`",
                );
            }
            StmtKind::Return(value) => self.return_statement(value, span, out)?,
            StmtKind::Break => match self.jump_targets.last() {
                Some(_) => Stmt::Break,
                None => {
                    return self.cx.error(
                        Code::MisplacedJump,
                        span,
                        "`break` must be inside a loop or a `switch`",
                    );
                }
            },
            StmtKind::Continue => match self.jump_targets.iter_mut().rfind(|target| target.is_loop)
            {
                Some(target) => {
                    target.has_continue = true;
                    Stmt::Continue
                }
                None => {
                    return self.cx.error(
                        Code::MisplacedJump,
                        span,
                        "`continue` must be inside a loop",
                    );
                }
            },
            StmtKind::Discard => Stmt::Discard(span),
        };
        out.push(statement);
        Ok(())
    }

    /// Checks the expression or the declaration that an `if`, a loop or a `switch` tests, and
    /// returns its value. A variable that it declares goes to `out`.
    pub(super) fn check_test(
        &mut self,
        test: Test<'a>,
        out: &mut Statements<'a>,
    ) -> CheckResult<&'a Expr<'a>> {
        match test {
            Test::Expr(expr) => self.expressions().check_expression(expr),
            Test::Decl(declaration) => {
                self.check_declaration_statement(declaration, out)?;
                let ast::DeclKind::Variables(
                    _,
                    [
                        ast::Declarator {
                            name: Some(name), ..
                        },
                    ],
                ) = declaration.kind
                else {
                    return Err(ErrorReported);
                };
                self.expressions().check_expression(&ast::Expr {
                    kind: ast::ExprKind::Path(name),
                    span: name.span(),
                })
            }
        }
    }

    /// Runs `check` inside a loop or a `switch`, and also returns what it found out about that
    /// statement.
    pub(super) fn with_jump_target<T>(
        &mut self,
        is_loop: bool,
        check: impl FnOnce(&mut Self) -> T,
    ) -> (T, JumpTarget) {
        self.jump_targets.push(JumpTarget {
            is_loop,
            ..JumpTarget::default()
        });
        (
            check(self),
            self.jump_targets.pop().expect("the target was just pushed"),
        )
    }

    fn repetition(
        &mut self,
        hint: Hint,
        test: Option<Test<'a>>,
        body: &'a ast::Stmt<'a>,
        step: Option<&'a ast::Expr<'a>>,
        tests_first: bool,
        span: Span,
    ) -> CheckResult<Stmt<'a>> {
        self.in_block(|this| {
            let mut prelude = Vec::new();
            let test = test
                .map(|test| {
                    this.check_test(test, &mut prelude)
                        .and_then(|test| this.cx.convert_to_condition(test))
                })
                .transpose();
            let step = step
                .map(|step| this.expressions().check_expression(step))
                .transpose();
            let (body, JumpTarget { has_continue, .. }) =
                this.with_jump_target(true, |this| this.substatement(body));
            let prelude = this.cx.bump.alloc_slice_copy(&prelude);
            Ok(Stmt::Loop(this.cx.bump.alloc(Loop {
                hint,
                prelude,
                test: test?,
                tests_first,
                body,
                step: step?,
                has_continue,
                span,
            })))
        })
    }

    fn return_statement(
        &mut self,
        value: Option<&ast::Expr<'a>>,
        span: Span,
        out: &mut Statements<'a>,
    ) -> CheckResult<Stmt<'a>> {
        let value = value
            .map(|value| self.expressions().check_expression(value))
            .transpose()?;
        match (value, reject_error_type(self.result_type)?) {
            (None, Ty::VOID) => Ok(Stmt::Return(None)),
            (Some(call), Ty::VOID) if call.ty == Ty::VOID => {
                out.push(Stmt::Expr(call));
                Ok(Stmt::Return(None))
            }
            (Some(value), Ty::VOID) => self.cx.error(
                Code::InvalidReturn,
                value.span,
                "a `void` function cannot return a value",
            ),
            (Some(value), result) => {
                let value = self.cx.with_coherence(value, self.has_coherent_result);
                Ok(Stmt::Return(Some(
                    self.cx.convert_implicitly(value, result)?,
                )))
            }
            (None, result) => self.cx.error(
                Code::InvalidReturn,
                span,
                format!(
                    "this function must return a `{}`",
                    self.cx.model.type_name(result)
                ),
            ),
        }
    }
}
