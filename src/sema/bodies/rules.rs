//! The rules that need a function's whole body: its result, constant indices, and reads of a mesh
//! shader's outputs.

use std::ptr;

use rustc_hash::FxHashSet;

use super::BodyChecker;
use super::reachability::Reachability;
use crate::base::{Code, Diagnostic, Span, Warning};
use crate::ir::{Binary, Op};
use crate::sema::model::{Entity, LookupFilter, Node};
use crate::sema::tree::{Case, Definition, Direction, Expr, ExprKind, Function};
use crate::syntax::ast::{self, Modifiers};
use crate::target::LanguageVersion;
use crate::types::Ty;

/// Expressions, told apart by their addresses.
type Nodes<'a> = FxHashSet<*const Expr<'a>>;

/// Before HLSL 2021, `?:`, `&&` and `||` evaluate every operand. These are the ones that a constant
/// makes idle.
fn idle_operands<'a>(expr: &Expr<'a>) -> &'a [&'a Expr<'a>] {
    let ExprKind::Apply(op, operands @ [first, ..]) = expr.kind else {
        return &[];
    };
    let first = if let ExprKind::Cast(scalar) = first.kind {
        scalar
    } else {
        first
    };
    match (op, first.kind) {
        (Op::Select, ExprKind::Constant(0)) | (Op::Binary(Binary::And), ExprKind::Constant(0)) => {
            &operands[1..2]
        }
        (Op::Select, ExprKind::Constant(_)) => &operands[2..],
        (Op::Binary(Binary::Or), ExprKind::Constant(1)) => &operands[1..],
        _ => &[],
    }
}

impl<'a> BodyChecker<'a, '_, '_> {
    /// Checks the rules that need all of a body. The body must have no other error.
    pub(super) fn check_whole_body(
        &mut self,
        function: &Function<'a>,
        definition: Definition<'a>,
        written: &ast::Function<'a>,
    ) {
        let has_overruns = self.body.has_out_of_range_index;
        // Nearly every function passes a look that knows only literal constants, which costs far
        // less.
        let mut first_look = Reachability {
            constant: &|expr| {
                if let ExprKind::Constant(bits) = expr.kind {
                    Some(bits)
                } else {
                    None
                }
            },
            is_exhaustive: &|_, _| false,
            visit: &mut |_| {},
        };
        let may_lack_result = ![Ty::VOID, Ty::ERROR].contains(&function.result)
            && first_look.reaches_end(definition.statements);
        let mut overruns = Vec::new();
        let reaches_end = (may_lack_result || has_overruns)
            && Reachability {
                constant: &|expr| self.evaluator().evaluate_scalar(expr),
                is_exhaustive: &|selector, cases| self.names_every_enumerator(selector, cases),
                visit: &mut |expr| self.find_overruns(expr, &mut overruns),
            }
            .reaches_end(definition.statements);
        if let Some(body) = written.body.filter(|_| may_lack_result && reaches_end) {
            let message = format!(
                "`{}` can end without returning a value",
                &self.cx.symbols[function.name.name]
            );
            let end = Span::new(body.span.end.saturating_sub(1), body.span.end);
            self.cx.report(
                Diagnostic::warning(Warning::ReturnType, end, message)
                    .related(written.result.span, "it returns this"),
            );
        }
        for overrun in overruns {
            self.cx.report(overrun);
        }
        self.check_mesh_outputs(function, definition);
    }

    fn names_every_enumerator(&self, selector: &Expr, cases: &[Case]) -> bool {
        let ExprKind::Cast(value) = selector.kind else {
            return false;
        };
        let (Some(&scope), Some(scalar)) = (
            self.cx.model.enum_scopes.get(&value.ty),
            self.cx.model.underlying_scalar(value.ty),
        ) else {
            return false;
        };
        let labels: FxHashSet<u64> = cases
            .iter()
            .flat_map(|case| case.labels)
            .flatten()
            .copied()
            .collect();
        let has_case = |name: ast::Ident| match self
            .cx
            .model
            .scopes
            .declared_in(scope, name.name, LookupFilter::Anything)
            .map(|it| it.entity)
        {
            Some(Entity::Alias(&Expr {
                kind: ExprKind::Constant(bits),
                ..
            })) => labels.contains(&selector.ty.element().encode_int(scalar.decode_int(bits))),
            _ => true,
        };
        !labels.is_empty()
            && self
                .cx
                .model
                .scopes
                .member_names(scope)
                .into_iter()
                .all(has_case)
    }

    fn find_overruns(&self, root: &'a Expr<'a>, found: &mut Vec<Diagnostic>) {
        let mut exempt = Nodes::default();
        root.walk(&mut |node| {
            let Node::Expression(expr) = node else { return };
            if exempt.contains(&ptr::from_ref(expr)) {
                return;
            }
            for idle in idle_operands(expr) {
                idle.walk(&mut |node| {
                    if let Node::Expression(inner) = node {
                        exempt.insert(ptr::from_ref(inner));
                    }
                });
            }
            // DXC lets it pass in any array under HLSL 2016, and in a field of one element, as C
            // code has for open ends.
            if let ExprKind::Index(whole, index) = expr.kind
                && !(matches!(whole.kind, ExprKind::Field(..))
                    && self.types().part_count(whole.ty) == Some(1))
                && (whole.ty.is_numeric() || self.cx.is_at_least(LanguageVersion::V2017))
            {
                found.extend(self.cx.model.out_of_range_error(whole.ty, index));
            }
        });
    }

    /// A mesh shader's arrays go straight to the rasterizer, so an element cannot be read back.
    fn check_mesh_outputs(&mut self, function: &Function, definition: Definition<'a>) {
        let keywords = Modifiers::VERTICES | Modifiers::PRIMITIVES | Modifiers::INDICES;
        let params = function.params.iter().zip(definition.params.iter());
        let outputs: Vec<_> = params
            .filter(|(param, _)| param.specifiers.modifiers.intersects(keywords))
            .map(|it| it.1)
            .collect();
        if outputs.is_empty() {
            return;
        }
        // The walk meets a node before its operands, so it knows by then which of them are places
        // and not values.
        let mut places = Nodes::default();
        definition.walk(&mut |node| {
            let Node::Expression(expr) = node else { return };
            match expr.kind {
                ExprKind::Assign(target, _) | ExprKind::Update { target, .. } => {
                    _ = places.insert(ptr::from_ref(target))
                }
                ExprKind::Call(call) => {
                    let passed = call
                        .args
                        .iter()
                        .filter(|arg| arg.direction != Direction::In)
                        .map(|arg| arg.expr);
                    places.extend(passed.chain(call.object).map(ptr::from_ref));
                }
                ExprKind::Index(
                    &Expr {
                        kind: ExprKind::Local(array),
                        ..
                    },
                    _,
                ) if outputs.contains(&array) && !places.contains(&ptr::from_ref(expr)) => {
                    let error = Diagnostic::error(
                        Code::InvalidOperand,
                        expr.span,
                        "a mesh shader cannot read its outputs",
                    );
                    self.cx
                        .report(error.help("keep the value in a local variable too"));
                }
                _ => places.extend(expr.whole().map(ptr::from_ref)),
            }
        });
    }
}
