//! Whether control can run off the end of a list of statements.

use super::tree::{Expr, ExprKind, Stmt};

fn is_always(test: &Expr, truth: bool) -> bool {
    matches!(test.kind, ExprKind::Constant(bits) if (bits != 0) == truth)
}

/// Whether a `break` among the statements leaves the construct round them.
fn breaks(statements: &[Stmt]) -> bool {
    statements.iter().any(|statement| match *statement {
        Stmt::Break => true,
        Stmt::If { then, otherwise, .. } => breaks(then) || breaks(otherwise),
        _ => false,
    })
}

pub fn can_complete(statements: &[Stmt]) -> bool {
    statements.iter().all(|statement| match *statement {
        Stmt::Return(_) | Stmt::Break | Stmt::Continue | Stmt::Discard(_) => false,
        Stmt::If { test, then, otherwise, .. } => {
            !is_always(test, false) && can_complete(then) || !is_always(test, true) && can_complete(otherwise)
        }
        Stmt::Loop(repetition) => {
            let reaches_test = repetition.tests_first || repetition.has_continue || can_complete(repetition.body);
            repetition.has_break || reaches_test && repetition.test.is_some_and(|test| !is_always(test, true))
        }
        Stmt::Switch { cases, .. } => {
            let has_default = cases.iter().any(|case| case.labels.contains(&None));
            !has_default
                || cases.iter().any(|case| breaks(case.body))
                || cases.last().is_some_and(|last| can_complete(last.body))
        }
        Stmt::Expr(_) | Stmt::Declare(..) | Stmt::InitializeOnce(..) => true,
    })
}
