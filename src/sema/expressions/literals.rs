//! Gives a literal its type.

use super::ExprChecker;
use crate::base::{Code, Diagnostic, Span};
use crate::sema::tree::Expr;
use crate::syntax::ast::{FloatSuffix, Literal};
use crate::target::LanguageVersion;
use crate::types::Scalar;

impl<'a> ExprChecker<'a, '_, '_> {
    /// Returns the constant for a literal, in the type that its suffix and the language version
    /// give it.
    pub(super) fn check_literal(&mut self, literal: Literal, span: Span) -> &'a Expr<'a> {
        let adapts = !self.cx.is_at_least(LanguageVersion::V202x);
        match literal {
            Literal::Bool(truth) => self.cx.constant_expr(Scalar::Bool, truth.into(), span),
            Literal::Int {
                value,
                unsigned: false,
                long: 0,
                ..
            } if adapts => self.cx.constant_expr(Scalar::LiteralInt, value, span),
            Literal::Int {
                value,
                unsigned,
                long,
                decimal,
            } => {
                let is_wide = long > u8::from(adapts);
                // As in C, the first type that holds the number. Only a suffix makes a decimal
                // unsigned.
                let fits = |scalar: &Scalar| {
                    let has_sign = if scalar.is_signed() {
                        !unsigned
                    } else {
                        unsigned || !decimal
                    };
                    has_sign
                        && (!is_wide || scalar.bits() == 64)
                        && value.leading_zeros()
                            >= 64 - scalar.bits() + u32::from(scalar.is_signed())
                };
                self.cx.constant_expr(
                    [Scalar::I32, Scalar::U32, Scalar::I64]
                        .into_iter()
                        .find(fits)
                        .unwrap_or(Scalar::U64),
                    value,
                    span,
                )
            }
            Literal::Float(number, suffix) => {
                let scalar = match suffix {
                    FloatSuffix::None if adapts => Scalar::LiteralFloat,
                    FloatSuffix::Half | FloatSuffix::Float16 if self.cx.options.native_16bit => {
                        Scalar::F16
                    }
                    FloatSuffix::Float16 => {
                        let message = "the suffix `f16` needs `-enable-16bit-types`";
                        self.cx
                            .report(Diagnostic::error(Code::InvalidLiteral, span, message));
                        Scalar::F32
                    }
                    FloatSuffix::None | FloatSuffix::Half | FloatSuffix::Float => Scalar::F32,
                    FloatSuffix::Double => Scalar::F64,
                };
                self.cx
                    .constant_expr(scalar, scalar.encode_float(number), span)
            }
        }
    }
}
