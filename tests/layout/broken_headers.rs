//! `hlslc layout` reads a header that cannot be compiled by itself, but shows no layout that an
//! error has put in doubt.

use super::{assert_has, run};

#[test]
fn an_error_in_a_function_does_not_stop_the_report() {
    for function in [
        "float f() { return from_the_includer; }",
        "float f() { return 1 +; }",
        "Unknown f(Other x) { return x; }",
        "struct M { float f() { return missing(); } };",
    ] {
        let output = run(&format!("cbuffer C {{ float a; }};\n{function}"), "");
        assert_eq!(output.status, Some(0), "{function}\n{}", output.stderr);
        assert_has(&output.stdout, &["a float 0 4"]);
        assert_has(&output.stderr, &["note: ", "a.hlsl:2"]);
        assert!(!output.stderr.contains("error["), "{}", output.stderr);
    }
}

#[test]
fn a_warning_about_a_body_is_not_shown() {
    let output = run("float4 a; float3 f() { return a; }", "-WX");
    assert_eq!((output.status, output.stderr.as_str()), (Some(0), ""));
}

#[test]
fn a_check_says_that_a_broken_body_may_hide_a_buffer() {
    let output = run("float a;\nvoid f() { missing(); }", "--check dx,vk");
    assert_eq!(output.status, Some(0));
    assert_has(&output.stdout, &["not compared: any buffer", "a.hlsl:2"]);
}

#[test]
fn a_broken_struct_matters_only_if_a_buffer_holds_it() {
    let output = run("struct B { Unknown x; }; cbuffer C { float a; };", "");
    assert_eq!(output.status, Some(0), "{}", output.stderr);
    assert_has(&output.stdout, &["a float 0 4"]);
}

#[test]
fn a_buffer_that_depends_on_a_broken_struct_is_left_out_and_fails() {
    for user in [
        "StructuredBuffer<B> doubtful;",
        "struct Outer { B inner[2]; }; ConstantBuffer<Outer> doubtful;",
        "struct Derived : B { float z; }; ConstantBuffer<Derived> doubtful;",
        "struct Sized { float a[sizeof(B)]; }; ConstantBuffer<Sized> doubtful;",
        "struct Again { Unknown x; float z; }; ConstantBuffer<Again> doubtful;",
        "cbuffer doubtful { B b; float after; };",
    ] {
        let source =
            format!("struct B {{ Unknown x; float y; }}; {user} cbuffer C {{ float a; }};");
        let output = run(&source, "");
        assert_eq!(output.status, Some(1), "{user}");
        assert_has(&output.stderr, &["unknown type `Unknown`", "has no layout"]);
        assert_has(&output.stdout, &["cbuffer C"]);
        assert!(!output.stdout.contains("doubtful"), "{}", output.stdout);
    }
}

#[test]
fn an_error_in_a_global_stops_the_report() {
    for source in [
        "cbuffer C { float a; Unknown b; float c; };",
        "void f() { Unknown x; } cbuffer C { Unknown b; float c; };",
        "static const int N = missing; cbuffer C { float a; };",
        "cbuffer C { float4 a : packoffset(c0); float b : packoffset(c0); };",
    ] {
        let output = run(source, "");
        assert_eq!((output.status, output.stdout.as_str()), (Some(1), ""));
        assert_has(&output.stderr, &["a.hlsl:1"]);
    }
}
