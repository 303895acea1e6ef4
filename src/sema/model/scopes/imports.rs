//! Finds a name through `using namespace` and through a struct's bases.
//!
//! A search starts from whichever are fewer: the namespaces that declare the name, or those that
//! are in sight.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::{SmallVec, smallvec};

use super::entity::{DeclaredName, Entity};
use super::{LATEST_POINT, NameQuery, ScopeId, Scopes};
use crate::base::{Symbol, limits};
use crate::sema::model::overloads::{OverloadSet, OverloadSetId};

pub type ScopeSet = IndexSet<ScopeId, FxBuildHasher>;

/// So many scopes keep their views. A lookup passes through only a few that import anything.
const MOST_VIEWS: usize = 16;

/// A search through no more than this does not count toward the limit.
const SHORT_SEARCH: usize = 16;

#[derive(Default)]
pub struct Imports<'a> {
    /// The namespaces that declare each name, other than the global one.
    declarers: FxHashMap<Symbol, SmallVec<[ScopeId; 2]>>,
    /// The point of each `using` directive that follows a template, by its scope and the namespace
    /// that it names.
    times: FxHashMap<(ScopeId, ScopeId), u32>,
    /// The greatest of `times`. All later points of definition see the same directives.
    latest: u32,
    views: FxHashMap<ScopeId, View<'a>>,
    /// For each name, the sets of overloads that were last joined, and their union.
    unions: FxHashMap<Symbol, (SmallVec<[OverloadSetId; 2]>, OverloadSetId)>,
    /// The namespaces and overloads that long searches have gone through.
    searched: u64,
    /// They passed their limit, and no more are made.
    has_given_up: bool,
}

/// Which of the namespaces in use lend a name.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Lenders {
    /// To a name without a qualifier.
    All,
    /// To `scope::name`.
    Nearest,
}

/// What searches from one scope have worked out.
#[derive(Default)]
struct View<'a> {
    /// With the point of definition that it holds for.
    reachable: Option<(u32, ScopeSet)>,
    /// The functions that several namespaces have under one name.
    merged: FxHashMap<Symbol, ((NameQuery, Lenders), DeclaredName<'a>)>,
}

impl<'a> Imports<'a> {
    pub fn note_declarer(&mut self, name: Symbol, namespace: ScopeId) {
        self.declarers.entry(name).or_default().push(namespace);
    }

    /// The name has gained a meaning or an overload.
    pub fn note_change(&mut self, name: Symbol) {
        self.unions.remove(&name);
        self.views
            .values_mut()
            .for_each(|view| _ = view.merged.remove(&name));
    }

    fn is_late(&self, importer: ScopeId, imported: ScopeId, definition_point: u32) -> bool {
        definition_point < self.latest
            && self
                .times
                .get(&(importer, imported))
                .is_some_and(|&time| time > definition_point)
    }

    fn count(&mut self, searched: usize) {
        self.searched += if searched > SHORT_SEARCH {
            searched as u64
        } else {
            0
        };
    }

    fn view(&mut self, scope: ScopeId) -> &mut View<'a> {
        if self.views.len() == MOST_VIEWS && !self.views.contains_key(&scope) {
            self.views.clear();
        }
        self.views.entry(scope).or_default()
    }
}

impl<'a> Scopes<'a> {
    /// Puts a namespace, or a struct's base, in sight of `importer`.
    pub fn import(&mut self, importer: ScopeId, imported: ScopeId) {
        if !self.scopes[importer].imports.insert(imported) {
            return;
        }
        if self.records_definition_points(importer) {
            self.imports
                .times
                .insert((importer, imported), self.template_count);
            self.imports.latest = self.template_count;
        }
        self.scopes[imported].is_imported = true;
        if self.scopes[importer].is_imported {
            self.imports.views.clear();
        } else {
            self.imports.views.remove(&importer);
        }
    }

    /// Whether the searches so far have passed their limit.
    pub fn is_over_search_limit(&self) -> bool {
        !limits::NAMESPACES_SEARCHED.allows(self.imports.searched)
    }

    /// Searches no namespace in use from now on. Returns false if it had stopped already.
    pub fn stop_searching_imports(&mut self) -> bool {
        !std::mem::replace(&mut self.imports.has_given_up, true)
    }

    /// All that `scope` imports at any remove, the nearest first. So its own imports lead, in their
    /// order.
    pub(super) fn transitive_imports(&self, scope: ScopeId, definition_point: u32) -> ScopeSet {
        self.reachable_through(scope, definition_point, |_| true)
    }

    fn count_walk(&mut self, scope: ScopeId, reached: &ScopeSet) {
        self.imports.count(
            reached
                .iter()
                .chain([&scope])
                .map(|&it| self.scopes[it].imports.len())
                .sum(),
        );
    }

    fn reachable_through(
        &self,
        scope: ScopeId,
        definition_point: u32,
        is_open: impl Fn(ScopeId) -> bool,
    ) -> ScopeSet {
        let imports = |importer: ScopeId| {
            self.scopes[importer]
                .imports
                .iter()
                .copied()
                .filter(move |&it| !self.imports.is_late(importer, it, definition_point))
        };
        let (mut found, mut next): (ScopeSet, _) = (imports(scope).collect(), 0);
        while let Some(&importer) = found.get_index(next) {
            next += 1;
            if is_open(importer) {
                found.extend(imports(importer));
            }
        }
        found
    }

    /// The namespaces in sight of `scope` that may declare the name, the nearest first.
    fn likely_declarers(
        &mut self,
        scope: ScopeId,
        NameQuery {
            name,
            definition_point,
            ..
        }: NameQuery,
    ) -> SmallVec<[ScopeId; 2]> {
        let declarers = self
            .imports
            .declarers
            .get(&name)
            .filter(|_| !self.imports.has_given_up);
        let Some(declarers) = declarers else {
            return SmallVec::new();
        };
        let direct = &self.scopes[scope].imports;
        let is_direct = |it: ScopeId| {
            direct.contains(&it) && !self.imports.is_late(scope, it, definition_point)
        };
        let is_remote =
            |&declarer: &ScopeId| self.scopes[declarer].is_imported && !is_direct(declarer);
        if declarers.len() <= direct.len() && !declarers.iter().any(is_remote) {
            let found = in_order_of(direct, declarers);
            self.imports.count(declarers.len());
            return found;
        }
        let definition_point = definition_point.min(self.imports.latest);
        let known = self
            .imports
            .view(scope)
            .reachable
            .take()
            .filter(|known| known.0 == definition_point);
        let reachable = known.map(|known| known.1).unwrap_or_else(|| {
            let reachable = self.transitive_imports(scope, definition_point);
            self.count_walk(scope, &reachable);
            reachable
        });
        let declarers = &self.imports.declarers[&name];
        let found = match declarers.len() < reachable.len() {
            true => in_order_of(&reachable, declarers),
            false => reachable.iter().copied().collect(),
        };
        self.imports.count(declarers.len().min(reachable.len()));
        self.imports.view(scope).reachable = Some((definition_point, reachable));
        found
    }

    /// What `scope` has, or else what it imports.
    pub fn find_qualified(&mut self, scope: ScopeId, query: NameQuery) -> Option<DeclaredName<'a>> {
        let own = self.declared_by_point(scope, query);
        if self.scopes[scope].imports.is_empty() {
            return own;
        }
        if self.scopes[scope].record.is_some() {
            let bases = || {
                self.transitive_imports(scope, query.definition_point)
                    .into_iter()
            };
            return own.or_else(|| bases().find_map(|base| self.declared_by_point(base, query)));
        }
        own.or_else(|| self.merged(scope, query, Lenders::Nearest))
    }

    /// The namespaces that `scope` uses and that have the name. What such a namespace uses in turn
    /// is hidden.
    fn nearest_declarers(&mut self, scope: ScopeId, query: NameQuery) -> SmallVec<[ScopeId; 2]> {
        let mut declarers = self.likely_declarers(scope, query);
        declarers.retain(|&mut it| self.declared_by_point(it, query).is_some());
        if declarers.len() > 1 {
            let nearest = self.reachable_through(scope, query.definition_point, |it| {
                self.declared_by_point(it, query).is_none()
            });
            self.count_walk(scope, &nearest);
            declarers.retain(|it| nearest.contains(it));
        }
        declarers
    }

    /// What a namespace and those that it uses have, as equals.
    fn merged(
        &mut self,
        scope: ScopeId,
        query: NameQuery,
        lenders: Lenders,
    ) -> Option<DeclaredName<'a>> {
        let known = self
            .imports
            .views
            .get(&scope)
            .and_then(|view| view.merged.get(&query.name));
        if let Some(&(_, merged)) = known.filter(|known| known.0 == (query, lenders)) {
            return Some(merged);
        }
        let others = match lenders {
            Lenders::All => self.likely_declarers(scope, query),
            Lenders::Nearest => self.nearest_declarers(scope, query),
        };
        let others = others.into_iter().filter(|&other| other != scope);
        let found = self.joined([scope].into_iter().chain(others), query)?;
        if found.functions().is_some() {
            self.imports
                .view(scope)
                .merged
                .insert(query.name, ((query, lenders), found));
        }
        Some(found)
    }

    /// What a name without a qualifier finds in `scope`, on its way outwards.
    ///
    /// As in C++, a namespace in use lends its names to the nearest scope round both it and the
    /// `using`. Until then it is `waiting`, so that it hides nothing on the way.
    pub(super) fn find_unqualified_at(
        &mut self,
        scope: ScopeId,
        query: NameQuery,
        waiting: &mut ScopeSet,
    ) -> Option<DeclaredName<'a>> {
        let here = &self.scopes[scope];
        if here.has_dependent_base && query.definition_point != LATEST_POINT {
            return self.declared_by_point(scope, query);
        } else if here.record.is_some() || waiting.is_empty() && here.imports.is_empty() {
            return self.find_qualified(scope, query);
        } else if waiting.is_empty() && here.parent.is_none() {
            return self.merged(scope, query, Lenders::All);
        }
        waiting.extend(self.likely_declarers(scope, query));
        let mut lenders: SmallVec<[ScopeId; 2]> = smallvec![scope];
        waiting.retain(|&namespace| {
            let is_inside =
                std::iter::successors(Some(namespace), |&inner| self.scopes[inner].parent)
                    .any(|it| it == scope);
            lenders.extend((is_inside && namespace != scope).then_some(namespace));
            !is_inside
        });
        self.joined(lenders.into_iter(), query)
    }

    /// What the first of `scopes` to declare the name has, with the overloads of the rest.
    fn joined(
        &mut self,
        scopes: impl Iterator<Item = ScopeId>,
        query: NameQuery,
    ) -> Option<DeclaredName<'a>> {
        let name = query.name;
        let found: SmallVec<[_; 2]> = scopes
            .filter_map(|scope| self.declared_by_point(scope, query))
            .collect();
        let (&first, others) = found.split_first()?;
        if let Some(rival) = others
            .iter()
            .find(|other| !first.entity.agrees_with(other.entity))
        {
            return Some(DeclaredName {
                entity: Entity::Ambiguous(rival.span),
                ..first
            });
        }
        let sets: SmallVec<[_; 2]> = found
            .into_iter()
            .filter_map(DeclaredName::functions)
            .collect();
        if first.functions().is_none() || sets.len() == 1 {
            return Some(first);
        }
        if self
            .imports
            .unions
            .get(&name)
            .is_none_or(|known| known.0 != sets)
        {
            let union = OverloadSet::union(sets.iter().map(|&set| &self.overloads[set]));
            self.imports.count(union.all.len());
            self.imports
                .unions
                .insert(name, (sets, self.overloads.push(union)));
        }
        Some(DeclaredName {
            entity: Entity::Functions(self.imports.unions[&name].1),
            ..first
        })
    }
}

/// Those of `scopes` that are in `order`.
fn in_order_of(order: &ScopeSet, scopes: &[ScopeId]) -> SmallVec<[ScopeId; 2]> {
    let mut places: SmallVec<[usize; 2]> = scopes
        .iter()
        .filter_map(|scope| order.get_index_of(scope))
        .collect();
    places.sort_unstable();
    places.into_iter().map(|place| order[place]).collect()
}
