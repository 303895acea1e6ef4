//! Lists the edits that might repair a syntax error, likeliest first.
//!
//! Several edits often make a statement parse. For `f(a b);`, a comma, an operator or a deletion
//! would each do. The first edit that works becomes the diagnostic, so the order of this list
//! decides what the user is told:
//!
//! 1. a misspelt keyword, as in `whlie (a)`;
//! 2. a missing or surplus brace, if the file's braces do not balance;
//! 3. a missing `;` at the end of a line;
//! 4. a mistake that has a recognizable pattern, as in `float4 p SV_Position`;
//! 5. the common slips, such as a missing `)`, comma or operand;
//! 6. the rare slips, such as any token deleted or two tokens swapped;
//! 7. a missing keyword at the start of the statement.
//!
//! Steps 3 to 6 each try the position of the error first, and then go backwards through its
//! *clause*, which is the run of tokens since the last `;`, `{` or `}`.

use super::edit::{Fragment, TokenEdit};
use super::outline::TokenOutline;
use super::{SyntaxError, braces};
use crate::base::{Symbols, closest};
use crate::syntax::ast::BinaryOp;
use crate::syntax::classifier::{NameMeaning, NameTable};
use crate::syntax::keywords;
use crate::syntax::token::TokenKind;

/// How many tokens before the one that stopped the parser a mistake is sought. Each candidate costs
/// a trial parse, so this and the next bound only keep the work small.
const MAX_LOOKBEHIND: usize = 12;

/// How many tokens from the start of a clause are checked for being a misspelt keyword.
const MAX_KEYWORD_DISTANCE: usize = 48;

/// Each row has punctuation that was written, and what may have been meant instead.
const CONFUSED_PUNCTUATION: [(TokenKind, TokenKind); 15] = [
    (TokenKind::Comma, TokenKind::Semicolon),
    (TokenKind::Comma, TokenKind::Dot),
    (TokenKind::Semicolon, TokenKind::Comma),
    (TokenKind::Semicolon, TokenKind::Colon),
    (TokenKind::Colon, TokenKind::Semicolon),
    (TokenKind::Dot, TokenKind::Comma),
    (TokenKind::Dot, TokenKind::Semicolon),
    (TokenKind::Dot, TokenKind::DoubleColon),
    (TokenKind::CloseParen, TokenKind::CloseBracket),
    (TokenKind::CloseParen, TokenKind::CloseBrace),
    (TokenKind::CloseBracket, TokenKind::CloseParen),
    (TokenKind::CloseBrace, TokenKind::CloseParen),
    (TokenKind::OpenBracket, TokenKind::OpenParen),
    (TokenKind::OpenBrace, TokenKind::OpenParen),
    (TokenKind::Binary(BinaryOp::Eq), TokenKind::Equals),
];

/// Returns the edits to try for `error`, in order.
pub(super) fn candidates(error: SyntaxError, symbols: &Symbols) -> Vec<TokenEdit> {
    let SyntaxError { outline, at, .. } = error;
    if outline.kind(at) == TokenKind::Stray {
        return edits_for_stray_character(at);
    }

    let clause_start = outline.clause_start(at);
    let earliest = at.saturating_sub(MAX_LOOKBEHIND).max(clause_start);
    let nearby = (earliest..=at).rev();
    let mut list = CandidateList {
        outline,
        at,
        names: error.names,
        symbols,
        edits: Vec::new(),
    };

    list.add_misspelt_keywords();
    list.edits.extend(braces::candidates(error));
    for index in nearby.clone() {
        // At the start of a clause, a `;` can be missing only after a `}`, as a struct's is.
        if index > clause_start || outline.kind_before(index) == TokenKind::CloseBrace {
            list.add_missing_semicolon(index);
        }
    }
    for index in nearby.clone() {
        list.add_recognized_mistakes(index);
    }
    for index in nearby.clone() {
        list.add_common_slips(index);
    }
    for index in nearby {
        list.add_rare_slips(index);
    }
    // The mistake may also be the `;` or the brace before this clause.
    if clause_start > 0 {
        list.add_rare_slips(clause_start - 1);
    }

    list.add_missing_keywords(clause_start);
    // The keyword may belong before the enclosing block: `S { int x; };` lacks `struct`.
    if let Some(brace) = outline.open_braces(at).next() {
        list.add_missing_keywords(outline.clause_start(brace));
    }
    list.edits
}

/// A character that begins no token is surely the mistake. The only question is what it stands for.
fn edits_for_stray_character(index: usize) -> Vec<TokenEdit> {
    vec![
        TokenEdit::Delete(index),
        TokenEdit::Replace(index, Fragment::Expression),
        TokenEdit::Replace(index, Fragment::Operator),
        TokenEdit::Replace(index, Fragment::SEMICOLON),
        TokenEdit::Replace(index, Fragment::Punctuation(TokenKind::Comma)),
    ]
}

/// The edits so far. Each `add_…` method appends those of one step, mostly for the token at
/// `index`.
struct CandidateList<'a> {
    outline: &'a TokenOutline<'a>,
    /// The index of the token that stopped the parser.
    at: usize,
    names: &'a NameTable,
    symbols: &'a Symbols,
    edits: Vec<TokenEdit>,
}

impl CandidateList<'_> {
    /// Corrects the names that are nearly keywords: in the clause of the error, and in those that
    /// open the enclosing block and the enclosing bracket.
    fn add_misspelt_keywords(&mut self) {
        let outline = self.outline;
        let clause_ends = [
            Some(self.at),
            outline.open_braces(self.at).next(),
            outline.innermost_open_bracket(self.at),
        ];
        for end in clause_ends.into_iter().flatten() {
            for index in (outline.clause_start(end)..=end).take(MAX_KEYWORD_DISTANCE) {
                if let Some(keyword) = self.keyword_meant_by(index) {
                    let edit = TokenEdit::Replace(index, Fragment::Keyword(keyword));
                    self.edits.push(edit);
                }
            }
        }
    }

    /// Returns the keyword that the identifier at `index` may be a misspelling of.
    fn keyword_meant_by(&self, index: usize) -> Option<&'static str> {
        let written = self.text(index);
        let is_known = keywords::modifier(written).is_some() || self.is_type(index);
        if self.kind(index) != TokenKind::Ident || is_known {
            return None;
        }
        // `closest` allows no typing error in a word of two letters, so the swaps are listed here.
        let swapped = match written {
            "fi" => Some("if"),
            "ni" => Some("in"),
            "od" => Some("do"),
            _ => None,
        };
        closest(written, keywords::all()).or(swapped)
    }

    /// Ends the statement before `index`, if a line or a block ends there.
    fn add_missing_semicolon(&mut self, index: usize) {
        if !self.outline.follows_line_end(index) && self.kind(index) != TokenKind::CloseBrace {
            return;
        }
        self.insert(index, TokenKind::Semicolon);
        // Two brackets may be left open at once, as in `f(g(x;`.
        if let Some(closer) = self.awaited_closer(index) {
            self.insert_fragment(index, Fragment::Pair(closer, TokenKind::Semicolon));
        }
    }

    /// Adds the edits that the pattern of tokens round `index` speaks for. In each example, the
    /// token at `index` is the last one shown.
    fn add_recognized_mistakes(&mut self, index: usize) {
        use TokenKind::*;

        // At the start of the file these wrap round, and an index out of range is `End`.
        let previous = index.wrapping_sub(1);
        let two_before = index.wrapping_sub(2);
        let kind = self.kind(index);
        let previous_kind = self.kind(previous);
        let next_kind = self.kind(index + 1);
        let is_global = !self.outline.is_in_function(index);

        // `float line` uses a keyword as a name.
        if kind.is_keyword() && self.is_type(previous) && next_kind != OpenParen {
            self.edits.push(TokenEdit::UseKeywordAsName(index));
        }
        // `vk binding` lacks a `::`.
        if kind == Ident && self.text(previous) == "vk" {
            self.insert(index, DoubleColon);
        }
        // A `[` before `vk` lacks a second `[`.
        if kind == OpenBracket && self.text(index + 1) == "vk" {
            self.insert(index, OpenBracket);
        }
        // `float4 p SV_Position` and `f() SV_Target` lack a `:`.
        let follows_declarator = previous_kind == CloseParen
            || (self.kind(two_before) == Ident && previous_kind == Ident);
        if kind == Ident && follows_declarator && is_global && is_annotation(self.text(index)) {
            self.insert(index, Colon);
        }
        // `float f [` lacks the `(` before the attribute of a parameter.
        if kind == OpenBracket && previous_kind == Ident && self.is_type(two_before) {
            self.insert(index, OpenParen);
        }
        // `(int i` in a function lacks a `for`.
        if kind == Ident
            && self.is_type(previous)
            && self.kind(two_before) == OpenParen
            && !is_global
        {
            self.insert_fragment(two_before, Fragment::Keyword("for"));
        }
        // `1:` lacks a `case`.
        if kind == Colon && previous_kind == Number {
            self.insert_fragment(previous, Fragment::Keyword("case"));
        }
        // `return return` has a word twice.
        if (kind == Ident || kind.is_keyword()) && self.text(index) == self.text(previous) {
            self.edits.push(TokenEdit::Delete(index));
        }
        // `main(` outside a function lacks a return type.
        if kind == OpenParen && previous_kind == Ident && !self.is_type(previous) && is_global {
            self.insert_fragment(previous, Fragment::Type);
        }
        // `S struct` has a keyword and a name the wrong way round.
        if kind.is_keyword() && previous_kind == Ident {
            self.edits.push(TokenEdit::SwapWithNext(previous));
        }
        // `(float3` that is not a cast may be `float3(` the wrong way round.
        if self.is_type(index) && previous_kind == OpenParen && next_kind != CloseParen {
            self.edits.push(TokenEdit::SwapWithNext(previous));
        }
        // `float = x` and `float : x` have the name too late.
        if kind == Ident && matches!(previous_kind, Equals | Colon) && self.is_type(two_before) {
            self.edits.push(TokenEdit::SwapWithNext(previous));
        }
        // `Texture2D float4` and `template typename` lack a `<`.
        if self.has_meaning(previous, NameMeaning::TEMPLATE) || previous_kind == Template {
            self.insert(index, TokenKind::LESS);
        }
    }

    /// Adds the edits for the slips that are often made anywhere.
    fn add_common_slips(&mut self, index: usize) {
        // Something is missing before the token.
        if let Some(closer) = self.awaited_closer(index) {
            self.insert(index, closer);
        }
        if self.is_in_list(index) {
            self.insert(index, TokenKind::Comma);
        }
        self.insert_fragment(index, Fragment::Expression);
        self.insert_fragment(index, Fragment::Operator);
        self.insert(index, TokenKind::Equals);
        self.insert_fragment(index, Fragment::Name);
        let previous_kind = self.outline.kind_before(index);
        if previous_kind == TokenKind::Ident || previous_kind.is_keyword() {
            self.insert(index, TokenKind::OpenParen);
            self.insert(index, TokenKind::OpenBracket);
        }

        // The token is wrong or surplus punctuation.
        let Some(token) = self.outline.tokens.get(index) else {
            return;
        };
        for (written, meant) in CONFUSED_PUNCTUATION {
            if written == token.kind {
                let edit = TokenEdit::Replace(index, Fragment::Punctuation(meant));
                self.edits.push(edit);
            }
        }
        if index == self.at && token.kind.punctuation().is_some() {
            self.edits.push(TokenEdit::Delete(index));
        }
    }

    /// Adds the edits that nothing speaks for, but that may work.
    fn add_rare_slips(&mut self, index: usize) {
        use TokenKind::*;

        for kind in [Semicolon, Comma, Colon, OpenParen, OpenBracket, Dot] {
            self.insert(index, kind);
        }
        if let Some(closer) = self.awaited_closer(index) {
            self.insert_fragment(index, Fragment::Pair(closer, CloseParen));
        }
        if self.kind(index + 1) != End {
            self.edits.push(TokenEdit::SwapWithNext(index));
        }
        if self.kind(index) != End {
            self.edits.push(TokenEdit::Delete(index));
        }
        self.insert_fragment(index, Fragment::Type);
    }

    /// Begins the clause that starts at `index` with each keyword that may have been left out.
    fn add_missing_keywords(&mut self, index: usize) {
        for keyword in ["if", "for", "struct", "cbuffer", "switch"] {
            self.insert_fragment(index, Fragment::Keyword(keyword));
        }
    }

    fn insert(&mut self, index: usize, punctuation: TokenKind) {
        self.insert_fragment(index, Fragment::Punctuation(punctuation));
    }

    fn insert_fragment(&mut self, index: usize, fragment: Fragment) {
        self.edits.push(TokenEdit::Insert(index, fragment));
    }

    /// Returns the `)`, `]` or `>` that would close the innermost bracket that is open at `index`.
    fn awaited_closer(&self, index: usize) -> Option<TokenKind> {
        let open = self.outline.innermost_open_bracket(index)?;
        match self.kind(open) {
            TokenKind::OpenBrace => None,
            kind => kind.closing_bracket(),
        }
    }

    /// Whether `index` is directly among arguments, parameters or the items of an initializer.
    fn is_in_list(&self, index: usize) -> bool {
        let Some(open) = self.outline.innermost_open_bracket(index) else {
            return false;
        };
        match self.kind(open) {
            TokenKind::OpenParen => matches!(
                self.outline.kind_before(open),
                TokenKind::Ident | TokenKind::CloseAngle
            ),
            TokenKind::OpenBrace => self.outline.opens_initializer(open),
            kind => kind == TokenKind::OpenAngle,
        }
    }

    fn kind(&self, index: usize) -> TokenKind {
        self.outline.kind(index)
    }

    /// Returns the spelling of the token at `index`, or nothing if `index` is out of range.
    fn text(&self, index: usize) -> &str {
        match self.outline.tokens.get(index) {
            Some(token) => token.spelling(self.symbols),
            None => "",
        }
    }

    fn is_type(&self, index: usize) -> bool {
        self.has_meaning(index, NameMeaning::TYPE)
    }

    fn has_meaning(&self, index: usize, meaning: NameMeaning) -> bool {
        self.kind(index) == TokenKind::Ident
            && self.names.meanings[self.outline.tokens[index].symbol].contains(meaning)
    }
}

/// Whether a word looks like one that follows the `:` of a declarator. A word that starts with two
/// capitals is taken for a semantic.
fn is_annotation(word: &str) -> bool {
    matches!(word, "register" | "packoffset")
        || matches!(word.as_bytes(), [b'A'..=b'Z', b'A'..=b'Z', ..])
}
