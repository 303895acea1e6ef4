//! Asks the checker which names could stand at the cursor.
//!
//! A copy of the file is analysed, in which the unfinished statement is replaced with a *probe*:
//!
//! ```text
//! for (int i = 0; i < n; ++i) sum += dot(lights[i].|, normal     as it is typed
//! { int i = 0; _Static_assert(lights[i].__hlslc_cursor); }       the probe
//! ```
//!
//! An assertion may stand wherever a declaration or a statement may. The checker knows the cursor's
//! name, and logs the candidates for it. Directives stay, so macros work in the probe too.

use std::io;
use std::path::Path;

use rustc_hash::FxHashSet;

use super::surroundings::{BracketKind, Code, Surroundings};
use crate::ide::describe::{Summary, builtins};
use crate::ide::files::{FileId, Files};
use crate::ide::{Analysis, SymbolKind};
use crate::sema::{CURSOR_NAME, NameMeaning};
use crate::syntax::{RawToken, TokenKind};

/// A place in a file at which a name is being typed.
pub struct Cursor<'a> {
    analysis: &'a Analysis,
    file: FileId,
    offset: usize,
    /// The file's code that the preprocessor does not skip.
    live_tokens: Vec<RawToken>,
    /// If the cursor is in a skipped branch, the code of that branch up to the cursor.
    skipped_tokens: Option<Vec<RawToken>>,
    /// Where the probe goes: at the cursor, or before the directive that starts its skipped branch.
    probe_offset: usize,
}

/// How much of the file a probe keeps. They are tried in this order.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Extent {
    /// All but the rest of the cursor's block. What follows may declare more members of a method's
    /// struct, or may use the template that the cursor is in.
    WholeFile,
    /// Only what comes before the cursor, since the rest may be beyond repair.
    UpToCursor,
    /// Only what comes before the outermost declaration, for a template that is never used.
    EarlierDeclarations,
}

impl<'a> Cursor<'a> {
    pub fn new(analysis: &'a Analysis, file: FileId, offset: usize) -> Cursor<'a> {
        let tokens = analysis.files[file].tokens();
        let inactive = analysis.inactive_ranges(file);
        let code = tokens
            .iter()
            .copied()
            .filter(|token| token.directive.is_none() && !token.is_comment());
        let live_tokens = code
            .clone()
            .filter(|token| !inactive.contains(token.range().start));
        let mut cursor = Cursor {
            analysis,
            file,
            offset,
            live_tokens: live_tokens.collect(),
            skipped_tokens: None,
            probe_offset: offset,
        };

        if let Some(branch) = inactive.find(offset) {
            let in_branch =
                code.filter(|token| (branch.start..offset).contains(&token.range().start));
            cursor.skipped_tokens = Some(in_branch.collect());
            let earlier = tokens
                .iter()
                .take_while(|token| token.range().start < branch.start);
            if let Some(hash) = earlier.filter_map(|token| token.directive).last() {
                cursor.probe_offset = tokens[hash as usize].range().start;
            }
        }
        cursor
    }

    fn code_of<'t>(&self, tokens: &'t [RawToken]) -> Code<'t>
    where
        'a: 't,
    {
        let text = self.analysis.files[self.file].text();
        Code { text, tokens }
    }

    /// Returns the code that leads up to the cursor.
    pub fn code_before(&self) -> Code<'_> {
        let tokens = self.skipped_tokens.as_ref().unwrap_or(&self.live_tokens);
        let count = tokens.partition_point(|token| token.range().start < self.offset);
        self.code_of(&tokens[..count])
    }

    /// Returns what may follow `code`, which is all or a part of [`Self::code_before`]. Of the
    /// names that need no object, only the declared ones are among them. The nearest come first.
    pub fn candidates(&self, code: Code) -> Vec<Summary> {
        let qualifier = code.spell(code.qualifier(), " ");
        let is_member = code.last_kind() == TokenKind::Dot;

        let mut candidates = Vec::new();
        for extent in [
            Extent::WholeFile,
            Extent::UpToCursor,
            Extent::EarlierDeclarations,
        ] {
            let Some(text) = self.text_with_probe(&qualifier, extent) else {
                continue;
            };
            let files = ProbedFiles { cursor: self, text };
            let probed = Analysis::with_settings(self.analysis.settings.clone(), &files);
            if extent == Extent::EarlierDeclarations && qualifier.is_empty() {
                let round = self
                    .analysis
                    .index()
                    .declarations_round(self.file, self.offset);
                candidates.extend(
                    round
                        .into_iter()
                        .rev()
                        .map(|id| self.analysis.describe_declaration(id)),
                );
            }
            if probed.add_logged_candidates(is_member, &mut candidates) {
                break;
            }
        }

        let mut seen = FxHashSet::default();
        candidates.retain(|candidate| seen.insert(candidate.name.clone()));
        candidates.sort_by_key(|candidate| match candidate.kind {
            SymbolKind::Local | SymbolKind::Parameter => 0,
            SymbolKind::Field => 1,
            SymbolKind::Method => 2,
            _ => 3,
        });
        candidates
    }

    /// Returns the file with a probe in it, unless there is nothing to gain by this `extent`.
    fn text_with_probe(&self, qualifier: &str, extent: Extent) -> Option<String> {
        let live = self.code_of(&self.live_tokens);
        let position = live
            .tokens
            .partition_point(|token| token.range().start < self.probe_offset);
        let open = Surroundings::after(live.before(position));

        let mut probe = format!("_Static_assert({qualifier} {CURSOR_NAME});");
        let mut removed = open.statement_start..live.tokens.len();
        if extent == Extent::EarlierDeclarations {
            removed.start = open.blocks().next()?.statement_start;
        } else {
            for clause in open.loop_starts.iter().rev() {
                probe = format!("{{ {} {probe} }}", live.spell(clause.clone(), " "));
            }
        }
        match extent {
            Extent::WholeFile => {
                let lists = open
                    .brackets
                    .iter()
                    .filter(|bracket| bracket.kind == BracketKind::List);
                removed.end = live.block_end(position, lists.count())?;
            }
            Extent::UpToCursor => probe += &"};".repeat(open.blocks().count()),
            Extent::EarlierDeclarations => {}
        }

        // Blanks take the place of the removed tokens, so that every offset stays as it is.
        let mut text = live.text.to_owned();
        for token in &live.tokens[removed] {
            text.replace_range(token.range(), &" ".repeat(token.range().len()));
        }
        // The `;` ends a struct whose `}` comes just before the probe.
        text.insert_str(self.probe_offset, &format!(";{probe}\n"));
        Some(text)
    }
}

impl Analysis {
    /// Describes what the checker has logged for the cursor. Returns whether it has logged
    /// anything.
    fn add_logged_candidates(&self, is_member: bool, candidates: &mut Vec<Summary>) -> bool {
        let Some(model) = self.snapshot.model() else {
            return false;
        };
        let types = &model.program.types;
        let mut has_reached_cursor = false;
        for entry in self.logged_names() {
            let name = &self.snapshot.symbols[entry.name.name];
            match entry.meaning {
                NameMeaning::Candidate(declared) => {
                    // A struct's scope also has its own name, its inner types and its operators.
                    let fits = |summary: &Summary| {
                        !is_member || matches!(summary.kind, SymbolKind::Field | SymbolKind::Method)
                    };
                    candidates.extend(self.describe_lookup(name, declared).filter(fits));
                }
                NameMeaning::MemberOf(ty) if name == CURSOR_NAME => {
                    if types.as_struct(ty).is_none() {
                        candidates.extend(builtins::describe_members(ty, types));
                    }
                }
                _ => continue,
            }
            has_reached_cursor = true;
        }
        has_reached_cursor
    }
}

/// The files of an analysis, with another text for the one that has the cursor.
struct ProbedFiles<'c> {
    cursor: &'c Cursor<'c>,
    text: String,
}

impl Files for ProbedFiles<'_> {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let files = &self.cursor.analysis.files;
        if files.find(path) == Some(self.cursor.file) {
            return Ok(self.text.clone().into());
        }
        files.read(path)
    }
}
