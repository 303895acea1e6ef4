//! Tries edits for a syntax error, to find the one that lets the parser go on.
//!
//! A *trial* copies the tokens from the start of the top-level declaration to a little after the
//! error, applies one edit, and classifies and parses the copy. The edit is judged by how far the
//! parser then gets, measured from the next *boundary*, which is the first `;`, `{` or `}` from the
//! error on:
//!
//! - If the parser gets well past the boundary, the edit is *confirmed*, and is taken at once.
//! - If it gets into the next statement and stops there, the edit is *plausible*, since that
//!   statement may have an error of its own. The first such edit is taken if none is confirmed.

use bumpalo::Bump;

use super::edit::{Fragment, TokenEdit};
use super::{SyntaxError, candidates};
use crate::base::{Symbols, limits};
use crate::syntax::classifier::ClassifierState;
use crate::syntax::parser;

/// How many tokens past the boundary must parse for an edit to be confirmed.
const TOKENS_TO_CONFIRM: usize = 12;

/// How many more tokens a trial is given, because the classifier looks ahead.
const LOOKAHEAD_MARGIN: usize = 24;

/// Runs trials, and keeps the total work within a limit.
#[derive(Default)]
pub struct TrialParser {
    /// How many tokens have been parsed again because of syntax errors.
    tokens_parsed: u64,
    /// The arena for the trees of trials, which are thrown away.
    arena: Bump,
}

/// How one edit fared.
struct TrialResult {
    /// The index, before the edit, of the token that stopped the parser. It is `None` if the parser
    /// got far enough to confirm the edit.
    stopped_at: Option<usize>,
    /// Whether the parser got past the first token of the edit itself.
    accepts_edit: bool,
}

impl TrialParser {
    pub fn count_parsed_tokens(&mut self, count: usize) {
        self.tokens_parsed += count as u64;
    }

    /// Whether the limit on work allows more tokens to be parsed.
    pub fn has_budget(&self) -> bool {
        limits::REPAIR_WORK.allows(self.tokens_parsed)
    }

    /// Returns the first candidate edit that is confirmed, or else the first that is plausible.
    pub(super) fn best_edit(
        &mut self,
        error: SyntaxError,
        symbols: &mut Symbols,
    ) -> Option<TokenEdit> {
        let mut first_plausible = None;
        for edit in candidates::candidates(error, symbols) {
            if !self.has_budget() {
                break;
            }
            let Some(stopped_at) = self.try_edit(error, &edit, symbols).stopped_at else {
                return Some(edit);
            };
            if first_plausible.is_none() && is_plausible(error, &edit, stopped_at) {
                first_plausible = Some(edit);
            }
        }
        first_plausible
    }

    /// Returns something that the parser would have accepted where it stopped, for the message
    /// "expected …, found …".
    pub(super) fn expected_at_error(
        &mut self,
        error: SyntaxError,
        symbols: &mut Symbols,
    ) -> Option<Fragment> {
        let fragments = [Fragment::Expression, Fragment::SEMICOLON, Fragment::Name];
        fragments.into_iter().find(|&fragment| {
            let edit = TokenEdit::Insert(error.at, fragment);
            self.try_edit(error, &edit, symbols).accepts_edit
        })
    }

    /// Parses the tokens round the error with `edit` applied.
    fn try_edit(
        &mut self,
        error: SyntaxError,
        edit: &TokenEdit,
        symbols: &mut Symbols,
    ) -> TrialResult {
        let outline = error.outline;
        let confirmed_at = outline.next_boundary(error.at) + TOKENS_TO_CONFIRM;
        let before_edit = edit.index().min(error.at).saturating_sub(1);
        let start = outline.top_level_start(before_edit);
        let end = outline.tokens.len().min(confirmed_at + LOOKAHEAD_MARGIN);

        let mut tokens = edit.apply(outline.tokens, start..end, symbols);
        self.count_parsed_tokens(tokens.len());
        self.arena.reset();

        // `stop` is the index in the copy of the token that stopped the parser. If the classifier
        // meets a limit, the edit counts as failing at once. Pragmas do not affect what parses.
        let pragmas = [];
        let stop = if ClassifierState::new(error.names.clone())
            .classify(&mut tokens, 0, symbols)
            .is_err()
        {
            0
        } else if let Err(unexpected) = parser::parse(&tokens, 0, &pragmas, &self.arena, symbols) {
            unexpected.index
        } else {
            return TrialResult {
                stopped_at: None,
                accepts_edit: true,
            };
        };

        // The edit may have changed the number of tokens. Counting back from the end gives the
        // index that the token had before the edit.
        let original_index = end.saturating_sub(tokens.len() - stop);
        let is_confirmed = original_index >= confirmed_at;
        TrialResult {
            stopped_at: if is_confirmed {
                None
            } else {
                Some(original_index)
            },
            accepts_edit: start + stop > edit.index(),
        }
    }
}

/// Whether `edit` got the parser into another statement, given that it then stopped at the token
/// `stopped_at`.
fn is_plausible(error: SyntaxError, edit: &TokenEdit, stopped_at: usize) -> bool {
    let outline = error.outline;

    // A `;` that is added at the end of a line makes a boundary of its own.
    let adds_semicolon = *edit == TokenEdit::Insert(error.at, Fragment::SEMICOLON);
    if adds_semicolon && outline.follows_line_end(error.at) && stopped_at > error.at + 1 {
        return true;
    }

    let mut boundary = outline.next_boundary(error.at);
    let removes_boundary = edit.index() == boundary && !matches!(edit, TokenEdit::Insert(..));
    if removes_boundary {
        boundary = outline.next_boundary(boundary + 1);
    }
    // The parser must have taken at least one token of the statement after the boundary.
    stopped_at > boundary + 1
}
