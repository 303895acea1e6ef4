//! Checks every entry of `hlslc explain`, which the pages in `book/src/errors` hold.
//!
//! An entry opens with a heading such as `## E0300: ...`, and has two examples. The first is wrong
//! and must give exactly that diagnostic, whose text is kept as a snapshot. The second is right and
//! must give none. An example is run with `hlslc check`, unless its first line is `// hlslc FLAGS`.

use std::fs;

use crate::support::{Folder, Output, files_under, repository};

#[test]
fn the_wrong_example_gives_its_diagnostic_and_the_right_one_gives_none() {
    let mut problems = Vec::new();
    for entry in entries() {
        let code = &entry.code;

        let wrong = run_example(&entry.wrong_example);
        if gives_only(&wrong, code) {
            let snapshot = format!("{}\n{}", entry.wrong_example, wrong.stderr);
            insta::assert_snapshot!(code.replace('#', ""), snapshot, "");
        } else {
            problems.push(format!(
                "{code}'s wrong example gives {:?}:\n{}",
                wrong.status, wrong.stderr
            ));
        }

        let right = run_example(&entry.right_example);
        if right.status != Some(0) || !right.stderr.is_empty() {
            problems.push(format!(
                "{code}'s right example gives {:?}:\n{}",
                right.status, right.stderr
            ));
        }
    }
    assert!(problems.is_empty(), "{}", problems.join("\n"));
}

#[test]
fn explain_lists_as_many_codes_as_the_book_has_entries() {
    let list = Folder::with(&[]).run("explain").stdout;
    assert_eq!(list.lines().count(), entries().len());
}

/// The explanation of one error or warning.
struct Entry {
    /// An error's code such as `E0300`, or a warning's flag such as `-Wconversion`.
    code: String,
    wrong_example: String,
    right_example: String,
}

impl Entry {
    /// Parses the text that follows the `## ` of an entry's heading.
    fn parse(text: &str) -> Entry {
        let (code, _) = text.split_once(": ").expect("a heading opens with a code");
        let mut examples = Vec::new();
        for block in text.split("```hlsl\n").skip(1) {
            let (example, _) = block.split_once("```").expect("a code block is closed");
            examples.push(example);
        }
        let [wrong, right] = examples[..] else {
            panic!("{code} needs a wrong example and a right one");
        };
        Entry {
            code: code.into(),
            wrong_example: wrong.into(),
            right_example: right.into(),
        }
    }
}

fn entries() -> Vec<Entry> {
    let mut entries = Vec::new();
    for page in files_under(&repository().join("book/src/errors"), "md") {
        let text = fs::read_to_string(page).unwrap().replace("\r\n", "\n");
        entries.extend(text.split("\n## ").skip(1).map(Entry::parse));
    }
    entries
}

fn run_example(example: &str) -> Output {
    let first_line = example.lines().next().unwrap_or_default();
    let arguments = first_line.strip_prefix("// hlslc ").unwrap_or("check");
    Folder::with(&[("shader.hlsl", example)]).run(&format!("{arguments} shader.hlsl"))
}

/// Returns whether a run gave one diagnostic, which has this code, and succeeded just if that
/// diagnostic is a warning.
fn gives_only(output: &Output, code: &str) -> bool {
    let is_heading = |line: &&str| line.starts_with("error") || line.starts_with("warning");
    let diagnostic_count = output.stderr.lines().filter(is_heading).count();
    let has_code = output.stderr.contains(&format!("[{code}]"));
    let is_warning = output.stderr.starts_with("warning");
    let has_succeeded = output.status == Some(0);
    diagnostic_count == 1 && has_code && has_succeeded == is_warning
}
