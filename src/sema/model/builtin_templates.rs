//! The built-in templates: `vector`, `matrix`, the resources, and the objects such as `RayQuery`.
//!
//! No source declares these templates, and their instances are ordinary entries in the table of
//! types. But deduction must treat them like declared ones, so that `float3` matches
//! `vector<T, N>`. This file gives what that needs: the template and the arguments of a built-in
//! type, and the default arguments. `sema::type_resolution` goes the other way, and makes a type
//! from a template and its arguments.

use smallvec::{SmallVec, smallvec};

use super::object_templates::ObjectTemplate;
use super::qualified_type::QualifiedType;
use super::templates::TemplateArgument::{self, Type, Value};
use crate::types::{Dimension, Resource, Scalar, Shape, Ty, TyKind, Types};

/// The texel type of a texture or a typed buffer that is written without a template argument.
pub const DEFAULT_TEXEL: Ty = Ty::vector(Scalar::F32, 4);

/// The arguments of an instance of a built-in template. `matrix` has the most.
pub type BuiltinArguments = SmallVec<[TemplateArgument; 3]>;

/// A built-in name that gives a type from template arguments. Many have defaults for all of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BuiltinTemplate {
    /// `vector<T, length>`.
    Vector,
    /// `matrix<T, rows, columns>`.
    Matrix,
    /// A buffer, a texture or a sampler. The resource's element type is not set yet.
    Resource(Resource),
    /// A template that gives neither a number nor a resource.
    Object(ObjectTemplate),
}

impl BuiltinTemplate {
    /// Returns the built-in template that `ty` is an instance of, with all its arguments. For
    /// `float3` they are `vector` and `<float, 3>`.
    pub fn of(types: &Types, ty: Ty) -> Option<(BuiltinTemplate, BuiltinArguments)> {
        match types.kind(ty) {
            TyKind::Numeric(scalar, Shape::Vector(length)) => {
                let element = Type(Ty::scalar(scalar).into());
                let args = smallvec![element, Value(length.into())];
                Some((BuiltinTemplate::Vector, args))
            }
            TyKind::Numeric(scalar, Shape::Matrix(rows, columns)) => {
                let element = Type(Ty::scalar(scalar).into());
                let args = smallvec![element, Value(rows.into()), Value(columns.into())];
                Some((BuiltinTemplate::Matrix, args))
            }
            // Samplers and byte-address buffers have no element, and so no arguments.
            TyKind::Resource(resource) if resource.element != Ty::VOID => {
                let template = Resource::named(&resource.name())?;
                let args = resource_arguments(resource);
                Some((BuiltinTemplate::Resource(template), args))
            }
            TyKind::Object(object) => {
                let (template, args) = ObjectTemplate::of(object)?;
                Some((BuiltinTemplate::Object(template), args))
            }
            _ => None,
        }
    }

    /// Returns the default argument of each parameter, or nothing if the template has no defaults.
    pub fn defaults(self) -> Vec<TemplateArgument> {
        let float = Type(Ty::FLOAT.into());
        let texel = Type(DEFAULT_TEXEL.into());
        match self {
            BuiltinTemplate::Vector => vec![float, Value(4)],
            BuiltinTemplate::Matrix => vec![float, Value(4), Value(4)],
            BuiltinTemplate::Resource(resource) => match resource.dimension() {
                // A sample count of 0 is an unspecified one.
                Some(dimension) if dimension.is_multisampled() => vec![texel, Value(0)],
                Some(_) => vec![texel],
                None => Vec::new(),
            },
            // The ray flags, and the flags of the query itself.
            BuiltinTemplate::Object(ObjectTemplate::RayQuery) => vec![Value(0), Value(0)],
            // The pointee, and the alignment. An alignment of 0 is the pointee's own.
            BuiltinTemplate::Object(ObjectTemplate::Pointer) => {
                vec![Type(Ty::VOID.into()), Value(0)]
            }
            BuiltinTemplate::Object(_) => Vec::new(),
        }
    }

    /// Returns the template's name as the source writes it, without arguments.
    pub fn name(self) -> String {
        match self {
            BuiltinTemplate::Vector => "vector".into(),
            BuiltinTemplate::Matrix => "matrix".into(),
            BuiltinTemplate::Resource(resource) => resource.name(),
            BuiltinTemplate::Object(template) => template.name().into(),
        }
    }
}

/// Returns the template arguments of a resource: its element with any `snorm` or `unorm`, and then
/// the sample count of a multisampled texture.
fn resource_arguments(resource: Resource) -> BuiltinArguments {
    let element = QualifiedType {
        norm: resource.norm,
        ..resource.element.into()
    };
    let mut args = smallvec![Type(element)];
    if resource.dimension().is_some_and(Dimension::is_multisampled) {
        args.push(Value(resource.samples.into()));
    }
    args
}
