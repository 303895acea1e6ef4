//! Finds the namespaces that a scope imports at any depth, and which of them may declare a name.
//!
//! `using namespace` is transitive, so the directives form a graph, which may have cycles:
//!
//! ```text
//! namespace A { static int x; }
//! namespace B { using namespace A; }
//! namespace C { using namespace B; }    // B and A are reachable from C, in that order
//! ```
//!
//! To look up `x` from `C`, two lists must be intersected: the namespaces that are reachable from
//! `C`, and the *declarers* of `x`. Either list may be very long, so the search goes through the
//! shorter one, and the reachable namespaces are cached.
//!
//! A *point* is the place in the source where a template is defined. A lookup from the template
//! does not see the directives after it.

use smallvec::SmallVec;

use super::{ScopeList, ScopeSet};
use crate::sema::model::scopes::{DefinitionPoint, NameQuery, ScopeId, Scopes};

/// The namespaces that are reachable from one scope, as a template defined at `point` sees them.
#[derive(Clone)]
pub(super) struct CachedReachable {
    point: DefinitionPoint,
    namespaces: ScopeSet,
}

impl Scopes<'_> {
    /// Returns all that `scope` imports at any depth, the nearest first. So the list starts with
    /// the scope's own imports, in their order. Directives after `point` are ignored.
    pub fn transitive_imports(&self, scope: ScopeId, point: DefinitionPoint) -> ScopeSet {
        self.walk_imports(scope, point, |_| true)
    }

    /// Walks the imports from `start` breadth first, and returns the scopes that it reaches. It
    /// follows the imports of a reached scope only if `walks_through` holds for that scope.
    pub(super) fn walk_imports(
        &self,
        start: ScopeId,
        point: DefinitionPoint,
        walks_through: impl Fn(ScopeId) -> bool,
    ) -> ScopeSet {
        // The set is also the queue: the scopes from index `next` on have not been visited.
        let mut reached: ScopeSet = self.visible_imports(start, point).collect();
        let mut next = 0;
        while let Some(&scope) = reached.get_index(next) {
            next += 1;
            if walks_through(scope) {
                reached.extend(self.visible_imports(scope, point));
            }
        }
        reached
    }

    /// Counts a walk from `start` toward the limit on searches. Its work is the number of
    /// directives in the scopes that it has `reached`.
    pub(super) fn count_walk(&mut self, start: ScopeId, reached: &ScopeSet) {
        let mut directive_count = self.scopes[start].imports.len();
        for &scope in reached {
            directive_count += self.scopes[scope].imports.len();
        }
        self.imports.count_search(directive_count);
    }

    /// Returns namespaces that are reachable from `scope`, the nearest first. All those that
    /// declare the query's name are among them, but some of them may not declare it.
    pub(super) fn possible_declarers(&mut self, scope: ScopeId, query: NameQuery) -> ScopeList {
        if self.imports.has_stopped_searching {
            return ScopeList::new();
        }
        let Some(declarers) = self.imports.declarers.get(&query.name) else {
            return ScopeList::new();
        };

        // No walk is needed if each declarer is imported either directly or not at all.
        let direct = &self.scopes[scope].imports;
        let may_be_indirect = |&declarer: &ScopeId| {
            self.scopes[declarer].is_imported
                && !self.imports_directly(scope, declarer, query.definition_point)
        };
        if declarers.len() <= direct.len() && !declarers.iter().any(may_be_indirect) {
            let found = intersect_in_order(direct, declarers);
            self.imports.count_search(declarers.len());
            return found;
        }

        let reachable = self.take_reachable(scope, query.definition_point);
        let namespaces = &reachable.namespaces;
        let declarers = &self.imports.declarers[&query.name];
        let found = if declarers.len() < namespaces.len() {
            intersect_in_order(namespaces, declarers)
        } else {
            namespaces.iter().copied().collect()
        };
        self.imports
            .count_search(declarers.len().min(namespaces.len()));
        self.imports.cache_of(scope).reachable = Some(reachable);
        found
    }

    /// Takes the namespaces that are reachable from `scope` out of its cache, or else walks them.
    fn take_reachable(&mut self, scope: ScopeId, point: DefinitionPoint) -> CachedReachable {
        // All points after the last directive see the same namespaces, and share one cache entry.
        let point = point.min(self.imports.last_directive_point);
        if let Some(cached) = self.imports.cache_of(scope).reachable.take()
            && cached.point == point
        {
            return cached;
        }

        let namespaces = self.transitive_imports(scope, point);
        self.count_walk(scope, &namespaces);
        CachedReachable { point, namespaces }
    }

    /// Returns the scopes that `importer` itself had imported by `point`.
    fn visible_imports(
        &self,
        importer: ScopeId,
        point: DefinitionPoint,
    ) -> impl Iterator<Item = ScopeId> {
        let imports = self.scopes[importer].imports.iter().copied();
        imports.filter(move |&imported| self.imports.is_visible_at(importer, imported, point))
    }

    /// Whether `importer` itself had imported `namespace` by `point`.
    fn imports_directly(
        &self,
        importer: ScopeId,
        namespace: ScopeId,
        point: DefinitionPoint,
    ) -> bool {
        self.scopes[importer].imports.contains(&namespace)
            && self.imports.is_visible_at(importer, namespace, point)
    }
}

/// Returns the scopes that are in both collections, in the order of `ordered`. The time depends
/// only on the length of `scopes`.
fn intersect_in_order(ordered: &ScopeSet, scopes: &[ScopeId]) -> ScopeList {
    let mut indices: SmallVec<[usize; 2]> = scopes
        .iter()
        .filter_map(|scope| ordered.get_index_of(scope))
        .collect();
    indices.sort_unstable();
    indices.into_iter().map(|index| ordered[index]).collect()
}
