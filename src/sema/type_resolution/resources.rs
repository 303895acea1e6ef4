//! Checks the template arguments of buffers, textures and samplers, and makes their types.
//!
//! ```text
//! SamplerState, ByteAddressBuffer                no arguments
//! StructuredBuffer<Light>                        the element type
//! Texture2D<unorm float4>                        the texel type, which is `float4` if left out
//! Texture2DMS<float4, 8>                         the texel type and the sample count
//! FeedbackTexture2D<SAMPLER_FEEDBACK_MIN_MIP>    the kind of feedback
//! ```

use crate::base::{Code, Diagnostic, Span};
use crate::sema::context::CheckResult;
use crate::sema::declarations::DeclChecker;
use crate::sema::model::{DEFAULT_TEXEL, TemplateArgument};
use crate::target::{Majorness, Target};
use crate::types::{Dimension, MajornessSource, Resource, ResourceKind, Ty};

/// The greatest sample count of a multisampled texture.
const MOST_SAMPLES: i64 = 128;

/// The greatest size of a texel.
const MOST_TEXEL_BYTES: u32 = 16;

impl DeclChecker<'_, '_, '_> {
    /// Returns the type of a resource with these arguments. `resource` is what its name alone says.
    pub(super) fn resolve_resource_template(
        &mut self,
        mut resource: Resource,
        args: &[TemplateArgument],
        span: Span,
    ) -> CheckResult<Ty> {
        use TemplateArgument::{Type, Value};

        if is_subpass_input(resource) || resource.has_sampler {
            self.cx
                .require_target(Target::Spirv, &resource.name(), span)?;
        }
        if let ResourceKind::Feedback(_) = resource.kind {
            return self.resolve_feedback_texture(resource, args, span);
        }
        if !has_element_type(resource) {
            if !args.is_empty() {
                let message = format!("`{}` takes no template arguments", resource.name());
                return self.cx.error(Code::TemplateArguments, span, message);
            }
            return Ok(self.cx.model.program.types.resource(resource));
        }

        let is_multisampled = resource.dimension().is_some_and(Dimension::is_multisampled);
        let element = match *args {
            [] if has_texels(resource) => DEFAULT_TEXEL.into(),
            [Type(element)] => element,
            [Type(element), Value(samples @ 0..=MOST_SAMPLES)] if is_multisampled => {
                resource.samples = samples as u8;
                element
            }
            _ => {
                let name = resource.name();
                let message =
                    format!("`{name}` takes one template argument, the type of its elements");
                return self.cx.error(Code::TemplateArguments, span, message);
            }
        };
        self.require_resource_element(resource, element.ty, span)?;

        resource.element = element.ty;
        resource.norm = if has_texels(resource) {
            element.norm
        } else {
            None
        };
        let (majorness, source) = self.cx.majorness_of(element);
        Ok(self.resource_with_majorness(resource, majorness, source))
    }

    /// Returns the type of a sampler feedback texture, whose argument is one of two constants.
    fn resolve_feedback_texture(
        &mut self,
        mut resource: Resource,
        args: &[TemplateArgument],
        span: Span,
    ) -> CheckResult<Ty> {
        self.cx
            .require_target(Target::Dxil, &resource.name(), span)?;
        let [TemplateArgument::Value(feedback_kind @ 0..=1)] = *args else {
            let message = "a feedback texture takes `SAMPLER_FEEDBACK_MIN_MIP` \
                           or `SAMPLER_FEEDBACK_MIP_REGION_USED`";
            return self.cx.error(Code::TemplateArguments, span, message);
        };

        // A feedback texture has no sample count, so that field holds its kind.
        resource.samples = feedback_kind as u8;
        Ok(self.cx.model.program.types.resource(resource))
    }

    /// Refuses an element type that this kind of resource cannot hold.
    fn require_resource_element(
        &mut self,
        resource: Resource,
        element: Ty,
        span: Span,
    ) -> CheckResult<()> {
        self.require_complete(element, span)?;
        if resource.holds_constants() {
            self.cx
                .refuse_long_vectors(element, "a constant buffer", span)?;
        }
        let broken_rule = if !self.cx.model.is_storable(element) {
            "a buffer or a texture holds only numbers"
        } else if has_texels(resource) && !self.is_valid_texel(element) {
            "a texel is a scalar or a vector of at most 16 bytes"
        } else if resource.holds_constants() && self.types().as_struct(element).is_none() {
            "a constant buffer holds a struct"
        } else {
            return Ok(());
        };

        let element_name = self.cx.model.type_name(element);
        let message = format!("`{}` cannot hold `{element_name}`", resource.name());
        let diagnostic = Diagnostic::error(Code::InvalidResourceType, span, message);
        self.cx.fail(diagnostic.note(broken_rule))
    }

    /// Whether `ty` is a scalar, a vector or an enum that fits a texel.
    fn is_valid_texel(&self, ty: Ty) -> bool {
        let types = self.types();
        if !ty.is_scalar() && !ty.is_vector() && types.as_enum(ty).is_none() {
            return false;
        }
        let Some(texel) = types.texel(ty) else {
            return false;
        };
        u32::from(texel.lanes()) * texel.element().bytes() <= MOST_TEXEL_BYTES
    }

    /// Returns the type of a resource whose elements have this majorness. If they are matrices, the
    /// `source` of the majorness is recorded for the type.
    fn resource_with_majorness(
        &mut self,
        resource: Resource,
        majorness: Majorness,
        source: MajornessSource,
    ) -> Ty {
        let types = &mut self.cx.model.program.types;
        let ty = types.resource(Resource {
            majorness,
            ..resource
        });
        if types.innermost(resource.element).is_matrix() {
            self.cx.model.buffers.element_majorness.insert(ty, source);
        }
        ty
    }

    /// Applies `#pragma pack_matrix` to the elements of a buffer whose type has just been written,
    /// if only the command line has decided their majorness. Any other type is returned as it is.
    pub(super) fn apply_pack_matrix_to_elements(&mut self, ty: Ty, pragma: Majorness) -> Ty {
        if let Some(resource) = self.types().as_resource(ty)
            && let Some(MajornessSource::Flag) = self.cx.model.buffers.element_majorness.get(&ty)
        {
            return self.resource_with_majorness(resource, pragma, MajornessSource::Pragma);
        }
        ty
    }
}

fn is_subpass_input(resource: Resource) -> bool {
    matches!(
        resource.kind,
        ResourceKind::SubpassInput | ResourceKind::SubpassInputMs
    )
}

/// Whether the resource is a texture, a typed buffer or a subpass input.
fn has_texels(resource: Resource) -> bool {
    is_subpass_input(resource) || resource.dimension().is_some()
}

fn has_element_type(resource: Resource) -> bool {
    let is_untyped = matches!(
        resource.kind,
        ResourceKind::ByteAddress | ResourceKind::AccelerationStructure
    );
    !is_untyped && !resource.is_sampler()
}
