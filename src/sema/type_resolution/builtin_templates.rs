//! Checks the arguments of `vector`, `matrix` and the resource templates, and makes their types.

use smallvec::SmallVec;

use crate::base::{Code, Diagnostic, Span};
use crate::sema::context::CheckResult;
use crate::sema::declarations::DeclChecker;
use crate::sema::model::{BuiltinTemplate, DEFAULT_TEXEL, QualifiedType, TemplateArgument};
use crate::syntax::ast::TemplateArg;
use crate::target::{Majorness, Target};
use crate::types::{MajornessSource, Resource, ResourceKind, Shape, Ty};

impl<'a> DeclChecker<'a, '_, '_> {
    /// Returns the instance of a built-in template with these arguments, such as `vector<float,
    /// 3>`.
    pub fn resolve_builtin_template(
        &mut self,
        generic: BuiltinTemplate,
        written: &[TemplateArg<'a>],
        span: Span,
    ) -> CheckResult<QualifiedType> {
        let args: SmallVec<[TemplateArgument; 3]> = written
            .iter()
            .map(|&arg| self.resolve_template_argument(arg))
            .collect::<CheckResult<_>>()?;
        match generic {
            BuiltinTemplate::Object(template) => self
                .resolve_object_template(template, &args, span)
                .map(QualifiedType::from),
            BuiltinTemplate::Vector => self.numeric_type(&args, 1, span),
            BuiltinTemplate::Matrix => self.numeric_type(&args, 2, span),
            BuiltinTemplate::Resource(resource) => self
                .resource_type(resource, &args, span)
                .map(QualifiedType::from),
        }
    }

    fn numeric_type(
        &mut self,
        args: &[TemplateArgument],
        rank: usize,
        span: Span,
    ) -> CheckResult<QualifiedType> {
        let usage = if rank == 1 {
            "`vector<T, N>`"
        } else {
            "`matrix<T, Rows, Columns>`"
        };
        let element = match args.first() {
            None => Ty::FLOAT.into(),
            Some(&TemplateArgument::Type(element))
                if element.ty.is_scalar() && args.len() <= rank + 1 =>
            {
                element
            }
            _ => {
                return self.cx.error(
                    Code::TemplateArguments,
                    span,
                    format!("write {usage}, where `T` is a scalar type"),
                );
            }
        };
        let mut sizes = [4; 2];
        for (size, arg) in sizes.iter_mut().zip(args.iter().skip(1)) {
            *size = match *arg {
                TemplateArgument::Value(count @ 1..=4) => count as u8,
                _ => {
                    return self.cx.error(
                        Code::TemplateArguments,
                        span,
                        format!("each size in {usage} must be from 1 to 4"),
                    );
                }
            };
        }
        let shape = if rank == 1 {
            Shape::Vector(sizes[0])
        } else {
            Shape::Matrix(sizes[0], sizes[1])
        };
        Ok(QualifiedType {
            ty: Ty::numeric(element.ty.element(), shape),
            ..element
        })
    }

    fn resource_type(
        &mut self,
        mut resource: Resource,
        args: &[TemplateArgument],
        span: Span,
    ) -> CheckResult<Ty> {
        let is_subpass = matches!(
            resource.kind,
            ResourceKind::SubpassInput | ResourceKind::SubpassInputMs
        );
        let is_feedback = matches!(resource.kind, ResourceKind::Feedback(_));
        if is_subpass || resource.has_sampler {
            self.cx
                .require_target(Target::Spirv, &resource.name(), span)?;
        } else if is_feedback {
            self.cx
                .require_target(Target::Dxil, &resource.name(), span)?;
        }
        let has_texels = is_subpass || resource.dimension().is_some();
        let is_multisampled = resource
            .dimension()
            .is_some_and(|dimension| dimension.is_multisampled());
        let is_plain = resource.is_sampler()
            || matches!(
                resource.kind,
                ResourceKind::ByteAddress | ResourceKind::AccelerationStructure
            );
        let element = match *args {
            [] if is_plain => return Ok(self.cx.model.program.types.resource(resource)),
            [TemplateArgument::Value(kind @ 0..=1)] if is_feedback => {
                return Ok(self.cx.model.program.types.resource(Resource {
                    samples: kind as u8,
                    ..resource
                }));
            }
            _ if is_feedback => {
                let message = "a feedback texture takes `SAMPLER_FEEDBACK_MIN_MIP` or `SAMPLER_FEEDBACK_MIP_REGION_USED`";
                return self.cx.error(Code::TemplateArguments, span, message);
            }
            [] if has_texels => DEFAULT_TEXEL.into(),
            [TemplateArgument::Type(element)] if !is_plain => element,
            [
                TemplateArgument::Type(element),
                TemplateArgument::Value(samples @ 0..=128),
            ] if is_multisampled => {
                resource.samples = samples as u8;
                element
            }
            _ => {
                let takes = if is_plain {
                    "no template arguments"
                } else {
                    "one template argument, the type of its elements"
                };
                return self.cx.error(
                    Code::TemplateArguments,
                    span,
                    format!("`{}` takes {takes}", resource.name()),
                );
            }
        };
        self.require_complete(element.ty, span)?;
        let types = self.types();
        let fault = if !self.cx.model.is_storable(element.ty) {
            Some("a buffer or a texture holds only numbers")
        } else if has_texels && !self.is_texel(element.ty) {
            Some("a texel is a scalar or a vector of at most 16 bytes")
        } else if resource.holds_constants() && types.as_struct(element.ty).is_none() {
            Some("a constant buffer holds a struct")
        } else {
            None
        };
        if let Some(rule) = fault {
            let message = format!(
                "`{}` cannot hold `{}`",
                resource.name(),
                self.cx.model.type_name(element.ty)
            );
            return self
                .cx
                .fail(Diagnostic::error(Code::InvalidResourceType, span, message).note(rule));
        }
        let norm = element.norm.filter(|_| has_texels);
        Ok(self.ordered_resource(
            Resource {
                element: element.ty,
                norm,
                ..resource
            },
            self.cx.majorness_of(element),
        ))
    }

    fn is_texel(&self, ty: Ty) -> bool {
        let is_plain = ty.is_scalar() || ty.is_vector() || self.types().as_enum(ty).is_some();
        is_plain
            && self
                .types()
                .texel(ty)
                .is_some_and(|texel| u32::from(texel.lanes()) * texel.element().bytes() <= 16)
    }

    fn ordered_resource(
        &mut self,
        resource: Resource,
        (majorness, source): (Majorness, MajornessSource),
    ) -> Ty {
        let ty = self.cx.model.program.types.resource(Resource {
            majorness,
            ..resource
        });
        if self.types().innermost(resource.element).is_matrix() {
            self.cx.model.buffers.element_majorness.insert(ty, source);
        }
        ty
    }

    /// Applies `#pragma pack_matrix` to the elements of a buffer whose type has just been written,
    /// unless they have a keyword.
    pub(super) fn apply_pack_matrix_to_elements(&mut self, ty: Ty, pragma: Majorness) -> Ty {
        match (
            self.types().as_resource(ty),
            self.cx.model.buffers.element_majorness.get(&ty),
        ) {
            (Some(resource), Some(MajornessSource::Flag)) => {
                self.ordered_resource(resource, (pragma, MajornessSource::Pragma))
            }
            _ => ty,
        }
    }
}
