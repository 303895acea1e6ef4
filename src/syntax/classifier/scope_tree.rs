//! Records which namespace, struct or enum declares each name.
//!
//! The classifier keeps one meaning for each spelling, which is enough for nearly every shader. But
//! a few names are a value in one scope and a type in another:
//!
//! ```text
//! namespace a { struct n {}; }
//! namespace b { static int n; }
//! ```
//!
//! Now whether `(n) - 1` is a cast depends on where it stands. So the members of named scopes are
//! also entered in this tree, which is searched by C++'s rules when a name is *ambiguous* in that
//! way. Local variables are not entered.

use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::name_table::NameMeaning;
use crate::base::{Arena, Id, IdMap, Spelling, Symbol};

pub type ScopeId = Id<NamedScope>;

/// The root of the tree.
pub const FILE_SCOPE: ScopeId = Id::new(0);

/// A search of one scope visits no more scopes than this, so that it takes constant time.
const MAX_SCOPES_SEARCHED: usize = 32;

/// The file, a namespace, a struct or an enum.
#[derive(Clone, Default)]
pub struct NamedScope {
    /// The enclosing scope. The file has none.
    parent: Option<ScopeId>,
    /// The scopes whose members are visible here too: a struct's bases, and the namespaces that
    /// `using namespace` has named.
    imports: SmallVec<[ScopeId; 1]>,
}

/// What one name stands for in one scope.
#[derive(Clone, Copy, Default)]
pub struct ScopeMember {
    pub meaning: NameMeaning,
    /// The member's own scope, if it is a namespace, a struct or an enum.
    pub scope: Option<ScopeId>,
}

/// All the named scopes that have been read so far, with their members.
#[derive(Clone)]
pub struct ScopeTree {
    scopes: Arena<NamedScope>,
    members: FxHashMap<(ScopeId, Symbol), ScopeMember>,
    /// For each name, the union of its meanings in all scopes.
    all_meanings: IdMap<Spelling, NameMeaning>,
}

impl ScopeTree {
    /// Makes a tree that has only the [`FILE_SCOPE`].
    pub fn new() -> Self {
        let mut scopes = Arena::default();
        scopes.push(NamedScope::default());
        ScopeTree {
            scopes,
            members: FxHashMap::default(),
            all_meanings: IdMap::default(),
        }
    }

    /// Adds a meaning to the member `name` of `scope`.
    pub fn declare(&mut self, scope: ScopeId, name: Symbol, meaning: NameMeaning) {
        self.members.entry((scope, name)).or_default().meaning |= meaning;
        self.all_meanings[name] |= meaning;
    }

    /// Makes `name` in `scope` stand for what it does elsewhere, as an alias or a `using` does.
    pub fn import(&mut self, scope: ScopeId, name: Symbol, imported: ScopeMember) {
        self.declare(scope, name, imported.meaning);
        let member = self.members.entry((scope, name)).or_default();
        member.scope = member.scope.or(imported.scope);
    }

    /// Adds a scope inside `parent` that no path can name.
    pub fn unnamed_scope(&mut self, parent: ScopeId) -> ScopeId {
        self.scopes.push(NamedScope {
            parent: Some(parent),
            imports: SmallVec::new(),
        })
    }

    /// Returns the scope of the namespace or type `name` in `parent`. The scope is made on the
    /// first call, and found again when a namespace is reopened.
    pub fn child_scope(&mut self, parent: ScopeId, name: Symbol) -> ScopeId {
        let member = self.members.entry((parent, name)).or_default();
        *member.scope.get_or_insert_with(|| {
            self.scopes.push(NamedScope {
                parent: Some(parent),
                imports: SmallVec::new(),
            })
        })
    }

    /// Makes the members of `imported` visible in `scope`.
    pub fn add_import(&mut self, scope: ScopeId, imported: ScopeId) {
        self.scopes[scope].imports.push(imported);
    }

    /// Returns the union of what `name` means in all scopes.
    pub fn meanings_anywhere(&self, name: Symbol) -> NameMeaning {
        self.all_meanings[name]
    }

    /// Whether `name` is a value in one place, and a type or a template in another.
    pub fn is_ambiguous(&self, name: Symbol) -> bool {
        let meanings = self.all_meanings[name];
        meanings.contains(NameMeaning::VALUE) && meanings != NameMeaning::VALUE
    }

    /// Looks up `scope::name`: first in `scope` itself, and then in its imports, breadth first.
    pub fn find_qualified(&self, scope: ScopeId, name: Symbol) -> Option<ScopeMember> {
        let mut queue: SmallVec<[ScopeId; 4]> = smallvec![scope];
        for position in 0..MAX_SCOPES_SEARCHED {
            let searched = *queue.get(position)?;
            if let Some(&member) = self.members.get(&(searched, name)) {
                return Some(member);
            }
            let imports = &self.scopes[searched].imports;
            queue.extend(imports.iter().copied().take(MAX_SCOPES_SEARCHED));
        }
        None
    }

    /// Looks up a `name` that is written in `scope` with no qualifier, from there outwards.
    pub fn find_unqualified(&self, mut scope: ScopeId, name: Symbol) -> Option<ScopeMember> {
        loop {
            if let Some(member) = self.find_qualified(scope, name) {
                return Some(member);
            }
            scope = self.scopes[scope].parent?;
        }
    }
}
