//! Splits the text of a root signature into tokens, and finds each token in the HLSL source.
//!
//! A token is one of `,` `(` `)` `=` `|`, or a run of any other characters except white space.
//!
//! The text is usually spread over adjacent string literals, which are joined before they are split
//! into tokens. So that an error can point at its token, the lexer remembers where each literal
//! ends in the joined text:
//!
//! ```text
//! [RootSignature("CBV(b0),"
//!                "SRV(t0, spaec = 1)")]
//!                         ^^^^^
//! ```

use crate::base::Span;

/// One of the adjacent string literals that spell a root signature.
#[derive(Clone, Copy, Debug)]
pub struct Literal<'a> {
    /// The text between the quotes, with its escape sequences decoded.
    pub text: &'a str,
    /// The literal in the source, including its quotes.
    pub span: Span,
}

/// A cursor over the tokens of a root signature.
pub(super) struct Lexer<'a> {
    literals: &'a [Literal<'a>],
    /// The offset in `text` at which each literal ends.
    literal_ends: Vec<usize>,
    /// The text of all the literals, joined.
    text: &'a str,
    /// The current token, which is empty at the end of the text.
    token: &'a str,
    /// The offset in `text` at which the current token starts.
    token_start: usize,
}

impl<'a> Lexer<'a> {
    /// Starts at the first token. `text` must be the text of `literals`, joined.
    pub fn new(literals: &'a [Literal<'a>], text: &'a str) -> Lexer<'a> {
        let mut literal_ends = Vec::with_capacity(literals.len());
        let mut end = 0;
        for literal in literals {
            end += literal.text.len();
            literal_ends.push(end);
        }

        let mut lexer = Lexer {
            literals,
            literal_ends,
            text,
            token: "",
            token_start: 0,
        };
        lexer.advance();
        lexer
    }

    /// The current token, which is empty at the end of the text.
    pub fn token(&self) -> &'a str {
        self.token
    }

    pub fn is_at_end(&self) -> bool {
        self.token.is_empty()
    }

    /// Whether the current token is `word`, in any case.
    pub fn is_at(&self, word: &str) -> bool {
        self.token.eq_ignore_ascii_case(word)
    }

    /// Moves past the current token if it is `word`, in any case, and returns whether it was.
    pub fn eat(&mut self, word: &str) -> bool {
        let found = self.is_at(word);
        if found {
            self.advance();
        }
        found
    }

    /// Moves to the next token.
    pub fn advance(&mut self) {
        let rest = self.text[self.token_start + self.token.len()..].trim_start();
        let length = if rest.starts_with(is_punctuation) {
            1
        } else {
            rest.find(|c: char| is_punctuation(c) || c.is_whitespace())
                .unwrap_or(rest.len())
        };
        self.token_start = self.text.len() - rest.len();
        self.token = &rest[..length];
    }

    /// The current token's place in the source. If its literal has escape sequences, offsets in the
    /// text do not match those in the source, and the span of the whole literal is returned.
    pub fn span(&self) -> Span {
        const QUOTES: u32 = 2;

        let Some(last_literal) = self.literals.len().checked_sub(1) else {
            return Span::NONE;
        };
        // The end of the text is counted as part of the last literal.
        let index = self
            .literal_ends
            .partition_point(|&end| end <= self.token_start)
            .min(last_literal);
        let literal = self.literals[index];

        let written_length = literal.span.end.checked_sub(literal.span.start);
        if written_length != Some(literal.text.len() as u32 + QUOTES) {
            return literal.span;
        }

        // Count back from the closing quote. A token that runs on into the next literal is cut off.
        let closing_quote = literal.span.end - 1;
        let source_position =
            |offset: usize| closing_quote - self.literal_ends[index].saturating_sub(offset) as u32;
        let start = source_position(self.token_start);
        let end = source_position(self.token_start + self.token.len());
        // The empty token at the end of the text gets the closing quote as its span.
        Span::new(start, end.max(start + 1))
    }
}

fn is_punctuation(character: char) -> bool {
    matches!(character, ',' | '(' | ')' | '=' | '|')
}
