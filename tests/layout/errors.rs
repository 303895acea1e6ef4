//! `hlslc layout` refuses wrong command lines, wrong sources, and layouts that are too large.

use super::{assert_has, run};
use crate::support::{Folder, numbered};

/// The exit code for a wrong command line.
const USAGE_ERROR: Option<i32> = Some(2);

#[test]
fn a_wrong_command_line_is_refused_with_nothing_on_stdout() {
    for flags in [
        "--map --emit c",     // Two kinds of output.
        "--check dx",         // Nothing to compare with.
        "--compare dx,metal", // Unknown rules.
        "--check dx+vk,gl",   // Two sets of rules in one configuration.
        "--emit ir",          // A format that only a compile has.
        "-Fo x",              // A flag that only a compile has.
        "--compare --emit c", // A format that shows one configuration.
    ] {
        let output = run("float a;", flags);
        assert_eq!(output.status, USAGE_ERROR, "{flags}");
        assert_eq!(output.stdout, "", "{flags}");
    }
}

#[test]
fn another_command_refuses_the_options_of_layout() {
    let folder = Folder::with(&[("a.hlsl", "")]);
    assert_eq!(folder.run("check a.hlsl --map").status, USAGE_ERROR);
}

#[test]
fn an_error_in_the_source_is_reported_at_its_line() {
    let output = run("cbuffer C { flaot a; };", "");
    assert_has(&output.stderr, &["a.hlsl:1"]);
}

#[test]
fn a_struct_of_millions_of_members_is_refused() {
    // Each struct holds two of the one before it, so the last has 2^22 floats.
    let doublings = numbered(22, "struct S$ { S@ a, b; };\n");
    let source = format!(
        "struct S0 {{ float x; }};
        {doublings}
        StructuredBuffer<S22> b;"
    );
    assert_has(&run(&source, "").stderr, &["more than the limit"]);
}

#[test]
fn an_offset_that_would_overflow_is_refused() {
    for source in [
        "struct S { [[vk::offset(4294967290)]] float4 a; float4 b; }; ConstantBuffer<S> s;",
        "struct S { [[vk::offset(1048576)]] float a; }; cbuffer C { S many[8192]; float b; };",
    ] {
        let output = run(source, "-spirv");
        assert_has(&output.stderr, &["more than the limit", "a.hlsl:1"]);
    }
}
