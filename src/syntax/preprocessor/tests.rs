//! The preprocessor against C's rules and DXC's search order.

use super::expander::spell;
use super::*;
use crate::base::files::Memory;
use crate::target::{Majorness, Profile, Target};

struct Run {
    output: Preprocessed,
    symbols: Symbols,
    sources: SourceMap,
    reports: Vec<Diagnostic>,
}

fn options() -> Options {
    Options::new(Target::Spirv, Profile::parse("cs_6_2").unwrap())
}

fn run_with(files: &[(&str, &str)], options: &Options) -> Run {
    let (mut symbols, mut sources, mut diagnostics) = Default::default();
    let output = preprocess(
        Path::new(files[0].0),
        &Memory(files),
        options,
        &mut symbols,
        &mut sources,
        &mut diagnostics,
    );
    Run {
        output,
        symbols,
        sources,
        reports: diagnostics.into_vec(),
    }
}

fn run(text: &str) -> Run {
    run_with(&[("a.hlsl", text)], &options())
}

impl Run {
    /// The tokens with one space between each two.
    #[track_caller]
    fn words(&self) -> String {
        assert!(self.reports.is_empty(), "{:?}", self.reports);
        let words: Vec<_> = self
            .output
            .tokens
            .iter()
            .map(|token| token.spelling(&self.symbols))
            .collect();
        words.join(" ")
    }

    fn messages(&self) -> Vec<String> {
        let line = |report: &Diagnostic| {
            self.sources
                .point(self.sources.site(report.primary.span).start)
                .unwrap()
                .line
        };
        self.reports
            .iter()
            .map(|report| format!("{}: {}", line(report), report.message))
            .collect()
    }
}

#[track_caller]
fn expands(text: &str, expected: &str) {
    assert_eq!(run(text).words(), run(expected).words());
}

#[test]
fn a_number_ends_before_a_swizzle() {
    let words = run("1.xxx 1.0.xx 1.f.rr .5h.x 1.e3 1e-3.rr 0x1e+2 1.#INF 1..xx").words();
    assert_eq!(
        words,
        "1 . xxx 1.0 . xx 1.f . rr .5h . x 1.e3 1e-3 . rr 0x1e + 2 1.#INF 1. . xx"
    );
}

#[test]
fn a_splice_may_fall_inside_a_token() {
    assert_eq!(
        run("#def\\\nine A 1 +\\\r\n= 2\nfl\\\noat A \"a\\\nb\"").words(),
        "float 1 += 2 \"ab\""
    );
}

#[test]
fn a_comment_is_a_space_even_across_lines_of_a_directive() {
    expands(
        "#define A 1 /* \n */ 2 // 3\n/* */ # /* */ define B(x) x\nA/**/B(4)",
        "1 2 4",
    );
}

#[test]
fn a_macro_is_not_expanded_inside_itself() {
    expands("#define a a + b\n#define b a\na b", "a + a a + b");
    expands("#define f(x) x f\nf(1)(2) f(f)(3)", "1 f(2) f f(3)");
}

#[test]
fn rescanning_takes_arguments_from_what_follows() {
    expands("#define f(a) a*g\n#define g(a) f(a)\nf(2)(9)", "2*9*g");
    expands(
        "#define f(a) [a]\n#define g f\ng /* */\n(1) g + f",
        "[1] f + f",
    );
}

#[test]
fn nested_calls_follow_the_standard() {
    let definitions = "#define x 2\n#define f(a) f(x * (a))\n#define g f\n#define z z[0]\n#define h g(~\n\
        #define m(a) a(w)\n#define w 0,1\n#define t(a) a\n";
    expands(
        &format!(
            "{definitions}f(y+1) + f(f(z)) % t(t(g)(0) + t)(1); g(x+(3,4)-w) | h 5) & m(f)^m(m);"
        ),
        "f(2*(y+1)) + f(2*(f(2*(z[0])))) % f(2*(0)) + t(1); f(2*(2+(3,4)-0,1)) | f(2*(~5)) & f(2*(0,1))^m(0,1);",
    );
}

#[test]
fn pasting_takes_arguments_as_written_and_skips_empty_ones() {
    expands(
        "#define N 1\n#define P(a,b) a##b\n#define Q(a,b) P(a,b)\nP(t,N) Q(t,N) P(+,=) P(a b,c d)",
        "tN t1 += a bc d",
    );
    expands(
        "#define T(x,y,z) x##y##z\nT(1,2,3) T(,4,5) T(6,,7) T(8,9,) T(,1,) T(,,)",
        "123 45 67 89 1",
    );
}

#[test]
fn stringising_keeps_single_spaces_and_escapes_quotes() {
    expands(
        "#define S(x) #x\nS(  a  +b\n\"c\\n\" ) S()",
        r#""a +b \"c\\n\"" """#,
    );
}

#[test]
fn a_variadic_macro_takes_the_remaining_arguments() {
    expands(
        "#define V(a, ...) a(__VA_ARGS__)\nV(f) V(f, 1, (2, 3))",
        "f() f(1, (2, 3))",
    );
    expands(
        "#define V(a, rest...) f(a, ## rest)\nV(1) V(1, 2, 3)",
        "f(1) f(1, 2, 3)",
    );
}

#[test]
fn directives_work_among_a_macros_arguments() {
    expands(
        "#define F(a, b) b a\n#define ON 1\nF(1,\n#if ON\n2\n#else\n3\n#endif\n)",
        "2 1",
    );
}

#[test]
fn a_hash_that_a_macro_makes_is_not_a_directive() {
    assert_eq!(run("#define H #\nH define X").words(), "# define X");
}

#[test]
fn conditions_follow_c() {
    let truths = [
        "1 + 2 * 3 == 7 && 1 << 2 + 1 == 8",
        "-1 < 0 && !(-1 < 0u) && -7 / 2 == -3 && -8 >> 1 == -4",
        "1 || 1 / 0",
        "!(1, 0) && (0, 2) == 2",
        "(0 ? 1 / 0 : 2) == 2",
        "defined A && defined(A) && !defined B && B == 0 && IS",
        "true && !false && 'a' == 97 && ~0 == -1",
        r"'\xff' == -1 && '\x7f' == 127 && '\x01\xff' == 511",
        "(-9223372036854775807 - 1) / -1",
        "__has_include(\"a.hlsl\") && !__has_include(<b.h>) && defined(__has_include)",
    ];
    for truth in truths {
        expands(
            &format!("#define A\n#define IS defined(A)\n#if {truth}\nyes\n#else\nno\n#endif"),
            "yes",
        );
    }
}

#[test]
fn only_the_first_true_branch_is_read() {
    expands(
        "#if 0\na\n#elif 1\nb\n#elif 1 / 0\nc\n#else\nd\n#endif",
        "b",
    );
}

#[test]
fn a_dead_branch_may_hold_anything_but_keeps_its_comments() {
    expands(
        "#if 0\ndon't @ \"/*\"\n#bogus\n#if 1\n#else\n#endif\n/*\n#endif\n*/ x # endif\n  #else\nlive\n#endif",
        "live",
    );
}

#[test]
fn an_unclosed_quote_ends_at_its_line() {
    expands("#if 0\n'\n#endif\n#define Q \"é\nlive", "live");
}

#[test]
fn the_predefined_macros_describe_the_compile() {
    let options = Options {
        defines: vec![("X".into(), "1 + 2".into()), ("F(a)".into(), "a".into())],
        ..options()
    };
    let text = "__HLSL_VERSION __SHADER_TARGET_STAGE __SHADER_STAGE_COMPUTE __SHADER_TARGET_MINOR __spirv__ F(X)";
    assert_eq!(
        run_with(&[("a", text)], &options).words(),
        "2021 5 5 2 1 1 + 2"
    );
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
        assert!(run(text).output.reads_profile, "{text}");
    }

    let independent = [
        "__SHADER_TARGET_MAJOR __HLSL_VERSION __SHADER_STAGE_PIXEL",
        "#if defined(__SHADER_TARGET_STAGE)\n#endif",
        "#if 0\n__SHADER_TARGET_STAGE\n#endif",
        "#define UNUSED __SHADER_TARGET_STAGE",
        "#undef __SHADER_TARGET_MINOR\n#define __SHADER_TARGET_MINOR 1\n__SHADER_TARGET_MINOR",
    ];
    for text in independent {
        assert!(!run(text).output.reads_profile, "{text}");
    }

    let redefining = Options {
        defines: vec![("__SHADER_TARGET_STAGE".into(), "0".into())],
        ..options()
    };
    assert!(run_with(&[("a", "")], &redefining).output.reads_profile);
}

#[test]
fn line_renumbers_what_follows() {
    let text = "#define L __LINE__\nL \\\nL\n#line 40 \"b.hlsl\"\n\nL __FILE__\n# 7\nL __FILE__ __COUNTER__ __COUNTER__";
    expands(text, "2 3 41 \"b.hlsl\" 7 \"b.hlsl\" 0 1");
}

#[test]
fn a_quoted_include_is_sought_beside_each_includer_before_the_folders() {
    let files = [
        (
            "top/a",
            "#include \"sub\\b\"\n#include <c>\n#define NAME \"e\"\n#include NAME",
        ),
        ("top/sub/b", "#include \"c\"\n#include \"d\""),
        ("top/sub/c", "beside"),
        ("top/c", "wrong"),
        ("top/d", "above"),
        ("lib/c", "angled"),
        ("lib/d", "wrong"),
        ("lib/e", "last"),
    ];
    let options = Options {
        include_dirs: vec!["lib".into()],
        ..options()
    };
    assert_eq!(
        run_with(&files, &options).words(),
        "beside above angled last"
    );
}

#[test]
fn a_guarded_file_is_entered_once_until_its_macro_is_undefined() {
    let main =
        "#include \"g\"\n#include \"g\"\n#include \"o\"\n#include \"o\"\n#undef G\n#include \"g\"";
    let files = [
        ("a", main),
        ("g", "// c\n#ifndef G\n#define G\ng\n#endif // G\n"),
        ("o", "#pragma once\no"),
    ];
    let run = run_with(&files, &options());
    assert_eq!((run.words().as_str(), run.output.inclusions), ("g o g", 3));
}

#[test]
fn text_outside_an_ifndef_makes_it_no_guard() {
    for header in [
        "x\n#ifndef G\n#define G\n#endif",
        "#ifndef G\n#define G\n#endif\nx",
        "#ifndef G\n#define G\nx\n#else\nx\n#endif",
    ] {
        assert_eq!(
            run_with(
                &[("a", "#include \"g\"\n#include \"g\""), ("g", header)],
                &options()
            )
            .words(),
            "x x"
        );
    }
}

#[test]
fn pragmas_are_recorded_where_they_stand() {
    let run = run(
        "a\n#pragma pack_matrix(row_major)\n#pragma warning(disable: 1)\n#define P(x) _Pragma(#x)\nb P(dxc diagnostic push) c",
    );
    let effects: Vec<_> = run
        .output
        .pragmas
        .iter()
        .map(|pragma| (pragma.index, pragma.effect.clone()))
        .collect();
    let push = Effect::Warnings(WarningControl::Push);
    assert_eq!(
        effects,
        [
            (1, Effect::PackMatrix(Majorness::Row)),
            (1, Effect::None),
            (2, push)
        ]
    );
    assert_eq!(run.words(), "a b c");
}

#[test]
fn the_root_signature_macro_is_read_after_the_file_ends() {
    let options = Options {
        root_signature_macro: Some("RS".into()),
        ..options()
    };
    let run = run_with(
        &[(
            "a",
            "#define RS FLAGS \", CBV(b\" SLOT \")\"\n#define FLAGS \"RootFlags(0)\"\n#define SLOT \"1\"",
        )],
        &options,
    );
    let text: String = run
        .output
        .root_signature
        .unwrap()
        .into_iter()
        .map(|(piece, _)| piece)
        .collect();
    assert_eq!(text, "RootFlags(0), CBV(b1)");
}

#[test]
fn a_token_is_traced_through_its_macros_and_includes() {
    let run = run_with(
        &[
            ("a", "\n#include \"b\""),
            ("b", "#define IN(x) x##y\n#define OUT(x) (IN(x))\n OUT(z)"),
        ],
        &options(),
    );
    let (span, sources) = (run.output.tokens[1].span, &run.sources);
    let chain: Vec<_> = sources
        .expansions(span)
        .iter()
        .map(|step| (step.name, sources.text(step.definition)))
        .collect();
    assert_eq!(chain, [("IN", "x##y"), ("OUT", "IN(x)")]);
    assert_eq!(sources.text(span), "OUT(z)");
    assert_eq!(
        sources
            .includes(span)
            .map(|include| sources.text(include))
            .collect::<Vec<_>>(),
        ["\"b\""]
    );
}

#[test]
fn preprocessed_text_reads_back_as_the_same_tokens_on_the_same_lines() {
    let first = run(
        "#define N -1\n#define E\n#define I(x) x\n-N I(a)I(b) +E+\n#pragma pack_matrix(row_major)\n#line 90\nE c",
    );
    let second = run(&first.output.to_source(&first.symbols, &first.sources));
    assert_eq!(second.words(), "- - 1 a b + + c");
    assert_eq!(second.output.pragmas[0].index, 7);
    assert_eq!(
        second
            .sources
            .point(second.output.tokens[7].span.start)
            .unwrap()
            .line,
        90
    );
    assert_eq!(spell(&second.output.tokens[..3], &second.symbols), "- -1");
}

#[test]
fn each_mistake_is_one_report() {
    let cases = [
        ("#if 1\n", "1: this has no `#endif`"),
        (
            "#if 0\n#else\n#else\n#endif",
            "3: this `#else` comes after an `#else`",
        ),
        ("#endif", "1: this `#endif` has no `#if`"),
        ("#if 1 +\n#endif", "1: expected an integer after `+`"),
        ("#if 1 / 0\n#endif", "1: the condition divides by zero"),
        (
            "#defnie A 1\n#if !A\n#error\n#endif",
            "1: `#defnie` is not a directive",
        ),
        ("#error don't // do this", "1: don't // do this"),
        (
            "#define F(a) a\nF(1, 2)",
            "2: the macro `F` takes 1 argument, but is given 2",
        ),
        (
            "#define F(a) a\nF(1",
            "2: the arguments of the macro `F` have no `)`",
        ),
        (
            "#define F(a) a##+\nF(b)",
            "2: `##` joins `b` and `+`, which do not make one token",
        ),
        (
            "#define F(a, a)",
            "1: the macro has two parameters named `a`",
        ),
        (
            "#define A 1\n#define A  1\n#define A 2",
            "3: the macro `A` is redefined",
        ),
        ("#include \"b\"\n#include \"c\"", "1: cannot find `b`"),
        (
            "#include \"a.hlsl\"\n#include \"a.hlsl\"",
            "1: more than the limit of 200 nested includes",
        ),
        ("#if 1\n/* a", "2: this comment never ends"),
        (
            "// a \\\n// b\n// c\\\nint d;",
            "3: this `//` comment ends in a backslash, so the next line is part of it",
        ),
    ];
    for (text, message) in cases {
        assert_eq!(run(text).messages(), [message]);
    }
}

#[test]
fn legacy_expansion_expands_the_operands_of_a_paste() {
    let files = [(
        "a",
        "#define N 3\n#define SLOT(a, b) a ## b #b\nSLOT(t, N) SLOT(, N)",
    )];
    assert_eq!(run_with(&files, &options()).words(), r#"tN "N" 3 "N""#);
    assert_eq!(
        run_with(
            &files,
            &Options {
                legacy_macro_expansion: true,
                ..options()
            }
        )
        .words(),
        r#"t3 "N" 3 "N""#
    );
}

#[test]
fn line_directives_can_be_ignored() {
    let files = [("a", "#line 70 \"b\"\n__LINE__ __FILE__")];
    assert_eq!(run_with(&files, &options()).words(), r#"70 "b""#);
    assert_eq!(
        run_with(
            &files,
            &Options {
                ignore_line_directives: true,
                ..options()
            }
        )
        .words(),
        r#"2 "a""#
    );
}

#[test]
fn a_header_built_into_dxc_is_refused_by_name_unless_a_folder_has_it() {
    let main = ("a", "#include <vk/spirv.h>");
    assert!(
        run_with(&[main], &options()).reports[0].notes[0].contains("DXC has a built-in header")
    );
    let options = Options {
        include_dirs: vec!["dxc".into()],
        ..options()
    };
    assert_eq!(
        run_with(&[main, ("dxc/vk/spirv.h", "found")], &options).words(),
        "found"
    );
}
