//! Finds which statements of a function can run, and whether control can reach its closing brace.
//!
//! The walk follows the typed tree, and gives each statement its [`Exits`]: the ways in which
//! control can leave it. A statement can run if the one before it can be left at its end.
//!
//! ```text
//! while (true) {          is never left, so the function needs no `return` after it
//!     if (x) continue;    is left at its end, or by `continue`
//!     return 1;           is left only by `return`
//!     f();                cannot run
//! }
//! ```
//!
//! DXC refuses a function that can end without its value, so this must find no path that DXC's
//! control-flow graph lacks. That graph leaves out the branches that a constant condition never
//! takes, and the `default` of a `switch` that has a case for every enumerator. It treats `discard`
//! as any other statement.

use crate::ir::{Binary, Math, Op};
use crate::sema::tree::{Case, Expr, ExprKind, Loop, Stmt};

/// The ways in which control can leave a statement or a list of them, other than by `return`.
#[derive(Clone, Copy)]
struct Exits {
    /// Whether control can go on to the next statement.
    at_end: bool,
    by_break: bool,
    by_continue: bool,
}

impl Exits {
    const NONE: Exits = Exits {
        at_end: false,
        by_break: false,
        by_continue: false,
    };
    const AT_END: Exits = Exits {
        at_end: true,
        ..Exits::NONE
    };
    const BY_BREAK: Exits = Exits {
        by_break: true,
        ..Exits::NONE
    };
    const BY_CONTINUE: Exits = Exits {
        by_continue: true,
        ..Exits::NONE
    };

    /// Returns the exits of code that runs either this or `other`.
    fn or(self, other: Exits) -> Exits {
        Exits {
            at_end: self.at_end || other.at_end,
            by_break: self.by_break || other.by_break,
            by_continue: self.by_continue || other.by_continue,
        }
    }

    /// Returns the exits of code that has `next` after this. Only `next` can reach its end.
    fn followed_by(self, next: Exits) -> Exits {
        Exits {
            at_end: next.at_end,
            ..self.or(next)
        }
    }
}

/// A walk over the statements that can run, with what it needs to know about constants.
pub struct Reachability<'f, 'a> {
    /// Returns the bits of a scalar expression, if it is a constant.
    pub constant_value: &'f dyn Fn(&'a Expr<'a>) -> Option<u64>,
    /// Says whether a selector is an enum, and these cases name all its enumerators.
    pub is_exhaustive: &'f dyn Fn(&Expr, &[Case]) -> bool,
    /// Is called with each outermost expression that can run.
    pub visit: &'f mut dyn FnMut(&'a Expr<'a>),
}

impl<'a> Reachability<'_, 'a> {
    /// Visits the expressions that can run, and returns whether control can pass the last
    /// statement.
    pub fn reaches_end(&mut self, statements: &[Stmt<'a>]) -> bool {
        self.walk_statements(statements).at_end
    }

    fn walk_statements(&mut self, statements: &[Stmt<'a>]) -> Exits {
        let mut exits = Exits::AT_END;
        for statement in statements {
            exits = exits.followed_by(self.walk_statement(statement));
            if !exits.at_end {
                break;
            }
        }
        exits
    }

    fn walk_statement(&mut self, statement: &Stmt<'a>) -> Exits {
        match *statement {
            Stmt::Expr(expr) | Stmt::Declare(_, Some(expr)) | Stmt::InitializeOnce(_, expr) => {
                (self.visit)(expr);
                Exits::AT_END
            }
            Stmt::Declare(_, None) | Stmt::Discard(_) => Exits::AT_END,
            Stmt::Return(Some(value)) => {
                (self.visit)(value);
                Exits::NONE
            }
            Stmt::Return(None) => Exits::NONE,
            Stmt::Break => Exits::BY_BREAK,
            Stmt::Continue => Exits::BY_CONTINUE,
            Stmt::If {
                test,
                then,
                otherwise,
                ..
            } => self.walk_if(test, then, otherwise),
            Stmt::Loop(looping) => self.walk_loop(looping),
            Stmt::Switch {
                selector, cases, ..
            } => self.walk_switch(selector, cases),
        }
    }

    fn walk_if(&mut self, test: &'a Expr<'a>, then: &[Stmt<'a>], otherwise: &[Stmt<'a>]) -> Exits {
        (self.visit)(test);
        match self.known_truth(test) {
            Some(true) => self.walk_statements(then),
            Some(false) => self.walk_statements(otherwise),
            None => {
                let then_exits = self.walk_statements(then);
                then_exits.or(self.walk_statements(otherwise))
            }
        }
    }

    /// Walks a loop, which takes in every `break` and `continue` of its body.
    fn walk_loop(&mut self, looping: &Loop<'a>) -> Exits {
        let truth = match looping.test {
            Some(test) => self.known_truth(test),
            None => Some(true),
        };
        if looping.tests_first && truth == Some(false) {
            return Exits::AT_END;
        }

        self.walk_statements(looping.prelude);
        let body = self.walk_statements(looping.body);
        let repeats = body.at_end || body.by_continue;
        let reaches_test = looping.tests_first || repeats;
        if reaches_test && let Some(test) = looping.test {
            (self.visit)(test);
        }
        if repeats && let Some(step) = looping.step {
            (self.visit)(step);
        }

        let test_can_fail = reaches_test && truth != Some(true);
        if body.by_break || test_can_fail {
            Exits::AT_END
        } else {
            Exits::NONE
        }
    }

    /// Walks a `switch`, which takes in every `break` of its cases but passes a `continue` on.
    fn walk_switch(&mut self, selector: &'a Expr<'a>, cases: &[Case<'a>]) -> Exits {
        (self.visit)(selector);

        // The label `None` is `default`.
        let has_label = |label| cases.iter().any(|case| case.labels.contains(&label));
        let constant = (self.constant_value)(selector);
        let may_match_no_case = match constant {
            Some(value) => !has_label(Some(value)),
            None => !(self.is_exhaustive)(selector, cases),
        };
        let may_jump_to = |label: &Option<u64>| match label {
            Some(_) => constant.is_none() || constant == *label,
            None => may_match_no_case,
        };

        let mut exits = Exits::NONE;
        for case in cases {
            let falls_in = exits.at_end;
            if falls_in || case.labels.iter().any(may_jump_to) {
                exits = exits.followed_by(self.walk_statements(case.body));
            }
        }

        let may_skip_every_case = may_match_no_case && !has_label(None);
        Exits {
            at_end: exits.at_end || exits.by_break || may_skip_every_case,
            by_break: false,
            by_continue: exits.by_continue,
        }
    }

    /// Returns the value that a condition always has, if there is one. It need not be a constant
    /// expression, because one operand may decide it, as in `x || true`.
    fn known_truth(&self, test: &'a Expr<'a>) -> Option<bool> {
        match test.kind {
            ExprKind::Apply(Op::Math(Math::Not), &[operand]) => Some(!self.known_truth(operand)?),
            ExprKind::Apply(Op::Binary(Binary::And), &[left, right]) => {
                known_and(self.known_truth(left), self.known_truth(right))
            }
            ExprKind::Apply(Op::Binary(Binary::Or), &[left, right]) => {
                known_or(self.known_truth(left), self.known_truth(right))
            }
            ExprKind::Choose {
                test,
                then,
                otherwise,
            } => match self.known_truth(test) {
                Some(true) => self.known_truth(then),
                Some(false) => self.known_truth(otherwise),
                None => {
                    // The test does not matter if both sides agree.
                    let truth = self.known_truth(then)?;
                    if self.known_truth(otherwise)? == truth {
                        Some(truth)
                    } else {
                        None
                    }
                }
            },
            _ => (self.constant_value)(test).map(|bits| bits != 0),
        }
    }
}

/// Returns `left && right`, where `None` is a value that is not known.
fn known_and(left: Option<bool>, right: Option<bool>) -> Option<bool> {
    match (left, right) {
        (Some(false), _) | (_, Some(false)) => Some(false),
        (Some(true), Some(true)) => Some(true),
        _ => None,
    }
}

/// Returns `left || right`, where `None` is a value that is not known.
fn known_or(left: Option<bool>, right: Option<bool>) -> Option<bool> {
    match (left, right) {
        (Some(true), _) | (_, Some(true)) => Some(true),
        (Some(false), Some(false)) => Some(false),
        _ => None,
    }
}
