//! Resolves names such as `a::b<c>::d` in the classifier's tree of namespaces, structs and enums.
//!
//! A path is never parsed here. Given the index of its last identifier, the lookup walks backwards
//! over the tokens to find the qualifiers, whose angle brackets have been labelled already.
//!
//! This file also grows the tree when the tokens open a scope or import one.

use smallvec::SmallVec;

use super::Classifier;
use super::lookahead::MAX_LOOKAHEAD;
use super::name_table::NameMeaning;
use super::scope_tree::{FILE_SCOPE, ScopeId, ScopeMember};
use crate::syntax::token::TokenKind;

/// A path with more qualifiers than this is not resolved, which bounds the recursion.
const MAX_QUALIFIERS: usize = 32;

impl Classifier<'_> {
    /// Returns what the identifier at `index` means, given its qualifiers and the current scope.
    pub(super) fn scoped_meaning(&self, index: usize) -> NameMeaning {
        // The name table has the answer for a local name, and for a name that does not mean
        // different things in different scopes.
        let meaning = self.meaning(index);
        let is_qualified = self.kind_before(index) == TokenKind::DoubleColon;
        if is_qualified && self.is_member_of_parameter(index) {
            return NameMeaning::VALUE;
        }
        let is_local = meaning.contains(NameMeaning::LOCAL) && !is_qualified;
        if is_local
            || self.kind(index) != TokenKind::Ident
            || !self.scopes.is_ambiguous(self.tokens[index].symbol)
        {
            return meaning;
        }

        match self.resolve_path(index) {
            // A variable shadows a struct of the same scope.
            Some(member) if member.meaning.contains(NameMeaning::VALUE) => {
                member.meaning - NameMeaning::TYPE
            }
            Some(member) => member.meaning,
            // The qualifier's members are not known, so it probably depends on a parameter.
            None if is_qualified => (meaning - NameMeaning::TYPE) | NameMeaning::VALUE,
            None => meaning,
        }
    }

    /// Whether the identifier at `index`, which follows a `::`, is qualified by a template's
    /// parameter. C++ takes such a member for a value, unless `typename` or `template` precedes it.
    pub(super) fn is_member_of_parameter(&self, index: usize) -> bool {
        // An index that wraps round before the file means nothing.
        let qualifier = index.wrapping_sub(2);
        self.meaning(qualifier).contains(NameMeaning::PARAMETER)
            && self.kind_before(qualifier) != TokenKind::DoubleColon
    }

    /// Finds the member that is named by the path whose last identifier is at `last`.
    fn resolve_path(&self, last: usize) -> Option<ScopeMember> {
        let depth = 0;
        self.resolve(last, depth)
    }

    /// Finds the member that the identifier at `index` names, with the qualifiers before it.
    /// `depth` counts the segments of the path that come after it.
    fn resolve(&self, index: usize, depth: usize) -> Option<ScopeMember> {
        if self.kind(index) != TokenKind::Ident || depth > MAX_QUALIFIERS {
            return None;
        }
        let name = self.tokens[index].symbol;
        if self.kind_before(index) != TokenKind::DoubleColon {
            if self.meaning(index).contains(NameMeaning::LOCAL) {
                return None;
            }
            return self.scopes.find_unqualified(self.frame.named_scope, name);
        }

        let scope = match self.segment_before(index - 1) {
            Some(qualifier) => self.resolve(qualifier, depth + 1)?.scope?,
            None => FILE_SCOPE,
        };
        self.scopes.find_qualified(scope, name)
    }

    /// Returns the scope that is named by the path that ends just before `index`.
    fn scope_named_before(&self, index: usize) -> Option<ScopeId> {
        let last_identifier = self.segment_before(index)?;
        self.resolve_path(last_identifier)?.scope
    }

    /// If `name` or `name<…>` ends just before `index`, returns the index of the name.
    fn segment_before(&self, index: usize) -> Option<usize> {
        let mut open_lists = 0;
        for earlier in (index.saturating_sub(MAX_LOOKAHEAD)..index).rev() {
            match self.kind(earlier) {
                TokenKind::CloseAngle => open_lists += 1,
                TokenKind::CloseTwoAngles => open_lists += 2,
                TokenKind::OpenAngle if open_lists > 0 => open_lists -= 1,
                TokenKind::Ident if open_lists == 0 => return Some(earlier),
                _ if open_lists == 0 => return None,
                _ => {}
            }
        }
        None
    }

    /// If the name at `index` is qualified, as in `S::f` or `S::operator+`, returns the scope of
    /// `S`.
    pub(super) fn owner_of_name(&self, index: usize) -> Option<ScopeId> {
        if self.kind_before(index) != TokenKind::DoubleColon {
            return None;
        }
        self.scope_named_before(index - 1)
    }

    /// Obeys the declaration between the `using` at `keyword` and the `;` at `semicolon`.
    pub(super) fn apply_using(&mut self, keyword: usize, semicolon: usize) {
        if self.kind(keyword + 1) == TokenKind::Namespace {
            self.import_namespace_before(semicolon);
        } else if self.kind(self.skip_attributes(keyword + 2)) == TokenKind::Equals {
            self.share_scope_with_alias(keyword + 1, semicolon);
        } else {
            self.import_member(keyword, semicolon - 1);
        }
    }

    /// Obeys the `using namespace N;` whose `;` is at `semicolon`.
    fn import_namespace_before(&mut self, semicolon: usize) {
        let Some(namespace) = self.scope_named_before(semicolon) else {
            return;
        };
        // In a function the directive ends with its block, which gets a scope of its own.
        if !self.frame.holds_members && !self.frame.has_own_scope {
            self.frame.named_scope = self.scopes.unnamed_scope(self.frame.named_scope);
            self.frame.has_own_scope = true;
        }
        self.scopes.add_import(self.frame.named_scope, namespace);
    }

    /// Obeys `using N::name;`, whose keyword and whose name are at these indices.
    fn import_member(&mut self, keyword: usize, name: usize) {
        if self.kind(name) != TokenKind::Ident {
            return;
        }
        let mut member = self.resolve_path(name).unwrap_or_default();
        if self.kind(keyword + 1) == TokenKind::Typename {
            member.meaning = NameMeaning::TYPE;
        }
        // Nothing is known of a function, or of a member of a template's parameter.
        if member.meaning.is_empty() {
            return;
        }

        let symbol = self.tokens[name].symbol;
        if self.frame.holds_members {
            self.scopes.import(self.frame.named_scope, symbol, member);
        } else {
            self.shadow(symbol, member.meaning | NameMeaning::LOCAL);
        }
    }

    /// Lets the alias whose name is at `alias` qualify the members of the type that ends just
    /// before `type_end`.
    pub(super) fn share_scope_with_alias(&mut self, alias: usize, type_end: usize) {
        if self.frame.holds_members
            && self.kind(alias) == TokenKind::Ident
            && let Some(scope) = self.scope_named_before(type_end)
        {
            let member = ScopeMember {
                meaning: NameMeaning::TYPE,
                scope: Some(scope),
            };
            let name = self.tokens[alias].symbol;
            self.scopes.import(self.frame.named_scope, name, member);
        }
    }

    /// Returns the scope of the namespace, struct or enum whose keyword and whose `{` are at these
    /// indices, after adding it to the tree.
    pub(super) fn open_named_scope(&mut self, keyword: usize, brace: usize) -> ScopeId {
        let enclosing = self.frame.named_scope;
        let path_ends = self.path_ends_in_head(keyword, brace);

        let Some(name) = self.segment_before(path_ends[0]) else {
            let scope = match self.kind(keyword) {
                // The members of an unnamed namespace or enum belong to the enclosing scope.
                TokenKind::Namespace | TokenKind::Enum => return enclosing,
                _ => self.scopes.unnamed_scope(enclosing),
            };
            self.import_bases(scope, &path_ends[1..]);
            return scope;
        };
        let parent = self.owner_of_name(name).unwrap_or(enclosing);
        let scope = self.scopes.child_scope(parent, self.tokens[name].symbol);
        self.import_bases(scope, &path_ends[1..]);
        scope
    }

    /// Makes visible in `scope` the members of the bases that end just before these indices.
    fn import_bases(&mut self, scope: ScopeId, base_ends: &[usize]) {
        for &end in base_ends {
            if let Some(base) = self.scope_named_before(end) {
                self.scopes.add_import(scope, base);
            }
        }
    }

    /// Returns the index after each path in `struct Name : Base, Base {`. There is always one for
    /// the name, even if the name is missing.
    fn path_ends_in_head(&self, keyword: usize, brace: usize) -> SmallVec<[usize; 2]> {
        use TokenKind::*;

        let mut ends = SmallVec::new();
        let mut depth = 0;
        for index in keyword + 1..brace {
            match self.kind(index) {
                OpenAngle | OpenParen | OpenCast | OpenBracket => depth += 1,
                CloseAngle | CloseParen | CloseBracket => depth -= 1,
                CloseTwoAngles => depth -= 2,
                Colon | Comma if depth == 0 => ends.push(index),
                _ => {}
            }
        }
        ends.push(brace);
        ends
    }
}
