//! Reports as text: for people, for editors, and as JSON. Only this file knows codespan.

use std::fmt::Write as _;
use std::io::Write as _;
use std::ops::Range;

use anstream::{AutoStream, ColorChoice};
use codespan_reporting::diagnostic::{self, Label, LabelStyle};
use codespan_reporting::files::{self, Files};
use codespan_reporting::term::{self, termcolor};
use serde_json::json;

use crate::driver::text::{one_line, printable, printable_line};
use crate::driver::{Location, Report, Severity};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Format {
    #[default]
    Rich,
    Clang,
    Msvc,
    Vi,
    Json,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Style {
    pub format: Format,
    pub color: ColorChoice,
}

impl Style {
    /// Prints to standard error in one piece, so that parallel compiles do not mix their reports.
    pub fn show(self, reports: &[Report]) {
        if reports.is_empty() {
            return;
        }
        let mut stderr = AutoStream::new(std::io::stderr(), self.color);
        let is_plain = stderr.current_choice() == ColorChoice::Never;
        _ = stderr.write_all(
            if is_plain {
                self.plain_text(reports)
            } else {
                self.text(reports)
            }
            .as_bytes(),
        );
    }

    pub fn plain_text(self, reports: &[Report]) -> String {
        anstream::adapter::strip_str(&self.text(reports)).to_string()
    }

    fn text(self, reports: &[Report]) -> String {
        let render = |report: &Report| match self.format {
            Format::Rich => rich(report),
            Format::Clang => report.to_string(),
            Format::Msvc => one_line(report, |at| {
                format!("{}({},{})", at.file, at.line, at.column)
            }),
            Format::Vi => one_line(report, |at| {
                format!("{} +{}:{}", at.file, at.line, at.column)
            }),
            Format::Json => as_json(report),
        };
        reports.iter().map(render).collect()
    }
}

fn as_json(report: &Report) -> String {
    let span = |at: &Location| json!({"file": at.file, "line": at.line, "column": at.column, "end_line": at.end_line, "end_column": at.end_column});
    let labelled = |at: &Location| json!({"span": span(at), "label": at.label});
    let edits = report
        .edit
        .iter()
        .map(|(at, replacement)| json!({"span": span(at), "replacement": replacement}));
    let object = json!({
        "version": 1,
        "severity": report.severity.name(),
        "code": report.code,
        "message": report.message,
        "primary": report.location.as_ref().map(labelled),
        "related": report.related.iter().map(labelled).collect::<Vec<_>>(),
        "included_from": report.included_from.iter().map(span).collect::<Vec<_>>(),
        "notes": report.notes,
        "help": report.help,
        "edits": edits.collect::<Vec<_>>(),
    });
    printable(&object.to_string()) + "\n"
}

/// The report with its source lines, in ANSI colours.
fn rich(report: &Report) -> String {
    let locations: Vec<&Location> = report.location.iter().chain(&report.related).collect();
    let excerpts = Excerpts::new(&locations);
    let label = |(index, at): (usize, &&Location)| {
        let style = if index == 0 && report.location.is_some() {
            LabelStyle::Primary
        } else {
            LabelStyle::Secondary
        };
        let (file, range) = excerpts.find(at);
        Label::new(style, file, range).with_message(printable_line(&at.label))
    };
    let includes = report
        .included_from
        .iter()
        .map(|at| format!("included from {}:{}", at.file, at.line));
    let notes = report.notes.iter().map(|note| format!("note: {note}"));
    let help = report.help.iter().map(|help| format!("help: {help}"));
    let diagnostic = diagnostic::Diagnostic {
        severity: match report.severity {
            Severity::Error => diagnostic::Severity::Error,
            Severity::Warning => diagnostic::Severity::Warning,
            Severity::Note => diagnostic::Severity::Note,
        },
        code: report.code.clone(),
        message: printable_line(&report.message),
        labels: locations.iter().enumerate().map(label).collect(),
        notes: includes
            .chain(notes)
            .chain(help)
            .map(|note| printable(&note))
            .collect(),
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

/// The lines that one report quotes, posing as files.
struct Excerpts<'r>(Vec<ExcerptFile<'r>>);

struct ExcerptFile<'r> {
    name: &'r str,
    text: String,
    lines: Vec<ExcerptLine<'r>>,
}

struct ExcerptLine<'r> {
    location: &'r Location,
    /// Codespan marks a gap between lines whose indices differ by more than two.
    index: usize,
    range: Range<usize>,
}

fn is_same_line(first: &Location, second: &Location) -> bool {
    first.line == second.line && first.excerpt == second.excerpt
}

impl<'r> Excerpts<'r> {
    fn new(locations: &[&'r Location]) -> Self {
        let mut sorted = locations.to_vec();
        sorted.sort_by_key(|at| (&at.file, at.line, &at.excerpt));
        let file = |group: &[&'r Location]| {
            let mut file = ExcerptFile {
                name: &group[0].file,
                text: String::new(),
                lines: Vec::new(),
            };
            for location in group
                .chunk_by(|first, second| is_same_line(first, second))
                .map(|alike| alike[0])
            {
                let step = |last: &ExcerptLine| {
                    last.index
                        + if location.line <= last.location.line + 1 {
                            1
                        } else {
                            3
                        }
                };
                let (index, start) = (file.lines.last().map_or(0, step), file.text.len());
                _ = writeln!(file.text, "{}", printable(&location.excerpt));
                file.lines.push(ExcerptLine {
                    location,
                    index,
                    range: start..file.text.len(),
                });
            }
            file
        };
        Excerpts(
            sorted
                .chunk_by(|first, second| first.file == second.file)
                .map(file)
                .collect(),
        )
    }

    fn find(&self, at: &Location) -> (usize, Range<usize>) {
        let file = self
            .0
            .iter()
            .position(|file| file.name == at.file)
            .unwrap_or_default();
        let line = self.0[file]
            .lines
            .iter()
            .find(|line| is_same_line(line.location, at));
        let offset = |end: usize| {
            line.map_or(0, |line| line.range.start) + printable(&at.excerpt[..end]).len()
        };
        (file, offset(at.marked.start)..offset(at.marked.end))
    }

    fn line(
        &self,
        file: usize,
        wanted: impl Fn(&ExcerptLine) -> bool,
    ) -> Result<&ExcerptLine<'r>, files::Error> {
        self.0[file]
            .lines
            .iter()
            .find(|line| wanted(line))
            .ok_or(files::Error::FileMissing)
    }
}

impl<'a> Files<'a> for Excerpts<'a> {
    type FileId = usize;
    type Name = String;
    type Source = &'a str;

    fn name(&self, file: usize) -> Result<String, files::Error> {
        Ok(printable_line(self.0[file].name))
    }

    fn source(&'a self, file: usize) -> Result<&'a str, files::Error> {
        Ok(&self.0[file].text)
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
        let shown = self.0[file].text[range.start..byte].chars().count();
        Ok(location.column + shown - location.excerpt[..location.marked.start].chars().count())
    }
}
