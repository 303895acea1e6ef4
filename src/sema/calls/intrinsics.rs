//! Fits a call to a row of the intrinsic table.

use super::CallSite;
use super::intrinsic_signatures::IntrinsicSignature;
use crate::base::{Code, Diagnostic, Span, Warning};
use crate::builtins::signature::{Intrinsic, Passing, Shapes, Step};
use crate::ir::Op;
use crate::sema::context::CheckResult;
use crate::sema::expressions::{ExprChecker, ExprList};
use crate::sema::tree::{Callee, Expr, ExprKind, Storage};
use crate::target::Majorness;
use crate::types::{Resource, Scalar};

impl<'a> ExprChecker<'a, '_, '_> {
    /// Checks a call of the intrinsic with these rows. The first row that fits is chosen.
    pub(super) fn check_intrinsic_call(
        &mut self,
        rows: &'static [Intrinsic],
        site: CallSite<'_, 'a>,
    ) -> CheckResult<&'a Expr<'a>> {
        match rows[0].steps {
            [Step::Barrier] => {
                self.check_barrier_flags(site.args)?;
                if let &[memory, semantics] = site.args
                    && self
                        .types()
                        .as_resource(memory.ty)
                        .is_some_and(Resource::is_writable)
                {
                    return self.check_resource_barrier(&rows[0], memory, semantics, site);
                }
            }
            [Step::Print] => return self.check_printf(&rows[0], site),
            [Step::Mode(_)] if !site.args.is_empty() => {
                return self.check_execution_mode(&rows[0], site);
            }
            &[Step::PointerCast { is_checked }] => {
                return self.check_pointer_cast(&rows[0], is_checked, site);
            }
            [Step::AddressLoad | Step::AddressStore] => {
                return self.check_address_access(&rows[0], site);
            }
            _ => {}
        }
        let Some((row, signature)) = rows
            .iter()
            .find_map(|row| Some((row, self.intrinsic_signature(row, site.args).ok()?)))
        else {
            return match (rows[0].steps, site.args) {
                // `select` also chooses between two samplers.
                ([Step::Op(Op::Select)], &[test, then, otherwise])
                    if self.types().as_resource(then.ty).is_some() =>
                {
                    self.check_conditional(test, then, otherwise, site.span)
                }
                _ => {
                    let rejected = rows.iter().filter_map(|row| {
                        Some((
                            row.spelling(),
                            Span::NONE,
                            self.intrinsic_signature(row, site.args).err()?,
                        ))
                    });
                    Err(self.report_no_match(site, rejected.collect()))
                }
            };
        };
        match (row.steps, site.args) {
            ([Step::Op(Op::Select)], &[test, then, otherwise])
                if signature.result.element().is_literal() =>
            {
                let operands = [
                    (test, signature.params[0].0),
                    (then, signature.result),
                    (otherwise, signature.result),
                ];
                let operands = operands.map(|(operand, ty)| self.cx.build_conversion(operand, ty));
                return Ok(self.cx.rvalue(
                    ExprKind::Apply(Op::Select, self.cx.bump.alloc(operands)),
                    signature.result,
                    site.span,
                ));
            }
            ([Step::Atomic(_)], [destination, ..]) => self.require_shared_memory(destination)?,
            (_, &[left, right]) if row.shapes == Shapes::Product => {
                let cut = [left, right].map(|operand| {
                    self.cx
                        .model
                        .as_numeric_type(operand.ty)
                        .unwrap_or(operand.ty)
                });
                if cut
                    .iter()
                    .zip(&signature.params)
                    .any(|(given, (wanted, _))| wanted.lanes() < given.lanes())
                {
                    return self.truncated_product(row, &signature, site);
                }
            }
            _ => {}
        }
        if matches!(
            row.steps,
            [Step::Atomic(_) | Step::Perform(_) | Step::Barrier]
        ) {
            self.body.synchronises = true;
        }
        let mut args = ExprList::from(site.args);
        for (arg, _) in args
            .iter_mut()
            .zip(row.params)
            .filter(|(_, slot)| slot.passing == Passing::Constant)
        {
            *arg = self.fold_to_uint(arg, "this argument")?;
        }
        self.build_call(
            Callee::Intrinsic(row, Majorness::default()),
            &signature.params,
            signature.result,
            CallSite {
                args: &args,
                ..site
            },
        )
    }

    /// Returns a `uint` constant for an argument that must be a constant integer. `what` names it
    /// in the error.
    pub(super) fn fold_to_uint(
        &mut self,
        arg: &'a Expr<'a>,
        what: &str,
    ) -> CheckResult<&'a Expr<'a>> {
        let number = self.require_constant_integer(arg, what)?;
        Ok(self
            .cx
            .constant_expr(Scalar::U32, Scalar::U32.encode_int(number), arg.span))
    }

    fn truncated_product(
        &mut self,
        row: &'static Intrinsic,
        signature: &IntrinsicSignature,
        site: CallSite<'_, 'a>,
    ) -> CheckResult<&'a Expr<'a>> {
        let args = [0, 1].map(|index| {
            self.cx
                .build_conversion(site.args[index], signature.params[index].0)
        });
        let [given, used] = [[site.args[0], site.args[1]], args]
            .map(|pair| pair.map(|operand| self.cx.model.type_name(operand.ty)));
        let message = format!(
            "implicit truncation in `mul` of `{}` by `{}`",
            given[0], given[1]
        );
        let label = format!(
            "this multiplies `{}` by `{}`, and gives `{}`",
            used[0],
            used[1],
            self.cx.model.type_name(signature.result)
        );
        let rule = "the left operand needs as many columns as the right one has rows";
        self.cx.report(
            Diagnostic::warning(Warning::Conversion, site.span, message)
                .label(label)
                .note(rule),
        );
        self.build_call(
            Callee::Intrinsic(row, Majorness::default()),
            &signature.params,
            signature.result,
            CallSite {
                args: &args,
                ..site
            },
        )
    }

    /// An atomic's destination must be one scalar that other threads can see.
    fn require_shared_memory(&mut self, destination: &'a Expr<'a>) -> CheckResult<()> {
        let is_shared = destination.outwards().find_map(|part| match part.kind {
            ExprKind::BitField { .. } => Some(false),
            ExprKind::Texel { .. } => Some(part.ty.is_numeric() && part.ty.lanes() == 1),
            ExprKind::Index(whole, _) if self.types().as_resource(whole.ty).is_some() => Some(true),
            ExprKind::Global(id) => Some(matches!(
                self.cx.model.program.globals[id].storage,
                Storage::GroupShared
            )),
            ExprKind::Local(id) => Some(self.body.out_params.contains(&id)),
            ExprKind::This => Some(true),
            ExprKind::Contents(_) => Some(part.assignable),
            _ => None,
        });
        if is_shared == Some(true) && destination.ty.is_numeric() && destination.ty.lanes() == 1 {
            return Ok(());
        }
        let message = "an atomic needs a scalar in groupshared memory, a structured buffer, or an image of scalars";
        self.cx
            .error(Code::InvalidAtomic, destination.span, message)
    }
}
