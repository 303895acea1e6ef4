//! Splits IR text into tokens, and gives the parser a cursor over them.
//!
//! A token is a punctuation mark, the end of a line, or a *word*: any run of other characters, such
//! as `%0`, `loop.unroll` or `-1.5`. A comment runs from `//` to the end of its line. Only tests
//! parse IR, so an unexpected token is a panic.

use std::str::FromStr;

use crate::base::Span;

/// The token at the end of each line.
pub const LINE_END: &str = "\n";

const PUNCTUATION: &str = "{}()[]<>,:=&";
const ARROW: &str = "->";

struct Token<'a> {
    text: &'a str,
    /// The number of the token's line, counted from 1.
    line: u32,
}

/// A cursor over the tokens of a text.
pub struct Tokens<'a> {
    /// The tokens that have not been taken yet, with the next one last.
    remaining: Vec<Token<'a>>,
    /// The line of the token that was taken last.
    line: u32,
}

impl<'a> Tokens<'a> {
    pub fn new(source: &'a str) -> Tokens<'a> {
        let mut tokens = Vec::new();
        for (line_text, line) in source.lines().zip(1..) {
            let mut rest = match line_text.split_once("//") {
                Some((code, _comment)) => code.trim(),
                None => line_text.trim(),
            };
            while !rest.is_empty() {
                let (text, after) = rest.split_at(first_token_length(rest));
                tokens.push(Token { text, line });
                rest = after.trim_start();
            }
            tokens.push(Token {
                text: LINE_END,
                line,
            });
        }

        tokens.reverse();
        Tokens {
            remaining: tokens,
            line: 0,
        }
    }

    pub fn is_at_end(&self) -> bool {
        self.remaining.is_empty()
    }

    /// The tokens that have not been taken yet, in order.
    pub fn lookahead(&self) -> impl Iterator<Item = &'a str> {
        self.remaining.iter().rev().map(|token| token.text)
    }

    /// The next token, without taking it. At the end of the text it is empty.
    pub fn peek(&self) -> &'a str {
        self.lookahead().next().unwrap_or("")
    }

    pub fn take(&mut self) -> &'a str {
        let token = self.remaining.pop().expect("the text ends early");
        self.line = token.line;
        token.text
    }

    /// Takes the next token if it is `text`, and returns whether it was.
    pub fn eat(&mut self, text: &str) -> bool {
        let is_next = self.peek() == text;
        if is_next {
            self.take();
        }
        is_next
    }

    /// Takes the next token, which must be `expected`.
    pub fn expect(&mut self, expected: &str) {
        let found = self.take();
        let line = self.line;
        assert!(
            found == expected,
            "line {line}: expected {expected:?}, found {found:?}"
        );
    }

    /// Takes the next token, which must be a number.
    pub fn number<T: FromStr>(&mut self) -> T {
        let word = self.take();
        word.parse().unwrap_or_else(|_| self.unexpected(word))
    }

    /// If `keyword` is next, takes it and the number after it.
    pub fn number_after<T: FromStr>(&mut self, keyword: &str) -> Option<T> {
        if self.eat(keyword) {
            Some(self.number())
        } else {
            None
        }
    }

    /// A span whose start and end are both the number of the current line.
    pub fn span(&self) -> Span {
        Span::new(self.line, self.line)
    }

    pub fn unexpected(&self, token: &str) -> ! {
        panic!("line {}: unexpected {token:?}", self.line)
    }
}

/// The length of the token at the start of `text`, which does not start with white space.
fn first_token_length(text: &str) -> usize {
    if text.starts_with(ARROW) {
        return ARROW.len();
    }
    match text.find(|letter: char| letter.is_whitespace() || PUNCTUATION.contains(letter)) {
        // The token is a punctuation mark.
        Some(0) => 1,
        Some(word_length) => word_length,
        None => text.len(),
    }
}
