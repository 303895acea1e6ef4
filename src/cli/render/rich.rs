//! A report for people: in colour, with its source lines and carets. Only this file knows codespan.
//!
//! codespan wants whole files, and a report has only the lines that it quotes. So [`Excerpts`] puts
//! those lines together as small files, and answers with their real line and column numbers.

use std::ops::Range;

use codespan_reporting::diagnostic::{self, Label, LabelStyle};
use codespan_reporting::files::{self, Files};
use codespan_reporting::term::{self, termcolor};

use crate::driver::reports::Location;
use crate::driver::reports::text::{printable, printable_line};
use crate::driver::{Report, Severity};

/// The report as text, with ANSI codes for its colours.
pub fn text(report: &Report) -> String {
    let mut locations = Vec::new();
    if let Some(location) = &report.location {
        locations.push((LabelStyle::Primary, location));
    }
    for location in &report.related {
        locations.push((LabelStyle::Secondary, location));
    }
    let excerpts = Excerpts::new(locations.iter().map(|&(_, location)| location).collect());
    let mut labels = Vec::new();
    for (style, location) in locations {
        let (file, range) = excerpts.find(location);
        labels.push(Label::new(style, file, range).with_message(printable_line(&location.label)));
    }

    let diagnostic = diagnostic::Diagnostic {
        severity: match report.severity {
            Severity::Error => diagnostic::Severity::Error,
            Severity::Warning => diagnostic::Severity::Warning,
            Severity::Note => diagnostic::Severity::Note,
        },
        code: report.code.clone(),
        message: printable_line(&report.message),
        labels,
        notes: closing_lines(report),
    };
    let mut writer = termcolor::Ansi::new(Vec::new());
    term::emit_to_write_style(
        &mut writer,
        &term::Config::default(),
        &excerpts,
        &diagnostic,
    )
    .expect("every label lies in an excerpt");
    String::from_utf8_lossy(&writer.into_inner()).into()
}

/// The lines under the source: the chain of includes, the notes and the help.
fn closing_lines(report: &Report) -> Vec<String> {
    let mut lines = Vec::new();
    for include in &report.included_from {
        lines.push(format!("included from {}:{}", include.file, include.line));
    }
    for note in &report.notes {
        lines.push(format!("note: {note}"));
    }
    for help in &report.help {
        lines.push(format!("help: {help}"));
    }
    lines.iter().map(|line| printable(line)).collect()
}

/// The lines that one report quotes, posing as files.
struct Excerpts<'r> {
    files: Vec<ExcerptFile<'r>>,
}

struct ExcerptFile<'r> {
    name: &'r str,
    /// The quoted lines, one after another.
    text: String,
    lines: Vec<ExcerptLine<'r>>,
}

struct ExcerptLine<'r> {
    /// One of the locations on this line.
    location: &'r Location,
    /// The line's index as codespan sees it, which is not its number.
    index: usize,
    /// Where the line lies in the file's `text`.
    range: Range<usize>,
}

/// Two locations far apart on one long line have different excerpts, and count as two lines.
fn is_same_line(first: &Location, second: &Location) -> bool {
    first.line == second.line && first.excerpt == second.excerpt
}

impl<'r> ExcerptFile<'r> {
    /// `locations` are all in one file, and in order.
    fn new(locations: &[&'r Location]) -> Self {
        /// codespan draws a gap between two lines whose indices are this far apart.
        const GAP: usize = 3;

        let mut text = String::new();
        let mut lines: Vec<ExcerptLine> = Vec::new();
        for on_line in locations.chunk_by(|first, second| is_same_line(first, second)) {
            let location = on_line[0];
            let index = match lines.last() {
                None => 0,
                Some(last) if location.line <= last.location.line + 1 => last.index + 1,
                Some(last) => last.index + GAP,
            };
            let start = text.len();
            text += &printable(&location.excerpt);
            text.push('\n');
            lines.push(ExcerptLine {
                location,
                index,
                range: start..text.len(),
            });
        }
        ExcerptFile {
            name: &locations[0].file,
            text,
            lines,
        }
    }
}

impl<'r> Excerpts<'r> {
    fn new(mut locations: Vec<&'r Location>) -> Self {
        locations.sort_by_key(|location| (&location.file, location.line, &location.excerpt));
        let by_file = locations.chunk_by(|first, second| first.file == second.file);
        Excerpts {
            files: by_file.map(ExcerptFile::new).collect(),
        }
    }

    /// The file and the bytes of its text that stand for one of the report's locations.
    fn find(&self, location: &Location) -> (usize, Range<usize>) {
        let file = self
            .files
            .iter()
            .position(|file| file.name == location.file);
        let file = file.expect("every location has its file");
        let line = self.line(file, |line| is_same_line(line.location, location));
        let line_start = line.expect("every location has its line").range.start;
        // Making the text printable changes the length of some characters.
        let offset = |end: usize| line_start + printable(&location.excerpt[..end]).len();
        (
            file,
            offset(location.marked.start)..offset(location.marked.end),
        )
    }

    fn line(
        &self,
        file: usize,
        is_wanted: impl Fn(&ExcerptLine) -> bool,
    ) -> Result<&ExcerptLine<'r>, files::Error> {
        let line = self.files[file].lines.iter().find(|line| is_wanted(line));
        line.ok_or(files::Error::FileMissing)
    }
}

impl<'a> Files<'a> for Excerpts<'a> {
    type FileId = usize;
    type Name = String;
    type Source = &'a str;

    fn name(&self, file: usize) -> Result<String, files::Error> {
        Ok(printable_line(self.files[file].name))
    }

    fn source(&'a self, file: usize) -> Result<&'a str, files::Error> {
        Ok(&self.files[file].text)
    }

    fn line_index(&self, file: usize, byte: usize) -> Result<usize, files::Error> {
        Ok(self.line(file, |line| line.range.contains(&byte))?.index)
    }

    fn line_range(&self, file: usize, index: usize) -> Result<Range<usize>, files::Error> {
        Ok(self.line(file, |line| line.index == index)?.range.clone())
    }

    fn line_number(&self, file: usize, index: usize) -> Result<usize, files::Error> {
        Ok(self.line(file, |line| line.index == index)?.location.line as usize)
    }

    /// Counts the characters that were cut from the start of a long line too.
    fn column_number(&self, file: usize, index: usize, byte: usize) -> Result<usize, files::Error> {
        let ExcerptLine {
            location, range, ..
        } = self.line(file, |line| line.index == index)?;
        // The excerpt may start in the middle of its line. The real column of the location's start
        // is known, so add the distance in characters from there to `byte`.
        let shown = self.files[file].text[range.start..byte].chars().count();
        Ok(location.column + shown - location.excerpt[..location.marked.start].chars().count())
    }
}
