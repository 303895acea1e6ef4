//! Analyses a file for an editor, which asks again after each keystroke.
//!
//! That differs from a batch of compiles in three ways:
//!
//! - Most keystrokes leave a syntax error. So the repair goes on from the preamble too, and reads
//!   the whole file again only if it would change one of the preamble's tokens.
//! - Where a compile would give up, the code before the error is still checked, for the queries.
//! - Each edit makes the checkpoints after it useless. So a checkpoint is forgotten, with its
//!   preamble, once no recent analysis has had it. Memory then stays level.

use std::collections::VecDeque;
use std::sync::Arc;

use bumpalo::Bump;
use rustc_hash::FxHashSet;

use super::{Analyses, Analysis, Ending, Findings, Input, Storage};
use crate::base::{Diagnostics, Fingerprint, SourceMap};
use crate::syntax::{self, Checkpoint};

/// How many of the latest analyses keep their checkpoints. The same number go by between two
/// sweeps.
const RECENT_ANALYSES: usize = 32;

/// The analyses that a workspace has made for an editor. Their preambles log names, so no compile
/// could use them.
#[derive(Default)]
pub struct EditorAnalyses {
    analyses: Analyses,
    /// The checkpoints of each analysis that has been made since the last sweep, or was recent
    /// then.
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
                findings.check_before_error(arena, input)?;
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
            let parsed = rest.ok_or(ReachesIntoPreamble)?;
            findings.damage = parsed.damage;
            match parsed.declarations {
                Some(declarations) => findings.check(declarations, Ending::Finish, arena, input),
                None => findings.check_before_error(arena, input)?,
            }
            Ok::<_, ReachesIntoPreamble>(findings)
        });
        analysis.ok()
    }
}

/// The repair of an error would change a token of the preamble.
struct ReachesIntoPreamble;

impl<'a> Findings<'a> {
    /// Checks what comes before the error at which the preprocessor or the parser has given up.
    /// That only fills the model. Nothing is reported of it, as in a compile.
    fn check_before_error(
        &mut self,
        arena: &'a Bump,
        input: &mut Input,
    ) -> Result<(), ReachesIntoPreamble> {
        let last_error = self.syntax_diagnostics.as_slice().last();
        let place = last_error.and_then(|error| SourceMap::token_indices(error.primary.span));
        let (truncated, kept) = input
            .file
            .truncated(place.map_or(usize::MAX, |tokens| tokens.start));
        if kept < self.token_count {
            return Err(ReachesIntoPreamble);
        }

        let rest = self.parser.parse_rest(
            &truncated,
            self.token_count,
            arena,
            input.symbols,
            input.sources,
            &mut Diagnostics::default(),
        );
        match rest.ok_or(ReachesIntoPreamble)?.declarations {
            Some(declarations) => self.check(declarations, Ending::Finish, arena, input),
            None => self.model = None,
        }
        self.check_diagnostics = Diagnostics::default();
        self.is_cut_short = true;
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::RECENT_ANALYSES;
    use crate::base::files::Memory;
    use crate::driver::stages::Snapshot;
    use crate::driver::{Caches, Request};

    #[test]
    fn edits_keep_the_preamble_of_their_header_and_do_not_pile_up() {
        let function = |number| format!("int f{number}(int x) {{ return x + 1; }}\n");
        let header: String = (0..60).map(function).collect();
        let header_tokens = crate::syntax::raw_tokens(&header).len();
        let rest: String = (60..120).map(function).collect();
        let job = Request::default().job().unwrap();
        let caches = Caches::default();

        let mut sizes = Vec::new();
        for edit in 0..12 * RECENT_ANALYSES {
            // Each text comes twice, which gives it a preamble of its own.
            let text = format!("{header}static int edited = {};\n{rest}", edit / 2);
            Snapshot::new(Path::new("a"), &job, &Memory(&[("a", &text)]), &caches);
            sizes.push(caches.lease().editor_analyses.size());
        }
        let (early, late) = sizes.split_at(4 * RECENT_ANALYSES);
        assert!(
            late.iter().max().unwrap() * 4 < early.iter().max().unwrap() * 5,
            "{sizes:?}"
        );

        let workspace = caches.lease();
        let mut preambles = workspace
            .editor_analyses
            .analyses
            .checkpoints
            .values()
            .flatten();
        assert!(preambles.any(|preamble| preamble.findings().token_count <= header_tokens));
    }
}
