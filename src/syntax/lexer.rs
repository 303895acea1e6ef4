//! Cuts the text of one file into tokens for the preprocessor.
//!
//! `logos` generates the scanner from the patterns on [`TokenKind`]. The [`Lexer`] wraps it to
//! skip comments, to intern spellings, and to record the white space before each token. It also
//! does what directives need: it can stop at the end of a line, read a header name, and skip the
//! lines of a dead `#if` branch without making their tokens.
//!
//! Lines that end in a backslash have been joined before the lexer sees the text. Each place where
//! that happened is called a *splice*.

use std::ops::Range;

use logos::Logos;
use memchr::{memchr, memchr2, memmem, memrchr};

use super::token::{NO_SPELLING, Token, TokenFlags, TokenKind};
use crate::base::{Code, Diagnostic, Diagnostics, Span, Symbols, Warning};

/// The position of the preprocessor in the text of one file.
pub struct Lexer<'t> {
    scanner: logos::Lexer<'t, TokenKind>,
    /// The offset in the text of each splice, in order.
    splices: &'t [u32],
    /// The position in the source map of the text's first byte. Adding it to an offset in the text
    /// gives a position for a span.
    origin: u32,
    /// Whether the next token is the first on its line.
    at_line_start: bool,
    /// The errors and warnings about comments, which [`Lexer::finish`] hands over.
    diagnostics: Vec<Diagnostic>,
}

/// Where the lexer returns an `End` token.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum StopAt {
    EndOfLine,
    EndOfFile,
}

/// All that decides which tokens a lexer gives next, besides its text.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct LexerPosition {
    offset: usize,
    at_line_start: bool,
}

impl<'t> Lexer<'t> {
    pub fn new(text: &'t str, splices: &'t [u32], origin: u32) -> Lexer<'t> {
        Lexer {
            scanner: TokenKind::lexer(text),
            splices,
            origin,
            at_line_start: true,
            diagnostics: Vec::new(),
        }
    }

    /// Reads the next token on whatever line, or `End` at the end of the file.
    pub fn next(&mut self, symbols: &mut Symbols) -> Token {
        self.read_token(StopAt::EndOfFile, symbols)
    }

    /// Reads the next token of a directive. Once the line has ended, every call returns `End`.
    pub fn next_in_line(&mut self, symbols: &mut Symbols) -> Token {
        if self.at_line_start {
            return self.end_token(self.offset());
        }
        self.read_token(StopAt::EndOfLine, symbols)
    }

    /// Reads the next token. This is always inlined, so only a hot loop should call it directly.
    #[inline(always)]
    pub fn read_token(&mut self, stop_at: StopAt, symbols: &mut Symbols) -> Token {
        use TokenKind::{
            BlockComment, Character, Ident, LineComment, Newline, Number, Stray, String,
        };

        let previous_end = self.offset();
        loop {
            let (kind, symbol) = match self.scanner.next() {
                Some(Ok(Newline)) => {
                    self.at_line_start = true;
                    if stop_at == StopAt::EndOfLine {
                        return self.end_token(previous_end);
                    }
                    continue;
                }
                Some(Ok(opener @ (LineComment | BlockComment))) => {
                    self.skip_comment(opener);
                    continue;
                }
                Some(Ok(kind @ (Ident | Number | String | Character))) => {
                    (kind, symbols.intern(self.scanner.slice()))
                }
                Some(Ok(punctuation)) => (punctuation, NO_SPELLING),
                Some(Err(())) => (Stray, symbols.intern(self.scanner.slice().trim_end())),
                None => return self.end_token(previous_end),
            };

            let range = self.scanner.span();
            let mut flags = TokenFlags::empty();
            flags.set(TokenFlags::AFTER_SPACE, range.start != previous_end);
            flags.set(TokenFlags::STARTS_LINE, self.at_line_start);
            self.at_line_start = false;
            return Token {
                kind,
                flags,
                symbol,
                span: self.span(range),
            };
        }
    }

    /// Returns the kind of the next token, on whatever line, without moving past it.
    pub fn peek(&self) -> TokenKind {
        let mut ahead = self.scanner.clone();
        loop {
            match ahead.next() {
                Some(Ok(TokenKind::Newline)) => {}
                Some(Ok(TokenKind::LineComment)) => ahead.bump(line_length(ahead.remainder())),
                Some(Ok(TokenKind::BlockComment)) => {
                    let rest = ahead.remainder();
                    ahead.bump(block_comment_length(rest).unwrap_or(rest.len()));
                }
                Some(Ok(kind)) => return kind,
                Some(Err(())) => return TokenKind::Stray,
                None => return TokenKind::End,
            }
        }
    }

    pub fn position(&self) -> LexerPosition {
        LexerPosition {
            offset: self.offset(),
            at_line_start: self.at_line_start,
        }
    }

    /// Returns the tokens up to and including the next `#` or `End`, without moving past them.
    /// Their spans are offsets in the text. Returns `None` if reading them gives a diagnostic.
    pub fn lex_ahead(&self, symbols: &mut Symbols) -> Option<Vec<Token>> {
        let mut ahead = Lexer {
            scanner: self.scanner.clone(),
            origin: 0,
            diagnostics: Vec::new(),
            ..*self
        };
        let mut tokens = Vec::new();
        loop {
            let token = ahead.next(symbols);
            tokens.push(token);
            if matches!(token.kind, TokenKind::Hash | TokenKind::End) {
                return ahead.diagnostics.is_empty().then_some(tokens);
            }
        }
    }

    /// Gives a token from [`Lexer::lex_ahead`] the span that it has in this inclusion of the file.
    #[inline]
    pub fn place(&self, mut token: Token) -> Token {
        token.span.start += self.origin;
        token.span.end += self.origin;
        token
    }

    /// Moves past a token from [`Lexer::lex_ahead`], as if it had just been read.
    pub fn move_past(&mut self, token: Token) {
        self.scanner.bump(token.span.end as usize - self.offset());
        self.at_line_start = false;
    }

    /// Whether `token` is the last one that was read from this file, and not one that a macro made.
    pub fn has_just_read(&self, token: Token) -> bool {
        token.span.end == self.origin + self.offset() as u32
    }

    /// Reads the `<name>` of an `#include` as one token, if it comes next on this line. The name is
    /// not made of tokens: it may hold `//` or a lone quote.
    pub fn read_header_name(&mut self, symbols: &mut Symbols) -> Option<Token> {
        if self.at_line_start {
            return None;
        }
        let rest = self.scanner.remainder();
        let trimmed = rest.trim_start_matches([' ', '\t']);
        if !trimmed.starts_with('<') {
            return None;
        }
        let name = &trimmed[..=trimmed.find(['>', '\n'])?];
        if !name.ends_with('>') {
            return None;
        }

        let leading_spaces = rest.len() - trimmed.len();
        self.scanner.bump(leading_spaces + name.len());
        let span = self.span(self.offset() - name.len()..self.offset());
        let symbol = symbols.intern(name);
        Some(Token::with_symbol(TokenKind::HeaderName, symbol, span))
    }

    /// Reads the text up to the end of the line, comments included, as `#error` shows it.
    pub fn read_rest_of_line(&mut self) -> &'t str {
        if self.at_line_start {
            return "";
        }
        let rest = self.scanner.remainder();
        let length = line_length(rest);
        self.scanner.bump(length);
        rest[..length].trim()
    }

    /// Moves past the `#` of the next directive and returns its span. If there is no directive,
    /// this moves to the end of the file.
    pub fn skip_to_directive(&mut self) -> Option<Span> {
        loop {
            if self.at_line_start {
                self.skip_plain_lines();
            }
            match self.scanner.next()? {
                Ok(TokenKind::Newline) => self.at_line_start = true,
                Ok(TokenKind::LineComment) => {
                    self.scanner.bump(line_length(self.scanner.remainder()));
                }
                Ok(TokenKind::BlockComment) => self.skip_block_comment(),
                kind => {
                    let starts_line = std::mem::take(&mut self.at_line_start);
                    if starts_line && kind == Ok(TokenKind::Hash) {
                        return Some(self.span(self.scanner.span()));
                    }
                }
            }
        }
    }

    /// Jumps over whole lines that have no `#` and no `/`. Such a line holds no directive and
    /// opens no comment, so it need not be scanned.
    fn skip_plain_lines(&mut self) {
        let rest = self.scanner.remainder().as_bytes();
        let plain_length = memchr2(b'#', b'/', rest).unwrap_or(rest.len());
        let whole_lines_length = match memrchr(b'\n', &rest[..plain_length]) {
            Some(newline) => newline + 1,
            None => 0,
        };
        self.scanner.bump(whole_lines_length);
    }

    /// Reports the errors and warnings that were found in the file's comments.
    pub fn finish(self, diagnostics: &mut Diagnostics) {
        for diagnostic in self.diagnostics {
            diagnostics.push(diagnostic);
        }
    }

    /// Moves past the comment whose `//` or `/*` has just been scanned.
    fn skip_comment(&mut self, opener: TokenKind) {
        if opener == TokenKind::LineComment {
            self.scanner.bump(line_length(self.scanner.remainder()));
            self.warn_if_comment_swallows_code();
        } else {
            self.skip_block_comment();
        }
    }

    fn skip_block_comment(&mut self) {
        let rest = self.scanner.remainder();
        match block_comment_length(rest) {
            Some(length) => self.scanner.bump(length),
            None => {
                let opener = self.span(self.scanner.span());
                let error =
                    Diagnostic::error(Code::Unterminated, opener, "this comment never ends");
                self.diagnostics.push(error.help("close it with `*/`"));
                self.scanner.bump(rest.len());
            }
        }
    }

    /// Warns if the `//` comment that was just skipped ends in a backslash, which has made the next
    /// line of code a part of it.
    fn warn_if_comment_swallows_code(&mut self) {
        let comment = self.scanner.span();
        let splices_before = self
            .splices
            .partition_point(|&splice| splice as usize <= comment.start);
        let Some(&splice) = self.splices.get(splices_before) else {
            return;
        };
        let splice = splice as usize;
        if splice >= comment.end {
            return;
        }
        let swallowed = self.scanner.source()[splice..comment.end].trim();
        if swallowed.is_empty() || swallowed.starts_with("//") {
            return;
        }

        let slashes = self.span(comment.start..comment.start + "//".len());
        let message = "this `//` comment ends in a backslash, so the next line is part of it";
        let note = "a comment saved as Shift-JIS may end in a byte that reads as a backslash; \
                    save the file as UTF-8";
        let warning = Diagnostic::warning(Warning::Comment, slashes, message)
            .related(self.span(splice..comment.end), "this is not compiled")
            .note(note);
        self.diagnostics.push(warning);
    }

    /// Returns the offset in the text up to which it has been scanned.
    pub fn offset(&self) -> usize {
        self.scanner.span().end
    }

    /// Turns offsets in the text into a span.
    pub fn span(&self, offsets: Range<usize>) -> Span {
        Span::new(
            self.origin + offsets.start as u32,
            self.origin + offsets.end as u32,
        )
    }

    fn end_token(&self, offset: usize) -> Token {
        Token::new(TokenKind::End, self.span(offset..offset))
    }
}

/// Returns the kind of the token that `text` spells, if it spells exactly one.
pub fn single_token(text: &str) -> Option<TokenKind> {
    let mut scanner = TokenKind::lexer(text);
    let kind = scanner.next()?.ok()?;
    let is_comment = matches!(kind, TokenKind::LineComment | TokenKind::BlockComment);
    if is_comment || scanner.span() != (0..text.len()) {
        return None;
    }
    Some(kind)
}

/// Returns the length of the first line of `text`, without its `\n`.
pub fn line_length(text: &str) -> usize {
    memchr(b'\n', text.as_bytes()).unwrap_or(text.len())
}

/// Returns the length of `text` up to and including its first `*/`.
pub fn block_comment_length(text: &str) -> Option<usize> {
    let end = memmem::find(text.as_bytes(), b"*/")?;
    Some(end + "*/".len())
}
