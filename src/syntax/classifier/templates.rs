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
use super::lookahead::MAX_LOOKAHEAD;
use super::name_table::NameMeaning;
use super::{Classifier, builtin_names};
use crate::base::Result;
use crate::syntax::token::TokenKind;

impl Classifier<'_> {
    /// Marks as templates the names of those that are declared in the outermost braces, which open
    /// at `brace`. A method may use a template that its struct declares later.
    pub(super) fn predeclare_templates(&mut self, brace: usize) {
        if self.templates_ahead.is_empty() {
            return;
        }
        let end = self.end_of_braces(brace).unwrap_or(self.tokens.len());
        while let [keyword, later @ ..] = self.templates_ahead
            && *keyword < end
        {
            self.templates_ahead = later;
            // A template before the brace has been declared already, and may be shadowed by now.
            let keyword = *keyword;
            if keyword < brace {
                continue;
            }
            if let Some(name) = self.declared_template_name(keyword) {
                self.names.meanings[self.tokens[name].symbol] |= NameMeaning::TEMPLATE;
            }
        }
    }

    /// Declares, in the current scope, the template whose `template` is at `keyword`.
    pub(super) fn declare_template(&mut self, keyword: usize) {
        if let Some(name) = self.declared_template_name(keyword) {
            self.add_meaning(name, NameMeaning::TEMPLATE);
            self.latest_template_name = name;
        }
    }

    /// Returns the index of the name that the `template<…>` at `keyword` declares.
    fn declared_template_name(&self, keyword: usize) -> Option<usize> {
        use TokenKind::*;

        // `template<…> class C` among another template's parameters is declared like a type.
        if matches!(
            self.kind_before(keyword),
            TokenKind::LESS | OpenAngle | Comma
        ) {
            return None;
        }
        let after_parameters = self.end_of_angles(keyword + 1)?;
        let start = self.skip_attributes(after_parameters);

        let name = if matches!(self.kind(start), Struct | Class | Using) {
            self.skip_attributes(start + 1)
        } else {
            // The name of a function or a variable is the last token before one of these.
            let ends_name = |kind| matches!(kind, OpenParen | Equals | Semicolon | OpenBrace | End);
            let end = (start..start + MAX_LOOKAHEAD).find(|&index| ends_name(self.kind(index)))?;
            end - 1
        };
        if self.kind(name) != Ident {
            return None;
        }
        Some(name)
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
            // What a member is depends on the type of its object, which only the checker knows. So
            // the list must also be followed by a call or a `::`.
            TokenKind::Dot => {
                let may_be_template = self.is_template(self.meaning(name), less)
                    || self.first_argument_is_type(less)
                    || builtin_names::is_template_method(self.identifier_text(name));
                may_be_template && self.list_is_called_or_qualifies(less)
            }
            _ => {
                self.is_template(self.scoped_meaning(name), less)
                    || self.first_argument_is_type(less)
            }
        }
    }

    /// Whether a name with this meaning is used as a template before the `<` at `less`. A name that
    /// is also a value counts only if the `<` has a matching `>`.
    fn is_template(&self, meaning: NameMeaning, less: usize) -> bool {
        meaning.contains(NameMeaning::TEMPLATE)
            && (!meaning.contains(NameMeaning::VALUE) || self.end_of_angles(less).is_some())
    }

    /// Whether the `<` at `less` is followed by a type's name and the end of an argument.
    ///
    /// No comparison reads `a < float,` or `a < float>`. Taking these for lists lets a misspelt
    /// template get to the checker, which can name the mistake.
    fn first_argument_is_type(&self, less: usize) -> bool {
        self.meaning(less + 1).contains(NameMeaning::TYPE)
            && matches!(
                self.kind(less + 2),
                TokenKind::Comma | TokenKind::GREATER | TokenKind::SHIFT_RIGHT
            )
    }

    /// Whether the `<` at `less` has a matching `>`, with a `(` or a `::` after it.
    fn list_is_called_or_qualifies(&self, less: usize) -> bool {
        let Some(end) = self.end_of_angles(less) else {
            return false;
        };
        matches!(
            self.kind(end),
            TokenKind::OpenParen | TokenKind::DoubleColon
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
        self.pop_frame();
    }

    pub(super) fn close_two_angles(&mut self, index: usize) {
        self.tokens[index].kind = TokenKind::CloseTwoAngles;
        self.pop_frame();
        self.pop_frame();
    }
}
