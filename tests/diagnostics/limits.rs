//! A shader that exceeds one of the compiler's limits gets an error that names the limit and the
//! line.
//!
//! The shaders are generated with [`numbered`], which repeats a text. In each copy, `@` becomes the
//! copy's number counting from 0, and `$` its number counting from 1.

use hlslc::{Diagnostic, ErrorKind, Options, Target};

use crate::support::numbered;

/// The lines of the test shader that hold its declarations and the body of its entry point.
const IN_DECLARATIONS: usize = 1;
const IN_BODY: usize = 3;

const MAX_FILE_SIZE: usize = 1 << 26;

/// Compiles a compute shader that must be refused, and returns the first error. `declarations` and
/// `body` are one line each. The body may use the `uint` `x` and the buffer `data`.
#[track_caller]
fn first_error(target: Target, declarations: &str, body: &str) -> Diagnostic {
    let source = format!(
        "{declarations}
        RWBuffer<uint> data; [numthreads(1, 1, 1)] void main(uint x : SV_GroupIndex) {{
            {body}
            data[0] = x;
        }}"
    );
    let options = Options::new(target).profile("cs_6_0");
    let read_huge_file = |_: &_| Ok(vec![b' '; MAX_FILE_SIZE + 1]);

    let mut error = hlslc::compile("a.hlsl", source, &options, read_huge_file).unwrap_err();
    assert_eq!(error.kind, ErrorKind::Shader, "{error}");
    let first = error.diagnostics.remove(0);
    assert!(first.location.is_some(), "{}", first.message);
    first
}

fn dxil_error(declarations: &str, body: &str) -> Diagnostic {
    first_error(Target::Dxil, declarations, body)
}

fn spirv_error(declarations: &str, body: &str) -> Diagnostic {
    first_error(Target::Spirv, declarations, body)
}

#[track_caller]
fn assert_limit(error: Diagnostic, line: usize, limit: &str) {
    assert_eq!(error.message, format!("more than the limit of {limit}"));
    assert_eq!(error.location.unwrap().line, line);
}

#[test]
fn the_preprocessor_names_its_limits() {
    let error = dxil_error("#include \"huge\"", "");
    assert_limit(error, IN_DECLARATIONS, "67108864 bytes in one file");

    // The shader includes itself.
    let error = dxil_error("#include \"a.hlsl\"", "");
    assert_limit(error, IN_DECLARATIONS, "200 nested includes");

    let error = dxil_error(&format!("#define F({}z)", numbered(1024, "p@,")), "");
    assert_limit(error, IN_DECLARATIONS, "1024 parameters of one macro");

    let nested_calls = "F(".repeat(1030) + &")".repeat(1030);
    let error = dxil_error("#define F(a) a", &nested_calls);
    assert_limit(error, IN_BODY, "1024 macro calls nested in arguments");
}

#[test]
fn the_parser_names_its_limits() {
    let error = dxil_error("", &"{".repeat(1024));
    assert_limit(error, IN_BODY, "1024 nested brackets");

    let error = dxil_error("", &("N::".repeat(70) + "x;"));
    assert_limit(error, IN_BODY, "64 `::` in one name");

    let error = dxil_error("", &("x + ".repeat(40_000) + "x;"));
    assert_limit(error, IN_BODY, "32768 operators and branches in one chain");
}

#[test]
fn the_checker_names_its_limits() {
    let error = dxil_error("", "uint a[65536][65536];");
    assert_limit(error, IN_BODY, "16777216 scalars in one type");

    let nested_structs = numbered(130, "struct S$ { S@ a; };");
    let error = dxil_error(&format!("struct S0 {{ int a; }}; {nested_structs}"), "");
    assert_limit(error, IN_DECLARATIONS, "128 levels of nested types");

    let huge_cast = "uint b[1 << 21] = (uint[1 << 21])a;";
    let error = dxil_error("static int a[1 << 21];", huge_cast);
    let limit = "1048576 scalars in one cast, list or byte-address access";
    assert_limit(error, IN_BODY, limit);

    let endless_template = "template<uint N> uint f() { return f<N + 1>(); }";
    let error = dxil_error(endless_template, "x = f<0>();");
    assert_limit(error, IN_DECLARATIONS, "256 nested template instantiations");
}

/// Declares `Sum<N>::value`, which instantiates `Sum<N - 1>` at the bottom of a chain of additions.
fn recursive_sum(addition_count: usize) -> String {
    let additions = " + 1".repeat(addition_count);
    format!(
        "template<int N> struct Sum {{ static const int value = Sum<N - 1>::value{additions}; }}; \
         template<> struct Sum<0> {{ static const int value = 0; }};"
    )
}

#[test]
fn nested_instantiations_meet_a_limit_when_each_starts_inside_a_long_chain() {
    let error = dxil_error(&recursive_sum(10_000), "x = Sum<250>::value;");
    let limit = "16384 expressions round a nested template instantiation";
    assert_limit(error, IN_DECLARATIONS, limit);
}

#[test]
fn an_outermost_instantiation_may_start_inside_any_chain() {
    let sum = recursive_sum(10);
    let additions = " + 1".repeat(20_000);
    let source = format!(
        "template<int N> struct Number {{ static const int value = N; }};
        {sum}
        int main() : SV_Target {{ return Number<1>::value{additions} + Sum<3>::value; }}"
    );
    let options = Options::new(Target::Dxil).profile("ps_6_0");
    let no_includes = |_: &_| Ok(Vec::new());
    hlslc::compile("a.hlsl", source, &options, no_includes).unwrap();
}

#[test]
fn templates_of_one_name_meet_a_limit_when_each_call_tries_them_all() {
    let templates = numbered(1024, "template<class T> void f(T a, T b[$]) {}") + "void f() {}";
    let error = dxil_error(&templates, &"f();".repeat(1025));
    let limit = "1048576 templates and specializations tried";
    assert_limit(error, IN_BODY, limit);
}

const OVERLOAD_LIMIT: &str = "33554432 overloads compared with calls and declarations";

#[test]
fn overloads_meet_a_limit_when_each_call_tries_them_all() {
    let overloads = numbered(8200, "void f(uint a[$]) {}") + "void f() {}";
    let error = dxil_error(&overloads, &"f();".repeat(4200));
    assert_limit(error, IN_BODY, OVERLOAD_LIMIT);
}

#[test]
fn calls_meet_a_limit_when_each_searches_the_namespaces_of_a_deeply_nested_type() {
    let nested_types = numbered(6000, "typedef W<T@> T$;");
    let declarations = format!(
        "template<class T> struct W {{}}; \
         struct T0 {{}}; \
         {nested_types} \
         void f(T6000 t) {{}}"
    );
    let body = format!("T6000 t; {}", "f(t);".repeat(2000));
    assert_limit(dxil_error(&declarations, &body), IN_BODY, OVERLOAD_LIMIT);
}

#[test]
fn lookups_meet_a_limit_when_each_must_go_through_all_the_namespaces_again() {
    let link = "namespace N$ { using namespace N@; } using namespace N$; static int v@ = c;";
    let chain = numbered(3000, link);
    let declarations = format!(
        "namespace Far {{ static int c; }} \
         namespace N0 {{ using namespace Far; }} \
         {chain}"
    );
    let limit = "8388608 namespaces and overloads searched for `using`";
    assert_limit(dxil_error(&declarations, ""), IN_DECLARATIONS, limit);
}

const MERGE_LIMIT: &str = "4194304 members and resources merged where branches meet";

#[test]
fn resources_meet_a_limit_when_every_case_of_a_switch_passes_on_all_of_them() {
    let locals = numbered(2100, "Buffer<uint> r@ = b[0];");
    let cases = numbered(2100, "case @: r@ = b[@]; break;");
    let body = format!("{locals} switch (x) {{ {cases} }}");
    let error = spirv_error("Buffer<uint> b[];", &body);
    assert_limit(error, IN_BODY, MERGE_LIMIT);
}

#[test]
fn members_meet_a_limit_when_every_return_passes_on_all_of_them() {
    let members = numbered(2100, "uint m@;");
    let cases = numbered(2100, "case @: all[@].m0 = x; return s;");
    let declarations = format!(
        "struct S {{ {members} }}; \
         RWStructuredBuffer<S> all; \
         S f(uint x) {{ S s = all[0]; switch (x) {{ {cases} }} return all[1]; }}"
    );

    let message = spirv_error(&declarations, "x = f(x).m7;").message;
    assert!(message.ends_with(MERGE_LIMIT), "{message}");
    let message = dxil_error(&declarations, "all[2] = f(x);").message;
    assert!(message.ends_with(MERGE_LIMIT), "{message}");
}

#[test]
fn inlining_names_its_limits() {
    let doubling = numbered(40, "uint f$(uint v) { return f@(f@(v)); }");
    let declarations = format!("uint f0(uint v) {{ return v; }} {doubling}");
    let error = dxil_error(&declarations, "x = f40(x);");
    let limit = "2097152 instructions from inlining and unrolling";
    assert_limit(error, IN_DECLARATIONS, limit);

    let chain = numbered(8200, "void f$() { f@(); }");
    let error = dxil_error(&format!("void f0() {{}} {chain}"), "f8200();");
    let limit = "8192 nested calls, branches and loops";
    assert_limit(error, IN_DECLARATIONS, limit);
}

#[test]
fn spirv_names_the_limits_of_its_format() {
    let labels = numbered(16_384, "case @:");
    let error = spirv_error("", &format!("switch (x) {{ {labels} x = data[1]; }}"));
    assert_limit(error, IN_BODY, "16383 cases in a SPIR-V switch");

    let nested_loops = numbered(1030, "while (data[@] > x) ") + "x++;";
    let error = spirv_error("", &nested_loops);
    assert_limit(error, IN_BODY, "1023 nested branches and loops in SPIR-V");
}
