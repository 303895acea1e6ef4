//! Parses and checks a file's tokens, and does as little of that again as it can.
//!
//! Most of an engine's shader is the headers that all its shaders begin with. The checker reads
//! declarations in order, so its state after them is the same each time. That state is kept as a
//! *preamble*, which is clangd's word, and later files go on from a copy of it.
//!
//! A preamble costs memory and a copy, so one is made only where sharing has been seen. Every file
//! leaves the fingerprints of its checkpoints behind, and a new file does this:
//!
//! ```text
//! checkpoints:  A       B       C       D       E      end
//!                       ^ the last with a preamble: go on from it
//!                                       ^ the last that another file had: make a preamble here
//! ```
//!
//! The last few finished analyses are kept as well. They serve the other entry points of a file,
//! and the permutations whose tokens are equal, with no copy at all.
//!
//! A file with a syntax error is read again from its start, since a repair may change any token.
//! `editor` has a policy of its own for that, and for how long a preamble is kept.

mod editor;

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;

use bumpalo::Bump;
use rustc_hash::FxHashMap;
use self_cell::{MutBorrow, self_cell};

pub use self::editor::EditorAnalyses;
use crate::base::{Diagnostics, Fingerprint, SourceMap, Symbols};
use crate::sema::{self, CheckOptions, Model};
use crate::syntax::{self, Checkpoint, PartParser, SpellingHashes, SyntaxDamage};

/// How many finished analyses are kept.
const MOST_FINISHED: usize = 4;

/// A new preamble must cover at least one token more than its parent for each of these many that
/// the parent covers. To check fewer costs less than to copy the parent.
const TOKENS_PER_NEW_TOKEN: usize = 16;

/// The longest chain of preambles. Dropping one recurses through those before it.
const MOST_ANCESTORS: usize = 24;

/// How much memory an analysis takes for each symbol of its workspace, in the tables that symbols
/// index.
const BYTES_PER_SYMBOL: usize = 10;

self_cell! {
    /// The result of parsing and checking some tokens, with the memory that its trees are in.
    pub struct Analysis {
        owner: Storage,
        #[covariant]
        dependent: Findings,
    }
}

pub struct Storage {
    /// The arena of the trees that this analysis has made.
    arena: MutBorrow<Bump>,
    /// The preamble that it went on from, whose arena has the earlier trees.
    parent: Option<Arc<Analysis>>,
}

/// What the parser and the checker have found.
pub struct Findings<'a> {
    /// This is `None` if the syntax errors left nothing worth checking.
    pub model: Option<Model<'a>>,
    pub parser: PartParser,
    pub damage: SyntaxDamage,
    pub syntax_diagnostics: Diagnostics,
    pub check_diagnostics: Diagnostics,
    /// Whether an editor's model has only the code before an error that could not be repaired.
    pub is_cut_short: bool,
    /// How many tokens of the file are covered.
    token_count: usize,
    /// About how much memory the findings hold, without that of their preamble.
    size: usize,
}

/// The tokens that are to be analysed, and all else that their analysis needs.
pub struct Input<'i> {
    pub file: &'i mut syntax::Preprocessed,
    pub sources: &'i SourceMap,
    pub symbols: &'i mut Symbols,
    pub options: CheckOptions,
}

/// The analyses of one workspace.
#[derive(Default)]
pub struct Analyses {
    /// Each checkpoint that a file has had, with its preamble if one has been made.
    checkpoints: FxHashMap<Fingerprint, Option<Arc<Analysis>>>,
    /// The analyses of whole files, with the latest first.
    finished: VecDeque<(Fingerprint, Arc<Analysis>)>,
    spellings: SpellingHashes,
    preamble_bytes: usize,
}

impl Analyses {
    /// Analyses a whole file that was preprocessed without an error. Unless it has a syntax error,
    /// this also returns a fingerprint of all that the analysis depends on.
    pub fn analyse(&mut self, input: &mut Input) -> (Arc<Analysis>, Option<Fingerprint>) {
        let context = Fingerprint::of(input.options);
        let checkpoints =
            syntax::checkpoints(input.file, context, input.symbols, &mut self.spellings);
        let end = *checkpoints.last().expect("the end is a checkpoint");
        let is_same_file = |(key, _): &(Fingerprint, _)| *key == end.fingerprint;

        let analysis = match self.finished.iter().position(is_same_file) {
            Some(index) => self.finished.remove(index).expect("it was just found").1,
            None => {
                let preamble = self.preamble_for(&checkpoints, input);
                let resumed = preamble.and_then(|preamble| {
                    Analysis::of_part(Some(preamble), end.tokens_before, Ending::Finish, input)
                });
                Arc::new(resumed.unwrap_or_else(|| Analysis::of_whole_file(input)))
            }
        };
        // What is said of a syntax error depends on the lines of the source too.
        if analysis.findings().has_syntax_error() {
            return (analysis, None);
        }
        self.finished.truncate(MOST_FINISHED - 1);
        self.finished
            .push_front((end.fingerprint, Arc::clone(&analysis)));
        (analysis, Some(end.fingerprint))
    }

    /// Returns the longest preamble for a file with these checkpoints, which may be a new one. It
    /// also records the checkpoints for later files.
    fn preamble_for(
        &mut self,
        checkpoints: &[Checkpoint],
        input: &mut Input,
    ) -> Option<Arc<Analysis>> {
        let mut longest: Option<Arc<Analysis>> = None;
        let mut last_shared = None;
        for &checkpoint in checkpoints {
            match self.checkpoints.get(&checkpoint.fingerprint) {
                Some(Some(preamble)) => longest = Some(Arc::clone(preamble)),
                Some(None) => last_shared = Some(checkpoint),
                None => _ = self.checkpoints.insert(checkpoint.fingerprint, None),
            }
        }

        if let Some(shared) = last_shared
            && is_worth_a_preamble(shared, longest.as_deref())
            && let Some(preamble) =
                Analysis::of_part(longest.clone(), shared.tokens_before, Ending::Pause, input)
        {
            self.preamble_bytes += preamble.findings().size;
            longest = Some(Arc::new(preamble));
            self.checkpoints.insert(shared.fingerprint, longest.clone());
        }
        longest
    }

    /// About how much memory the analyses hold, in bytes.
    pub fn size(&self) -> usize {
        let entry_bytes = size_of::<(Fingerprint, Option<Arc<Analysis>>)>();
        let mut size = self.preamble_bytes + self.checkpoints.capacity() * entry_bytes;
        for (_, analysis) in &self.finished {
            size += analysis.findings().size;
        }
        size
    }
}

fn is_worth_a_preamble(checkpoint: Checkpoint, parent: Option<&Analysis>) -> bool {
    let covered = parent.map_or(0, |parent| parent.findings().token_count);
    let ancestors = std::iter::successors(parent, |child| child.borrow_owner().parent.as_deref());
    checkpoint.tokens_before > covered + covered / TOKENS_PER_NEW_TOKEN
        && ancestors.count() < MOST_ANCESTORS
}

/// What happens after the last declaration of a part.
#[derive(PartialEq, Eq)]
enum Ending {
    /// Nothing, so that another part can follow.
    Pause,
    /// The checks that need the whole file.
    Finish,
}

impl Analysis {
    pub fn findings(&self) -> &Findings<'_> {
        self.borrow_dependent()
    }

    /// Analyses a file from its start, and takes its tokens. After a syntax error that can be
    /// repaired it goes on, so that one run reports as much as it can.
    pub fn of_whole_file(input: &mut Input) -> Analysis {
        Analysis::new(Storage::after(None), |storage| {
            let arena = &*storage.arena.borrow_mut();
            let mut findings = Findings::at_start(input);
            if input.file.has_fatal_error {
                findings.model = None;
                return findings;
            }
            let token_count = input.file.tokens.len();
            let diagnostics = &mut findings.syntax_diagnostics;
            let parsed =
                syntax::parse(input.file, arena, input.symbols, input.sources, diagnostics);
            findings.parser.strings = parsed.strings;
            findings.damage = parsed.damage;
            match parsed.declarations {
                Some(declarations) => findings.check(declarations, Ending::Finish, arena, input),
                None => findings.model = None,
            }
            findings.token_count = token_count;
            findings
        })
    }

    /// Analyses the tokens from the end of `preamble` up to the index `end`. Returns `None` if they
    /// do not parse.
    fn of_part(
        preamble: Option<Arc<Analysis>>,
        end: usize,
        ending: Ending,
        input: &mut Input,
    ) -> Option<Analysis> {
        let analysis = Analysis::try_new(Storage::after(preamble), |storage| {
            let arena = &*storage.arena.borrow_mut();
            let mut findings = match &storage.parent {
                Some(preamble) => preamble.findings().resume(),
                None => Findings::at_start(input),
            };
            let part: Range<usize> = findings.token_count..end;
            let parser = &mut findings.parser;
            let declarations = parser.parse(input.file, part, arena, input.symbols);
            findings.check(declarations.ok_or(())?, ending, arena, input);
            findings.token_count = end;
            Ok::<_, ()>(findings)
        });
        analysis.ok()
    }
}

impl Storage {
    fn after(parent: Option<Arc<Analysis>>) -> Storage {
        Storage {
            arena: MutBorrow::new(Bump::new()),
            parent,
        }
    }
}

impl<'a> Findings<'a> {
    fn at_start(input: &Input) -> Findings<'a> {
        Findings {
            model: Some(Model::new(input.options.version)),
            parser: PartParser::default(),
            damage: SyntaxDamage::default(),
            syntax_diagnostics: Diagnostics::default(),
            check_diagnostics: Diagnostics::default(),
            is_cut_short: false,
            token_count: 0,
            size: 0,
        }
    }

    /// Copies the findings of a preamble, which has no syntax error.
    fn resume(&self) -> Findings<'a> {
        Findings {
            model: self.model.clone(),
            parser: self.parser.clone(),
            damage: SyntaxDamage::default(),
            syntax_diagnostics: Diagnostics::default(),
            check_diagnostics: self.check_diagnostics.clone(),
            ..*self
        }
    }

    /// Adds declarations to the model.
    fn check(
        &mut self,
        declarations: &[&'a syntax::ast::Decl<'a>],
        ending: Ending,
        arena: &'a Bump,
        input: &mut Input,
    ) {
        let model = self.model.take().expect("the check has not been given up");
        let diagnostics = &mut self.check_diagnostics;
        let mut check =
            sema::FileCheck::new(model, arena, input.symbols, &input.options, diagnostics);
        check.add_declarations(declarations);
        if ending == Ending::Finish {
            check.finish();
        }
        let model = check.into_model();
        self.size = arena.allocated_bytes()
            + model.size()
            + input.symbols.count().next_power_of_two() * BYTES_PER_SYMBOL
            + self.parser.strings.size()
            + self.check_diagnostics.size();
        self.model = Some(model);
    }

    pub fn has_syntax_error(&self) -> bool {
        self.syntax_diagnostics.error_count() > 0
    }
}
