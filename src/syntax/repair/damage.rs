//! Decides which of the checker's diagnostics may be consequences of a syntax error.
//!
//! After a repair, the tree is only a guess at what the author meant. If `float x = * 2;` is
//! skipped, each later use of `x` is an "unknown name", and reporting those would bury the real
//! mistake. So each repair records its *damage*, and a later diagnostic is hidden if:
//!
//! - it points into a repaired statement;
//! - its text has a name that appears in a repaired statement;
//! - it comes after a repair outside a function, since any later line may depend on that; or
//! - it comes after a directive that the preprocessor could not obey.

use std::ops::{Range, RangeInclusive};

use super::SyntaxError;
use super::edit::{Fragment, TokenEdit};
use crate::base::{Diagnostic, SourceMap, Span, Symbol, Symbols};
use crate::syntax::classifier::NameMeaning;
use crate::syntax::token::TokenKind;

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
    /// The first repair that any later line may depend on.
    first_far_reaching_repair: Option<ReadingOrder>,
}

impl SyntaxDamage {
    pub(super) fn new(failed_directive: Option<Span>, sources: &SourceMap) -> SyntaxDamage {
        SyntaxDamage {
            failed_directive: failed_directive.map(|span| sources.order(span)),
            ..SyntaxDamage::default()
        }
    }

    /// Whether `span` comes after a directive that could not be obeyed.
    pub(super) fn is_unreliable(&self, span: Span, sources: &SourceMap) -> bool {
        match &self.failed_directive {
            Some(directive) => sources.order(span) >= *directive,
            None => false,
        }
    }

    /// Records the damage that is left when `edit` repairs `error`.
    pub(super) fn record(&mut self, error: SyntaxError, edit: &TokenEdit) {
        if restores_what_was_meant(error, edit) {
            return;
        }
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

        let is_far_reaching = !outline.is_in_function(range.start) || outline.unclosed_braces != 0;
        if is_far_reaching && self.first_far_reaching_repair.is_none() {
            self.first_far_reaching_repair = Some(start.clone());
        }
        self.statements.push(start..=end);

        for token in tokens {
            if token.kind == TokenKind::Ident
                && !error.names.meanings[token.symbol].contains(NameMeaning::TYPE)
            {
                self.names.push(token.symbol);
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
        let position = sources.order(span);

        // A diagnostic that has no position counts as coming after everything.
        for start in [&self.failed_directive, &self.first_far_reaching_repair] {
            if let Some(start) = start
                && (position >= *start || span == Span::NONE)
            {
                return true;
            }
        }

        let mut labels = diagnostic.secondary.iter();
        self.is_in_repaired_statement(&position)
            || labels.any(|label| self.is_in_repaired_statement(&sources.order(label.span)))
            || self.mentions_doubtful_name(sources.text(span), symbols)
    }

    fn is_in_repaired_statement(&self, position: &ReadingOrder) -> bool {
        self.statements
            .iter()
            .any(|statement| statement.contains(position))
    }

    /// Whether one of the words in `text` appears in a repaired statement.
    fn mentions_doubtful_name(&self, text: &str, symbols: &Symbols) -> bool {
        let mut words =
            text.split(|character: char| !character.is_alphanumeric() && character != '_');
        words.any(|word| self.names.iter().any(|&name| &symbols[name] == word))
    }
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
