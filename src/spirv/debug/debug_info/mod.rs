//! Writes `NonSemantic.Shader.DebugInfo.100`, with which a debugger such as RenderDoc steps through
//! the source and shows its variables.
//!
//! The format is a set of extended instructions. Those outside functions describe the source: its
//! files, types, functions and variables. Those among the code say which scope and line the next
//! instructions belong to, and which value a variable has. Every operand is an id, even a line
//! number.
//!
//! This file has the instructions among the code. `set.rs` encodes instructions and describes
//! files, `types.rs` describes types, and `scopes.rs` describes functions, blocks and inlined
//! calls.

mod scopes;
mod set;
mod types;

use rspirv::spirv::Word;
use rustc_hash::FxHashSet;

use self::scopes::{DebugScope, DebugScopes};
use self::set::{DebugOp, DebugSet, FLAG_IS_LOCAL, SourcePosition};
use self::types::DebugTypes;
use super::additions::Additions;
use super::rewrite::DebugFormat;
use crate::base::Span;
use crate::ir::{Context, DebugTable, Loc, NameId};
use crate::reflect::{Locator, PRODUCER};
use crate::spirv::module::{DebugSubject, VariableUpdate};
use crate::spirv::types::shapes::is_single_row;

pub struct DebugInfo<'a, 'module> {
    cx: &'a Context,
    table: &'a DebugTable,
    /// The compiler's command line, with which a debugger can compile the shader again.
    arguments: &'a str,
    set: DebugSet<'a, 'module>,
    types: DebugTypes<'a>,
    scopes: DebugScopes<'a>,
    /// The variables that have been given a value so far.
    assigned_variables: FxHashSet<NameId>,
    /// What the last `DebugScope` and the last `DebugLine` in the open block said.
    current_scope: Option<DebugScope>,
    current_position: Option<SourcePosition>,
}

impl<'a, 'module> DebugInfo<'a, 'module> {
    /// `files` has the name and the text of each source file to record, in the locator's order.
    pub fn new(
        cx: &'a Context,
        table: &'a DebugTable,
        locator: Locator<'a>,
        additions: &'a mut Additions<'module>,
        files: &[(String, String)],
        arguments: &'a str,
    ) -> Self {
        let blocks = locator.blocks(&table.blocks);
        DebugInfo {
            cx,
            table,
            arguments,
            set: DebugSet::new(locator, additions, files),
            types: DebugTypes::new(&cx.types),
            scopes: DebugScopes::new(cx, table, blocks),
            assigned_variables: FxHashSet::default(),
            current_scope: None,
            current_position: None,
        }
    }

    /// Makes the scope of `loc` the current one, and returns it.
    fn enter_scope(&mut self, code: &mut Vec<Word>, loc: Loc) -> DebugScope {
        let scope = self.scopes.scope_of(&mut self.set, &mut self.types, loc);
        if self.current_scope != Some(scope) {
            self.current_scope = Some(scope);
            self.set
                .push_to_code(code, DebugOp::Scope, &scope.operands());
        }
        scope
    }

    /// The `DebugLocalVariable` of a variable that is declared at `span`, in the given scope.
    fn local_variable(&mut self, name: NameId, span: Span, scope: DebugScope) -> Word {
        let variable = self.table.variables[&name];
        let set = &mut self.set;
        let name = set.string(&self.cx.names[name]);
        let SourcePosition { file, line, column } = set.position(span);
        let ty = self.types.describe(set, variable.ty);
        let flags = set.uint(FLAG_IS_LOCAL);

        let mut operands = vec![name, ty, file, line, column, scope.lexical_scope, flags];
        if let Some(argument) = variable.argument {
            operands.push(set.uint(argument));
        }
        set.declare(DebugOp::LocalVariable, &operands)
    }
}

impl DebugFormat for DebugInfo<'_, '_> {
    fn start_function(&mut self, code: &mut Vec<Word>, function: Word, span: Span) {
        let set = &mut self.set;
        let description = self.scopes.start_function(set, &mut self.types, span);
        set.push_to_code(code, DebugOp::FunctionDefinition, &[description, function]);

        let producer = set.string(PRODUCER);
        let arguments = set.string(self.arguments);
        set.declare(
            DebugOp::EntryPoint,
            &[description, set.compilation_unit(), producer, arguments],
        );
    }

    fn start_block(&mut self) {
        self.current_scope = None;
        self.current_position = None;
    }

    fn set_location(&mut self, code: &mut Vec<Word>, loc: Loc) {
        self.enter_scope(code, loc);
        let position = self.set.position(loc.span);
        if self.current_position != Some(position) {
            self.current_position = Some(position);
            // The instruction takes a range of lines and a range of columns.
            let SourcePosition { file, line, column } = position;
            self.set
                .push_to_code(code, DebugOp::Line, &[file, line, line, column, column]);
        }
    }

    fn update_variable(&mut self, code: &mut Vec<Word>, declaration: Loc, update: &VariableUpdate) {
        // An undefined value is worth writing only to end an earlier value.
        if update.subject == DebugSubject::Undefined
            && !self.assigned_variables.contains(&update.name)
        {
            return;
        }
        self.assigned_variables.insert(update.name);

        let scope = self.enter_scope(code, declaration);
        let variable = self.local_variable(update.name, declaration.span, scope);
        let empty_expression = self.set.declare(DebugOp::Expression, &[]);

        // The indices follow the SPIR-V type, in which a matrix of one row has no level of rows.
        let mut operands = vec![variable, update.id, empty_expression];
        let mut ty = self.table.variables[&update.name].ty;
        for &index in &update.path {
            if !is_single_row(ty) {
                operands.push(self.set.uint(index));
            }
            ty = self.cx.types.part(ty, index);
        }

        let op = match update.subject {
            DebugSubject::Memory => DebugOp::Declare,
            DebugSubject::Value | DebugSubject::Undefined => DebugOp::Value,
        };
        self.set.push_to_code(code, op, &operands);
    }
}
