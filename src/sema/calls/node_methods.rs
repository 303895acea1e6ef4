//! Checks the methods and the subscripts of a work graph's inputs, outputs and records.
//!
//! A record is an lvalue, like an element of a structured buffer. All else is a call of a row in
//! [`crate::builtins::nodes`]:
//!
//! ```text
//! records.Get(i), records[i]      Index(records, i)
//! input.Get()                     Index(input, 0)
//! outputs[i]                      Call(operator[], outputs, i)
//! ```

use super::CallSite;
use super::mismatch::check_argument_count;
use crate::base::{Code, Diagnostic, Span};
use crate::builtins::nodes;
use crate::builtins::routines::{Action, Routine};
use crate::ir::{Effect, Node, Op};
use crate::sema::context::CheckResult;
use crate::sema::expressions::ExprChecker;
use crate::sema::tree::{Argument, Call, Callee, Direction, Expr, ExprKind};
use crate::types::{NodeObject, Object, Scalar, Ty};

impl<'a> ExprChecker<'a, '_, '_> {
    /// Checks a call of a method of `object`, whose records have the type `record`.
    pub(super) fn check_node_method_call(
        &mut self,
        object: NodeObject,
        record: Ty,
        site: CallSite<'_, 'a>,
    ) -> CheckResult<&'a Expr<'a>> {
        let name = &self.cx.symbols[site.name.ident.name];
        let has_get = object.record_scope().is_some();
        if has_get && name == "Get" {
            return self.check_get_record(object, site);
        }
        let methods = nodes::methods(object);
        if let Some(row) = methods.iter().find(|row| row.name == name) {
            return self.check_node_routine(row, record, site);
        }

        let mut known_names: Vec<&str> = methods.iter().map(|row| row.name).collect();
        if has_get {
            known_names.push("Get");
        }
        let span = site.name.ident.span;
        let message = format!("`{}` has no method `{name}`", object.name());
        let error = Diagnostic::error(Code::UnknownMember, span, message);
        self.cx.fail(error.did_you_mean(span, name, known_names))
    }

    /// Checks `whole[index]`, where `whole` holds several records or is an array of outputs.
    pub fn check_node_subscript(
        &mut self,
        whole: &'a Expr<'a>,
        index: &'a Expr<'a>,
        span: Span,
    ) -> CheckResult<&'a Expr<'a>> {
        let (object, record) = self
            .types()
            .as_node_object(whole.ty)
            .expect("the caller has found a node object");
        let index = self.cx.convert_implicitly(index, Ty::UINT)?;
        let Some(output) = object.array_element() else {
            let assignable = object.has_writable_records() && !self.is_const_local(whole);
            let element = ExprKind::Index(whole, index);
            return Ok(self.cx.lvalue(element, record, span, assignable));
        };

        let argument = Argument {
            expr: index,
            ty: Ty::UINT,
            direction: Direction::In,
        };
        let call = self.cx.bump.alloc(Call {
            callee: Callee::Routine(&nodes::INDEX_OUTPUT),
            object: Some(whole),
            args: self.cx.bump.alloc_slice_copy(&[argument]),
        });
        let ty = self.node_object_type(output, record);
        Ok(self.cx.rvalue(ExprKind::Call(call), ty, span))
    }

    /// Checks `Get()`. Where there are several records it may take an index, which defaults to 0.
    fn check_get_record(
        &mut self,
        object: NodeObject,
        site: CallSite<'_, 'a>,
    ) -> CheckResult<&'a Expr<'a>> {
        let param_count = usize::from(object.has_indexed_records());
        if let Err(mismatch) = check_argument_count(site.args.len(), 0, param_count) {
            let signature = object.signature_of_get("Get");
            return Err(self.report_builtin_mismatch(site, signature, mismatch));
        }

        let index = match site.args.first() {
            Some(&index) => index,
            None => self.cx.constant_expr(Scalar::U32, 0, site.span),
        };
        let records = site.object.expect("a method has an object");
        self.check_node_subscript(records, index, site.span)
    }

    /// Checks a call of the method with this row, on an object with this `record` type.
    fn check_node_routine(
        &mut self,
        row: &'static Routine,
        record: Ty,
        site: CallSite<'_, 'a>,
    ) -> CheckResult<&'a Expr<'a>> {
        let Action::Op(Op::Node(op)) = row.action else {
            unreachable!("a method of a node object is a node op")
        };
        let params = self.routine_params(row, site);
        if let Err(mismatch) = self.check_routine_arguments(row, &params, site.args) {
            let signature = self.named_signature(row.name, params, row.parameter_names());
            return Err(self.report_builtin_mismatch(site, signature, mismatch));
        }
        if op == Node::FinishSharing && !self.cx.model.program.shared_records.contains(&record) {
            let record = self.cx.model.type_name(record);
            let message = format!(
                "`{}` needs `[NodeTrackRWInputSharing]` on `{record}`",
                row.name
            );
            return self.cx.error(Code::InvalidOperand, site.span, message);
        }
        if op.effect() == Effect::Writes {
            self.body.side_effect_count += 1;
        }

        let result = match nodes::allocated_records(row) {
            Some(records) => self.node_object_type(records, record),
            None => row.result,
        };
        self.build_call(Callee::Routine(row), &params, result, site)
    }

    fn node_object_type(&mut self, object: NodeObject, record: Ty) -> Ty {
        let types = &mut self.cx.model.program.types;
        types.object(Object::Node(object, record))
    }

    /// Whether `expr` names a `const` variable or parameter, whose records cannot be written.
    fn is_const_local(&self, expr: &Expr) -> bool {
        matches!(expr.kind, ExprKind::Local(id) if self.cx.model.program.locals[id].is_const)
    }
}
