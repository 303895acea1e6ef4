//! Parses a `#pragma` to find out what it asks for.
//!
//! Like DXC, hlslc ignores the pragmas that it does not know. `#pragma warning` is one of them.

use crate::base::{Code, Diagnostic, Result, Span, Symbols, Warning};
use crate::syntax::literal;
use crate::syntax::token::{Token, TokenKind};
use crate::target::Majorness;

/// A pragma that the preprocessor has recorded for the later stages.
#[derive(Clone, Debug)]
pub struct Pragma {
    pub effect: PragmaEffect,
    /// How many tokens of the preprocessor's output come before the pragma.
    pub index: usize,
    /// The text after the word `pragma`, for printing the preprocessed source.
    pub text: String,
    pub span: Span,
}

/// What a pragma asks for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum PragmaEffect {
    /// `#pragma once`: the file is not included again.
    Once,
    /// `#pragma pack_matrix(…)`: the default layout of the matrices that are declared after it.
    PackMatrix(Majorness),
    /// `#pragma dxc diagnostic …`: a change to how warnings are reported.
    Warnings(WarningControl),
    /// `#pragma message "…"`: this text is reported as a warning.
    Message(String),
    /// The pragma is unknown, and is ignored.
    None,
}

/// What follows `#pragma dxc diagnostic`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum WarningControl {
    /// `push`: saves the levels of all warnings.
    Push,
    /// `pop`: restores the levels that the last `push` saved.
    Pop,
    /// `ignored "-WNAME"` and the like: gives a level to the warning called `NAME`.
    Set(String, WarningLevel),
}

/// How a warning is reported.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WarningLevel {
    Ignored,
    Warning,
    Error,
}

/// Whether macros are expanded in a pragma whose first word is `name`.
pub fn expands_macros(name: &str) -> bool {
    matches!(name, "pack_matrix" | "message")
}

/// Parses the `tokens` after the word `pragma`. An `Err` is the error or the warning for a known
/// pragma that is malformed, and it points at `span`.
pub fn parse(tokens: &[Token], span: Span, symbols: &Symbols) -> Result<PragmaEffect> {
    let words: Vec<&str> = tokens.iter().map(|token| token.spelling(symbols)).collect();
    match words.as_slice() {
        ["once", ..] => Ok(PragmaEffect::Once),
        ["pack_matrix", "(", "row_major", ")", ..] => Ok(PragmaEffect::PackMatrix(Majorness::Row)),
        ["pack_matrix", "(", "column_major", ")", ..] => {
            Ok(PragmaEffect::PackMatrix(Majorness::Column))
        }
        ["pack_matrix", ..] => {
            let message = "`#pragma pack_matrix` takes `(row_major)` or `(column_major)`";
            Err(Diagnostic::error(Code::InvalidDirective, span, message).into())
        }
        ["message", ..] => Ok(PragmaEffect::Message(join_strings(tokens, symbols))),
        ["dxc", "diagnostic", rest @ ..] => match parse_warning_control(rest) {
            Some(control) => Ok(PragmaEffect::Warnings(control)),
            None => Err(malformed_warning_control(span).into()),
        },
        _ => Ok(PragmaEffect::None),
    }
}

/// Returns the text of all the string literals among `tokens`.
fn join_strings(tokens: &[Token], symbols: &Symbols) -> String {
    tokens
        .iter()
        .filter(|token| token.kind == TokenKind::String)
        .map(|string| literal::unquote(&symbols[string.symbol]))
        .collect()
}

/// Parses the spellings of the tokens after `#pragma dxc diagnostic`.
fn parse_warning_control(words: &[&str]) -> Option<WarningControl> {
    let (level, quoted_flag) = match *words {
        ["push"] => return Some(WarningControl::Push),
        ["pop"] => return Some(WarningControl::Pop),
        ["ignored", flag] => (WarningLevel::Ignored, flag),
        ["warning", flag] => (WarningLevel::Warning, flag),
        ["error" | "fatal", flag] => (WarningLevel::Error, flag),
        _ => return None,
    };
    let name = quoted_flag.strip_prefix("\"-W")?.strip_suffix('"')?;
    Some(WarningControl::Set(name.into(), level))
}

fn malformed_warning_control(span: Span) -> Diagnostic {
    let message = "this `#pragma dxc diagnostic` is ignored";
    let help = "write `push`, `pop`, or one of `ignored`, `warning` and `error` with a \"-WNAME\"";
    Diagnostic::warning(Warning::UnknownPragmas, span, message).help(help)
}
