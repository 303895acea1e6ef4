//! Passes a call's arguments to parameters, for every kind of callee.
//!
//! While a callee is being chosen, [`Model::argument_cost`] says whether the arguments convert to a
//! candidate's parameters, and how well. Once it is chosen, [`ExprChecker::build_call`] converts
//! them and builds the node.

use smallvec::SmallVec;

use super::mismatch::CallMismatch;
use super::{CallSite, ParamType};
use crate::base::Code;
use crate::sema::context::CheckResult;
use crate::sema::conversions::ConversionCost;
use crate::sema::expressions::ExprChecker;
use crate::sema::model::{Model, NameMeaning, QualifiedType, TemplateArgument};
use crate::sema::tree::{Argument, Call, Callee, Direction, Expr, ExprKind};
use crate::syntax::ast;
use crate::types::Ty;

impl Model<'_> {
    /// Returns the total cost of the implicit conversions between the arguments and the parameters,
    /// or the first argument that does not convert. Parameters without an argument are ignored.
    pub(super) fn argument_cost(
        &self,
        params: impl Iterator<Item = ParamType>,
        args: &[&Expr],
    ) -> Result<ConversionCost, CallMismatch> {
        let mut total: ConversionCost = 0;
        for (index, (param, arg)) in params.zip(args).enumerate() {
            let wanted = param.ty;
            if wanted == Ty::ERROR {
                return Err(CallMismatch::AlreadyReported);
            }
            let Some(cost) = self.passing_cost(arg.ty, param) else {
                return Err(CallMismatch::Argument { index, wanted });
            };
            total = total.saturating_add(cost);
        }
        Ok(total)
    }

    /// Returns what it costs to pass one argument, or `None` if it cannot be passed. The value is
    /// converted in each direction in which it is copied.
    fn passing_cost(&self, arg: Ty, param: ParamType) -> Option<ConversionCost> {
        let copy_in = || self.conversion_cost(arg, param.ty);
        let copy_out = || self.conversion_cost(param.ty, arg);
        match param.direction {
            Direction::In => copy_in(),
            // A derived struct passes its base part, so nothing is converted on the way out.
            _ if self.base_distance(arg, param.ty).is_some() => copy_in(),
            Direction::Out => copy_out(),
            Direction::InOut => Some(copy_out()? + copy_in()?),
        }
    }
}

/// Refuses a vector or a matrix for a built-in's parameter that is always a scalar, since
/// `WaveActiveAnyTrue(v > 0)` would test only `v.x`. `is_scalar` has an item for each parameter.
pub(super) fn reject_truncation_to_scalar(
    is_scalar: impl Iterator<Item = bool>,
    params: &[ParamType],
    args: &[&Expr],
) -> Result<(), CallMismatch> {
    for (index, (is_scalar, arg)) in is_scalar.zip(args).enumerate() {
        if is_scalar && arg.ty.is_numeric() && arg.ty.lanes() > 1 {
            let wanted = params[index].ty;
            return Err(CallMismatch::Argument { index, wanted });
        }
    }
    Ok(())
}

impl<'a> ExprChecker<'a, '_, '_> {
    /// Returns the `T` of a built-in's call such as `Load<T>(…)`, if one is written.
    pub(super) fn explicit_type_argument(
        &mut self,
        site: CallSite<'_, 'a>,
    ) -> CheckResult<Option<QualifiedType>> {
        let written = site.name.args.unwrap_or(&[]);
        if written.is_empty() {
            return Ok(None);
        }
        if let &[only] = written
            && let TemplateArgument::Type(ty) =
                self.declarations().resolve_template_argument(only)?
        {
            return Ok(Some(ty));
        }
        let message = "this takes at most one template argument, a type";
        self.cx.error(Code::TemplateArguments, site.span, message)
    }

    /// Builds the node for a call whose arguments are known to fit `params`. It converts the `in`
    /// arguments, and requires the others to be assignable.
    pub(super) fn build_call(
        &mut self,
        callee: Callee,
        params: &[ParamType],
        result: Ty,
        site: CallSite<'_, 'a>,
    ) -> CheckResult<&'a Expr<'a>> {
        self.cx
            .log_name(site.name.ident, NameMeaning::Calls(callee));

        let mut args: SmallVec<[Argument; 8]> = SmallVec::new();
        for (index, (&param, &arg)) in params.iter().zip(site.args).enumerate() {
            let expr = if param.direction == Direction::In {
                self.cx.convert_implicitly(arg, param.ty)?
            } else {
                let written = site.written.get(index).copied();
                self.check_output_argument(callee, param, arg, written)?
            };
            args.push(Argument {
                expr,
                ty: param.ty,
                direction: param.direction,
            });
        }

        let call = self.cx.bump.alloc(Call {
            callee,
            object: site.object,
            args: self.cx.bump.alloc_slice_copy(&args),
        });
        Ok(self.cx.rvalue(ExprKind::Call(call), result, site.span))
    }

    /// Checks an `out` or `inout` argument, and returns the lvalue to pass. It is not converted,
    /// because lowering converts its value on the way in and out. `written` is for diagnostics.
    fn check_output_argument(
        &mut self,
        callee: Callee,
        param: ParamType,
        arg: &'a Expr<'a>,
        written: Option<&ast::Expr<'a>>,
    ) -> CheckResult<&'a Expr<'a>> {
        // A global resource cannot be assigned to, and yet a declared function may take it as
        // `inout`. It is then not written back.
        let is_global = |part: &Expr| matches!(part.kind, ExprKind::Global(_));
        let is_inout_global_resource = !arg.assignable
            && param.direction == Direction::InOut
            && matches!(callee, Callee::Function(_))
            && arg.outwards().any(is_global)
            && self.types().contents(param.ty).has_resources;
        // Nothing is written in `__decltype` or `sizeof`. Overload resolution has applied DXC's
        // rule for those.
        let is_unevaluated_call = self.body.is_unevaluated && matches!(callee, Callee::Function(_));
        // DXC also lets a method take a uniform as `inout`, which is not written back either.
        let is_inout_uniform = !arg.assignable
            && param.direction == Direction::InOut
            && matches!(callee, Callee::Function(id) if self.cx.model.program.functions[id].is_method)
            && arg
                .outwards()
                .any(|part| matches!(part.kind, ExprKind::Contents(_)));
        if !is_inout_global_resource && !is_inout_uniform && !is_unevaluated_call {
            self.require_assignable(arg, written)?;
        }

        if self.cx.model.base_distance(arg.ty, param.ty).is_some() {
            return Ok(self.cx.base_subobject(arg, param.ty));
        }
        Ok(arg)
    }
}
