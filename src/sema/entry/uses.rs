//! The rules for what a shader's code may use: built-in functions, ray queries, hit objects,
//! descriptor heaps, and functions without a body.
//!
//! They depend on the target and the profile, so they apply only to the code that an entry point or
//! an export reaches. [`super::reach`] walks that code and calls the checks here.

use std::fmt::Display;

use super::checker::EntryChecker;
use crate::base::{Code, Diagnostic, Requirement, Result, Span};
use crate::builtins::routines::{Action, Param, Receiver, Routine};
use crate::ir::availability::{DX_HIT_OBJECT, OPACITY_MICROMAPS, RAY_QUERY, WORK_GRAPHS};
use crate::ir::{HitOp, Op, Ray};
use crate::sema::tree::{Call, Function, FunctionId, GlobalId, Storage};
use crate::target::{Profile, ShaderModel, Target};
use crate::types::{Object, Ty, Types};

/// The first shader model that has `ResourceDescriptorHeap` and `SamplerDescriptorHeap`, 6.6.
const DESCRIPTOR_HEAP_MODEL: ShaderModel = ShaderModel(6);

impl EntryChecker<'_, '_> {
    /// Checks a call of an intrinsic or a built-in method. It exists from the shader model `model`
    /// on, and if `only_target` is given, only for that target.
    pub(super) fn check_builtin(
        &mut self,
        name: impl Display,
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
        if let Action::Op(Op::Node(_)) = row.action {
            return self.check_node_object(span);
        }
        let scope = match row.receiver {
            Receiver::DxNamespace | Receiver::HitObjectType => row.receiver.prefix(),
            _ => "",
        };
        let name = format_args!("{scope}{}", row.name);
        self.check_builtin(name, row.model, row.only_target(), span);
        if let Action::Op(Op::Ray(Ray::Trace | Ray::StartQuery)) = row.action {
            self.check_ray_flags(call);
        }
        match row.action {
            Action::Op(Op::Ray(Ray::Trace) | Op::Hit(HitOp::Trace | HitOp::Invoke)) => {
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

    /// Checks that the target and the shader model have work graphs, for a node shader at `span`.
    pub(super) fn check_node_shader(&mut self, span: Span) -> Result<()> {
        self.require_work_graphs(span)?;
        self.require_model(WORK_GRAPHS.model, "a work graph", span);
        Ok(())
    }

    fn require_work_graphs(&self, span: Span) -> Result<()> {
        if !self.rules.has_work_graphs {
            let error = Target::Dxil.alone_has("a work graph", span);
            return Err(error
                .note("Vulkan has only a provisional extension for work graphs")
                .into());
        }
        Ok(())
    }

    /// Checks a use of a node's input, outputs or records. Only a node shader can use one, so the
    /// shader model has been checked there.
    pub(super) fn check_node_object(&mut self, span: Span) {
        let outcome = self.require_work_graphs(span);
        self.report(outcome);
    }

    /// Refuses a use of a global that has no value, because the application cannot set it.
    pub(super) fn check_global_use(&mut self, id: GlobalId, span: Span) {
        let global = &self.program.globals[id];
        if let Storage::Opaque = global.storage {
            let feature = "using a uniform of an opaque inline SPIR-V type";
            let error = Diagnostic::unsupported(span, feature)
                .related(global.span, "declared here")
                .help("it has no size, so no buffer can hold it: make it `static`");
            self.diagnostics.push(error);
        }
    }

    pub(super) fn check_descriptor_heap(&mut self, span: Span) {
        self.require_model(DESCRIPTOR_HEAP_MODEL, "a descriptor heap", span);
    }

    /// Checks a variable that has no initializer, or a constructor that has no arguments. Either
    /// creates each ray query and each hit object in its type.
    pub(super) fn check_new_variable(&mut self, ty: Ty, span: Span) {
        if self.program.types.contents(ty).has_node_objects {
            self.check_node_object(span);
        }
        let types = &self.program.types;
        if !types.contents(ty).has_objects {
            return;
        }
        if types.holds_object(ty, |object| matches!(object, Object::RayQuery(_, 1..))) {
            let feature = "a `RayQuery` whose second argument is not 0";
            self.require_model(OPACITY_MICROMAPS.model, feature, span);
        } else if types.holds_object(ty, |object| matches!(object, Object::RayQuery(..))) {
            self.require_model(RAY_QUERY.model, "a `RayQuery`", span);
        }
        if types.holds_hit_object(ty) {
            self.check_builtin(
                "dx::HitObject",
                DX_HIT_OBJECT.model,
                Some(Target::Dxil),
                span,
            );
        }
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
    if types.holds_hit_object(ty) {
        let message = "a `dx::HitObject` cannot pass between libraries";
        return Err(Diagnostic::error(Code::InvalidDeclaration, span, message).into());
    }
    let contents = types.contents(ty);
    if contents.has_node_objects {
        let message = format!("a `{}` cannot pass between libraries", types.name(ty));
        return Err(Diagnostic::error(Code::InvalidDeclaration, span, message).into());
    }
    if contents.has_resources || contents.has_objects {
        let feature = format!("passing a `{}` between libraries", types.name(ty));
        return Err(Diagnostic::unsupported(span, feature).into());
    }
    Ok(())
}
