//! Resolves names such as `a::b<c>::d` in the classifier's tree of namespaces, structs and enums.
//!
//! A path is never parsed here. Given the index of its last identifier, the lookup walks backwards
//! over the tokens to find the qualifiers, whose angle brackets have been labelled already.
//!
//! This file also grows the tree when the tokens open a scope or import one.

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
            // The qualifier is an alias or a template's parameter. C++ takes its member for a type
            // only after `typename`.
            None if is_qualified => (meaning - NameMeaning::TYPE) | NameMeaning::VALUE,
            None => meaning,
        }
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

    /// If the `(` at `paren` follows a qualified name such as `S::f`, returns the scope of `S`.
    pub(super) fn owner_of_function_before(&self, paren: usize) -> Option<ScopeId> {
        // At the start of the file this wraps round, and an index out of range is `End`.
        let name = paren.wrapping_sub(1);
        if self.kind(name) != TokenKind::Ident || self.kind_before(name) != TokenKind::DoubleColon {
            return None;
        }
        self.scope_named_before(name - 1)
    }

    /// Obeys the `using namespace N;` whose `;` is at `semicolon`.
    pub(super) fn import_namespace_before(&mut self, semicolon: usize) {
        if let Some(member) = self.resolve_path(semicolon - 1)
            && let Some(namespace) = member.scope
        {
            self.scopes.add_import(self.frame.named_scope, namespace);
        }
    }

    /// Returns the scope of the namespace, struct or enum whose keyword and whose `{` are at these
    /// indices, after adding it to the tree.
    pub(super) fn open_named_scope(&mut self, keyword: usize, brace: usize) -> ScopeId {
        let parent = self.frame.named_scope;
        let name = self.skip_attributes(keyword + 1);

        if self.kind(name) != TokenKind::Ident {
            return match self.kind(keyword) {
                // The members of an unnamed namespace or enum belong to the enclosing scope.
                TokenKind::Namespace | TokenKind::Enum => parent,
                // An unnamed struct is filed under its keyword, which no identifier can spell.
                _ => self.scopes.child_scope(parent, self.tokens[keyword].symbol),
            };
        }
        let scope = self.scopes.child_scope(parent, self.tokens[name].symbol);

        // Of a struct's bases, only the one just before the brace is imported.
        let has_base = (name..brace)
            .take(MAX_LOOKAHEAD)
            .any(|index| self.kind(index) == TokenKind::Colon);
        if has_base && let Some(base) = self.scope_named_before(brace) {
            self.scopes.add_import(scope, base);
        }
        scope
    }
}
