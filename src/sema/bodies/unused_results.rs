//! Warns of a call whose result is dropped, though its function or its result's struct has
//! `[[nodiscard]]`. A cast to `void` says that this is meant.

use super::BodyChecker;
use crate::base::{Diagnostic, Span, Warning};
use crate::builtins::attributes::Attribute;
use crate::sema::tree::{Callee, Expr, ExprKind, FunctionId};
use crate::types::Ty;

impl BodyChecker<'_, '_, '_> {
    /// Checks an expression whose value nothing uses: a statement, or the step of a `for`.
    pub(super) fn warn_of_unused_result(&mut self, mut expr: &Expr) {
        while expr.ty != Ty::VOID {
            match expr.kind {
                ExprKind::Sequence(_, last) => expr = last,
                // As in DXC, a `?:` is judged by one side only.
                ExprKind::Choose { then, .. } => expr = then,
                ExprKind::Call(call) => {
                    if let Callee::Function(id) = call.callee {
                        self.warn_if_result_is_needed(id, expr.span);
                    }
                    return;
                }
                _ => return,
            }
        }
    }

    fn warn_if_result_is_needed(&mut self, callee: FunctionId, call: Span) {
        let model = &self.cx.model;
        let function = &model.program.functions[callee];
        let result_struct = model.program.types.as_struct(function.result);
        let is_needed = function.specifiers.attributes.has(Attribute::NoDiscard)
            || result_struct.is_some_and(|id| model.records[id].is_nodiscard);
        if !is_needed {
            return;
        }

        let name = &self.cx.symbols[function.name.name];
        let message = format!("the `[[nodiscard]]` result of `{name}` is not used");
        let warning = Diagnostic::warning(Warning::UnusedResult, call, message)
            .help("if that is meant, cast it: `(void)`");
        self.cx.report(warning);
    }
}
