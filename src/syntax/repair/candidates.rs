//! The edits that may mend a syntax error, likeliest first.

use super::edit::{Edit, Piece};
use super::{Fault, braces};
use crate::base::{Symbols, closest};
use crate::syntax::ast::BinaryOp;
use crate::syntax::names::{self, Meaning};
use crate::syntax::token::Kind;

/// How many tokens before the refused one the mistake is sought.
const LOOKBEHIND: usize = 12;

/// What is written, and what may have been meant.
const CONFUSED: [(Kind, Kind); 15] = [
    (Kind::Comma, Kind::Semicolon),
    (Kind::Comma, Kind::Dot),
    (Kind::Semicolon, Kind::Comma),
    (Kind::Semicolon, Kind::Colon),
    (Kind::Colon, Kind::Semicolon),
    (Kind::Dot, Kind::Comma),
    (Kind::Dot, Kind::Semicolon),
    (Kind::Dot, Kind::Scope),
    (Kind::CloseParen, Kind::CloseBracket),
    (Kind::CloseParen, Kind::CloseBrace),
    (Kind::CloseBracket, Kind::CloseParen),
    (Kind::CloseBrace, Kind::CloseParen),
    (Kind::OpenBracket, Kind::OpenParen),
    (Kind::OpenBrace, Kind::OpenParen),
    (Kind::Binary(BinaryOp::Eq), Kind::Equals),
];

fn insert(index: usize, kind: Kind) -> Edit {
    Edit::Insert(index, Piece::Token(kind))
}

pub fn candidates(fault: &Fault, symbols: &Symbols) -> Vec<Edit> {
    let Fault { outline, at, .. } = *fault;
    if outline.kind(at) == Kind::Stray {
        let meant = [
            Piece::Expression,
            Piece::Operator,
            Piece::Token(Kind::Semicolon),
            Piece::Token(Kind::Comma),
        ];
        return [Edit::Delete(at)]
            .into_iter()
            .chain(meant.map(|piece| Edit::Replace(at, piece)))
            .collect();
    }
    let start = outline.clause_start(at);
    let nearby = || (at.saturating_sub(LOOKBEHIND).max(start)..=at).rev();
    let mut guesses = Guesses {
        fault,
        symbols,
        edits: Vec::new(),
    };
    guesses.misspelt_keywords();
    guesses.edits.extend(braces::candidates(fault));
    let may_end =
        |&index: &usize| index > start || outline.kind(index.wrapping_sub(1)) == Kind::CloseBrace;
    nearby()
        .filter(may_end)
        .for_each(|index| guesses.line_end(index));
    nearby().for_each(|index| guesses.telling_signs(index));
    nearby().for_each(|index| guesses.common(index));
    // The mistake may be the `;` or the brace before this statement too.
    nearby()
        .chain(start.checked_sub(1))
        .for_each(|index| guesses.rare(index));
    for header in [start].into_iter().chain(
        outline
            .open_braces(at)
            .take(1)
            .map(|open| outline.clause_start(open)),
    ) {
        let keywords = ["if", "for", "struct", "cbuffer", "switch"];
        guesses
            .edits
            .extend(keywords.map(|keyword| Edit::Insert(header, Piece::Keyword(keyword))));
    }
    guesses.edits
}

struct Guesses<'a> {
    fault: &'a Fault<'a>,
    symbols: &'a Symbols,
    edits: Vec<Edit>,
}

impl Guesses<'_> {
    fn kind(&self, index: usize) -> Kind {
        self.fault.outline.kind(index)
    }

    fn text(&self, index: usize) -> &str {
        self.fault
            .outline
            .tokens
            .get(index)
            .map_or("", |token| token.spelling(self.symbols))
    }

    fn means(&self, index: usize, meaning: Meaning) -> bool {
        self.kind(index) == Kind::Ident
            && self.fault.names.meanings[self.fault.outline.tokens[index].symbol].contains(meaning)
    }

    /// What closes the parenthesis, square bracket or angle that is open at `index`.
    fn closer(&self, index: usize) -> Option<Kind> {
        self.kind(self.fault.outline.opener(index)?)
            .closer()
            .filter(|&closer| closer != Kind::CloseBrace)
    }

    /// Names that are nearly keywords, in the faulty statement and the one round it.
    fn misspelt_keywords(&mut self) {
        let Fault { outline, at, .. } = *self.fault;
        for end in [Some(at), outline.open_braces(at).next(), outline.opener(at)]
            .into_iter()
            .flatten()
        {
            for index in (outline.clause_start(end)..=end).take(4 * LOOKBEHIND) {
                let written = Some(self.text(index)).filter(|&text| {
                    self.kind(index) == Kind::Ident && names::modifier(text).is_none()
                });
                let Some(written) = written.filter(|_| !self.means(index, Meaning::TYPE)) else {
                    continue;
                };
                let short = ["if", "in", "do"]
                    .into_iter()
                    .find(|keyword| keyword.chars().rev().eq(written.chars()));
                let keyword = closest(written, names::keywords()).or(short);
                self.edits
                    .extend(keyword.map(|keyword| Edit::Replace(index, Piece::Keyword(keyword))));
            }
        }
    }

    fn line_end(&mut self, index: usize) {
        if self
            .fault
            .outline
            .tokens
            .get(index)
            .is_none_or(|next| next.starts_line() || next.kind == Kind::CloseBrace)
        {
            self.edits.push(insert(index, Kind::Semicolon));
            self.edits.extend(
                self.closer(index)
                    .map(|closer| Edit::Insert(index, Piece::Pair(closer, Kind::Semicolon))),
            );
        }
    }

    /// The edits that the tokens round `index` speak for.
    fn telling_signs(&mut self, index: usize) {
        use Kind::*;
        let (earlier, previous) = (index.wrapping_sub(2), index.wrapping_sub(1));
        let [kind, before] = [index, previous].map(|index| self.kind(index));
        let is_type = |index| self.means(index, Meaning::TYPE);
        let is_semantic = |text: &str| {
            matches!(text, "register" | "packoffset")
                || text.bytes().take(2).filter(u8::is_ascii_uppercase).count() == 2
        };
        let ends_declarator =
            before == CloseParen || self.kind(earlier) == Ident && before == Ident;
        let is_global = !self.fault.outline.is_in_function(index);
        let signs = [
            (
                kind.is_keyword() && is_type(previous) && self.kind(index + 1) != OpenParen,
                Edit::Rename(index),
            ),
            (
                kind == Ident && self.text(previous) == "vk",
                insert(index, Scope),
            ),
            (
                kind == OpenBracket && self.text(index + 1) == "vk",
                insert(index, OpenBracket),
            ),
            (
                kind == Ident && ends_declarator && is_semantic(self.text(index)) && is_global,
                insert(index, Colon),
            ),
            (
                kind == OpenBracket && before == Ident && is_type(earlier),
                insert(index, OpenParen),
            ),
            (
                kind == Ident && is_type(previous) && self.kind(earlier) == OpenParen && !is_global,
                Edit::Insert(earlier, Piece::Keyword("for")),
            ),
            (
                kind == Colon && before == Number,
                Edit::Insert(previous, Piece::Keyword("case")),
            ),
            (
                (kind == Ident || kind.is_keyword()) && self.text(index) == self.text(previous),
                Edit::Delete(index),
            ),
            (
                kind == OpenParen && before == Ident && !is_type(previous) && is_global,
                Edit::Insert(previous, Piece::Type),
            ),
            (kind.is_keyword() && before == Ident, Edit::Swap(previous)),
            (
                is_type(index) && before == OpenParen && self.kind(index + 1) != CloseParen,
                Edit::Swap(previous),
            ),
            (
                kind == Ident && matches!(before, Equals | Colon) && is_type(earlier),
                Edit::Swap(previous),
            ),
            (
                self.means(previous, Meaning::TEMPLATE) || before == Template,
                insert(index, Kind::LESS),
            ),
        ];
        self.edits.extend(
            signs
                .into_iter()
                .filter_map(|(is_seen, edit)| is_seen.then_some(edit)),
        );
    }

    fn common(&mut self, index: usize) {
        use Kind::*;
        let opener = self.fault.outline.opener(index);
        let in_list = opener.is_some_and(|open| match self.kind(open) {
            OpenParen => matches!(self.kind(open.wrapping_sub(1)), Ident | CloseAngle),
            OpenBrace => self.fault.outline.opens_initializer(open),
            kind => kind == OpenAngle,
        });
        self.edits
            .extend(self.closer(index).map(|closer| insert(index, closer)));
        self.edits.extend(in_list.then(|| insert(index, Comma)));
        self.edits
            .extend([Piece::Expression, Piece::Operator].map(|piece| Edit::Insert(index, piece)));
        self.edits
            .extend([insert(index, Equals), Edit::Insert(index, Piece::Name)]);
        let follows_word = self.kind(index.wrapping_sub(1)) == Ident
            || self.kind(index.wrapping_sub(1)).is_keyword();
        self.edits.extend(
            [OpenParen, OpenBracket]
                .iter()
                .filter(|_| follows_word)
                .map(|&open| insert(index, open)),
        );
        if let Some(token) = self.fault.outline.tokens.get(index) {
            let meant = CONFUSED
                .iter()
                .filter(|(written, _)| *written == token.kind);
            self.edits
                .extend(meant.map(|&(_, meant)| Edit::Replace(index, Piece::Token(meant))));
            self.edits.extend(
                (index == self.fault.at && token.kind.punctuation().is_some())
                    .then_some(Edit::Delete(index)),
            );
        }
    }

    fn rare(&mut self, index: usize) {
        use Kind::*;
        self.edits.extend(
            [Semicolon, Comma, Colon, OpenParen, OpenBracket, Dot].map(|kind| insert(index, kind)),
        );
        self.edits.extend(
            self.closer(index)
                .map(|closer| Edit::Insert(index, Piece::Pair(closer, CloseParen))),
        );
        self.edits
            .extend((self.kind(index + 1) != End).then_some(Edit::Swap(index)));
        self.edits
            .extend((self.kind(index) != End).then_some(Edit::Delete(index)));
        self.edits.push(Edit::Insert(index, Piece::Type));
    }
}
