//! The [`Writer`], which collects the instructions of a module, section by section.
//!
//! It gives its callers three conveniences:
//!
//! - **Interning.** Asking twice for the same type or constant gives the same id. So does asking
//!   twice in one block for the same pure instruction.
//! - **Dead code removal.** An instruction whose result nothing uses is dropped, so a caller may
//!   write one before it knows that it is needed. An instruction that has both a result and a side
//!   effect must therefore be passed to [`Writer::keep`].
//! - **Deferred errors.** Exceeding one of SPIR-V's limits does not fail at once, so writing an
//!   instruction returns no `Result`. [`Writer::check_limits`] reports the first such error.
//!
//! This file has the ids, the limits and the interning. The files beside it add the declarations
//! outside functions, the bodies of functions, and the final assembly.

mod declarations;
mod finish;
mod functions;

use indexmap::IndexSet;
use rspirv::dr::Instruction;
use rspirv::grammar::{self, INSTRUCTION_TABLE};
use rspirv::spirv::{Capability, Decoration, Op, StorageClass, Word};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::debug_marks::{DebugMark, PlacedMark};
use super::features::Features;
use super::instruction::{Id, Literal, Operand, operand_ids};
use super::origin::IdOrigin;
use crate::base::limits::{self, Limit};
use crate::base::{Diagnostic, Result, Span};
use crate::target::ShaderModel;

pub use finish::SpirvModule;
pub use functions::{InstructionPosition, UsedVariable};

/// Stands for "no id". SPIR-V's ids start at 1.
const NO_ID: Word = 0;

/// The words of an instruction that may come before its operands: opcode, result type and result.
const WORDS_BEFORE_OPERANDS: usize = 3;

/// A module that is being written.
#[derive(Default)]
pub struct Writer {
    /// The source of the code that is being written. Diagnostics point here.
    pub span: Span,
    /// While this is set, float arithmetic is decorated with `NoContraction`.
    pub precise: bool,
    pub features: Features,

    /// What is known of each id, indexed by the id.
    ids: Vec<IdInfo>,
    /// The result of each interned instruction. [`Writer::intern`] describes the key.
    interned: FxHashMap<SmallVec<[Word; 8]>, Word>,
    /// The decorations without operands that have been written, so that none is written twice.
    decorated: FxHashSet<(Word, Decoration)>,
    /// A cache, because rspirv finds an opcode's grammar by a linear search.
    grammar: FxHashMap<Op, &'static grammar::Instruction<'static>>,
    /// The first error that no caller could return.
    deferred_error: Option<Box<Diagnostic>>,
    /// The value of `-fspv-max-id`.
    max_id: Option<u32>,
    /// The N of shader model 6.N, for `OpSource`.
    shader_model: u8,

    // The sections of the module, in their order.
    /// The name and the id of each extended instruction set.
    imports: Vec<(String, Word)>,
    entry_points: Vec<Instruction>,
    execution_modes: IndexSet<Instruction, FxBuildHasher>,
    strings: Vec<Instruction>,
    names: Vec<Instruction>,
    decorations: Vec<Instruction>,
    /// Types, constants, and variables outside functions.
    globals: Vec<Instruction>,
    /// The finished functions, already encoded.
    functions: Vec<Word>,

    /// The debug marks of the finished functions, in order.
    debug_marks: Vec<PlacedMark>,
    function: OpenFunction,
}

/// What is known of an id.
#[derive(Clone, Default)]
struct IdInfo {
    /// The id of its type, or [`NO_ID`].
    ty: Word,
    origin: IdOrigin,
    /// Whether its definition must stay in the module.
    is_used: bool,
    /// Whether it is a type, a constant or a variable outside functions.
    is_global: bool,
    /// The storage class, if the id is a variable outside functions.
    global_class: Option<StorageClass>,
}

/// The function that is being written.
#[derive(Default)]
struct OpenFunction {
    /// Its instructions from `OpFunction` on, except for its variables.
    body: Vec<Instruction>,
    /// Its `OpVariable`s, which SPIR-V wants at the start of the first block.
    variables: Vec<Instruction>,
    /// The global variables that count as used by it, although no instruction may name them.
    kept_globals: Vec<Word>,
    /// Each debug mark, with the index in `body` of the instruction that follows the mark.
    debug_marks: Vec<(usize, DebugMark)>,
    /// The label of the block that instructions go into. There is none after a terminator.
    block: Option<Word>,
}

/// The limit on a module's ids, given the value of `-fspv-max-id`.
pub fn id_limit(max_id: Option<u32>) -> Limit {
    match max_id {
        Some(most) => Limit {
            most: most.into(),
            ..limits::SPIRV_IDS
        },
        None => limits::SPIRV_IDS,
    }
}

impl Writer {
    pub fn new(shader_model: ShaderModel, max_id: Option<u32>) -> Writer {
        let mut writer = Writer {
            shader_model: shader_model.0,
            max_id,
            ..Writer::default()
        };
        // There is room for a small shader from the start, which spares many small copies.
        writer.ids.reserve(256);
        writer.interned.reserve(100);
        writer.grammar.reserve(50);
        writer.names.reserve(32);
        writer.decorations.reserve(32);
        writer.globals.reserve(64);
        writer.function.body.reserve(128);

        // The first element belongs to `NO_ID`.
        writer.ids.push(IdInfo::default());
        writer.need_capability(Capability::Shader);
        writer
    }

    pub fn new_id(&mut self) -> Word {
        let id = self.next_id();
        self.ids.push(IdInfo::default());
        id
    }

    /// The id that [`Writer::new_id`] gives next. Every existing id is lower.
    pub fn next_id(&self) -> Word {
        self.ids.len() as Word
    }

    pub fn type_of(&self, id: Word) -> Word {
        self.ids[id as usize].ty
    }

    /// Whether an id is a type, a constant or a variable that is defined outside functions.
    pub fn is_global(&self, id: Word) -> bool {
        self.ids[id as usize].is_global
    }

    pub fn origin(&self, id: Word) -> &IdOrigin {
        &self.ids[id as usize].origin
    }

    pub fn set_origin(&mut self, id: Word, origin: IdOrigin) {
        self.ids[id as usize].origin = origin;
    }

    /// Keeps a definition in the module even if no later instruction uses it. A global variable
    /// then counts as used by the open function.
    pub fn keep(&mut self, id: Word) {
        let info = &mut self.ids[id as usize];
        info.is_used = true;
        if info.global_class.is_some() {
            self.function.kept_globals.push(id);
        }
    }

    pub fn need_capability(&mut self, capability: Capability) {
        self.features.need_capability(capability, self.span);
    }

    pub fn need_extension(&mut self, name: &'static str) {
        self.features.need_extension(name, self.span);
    }

    /// Returns whether `count` is within the limit, and defers an error if it is not.
    pub fn enforce_limit(&mut self, limit: Limit, count: usize) -> bool {
        let is_allowed = limit.allows(count as u64);
        if !is_allowed && self.deferred_error.is_none() {
            self.defer_error(limit.exceeded(self.span));
        }
        is_allowed
    }

    /// Returns whether `count` more ids are within the limit, and defers an error if they are not.
    pub fn has_room_for_ids(&mut self, count: u64) -> bool {
        let total = self.ids.len().saturating_add(count as usize);
        self.enforce_limit(id_limit(self.max_id), total)
    }

    /// Makes the next [`Writer::check_limits`] fail. It is for a caller that returns no `Result`.
    pub fn defer_error(&mut self, error: Diagnostic) {
        self.deferred_error.get_or_insert(error.into());
    }

    /// Fails if an error has been deferred, or if the module has too many ids.
    pub fn check_limits(&mut self) -> Result<()> {
        // Asking for no more ids defers an error if there are too many already.
        self.has_room_for_ids(0);
        match self.deferred_error.take() {
            Some(error) => Err(error),
            None => Ok(()),
        }
    }

    /// Makes an instruction without a result, for the caller to add to a section.
    fn instruction(&mut self, op: Op, operands: Vec<Operand>) -> Instruction {
        // A string has four bytes to a word. `operands.len()` counts its last word, with the zero.
        let string_words = match operands.last() {
            Some(Operand::LiteralString(string)) => string.len() / 4,
            _ => 0,
        };
        let words = WORDS_BEFORE_OPERANDS + operands.len() + string_words;
        self.enforce_limit(limits::SPIRV_WORDS, words);

        let cached = self.grammar.entry(op);
        Instruction {
            class: cached.or_insert_with(|| INSTRUCTION_TABLE.get(op)),
            result_type: None,
            result_id: None,
            operands,
        }
    }

    /// Makes an instruction that defines a new id, for the caller to add to a section.
    fn definition(
        &mut self,
        op: Op,
        ty: Option<Word>,
        operands: Vec<Operand>,
    ) -> (Word, Instruction) {
        let id = self.new_id();
        self.ids[id as usize].ty = ty.unwrap_or(NO_ID);

        let mut instruction = self.instruction(op, operands);
        instruction.result_type = ty;
        instruction.result_id = Some(id);
        (id, instruction)
    }

    /// Returns the result of an equal instruction in `block`, or else calls `write` to add one.
    /// `block` is `None` outside functions.
    ///
    /// The key is the block, the opcode, the result type, and then the operands.
    fn intern(
        &mut self,
        block: Option<Word>,
        op: Op,
        ty: Option<Word>,
        operands: &[Operand],
        write: impl FnOnce(&mut Writer) -> Word,
    ) -> Word {
        let prefix = [block.unwrap_or(NO_ID), op as Word, ty.unwrap_or(NO_ID)];
        let operand_words = operands.iter().map(|operand| match *operand {
            Id(word) | Literal(word) => word,
            _ => unreachable!("an interned instruction has only ids and numbers"),
        });
        let key = prefix.into_iter().chain(operand_words).collect();
        if let Some(&known) = self.interned.get(&key) {
            return known;
        }
        let id = write(self);
        self.interned.insert(key, id);
        id
    }
}

/// Whether an instruction stays in the module: it has no result, or its result is used.
fn is_live(instruction: &Instruction, ids: &[IdInfo]) -> bool {
    match instruction.result_id {
        Some(id) => ids[id as usize].is_used,
        None => true,
    }
}

/// Marks as used every id that a live instruction needs.
///
/// One backward pass is enough, because a use follows its definition. Whoever writes a use that
/// comes first, as a loop's phi does, must [`Writer::keep`] the definition.
fn propagate_uses(instructions: &[Instruction], ids: &mut [IdInfo]) {
    for instruction in instructions.iter().rev() {
        if !is_live(instruction, ids) {
            continue;
        }
        for id in operand_ids(instruction) {
            ids[id as usize].is_used = true;
        }
        if let Some(ty) = instruction.result_type {
            ids[ty as usize].is_used = true;
        }
    }
}
