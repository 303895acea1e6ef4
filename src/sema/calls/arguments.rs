//! Matches a call's arguments to parameters: what that costs, and the node with them converted.

use smallvec::SmallVec;

use super::mismatch::CallMismatch;
use super::{CallSite, ParamTypes};
use crate::base::Code;
use crate::sema::context::CheckResult;
use crate::sema::conversions::ConversionCost;
use crate::sema::expressions::ExprChecker;
use crate::sema::model::{Model, QualifiedType, TemplateArgument};
use crate::sema::tree::{Argument, Call, Callee, Direction, Expr, ExprKind};
use crate::types::Ty;

impl Model<'_> {
    /// Returns what it costs to pass the arguments to these parameters, or which argument does not
    /// fit.
    pub(super) fn argument_cost(
        &self,
        params: impl Iterator<Item = (Ty, Direction)>,
        args: &[&Expr],
    ) -> Result<ConversionCost, CallMismatch> {
        params.zip(args).enumerate().try_fold(
            0,
            |total: ConversionCost, (index, ((wanted, direction), arg))| {
                let (inwards, outwards) = (
                    || self.conversion_cost(arg.ty, wanted),
                    || self.conversion_cost(wanted, arg.ty),
                );
                let is_base = || self.base_distance(arg.ty, wanted).is_some();
                let cost = match direction {
                    _ if wanted == Ty::ERROR => return Err(CallMismatch::Invalid),
                    Direction::In => inwards(),
                    _ if is_base() => inwards(),
                    Direction::Out => outwards(),
                    Direction::InOut => outwards().zip(inwards()).map(|(out, back)| out + back),
                };
                cost.map(|cost| total.saturating_add(cost))
                    .ok_or(CallMismatch::Argument { index, wanted })
            },
        )
    }

    /// Refuses a vector or a matrix for a built-in's parameter that is always a scalar.
    /// `WaveActiveAnyTrue(v > 0)` would test only `v.x`.
    pub(super) fn reject_truncation_to_scalar(
        &self,
        is_scalar: impl Iterator<Item = bool>,
        params: &ParamTypes,
        args: &[&Expr],
    ) -> Result<(), CallMismatch> {
        let is_cut = |(is_scalar, arg): (bool, &&Expr)| {
            is_scalar
                && arg
                    .ty
                    .as_numeric()
                    .is_some_and(|(_, shape)| shape.count() > 1)
        };
        match is_scalar.zip(args).position(is_cut) {
            Some(index) => Err(CallMismatch::Argument {
                index,
                wanted: params[index].0,
            }),
            None => Ok(()),
        }
    }
}

impl<'a> ExprChecker<'a, '_, '_> {
    /// Returns the `T` of a call such as `Load<T>(…)`, if one is written.
    pub(super) fn explicit_type_argument(
        &mut self,
        site: CallSite<'_, 'a>,
    ) -> CheckResult<Option<QualifiedType>> {
        match site.name.args {
            None | Some([]) => Ok(None),
            Some(&[only])
                if let TemplateArgument::Type(ty) =
                    self.declarations().resolve_template_argument(only)? =>
            {
                Ok(Some(ty))
            }
            Some(_) => self.cx.error(
                Code::TemplateArguments,
                site.span,
                "this takes at most one template argument, a type",
            ),
        }
    }

    /// Builds the node for a call whose arguments are known to fit: converts the `in` ones, and
    /// requires the others to be assignable.
    pub(super) fn build_call(
        &mut self,
        callee: Callee,
        params: &[(Ty, Direction)],
        result: Ty,
        site: CallSite<'_, 'a>,
    ) -> CheckResult<&'a Expr<'a>> {
        let mut args: SmallVec<[Argument; 8]> = SmallVec::new();
        for (index, (&(ty, direction), &arg)) in params.iter().zip(site.args).enumerate() {
            let expr = if direction == Direction::In {
                self.cx.convert_implicitly(arg, ty)?
            } else {
                // A global resource may stand for an `inout` one. It is not written back.
                let is_global = arg
                    .outwards()
                    .any(|part| matches!(part.kind, ExprKind::Global(_)));
                if arg.assignable
                    || !(is_global
                        && direction == Direction::InOut
                        && matches!(callee, Callee::Function(_))
                        && self.types().contents(ty).has_resources)
                {
                    self.require_assignable(arg, site.written.get(index).copied())?;
                }
                if self.cx.model.base_distance(arg.ty, ty).is_some() {
                    self.cx.base_subobject(arg, ty)
                } else {
                    arg
                }
            };
            args.push(Argument {
                expr,
                ty,
                direction,
            });
        }
        let call = self.cx.bump.alloc(Call {
            callee,
            object: site.object,
            args: self.cx.bump.alloc_slice_copy(&args),
        });
        Ok(self.cx.rvalue(ExprKind::Call(call), result, site.span))
    }
}
