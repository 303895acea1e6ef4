//! The table of the built-in templates that give neither numbers nor resources: streams, patches,
//! ray queries, buffer pointers, and the types of inline SPIR-V.

use smallvec::smallvec;

use super::builtin_templates::BuiltinArguments;
use super::templates::TemplateArgument::{Type, Value};
use crate::types::{NodeObject, Object, Topology};

/// A built-in template that gives neither a number nor a resource. [`TEMPLATES`] has their names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ObjectTemplate {
    /// The output of a geometry shader, such as `TriangleStream<T>`.
    Stream(Topology),
    /// The control points that a tessellation shader reads: `InputPatch` or `OutputPatch`.
    Patch { is_output: bool },
    /// `RayQuery<flags>`, for inline ray tracing.
    RayQuery,
    /// `vk::BufferPointer<T, alignment>`.
    Pointer,
    /// A type that one SPIR-V instruction declares. An opaque one has no size.
    SpirvType { is_opaque: bool },
    /// `vk::ext_type<N>`, a SPIR-V type that an attribute elsewhere defines under the number `N`.
    NumberedType,
    /// `vk::ext_result_id<T>`, a `T` that only inline SPIR-V can make or use.
    ResultId,
    /// A constant among the operands of a `vk::SpirvType`.
    IntegralConstant,
    /// One of the types of work graphs. Those have a table of their own, and no row here.
    Node(NodeObject),
    /// A literal number among the operands of a `vk::SpirvType`.
    Literal,
}

impl ObjectTemplate {
    /// Returns the template with this name, which includes any `vk::`.
    pub fn named(name: &str) -> Option<ObjectTemplate> {
        if let Some(object) = NodeObject::named(name) {
            return Some(Self::Node(object));
        }
        let row = TEMPLATES.iter().find(|row| row.name == name)?;
        Some(row.template)
    }

    /// Returns the name of every template, with any `vk::`.
    pub fn names() -> impl Iterator<Item = &'static str> {
        let node_objects = NodeObject::all().map(NodeObject::name);
        TEMPLATES.iter().map(|row| row.name).chain(node_objects)
    }

    /// Returns the template's name, with any `vk::`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Node(object) => object.name(),
            _ => self.row().name,
        }
    }

    /// Returns the arguments that the template takes, in words for a diagnostic.
    pub fn expected_arguments(self) -> &'static str {
        match self {
            Self::Node(object) if object.is_empty() => "no template arguments",
            Self::Node(_) => "a struct of numbers that is not empty",
            _ => self.row().expected_arguments,
        }
    }

    /// Returns the template that `object` is an instance of, with all its arguments, if there is
    /// one.
    pub fn of(object: Object) -> Option<(ObjectTemplate, BuiltinArguments)> {
        let instance = match object {
            Object::Stream(topology, vertex) => {
                let args = smallvec![Type(vertex.into())];
                (Self::Stream(topology), args)
            }
            Object::Patch {
                is_output,
                point,
                count,
            } => {
                let args = smallvec![Type(point.into()), Value(count.into())];
                (Self::Patch { is_output }, args)
            }
            Object::RayQuery(ray_flags, query_flags) => {
                let args = smallvec![Value(ray_flags.into()), Value(query_flags.into())];
                (Self::RayQuery, args)
            }
            Object::Hit => return None,
            Object::Node(object, _) if object.is_empty() => (Self::Node(object), smallvec![]),
            Object::Node(object, record) => (Self::Node(object), smallvec![Type(record.into())]),
            Object::Pointer(pointee, alignment) => {
                let args = smallvec![Type(pointee.into()), Value(alignment.into())];
                (Self::Pointer, args)
            }
        };
        Some(instance)
    }

    fn row(self) -> &'static ObjectTemplateRow {
        TEMPLATES
            .iter()
            .find(|row| row.template == self)
            .expect("every template has a row")
    }
}

/// One row of [`TEMPLATES`].
struct ObjectTemplateRow {
    name: &'static str,
    template: ObjectTemplate,
    /// The arguments that the template takes, in words for a diagnostic.
    expected_arguments: &'static str,
}

const fn row(
    name: &'static str,
    template: ObjectTemplate,
    expected_arguments: &'static str,
) -> ObjectTemplateRow {
    ObjectTemplateRow {
        name,
        template,
        expected_arguments,
    }
}

/// The columns are the name, the template, and the arguments that it takes.
#[rustfmt::skip]
const TEMPLATES: &[ObjectTemplateRow] = &{
    use ObjectTemplate::*;
    const STREAM: &str = "a type of numbers";
    const PATCH: &str = "a type of numbers, and a count from 1 to 32";
    [
        row("PointStream",           Stream(Topology::Point),        STREAM),
        row("LineStream",            Stream(Topology::Line),         STREAM),
        row("TriangleStream",        Stream(Topology::Triangle),     STREAM),
        row("InputPatch",            Patch { is_output: false },     PATCH),
        row("OutputPatch",           Patch { is_output: true },      PATCH),
        row("RayQuery",              RayQuery,                       "the ray flags, and then at most the flags of the query"),
        row("vk::BufferPointer",     Pointer,                        "a type, and then at most an alignment that is a power of two"),
        row("vk::SpirvType",         SpirvType { is_opaque: false }, "an opcode, a size, an alignment, and then types"),
        row("vk::SpirvOpaqueType",   SpirvType { is_opaque: true },  "an opcode, and then types"),
        row("vk::ext_type",          NumberedType,                   "the number that a `[[vk::ext_type_def]]` gives"),
        row("vk::ext_result_id",     ResultId,                       "a type that holds no resource"),
        row("vk::integral_constant", IntegralConstant,               "an integer type and a value"),
        row("vk::Literal",           Literal,                        "a `vk::integral_constant`"),
    ]
};
