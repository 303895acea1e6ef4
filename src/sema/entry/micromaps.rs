//! The rules for the flags of opacity micromaps, where a ray or a pipeline has them as constants.
//!
//! ```text
//! RayQuery<RAY_FLAG_NONE> query;
//! query.TraceRayInline(scene, RAY_FLAG_FORCE_OMM_2_STATE, …);    the query must allow micromaps
//! TraceRay(scene, RAY_FLAG_FORCE_OMM_2_STATE, …);                a warning before 6.9
//! ```

use super::checker::EntryChecker;
use crate::base::{Diagnostic, Span, Warning};
use crate::ir::availability::OPACITY_MICROMAPS;
use crate::ir::{SubobjectKind, ray_flags};
use crate::sema::tree::{Call, ExprKind};
use crate::types::Object;

/// The ray flags follow the acceleration structure among the arguments of a call that traces a ray.
const RAY_FLAGS_ARGUMENT: usize = 1;

impl EntryChecker<'_, '_> {
    /// Checks the ray flags in a call of `TraceRay` or `TraceRayInline`, if they are constant.
    pub(super) fn check_ray_flags(&mut self, call: &Call) {
        let argument = call.args[RAY_FLAGS_ARGUMENT].expr;
        let ExprKind::Constant(bits) = argument.kind else {
            return;
        };
        let flags = bits as u32;

        if let Some(query) = call.object
            && let Some(Object::RayQuery(_, query_flags)) = self.program.types.as_object(query.ty)
            && ray_flags::are_in_conflict(flags, query_flags)
        {
            let warning = Warning::RayQueryFlags;
            let diagnostic = Diagnostic::warning(warning, argument.span, ray_flags::CONFLICT);
            self.diagnostics.push(diagnostic);
        }
        // A value such as `~0` has the flag's bit without meaning the flag.
        if flags & ray_flags::FORCE_OMM_2_STATE != 0 && flags <= ray_flags::ALL_RAY_FLAGS {
            self.warn_if_too_old("RAY_FLAG_FORCE_OMM_2_STATE", argument.span);
        }
    }

    /// Checks the flags of a library's `RaytracingPipelineConfig1` subobjects.
    pub(super) fn check_pipeline_flags(&mut self) {
        let program = self.program;
        for subobject in &program.subobjects {
            if let SubobjectKind::PipelineConfig {
                flags: Some(flags), ..
            } = subobject.kind
                && flags & ray_flags::PIPELINE_ALLOWS_MICROMAPS != 0
            {
                let name = "RAYTRACING_PIPELINE_FLAG_ALLOW_OPACITY_MICROMAPS";
                self.warn_if_too_old(name, subobject.span);
            }
        }
    }

    /// Warns that the flag with this name is newer than the shader model. A flag is only a number,
    /// so the module is valid all the same.
    fn warn_if_too_old(&mut self, name: &str, span: Span) {
        let needed = OPACITY_MICROMAPS.model;
        if self.rules.has_shader_models && !self.meets_model(needed) {
            let profile = self.options.profile;
            let message =
                format!("`{name}` came with shader model {needed}, and the profile is `{profile}`");
            let warning = Diagnostic::warning(Warning::NewerConstant, span, message);
            self.diagnostics.push(warning);
        }
    }
}
