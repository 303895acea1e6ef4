//! Decides which diagnostics may be consequences of a syntax error or of a missing include.
//!
//! After a repair, the tree is only a guess at what the author meant. If `float x = * 2;` is
//! skipped, each later use of `x` is an "unknown name", and reporting those would bury the real
//! mistake. So each repair records its *damage*, and a later diagnostic is hidden if:
//!
//! - it points into a repaired statement;
//! - its text has a name that appears in a repaired statement;
//! - it says that something is not declared, and comes after a missing include or after a repair
//!   that may have lost declarations; or
//! - it comes after a directive that the preprocessor could not obey.

use std::ops::{Range, RangeInclusive};

use super::SyntaxError;
use super::edit::{Fragment, TokenEdit};
use crate::base::{Code, Diagnostic, DiagnosticKind, SourceMap, Span, Symbol, Symbols};
use crate::syntax::Preprocessed;
use crate::syntax::classifier::NameMeaning;
use crate::syntax::token::{Token, TokenKind};

/// A key from [`SourceMap::order`], which sorts positions in the order in which the preprocessor
/// read them, across includes and macros.
type ReadingOrder = Vec<u32>;

/// The parts of the source that syntax errors have made doubtful.
#[derive(Default)]
pub struct SyntaxDamage {
    /// The extent of each repaired statement.
    statements: Vec<RangeInclusive<ReadingOrder>>,
    /// The names in those statements, other than types. Their declarations may have been lost or
    /// changed.
    names: Vec<Symbol>,
    /// The first directive that could not be obeyed. After it, even syntax errors are hidden.
    failed_directive: Option<ReadingOrder>,
    /// The first `#include` whose file was not found.
    missing_include: Option<ReadingOrder>,
    /// The first repair of a brace. It may have moved any declaration into another scope.
    first_brace_repair: Option<ReadingOrder>,
    /// The types that are named in repaired statements outside functions, which may declare them.
    types: Vec<Symbol>,
}

impl SyntaxDamage {
    /// Returns the damage that the preprocessor's errors have left in `file`.
    pub(in crate::syntax) fn new(file: &Preprocessed, sources: &SourceMap) -> SyntaxDamage {
        let order = |span| sources.order(span);
        SyntaxDamage {
            failed_directive: file.first_failed_directive.map(order),
            missing_include: file.first_missing_include.map(order),
            ..SyntaxDamage::default()
        }
    }

    /// Whether an error of the preprocessor may have caused `error`, which is reported at `span`.
    pub(super) fn explains_syntax_error(
        &self,
        error: SyntaxError,
        span: Span,
        symbols: &Symbols,
    ) -> bool {
        let position = error.sources.order(span);
        follows(&position, &self.failed_directive)
            || follows(&position, &self.missing_include) && may_need_header(error, symbols)
    }

    /// Records the damage that is left when `edit` repairs `error`.
    pub(super) fn record(&mut self, error: SyntaxError, edit: &TokenEdit) {
        if !restores_what_was_meant(error, edit) {
            self.record_unreported(error, edit);
        }
    }

    /// Records the damage of an `error` that has another cause, so that no `edit` is surely right.
    pub(super) fn record_unreported(&mut self, error: SyntaxError, edit: &TokenEdit) {
        let outline = error.outline;
        let range = damaged_tokens(error, edit);
        let tokens = &outline.tokens[range.clone()];
        let (Some(first), Some(last)) = (tokens.first(), tokens.last()) else {
            return;
        };

        // A token that is inserted before the statement gets its position from the end of the
        // previous token, so the damage starts there.
        let first_span = if edit.index() == range.start && range.start > 0 {
            let previous_end = outline.tokens[range.start - 1].span.end;
            Span::new(previous_end, previous_end)
        } else {
            first.span
        };
        let start = error.sources.order(first_span);
        let end = error.sources.order(last.span);

        if outline.unclosed_braces != 0 && self.first_brace_repair.is_none() {
            self.first_brace_repair = Some(start.clone());
        }
        self.statements.push(start..=end);

        let is_in_function = outline.is_in_function(range.start);
        for token in tokens.iter().filter(|token| token.kind == TokenKind::Ident) {
            if !error.names.meanings[token.symbol].contains(NameMeaning::TYPE) {
                self.names.push(token.symbol);
            } else if !is_in_function {
                self.types.push(token.symbol);
            }
        }
    }

    /// Whether a syntax error may be the cause of `diagnostic`, which should then be hidden.
    pub fn explains(
        &self,
        diagnostic: &Diagnostic,
        sources: &SourceMap,
        symbols: &Symbols,
    ) -> bool {
        let span = diagnostic.primary.span;
        // A diagnostic that has no position counts as coming after everything.
        let position = match span {
            Span::NONE => vec![u32::MAX],
            _ => sources.order(span),
        };
        if follows(&position, &self.failed_directive) {
            return true;
        }

        let text = sources.text(span);
        // The error for an incomplete type points at the variable, and only names the type.
        let is_incomplete_type = diagnostic.kind == DiagnosticKind::Error(Code::IncompleteType);
        let subject = if is_incomplete_type {
            &diagnostic.message
        } else {
            text
        };
        let may_lack_declarations = follows(&position, &self.missing_include)
            || follows(&position, &self.first_brace_repair)
            || mentions_any(subject, &self.types, symbols);
        if may_lack_declarations && says_undeclared(diagnostic) {
            return true;
        }

        let mut labels = diagnostic.secondary.iter();
        self.is_in_repaired_statement(&position)
            || labels.any(|label| self.is_in_repaired_statement(&sources.order(label.span)))
            || mentions_any(text, &self.names, symbols)
    }

    fn is_in_repaired_statement(&self, position: &ReadingOrder) -> bool {
        self.statements
            .iter()
            .any(|statement| statement.contains(position))
    }
}

/// Whether there is a `start`, and `position` is not before it.
fn follows(position: &ReadingOrder, start: &Option<ReadingOrder>) -> bool {
    start.as_ref().is_some_and(|start| position >= start)
}

/// Whether one of the words in `text` is among `names`.
fn mentions_any(text: &str, names: &[Symbol], symbols: &Symbols) -> bool {
    let mut words = text.split(|character: char| !character.is_alphanumeric() && character != '_');
    words.any(|word| names.iter().any(|&name| &symbols[name] == word))
}

/// Whether one more declaration could cure `diagnostic`.
fn says_undeclared(diagnostic: &Diagnostic) -> bool {
    match diagnostic.kind {
        DiagnosticKind::Error(
            Code::UnknownName | Code::NotAType | Code::NotAValue | Code::IncompleteType,
        ) => true,
        // A declared function, which the error points at, may have more overloads.
        DiagnosticKind::Error(Code::NoMatchingCall) => !diagnostic.secondary.is_empty(),
        _ => false,
    }
}

/// Whether the statement with `error` might parse if a header had defined more macros. That is
/// taken to be so outside functions, and where the statement has a name in capitals.
fn may_need_header(error: SyntaxError, symbols: &Symbols) -> bool {
    let outline = error.outline;
    let looks_like_macro = |token: &Token| {
        let name = &symbols[token.symbol];
        token.kind == TokenKind::Ident && name.len() > 1 && !name.contains(char::is_lowercase)
    };
    let statement = &outline.tokens[outline.statement(error.at)];
    !outline.is_in_function(error.at) || statement.iter().any(looks_like_macro)
}

/// Whether `edit` is so surely right that it leaves no damage. That holds for a `;` at the end of a
/// line, a corrected keyword, and a keyword that is taken as a name.
fn restores_what_was_meant(error: SyntaxError, edit: &TokenEdit) -> bool {
    match *edit {
        TokenEdit::Insert(index, Fragment::SEMICOLON) => error.outline.follows_line_end(index),
        TokenEdit::Replace(_, Fragment::Keyword(_)) | TokenEdit::UseKeywordAsName(_) => true,
        _ => false,
    }
}

/// Returns the indices of the doubtful tokens. They are all of a statement that is skipped, and
/// otherwise the statement up to the first `;`, `{` or `}` after the edit.
fn damaged_tokens(error: SyntaxError, edit: &TokenEdit) -> Range<usize> {
    let outline = error.outline;
    let statement = outline.statement(edit.index().min(error.at));
    let end = match edit {
        TokenEdit::SkipStatement { .. } => statement.end,
        _ => outline.next_boundary(edit.index()) + 1,
    };
    statement.start..end.min(outline.tokens.len())
}
