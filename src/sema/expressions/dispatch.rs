//! Sends each kind of expression to its check.
//!
//! A chain such as `a + b + c + …` recurses through this file once for each operator, and may have
//! tens of thousands of them. So the functions here only check operands, which keeps their stack
//! frames small. They check every operand even after one has failed, to report all the errors.

use super::{ExprChecker, ExprList};
use crate::base::{Code, Span};
use crate::sema::context::{CheckResult, ErrorReported};
use crate::sema::tree::{Expr, ExprKind};
use crate::syntax::ast::{self, BinaryOp, Path, UnaryOp};

impl<'a> ExprChecker<'a, '_, '_> {
    /// Checks an expression, and returns its node of the typed tree.
    pub fn check_expression(&mut self, written: &ast::Expr<'a>) -> CheckResult<&'a Expr<'a>> {
        let span = written.span;

        // No arm may return early, because the depth has to be restored.
        self.cx.expression_depth += 1;
        let checked = match written.kind {
            ast::ExprKind::Literal(literal) => Ok(self.check_literal(literal, span)),
            ast::ExprKind::String(text) => Ok(self.check_string(text, span)),
            ast::ExprKind::Name(name) => self.check_name(name, span),
            ast::ExprKind::Path(path) => self.check_path(path, span),
            ast::ExprKind::This => self.use_this(span),
            ast::ExprKind::Paren(inner) => self.check_expression(inner),
            ast::ExprKind::Unary(op, operand) => self.check_unary_expression(op, operand, span),
            ast::ExprKind::Binary(op, left, right) => {
                self.check_binary_expression(op, left, right, span)
            }
            ast::ExprKind::Assign(op, target, value) => {
                self.check_assignment(op, target, value, span)
            }
            ast::ExprKind::Conditional(&[test, then, otherwise]) => {
                self.check_conditional_expression(test, then, otherwise, span)
            }
            ast::ExprKind::Comma(first, second) => self.check_comma_expression(first, second, span),
            ast::ExprKind::Call(call) => self.check_call(call.callee, call.args, span),
            ast::ExprKind::Index(whole, index) => self.check_subscript(whole, index, span),
            ast::ExprKind::Member(object, name) => self.check_member_expression(object, name, span),
            ast::ExprKind::Cast(cast) => self.check_cast(cast, span),
            ast::ExprKind::SizeOf(operand) => self.check_size_of_operand(operand, span),
            ast::ExprKind::SizeOfType(ty) => self.check_size_of_type(ty, span),
            ast::ExprKind::List(_) => {
                let message = "a list can only initialize a variable";
                self.cx.error(Code::InvalidInitializer, span, message)
            }
            // The parser has reported this one.
            ast::ExprKind::Error => Err(ErrorReported),
        };
        self.cx.expression_depth -= 1;

        checked
    }

    /// Checks a list of expressions, and fails if any of them does.
    pub fn check_expressions(
        &mut self,
        written: &[&'a ast::Expr<'a>],
    ) -> CheckResult<ExprList<'a>> {
        let mut checked = ExprList::new();
        for expr in written {
            if let Ok(expr) = self.check_expression(expr) {
                checked.push(expr);
            }
        }

        if checked.len() < written.len() {
            return Err(ErrorReported);
        }
        Ok(checked)
    }

    fn check_unary_expression(
        &mut self,
        op: UnaryOp,
        written: &ast::Expr<'a>,
        span: Span,
    ) -> CheckResult<&'a Expr<'a>> {
        let operand = self.check_expression(written)?;
        self.check_unary(op, operand, written, span)
    }

    fn check_binary_expression(
        &mut self,
        op: BinaryOp,
        left: &ast::Expr<'a>,
        right: &ast::Expr<'a>,
        span: Span,
    ) -> CheckResult<&'a Expr<'a>> {
        let left = self.check_expression(left);
        let right = self.check_expression(right);
        self.check_binary(op, left?, right?, span)
    }

    fn check_conditional_expression(
        &mut self,
        test: &ast::Expr<'a>,
        then: &ast::Expr<'a>,
        otherwise: &ast::Expr<'a>,
        span: Span,
    ) -> CheckResult<&'a Expr<'a>> {
        let test = self.check_expression(test);
        let then = self.check_expression(then);
        let otherwise = self.check_expression(otherwise);
        self.check_conditional(test?, then?, otherwise?, span)
    }

    fn check_comma_expression(
        &mut self,
        first: &ast::Expr<'a>,
        second: &ast::Expr<'a>,
        span: Span,
    ) -> CheckResult<&'a Expr<'a>> {
        let first = self.check_expression(first);
        let second = self.check_expression(second)?;
        let sequence = ExprKind::Sequence(first?, second);
        Ok(self.cx.rvalue(sequence, second.ty, span))
    }

    fn check_member_expression(
        &mut self,
        object: &ast::Expr<'a>,
        name: &Path<'a>,
        span: Span,
    ) -> CheckResult<&'a Expr<'a>> {
        let object = self.check_expression(object)?;
        self.check_member_access(object, name, span)
    }
}
