//! Converts an expression to a type, implicitly or by a cast.

use super::conversion::{self, Cost, TIE_BREAK, TRUNCATION};
use super::literals::LiteralRange;
use super::tree::{Expr, ExprKind};
use super::{Checked, Checker, constant, known};
use crate::base::{Code, Diagnostic, Span, Warning};
use crate::ir::Op;
use crate::target::LanguageVersion;
use crate::types::{Resource, Scalar, Shape, Ty, TyKind};

impl<'a> Checker<'a, '_> {
    /// The numeric type that a value of `ty` may be used as without a cast.
    pub(super) fn as_number(&self, ty: Ty) -> Option<Ty> {
        let unscoped = || self.program.types.as_enum(ty).filter(|it| !it.scoped);
        if ty.is_numeric() {
            Some(ty)
        } else {
            Some(Ty::scalar(unscoped()?.promoted))
        }
    }

    /// The scalar that encodes a constant of this type.
    pub(super) fn constant_scalar(&self, ty: Ty) -> Option<Scalar> {
        if ty.is_scalar() {
            Some(ty.element())
        } else {
            Some(self.program.types.as_enum(ty)?.underlying)
        }
    }

    /// What an implicit conversion costs an overload, if there is one.
    pub(super) fn conversion_cost(&self, from: Ty, to: Ty) -> Option<Cost> {
        if from == to {
            return Some(0);
        }
        if let (Some(number), true) = (self.as_number(from), to.is_numeric()) {
            let cost = || {
                if number == from {
                    conversion::cost(from, to)
                } else {
                    conversion::enum_cost(number, to)
                }
            };
            return conversion::shape_converts(number.shape(), to.shape()).then(cost);
        }
        let types = &self.program.types;
        match (types.kind(from), types.kind(to)) {
            (_, TyKind::Resource(_)) if Some(from) == self.builtins.descriptor => Some(0),
            (TyKind::Resource(buffer), TyKind::Struct(_)) if buffer.holds_constants() => {
                self.conversion_cost(buffer.element, to)
            }
            (TyKind::Resource(from), TyKind::Resource(to)) => {
                self.are_interchangeable(from, to).then_some(TIE_BREAK)
            }
            (TyKind::Array(from, _), TyKind::Array(to, None))
                if types.as_resource(to).is_some() =>
            {
                self.conversion_cost(from, to).map(|cost| cost + TIE_BREAK)
            }
            _ => match self.base_distance(from, to) {
                Some(levels) => Some(TRUNCATION + Cost::from(levels)),
                None => self.converts_flat(from, to).then_some(TIE_BREAK),
            },
        }
    }

    /// Resource types that are read and written alike, such as those of `half`, `float` and `unorm float`.
    fn are_interchangeable(&self, from: Resource, to: Resource) -> bool {
        let stored = |element: Ty| {
            element
                .as_numeric()
                .map_or(element, |(scalar, _)| element.with_element(scalar.stored()))
        };
        let essence = |resource: Resource| Resource {
            element: stored(resource.element),
            norm: None,
            ..resource
        };
        essence(from) == essence(to)
    }

    /// Aggregates with the same scalars convert without a cast: arrays always, and structs before HLSL 2021.
    fn converts_flat(&self, from: Ty, to: Ty) -> bool {
        let types = &self.program.types;
        let is_flexible = |ty| match types.kind(ty) {
            TyKind::Array(_, length) => length.is_some(),
            TyKind::Struct(id) => {
                !self.is_at_least(LanguageVersion::V2021) || self.records[id].is_anonymous
            }
            _ => false,
        };
        let stored_leaves = |ty| {
            self.leaf_types(ty)
                .into_iter()
                .map(|leaf| self.constant_scalar(leaf).map(Scalar::stored).ok_or(leaf))
        };
        let is_aggregate =
            is_flexible(from) || types.as_struct(from).is_some() && types.as_struct(to).is_some();
        is_aggregate
            && is_flexible(to)
            && types.contents(from).elements == types.contents(to).elements
            && stored_leaves(from).eq(stored_leaves(to))
    }

    /// An implicit conversion.
    pub(super) fn coerce(&mut self, expr: &'a Expr<'a>, to: Ty) -> Checked<&'a Expr<'a>> {
        if expr.ty == to {
            return Ok(expr);
        }
        if self.conversion_cost(expr.ty, known(to)?).is_none() {
            return self.fail(self.mismatch(expr, to));
        }
        self.warn_of_loss(expr, to);
        Ok(self.converted(expr, to))
    }

    fn mismatch(&self, expr: &Expr, to: Ty) -> Diagnostic {
        let (given, wanted) = (self.type_name(expr.ty), self.type_name(to));
        let diagnostic = Diagnostic::error(
            Code::TypeMismatch,
            expr.span,
            format!("cannot convert `{given}` to `{wanted}`"),
        );
        let diagnostic = diagnostic.label(format!("this is `{given}`"));
        match self.cast_fault(expr.ty, to) {
            None => diagnostic.help(format!("a cast converts it: `({wanted})`")),
            Some(fault) if expr.ty.is_numeric() && to.is_numeric() => diagnostic.note(fault),
            Some(_) => diagnostic,
        }
    }

    pub(super) fn warn_of_loss(&mut self, expr: &Expr, to: Ty) {
        let (Some((source, shape)), Some((target, to_shape))) =
            (expr.ty.as_numeric(), to.as_numeric())
        else {
            return;
        };
        let sized = |scalar: Scalar| scalar != Scalar::Bool && !scalar.is_literal();
        let narrows = sized(source) && sized(target) && target.precision() < source.precision();
        let (warning, what) = match expr.kind {
            _ if to_shape.count() < shape.count() => {
                (Warning::Conversion, "implicit truncation of")
            }
            ExprKind::Constant(bits)
                if source.is_float()
                    && target.is_integer()
                    && source.decode_float(bits).fract() != 0.0 =>
            {
                (
                    Warning::LiteralConversion,
                    "the fraction is lost in converting",
                )
            }
            ExprKind::Constant(_) => return,
            _ if narrows => (Warning::Conversion, "precision may be lost in converting"),
            _ => return,
        };
        let (given, wanted) = (self.type_name(expr.ty), self.type_name(to));
        let advice = match to_shape {
            Shape::Scalar | Shape::Vector(_)
                if expr.ty.is_vector() && to_shape.count() < shape.count() =>
            {
                format!(
                    "if that is meant, write `.{}`",
                    &"xyzw"[..to_shape.count().into()]
                )
            }
            _ => format!("if that is meant, cast it: `({wanted})`"),
        };
        self.report(
            Diagnostic::warning(
                warning,
                expr.span,
                format!("{what} `{given}` to `{wanted}`"),
            )
            .help(advice),
        );
    }

    /// Why there is no cast between two types.
    fn cast_fault(&self, from: Ty, to: Ty) -> Option<String> {
        if to == Ty::VOID || self.conversion_cost(from, to).is_some() {
            return None;
        }
        let types = &self.program.types;
        let from = types
            .as_resource(from)
            .filter(|buffer| buffer.holds_constants())
            .map_or(from, |buffer| buffer.element);
        let (source, target) = (types.contents(from), types.contents(to));
        let counts = || {
            format!(
                "`{}` has {} elements and `{}` has {}",
                types.name(from),
                source.elements,
                types.name(to),
                target.elements
            )
        };
        let is_data = |ty| {
            !matches!(
                types.kind(ty),
                TyKind::Void | TyKind::String | TyKind::Array(_, None)
            )
        };
        if !is_data(from) || !is_data(to) || source.has_objects || target.has_objects {
            Some("only numbers, structs and arrays can be cast".into())
        } else if from.is_numeric() && to.is_numeric() {
            Some(if source.elements < target.elements {
                counts()
            } else {
                format!("{}, but their shapes do not fit", counts())
            })
        } else if source.elements == 1 && self.constant_scalar(from).is_some()
            || from.is_numeric() && from.lanes() == 1
        {
            types
                .as_resource(to)
                .map(|_| "a number does not convert to a resource".into())
        } else if source.elements < target.elements {
            Some(counts())
        } else if source.has_resources || target.has_resources {
            let mut pairs = self.leaf_types(from).into_iter().zip(self.leaf_types(to));
            let (given, wanted) =
                pairs.find(|&(given, wanted)| !self.leaf_converts(given, wanted))?;
            Some(format!(
                "`{}` does not convert to `{}`",
                types.name(given),
                types.name(wanted)
            ))
        } else {
            None
        }
    }

    /// `(to)expr`.
    pub(super) fn cast(&mut self, expr: &'a Expr<'a>, to: Ty, span: Span) -> Checked<&'a Expr<'a>> {
        if to != Ty::VOID {
            self.require_complete(to, span)?;
        }
        if let Some(fault) = self.cast_fault(expr.ty, to) {
            let message = format!(
                "cannot cast `{}` to `{}`",
                self.type_name(expr.ty),
                self.type_name(to)
            );
            return self.fail(Diagnostic::error(Code::InvalidCast, span, message).note(fault));
        }
        Ok(self.bump.alloc(Expr {
            span,
            ..*self.converted(expr, to)
        }))
    }

    /// The node for a conversion that is known to be allowed.
    #[inline]
    pub(super) fn converted(&mut self, expr: &'a Expr<'a>, to: Ty) -> &'a Expr<'a> {
        if expr.ty == to {
            expr
        } else {
            self.conversion(expr, to)
        }
    }

    fn conversion(&mut self, expr: &'a Expr<'a>, to: Ty) -> &'a Expr<'a> {
        let (from, span) = (expr.ty, expr.span);
        // SPIR-V keeps the side that a constant test rules out, but not under a conversion, where DXC folds it away.
        if let ExprKind::Choose {
            test:
                &Expr {
                    kind: ExprKind::Constant(truth),
                    ..
                },
            then,
            otherwise,
        } = expr.kind
            && let chosen @ Expr {
                kind: ExprKind::Constant(_),
                ..
            } = if truth != 0 { then } else { otherwise }
        {
            return self.converted(chosen, to);
        }
        if let (ExprKind::Constant(bits), Some(source)) = (expr.kind, self.constant_scalar(from))
            && let Some(target) = self
                .constant_scalar(to)
                .or(to.as_numeric().map(|numeric| numeric.0))
            && let Some((_, bits)) = constant::convert((source, bits), target)
        {
            let is_whole = self.constant_scalar(to).is_some();
            let constant = self.value(
                ExprKind::Constant(bits),
                if is_whole { to } else { Ty::scalar(target) },
                span,
            );
            return if is_whole {
                constant
            } else {
                self.value(ExprKind::Cast(constant), to, span)
            };
        }
        if from.is_numeric() && to.is_numeric() {
            let expr = if from.element().is_literal() {
                self.retyped_literal(expr, to.element())
            } else {
                expr
            };
            let keeps_place = expr.assignable
                && from.is_vector()
                && from.element() == to.element()
                && !to.is_matrix()
                && to.lanes() <= from.lanes();
            let kind = if keeps_place {
                ExprKind::Swizzle(expr, &[0, 1, 2, 3][..to.lanes().into()])
            } else {
                ExprKind::Cast(expr)
            };
            return if expr.ty == to {
                expr
            } else {
                self.place(kind, to, span, keeps_place)
            };
        }
        if from.is_numeric() && from.element().is_literal() {
            // Each part of an aggregate is converted from the literal's whole value.
            let whole = match expr.kind {
                _ if !from.element().is_float() => LiteralRange::of(&[expr]).narrowest_type(),
                ExprKind::Constant(_) => Scalar::F64,
                _ => Scalar::F32,
            };
            let whole = self.converted(expr, from.with_element(whole));
            return self.value(ExprKind::Cast(whole), to, span);
        }
        if Some(from) == self.builtins.descriptor {
            return self.retyped_descriptor(expr, to);
        }
        match self.program.types.as_resource(from) {
            Some(buffer)
                if buffer.holds_constants() && self.program.types.as_resource(to).is_none() =>
            {
                self.converted(
                    self.value(ExprKind::Contents(expr), buffer.element, span),
                    to,
                )
            }
            _ if self.base_distance(from, to).is_some() => self.as_base(expr, to),
            _ => self.value(ExprKind::Cast(expr), to, span),
        }
    }

    fn retyped_descriptor(&mut self, expr: &'a Expr<'a>, to: Ty) -> &'a Expr<'a> {
        let kind = match expr.kind {
            ExprKind::Choose {
                test,
                then,
                otherwise,
            } => ExprKind::Choose {
                test,
                then: self.converted(then, to),
                otherwise: self.converted(otherwise, to),
            },
            ExprKind::HeapEntry { .. } => expr.kind,
            _ => ExprKind::Cast(expr),
        };
        self.value(kind, to, expr.span)
    }

    /// An expression of a literal type is computed in 32 bits. So that its literals lose nothing, the wanted type is
    /// pushed down to them: through choices and copies always, and through arithmetic when it is 64 bits wide.
    fn retyped_literal(&mut self, expr: &'a Expr<'a>, scalar: Scalar) -> &'a Expr<'a> {
        let (literal, bump) = (expr.ty.element(), self.bump);
        let mut retype = |part: &'a Expr<'a>| match part.ty.as_numeric() {
            Some((element, _)) if element.is_literal() => {
                self.converted(part, part.ty.with_element(scalar))
            }
            _ => part,
        };
        let widens = scalar.bits() == 64 && scalar.is_float() == literal.is_float();
        let kind = match expr.kind {
            ExprKind::Choose {
                test,
                then,
                otherwise,
            } => ExprKind::Choose {
                test,
                then: retype(then),
                otherwise: retype(otherwise),
            },
            ExprKind::Swizzle(whole, lanes) => ExprKind::Swizzle(retype(whole), lanes),
            ExprKind::Cast(part)
                if part
                    .ty
                    .as_numeric()
                    .is_some_and(|(element, _)| element == literal) =>
            {
                ExprKind::Cast(retype(part))
            }
            ExprKind::Apply(op, operands) if op == Op::Select || widens => ExprKind::Apply(
                op,
                bump.alloc_slice_fill_iter(operands.iter().map(|operand| retype(operand))),
            ),
            _ => return expr,
        };
        self.value(kind, expr.ty.with_element(scalar), expr.span)
    }

    /// What an `if` or a loop tests.
    pub(super) fn condition(&mut self, expr: &'a Expr<'a>) -> Checked<&'a Expr<'a>> {
        if expr.ty.is_numeric() && expr.ty.lanes() > 1 {
            let message = format!(
                "a condition must be a scalar, and this is `{}`",
                self.type_name(expr.ty)
            );
            return self.fail(
                Diagnostic::error(Code::VectorCondition, expr.span, message)
                    .help("reduce it with `any(…)` or `all(…)`"),
            );
        }
        self.coerce(expr, Ty::BOOL)
    }
}
