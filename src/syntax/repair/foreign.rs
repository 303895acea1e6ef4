//! Habits from C++ and GLSL that do not parse as HLSL, and what to write instead.

use super::Fault;
use crate::base::{Code, Diagnostic, Symbols};
use crate::syntax::ast::BinaryOp;
use crate::syntax::names::Meaning;
use crate::syntax::token::Kind;

fn advice(word: &str) -> Option<&'static str> {
    Some(match word {
        "public" | "private" | "protected" | "friend" => {
            "remove it: every member and base is public"
        }
        "virtual" | "override" | "explicit" | "mutable" | "noexcept" | "signed" => "remove it",
        "constexpr" => "write `static const`",
        "short" | "long" => "write `int16_t`, `int` or `int64_t`",
        "union" => "reinterpret bits with `asuint` and `asfloat`",
        "try" | "catch" | "throw" | "new" | "delete" => "a shader has no exceptions and no heap",
        "layout" => {
            "write `: register(…)`, a semantic, or an attribute such as `[[vk::binding(0)]]`"
        }
        "highp" | "mediump" | "lowp" | "precision" => {
            "remove it, and write `min16float` where less precision will do"
        }
        "flat" => "write `nointerpolation`",
        _ => return None,
    })
}

/// The report for a habit in the faulty statement, if it shows one.
pub fn habit(fault: &Fault, symbols: &Symbols) -> Option<Diagnostic> {
    let Fault {
        outline, at, names, ..
    } = *fault;
    let tokens = outline.tokens;
    let report = |index: usize, message: String, help: &str| {
        Some(Diagnostic::error(Code::ForeignSyntax, tokens[index].span, message).help(help))
    };
    let start = outline.clause_start(at);
    for index in
        (start..tokens.len().min(at + 1)).filter(|&index| index == start || index + 2 >= at)
    {
        let word = tokens[index].spelling(symbols);
        // Any of these words may be a variable's name, but then an operator or a `;` follows it.
        let leads = matches!(
            outline.kind(index + 1),
            Kind::Ident | Kind::Modifier | Kind::Colon | Kind::OpenParen | Kind::OpenBrace
        );
        if let Some(advice) = advice(word).filter(|_| leads && tokens[index].kind == Kind::Ident) {
            return report(index, format!("HLSL has no `{word}`"), advice);
        }
    }
    let previous = tokens.get(at.wrapping_sub(1))?;
    let follows_type =
        previous.kind == Kind::Ident && names.meanings[previous.symbol].contains(Meaning::TYPE);
    match (previous.kind, outline.kind(at)) {
        (_, Kind::Binary(BinaryOp::BitAnd | BinaryOp::Mul)) if follows_type => report(
            at,
            "HLSL has no references and no pointers".into(),
            "a parameter that is written is `out` or `inout`",
        ),
        (Kind::Sign(BinaryOp::Sub), Kind::GREATER) => {
            report(at - 1, "HLSL has no `->`".into(), "write `.`")
        }
        _ => None,
    }
}
