//! C++'s rules for finding a name through `using namespace` and through a struct's bases.
//!
//! *Qualified lookup* of `N::x` takes the `x` of `N` if there is one. Otherwise it follows the
//! directives of `N`, and stops on each path at the first namespace that declares `x`. In a struct,
//! it takes the `x` of the nearest base that has one.
//!
//! *Unqualified lookup* of `x` goes outwards scope by scope. A directive makes a namespace's names
//! appear in the nearest scope that encloses both the directive and that namespace:
//!
//! ```text
//! namespace Lib { static int x; }
//! namespace Outer {
//!     static int x;
//!     namespace Inner {
//!         using namespace Lib;         // Lib's names appear in the global namespace
//!         int f() { return x; }        // so this is Outer::x
//!     }
//! }
//! ```
//!
//! Either lookup may find the name in several namespaces at once. If all are functions, they form
//! one overload set. Otherwise they must be the same entity, or the name is ambiguous.

use smallvec::{SmallVec, smallvec};

use super::{ScopeList, ScopeSet};
use crate::base::Symbol;
use crate::sema::model::overloads::{OverloadSet, OverloadSetId};
use crate::sema::model::scopes::{DeclaredName, Entity, LATEST_POINT, NameQuery, ScopeId, Scopes};

/// Which imported namespaces a lookup searches.
#[derive(Clone, Copy, PartialEq, Eq)]
enum LookupRule {
    /// Every reachable namespace is searched.
    Unqualified,
    /// A namespace that declares the name hides the namespaces that it imports.
    Qualified,
}

/// A lookup that found functions, with its result.
#[derive(Clone)]
pub(super) struct CachedFunctions<'a> {
    query: NameQuery,
    rule: LookupRule,
    found: DeclaredName<'a>,
}

/// The overload sets that several namespaces have under one name.
type OverloadSetList = SmallVec<[OverloadSetId; 2]>;

/// Several overload sets, with the set that was made as their union.
#[derive(Clone)]
pub(super) struct CachedUnion {
    parts: OverloadSetList,
    union: OverloadSetId,
}

impl<'a> Scopes<'a> {
    /// Looks up `scope::name`: in the scope itself, and failing that in what it imports.
    pub fn find_qualified(&mut self, scope: ScopeId, query: NameQuery) -> Option<DeclaredName<'a>> {
        let own = self.declared_by_point(scope, query);
        if own.is_some() || self.scopes[scope].imports.is_empty() {
            return own;
        }

        if self.scopes[scope].record.is_some() {
            let bases = self.transitive_imports(scope, query.definition_point);
            return bases
                .into_iter()
                .find_map(|base| self.declared_by_point(base, query));
        }
        self.find_with_imports(scope, query, LookupRule::Qualified)
    }

    /// Takes one step of an unqualified lookup: returns what it finds at `scope` on its way
    /// outwards.
    ///
    /// `deferred` is carried from step to step. It holds the namespaces that inner scopes import,
    /// and whose names appear only further out.
    pub fn find_unqualified_at(
        &mut self,
        scope: ScopeId,
        query: NameQuery,
        deferred: &mut ScopeSet,
    ) -> Option<DeclaredName<'a>> {
        let here = &self.scopes[scope];

        // At its point of definition, a template cannot see into a base that depends on its
        // parameters.
        if here.has_dependent_base && query.definition_point != LATEST_POINT {
            return self.declared_by_point(scope, query);
        }
        // A struct, or a scope that no directive concerns, is searched as if it were the qualifier.
        if here.record.is_some() || (deferred.is_empty() && here.imports.is_empty()) {
            return self.find_qualified(scope, query);
        }
        // The global namespace encloses all the others, so it defers none of its imports.
        if deferred.is_empty() && here.parent.is_none() {
            return self.find_with_imports(scope, query, LookupRule::Unqualified);
        }

        // Search this scope together with the imported namespaces that lie inside it. The other
        // namespaces stay deferred.
        deferred.extend(self.possible_declarers(scope, query));
        let mut searched: ScopeList = smallvec![scope];
        deferred.retain(|&namespace| {
            let is_inside = self.ancestors(namespace).any(|outer| outer == scope);
            if is_inside && namespace != scope {
                searched.push(namespace);
            }
            !is_inside
        });
        self.find_in_all(searched.into_iter(), query)
    }

    /// Searches `scope` and the imported namespaces that `rule` selects, all as equals.
    fn find_with_imports(
        &mut self,
        scope: ScopeId,
        query: NameQuery,
        rule: LookupRule,
    ) -> Option<DeclaredName<'a>> {
        if let Some(cache) = self.imports.scope_caches.get(&scope)
            && let Some(cached) = cache.functions.get(&query.name)
            && cached.query == query
            && cached.rule == rule
        {
            return Some(cached.found);
        }

        let imported = match rule {
            LookupRule::Unqualified => self.possible_declarers(scope, query),
            LookupRule::Qualified => self.nearest_declarers(scope, query),
        };
        // A cycle of directives leads back to the scope itself, which is searched only once.
        let others = imported.into_iter().filter(|&other| other != scope);
        let found = self.find_in_all(std::iter::once(scope).chain(others), query)?;

        if found.functions().is_some() {
            let cached = CachedFunctions { query, rule, found };
            self.imports
                .cache_of(scope)
                .functions
                .insert(query.name, cached);
        }
        Some(found)
    }

    /// Returns the namespaces that declare the query's name, and that `scope` reaches without
    /// passing through another such namespace.
    fn nearest_declarers(&mut self, scope: ScopeId, query: NameQuery) -> ScopeList {
        let mut declarers = self.possible_declarers(scope, query);
        declarers.retain(|&mut namespace| self.declared_by_point(namespace, query).is_some());

        if declarers.len() > 1 {
            let lacks_name = |namespace| self.declared_by_point(namespace, query).is_none();
            let unhidden = self.walk_imports(scope, query.definition_point, lacks_name);
            self.count_walk(scope, &unhidden);
            declarers.retain(|namespace| unhidden.contains(namespace));
        }
        declarers
    }

    /// Looks up a name in each of `scopes`, and merges what they declare into one result. The
    /// result has the span of the first declaration.
    fn find_in_all(
        &mut self,
        scopes: impl Iterator<Item = ScopeId>,
        query: NameQuery,
    ) -> Option<DeclaredName<'a>> {
        let found: SmallVec<[DeclaredName; 2]> = scopes
            .filter_map(|scope| self.declared_by_point(scope, query))
            .collect();
        let (&first, others) = found.split_first()?;

        for other in others {
            if !first.entity.agrees_with(other.entity) {
                let entity = Entity::Ambiguous(other.span);
                return Some(DeclaredName { entity, ..first });
            }
        }

        let sets: OverloadSetList = found
            .into_iter()
            .filter_map(DeclaredName::functions)
            .collect();
        if first.functions().is_none() || sets.len() == 1 {
            return Some(first);
        }
        let entity = Entity::Functions(self.union_of_sets(query.name, sets));
        Some(DeclaredName { entity, ..first })
    }

    /// Returns an overload set with all the overloads that `parts` have under `name`. The previous
    /// union for the name is used again if it had the same parts.
    fn union_of_sets(&mut self, name: Symbol, parts: OverloadSetList) -> OverloadSetId {
        if let Some(cached) = self.imports.unions.get(&name)
            && cached.parts == parts
        {
            return cached.union;
        }

        let union = OverloadSet::union(parts.iter().map(|&set| &self.overloads[set]));
        self.imports.count_search(union.all.len());
        let union = self.overloads.push(union);
        self.imports
            .unions
            .insert(name, CachedUnion { parts, union });
        union
    }
}
