//! Past a limit, the error names it and the line.

use hlslc::{ErrorKind, Options, Target};

use crate::support::numbered;

/// The error for a shader with `declarations` on line 1 and `body` on line 3, as `line: message`.
fn error(target: Target, declarations: &str, body: &str) -> String {
    let source = format!(
        "{declarations}\nRWBuffer<uint> data; [numthreads(1, 1, 1)] void main(uint x : SV_GroupIndex) {{\n{body}\ndata[0] = x; }}"
    );
    let include = |_: &_| Ok(vec![b' '; (1 << 26) + 1]);
    let error = hlslc::compile(
        "a.hlsl",
        source,
        &Options::new(target).profile("cs_6_0"),
        include,
    )
    .unwrap_err();
    assert_eq!(error.kind, ErrorKind::Shader, "{error}");
    let first = &error.diagnostics[0];
    format!(
        "{}: {}",
        first.location.as_ref().expect("the error has a place").line,
        first.message
    )
}

#[track_caller]
fn exceeds(target: Target, declarations: &str, body: &str, line: u32, limit: &str) {
    assert_eq!(
        error(target, declarations, body),
        format!("{line}: more than the limit of {limit}")
    );
}

#[test]
fn the_preprocessor_and_the_parser_name_their_limits() {
    let exceeds = |declarations: &str, body: &str, line, limit| {
        exceeds(Target::Dxil, declarations, body, line, limit)
    };
    exceeds("#include \"huge\"", "", 1, "67108864 bytes in one file");
    exceeds("#include \"a.hlsl\"", "", 1, "200 nested includes");
    exceeds(
        &format!("#define F({}z)", numbered(1024, "p@,")),
        "",
        1,
        "1024 parameters of one macro",
    );
    exceeds(
        "#define F(a) a",
        &(numbered(1030, "F(") + &numbered(1030, ")")),
        3,
        "1024 macro calls nested in arguments",
    );
    exceeds("", &numbered(1024, "{"), 3, "1024 nested brackets");
    exceeds("", &(numbered(70, "N::") + "x;"), 3, "64 `::` in one name");
    exceeds(
        "",
        &(numbered(40_000, "x + ") + "x;"),
        3,
        "32768 operators and branches in one chain",
    );
}

#[test]
fn the_checker_names_its_limits() {
    let exceeds = |declarations: &str, body: &str, line, limit| {
        exceeds(Target::Dxil, declarations, body, line, limit)
    };
    exceeds(
        "",
        "uint a[65536][65536];",
        3,
        "16777216 scalars in one type",
    );
    exceeds(
        &format!(
            "struct S0 {{ int a; }};{}",
            numbered(130, "struct S$ { S@ a; };")
        ),
        "",
        1,
        "128 levels of nested types",
    );
    exceeds(
        "static int a[1 << 21];",
        "uint b[1 << 21] = (uint[1 << 21])a;",
        3,
        "1048576 scalars in one cast, list or byte-address access",
    );
    exceeds(
        "template<uint N> uint f() { return f<N + 1>(); }",
        "x = f<0>();",
        1,
        "256 nested template instantiations",
    );
}

/// `Sum<N>::value` instantiates `Sum<N - 1>` at the bottom of a chain of `operators` additions.
fn recursive_sum(operators: usize) -> String {
    format!(
        "template<int N> struct Sum {{ static const int value = Sum<N - 1>::value{}; }}; \
         template<> struct Sum<0> {{ static const int value = 0; }};",
        " + 1".repeat(operators)
    )
}

#[test]
fn nested_instantiations_meet_a_limit_when_each_starts_inside_a_long_chain() {
    exceeds(
        Target::Dxil,
        &recursive_sum(10_000),
        "x = Sum<250>::value;",
        1,
        "16384 expressions round a nested template instantiation",
    );
}

#[test]
fn an_outermost_instantiation_may_start_inside_any_chain() {
    let source = format!(
        "template<int N> struct Number {{ static const int value = N; }}; {}
         int main() : SV_Target {{ return Number<1>::value{} + Sum<3>::value; }}",
        recursive_sum(10),
        " + 1".repeat(20_000)
    );
    let options = Options::new(Target::Dxil).profile("ps_6_0");
    let no_includes = |_: &_| Ok(Vec::new());
    hlslc::compile("a.hlsl", source, &options, no_includes).unwrap();
}

#[test]
fn templates_of_one_name_meet_a_limit_when_each_call_tries_them_all() {
    let templates = numbered(1024, "template<class T> void f(T a, T b[$]) {}") + "void f() {}";
    exceeds(
        Target::Dxil,
        &templates,
        &numbered(1025, "f();"),
        3,
        "1048576 templates and specializations tried",
    );
}

#[test]
fn overloads_meet_a_limit_when_each_call_tries_them_all() {
    let overloads = numbered(8200, "void f(uint a[$]) {}") + "void f() {}";
    exceeds(
        Target::Dxil,
        &overloads,
        &numbered(4200, "f();"),
        3,
        "33554432 overloads compared with calls and declarations",
    );
}

#[test]
fn calls_meet_a_limit_when_each_searches_the_namespaces_of_a_deeply_nested_type() {
    let nested = numbered(6000, "typedef W<T@> T$;");
    let declarations =
        format!("template<class T> struct W {{}}; struct T0 {{}}; {nested} void f(T6000 t) {{}}");
    let body = format!("T6000 t; {}", numbered(2000, "f(t);"));
    exceeds(
        Target::Dxil,
        &declarations,
        &body,
        3,
        "33554432 overloads compared with calls and declarations",
    );
}

#[test]
fn lookups_meet_a_limit_when_each_must_go_through_all_the_namespaces_again() {
    let chain = numbered(
        3000,
        "namespace N$ { using namespace N@; } using namespace N$; static int v@ = c;",
    );
    let declarations = format!(
        "namespace Far {{ static int c; }} namespace N0 {{ using namespace Far; }} {chain}"
    );
    exceeds(
        Target::Dxil,
        &declarations,
        "",
        1,
        "8388608 namespaces and overloads searched for `using`",
    );
}

#[test]
fn what_every_exit_must_pass_on_meets_a_limit() {
    let limit = "4194304 members and resources merged where branches meet";
    let (locals, cases) = (
        numbered(2100, "Buffer<uint> r@ = b[0];"),
        numbered(2100, "case @: r@ = b[@]; break;"),
    );
    exceeds(
        Target::Spirv,
        "Buffer<uint> b[];",
        &format!("{locals} switch (x) {{ {cases} }}"),
        3,
        limit,
    );

    let returns = format!(
        "struct S {{ {} }}; RWStructuredBuffer<S> all; S f(uint x) {{ S s = all[0]; switch (x) {{ {} }} return all[1]; }}",
        numbered(2100, "uint m@;"),
        numbered(2100, "case @: all[@].m0 = x; return s;")
    );
    for (target, body) in [
        (Target::Spirv, "x = f(x).m7;"),
        (Target::Dxil, "all[2] = f(x);"),
    ] {
        assert!(error(target, &returns, body).ends_with(limit), "{body}");
    }
}

#[test]
fn inlining_names_its_limits() {
    let doubling = format!(
        "uint f0(uint v) {{ return v; }}{}",
        numbered(40, "uint f$(uint v) { return f@(f@(v)); }")
    );
    exceeds(
        Target::Dxil,
        &doubling,
        "x = f40(x);",
        1,
        "2097152 instructions from inlining and unrolling",
    );
    let chain = format!("void f0() {{}}{}", numbered(8200, "void f$() { f@(); }"));
    exceeds(
        Target::Dxil,
        &chain,
        "f8200();",
        1,
        "8192 nested calls, branches and loops",
    );
}

#[test]
fn spirv_names_the_limits_of_its_format() {
    let exceeds = |body: String, limit| exceeds(Target::Spirv, "", &body, 3, limit);
    exceeds(
        format!(
            "switch (x) {{ {} x = data[1]; }}",
            numbered(16_384, "case @:")
        ),
        "16383 cases in a SPIR-V switch",
    );
    exceeds(
        numbered(1030, "while (data[@] > x) ") + "x++;",
        "1023 nested branches and loops in SPIR-V",
    );
}
