//! Checks a `switch`, and groups the statements of its body into cases.

use rustc_hash::FxHashMap;

use super::{BodyChecker, Statements};
use crate::base::{Code, Diagnostic, Span};
use crate::ir::Hint;
use crate::sema::context::{CheckResult, Checker};
use crate::sema::tree::{Case, Expr, Stmt};
use crate::syntax::ast::{self, StmtKind, Test};
use crate::types::{Scalar, Ty};

/// The body of a switch so far.
struct Cases<'a> {
    scalar: Scalar,
    seen: FxHashMap<Option<u64>, Span>,
    /// Each case's labels and statements, after those that come before any label.
    list: Vec<(Vec<Option<u64>>, Statements<'a>)>,
}

/// Whether it is a label, or plain braces round one.
fn has_label(statement: &ast::Stmt) -> bool {
    match statement.kind {
        StmtKind::Block(block) => block.statements.iter().copied().any(has_label),
        kind => matches!(kind, StmtKind::Case(_) | StmtKind::Default),
    }
}

/// The first variable that a statement declares with a value, unless it is `static`.
fn initialized_variable(statement: &ast::Stmt) -> Option<Span> {
    let StmtKind::Decl(&ast::Decl {
        kind: ast::DeclKind::Variables(ty, declarators),
        ..
    }) = statement.kind
    else {
        return None;
    };
    let first = declarators
        .iter()
        .find(|declarator| declarator.init.is_some())?;
    (!ty.modifiers.contains(ast::Modifiers::STATIC)).then_some(first.span)
}

impl<'a> BodyChecker<'a, '_, '_> {
    fn selector(&mut self, test: Test<'a>, out: &mut Statements<'a>) -> CheckResult<&'a Expr<'a>> {
        let selector = self.check_test(test, out)?;
        let single = selector
            .ty
            .as_numeric()
            .filter(|(_, shape)| shape.count() == 1)
            .map(|(scalar, _)| scalar);
        let scalar = match self
            .cx
            .model
            .underlying_scalar(selector.ty)
            .or(single)
            .map(Scalar::stored)
        {
            Some(scalar @ (Scalar::U32 | Scalar::I64 | Scalar::U64)) => scalar,
            Some(_) => Scalar::I32,
            None => {
                let message = format!(
                    "a `switch` needs a scalar, and this is `{}`",
                    self.cx.model.type_name(selector.ty)
                );
                return self.cx.error(Code::InvalidSwitch, selector.span, message);
            }
        };
        Ok(self.cx.build_conversion(selector, Ty::scalar(scalar)))
    }

    /// Checks a `switch`. The variables of its selector, and those before its first label, go to
    /// `out`.
    pub(super) fn check_switch(
        &mut self,
        hint: Hint,
        test: Test<'a>,
        block: &'a ast::Block<'a>,
        out: &mut Statements<'a>,
    ) -> CheckResult<Stmt<'a>> {
        let selector = self.selector(test, out);
        let scalar = selector.map_or(Scalar::I64, |selector| selector.ty.element());
        let mut cases = Cases {
            scalar,
            seen: FxHashMap::default(),
            list: vec![(Vec::new(), Vec::new())],
        };
        self.with_jump_target(false, |this| this.cases(block.statements, &mut cases));
        // Nothing runs before the first label, but its variables exist.
        let declared = |statement: &Stmt<'a>| {
            if let Stmt::Declare(id, _) = *statement {
                Some(Stmt::Declare(id, None))
            } else {
                None
            }
        };
        out.extend(cases.list[0].1.iter().filter_map(declared));
        let case = |(labels, body): &(Vec<_>, Statements<'a>)| Case {
            labels: self.cx.bump.alloc_slice_copy(labels),
            body: self.cx.bump.alloc_slice_copy(body),
        };
        Ok(Stmt::Switch {
            hint,
            selector: selector?,
            cases: self
                .cx
                .bump
                .alloc_slice_fill_iter(cases.list[1..].iter().map(case)),
        })
    }

    fn cases(&mut self, statements: &[&'a ast::Stmt<'a>], cases: &mut Cases<'a>) {
        let mut initialized = None;
        for run in statements.chunk_by(|first, second| !has_label(first) && !has_label(second)) {
            let last = cases.list.len() - 1;
            if let Some(variable) = initialized.take_if(|_| has_label(run[0])) {
                let error = Diagnostic::error(
                    Code::InvalidSwitch,
                    run[0].span,
                    "a jump to this label skips an initializer",
                );
                self.cx.report(
                    error
                        .related(variable, "of this variable")
                        .help("put braces round the case that declares it"),
                );
            }
            match run[0].kind {
                _ if !has_label(run[0]) => {
                    initialized = run.iter().copied().find_map(initialized_variable);
                    self.check_statements(run, &mut cases.list[last].1);
                }
                StmtKind::Block(block) => self.in_block(|this| this.cases(block.statements, cases)),
                _ => {
                    if last == 0 || !cases.list[last].1.is_empty() {
                        cases.list.push((Vec::new(), Vec::new()));
                    }
                    let value = self.label(run[0], cases.scalar, &mut cases.seen);
                    cases
                        .list
                        .last_mut()
                        .expect("there is a case")
                        .0
                        .extend(value);
                }
            }
        }
    }

    fn label(
        &mut self,
        label: &ast::Stmt<'a>,
        scalar: Scalar,
        seen: &mut FxHashMap<Option<u64>, Span>,
    ) -> CheckResult<Option<u64>> {
        let number = if let StmtKind::Case(value) = label.kind {
            Some(
                self.expressions()
                    .check_constant_integer(value, "a case label")?,
            )
        } else {
            None
        };
        let value = number.map(|number| scalar.encode_int(number));
        match seen.insert(value, label.span) {
            None => Ok(value),
            Some(first) => {
                let message = format!(
                    "this `switch` already has {}",
                    number.map_or("a `default`".into(), |number| format!(
                        "a case for {number}"
                    ))
                );
                self.cx.fail(
                    Diagnostic::error(Code::InvalidSwitch, label.span, message)
                        .related(first, "the first is here"),
                )
            }
        }
    }
}
