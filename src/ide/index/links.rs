//! Reads the checker's log, and links each token that it has looked up to what the token names.
//!
//! One thing may have several declarations: a prototype and a definition, or a namespace that is
//! opened again. They are joined in a disjoint-set forest, and the root of each tree, its *main
//! declaration*, stands for the thing. That is the declaration with a body, or else the first.

use bitflags::bitflags;
use rustc_hash::FxHashMap;

use super::Target;
use super::declarations::{Declaration, DeclarationId};
use crate::base::{Arena, Span, Symbol};
use crate::ide::describe::builtins;
use crate::ide::places::{TokenIndex, first_token};
use crate::ide::{Analysis, SymbolKind};
use crate::sema::tree::Callee;
use crate::sema::{DeclaredName, Entity, LoggedName, Model, NameMeaning};

bitflags! {
    /// The kinds of entry that the log has for one token.
    #[derive(Clone, Copy, Default)]
    struct Logged: u8 {
        const LOOKED_UP = 1;
        const CALLED = 1 << 1;
        const MEMBER = 1 << 2;
        const WRITTEN = 1 << 3;
    }
}

/// The declarations of an analysis, and what its tokens name.
#[derive(Default)]
pub struct Links {
    /// The declaration that each token is the name of.
    declared_at: FxHashMap<TokenIndex, DeclarationId>,
    /// For each declaration, another of the same thing that is nearer to the main one, or itself.
    parents: Vec<DeclarationId>,
    logged: Vec<Logged>,
    /// Each token that is not a declaration, with what it names. A token in a template may name a
    /// different thing in each instance.
    pub uses: Vec<(TokenIndex, Target)>,
}

impl Links {
    pub fn new(analysis: &Analysis, model: &Model, declarations: &Arena<Declaration>) -> Links {
        let mut links = Links {
            parents: declarations.ids().collect(),
            logged: vec![Logged::empty(); analysis.snapshot.preprocessed.tokens.len()],
            ..Links::default()
        };
        for (id, declaration) in declarations.iter() {
            if let Some(token) = analysis.token_of(declaration.name) {
                links.declared_at.insert(token, id);
            }
        }
        for entry in analysis.logged_names() {
            links.note_entry(analysis, entry);
        }
        links.join_redeclarations(analysis, model, declarations);
        links.link_uses(analysis, model);
        links
    }

    /// Returns the main declaration of the thing that `id` declares.
    pub fn main_declaration(&self, mut id: DeclarationId) -> DeclarationId {
        while self.parents[id.index()] != id {
            id = self.parents[id.index()];
        }
        id
    }

    /// Returns the declaration whose name starts where `span` does.
    pub fn declaration_at(&self, span: Span) -> Option<DeclarationId> {
        self.declared_at.get(&first_token(span)?).copied()
    }

    pub fn is_written(&self, token: TokenIndex) -> bool {
        self.logged[token].contains(Logged::WRITTEN)
    }

    /// Whether the checker has looked the token up.
    pub fn is_looked_up(&self, token: TokenIndex) -> bool {
        self.logged[token].contains(Logged::LOOKED_UP)
    }

    fn note_entry(&mut self, analysis: &Analysis, entry: &LoggedName) {
        let (token, kind) = match entry.meaning {
            NameMeaning::IsWritten => (first_token(entry.name.span), Logged::WRITTEN),
            NameMeaning::Refers(_) => (analysis.token_of(entry.name), Logged::LOOKED_UP),
            NameMeaning::Calls(_) => (analysis.token_of(entry.name), Logged::CALLED),
            NameMeaning::MemberOf(_) => (analysis.token_of(entry.name), Logged::MEMBER),
            _ => return,
        };
        if let Some(token) = token {
            self.logged[token] |= kind;
        }
    }

    fn join_redeclarations(
        &mut self,
        analysis: &Analysis,
        model: &Model,
        declarations: &Arena<Declaration>,
    ) {
        let mut pairs = model.template_redeclarations();
        for entry in analysis.logged_names() {
            let name = entry.name.span;
            match entry.meaning {
                NameMeaning::DeclaresFunction(id) => {
                    pairs.push((name, model.program.functions[id].name.span))
                }
                // The name in a definition such as `const int S::n = 1;` is looked up.
                NameMeaning::Refers(declared)
                    if declared.functions().is_none() && self.declaration_at(name).is_some() =>
                {
                    pairs.push((name, declared.span));
                }
                _ => {}
            }
        }
        for (first, second) in pairs {
            if let (Some(first), Some(second)) =
                (self.declaration_at(first), self.declaration_at(second))
            {
                self.join(first, second, declarations);
            }
        }

        // Types and namespaces cannot be overloaded, so in one scope an equal name is enough.
        let mut earlier: FxHashMap<(Option<DeclarationId>, Option<Span>, Symbol), DeclarationId> =
            FxHashMap::default();
        for (id, declaration) in declarations.iter() {
            use SymbolKind::{Enum, Namespace, Struct, TypeAlias};
            if matches!(declaration.kind, Namespace | Struct | Enum | TypeAlias) {
                let surroundings = declaration.surroundings;
                let parent = surroundings
                    .parent
                    .map(|parent| self.main_declaration(parent));
                let key = (parent, surroundings.scope, declaration.name.name);
                let first = *earlier.entry(key).or_insert(id);
                self.join(first, id, declarations);
            }
        }
    }

    /// Records that two declarations are of the same thing.
    fn join(
        &mut self,
        first: DeclarationId,
        second: DeclarationId,
        declarations: &Arena<Declaration>,
    ) {
        let mut roots = [self.main_declaration(first), self.main_declaration(second)];
        roots.sort_by_key(|&id| (!declarations[id].has_body, id));
        let [main, other] = roots;
        self.parents[other.index()] = main;
    }

    fn link_uses(&mut self, analysis: &Analysis, model: &Model) {
        // A name that `using N::name;` has brought in is declared at a token that is itself a use.
        let mut imported: FxHashMap<TokenIndex, Target> = FxHashMap::default();
        let mut targets = Vec::new();
        for entry in analysis.logged_names() {
            let Some(token) = analysis.token_of(entry.name) else {
                continue;
            };
            let logged = self.logged[token];
            match entry.meaning {
                _ if self.declared_at.contains_key(&token) => {}
                NameMeaning::Declares(_) => {
                    if let Some(&(_, target)) = self.uses.last().filter(|(last, _)| *last == token)
                    {
                        imported.insert(token, target);
                    }
                }
                // Unless a call has chosen one, the name stands for all its overloads.
                NameMeaning::Refers(DeclaredName {
                    entity: Entity::Functions(set),
                    ..
                }) => {
                    if logged.contains(Logged::CALLED) {
                        continue;
                    }
                    let names = model.overload_names(set);
                    targets.extend(names.filter_map(|name| self.target_at(name)));
                }
                NameMeaning::Refers(declared) => {
                    match (self.target_at(declared.span), declared.entity) {
                        (Some(target), _) => targets.push(target),
                        (None, Entity::Member(member)) => {
                            targets.push(Target::BuiltinMember(member.owner))
                        }
                        (None, entity) if declared.span == Span::NONE => {
                            targets.push(Target::ScopedBuiltin(builtins::kind_of_entity(entity)))
                        }
                        (None, _) => targets.extend(
                            first_token(declared.span).and_then(|token| imported.get(&token)),
                        ),
                    }
                }
                NameMeaning::Calls(Callee::Function(id)) => {
                    targets.extend(self.target_at(model.program.functions[id].name.span));
                }
                NameMeaning::Calls(_) if !logged.contains(Logged::MEMBER) => {
                    targets.push(Target::Builtin)
                }
                NameMeaning::MemberOf(ty) if !logged.contains(Logged::LOOKED_UP) => {
                    targets.push(Target::BuiltinMember(ty))
                }
                _ => {}
            }
            self.uses
                .extend(targets.drain(..).map(|target| (token, target)));
        }
    }

    fn target_at(&self, name: Span) -> Option<Target> {
        let declaration = self.declaration_at(name)?;
        Some(Target::Declared(self.main_declaration(declaration)))
    }
}
