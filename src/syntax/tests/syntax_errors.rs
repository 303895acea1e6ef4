//! Tests that each syntax error gives one diagnostic, which names the mistake and points at it.
//!
//! A diagnostic is written `line:column: message`.

use super::errors;

/// Each row has statements with one mistake, and the diagnostic if they start on line 2.
#[rustfmt::skip]
const MISTAKES_IN_A_FUNCTION: &[(&str, &str)] = &[
    ("int a = 1\nint b = 2;", "2:10: expected `;` after `1`"),
    ("a = 1\nb = 2;", "2:6: expected `;` after `1`"),
    ("float a\nb = 2;", "2:8: expected `;` after `a`"),
    ("int a = ;", "2:8: expected an expression after `=`"),
    ("g(1, (a + b);", "2:13: expected `)` to close the `(`"),
    ("g(a b);", "2:4: expected `,` or an operator after `a`"),
    ("g(a, b\nx = 1;", "2:7: expected `);` to close the `(`"),
    ("a[1 = 2;", "2:8: expected `]` to close the `[`"),
    ("x = a b;", "2:6: expected an operator after `a`"),
    ("float3 n normalize(v);", "2:9: expected `=` after `n`"),
    ("x = (a + b));", "2:12: this `)` closes nothing"),
    ("if a) x;", "2:3: expected `(` after `if`"),
    ("for (int i = 0, i < 2; i++) x;", "2:15: expected `;`, found `,`"),
    ("whlie (a) { x; }", "2:1: `whlie` is not a keyword"),
    ("float line = 1; x = line * 2;", "2:7: `line` is a keyword, so it cannot be a name"),
    ("vector<float, 3 v;", "2:16: expected `>` to close the `<`"),
    ("x = a @ b;", "2:7: `@` is not allowed outside comments and strings"),
    ("x = \"abc;", "2:5: this string has no closing `\"` on its line"),
    ("x = * / % 2;", "2:5: expected an expression, found `*`"),
];

/// Each row has a whole file with one mistake, and the diagnostic.
#[rustfmt::skip]
const MISTAKES_IN_A_FILE: &[(&str, &str)] = &[
    ("struct S { int a; }\nvoid f() {}", "1:20: expected `;` after `}`"),
    ("struct S {}\nTexture2D<float4> t;", "1:12: expected `;` after `}`"),
    ("struct S {\n  int a;\ncbuffer C {}", "2:9: expected `};` to close the `{`"),
    ("struct S { float4 p SV_Position; };", "1:20: expected `:` after `p`"),
    ("void f() {\n  x;\n\n  .uv = x;\n}", "4:3: expected an expression before `.`"),
    ("S f(V) v {}", "1:7: expected a function's body, or `:` and a semantic, after `)`"),
    ("main(float a) { return a; }", "1:1: expected a type before `main`"),
    ("cbufer C { float a; };", "1:1: `cbufer` is not a keyword"),
    ("#define ONE 1\nint a = ONE\nint b;", "2:12: expected `;` after `1`"),
];

#[track_caller]
fn assert_one_error(text: &str, expected: &str) {
    assert_eq!(errors(text), [expected], "{text}");
}

#[test]
fn one_mistake_in_a_function_is_one_error() {
    for (statements, expected) in MISTAKES_IN_A_FUNCTION {
        assert_one_error(
            &format!("void f() {{\n{statements}\n}}\nint after;"),
            expected,
        );
    }
}

#[test]
fn one_mistake_in_a_file_is_one_error() {
    for (text, expected) in MISTAKES_IN_A_FILE {
        assert_one_error(text, expected);
    }
}

#[test]
fn the_keywords_of_other_languages_are_named() {
    assert_one_error("struct S { public: int a; };", "1:12: HLSL has no `public`");
    assert_one_error(
        "layout(location = 0) in vec3 p;",
        "1:1: HLSL has no `layout`",
    );
    assert_one_error("static signed int a;", "1:8: HLSL has no `signed`");
}

#[test]
fn indentation_shows_where_a_brace_is_missing() {
    let correct = "\
void f() {
  if (a) {
    x = 1;
  }
  y = 2;
}
void g() {
  z = 3;
}
";
    // Each row has a part of the text, what replaces it, and the diagnostic.
    let cases = [
        ("  }\n", "", "3:11: expected `}` to close the `{`"),
        ("2;\n}", "2;", "5:9: expected `}` to close the `{`"),
        ("3;\n}", "3;", "8:9: expected `}` to close the `{`"),
        ("(a) {", "(a)", "2:9: expected `{` after `)`"),
        ("f() {", "f()", "1:9: expected `{` after `)`"),
        ("  }\n", "  }\n  }\n", "5:3: this `}` closes nothing"),
    ];
    for (part, replacement, expected) in cases {
        assert_one_error(&correct.replace(part, replacement), expected);
    }
}

#[test]
fn independent_errors_are_all_reported() {
    let errors = errors(
        "void f() {
           int a = 1
           int b = 2
           g(1,;
           x = 08;
         }
         struct S { int a int b; };",
    );
    let mut lines: Vec<&str> = errors
        .iter()
        .map(|error| error.split(':').next().unwrap())
        .collect();
    lines.sort();
    assert_eq!(lines, ["2", "3", "4", "5", "7"]);
}
