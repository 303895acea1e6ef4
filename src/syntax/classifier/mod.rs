//! Relabels tokens so that an LR(1) grammar can parse HLSL without a symbol table.
//!
//! As in C++, the same tokens can mean two things, depending on how a name was declared:
//!
//! ```text
//! (T)-x          a cast if T is a type, and otherwise a subtraction
//! f<a, b>(c)     a call if f is a template, and otherwise two comparisons
//! float (x);     a declaration of x, and not a constructor
//! ```
//!
//! The classifier settles these before the parser runs, by changing the `kind` of tokens in place.
//! It makes two passes:
//!
//! 1. `keyword_labels.rs` gives each keyword its own kind.
//! 2. The loop in this file visits each token once. It keeps a stack of the open brackets
//!    (`brackets.rs`), and notes which names are declared as types, templates or variables
//!    (`declared_names.rs`). With that knowledge it labels the `(` of a cast (`casts.rs`) and the
//!    `<` and `>` of a template (`templates.rs`). It marks as `Dropped` the parentheses round a
//!    declared name (`declarator_parens.rs`) and the effects framework's syntax (`effects.rs`).
//!    The bodies of methods wait for the end of their struct (`method_bodies.rs`).
//!
//! The classifier works from local patterns and does not parse, so it can guess wrong. That never
//! gives wrong code, because the checker rejects a cast to a value and a type used as a value.
//!
//! The second pass also bounds the depth of the syntax tree (`depth.rs`), so that the later stages
//! may recurse over it.

mod brackets;
mod builtin_names;
mod casts;
mod declarator_parens;
mod declared_names;
mod depth;
mod effects;
mod keyword_labels;
mod lookahead;
mod member_lookup;
mod method_bodies;
mod name_table;
mod scope_tree;
mod templates;

use std::ops::Range;

use self::brackets::{BracketFrame, BracketKind, DeclarationKind, NextBody};
use self::method_bodies::DeferredBody;
pub use self::name_table::{NameMeaning, NameTable};
use self::scope_tree::ScopeTree;
use super::token::{Token, TokenKind, kind_at};
use crate::base::{Result, Symbol, Symbols};

/// What the classifier has learnt from the tokens so far. The fields are described in
/// [`Classifier`].
#[derive(Clone)]
pub struct ClassifierState {
    pub names: NameTable,
    frame: BracketFrame,
    shadowed: Vec<(Symbol, NameMeaning)>,
    scopes: ScopeTree,
}

impl ClassifierState {
    /// The state at the start of a file, in which the `names` have their meanings already.
    pub fn new(names: NameTable) -> ClassifierState {
        ClassifierState {
            names,
            frame: BracketFrame::for_file(),
            shadowed: Vec::new(),
            scopes: ScopeTree::new(),
        }
    }

    /// Relabels the tokens from index `start` on, which must lie between two declarations of the
    /// file. The only errors are the limits on the depth of the tree.
    pub fn classify(
        &mut self,
        tokens: &mut [Token],
        start: usize,
        symbols: &mut Symbols,
    ) -> Result<()> {
        keyword_labels::label_keywords(tokens, start, &mut self.names, symbols);

        let end = tokens.len();
        let mut classifier = Classifier {
            tokens,
            names: &mut self.names,
            symbols,
            frame: self.frame,
            outer_frames: Vec::new(),
            shadowed: &mut self.shadowed,
            scopes: &mut self.scopes,
            deferred_bodies: Vec::new(),
            closed_enclosing_brackets: 0,
            latest_template_name: 0,
        };
        classifier.visit_tokens(start..end)?;
        // After a syntax error, a struct may still be open.
        classifier.visit_deferred_bodies()?;
        self.frame = classifier.frame;
        Ok(())
    }
}

/// The state of the second pass. Its methods refer to tokens by their indices in `tokens`.
struct Classifier<'a> {
    tokens: &'a mut [Token],
    /// What each name means at the current token.
    names: &'a mut NameTable,
    symbols: &'a Symbols,
    /// The innermost open bracket, or the file if none is open.
    frame: BracketFrame,
    /// The frames that enclose `frame`, starting with the file's.
    outer_frames: Vec<BracketFrame>,
    /// A stack of the meanings that inner declarations have shadowed. Each is restored when the
    /// scope of its declaration ends.
    shadowed: &'a mut Vec<(Symbol, NameMeaning)>,
    /// The members of each namespace, struct and enum so far.
    scopes: &'a mut ScopeTree,
    /// The bodies of the methods so far of the structs that are open.
    deferred_bodies: Vec<DeferredBody>,
    /// While such a body is visited, how many of the brackets round it no longer have frames.
    closed_enclosing_brackets: usize,
    /// The index of the name that the latest `template<…>` declares.
    latest_template_name: usize,
}

impl Classifier<'_> {
    /// Runs the second pass on the tokens with these `indices`.
    fn visit_tokens(&mut self, mut indices: Range<usize>) -> Result<()> {
        use TokenKind::*;

        while let Some(index) = indices.next() {
            match self.kind(index) {
                Ident => self.visit_identifier(index),

                // Brackets and separators.
                OpenParen => {
                    if !self.try_drop_declarator_parens(index) {
                        self.open_paren(index)?;
                    }
                }
                OpenBracket => self.push_frame(BracketKind::Square, index)?,
                OpenBrace => indices.start = self.open_brace(index)?,
                CloseParen => self.close_paren(index),
                CloseBracket if self.frame.bracket == BracketKind::Square => self.pop_frame(),
                CloseBrace => self.close_brace(index)?,
                Semicolon => self.visit_semicolon(index),
                Comma if self.frame.commas_separate_items() => self.frame.depth.end_chain(),

                // The operators that may be the angle brackets of a template.
                TokenKind::LESS => self.visit_less(index)?,
                TokenKind::GREATER if self.greater_closes_list(index) => self.close_angle(index),
                TokenKind::SHIFT_RIGHT if self.is_in_two_lists() => self.close_two_angles(index),

                // The keywords that begin a declaration.
                Struct | Class | Interface | Enum => {
                    self.frame.next_body = NextBody::Members { keyword: index };
                    self.declare_type_after(index);
                }
                Typename => self.declare_type_after(index),
                Using => {
                    self.frame.declaration = DeclarationKind::Using { keyword: index };
                    self.declare_type_after(index);
                }
                Namespace => self.frame.next_body = NextBody::Members { keyword: index },
                Typedef => self.frame.declaration = DeclarationKind::Typedef,
                Buffer => {
                    self.frame.declaration = DeclarationKind::Buffer;
                    self.drop_shared_before(index);
                }
                Technique | SamplerState => self.drop_effect_block(index),

                // The name of a template comes before these, if it has a plain one.
                Operator => self.visit_operator_keyword(index)?,
                Colon => self.frame.awaits_template_name = false,
                Equals => {
                    self.frame.awaits_template_name = false;
                    self.lengthen_chain(index)?;
                }

                // These and `:` never make the tree deeper. Any other token is assumed to.
                Number | String | Dropped | Case | Template => {}
                _ => self.lengthen_chain(index)?,
            }
        }
        Ok(())
    }

    /// Returns the kind of the token at `index`, which is `End` on either side of the tokens.
    fn kind(&self, index: usize) -> TokenKind {
        kind_at(self.tokens, index)
    }

    /// Returns the kind of the token before `index`. Index 0 wraps round, and so gives `End`.
    fn kind_before(&self, index: usize) -> TokenKind {
        self.kind(index.wrapping_sub(1))
    }

    /// Returns what the token at `index` means if it is an identifier, ignoring any qualifiers.
    fn meaning(&self, index: usize) -> NameMeaning {
        if self.kind(index) == TokenKind::Ident {
            self.names.meanings[self.tokens[index].symbol]
        } else {
            NameMeaning::empty()
        }
    }

    /// Returns the text of the identifier at `index`.
    fn identifier_text(&self, index: usize) -> &str {
        &self.symbols[self.tokens[index].symbol]
    }

    /// Hides a range of tokens from the parser.
    fn drop_tokens(&mut self, range: Range<usize>) {
        for token in &mut self.tokens[range] {
            token.kind = TokenKind::Dropped;
        }
    }
}
