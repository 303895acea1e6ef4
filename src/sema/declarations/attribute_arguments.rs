//! Checks an attribute's arguments against what its row of the attribute table takes, and evaluates
//! them.

use super::DeclChecker;
use crate::base::{Code, Diagnostic, Span, Warning};
use crate::builtins::attributes::{AttributeRow, Takes};
use crate::sema::context::CheckResult;
use crate::sema::tree::{CheckedAttribute, Expr, ExprKind};
use crate::syntax::ast;
use crate::types::{Scalar, Ty};

impl<'a> DeclChecker<'a, '_, '_> {
    /// Returns the attribute that `row` describes, with the arguments of `written` evaluated.
    pub(super) fn check_attribute_arguments(
        &mut self,
        row: &AttributeRow,
        written: &ast::Attribute<'a>,
    ) -> CheckResult<CheckedAttribute<'a>> {
        let bump = self.cx.bump;
        let mut checked = CheckedAttribute {
            attribute: row.attribute,
            integers: &[],
            others: &[],
            text: row.name,
            span: written.span,
        };

        match (row.takes, written.args) {
            (Takes::Anything, _) | (Takes::Count, []) => {}
            (Takes::Count, [first, ..]) => checked.integers = self.check_optional_count(first)?,
            (Takes::Text | Takes::NodeId, [text, index @ ..])
                if index.len() <= usize::from(row.takes == Takes::NodeId) =>
            {
                checked.integers = self.check_attribute_integers(index)?;
                let value = self.expressions().check_expression(text)?;
                let ExprKind::Text(text) = value.kind else {
                    return self.refuse_attribute_arguments(row, written.span);
                };
                checked.text = text;
                checked.span = value.span;
            }
            (Takes::Integers(least, most), args) if (least..=most).contains(&args.len()) => {
                checked.integers = self.check_attribute_integers(args)?;
            }
            (Takes::Signed, [only]) => {
                let what = "an attribute's argument";
                let value = self.expressions().check_constant_integer(only, what)?;
                checked.integers = bump.alloc([value as u32]);
            }
            (Takes::Parameter, [only]) if let ast::ExprKind::Name(name) = only.kind => {
                checked.text = bump.alloc_str(&self.cx.symbols[name]);
            }
            (Takes::Number, [only]) => {
                let value = self.expressions().check_expression(only)?;
                let float = self.cx.convert_implicitly(value, Ty::FLOAT)?;
                checked.others = bump.alloc([self.expressions().fold_to_scalar(float)?]);
            }
            (Takes::Texts(most), [first, rest @ ..]) => {
                checked.integers = self.check_attribute_integers(&[first])?;
                let texts = self.expressions().check_expressions(rest)?;
                if texts.len() > most || texts.iter().any(|text| text.ty != Ty::STRING) {
                    let message = format!("`{}` takes an integer, and then text", row.name);
                    return self.cx.error(Code::InvalidAttribute, written.span, message);
                }
                checked.others = bump.alloc_slice_copy(&texts);
            }
            (Takes::Constants, [first, rest @ ..]) => {
                checked.integers = self.check_attribute_integers(&[first])?;
                let mut constants = self.expressions().check_expressions(rest)?;
                for constant in &mut constants {
                    *constant = self.expressions().fold_to_constant_id(constant)?;
                }
                checked.others = bump.alloc_slice_copy(&constants);
            }
            (Takes::Planes(most), args) if args.len() <= most => {
                let mut planes = Vec::new();
                for arg in args {
                    planes.push(self.check_clip_plane(arg)?);
                }
                checked.others = bump.alloc_slice_copy(&planes);
            }
            _ => return self.refuse_attribute_arguments(row, written.span),
        }
        Ok(checked)
    }

    /// Fails with an error that says what arguments an attribute takes.
    fn refuse_attribute_arguments<T>(&mut self, row: &AttributeRow, span: Span) -> CheckResult<T> {
        let expected = match row.takes {
            Takes::Text => "one string".into(),
            Takes::Number => "one number".into(),
            Takes::Integers(_, 0) => "no arguments".into(),
            Takes::Integers(1, 1) | Takes::Signed => "one integer".into(),
            Takes::NodeId => "a string, and then at most one integer".into(),
            Takes::Parameter => "the name of a parameter".into(),
            Takes::Integers(least, most) if least == most => format!("{most} integers"),
            Takes::Integers(least, most) => format!("{least} to {most} integers"),
            Takes::Texts(_) | Takes::Constants => "an integer first".into(),
            Takes::Planes(most) => format!("at most {most} planes"),
            Takes::Anything | Takes::Count => {
                unreachable!("such an attribute accepts any arguments")
            }
        };
        let message = format!("`{}` takes {expected}", row.name);
        self.cx.error(Code::InvalidAttribute, span, message)
    }

    /// Checks the argument of `[unroll(N)]`, and returns the count, or nothing if it is ignored.
    fn check_optional_count(&mut self, written: &ast::Expr<'a>) -> CheckResult<&'a [u32]> {
        let value = self.expressions().check_expression(written)?;
        let constant = self.evaluator().evaluate(value);
        if let Some(&[(scalar, bits)]) = constant.as_deref()
            && !scalar.is_float()
        {
            let Ok(count) = u32::try_from(scalar.decode_int(bits)) else {
                let message = "a count must fit a `uint`";
                return self.cx.error(Code::InvalidAttribute, written.span, message);
            };
            return Ok(self.cx.bump.alloc([count]));
        }

        let message = "this count is ignored: it is not a constant integer";
        let warning = Diagnostic::warning(Warning::IgnoredAttributes, written.span, message);
        self.cx.report(warning);
        Ok(&[])
    }

    fn check_attribute_integers(&mut self, args: &[&ast::Expr<'a>]) -> CheckResult<&'a [u32]> {
        let integers = self.cx.bump.alloc_slice_fill_copy(args.len(), 0);
        for (integer, arg) in integers.iter_mut().zip(args) {
            *integer = self.check_constant_uint(arg, "an attribute's argument")?;
        }
        Ok(integers)
    }

    /// Checks an expression that must be a constant which fits a `uint`. `what` names the
    /// expression in an error.
    pub(super) fn check_constant_uint(
        &mut self,
        written: &ast::Expr<'a>,
        what: &str,
    ) -> CheckResult<u32> {
        let value = self.expressions().check_constant_integer(written, what)?;
        let Ok(unsigned) = u32::try_from(value) else {
            let message = format!("{what} must fit a `uint`, and this is {value}");
            return self.cx.error(Code::InvalidAttribute, written.span, message);
        };
        Ok(unsigned)
    }

    /// Checks an argument of `[clipplanes]`, which must name a fixed place in a constant buffer.
    fn check_clip_plane(&mut self, written: &ast::Expr<'a>) -> CheckResult<&'a Expr<'a>> {
        let effects_before = self.body.side_effect_count;
        let plane = self.expressions().check_expression(written)?;
        let has_effects = self.body.side_effect_count != effects_before;
        if has_effects || !is_fixed_place_in_buffer(plane) {
            let message = "a clip plane is a `float4` in a constant buffer";
            return self.cx.error(Code::InvalidAttribute, written.span, message);
        }
        self.cx
            .convert_implicitly(plane, Ty::vector(Scalar::F32, 4))
    }
}

/// Whether an expression is a part of a constant buffer's contents, with only constant indices.
fn is_fixed_place_in_buffer<'a>(expr: &'a Expr<'a>) -> bool {
    let mut is_in_buffer = false;
    for part in expr.outwards() {
        match part.kind {
            ExprKind::Contents(_) => is_in_buffer = true,
            ExprKind::Index(_, index) if !matches!(index.kind, ExprKind::Constant(_)) => {
                return false;
            }
            _ => {}
        }
    }
    is_in_buffer
}
