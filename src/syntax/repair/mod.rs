//! Diagnoses a syntax error, and recovers from it, by finding a small edit that makes it go away.
//!
//! An LR parser knows only the token at which it stopped, and the mistake is often before that:
//!
//! ```text
//! float a = f(1, 2
//! float b = 3;         the parser stops at this `float`, but what is missing is `);`
//! ```
//!
//! The edit that lets the parser go on is the diagnosis: an inserted `);` is a missing `);`. The
//! grammar needs no error rules, so correct shaders pay nothing for this. For each error:
//!
//! 1. List the edits that might help, likeliest first (`candidates.rs`, `braces.rs`).
//! 2. Parse the tokens near the error with each edit in turn, and take the first that works
//!    (`trials.rs`). If none does, or the statement is C++ or GLSL (`foreign_syntax.rs`,
//!    `rare_syntax.rs`), the edit is to skip the whole statement.
//! 3. Put the edit into words, as a diagnostic (`report.rs`).
//! 4. Note which part of the source is now doubtful, so that the checker's errors about it can be
//!    hidden (`damage.rs`).
//! 5. Apply the edit (`edit.rs`). The caller then parses the whole file again.

mod braces;
mod candidates;
mod cpp_constructs;
mod damage;
mod edit;
mod foreign_syntax;
mod outline;
mod rare_syntax;
mod report;
mod trials;

pub use self::damage::SyntaxDamage;
use self::edit::TokenEdit;
use self::outline::TokenOutline;
use self::trials::TrialParser;
use super::classifier::NameTable;
use super::parser::UnexpectedToken;
use super::token::{Token, TokenKind};
use crate::base::{Diagnostic, Diagnostics, SourceMap, Symbols, limits};

/// Repairs the syntax errors of one file, one after another.
pub struct Repairer<'s> {
    sources: &'s SourceMap,
    /// The parts of the source that the errors so far have made doubtful.
    pub damage: SyntaxDamage,
    trials: TrialParser,
    /// How many errors have been repaired.
    repairs: u64,
    /// The index of the earliest token that a repair has changed, or `usize::MAX` before the first.
    pub first_edited_token: usize,
}

/// What the caller should do after a repair.
pub enum AfterRepair {
    ParseAgain,
    /// Parsing again would not help, or a limit has been reached.
    Stop,
}

/// One syntax error, with all that is known about the tokens round it.
#[derive(Clone, Copy)]
struct SyntaxError<'e> {
    /// The tokens, as the classifier labelled them.
    outline: &'e TokenOutline<'e>,
    /// The index of the token at which the parser stopped. If the file ended too early, this is the
    /// number of tokens.
    at: usize,
    /// What each name meant when the classifier had finished.
    names: &'e NameTable,
    sources: &'e SourceMap,
}

impl<'s> Repairer<'s> {
    /// `damage` is what the preprocessor's errors have left. The syntax errors that those may have
    /// caused are repaired, but not reported.
    pub fn new(sources: &'s SourceMap, damage: SyntaxDamage) -> Self {
        Repairer {
            sources,
            damage,
            trials: TrialParser::default(),
            repairs: 0,
            first_edited_token: usize::MAX,
        }
    }

    /// Reports the error that stopped the parser, and edits `tokens` to remove it. The classifier's
    /// labels are removed too, so the tokens must be classified again.
    #[cold]
    pub fn repair(
        &mut self,
        tokens: &mut Vec<Token>,
        unexpected: UnexpectedToken,
        names: &NameTable,
        symbols: &mut Symbols,
        diagnostics: &mut Diagnostics,
    ) -> AfterRepair {
        let at = remove_dropped_tokens(tokens, unexpected.index);
        let outline = TokenOutline::new(tokens);
        let error = SyntaxError {
            outline: &outline,
            at,
            names,
            sources: self.sources,
        };

        let (edit, diagnostic) = self.diagnose(error, symbols);
        let follows_reported_error = statement_has_reported_error(error, &edit);
        let span = diagnostic.primary.span;
        if self.damage.explains_syntax_error(error, span, symbols) {
            self.damage.record_unreported(error, &edit);
        } else {
            self.damage.record(error, &edit);
            if !follows_reported_error {
                diagnostics.push(diagnostic);
            }
        }

        let mut can_go_on = true;
        if let TokenEdit::SkipStatement { statement, .. } = &edit {
            // A skipped statement is replaced with two tokens, `Invalid` and `;`. To skip those
            // again would change nothing.
            let was_skipped_before = follows_reported_error && statement.len() <= 2;
            // Where the braces do not balance, no statement's end can be trusted.
            let braces_balance = outline.unclosed_braces == 0;
            can_go_on = !statement.is_empty() && !was_skipped_before && braces_balance;
        }

        *tokens = edit.apply(tokens, 0..tokens.len(), symbols);
        self.first_edited_token = self.first_edited_token.min(edit.index());
        self.repairs += 1;
        self.trials.count_parsed_tokens(tokens.len());
        if can_go_on && limits::SYNTAX_ERRORS.allows(self.repairs) && self.trials.has_budget() {
            AfterRepair::ParseAgain
        } else {
            AfterRepair::Stop
        }
    }

    /// Chooses the edit for `error`, and the diagnostic that explains it.
    fn diagnose(&mut self, error: SyntaxError, symbols: &mut Symbols) -> (TokenEdit, Diagnostic) {
        let named =
            foreign_syntax::diagnose(error, symbols).or_else(|| rare_syntax::diagnose(error));
        if let Some(diagnostic) = named {
            return (self.skip_statement(error, symbols), diagnostic);
        }
        let edit = match self.trials.best_edit(error, symbols) {
            Some(edit) => edit,
            None => self.skip_statement(error, symbols),
        };
        let diagnostic = report::describe(error, &edit, symbols);
        (edit, diagnostic)
    }

    /// Makes the edit of last resort, which removes the statement that holds the error.
    fn skip_statement(&mut self, error: SyntaxError, symbols: &mut Symbols) -> TokenEdit {
        TokenEdit::SkipStatement {
            statement: error.outline.statement(error.at),
            expected: self.trials.expected_at_error(error, symbols),
        }
    }
}

/// Removes the tokens that the classifier has dropped, so that neighbours in the list are those
/// that the parser saw. Returns the new position of `index`.
fn remove_dropped_tokens(tokens: &mut Vec<Token>, index: usize) -> usize {
    let is_kept = |token: &Token| token.kind != TokenKind::Dropped;
    let new_index = tokens[..index]
        .iter()
        .filter(|token| is_kept(token))
        .count();
    tokens.retain(is_kept);
    new_index
}

/// Whether the edited statement holds an `Invalid` token up to the error. If so, an error has been
/// reported in this statement already, and the new one is probably its consequence.
fn statement_has_reported_error(error: SyntaxError, edit: &TokenEdit) -> bool {
    let tokens = error.outline.tokens;
    let start = error.outline.statement(edit.index().min(error.at)).start;
    let end = tokens.len().min(error.at + 1);
    tokens[start..end]
        .iter()
        .any(|token| token.kind == TokenKind::Invalid)
}
