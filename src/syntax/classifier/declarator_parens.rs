//! Removes the redundant parentheses that C allows round a declared name.
//!
//! `float (x);` could be a constructor call, or a declaration of `x`. C++ takes for a declaration
//! whatever can be one, and so does HLSL. The grammar has no rule for such parentheses, so the
//! classifier marks them as `Dropped`, and the parser never sees them:
//!
//! ```text
//! float (x);   int ((y))[2], (z[3]);   float (f)();
//! float  x ;   int   y  [2],  z[3] ;   float  f ();
//! ```

use super::brackets::BracketKind;
use super::declared_names::may_follow_declared_name;
use super::lookahead::MAX_LOOKAHEAD;
use super::name_table::NameMeaning;
use super::{Classifier, builtin_names};
use crate::syntax::token::TokenKind;

impl Classifier<'_> {
    /// If the `(` at `open` encloses a declared name, drops the parentheses and returns true.
    pub(super) fn try_drop_declarator_parens(&mut self, open: usize) -> bool {
        if !self.expects_declarator_at(open) {
            return false;
        }

        // The pattern is some `(`, a name, any `[…]`, and the same number of `)`.
        let paren_count = (open..open + MAX_LOOKAHEAD)
            .take_while(|&index| self.kind(index) == TokenKind::OpenParen)
            .count();
        let name = open + paren_count;
        // Array dimensions are skipped just as attributes are.
        let first_close = self.skip_attributes(name + 1);
        let end = first_close + paren_count;
        let encloses_name = self.kind(name) == TokenKind::Ident
            && (first_close..end).all(|index| self.kind(index) == TokenKind::CloseParen);
        if !encloses_name {
            return false;
        }

        let is_function = self.kind(end) == TokenKind::OpenParen;
        if !is_function && !may_follow_declared_name(self.kind(end)) {
            return false;
        }
        self.drop_tokens(open..name);
        self.drop_tokens(first_close..end);
        if !is_function {
            self.declare_declarator_name(name);
        }
        true
    }

    /// Whether a declarator may start at `index`, because the token before it is the type of a
    /// declaration or a comma between two declarators.
    #[inline]
    fn expects_declarator_at(&self, index: usize) -> bool {
        use TokenKind::*;

        // At the start of the file this wraps round, and an index out of range is `End`.
        let previous = index.wrapping_sub(1);
        if !self.meaning(previous).contains(NameMeaning::TYPE) {
            return self.kind(previous) == Comma && self.frame.is_in_declaration();
        }

        // A function may shadow a struct, which would make `T(x)` a call. It cannot shadow a
        // built-in type.
        let is_surely_type = || builtin_names::is_numeric_type(self.identifier_text(previous));
        let bracket = self.frame.bracket;
        match self.kind_before(previous) {
            Modifier | Typedef => bracket.is_brace(),
            // The type starts a statement.
            End | Semicolon | OpenBrace | CloseBrace => {
                bracket.is_brace() && bracket != BracketKind::Initializer && is_surely_type()
            }
            // The type starts an item of a list. The list holds parameters if a type and a name
            // come before it, and arguments if only a name does, or the `>` of `f<T>`.
            OpenParen | Comma if bracket == BracketKind::List => {
                let function_name = self.frame.opener.wrapping_sub(1);
                self.kind(function_name) == Ident
                    && self.kind_before(function_name) == Ident
                    && is_surely_type()
            }
            _ => false,
        }
    }
}
