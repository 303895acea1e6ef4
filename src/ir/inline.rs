//! Inline SPIR-V: instructions, decorations and capabilities that the source gives by number.

use rustc_hash::FxHashMap;

use super::{GlobalId, Value};
use crate::base::{Arena, Id};
use crate::types::StructId;

pub type InlineId = Id<InlineInstruction>;

/// It is empty unless the target is SPIR-V.
#[derive(Debug, Default)]
pub struct InlineSpirv {
    pub instructions: Arena<InlineInstruction>,
    /// `[[vk::ext_capability]]` and `[[vk::ext_extension]]` on what the entry points reach.
    pub capabilities: Vec<u32>,
    pub extensions: Vec<String>,
    /// Of varyings, resources, groupshared variables and [`super::GlobalKind::Inline`].
    pub on_globals: FxHashMap<GlobalId, Vec<Decoration>>,
    pub on_fields: FxHashMap<(StructId, u32), Vec<Decoration>>,
}

/// A function with `[[vk::ext_instruction]]`. See [`super::Op::Inline`].
#[derive(Clone, Debug)]
pub struct InlineInstruction {
    pub opcode: u32,
    /// The extended instruction set, such as `GLSL.std.450`.
    pub set: Option<String>,
    /// For each operand, whether it is a constant that is written as a literal and not as an id.
    pub literals: Vec<bool>,
    /// Of the result.
    pub decorations: Vec<Decoration>,
}

#[derive(Clone, Debug)]
pub struct Decoration {
    pub number: u32,
    pub operands: DecorationOperands,
}

#[derive(Clone, Debug)]
pub enum DecorationOperands {
    Literals(Vec<u32>),
    /// Constants, for `OpDecorateId`.
    Ids(Vec<Value>),
    Strings(Vec<String>),
}
