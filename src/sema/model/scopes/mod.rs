//! What each name means in each namespace, struct and enum.
//!
//! Scopes form a tree with the global namespace at its root. The blocks of a function are not
//! scopes: their names last only while the function is checked, and `sema::names` holds them.
//!
//! This file stores the scopes and their own members. `entity` says what a name can refer to, and
//! `imports` searches through `using namespace` and through a struct's bases.

mod entity;
mod imports;

pub use entity::{DeclaredName, Entity, LookupFilter, StructMember};

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::overloads::{Overload, OverloadSet, OverloadSetId};
use crate::base::{Arena, Id, IdMap, Spelling, Symbol};
use crate::syntax::ast::Ident;
use crate::types::Ty;
use imports::{Imports, ScopeSet};

pub type ScopeId = Id<Scope>;

/// The global namespace.
pub const GLOBAL_SCOPE: ScopeId = Id::new(0);

/// A point in the source, as the number of templates that are declared before it.
///
/// In C++, a template sees only the names that come before its *point of definition*, however late
/// it is instantiated:
///
/// ```text
/// int f(float);                                      // point 0
/// template <class T> int g(T x) { return f(1); }     // defined at point 0, so it calls f(float)
/// int f(int);                                        // point 1
/// ```
///
/// So names, overloads and `using` directives record the point at which they appear, and a lookup
/// from an instance passes over those that come after its template.
pub type DefinitionPoint = u32;

/// The point from which every declaration is in sight.
pub const LATEST_POINT: DefinitionPoint = u32::MAX;

/// What a lookup is searching for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct NameQuery {
    pub name: Symbol,
    pub filter: LookupFilter,
    /// Names and `using` directives that come after this point are out of sight.
    pub definition_point: DefinitionPoint,
}

/// A namespace, a struct, an enum, or the parameters of a template's instance.
#[derive(Clone, Debug, Default)]
pub struct Scope {
    /// The enclosing scope. Only the global namespace has none.
    pub parent: Option<ScopeId>,
    /// The name, if the scope is a named namespace.
    pub name: Option<Symbol>,
    /// The scopes that are searched after this one: a struct's base, or the namespaces that
    /// `using namespace` has named.
    imports: ScopeSet,
    /// Whether this scope is among the `imports` of another.
    is_imported: bool,
    /// Whether the scope is a namespace other than the global one.
    pub is_namespace: bool,
    /// The struct whose members the scope holds.
    pub record: Option<Ty>,
    /// Whether the scope lies in a template's instance, where a body is checked only if it is
    /// called.
    pub is_instance: bool,
    /// Whether the scope holds nothing but the parameters of a template.
    pub binds_parameters: bool,
    /// Whether the struct's base depends on a template's parameters, so that the template could not
    /// see the base's members.
    pub has_dependent_base: bool,
    /// In an instance, its template's point of definition.
    pub definition_point: Option<DefinitionPoint>,
    /// While a nested struct is defined later than it is written, the [`Scopes::member_count`] at
    /// its place. The members after that are out of sight.
    pub visible_members: Option<u32>,
}

/// What one name means in one scope. A value and a type may share a name, so each has a slot.
type NameSlots<'a> = [Option<DeclaredName<'a>>; 2];

/// Returns the index in [`NameSlots`] for a declaration: 0 for a value, and 1 for a type.
fn slot_of(declared: DeclaredName) -> usize {
    usize::from(declared.entity.is_type_like())
}

/// All the scopes of a translation unit, and their members.
#[derive(Clone)]
pub struct Scopes<'a> {
    scopes: Arena<Scope>,
    members: IndexMap<(ScopeId, Symbol), NameSlots<'a>, FxBuildHasher>,
    /// Whether any scope has the name. Most other names are built in, and need no search.
    is_member: IdMap<Spelling, bool>,
    imports: Imports<'a>,
    /// The sets that [`Entity::Functions`] refers to.
    pub overloads: Arena<OverloadSet>,
    /// How many templates have been declared, which is the current [`DefinitionPoint`].
    pub template_count: DefinitionPoint,
    /// The point of the first declaration of each name that follows a template.
    name_points: FxHashMap<(ScopeId, Symbol), DefinitionPoint>,
}

impl<'a> Scopes<'a> {
    /// Returns an empty global namespace.
    pub fn new() -> Self {
        let mut scopes = Arena::default();
        scopes.push(Scope::default());

        Scopes {
            scopes,
            members: IndexMap::default(),
            is_member: IdMap::default(),
            imports: Imports::default(),
            overloads: Arena::default(),
            template_count: 0,
            name_points: FxHashMap::default(),
        }
    }

    /// How many scopes and members there are.
    pub fn entry_count(&self) -> usize {
        self.scopes.len() + self.members.len()
    }

    /// How many members all the scopes have so far. Members are numbered in that order.
    pub fn member_count(&self) -> u32 {
        self.members.len() as u32
    }

    /// Adds an empty scope inside `parent`. It lies in the same template instance, if there is one.
    pub fn create(&mut self, parent: ScopeId) -> ScopeId {
        let outer = &self.scopes[parent];
        let scope = Scope {
            parent: Some(parent),
            is_instance: outer.is_instance,
            definition_point: outer.definition_point,
            ..Scope::default()
        };
        self.scopes.push(scope)
    }

    /// Adds an empty scope for the parameters of a template that is declared in `parent`.
    pub fn create_for_parameters(
        &mut self,
        parent: ScopeId,
        definition_point: DefinitionPoint,
    ) -> ScopeId {
        self.scopes.push(Scope {
            parent: Some(parent),
            is_instance: true,
            binds_parameters: true,
            definition_point: Some(definition_point),
            ..Scope::default()
        })
    }

    /// Returns `scope` and then each scope round it.
    pub fn ancestors(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> {
        std::iter::successors(Some(scope), |&inner| self.scopes[inner].parent)
    }

    /// Returns the innermost scope at or round `scope` that is neither a struct nor in an instance.
    pub fn namespace_of(&self, scope: ScopeId) -> ScopeId {
        self.ancestors(scope)
            .find(|&outer| self.scopes[outer].record.is_none() && !self.scopes[outer].is_instance)
            .unwrap_or(GLOBAL_SCOPE)
    }

    /// Declares a name in `scope`. Returns the declaration that it replaces, if the scope had one
    /// of the same kind (value or type).
    pub fn declare_in(
        &mut self,
        scope: ScopeId,
        name: Symbol,
        declared: DeclaredName<'a>,
    ) -> Option<DeclaredName<'a>> {
        self.imports.note_change(name);
        self.is_member[name] = true;

        let needs_point = self.records_definition_points(scope);
        let slots = self.members.entry((scope, name)).or_insert_with(|| {
            if needs_point {
                self.name_points.insert((scope, name), self.template_count);
            }
            if self.scopes[scope].is_namespace {
                self.imports.note_declarer(name, scope);
            }
            [None; 2]
        });
        slots[slot_of(declared)].replace(declared)
    }

    /// Copies a name from a function's block to a new scope. The copy is in sight from every point.
    pub fn copy_block_name(&mut self, scope: ScopeId, name: Symbol, declared: DeclaredName<'a>) {
        self.is_member[name] = true;
        self.members.entry((scope, name)).or_default()[slot_of(declared)] = Some(declared);
    }

    /// Adds a function or a function template, declared at `point`, to the overloads of `name`.
    pub fn add_overload(
        &mut self,
        name: Symbol,
        set: OverloadSetId,
        overload: Overload,
        point: DefinitionPoint,
    ) {
        self.imports.note_change(name);
        self.overloads[set].add(overload, point);
    }

    /// Removes the [`Entity::Invalid`] that an unknown name left in the global namespace, so that a
    /// type can be found under a name that was used before its declaration.
    pub fn forget_invalid(&mut self, name: Symbol) {
        if let Some([value, _]) = self.members.get_mut(&(GLOBAL_SCOPE, name)) {
            value.take_if(|declared| matches!(declared.entity, Entity::Invalid));
        }
    }

    /// Whether any namespace, struct or enum has the name.
    pub fn is_declared_anywhere(&self, name: Symbol) -> bool {
        self.is_member[name]
    }

    /// Returns what `scope` itself declares under a name, leaving out its bases and imports.
    pub fn declared_in(
        &self,
        scope: ScopeId,
        name: Symbol,
        filter: LookupFilter,
    ) -> Option<DeclaredName<'a>> {
        let slots = self.members.get(&(scope, name))?;
        slots
            .iter()
            .flatten()
            .find(|declared| filter.accepts(declared.entity))
            .copied()
    }

    /// Searches `start` and then each scope round it, as for a name without a qualifier. Also
    /// returns the scope at which the search stopped.
    pub fn find_outwards(
        &mut self,
        start: ScopeId,
        query: NameQuery,
    ) -> Option<(DeclaredName<'a>, ScopeId)> {
        let mut scope = start;
        let mut deferred_namespaces = ScopeSet::default();
        loop {
            if let Some(found) = self.find_unqualified_at(scope, query, &mut deferred_namespaces) {
                return Some((found, scope));
            }
            scope = self.scopes[scope].parent?;
        }
    }

    /// Returns the names that `scope::name` could find, in the order of their declarations.
    pub fn member_names(&self, scope: ScopeId) -> Vec<Ident> {
        let imported = self.transitive_imports(scope, LATEST_POINT);
        let mut names = Vec::new();
        for (&(owner, name), slots) in &self.members {
            if (owner == scope || imported.contains(&owner))
                && let Some(declared) = slots.iter().flatten().next()
                && let Some(ident) = declared.valid_name(name)
            {
                names.push(ident);
            }
        }
        names.sort_by_key(|name| name.span.start);
        names
    }

    /// Returns what `scope` itself had declared by the query's point of definition.
    fn declared_by_point(&self, scope: ScopeId, query: NameQuery) -> Option<DeclaredName<'a>> {
        let declared = self.declared_in(scope, query.name, query.filter)?;
        if query.definition_point != LATEST_POINT
            && let Some(&point) = self.name_points.get(&(scope, query.name))
            && point > query.definition_point
        {
            return None;
        }
        if query.definition_point != LATEST_POINT
            && let Some(limit) = self.scopes[scope].visible_members
            && self.members.get_index_of(&(scope, query.name))? >= limit as usize
        {
            return None;
        }
        Some(declared)
    }

    /// Whether what `scope` gains now is out of some template's sight, and so must record its
    /// point. An instance sees all of a struct, and all of itself.
    fn records_definition_points(&self, scope: ScopeId) -> bool {
        let scope = &self.scopes[scope];
        self.template_count > 0 && scope.record.is_none() && !scope.is_instance
    }
}

impl std::ops::Index<ScopeId> for Scopes<'_> {
    type Output = Scope;

    fn index(&self, id: ScopeId) -> &Scope {
        &self.scopes[id]
    }
}

impl std::ops::IndexMut<ScopeId> for Scopes<'_> {
    fn index_mut(&mut self, id: ScopeId) -> &mut Scope {
        &mut self.scopes[id]
    }
}
