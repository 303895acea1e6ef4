//! Checks the intrinsics whose arguments no signature describes, such as `printf` and
//! `vk::RawBufferLoad`.

use super::mismatch::CallMismatch;
use super::{CallSite, ParamTypes};
use crate::base::{Code, Span};
use crate::builtins::signature::{Intrinsic, Step};
use crate::ir::barrier_flags;
use crate::sema::context::CheckResult;
use crate::sema::expressions::{ExprChecker, ExprList};
use crate::sema::model::{BuiltinTemplate, ObjectTemplate};
use crate::sema::tree::{Callee, Direction, Expr, ExprKind};
use crate::target::Majorness;
use crate::types::{Object, Scalar, Ty};

impl<'a> ExprChecker<'a, '_, '_> {
    /// Refuses constant flags of `Barrier` that do not exist.
    pub(super) fn check_barrier_flags(&mut self, args: &[&'a Expr<'a>]) -> CheckResult<()> {
        const KNOWN: [(u32, &str); 2] = [
            (
                barrier_flags::ALL_MEMORY,
                "`UAV_MEMORY`, `GROUP_SHARED_MEMORY` or `ALL_MEMORY`",
            ),
            (
                barrier_flags::ALL_SEMANTICS,
                "`GROUP_SYNC`, `GROUP_SCOPE` or `DEVICE_SCOPE`",
            ),
        ];
        for (&arg, (mask, names)) in args.iter().zip(KNOWN) {
            if arg.ty.is_scalar()
                && self
                    .evaluator()
                    .evaluate_scalar(arg)
                    .is_some_and(|flags| flags & !u64::from(mask) != 0)
            {
                return self.cx.error(
                    Code::InvalidOperand,
                    arg.span,
                    format!("`Barrier` takes a combination of {names} here"),
                );
            }
        }
        Ok(())
    }

    /// Checks the form of `Barrier` whose first argument is a writable resource.
    pub(super) fn check_resource_barrier(
        &mut self,
        row: &'static Intrinsic,
        resource: &'a Expr<'a>,
        semantics: &'a Expr<'a>,
        site: CallSite<'_, 'a>,
    ) -> CheckResult<&'a Expr<'a>> {
        self.body.synchronises = true;
        let args = [resource, self.fold_to_uint(semantics, "this argument")?];
        let params = [(resource.ty, Direction::In), (Ty::UINT, Direction::In)];
        self.build_call(
            Callee::Intrinsic(row, Majorness::default()),
            &params,
            Ty::VOID,
            CallSite {
                args: &args,
                ..site
            },
        )
    }

    /// Checks `printf`, which takes a string literal and then any scalars and vectors.
    pub(super) fn check_printf(
        &mut self,
        row: &'static Intrinsic,
        site: CallSite<'_, 'a>,
    ) -> CheckResult<&'a Expr<'a>> {
        let field = |arg: &&Expr| {
            self.cx
                .model
                .as_numeric_type(arg.ty)
                .filter(|ty| !ty.is_matrix())
                .map(Ty::concrete)
        };
        let fields: Option<Vec<Ty>> = site.args.iter().skip(1).map(field).collect();
        let (
            Some(Expr {
                kind: ExprKind::Text(_),
                ..
            }),
            Some(fields),
        ) = (site.args.first(), fields)
        else {
            let misfit = CallMismatch::Other(
                "it takes a string literal, and then scalars and vectors".into(),
            );
            return Err(self.report_no_match(site, vec![(row.spelling(), Span::NONE, misfit)]));
        };
        let params: ParamTypes = [Ty::STRING]
            .into_iter()
            .chain(fields)
            .map(|ty| (ty, Direction::In))
            .collect();
        self.build_call(
            Callee::Intrinsic(row, Majorness::default()),
            &params,
            Ty::VOID,
            site,
        )
    }

    /// Checks an intrinsic that sets a SPIR-V execution mode. All its arguments are constants.
    pub(super) fn check_execution_mode(
        &mut self,
        row: &'static Intrinsic,
        site: CallSite<'_, 'a>,
    ) -> CheckResult<&'a Expr<'a>> {
        let args: ExprList = site
            .args
            .iter()
            .map(|arg| self.fold_to_scalar(arg))
            .collect::<CheckResult<_>>()?;
        let are_ids = matches!(row.steps, [Step::Mode(crate::ir::Vulkan::ExecutionModeId)]);
        let param = |(index, arg): (usize, &&Expr)| {
            (
                if are_ids && index > 0 {
                    arg.ty
                } else {
                    Ty::UINT
                },
                Direction::In,
            )
        };
        let params: ParamTypes = args.iter().enumerate().map(param).collect();
        self.build_call(
            Callee::Intrinsic(row, Majorness::default()),
            &params,
            Ty::VOID,
            CallSite {
                args: &args,
                ..site
            },
        )
    }

    /// Checks a cast of a `vk::BufferPointer`. One that `is_checked` can only go to the same type
    /// or to a base.
    pub(super) fn check_pointer_cast(
        &mut self,
        row: &Intrinsic,
        is_checked: bool,
        site: CallSite<'_, 'a>,
    ) -> CheckResult<&'a Expr<'a>> {
        let to = self
            .declarations()
            .resolve_builtin_template(
                BuiltinTemplate::Object(ObjectTemplate::Pointer),
                site.name.args.unwrap_or(&[]),
                site.span,
            )?
            .ty;
        let pointee = |ty| {
            if let Some(Object::Pointer(pointee, _)) = self.types().as_object(ty) {
                Some(pointee)
            } else {
                None
            }
        };
        let reason = match (site.args, pointee(to)) {
            ([pointer], Some(wanted)) if let Some(given) = pointee(pointer.ty) => {
                // An alignment of 0 is the natural one.
                let alignment = |ty| match self.types().as_object(ty) {
                    Some(Object::Pointer(_, alignment)) => alignment,
                    _ => 0,
                };
                if alignment(pointer.ty) != 0 && alignment(to) > alignment(pointer.ty) {
                    "a cast cannot promise a greater alignment".into()
                } else if is_checked && !self.cx.model.is_or_derives_from(given, wanted) {
                    format!(
                        "`{}` is not a base of `{}`",
                        self.cx.model.type_name(wanted),
                        self.cx.model.type_name(given)
                    )
                } else {
                    return Ok(self.cx.rvalue(ExprKind::Cast(pointer), to, site.span));
                }
            }
            _ => "it takes one buffer pointer".into(),
        };
        Err(self.report_no_match(
            site,
            vec![(row.spelling(), Span::NONE, CallMismatch::Other(reason))],
        ))
    }

    /// Checks `vk::RawBufferLoad` or `vk::RawBufferStore`. The alignment always becomes the last
    /// argument.
    pub(super) fn check_address_access(
        &mut self,
        row: &'static Intrinsic,
        site: CallSite<'_, 'a>,
    ) -> CheckResult<&'a Expr<'a>> {
        let stores = matches!(row.steps, [Step::AddressStore]);
        let least = 1 + usize::from(stores);
        if !(least..=least + 1).contains(&site.args.len()) {
            return Err(self.report_no_match(
                site,
                vec![(
                    row.spelling(),
                    Span::NONE,
                    CallMismatch::Count {
                        least,
                        most: least + 1,
                    },
                )],
            ));
        }
        let moved = self.explicit_type_argument(site)?.unwrap_or(
            if stores {
                site.args[1].ty.concrete()
            } else {
                Ty::UINT
            }
            .into(),
        );
        // Unlike a byte-address buffer, an address may also hold a `vk::SpirvType` that has a size.
        self.declarations().require_complete(moved.ty, site.span)?;
        if !self.cx.model.is_storable(moved.ty) {
            self.declarations().require_storable(moved.ty, site.span)?;
        }
        let alignment = self.fold_to_uint(
            site.args
                .get(least)
                .copied()
                .unwrap_or(self.cx.constant_expr(Scalar::U32, 4, site.span)),
            "an alignment",
        )?;
        if !matches!(alignment.kind, ExprKind::Constant(bytes) if bytes.is_power_of_two()) {
            return self.cx.error(
                Code::InvalidOperand,
                alignment.span,
                "an alignment must be a power of two",
            );
        }
        let args: ExprList = site.args[..least]
            .iter()
            .copied()
            .chain([alignment])
            .collect();
        let params: ParamTypes = [Ty::scalar(Scalar::U64), moved.ty][..least]
            .iter()
            .chain([&Ty::UINT])
            .map(|&ty| (ty, Direction::In))
            .collect();
        let callee = Callee::Intrinsic(row, self.cx.majorness_of(moved).0);
        self.build_call(
            callee,
            &params,
            if stores { Ty::VOID } else { moved.ty },
            CallSite {
                args: &args,
                ..site
            },
        )
    }
}
