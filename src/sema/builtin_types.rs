//! The built-in templates: `vector`, `matrix` and the resources.

use smallvec::{SmallVec, smallvec};

use super::objects::ObjectTemplate;
use super::templates::Argument;
use super::type_syntax::Qualified;
use super::{Checked, Checker};
use crate::base::{Code, Diagnostic, Span};
use crate::syntax::ast::TemplateArg;
use crate::target::{Majorness, Target};
use crate::types::{
    Dimension, MajornessSource, Resource, ResourceKind, Scalar, Shape, Ty, TyKind, Types,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Generic {
    Vector,
    Matrix,
    Resource(Resource),
    Object(ObjectTemplate),
}

const FLOAT4: Ty = Ty::vector(Scalar::F32, 4);

impl Generic {
    /// The template that `ty` is an instance of, with all its arguments.
    pub fn of(types: &Types, ty: Ty) -> Option<(Generic, SmallVec<[Argument; 3]>)> {
        let of = |ty: Ty| Argument::Type(ty.into());
        let count = |count: u8| Argument::Value(count.into());
        match types.kind(ty) {
            TyKind::Object(object) => {
                let (template, args) = ObjectTemplate::of(object);
                Some((Generic::Object(template), args))
            }
            TyKind::Numeric(scalar, Shape::Vector(length)) => Some((
                Generic::Vector,
                smallvec![of(Ty::scalar(scalar)), count(length)],
            )),
            TyKind::Numeric(scalar, Shape::Matrix(rows, columns)) => Some((
                Generic::Matrix,
                smallvec![of(Ty::scalar(scalar)), count(rows), count(columns)],
            )),
            TyKind::Resource(resource) if resource.element != Ty::VOID => {
                let mut args = smallvec![Argument::Type(Qualified {
                    norm: resource.norm,
                    ..resource.element.into()
                })];
                if resource.dimension().is_some_and(Dimension::is_multisampled) {
                    args.push(count(resource.samples));
                }
                Some((Generic::Resource(Resource::named(&resource.name())?), args))
            }
            _ => None,
        }
    }

    /// What stands for each argument that is left out.
    pub fn defaults(self) -> Vec<Argument> {
        let of = |ty: Ty| Argument::Type(ty.into());
        match self {
            Generic::Vector => vec![of(Ty::FLOAT), Argument::Value(4)],
            Generic::Matrix => vec![of(Ty::FLOAT), Argument::Value(4), Argument::Value(4)],
            Generic::Resource(resource) => match resource.dimension() {
                Some(dimension) if dimension.is_multisampled() => {
                    vec![of(FLOAT4), Argument::Value(0)]
                }
                Some(_) => vec![of(FLOAT4)],
                None => Vec::new(),
            },
            Generic::Object(ObjectTemplate::RayQuery) => vec![Argument::Value(0); 2],
            Generic::Object(ObjectTemplate::Pointer) => vec![of(Ty::VOID), Argument::Value(0)],
            Generic::Object(_) => Vec::new(),
        }
    }

    pub fn name(self) -> String {
        match self {
            Generic::Vector => "vector".into(),
            Generic::Matrix => "matrix".into(),
            Generic::Resource(resource) => resource.name(),
            Generic::Object(template) => template.name().into(),
        }
    }
}

impl<'a> Checker<'a, '_> {
    pub(super) fn generic_type(
        &mut self,
        generic: Generic,
        written: &[TemplateArg<'a>],
        span: Span,
    ) -> Checked<Qualified> {
        let args: SmallVec<[Argument; 3]> = written
            .iter()
            .map(|&arg| self.template_argument(arg))
            .collect::<Checked<_>>()?;
        match generic {
            Generic::Object(template) => {
                self.object_type(template, &args, span).map(Qualified::from)
            }
            Generic::Vector => self.numeric_type(&args, 1, span),
            Generic::Matrix => self.numeric_type(&args, 2, span),
            Generic::Resource(resource) => self
                .resource_type(resource, &args, span)
                .map(Qualified::from),
        }
    }

    fn numeric_type(&mut self, args: &[Argument], rank: usize, span: Span) -> Checked<Qualified> {
        let usage = if rank == 1 {
            "`vector<T, N>`"
        } else {
            "`matrix<T, Rows, Columns>`"
        };
        let element = match args.first() {
            None => Ty::FLOAT.into(),
            Some(&Argument::Type(element)) if element.ty.is_scalar() && args.len() <= rank + 1 => {
                element
            }
            _ => {
                return self.error(
                    Code::TemplateArguments,
                    span,
                    format!("write {usage}, where `T` is a scalar type"),
                );
            }
        };
        let mut sizes = [4; 2];
        for (size, arg) in sizes.iter_mut().zip(args.iter().skip(1)) {
            *size = match *arg {
                Argument::Value(count @ 1..=4) => count as u8,
                _ => {
                    return self.error(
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
        Ok(Qualified {
            ty: Ty::numeric(element.ty.element(), shape),
            ..element
        })
    }

    /// Refuses the type `name` on any target but `only`.
    pub(super) fn require_target(&mut self, only: Target, name: &str, span: Span) -> Checked<()> {
        if only == self.options.target {
            return Ok(());
        }
        self.fail(only.alone_has(format_args!("`{name}`"), span))
    }

    fn resource_type(
        &mut self,
        mut resource: Resource,
        args: &[Argument],
        span: Span,
    ) -> Checked<Ty> {
        let is_subpass = matches!(
            resource.kind,
            ResourceKind::SubpassInput | ResourceKind::SubpassInputMs
        );
        let is_feedback = matches!(resource.kind, ResourceKind::Feedback(_));
        if is_subpass || resource.has_sampler {
            self.require_target(Target::Spirv, &resource.name(), span)?;
        } else if is_feedback {
            self.require_target(Target::Dxil, &resource.name(), span)?;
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
            [] if is_plain => return Ok(self.program.types.resource(resource)),
            [Argument::Value(kind @ 0..=1)] if is_feedback => {
                return Ok(self.program.types.resource(Resource {
                    samples: kind as u8,
                    ..resource
                }));
            }
            _ if is_feedback => {
                let message = "a feedback texture takes `SAMPLER_FEEDBACK_MIN_MIP` or `SAMPLER_FEEDBACK_MIP_REGION_USED`";
                return self.error(Code::TemplateArguments, span, message);
            }
            [] if has_texels => FLOAT4.into(),
            [Argument::Type(element)] if !is_plain => element,
            [Argument::Type(element), Argument::Value(samples @ 0..=128)] if is_multisampled => {
                resource.samples = samples as u8;
                element
            }
            _ => {
                let takes = if is_plain {
                    "no template arguments"
                } else {
                    "one template argument, the type of its elements"
                };
                return self.error(
                    Code::TemplateArguments,
                    span,
                    format!("`{}` takes {takes}", resource.name()),
                );
            }
        };
        self.require_complete(element.ty, span)?;
        let types = &self.program.types;
        let fault = if !self.is_storable(element.ty) {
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
                self.type_name(element.ty)
            );
            return self
                .fail(Diagnostic::error(Code::InvalidResourceType, span, message).note(rule));
        }
        let norm = element.norm.filter(|_| has_texels);
        Ok(self.ordered_resource(
            Resource {
                element: element.ty,
                norm,
                ..resource
            },
            self.majorness(element),
        ))
    }

    fn is_texel(&self, ty: Ty) -> bool {
        let is_plain = ty.is_scalar() || ty.is_vector() || self.program.types.as_enum(ty).is_some();
        is_plain
            && self
                .program
                .types
                .texel(ty)
                .is_some_and(|texel| u32::from(texel.lanes()) * texel.element().bytes() <= 16)
    }

    fn ordered_resource(
        &mut self,
        resource: Resource,
        (majorness, source): (Majorness, MajornessSource),
    ) -> Ty {
        let ty = self.program.types.resource(Resource {
            majorness,
            ..resource
        });
        if self.program.types.innermost(resource.element).is_matrix() {
            self.buffers.element_majorness.insert(ty, source);
        }
        ty
    }

    /// `#pragma pack_matrix` reaches the elements of a buffer whose type has just been written, unless they have a keyword.
    pub(super) fn with_packed_elements(&mut self, ty: Ty, pragma: Majorness) -> Ty {
        match (
            self.program.types.as_resource(ty),
            self.buffers.element_majorness.get(&ty),
        ) {
            (Some(resource), Some(MajornessSource::Flag)) => {
                self.ordered_resource(resource, (pragma, MajornessSource::Pragma))
            }
            _ => ty,
        }
    }
}
