//! Notices declarations by their local patterns, and keeps the meaning of each name up to date.
//!
//! ```text
//! struct T {};          T is a type, because it follows `struct`
//! typedef int U;        U is a type, because it is a declarator of a `typedef`
//! void f() {
//!     float T;          T is a variable, because it follows a name and comes before a `;`
//!     (T)-1;            so this is a subtraction
//! }                     T is a type again
//! ```
//!
//! The name table has one meaning for each spelling. A declaration that *shadows* that meaning
//! saves it on a stack, from which it is restored when the declaration's scope ends. The members of
//! namespaces, structs and enums are also entered in the scope tree, for qualified names.
//!
//! Most variables are not recorded in the name table at all, since they shadow nothing.

use super::Classifier;
use super::brackets::{BracketKind, DeclarationKind};
use super::name_table::NameMeaning;
use super::scope_tree::ScopeId;
use crate::base::Symbol;
use crate::syntax::token::TokenKind;

/// Whether a token of this kind may follow the name of a variable or a typedef in its declaration.
pub fn may_follow_declared_name(kind: TokenKind) -> bool {
    use TokenKind::*;
    matches!(
        kind,
        Semicolon | Comma | Equals | OpenBracket | Colon | CloseParen | TokenKind::GREATER
    )
}

impl Classifier<'_> {
    /// Declares the identifier at `index`, if it stands where a declarator's name does.
    #[inline]
    pub(super) fn visit_identifier(&mut self, index: usize) {
        use TokenKind::*;

        if self.frame.awaits_template_name {
            self.declare_if_template_name(index);
        }
        let follows_type = match self.kind_before(index) {
            // HLSL has no pointers, so a name after a name is always being declared.
            Ident | CloseAngle | CloseTwoAngles => true,
            Comma | CloseBrace | Modifier => self.frame.is_in_declaration(),
            _ => false,
        };
        if follows_type && may_follow_declared_name(self.kind(index + 1)) {
            self.declare_declarator_name(index);
        }
    }

    /// Declares the name at `index`: as a type in a `typedef`, and otherwise as a variable.
    pub(super) fn declare_declarator_name(&mut self, index: usize) {
        if self.frame.declaration == DeclarationKind::Typedef {
            self.add_meaning(index, NameMeaning::TYPE);
            self.share_scope_with_alias(index, index);
            return;
        }

        // In `float a, b`, a further name follows each comma. Among parameters, a type does.
        let is_parameter = self.frame.bracket == BracketKind::List || self.frame.bracket.is_angle();
        if !self.frame.is_in_declaration() && !is_parameter {
            self.frame.declaration = DeclarationKind::Variables;
        }

        // A variable template has just been declared, and stays a template.
        if index == self.latest_template_name {
            return;
        }

        let name = self.tokens[index].symbol;
        let mut meaning = NameMeaning::VALUE;
        if self.frame.holds_members {
            self.scopes.declare(self.frame.named_scope, name, meaning);
        } else {
            meaning |= NameMeaning::LOCAL;
        }
        // A method's parameter may shadow a member that has not been read yet.
        let is_in_struct = || {
            self.outer_frames
                .last()
                .is_some_and(|outer| outer.is_struct_body)
        };
        if !self.meaning(index).is_empty()
            || self.scopes.is_ambiguous(name)
            || (is_parameter && is_in_struct())
        {
            self.shadow(name, meaning);
        }
    }

    /// Declares as a type the name after a keyword such as `struct`, `typename` or `using`.
    pub(super) fn declare_type_after(&mut self, keyword: usize) {
        let name = self.skip_attributes(keyword + 1);

        // `struct N::S` and `typename T<int>::U` only refer to a type.
        let is_qualifier = match self.kind(name + 1) {
            TokenKind::DoubleColon => true,
            TokenKind::LESS => self.kind(keyword) == TokenKind::Typename,
            _ => false,
        };
        if self.kind(name) != TokenKind::Ident || is_qualifier {
            return;
        }

        let mut meaning = NameMeaning::TYPE;
        if self.frame.bracket == BracketKind::TemplateParameters {
            // The parameter `template<…> class C` is a template too.
            if self.kind_before(keyword) == TokenKind::CloseAngle {
                meaning |= NameMeaning::TEMPLATE;
            }
            // `struct S` and `enum E` only name a type there.
            if matches!(self.kind(keyword), TokenKind::Typename | TokenKind::Class) {
                meaning |= NameMeaning::LOCAL | NameMeaning::PARAMETER;
                self.shadow(self.tokens[name].symbol, meaning);
            }
        } else {
            if self.declares_enum(keyword) {
                meaning |= NameMeaning::ENUM;
            }
            self.add_meaning(name, meaning);
        }
    }

    /// Whether the token at `keyword` is an `enum`, or the second word of `enum class`.
    pub(super) fn declares_enum(&self, keyword: usize) -> bool {
        self.kind(keyword) == TokenKind::Enum || self.kind_before(keyword) == TokenKind::Enum
    }

    /// Enters in `scope` the enumerators of the enum whose last keyword and whose `{` are at these
    /// indices. Those of a plain `enum` are members of the enclosing scope too.
    pub(super) fn declare_enumerators(&mut self, keyword: usize, brace: usize, scope: ScopeId) {
        use TokenKind::*;

        let is_unscoped = self.kind(keyword) == Enum;
        for index in brace + 1..self.tokens.len() {
            if matches!(self.kind(index), CloseBrace | OpenBrace | Semicolon | End) {
                break;
            }
            let is_enumerator = self.kind(index) == Ident
                && matches!(self.kind_before(index), OpenBrace | Comma)
                && matches!(self.kind(index + 1), Comma | Equals | CloseBrace);
            if !is_enumerator {
                continue;
            }

            let name = self.tokens[index].symbol;
            self.scopes.declare(scope, name, NameMeaning::VALUE);
            if is_unscoped && self.frame.holds_members {
                let enclosing = self.frame.named_scope;
                self.scopes.declare(enclosing, name, NameMeaning::VALUE);
            } else if is_unscoped {
                self.shadow(name, NameMeaning::VALUE | NameMeaning::LOCAL);
            }
        }
    }

    /// Records that the name at `index` is declared as a type or a template. A member keeps that
    /// meaning to the end of the file, and a local name to the end of its scope.
    pub(super) fn add_meaning(&mut self, index: usize, meaning: NameMeaning) {
        let name = self.tokens[index].symbol;
        let combined = (self.names.meanings[name] - NameMeaning::VALUE) | meaning;
        if self.frame.holds_members {
            self.scopes.declare(self.frame.named_scope, name, meaning);
            self.names.meanings[name] = combined;
        } else {
            self.shadow(name, combined | NameMeaning::LOCAL);
        }
    }

    /// Gives `name` a new meaning until the end of the current scope.
    pub(super) fn shadow(&mut self, name: Symbol, meaning: NameMeaning) {
        let previous = std::mem::replace(&mut self.names.meanings[name], meaning);
        self.shadowed.push((name, previous));
    }

    /// Ends a scope, by restoring shadowed meanings until only `height` of them are left.
    pub(super) fn restore_shadowed(&mut self, height: usize) {
        while self.shadowed.len() > height
            && let Some((name, meaning)) = self.shadowed.pop()
        {
            self.names.meanings[name] = meaning;
        }
    }
}
