//! Finds where declarations, statements and brackets begin and end in tokens that do not parse.
//!
//! The repair of a syntax error needs a rough idea of the structure round it. The answers here come
//! from counting brackets and from two simple notions:
//!
//! - A *boundary* is a `;`, a `{` or a `}`, or the end of the file.
//! - A *clause* is the run of tokens between two boundaries, such as `if (a)` or `x = 1`.
//!
//! All positions are indices of tokens.

use std::ops::Range;

use crate::syntax::token::{Token, TokenKind, kind_at};

/// The next boundary is sought no further than this many tokens away.
const MAX_CLAUSE_LENGTH: usize = 2048;

/// The tokens of a file, with the start of each top-level declaration.
pub struct TokenOutline<'t> {
    /// The tokens, as the classifier labelled them.
    pub tokens: &'t [Token],
    /// The first token of each top-level declaration, in order.
    top_level_starts: Vec<usize>,
    /// How many more `{` than `}` the file has. It is negative if there are too many `}`.
    pub unclosed_braces: isize,
}

impl<'t> TokenOutline<'t> {
    pub fn new(tokens: &'t [Token]) -> TokenOutline<'t> {
        use TokenKind::*;

        let mut top_level_starts = vec![0];
        let mut unclosed_braces = 0;
        // This differs from `unclosed_braces` in that a surplus `}` is ignored.
        let mut depth = 0usize;
        // A function ends at its `}`, but a struct, an enum or an initializer goes on to a `;`.
        let mut needs_semicolon = false;

        for (index, token) in tokens.iter().enumerate() {
            match token.kind {
                OpenBrace => {
                    depth += 1;
                    unclosed_braces += 1;
                }
                CloseBrace => {
                    depth = depth.saturating_sub(1);
                    unclosed_braces -= 1;
                }
                Struct | Class | Interface | Enum | Equals if depth == 0 => needs_semicolon = true,
                _ => {}
            }

            let may_end = token.kind == Semicolon || (token.kind == CloseBrace && !needs_semicolon);
            if depth == 0 && may_end {
                top_level_starts.push(index + 1);
                needs_semicolon = false;
            }
        }

        TokenOutline {
            tokens,
            top_level_starts,
            unclosed_braces,
        }
    }

    /// Returns the kind of the token at `index`, which is `End` on either side of the tokens.
    pub fn kind(&self, index: usize) -> TokenKind {
        kind_at(self.tokens, index)
    }

    /// Returns the kind of the token before `index`. Index 0 wraps round, and so gives `End`.
    pub fn kind_before(&self, index: usize) -> TokenKind {
        self.kind(index.wrapping_sub(1))
    }

    /// Whether a line ends just before `index`, or the file does.
    pub fn follows_line_end(&self, index: usize) -> bool {
        self.tokens
            .get(index)
            .is_none_or(|token| token.starts_line())
    }

    /// Returns the first token of the top-level declaration that holds `index`.
    pub fn top_level_start(&self, index: usize) -> usize {
        let started = self
            .top_level_starts
            .partition_point(|&start| start <= index);
        self.top_level_starts[started - 1]
    }

    fn is_boundary(&self, index: usize) -> bool {
        use TokenKind::{CloseBrace, End, OpenBrace, Semicolon};
        matches!(self.kind(index), Semicolon | OpenBrace | CloseBrace | End)
    }

    /// Returns the first boundary from `index` on.
    pub fn next_boundary(&self, index: usize) -> usize {
        let limit = index + MAX_CLAUSE_LENGTH;
        (index..limit)
            .find(|&next| self.is_boundary(next))
            .unwrap_or(limit)
    }

    /// Returns the token after the last boundary before `index`.
    pub fn clause_start(&self, index: usize) -> usize {
        match (0..index).rfind(|&earlier| self.is_boundary(earlier)) {
            Some(boundary) => boundary + 1,
            None => 0,
        }
    }

    /// Returns the innermost bracket of any kind that is still open just before `index`.
    pub fn innermost_open_bracket(&self, index: usize) -> Option<usize> {
        use TokenKind::*;

        // The search goes backwards, so these count the closing brackets that it has passed.
        let mut braces = 0;
        let mut other_brackets = 0;
        // Only a `{` can be open across a whole `{…}`.
        let mut has_passed_block = false;

        for earlier in (self.top_level_start(index)..index).rev() {
            match self.kind(earlier) {
                CloseBrace => braces += 1,
                OpenBrace if braces == 0 => return Some(earlier),
                OpenBrace => {
                    braces -= 1;
                    has_passed_block = true;
                }
                _ if braces > 0 || has_passed_block => {}
                CloseParen | CloseBracket | CloseAngle => other_brackets += 1,
                CloseTwoAngles => other_brackets += 2,
                OpenParen | OpenCast | OpenBracket | OpenAngle => {
                    if other_brackets == 0 {
                        return Some(earlier);
                    }
                    other_brackets -= 1;
                }
                _ => {}
            }
        }
        None
    }

    /// Returns each `{` that is still open just before `index`, innermost first.
    pub fn open_braces(&self, index: usize) -> impl Iterator<Item = usize> {
        let mut earlier_tokens = (self.top_level_start(index.saturating_sub(1))..index).rev();
        std::iter::from_fn(move || {
            let mut closed = 0;
            for earlier in earlier_tokens.by_ref() {
                match self.kind(earlier) {
                    TokenKind::CloseBrace => closed += 1,
                    TokenKind::OpenBrace if closed == 0 => return Some(earlier),
                    TokenKind::OpenBrace => closed -= 1,
                    _ => {}
                }
            }
            None
        })
    }

    /// Whether the `{` at `brace` opens an initializer list, or a list that is nested in one.
    pub fn opens_initializer(&self, brace: usize) -> bool {
        let before_braces = self.tokens[..brace]
            .iter()
            .rfind(|token| token.kind != TokenKind::OpenBrace);
        before_braces
            .is_some_and(|token| matches!(token.kind, TokenKind::Equals | TokenKind::Comma))
    }

    /// Whether `index` lies in the body of a function.
    pub fn is_in_function(&self, index: usize) -> bool {
        self.open_braces(index).any(|brace| self.opens_code(brace))
    }

    /// Whether the `{` at `brace` opens statements. The sign is a `(` in the clause before it,
    /// unless that clause begins a buffer, a struct or a namespace.
    fn opens_code(&self, brace: usize) -> bool {
        use TokenKind::{Buffer, Namespace, OpenParen, Struct};

        let clause = &self.tokens[self.clause_start(brace)..brace];
        let has_paren = clause.iter().any(|token| token.kind == OpenParen);
        let opens_members = clause
            .iter()
            .any(|token| matches!(token.kind, Buffer | Struct | Namespace));
        has_paren && !opens_members && !self.opens_initializer(brace)
    }

    /// Returns the statement or the declaration that holds `index`, with its blocks and its `else`.
    pub fn statement(&self, index: usize) -> Range<usize> {
        let start = self.statement_start(index);
        start..self.statement_end(start, index)
    }

    fn statement_start(&self, index: usize) -> usize {
        // The braces of an initializer or an enum hold no statements, so step out of them first.
        let mut outside_lists = index;
        for brace in self.open_braces(index) {
            let opens_enum = self.kind(self.clause_start(brace)) == TokenKind::Enum;
            if !self.opens_initializer(brace) && !opens_enum {
                break;
            }
            outside_lists = brace;
        }
        let mut start = self.clause_start(outside_lists);

        // The semicolons in the header of a `for` do not start a statement.
        if let Some(open) = self.innermost_open_bracket(start)
            && self.kind_before(open) == TokenKind::For
        {
            start = self.clause_start(open);
        }

        // An `else` belongs to the `if` before it, so the statement starts after the `else`, unless
        // that is itself the token at `index`.
        if self.kind(start) == TokenKind::Else && start < index {
            start += 1;
        }
        start
    }

    /// Returns the end of the statement that begins at `start` and reaches at least to `index`.
    fn statement_end(&self, start: usize, index: usize) -> usize {
        use TokenKind::*;

        let mut open_braces = 0usize;
        let mut semicolons_left_in_for = 0;
        for current in start..self.tokens.len() {
            let next = self.kind(current + 1);
            let mut may_end = false;
            match self.kind(current) {
                For if open_braces == 0 => semicolons_left_in_for = 2,
                OpenBrace => {
                    open_braces += 1;
                    semicolons_left_in_for = 0;
                }
                // This `}` closes the enclosing block, and is not part of the statement.
                CloseBrace if open_braces == 0 && current > start => return current,
                CloseBrace => {
                    open_braces = open_braces.saturating_sub(1);
                    may_end = !matches!(next, Semicolon | Comma);
                }
                Semicolon if semicolons_left_in_for > 0 => semicolons_left_in_for -= 1,
                Semicolon => may_end = true,
                _ => {}
            }
            if may_end && open_braces == 0 && next != Else && current >= index {
                return current + 1;
            }
        }
        self.tokens.len()
    }
}
