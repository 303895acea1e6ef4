//! The built-in templates that are not resources, and SPIR-V's own types.

use super::{Scalar, Ty};
use crate::base::{Code, Diagnostic, Span};

/// Only in the checker. Each says what the IR has in its place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Object {
    /// `TriangleStream<T>` and its kin: the stream's number, as a `uint`.
    Stream(Topology, Ty),
    /// `InputPatch<T, N>` or `OutputPatch<T, N>`: an array.
    Patch {
        is_output: bool,
        point: Ty,
        count: u32,
    },
    /// `RayQuery<flags>`: a `uint`.
    RayQuery(u32),
    /// `vk::BufferPointer<T, alignment>`: a [`Scalar::Address`]. An alignment of 0 is the type's own.
    Pointer(Ty, u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Topology {
    Point,
    Line,
    Triangle,
}

impl Topology {
    pub const ALL: [Topology; 3] = [Topology::Point, Topology::Line, Topology::Triangle];

    pub fn stream_name(self) -> &'static str {
        ["PointStream", "LineStream", "TriangleStream"][self as usize]
    }

    pub fn corners(self) -> u8 {
        self as u8 + 1
    }
}

/// `vk::SpirvType` or `vk::SpirvOpaqueType`. Its values are only moved, and given to inline instructions.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct SpirvType {
    /// The N of `vk::ext_type<N>`, which stands for a type that is defined apart from its uses.
    pub number: Option<u32>,
    pub opcode: u32,
    /// The size and the alignment in a buffer. An opaque type has none.
    pub extent: Option<(u32, u32)>,
    pub operands: Vec<SpirvOperand>,
}

impl SpirvType {
    /// The error for a use of a `vk::ext_type<N>` that has no definition.
    pub fn undefined(number: u32, span: Span) -> Diagnostic {
        Diagnostic::error(
            Code::IncompleteType,
            span,
            format!("`vk::ext_type<{number}>` has no definition"),
        )
        .help(format!(
            "call a function that has `[[vk::ext_type_def({number}, opcode)]]` first"
        ))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SpirvOperand {
    Type(Ty),
    /// The id of a constant with these bits.
    Constant(Scalar, u64),
    Literal(Scalar, u64),
}
