//! `hlslc explain`, which prints the book's entry for an error or a warning.
//!
//! The pages of `book/src/errors` are built into the program. An entry there is a heading,
//! `## CODE: title`, and then prose with a wrong example and a right one.

use crate::base::{Result, Span};
use crate::driver::flags::usage_error;

/// The name and the Markdown of each page.
pub const PAGES: &[(&str, &str)] = &[
    ("syntax.md", include_str!("../../book/src/errors/syntax.md")),
    (
        "checker.md",
        include_str!("../../book/src/errors/checker.md"),
    ),
    ("passes.md", include_str!("../../book/src/errors/passes.md")),
    ("layout.md", include_str!("../../book/src/errors/layout.md")),
    ("spirv.md", include_str!("../../book/src/errors/spirv.md")),
    ("dxil.md", include_str!("../../book/src/errors/dxil.md")),
];

pub struct Entry {
    /// An error's code such as `E0200`, or a warning's flag.
    pub code: &'static str,
    pub title: &'static str,
    /// The Markdown under the heading.
    text: &'static str,
}

/// The entries on one page.
pub fn entries_of(page: &'static str) -> impl Iterator<Item = Entry> {
    // What comes before the first heading is the page's introduction.
    page.split("\n## ").skip(1).filter_map(|section| {
        let (heading, text) = section.split_once('\n')?;
        let (code, title) = heading.split_once(": ")?;
        Some(Entry {
            code,
            title: title.trim(),
            text: text.trim(),
        })
    })
}

fn all_entries() -> impl Iterator<Item = Entry> {
    PAGES.iter().flat_map(|(_, page)| entries_of(page))
}

/// A line for each error and warning.
pub fn list() -> String {
    let width = all_entries()
        .map(|entry| entry.code.len())
        .max()
        .unwrap_or(0);
    all_entries()
        .map(|entry| format!("{:width$}  {}\n", entry.code, entry.title))
        .collect()
}

/// The entry for a code, which may be written loosely: `E0200`, `e200`, `200` or `conversion`.
pub fn entry(written: &str) -> Result<String> {
    let code = match written.trim_start_matches(['E', 'e']).parse::<u16>() {
        Ok(number) => format!("E{number:04}"),
        Err(_) => format!("-W{}", written.trim_start_matches("-W")),
    };
    let Some(entry) = all_entries().find(|entry| entry.code == code) else {
        let warnings = all_entries().filter_map(|entry| entry.code.strip_prefix("-W"));
        let error = usage_error(format!("there is no error or warning `{written}`"))
            .help("`hlslc explain` lists them all")
            .did_you_mean(Span::NONE, written, warnings);
        return Err(error.into());
    };

    // In a terminal, an example is indented in place of being fenced.
    let mut text = format!("{code}: {}\n\n", entry.title);
    let mut is_in_example = false;
    for line in entry.text.lines() {
        if line.starts_with("```") {
            is_in_example = !is_in_example;
        } else if is_in_example {
            text += &format!("    {line}\n");
        } else {
            text += &format!("{line}\n");
        }
    }
    Ok(text)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::{Code, Warning};

    #[test]
    fn every_error_and_warning_has_one_entry() {
        let mut explained: Vec<&str> = all_entries().map(|entry| entry.code).collect();
        explained.sort();

        let mut reported: Vec<String> = Code::ALL.iter().map(Code::to_string).collect();
        for warning in Warning::ALL {
            reported.push(format!("-W{}", warning.name()));
        }
        reported.sort();
        reported.dedup();
        assert_eq!(explained, reported);
    }
}
