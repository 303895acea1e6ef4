//! Which namespace, struct or enum declares a name, for the few names that mean different things in different scopes.
//!
//! The classifier keeps one meaning for each spelling, which is enough for nearly every shader. But after
//! `namespace a { struct n {}; } namespace b { static int n; }`, whether `(n) - 1` is a cast depends on where it stands.
//! So the members of named scopes are noted here too, and are searched by C++'s rules when a name has two meanings.

use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::{Classifier, LOOKAHEAD};
use crate::base::{Arena, Id, IdMap, Spelling, Symbol};
use crate::syntax::names::Meaning;
use crate::syntax::token::Kind;

pub type ScopeId = Id<Scope>;

pub const FILE_SCOPE: ScopeId = Id::new(0);

/// A search visits no more bases and used namespaces than this, so that it takes constant time.
const MOST_IMPORTS: usize = 32;

#[derive(Default)]
pub struct Scope {
    parent: Option<ScopeId>,
    /// A struct's bases, or what `using namespace` has named.
    imports: SmallVec<[ScopeId; 1]>,
}

#[derive(Clone, Copy, Default)]
struct Member {
    meaning: Meaning,
    /// The members of a namespace, a struct or an enum.
    scope: Option<ScopeId>,
}

pub struct Scopes {
    scopes: Arena<Scope>,
    members: FxHashMap<(ScopeId, Symbol), Member>,
    /// Every meaning that a member of this name has in any scope.
    meanings: IdMap<Spelling, Meaning>,
}

impl Scopes {
    pub fn new() -> Self {
        let mut scopes = Arena::default();
        scopes.push(Scope::default());
        Scopes {
            scopes,
            members: FxHashMap::default(),
            meanings: IdMap::default(),
        }
    }

    pub fn declare(&mut self, scope: ScopeId, name: Symbol, meaning: Meaning) {
        self.members.entry((scope, name)).or_default().meaning |= meaning;
        self.meanings[name] |= meaning;
    }

    /// Whether the name is a value in one place, and a type or a template in another.
    pub fn is_contested(&self, name: Symbol) -> bool {
        self.meanings[name].contains(Meaning::VALUE) && self.meanings[name] != Meaning::VALUE
    }

    /// The scope of a namespace or a type that `parent` declares. A namespace may be opened again.
    fn open(&mut self, parent: ScopeId, name: Symbol) -> ScopeId {
        let member = self.members.entry((parent, name)).or_default();
        *member.scope.get_or_insert_with(|| {
            self.scopes.push(Scope {
                parent: Some(parent),
                ..Scope::default()
            })
        })
    }

    /// A member of `scope`, or of what it imports.
    fn within(&self, scope: ScopeId, name: Symbol) -> Option<Member> {
        let mut queue: SmallVec<[ScopeId; 4]> = smallvec![scope];
        for next in 0..MOST_IMPORTS {
            let scope = *queue.get(next)?;
            if let Some(&member) = self.members.get(&(scope, name)) {
                return Some(member);
            }
            queue.extend(
                self.scopes[scope]
                    .imports
                    .iter()
                    .copied()
                    .take(MOST_IMPORTS),
            );
        }
        None
    }

    fn outwards(&self, scope: ScopeId, name: Symbol) -> Option<Member> {
        std::iter::successors(Some(scope), |&scope| self.scopes[scope].parent)
            .find_map(|it| self.within(it, name))
    }
}

impl Classifier<'_> {
    /// What the name at `index` means there, with its qualifiers.
    pub(super) fn scoped_meaning(&self, index: usize) -> Meaning {
        let meaning = self.meaning(index);
        let is_local = meaning.contains(Meaning::LOCAL) && self.before(index) != Kind::Scope;
        if is_local
            || self.kind(index) != Kind::Ident
            || !self.scopes.is_contested(self.tokens[index].symbol)
        {
            return meaning;
        }
        match self.find_member(index, 0) {
            // A variable hides a struct of the same scope.
            Some(member) if member.meaning.contains(Meaning::VALUE) => {
                member.meaning - Meaning::TYPE
            }
            Some(member) => member.meaning,
            // The qualifier is an alias or a template's parameter. Its member is a type only after `typename`.
            None if self.before(index) == Kind::Scope => (meaning - Meaning::TYPE) | Meaning::VALUE,
            None => meaning,
        }
    }

    fn find_member(&self, index: usize, depth: usize) -> Option<Member> {
        if self.kind(index) != Kind::Ident || depth > MOST_IMPORTS {
            return None;
        }
        let name = self.tokens[index].symbol;
        if self.before(index) != Kind::Scope {
            return self.scopes.outwards(self.frame.named_scope, name);
        }
        let scope = match self.name_before(index - 1) {
            Some(qualifier) => self.find_member(qualifier, depth + 1)?.scope?,
            None => FILE_SCOPE,
        };
        self.scopes.within(scope, name)
    }

    /// The name that ends before `index`, with or without template arguments.
    fn name_before(&self, index: usize) -> Option<usize> {
        let mut depth = 0;
        for at in (index.saturating_sub(LOOKAHEAD)..index).rev() {
            match self.kind(at) {
                Kind::CloseAngle => depth += 1,
                Kind::CloseTwoAngles => depth += 2,
                Kind::OpenAngle if depth > 0 => depth -= 1,
                kind if depth == 0 => return (kind == Kind::Ident).then_some(at),
                _ => {}
            }
        }
        None
    }

    /// Notes the namespace that a `using namespace` has named, when its `;` is at `end`.
    pub(super) fn use_namespace(&mut self, end: usize) {
        if let Some(used) = self.find_member(end - 1, 0).and_then(|member| member.scope) {
            self.scopes.scopes[self.frame.named_scope]
                .imports
                .push(used);
        }
    }

    /// The scope of the namespace, struct or enum whose keyword and `{` are at these indices.
    pub(super) fn open_scope(&mut self, keyword: usize, brace: usize) -> ScopeId {
        let parent = self.frame.named_scope;
        let name = self.skip_attributes(keyword + 1);
        if self.kind(name) != Kind::Ident {
            // The members of an unnamed namespace or enum are those of the scope round it.
            let is_struct = !matches!(self.kind(keyword), Kind::Namespace | Kind::Enum);
            return if is_struct {
                self.scopes.open(parent, self.tokens[keyword].symbol)
            } else {
                parent
            };
        }
        let scope = self.scopes.open(parent, self.tokens[name].symbol);
        let has_base = (name..brace)
            .take(LOOKAHEAD)
            .any(|index| self.kind(index) == Kind::Colon);
        if has_base
            && let Some(base) = self
                .name_before(brace)
                .and_then(|base| self.find_member(base, 0)?.scope)
        {
            self.scopes.scopes[scope].imports.push(base);
        }
        scope
    }

    /// The scope that qualifies the function whose name is at `index`.
    pub(super) fn qualifying_scope(&self, index: usize) -> Option<ScopeId> {
        self.find_member(self.name_before(index - 1)?, 0)?.scope
    }
}
