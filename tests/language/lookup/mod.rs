//! Which declaration a name or a call resolves to, among overloads, namespaces and templates.
//!
//! In each test, every candidate gives a different number, so the value of an expression shows
//! which was chosen. An expression such as `f(a) * 10 + f(b)` checks one call in each digit.

mod inline_arithmetic;
mod namespaces;
mod overloads;
mod templates;

use super::assert_contains;
use crate::support::{compile, refusal};

const FLAGS: &str = "-T cs_6_0 -spirv";

/// Returns a compute shader whose `body` may write to the buffer `data`.
fn shader(declarations: &str, body: &str) -> String {
    format!(
        "RWBuffer<uint> data;
        {declarations}
        [numthreads(1, 1, 1)] void main() {{ {body} }}"
    )
}

/// Asserts that an expression has the value `expected` after these global declarations.
#[track_caller]
fn assert_value(declarations: &str, expression: &str, expected: u32) {
    assert_value_with_locals(declarations, "", expression, expected);
}

/// Does what [`assert_value`] does, with `locals` as the statements before the expression.
#[track_caller]
fn assert_value_with_locals(declarations: &str, locals: &str, expression: &str, expected: u32) {
    let source = shader(declarations, &format!("{locals} data[0] = {expression};"));
    assert_stores(&source, FLAGS, expected);
}

/// Asserts that a [`shader`] stores `expected` in `data[0]`. Nothing is run: once its calls are
/// inlined and folded, the shader must compile to the same bytes as one that stores the literal.
#[track_caller]
fn assert_stores(source: &str, flags: &str, expected: u32) {
    let reference = shader("", &format!("data[0] = {expected};"));
    assert!(
        compile(source, flags).bytes == compile(&reference, flags).bytes,
        "the shader does not store {expected}:\n{source}"
    );
}

/// Asserts that a [`shader`] is refused with `words` in its diagnostics.
#[track_caller]
fn assert_refused(declarations: &str, body: &str, words: &str) {
    assert_contains(&refusal(&shader(declarations, body), FLAGS), words);
}
