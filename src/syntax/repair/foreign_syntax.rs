//! Recognizes the syntax errors that come from writing C++ or GLSL, and says what HLSL has instead.
//!
//! For `public: int a;` or `void f(float &x)`, an edit of one token would make the text parse, but
//! a message such as "unexpected `&`" would not help. So this is tried before any edit is.

use super::SyntaxError;
use crate::base::{Code, Diagnostic, Symbols};
use crate::syntax::ast::BinaryOp;
use crate::syntax::classifier::NameMeaning;
use crate::syntax::token::TokenKind;

/// How many tokens before the one that stopped the parser a foreign keyword is sought.
const MAX_LOOKBEHIND: usize = 2;

/// Returns the diagnostic for `error`, if its cause is the syntax of another language.
pub(super) fn diagnose(error: SyntaxError, symbols: &Symbols) -> Option<Diagnostic> {
    foreign_keyword(error, symbols).or_else(|| foreign_operator(error))
}

/// Looks for a foreign keyword at the start of the statement, or just before the error.
fn foreign_keyword(error: SyntaxError, symbols: &Symbols) -> Option<Diagnostic> {
    use TokenKind::{Colon, Ident, Modifier, OpenBrace, OpenParen};

    let SyntaxError { outline, at, .. } = error;
    let start = outline.clause_start(at);
    for index in start..=at {
        let is_in_range = index == start || index + MAX_LOOKBEHIND >= at;
        if !is_in_range || outline.kind(index) != Ident {
            continue;
        }
        // Any of these words may be a variable's name, but then an operator or a `;` follows it.
        if !matches!(
            outline.kind(index + 1),
            Ident | Modifier | Colon | OpenParen | OpenBrace
        ) {
            continue;
        }
        let word = outline.tokens[index].spelling(symbols);
        if let Some(advice) = advice_for_keyword(word) {
            return Some(report(
                error,
                index,
                &format!("HLSL has no `{word}`"),
                advice,
            ));
        }
    }
    None
}

/// Returns what to write in place of `word`, if it is a keyword of C++, GLSL or FXC that HLSL
/// lacks.
fn advice_for_keyword(word: &str) -> Option<&'static str> {
    let advice = match word {
        // C++.
        "public" | "private" | "protected" | "friend" => {
            "remove it: every member and base is public"
        }
        "virtual" | "override" | "explicit" | "mutable" | "noexcept" | "signed" => "remove it",
        "constexpr" => "write `static const`",
        "short" | "long" => "write `int16_t`, `int` or `int64_t`",
        "union" => "reinterpret bits with `asuint` and `asfloat`",
        "try" | "catch" | "throw" | "new" | "delete" => "a shader has no exceptions and no heap",

        // GLSL.
        "layout" => {
            "write `: register(…)`, a semantic, or an attribute such as `[[vk::binding(0)]]`"
        }
        "highp" | "mediump" | "lowp" | "precision" => {
            "remove it, and write `min16float` where less precision will do"
        }
        "flat" => "write `nointerpolation`",

        // FXC.
        "compile" | "compile_fragment" | "fxgroup" | "stateblock_state" => {
            "it belongs to FXC's effects, which hlslc does not support"
        }
        "asm" | "asm_fragment" => "it is Direct3D 9's assembly, which hlslc does not support",
        _ => return None,
    };
    Some(advice)
}

/// Looks for `T &`, `T *` or `->` where the parser stopped.
fn foreign_operator(error: SyntaxError) -> Option<Diagnostic> {
    let at = error.at;
    let previous = error.outline.tokens.get(at.checked_sub(1)?)?;
    let follows_type = previous.kind == TokenKind::Ident
        && error.names.meanings[previous.symbol].contains(NameMeaning::TYPE);

    match error.outline.kind(at) {
        TokenKind::Binary(BinaryOp::BitAnd | BinaryOp::Mul) if follows_type => {
            let message = "HLSL has no references and no pointers";
            let advice = "a parameter that is written is `out` or `inout`";
            Some(report(error, at, message, advice))
        }
        // The lexer has no `->`, so it arrives as `-` and `>`.
        TokenKind::GREATER if previous.kind == TokenKind::Sign(BinaryOp::Sub) => {
            Some(report(error, at - 1, "HLSL has no `->`", "write `.`"))
        }
        _ => None,
    }
}

/// Makes a diagnostic that points at the token at `index`.
fn report(error: SyntaxError, index: usize, message: &str, advice: &str) -> Diagnostic {
    let span = error.outline.tokens[index].span;
    Diagnostic::error(Code::ForeignSyntax, span, message).help(advice)
}
