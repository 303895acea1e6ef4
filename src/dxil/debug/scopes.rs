//! Makes the debug nodes for the source's functions, lexical blocks, inlined calls and variables.
//!
//! Every call has been inlined, yet a debugger shows a call stack. It rebuilds the stack from the
//! location of an instruction. `scope` leads through the lexical blocks to the function that the
//! code was written in, and `inlinedAt` is the location of the call of that function:
//!
//! ```text
//! 1  float twice(float x) {         !1 = DISubprogram(name: "twice")
//! 2      return x + x;              fadd, at DILocation(line: 2, scope: !1, inlinedAt: !3)
//! 3  }
//! 4  float main(float y : Y) {      !2 = DISubprogram(name: "main")
//! 5      return twice(y);           !3 = DILocation(line: 5, scope: !2)
//! 6  }
//! ```
//!
//! Each node is made when it is first needed, so only code that survives is described.

use rustc_hash::FxHashMap;

use super::types::DebugTypes;
use crate::base::Id;
use crate::dxil::llvm::debug_metadata::{DebugField, DebugLocation, DebugNodeKind, NamedField};
use crate::dxil::llvm::{MdNode, Module, Value};
use crate::ir::{CallSite, Context, DebugTable, FunctionId, Loc, NameId};
use crate::reflect::{LexicalBlocks, Locator, PRODUCER};
use crate::types::Ty;

const FLAG_PROTOTYPED: DebugField = DebugField::Number(1 << 8);
const TAG_LOCAL_VARIABLE: DebugField = DebugField::Number(0x100);
const TAG_PARAMETER: DebugField = DebugField::Number(0x101);
const LANGUAGE_CPP: DebugField = DebugField::Number(4);
/// The `emissionKind` of a compile unit that describes variables and types as well as lines.
const FULL_DEBUG: DebugField = DebugField::Number(1);
/// LLVM holds a column in 16 bits.
const MAX_COLUMN: u32 = u16::MAX as u32;
/// The index of the file that was compiled.
const MAIN_FILE: usize = 0;

/// A function of the source, or a lexical block in one.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct SourceScope {
    function: FunctionId,
    /// The index of the lexical block, or `None` for the function itself.
    block: Option<usize>,
}

/// The `DISubprogram` or the `DILexicalBlock` for a [`SourceScope`].
#[derive(Clone, Copy)]
struct ScopeNode {
    node: MdNode,
    /// The index of the file in which the scope starts.
    file: usize,
}

/// Makes and remembers the debug nodes for the source's scopes, locations and variables.
pub struct DebugScopes<'a> {
    cx: &'a Context,
    table: &'a DebugTable,
    lexical_blocks: LexicalBlocks<'a>,
    types: DebugTypes<'a>,
    optimised: bool,
    /// Every `DISubprogram` and `DIGlobalVariable` so far, which the compile unit will list.
    subprograms: Vec<MdNode>,
    globals: Vec<MdNode>,

    /// The source function that the current DXIL function was compiled from. The three caches below
    /// hold only for the current function.
    current_function: FunctionId,
    scopes: FxHashMap<SourceScope, ScopeNode>,
    locations: FxHashMap<Loc, Option<DebugLocation>>,
    /// The `DILocation` of each inlined call.
    call_sites: FxHashMap<Id<CallSite>, MdNode>,
}

impl<'a> DebugScopes<'a> {
    pub fn new(
        cx: &'a Context,
        table: &'a DebugTable,
        locator: Locator<'a>,
        optimised: bool,
    ) -> DebugScopes<'a> {
        DebugScopes {
            cx,
            table,
            lexical_blocks: locator.blocks(&table.blocks),
            types: DebugTypes::new(&cx.types, locator),
            optimised,
            subprograms: Vec::new(),
            globals: Vec::new(),
            current_function: FunctionId::new(0),
            scopes: FxHashMap::default(),
            locations: FxHashMap::default(),
            call_sites: FxHashMap::default(),
        }
    }

    /// Starts on `definition`, a DXIL function that was compiled from the source's `function`. It
    /// shares no scope with the module's other functions, although it may inline the same code.
    pub fn enter_function(&mut self, module: &mut Module, function: FunctionId, definition: Value) {
        self.current_function = function;
        self.scopes = FxHashMap::default();
        self.locations = FxHashMap::default();
        self.call_sites = FxHashMap::default();

        let subprogram = self.make_subprogram(module, function, Some(definition));
        let scope = SourceScope {
            function,
            block: None,
        };
        self.scopes.insert(scope, subprogram);
    }

    /// Returns the node of a scope, and makes it if this is its first use.
    fn scope_node(&mut self, module: &mut Module, scope: SourceScope) -> ScopeNode {
        if let Some(&known) = self.scopes.get(&scope) {
            return known;
        }
        let node = match scope.block {
            // `enter_function` has made the current function's node, so this one was inlined.
            None => {
                let definition = None;
                self.make_subprogram(module, scope.function, definition)
            }
            Some(block) => {
                let parent = SourceScope {
                    function: scope.function,
                    block: self.lexical_blocks[block].parent,
                };
                let parent = self.scope_node(module, parent);
                self.make_lexical_block(module, block, parent.node)
            }
        };
        self.scopes.insert(scope, node);
        node
    }

    /// Makes the `DISubprogram` of a source function. An inlined function has no `definition`.
    fn make_subprogram(
        &mut self,
        module: &mut Module,
        function: FunctionId,
        definition: Option<Value>,
    ) -> ScopeNode {
        let routine = self.table.routine(function);
        let position = self.types.locator.position(routine.span);
        let function_type = self.make_function_type(module, routine.result);
        let file = self.types.file_node(module, position.file);

        let mut fields = vec![
            ("name", module.md_string(&routine.name).into()),
            ("scope", file.into()),
            ("file", file.into()),
            ("line", position.line.into()),
            ("type", function_type.into()),
            ("isDefinition", DebugField::Flag(true)),
            ("scopeLine", position.line.into()),
            ("flags", FLAG_PROTOTYPED),
            ("isOptimized", DebugField::Flag(self.optimised)),
        ];
        if let Some(definition) = definition {
            fields.push(("function", module.md_value(definition).into()));
        }
        let node = module.distinct_debug_node(DebugNodeKind::Subprogram, &fields);
        self.subprograms.push(node);
        ScopeNode {
            node,
            file: position.file,
        }
    }

    /// Makes a `DISubroutineType`. It lists only the result's type, in which null means `void`.
    fn make_function_type(&mut self, module: &mut Module, result: Ty) -> MdNode {
        let result_node = if result == Ty::VOID {
            None
        } else {
            Some(self.types.type_node(module, result))
        };
        let types = module.md_tuple([result_node]);
        module.debug_node(DebugNodeKind::SubroutineType, &[("types", types.into())])
    }

    fn make_lexical_block(
        &mut self,
        module: &mut Module,
        block: usize,
        parent: MdNode,
    ) -> ScopeNode {
        let position = self.types.locator.position(self.lexical_blocks[block].span);
        let fields = [
            ("scope", parent.into()),
            ("file", self.types.file_node(module, position.file).into()),
            ("line", position.line.into()),
            ("column", position.column.min(MAX_COLUMN).into()),
        ];
        ScopeNode {
            node: module.distinct_debug_node(DebugNodeKind::LexicalBlock, &fields),
            file: position.file,
        }
    }

    /// Returns the debug location for `loc`, or `None` for code that has no source.
    pub fn location(&mut self, module: &mut Module, loc: Loc) -> Option<DebugLocation> {
        if let Some(&known) = self.locations.get(&loc) {
            return known;
        }
        let location = match self.make_location(module, loc) {
            DebugLocation { line: 0, .. } => None,
            location => Some(location),
        };
        self.locations.insert(loc, location);
        location
    }

    fn make_location(&mut self, module: &mut Module, loc: Loc) -> DebugLocation {
        let position = self.types.locator.position(loc.span);
        // The frame is that of the call stack: its routine is the function that the code was
        // written in. `round` finds the innermost lexical block around a span.
        let frame = self
            .table
            .frame(self.cx, self.current_function, loc.inlined_at);
        let scope = SourceScope {
            function: frame.routine,
            block: self.lexical_blocks.round(loc.span),
        };
        DebugLocation {
            line: position.line,
            column: position.column.min(MAX_COLUMN),
            scope: self.scope_node_in_file(module, scope, position.file),
            inlined_at: frame
                .inlined_at
                .map(|site| self.call_site_node(module, site)),
        }
    }

    /// Returns the node for the part of a scope that is written in `file`.
    ///
    /// A location has no file of its own, and takes that of its scope. Code from another file, as
    /// after an `#include` inside a function, needs a `DILexicalBlockFile` in between.
    fn scope_node_in_file(
        &mut self,
        module: &mut Module,
        scope: SourceScope,
        file: usize,
    ) -> MdNode {
        let scope = self.scope_node(module, scope);
        if scope.file == file {
            return scope.node;
        }
        let fields = [
            ("scope", scope.node.into()),
            ("file", self.types.file_node(module, file).into()),
            ("discriminator", DebugField::Number(0)),
        ];
        module.debug_node(DebugNodeKind::LexicalBlockFile, &fields)
    }

    /// Returns the `DILocation` of an inlined call. The node is distinct, so that two calls at one
    /// position stay two calls.
    fn call_site_node(&mut self, module: &mut Module, site: Id<CallSite>) -> MdNode {
        if let Some(&known) = self.call_sites.get(&site) {
            return known;
        }
        let location = self.make_location(module, self.cx.call_sites[site].loc);
        let node = module.distinct_debug_node(DebugNodeKind::Location, &location.fields());
        self.call_sites.insert(site, node);
        node
    }

    /// Returns the `DILocalVariable` of the variable or parameter that is declared at `declared`.
    pub fn local_variable(&mut self, module: &mut Module, name: NameId, declared: Loc) -> MdNode {
        let parameter_number = self.table.variables[&name].argument;
        let tag = match parameter_number {
            Some(_) => TAG_PARAMETER,
            None => TAG_LOCAL_VARIABLE,
        };

        let mut fields = Vec::with_capacity(7);
        fields.push(("tag", tag));
        fields.extend(self.variable_fields(module, name, declared));
        if let Some(number) = parameter_number {
            fields.push(("arg", number.into()));
        }
        module.debug_node(DebugNodeKind::LocalVariable, &fields)
    }

    /// Describes a variable that lives in the LLVM global `global`, as C's static locals do.
    pub fn add_global(&mut self, module: &mut Module, name: NameId, declared: Loc, global: Value) {
        let mut fields = self.variable_fields(module, name, declared).to_vec();
        fields.extend([
            ("isLocal", DebugField::Flag(true)),
            ("isDefinition", DebugField::Flag(true)),
            ("variable", module.md_value(global).into()),
        ]);
        let node = module.debug_node(DebugNodeKind::GlobalVariable, &fields);
        self.globals.push(node);
    }

    /// Returns the fields that local and global variables both have.
    fn variable_fields(
        &mut self,
        module: &mut Module,
        name: NameId,
        declared: Loc,
    ) -> [NamedField; 5] {
        let position = self.types.locator.position(declared.span);
        let frame = self
            .table
            .frame(self.cx, self.current_function, declared.inlined_at);
        let scope = SourceScope {
            function: frame.routine,
            block: self.lexical_blocks.round(declared.span),
        };
        let ty = self.table.variables[&name].ty;
        [
            ("name", module.md_string(&self.cx.names[name]).into()),
            ("scope", self.scope_node(module, scope).node.into()),
            ("file", self.types.file_node(module, position.file).into()),
            ("line", position.line.into()),
            ("type", self.types.type_node(module, ty).into()),
        ]
    }

    /// Returns the `DICompileUnit`, which lists all the functions and globals that were described.
    pub fn into_compile_unit(self, module: &mut Module) -> MdNode {
        let no_enums: [MdNode; 0] = [];
        let fields = [
            ("language", LANGUAGE_CPP),
            ("file", self.types.file_node(module, MAIN_FILE).into()),
            ("producer", module.md_string(PRODUCER).into()),
            ("isOptimized", DebugField::Flag(self.optimised)),
            ("emissionKind", FULL_DEBUG),
            ("enums", module.md_tuple(no_enums).into()),
            ("subprograms", module.md_tuple(self.subprograms).into()),
            ("globals", module.md_tuple(self.globals).into()),
        ];
        module.distinct_debug_node(DebugNodeKind::CompileUnit, &fields)
    }
}
