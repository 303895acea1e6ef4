//! Finds a name through `using namespace` and through a struct's bases.
//!
//! A search starts from whichever are fewer: the namespaces that declare the name, or those that are in sight.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use super::{Declared, Entity, ScopeId, Scopes, Wanted};
use crate::base::Symbol;
use crate::sema::overloads::OverloadSet;

pub type ScopeSet = IndexSet<ScopeId, FxBuildHasher>;

/// So many scopes keep their views. A lookup passes through only a few that import anything.
const MOST_VIEWS: usize = 16;

#[derive(Default)]
pub struct Imports<'a> {
    /// The namespaces that declare each name, other than the global one.
    declarers: FxHashMap<Symbol, SmallVec<[ScopeId; 2]>>,
    views: FxHashMap<ScopeId, View<'a>>,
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
        self.views.values_mut().for_each(|view| _ = view.merged.remove(&name));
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
        let Some(declarers) = self.imports.declarers.get(&name) else { return SmallVec::new() };
        let direct = &self.scopes[scope].imports;
        let is_remote = |declarer: &ScopeId| self.scopes[*declarer].is_imported && !direct.contains(declarer);
        if declarers.len() <= direct.len() && !declarers.iter().any(is_remote) {
            return in_order_of(direct, declarers);
        }
        let reachable = self.imports.view(scope).reachable.take().unwrap_or_else(|| self.reachable(scope));
        let declarers = &self.imports.declarers[&name];
        let found = match declarers.len() < reachable.len() {
            true => in_order_of(&reachable, declarers),
            false => reachable.iter().copied().collect(),
        };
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
        if own.is_some_and(|own| own.functions().is_none()) {
            return own;
        }
        let known = self.imports.views.get(&scope).and_then(|view| view.merged.get(&name));
        if let Some(&(_, merged)) = known.filter(|known| known.0 == wanted) {
            return Some(merged);
        }
        let others = self.likely_declarers(scope, name).into_iter().filter(|&other| other != scope);
        let mut found = own.into_iter().chain(others.filter_map(|other| self.own(other, name, wanted))).peekable();
        let first = *found.peek()?;
        let sets: SmallVec<[_; 2]> = found.filter_map(Declared::functions).collect();
        if first.functions().is_none() || sets.len() == 1 {
            return Some(first);
        }
        let set = OverloadSet::union(sets.iter().map(|&set| &self.overloads[set]));
        let merged = Declared { entity: Entity::Functions(self.overloads.push(set)), ..first };
        self.imports.view(scope).merged.insert(name, (wanted, merged));
        Some(merged)
    }
}

/// Those of `scopes` that are in `order`.
fn in_order_of(order: &ScopeSet, scopes: &[ScopeId]) -> SmallVec<[ScopeId; 2]> {
    let mut places: SmallVec<[usize; 2]> = scopes.iter().filter_map(|scope| order.get_index_of(scope)).collect();
    places.sort_unstable();
    places.into_iter().map(|place| order[place]).collect()
}
