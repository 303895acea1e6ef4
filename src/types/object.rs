//! The built-in template types that are not resources: geometry streams, tessellation patches, ray
//! queries, hit objects, buffer pointers, and inline SPIR-V types.

use super::{NodeObject, Scalar, Ty};
use crate::base::{Code, Diagnostic, Span};

/// A built-in template type that exists only in the checker. The IR uses a plain type in its place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Object {
    /// `PointStream<T>`, `LineStream<T>` or `TriangleStream<T>`, with its vertex type. The IR holds
    /// the stream's number in a `uint`.
    Stream(Topology, Ty),
    /// `InputPatch<T, N>` or `OutputPatch<T, N>`. The IR holds an array of the control points.
    Patch {
        is_output: bool,
        /// The type of one control point.
        point: Ty,
        /// The number of control points.
        count: u32,
    },
    /// `RayQuery<ray_flags, query_flags>`. The IR holds a `uint`.
    RayQuery(u32, u32),
    /// `dx::HitObject`, which alone is no template. The IR holds a [`Scalar::HitObject`].
    Hit,
    /// `vk::BufferPointer<T, alignment>`. An alignment of 0 stands for the alignment of `T`. The IR
    /// holds a [`Scalar::Address`].
    Pointer(Ty, u32),
    /// An input, an output or the records of a work graph's node, with the type of a record, which
    /// is `void` for an empty object. Unlike the other objects, it keeps its type in the IR.
    Node(NodeObject, Ty),
}

/// A kind of primitive, such as a geometry shader's stream emits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Topology {
    Point,
    Line,
    Triangle,
}

impl Topology {
    pub const ALL: [Topology; 3] = [Topology::Point, Topology::Line, Topology::Triangle];

    /// The name of the stream type that emits these primitives.
    pub fn stream_name(self) -> &'static str {
        match self {
            Topology::Point => "PointStream",
            Topology::Line => "LineStream",
            Topology::Triangle => "TriangleStream",
        }
    }

    /// The number of vertices in one primitive.
    pub fn corners(self) -> u16 {
        match self {
            Topology::Point => 1,
            Topology::Line => 2,
            Topology::Triangle => 3,
        }
    }
}

/// A type that the source defines by giving a SPIR-V instruction: `vk::SpirvType`,
/// `vk::SpirvOpaqueType` or `vk::ext_type`. A `vk::ext_result_id` is one too.
///
/// A value of such a type can only be copied, or passed to an inline SPIR-V instruction.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct SpirvType {
    /// The N of `vk::ext_type<N>`, which stands for a type that is defined apart from its uses.
    pub number: Option<u32>,
    /// The T of `vk::ext_result_id<T>`, which has no instruction of its own and is a T in SPIR-V.
    pub result_of: Option<Ty>,
    /// The opcode of the instruction that declares the type.
    pub opcode: u32,
    /// The type's size and alignment in a buffer, in bytes. An opaque type has neither.
    pub extent: Option<(u32, u32)>,
    /// The operands of the instruction that declares the type.
    pub operands: Vec<SpirvOperand>,
}

impl SpirvType {
    /// The error for a use of `vk::ext_type<number>` when that type has no definition.
    pub fn undefined(number: u32, span: Span) -> Diagnostic {
        let message = format!("`vk::ext_type<{number}>` has no definition");
        let help =
            format!("call a function that has `[[vk::ext_type_def({number}, opcode)]]` first");
        Diagnostic::error(Code::IncompleteType, span, message).help(help)
    }
}

/// An operand of the instruction that declares a [`SpirvType`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SpirvOperand {
    /// The id of this type.
    Type(Ty),
    /// The id of a constant that has this type and these bits.
    Constant(Scalar, u64),
    /// A literal that has this type and these bits, written into the instruction itself.
    Literal(Scalar, u64),
}
