//! `NonSemantic.Shader.DebugInfo.100`: files, types, functions, inlined calls, variables and their values.

use rspirv::spirv::{Op, SourceLanguage, Word};
use rustc_hash::{FxHashMap, FxHashSet};

use super::code::Form;
use super::sections::{Additions, LONGEST_TEXT, pieces, push, text};
use super::{Mark, Subject};
use crate::base::{Id, Span};
use crate::ir::{CallSite, Context, DebugTable, FunctionId, Loc, NameId};
use crate::reflect::{Blocks, Locator, PRODUCER, member_name};
use crate::spirv::types::builder::{is_flat, is_single_row, is_spirv_matrix};
use crate::target::Majorness;
use crate::types::{LayoutRule, Scalar, Ty, TyKind};

const SET: &str = "NonSemantic.Shader.DebugInfo.100";

#[derive(Clone, Copy)]
enum Debug {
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

const PUBLIC: u32 = 3;
const LOCAL: u32 = 4;
const STRUCTURE: u32 = 1;

pub struct Describer<'a> {
    cx: &'a Context,
    table: &'a DebugTable,
    locator: Locator<'a>,
    blocks: Blocks<'a>,
    additions: &'a mut Additions,
    arguments: &'a str,
    set: Word,
    void: Word,
    unit: Word,
    /// The source's function that the function being rewritten stands for.
    root: FunctionId,
    files: FxHashMap<usize, Word>,
    types: FxHashMap<Ty, Word>,
    /// Each function, and each block in it.
    scopes: FxHashMap<(FunctionId, Option<usize>), Word>,
    calls: FxHashMap<Id<CallSite>, Word>,
    /// The variables that have been given a value.
    has_value: FxHashSet<NameId>,
    /// What the open block has last been told.
    told_scope: Vec<Word>,
    told_place: Option<[Word; 3]>,
}

impl<'a> Describer<'a> {
    pub fn new(
        cx: &'a Context,
        table: &'a DebugTable,
        locator: Locator<'a>,
        additions: &'a mut Additions,
        texts: &[(String, String)],
        arguments: &'a str,
    ) -> Describer<'a> {
        let (set, void, root) = (
            additions.id(),
            additions.global(Op::TypeVoid, None, &[]),
            FunctionId::new(0),
        );
        push(
            &mut additions.imports,
            Op::ExtInstImport,
            [set].into_iter().chain(text(SET)),
        );
        let ((files, types, scopes, calls, has_value, told_scope, told_place), blocks) =
            (Default::default(), locator.blocks(&table.blocks));
        let mut this = Describer {
            cx,
            table,
            locator,
            additions,
            arguments,
            set,
            void,
            unit: 0,
            root,
            blocks,
            files,
            types,
            scopes,
            calls,
            has_value,
            told_scope,
            told_place,
        };
        texts
            .iter()
            .enumerate()
            .for_each(|(file, (_, text))| _ = this.file_with(file, text));
        let ([version, dwarf, language], main) = (
            this.uints([1, 4, SourceLanguage::HLSL as u32]),
            this.file(0),
        );
        this.unit = this.global(Debug::CompilationUnit, &[version, dwarf, main, language]);
        this
    }

    fn uints<const N: usize>(&mut self, numbers: [u32; N]) -> [Word; N] {
        numbers.map(|number| self.additions.uint(number))
    }

    fn global(&mut self, op: Debug, operands: &[Word]) -> Word {
        self.additions.global(
            Op::ExtInst,
            Some(self.void),
            &[&[self.set, op as Word], operands].concat(),
        )
    }

    fn distinct(&mut self, op: Debug, operands: &[Word]) -> Word {
        self.additions.distinct(
            Op::ExtInst,
            Some(self.void),
            &[&[self.set, op as Word], operands].concat(),
        )
    }

    fn local(&mut self, code: &mut Vec<Word>, op: Debug, operands: &[Word]) {
        push(
            code,
            Op::ExtInst,
            [self.void, self.additions.id(), self.set, op as Word]
                .iter()
                .chain(operands)
                .copied(),
        );
    }

    fn file(&mut self, file: usize) -> Word {
        self.files
            .get(&file)
            .copied()
            .unwrap_or_else(|| self.file_with(file, ""))
    }

    fn file_with(&mut self, file: usize, text: &str) -> Word {
        let mut operands = vec![self.additions.string(self.locator.name(file))];
        let pieces = pieces(text, LONGEST_TEXT)
            .into_iter()
            .filter(|piece| !piece.is_empty());
        operands.extend(pieces.map(|piece| self.additions.string(piece)));
        let (first, rest) = operands.split_at(operands.len().min(2));
        let source = self.distinct(Debug::Source, first);
        rest.iter()
            .for_each(|&piece| _ = self.distinct(Debug::SourceContinued, &[piece]));
        *self.files.entry(file).or_insert(source)
    }

    /// The source, the line and the column.
    fn place(&mut self, span: Span) -> [Word; 3] {
        let position = self.locator.position(span);
        let [line, column] = self.uints([position.line, position.column]);
        [self.file(position.file), line, column]
    }

    fn bits(&mut self, ty: Ty) -> Word {
        self.additions.uint(
            self.cx
                .types
                .layout(ty, Majorness::Row, LayoutRule::Packed)
                .size
                .saturating_mul(8),
        )
    }

    /// Each has the shape of the SPIR-V type of its values.
    fn ty(&mut self, ty: Ty) -> Word {
        if let Some(&known) = self.types.get(&ty) {
            return known;
        }
        let types = &self.cx.types;
        let made = match (types.kind(ty), types.part_count(ty)) {
            (TyKind::Void, _) => self.void,
            (TyKind::Numeric(scalar, shape), _) if shape.count() == 1 => self.basic(scalar),
            (TyKind::Numeric(scalar, shape), _) if is_flat(ty) => {
                let operands = [
                    self.basic(scalar),
                    self.additions.uint(shape.count().into()),
                ];
                self.global(Debug::TypeVector, &operands)
            }
            (TyKind::Numeric(..) | TyKind::Array(..), Some(count)) => {
                let (part, count) = (self.ty(types.part(ty, 0)), self.additions.uint(count));
                if is_spirv_matrix(ty) {
                    let bool = self.additions.global(Op::TypeBool, None, &[]);
                    let by_columns = self.additions.global(Op::ConstantTrue, Some(bool), &[]);
                    self.global(Debug::TypeMatrix, &[part, count, by_columns])
                } else {
                    self.global(Debug::TypeArray, &[part, count])
                }
            }
            _ => self.structure(ty),
        };
        *self.types.entry(ty).or_insert(made)
    }

    fn basic(&mut self, scalar: Scalar) -> Word {
        let encoding = match scalar {
            Scalar::Bool => 2,
            _ if scalar.is_float() => 3,
            _ if scalar.is_signed() => 4,
            _ => 6,
        };
        let (name, [size, encoding, flags]) = (
            self.additions.string(scalar.name()),
            self.uints([scalar.bits(), encoding, 0]),
        );
        self.global(Debug::TypeBasic, &[name, size, encoding, flags])
    }

    /// A struct, or a resource as one without members.
    fn structure(&mut self, ty: Ty) -> Word {
        let (types, [tag, flags]) = (&self.cx.types, self.uints([STRUCTURE, PUBLIC]));
        let (name, id) = (self.additions.string(&types.name(ty)), types.as_struct(ty));
        let [source, line, column] = self.place(id.map_or(Span::NONE, |id| types[id].span));
        let mut operands = vec![
            name,
            tag,
            source,
            line,
            column,
            self.unit,
            name,
            self.bits(ty),
            flags,
        ];
        if let Some(id) = id {
            for (field, offset) in types[id]
                .fields
                .iter()
                .zip(&types.struct_layout(id, LayoutRule::Packed).offsets)
            {
                let (name, ty) = (
                    self.additions.string(&member_name(field)),
                    self.ty(field.ty),
                );
                let ([source, line, column], size) = (self.place(field.span), self.bits(field.ty));
                let offset = self.additions.uint(offset.saturating_mul(8));
                operands.push(self.global(
                    Debug::TypeMember,
                    &[name, ty, source, line, column, offset, size, flags],
                ));
            }
        }
        self.global(Debug::TypeComposite, &operands)
    }

    fn routine(&mut self, id: FunctionId) -> Word {
        let (routine, flags) = (self.table.routine(id), self.additions.uint(PUBLIC));
        let (name, result) = (
            self.additions.string(&routine.name),
            self.ty(routine.result),
        );
        let (ty, [source, line, column]) = (
            self.global(Debug::TypeFunction, &[flags, result]),
            self.place(routine.span),
        );
        self.distinct(
            Debug::Function,
            &[name, ty, source, line, column, self.unit, name, flags, line],
        )
    }

    /// A function, or a block in it.
    fn block(&mut self, routine: FunctionId, block: Option<usize>) -> Word {
        if let Some(&known) = self.scopes.get(&(routine, block)) {
            return known;
        }
        let made = match block {
            None => self.routine(routine),
            Some(block) => {
                let parent = self.block(routine, self.blocks[block].parent);
                let [source, line, column] = self.place(self.blocks[block].span);
                self.distinct(Debug::LexicalBlock, &[source, line, column, parent])
            }
        };
        *self.scopes.entry((routine, block)).or_insert(made)
    }

    /// The function or the block that code is in, and then the call that inlined it if one did.
    fn scope(&mut self, loc: Loc) -> Vec<Word> {
        let frame = self.table.frame(self.cx, self.root, loc.inlined_at);
        let call = frame.inlined_at.map(|site| {
            self.calls.get(&site).copied().unwrap_or_else(|| {
                let call = self.cx.call_sites[site].loc;
                let operands = [&[self.place(call.span)[1]][..], &self.scope(call)].concat();
                let made = self.distinct(Debug::InlinedAt, &operands);
                *self.calls.entry(site).or_insert(made)
            })
        });
        [self.block(frame.routine, self.blocks.round(loc.span))]
            .into_iter()
            .chain(call)
            .collect()
    }

    fn enter(&mut self, code: &mut Vec<Word>, loc: Loc) {
        let scope = self.scope(loc);
        if scope != self.told_scope {
            self.local(code, Debug::Scope, &scope);
            self.told_scope = scope;
        }
    }
}

impl Form for Describer<'_> {
    fn function(&mut self, code: &mut Vec<Word>, id: Word, span: Span) {
        self.root = self.table.root(span);
        self.calls.clear();
        let routine = self.block(self.root, None);
        self.local(code, Debug::FunctionDefinition, &[routine, id]);
        let [producer, arguments] =
            [PRODUCER, self.arguments].map(|text| self.additions.string(text));
        self.global(
            Debug::EntryPoint,
            &[routine, self.unit, producer, arguments],
        );
    }

    fn forget(&mut self) {
        (self.told_scope, self.told_place) = Default::default();
    }

    fn locate(&mut self, code: &mut Vec<Word>, loc: Loc) {
        self.enter(code, loc);
        let place @ [source, line, column] = self.place(loc.span);
        if self.told_place.replace(place) != Some(place) {
            self.local(code, Debug::Line, &[source, line, line, column, column]);
        }
    }

    fn show(&mut self, code: &mut Vec<Word>, &Mark { loc, ref shown, .. }: &Mark) {
        let Some(shown) = shown
            .as_ref()
            .filter(|it| it.kind != Subject::Undefined || self.has_value.contains(&it.name))
        else {
            return;
        };
        self.has_value.insert(shown.name);
        self.enter(code, loc);

        let variable = self.table.variables[&shown.name];
        let (name, [source, line, column]) = (
            self.additions.string(&self.cx.names[shown.name]),
            self.place(loc.span),
        );
        let (ty, parent, flags) = (
            self.ty(variable.ty),
            self.told_scope[0],
            self.additions.uint(LOCAL),
        );
        let mut operands = vec![name, ty, source, line, column, parent, flags];
        operands.extend(
            variable
                .argument
                .map(|argument| self.additions.uint(argument)),
        );
        let (local, expression) = (
            self.global(Debug::LocalVariable, &operands),
            self.global(Debug::Expression, &[]),
        );

        let (mut operands, mut ty) = (vec![local, shown.subject, expression], variable.ty);
        for &index in shown.path {
            operands.extend((!is_single_row(ty)).then(|| self.additions.uint(index)));
            ty = self.cx.types.part(ty, index);
        }
        self.local(
            code,
            if shown.kind == Subject::Variable {
                Debug::Declare
            } else {
                Debug::Value
            },
            &operands,
        );
    }
}
