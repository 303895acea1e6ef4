//! Name lookup through *imports*: the `using namespace` directives of a scope, and a struct's base.
//!
//! ```text
//! namespace A { int f(int);   static int x; }
//! namespace B { int f(float); static int x; using namespace A; }
//! using namespace B;
//!
//! f(1)    // finds A::f and B::f, as one overload set
//! x       // ambiguous: without a qualifier, A and B are equals
//! ::x     // B::x: with a qualifier, B hides the namespace that it uses
//! ```
//!
//! - `lookup` has these rules of C++.
//! - `reachable` finds the namespaces that a scope imports at any depth, and which of them may
//!   declare a name.
//!
//! This file records the imports, and holds the caches that keep lookups fast in a source with
//! thousands of namespaces. It also counts the work of long searches, which has a limit.
//!
//! A *point* is a place in the source, given as the number of templates that are declared before
//! it. A template does not see the directives whose point is after its own.

mod lookup;
mod reachable;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use super::{DefinitionPoint, ScopeId, Scopes};
use crate::base::{Symbol, limits};
use lookup::{CachedFunctions, CachedUnion};
use reachable::CachedReachable;

/// A set of scopes that keeps the order in which they were added.
pub type ScopeSet = IndexSet<ScopeId, FxBuildHasher>;

/// A list of scopes, which is nearly always short.
type ScopeList = SmallVec<[ScopeId; 2]>;

/// At most this many scopes have a [`ScopeCache`] at once. One lookup passes through only a few
/// scopes that import anything.
const MOST_CACHED_SCOPES: usize = 16;

/// A search of at most this many namespaces or overloads does not count toward the limit.
const SHORT_SEARCH: usize = 16;

/// What lookups through imports need, besides each scope's own list of imports.
#[derive(Clone, Default)]
pub struct Imports<'a> {
    /// For each name, the namespaces that declare it, other than the global one.
    declarers: FxHashMap<Symbol, ScopeList>,
    /// The point of each `using` directive that follows a template. The key is the scope that has
    /// the directive, and the namespace that the directive names.
    directive_points: FxHashMap<(ScopeId, ScopeId), DefinitionPoint>,
    /// The greatest of `directive_points`. Every template from this point on sees all directives.
    last_directive_point: DefinitionPoint,

    /// The results of recent searches, by the scope that they started from.
    scope_caches: FxHashMap<ScopeId, ScopeCache<'a>>,
    /// For each name, the latest union of its overload sets in several namespaces.
    unions: FxHashMap<Symbol, CachedUnion>,

    /// How many namespaces and overloads the long searches have gone through.
    search_work: u64,
    /// Whether `search_work` has passed its limit, so that `using` directives are now ignored.
    has_stopped_searching: bool,
}

/// What the searches from one scope have worked out.
#[derive(Clone, Default)]
struct ScopeCache<'a> {
    /// The namespaces that the scope imports at any depth.
    reachable: Option<CachedReachable>,
    /// For each name of functions, the result of its latest lookup.
    functions: FxHashMap<Symbol, CachedFunctions<'a>>,
}

impl<'a> Imports<'a> {
    /// Notes that `namespace` has declared `name` for the first time.
    pub fn note_declarer(&mut self, name: Symbol, namespace: ScopeId) {
        self.declarers.entry(name).or_default().push(namespace);
    }

    /// Drops the cached results for a name that has gained a meaning or an overload.
    pub fn note_change(&mut self, name: Symbol) {
        self.unions.remove(&name);
        for cache in self.scope_caches.values_mut() {
            cache.functions.remove(&name);
        }
    }

    /// Whether a template that is defined at `point` can see the directive in `importer` that names
    /// `imported`.
    fn is_visible_at(&self, importer: ScopeId, imported: ScopeId, point: DefinitionPoint) -> bool {
        if point >= self.last_directive_point {
            return true;
        }
        let directive_point = self.directive_points.get(&(importer, imported));
        directive_point.is_none_or(|&directive_point| directive_point <= point)
    }

    /// Counts a search through `length` namespaces or overloads toward the limit.
    fn count_search(&mut self, length: usize) {
        if length > SHORT_SEARCH {
            self.search_work += length as u64;
        }
    }

    /// Returns the cache of a scope. If there is no room for a new one, all the others are dropped.
    fn cache_of(&mut self, scope: ScopeId) -> &mut ScopeCache<'a> {
        if self.scope_caches.len() == MOST_CACHED_SCOPES && !self.scope_caches.contains_key(&scope)
        {
            self.scope_caches.clear();
        }
        self.scope_caches.entry(scope).or_default()
    }
}

impl Scopes<'_> {
    /// Makes the names of `imported`, a namespace or a struct's base, visible from `importer`.
    pub fn import(&mut self, importer: ScopeId, imported: ScopeId) {
        let is_new = self.scopes[importer].imports.insert(imported);
        if !is_new {
            return;
        }
        self.scopes[imported].is_imported = true;

        if self.records_definition_points(importer) {
            let point = self.template_count;
            self.imports
                .directive_points
                .insert((importer, imported), point);
            self.imports.last_directive_point = point;
        }

        // The importer now sees more, and so does any scope that imports it in turn.
        if self.scopes[importer].is_imported {
            self.imports.scope_caches.clear();
        } else {
            self.imports.scope_caches.remove(&importer);
        }
    }

    /// Whether the searches through imports have done more work than their limit allows.
    pub fn is_over_search_limit(&self) -> bool {
        !limits::NAMESPACES_SEARCHED.allows(self.imports.search_work)
    }

    /// Makes all later lookups ignore `using` directives. Returns true only the first time, so that
    /// the caller reports the limit once.
    pub fn stop_searching_imports(&mut self) -> bool {
        let was_searching = !self.imports.has_stopped_searching;
        self.imports.has_stopped_searching = true;
        was_searching
    }
}
