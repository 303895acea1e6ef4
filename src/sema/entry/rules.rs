//! The rules on which attributes and parameter keywords an entry point of each stage may have.
//!
//! These checks only refuse. [`super::settings`] reads the values of the attributes.

use super::checker::EntryChecker;
use super::{call_graph, entry_error, node_settings};
use crate::base::{Requirement, Result};
use crate::builtins::attributes::Attribute;
use crate::sema::tree::{Function, FunctionId, Param};
use crate::syntax::ast::Modifiers;
use crate::target::{ShaderModel, Stage, Stages};

/// The first shader model that has `[WaveSize]`, 6.6.
const WAVE_SIZE_MODEL: ShaderModel = ShaderModel(6);

/// The attributes that Direct3D allows on only some stages, with those stages.
const STAGE_ATTRIBUTES: [(Attribute, Stages); 11] = [
    (Attribute::ClipPlanes, Stages::VERTEX),
    (Attribute::Domain, Stages::HULL.union(Stages::DOMAIN)),
    (Attribute::EarlyDepthStencil, Stages::PIXEL),
    (Attribute::Instance, Stages::GEOMETRY),
    (Attribute::MaxTessFactor, Stages::HULL),
    (Attribute::MaxVertexCount, Stages::GEOMETRY),
    (Attribute::NumThreads, Stages::GROUPS),
    (Attribute::OutputControlPoints, Stages::HULL),
    (Attribute::OutputTopology, Stages::HULL.union(Stages::MESH)),
    (Attribute::Partitioning, Stages::HULL),
    (Attribute::PatchConstantFunc, Stages::HULL),
];

/// The keywords on a mesh shader's parameters, with their spellings.
const MESH_KEYWORDS: [(Modifiers, &str); 4] = [
    (Modifiers::VERTICES, "vertices"),
    (Modifiers::INDICES, "indices"),
    (Modifiers::PRIMITIVES, "primitives"),
    (Modifiers::PAYLOAD, "payload"),
];

impl EntryChecker<'_, '_> {
    /// Returns an error for the first rule that `function` breaks as an entry point of `stage`.
    pub(super) fn check_stage_rules(&mut self, function: &Function, stage: Stage) -> Result<()> {
        if self.rules.refuses_misplaced_attributes {
            self.check_attributes_suit_stage(function, stage)?;
        }
        if stage != Stage::Node {
            node_settings::refuse_node_attributes(function.specifiers.attributes)?;
        }
        self.check_wave_size(function, stage)?;
        if stage == Stage::Mesh {
            self.check_mesh_keywords(function)?;
        }
        Ok(())
    }

    fn check_attributes_suit_stage(&self, function: &Function, stage: Stage) -> Result<()> {
        let attributes = function.specifiers.attributes;
        if Stages::RAYS.has(stage)
            && let Some(given) = attributes.get(Attribute::RootSignature)
        {
            let error = entry_error(
                given.span,
                "a ray tracing stage cannot have `[RootSignature]`",
            )
            .help("use a `GlobalRootSignature` or a `LocalRootSignature` subobject");
            return Err(error.into());
        }

        // In a library, DXC ignores the attributes of other stages.
        if self.is_library() {
            return Ok(());
        }
        for (attribute, stages) in STAGE_ATTRIBUTES {
            if !stages.has(stage)
                && let Some(given) = attributes.get(attribute)
            {
                let message = format!(
                    "{} cannot have `[{}]`",
                    stage.description(),
                    attribute.name()
                );
                return Err(entry_error(given.span, message).into());
            }
        }
        Ok(())
    }

    fn check_wave_size(&mut self, function: &Function, stage: Stage) -> Result<()> {
        let Some(given) = function.specifiers.attributes.get(Attribute::WaveSize) else {
            return Ok(());
        };
        if !matches!(stage, Stage::Compute | Stage::Node) {
            let message = "`WaveSize` is only for compute shaders and nodes";
            return Err(entry_error(given.span, message).into());
        }
        if !self.meets_model(WAVE_SIZE_MODEL) {
            let message = format!("`WaveSize` needs shader model {WAVE_SIZE_MODEL} or later");
            let error = entry_error(given.span, message)
                .requires(Requirement::ShaderModel(WAVE_SIZE_MODEL.0));
            return Err(error.into());
        }
        Ok(())
    }

    fn check_mesh_keywords(&self, function: &Function) -> Result<()> {
        let has_vertices = params_with(function, Modifiers::VERTICES).next().is_some();
        let has_indices = params_with(function, Modifiers::INDICES).next().is_some();
        if self.rules.mesh_needs_indices && has_vertices && !has_indices {
            let message = "a mesh shader that has `vertices` needs `indices` too";
            return Err(entry_error(function.name.span, message).into());
        }

        for (keyword, spelling) in MESH_KEYWORDS {
            let may_repeat = self.rules.has_split_mesh_outputs
                && keyword.intersects(Modifiers::VERTICES | Modifiers::PRIMITIVES);
            if !may_repeat && let Some(second) = params_with(function, keyword).nth(1) {
                let message = format!("a mesh shader has only one `{spelling}` parameter");
                return Err(entry_error(second.span, message).into());
            }
        }
        Ok(())
    }

    /// Where a hull shader and its patch constant function are two programs, neither can call the
    /// other.
    pub(super) fn check_patch_function_calls(
        &self,
        hull_shader: FunctionId,
        patch_function: FunctionId,
    ) -> Result<()> {
        if !self.rules.has_separate_patch_function {
            return Ok(());
        }
        for (caller, callee) in [(hull_shader, patch_function), (patch_function, hull_shader)] {
            if let Some(span) = call_graph::find_call(self.program, caller, callee) {
                let message = "a hull shader and its patch function cannot call each other";
                return Err(entry_error(span, message).into());
            }
        }
        Ok(())
    }
}

fn params_with<'a>(
    function: &Function<'a>,
    keyword: Modifiers,
) -> impl Iterator<Item = &'a Param<'a>> {
    let params = function.params.iter();
    params.filter(move |param| param.specifiers.modifiers.contains(keyword))
}
