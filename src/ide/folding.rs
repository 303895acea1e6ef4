//! Finds the lines of a file that an editor can fold. It reads only the file's own tokens, so it
//! works whatever errors the file has.

use std::path::Path;

use super::files::File;
use super::places::InactiveRanges;
use super::{Analysis, FoldingKind, FoldingRange};
use crate::syntax::{RawToken, TokenKind};

impl Analysis {
    /// Returns the ranges of more than one line that can be folded, sorted by their starts.
    pub fn folding_ranges(&self, path: &Path) -> Vec<FoldingRange> {
        let Some(id) = self.files.find(path) else {
            return Vec::new();
        };
        let file = &self.files[id];
        let mut folds = Folds {
            file,
            tokens: file.tokens(),
            ranges: Vec::new(),
        };
        folds.add_blocks(&self.inactive_ranges(id));
        folds.add_comments();
        folds.add_directives();
        folds.ranges.sort_by_key(|fold| fold.range.start);
        folds.ranges
    }
}

/// The ranges so far. Its methods refer to tokens by their positions in `tokens`.
struct Folds<'a> {
    file: &'a File,
    tokens: &'a [RawToken],
    ranges: Vec<FoldingRange>,
}

impl Folds<'_> {
    /// Adds the range from the token `first` to the token `last`, unless it has only one line.
    fn add(&mut self, first: usize, last: usize, kind: FoldingKind) {
        let range = self.tokens[first].range().start..self.tokens[last].range().end;
        let range = self.file.source().written_range(range);
        if self.file.written_text()[range.clone()].contains(['\n', '\r']) {
            self.ranges.push(FoldingRange { range, kind });
        }
    }

    fn word(&self, position: usize) -> &str {
        self.tokens
            .get(position)
            .map_or("", |token| &self.file.text()[token.range()])
    }

    /// Counts the line breaks before a token. The first token of a file starts a line too.
    fn line_breaks_before(&self, position: usize) -> usize {
        match position.checked_sub(1) {
            Some(previous) => {
                let gap = self.tokens[previous].range().end..self.tokens[position].range().start;
                self.file.text()[gap].matches('\n').count()
            }
            None => 1,
        }
    }

    fn add_blocks(&mut self, inactive: &InactiveRanges) {
        // Two branches of an `#if` may each open the block that one `}` closes. So a brace in a
        // skipped branch is matched only within that branch.
        let mut open_in_live_code = Vec::new();
        let mut open_in_skipped_code = Vec::new();
        for (position, token) in self.tokens.iter().enumerate() {
            let open = if inactive.contains(token.range().start) {
                &mut open_in_skipped_code
            } else {
                open_in_skipped_code.clear();
                &mut open_in_live_code
            };
            match token.kind {
                _ if token.directive.is_some() => {}
                TokenKind::OpenBrace => open.push(position),
                TokenKind::CloseBrace if let Some(first) = open.pop() => {
                    self.add(first, position - 1, FoldingKind::Block)
                }
                _ => {}
            }
        }
    }

    fn add_comments(&mut self) {
        let mut position = 0;
        while position < self.tokens.len() {
            let first = position;
            position += 1;
            if !self.tokens[first].is_comment() {
                continue;
            }
            // A comment at the end of a line of code does not go on in the next line.
            while self.line_breaks_before(first) > 0
                && self
                    .tokens
                    .get(position)
                    .is_some_and(|token| token.is_comment())
                && self.line_breaks_before(position) <= 1
            {
                position += 1;
            }
            self.add(first, position - 1, FoldingKind::Comment);
        }
    }

    fn add_directives(&mut self) {
        let mut open_branches = Vec::new();
        let mut open_regions = Vec::new();
        let mut first_include = None;
        for (position, token) in self.tokens.iter().enumerate() {
            let is_hash = token.directive == Some(position as u32);
            let name = if is_hash { self.word(position + 1) } else { "" };
            let is_include = name == "include";
            let opens_branch = matches!(name, "if" | "ifdef" | "ifndef" | "elif" | "else");
            let closes_branch = matches!(name, "elif" | "else" | "endif");
            let pragma = if name == "pragma" {
                self.word(position + 2)
            } else {
                ""
            };

            match pragma {
                "region" => open_regions.push(position),
                "endregion" if let Some(first) = open_regions.pop() => {
                    self.add(first, position - 1, FoldingKind::Region)
                }
                _ => {}
            }
            if closes_branch && let Some(first) = open_branches.pop() {
                self.add(first, position - 1, FoldingKind::Conditional);
            }
            if opens_branch {
                open_branches.push(position);
            }
            if is_include {
                first_include.get_or_insert(position);
            } else if (is_hash || token.directive.is_none())
                && let Some(first) = first_include.take()
            {
                self.add(first, position - 1, FoldingKind::Includes);
            }
        }
        if let Some(first) = first_include {
            self.add(first, self.tokens.len() - 1, FoldingKind::Includes);
        }
    }
}
