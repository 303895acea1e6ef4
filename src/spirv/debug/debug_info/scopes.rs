//! Describes the scopes that code lies in: the source's functions, the blocks in them, and the
//! calls that were inlined.
//!
//! Every call has been inlined by now, so one SPIR-V function holds the code of many source
//! functions. From the chain of inlined calls that each instruction has, a debugger rebuilds the
//! call stack that the source would have had.

use rspirv::spirv::Word;
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::set::{DebugOp, DebugSet, FLAG_IS_PUBLIC, SourcePosition};
use super::types::DebugTypes;
use crate::base::{Id, Span};
use crate::ir::{CallSite, Context, DebugTable, FunctionId, Loc};
use crate::reflect::LexicalBlocks;

/// The scope of some code.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct DebugScope {
    /// The innermost `DebugFunction` or `DebugLexicalBlock`.
    pub lexical_scope: Word,
    /// The `DebugInlinedAt` of the call that brought the code here, if one did.
    inlined_at: Option<Word>,
}

impl DebugScope {
    /// The operands that stand for the scope in `DebugScope` and in `DebugInlinedAt`.
    pub fn operands(self) -> SmallVec<[Word; 2]> {
        match self.inlined_at {
            Some(call) => smallvec![self.lexical_scope, call],
            None => smallvec![self.lexical_scope],
        }
    }
}

/// The scopes that have been described. Each is described on first use.
pub struct DebugScopes<'a> {
    cx: &'a Context,
    table: &'a DebugTable,
    /// The statements in the source that declare variables of their own.
    blocks: LexicalBlocks<'a>,
    /// The source function that the SPIR-V function being rewritten stands for.
    root: FunctionId,
    /// The description of each function, and of each of the `blocks` in it.
    lexical_scopes: FxHashMap<(FunctionId, Option<usize>), Word>,
    /// The description of each call that was inlined into the current SPIR-V function.
    inlined_calls: FxHashMap<Id<CallSite>, Word>,
}

impl<'a> DebugScopes<'a> {
    pub fn new(cx: &'a Context, table: &'a DebugTable, blocks: LexicalBlocks<'a>) -> Self {
        DebugScopes {
            cx,
            table,
            blocks,
            root: FunctionId::new(0),
            lexical_scopes: FxHashMap::default(),
            inlined_calls: FxHashMap::default(),
        }
    }

    /// Moves on to the SPIR-V function that was made of the IR function at `span`, and returns the
    /// `DebugFunction` of the source function that it stands for.
    pub fn start_function(
        &mut self,
        set: &mut DebugSet,
        types: &mut DebugTypes,
        span: Span,
    ) -> Word {
        self.root = self.table.root(span);
        self.inlined_calls.clear();
        let whole_function = None;
        self.lexical_scope(set, types, self.root, whole_function)
    }

    pub fn scope_of(&mut self, set: &mut DebugSet, types: &mut DebugTypes, loc: Loc) -> DebugScope {
        let frame = self.table.frame(self.cx, self.root, loc.inlined_at);
        let inlined_at = frame
            .inlined_at
            .map(|site| self.inlined_call(set, types, site));
        // This is the innermost block that encloses the code, if any does.
        let block = self.blocks.round(loc.span);
        DebugScope {
            lexical_scope: self.lexical_scope(set, types, frame.routine, block),
            inlined_at,
        }
    }

    /// The `DebugInlinedAt` of a call: its line, and the scope that the call itself lies in.
    fn inlined_call(
        &mut self,
        set: &mut DebugSet,
        types: &mut DebugTypes,
        site: Id<CallSite>,
    ) -> Word {
        if let Some(&known) = self.inlined_calls.get(&site) {
            return known;
        }
        let call = self.cx.call_sites[site].loc;
        let mut operands = vec![set.position(call.span).line];
        operands.extend(self.scope_of(set, types, call).operands());

        let id = set.declare_distinct(DebugOp::InlinedAt, &operands);
        self.inlined_calls.insert(site, id);
        id
    }

    /// The description of a block in a function, or of the function itself if `block` is `None`.
    fn lexical_scope(
        &mut self,
        set: &mut DebugSet,
        types: &mut DebugTypes,
        function: FunctionId,
        block: Option<usize>,
    ) -> Word {
        if let Some(&known) = self.lexical_scopes.get(&(function, block)) {
            return known;
        }
        let id = match block {
            Some(block) => {
                let parent = self.lexical_scope(set, types, function, self.blocks[block].parent);
                let SourcePosition { file, line, column } = set.position(self.blocks[block].span);
                set.declare_distinct(DebugOp::LexicalBlock, &[file, line, column, parent])
            }
            None => self.describe_function(set, types, function),
        };
        self.lexical_scopes.insert((function, block), id);
        id
    }

    /// Adds a `DebugFunction`. Its type names only the result, and none of the parameters.
    fn describe_function(
        &self,
        set: &mut DebugSet,
        types: &mut DebugTypes,
        function: FunctionId,
    ) -> Word {
        let source = self.table.routine(function);
        let flags = set.uint(FLAG_IS_PUBLIC);
        let name = set.string(&source.name);
        let result = types.describe(set, source.result);
        let ty = set.declare(DebugOp::TypeFunction, &[flags, result]);
        let SourcePosition { file, line, column } = set.position(source.span);

        let parent = set.compilation_unit();
        let linkage_name = name;
        let scope_line = line;
        let operands = [
            name,
            ty,
            file,
            line,
            column,
            parent,
            linkage_name,
            flags,
            scope_line,
        ];
        set.declare_distinct(DebugOp::Function, &operands)
    }
}
