//! Gives a literal its type.
//!
//! Before HLSL 202x, a number without a suffix has a literal type, `LiteralInt` or `LiteralFloat`.
//! It has 64 bits and adapts to its context, so that `h * 2.0` is a `half` if `h` is. From HLSL
//! 202x on, every literal has an ordinary type.

use super::ExprChecker;
use crate::base::{Code, Diagnostic, Span};
use crate::sema::tree::{Expr, ExprKind};
use crate::syntax::ast::{FloatSuffix, Literal};
use crate::target::LanguageVersion;
use crate::types::{Scalar, Ty};

/// The types that an integer literal may have, in the order in which they are tried.
const INTEGER_TYPES: [Scalar; 4] = [Scalar::I32, Scalar::U32, Scalar::I64, Scalar::U64];

/// What the spelling of an integer literal allows its type to be.
struct AllowedIntegers {
    signed: bool,
    unsigned: bool,
    only_64_bits: bool,
}

impl AllowedIntegers {
    /// Returns the first allowed type that holds `value`, as in C, or else `uint64_t`.
    fn first_that_holds(&self, value: u64) -> Scalar {
        let significant_bits = u64::BITS - value.leading_zeros();
        for scalar in INTEGER_TYPES {
            let allows_sign = if scalar.is_signed() {
                self.signed
            } else {
                self.unsigned
            };
            let allows_width = !self.only_64_bits || scalar.bits() == 64;
            let value_bits = scalar.bits() - u32::from(scalar.is_signed());
            if allows_sign && allows_width && significant_bits <= value_bits {
                return scalar;
            }
        }
        Scalar::U64
    }
}

impl<'a> ExprChecker<'a, '_, '_> {
    /// Returns the constant for a number, `true` or `false`.
    pub(super) fn check_literal(&mut self, literal: Literal, span: Span) -> &'a Expr<'a> {
        match literal {
            Literal::Bool(truth) => self.cx.constant_expr(Scalar::Bool, truth.into(), span),
            Literal::Int {
                value,
                unsigned,
                long,
                decimal,
            } => {
                let has_suffix = unsigned || long > 0;
                if !has_suffix && self.has_literal_types() {
                    return self.cx.constant_expr(Scalar::LiteralInt, value, span);
                }

                // It takes `ll` to ask for 64 bits before HLSL 202x, and `l` from then on.
                let longs_for_64_bits = if self.has_literal_types() { 2 } else { 1 };
                let allowed = AllowedIntegers {
                    signed: !unsigned,
                    // Only a suffix makes a decimal number unsigned.
                    unsigned: unsigned || !decimal,
                    only_64_bits: long >= longs_for_64_bits,
                };
                let scalar = allowed.first_that_holds(value);
                self.cx.constant_expr(scalar, value, span)
            }
            Literal::Float(number, suffix) => {
                let scalar = self.float_literal_type(suffix, span);
                let bits = scalar.encode_float(number);
                self.cx.constant_expr(scalar, bits, span)
            }
        }
    }

    /// Returns the node for a string literal.
    pub(super) fn check_string(&self, text: &'a str, span: Span) -> &'a Expr<'a> {
        self.cx.rvalue(ExprKind::Text(text), Ty::STRING, span)
    }

    /// Returns the type that a suffix gives a float. After an error, the check goes on with
    /// `float`.
    fn float_literal_type(&mut self, suffix: FloatSuffix, span: Span) -> Scalar {
        match suffix {
            FloatSuffix::None if self.has_literal_types() => Scalar::LiteralFloat,
            FloatSuffix::Half | FloatSuffix::Float16 if self.cx.options.native_16bit => Scalar::F16,
            FloatSuffix::Float16 => {
                let message = "the suffix `f16` needs `-enable-16bit-types`";
                let error = Diagnostic::error(Code::InvalidLiteral, span, message);
                self.cx.report(error);
                Scalar::F32
            }
            FloatSuffix::Half if self.cx.is_at_least(LanguageVersion::V202x) => Scalar::Half,
            FloatSuffix::None | FloatSuffix::Half | FloatSuffix::Float => Scalar::F32,
            FloatSuffix::Double => Scalar::F64,
        }
    }

    fn has_literal_types(&self) -> bool {
        !self.cx.is_at_least(LanguageVersion::V202x)
    }
}
