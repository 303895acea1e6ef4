//! Reports the two mistakes that count only in code that can run: reaching the end of a function
//! that has a result, and a constant index that is out of range.
//!
//! ```text
//! template <int N> float fourth(vector<float, N> v) {
//!     if (N > 3) return v[3];    // not an error for N = 2, where it cannot run
//!     if (N <= 3) return 0;      // and no instance gets past both tests
//! }
//! ```
//!
//! One walk of [`Reachability`] over the finished body serves both checks.

use std::ptr;

use rustc_hash::FxHashSet;

use super::BodyChecker;
use super::reachability::Reachability;
use crate::base::{Diagnostic, Span, Warning};
use crate::ir::{Binary, Op};
use crate::sema::model::{Entity, LookupFilter, Node};
use crate::sema::tree::{Case, Definition, Expr, ExprKind, Function, Stmt};
use crate::syntax::ast;
use crate::target::LanguageVersion;
use crate::types::Ty;

impl<'a> BodyChecker<'a, '_, '_> {
    /// Reports a missing `return`, and the indices that are out of range. The body must have no
    /// other error.
    pub(super) fn check_reachable_code(
        &mut self,
        function: &Function<'a>,
        definition: Definition<'a>,
        written: &ast::Function<'a>,
    ) {
        let has_result = !matches!(function.result, Ty::VOID | Ty::ERROR);
        let may_lack_return = has_result && may_reach_end(definition.statements);
        if !may_lack_return && !self.body.has_out_of_range_index {
            return;
        }

        let mut index_errors = Vec::new();
        let mut reachability = Reachability {
            constant_value: &|expr| self.evaluator().evaluate_scalar(expr),
            is_exhaustive: &|selector, cases| self.names_every_enumerator(selector, cases),
            visit: &mut |expr| self.find_index_errors(expr, &mut index_errors),
        };
        let reaches_end = reachability.reaches_end(definition.statements);

        if may_lack_return && reaches_end {
            self.warn_of_missing_return(function, written);
        }
        for error in index_errors {
            self.cx.report(error);
        }
    }

    fn warn_of_missing_return(&mut self, function: &Function, written: &ast::Function) {
        let Some(body) = written.body else {
            return;
        };
        let closing_brace = Span::new(body.span.end.saturating_sub(1), body.span.end);
        let name = &self.cx.symbols[function.name.name];
        let message = format!("`{name}` can end without returning a value");
        let warning = Diagnostic::warning(Warning::ReturnType, closing_brace, message)
            .related(written.result.span, "it returns this");
        self.cx.report(warning);
    }

    /// Whether the selector of a `switch` is an enum, and each of its enumerators has a case.
    fn names_every_enumerator(&self, selector: &Expr, cases: &[Case]) -> bool {
        let model = &self.cx.model;

        // The selector has been converted to an integer, so the enum is under a cast.
        let ExprKind::Cast(value) = selector.kind else {
            return false;
        };
        let Some(&scope) = model.enum_scopes.get(&value.ty) else {
            return false;
        };
        let Some(underlying) = model.underlying_scalar(value.ty) else {
            return false;
        };

        let all_labels = cases.iter().flat_map(|case| case.labels);
        let labels: FxHashSet<u64> = all_labels.flatten().copied().collect();
        if labels.is_empty() {
            return false;
        }

        let scopes = &model.scopes;
        for member in scopes.member_names(scope) {
            if let Some(declared) = scopes.declared_in(scope, member.name, LookupFilter::Anything)
                // An enumerator's name is an alias of a constant expression.
                && let Entity::Alias(enumerator) = declared.entity
                && let ExprKind::Constant(bits) = enumerator.kind
            {
                let number = underlying.decode_int(bits);
                if !labels.contains(&selector.ty.element().encode_int(number)) {
                    return false;
                }
            }
        }
        true
    }

    /// Appends an error for each constant index in `root` that is out of range, unless it is in an
    /// operand whose value is not used.
    fn find_index_errors(&self, root: &'a Expr<'a>, errors: &mut Vec<Diagnostic>) {
        // The walk meets a node before its operands. Nodes are told apart by their addresses.
        let mut unused: FxHashSet<*const Expr<'a>> = FxHashSet::default();
        root.walk(&mut |node| {
            let Node::Expression(expr) = node else { return };
            if unused.contains(&ptr::from_ref(expr)) {
                return;
            }

            if let Some(operand) = unused_operand(expr) {
                operand.walk(&mut |node| {
                    if let Node::Expression(inner) = node {
                        unused.insert(ptr::from_ref(inner));
                    }
                });
            }
            if let ExprKind::Index(whole, index) = expr.kind
                && !self.allows_any_index(whole)
                && let Some(error) = self.cx.model.out_of_range_error(whole.ty, index)
            {
                errors.push(error);
            }
        });
    }

    /// Whether DXC lets an index of `whole` be out of range. It does for any array in HLSL 2016,
    /// and for a field of one element, which C code uses for a struct with an open end.
    fn allows_any_index(&self, whole: &Expr) -> bool {
        let is_field = matches!(whole.kind, ExprKind::Field(..));
        if is_field && self.types().part_count(whole.ty) == Some(1) {
            return true;
        }
        !whole.ty.is_numeric() && !self.cx.is_at_least(LanguageVersion::V2017)
    }
}

/// Whether control may pass the last statement, when only constant nodes are taken as known. This
/// costs far less than evaluating each condition, and clears nearly every function.
pub(super) fn may_reach_end(statements: &[Stmt]) -> bool {
    let mut reachability = Reachability {
        constant_value: &|expr| match expr.kind {
            ExprKind::Constant(bits) => Some(bits),
            _ => None,
        },
        is_exhaustive: &|_, _| false,
        visit: &mut |_| {},
    };
    reachability.reaches_end(statements)
}

/// Returns the operand of `?:`, `&&` or `||` whose value a constant first operand makes useless.
/// Before HLSL 2021 these operators evaluate every operand, so it is still in the tree.
fn unused_operand<'a>(expr: &Expr<'a>) -> Option<&'a Expr<'a>> {
    let ExprKind::Apply(op, operands) = expr.kind else {
        return None;
    };

    // A scalar constant is under a cast if the other operands are vectors.
    let mut first = *operands.first()?;
    if let ExprKind::Cast(scalar) = first.kind {
        first = scalar;
    }
    let ExprKind::Constant(bits) = first.kind else {
        return None;
    };

    // The first operand is a `bool`, so its bits are 0 for false and 1 for true.
    match (op, bits, operands) {
        (Op::Select, 0, &[_, then, _]) => Some(then),
        (Op::Select, _, &[_, _, otherwise]) => Some(otherwise),
        (Op::Binary(Binary::And), 0, &[_, right]) => Some(right),
        (Op::Binary(Binary::Or), 1, &[_, right]) => Some(right),
        _ => None,
    }
}
