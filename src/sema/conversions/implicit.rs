//! Checks an implicit conversion: refuses one that needs a cast, and warns of one that loses data.

use crate::base::{Code, Diagnostic, Warning};
use crate::sema::context::{CheckContext, CheckResult, reject_error_type};
use crate::sema::tree::{Expr, ExprKind};
use crate::types::{Scalar, Shape, Ty};

impl<'a> CheckContext<'a, '_> {
    /// Converts an expression to a type without a cast. It fails if that is not allowed, and warns
    /// if it loses data.
    pub fn convert_implicitly(&mut self, expr: &'a Expr<'a>, to: Ty) -> CheckResult<&'a Expr<'a>> {
        if expr.ty == to {
            return Ok(expr);
        }
        if self
            .model
            .conversion_cost(expr.ty, reject_error_type(to)?)
            .is_none()
        {
            return self.fail(self.mismatch(expr, to));
        }
        self.warn_of_lossy_conversion(expr, to);
        Ok(self.build_conversion(expr, to))
    }

    fn mismatch(&self, expr: &Expr, to: Ty) -> Diagnostic {
        let (given, wanted) = (self.model.type_name(expr.ty), self.model.type_name(to));
        let diagnostic = Diagnostic::error(
            Code::TypeMismatch,
            expr.span,
            format!("cannot convert `{given}` to `{wanted}`"),
        );
        let diagnostic = diagnostic.label(format!("this is `{given}`"));
        match self.model.cast_error(expr.ty, to) {
            None => diagnostic.help(format!("a cast converts it: `({wanted})`")),
            Some(fault) if expr.ty.is_numeric() && to.is_numeric() => diagnostic.note(fault),
            Some(_) => diagnostic,
        }
    }

    /// Warns if converting `expr` to `to` drops elements, precision, or a constant's fraction.
    pub fn warn_of_lossy_conversion(&mut self, expr: &Expr, to: Ty) {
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
        let (given, wanted) = (self.model.type_name(expr.ty), self.model.type_name(to));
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

    /// Converts what an `if`, a loop or a `?:` tests to `bool`, and refuses a vector or a matrix.
    pub fn convert_to_condition(&mut self, expr: &'a Expr<'a>) -> CheckResult<&'a Expr<'a>> {
        if expr.ty.is_numeric() && expr.ty.lanes() > 1 {
            let message = format!(
                "a condition must be a scalar, and this is `{}`",
                self.model.type_name(expr.ty)
            );
            return self.fail(
                Diagnostic::error(Code::VectorCondition, expr.span, message)
                    .help("reduce it with `any(…)` or `all(…)`"),
            );
        }
        self.convert_implicitly(expr, Ty::BOOL)
    }
}
