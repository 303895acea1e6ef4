//! Turns spans into the files, lines and columns that debug information records.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::LexicalBlocks;
use crate::base::{SourceFile, SourceMap, Span};
use crate::target::Options;

/// A position in the source, as a debugger shows it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Position {
    /// An index into the [`Locator`]'s files. File 0 is the one that was compiled.
    pub file: usize,
    /// The line, counted from 1. It is 0 for code that has no source.
    pub line: u32,
    /// The column, counted in bytes from 1. It is 0 for code that has no source.
    pub column: u32,
}

/// A file that debug information can refer to.
struct DebugFile<'a> {
    /// The name to write into the debug information.
    recorded_name: String,
    /// The file's text, or `None` if the file was never read and only a `#line` names it.
    source: Option<&'a SourceFile>,
}

/// Numbers the source files of a compile, and finds the [`Position`] of a span among them.
pub struct Locator<'a> {
    sources: &'a SourceMap,
    options: &'a Options,
    /// The files by name. Those that were read come first. Each name that only a `#line` gives is
    /// added when [`Locator::position`] first meets it.
    files: IndexMap<&'a str, DebugFile<'a>, FxBuildHasher>,
}

impl<'a> Locator<'a> {
    pub fn new(sources: &'a SourceMap, options: &'a Options) -> Locator<'a> {
        let mut files = IndexMap::default();
        for source in sources.files() {
            if source.is_made_up() {
                continue;
            }
            let file = DebugFile {
                recorded_name: options.debug.recorded_name(source.name()),
                source: Some(source),
            };
            files.insert(source.name(), file);
        }
        Locator {
            sources,
            options,
            files,
        }
    }

    /// Builds the tree of lexical blocks from the spans of the statements that have a scope.
    pub fn blocks(&self, statements: &[Span]) -> LexicalBlocks<'a> {
        LexicalBlocks::new(self.sources, statements)
    }

    /// The position at which `span` starts. For text that a macro produced, this is the position of
    /// the macro's invocation.
    pub fn position(&mut self, span: Span) -> Position {
        let Some(point) = self.sources.point(self.sources.site(span).start) else {
            return Position::default();
        };
        let column = point.offset as u32 + 1;

        // `point.name` and `point.line` obey `#line`, while `point.file` and `point.index` say
        // where the code is really written. A debugger has the text of each file that was read, so
        // for such a name the real place is used. Any other name is recorded as `#line` gives it.
        let names_a_read_file = self
            .files
            .get(point.name)
            .is_some_and(|file| file.source.is_some());
        if names_a_read_file {
            return Position {
                file: self.files.get_index_of(point.file.name()).unwrap_or(0),
                line: point.index as u32 + 1,
                column,
            };
        }

        let unread_file = DebugFile {
            recorded_name: self.options.debug.recorded_name(point.name),
            source: None,
        };
        let (file, _) = self.files.insert_full(point.name, unread_file);
        Position {
            file,
            line: point.line,
            column,
        }
    }

    /// The name to record for the file with this index, or `""` if there is no such file.
    pub fn name(&self, file: usize) -> &str {
        match self.files.get_index(file) {
            Some((_, file)) => &file.recorded_name,
            None => "",
        }
    }

    /// The recorded name and the text of each file that was read, in the order of their indices.
    pub fn texts(&self) -> impl Iterator<Item = (String, String)> {
        // The files that were read come first, so the list ends at the first that has no text.
        self.files.values().map_while(|file| {
            let text = text_as_written(file.source?);
            Some((file.recorded_name.clone(), text))
        })
    }
}

/// A file's text with its line splices (a backslash and a newline) put back. A [`SourceFile`] holds
/// the text without them, so that the lexer does not see them.
fn text_as_written(file: &SourceFile) -> String {
    const SPLICE: &str = "\\\n";

    let spliced = file.text();
    let mut written = String::with_capacity(spliced.len() + SPLICE.len() * file.splices().len());
    let mut start = 0;
    for &splice in file.splices() {
        let end = splice as usize;
        written.push_str(&spliced[start..end]);
        written.push_str(SPLICE);
        start = end;
    }
    written.push_str(&spliced[start..]);
    written
}
