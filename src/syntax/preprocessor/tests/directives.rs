//! Tests of conditionals, `#line` and `#pragma`, and of the diagnostics for malformed directives.

use super::{assert_expands_to, default_options, preprocess_files, preprocess_text};
use crate::syntax::{PragmaEffect, WarningControl};
use crate::target::{Majorness, Options};

#[test]
fn conditions_follow_c() {
    let true_conditions = [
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
    for condition in true_conditions {
        let text = format!(
            "#define A
             #define IS defined(A)
             #if {condition}
             yes
             #else
             no
             #endif"
        );
        assert_expands_to(&text, "yes");
    }
}

#[test]
fn only_the_first_true_branch_is_read() {
    assert_expands_to(
        "#if 0\na\n#elif 1\nb\n#elif 1 / 0\nc\n#else\nd\n#endif",
        "b",
    );
}

#[test]
fn a_dead_branch_may_hold_anything_but_keeps_its_comments() {
    let text = r#"
        #if 0
        don't @ "/*"
        #bogus
        #if 1
        #else
        #endif
        /*
        #endif
        */ x # endif
        #else
        live
        #endif"#;
    assert_expands_to(text, "live");
}

#[test]
fn line_renumbers_what_follows() {
    let text = r#"#define L __LINE__
        L \
        L
        #line 40 "b.hlsl"

        L __FILE__
        # 7
        L __FILE__ __COUNTER__ __COUNTER__"#;
    assert_expands_to(text, r#"2 3 41 "b.hlsl" 7 "b.hlsl" 0 1"#);
}

#[test]
fn line_directives_can_be_ignored() {
    let text = "#line 70 \"b\"\n__LINE__ __FILE__";
    assert_eq!(preprocess_text(text).words(), r#"70 "b""#);

    let ignoring = Options {
        ignore_line_directives: true,
        ..default_options()
    };
    let run = preprocess_files(&[("a", text)], &ignoring);
    assert_eq!(run.words(), r#"2 "a""#);
}

#[test]
fn pragmas_are_recorded_where_they_stand() {
    let run = preprocess_text(
        "a
         #pragma pack_matrix(row_major)
         #pragma warning(disable: 1)
         #define P(x) _Pragma(#x)
         b P(dxc diagnostic push) c",
    );
    assert_eq!(run.words(), "a b c");

    let pragmas = run.output.pragmas.into_iter();
    let recorded: Vec<_> = pragmas
        .map(|pragma| (pragma.index, pragma.effect))
        .collect();
    let expected = [
        (1, PragmaEffect::PackMatrix(Majorness::Row)),
        (1, PragmaEffect::None),
        (2, PragmaEffect::Warnings(WarningControl::Push)),
    ];
    assert_eq!(recorded, expected);
}

/// Each row has a text with one mistake, and its diagnostic as `line: message`.
#[rustfmt::skip]
const MISTAKES: &[(&str, &str)] = &[
    ("#if 1\n", "1: this has no `#endif`"),
    ("#if 0\n#else\n#else\n#endif", "3: this `#else` comes after an `#else`"),
    ("#endif", "1: this `#endif` has no `#if`"),
    ("#if 1 +\n#endif", "1: expected an integer after `+`"),
    ("#if 1 / 0\n#endif", "1: the condition divides by zero"),
    ("#defnie A 1\n#if !A\n#error\n#endif", "1: `#defnie` is not a directive"),
    ("#error don't // do this", "1: don't // do this"),
    ("#define F(a) a\nF(1, 2)", "2: the macro `F` takes 1 argument, but is given 2"),
    ("#define F(a) a\nF(1", "2: the arguments of the macro `F` have no `)`"),
    ("#define F(a) a##+\nF(b)", "2: `##` joins `b` and `+`, which do not make one token"),
    ("#define F(a, a)", "1: the macro has two parameters named `a`"),
    ("#define A 1\n#define A  1\n#define A 2", "3: the macro `A` is redefined"),
    ("#include \"b\"\n#if B(1)\n#else\n#error\n#endif", "1: cannot find `b`"),
    ("#include \"a.hlsl\"\n#include \"a.hlsl\"", "1: more than the limit of 200 nested includes"),
    ("#if 1\n/* a", "2: this comment never ends"),
    (
        "// a \\\n// b\n// c\\\nint d;",
        "3: this `//` comment ends in a backslash, so the next line is part of it",
    ),
];

#[test]
fn each_mistake_is_one_diagnostic() {
    for &(text, expected) in MISTAKES {
        assert_eq!(preprocess_text(text).messages(), [expected]);
    }
}
