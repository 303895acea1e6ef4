//! Encodes the instructions of `NonSemantic.Shader.DebugInfo.100`, and describes what all the
//! others refer to: the source files and the compilation unit.

use rspirv::spirv::{Op, SourceLanguage, Word};
use rustc_hash::FxHashMap;

use crate::base::Span;
use crate::reflect::Locator;
use crate::spirv::debug::additions::Additions;
use crate::spirv::debug::words::{push_instruction, split_text};

const SET_NAME: &str = "NonSemantic.Shader.DebugInfo.100";

// The versions that `DebugCompilationUnit` states.
const DEBUG_INFO_VERSION: u32 = 1;
const DWARF_VERSION: u32 = 4;

// Values of a `Flags` operand.
pub const FLAG_IS_PUBLIC: u32 = 3;
pub const FLAG_IS_LOCAL: u32 = 4;

/// The opcodes of the set. The specification has `Debug` before each of these names.
#[derive(Clone, Copy)]
pub enum DebugOp {
    CompilationUnit = 1,
    TypeBasic = 2,
    TypeArray = 5,
    TypeVector = 6,
    TypeFunction = 8,
    TypeComposite = 10,
    TypeMember = 11,
    Function = 20,
    LexicalBlock = 21,
    Scope = 23,
    InlinedAt = 25,
    LocalVariable = 26,
    Declare = 28,
    Value = 29,
    Expression = 31,
    Source = 35,
    FunctionDefinition = 101,
    SourceContinued = 102,
    Line = 103,
    EntryPoint = 107,
    TypeMatrix = 108,
}

/// A position in the source, as the ids of a `DebugSource` and of two constants.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct SourcePosition {
    pub file: Word,
    pub line: Word,
    pub column: Word,
}

/// Adds instructions of the set to a module.
pub struct DebugSet<'a, 'module> {
    additions: &'a mut Additions<'module>,
    locator: Locator<'a>,
    /// The id of the set's `OpExtInstImport`.
    import: Word,
    /// The id of `void`, which is the result type of every instruction in the set.
    void: Word,
    compilation_unit: Word,
    /// The `DebugSource` of each file, by the locator's index for the file.
    files: FxHashMap<usize, Word>,
}

impl<'a, 'module> DebugSet<'a, 'module> {
    /// Imports the set, and describes the files and the compilation unit. `files` has the name and
    /// the text of each file to record, in the locator's order.
    pub fn new(
        locator: Locator<'a>,
        additions: &'a mut Additions<'module>,
        files: &[(String, String)],
    ) -> Self {
        let import = additions.import(SET_NAME);
        let void = additions.declare(Op::TypeVoid, None, &[]);
        let mut set = DebugSet {
            additions,
            locator,
            import,
            void,
            compilation_unit: 0,
            files: FxHashMap::default(),
        };
        for (index, (_, text)) in files.iter().enumerate() {
            set.describe_file(index, text);
        }

        let version = set.uint(DEBUG_INFO_VERSION);
        let dwarf_version = set.uint(DWARF_VERSION);
        let language = set.uint(SourceLanguage::HLSL as u32);
        let main_file = set.file(0);
        let operands = [version, dwarf_version, main_file, language];
        set.compilation_unit = set.declare(DebugOp::CompilationUnit, &operands);
        set
    }

    pub fn compilation_unit(&self) -> Word {
        self.compilation_unit
    }

    pub fn void(&self) -> Word {
        self.void
    }

    pub fn string(&mut self, text: &str) -> Word {
        self.additions.string(text)
    }

    pub fn uint(&mut self, number: u32) -> Word {
        self.additions.uint(number)
    }

    pub fn constant_true(&mut self) -> Word {
        let bool_type = self.additions.declare(Op::TypeBool, None, &[]);
        self.additions
            .declare(Op::ConstantTrue, Some(bool_type), &[])
    }

    /// The operands of the `OpExtInst` that stands for an instruction of the set.
    fn extended_operands(&self, op: DebugOp, operands: &[Word]) -> Vec<Word> {
        [&[self.import, op as Word], operands].concat()
    }

    /// Adds an instruction outside functions, unless there is an equal one.
    pub fn declare(&mut self, op: DebugOp, operands: &[Word]) -> Word {
        let operands = self.extended_operands(op, operands);
        self.additions
            .declare(Op::ExtInst, Some(self.void), &operands)
    }

    /// Adds an instruction outside functions that is never shared with an equal one.
    pub fn declare_distinct(&mut self, op: DebugOp, operands: &[Word]) -> Word {
        let operands = self.extended_operands(op, operands);
        self.additions
            .declare_distinct(Op::ExtInst, Some(self.void), &operands)
    }

    /// Appends an instruction to the code of a function.
    pub fn push_to_code(&mut self, code: &mut Vec<Word>, op: DebugOp, operands: &[Word]) {
        let start = [self.void, self.additions.new_id(), self.import, op as Word];
        push_instruction(
            code,
            Op::ExtInst,
            start.into_iter().chain(operands.iter().copied()),
        );
    }

    /// Where a span starts.
    pub fn position(&mut self, span: Span) -> SourcePosition {
        let position = self.locator.position(span);
        let line = self.uint(position.line);
        let column = self.uint(position.column);
        let file = self.file(position.file);
        SourcePosition { file, line, column }
    }

    /// The `DebugSource` of a file. A file that only a `#line` names is described without a text.
    fn file(&mut self, index: usize) -> Word {
        match self.files.get(&index) {
            Some(&known) => known,
            None => self.describe_file(index, ""),
        }
    }

    /// Adds a `DebugSource`, and a `DebugSourceContinued` for each further piece of a long text.
    fn describe_file(&mut self, index: usize, text: &str) -> Word {
        let name = self.additions.string(self.locator.name(index));
        let pieces: Vec<Word> = split_text(text)
            .into_iter()
            .map(|piece| self.string(piece))
            .collect();

        let source = match pieces.first() {
            Some(&first) => self.declare_distinct(DebugOp::Source, &[name, first]),
            None => self.declare_distinct(DebugOp::Source, &[name]),
        };
        for &piece in pieces.iter().skip(1) {
            self.declare_distinct(DebugOp::SourceContinued, &[piece]);
        }
        self.files.insert(index, source);
        source
    }
}
