//! The DXIL back end: the container, the code, and what an application sees of both.

mod bindings;
mod bitcode;
mod code;
mod container;
mod libraries;
mod operations;
mod rays;
mod refusals;
mod root_signatures;
mod signatures;
mod stages;
mod validators;

use crate::support;

/// Compiles and validates a shader, and returns its LLVM assembly.
#[track_caller]
fn assembly(source: &str, flags: &str) -> String {
    support::compile(source, flags);
    support::emit(source, "asm", flags)
}

/// Returns the instructions that contain `text`. They are the indented lines of the assembly.
fn lines<'a>(assembly: &'a str, text: &str) -> Vec<&'a str> {
    assembly
        .lines()
        .filter(|line| line.starts_with("  ") && line.contains(text))
        .collect()
}

/// Asserts that a shader is refused at the line that holds `// here`, with `words` in the message.
#[track_caller]
fn assert_refused(source: &str, flags: &str, words: &str) {
    let marked = source.lines().position(|line| line.contains("// here"));
    let line_number = 1 + marked.expect("a line is marked");
    let location = format!("shader.hlsl:{line_number}:");

    let printed = support::refusal(source, &format!("{flags} -fdiagnostics-format=clang"));
    assert!(
        printed
            .lines()
            .any(|line| line.starts_with(&location) && line.contains(words)),
        "expected `{words}` at line {line_number}, but got:\n{printed}"
    );
}
