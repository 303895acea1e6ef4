//! What a `#pragma` asks for. Like DXC, hlslc ignores the ones it does not know, `#pragma warning` among them.

use crate::base::{Code, Diagnostic, Result, Span, Symbols, Warning};
use crate::syntax::literal;
use crate::syntax::token::{Kind, Token};
use crate::target::Majorness;

/// What becomes of a warning.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Level {
    Ignored,
    Warning,
    Error,
}

/// A `#pragma dxc diagnostic`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum WarningControl {
    Push,
    Pop,
    /// The NAME of `-WNAME`.
    Set(String, Level),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Effect {
    Once,
    PackMatrix(Majorness),
    Warnings(WarningControl),
    Message(String),
    None,
}

#[derive(Clone, Debug)]
pub struct Pragma {
    pub effect: Effect,
    /// How many tokens come before it.
    pub index: usize,
    /// What follows the word `pragma`.
    pub text: String,
    pub span: Span,
}

/// Whether macros are expanded in the pragma with this name.
pub fn is_expanded(name: &str) -> bool {
    matches!(name, "pack_matrix" | "message")
}

pub fn effect(tokens: &[Token], span: Span, symbols: &Symbols) -> Result<Effect> {
    let words: Vec<&str> = tokens.iter().map(|token| token.spelling(symbols)).collect();
    let set = |flag: &str, level| {
        let name = flag.strip_prefix("\"-W")?.strip_suffix('"')?;
        Some(WarningControl::Set(name.into(), level))
    };
    Ok(match words[..] {
        ["once", ..] => Effect::Once,
        ["pack_matrix", "(", "row_major", ")", ..] => Effect::PackMatrix(Majorness::Row),
        ["pack_matrix", "(", "column_major", ")", ..] => Effect::PackMatrix(Majorness::Column),
        ["pack_matrix", ..] => {
            let message = "`#pragma pack_matrix` takes `(row_major)` or `(column_major)`";
            return Err(Diagnostic::error(Code::InvalidDirective, span, message).into());
        }
        ["message", ..] => {
            let strings = tokens.iter().filter(|token| token.kind == Kind::String);
            Effect::Message(
                strings
                    .map(|string| literal::unquote(&symbols[string.symbol]))
                    .collect(),
            )
        }
        ["dxc", "diagnostic", ref rest @ ..] => {
            let control = match *rest {
                ["push"] => Some(WarningControl::Push),
                ["pop"] => Some(WarningControl::Pop),
                ["ignored", flag] => set(flag, Level::Ignored),
                ["warning", flag] => set(flag, Level::Warning),
                ["error" | "fatal", flag] => set(flag, Level::Error),
                _ => None,
            };
            Effect::Warnings(control.ok_or_else(|| {
                Diagnostic::warning(Warning::UnknownPragmas, span, "this `#pragma dxc diagnostic` is ignored")
                    .help("write `push`, `pop`, or one of `ignored`, `warning` and `error` with a \"-WNAME\"")
            })?)
        }
        _ => Effect::None,
    })
}
