//! Preprocessed tokens as text: HLSL that compiles to the same thing, or a list.

use std::fmt::Write;

use super::Preprocessed;
use crate::base::{Point, SourceMap, Span, Symbols};
use crate::syntax::token::{Kind, Token};
use crate::syntax::{lexer, literal};

/// Text whose lines keep the numbers that they had.
#[derive(Default)]
struct Page<'a> {
    text: String,
    name: &'a str,
    line: u32,
}

impl<'a> Page<'a> {
    fn at_line_start(&self) -> bool {
        self.text.is_empty() || self.text.ends_with('\n')
    }

    fn end_line(&mut self) {
        if !self.at_line_start() {
            self.text.push('\n');
            self.line += 1;
        }
    }

    fn move_to(&mut self, point: Point<'a>) {
        if point.name != self.name || !(self.line..self.line + 8).contains(&point.line) {
            self.end_line();
            _ = writeln!(
                self.text,
                "#line {} {}",
                point.line,
                literal::quote(point.name)
            );
        } else {
            self.text.extend((self.line..point.line).map(|_| '\n'));
        }
        (self.name, self.line) = (point.name, point.line);
    }
}

/// Whether two tokens, written with nothing between them, would be read as something else.
fn would_merge(first: Token, second: Token, symbols: &Symbols) -> bool {
    let joined = [
        first.spelling(symbols),
        second.spelling(symbols).get(..1).unwrap_or("a"),
    ]
    .concat();
    lexer::single_token(&joined).is_some() || matches!(joined.as_str(), "//" | "/*" | "..")
}

fn start_of(span: Span, sources: &SourceMap) -> Option<Point<'_>> {
    sources.point(sources.site(span).start)
}

impl Preprocessed {
    /// The output of `-P`.
    pub fn to_source(&self, symbols: &Symbols, sources: &SourceMap) -> String {
        let (mut page, mut pragmas) = (Page::default(), self.pragmas.iter().peekable());
        for index in 0..=self.tokens.len() {
            while let Some(pragma) = pragmas.next_if(|pragma| pragma.index == index) {
                page.end_line();
                start_of(pragma.span, sources)
                    .into_iter()
                    .for_each(|point| page.move_to(point));
                _ = write!(page.text, "#pragma {}", pragma.text);
                page.end_line();
            }
            let Some(&token) = self.tokens.get(index) else {
                break;
            };
            // The arguments of a macro stay on the line of its name.
            let moves_on = |point: &Point| {
                token.starts_line() || page.at_line_start() || point.name != page.name
            };
            if let Some(point) = start_of(token.span, sources).filter(moves_on) {
                page.move_to(point);
                if page.at_line_start() {
                    page.text
                        .extend(std::iter::repeat_n(' ', point.offset.min(80)));
                }
            }
            let merges = |previous: Token| {
                previous.span.end != token.span.start && would_merge(previous, token, symbols)
            };
            if !page.at_line_start()
                && !page.text.ends_with(' ')
                && (token.follows_space() || merges(self.tokens[index - 1]))
            {
                page.text.push(' ');
            }
            page.text.push_str(token.spelling(symbols));
        }
        page.end_line();
        page.text
    }

    /// The output of `--emit tokens`.
    pub fn to_list(&self, symbols: &Symbols, sources: &SourceMap) -> String {
        let mut text = String::new();
        for token in &self.tokens {
            let kind = match token.kind {
                Kind::Ident => "word",
                Kind::Number => "number",
                Kind::String => "string",
                Kind::Character => "character",
                Kind::Stray => "stray",
                _ => "punctuation",
            };
            if let Some(Point {
                name, line, offset, ..
            }) = start_of(token.span, sources)
            {
                _ = writeln!(
                    text,
                    "{name}:{line}:{}\t{kind}\t{}",
                    offset + 1,
                    token.spelling(symbols)
                );
            }
        }
        text
    }
}
