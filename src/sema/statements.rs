//! Checks statements. Blocks only scope names, so the typed tree is flat where the source nests them.

use rustc_hash::{FxHashMap, FxHashSet};

use super::tree::{Attributes, Case, Expr, FunctionId, Leaves, LocalId, Loop, Stmt};
use super::{Checked, Checker, Reported};
use crate::base::{Code, Diagnostic, Span};
use crate::builtins::attributes::{Attribute, Sites};
use crate::ir::Hint;
use crate::syntax::ast::{self, StmtKind, Test};
use crate::target::LanguageVersion;
use crate::types::{Scalar, Ty};

/// What is known of the function being checked.
#[derive(Default)]
pub struct Body {
    pub result: Option<Ty>,
    pub has_coherent_result: bool,
    /// The object's type, and whether the method is `const`.
    pub this: Option<(Ty, bool)>,
    /// The `out` and `inout` parameters.
    pub references: Vec<LocalId>,
    /// Those that are `groupshared`.
    pub shared: Vec<LocalId>,
    /// The values of `const` locals that are not scalars.
    pub constants: FxHashMap<LocalId, Leaves>,
    /// The locals whose types depend on a template's parameters.
    pub dependent: FxHashSet<LocalId>,
    pub calls: Vec<(FunctionId, Span)>,
    pub synchronises: bool,
    /// Counts the calls and assignments, so that an initializer can tell whether it had any.
    pub effects: u32,
    /// The operand of `sizeof` or `__decltype` is being checked.
    pub is_unevaluated: bool,
    /// Some statement is missing from the tree, because it had an error.
    pub has_errors: bool,
    /// Some constant index lies outside what it indexes.
    pub has_overruns: bool,
    /// A declaration had no name, so the next unknown name is probably the one that it lacks.
    pub lacks_name: bool,
    /// The declaration being checked is a `for` loop's, and outlives the loop.
    pub declares_loop_variable: bool,
    /// Those variables. Another declaration in their block may take their name.
    pub loop_variables: FxHashSet<LocalId>,
    /// The innermost statement round the current one that is no declaration.
    pub scope: Option<Span>,
    /// The loops and switches round the current statement.
    targets: Vec<Target>,
}

#[derive(Default)]
struct Target {
    is_loop: bool,

    has_continue: bool,
}

pub type Statements<'a> = Vec<Stmt<'a>>;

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

impl<'a> Checker<'a, '_> {
    /// Checks statements in the block that is open.
    pub(super) fn statements(&mut self, written: &[&'a ast::Stmt<'a>], out: &mut Statements<'a>) {
        for statement in written {
            let outer = self.body.scope;
            self.body.scope = if let StmtKind::Decl(_) = statement.kind {
                outer
            } else {
                Some(statement.span)
            };
            self.body.has_errors |= self.statement(statement, out).is_err();
            self.body.scope = outer;
        }
    }

    fn substatement(&mut self, written: &'a ast::Stmt<'a>) -> &'a [Stmt<'a>] {
        let mut out = Vec::new();
        self.in_block(|this| this.statements(&[written], &mut out));
        self.bump.alloc_slice_copy(&out)
    }

    fn statement(&mut self, written: &'a ast::Stmt<'a>, out: &mut Statements<'a>) -> Checked<()> {
        let site = match written.kind {
            StmtKind::If { .. } | StmtKind::Switch { .. } => Sites::BRANCH,
            StmtKind::While { .. } | StmtKind::DoWhile { .. } | StmtKind::For { .. } => Sites::LOOP,
            _ => Sites::OTHER,
        };
        let (hint, span) = (
            hint(self.attributes(written.attributes, site)),
            written.span,
        );
        let statement = match written.kind {
            StmtKind::Empty => return Ok(()),
            StmtKind::Error => return Err(Reported),
            StmtKind::Decl(declaration) => return self.local_declaration(declaration, out),
            StmtKind::Block(block) => {
                self.in_block(|this| this.statements(block.statements, out));
                return Ok(());
            }
            StmtKind::Expr(expr) => Stmt::Expr(self.expression(expr)?),
            StmtKind::If {
                test,
                then,
                otherwise,
            } => self.in_block(|this| {
                let test = this.test(test, out).and_then(|test| this.condition(test));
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
                let leaks = !self.is_at_least(LanguageVersion::V2021);
                let mut check = |this: &mut Self| {
                    this.body.declares_loop_variable = leaks;
                    let init = this.statement(init, out);
                    this.body.declares_loop_variable = false;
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
                self.in_block(|this| this.switch(hint, test, body, out))?
            }
            StmtKind::Case(_) | StmtKind::Default
                if self.body.targets.iter().any(|target| !target.is_loop) =>
            {
                return self.fail(Diagnostic::unsupported(
                    span,
                    "a label inside another statement of its `switch`",
                ));
            }
            StmtKind::Case(_) | StmtKind::Default => {
                return self.error(
                    Code::MisplacedJump,
                    span,
                    "a label must be inside a `switch`",
                );
            }
            StmtKind::Return(value) => self.return_statement(value, span, out)?,
            StmtKind::Break => match self.body.targets.last() {
                Some(_) => Stmt::Break,
                None => {
                    return self.error(
                        Code::MisplacedJump,
                        span,
                        "`break` must be inside a loop or a `switch`",
                    );
                }
            },
            StmtKind::Continue => match self.body.targets.iter_mut().rfind(|target| target.is_loop)
            {
                Some(target) => {
                    target.has_continue = true;
                    Stmt::Continue
                }
                None => {
                    return self.error(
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

    /// The value that a statement tests. A variable that it declares goes to `out`.
    fn test(&mut self, test: Test<'a>, out: &mut Statements<'a>) -> Checked<&'a Expr<'a>> {
        match test {
            Test::Expr(expr) => self.expression(expr),
            Test::Decl(declaration) => {
                self.local_declaration(declaration, out)?;
                let ast::DeclKind::Variables(
                    _,
                    [
                        ast::Declarator {
                            name: Some(name), ..
                        },
                    ],
                ) = declaration.kind
                else {
                    return Err(Reported);
                };
                self.expression(&ast::Expr {
                    kind: ast::ExprKind::Path(name),
                    span: name.span(),
                })
            }
        }
    }

    fn with_target<T>(&mut self, is_loop: bool, check: impl FnOnce(&mut Self) -> T) -> (T, Target) {
        self.body.targets.push(Target {
            is_loop,
            ..Target::default()
        });
        (
            check(self),
            self.body.targets.pop().expect("the target was just pushed"),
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
    ) -> Checked<Stmt<'a>> {
        self.in_block(|this| {
            let mut prelude = Vec::new();
            let test = test
                .map(|test| {
                    this.test(test, &mut prelude)
                        .and_then(|test| this.condition(test))
                })
                .transpose();
            let step = step.map(|step| this.expression(step)).transpose();
            let (body, Target { has_continue, .. }) =
                this.with_target(true, |this| this.substatement(body));
            let prelude = this.bump.alloc_slice_copy(&prelude);
            Ok(Stmt::Loop(this.bump.alloc(Loop {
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

    fn selector(&mut self, test: Test<'a>, out: &mut Statements<'a>) -> Checked<&'a Expr<'a>> {
        let selector = self.test(test, out)?;
        let single = selector
            .ty
            .as_numeric()
            .filter(|(_, shape)| shape.count() == 1)
            .map(|(scalar, _)| scalar);
        let scalar = match self
            .constant_scalar(selector.ty)
            .or(single)
            .map(Scalar::stored)
        {
            Some(scalar @ (Scalar::U32 | Scalar::I64 | Scalar::U64)) => scalar,
            Some(_) => Scalar::I32,
            None => {
                let message = format!(
                    "a `switch` needs a scalar, and this is `{}`",
                    self.type_name(selector.ty)
                );
                return self.error(Code::InvalidSwitch, selector.span, message);
            }
        };
        Ok(self.converted(selector, Ty::scalar(scalar)))
    }

    fn switch(
        &mut self,
        hint: Hint,
        test: Test<'a>,
        block: &'a ast::Block<'a>,
        out: &mut Statements<'a>,
    ) -> Checked<Stmt<'a>> {
        let selector = self.selector(test, out);
        let scalar = selector.map_or(Scalar::I64, |selector| selector.ty.element());
        let mut cases = Cases {
            scalar,
            seen: FxHashMap::default(),
            list: vec![(Vec::new(), Vec::new())],
        };
        self.with_target(false, |this| this.cases(block.statements, &mut cases));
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
            labels: self.bump.alloc_slice_copy(labels),
            body: self.bump.alloc_slice_copy(body),
        };
        Ok(Stmt::Switch {
            hint,
            selector: selector?,
            cases: self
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
                self.report(
                    error
                        .related(variable, "of this variable")
                        .help("put braces round the case that declares it"),
                );
            }
            match run[0].kind {
                _ if !has_label(run[0]) => {
                    initialized = run.iter().copied().find_map(initialized_variable);
                    self.statements(run, &mut cases.list[last].1);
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
    ) -> Checked<Option<u64>> {
        let number = if let StmtKind::Case(value) = label.kind {
            Some(self.constant_integer(value, "a case label")?)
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
                self.fail(
                    Diagnostic::error(Code::InvalidSwitch, label.span, message)
                        .related(first, "the first is here"),
                )
            }
        }
    }

    fn return_statement(
        &mut self,
        value: Option<&ast::Expr<'a>>,
        span: Span,
        out: &mut Statements<'a>,
    ) -> Checked<Stmt<'a>> {
        let value = value.map(|value| self.expression(value)).transpose()?;
        match (
            value,
            super::known(self.body.result.expect("a statement is in a function"))?,
        ) {
            (None, Ty::VOID) => Ok(Stmt::Return(None)),
            (Some(call), Ty::VOID) if call.ty == Ty::VOID => {
                out.push(Stmt::Expr(call));
                Ok(Stmt::Return(None))
            }
            (Some(value), Ty::VOID) => self.error(
                Code::InvalidReturn,
                value.span,
                "a `void` function cannot return a value",
            ),
            (Some(value), result) => {
                let value = self.with_coherence(value, self.body.has_coherent_result);
                Ok(Stmt::Return(Some(self.coerce(value, result)?)))
            }
            (None, result) => self.error(
                Code::InvalidReturn,
                span,
                format!("this function must return a `{}`", self.type_name(result)),
            ),
        }
    }
}
