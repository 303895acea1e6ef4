//! Proposes edits for a missing or surplus brace, mostly by looking at the indentation.
//!
//! The parser may notice such a mistake only many lines later, because it pairs the braces wrongly
//! and goes on. The indentation shows what the author meant:
//!
//! ```text
//! void f() {
//!     if (a) {
//!         x = 1;
//!     y = 2;          this line is no deeper than the `if`, so the `}` belongs before it
//! }                   this `}` is indented less than the `if` that it is paired with
//! void g() {          the parser stops only here
//! ```
//!
//! A `}` that does not line up with its `{` is called *misaligned*. A *clause* is the run of tokens
//! since the last `;`, `{` or `}`. All positions are indices of tokens, and `error.at` is the token
//! at which the parser stopped.

use super::SyntaxError;
use super::edit::{Fragment, TokenEdit};
use crate::syntax::token::TokenKind;

/// How many columns a tab counts for.
const TAB_WIDTH: usize = 4;

/// At how many positions, from the error backwards, a brace is tried regardless of indentation.
const NEARBY_POSITIONS: usize = 8;

/// Returns the edits that would bring the file's braces nearer to balance, likeliest first.
pub(super) fn candidates(error: SyntaxError) -> Vec<TokenEdit> {
    let SyntaxError { outline, at, .. } = error;
    if outline.unclosed_braces == 0 {
        return Vec::new();
    }

    let missing;
    let surplus;
    let mut edits;
    if outline.unclosed_braces > 0 {
        missing = TokenKind::CloseBrace;
        surplus = TokenKind::OpenBrace;
        edits = edits_for_unclosed_brace(error);
    } else {
        missing = TokenKind::OpenBrace;
        surplus = TokenKind::CloseBrace;
        edits = edits_for_unopened_brace(error);
    }

    // The mistake may also be right where the parser stopped. Before the first token, the index
    // wraps round and finds no brace.
    for index in [at, at.wrapping_sub(1)] {
        if outline.kind(index) == surplus {
            edits.push(TokenEdit::Delete(index));
        }
    }
    for index in (outline.clause_start(at)..=at).rev().take(NEARBY_POSITIONS) {
        edits.push(TokenEdit::insert_punctuation(index, missing));
    }
    edits
}

/// A `{`, with the two indentations that its `}` may line up with.
#[derive(Clone, Copy)]
struct IndentedBrace {
    index: usize,
    /// The indentation of the line that holds the brace.
    line_indentation: usize,
    /// The indentation of the first line of the brace's statement, or of its own line if that is
    /// less.
    statement_indentation: usize,
}

/// Proposes where a missing `}` belongs: before the first line that is indented no more than the
/// statement of the unclosed `{`.
fn edits_for_unclosed_brace(error: SyntaxError) -> Vec<TokenEdit> {
    let outline = error.outline;
    let start = outline.top_level_start(error.at.saturating_sub(1));
    let (end, unclosed) = find_misaligned_brace(error, start, |indentation, open| {
        indentation < open.statement_indentation
    });
    let Some(unclosed) = unclosed else {
        return Vec::new();
    };

    let position = match first_line_outside(error, unclosed, end) {
        // If even the first line of the block is not indented, the indentation tells nothing.
        Some(line) if line > unclosed.index + 1 => line,
        _ => end,
    };
    let mut edits = vec![TokenEdit::insert_punctuation(
        position,
        TokenKind::CloseBrace,
    )];

    // A struct's `;` may be there without its `}`, as a clause of one token, or be missing too.
    if outline.clause_start(position.saturating_sub(1)) + 1 == position {
        edits.push(TokenEdit::insert_punctuation(
            position - 1,
            TokenKind::CloseBrace,
        ));
    }
    let brace_and_semicolon = Fragment::Pair(TokenKind::CloseBrace, TokenKind::Semicolon);
    edits.push(TokenEdit::Insert(position, brace_and_semicolon));
    edits
}

/// Returns the first token between `open` and `end` that starts a line which is indented as if the
/// block had ended. Nested blocks and the labels of a `switch` do not count.
fn first_line_outside(error: SyntaxError, open: IndentedBrace, end: usize) -> Option<usize> {
    let mut depth = 0;
    for index in open.index + 1..end {
        let kind = error.outline.kind(index);
        let is_label = matches!(kind, TokenKind::Case | TokenKind::Default);
        if depth == 0
            && !is_label
            && let Some(indentation) = indentation_at(error, index)
            && indentation <= open.statement_indentation
        {
            return Some(index);
        }
        match kind {
            TokenKind::OpenBrace => depth += 1,
            TokenKind::CloseBrace => depth -= 1,
            _ => {}
        }
    }
    None
}

/// Proposes edits for a `}` that is indented more than the `{` that it is paired with. Either its
/// own `{` is missing above the lines that it closes, or it is one too many.
fn edits_for_unopened_brace(error: SyntaxError) -> Vec<TokenEdit> {
    let outline = error.outline;

    // Such a `}` ends its top-level declaration too early. So the search starts at the last
    // declaration before the current one that has a `}`.
    let current = outline.top_level_start(error.at.saturating_sub(1));
    let last_close = (0..current).rfind(|&index| outline.kind(index) == TokenKind::CloseBrace);
    let start = outline.top_level_start(last_close.unwrap_or(current));

    let (close, _) = find_misaligned_brace(error, start, |indentation, open| {
        indentation > open.line_indentation
    });
    if outline.kind(close) != TokenKind::CloseBrace {
        return Vec::new();
    }
    let Some(close_indentation) = indentation_at(error, close) else {
        return Vec::new();
    };

    // Go up over the lines that are indented more than the `}`.
    let mut first_inner_line = None;
    for index in (0..close).rev() {
        match indentation_at(error, index) {
            Some(indentation) if indentation > close_indentation => first_inner_line = Some(index),
            Some(_) => break,
            None => {}
        }
    }

    let mut edits = Vec::new();
    if let Some(line) = first_inner_line {
        edits.push(TokenEdit::insert_punctuation(line, TokenKind::OpenBrace));
    }
    edits.push(TokenEdit::Delete(close));
    edits
}

/// Pairs the braces from `start` up to the error. `is_misaligned` is given the indentation of each
/// `}` that starts a line, and its `{`.
///
/// Returns the first misaligned `}` and its `{`. If there is none, this returns the position of the
/// error and the innermost `{` that is open there.
fn find_misaligned_brace(
    error: SyntaxError,
    start: usize,
    is_misaligned: impl Fn(usize, IndentedBrace) -> bool,
) -> (usize, Option<IndentedBrace>) {
    use TokenKind::{CloseBrace, OpenBrace, Semicolon};

    let mut open_braces = Vec::new();
    let mut line_indentation = 0;
    let mut statement_indentation = 0;
    for index in start..error.at {
        let indentation = indentation_at(error, index);
        if let Some(indentation) = indentation {
            line_indentation = indentation;
        }
        if matches!(
            error.outline.kind_before(index),
            Semicolon | OpenBrace | CloseBrace
        ) {
            statement_indentation = line_indentation;
        }

        match error.outline.kind(index) {
            OpenBrace => open_braces.push(IndentedBrace {
                index,
                line_indentation,
                statement_indentation: statement_indentation.min(line_indentation),
            }),
            CloseBrace => {
                if let Some(open) = open_braces.pop()
                    && let Some(indentation) = indentation
                    && is_misaligned(indentation, open)
                {
                    return (index, Some(open));
                }
            }
            _ => {}
        }
    }
    (error.at, open_braces.pop())
}

/// Returns the width of the white space before the token at `index`, if the token starts a line.
fn indentation_at(error: SyntaxError, index: usize) -> Option<usize> {
    let token = error.outline.tokens.get(index)?;
    if !token.starts_line() {
        return None;
    }
    let point = error.sources.point(error.sources.site(token.span).start)?;
    let line = point.file.line(point.index)?;
    let width = line
        .bytes()
        .take_while(u8::is_ascii_whitespace)
        .map(|space| if space == b'\t' { TAB_WIDTH } else { 1 })
        .sum();
    Some(width)
}
