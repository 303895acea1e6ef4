//! Checks an implicit conversion: refuses one that needs a cast, and warns of one that loses data.

use crate::base::{Code, Diagnostic, Warning};
use crate::sema::context::{CheckContext, CheckResult, reject_error_type};
use crate::sema::tree::{Expr, ExprKind};
use crate::types::{Scalar, Ty};

/// What a conversion between numeric types loses.
#[derive(Clone, Copy, PartialEq, Eq)]
enum ConversionLoss {
    /// Some elements of a vector or a matrix, as from `float4` to `float3`.
    Elements,
    /// The fraction of a constant, as from `1.5` to `int`.
    Fraction,
    /// Some bits of a value that is not a constant, as from `double` to `float`.
    Precision,
}

impl<'a> CheckContext<'a, '_> {
    /// Converts an expression to a type without a cast. It fails if that is not allowed, and warns
    /// if it loses data.
    pub fn convert_implicitly(&mut self, expr: &'a Expr<'a>, to: Ty) -> CheckResult<&'a Expr<'a>> {
        if expr.ty == to {
            return Ok(expr);
        }
        reject_error_type(to)?;
        if self.model.conversion_cost(expr.ty, to).is_none() {
            return self.fail(self.type_mismatch_error(expr, to));
        }

        self.warn_of_lossy_conversion(expr, to);
        Ok(self.build_conversion(expr, to))
    }

    /// Converts what an `if`, a loop or a `?:` tests to `bool`, and refuses a vector or a matrix.
    pub fn convert_to_condition(&mut self, expr: &'a Expr<'a>) -> CheckResult<&'a Expr<'a>> {
        if expr.ty.is_numeric() && expr.ty.lanes() > 1 {
            let given = self.model.type_name(expr.ty);
            let message = format!("a condition must be a scalar, and this is `{given}`");
            let error = Diagnostic::error(Code::VectorCondition, expr.span, message)
                .help("reduce it with `any(…)` or `all(…)`");
            return self.fail(error);
        }
        self.convert_implicitly(expr, Ty::BOOL)
    }

    /// Returns the error for an expression that does not convert to `to` implicitly.
    #[cold]
    fn type_mismatch_error(&self, expr: &Expr, to: Ty) -> Diagnostic {
        let given = self.model.type_name(expr.ty);
        let wanted = self.model.type_name(to);
        let message = format!("cannot convert `{given}` to `{wanted}`");
        let error = Diagnostic::error(Code::TypeMismatch, expr.span, message)
            .label(format!("this is `{given}`"));

        match self.model.cast_error(expr.ty, to) {
            None => error.help(format!("a cast converts it: `({wanted})`")),
            Some(reason) if expr.ty.is_numeric() && to.is_numeric() => error.note(reason),
            Some(_) => error,
        }
    }

    /// Warns if converting `expr` to `to` drops elements, precision, or a constant's fraction.
    pub fn warn_of_lossy_conversion(&mut self, expr: &Expr, to: Ty) {
        let Some(loss) = conversion_loss(expr, to) else {
            return;
        };
        let (warning, what) = match loss {
            ConversionLoss::Elements => (Warning::Conversion, "implicit truncation of"),
            ConversionLoss::Fraction => (
                Warning::LiteralConversion,
                "the fraction is lost in converting",
            ),
            ConversionLoss::Precision => {
                (Warning::Conversion, "precision may be lost in converting")
            }
        };
        let given = self.model.type_name(expr.ty);
        let wanted = self.model.type_name(to);
        let message = format!("{what} `{given}` to `{wanted}`");

        let has_swizzles = expr.ty.is_short_vector();
        let help = if loss == ConversionLoss::Elements && has_swizzles && !to.is_matrix() {
            let swizzle = &"xyzw"[..to.lanes().into()];
            format!("if that is meant, write `.{swizzle}`")
        } else {
            format!("if that is meant, cast it: `({wanted})`")
        };
        self.report(Diagnostic::warning(warning, expr.span, message).help(help));
    }
}

/// Returns the worst thing that converting `expr` to `to` loses, if both types are numeric.
fn conversion_loss(expr: &Expr, to: Ty) -> Option<ConversionLoss> {
    let (source, source_shape) = expr.ty.as_numeric()?;
    let (target, target_shape) = to.as_numeric()?;
    if target_shape.count() < source_shape.count() {
        return Some(ConversionLoss::Elements);
    }

    if let ExprKind::Constant(bits) = expr.kind {
        if source.is_float() && target.is_integer() && source.decode_float(bits).fract() != 0.0 {
            return Some(ConversionLoss::Fraction);
        }
        return None;
    }

    let has_precision = |scalar: Scalar| scalar != Scalar::Bool && !scalar.is_literal();
    if has_precision(source) && has_precision(target) && target.precision() < source.precision() {
        return Some(ConversionLoss::Precision);
    }
    None
}
