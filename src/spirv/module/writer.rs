//! The one wrapper round rspirv. It hands out ids, holds each type and constant once, and drops what nothing uses, so
//! its callers may write an instruction before they know that it is needed.

use indexmap::IndexSet;
use rspirv::binary::Assemble;
use rspirv::dr::{self, Instruction};
use rspirv::grammar::{self, INSTRUCTION_TABLE};
use rspirv::spirv::{
    AddressingModel, Capability, Decoration, ExecutionModel, MemoryModel, Op, SourceLanguage,
    StorageClass, Word,
};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::composite::Note;
use super::features::{self, Features};
use crate::base::limits::{self, Limit};
use crate::base::{Diagnostic, Result, Span};
use crate::target::{ShaderModel, SpirvOptions};

pub use rspirv::dr::Operand::{self, IdRef as Id, LiteralBit32 as Literal};

pub type Words = SmallVec<[Word; 4]>;
type Key = SmallVec<[Word; 8]>;

/// What is known of an id.
#[derive(Clone, Default)]
struct Record {
    ty: Word,
    note: Note,
    used: bool,
    /// Of a variable outside functions.
    class: Option<StorageClass>,
}

/// An instruction of the open function that gets an operand later.
#[derive(Clone, Copy)]
pub struct Position(usize);

#[derive(Default)]
pub struct Writer {
    /// The source of what is being written.
    pub span: Span,
    /// While it is set, float arithmetic is marked `NoContraction`.
    pub precise: bool,
    pub features: Features,
    records: Vec<Record>,
    /// rspirv finds an opcode's grammar by a linear search.
    grammar: FxHashMap<Op, &'static grammar::Instruction<'static>>,
    interned: FxHashMap<Key, Word>,
    marked: FxHashSet<(Word, Decoration)>,
    exceeded: Option<Box<Diagnostic>>,
    /// The sets of extended instructions.
    imports: Vec<(String, Word)>,
    /// `-fspv-max-id`.
    most_ids: Option<u32>,
    model: u8,
    entry_points: Vec<Instruction>,
    modes: IndexSet<Instruction, FxBuildHasher>,
    strings: Vec<Instruction>,
    names: Vec<Instruction>,
    decorations: Vec<Instruction>,
    globals: Vec<Instruction>,
    functions: Vec<Word>,
    /// The variables outside the open function that it lists even if it does not use them.
    kept: Vec<Word>,
    variables: Vec<Instruction>,
    body: Vec<Instruction>,
    block: Option<Word>,
}

pub fn ids(words: &[Word]) -> Vec<Operand> {
    words.iter().map(|&id| Id(id)).collect()
}

/// `asked` is `-fspv-max-id`.
pub fn id_limit(asked: Option<u32>) -> Limit {
    Limit {
        most: asked.map_or(limits::SPIRV_IDS.most, u64::from),
        ..limits::SPIRV_IDS
    }
}

/// The op with this number. One that rspirv does not know is a `Nop` with the number as its last operand.
pub fn by_number(opcode: Word, operands: &mut Vec<Operand>) -> Op {
    Op::from_u32(opcode).unwrap_or_else(|| {
        operands.push(Literal(opcode));
        Op::Nop
    })
}

fn assemble(instruction: &Instruction, words: &mut Vec<Word>) {
    let start = words.len();
    instruction.assemble_into(words);
    if instruction.class.opcode == Op::Nop && !instruction.operands.is_empty() {
        let opcode = words.pop().expect("it has an operand");
        words[start] = ((words.len() - start) as Word) << 16 | opcode & 0xffff;
    }
}

fn text(text: impl Into<String>) -> Operand {
    Operand::LiteralString(text.into())
}

impl Writer {
    pub fn new(model: ShaderModel, most_ids: Option<u32>) -> Writer {
        let mut writer = Writer {
            records: vec![Record::default()],
            model: model.0,
            most_ids,
            ..Writer::default()
        };
        writer.need(Capability::Shader);
        writer
    }

    pub fn id(&mut self) -> Word {
        self.records.push(Record::default());
        self.bound() - 1
    }

    /// The id that comes next.
    pub fn bound(&self) -> Word {
        self.records.len() as Word
    }

    pub fn type_of(&self, id: Word) -> Word {
        self.records[id as usize].ty
    }

    pub fn note(&self, id: Word) -> &Note {
        &self.records[id as usize].note
    }

    pub fn set_note(&mut self, id: Word, note: Note) {
        self.records[id as usize].note = note;
    }

    /// Keeps a definition in the module although no instruction uses it.
    pub fn keep(&mut self, id: Word) {
        let record = &mut self.records[id as usize];
        record.used = true;
        self.kept.extend(record.class.map(|_| id));
    }

    pub fn need(&mut self, capability: Capability) {
        self.features.need(capability, self.span);
    }

    pub fn need_extension(&mut self, name: &'static str) {
        self.features.need_extension(name, self.span);
    }

    /// Whether `count` is within the limit. If it is not, the next `check_limits` fails.
    pub fn hold_to(&mut self, limit: Limit, count: usize) -> bool {
        let allowed = limit.allows(count as u64);
        if !allowed && self.exceeded.is_none() {
            self.fail(limit.exceeded(self.span));
        }
        allowed
    }

    /// Makes the next `check_limits` fail, for a caller that cannot return an error.
    pub fn fail(&mut self, error: Diagnostic) {
        self.exceeded.get_or_insert(error.into());
    }

    /// Whether so many more ids are within the limit.
    pub fn has_room(&mut self, more: u64) -> bool {
        self.hold_to(
            id_limit(self.most_ids),
            self.records.len().saturating_add(more as usize),
        )
    }

    pub fn check_limits(&mut self) -> Result<()> {
        self.has_room(0);
        self.exceeded.take().map_or(Ok(()), Err)
    }

    fn instruction(
        &mut self,
        op: Op,
        ty: Option<Word>,
        id: Option<Word>,
        operands: Vec<Operand>,
    ) -> Instruction {
        let strings = operands.last().map_or(0, |last| match last {
            Operand::LiteralString(string) => string.len() / 4,
            _ => 0,
        });
        self.hold_to(limits::SPIRV_WORDS, operands.len() + strings + 3);
        let class = *self
            .grammar
            .entry(op)
            .or_insert_with(|| INSTRUCTION_TABLE.get(op));
        Instruction {
            class,
            result_type: ty,
            result_id: id,
            operands,
        }
    }

    fn define(&mut self, op: Op, ty: Option<Word>, operands: Vec<Operand>) -> (Word, Instruction) {
        let id = self.id();
        self.records[id as usize].ty = ty.unwrap_or(0);
        (id, self.instruction(op, ty, Some(id), operands))
    }

    /// Looks an instruction up among those of `scope`, and makes it if it is not there.
    fn intern(
        &mut self,
        scope: [Word; 3],
        operands: &[Operand],
        make: impl FnOnce(&mut Writer) -> Word,
    ) -> Word {
        let words = operands.iter().map(|operand| match *operand {
            Id(word) | Literal(word) => word,
            _ => unreachable!("an interned instruction has only ids and numbers"),
        });
        let key: Key = scope.into_iter().chain(words).collect();
        if let Some(&known) = self.interned.get(&key) {
            return known;
        }
        let made = make(self);
        self.interned.insert(key, made);
        made
    }

    /// A type or a constant that stays apart from equal ones, because it will be decorated.
    pub fn declare(&mut self, op: Op, ty: Option<Word>, operands: Vec<Operand>) -> Word {
        let (id, instruction) = self.define(op, ty, operands);
        self.globals.push(instruction);
        id
    }

    /// The one type or constant with these operands.
    pub fn global(&mut self, op: Op, ty: Option<Word>, operands: &[Operand]) -> Word {
        self.intern([0, op as Word, ty.unwrap_or(0)], operands, |w| {
            w.declare(op, ty, operands.to_vec())
        })
    }

    /// The one type with these operands, which has a name.
    pub fn named_type(&mut self, op: Op, operands: &[Operand], name: &str) -> Word {
        self.intern([0, op as Word, 0], operands, |w| {
            let id = w.declare(op, None, operands.to_vec());
            w.name(id, name);
            id
        })
    }

    pub fn pointer(&mut self, class: StorageClass, pointee: Word) -> Word {
        self.global(
            Op::TypePointer,
            None,
            &[Literal(class as Word), Id(pointee)],
        )
    }

    pub fn variable(&mut self, class: StorageClass, ty: Word, initial: Option<Word>) -> Word {
        let pointer = self.pointer(class, ty);
        let operands = [Literal(class as Word)]
            .into_iter()
            .chain(initial.map(Id))
            .collect();
        let (id, instruction) = self.define(Op::Variable, Some(pointer), operands);
        if class == StorageClass::Function {
            self.variables.push(instruction);
        } else {
            self.records[id as usize].class = Some(class);
            self.globals.push(instruction);
        }
        id
    }

    pub fn name(&mut self, id: Word, name: impl Into<String>) {
        let instruction = self.instruction(Op::Name, None, None, vec![Id(id), text(name)]);
        self.names.push(instruction);
    }

    pub fn name_member(&mut self, id: Word, member: u32, name: &str) {
        let instruction = self.instruction(
            Op::MemberName,
            None,
            None,
            vec![Id(id), Literal(member), text(name)],
        );
        self.names.push(instruction);
    }

    /// `Decorate` or one of its kin.
    pub fn annotate(&mut self, op: Op, operands: Vec<Operand>) {
        let instruction = self.instruction(op, None, None, operands);
        self.decorations.push(instruction);
    }

    /// A decoration without operands. A second one is ignored.
    pub fn mark(&mut self, id: Word, decoration: Decoration) {
        if self.marked.insert((id, decoration)) {
            self.annotate(Op::Decorate, vec![Id(id), Literal(decoration as Word)]);
        }
    }

    pub fn decorate(&mut self, id: Word, decoration: Decoration, value: u32) {
        self.annotate(
            Op::Decorate,
            vec![Id(id), Literal(decoration as Word), Literal(value)],
        );
    }

    pub fn decorate_with_text(&mut self, id: Word, decoration: Decoration, value: String) {
        self.need_extension(features::HLSL_FUNCTIONALITY);
        self.annotate(
            Op::DecorateString,
            vec![Id(id), Literal(decoration as Word), text(value)],
        );
    }

    pub fn decorate_member(
        &mut self,
        id: Word,
        member: u32,
        decoration: Decoration,
        value: Option<u32>,
    ) {
        let operands = [Id(id), Literal(member), Literal(decoration as Word)];
        self.annotate(
            Op::MemberDecorate,
            operands.into_iter().chain(value.map(Literal)).collect(),
        );
    }

    pub fn mode(&mut self, op: Op, function: Word, operands: impl Iterator<Item = Operand>) {
        let instruction = self.instruction(
            op,
            None,
            None,
            [Id(function)].into_iter().chain(operands).collect(),
        );
        mentioned(&instruction).for_each(|id| self.keep(id));
        self.modes.insert(instruction);
    }

    /// The label of the open block. After a terminator there is none, and what would follow cannot be reached.
    pub fn block(&self) -> Option<Word> {
        self.block
    }

    pub fn open_block(&mut self, label: Word) {
        let instruction = self.instruction(Op::Label, None, Some(label), Vec::new());
        self.body.push(instruction);
        self.keep(label);
        self.block = Some(label);
    }

    /// Ends the open block and gives its label.
    pub fn terminate(&mut self, op: Op, operands: Vec<Operand>) -> Word {
        self.perform(op, operands);
        self.block.take().expect("a terminator ends an open block")
    }

    /// An instruction without a result.
    pub fn perform(&mut self, op: Op, operands: Vec<Operand>) {
        let instruction = self.instruction(op, None, None, operands);
        self.body.push(instruction);
    }

    pub fn emit(&mut self, op: Op, ty: Word, operands: Vec<Operand>) -> Word {
        let (id, instruction) = self.define(op, Some(ty), operands);
        self.body.push(instruction);
        if self.precise && contracts(op) {
            self.mark(id, Decoration::NoContraction);
        }
        id
    }

    /// A pure instruction, which an equal one in the same block stands for.
    pub fn shared(&mut self, op: Op, ty: Word, operands: &[Operand]) -> Word {
        let block = self.block.expect("an instruction goes into an open block");
        self.intern([block, op as Word, ty], operands, |w| {
            w.emit(op, ty, operands.to_vec())
        })
    }

    /// An instruction of an extended set.
    pub fn extended(
        &mut self,
        set: &str,
        op: Word,
        ty: Word,
        args: impl IntoIterator<Item = Operand>,
    ) -> Word {
        let known = self
            .imports
            .iter()
            .find(|import| import.0 == set)
            .map(|import| import.1);
        let import = known.unwrap_or_else(|| {
            let id = self.id();
            self.imports.push((set.into(), id));
            id
        });
        self.emit(
            Op::ExtInst,
            ty,
            [Id(import), Literal(op)].into_iter().chain(args).collect(),
        )
    }

    pub fn string(&mut self, string: &str) -> Word {
        let (id, instruction) = self.define(Op::String, None, vec![text(string)]);
        self.strings.push(instruction);
        id
    }

    pub fn last_position(&self) -> Position {
        Position(self.body.len() - 1)
    }

    pub fn operands_at(&mut self, position: Position) -> &mut Vec<Operand> {
        &mut self.body[position.0].operands
    }

    /// Starts a function with these types, and its first block. Gives the function and its parameters.
    pub fn open_function(&mut self, result: Word, params: &[Word]) -> (Word, Words) {
        let signature = self.global(Op::TypeFunction, None, &ids(&[&[result], params].concat()));
        let function = self.emit(Op::Function, result, vec![Literal(0), Id(signature)]);
        let params: Words = params
            .iter()
            .map(|&ty| self.emit(Op::FunctionParameter, ty, Vec::new()))
            .collect();
        params
            .iter()
            .chain([&function])
            .for_each(|&id| self.keep(id));
        let label = self.id();
        self.open_block(label);
        (function, params)
    }

    /// Ends the open function, and gives the variables outside it that it uses or that were kept for it.
    pub fn close_function(&mut self) -> Vec<(Word, StorageClass)> {
        self.perform(Op::FunctionEnd, Vec::new());
        let start = 1 + self
            .body
            .iter()
            .position(|it| it.class.opcode == Op::Label)
            .expect("a function has a block");
        self.body.splice(start..start, self.variables.drain(..));
        sweep(&mut self.body, &mut self.records);
        let used = self
            .body
            .iter()
            .flat_map(mentioned)
            .chain(self.kept.drain(..));
        let mut variables: Vec<_> = used
            .filter_map(|id| Some((id, self.records[id as usize].class?)))
            .collect();
        variables.sort_unstable();
        variables.dedup();
        self.body
            .drain(..)
            .for_each(|instruction| assemble(&instruction, &mut self.functions));
        variables
    }

    pub fn entry_point(
        &mut self,
        model: ExecutionModel,
        function: Word,
        name: &str,
        interface: &[Word],
    ) {
        let mut operands = vec![Literal(model as Word), Id(function), text(name)];
        operands.extend(ids(interface));
        self.hold_to(limits::SPIRV_WORDS, operands.len() + name.len() / 4 + 1);
        let instruction = self.instruction(Op::EntryPoint, None, None, operands);
        self.entry_points.push(instruction);
    }

    pub fn finish(mut self, options: &SpirvOptions) -> Result<Vec<Word>> {
        self.check_limits()?;
        sweep(&mut self.globals, &mut self.records);
        let is_live =
            |about: &Instruction| mentioned(about).all(|id| self.records[id as usize].used);
        self.names.retain(is_live);
        self.decorations.retain(is_live);

        let mut header = dr::ModuleHeader::new(self.bound());
        header.set_version(1, options.env.spirv_minor());
        if self.entry_points.is_empty() {
            // Only a module that is made for a linker may lack them.
            self.need(Capability::Linkage);
        }
        let (capabilities, extensions) = self.features.resolve(options)?;
        let mut module = dr::Module {
            header: Some(header),
            ..dr::Module::default()
        };
        let has_addresses = self
            .features
            .has(Capability::PhysicalStorageBufferAddresses);
        let memory = if self.features.has(Capability::VulkanMemoryModel) {
            MemoryModel::Vulkan
        } else {
            MemoryModel::GLSL450
        };
        let addressing = if has_addresses {
            AddressingModel::PhysicalStorageBuffer64
        } else {
            AddressingModel::Logical
        };
        let source = vec![
            Literal(SourceLanguage::HLSL as Word),
            Literal(600 + 10 * Word::from(self.model)),
        ];
        let mut imports = std::mem::take(&mut self.imports);
        imports.retain(|import| self.records[import.1 as usize].used);
        module.debug_string_source = std::mem::take(&mut self.strings);

        let mut make = |op, id, operands| self.instruction(op, None, id, operands);
        module.capabilities = capabilities
            .into_iter()
            .map(|c| make(Op::Capability, None, vec![Literal(c)]))
            .collect();
        module.extensions = extensions
            .into_iter()
            .map(|name| make(Op::Extension, None, vec![text(name)]))
            .collect();
        module.ext_inst_imports = imports
            .into_iter()
            .map(|(set, id)| make(Op::ExtInstImport, Some(id), vec![text(set)]))
            .collect();
        let models = vec![
            Operand::AddressingModel(addressing),
            Operand::MemoryModel(memory),
        ];
        module.memory_model = Some(make(Op::MemoryModel, None, models));
        module
            .debug_string_source
            .push(make(Op::Source, None, source));
        module.entry_points = self.entry_points;
        module.execution_modes = self.modes.into_iter().collect();
        module.debug_names = self.names;
        module.annotations = self.decorations;
        let mut words = module.assemble();
        self.globals
            .iter()
            .for_each(|instruction| assemble(instruction, &mut words));
        words.extend(self.functions);
        Ok(words)
    }
}

/// The ids among an instruction's operands.
fn mentioned(instruction: &Instruction) -> impl Iterator<Item = Word> {
    instruction.operands.iter().filter_map(|operand| {
        if let Id(id) = *operand {
            Some(id)
        } else {
            None
        }
    })
}

/// Drops the definitions that nothing later uses. Whoever makes a use that comes first must `keep` the definition.
fn sweep(instructions: &mut Vec<Instruction>, records: &mut [Record]) {
    let is_live = |instruction: &Instruction, records: &[Record]| {
        instruction
            .result_id
            .is_none_or(|id| records[id as usize].used)
    };
    for instruction in instructions.iter().rev() {
        if is_live(instruction, records) {
            mentioned(instruction)
                .chain(instruction.result_type)
                .for_each(|id| records[id as usize].used = true);
        }
    }
    instructions.retain(|instruction| is_live(instruction, records));
}

/// Whether a driver may fuse or reorder the op unless it is told not to.
fn contracts(op: Op) -> bool {
    use Op::*;
    matches!(
        op,
        FAdd | FSub | FMul | FDiv | FRem | FNegate | Dot | VectorTimesScalar
    ) || matches!(
        op,
        VectorTimesMatrix | MatrixTimesVector | MatrixTimesMatrix
    )
}
