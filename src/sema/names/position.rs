//! Tracks where the check is: the current scope, and the open blocks with the names in them.
//!
//! A *scope* is a namespace, a struct, an enum or a template's parameters, and the model keeps it.
//! A *block* is a pair of braces in a function, and its names are forgotten when it closes.
//!
//! The names of all open blocks are on one stack. The check of a function can be interrupted, as
//! when it instantiates a struct template. The function's names then stay on the stack, below a
//! *floor* that lookups do not pass.

use crate::base::{IdMap, Spelling, Symbol};
use crate::sema::context::CheckContext;
use crate::sema::model::{
    DeclaredName, DefinitionPoint, Entity, GLOBAL_SCOPE, LookupFilter, ScopeId,
};
use crate::types::Ty;

/// Where names are being looked up and declared.
#[derive(Clone, Copy)]
pub struct ScopePosition {
    /// The innermost scope.
    pub scope: ScopeId,
    /// The block names below this index belong to a function whose check was interrupted.
    pub(super) floor: usize,
    /// The index of the first name of the innermost block. It is `None` outside a function.
    pub(super) block_start: Option<usize>,
    /// Counts the uses from here of anything that depends on a template's parameters.
    pub dependent_uses: u32,
}

impl ScopePosition {
    /// The position at the top level of a file.
    pub const GLOBAL: ScopePosition = ScopePosition {
        scope: GLOBAL_SCOPE,
        floor: 0,
        block_start: None,
        dependent_uses: 0,
    };
}

/// One declaration in a block.
struct BlockName<'a> {
    name: Symbol,
    declared: DeclaredName<'a>,
    /// The place on the stack of the declaration that this one hides.
    hides: u32,
}

/// The names that the open blocks declare. A place on the stack counts from 1, and 0 means none.
#[derive(Default)]
pub struct BlockNames<'a> {
    stack: Vec<BlockName<'a>>,
    /// For each name, the place of its latest declaration.
    innermost: IdMap<Spelling, u32>,
}

impl<'a> BlockNames<'a> {
    /// Adds a name to the innermost block, whose names begin at index `block_start`. Returns the
    /// name's previous declaration if that is in the same block.
    pub(super) fn push(
        &mut self,
        block_start: usize,
        name: Symbol,
        declared: DeclaredName<'a>,
    ) -> Option<DeclaredName<'a>> {
        let hides = self.innermost[name];
        self.stack.push(BlockName {
            name,
            declared,
            hides,
        });
        self.innermost[name] = self.stack.len() as u32;

        if hides as usize > block_start {
            Some(self.stack[hides as usize - 1].declared)
        } else {
            None
        }
    }

    /// Returns the latest declaration of `name` that passes `filter`, from index `start` on.
    pub(super) fn find(
        &self,
        start: usize,
        name: Symbol,
        filter: LookupFilter,
    ) -> Option<DeclaredName<'a>> {
        let mut place = self.innermost[name] as usize;
        while place > start {
            let candidate = &self.stack[place - 1];
            if filter.accepts(candidate.declared.entity) {
                return Some(candidate.declared);
            }
            place = candidate.hides as usize;
        }
        None
    }

    /// Returns the declarations from index `start` on, the oldest first.
    pub(super) fn iter_from(
        &self,
        start: usize,
    ) -> impl Iterator<Item = (Symbol, DeclaredName<'a>)> {
        self.stack[start..]
            .iter()
            .map(|entry| (entry.name, entry.declared))
    }

    /// Forgets the declarations from index `start` on, and uncovers those that they hid.
    fn truncate(&mut self, start: usize) {
        for entry in self.stack.drain(start..).rev() {
            self.innermost[entry.name] = entry.hides;
        }
    }
}

impl CheckContext<'_, '_> {
    /// Moves to `scope`, outside any function. Returns the position to give to `leave_scope`.
    pub fn enter_scope(&mut self, scope: ScopeId) -> ScopePosition {
        let inner = ScopePosition {
            scope,
            floor: self.block_names.stack.len(),
            block_start: None,
            dependent_uses: 0,
        };
        std::mem::replace(&mut self.position, inner)
    }

    /// Moves back to the position that `enter_scope` returned.
    pub fn leave_scope(&mut self, outer: ScopePosition) {
        self.position = outer;
    }

    /// Opens a block. Returns the position to give to `close_block`.
    pub fn open_block(&mut self) -> ScopePosition {
        let outer = self.position;
        self.position.block_start = Some(self.block_names.stack.len());
        outer
    }

    /// Forgets the innermost block's names, and moves to the position that `open_block` returned.
    pub fn close_block(&mut self, outer: ScopePosition) {
        let start = self.position.block_start.expect("a block is open");
        self.block_names.truncate(start);
        self.position = outer;
    }

    /// Whether a block is open, so that a declaration is a local one.
    pub fn in_function(&self) -> bool {
        self.position.block_start.is_some()
    }

    /// Whether the current scope lies in an instance of a template.
    pub fn in_template_instance(&self) -> bool {
        self.model.scopes[self.position.scope].is_instance
    }

    /// Returns the point of definition of a template that is declared here and now. Inside an
    /// instance, it is that of the instance's own template. See [`DefinitionPoint`].
    pub fn definition_point(&self) -> DefinitionPoint {
        let scopes = &self.model.scopes;
        scopes[self.position.scope]
            .definition_point
            .unwrap_or(scopes.template_count)
    }

    /// Returns the struct whose member is being declared. The scopes of template parameters may lie
    /// between the struct and the member.
    pub fn enclosing_struct(&self) -> Option<Ty> {
        let mut scope = &self.model.scopes[self.position.scope];
        while scope.binds_parameters {
            scope = &self.model.scopes[scope.parent?];
        }
        scope.record
    }

    /// Returns the innermost namespace round the current position.
    pub fn current_namespace(&self) -> ScopeId {
        self.model.scopes.namespace_of(self.position.scope)
    }

    /// Returns the names of the namespaces round the current position, from the outermost in.
    pub fn namespace_names(&self) -> Vec<Symbol> {
        let scopes = &self.model.scopes;
        let mut names: Vec<Symbol> = scopes
            .ancestors(self.position.scope)
            .filter_map(|scope| scopes[scope].name)
            .collect();
        names.reverse();
        names
    }

    /// Returns the parent scope for a struct that is defined here.
    ///
    /// A struct in a function can use the function's types and constants, and its scope outlives
    /// the function's blocks. So its parent is a new scope with a copy of those names.
    pub fn parent_scope_for_struct(&mut self) -> ScopeId {
        if !self.in_function() {
            return self.position.scope;
        }

        let copy = self.model.scopes.create(self.position.scope);
        for (name, declared) in self.block_names.iter_from(self.position.floor) {
            if !matches!(declared.entity, Entity::Local(_)) {
                self.model.scopes.copy_block_name(copy, name, declared);
            }
        }
        copy
    }
}
