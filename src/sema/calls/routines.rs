//! Checks a call of a *routine*: a built-in through which a shader drives the pipeline.
//!
//! The routines are functions such as `TraceRay` and `DispatchMesh`, and the methods of streams,
//! ray queries and hit objects. Unlike an intrinsic, a routine has one signature for each number of
//! arguments, which is a row in the table of `crate::builtins`. Only the types of a vertex, a
//! payload and a query come from the call.
//!
//! The `Get()` of a buffer pointer is here too, as the one other method of a built-in object.

use super::mismatch::{CallMismatch, RejectedCandidate, check_argument_count};
use super::{CallSite, ParamType, ParamTypes};
use crate::base::{Code, Diagnostic};
use crate::builtins::routines::{self, Action, Param, Receiver, Routine};
use crate::builtins::{constants, refused};
use crate::sema::context::CheckResult;
use crate::sema::expressions::ExprChecker;
use crate::sema::tree::{Callee, Direction, Expr, ExprKind};
use crate::types::{Access, Object, Resource, ResourceKind, Ty};

impl<'a> ExprChecker<'a, '_, '_> {
    /// Checks a call of a method of a built-in object, such as a stream or a ray query.
    /// `object_type` is the type of the call's object.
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
            self.declarations()
                .require_addressable(pointee, site.span)?;
            let assignable = true;
            return Ok(self
                .cx
                .lvalue(ExprKind::Contents(object), pointee, site.span, assignable));
        }

        if let Some(row) = routines::methods(object_type).find(|row| row.name == name) {
            if row.receiver != Receiver::HitObjectType {
                return self.check_routine_call(row, site);
            }
            // The object of a static function is not passed, and is still evaluated.
            let without_object = CallSite {
                object: None,
                ..site
            };
            let call = self.check_scoped_routine_call(row, without_object)?;
            return Ok(self.cx.after_evaluating(object, call));
        }

        let span = site.name.ident.span;
        if let Some(feature) = refused::feature_of(name) {
            let label = format!("`{name}` belongs to {feature}");
            return self
                .cx
                .fail(Diagnostic::unsupported(span, feature).label(label));
        }
        let type_name = self.cx.model.type_name(object.ty);
        let message = format!("`{type_name}` has no method `{name}`");
        let known_names = routines::methods(object_type).map(|row| row.name);
        let diagnostic = Diagnostic::error(Code::UnknownMember, span, message);
        self.cx
            .fail(diagnostic.did_you_mean(span, name, known_names))
    }

    /// Checks a call, without an object, of a routine that was found in the namespace `dx` or in
    /// `dx::HitObject`. The number of arguments chooses among the overloads of `named`.
    pub(super) fn check_scoped_routine_call(
        &mut self,
        named: &'static Routine,
        site: CallSite<'_, 'a>,
    ) -> CheckResult<&'a Expr<'a>> {
        if named.receiver == Receiver::HitObject {
            let message = format!("the method `{}` needs an object", named.name);
            return self.cx.error(Code::NeedsObject, site.span, message);
        }

        let mut rejected = Vec::new();
        for row in routines::overloads(named) {
            let count = row.params.len();
            let Err(mismatch) = check_argument_count(site.args.len(), count, count) else {
                return self.check_routine_call(row, site);
            };
            let params = self.routine_params(row, site);
            let signature = self.named_signature(row.name, params, row.parameter_names());
            rejected.push(RejectedCandidate::builtin(signature, mismatch));
        }
        Err(self.report_no_match(site, rejected))
    }

    /// Checks a call of the routine with this row, and builds its node.
    pub(super) fn check_routine_call(
        &mut self,
        row: &'static Routine,
        mut site: CallSite<'_, 'a>,
    ) -> CheckResult<&'a Expr<'a>> {
        if let Some([_, ..]) = site.name.args {
            let message = format!("`{}` takes no template arguments", row.name);
            return self.cx.error(Code::TemplateArguments, site.span, message);
        }
        let params = self.routine_params(row, site);
        if let Err(mismatch) = self.check_routine_arguments(row, &params, site.args) {
            let signature = self.named_signature(row.name, params, row.parameter_names());
            return Err(self.report_builtin_mismatch(site, signature, mismatch));
        }

        if let Action::Update(_) = row.action
            && let Some(object) = site.object
        {
            let is_const_method = false;
            site.object = Some(self.prepare_call_object(object, is_const_method));
        }

        for (param, arg) in row.params.iter().zip(site.args) {
            if matches!(param, Param::Data | Param::OutData | Param::Payload) {
                let place = "what one shader passes to another";
                self.cx.refuse_long_vectors(arg.ty, place, arg.span)?;
            }
        }

        // A routine that gives nothing or a `bool`, as `Proceed` does, is taken to have an effect.
        // So is one that runs other shaders on a payload.
        if row.result == Ty::VOID || row.result == Ty::BOOL || row.params.contains(&Param::Payload)
        {
            self.body.side_effect_count += 1;
        }
        // `DispatchMesh` passes groupshared memory itself, and not a copy. A function that is
        // marked as synchronising takes such memory by reference too. The test also holds for
        // `ReportHit`.
        if row.params.contains(&Param::Data) {
            self.body.synchronises = true;
        }
        let result = match row.result {
            Ty::HIT_OBJECT => self.hit_object_type(),
            other => other,
        };
        self.build_call(Callee::Routine(row), &params, result, site)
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
                Param::HitObject => ParamType::input(self.hit_object_type()),
                Param::Query => ParamType::input(self.query_type(site, index)),
                Param::OutData => ParamType::new(Direction::Out, self.payload_type(site, index)),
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
            let takes_any_struct = matches!(
                row.params[index],
                Param::Data | Param::OutData | Param::Payload
            );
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

    /// Returns the type `dx::HitObject`.
    fn hit_object_type(&mut self) -> Ty {
        self.cx.model.program.types.object(Object::Hit)
    }

    /// Returns the type of a parameter that takes any `RayQuery`. It is that of the argument at
    /// `index`, or `RayQuery<0>` if that argument is something else.
    fn query_type(&mut self, site: CallSite, index: usize) -> Ty {
        let types = &mut self.cx.model.program.types;
        match site.args.get(index) {
            Some(arg) if matches!(types.as_object(arg.ty), Some(Object::RayQuery(..))) => arg.ty,
            _ => types.object(Object::RayQuery(0, 0)),
        }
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
