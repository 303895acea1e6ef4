//! Checks the body of one function.
//!
//! [`check_function_body`] makes a [`BodyChecker`], which lives until the closing brace.
//!
//! - `function` declares the parameters, and builds the function's definition.
//! - `statements` and `switches` check each statement.
//! - `rules` then checks what needs the whole body, such as a missing `return`. It asks
//!   `reachability` which statements can run.

mod function;
mod reachability;
mod rules;
mod statements;
mod switches;

use super::constant_evaluation::ConstantEvaluator;
use super::context::{CheckContext, Checker};
use super::declarations::LocalSite;
use super::expressions::{BodyState, ThisObject};
use super::model::PendingBody;
use crate::sema::tree::{FunctionId, Stmt};
use crate::types::{Ty, Types};

/// The typed statements of a block so far.
pub type Statements<'a> = Vec<Stmt<'a>>;

/// Checks the statements of one function, and owns all that is known about that function meanwhile.
pub struct BodyChecker<'a, 'c, 'x> {
    pub cx: &'x mut CheckContext<'a, 'c>,
    /// The part of the state that expressions use. It is lent to the other checkers.
    pub body: BodyState,
    /// The part of the state that the declaration of a local variable uses.
    pub local_site: LocalSite,
    /// The type that `return` converts its value to.
    result_type: Ty,
    /// Whether the function's result is `globallycoherent`.
    has_coherent_result: bool,
    /// Whether some statement is missing from the typed tree, because it had an error.
    has_errors: bool,
    /// The loops and switches round the current statement, the innermost last.
    jump_targets: Vec<JumpTarget>,
}

/// A loop or a `switch`, which a `break` can leave.
#[derive(Default)]
struct JumpTarget {
    is_loop: bool,
    /// Whether a `continue` that belongs to this loop has been seen.
    has_continue: bool,
}

/// Checks the body of function `id`, and stores it in the model as the function's definition.
pub fn check_function_body<'a>(
    cx: &mut CheckContext<'a, '_>,
    id: FunctionId,
    source: PendingBody<'a>,
) {
    let function = &cx.model.program.functions[id];
    let this = function.this.map(|ty| ThisObject {
        ty,
        is_const: function.is_const,
    });

    let mut checker = BodyChecker {
        body: BodyState {
            this,
            ..BodyState::default()
        },
        local_site: LocalSite::default(),
        result_type: function.result,
        has_coherent_result: function.specifiers.is_coherent(),
        has_errors: false,
        jump_targets: Vec::new(),
        cx,
    };
    checker.check_function(id, source);
}

impl<'a, 'c> Checker<'a, 'c> for BodyChecker<'a, 'c, '_> {
    fn context(&mut self) -> &mut CheckContext<'a, 'c> {
        self.cx
    }
}

impl BodyChecker<'_, '_, '_> {
    /// Returns the table of types.
    fn types(&self) -> &Types {
        &self.cx.model.program.types
    }

    /// Returns an evaluator for the constant expressions in the body.
    fn evaluator(&self) -> ConstantEvaluator<'_> {
        ConstantEvaluator::new(&self.cx.model, &self.body.constant_locals)
    }
}
