//! Inline SPIR-V: the instructions, decorations and capabilities that the source gives by number.
//!
//! ```text
//! [[vk::ext_instruction(13, "GLSL.std.450")]] float my_sin(float x);
//! ```
//!
//! The compiler does not know what they mean. It carries them to the SPIR-V back end, which writes
//! them as they are.

use rustc_hash::FxHashMap;

use super::{Binding, GlobalId, NameId, Value};
use crate::base::{Arena, Id};
use crate::types::{StructId, Ty};

pub type InlineId = Id<InlineInstruction>;

/// All of a module's inline SPIR-V. It is empty unless the target is SPIR-V.
#[derive(Debug, Default)]
pub struct InlineSpirv {
    /// The instructions that [`super::Op::Inline`] refers to.
    pub instructions: Arena<InlineInstruction>,
    /// The instruction that all uses of [`super::Op::InlineMath`] with the same set, opcode and
    /// number of operands share, so that the passes see them as equal.
    pub math_instructions: FxHashMap<(Option<String>, u32, usize), InlineId>,
    /// The `[[vk::ext_capability]]` of each declaration that an entry point reaches.
    pub capabilities: Vec<u32>,
    /// The `[[vk::ext_extension]]` of each declaration that an entry point reaches.
    pub extensions: Vec<String>,
    /// The decorations on varyings, resources, groupshared variables and
    /// [`super::GlobalKind::Inline`] variables.
    pub on_globals: FxHashMap<GlobalId, Vec<Decoration>>,
    /// The [`super::GlobalKind::Inline`] variables that take a binding, in the order of their ids.
    pub bindings: Vec<(GlobalId, Binding)>,
    /// The decorations on local variables, keyed by the name in their [`super::Op::Var`]. They go
    /// with a variable that is promoted to SSA values.
    pub on_locals: FxHashMap<NameId, Vec<Decoration>>,
    /// The number of the built-in variable that a global stands for.
    pub builtins: FxHashMap<GlobalId, u32>,
    /// The decorations on fields, keyed by the struct and the field's index.
    pub on_fields: FxHashMap<(StructId, u32), Vec<Decoration>>,
}

/// The instruction for which a function with `[[vk::ext_instruction]]` stands.
#[derive(Clone, Debug)]
pub struct InlineInstruction {
    /// SPIR-V's opcode, or the instruction's number in `set` if there is a set.
    pub opcode: u32,
    /// The extended instruction set, such as `GLSL.std.450`.
    pub set: Option<String>,
    /// How each of the op's arguments is written.
    pub operands: Vec<InlineOperand>,
    /// If the instruction gives a pointer, which the op turns into a device address, the type that
    /// it points at.
    pub result_pointee: Option<Ty>,
    /// The decorations on the instruction's result.
    pub decorations: Vec<Decoration>,
}

/// How an argument of [`super::Op::Inline`] becomes an operand of the SPIR-V instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InlineOperand {
    /// The id of a value or of a resource's descriptor. A reference gives a pointer.
    Id,
    /// A constant, which is written in place.
    Literal,
    /// An undefined value, which gives the id of its type.
    Type,
    /// A resource, which gives a pointer to its descriptor.
    DescriptorPointer,
    /// A ray query, which gives a pointer to its variable.
    RayQuery,
    /// A device address, which gives a pointer to this type.
    Address(Ty),
}

/// A decoration from `[[vk::ext_decorate]]` or one of its variants.
#[derive(Clone, Debug)]
pub struct Decoration {
    /// The decoration's number in the SPIR-V specification.
    pub number: u32,
    pub operands: DecorationOperands,
}

/// A decoration's operands, whose kind decides which instruction applies the decoration.
#[derive(Clone, Debug)]
pub enum DecorationOperands {
    /// Numbers, for `OpDecorate`.
    Literals(Vec<u32>),
    /// Constants, or the globals of specialization constants, for `OpDecorateId`.
    Ids(Vec<Value>),
    /// Strings, for `OpDecorateString`.
    Strings(Vec<String>),
}
