//! Checks a call of a *routine*: a built-in through which a shader drives the pipeline.
//!
//! The routines are functions such as `TraceRay` and `DispatchMesh`, and the methods of streams and
//! ray queries. Unlike an intrinsic, a routine has one signature, which is its row in the table of
//! `crate::builtins`. Only the types of a vertex and of a payload come from the call.
//!
//! The `Get()` of a buffer pointer is here too, as the one other method of a built-in object.

use super::mismatch::{CallMismatch, check_argument_count};
use super::{CallSite, ParamType, ParamTypes};
use crate::base::{Code, Diagnostic};
use crate::builtins::constants;
use crate::builtins::routines::{self, Param, Routine};
use crate::sema::context::CheckResult;
use crate::sema::expressions::ExprChecker;
use crate::sema::tree::{Callee, Direction, Expr, ExprKind};
use crate::types::{Access, Object, Resource, ResourceKind, Ty};

impl<'a> ExprChecker<'a, '_, '_> {
    /// Checks a call of a method of a stream, a ray query or a buffer pointer. `object_type` is the
    /// type of the call's object.
    pub(super) fn check_object_method_call(
        &mut self,
        object_type: Object,
        site: CallSite<'_, 'a>,
    ) -> CheckResult<&'a Expr<'a>> {
        let object = site.object.expect("a method has an object");
        let name = &self.cx.symbols[site.name.ident.name];

        // `pointer.Get()` is not a call in the typed tree, but an lvalue that can be assigned to.
        if let Object::Pointer(pointee, _) = object_type
            && name == "Get"
            && site.args.is_empty()
        {
            self.declarations().require_storable(pointee, site.span)?;
            let assignable = true;
            return Ok(self
                .cx
                .lvalue(ExprKind::Contents(object), pointee, site.span, assignable));
        }

        if let Some(row) = routines::methods(object_type).find(|row| row.name == name) {
            return self.check_routine_call(row, site);
        }

        let span = site.name.ident.span;
        let type_name = self.cx.model.type_name(object.ty);
        let message = format!("`{type_name}` has no method `{name}`");
        let known_names = routines::methods(object_type).map(|row| row.name);
        let diagnostic = Diagnostic::error(Code::UnknownMember, span, message);
        self.cx
            .fail(diagnostic.did_you_mean(span, name, known_names))
    }

    /// Checks a call of the routine with this row, and builds its node.
    pub(super) fn check_routine_call(
        &mut self,
        row: &'static Routine,
        site: CallSite<'_, 'a>,
    ) -> CheckResult<&'a Expr<'a>> {
        let params = self.routine_params(row, site);
        if let Err(mismatch) = self.check_routine_arguments(row, &params, site.args) {
            let signature = self.named_signature(row.name, params, row.parameter_names());
            return Err(self.report_builtin_mismatch(site, signature, mismatch));
        }

        // A routine that gives nothing or a `bool`, as `Proceed` does, is taken to have an effect.
        if row.result == Ty::VOID || row.result == Ty::BOOL {
            self.body.side_effect_count += 1;
        }
        // `DispatchMesh` passes groupshared memory itself, and not a copy. A function that is
        // marked as synchronising takes such memory by reference too. The test also holds for
        // `ReportHit`.
        if row.params.contains(&Param::Data) {
            self.body.synchronises = true;
        }
        self.build_call(Callee::Routine(row), &params, row.result, site)
    }

    /// Returns the parameters that a routine has in this call, whether or not the arguments fit.
    pub(super) fn routine_params(&mut self, row: &Routine, site: CallSite<'_, 'a>) -> ParamTypes {
        let mut params = ParamTypes::new();
        for (index, &param) in row.params.iter().enumerate() {
            params.push(match param {
                Param::In(ty) => ParamType::input(ty),
                Param::Out(ty) => ParamType::new(Direction::Out, ty),
                Param::Structure => ParamType::input(self.acceleration_structure_type()),
                Param::Ray => ParamType::input(self.cx.builtin_struct(&constants::RAY)),
                Param::Vertex => ParamType::input(self.stream_vertex_type(site)),
                Param::Data => ParamType::input(self.payload_type(site, index)),
                Param::Payload => ParamType::new(Direction::InOut, self.payload_type(site, index)),
            });
        }
        params
    }

    /// Checks that the arguments fit the `params` that `routine_params` gave for this row.
    pub(super) fn check_routine_arguments(
        &self,
        row: &Routine,
        params: &[ParamType],
        args: &[&Expr],
    ) -> Result<(), CallMismatch> {
        check_argument_count(args.len(), params.len(), params.len())?;

        for (index, param) in params.iter().enumerate() {
            let takes_any_struct = matches!(row.params[index], Param::Data | Param::Payload);
            if takes_any_struct && !self.types().is_plain_struct(param.ty) {
                let reason = format!("argument {} must be a struct of numbers", index + 1);
                return Err(CallMismatch::Other(reason));
            }
        }

        self.cx.model.argument_cost(params.iter().copied(), args)?;
        Ok(())
    }

    /// Returns the type `RaytracingAccelerationStructure`.
    fn acceleration_structure_type(&mut self) -> Ty {
        let resource = Resource::new(ResourceKind::AccelerationStructure, Access::Read, Ty::VOID);
        self.cx.model.program.types.resource(resource)
    }

    /// Returns the vertex type of the stream that is the call's object.
    fn stream_vertex_type(&self, site: CallSite) -> Ty {
        match site
            .object
            .and_then(|stream| self.types().as_object(stream.ty))
        {
            Some(Object::Stream(_, vertex)) => vertex,
            _ => unreachable!("only a stream takes a vertex"),
        }
    }

    /// Returns the type of a parameter that takes any struct, which is that of the argument at
    /// `index`. A constant buffer gives its struct, and a missing argument gives `void`.
    fn payload_type(&self, site: CallSite<'_, 'a>, index: usize) -> Ty {
        match site.args.get(index) {
            Some(&arg) => self.cx.deref_constant_buffer(arg).ty,
            None => Ty::VOID,
        }
    }
}
