//! Recognizes the syntax errors that come from writing C++ or GLSL, and says what HLSL has instead.
//!
//! For `public: int a;` or `void f(float &x)`, an edit of one token would make the text parse, but
//! a message such as "unexpected `&`" would not help. So this is tried before any edit is. This
//! file knows the keywords, and `cpp_constructs.rs` the constructs that have none.

use super::{SyntaxError, cpp_constructs};
use crate::base::{Code, Diagnostic, Symbols};
use crate::syntax::ast::BinaryOp;
use crate::syntax::token::TokenKind;

/// How many tokens before the one that stopped the parser a foreign keyword is sought.
const MAX_LOOKBEHIND: usize = 2;

/// Returns the diagnostic for `error`, if its cause is the syntax of another language.
pub(super) fn diagnose(error: SyntaxError, symbols: &Symbols) -> Option<Diagnostic> {
    if let Some((construct, index)) = cpp_constructs::find(error, symbols) {
        let message = format!("HLSL has no {}", construct.name);
        return Some(report(error, index, &message, construct.advice));
    }
    foreign_keyword(error, symbols).or_else(|| arrow_operator(error))
}

/// Looks for a foreign keyword at the start of the statement, or just before the error.
fn foreign_keyword(error: SyntaxError, symbols: &Symbols) -> Option<Diagnostic> {
    use TokenKind::*;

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
            Ident | Modifier | Colon | OpenParen | OpenBrace | Struct | Class | Bool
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
        "constexpr" | "consteval" | "constinit" => "write `static const`",
        "decltype" => "write `__decltype`",
        "static_assert" => "write `_Static_assert`",
        "requires" => "rule the template out with `enable_if`",
        "alignas" => "pad the struct, or write `[[vk::offset(…)]]`",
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

/// Looks for `->` where the parser stopped. The lexer has no such token, and gives `-` and `>`.
fn arrow_operator(error: SyntaxError) -> Option<Diagnostic> {
    let SyntaxError { outline, at, .. } = error;
    if outline.kind(at) != TokenKind::GREATER
        || outline.kind_before(at) != TokenKind::Sign(BinaryOp::Sub)
    {
        return None;
    }
    Some(report(error, at - 1, "HLSL has no `->`", "write `.`"))
}

/// Makes a diagnostic that points at the token at `index`.
fn report(error: SyntaxError, index: usize, message: &str, advice: &str) -> Diagnostic {
    let span = error.outline.tokens[index].span;
    Diagnostic::error(Code::ForeignSyntax, span, message).help(advice)
}
