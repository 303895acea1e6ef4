//! Tells the angle brackets of templates from the operators `<`, `>` and `>>`.
//!
//! ```text
//! g(a < b, c > d)            two comparisons, because `a` is not a template
//! Texture2D<vector<int, 2>>  two lists, which one `>>` closes
//! buffer.Load<T>(0)          a list, because `Load` may be a template and a call follows
//! ```
//!
//! The decision is made at the `<`, which then becomes an `OpenAngle` and opens a frame on the
//! classifier's stack of brackets. As in C++, the first `>` outside other brackets closes it.
//!
//! For that, the classifier must know which names are templates. So this file also finds the name
//! that each `template<…>` declares. `meaning` looks a name up by its spelling alone, and
//! `scoped_meaning` also heeds its qualifiers and the current scope.

use super::brackets::BracketKind;
use super::lookahead::AnglesEnd;
use super::name_table::NameMeaning;
use super::{Classifier, builtin_names};
use crate::base::Result;
use crate::syntax::token::TokenKind;

impl Classifier<'_> {
    /// Declares the identifier at `index` as a template, if it is the name that the `template<…>`
    /// before it declares. That is the first name outside brackets that is no part of a type.
    pub(super) fn declare_if_template_name(&mut self, index: usize) {
        use TokenKind::*;

        if !matches!(
            self.kind(index + 1),
            OpenParen | OpenBracket | OpenBrace | Equals | Colon | Semicolon
        ) {
            return;
        }
        self.frame.awaits_template_name = false;

        // A qualified name, as in `template<class T> T S<T>::get()`, has been declared before.
        if self.kind_before(index) == DoubleColon {
            return;
        }
        let mut meaning = NameMeaning::TEMPLATE;
        if self.frame.is_struct_body {
            meaning |= NameMeaning::MEMBER_TEMPLATE;
        }
        self.add_meaning(index, meaning);
        self.latest_template_name = index;
    }

    /// Handles the `<` at `index`, and labels it if it opens a list.
    pub(super) fn visit_less(&mut self, index: usize) -> Result<()> {
        let bracket = match self.kind_before(index) {
            TokenKind::Template => BracketKind::TemplateParameters,
            TokenKind::Ident if self.opens_template_arguments(index) => {
                BracketKind::TemplateArguments
            }
            _ if self.follows_operator_name(index) => BracketKind::TemplateArguments,
            _ => {
                // This is a comparison, or the old effects framework's `<…>` after a variable. An
                // operator counts towards the limit on the depth of the tree.
                self.drop_effect_annotations(index);
                return self.lengthen_chain(index);
            }
        };
        self.tokens[index].kind = TokenKind::OpenAngle;
        self.push_frame(bracket, index)
    }

    /// Whether the `<` at `less`, which follows an identifier, opens its template arguments.
    fn opens_template_arguments(&self, less: usize) -> bool {
        let name = less - 1;
        match self.kind_before(name) {
            // The keyword says so in `x.template f<…>`.
            TokenKind::Template => true,
            TokenKind::Dot => self.member_has_arguments(less),
            TokenKind::DoubleColon if self.is_member_of_parameter(name) => {
                self.first_argument_is_type(less) || self.member_has_arguments(less)
            }
            _ => {
                self.is_template(self.scoped_meaning(name), less)
                    || self.first_argument_is_type(less)
            }
        }
    }

    /// Whether the `<` at `less` opens the template arguments of the member in `object.name<` or
    /// `T::name<`. Only the checker knows the member's struct, so some struct must have a template
    /// of that name, and the list must be followed by a call or a `::`.
    fn member_has_arguments(&self, less: usize) -> bool {
        let name = less - 1;
        let in_any_scope = self.scopes.meanings_anywhere(self.tokens[name].symbol);
        let is_member_template = in_any_scope.contains(NameMeaning::MEMBER_TEMPLATE)
            || builtin_names::is_template_method(self.identifier_text(name));

        let after_list = match self.find_end_of_angles(less) {
            AnglesEnd::Before(end) => self.kind(end),
            AnglesEnd::TooFar => return is_member_template,
            AnglesEnd::Unclosed => return false,
        };
        match after_list {
            TokenKind::OpenParen => is_member_template || self.first_argument_is_type(less),
            TokenKind::DoubleColon => {
                // A base, as in `object.Base<T>::f()`, is no member.
                let may_be_base = self.kind_before(name) == TokenKind::Dot
                    && in_any_scope.contains(NameMeaning::TEMPLATE);
                is_member_template || may_be_base || self.first_argument_is_type(less)
            }
            // A static variable template.
            _ => is_member_template && self.first_argument_is_type(less),
        }
    }

    /// Whether a name with this meaning is used as a template before the `<` at `less`. A name that
    /// is also a value counts only if the `<` has a matching `>`.
    fn is_template(&self, meaning: NameMeaning, less: usize) -> bool {
        meaning.contains(NameMeaning::TEMPLATE)
            && (!meaning.contains(NameMeaning::VALUE)
                || self.find_end_of_angles(less) != AnglesEnd::Unclosed)
    }

    /// Whether the `<` at `less` is followed by a type's name and the end of an argument.
    ///
    /// No comparison reads `a < float,` or `a < float>`. Taking these for lists lets a misspelt
    /// template get to the checker, which can name the mistake.
    fn first_argument_is_type(&self, less: usize) -> bool {
        self.scoped_meaning(less + 1).contains(NameMeaning::TYPE)
            && matches!(
                self.kind(less + 2),
                TokenKind::Comma | TokenKind::GREATER | TokenKind::SHIFT_RIGHT
            )
    }

    /// Whether the token at `index` follows a name such as `operator+`, `operator()` or
    /// `operator[]`.
    fn follows_operator_name(&self, index: usize) -> bool {
        // The keyword counts as one token. An index that wraps round before the file gives `End`.
        let tokens_in_name = match self.kind_before(index) {
            TokenKind::CloseParen | TokenKind::CloseBracket => 3,
            _ => 2,
        };
        self.kind(index.wrapping_sub(tokens_in_name)) == TokenKind::Operator
    }

    /// Whether the `>` at `index` closes a list. The one in `operator>` does not.
    pub(super) fn greater_closes_list(&self, index: usize) -> bool {
        self.frame.bracket.is_angle() && self.kind_before(index) != TokenKind::Operator
    }

    /// Whether the two innermost open brackets are both angle brackets, which a `>>` would close.
    pub(super) fn is_in_two_lists(&self) -> bool {
        let outer = self.outer_frames.last();
        self.frame.bracket.is_angle() && outer.is_some_and(|outer| outer.bracket.is_angle())
    }

    pub(super) fn close_angle(&mut self, index: usize) {
        self.tokens[index].kind = TokenKind::CloseAngle;
        self.pop_angle_frame();
    }

    pub(super) fn close_two_angles(&mut self, index: usize) {
        self.tokens[index].kind = TokenKind::CloseTwoAngles;
        self.pop_angle_frame();
        self.pop_angle_frame();
    }

    /// Closes a list. After the parameters of a template comes the declaration of its name.
    fn pop_angle_frame(&mut self) {
        let had_parameters = self.frame.bracket == BracketKind::TemplateParameters;
        self.pop_frame();
        // `template<…> class C` among another template's parameters is declared like a type.
        if had_parameters && self.frame.bracket.is_brace() {
            self.frame.awaits_template_name = true;
        }
    }
}
