//! Debug marks: records of which source position and variable the code at some point belongs to.
//!
//! A mark is not an instruction, and takes no id. The writer keeps the marks in a list beside the
//! code, and [`crate::spirv::annotate`] turns them into debug instructions once dead code has gone.

use rspirv::spirv::Word;

use crate::base::Span;
use crate::ir::{Loc, NameId};

/// Stands before the SPIR-V instructions that one IR instruction was translated to.
pub struct DebugMark {
    /// The span of the IR function that is being translated.
    pub function: Span,
    /// Where the IR instruction came from. For an update, it is the variable's declaration.
    pub loc: Loc,
    /// Set if the IR instruction is a `DebugValue`.
    pub update: Option<VariableUpdate>,
}

/// Says what a source variable, or a part of one, holds from the mark onwards.
pub struct VariableUpdate {
    pub name: NameId,
    /// The constant indices that lead to the part. It is empty for the whole variable.
    pub path: Vec<u32>,
    pub subject: DebugSubject,
    /// The id of the subject.
    pub id: Word,
}

/// What a debugger is pointed at to find the contents of a source variable.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum DebugSubject {
    /// An SSA value.
    Value,
    /// An `OpUndef`, because the variable has no value yet or its value was optimized away.
    Undefined,
    /// An `OpVariable` or another pointer, because the source variable stayed in memory.
    Memory,
}

/// A mark with its position in the finished module.
pub struct PlacedMark {
    /// The offset of the next instruction, in words from the start of the first function.
    pub offset: usize,
    pub mark: DebugMark,
}
