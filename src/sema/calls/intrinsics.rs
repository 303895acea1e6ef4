//! Checks a call of an intrinsic function, such as `lerp` or `InterlockedAdd`.
//!
//! An intrinsic has one or more *rows* in the table of `crate::builtins`. A row has patterns for
//! the parameters, and *steps* that say what the call does. There is no ranking among the rows: the
//! first one that fits is chosen, and `intrinsic_signatures` works out its types. The steps then
//! tell which calls need a further check, such as the destination of an atomic.

use super::intrinsic_signatures::IntrinsicSignature;
use super::mismatch::RejectedCandidate;
use super::{CallSite, ParamType};
use crate::base::{Code, Diagnostic, Warning};
use crate::builtins::signature::{Intrinsic, Passing, Shapes, Step};
use crate::ir::Op;
use crate::sema::context::CheckResult;
use crate::sema::expressions::{ExprChecker, ExprList};
use crate::sema::tree::{Callee, Expr, ExprKind, Storage};
use crate::target::Majorness;
use crate::types::{Scalar, Ty};

impl<'a> ExprChecker<'a, '_, '_> {
    /// Checks a call of the intrinsic with these rows, and builds its node.
    pub(super) fn check_intrinsic_call(
        &mut self,
        rows: &'static [Intrinsic],
        site: CallSite<'_, 'a>,
    ) -> CheckResult<&'a Expr<'a>> {
        // An irregular intrinsic, such as `printf`, has only one row.
        if let Some(call) = self.check_special_intrinsic(&rows[0], site)? {
            return Ok(call);
        }
        let Some((row, signature)) = self.first_fitting_row(rows, site.args) else {
            return self.check_call_without_row(rows, site);
        };

        match row.steps {
            [Step::Op(Op::Select)] if signature.result.element().is_literal() => {
                return Ok(self.build_select_of_literals(&signature, site));
            }
            [Step::Atomic(_)] => {
                self.check_atomic_destination(site.args[0])?;
                self.body.synchronises = true;
            }
            // The intrinsics that only perform an action are the memory barriers and `clip`, which
            // counts with them. A function that synchronises takes shared memory without a copy.
            [Step::Perform(_) | Step::Barrier] => self.body.synchronises = true,
            _ => {}
        }

        let mut args = ExprList::from(site.args);
        if row.shapes == Shapes::Product && self.is_truncated_product(&signature, site) {
            self.truncate_product_operands(&mut args, &signature, site);
        }
        for (arg, slot) in args.iter_mut().zip(row.params) {
            if slot.passing == Passing::Constant {
                *arg = self.fold_to_uint(arg, "this argument")?;
            }
        }
        self.build_intrinsic_call(
            row,
            &signature.params,
            signature.result,
            site.with_args(&args),
        )
    }

    /// Builds the node for a call of an intrinsic that neither loads nor stores a matrix.
    pub(super) fn build_intrinsic_call(
        &mut self,
        row: &'static Intrinsic,
        params: &[ParamType],
        result: Ty,
        site: CallSite<'_, 'a>,
    ) -> CheckResult<&'a Expr<'a>> {
        let callee = Callee::Intrinsic(row, Majorness::default());
        self.build_call(callee, params, result, site)
    }

    /// Returns a `uint` constant for an argument that must be a constant integer. `what` names the
    /// argument in the error.
    pub(super) fn fold_to_uint(
        &mut self,
        arg: &'a Expr<'a>,
        what: &str,
    ) -> CheckResult<&'a Expr<'a>> {
        let number = self.require_constant_integer(arg, what)?;
        let bits = Scalar::U32.encode_int(number);
        Ok(self.cx.constant_expr(Scalar::U32, bits, arg.span))
    }

    /// Checks a call that fits none of its intrinsic's rows. That is an error, except that `select`
    /// also chooses between two resources, such as samplers.
    fn check_call_without_row(
        &mut self,
        rows: &[Intrinsic],
        site: CallSite<'_, 'a>,
    ) -> CheckResult<&'a Expr<'a>> {
        if let [Step::Op(Op::Select)] = rows[0].steps
            && let &[test, then, otherwise] = site.args
            && self.types().as_resource(then.ty).is_some()
        {
            return self.check_conditional(test, then, otherwise, site.span);
        }

        let mut rejected = Vec::new();
        for row in rows {
            if let Err(mismatch) = self.intrinsic_signature(row, site.args) {
                rejected.push(RejectedCandidate::builtin(row.named_signature(), mismatch));
            }
        }
        Err(self.report_no_match(site, rejected))
    }

    /// Builds `select(test, 1, 2)` as an operator and not as a call. Its two choices then stay
    /// literals, and take their type from the context as those of `?:` do.
    fn build_select_of_literals(
        &mut self,
        signature: &IntrinsicSignature,
        site: CallSite<'_, 'a>,
    ) -> &'a Expr<'a> {
        let test = self
            .cx
            .build_conversion(site.args[0], signature.params[0].ty);
        let then = self.cx.build_conversion(site.args[1], signature.result);
        let otherwise = self.cx.build_conversion(site.args[2], signature.result);

        let operands = self.cx.bump.alloc([test, then, otherwise]);
        let select = ExprKind::Apply(Op::Select, operands);
        self.cx.rvalue(select, signature.result, site.span)
    }

    /// Whether an operand of `mul` has more components than its parameter.
    fn is_truncated_product(&self, signature: &IntrinsicSignature, site: CallSite) -> bool {
        site.args.iter().zip(&signature.params).any(|(arg, param)| {
            let given = self.cx.model.as_numeric_type(arg.ty).unwrap_or(arg.ty);
            param.ty.lanes() < given.lanes()
        })
    }

    /// Converts both operands of `mul` to their parameters, and gives one warning for the product
    /// in place of the usual warning for each truncated argument.
    fn truncate_product_operands(
        &mut self,
        operands: &mut [&'a Expr<'a>],
        signature: &IntrinsicSignature,
        site: CallSite<'_, 'a>,
    ) {
        for (operand, param) in operands.iter_mut().zip(&signature.params) {
            *operand = self.cx.build_conversion(operand, param.ty);
        }

        let name = |ty| self.cx.model.type_name(ty);
        let message = format!(
            "implicit truncation in `mul` of `{}` by `{}`",
            name(site.args[0].ty),
            name(site.args[1].ty)
        );
        let label = format!(
            "this multiplies `{}` by `{}`, and gives `{}`",
            name(operands[0].ty),
            name(operands[1].ty),
            name(signature.result)
        );
        let warning = Diagnostic::warning(Warning::Conversion, site.span, message)
            .label(label)
            .note("the left operand needs as many columns as the right one has rows");
        self.cx.report(warning);
    }

    /// Requires that an atomic's destination is one scalar that other threads can see.
    fn check_atomic_destination(&mut self, destination: &'a Expr<'a>) -> CheckResult<()> {
        if self.may_be_shared_memory(destination) && is_single_number(destination.ty) {
            return Ok(());
        }
        let message = "an atomic needs a scalar in groupshared memory, a structured buffer, a \
                       node's record, or an image of scalars";
        self.cx
            .error(Code::InvalidAtomic, destination.span, message)
    }

    /// Whether an lvalue may lie in memory that an atomic can work on.
    fn may_be_shared_memory(&self, lvalue: &'a Expr<'a>) -> bool {
        let program = &self.cx.model.program;
        for part in lvalue.outwards() {
            match part.kind {
                ExprKind::BitField { .. } => return false,
                ExprKind::Texel { .. } => return is_single_number(part.ty),
                // An element of a structured buffer.
                ExprKind::Index(whole, _) if program.types.as_resource(whole.ty).is_some() => {
                    return true;
                }
                ExprKind::Index(whole, _) if program.types.as_node_object(whole.ty).is_some() => {
                    return true;
                }
                ExprKind::Global(id) => {
                    return matches!(program.globals[id].storage, Storage::GroupShared);
                }
                // The caller decides where an `out` parameter and `this` lie.
                ExprKind::Local(id) => return self.body.out_params.contains(&id),
                ExprKind::This => return true,
                // What a buffer pointer points at is assignable, and a constant buffer is not.
                ExprKind::Contents(_) => return part.assignable,
                _ => {}
            }
        }
        false
    }
}

/// Whether a type is a scalar, or a vector with one component.
fn is_single_number(ty: Ty) -> bool {
    ty.is_numeric() && !ty.is_matrix() && ty.lanes() == 1
}
