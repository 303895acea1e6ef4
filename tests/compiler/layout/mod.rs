//! `hlslc layout`, and the warning for declarations that DXC reads differently.

mod book;
mod comparisons;
mod dxc;
mod host;
mod random;
mod reports;

use serde_json::Value;

use crate::command_line::{Folder, Output};

fn run(source: &str, flags: &str) -> Output {
    Folder::with(&[("a.hlsl", source)]).run(&format!("layout a.hlsl {flags}"))
}

/// What a run that succeeds prints.
#[track_caller]
fn report(source: &str, flags: &str) -> String {
    let output = run(source, flags);
    assert_eq!(
        output.status,
        Some(0),
        "layout {flags}:\n{}{}",
        output.stderr,
        output.stdout
    );
    output.stdout
}

#[track_caller]
fn json(source: &str, flags: &str) -> Value {
    serde_json::from_str(&report(source, &format!("--emit json {flags}"))).unwrap()
}

/// Each part must be in the text, in which a run of spaces counts as one.
#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    let squeezed: String = text
        .lines()
        .map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ") + "\n")
        .collect();
    parts
        .iter()
        .for_each(|part| assert!(squeezed.contains(part), "no `{part}` in:\n{text}"));
}
