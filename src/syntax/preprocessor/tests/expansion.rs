//! Tests of how text is cut into tokens, and how macros are expanded.

use super::{assert_expands_to, default_options, preprocess_files, preprocess_text};
use crate::target::Options;

#[test]
fn a_number_ends_before_a_swizzle() {
    let words =
        preprocess_text("1.xxx 1.0.xx 1.f.rr .5h.x 1.e3 1e-3.rr 0x1e+2 1.#INF 1..xx").words();
    assert_eq!(
        words,
        "1 . xxx 1.0 . xx 1.f . rr .5h . x 1.e3 1e-3 . rr 0x1e + 2 1.#INF 1. . xx"
    );
}

#[test]
fn a_splice_may_fall_inside_a_token() {
    assert_eq!(
        preprocess_text("#def\\\nine A 1 +\\\r\n= 2\nfl\\\noat A \"a\\\nb\"").words(),
        "float 1 += 2 \"ab\""
    );
}

#[test]
fn a_comment_is_a_space_even_across_lines_of_a_directive() {
    assert_expands_to(
        "#define A 1 /* \n */ 2 // 3\n/* */ # /* */ define B(x) x\nA/**/B(4)",
        "1 2 4",
    );
}

#[test]
fn an_unclosed_quote_ends_at_its_line() {
    assert_expands_to("#if 0\n'\n#endif\n#define Q \"é\nlive", "live");
}

#[test]
fn a_macro_is_not_expanded_inside_itself() {
    assert_expands_to("#define a a + b\n#define b a\na b", "a + a a + b");
    assert_expands_to("#define f(x) x f\nf(1)(2) f(f)(3)", "1 f(2) f f(3)");
}

#[test]
fn rescanning_takes_arguments_from_what_follows() {
    assert_expands_to("#define f(a) a*g\n#define g(a) f(a)\nf(2)(9)", "2*9*g");
    assert_expands_to(
        "#define f(a) [a]\n#define g f\ng /* */\n(1) g + f",
        "[1] f + f",
    );
}

#[test]
fn nested_calls_follow_the_example_in_the_c_standard() {
    assert_expands_to(
        "#define x 2
         #define f(a) f(x * (a))
         #define g f
         #define z z[0]
         #define h g(~
         #define m(a) a(w)
         #define w 0,1
         #define t(a) a
         f(y+1) + f(f(z)) % t(t(g)(0) + t)(1);
         g(x+(3,4)-w) | h 5) & m(f)^m(m);",
        "f(2*(y+1)) + f(2*(f(2*(z[0])))) % f(2*(0)) + t(1);
         f(2*(2+(3,4)-0,1)) | f(2*(~5)) & f(2*(0,1))^m(0,1);",
    );
}

#[test]
fn pasting_takes_arguments_as_written_and_skips_empty_ones() {
    assert_expands_to(
        "#define N 1
         #define P(a,b) a##b
         #define Q(a,b) P(a,b)
         P(t,N) Q(t,N) P(+,=) P(a b,c d)",
        "tN t1 += a bc d",
    );
    assert_expands_to(
        "#define T(x,y,z) x##y##z
         T(1,2,3) T(,4,5) T(6,,7) T(8,9,) T(,1,) T(,,)",
        "123 45 67 89 1",
    );
}

#[test]
fn legacy_expansion_expands_the_operands_of_a_paste() {
    let text = "
        #define N 3
        #define SLOT(a, b) a ## b #b
        SLOT(t, N) SLOT(, N)";
    assert_eq!(preprocess_text(text).words(), r#"tN "N" 3 "N""#);

    let legacy = Options {
        legacy_macro_expansion: true,
        ..default_options()
    };
    let run = preprocess_files(&[("a", text)], &legacy);
    assert_eq!(run.words(), r#"t3 "N" 3 "N""#);
}

#[test]
fn stringising_keeps_single_spaces_and_escapes_quotes() {
    assert_expands_to(
        "#define S(x) #x\nS(  a  +b\n\"c\\n\" ) S()",
        r#""a +b \"c\\n\"" """#,
    );
}

#[test]
fn a_variadic_macro_takes_the_remaining_arguments() {
    assert_expands_to(
        "#define V(a, ...) a(__VA_ARGS__)\nV(f) V(f, 1, (2, 3))",
        "f() f(1, (2, 3))",
    );
    assert_expands_to(
        "#define V(a, rest...) f(a, ## rest)\nV(1) V(1, 2, 3)",
        "f(1) f(1, 2, 3)",
    );
}

#[test]
fn directives_work_among_a_macros_arguments() {
    assert_expands_to(
        "#define F(a, b) b a\n#define ON 1\nF(1,\n#if ON\n2\n#else\n3\n#endif\n)",
        "2 1",
    );
}

#[test]
fn a_hash_that_a_macro_makes_is_not_a_directive() {
    assert_eq!(
        preprocess_text("#define H #\nH define X").words(),
        "# define X"
    );
}

#[test]
fn the_predefined_macros_describe_the_compile() {
    let options = Options {
        defines: vec![("X".into(), "1 + 2".into()), ("F(a)".into(), "a".into())],
        ..default_options()
    };
    let text = "
        __HLSL_VERSION __SHADER_TARGET_STAGE __SHADER_STAGE_COMPUTE __SHADER_TARGET_MINOR
        __spirv__ F(X)";
    let run = preprocess_files(&[("a", text)], &options);
    // The default options are SPIR-V and `cs_6_2`, and a compute shader is stage 5.
    assert_eq!(run.words(), "2021 5 5 2 1 1 + 2");
}

#[test]
fn only_the_value_of_a_profile_macro_reads_the_profile() {
    let reading = [
        "__SHADER_TARGET_STAGE",
        "#if __SHADER_TARGET_MINOR > 5\n#endif",
        "#define JOIN(a, b) a##b\nJOIN(__SPIRV_MINOR, _VERSION__)",
        "#define __SHADER_TARGET_MINOR 2",
    ];
    for text in reading {
        assert!(preprocess_text(text).output.reads_profile, "{text}");
    }

    let independent = [
        "__SHADER_TARGET_MAJOR __HLSL_VERSION __SHADER_STAGE_PIXEL",
        "#if defined(__SHADER_TARGET_STAGE)\n#endif",
        "#if 0\n__SHADER_TARGET_STAGE\n#endif",
        "#define UNUSED __SHADER_TARGET_STAGE",
        "#undef __SHADER_TARGET_MINOR\n#define __SHADER_TARGET_MINOR 1\n__SHADER_TARGET_MINOR",
    ];
    for text in independent {
        assert!(!preprocess_text(text).output.reads_profile, "{text}");
    }

    let redefining = Options {
        defines: vec![("__SHADER_TARGET_STAGE".into(), "0".into())],
        ..default_options()
    };
    assert!(
        preprocess_files(&[("a", "")], &redefining)
            .output
            .reads_profile
    );
}
