//! Prints the preprocessor's output: as HLSL for `-P`, or as a list for `--emit tokens`.
//!
//! The HLSL compiles to the same thing as the original, and each token keeps its file's name and
//! its line number. A short gap between two lines is filled with blank lines, and any other jump is
//! written as a `#line`.

use std::fmt::Write;

use super::{Pragma, Preprocessed};
use crate::base::{Point, SourceMap, Span, Symbols};
use crate::syntax::token::{Token, TokenKind};
use crate::syntax::{lexer, literal};

/// A jump forward of at least this many lines is written as a `#line`.
const MIN_LINE_JUMP: u32 = 8;

/// No line is indented by more spaces than this.
const MAX_INDENTATION: usize = 80;

impl Preprocessed {
    /// Returns the tokens and the pragmas as HLSL.
    pub fn to_source(&self, symbols: &Symbols, sources: &SourceMap) -> String {
        let mut printer = SourcePrinter {
            symbols,
            sources,
            text: String::new(),
            file: "",
            line: 0,
            previous: None,
        };

        let mut pragmas = self.pragmas.iter().peekable();
        for (index, &token) in self.tokens.iter().enumerate() {
            while let Some(pragma) = pragmas.next_if(|pragma| pragma.index == index) {
                printer.print_pragma(pragma);
            }
            printer.print_token(token);
        }
        while let Some(pragma) = pragmas.next_if(|pragma| pragma.index == self.tokens.len()) {
            printer.print_pragma(pragma);
        }

        printer.end_line();
        printer.text
    }

    /// Returns one line for each token: `file:line:column`, its category and its spelling.
    pub fn to_list(&self, symbols: &Symbols, sources: &SourceMap) -> String {
        let mut text = String::new();
        for token in &self.tokens {
            let Some(point) = start_in_file(token.span, sources) else {
                continue;
            };
            let category = match token.kind {
                TokenKind::Ident => "word",
                TokenKind::Number => "number",
                TokenKind::String => "string",
                TokenKind::Character => "character",
                TokenKind::Stray => "stray",
                _ => "punctuation",
            };
            let Point { name, line, .. } = point;
            let column = point.offset + 1;
            let spelling = token.spelling(symbols);
            _ = writeln!(text, "{name}:{line}:{column}\t{category}\t{spelling}");
        }
        text
    }
}

/// The HLSL that has been printed so far.
struct SourcePrinter<'a> {
    symbols: &'a Symbols,
    sources: &'a SourceMap,
    text: String,
    /// The file and the line that a compiler would assign to the end of `text`.
    file: &'a str,
    line: u32,
    /// The last token that was printed.
    previous: Option<Token>,
}

impl<'a> SourcePrinter<'a> {
    fn print_pragma(&mut self, pragma: &Pragma) {
        self.end_line();
        if let Some(point) = start_in_file(pragma.span, self.sources) {
            self.move_to(point);
        }
        _ = write!(self.text, "#pragma {}", pragma.text);
        self.end_line();
    }

    fn print_token(&mut self, token: Token) {
        // Only a token that starts a line moves to its own line. So the arguments of a macro stay
        // on the line of the macro's name.
        if let Some(point) = start_in_file(token.span, self.sources)
            && (token.starts_line() || self.at_line_start() || point.name != self.file)
        {
            self.move_to(point);
            if self.at_line_start() {
                let indentation = point.offset.min(MAX_INDENTATION);
                self.text.extend(std::iter::repeat_n(' ', indentation));
            }
        }

        let has_space = self.at_line_start() || self.text.ends_with(' ');
        if !has_space && (token.follows_space() || self.would_merge_with_previous(token)) {
            self.text.push(' ');
        }
        self.text.push_str(token.spelling(self.symbols));
        self.previous = Some(token);
    }

    /// Whether the previous token and this one would be read as something else if nothing stood
    /// between them, as `-` and `-` would. Macros can bring such tokens together.
    fn would_merge_with_previous(&self, token: Token) -> bool {
        let Some(previous) = self.previous else {
            return false;
        };
        let touched_in_source = previous.span.end == token.span.start;
        if touched_in_source {
            return false;
        }
        // A first character that is not ASCII is treated as a letter.
        let first_character = token.spelling(self.symbols).get(..1).unwrap_or("a");
        let joined = [previous.spelling(self.symbols), first_character].concat();
        lexer::single_token(&joined).is_some() || matches!(joined.as_str(), "//" | "/*" | "..")
    }

    /// Makes the end of the text count as the file and the line of `point`.
    fn move_to(&mut self, point: Point<'a>) {
        let nearby_lines = self.line..self.line + MIN_LINE_JUMP;
        if point.name == self.file && nearby_lines.contains(&point.line) {
            for _ in self.line..point.line {
                self.text.push('\n');
            }
        } else {
            self.end_line();
            let file = literal::quote(point.name);
            _ = writeln!(self.text, "#line {} {file}", point.line);
        }
        self.file = point.name;
        self.line = point.line;
    }

    fn at_line_start(&self) -> bool {
        self.text.is_empty() || self.text.ends_with('\n')
    }

    /// Ends the current line, unless it is empty.
    fn end_line(&mut self) {
        if !self.at_line_start() {
            self.text.push('\n');
            self.line += 1;
        }
    }
}

/// Returns where `span` starts. If a macro made it, that is the outermost use of a macro.
fn start_in_file(span: Span, sources: &SourceMap) -> Option<Point<'_>> {
    sources.point(sources.site(span).start)
}
