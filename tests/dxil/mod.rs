//! The DXIL back end: the container, the code, and what an application sees of both.

mod bindings;
mod bitcode;
mod code;
mod container;
mod disassembly;
mod flattening;
mod geometry;
mod libraries;
mod listing_tables;
mod mesh;
mod micromaps;
mod operations;
mod rays;
mod readers;
mod refusals;
mod reordering;
mod root_signatures;
mod signatures;
mod tessellation;
mod validators;
mod work_graphs;

use self::readers::Assembly;
use crate::support;

/// Compiles a compute shader whose `body` may use the thread's index `i`, and the buffers `In` and
/// `Out`.
#[track_caller]
fn compute_shader(declarations: &str, body: &str, flags: &str) -> Assembly {
    let source = format!(
        "{declarations}
        StructuredBuffer<int> In : register(t0);
        RWStructuredBuffer<int4> Out : register(u0);

        [numthreads(8, 1, 1)]
        void main(uint i : SV_GroupIndex) {{
            {body}
        }}"
    );
    Assembly::of(&source, &format!("-T cs_6_0 {flags}"))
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
