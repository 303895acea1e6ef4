//! What each name stands for: in the blocks of the function being checked, and in namespaces, structs and enums.

mod imports;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::builtin_types::Generic;
use super::overloads::{Overload, OverloadSet, OverloadsId};
use super::templates::TemplateId;
use super::tree::{Expr, GlobalId, LocalId};
use super::type_syntax::Qualified;
use crate::base::{Arena, Id, IdMap, Span, Spelling, Symbol};
use crate::syntax::ast::Ident;
use crate::types::Ty;
use imports::{Imports, ScopeSet};

pub type ScopeId = Id<Scope>;

#[derive(Clone, Copy, Debug)]
pub enum Entity<'a> {
    Local(LocalId),
    Global(GlobalId),
    /// A name for an expression: a scalar constant, or a member of a constant buffer.
    Alias(&'a Expr<'a>),
    Member(&'a Member<'a>),
    Functions(OverloadsId),
    Type(Qualified),
    /// Of a struct or an alias.
    Template(TemplateId),
    /// A template template parameter whose argument is built in, such as `vector`.
    BuiltinTemplate(Generic),
    Namespace(ScopeId),
    /// Another namespace in sight gives the name another meaning, here.
    Ambiguous(Span),
    /// Its declaration had an error.
    Invalid,
}

/// A field of a struct, as its name finds it.
#[derive(Clone, Copy, Debug)]
pub struct Member<'a> {
    pub owner: Ty,
    pub field: u32,
    pub ty: Ty,
    /// A bit-field's offset and width.
    pub bits: Option<(u8, u8)>,
    pub is_const: bool,
    /// If the field is an anonymous struct: the member of it that has the name.
    pub inner: Option<&'a Member<'a>>,
}

/// Which entities a lookup may find. It passes over the rest, so `Light Light;` hides no type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wanted {
    Anything,
    TypeOrNamespace,
    /// A name followed by template arguments. Inside a template, it passes over the name of the instance.
    Template,
}

#[derive(Clone, Copy, PartialEq, Eq)]
struct Query {
    name: Symbol,
    wanted: Wanted,
    /// Names and directives that came after this time on the clock are out of sight.
    horizon: u32,
}

const NO_HORIZON: u32 = u32::MAX;

impl Entity<'_> {
    fn is_type_like(self) -> bool {
        matches!(
            self,
            Entity::Type(_)
                | Entity::Template(_)
                | Entity::BuiltinTemplate(_)
                | Entity::Namespace(_)
        )
    }

    /// Whether one lookup may find both: they are one thing, or they overload each other.
    pub fn agrees_with(self, other: Self) -> bool {
        match (self, other) {
            (Entity::Functions(_), Entity::Functions(_))
            | (Entity::Invalid, _)
            | (_, Entity::Invalid) => true,
            (Entity::Global(one), Entity::Global(other)) => one == other,
            (Entity::Alias(one), Entity::Alias(other)) => std::ptr::eq(one, other),
            (Entity::Type(one), Entity::Type(other)) => one.ty == other.ty,
            (Entity::Template(one), Entity::Template(other)) => one == other,
            (Entity::Namespace(one), Entity::Namespace(other)) => one == other,
            _ => false,
        }
    }

    fn is(self, wanted: Wanted) -> bool {
        match wanted {
            Wanted::Anything => true,
            Wanted::TypeOrNamespace => self.is_type_like() || matches!(self, Entity::Invalid),
            Wanted::Template => matches!(
                self,
                Entity::Template(_)
                    | Entity::BuiltinTemplate(_)
                    | Entity::Functions(_)
                    | Entity::Invalid
            ),
        }
    }
}

#[derive(Debug, Default)]
pub struct Scope {
    pub parent: Option<ScopeId>,
    /// Of a namespace.
    pub name: Option<Symbol>,
    /// Searched after the scope itself: a struct's base, or what `using namespace` named.
    imports: ScopeSet,
    is_imported: bool,
    /// A namespace other than the global one.
    pub is_namespace: bool,
    /// The struct whose members these are.
    pub record: Option<Ty>,
    /// It lies in a template's instance, so the bodies in it are checked on use.
    pub is_instance: bool,
    /// It holds nothing but the parameters of a template.
    pub binds_parameters: bool,
    /// Its base depends on a template's parameters, so the template could not see the base's members.
    pub has_dependent_base: bool,
    /// In an instance: how many templates stood before its own. What namespaces gained after that is out of its sight.
    pub horizon: Option<u32>,
}

#[derive(Clone, Copy, Debug)]
pub struct Declared<'a> {
    pub entity: Entity<'a>,
    pub span: Span,
}

impl Declared<'_> {
    pub fn functions(self) -> Option<OverloadsId> {
        if let Entity::Functions(set) = self.entity {
            Some(set)
        } else {
            None
        }
    }

    fn valid_name(self, name: Symbol) -> Option<Ident> {
        (!matches!(self.entity, Entity::Invalid)).then_some(Ident {
            name,
            span: self.span,
        })
    }
}

struct BlockName<'a> {
    name: Symbol,
    declared: Declared<'a>,
    /// The position, counted from 1, of the name that it hides.
    hides: u32,
}

/// Where names are being looked up and declared.
#[derive(Clone, Copy)]
pub struct Position {
    pub scope: ScopeId,
    /// Block names below this belong to a function whose check was interrupted.
    floor: usize,
    /// Where the innermost block's names begin. `None` outside a function.
    block: Option<usize>,
    /// Counts the uses from here of what depends on a template's parameters.
    pub dependent_uses: u32,
}

pub struct Scopes<'a> {
    scopes: Arena<Scope>,
    /// A value and a type may share a name, so each has a slot.
    members: IndexMap<(ScopeId, Symbol), [Option<Declared<'a>>; 2], FxBuildHasher>,
    /// The names that any scope has. Most others are built in, and are sought in none.
    is_member: IdMap<Spelling, bool>,
    imports: Imports<'a>,
    pub overloads: Arena<OverloadSet>,
    block_names: Vec<BlockName<'a>>,
    innermost: IdMap<Spelling, u32>,
    pub position: Position,
    /// How many templates have been declared.
    pub clock: u32,
    /// The clock at the first declaration of each name that follows a template.
    name_times: FxHashMap<(ScopeId, Symbol), u32>,
}

pub const GLOBAL_SCOPE: ScopeId = Id::new(0);

impl<'a> Scopes<'a> {
    /// About half of the symbols turn out to be members of some scope.
    pub fn new(symbols: usize) -> Self {
        let mut scopes = Arena::default();
        let position = Position {
            scope: scopes.push(Scope::default()),
            floor: 0,
            block: None,
            dependent_uses: 0,
        };
        let (is_member, overloads, block_names, innermost, name_times) = Default::default();
        Scopes {
            scopes,
            members: IndexMap::with_capacity_and_hasher(symbols / 2, FxBuildHasher),
            is_member,
            imports: Imports::default(),
            overloads,
            block_names,
            innermost,
            position,
            clock: 0,
            name_times,
        }
    }

    pub fn create(&mut self, parent: ScopeId) -> ScopeId {
        let Scope {
            is_instance,
            horizon,
            ..
        } = self.scopes[parent];
        self.scopes.push(Scope {
            parent: Some(parent),
            is_instance,
            horizon,
            ..Scope::default()
        })
    }

    /// The horizon of a template that is declared here and now.
    pub fn horizon(&self) -> u32 {
        self.scopes[self.position.scope]
            .horizon
            .unwrap_or(self.clock)
    }

    pub fn add_overload(&mut self, name: Symbol, set: OverloadsId, overload: Overload) {
        self.imports.note_change(name);
        let time = if self.in_function() { 0 } else { self.clock };
        self.overloads[set].add(overload, time);
    }

    /// Whether what `scope` gains now is out of some template's sight. An instance sees all of a struct, and of itself.
    fn is_timed(&self, scope: ScopeId) -> bool {
        self.clock > 0 && self.scopes[scope].record.is_none() && !self.scopes[scope].is_instance
    }

    /// An instance searches what its template could see. Failing that, a later name is still better than none.
    fn search(
        &mut self,
        name: Symbol,
        wanted: Wanted,
        find: impl Fn(&mut Self, Query) -> Option<Declared<'a>>,
    ) -> Option<Declared<'a>> {
        let horizon = self.scopes[self.position.scope].horizon;
        let early = horizon.and_then(|horizon| {
            find(
                self,
                Query {
                    name,
                    wanted,
                    horizon,
                },
            )
        });
        early.or_else(|| {
            find(
                self,
                Query {
                    name,
                    wanted,
                    horizon: NO_HORIZON,
                },
            )
        })
    }

    /// The scope round a struct or an enum declared here. In a function it is a copy of the types and constants in sight.
    pub fn enclosing(&mut self) -> ScopeId {
        if !self.in_function() {
            return self.position.scope;
        }
        let copy = self.create(self.position.scope);
        for BlockName { name, declared, .. } in &self.block_names[self.position.floor..] {
            if !matches!(declared.entity, Entity::Local(_)) {
                self.is_member[*name] = true;
                self.members.entry((copy, *name)).or_default()
                    [usize::from(declared.entity.is_type_like())] = Some(*declared);
            }
        }
        copy
    }

    /// The struct whose member is being declared. The scopes of template parameters may lie in between.
    pub fn owner(&self) -> Option<Ty> {
        let mut scope = &self.scopes[self.position.scope];
        while scope.binds_parameters {
            scope = &self.scopes[scope.parent?];
        }
        scope.record
    }

    /// The innermost namespace round the current position.
    pub fn namespace(&self) -> ScopeId {
        self.namespace_of(self.position.scope)
    }

    pub fn namespace_of(&self, scope: ScopeId) -> ScopeId {
        let mut outwards = std::iter::successors(Some(scope), |&scope| self.scopes[scope].parent);
        outwards
            .find(|&scope| self.scopes[scope].record.is_none() && !self.scopes[scope].is_instance)
            .unwrap_or(GLOBAL_SCOPE)
    }

    /// The names of the namespaces round the current position, from the outermost in.
    pub fn namespaces(&self) -> Vec<Symbol> {
        let outwards = std::iter::successors(Some(self.position.scope), |&scope| {
            self.scopes[scope].parent
        });
        let mut names: Vec<Symbol> = outwards
            .filter_map(|scope| self.scopes[scope].name)
            .collect();
        names.reverse();
        names
    }

    pub fn in_function(&self) -> bool {
        self.position.block.is_some()
    }

    /// Moves to `scope`, outside any function, until `restore`.
    pub fn enter(&mut self, scope: ScopeId) -> Position {
        std::mem::replace(
            &mut self.position,
            Position {
                scope,
                floor: self.block_names.len(),
                block: None,
                dependent_uses: 0,
            },
        )
    }

    /// Opens a block, until `close_block`.
    pub fn open_block(&mut self) -> Position {
        let outer = self.position;
        self.position.block = Some(self.block_names.len());
        outer
    }

    pub fn close_block(&mut self, outer: Position) {
        for name in self
            .block_names
            .drain(self.position.block.expect("a block is open")..)
            .rev()
        {
            self.innermost[name.name] = name.hides;
        }
        self.position = outer;
    }

    pub fn restore(&mut self, position: Position) {
        self.position = position;
    }

    /// Declares a name here. It gives what the name already stood for here, which the new meaning replaces.
    pub fn declare(&mut self, name: Symbol, declared: Declared<'a>) -> Option<Declared<'a>> {
        let Some(start) = self.position.block else {
            return self.declare_in(self.position.scope, name, declared);
        };
        let hides = self.innermost[name];
        self.block_names.push(BlockName {
            name,
            declared,
            hides,
        });
        self.innermost[name] = self.block_names.len() as u32;
        let earlier =
            (hides as usize > start).then(|| self.block_names[hides as usize - 1].declared);
        earlier.filter(|earlier| earlier.entity.is_type_like() == declared.entity.is_type_like())
    }

    pub fn declare_in(
        &mut self,
        scope: ScopeId,
        name: Symbol,
        declared: Declared<'a>,
    ) -> Option<Declared<'a>> {
        self.imports.note_change(name);
        self.is_member[name] = true;
        let is_timed = self.is_timed(scope);
        let slots = self.members.entry((scope, name)).or_insert_with(|| {
            if is_timed {
                self.name_times.insert((scope, name), self.clock);
            }
            if self.scopes[scope].is_namespace {
                self.imports.note_declarer(name, scope);
            }
            [None; 2]
        });
        slots[usize::from(declared.entity.is_type_like())].replace(declared)
    }

    /// Lets a type be found under a name that was used, and reported, before its declaration.
    pub fn forget_invalid(&mut self, name: Symbol) {
        if let Some([value, _]) = self.members.get_mut(&(GLOBAL_SCOPE, name)) {
            value.take_if(|declared| matches!(declared.entity, Entity::Invalid));
        }
    }

    /// Whether any namespace, struct or enum has the name.
    pub fn is_declared_anywhere(&self, name: Symbol) -> bool {
        self.is_member[name]
    }

    /// What `scope` itself declares.
    pub fn own(&self, scope: ScopeId, name: Symbol, wanted: Wanted) -> Option<Declared<'a>> {
        self.members
            .get(&(scope, name))?
            .iter()
            .flatten()
            .find(|declared| declared.entity.is(wanted))
            .copied()
    }

    /// What `scope` itself had declared by the query's horizon.
    fn own_in_time(
        &self,
        scope: ScopeId,
        Query {
            name,
            wanted,
            horizon,
        }: Query,
    ) -> Option<Declared<'a>> {
        let is_late = || {
            self.name_times
                .get(&(scope, name))
                .is_some_and(|&time| time > horizon)
        };
        self.own(scope, name, wanted)
            .filter(|_| horizon == NO_HORIZON || !is_late())
    }

    /// What the innermost block declares, or outside a function the current scope.
    pub fn here(&self, name: Symbol, wanted: Wanted) -> Option<Declared<'a>> {
        match self.position.block {
            Some(start) => self.in_blocks(start, name, wanted),
            None => self.own(self.position.scope, name, wanted),
        }
    }

    fn in_blocks(&self, floor: usize, name: Symbol, wanted: Wanted) -> Option<Declared<'a>> {
        let mut at = self.innermost[name] as usize;
        while at > floor {
            let candidate = &self.block_names[at - 1];
            if candidate.declared.entity.is(wanted) {
                return Some(candidate.declared);
            }
            at = candidate.hides as usize;
        }
        None
    }

    /// The variable that a name is, if a block's innermost declaration of it is one. Most names in a function are.
    #[inline]
    pub fn local(&self, name: Symbol) -> Option<LocalId> {
        match self
            .in_blocks(self.position.floor, name, Wanted::Anything)?
            .entity
        {
            Entity::Local(id) if !self.is_exhausted() => Some(id),
            _ => None,
        }
    }

    /// A name without a qualifier.
    pub fn lookup(&mut self, name: Symbol, wanted: Wanted) -> Option<Declared<'a>> {
        let in_instance = self.scopes[self.position.scope].is_instance;
        if let Some(found) = self.in_blocks(self.position.floor, name, wanted) {
            self.position.dependent_uses +=
                u32::from(in_instance && !matches!(found.entity, Entity::Local(_)));
            return Some(found);
        }
        if self.is_member[name] {
            self.search(name, wanted, Self::outwards)
        } else {
            None
        }
    }

    fn outwards(&mut self, query: Query) -> Option<Declared<'a>> {
        let (mut scope, mut waiting) = (self.position.scope, ScopeSet::default());
        loop {
            if let Some(found) = self.in_sight(scope, query, &mut waiting) {
                self.position.dependent_uses += u32::from(self.scopes[scope].is_instance);
                return Some(found);
            }
            scope = self.scopes[scope].parent?;
        }
    }

    /// `scope::name`.
    pub fn member(&mut self, scope: ScopeId, name: Symbol, wanted: Wanted) -> Option<Declared<'a>> {
        self.search(name, wanted, |this, query| this.within(scope, query))
    }

    /// The names that `member` could find, in the order of their declarations.
    pub fn member_names(&self, scope: ScopeId) -> Vec<Ident> {
        let imported = self.reachable(scope, NO_HORIZON);
        let members = self
            .members
            .iter()
            .filter(|((owner, _), _)| *owner == scope || imported.contains(owner));
        let mut names: Vec<Ident> = members
            .filter_map(|(&(_, name), slots)| slots.iter().flatten().next()?.valid_name(name))
            .collect();
        names.sort_by_key(|name| name.span.start);
        names
    }

    /// The names that `lookup` could find.
    pub fn visible_names(&self) -> Vec<Ident> {
        let outwards = std::iter::successors(Some(self.position.scope), |&scope| {
            self.scopes[scope].parent
        });
        let in_blocks = self.block_names[self.position.floor..]
            .iter()
            .filter_map(|known| known.declared.valid_name(known.name));
        outwards
            .flat_map(|scope| self.member_names(scope))
            .chain(in_blocks)
            .collect()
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
