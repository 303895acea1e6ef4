//! Fits a call to a row of the table of pipeline functions, or to the method of a buffer pointer.

use super::mismatch::CallMismatch;
use super::{CallSite, ParamTypes};
use crate::base::{Code, Diagnostic, Span};
use crate::builtins::constants;
use crate::builtins::routines::{self, Param, Routine};
use crate::sema::context::CheckResult;
use crate::sema::expressions::ExprChecker;
use crate::sema::tree::{Callee, Direction, Expr, ExprKind};
use crate::types::{Access, Object, Resource, ResourceKind, Ty};

impl<'a> ExprChecker<'a, '_, '_> {
    /// Checks a call of a method of a stream, a ray query or a buffer pointer.
    pub(super) fn check_object_method_call(
        &mut self,
        object: Object,
        site: CallSite<'_, 'a>,
    ) -> CheckResult<&'a Expr<'a>> {
        let (name, span) = (&self.cx.symbols[site.name.ident.name], site.name.ident.span);
        let receiver = site.object.expect("a method has an object");
        if let (Object::Pointer(pointee, _), "Get", []) = (object, name, site.args) {
            self.declarations().require_storable(pointee, site.span)?;
            return Ok(self
                .cx
                .lvalue(ExprKind::Contents(receiver), pointee, site.span, true));
        }
        match routines::methods(object).find(|row| row.name == name) {
            Some(row) => self.check_routine_call(row, site),
            None => {
                let message = format!(
                    "`{}` has no method `{name}`",
                    self.cx.model.type_name(receiver.ty)
                );
                let names = routines::methods(object).map(|row| row.name);
                self.cx.fail(
                    Diagnostic::error(Code::UnknownMember, span, message)
                        .did_you_mean(span, name, names),
                )
            }
        }
    }

    /// Returns what a row of the pipeline functions asks of each argument, and whether the call
    /// gives that.
    pub(super) fn routine_params(
        &mut self,
        row: &Routine,
        site: CallSite<'_, 'a>,
    ) -> (ParamTypes, Result<(), CallMismatch>) {
        let (mut params, mut fault) = (ParamTypes::new(), None);
        for (index, &param) in row.params.iter().enumerate() {
            params.push(match param {
                Param::In(ty) => (ty, Direction::In),
                Param::Out(ty) => (ty, Direction::Out),
                Param::Structure => {
                    let structure =
                        Resource::new(ResourceKind::AccelerationStructure, Access::Read, Ty::VOID);
                    (
                        self.cx.model.program.types.resource(structure),
                        Direction::In,
                    )
                }
                Param::Ray => (self.cx.builtin_struct(&constants::RAY), Direction::In),
                Param::Vertex => match site
                    .object
                    .and_then(|stream| self.types().as_object(stream.ty))
                {
                    Some(Object::Stream(_, vertex)) => (vertex, Direction::In),
                    _ => unreachable!("only a stream takes a vertex"),
                },
                Param::Data | Param::Payload => {
                    let ty = site
                        .args
                        .get(index)
                        .map_or(Ty::VOID, |&arg| self.cx.deref_constant_buffer(arg).ty);
                    if !self.types().is_plain_struct(ty) {
                        fault = Some(CallMismatch::Other(format!(
                            "argument {} must be a struct of numbers",
                            index + 1
                        )));
                    }
                    (
                        ty,
                        if param == Param::Data {
                            Direction::In
                        } else {
                            Direction::InOut
                        },
                    )
                }
            });
        }
        let fit = match fault {
            _ if site.args.len() != params.len() => Err(CallMismatch::Count {
                least: params.len(),
                most: params.len(),
            }),
            Some(fault) => Err(fault),
            None => self
                .cx
                .model
                .argument_cost(params.iter().copied(), site.args)
                .map(drop),
        };
        (params, fit)
    }

    /// Checks a call of one row of the pipeline functions.
    pub(super) fn check_routine_call(
        &mut self,
        row: &'static Routine,
        site: CallSite<'_, 'a>,
    ) -> CheckResult<&'a Expr<'a>> {
        let (params, fit) = self.routine_params(row, site);
        if let Err(misfit) = fit {
            return Err(self.report_no_match(
                site,
                vec![(self.spell_signature(row.name, &params), Span::NONE, misfit)],
            ));
        }
        self.body.side_effect_count += u32::from(row.result == Ty::VOID || row.result == Ty::BOOL);
        // `DispatchMesh` passes groupshared memory itself.
        self.body.synchronises |= row.params.contains(&Param::Data);
        self.build_call(Callee::Routine(row), &params, row.result, site)
    }
}
