//! Checks that one input or output of a stage (a *varying*) may have its semantic and its type.
//!
//! A semantic of the shader's own, such as `TEXCOORD0`, may pass wherever the stages pass values to
//! each other. A system value, such as `SV_Position`, has a row in [`semantics::rule`] that gives
//! its places, its type, its highest index and its shader model.
//!
//! Such a place, where a value enters or leaves a stage, is called a *point*. At the `SYSTEM_ONLY`
//! points, such as a compute shader's input, no earlier stage gives values and only the pipeline
//! does.

use std::fmt::Display;

use super::checker::EntryChecker;
use super::interface::DeclaredVarying;
use crate::base::{Code, Diagnostic, Requirement, Result};
use crate::builtins::semantics::{self, SignaturePoints};
use crate::ir::{Interpolation, Rate, SystemValue};
use crate::types::{Scalar, Ty};

impl EntryChecker<'_, '_> {
    /// Returns the type that the varying has in the IR. That is the declared type, except that a
    /// value which only the pipeline can supply has its system value's own type.
    pub(super) fn check_varying(&mut self, declared: &DeclaredVarying) -> Result<Ty> {
        let varying = &declared.varying;
        let point = declared.boundary.point;
        self.check_interpolation(declared)?;
        if varying.blend_index.is_some() && point != SignaturePoints::PIXEL_OUTPUT {
            let problem = "cannot have `[[vk::index]]`, which is for a pixel shader's outputs";
            return Err(declared.error(problem).into());
        }

        // `[[vk::builtin]]` says what the varying is, whatever its semantic.
        if varying.builtin.is_some() {
            return Ok(declared.ty);
        }
        match varying.system {
            Some(system) => self.check_system_value(declared, system),
            None => {
                self.check_user_semantic(declared)?;
                Ok(declared.ty)
            }
        }
    }

    /// Refuses a keyword that asks to interpolate what cannot be interpolated.
    fn check_interpolation(&self, declared: &DeclaredVarying) -> Result<()> {
        let varying = &declared.varying;
        if matches!(varying.interpolation, None | Some(Interpolation::Flat)) {
            return Ok(());
        }
        let point = declared.boundary.point;
        let is_integer = !self.types.innermost(declared.ty).element().is_float();
        let reason = if point == SignaturePoints::MESH_PRIMITIVE
            && self.rules.refuses_interpolated_primitives
        {
            "belongs to a whole primitive"
        } else if point == SignaturePoints::PIXEL_INPUT
            && is_integer
            && self.rules.refuses_interpolated_integers
        {
            "is an integer"
        } else {
            return Ok(());
        };
        let message = format!(
            "`{}` {reason}, so it cannot be interpolated",
            varying.semantic
        );
        Err(Diagnostic::error(Code::InvalidSemantic, declared.value_span, message).into())
    }

    /// Checks a semantic that is not a system value.
    fn check_user_semantic(&self, declared: &DeclaredVarying) -> Result<()> {
        let semantic = &declared.varying.semantic;
        let span = declared.semantic_span;
        let point = declared.boundary.point;

        let prefix = semantic.get(.."SV_".len());
        if prefix.is_some_and(|prefix| prefix.eq_ignore_ascii_case("SV_")) {
            let names = SystemValue::ALL.iter().map(|system| system.name());
            let error = declared.error("is not a system value");
            return Err(error.did_you_mean(span, semantic, names).into());
        }
        if SignaturePoints::SYSTEM_ONLY.contains(point) {
            return Err(declared.misplaced_error().into());
        }
        if point == SignaturePoints::PIXEL_OUTPUT && self.rules.pixel_outputs_are_system_values {
            let error = declared.misplaced_error();
            return Err(error
                .suggest("a colour goes to `SV_Target`", span, "SV_Target")
                .into());
        }
        Ok(())
    }

    fn check_system_value(
        &mut self,
        declared: &DeclaredVarying,
        system: SystemValue,
    ) -> Result<Ty> {
        let rule = semantics::rule(system);
        let point = declared.boundary.point;
        if system == SystemValue::Barycentrics
            && declared.varying.interpolation == Some(Interpolation::Flat)
        {
            return Err(declared.error("cannot be `nointerpolation`").into());
        }
        // At some points a system value means nothing special, and passes like any other semantic.
        if rule.ordinary.contains(point) {
            return Ok(declared.ty);
        }

        if !rule.points.contains(point) {
            return Err(declared.misplaced_error().into());
        }
        if self.rules.has_shader_models && !self.meets_model(rule.model) {
            let error = declared
                .error(format_args!("needs shader model {}", rule.model))
                .requires(Requirement::ShaderModel(rule.model.0));
            return Err(error.into());
        }
        if declared.last_index > rule.last_index {
            let problem = format!("has no index above {}", rule.last_index);
            return Err(declared.error(problem).into());
        }

        // A system value with several indices may be an array, or wider than its own type. Each of
        // the two sets of barycentrics is an input of its own, though.
        let element = self.types.innermost(declared.ty);
        let may_be_list = rule.last_index > 0 && system != SystemValue::Barycentrics;
        // DXC lets the `uint3` ids of threads and groups be declared with four components.
        let is_thread_id = rule.ty == Ty::vector(Scalar::U32, 3);
        let most_lanes = if is_thread_id { 4 } else { rule.ty.lanes() };
        let fits = may_be_list || element == declared.ty && element.lanes() <= most_lanes;
        if !fits || !self.element_suits(system, rule.ty, element, point) {
            let expected = self.types.name(rule.ty);
            let found = self.types.name(declared.ty);
            return Err(declared
                .error(format_args!("is a `{expected}`, not a `{found}`"))
                .into());
        }

        if SignaturePoints::SYSTEM_ONLY.contains(point) {
            Ok(rule.ty)
        } else {
            Ok(declared.ty)
        }
    }

    /// Whether a system value, whose own type is `own_type`, may be declared at `point` as the
    /// scalar, the vector or the matrix `declared`.
    fn element_suits(
        &self,
        system: SystemValue,
        own_type: Ty,
        declared: Ty,
        point: SignaturePoints,
    ) -> bool {
        let rules = self.rules;
        let scalar = declared.element();
        match system {
            SystemValue::Target => true,
            SystemValue::Position
                if rules.position_has_four_components && declared.lanes() != 4 =>
            {
                false
            }
            SystemValue::Position
                if rules.has_exact_builtin_types && point == SignaturePoints::VERTEX_OUTPUT =>
            {
                let is_32_bit_float = scalar.is_float() && scalar.bits() == 32;
                declared.is_vector() && declared.lanes() == 4 && is_32_bit_float
            }
            SystemValue::InnerCoverage if rules.has_exact_builtin_types => declared == Ty::UINT,
            _ if own_type.element().is_float() => scalar.is_float(),
            // An integer that only the pipeline supplies is converted to the declared type.
            _ if SignaturePoints::SYSTEM_ONLY.contains(point) => !declared.is_matrix(),
            _ => !scalar.is_float() || rules.allows_float_for_integer_system_values,
        }
    }
}

impl DeclaredVarying {
    /// An error at the semantic, which reads "`SEMANTIC` problem".
    fn error(&self, problem: impl Display) -> Diagnostic {
        let message = format!("`{}` {problem}", self.varying.semantic);
        Diagnostic::error(Code::InvalidSemantic, self.semantic_span, message)
    }

    /// The error for a semantic that cannot enter or leave the stage at this boundary.
    fn misplaced_error(&self) -> Diagnostic {
        let patch_points = SignaturePoints::PATCH_INPUT | SignaturePoints::PATCH_OUTPUT;
        let owner = match self.boundary.rate() {
            Rate::Vertex => "each vertex of ",
            Rate::Primitive => "each primitive of ",
            _ if self.boundary.point.intersects(patch_points) => "the patch function of ",
            _ => "",
        };
        let direction = self.boundary.direction_name();
        let stage = self.stage.description();
        self.error(format_args!("cannot be an {direction} of {owner}{stage}"))
    }
}
