//! Recognizes the syntax errors that come from corners of C++ which DXC takes and hlslc does not.
//!
//! The source is not wrong, so the error names the feature and says what to write in its place.

use super::SyntaxError;
use crate::base::Diagnostic;
use crate::syntax::token::TokenKind::{
    CloseParen, Comma, Ident, OpenBrace, OpenParen, Semicolon, Typedef,
};

/// Returns the diagnostic for `error`, if its cause is such a feature.
pub(super) fn diagnose(error: SyntaxError) -> Option<Diagnostic> {
    let SyntaxError { outline, at, .. } = error;
    let (feature, advice) = match (outline.kind_before(at), outline.kind(at)) {
        (OpenParen, OpenBrace) if opens_statements(error) => (
            "statement expressions",
            "move the statements into a function, or before this statement",
        ),
        (Ident, OpenParen) if outline.kind(outline.clause_start(at)) == Typedef => (
            "a `typedef` of a function's type",
            "write out each function's declaration",
        ),
        (CloseParen, Comma) if follows_prototype(error) => (
            "a function in a list of declarations",
            "give each function a declaration of its own",
        ),
        _ => return None,
    };
    Some(Diagnostic::unsupported(outline.tokens[at].span, feature).help(advice))
}

/// Whether the `({` at the error opens an expression. After a name it is more likely a list that is
/// passed to a function, as in `f({1, 2})`.
fn opens_statements(error: SyntaxError) -> bool {
    let outline = error.outline;
    let first_boundary = outline.next_boundary(error.at + 1);
    outline.kind_before(error.at - 1) != Ident && outline.kind(first_boundary) == Semicolon
}

/// Whether the `)` before the error ends the parameters in `T name(…)`, and a name follows.
fn follows_prototype(error: SyntaxError) -> bool {
    let outline = error.outline;
    let Some(open) = outline.innermost_open_bracket(error.at - 1) else {
        return false;
    };
    outline.kind_before(open) == Ident
        && outline.kind_before(open - 1) == Ident
        && outline.kind(error.at + 1) == Ident
}
