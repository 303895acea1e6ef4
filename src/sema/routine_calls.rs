//! Fits a call to a row of the table of pipeline functions, or to the method of a buffer pointer.

use super::calls::{Params, Site};
use super::overloads::Misfit;
use super::tree::{Callee, Direction, Expr, ExprKind};
use super::{Checked, Checker};
use crate::base::{Code, Diagnostic, Span};
use crate::builtins::constants;
use crate::builtins::routines::{self, Param, Routine};
use crate::types::{Access, Object, Resource, ResourceKind, Ty};

impl<'a> Checker<'a, '_> {
    pub(super) fn object_call(
        &mut self,
        object: Object,
        site: Site<'_, 'a>,
    ) -> Checked<&'a Expr<'a>> {
        let (name, span) = (&self.symbols[site.name.ident.name], site.name.ident.span);
        let receiver = site.object.expect("a method has an object");
        if let (Object::Pointer(pointee, _), "Get", []) = (object, name, site.args) {
            self.require_storable(pointee, site.span)?;
            return Ok(self.place(ExprKind::Contents(receiver), pointee, site.span, true));
        }
        match routines::methods(object).find(|row| row.name == name) {
            Some(row) => self.routine_call(row, site),
            None => {
                let message = format!("`{}` has no method `{name}`", self.type_name(receiver.ty));
                let names = routines::methods(object).map(|row| row.name);
                self.fail(
                    Diagnostic::error(Code::UnknownMember, span, message)
                        .did_you_mean(span, name, names),
                )
            }
        }
    }

    /// What the row asks of each argument, and whether the call gives that.
    pub(super) fn routine_params(
        &mut self,
        row: &Routine,
        site: Site<'_, 'a>,
    ) -> (Params, Result<(), Misfit>) {
        let (mut params, mut fault) = (Params::new(), None);
        for (index, &param) in row.params.iter().enumerate() {
            params.push(match param {
                Param::In(ty) => (ty, Direction::In),
                Param::Out(ty) => (ty, Direction::Out),
                Param::Structure => {
                    let structure =
                        Resource::new(ResourceKind::AccelerationStructure, Access::Read, Ty::VOID);
                    (self.program.types.resource(structure), Direction::In)
                }
                Param::Ray => (self.builtin_struct(&constants::RAY), Direction::In),
                Param::Vertex => match site
                    .object
                    .and_then(|stream| self.program.types.as_object(stream.ty))
                {
                    Some(Object::Stream(_, vertex)) => (vertex, Direction::In),
                    _ => unreachable!("only a stream takes a vertex"),
                },
                Param::Data | Param::Payload => {
                    let ty = site
                        .args
                        .get(index)
                        .map_or(Ty::VOID, |&arg| self.through_buffer(arg).ty);
                    if !self.program.types.is_plain_struct(ty) {
                        fault = Some(Misfit::Other(format!(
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
            _ if site.args.len() != params.len() => Err(Misfit::Count {
                least: params.len(),
                most: params.len(),
            }),
            Some(fault) => Err(fault),
            None => self.fit(params.iter().copied(), site.args).map(drop),
        };
        (params, fit)
    }

    pub(super) fn routine_call(
        &mut self,
        row: &'static Routine,
        site: Site<'_, 'a>,
    ) -> Checked<&'a Expr<'a>> {
        let (params, fit) = self.routine_params(row, site);
        if let Err(misfit) = fit {
            return Err(self.no_match(
                site,
                vec![(self.spell_params(row.name, &params), Span::NONE, misfit)],
            ));
        }
        self.body.effects += u32::from(row.result == Ty::VOID || row.result == Ty::BOOL);
        // `DispatchMesh` passes groupshared memory itself.
        self.body.synchronises |= row.params.contains(&Param::Data);
        self.call_node(Callee::Routine(row), &params, row.result, site)
    }
}
