//! The edits that may mend a syntax error, likeliest first.

use std::ops::Range;

use super::{Fault, braces};
use crate::base::{Span, Symbols, closest};
use crate::syntax::ast::BinaryOp;
use crate::syntax::names::{self, Meaning};
use crate::syntax::token::{Flags, Kind, Token};

/// How many tokens before the refused one the mistake is sought.
const LOOKBEHIND: usize = 8;

/// What an edit puts in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Piece {
    Token(Kind),
    Keyword(&'static str),
    Expression,
    Name,
    Type,
    Operator,
}

/// Each names a token by its index.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Edit {
    Insert(usize, Piece),
    Replace(usize, Piece),
    Delete(usize),
    /// With the next token.
    Swap(usize),
    /// The keyword is a name, here and wherever no word follows it.
    Rename(usize),
    /// Removes a statement. The piece is one that the parser would have taken at the fault.
    GiveUp(Range<usize>, Option<Piece>),
}

impl Piece {
    fn token(self, span: Span, symbols: &mut Symbols) -> Token {
        let mut word = |text| Token { symbol: symbols.intern(text), ..Token::new(Kind::Ident, span) };
        match self {
            Piece::Token(kind) => Token::new(kind, span),
            Piece::Keyword(keyword) => word(keyword),
            Piece::Expression => Token::new(Kind::Invalid, span),
            Piece::Name | Piece::Type => word("_"),
            Piece::Operator => Token::new(Kind::Binary(BinaryOp::Mul), span),
        }
    }
}

impl Edit {
    pub fn index(&self) -> usize {
        match *self {
            Edit::GiveUp(Range { start: index, .. }, _) => index,
            Edit::Insert(index, _) | Edit::Replace(index, _) => index,
            Edit::Delete(index) | Edit::Swap(index) | Edit::Rename(index) => index,
        }
    }

    /// The `window` of `tokens`, edited and unclassified.
    pub fn apply(&self, tokens: &[Token], window: Range<usize>, symbols: &mut Symbols) -> Vec<Token> {
        let mut edited: Vec<Token> = tokens[window.clone()].iter().map(|token| token.unclassified()).collect();
        let index = self.index() - window.start;
        match *self {
            Edit::Insert(at, piece) => {
                let position = at.checked_sub(1).map_or(tokens[0].span.start, |previous| tokens[previous].span.end);
                edited.insert(index, piece.token(Span::new(position, position), symbols));
            }
            Edit::Replace(_, piece) => {
                edited[index] = Token { flags: edited[index].flags, ..piece.token(edited[index].span, symbols) };
            }
            Edit::Delete(_) => _ = edited.remove(index),
            Edit::Swap(_) => edited.swap(index, index + 1),
            Edit::Rename(_) => {
                let keyword = edited[index].symbol;
                for later in index..edited.len() {
                    let is_modifier =
                        later > index && edited.get(later + 1).is_some_and(|next| next.kind == Kind::Ident);
                    if edited[later].kind == Kind::Ident && edited[later].symbol == keyword && !is_modifier {
                        edited[later].flags |= Flags::NOT_KEYWORD;
                    }
                }
            }
            Edit::GiveUp(ref range, _) if range.is_empty() => {}
            Edit::GiveUp(ref range, _) => {
                let span = tokens[range.start].span.to(tokens[range.end - 1].span);
                edited.splice(
                    index..index + range.len(),
                    [Kind::Invalid, Kind::Semicolon].map(|kind| Token::new(kind, span)),
                );
            }
        }
        edited
    }
}

pub fn candidates(fault: &Fault, symbols: &Symbols) -> Vec<Edit> {
    use Kind::*;
    let Fault { outline, at, names, .. } = fault;
    let (tokens, at) = (outline.tokens, *at);
    let insert = |index, kind| Edit::Insert(index, Piece::Token(kind));
    if outline.kind(at) == Stray {
        let meant = [Piece::Expression, Piece::Operator, Piece::Token(Semicolon), Piece::Token(Comma)];
        return [Edit::Delete(at)].into_iter().chain(meant.map(|piece| Edit::Replace(at, piece))).collect();
    }
    let earliest = at.saturating_sub(LOOKBEHIND).max(outline.clause_start(at).saturating_sub(1));
    let nearby = || (earliest..=at).rev();
    let meaning = |index: usize| {
        if outline.kind(index) == Ident { names.meanings[tokens[index].symbol] } else { Meaning::empty() }
    };
    let is_type = |index: usize| meaning(index).contains(Meaning::TYPE);

    // Slips that are plain to see.
    let mut edits = misspelt_keywords(fault, symbols);
    let starts_line = |&index: &usize| index > earliest && tokens.get(index).is_none_or(|token| token.starts_line());
    let brace_edits = braces::candidates(fault);
    edits.extend(brace_edits.iter().cloned());
    edits.extend(nearby().take(3).filter(starts_line).map(|index| insert(index, Semicolon)));
    let is_name = |&index: &usize| outline.kind(index).is_keyword() && is_type(index.wrapping_sub(1));
    edits.extend(nearby().take(2).filter(is_name).map(Edit::Rename));
    let repeats = |index: usize| tokens[index].spelling(symbols) == tokens[index - 1].spelling(symbols);
    edits.extend(
        nearby().take(2).filter(|&index| (1..tokens.len()).contains(&index) && repeats(index)).map(Edit::Delete),
    );
    if at > 0 && outline.kind(at - 1) == Ident && !is_type(at - 1) && outline.kind(at) != Ident {
        edits.push(Edit::Insert(at - 1, Piece::Type));
    }
    if outline.kind(at) == CloseBrace {
        edits.push(insert(at, Semicolon));
    }

    // Then every other edit, working back from where the parser stopped.
    let in_brackets = outline.opener(at).is_some_and(|open| outline.kind(open) != OpenBrace);
    for index in nearby() {
        let closer = outline.opener(index).and_then(|open| outline.kind(open).closer());
        edits.extend(closer.filter(|&closer| closer != CloseBrace).map(|closer| insert(index, closer)));
        let follows_template = meaning(index.wrapping_sub(1)).contains(Meaning::TEMPLATE)
            || outline.kind(index.wrapping_sub(1)) == Template;
        edits.extend(follows_template.then(|| insert(index, Kind::LESS)));
        edits.extend(in_brackets.then(|| insert(index, Comma)));
        edits.extend([Piece::Expression, Piece::Operator].map(|piece| Edit::Insert(index, piece)));
        edits.extend([Equals, Semicolon, Comma, Colon, OpenParen, OpenBracket, Dot].map(|kind| insert(index, kind)));
        edits.push(Edit::Insert(index, Piece::Name));
        if index < tokens.len() {
            edits.extend((index + 1 < tokens.len()).then_some(Edit::Swap(index)));
            edits.extend((index > earliest).then(|| Edit::Swap(index - 1)));
            edits.push(Edit::Delete(index));
            let replacements = [Semicolon, Comma, CloseParen, CloseBracket, Colon, OpenParen, Equals, CloseBrace];
            edits.extend(replacements.map(|kind| Edit::Replace(index, Piece::Token(kind))));
        }
    }
    let headers = [outline.clause_start(at)]
        .into_iter()
        .chain(outline.open_braces(at).take(1).map(|open| outline.clause_start(open)));
    for start in headers {
        edits.extend(
            ["if", "for", "struct", "cbuffer", "switch", "case"]
                .map(|keyword| Edit::Insert(start, Piece::Keyword(keyword))),
        );
    }
    edits
}

/// Names that are nearly keywords, in the faulty statement and the one round it.
fn misspelt_keywords(fault: &Fault, symbols: &Symbols) -> Vec<Edit> {
    let Fault { outline, at, .. } = fault;
    let starts = [Some(*at), outline.open_braces(*at).next(), outline.opener(*at)]
        .map(|end| Some((outline.clause_start(end?), end?)));
    let indices = starts.into_iter().flatten().flat_map(|(start, end)| (start..=end).take(4 * LOOKBEHIND));
    let respell = |index: usize| {
        let written = &symbols[outline.tokens[index].symbol];
        let short = ["if", "in", "do"].into_iter().find(|keyword| keyword.chars().rev().eq(written.chars()));
        let keyword = closest(written, names::keywords()).or(short).filter(|_| names::modifier(written).is_none())?;
        Some(Edit::Replace(index, Piece::Keyword(keyword)))
    };
    indices.filter(|&index| outline.kind(index) == Kind::Ident).filter_map(respell).collect()
}
