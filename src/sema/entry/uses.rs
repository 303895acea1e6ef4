//! The rules for what a shader's code may use: built-in functions, ray queries, descriptor heaps,
//! and functions without a body.
//!
//! They depend on the target and the profile, so they apply only to the code that an entry point or
//! an export reaches. [`super::reach`] walks that code and calls the checks here.

use std::fmt::Display;

use super::checker::EntryChecker;
use crate::base::{Code, Diagnostic, Requirement, Result, Span};
use crate::builtins::routines::{Action, Param, Routine};
use crate::ir::{Op, Ray};
use crate::sema::tree::{Call, Expr, Function, FunctionId};
use crate::target::{Profile, ShaderModel, Target};
use crate::types::{Object, Ty, TyKind, Types};

/// The first shader model that has `RayQuery`, 6.5.
const RAY_QUERY_MODEL: ShaderModel = ShaderModel(5);

/// The first shader model that has `ResourceDescriptorHeap` and `SamplerDescriptorHeap`, 6.6.
const DESCRIPTOR_HEAP_MODEL: ShaderModel = ShaderModel(6);

impl EntryChecker<'_, '_> {
    /// Checks a call of an intrinsic or a built-in method. It exists from the shader model `model`
    /// on, and if `only_target` is given, only for that target.
    pub(super) fn check_builtin(
        &mut self,
        name: &str,
        model: ShaderModel,
        only_target: Option<Target>,
        span: Span,
    ) {
        if let Some(target) = only_target
            && target != self.options.target
        {
            let error = target.alone_has(format_args!("`{name}`"), span);
            self.diagnostics.push(error);
        }
        self.require_model(model, format_args!("`{name}`"), span);
    }

    /// Checks a call of a function that drives the pipeline, such as `TraceRay` or `DispatchMesh`.
    pub(super) fn check_pipeline_call(&mut self, row: &Routine, call: &Call, span: Span) {
        let only_target = None;
        self.check_builtin(row.name, row.model, only_target, span);
        match row.action {
            Action::Op(Op::Ray(Ray::Trace)) => {
                for (&param, argument) in row.params.iter().zip(call.args) {
                    if param == Param::Payload {
                        let outcome = self.check_payload_type(argument.expr.ty, argument.expr.span);
                        self.report(outcome);
                    }
                }
            }
            // How `ProcessTriTessFactorsAvg` and its kin round depends on the partitioning.
            Action::Factors(_) if self.partitioning.is_none() => {
                let message = format!(
                    "`{}` needs a hull shader, and one partitioning for all that there are",
                    row.name
                );
                let error = Diagnostic::error(Code::WrongStage, span, message);
                self.diagnostics.push(error);
            }
            _ => {}
        }
    }

    pub(super) fn check_descriptor_heap(&mut self, span: Span) {
        self.require_model(DESCRIPTOR_HEAP_MODEL, "a descriptor heap", span);
    }

    /// Checks a variable that has no initializer. Declaring it creates each ray query in it.
    pub(super) fn check_new_variable(&mut self, ty: Ty, span: Span) {
        if holds_ray_query(&self.program.types, ty) {
            self.check_new_ray_query(span);
        }
    }

    /// Checks a constructor without arguments, which may be `RayQuery<flags>()`.
    pub(super) fn check_empty_constructor(&mut self, expr: &Expr) {
        if let Some(Object::RayQuery(_)) = self.program.types.as_object(expr.ty) {
            self.check_new_ray_query(expr.span);
        }
    }

    fn check_new_ray_query(&mut self, span: Span) {
        self.require_model(RAY_QUERY_MODEL, "a `RayQuery`", span);
    }

    /// Reports the use of `feature` at `span` if the target has shader models and the profile's
    /// model is older than `needed`.
    fn require_model(&mut self, needed: ShaderModel, feature: impl Display, span: Span) {
        if !self.rules.has_shader_models || self.meets_model(needed) {
            return;
        }
        let profile = self.options.profile;
        let newer_profile = Profile {
            model: needed,
            ..profile
        };
        let message =
            format!("{feature} needs shader model {needed}, and the profile is `{profile}`");
        let error = Diagnostic::error(Code::NeedsNewerModel, span, message)
            .help(format!("pass `-T {newer_profile}`"))
            .requires(Requirement::ShaderModel(needed.0));
        self.diagnostics.push(error);
    }

    /// Records a called function as an import, if it has no body and a linker may supply one.
    /// Returns whether the function is an import.
    pub(super) fn import_if_undefined(&mut self, id: FunctionId) -> bool {
        let function = &self.program.functions[id];
        let is_import = function.definition.is_none()
            && function.is_free
            && self.is_library()
            && self.rules.has_library_imports;
        if is_import && self.imports.insert(id) {
            let outcome = check_linkable(&self.program.types, function);
            self.report(outcome);
        }
        is_import
    }

    pub(super) fn report_missing_body(&mut self, function: &Function, call_span: Span) {
        let name = &self.symbols[function.name.name];
        let message = format!("`{name}` is called but has no body");
        let error = Diagnostic::error(Code::UndefinedFunction, call_span, message)
            .related(function.name.span, "declared here");
        self.diagnostics.push(error);
    }
}

/// Checks a function that a library exports or imports. Only numbers can pass between libraries.
pub(super) fn check_linkable(types: &Types, function: &Function) -> Result<()> {
    if let Some(param) = function.params.iter().find(|param| param.is_shared()) {
        let feature = "passing groupshared memory between libraries";
        return Err(Diagnostic::unsupported(param.span, feature).into());
    }
    for param in function.params {
        check_linkable_type(types, param.ty, param.span)?;
    }
    check_linkable_type(types, function.result, function.name.span)
}

fn check_linkable_type(types: &Types, ty: Ty, span: Span) -> Result<()> {
    let contents = types.contents(ty);
    if contents.has_resources || contents.has_objects {
        let feature = format!("passing a `{}` between libraries", types.name(ty));
        return Err(Diagnostic::unsupported(span, feature).into());
    }
    Ok(())
}

/// Whether `ty` is a `RayQuery`, or has one as an element or a field at any depth.
fn holds_ray_query(types: &Types, ty: Ty) -> bool {
    if !types.contents(ty).has_objects {
        return false;
    }
    match types.kind(ty) {
        TyKind::Object(Object::RayQuery(_)) => true,
        TyKind::Array(element, Some(1..)) => holds_ray_query(types, element),
        TyKind::Struct(id) => {
            let mut fields = types[id].fields.iter();
            fields.any(|field| holds_ray_query(types, field.declared))
        }
        _ => false,
    }
}
