//! Analyses a file for an editor, which asks again after each keystroke.
//!
//! That differs from a batch of compiles in two ways:
//!
//! - Most keystrokes leave a syntax error. So the repair goes on from the preamble too, and reads
//!   the whole file again only if it would change one of the preamble's tokens.
//! - Each edit makes the checkpoints after it useless. So a checkpoint is forgotten, with its
//!   preamble, once no recent analysis has had it. Memory then stays level.

use std::collections::VecDeque;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::{Analyses, Analysis, Ending, Findings, Input, Storage};
use crate::base::{Diagnostics, Fingerprint};
use crate::syntax::{self, Checkpoint};

/// How many of the latest analyses keep their checkpoints. The same number go by between two
/// sweeps.
const RECENT_ANALYSES: usize = 32;

/// The analyses that a workspace has made for an editor. Their preambles log names, so no compile
/// could use them.
#[derive(Default)]
pub struct EditorAnalyses {
    analyses: Analyses,
    /// The checkpoints of each analysis that has been made since the last sweep, or was recent then.
    history: VecDeque<Vec<Checkpoint>>,
}

impl EditorAnalyses {
    /// Analyses a file, whatever errors it has, and leaves its tokens as they were.
    pub fn analyse(&mut self, input: &mut Input) -> Analysis {
        let context = Fingerprint::of(input.options);
        let spellings = &mut self.analyses.spellings;
        let checkpoints = syntax::checkpoints(input.file, context, input.symbols, spellings);

        // The last checkpoint is the end of the file, which may lie in a half-typed declaration.
        let inner = &checkpoints[..checkpoints.len() - 1];
        let preamble = self.analyses.preamble_for(inner, input);
        self.remember(checkpoints);

        if preamble.is_some()
            && let Some(analysis) = Analysis::of_rest(preamble, input)
        {
            return analysis;
        }
        Analysis::of_rest(None, input).expect("no repair reaches before the first token")
    }

    /// Adds an analysis to the history, and now and then forgets the checkpoints of the old ones.
    fn remember(&mut self, checkpoints: Vec<Checkpoint>) {
        self.history.push_back(checkpoints);
        if self.history.len() < 2 * RECENT_ANALYSES {
            return;
        }
        self.history.drain(..RECENT_ANALYSES);

        let recent = self.history.iter().flatten();
        let recent: FxHashSet<Fingerprint> = recent.map(|point| point.fingerprint).collect();
        let kept = &mut self.analyses.checkpoints;
        kept.retain(|fingerprint, _| recent.contains(fingerprint));

        let preambles = kept.values().flatten();
        self.analyses.preamble_bytes = preambles.map(|preamble| preamble.findings().size).sum();
    }

    /// About how much memory the analyses hold, in bytes.
    pub fn size(&self) -> usize {
        let checkpoint_count: usize = self.history.iter().map(Vec::len).sum();
        self.analyses.size() + checkpoint_count * size_of::<Checkpoint>()
    }
}

impl Analysis {
    /// Analyses all the tokens after `preamble`, and repairs their syntax errors. Returns `None` if
    /// a repair would change a token of the preamble.
    fn of_rest(preamble: Option<Arc<Analysis>>, input: &mut Input) -> Option<Analysis> {
        let analysis = Analysis::try_new(Storage::after(preamble), |storage| {
            let arena = &*storage.arena.borrow_mut();
            let mut findings = match &storage.parent {
                Some(preamble) => preamble.findings().resume(),
                None => Findings::at_start(input),
            };
            if input.file.has_fatal_error {
                findings.give_up();
                return Ok(findings);
            }

            let rest = findings.parser.parse_rest(
                input.file,
                findings.token_count,
                arena,
                input.symbols,
                input.sources,
                &mut findings.syntax_diagnostics,
            );
            let parsed = rest.ok_or(())?;
            findings.damage = parsed.damage;
            match parsed.declarations {
                Some(declarations) => findings.check(declarations, Ending::Finish, arena, input),
                None => findings.give_up(),
            }
            Ok::<_, ()>(findings)
        });
        analysis.ok()
    }
}

impl Findings<'_> {
    /// Drops what the preamble has found, so that the result is the same without a preamble.
    fn give_up(&mut self) {
        self.model = None;
        self.check_diagnostics = Diagnostics::default();
    }
}
