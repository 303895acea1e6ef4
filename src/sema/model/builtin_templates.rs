//! The built-in templates: `vector`, `matrix`, the resources, and the objects such as `RayQuery`.

use smallvec::{SmallVec, smallvec};

use super::object_templates::ObjectTemplate;
use super::qualified_type::QualifiedType;
use super::templates::TemplateArgument;
use crate::types::{Dimension, Resource, Scalar, Shape, Ty, TyKind, Types};

/// A built-in name that gives a type from template arguments, which may all be left out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BuiltinTemplate {
    Vector,
    Matrix,
    /// A buffer, a texture or a sampler, whose element type is not set yet.
    Resource(Resource),
    Object(ObjectTemplate),
}

impl BuiltinTemplate {
    /// The template that `ty` is an instance of, with all its arguments.
    pub fn of(types: &Types, ty: Ty) -> Option<(BuiltinTemplate, SmallVec<[TemplateArgument; 3]>)> {
        let of = |ty: Ty| TemplateArgument::Type(ty.into());
        let count = |count: u8| TemplateArgument::Value(count.into());
        match types.kind(ty) {
            TyKind::Object(object) => {
                let (template, args) = ObjectTemplate::of(object);
                Some((BuiltinTemplate::Object(template), args))
            }
            TyKind::Numeric(scalar, Shape::Vector(length)) => Some((
                BuiltinTemplate::Vector,
                smallvec![of(Ty::scalar(scalar)), count(length)],
            )),
            TyKind::Numeric(scalar, Shape::Matrix(rows, columns)) => Some((
                BuiltinTemplate::Matrix,
                smallvec![of(Ty::scalar(scalar)), count(rows), count(columns)],
            )),
            TyKind::Resource(resource) if resource.element != Ty::VOID => {
                let mut args = smallvec![TemplateArgument::Type(QualifiedType {
                    norm: resource.norm,
                    ..resource.element.into()
                })];
                if resource.dimension().is_some_and(Dimension::is_multisampled) {
                    args.push(count(resource.samples));
                }
                Some((
                    BuiltinTemplate::Resource(Resource::named(&resource.name())?),
                    args,
                ))
            }
            _ => None,
        }
    }

    /// What stands for each argument that is left out.
    pub fn defaults(self) -> Vec<TemplateArgument> {
        let of = |ty: Ty| TemplateArgument::Type(ty.into());
        match self {
            BuiltinTemplate::Vector => vec![of(Ty::FLOAT), TemplateArgument::Value(4)],
            BuiltinTemplate::Matrix => vec![
                of(Ty::FLOAT),
                TemplateArgument::Value(4),
                TemplateArgument::Value(4),
            ],
            BuiltinTemplate::Resource(resource) => match resource.dimension() {
                Some(dimension) if dimension.is_multisampled() => {
                    vec![of(DEFAULT_TEXEL), TemplateArgument::Value(0)]
                }
                Some(_) => vec![of(DEFAULT_TEXEL)],
                None => Vec::new(),
            },
            BuiltinTemplate::Object(ObjectTemplate::RayQuery) => {
                vec![TemplateArgument::Value(0); 2]
            }
            BuiltinTemplate::Object(ObjectTemplate::Pointer) => {
                vec![of(Ty::VOID), TemplateArgument::Value(0)]
            }
            BuiltinTemplate::Object(_) => Vec::new(),
        }
    }

    pub fn name(self) -> String {
        match self {
            BuiltinTemplate::Vector => "vector".into(),
            BuiltinTemplate::Matrix => "matrix".into(),
            BuiltinTemplate::Resource(resource) => resource.name(),
            BuiltinTemplate::Object(template) => template.name().into(),
        }
    }
}

/// The texel of a texture or a typed buffer that is written without a template argument.
pub const DEFAULT_TEXEL: Ty = Ty::vector(Scalar::F32, 4);
