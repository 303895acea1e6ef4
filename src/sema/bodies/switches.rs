//! Checks a `switch`, and groups the statements of its body into cases.
//!
//! In the syntax tree a label is a statement like any other. In the typed tree, each run of labels
//! makes one [`Case`] with the statements after it:
//!
//! ```text
//! switch (x) {
//!     int t;                         before any label: declared ahead of the switch
//!     case 0: case 1: f(); break;    Case([0, 1], [f(), break])
//!     { default: g(); }              Case([default], [g()]), since plain braces may hold a label
//! }
//! ```
//!
//! A label in a branch of an `if` is handled in [`super::labelled_branches`].

use rustc_hash::FxHashMap;

use super::jumps::JumpTarget;
use super::{BodyChecker, Statements};
use crate::base::{Code, Diagnostic, Span};
use crate::ir::Hint;
use crate::sema::context::{CheckResult, Checker};
use crate::sema::tree::{Case, Expr, Stmt};
use crate::syntax::ast::{self, StmtKind, Test};
use crate::types::{Scalar, Ty};

/// The bits of a label in the selector's type, or `None` for `default`.
type CaseLabel = Option<u64>;

/// The part of a `switch`'s body that has been checked so far.
pub(super) struct SwitchBody<'a> {
    /// The type of the selector, in which the labels are encoded.
    selector_type: Scalar,
    /// Where each label stands, to report one that is repeated.
    label_spans: FxHashMap<CaseLabel, Span>,
    before_first_label: Statements<'a>,
    cases: Vec<OpenCase<'a>>,
    /// Inside a branch of an `if` that holds a label, the flag that says whether the branch runs.
    pub guard: Option<&'a Expr<'a>>,
    /// Inside such a branch, whether control can reach the end of the statements so far.
    pub may_fall_through: bool,
    /// The declarations of all such flags, which go before the `switch`.
    pub guard_declarations: Statements<'a>,
}

/// A [`Case`] that may still get more labels or statements.
#[derive(Default)]
struct OpenCase<'a> {
    labels: Vec<CaseLabel>,
    statements: Statements<'a>,
}

impl<'a> SwitchBody<'a> {
    /// Returns the list that the next statement belongs to.
    pub fn current_statements(&mut self) -> &mut Statements<'a> {
        match self.cases.last_mut() {
            Some(case) => &mut case.statements,
            None => &mut self.before_first_label,
        }
    }

    /// Returns the case that the next label belongs to. It is a new one, unless the last case has
    /// no statements yet.
    fn case_for_next_label(&mut self) -> &mut OpenCase<'a> {
        let last = self.cases.last();
        if last.is_none_or(|case| !case.statements.is_empty()) {
            self.cases.push(OpenCase::default());
        }
        self.cases.last_mut().expect("there is a case")
    }
}

impl<'a> BodyChecker<'a, '_, '_> {
    /// Checks a `switch`, and appends it to `out`, after the variables that its selector declares
    /// and those before its first label.
    pub(super) fn check_switch(
        &mut self,
        hint: Hint,
        test: Test<'a>,
        block: &'a ast::Block<'a>,
        out: &mut Statements<'a>,
    ) -> CheckResult<()> {
        // The body is checked even if the selector has an error.
        let selector = self.check_selector(test, out);
        let mut body = SwitchBody {
            selector_type: match selector {
                Ok(selector) => selector.ty.element(),
                // The widest type keeps different labels apart, so none is reported as repeated.
                Err(_) => Scalar::I64,
            },
            label_spans: FxHashMap::default(),
            before_first_label: Vec::new(),
            cases: Vec::new(),
            guard: None,
            may_fall_through: true,
            guard_declarations: Vec::new(),
        };
        self.jump_targets.push(JumpTarget::Switch);
        self.check_cases(block.statements, &mut body);
        self.jump_targets.pop();

        out.append(&mut body.guard_declarations);
        // Nothing runs before the first label, but the variables there exist.
        for statement in &body.before_first_label {
            if let Stmt::Declare(id, _) = *statement {
                out.push(Stmt::Declare(id, None));
            }
        }

        let bump = self.cx.bump;
        let cases = body.cases.iter().map(|case| Case {
            labels: bump.alloc_slice_copy(&case.labels),
            body: bump.alloc_slice_copy(&case.statements),
        });
        out.push(Stmt::Switch {
            hint,
            selector: selector?,
            cases: bump.alloc_slice_fill_iter(cases),
        });
        Ok(())
    }

    /// Checks the value that a `switch` tests, and converts it to an integer of 32 or 64 bits.
    fn check_selector(
        &mut self,
        test: Test<'a>,
        out: &mut Statements<'a>,
    ) -> CheckResult<&'a Expr<'a>> {
        let selector = self.check_test(test, out)?;

        // A vector or a matrix of one element counts as a scalar.
        let scalar = match selector.ty.as_numeric() {
            Some((scalar, shape)) if shape.count() == 1 => Some(scalar),
            _ => self.cx.model.underlying_scalar(selector.ty),
        };
        let Some(scalar) = scalar else {
            let given = self.cx.model.type_name(selector.ty);
            let message = format!("a `switch` needs a scalar, and this is `{given}`");
            return self.cx.error(Code::InvalidSwitch, selector.span, message);
        };

        let promoted = match scalar.stored() {
            kept @ (Scalar::U32 | Scalar::I64 | Scalar::U64) => kept,
            _ => Scalar::I32,
        };
        Ok(self.cx.build_conversion(selector, Ty::scalar(promoted)))
    }

    /// Checks the statements of a `switch`, or of a block or a branch in it that holds a label.
    pub(super) fn check_cases(
        &mut self,
        statements: &[&'a ast::Stmt<'a>],
        body: &mut SwitchBody<'a>,
    ) {
        // The first variable since the last label that has an initializer.
        let mut initialized = None;

        // Each run is either a series of statements without labels, or one statement with a label.
        for run in statements.chunk_by(|first, second| !has_label(first) && !has_label(second)) {
            let first = run[0];
            if !has_label(first) {
                initialized = run.iter().copied().find_map(initialized_variable);
                let mut checked = Statements::new();
                self.check_statements(run, &mut checked);
                self.append_to_case(checked, body);
                continue;
            }

            if let Some(variable) = initialized.take() {
                self.report_skipped_initializer(first.span, variable);
            }
            match first.kind {
                StmtKind::Block(block) => {
                    self.in_block(|this| this.check_cases(block.statements, body));
                }
                StmtKind::If {
                    test,
                    then,
                    otherwise,
                } => self.in_block(|this| this.check_labelled_if(test, then, otherwise, body)),
                _ => {
                    let label = self.check_label(first, body);
                    body.may_fall_through = true;
                    let case = body.case_for_next_label();
                    if let Ok(label) = label {
                        case.labels.push(label);
                    }
                }
            }
        }
    }

    /// Reports a label that is in the scope of a variable with an initializer, as C++ does.
    #[cold]
    pub(super) fn report_skipped_initializer(&mut self, label: Span, variable: Span) {
        let message = "a jump to this label skips an initializer";
        let error = Diagnostic::error(Code::InvalidSwitch, label, message)
            .related(variable, "of this variable")
            .help("put braces round the case that declares it");
        self.cx.report(error);
    }

    /// Checks a `case` or a `default`, and refuses one that the `switch` already has.
    fn check_label(
        &mut self,
        written: &ast::Stmt<'a>,
        body: &mut SwitchBody<'a>,
    ) -> CheckResult<CaseLabel> {
        let mut number = None;
        if let StmtKind::Case(value) = written.kind {
            let mut expressions = self.expressions();
            number = Some(expressions.check_constant_integer(value, "a case label")?);
        }

        let label = number.map(|number| body.selector_type.encode_int(number));
        let Some(earlier) = body.label_spans.insert(label, written.span) else {
            return Ok(label);
        };

        let message = match number {
            Some(number) => format!("this `switch` already has a case for {number}"),
            None => "this `switch` already has a `default`".into(),
        };
        let error = Diagnostic::error(Code::InvalidSwitch, written.span, message)
            .related(earlier, "the first is here");
        self.cx.fail(error)
    }
}

/// Whether a statement is a label, or a block or an `if` that holds one.
fn has_label(statement: &ast::Stmt) -> bool {
    match statement.kind {
        StmtKind::Case(_) | StmtKind::Default => true,
        StmtKind::Block(block) => block.statements.iter().copied().any(has_label),
        StmtKind::If {
            then, otherwise, ..
        } => has_label(then) || otherwise.is_some_and(has_label),
        _ => false,
    }
}

/// Returns the span of the first variable that a statement declares with an initializer. A `static`
/// variable does not count.
fn initialized_variable(statement: &ast::Stmt) -> Option<Span> {
    if let StmtKind::Decl(declaration) = statement.kind
        && let ast::DeclKind::Variables(ty, declarators) = declaration.kind
        && !ty.modifiers.contains(ast::Modifiers::STATIC)
    {
        let first = declarators
            .iter()
            .find(|declarator| declarator.init.is_some())?;
        return Some(first.span);
    }
    None
}
