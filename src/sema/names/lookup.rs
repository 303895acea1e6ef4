//! Searches for a declared name from the current position. Nothing here reports an error.
//!
//! Inside a template's instance a search has two rounds. The first sees only what was declared
//! before the template, as in C++. If that finds nothing, a later name is still better than none.
//!
//! The names of all open blocks are on one stack. Those below the position's *floor* belong to a
//! function whose check was interrupted, and are out of sight.

use crate::base::Symbol;
use crate::sema::context::CheckContext;
use crate::sema::model::{
    DeclaredName, Entity, LATEST_POINT, LookupFilter, NameQuery, ScopeId, Scopes,
};
use crate::sema::tree::LocalId;
use crate::syntax::ast::Ident;

impl<'a> CheckContext<'a, '_> {
    /// Looks up a name without a qualifier: in the open blocks, and then in each enclosing scope.
    ///
    /// What an instance itself declares, such as its template's parameters, counts as a use of
    /// something dependent. Locals are left out, since only some of them have dependent types.
    pub fn lookup_unqualified(
        &mut self,
        name: Symbol,
        filter: LookupFilter,
    ) -> Option<DeclaredName<'a>> {
        if let Some(found) = self.block_names.find(self.position.floor, name, filter) {
            if self.in_template_instance() && !matches!(found.entity, Entity::Local(_)) {
                self.position.dependent_uses += 1;
            }
            return Some(found);
        }
        if !self.model.scopes.is_declared_anywhere(name) {
            return None;
        }

        let start = self.position.scope;
        let (found, scope) = self.search(name, filter, |scopes, query| {
            scopes.find_outwards(start, query)
        })?;
        if self.model.scopes[scope].is_instance {
            self.position.dependent_uses += 1;
        }
        Some(found)
    }

    /// Looks up `scope::name`.
    pub fn lookup_qualified(
        &mut self,
        scope: ScopeId,
        name: Symbol,
        filter: LookupFilter,
    ) -> Option<DeclaredName<'a>> {
        self.search(name, filter, |scopes, query| {
            scopes.find_qualified(scope, query)
        })
    }

    /// Looks up a name only where a declaration would put it: in the innermost block, or outside a
    /// function in the current scope.
    pub fn lookup_innermost(&self, name: Symbol, filter: LookupFilter) -> Option<DeclaredName<'a>> {
        match self.position.block_start {
            Some(start) => self.block_names.find(start, name, filter),
            None => self
                .model
                .scopes
                .declared_in(self.position.scope, name, filter),
        }
    }

    /// Returns the local variable that a name refers to, if it refers to one. This is a fast path:
    /// most names in a function are locals.
    #[inline]
    pub fn lookup_local(&self, name: Symbol) -> Option<LocalId> {
        let found = self
            .block_names
            .find(self.position.floor, name, LookupFilter::Anything)?;
        // Only the slow path reports the limit on searches, and logs the name.
        let needs_slow_path = self.model.scopes.is_over_search_limit() | self.options.logs_names;
        match found.entity {
            Entity::Local(id) if !needs_slow_path => Some(id),
            _ => None,
        }
    }

    /// Returns the names that an unqualified lookup could find, to suggest one for a misspelling.
    pub fn visible_names(&self) -> Vec<Ident> {
        let scopes = &self.model.scopes;
        let mut names = Vec::new();
        for scope in scopes.ancestors(self.position.scope) {
            names.extend(scopes.member_names(scope));
        }
        let in_blocks = self.block_names.iter_from(self.position.floor);
        names.extend(in_blocks.filter_map(|(name, declared)| declared.valid_name(name)));
        names
    }

    /// Runs `find` as of the current template's point of definition, and failing that as of now.
    fn search<T>(
        &mut self,
        name: Symbol,
        filter: LookupFilter,
        find: impl Fn(&mut Scopes<'a>, NameQuery) -> Option<T>,
    ) -> Option<T> {
        let scopes = &mut self.model.scopes;
        let query_at = |definition_point| NameQuery {
            name,
            filter,
            definition_point,
        };

        if let Some(point) = scopes[self.position.scope].definition_point
            && let Some(found) = find(scopes, query_at(point))
        {
            return Some(found);
        }
        find(scopes, query_at(LATEST_POINT))
    }
}
