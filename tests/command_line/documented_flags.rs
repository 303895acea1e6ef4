//! Tries every flag and value that the book and the README name.
//!
//! The tables of flags follow a marker in `book/src/command-line.md`. A row has the flag's
//! *synopsis*, which is the flag with placeholders for its values, and then its description.
//!
//! ```text
//! ### SPIR-V
//! | `-fvk-t-shift N SPACE` | Adds N to the bindings of ... |
//! ```

use std::collections::BTreeSet;
use std::fs;

use super::USAGE_ERROR;
use crate::support::{Folder, files_under, repository};

/// The comment after which a page has its tables of flags.
const TABLES_MARKER: &str = "<!-- flags -->";

/// A shader on which every flag of the tables can be tried.
const SHADER: &str = r#"
    #define RS "CBV(b0)"
    struct S { float4 tint; };
    ConstantBuffer<S> c : register(b0);

    [RootSignature(RS)]
    [shader("pixel")]
    float4 main() : SV_Target { return c.tint; }"#;

/// Each row has a flag or the placeholders of a synopsis, and the value with which to try such a
/// flag. The first row that matches is taken.
const EXAMPLE_VALUES: &[(&str, &str)] = &[
    ("-o", "out.dxil"),
    ("-HV", "2016"),
    ("-fspv-extension", "KHR"),
    ("-fspv-max-id", "3FFFFF"),
    ("-exports", "main"),
    ("--type", "S"),
    ("--decode", "dump"),
    ("--explain", "tint"),
    ("NAME", "main"),
    ("PROFILE", "ps_6_6"),
    ("NAME[=VALUE]", "A=2"),
    ("NAME=VALUE", "A=2"),
    ("NAME=A,B,...", "A=1,2"),
    ("NAME=FOLDER", "/Engine=."),
    ("OLD=NEW", "a=b"),
    ("FILE", "file"),
    ("[FILE]", "file"),
    ("FOLDER", "folder"),
    ("MACRO", "RS"),
    ("N", "1"),
    ("N SPACE", "1 all"),
    ("BINDING SET", "1 2"),
    ("REGISTER SPACE BINDING SET", "b0 0 1 2"),
    ("LIST", "dx,vk"),
    ("[LIST]", "dx,vk"),
    ("PASS", "gvn"),
    ("PASSES", "-O"),
    ("PASS VARIANT", "gvn other"),
    ("SEMANTIC", "SV_Target"),
    ("VERSION", "1.8"),
    ("utf8", "utf8"),
];

/// The flags whose descriptions list all their values in backticks.
const FLAGS_WITH_LISTED_VALUES: &[&str] = &[
    "-fdiagnostics-format",
    "--color",
    "--as",
    "-denorm",
    "-fspv-debug",
    "-default-linkage",
    "-force-rootsig-ver",
    "-fspv-target-env",
    "-fvk-stage-io-order",
    "--emit",
];

/// What those descriptions have in backticks besides values.
const NOT_VALUES: &[&str] = &["-Zi", "layout", "static"];

/// The first of these never ends, and the others need a file of their own kind. They have tests of
/// their own.
const UNTRIED_FLAGS: &[&str] = &[
    "--watch",
    "--jobs",
    "--check-host",
    "-link-version-from",
    "-dumpbin",
    "-getprivate",
    "-setprivate",
    "-setrootsignature",
    "-verifyrootsignature",
    "-Qpdb_in_private",
];

/// The book describes these flags for the project's own tools and for Cargo.
const FLAGS_OF_OTHER_TOOLS: &[&str] = &["-C", "--dxc", "--keep", "--list", "--target"];

#[test]
fn every_flag_in_the_books_tables_works_with_every_value_that_they_name() {
    let folder = Folder::with(&[("a.hlsl", SHADER), ("dump", &"\0".repeat(16))]);
    let page = fs::read_to_string(repository().join("book/src/command-line.md")).unwrap();

    let mut tried = 0;
    for row in table_rows(&page) {
        if row.section == "Refused by name" {
            for flag in code_spans(row.flags) {
                let error = format!("does not support `{flag}`");
                let arguments = format!("-T ps_6_6 a.hlsl {flag} x");
                folder.fails(&arguments, USAGE_ERROR, &[&error]);
            }
            continue;
        }
        for arguments in command_lines(&row) {
            let output = folder.run(&arguments);
            assert_eq!(output.status, Some(0), "{arguments}: {}", output.stderr);
            tried += 1;
        }
    }
    assert!(tried > 150, "only {tried} uses were found");
}

/// A row of a table of flags.
struct Row<'a> {
    /// The heading above the table.
    section: &'a str,
    /// The first cell, which opens with the synopsis.
    flags: &'a str,
    description: &'a str,
}

fn table_rows(page: &str) -> Vec<Row<'_>> {
    let (_, tables) = page.split_once(TABLES_MARKER).unwrap();
    let mut rows = Vec::new();
    let mut section = "";
    for line in tables.lines() {
        if let Some(heading) = line.strip_prefix("### ") {
            section = heading;
        } else if line.starts_with("| `")
            && let Some((flags, description)) = line.split_once(" | ")
        {
            rows.push(Row {
                section,
                flags,
                description,
            });
        }
    }
    rows
}

/// Returns the arguments that try a row's flag, once for each of its values.
fn command_lines(row: &Row) -> Vec<String> {
    let synopsis = code_spans(row.flags).next().unwrap();
    let (flag, placeholders) = synopsis.split_once([' ', '=']).unwrap_or((synopsis, ""));
    if UNTRIED_FLAGS.contains(&flag) {
        return Vec::new();
    }

    let values = values_to_try(flag, placeholders, row.description);
    assert!(!values.is_empty(), "no value was found for `{synopsis}`");

    // This is the flag, followed by the space or the equals sign that comes before a value.
    let prefix = synopsis.strip_suffix(placeholders).unwrap();
    let context = required_arguments(row.section, flag);
    let command_line = |value| format!("{context} a.hlsl {prefix}{value}");
    values.into_iter().map(command_line).collect()
}

fn values_to_try<'a>(flag: &str, placeholders: &str, description: &'a str) -> Vec<&'a str> {
    if placeholders.is_empty() {
        return vec![""];
    }
    if FLAGS_WITH_LISTED_VALUES.contains(&flag) {
        let spans = code_spans(description);
        return spans.filter(|span| !NOT_VALUES.contains(span)).collect();
    }
    // The versions of HLSL are years, which the description lists without backticks.
    if flag == "-HV" {
        let words = description.split([' ', ',']);
        return words.filter(|word| word.starts_with("20")).collect();
    }
    for &(key, value) in EXAMPLE_VALUES {
        if key == flag || key == placeholders {
            return vec![value];
        }
    }
    panic!("there is no example for `{flag} {placeholders}`");
}

/// Returns what else the command line needs for a flag to succeed.
fn required_arguments(section: &str, flag: &str) -> &'static str {
    match (section, flag) {
        ("Options of `hlslc layout`", _) => "layout",
        (_, "-Fd" | "-Qembed_debug" | "-Zss") => "-T ps_6_6 -Zi",
        (_, "-extractrootsignature" | "--permute" | "--all-entries") => "-T ps_6_6 -Fo out",
        ("SPIR-V", _) | (_, "-fspv-debug") => "-T ps_6_6 -spirv -fspv-target-env=vulkan1.1",
        ("Libraries", _) => "-T lib_6_6",
        _ => "-T ps_6_6",
    }
}

#[test]
fn every_flag_and_value_in_the_books_prose_is_known() {
    let flags = flags_in_prose();
    assert!(flags.len() > 50, "{flags:?}");

    // Prose may name a flag without its value or its subcommand, or name one that is refused.
    let errors_of_known_flags = ["must be followed by", "goes with", "does not support"];
    let folder = Folder::with(&[("a.hlsl", SHADER)]);
    for flag in flags {
        // With `--version` the flags are parsed, but no shader is needed.
        let output = folder.run(&format!("--version {}", flag.trim_end_matches('=')));
        if output.stderr.contains("with `hlslc layout`, it takes") {
            // `--emit` has other values in that subcommand.
            folder.passes(&format!("layout a.hlsl {flag}"));
        } else if output.status != Some(0) {
            let mut errors = errors_of_known_flags.iter();
            let is_known = errors.any(|error| output.stderr.contains(error));
            assert!(is_known, "{flag}: {}", output.stderr);
        }
    }
}

/// Returns the flags that the pages name outside code blocks and the tables of flags. Some come
/// with a value, as in `-fspv-debug=rich`.
fn flags_in_prose() -> BTreeSet<String> {
    let mut pages = files_under(&repository().join("book/src"), "md");
    pages.push(repository().join("README.md"));
    // The shared library has a few values that the command has not. `tests/api` tries those.
    pages.retain(|page| !page.ends_with("dxcompiler.md"));

    let mut flags = BTreeSet::new();
    for page in pages {
        let text = fs::read_to_string(page).unwrap();
        let before_tables = text.split(TABLES_MARKER).next().unwrap();
        for prose in before_tables.split("```").step_by(2) {
            for span in code_spans(prose) {
                if is_flag_of_hlslc(span) && !has_placeholder(span) {
                    flags.insert(span.to_owned());
                }
            }
        }
    }
    flags
}

fn is_flag_of_hlslc(span: &str) -> bool {
    let flag = span.split(' ').next().unwrap();
    let name = flag.trim_start_matches('-');
    flag.starts_with('-')
        && name.starts_with(char::is_alphabetic)
        && !FLAGS_OF_OTHER_TOOLS.contains(&flag)
}

/// Returns whether a flag comes with a wildcard or a word in capitals, which stand for any value.
fn has_placeholder(span: &str) -> bool {
    let is_in_capitals =
        |word: &str| word.contains(char::is_uppercase) && !word.contains(char::is_lowercase);
    span.contains(['*', '…', '{', '$']) || span.split([' ', '=']).skip(1).any(is_in_capitals)
}

/// Returns the pieces of `text` that stand between backticks.
fn code_spans(text: &str) -> impl Iterator<Item = &str> {
    text.split('`').skip(1).step_by(2)
}
