//! The `hlslc layout` command, and the warning for declarations that DXC lays out differently.

mod book;
mod broken_headers;
mod comparisons;
mod counterparts;
mod decoding;
mod dxc_warning;
mod errors;
mod explanations;
mod files;
mod host_structs;
mod maps;
mod random;
mod reports;

use serde_json::Value;

use crate::support::{Folder, Output, squeeze_spaces};

/// Runs `hlslc layout` on a source, which may succeed or fail.
fn run(source: &str, flags: &str) -> Output {
    Folder::with(&[("a.hlsl", source)]).run(&format!("layout a.hlsl {flags}"))
}

/// Runs `hlslc layout`, which must succeed, and returns the report that it prints.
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

/// Returns the report of `hlslc layout --emit json`.
#[track_caller]
fn json(source: &str, flags: &str) -> Value {
    serde_json::from_str(&report(source, &format!("--emit json {flags}"))).unwrap()
}

/// Asserts that each of `parts` occurs in a report, in which a run of spaces counts as one.
#[track_caller]
fn assert_has(report: &str, parts: &[&str]) {
    let squeezed = squeeze_spaces(report);
    for part in parts {
        assert!(squeezed.contains(part), "no `{part}` in:\n{report}");
    }
}
