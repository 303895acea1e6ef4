//! Checks `=`, the compound assignments, `++` and `--`, and says why a target cannot be assigned
//! to.

use super::ExprChecker;
use super::operators::{OperatorClass, classify_operator, operation_scalar};
use crate::base::{Code, Diagnostic, Span};
use crate::ir::Op;
use crate::sema::context::CheckResult;
use crate::sema::model::{Entity, LookupFilter};
use crate::sema::tree::{Expr, ExprKind};
use crate::syntax::ast::{self, BinaryOp};
use crate::types::{Scalar, Ty};

/// The variable that an expression names a part of.
fn root_name(expr: &ast::Expr) -> Option<crate::base::Symbol> {
    match expr.kind {
        ast::ExprKind::Name(name) => Some(name),
        ast::ExprKind::Paren(whole)
        | ast::ExprKind::Index(whole, _)
        | ast::ExprKind::Member(whole, _) => root_name(whole),
        _ => None,
    }
}

impl<'a> ExprChecker<'a, '_, '_> {
    /// Checks `written = value`, or with an `op` a compound assignment such as `+=`.
    pub(super) fn check_assignment(
        &mut self,
        op: Option<BinaryOp>,
        written: &ast::Expr<'a>,
        value: &ast::Expr<'a>,
        span: Span,
    ) -> CheckResult<&'a Expr<'a>> {
        if let Some((resolution, segment)) = self
            .resolve_if_name(written)?
            .filter(|(resolution, _)| resolution.is_type())
        {
            let name = self
                .declarations()
                .resolution_as_type(resolution, segment)
                .map(|qualified| self.cx.model.type_name(qualified.ty))?;
            self.body.expects_unknown_name = true;
            return self.cx.error(
                Code::NotAValue,
                written.span,
                format!("expected a variable's name after `{name}`"),
            );
        }
        let (target, value) = (self.check_expression(written), self.check_expression(value));
        let (target, value) = (target?, value?);
        if let (Some(op), false) = (op, target.ty.is_numeric())
            && let Some(call) =
                self.try_overloaded_operator(&format!("{}=", op.spelling()), target, &[value], span)
        {
            return call;
        }
        if let (None, ExprKind::Cast(whole)) = (op, target.kind)
            && self.is_leading_part(target.ty, whole.ty)
        {
            self.require_assignable(whole, Some(written))?;
            self.body.side_effect_count += 1;
            let value = self.cx.convert_implicitly(value, target.ty)?;
            return Ok(self
                .cx
                .rvalue(ExprKind::Assign(target, value), target.ty, span));
        }
        self.require_assignable(target, Some(written))?;
        match op {
            Some(op) => self.check_compound_assignment(op, target, value, false, span),
            None => {
                self.body.side_effect_count += 1;
                let value = self.cx.with_coherence(
                    value,
                    !target.ty.is_numeric() && self.cx.model.is_coherent_lvalue(target),
                );
                let value = self.cx.convert_implicitly(value, target.ty)?;
                Ok(self
                    .cx
                    .lvalue(ExprKind::Assign(target, value), target.ty, span, true))
            }
        }
    }

    /// Whether a cast of an aggregate to `part` only names its first scalars, so that they can be
    /// assigned to.
    fn is_leading_part(&self, part: Ty, whole: Ty) -> bool {
        let contents = self.types().contents(whole);
        !whole.is_numeric()
            && self.cx.model.is_storable(whole)
            && !contents.has_bit_fields
            && self
                .cx
                .model
                .leaf_types(whole)
                .starts_with(&self.cx.model.leaf_types(part))
    }

    /// Checks `target op= value`, which `++` and `--` become too. With `gives_old`, the result is
    /// the target's value before.
    pub(super) fn check_compound_assignment(
        &mut self,
        op: BinaryOp,
        target: &'a Expr<'a>,
        value: &'a Expr<'a>,
        gives_old: bool,
        span: Span,
    ) -> CheckResult<&'a Expr<'a>> {
        let (Op::Binary(binary), class) = classify_operator(op) else {
            unreachable!("a comparison has no assigning form")
        };
        let needs_integer = class != OperatorClass::Arithmetic;
        let (first, second) = (
            self.numeric_operand_type(target, op.spelling(), needs_integer)?,
            self.numeric_operand_type(value, op.spelling(), needs_integer)?,
        );
        if first.element() == Scalar::Bool && class != OperatorClass::Bitwise {
            let message = format!("a `bool` cannot be updated with `{}`", op.spelling());
            return self.cx.fail(
                Diagnostic::error(Code::InvalidOperand, span, message)
                    .help("use `|=`, `&=` or `^=`"),
            );
        }
        let ty = first.with_element(operation_scalar(class, first.element(), second.element()));
        let operand = if class == OperatorClass::Shift {
            self.cx
                .build_conversion(value, second.with_element(ty.element()))
        } else {
            value
        };
        let operand = self.cx.convert_implicitly(operand, ty)?;
        self.body.side_effect_count += 1;
        Ok(self.cx.lvalue(
            ExprKind::Update {
                target,
                op: binary,
                operand,
                gives_old,
            },
            target.ty,
            span,
            !gives_old,
        ))
    }

    /// Notes that the local variable which `target` is a part of may be changed.
    pub fn note_write(&mut self, target: &'a Expr<'a>) {
        if let Some(&Expr {
            kind: ExprKind::Local(id),
            ..
        }) = target.outwards().last().filter(|_| target.assignable)
        {
            self.cx.model.program.locals[id].is_written = true;
        }
    }

    /// Refuses a target that cannot be assigned to, and else notes the write. `written` is its
    /// syntax, for the error.
    pub fn require_assignable(
        &mut self,
        target: &'a Expr<'a>,
        written: Option<&ast::Expr<'a>>,
    ) -> CheckResult<()> {
        if target.assignable {
            self.note_write(target);
            return Ok(());
        }
        let root = written
            .and_then(|written| root_name(written))
            .and_then(|name| {
                Some((
                    name,
                    self.cx.lookup_unqualified(name, LookupFilter::Anything)?,
                ))
            });
        let subject = root.map_or("this".into(), |(name, _)| {
            format!("`{}`", &self.cx.symbols[name])
        });
        let reason = target.outwards().find_map(|part| match part.kind {
            ExprKind::Swizzle(whole, _) if whole.assignable => {
                Some("the swizzle names an element twice".into())
            }
            ExprKind::Contents(_) => {
                Some("it is in a constant buffer, which only the application writes".into())
            }
            ExprKind::Index(whole, _) if self.types().as_object(whole.ty).is_some() => {
                Some("the points of a patch are read-only".into())
            }
            ExprKind::Index(whole, _) | ExprKind::Texel { image: whole, .. } => {
                let name = self.types().as_resource(whole.ty)?.name();
                Some(format!(
                    "a `{name}` is read-only; `RW{name}` can be written"
                ))
            }
            ExprKind::This => Some("the method is `const`".into()),
            _ => None,
        });
        let is_variable =
            root.is_some_and(|(_, declared)| !matches!(declared.entity, Entity::Functions(_)));
        let reason: String = reason.unwrap_or(
            if is_variable {
                "it is `const`"
            } else {
                "it is a value, not a variable"
            }
            .into(),
        );
        let diagnostic = Diagnostic::error(
            Code::NotAssignable,
            target.span,
            format!("cannot assign to {subject}"),
        )
        .label(reason);
        self.cx.fail(match root {
            Some((_, declared)) => diagnostic.related(declared.span, "declared here"),
            None => diagnostic,
        })
    }
}
