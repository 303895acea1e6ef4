//! Turns spans into the files, lines and columns that a debugger shows.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::Blocks;
use crate::base::{SourceFile, SourceMap, Span};
use crate::target::Options;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Position {
    /// An index into the locator's files, of which the first is the one that was compiled.
    pub file: usize,
    /// Both count from 1, and are 0 for what has no source.
    pub line: u32,
    pub column: u32,
}

pub struct Locator<'a> {
    sources: &'a SourceMap,
    options: &'a Options,
    /// Every file that was read, and then the names that only a `#line` has given, with the name to record for each.
    files: IndexMap<&'a str, (String, Option<&'a SourceFile>), FxBuildHasher>,
}

impl<'a> Locator<'a> {
    pub fn new(sources: &'a SourceMap, options: &'a Options) -> Locator<'a> {
        let written = sources
            .files()
            .filter(|file| file.name() != "<command line>");
        let files = written
            .map(|file| {
                (
                    file.name(),
                    (options.debug.recorded_name(file.name()), Some(file)),
                )
            })
            .collect();
        Locator {
            sources,
            options,
            files,
        }
    }

    pub fn blocks(&self, statements: &[Span]) -> Blocks<'a> {
        Blocks::new(self.sources, statements)
    }

    /// Where a span starts, or where the macro that made it was used.
    pub fn position(&mut self, span: Span) -> Position {
        let Some(point) = self.sources.point(self.sources.site(span).start) else {
            return Position::default();
        };
        let column = point.offset as u32 + 1;
        // A `#line` cannot move code within a file whose text is there to be shown.
        if let Some((_, Some(_))) = self.files.get(point.name) {
            let file = self.files.get_index_of(point.file.name()).unwrap_or(0);
            return Position {
                file,
                line: point.index as u32 + 1,
                column,
            };
        }
        let (file, _) = self.files.insert_full(
            point.name,
            (self.options.debug.recorded_name(point.name), None),
        );
        Position {
            file,
            line: point.line,
            column,
        }
    }

    pub fn name(&self, file: usize) -> &str {
        self.files.get_index(file).map_or("", |(_, (name, _))| name)
    }

    /// The name and the text of each file that was read, in the order of their indices.
    pub fn texts(&self) -> impl Iterator<Item = (String, String)> {
        self.files
            .values()
            .map_while(|(name, file)| Some((name.clone(), as_written((*file)?))))
    }
}

/// Puts back the line splices that the lexer does not see.
fn as_written(file: &SourceFile) -> String {
    let cuts = || file.splices().iter().map(|&splice| splice as usize);
    let pieces = [0]
        .into_iter()
        .chain(cuts())
        .zip(cuts().chain([file.text().len()]));
    pieces
        .map(|(start, end)| &file.text()[start..end])
        .collect::<Vec<_>>()
        .join("\\\n")
}
