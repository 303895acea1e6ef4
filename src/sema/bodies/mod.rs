//! Checks the body of one function.
//!
//! [`check_function_body`] makes a [`BodyChecker`], which lives until the closing brace.
//!
//! - `function` declares the parameters, and builds the function's definition.
//! - `statements` checks each statement, and hands the larger kinds to `loops`, `switches` and
//!   `jumps`. `labelled_branches` takes an `if` that holds a `case`, and `unused_results` obeys
//!   `[[nodiscard]]`.
//! - `reachable_code` then looks for a missing `return` and for constant indices that are out of
//!   range. It asks `reachability` which statements can run.
//! - `outputs` checks how the body uses its `out` parameters and a mesh shader's arrays. It asks
//!   `unset_outputs` which are read too early.

mod function;
mod jumps;
mod labelled_branches;
mod loops;
mod outputs;
mod reachability;
mod reachable_code;
mod statements;
mod switches;
mod unset_outputs;
mod unused_results;

use super::constant_evaluation::ConstantEvaluator;
use super::context::{CheckContext, Checker};
use super::declarations::LocalSite;
use super::expressions::{BodyState, ThisObject};
use super::model::PendingBody;
use crate::sema::tree::{FunctionId, Stmt};
use crate::types::{Coherence, Ty, Types};
use jumps::JumpTarget;

/// The typed statements of a block so far.
pub type Statements<'a> = Vec<Stmt<'a>>;

/// Checks the statements of one function, and owns all that is known about that function meanwhile.
pub struct BodyChecker<'a, 'c, 'x> {
    pub cx: &'x mut CheckContext<'a, 'c>,
    /// The part of the state that expressions use. It is lent to the other checkers.
    pub body: BodyState<'a>,
    /// The part of the state that the declaration of a local variable uses.
    pub local_site: LocalSite,
    /// The type that `return` converts its value to.
    result_type: Ty,
    result_coherence: Coherence,
    /// Whether some statement is missing from the typed tree, because it had an error.
    has_errors: bool,
    /// The loops and switches round the current statement, the innermost last.
    jump_targets: Vec<JumpTarget>,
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
        result_coherence: function.specifiers.coherence(),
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
