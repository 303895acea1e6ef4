//! Recognizes the constructs of C++ that HLSL lacks and that have no keyword of their own, such as
//! lambdas and constructors, by the tokens round a syntax error.

use super::SyntaxError;
use crate::base::Symbols;
use crate::syntax::ast::BinaryOp;
use crate::syntax::classifier::NameMeaning;
use crate::syntax::token::TokenKind;

/// A construct of C++ that HLSL lacks.
pub(super) struct CppConstruct {
    /// The plural noun that follows "HLSL has no".
    pub name: &'static str,
    /// What to write in its place.
    pub advice: &'static str,
    /// Returns the index of the token that shows the construct, if it has caused the error.
    find: fn(SyntaxError, &Symbols) -> Option<usize>,
}

const fn row(
    name: &'static str,
    advice: &'static str,
    find: fn(SyntaxError, &Symbols) -> Option<usize>,
) -> CppConstruct {
    CppConstruct { name, advice, find }
}

/// Each construct's name, the advice, and the function that recognizes it.
#[rustfmt::skip]
const CONSTRUCTS: &[CppConstruct] = &[
    row("variadic templates and no variadic functions", "write an overload for each number of arguments", ellipsis),
    row("references and no pointers", "a parameter that is written is `out` or `inout`", reference_or_pointer),
    row("constructors", "write a `static` method that returns the struct", constructor),
    row("destructors", "write a method, and call it", destructor),
    row("conversion operators", "write a method, and call it", conversion_operator),
    row("lambdas", "write a struct with an `operator()`", lambda),
    row("trailing return types", "write the type before the function's name", trailing_return_type),
    row("deleted or defaulted functions", "remove the declaration", deleted_function),
    row("range-based `for`", "loop over the indices", range_based_for),
    row("`final`", "remove it", final_struct),
    row("initialization with braces alone", "write `= { … }`, or a constructor such as `float2(1, 2)`", brace_initialization),
    row("namespace aliases", "write `namespace A { using namespace B; }`", namespace_alias),
    row("nested namespace definitions", "write `namespace A { namespace B { … } }`", nested_namespace),
    row("inline namespaces", "follow the namespace with `using namespace`", inline_namespace),
    row("`extern template`", "remove the declaration", extern_template),
];

/// Returns the construct that has caused `error`, with the index of the token that shows it.
pub(super) fn find(
    error: SyntaxError,
    symbols: &Symbols,
) -> Option<(&'static CppConstruct, usize)> {
    CONSTRUCTS
        .iter()
        .find_map(|construct| Some((construct, (construct.find)(error, symbols)?)))
}

/// Returns the index at which the parser stopped, if `pattern` has the kinds of the tokens from
/// `before` tokens earlier on.
fn stopped_in(error: SyntaxError, before: usize, pattern: &[TokenKind]) -> Option<usize> {
    let start = error.at.checked_sub(before)?;
    let kinds = (start..start + pattern.len()).map(|index| error.outline.kind(index));
    if !kinds.eq(pattern.iter().copied()) {
        return None;
    }
    Some(error.at)
}

/// Whether the token at `index` is the identifier `word`.
fn is_word(error: SyntaxError, index: usize, word: &str, symbols: &Symbols) -> bool {
    error.outline.kind(index) == TokenKind::Ident
        && error.outline.tokens[index].spelling(symbols) == word
}

/// Whether the token at `index` may be the last of a type.
fn ends_type(error: SyntaxError, index: usize) -> bool {
    match error.outline.kind(index) {
        TokenKind::Ident => {
            let name = error.outline.tokens[index].symbol;
            error.names.meanings[name].contains(NameMeaning::TYPE)
        }
        kind => matches!(kind, TokenKind::CloseAngle | TokenKind::CloseTwoAngles),
    }
}

/// Recognizes `class... T` and `f(...)`.
fn ellipsis(error: SyntaxError, _: &Symbols) -> Option<usize> {
    stopped_in(error, 0, &[TokenKind::Ellipsis])
}

/// Recognizes `T &x`, `T *x` and `Trait<T &>`.
fn reference_or_pointer(error: SyntaxError, _: &Symbols) -> Option<usize> {
    use TokenKind::*;

    let SyntaxError { outline, at, .. } = error;
    let previous = at.checked_sub(1)?;
    let is_declarator = |index| {
        matches!(
            outline.kind(index),
            Binary(BinaryOp::BitAnd | BinaryOp::And | BinaryOp::Mul)
        )
    };

    // A template's parameter is no longer known to be a type, but it starts a declaration.
    let is_first_name = outline.kind(previous) == Ident
        && !outline.is_in_function(at)
        && !matches!(outline.kind_before(previous), Ident | Equals)
        && matches!(outline.kind(at + 1), Ident | Operator | Comma | CloseParen);
    let follows_type = ends_type(error, previous) || outline.kind(previous) == Modifier;
    if is_declarator(at) && (follows_type || is_first_name) {
        return Some(at);
    }
    if is_declarator(previous) && matches!(outline.kind(at), CloseAngle | CloseTwoAngles) {
        return Some(previous);
    }
    None
}

/// Recognizes `S(` among the members of `S`, and `S::S(`.
fn constructor(error: SyntaxError, _: &Symbols) -> Option<usize> {
    use TokenKind::*;

    let outline = error.outline;
    let name = stopped_in(error, 1, &[Ident, OpenParen])? - 1;
    let owner = if outline.kind_before(name) == DoubleColon {
        name.checked_sub(2)?
    } else {
        let brace = outline.open_braces(name).next()?;
        let mut head = outline.clause_start(brace)..brace;
        head.rfind(|&index| matches!(outline.kind(index), Struct | Class))? + 1
    };
    if outline.tokens[owner].symbol != outline.tokens[name].symbol {
        return None;
    }
    Some(name)
}

/// Recognizes `~S(`.
fn destructor(error: SyntaxError, _: &Symbols) -> Option<usize> {
    use TokenKind::*;

    if error.outline.is_in_function(error.at) {
        return None;
    }
    stopped_in(error, 0, &[Complement, Ident, OpenParen])
}

/// Recognizes `template <class T> operator T(`. The grammar knows the form that is no template.
fn conversion_operator(error: SyntaxError, _: &Symbols) -> Option<usize> {
    use TokenKind::*;
    stopped_in(error, 1, &[CloseAngle, Operator, Ident])
}

/// Recognizes `[captures](` and `[captures] {` where an operand should be.
fn lambda(error: SyntaxError, _: &Symbols) -> Option<usize> {
    use TokenKind::*;

    let outline = error.outline;
    let open = stopped_in(error, 0, &[OpenBracket])?;
    let close =
        (open..outline.next_boundary(open)).find(|&index| outline.kind(index) == CloseBracket)?;
    if !matches!(
        outline.kind_before(open),
        Equals | OpenParen | Comma | Return
    ) || !matches!(outline.kind(close + 1), OpenParen | OpenBrace)
    {
        return None;
    }
    Some(open)
}

/// Recognizes `) ->`. The lexer has no `->`, so it arrives as `-` and `>`.
fn trailing_return_type(error: SyntaxError, _: &Symbols) -> Option<usize> {
    use TokenKind::*;
    stopped_in(
        error,
        1,
        &[CloseParen, Sign(BinaryOp::Sub), TokenKind::GREATER],
    )
}

/// Recognizes `) = delete` and `) = default`.
fn deleted_function(error: SyntaxError, symbols: &Symbols) -> Option<usize> {
    let word = stopped_in(error, 0, &[TokenKind::Equals])? + 1;
    if error.outline.kind(word) != TokenKind::Default && !is_word(error, word, "delete", symbols) {
        return None;
    }
    Some(word)
}

/// Recognizes `for (T x : items)`, in which the parser takes `: items` for a semantic.
fn range_based_for(error: SyntaxError, _: &Symbols) -> Option<usize> {
    use TokenKind::*;

    let outline = error.outline;
    let close = stopped_in(error, 0, &[CloseParen])?;
    let open = outline.innermost_open_bracket(close)?;
    if outline.kind_before(open) != For || outline.clause_start(close) > open {
        return None;
    }
    (open..close).find(|&index| outline.kind(index) == Colon)
}

/// Returns the name before the innermost open `{`. The parser takes `T name {` for a variable with
/// a block of the effects framework, and stops inside that.
fn name_before_open_brace(error: SyntaxError) -> Option<usize> {
    let name = error.outline.open_braces(error.at).next()?.checked_sub(1)?;
    if error.outline.kind(name) != TokenKind::Ident || !ends_type(error, name.checked_sub(1)?) {
        return None;
    }
    Some(name)
}

/// Recognizes `struct S final {`.
fn final_struct(error: SyntaxError, symbols: &Symbols) -> Option<usize> {
    name_before_open_brace(error).filter(|&name| is_word(error, name, "final", symbols))
}

/// Recognizes `T x{1}` and `T{1}`.
fn brace_initialization(error: SyntaxError, _: &Symbols) -> Option<usize> {
    use TokenKind::*;

    let SyntaxError { outline, at, .. } = error;
    if outline.kind(at) == OpenBrace
        && ends_type(error, at.checked_sub(1)?)
        && outline.is_in_function(at)
    {
        return Some(at);
    }
    // A block of statements would have a `;` before its end.
    let brace = name_before_open_brace(error)? + 1;
    if outline.kind(outline.next_boundary(brace + 1)) != CloseBrace {
        return None;
    }
    Some(brace)
}

/// Recognizes `namespace A =`.
fn namespace_alias(error: SyntaxError, _: &Symbols) -> Option<usize> {
    use TokenKind::*;
    stopped_in(error, 2, &[Namespace, Ident, Equals])
}

/// Recognizes `namespace A::`.
fn nested_namespace(error: SyntaxError, _: &Symbols) -> Option<usize> {
    use TokenKind::*;
    stopped_in(error, 2, &[Namespace, Ident, DoubleColon])
}

/// Recognizes `inline namespace`.
fn inline_namespace(error: SyntaxError, symbols: &Symbols) -> Option<usize> {
    modifier_before(error, TokenKind::Namespace, "inline", symbols)
}

/// Recognizes `extern template`.
fn extern_template(error: SyntaxError, symbols: &Symbols) -> Option<usize> {
    modifier_before(error, TokenKind::Template, "extern", symbols)
}

/// Returns the index of `modifier`, if it stands before the `keyword` at which the parser stopped.
fn modifier_before(
    error: SyntaxError,
    keyword: TokenKind,
    modifier: &str,
    symbols: &Symbols,
) -> Option<usize> {
    let index = stopped_in(error, 1, &[TokenKind::Modifier, keyword])? - 1;
    if error.outline.tokens[index].spelling(symbols) != modifier {
        return None;
    }
    Some(index)
}
