//! The built-in templates that are neither numbers nor resources: streams, patches, ray queries,
//! buffer pointers, and the types of inline SPIR-V.

use smallvec::{SmallVec, smallvec};

use super::templates::TemplateArgument;
use crate::types::{Object, Topology, Ty};

/// A built-in template that gives neither a number nor a resource. [`TEMPLATES`] has their names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ObjectTemplate {
    /// The output of a geometry shader.
    Stream(Topology),
    /// The control points that a tessellation shader reads.
    Patch {
        is_output: bool,
    },
    RayQuery,
    /// `vk::BufferPointer`.
    Pointer,
    /// A type that one SPIR-V instruction declares. An opaque one has no size.
    SpirvType {
        is_opaque: bool,
    },
    /// `vk::ext_type<N>`.
    NumberedType,
    /// A constant among the operands of a `vk::SpirvType`.
    IntegralConstant,
    /// A literal number among the operands of a `vk::SpirvType`.
    Literal,
}

impl ObjectTemplate {
    /// Returns the template with this name, which includes any `vk::`.
    pub fn named(name: &str) -> Option<ObjectTemplate> {
        TEMPLATES.iter().find(|row| row.0 == name).map(|row| row.1)
    }

    pub fn name(self) -> &'static str {
        self.row().0
    }

    /// Returns the arguments that the template takes, in words for a diagnostic.
    pub fn expected_arguments(self) -> &'static str {
        self.row().2
    }

    fn row(self) -> &'static (&'static str, ObjectTemplate, &'static str) {
        TEMPLATES
            .iter()
            .find(|row| row.1 == self)
            .expect("every template has a row")
    }

    /// The template that `object` is an instance of, with all its arguments.
    pub fn of(object: Object) -> (ObjectTemplate, SmallVec<[TemplateArgument; 3]>) {
        let (of, number) = (
            |ty: Ty| TemplateArgument::Type(ty.into()),
            |number: u32| TemplateArgument::Value(number.into()),
        );
        match object {
            Object::Stream(topology, vertex) => (Self::Stream(topology), smallvec![of(vertex)]),
            Object::Patch {
                is_output,
                point,
                count,
            } => (
                Self::Patch { is_output },
                smallvec![of(point), number(count)],
            ),
            Object::RayQuery(flags) => (Self::RayQuery, smallvec![number(flags), number(0)]),
            Object::Pointer(pointee, alignment) => {
                (Self::Pointer, smallvec![of(pointee), number(alignment)])
            }
        }
    }
}

/// Each template's name, and the arguments that it takes.
const TEMPLATES: [(&str, ObjectTemplate, &str); 12] = {
    use ObjectTemplate::*;
    const PATCH: &str = "a type of numbers, and a count from 1 to 32";
    [
        ("PointStream", Stream(Topology::Point), "a type of numbers"),
        ("LineStream", Stream(Topology::Line), "a type of numbers"),
        (
            "TriangleStream",
            Stream(Topology::Triangle),
            "a type of numbers",
        ),
        ("InputPatch", Patch { is_output: false }, PATCH),
        ("OutputPatch", Patch { is_output: true }, PATCH),
        (
            "RayQuery",
            RayQuery,
            "the ray flags, and then at most `RAYQUERY_FLAG_NONE`",
        ),
        (
            "vk::BufferPointer",
            Pointer,
            "a type, and then at most an alignment that is a power of two",
        ),
        (
            "vk::SpirvType",
            SpirvType { is_opaque: false },
            "an opcode, a size, an alignment, and then types",
        ),
        (
            "vk::SpirvOpaqueType",
            SpirvType { is_opaque: true },
            "an opcode, and then types",
        ),
        (
            "vk::ext_type",
            NumberedType,
            "the number that a `[[vk::ext_type_def]]` gives",
        ),
        (
            "vk::integral_constant",
            IntegralConstant,
            "an integer type and a value",
        ),
        ("vk::Literal", Literal, "a `vk::integral_constant`"),
    ]
};
