//! Finds which statements of a function can run, and whether control can reach its closing brace.
//!
//! DXC refuses a function that can end without its value, so this must find no path that DXC's
//! control-flow graph lacks. That graph leaves out the branches that a constant condition never
//! takes, and the `default` of a `switch` that has a case for every enumerator. It treats `discard`
//! as any other statement.

use crate::ir::{Binary, Math, Op};
use crate::sema::tree::{Case, Expr, ExprKind, Loop, Stmt};

/// The ways in which control can leave a list of statements, other than by `return`.
#[derive(Clone, Copy, Default)]
struct Exits {
    at_end: bool,
    by_break: bool,
    by_continue: bool,
}

impl Exits {
    const AT_END: Exits = Exits {
        at_end: true,
        by_break: false,
        by_continue: false,
    };

    fn or(self, other: Exits) -> Exits {
        Exits {
            at_end: self.at_end || other.at_end,
            by_break: self.by_break || other.by_break,
            by_continue: self.by_continue || other.by_continue,
        }
    }
}

/// A walk over the statements that can run, with what it needs to know about constants.
pub struct Reachability<'f, 'a> {
    /// The value of a scalar expression, if it is a constant.
    pub constant: &'f dyn Fn(&'a Expr<'a>) -> Option<u64>,
    /// Whether the selector is an enum, and these cases name all its enumerators.
    pub is_exhaustive: &'f dyn Fn(&Expr, &[Case]) -> bool,
    /// Is called with each whole expression that can run.
    pub visit: &'f mut dyn FnMut(&'a Expr<'a>),
}

impl<'a> Reachability<'_, 'a> {
    /// Visits the expressions that can run, and returns whether control can pass the last
    /// statement.
    pub fn reaches_end(&mut self, statements: &[Stmt<'a>]) -> bool {
        self.statements(statements).at_end
    }

    /// The value that a condition always has. One operand may be enough to decide it, as in
    /// `x || true`.
    fn truth(&self, test: &'a Expr<'a>) -> Option<bool> {
        match test.kind {
            ExprKind::Apply(Op::Math(Math::Not), &[operand]) => {
                self.truth(operand).map(|truth| !truth)
            }
            ExprKind::Apply(Op::Binary(op @ (Binary::And | Binary::Or)), &[left, right]) => {
                let deciding = Some(op == Binary::Or);
                let (left, right) = (self.truth(left), self.truth(right));
                if left == deciding || right == deciding {
                    deciding
                } else {
                    left.and(right)
                }
            }
            ExprKind::Choose {
                test,
                then,
                otherwise,
            } => match self.truth(test) {
                Some(truth) => self.truth(if truth { then } else { otherwise }),
                None => self
                    .truth(then)
                    .filter(|&truth| self.truth(otherwise) == Some(truth)),
            },
            _ => (self.constant)(test).map(|bits| bits != 0),
        }
    }

    fn statements(&mut self, statements: &[Stmt<'a>]) -> Exits {
        let mut exits = Exits::AT_END;
        for statement in statements {
            exits = Exits {
                at_end: false,
                ..exits
            }
            .or(self.statement(statement));
            if !exits.at_end {
                break;
            }
        }
        exits
    }

    fn statement(&mut self, statement: &Stmt<'a>) -> Exits {
        match *statement {
            Stmt::Expr(expr) | Stmt::Declare(_, Some(expr)) | Stmt::InitializeOnce(_, expr) => {
                (self.visit)(expr);
                Exits::AT_END
            }
            Stmt::Declare(_, None) | Stmt::Discard(_) => Exits::AT_END,
            Stmt::Return(value) => {
                if let Some(value) = value {
                    (self.visit)(value);
                }
                Exits::default()
            }
            Stmt::Break => Exits {
                by_break: true,
                ..Exits::default()
            },
            Stmt::Continue => Exits {
                by_continue: true,
                ..Exits::default()
            },
            Stmt::If {
                test,
                then,
                otherwise,
                ..
            } => {
                (self.visit)(test);
                match self.truth(test) {
                    Some(truth) => self.statements(if truth { then } else { otherwise }),
                    None => self.statements(then).or(self.statements(otherwise)),
                }
            }
            Stmt::Loop(repetition) => Exits {
                at_end: self.loop_ends(repetition),
                ..Exits::default()
            },
            Stmt::Switch {
                selector, cases, ..
            } => self.switch(selector, cases),
        }
    }

    fn loop_ends(&mut self, repetition: &Loop<'a>) -> bool {
        let truth = repetition.test.map_or(Some(true), |test| self.truth(test));
        if repetition.tests_first && truth == Some(false) {
            return true;
        }
        self.statements(repetition.prelude);
        let body = self.statements(repetition.body);
        let repeats = body.at_end || body.by_continue;
        let reaches_test = repetition.tests_first || repeats;
        if let Some(test) = repetition.test.filter(|_| reaches_test) {
            (self.visit)(test);
        }
        if let Some(step) = repetition.step.filter(|_| repeats) {
            (self.visit)(step);
        }
        body.by_break || reaches_test && truth != Some(true)
    }

    fn switch(&mut self, selector: &'a Expr<'a>, cases: &[Case<'a>]) -> Exits {
        (self.visit)(selector);
        let has_label = |label| cases.iter().any(|case| case.labels.contains(&label));
        let constant = (self.constant)(selector);
        let takes_default = match constant {
            Some(_) => !has_label(constant),
            None => !(self.is_exhaustive)(selector, cases),
        };
        let is_taken = |label: &Option<u64>| match label {
            Some(_) => constant.is_none() || constant == *label,
            None => takes_default,
        };
        // Here `at_end` says whether the latest case falls through.
        let mut exits = Exits::default();
        for case in cases {
            if exits.at_end || case.labels.iter().any(is_taken) {
                exits = Exits {
                    at_end: false,
                    ..exits
                }
                .or(self.statements(case.body));
            }
        }
        let skips_all = takes_default && !has_label(None);
        Exits {
            at_end: exits.at_end || exits.by_break || skips_all,
            by_break: false,
            by_continue: exits.by_continue,
        }
    }
}
