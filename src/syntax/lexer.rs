//! Cuts a file into tokens, and skips the lines of a dead `#if` branch without doing so.

use logos::Logos;
use memchr::{memchr, memchr2, memmem, memrchr};

use super::token::{Flags, Kind, Token};
use crate::base::{Code, Diagnostic, Diagnostics, Span, Symbol, Symbols, Warning};

pub struct Lexer<'t> {
    scanner: logos::Lexer<'t, Kind>,
    splices: &'t [u32],
    /// The position of the text's first byte.
    origin: u32,
    /// Whether the next token is the first on its line.
    at_line_start: bool,
    faults: Vec<Diagnostic>,
}

/// The kind of the one token that `text` is, if it is one.
pub fn single_token(text: &str) -> Option<Kind> {
    let mut scanner = Kind::lexer(text);
    let kind = scanner.next()?.ok()?;
    (scanner.span() == (0..text.len()) && !matches!(kind, Kind::LineComment | Kind::BlockComment))
        .then_some(kind)
}

fn line_length(text: &str) -> usize {
    memchr(b'\n', text.as_bytes()).unwrap_or(text.len())
}

fn comment_length(text: &str) -> Option<usize> {
    memmem::find(text.as_bytes(), b"*/").map(|end| end + 2)
}

impl<'t> Lexer<'t> {
    pub fn new(text: &'t str, splices: &'t [u32], origin: u32) -> Lexer<'t> {
        Lexer {
            scanner: Kind::lexer(text),
            splices,
            origin,
            at_line_start: true,
            faults: Vec::new(),
        }
    }

    pub fn next(&mut self, symbols: &mut Symbols) -> Token {
        self.token(false, symbols)
    }

    /// The next token of a directive, or `End`.
    pub fn next_in_line(&mut self, symbols: &mut Symbols) -> Token {
        if self.at_line_start {
            Token::new(Kind::End, self.here())
        } else {
            self.token(true, symbols)
        }
    }

    #[inline(always)]
    pub fn token(&mut self, within_line: bool, symbols: &mut Symbols) -> Token {
        let previous_end = self.scanner.span().end;
        loop {
            let (kind, symbol) = match self.scanner.next() {
                Some(Ok(Kind::Newline)) => {
                    self.at_line_start = true;
                    if within_line {
                        return Token::new(Kind::End, self.span(previous_end, previous_end));
                    }
                    continue;
                }
                Some(Ok(comment @ (Kind::LineComment | Kind::BlockComment))) => {
                    self.skip_comment(comment);
                    continue;
                }
                Some(Ok(kind @ (Kind::Ident | Kind::Number | Kind::String | Kind::Character))) => {
                    (kind, symbols.intern(self.scanner.slice()))
                }
                Some(Ok(kind)) => (kind, Symbol::new(0)),
                Some(Err(())) => (Kind::Stray, symbols.intern(self.scanner.slice().trim_end())),
                None => return Token::new(Kind::End, self.span(previous_end, previous_end)),
            };
            let range = self.scanner.span();
            let mut flags = Flags::empty();
            flags.set(Flags::AFTER_SPACE, range.start != previous_end);
            flags.set(Flags::STARTS_LINE, std::mem::take(&mut self.at_line_start));
            return Token {
                kind,
                flags,
                symbol,
                span: self.span(range.start, range.end),
            };
        }
    }

    fn span(&self, start: usize, end: usize) -> Span {
        Span::new(self.origin + start as u32, self.origin + end as u32)
    }

    fn here(&self) -> Span {
        self.span(self.scanner.span().end, self.scanner.span().end)
    }

    fn skip_comment(&mut self, kind: Kind) {
        let (opener, rest) = (self.scanner.span(), self.scanner.remainder());
        if kind == Kind::LineComment {
            self.scanner.bump(line_length(rest));
            return self.check_continued_comment();
        }
        let length = comment_length(rest).unwrap_or_else(|| {
            let fault = Diagnostic::error(
                Code::Unterminated,
                self.span(opener.start, opener.end),
                "this comment never ends",
            );
            self.faults.push(fault.help("close it with `*/`"));
            rest.len()
        });
        self.scanner.bump(length);
    }

    /// Warns when a backslash at the end of a `//` comment has swallowed a line of code.
    fn check_continued_comment(&mut self) {
        let comment = self.scanner.span();
        let first = self
            .splices
            .partition_point(|&splice| splice as usize <= comment.start);
        let Some(splice) = self
            .splices
            .get(first)
            .map(|&splice| splice as usize)
            .filter(|&at| at < comment.end)
        else {
            return;
        };
        let swallowed = self.scanner.source()[splice..comment.end].trim();
        if !swallowed.is_empty() && !swallowed.starts_with("//") {
            let message = "this `//` comment ends in a backslash, so the next line is part of it";
            let fault = Diagnostic::warning(
                Warning::Comment,
                self.span(comment.start, comment.start + 2),
                message,
            );
            self.faults.push(fault.related(self.span(splice, comment.end), "this is not compiled").note(
                "a comment saved as Shift-JIS may end in a byte that reads as a backslash; save the file as UTF-8",
            ));
        }
    }

    /// Whether `token` is the last one read here, and not one that a macro made.
    pub fn has_just_read(&self, token: Token) -> bool {
        token.span.end == self.here().end
    }

    /// The kind of the next token, on whatever line.
    pub fn peek(&self) -> Kind {
        let mut ahead = self.scanner.clone();
        loop {
            match ahead.next() {
                Some(Ok(Kind::Newline)) => {}
                Some(Ok(Kind::LineComment)) => ahead.bump(line_length(ahead.remainder())),
                Some(Ok(Kind::BlockComment)) => {
                    ahead
                        .bump(comment_length(ahead.remainder()).unwrap_or(ahead.remainder().len()));
                }
                Some(kind) => return kind.unwrap_or(Kind::Stray),
                None => return Kind::End,
            }
        }
    }

    /// `<name>`, whose text is not made of tokens, if it comes next.
    pub fn header_name(&mut self, symbols: &mut Symbols) -> Option<Token> {
        let rest = Some(self.scanner.remainder()).filter(|_| !self.at_line_start)?;
        let name = rest.trim_start_matches([' ', '\t']);
        let length = name
            .strip_prefix('<')?
            .find(['>', '\n'])
            .filter(|&end| name[end + 1..].starts_with('>'))?
            + 2;
        self.scanner.bump(rest.len() - name.len() + length);
        let end = self.scanner.span().end;
        let symbol = symbols.intern(&name[..length]);
        Some(Token {
            symbol,
            ..Token::new(Kind::HeaderName, self.span(end - length, end))
        })
    }

    /// The text up to the end of the line, as `#error` shows it.
    pub fn rest_of_line(&mut self) -> &'t str {
        let rest = if self.at_line_start {
            ""
        } else {
            self.scanner.remainder()
        };
        self.scanner.bump(line_length(rest));
        rest[..line_length(rest)].trim()
    }

    /// Moves past the `#` of the next directive and returns its span, or moves to the end of the file.
    pub fn skip_to_directive(&mut self) -> Option<Span> {
        loop {
            if self.at_line_start {
                // A line with no `#` and no `/` holds no directive and opens no comment.
                let rest = self.scanner.remainder().as_bytes();
                let found = memchr2(b'#', b'/', rest).unwrap_or(rest.len());
                self.scanner
                    .bump(memrchr(b'\n', &rest[..found]).map_or(0, |newline| newline + 1));
            }
            match self.scanner.next()? {
                Ok(Kind::Newline) => self.at_line_start = true,
                Ok(Kind::LineComment) => self.scanner.bump(line_length(self.scanner.remainder())),
                Ok(Kind::BlockComment) => self.skip_comment(Kind::BlockComment),
                kind => {
                    if std::mem::take(&mut self.at_line_start) && kind == Ok(Kind::Hash) {
                        return Some(self.span(self.scanner.span().start, self.scanner.span().end));
                    }
                }
            }
        }
    }

    pub fn finish(self, diagnostics: &mut Diagnostics) {
        self.faults
            .into_iter()
            .for_each(|fault| diagnostics.push(fault));
    }
}
