//! `hlslc explain`, which prints the book's entry for an error or a warning.
//!
//! An entry is a heading, `## CODE: title`, and then prose with a wrong example and a right one.

use crate::base::{Result, Span};
use crate::driver::flags::usage;

/// The pages of `book/src/errors`.
const PAGES: &[(&str, &str)] = &[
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

struct Entry {
    /// `E0200`, or a warning's flag.
    code: &'static str,
    title: &'static str,
    text: &'static str,
}

fn entries(page: &'static str) -> impl Iterator<Item = Entry> {
    page.split("\n## ").skip(1).filter_map(|entry| {
        let (heading, text) = entry.split_once('\n')?;
        let (code, title) = heading.split_once(": ")?;
        Some(Entry {
            code,
            title: title.trim(),
            text: text.trim(),
        })
    })
}

/// The entry for a code, however loosely it is written, or a list of all.
pub fn explain(code: Option<&str>) -> Result<String> {
    let all = || PAGES.iter().flat_map(|(_, page)| entries(page));
    let Some(written) = code else {
        let width = all().map(|entry| entry.code.len()).max().unwrap_or(0);
        return Ok(all()
            .map(|entry| format!("{:width$}  {}\n", entry.code, entry.title))
            .collect());
    };
    let code = match written.trim_start_matches(['E', 'e']).parse::<u16>() {
        Ok(number) => format!("E{number:04}"),
        Err(_) => format!("-W{}", written.trim_start_matches("-W")),
    };
    let Some(Entry { code, title, text }) = all().find(|entry| entry.code == code) else {
        let warnings = all().filter_map(|entry| entry.code.strip_prefix("-W"));
        let fault = usage(format!("there is no error or warning `{written}`"))
            .help("`hlslc explain` lists them all");
        return Err(fault.did_you_mean(Span::NONE, written, warnings).into());
    };
    let mut in_example = false;
    let plain = |line: &str| {
        in_example ^= line.starts_with("```");
        (!line.starts_with("```"))
            .then(|| format!("{}{line}\n", if in_example { "    " } else { "" }))
    };
    Ok(format!(
        "{code}: {title}\n\n{}",
        text.lines().filter_map(plain).collect::<String>()
    ))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::{Code, Warning};

    #[test]
    fn every_error_and_warning_has_one_entry() {
        let mut explained: Vec<_> = PAGES
            .iter()
            .flat_map(|(_, page)| entries(page))
            .map(|entry| entry.code)
            .collect();
        let warnings = Warning::ALL
            .iter()
            .map(|warning| format!("-W{}", warning.name()));
        let mut reported: Vec<_> = Code::ALL
            .iter()
            .map(Code::to_string)
            .chain(warnings)
            .collect();
        explained.sort();
        reported.sort();
        reported.dedup();
        assert_eq!(explained, reported);
    }

    #[test]
    fn the_books_index_lists_every_entry() {
        let mut index = String::from("| Code | Meaning |\n|---|---|\n");
        for (name, page) in PAGES {
            for Entry { code, title, .. } in entries(page) {
                let anchor = format!("{code} {title}").to_lowercase().replace(' ', "-");
                let anchor =
                    anchor.replace(|c: char| !c.is_alphanumeric() && !"-_".contains(c), "");
                index += &format!("| [`{code}`](errors/{name}#{anchor}) | {title} |\n");
            }
        }
        crate::cli::book::assert_section("diagnostics.md", "index", &index);
    }
}
