//! The files, functions, inlined calls and variables that locations refer to.

use rustc_hash::FxHashMap;

use super::types::DebugTypes;
use crate::base::Id;
use crate::dxil::llvm::debug::{Field, Form, Location};
use crate::dxil::llvm::{Module, Node, Value};
use crate::ir::{CallSite, Context, DebugTable, FunctionId, Loc, NameId};
use crate::reflect::{Blocks, Locator, Position};
use crate::types::Ty;

const PROTOTYPED: Field = Field::Word("DIFlagPrototyped", 1 << 8);
const LOCAL: Field = Field::Word("DW_TAG_auto_variable", 0x100);
const ARGUMENT: Field = Field::Word("DW_TAG_arg_variable", 0x101);
/// Columns past this do not fit LLVM's 16 bits.
const LAST_COLUMN: u32 = u16::MAX as u32;

pub struct Scopes<'a> {
    cx: &'a Context,
    table: &'a DebugTable,
    blocks: Blocks<'a>,
    types: DebugTypes<'a>,
    optimised: bool,
    /// The source's function that the DXIL function being described stands for.
    root: FunctionId,
    /// The node and the file of each function, and of each block in it.
    scopes: FxHashMap<(FunctionId, Option<usize>), (Node, usize)>,
    subprograms: Vec<Node>,
    globals: Vec<Node>,
    locations: FxHashMap<Loc, Option<Location>>,
    calls: FxHashMap<Id<CallSite>, Node>,
}

impl<'a> Scopes<'a> {
    pub fn new(
        cx: &'a Context,
        table: &'a DebugTable,
        locator: Locator<'a>,
        optimised: bool,
    ) -> Scopes<'a> {
        let (scopes, subprograms, globals, locations, calls) = Default::default();
        let (root, blocks) = (FunctionId::new(0), locator.blocks(&table.blocks));
        let types = DebugTypes::new(&cx.types, locator);
        Scopes {
            cx,
            table,
            blocks,
            types,
            optimised,
            root,
            scopes,
            subprograms,
            globals,
            locations,
            calls,
        }
    }

    /// Goes on to a function that the module defines. It shares no scope with the others, although it may inline them.
    pub fn enter(&mut self, module: &mut Module, root: FunctionId, function: Value) {
        (self.root, self.locations, self.calls) =
            (root, FxHashMap::default(), FxHashMap::default());
        self.scopes =
            FxHashMap::from_iter([((root, None), self.subprogram(module, root, Some(function)))]);
    }

    fn subprogram(
        &mut self,
        module: &mut Module,
        id: FunctionId,
        function: Option<Value>,
    ) -> (Node, usize) {
        let routine = self.table.routine(id);
        let position = self.types.locator.position(routine.span);
        let result = (routine.result != Ty::VOID).then(|| self.types.node(module, routine.result));
        let (file, types) = (
            self.types.file(module, position.file).into(),
            module.tuple([result]).into(),
        );
        let mut fields = vec![
            ("name", module.text(&routine.name).into()),
            ("scope", file),
            ("file", file),
            ("line", position.line.into()),
            (
                "type",
                module
                    .debug_node(Form::SubroutineType, &[("types", types)])
                    .into(),
            ),
            ("isDefinition", Field::Flag(true)),
            ("scopeLine", position.line.into()),
            ("flags", PROTOTYPED),
            ("isOptimized", Field::Flag(self.optimised)),
        ];
        fields.extend(function.map(|function| ("function", module.value_node(function).into())));
        self.subprograms
            .push(module.distinct_debug_node(Form::Subprogram, &fields));
        (self.subprograms[self.subprograms.len() - 1], position.file)
    }

    fn scope(
        &mut self,
        module: &mut Module,
        routine: FunctionId,
        block: Option<usize>,
    ) -> (Node, usize) {
        if let Some(&known) = self.scopes.get(&(routine, block)) {
            return known;
        }
        let made = match block {
            None => self.subprogram(module, routine, None),
            Some(block) => {
                let (parent, _) = self.scope(module, routine, self.blocks[block].parent);
                let Position { file, line, column } =
                    self.types.locator.position(self.blocks[block].span);
                let place = [
                    ("file", self.types.file(module, file).into()),
                    ("line", line.into()),
                    ("column", column.min(LAST_COLUMN).into()),
                ];
                (
                    module.distinct_debug_node(
                        Form::LexicalBlock,
                        &[&[("scope", parent.into())], &place[..]].concat(),
                    ),
                    file,
                )
            }
        };
        *self.scopes.entry((routine, block)).or_insert(made)
    }

    /// `None` for what has no source.
    pub fn location(&mut self, module: &mut Module, loc: Loc) -> Option<Location> {
        self.locations.get(&loc).copied().unwrap_or_else(|| {
            let made = Some(self.locate(module, loc)).filter(|location| location.line > 0);
            *self.locations.entry(loc).or_insert(made)
        })
    }

    fn locate(&mut self, module: &mut Module, loc: Loc) -> Location {
        let (position, frame) = (
            self.types.locator.position(loc.span),
            self.table.frame(self.cx, self.root, loc.inlined_at),
        );
        let (mut scope, own_file) = self.scope(module, frame.routine, self.blocks.round(loc.span));
        if position.file != own_file {
            let file = self.types.file(module, position.file).into();
            let fields = [
                ("scope", scope.into()),
                ("file", file),
                ("discriminator", 0.into()),
            ];
            scope = module.debug_node(Form::LexicalBlockFile, &fields);
        }
        let inlined_at = frame.inlined_at.map(|site| {
            self.calls.get(&site).copied().unwrap_or_else(|| {
                let call = self.locate(module, self.cx.call_sites[site].loc);
                *self
                    .calls
                    .entry(site)
                    .or_insert(module.distinct_debug_node(Form::Location, &call.fields()))
            })
        });
        Location {
            line: position.line,
            column: position.column.min(LAST_COLUMN),
            scope,
            inlined_at,
        }
    }

    /// What every kind of variable has. `declared` is where it is declared.
    fn declaration(
        &mut self,
        module: &mut Module,
        name: NameId,
        declared: Loc,
    ) -> Vec<(&'static str, Field)> {
        let position = self.types.locator.position(declared.span);
        let routine = self
            .table
            .frame(self.cx, self.root, declared.inlined_at)
            .routine;
        vec![
            ("name", module.text(&self.cx.names[name]).into()),
            (
                "scope",
                self.scope(module, routine, self.blocks.round(declared.span))
                    .0
                    .into(),
            ),
            ("file", self.types.file(module, position.file).into()),
            ("line", position.line.into()),
            (
                "type",
                self.types
                    .node(module, self.table.variables[&name].ty)
                    .into(),
            ),
        ]
    }

    pub fn variable(&mut self, module: &mut Module, name: NameId, declared: Loc) -> Node {
        let (mut fields, argument) = (
            self.declaration(module, name, declared),
            self.table.variables[&name].argument,
        );
        fields.insert(
            0,
            ("tag", if argument.is_some() { ARGUMENT } else { LOCAL }),
        );
        fields.extend(argument.map(|argument| ("arg", argument.into())));
        module.debug_node(Form::LocalVariable, &fields)
    }

    /// Describes a variable that lives in a global, as C's static locals do.
    pub fn add_global(&mut self, module: &mut Module, name: NameId, declared: Loc, global: Value) {
        let (mut fields, yes) = (self.declaration(module, name, declared), Field::Flag(true));
        fields.extend([
            ("isLocal", yes),
            ("isDefinition", yes),
            ("variable", module.value_node(global).into()),
        ]);
        self.globals
            .push(module.debug_node(Form::GlobalVariable, &fields));
    }

    pub fn compile_unit(self, module: &mut Module) -> Node {
        let fields = [
            ("language", Field::Word("DW_LANG_C_plus_plus", 4)),
            ("file", self.types.file(module, 0).into()),
            ("producer", module.text(crate::reflect::PRODUCER).into()),
            ("isOptimized", Field::Flag(self.optimised)),
            ("emissionKind", 1.into()),
            ("enums", module.numbers([]).into()),
            ("subprograms", module.tuple(self.subprograms).into()),
            ("globals", module.tuple(self.globals).into()),
        ];
        module.distinct_debug_node(Form::CompileUnit, &fields)
    }
}
