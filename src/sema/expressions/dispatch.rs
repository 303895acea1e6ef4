//! Sends each kind of expression to its check.

use super::{ExprChecker, ExprList};
use crate::base::Code;
use crate::sema::context::{CheckResult, ErrorReported};
use crate::sema::model::LookupFilter;
use crate::sema::tree::{Expr, ExprKind};
use crate::syntax::ast::{self, Ident};
use crate::types::Ty;

impl<'a> ExprChecker<'a, '_, '_> {
    /// Checks an expression, and returns its node of the typed tree.
    pub fn check_expression(&mut self, written: &ast::Expr<'a>) -> CheckResult<&'a Expr<'a>> {
        let span = written.span;
        match written.kind {
            ast::ExprKind::Literal(literal) => Ok(self.check_literal(literal, span)),
            ast::ExprKind::Name(name) if let Some(id) = self.cx.lookup_local(name) => {
                self.use_local(id, span)
            }
            ast::ExprKind::Name(name) => {
                let resolution = self
                    .declarations()
                    .resolve_name(Ident { name, span }, LookupFilter::Anything)?;
                self.resolution_as_value(resolution, Ident { name, span })
            }
            ast::ExprKind::Path(path) => {
                let resolution = self
                    .declarations()
                    .resolve_path(path, LookupFilter::Anything)?;
                self.resolution_as_value(resolution, Ident { span, ..path.ident })
            }
            ast::ExprKind::This => self.use_this(span),
            ast::ExprKind::Paren(inner) => self.check_expression(inner),
            ast::ExprKind::Unary(op, operand) => self.check_unary(op, operand, span),
            ast::ExprKind::Binary(op, left, right) => {
                let (left, right) = (self.check_expression(left), self.check_expression(right));
                self.check_binary(op, left?, right?, span)
            }
            ast::ExprKind::Assign(op, target, value) => {
                self.check_assignment(op, target, value, span)
            }
            ast::ExprKind::Conditional(&[test, then, otherwise]) => {
                let (test, then, otherwise) = (
                    self.check_expression(test),
                    self.check_expression(then),
                    self.check_expression(otherwise),
                );
                self.check_conditional(test?, then?, otherwise?, span)
            }
            ast::ExprKind::Comma(first, second) => {
                let (first, second) =
                    (self.check_expression(first), self.check_expression(second)?);
                Ok(self
                    .cx
                    .rvalue(ExprKind::Sequence(first?, second), second.ty, span))
            }
            ast::ExprKind::String(text) => {
                Ok(self.cx.rvalue(ExprKind::Text(text), Ty::STRING, span))
            }
            ast::ExprKind::Call(&ast::Call { callee, args }) => self.check_call(callee, args, span),
            ast::ExprKind::Index(whole, index) => self.check_subscript(whole, index, span),
            ast::ExprKind::Member(object, name) => {
                let object = self.check_expression(object)?;
                self.check_member_access(object, name, span)
            }
            ast::ExprKind::Cast(cast) => self.check_cast(cast, span),
            ast::ExprKind::SizeOf(operand) => self.check_size_of_operand(operand, span),
            ast::ExprKind::SizeOfType(written) => self.check_size_of_type(written, span),
            ast::ExprKind::List(_) => self.cx.error(
                Code::InvalidInitializer,
                span,
                "a list can only initialize a variable",
            ),
            ast::ExprKind::Error => Err(ErrorReported),
        }
    }

    /// Checks each expression, even after one fails, so that every error among them is reported.
    pub fn check_expressions(
        &mut self,
        written: &[&'a ast::Expr<'a>],
    ) -> CheckResult<ExprList<'a>> {
        let checked: ExprList = written
            .iter()
            .filter_map(|expr| self.check_expression(expr).ok())
            .collect();
        if checked.len() == written.len() {
            Ok(checked)
        } else {
            Err(ErrorReported)
        }
    }
}
