//! Collects the instructions that debug information adds outside functions, and puts each into the
//! section of the module where SPIR-V wants it.

use rspirv::spirv::{Op, SourceLanguage, Word};
use rustc_hash::FxHashMap;

use super::words::{
    BOUND_POSITION, HEADER_WORDS, ModuleParts, instructions, opcode, push_instruction, split_text,
    string_words, truncate_text,
};

/// The instructions to add to a finished module. Each section is kept in its binary form.
#[derive(Default)]
pub struct Additions<'a> {
    /// The module's own header, and its own instructions outside functions.
    header: &'a [Word],
    declarations: &'a [Word],
    /// The version in the module's own `OpSource`.
    source_version: Word,
    next_id: Word,

    imports: Vec<Word>,
    strings: Vec<Word>,
    /// If there are any of these, they replace the module's own `OpSource`.
    sources: Vec<Word>,
    /// The `OpModuleProcessed` instructions.
    processes: Vec<Word>,
    /// Types, constants and extended instructions. They follow the module's own globals.
    globals: Vec<Word>,

    string_ids: FxHashMap<String, Word>,
    global_ids: FxHashMap<GlobalKey, Word>,
}

/// A global instruction without its result.
#[derive(PartialEq, Eq, Hash)]
struct GlobalKey {
    op: Op,
    ty: Option<Word>,
    operands: Vec<Word>,
}

impl<'a> Additions<'a> {
    /// Starts with no additions. It notes the module's simple types and its constants, so that they
    /// are not declared a second time.
    pub fn to(module: &'a [Word]) -> Additions<'a> {
        let mut additions = Additions {
            header: &module[..HEADER_WORDS],
            declarations: ModuleParts::of(module).declarations,
            next_id: module[BOUND_POSITION],
            ..Additions::default()
        };
        for instruction in instructions(additions.declarations) {
            match (opcode(instruction), &instruction[1..]) {
                (Some(op @ (Op::TypeVoid | Op::TypeBool | Op::TypeInt)), [id, operands @ ..]) => {
                    let key = GlobalKey {
                        op,
                        ty: None,
                        operands: operands.to_vec(),
                    };
                    additions.global_ids.insert(key, *id);
                }
                (Some(op @ Op::Constant), [ty, id, operands @ ..]) => {
                    let key = GlobalKey {
                        op,
                        ty: Some(*ty),
                        operands: operands.to_vec(),
                    };
                    additions.global_ids.insert(key, *id);
                }
                (Some(Op::Source), [_language, version, ..]) => additions.source_version = *version,
                _ => {}
            }
        }
        additions
    }

    /// The id that [`Additions::new_id`] gives next.
    pub fn next_id(&self) -> Word {
        self.next_id
    }

    pub fn new_id(&mut self) -> Word {
        let id = self.next_id;
        self.next_id += 1;
        id
    }

    /// Imports an extended instruction set.
    pub fn import(&mut self, set: &str) -> Word {
        let id = self.new_id();
        push_instruction(
            &mut self.imports,
            Op::ExtInstImport,
            [id].into_iter().chain(string_words(set)),
        );
        id
    }

    /// The one `OpString` for a text. A text that is too long for an instruction is cut short.
    pub fn string(&mut self, text: &str) -> Word {
        if let Some(&known) = self.string_ids.get(text) {
            return known;
        }
        let id = self.new_id();
        let operands = [id].into_iter().chain(string_words(truncate_text(text)));
        push_instruction(&mut self.strings, Op::String, operands);
        self.string_ids.insert(text.into(), id);
        id
    }

    /// Adds an `OpSource` for a file. Text that does not fit goes into `OpSourceContinued`s.
    pub fn source(&mut self, name: &str, text: &str) {
        let mut operands = vec![
            SourceLanguage::HLSL as Word,
            self.source_version,
            self.string(name),
        ];
        let mut pieces = split_text(text).into_iter();
        if let Some(first) = pieces.next() {
            operands.extend(string_words(first));
        }
        push_instruction(&mut self.sources, Op::Source, operands);
        for piece in pieces {
            push_instruction(&mut self.sources, Op::SourceContinued, string_words(piece));
        }
    }

    /// Adds a line that says how the module was made.
    pub fn module_processed(&mut self, line: &str) {
        push_instruction(
            &mut self.processes,
            Op::ModuleProcessed,
            string_words(truncate_text(line)),
        );
    }

    /// Adds a global instruction, unless there is an equal one. `ty` is its result type, if any.
    pub fn declare(&mut self, op: Op, ty: Option<Word>, operands: &[Word]) -> Word {
        let key = GlobalKey {
            op,
            ty,
            operands: operands.to_vec(),
        };
        if let Some(&known) = self.global_ids.get(&key) {
            return known;
        }
        let id = self.declare_distinct(op, ty, operands);
        self.global_ids.insert(key, id);
        id
    }

    /// Adds a global instruction that is never shared with an equal one.
    pub fn declare_distinct(&mut self, op: Op, ty: Option<Word>, operands: &[Word]) -> Word {
        let id = self.new_id();
        let words = ty.into_iter().chain([id]).chain(operands.iter().copied());
        push_instruction(&mut self.globals, op, words);
        id
    }

    /// The id of a `uint` constant.
    pub fn uint(&mut self, number: u32) -> Word {
        let width_and_signedness = [32, 0];
        let ty = self.declare(Op::TypeInt, None, &width_and_signedness);
        self.declare(Op::Constant, Some(ty), &[number])
    }

    /// Returns the module with these additions, and with `functions` in place of its own functions.
    pub fn assemble(mut self, functions: &[Word]) -> Vec<Word> {
        let mut module = self.header.to_vec();
        module[BOUND_POSITION] = self.next_id;

        // `append` empties its argument, so each section is written at the first place that fits.
        let mut is_past_source = false;
        for instruction in instructions(self.declarations) {
            match opcode(instruction) {
                Some(Op::MemoryModel) => module.append(&mut self.imports),
                Some(Op::Source) => {
                    is_past_source = true;
                    module.append(&mut self.strings);
                    if !self.sources.is_empty() {
                        module.append(&mut self.sources);
                        continue;
                    }
                }
                // `OpModuleProcessed` comes after the source and the names, and before the rest.
                Some(Op::Name | Op::MemberName) => {}
                _ if is_past_source => module.append(&mut self.processes),
                _ => {}
            }
            module.extend(instruction);
        }
        module.append(&mut self.processes);
        module.append(&mut self.globals);
        module.extend(functions);
        module
    }
}
