//! Finds a name through `using namespace` and through a struct's bases.
//!
//! A search starts from whichever are fewer: the namespaces that declare the name, or those that are in sight.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::{SmallVec, smallvec};

use super::{Declared, Entity, ScopeId, Scopes, Wanted};
use crate::base::{Symbol, limits};
use crate::sema::overloads::{OverloadSet, OverloadsId};

pub type ScopeSet = IndexSet<ScopeId, FxBuildHasher>;

/// So many scopes keep their views. A lookup passes through only a few that import anything.
const MOST_VIEWS: usize = 16;

/// A search through no more than this does not count toward the limit.
const SHORT_SEARCH: usize = 16;

#[derive(Default)]
pub struct Imports<'a> {
    /// The namespaces that declare each name, other than the global one.
    declarers: FxHashMap<Symbol, SmallVec<[ScopeId; 2]>>,
    views: FxHashMap<ScopeId, View<'a>>,
    /// For each name, the sets of overloads that were last joined, and their union.
    unions: FxHashMap<Symbol, (SmallVec<[OverloadsId; 2]>, OverloadsId)>,
    /// The namespaces and overloads that long searches have gone through.
    searched: u64,
    /// They passed their limit, and no more are made.
    has_given_up: bool,
}

/// What searches from one scope have worked out.
#[derive(Default)]
struct View<'a> {
    reachable: Option<ScopeSet>,
    /// The functions that several namespaces have under one name.
    merged: FxHashMap<Symbol, (Wanted, Declared<'a>)>,
}

impl<'a> Imports<'a> {
    pub fn note_declarer(&mut self, name: Symbol, namespace: ScopeId) {
        self.declarers.entry(name).or_default().push(namespace);
    }

    /// The name has gained a meaning or an overload.
    pub fn note_change(&mut self, name: Symbol) {
        self.unions.remove(&name);
        self.views.values_mut().for_each(|view| _ = view.merged.remove(&name));
    }

    fn count(&mut self, searched: usize) {
        self.searched += if searched > SHORT_SEARCH { searched as u64 } else { 0 };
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
        self.scopes[imported].is_imported = true;
        if self.scopes[importer].is_imported {
            self.imports.views.clear();
        } else {
            self.imports.views.remove(&importer);
        }
    }

    /// Whether the searches so far have passed their limit.
    pub fn is_exhausted(&self) -> bool {
        !limits::NAMESPACES_SEARCHED.allows(self.imports.searched)
    }

    /// Searches no namespace in use from now on. Returns false if it had stopped already.
    pub fn give_up(&mut self) -> bool {
        !std::mem::replace(&mut self.imports.has_given_up, true)
    }

    /// All that `scope` imports at any remove, the nearest first. So its own imports lead, in their order.
    pub(super) fn reachable(&self, scope: ScopeId) -> ScopeSet {
        let (mut found, mut next) = (self.scopes[scope].imports.clone(), 0);
        while let Some(&importer) = found.get_index(next) {
            next += 1;
            found.extend(&self.scopes[importer].imports);
        }
        found
    }

    /// The namespaces in sight of `scope` that may declare the name, the nearest first.
    fn likely_declarers(&mut self, scope: ScopeId, name: Symbol) -> SmallVec<[ScopeId; 2]> {
        let declarers = self.imports.declarers.get(&name).filter(|_| !self.imports.has_given_up);
        let Some(declarers) = declarers else { return SmallVec::new() };
        let direct = &self.scopes[scope].imports;
        let is_remote = |declarer: &ScopeId| self.scopes[*declarer].is_imported && !direct.contains(declarer);
        if declarers.len() <= direct.len() && !declarers.iter().any(is_remote) {
            let found = in_order_of(direct, declarers);
            self.imports.count(declarers.len());
            return found;
        }
        let reachable = self.imports.view(scope).reachable.take().unwrap_or_else(|| {
            let reachable = self.reachable(scope);
            self.imports.count(reachable.iter().map(|&it| 1 + self.scopes[it].imports.len()).sum());
            reachable
        });
        let declarers = &self.imports.declarers[&name];
        let found = match declarers.len() < reachable.len() {
            true => in_order_of(&reachable, declarers),
            false => reachable.iter().copied().collect(),
        };
        self.imports.count(declarers.len().min(reachable.len()));
        self.imports.view(scope).reachable = Some(reachable);
        found
    }

    /// `scope::name`.
    pub fn member(&mut self, scope: ScopeId, name: Symbol, wanted: Wanted) -> Option<Declared<'a>> {
        let own = self.own(scope, name, wanted);
        if self.scopes[scope].imports.is_empty() {
            return own;
        }
        // A struct's methods hide its base's, but the functions of several namespaces overload each other.
        if self.scopes[scope].record.is_some() {
            return own.or_else(|| self.reachable(scope).into_iter().find_map(|base| self.own(base, name, wanted)));
        }
        own.filter(|own| own.functions().is_none()).or_else(|| self.with_imports(scope, name, wanted))
    }

    /// What a namespace and all that it uses have, as equals.
    fn with_imports(&mut self, scope: ScopeId, name: Symbol, wanted: Wanted) -> Option<Declared<'a>> {
        let known = self.imports.views.get(&scope).and_then(|view| view.merged.get(&name));
        if let Some(&(_, merged)) = known.filter(|known| known.0 == wanted) {
            return Some(merged);
        }
        let others = self.likely_declarers(scope, name).into_iter().filter(|&other| other != scope);
        let found = self.joined([scope].into_iter().chain(others), name, wanted)?;
        if found.functions().is_some() {
            self.imports.view(scope).merged.insert(name, (wanted, found));
        }
        Some(found)
    }

    /// What a name without a qualifier finds in `scope`, on its way outwards.
    ///
    /// As in C++, a namespace in use lends its names to the nearest scope round both it and the `using`. Until then it
    /// is `waiting`, so that it hides nothing on the way.
    pub(super) fn in_sight(
        &mut self,
        scope: ScopeId,
        name: Symbol,
        wanted: Wanted,
        waiting: &mut ScopeSet,
    ) -> Option<Declared<'a>> {
        let here = &self.scopes[scope];
        if here.record.is_some() || waiting.is_empty() && here.imports.is_empty() {
            return self.member(scope, name, wanted);
        } else if waiting.is_empty() && here.parent.is_none() {
            return self.with_imports(scope, name, wanted);
        }
        waiting.extend(self.likely_declarers(scope, name));
        let mut lenders: SmallVec<[ScopeId; 2]> = smallvec![scope];
        waiting.retain(|&namespace| {
            let is_inside =
                std::iter::successors(Some(namespace), |&inner| self.scopes[inner].parent).any(|it| it == scope);
            lenders.extend((is_inside && namespace != scope).then_some(namespace));
            !is_inside
        });
        self.joined(lenders.into_iter(), name, wanted)
    }

    /// What the first of `scopes` to declare the name has, with the overloads of the rest.
    fn joined(&mut self, scopes: impl Iterator<Item = ScopeId>, name: Symbol, wanted: Wanted) -> Option<Declared<'a>> {
        let found: SmallVec<[_; 2]> = scopes.filter_map(|scope| self.own(scope, name, wanted)).collect();
        let (&first, others) = found.split_first()?;
        // An instance of a template would also see the directives that came after the template.
        if let Some(rival) = others.iter().find(|other| !first.entity.agrees_with(other.entity))
            && !self.scopes[self.position.scope].is_instance
        {
            return Some(Declared { entity: Entity::Ambiguous(rival.span), ..first });
        }
        let sets: SmallVec<[_; 2]> = found.into_iter().filter_map(Declared::functions).collect();
        if first.functions().is_none() || sets.len() == 1 {
            return Some(first);
        }
        if self.imports.unions.get(&name).is_none_or(|known| known.0 != sets) {
            let union = OverloadSet::union(sets.iter().map(|&set| &self.overloads[set]));
            self.imports.count(union.all.len());
            self.imports.unions.insert(name, (sets, self.overloads.push(union)));
        }
        Some(Declared { entity: Entity::Functions(self.imports.unions[&name].1), ..first })
    }
}

/// Those of `scopes` that are in `order`.
fn in_order_of(order: &ScopeSet, scopes: &[ScopeId]) -> SmallVec<[ScopeId; 2]> {
    let mut places: SmallVec<[usize; 2]> = scopes.iter().filter_map(|scope| order.get_index_of(scope)).collect();
    places.sort_unstable();
    places.into_iter().map(|place| order[place]).collect()
}
