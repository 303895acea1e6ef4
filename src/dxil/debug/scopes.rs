//! The files, functions, inlined calls and variables that locations refer to.

use rustc_hash::FxHashMap;

use super::types::DebugTypes;
use crate::base::Id;
use crate::dxil::llvm::debug_metadata::{DebugField, DebugLocation, DebugNodeKind};
use crate::dxil::llvm::{MdNode, Module, Value};
use crate::ir::{CallSite, Context, DebugTable, FunctionId, Loc, NameId};
use crate::reflect::{Blocks, Locator, Position};
use crate::types::Ty;

const PROTOTYPED: DebugField = DebugField::Symbolic("DIFlagPrototyped", 1 << 8);
const LOCAL: DebugField = DebugField::Symbolic("DW_TAG_auto_variable", 0x100);
const ARGUMENT: DebugField = DebugField::Symbolic("DW_TAG_arg_variable", 0x101);
/// Columns past this do not fit LLVM's 16 bits.
const LAST_COLUMN: u32 = u16::MAX as u32;

/// Makes the debug nodes for the source's functions, blocks, inlined calls and variables, each when
/// it is first needed.
pub struct DebugScopes<'a> {
    cx: &'a Context,
    table: &'a DebugTable,
    blocks: Blocks<'a>,
    types: DebugTypes<'a>,
    optimised: bool,
    /// The source's function that the DXIL function being described stands for.
    root: FunctionId,
    /// The node and the file of each function, and of each block in it.
    scopes: FxHashMap<(FunctionId, Option<usize>), (MdNode, usize)>,
    subprograms: Vec<MdNode>,
    globals: Vec<MdNode>,
    locations: FxHashMap<Loc, Option<DebugLocation>>,
    calls: FxHashMap<Id<CallSite>, MdNode>,
}

impl<'a> DebugScopes<'a> {
    pub fn new(
        cx: &'a Context,
        table: &'a DebugTable,
        locator: Locator<'a>,
        optimised: bool,
    ) -> DebugScopes<'a> {
        let (scopes, subprograms, globals, locations, calls) = Default::default();
        let (root, blocks) = (FunctionId::new(0), locator.blocks(&table.blocks));
        let types = DebugTypes::new(&cx.types, locator);
        DebugScopes {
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

    /// Starts on a function that the module defines. The function shares no scope with the others,
    /// although it may inline them.
    pub fn enter_function(&mut self, module: &mut Module, root: FunctionId, function: Value) {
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
    ) -> (MdNode, usize) {
        let routine = self.table.routine(id);
        let position = self.types.locator.position(routine.span);
        let result = (routine.result != Ty::VOID).then(|| self.types.node(module, routine.result));
        let (file, types) = (
            self.types.file(module, position.file).into(),
            module.md_tuple([result]).into(),
        );
        let mut fields = vec![
            ("name", module.md_string(&routine.name).into()),
            ("scope", file),
            ("file", file),
            ("line", position.line.into()),
            (
                "type",
                module
                    .debug_node(DebugNodeKind::SubroutineType, &[("types", types)])
                    .into(),
            ),
            ("isDefinition", DebugField::Flag(true)),
            ("scopeLine", position.line.into()),
            ("flags", PROTOTYPED),
            ("isOptimized", DebugField::Flag(self.optimised)),
        ];
        fields.extend(function.map(|function| ("function", module.md_value(function).into())));
        self.subprograms
            .push(module.distinct_debug_node(DebugNodeKind::Subprogram, &fields));
        (self.subprograms[self.subprograms.len() - 1], position.file)
    }

    fn scope(
        &mut self,
        module: &mut Module,
        routine: FunctionId,
        block: Option<usize>,
    ) -> (MdNode, usize) {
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
                        DebugNodeKind::LexicalBlock,
                        &[&[("scope", parent.into())], &place[..]].concat(),
                    ),
                    file,
                )
            }
        };
        *self.scopes.entry((routine, block)).or_insert(made)
    }

    /// Returns the debug location for `loc`, or `None` for code that has no source.
    pub fn location(&mut self, module: &mut Module, loc: Loc) -> Option<DebugLocation> {
        self.locations.get(&loc).copied().unwrap_or_else(|| {
            let made = Some(self.locate(module, loc)).filter(|location| location.line > 0);
            *self.locations.entry(loc).or_insert(made)
        })
    }

    fn locate(&mut self, module: &mut Module, loc: Loc) -> DebugLocation {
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
            scope = module.debug_node(DebugNodeKind::LexicalBlockFile, &fields);
        }
        let inlined_at = frame.inlined_at.map(|site| {
            self.calls.get(&site).copied().unwrap_or_else(|| {
                let call = self.locate(module, self.cx.call_sites[site].loc);
                *self
                    .calls
                    .entry(site)
                    .or_insert(module.distinct_debug_node(DebugNodeKind::Location, &call.fields()))
            })
        });
        DebugLocation {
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
    ) -> Vec<(&'static str, DebugField)> {
        let position = self.types.locator.position(declared.span);
        let routine = self
            .table
            .frame(self.cx, self.root, declared.inlined_at)
            .routine;
        vec![
            ("name", module.md_string(&self.cx.names[name]).into()),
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

    /// Returns the `DILocalVariable` of the variable that is declared at `declared`.
    pub fn variable(&mut self, module: &mut Module, name: NameId, declared: Loc) -> MdNode {
        let (mut fields, argument) = (
            self.declaration(module, name, declared),
            self.table.variables[&name].argument,
        );
        fields.insert(
            0,
            ("tag", if argument.is_some() { ARGUMENT } else { LOCAL }),
        );
        fields.extend(argument.map(|argument| ("arg", argument.into())));
        module.debug_node(DebugNodeKind::LocalVariable, &fields)
    }

    /// Describes a variable that lives in a global, as C's static locals do.
    pub fn add_global(&mut self, module: &mut Module, name: NameId, declared: Loc, global: Value) {
        let (mut fields, yes) = (
            self.declaration(module, name, declared),
            DebugField::Flag(true),
        );
        fields.extend([
            ("isLocal", yes),
            ("isDefinition", yes),
            ("variable", module.md_value(global).into()),
        ]);
        self.globals
            .push(module.debug_node(DebugNodeKind::GlobalVariable, &fields));
    }

    /// Returns the `DICompileUnit`, which lists all the functions and globals that were described.
    pub fn compile_unit(self, module: &mut Module) -> MdNode {
        let fields = [
            ("language", DebugField::Symbolic("DW_LANG_C_plus_plus", 4)),
            ("file", self.types.file(module, 0).into()),
            (
                "producer",
                module.md_string(crate::reflect::PRODUCER).into(),
            ),
            ("isOptimized", DebugField::Flag(self.optimised)),
            ("emissionKind", 1.into()),
            ("enums", module.md_i32_tuple([]).into()),
            ("subprograms", module.md_tuple(self.subprograms).into()),
            ("globals", module.md_tuple(self.globals).into()),
        ];
        module.distinct_debug_node(DebugNodeKind::CompileUnit, &fields)
    }
}
