//! The classifier, the grammar and the repair of syntax errors.

use std::path::Path as FilePath;

use super::ast::*;
use super::*;
use crate::base::Diagnostic;
use crate::base::files::Memory;
use crate::target::{Majorness, Options, Profile, Target};

fn with_tree<T>(text: &str, look: impl FnOnce(&[&Decl], &SourceMap, Vec<Diagnostic>) -> T) -> T {
    let (mut symbols, mut sources, mut diagnostics, arena) = Default::default();
    let (files, options) = (
        [("a", text)],
        Options::new(Target::Dxil, Profile::parse("ps_6_0").unwrap()),
    );
    let mut tokens = preprocess(
        FilePath::new("a"),
        &Memory(&files),
        &options,
        &mut symbols,
        &mut sources,
        &mut diagnostics,
    );
    let parsed = parse(
        &mut tokens,
        &arena,
        &mut symbols,
        &sources,
        &mut diagnostics,
    );
    look(
        parsed.declarations.unwrap_or_default(),
        &sources,
        diagnostics.into_vec(),
    )
}

/// Each error as `line:column: message`.
fn errors(text: &str) -> Vec<String> {
    with_tree(text, |_, sources, reports| {
        let describe = |report: &Diagnostic| {
            let point = sources
                .point(sources.site(report.primary.span).start)
                .unwrap();
            format!("{}:{}: {}", point.line, point.offset + 1, report.message)
        };
        reports.iter().map(describe).collect()
    })
}

/// An expression with its structure in brackets.
fn shape(expr: &Expr, sources: &SourceMap) -> String {
    let of = |inner| shape(inner, sources);
    match expr.kind {
        ExprKind::Paren(inner) => of(inner),
        ExprKind::Unary(op, operand) => format!("[{} {}]", op.spelling(), of(operand)),
        ExprKind::Binary(op, left, right) => {
            format!("[{} {} {}]", of(left), op.spelling(), of(right))
        }
        ExprKind::Assign(op, left, right) => {
            format!(
                "[{} {}= {}]",
                of(left),
                op.map_or("", BinaryOp::spelling),
                of(right)
            )
        }
        ExprKind::Conditional(&[test, then, otherwise]) => {
            format!("[{} ? {} : {}]", of(test), of(then), of(otherwise))
        }
        ExprKind::Call(&Call {
            callee,
            args: arguments,
        }) => {
            format!(
                "{}({})",
                of(callee),
                arguments
                    .iter()
                    .copied()
                    .map(of)
                    .collect::<Vec<_>>()
                    .join("; ")
            )
        }
        ExprKind::Cast(cast) => format!("[{} as {}]", of(cast.operand), sources.text(cast.ty.span)),
        _ => sources.text(expr.span).into(),
    }
}

fn last_body<'a>(declarations: &[&Decl<'a>]) -> &'a [&'a Stmt<'a>] {
    let mut last = *declarations.last().unwrap();
    while let DeclKind::Template(_, inner) = last.kind {
        last = inner;
    }
    let DeclKind::Function(function) = last.kind else {
        panic!("the last declaration is not a function")
    };
    function.body.unwrap().statements
}

/// Checks the last statement of the last function.
#[track_caller]
fn reads(text: &str, expected: &str) {
    with_tree(text, |declarations, sources, reports| {
        assert!(reports.is_empty(), "{text}: {reports:?}");
        let StmtKind::Expr(expr) = last_body(declarations).last().unwrap().kind else {
            panic!("not an expression")
        };
        assert_eq!(shape(expr, sources), expected);
    });
}

#[track_caller]
fn expression(text: &str, expected: &str) {
    reads(
        &format!("struct T {{ int a; }}; void f() {{ {text}; }}"),
        expected,
    );
}

#[test]
fn a_character_above_127_is_negative() {
    expression(r"'\xff' + 'a'", r"[[- '\xff'] + 'a']");
}

#[test]
fn operators_group_by_cs_precedence() {
    expression("a - b - c * d % e", "[[a - b] - [[c * d] % e]]");
    expression(
        "a || b && c | d ^ e & f == g < h << i + j",
        "[a || [b && [c | [d ^ [e & [f == [g < [h << [i + j]]]]]]]]]",
    );
    expression(
        "a = b += c ? d : e ? f : g = h",
        "[a = [b += [c ? d : [e ? f : [g = h]]]]]",
    );
    expression(
        "a + b ? c = d : -e++ * (f + g)",
        "[[a + b] ? [c = d] : [[- [++ e]] * [f + g]]]",
    );
}

#[test]
fn parentheses_are_a_cast_when_they_hold_a_type() {
    expression(
        "(Unknown)x + (T)-x + (y)-x",
        "[[[[x as Unknown] + [[- x] as T]] + y] - x]",
    );
    expression("(T)(x) + (max)(a, b)", "[[x as T] + max(a; b)]");
    expression("a * (float)-x * z", "[[a * [[- x] as float]] * z]");
    expression(
        "(const vector<float, 3>)++x",
        "[[++ x] as const vector<float, 3>]",
    );
    expression(
        "(unsigned int)-1 + (unsigned)-1",
        "[[[- 1] as unsigned int] + [[- 1] as unsigned]]",
    );
    expression("(y[3])-x + (T[3])(x)", "[[y[3] - x] + [x as T]]");
    expression("sizeof(float)-1", "[sizeof(float) - 1]");
}

#[test]
fn a_variable_hides_a_type_for_as_long_as_it_is_in_scope() {
    let (cast, difference) = ("[[- 1] as T]", "[T - 1]");
    expression("T T; (T)-1", difference);
    expression("int a = 1, T; (T)-1", difference);
    expression("{ T T; } (T)-1", cast);
    expression("for (int T = 0;;) {} (T)-1", cast);
    reads("struct T {}; void f(T T) { (T)-1; }", difference);
    reads(
        "struct T {}; void g(T T) {} struct S { int T; }; void f() { (T)-1; }",
        cast,
    );
    reads(
        "typedef struct { int a; } U, T[2]; void f() { (T)-1; }",
        cast,
    );
    reads("using T = int; void f() { (T)-1; }", cast);
    reads("template<typename T> void f() { (T)-1; }", cast);
    reads(
        "int T; template<typename T> void g() {} void f() { (T)-1; }",
        difference,
    );
    reads(
        "struct T {}; enum class K { T }; void f() { (K::T)-1; }",
        "[K::T - 1]",
    );
}

#[test]
fn a_declared_name_may_stand_in_parentheses() {
    let text = "static T (g); float (h)(); float f(float (a)) { float (x); int ((y))[2], (z[3]) = {}; const uint (w) = 1; }";
    with_tree(
        &format!("typedef int (T); {text}"),
        |declarations, sources, reports| {
            assert!(reports.is_empty(), "{reports:?}");
            let names = |stmt: &Stmt| match stmt.kind {
                StmtKind::Decl(Decl {
                    kind: DeclKind::Variables(_, names),
                    ..
                }) => names
                    .iter()
                    .map(|each| sources.text(each.name.unwrap().span()))
                    .collect::<String>(),
                _ => panic!("not a declaration"),
            };
            assert!(
                last_body(declarations)
                    .iter()
                    .copied()
                    .map(names)
                    .eq(["x", "yz", "w"])
            );
        },
    );
    expression(
        "float(x) + g(float(y), float(z))",
        "[float(x) + g(float(y); float(z))]",
    );
    expression("float a[] = { float(x), float(y) }; T(x)", "T(x)");
    expression("for (; float(x);) {} int (T); (T)-1", "[T - 1]");
}

#[test]
fn an_angle_opens_a_list_only_after_a_template() {
    expression("g(a < b, c > d)", "g([a < b]; [c > d])");
    expression(
        "b.Load<T>(0) + (s.Load < 3)",
        "[b.Load<T>(0) + [s.Load < 3]]",
    );
    expression(
        "float vector; g(vector < a, b > c)",
        "g([vector < a]; [b > c])",
    );
    reads(
        "template<int N> static const int v = 2 * N; void f() { v<v<2> > + 1; }",
        "[v<v<2> > + 1]",
    );
    reads(
        "template<int N> int g(); void f() { g<(8 >> 1)>() >> 1; }",
        "[g<(8 >> 1)>() >> 1]",
    );
    reads(
        "template<class X> int g(); void f() { g<vector<int, 2>>(); }",
        "g<vector<int, 2>>()",
    );
}

#[test]
fn else_goes_with_the_nearest_if() {
    with_tree(
        "void f() { if (a) for (;;) if (b) x; else y; }",
        |declarations, _, _| {
            assert!(matches!(
                last_body(declarations)[0].kind,
                StmtKind::If {
                    otherwise: None,
                    ..
                }
            ));
        },
    );
}

#[test]
fn a_type_records_the_pack_matrix_in_force() {
    let text = "float2x2 a;\n#pragma pack_matrix(row_major)\nfloat2x2 b;\n#pragma pack_matrix(column_major)\nfloat2x2 c;";
    with_tree(text, |declarations, _, _| {
        let packing = |decl: &Decl| {
            if let DeclKind::Variables(ty, _) = decl.kind {
                ty.pack_matrix
            } else {
                panic!()
            }
        };
        assert!(declarations.iter().copied().map(packing).eq([
            None,
            Some(Majorness::Row),
            Some(Majorness::Column)
        ]));
    });
}

#[test]
fn attributes_belong_to_the_declaration_wherever_they_stand() {
    with_tree(
        "[[a, b]] [c(1)] static [[d]] int x [[e]];",
        |declarations, sources, _| {
            assert!(
                declarations[0]
                    .attributes
                    .iter()
                    .map(|each| sources.text(each.span))
                    .eq(["a", "b", "c(1)", "d", "e"])
            );
        },
    );
}

#[test]
fn the_awkward_corners_of_the_language_parse() {
    let cases = [
        "namespace N { struct T {}; } void f() { N::T x; ::N::T y = (N::T)-1; N::g(x); N::v = 1; if (c) (void)x; }",
        "matrix<half, 2, N + 1> m; Texture2D<unorm float4> t; Textur2D<float4> u; unsigned v; float const w;",
        "template<int N> struct F {}; F<(N > 1)> y; F<1 << 2> w; F<N < 3> u; F<> v;",
        "struct S { void f() { g<3>(1); } template<int N> void g(int) {} };",
        "template<typename T, int N = 2> T f(T x) { typename T::U u; return x.template g<N>() + T::template h<1>(); }",
        "template<> struct A<float, 2> { float operator()(int i) const; bool operator<(A o); A operator>>(int s); };",
        "void f(sample float4 sample : T, out indices uint3 indices[3], in payload P payload) { precise float precise = sample.x; }",
        "struct S : A, B { uint a : 4; uint : 2; uint b : N + 1; float c : read(caller) : write(miss); };",
        "cbuffer C : register(b0, space1) { float4 a : packoffset(c0.y) = 1; } tbuffer D {};",
        "float4 f(float x : A = c ? 1 : 2) : SV_Target { switch (x) { case c ? 1 : 2: case N::k: default: return; } }",
        "void f([[vk::location(0)]] float x) { a[b[0]] = 1; [unroll][[x]] for (;;) [branch] if (int y = 1) do ; while (0); }",
        "float g <string UIName = \"x\"; int n = 1;> = 2; SamplerState s { Filter = POINT; };",
        "sampler s = sampler_state { Texture = <t>; }; technique11 T { pass P { SetPixelShader(compile ps_2_0 f()); } }",
        "[] void f() { [[]] for (;;) [] ; int unsigned u = sizeof(struct S) + (class S)0; } Buffer<struct S> b;",
        "template<int, int> struct A; template<class T, typename T::U n, class V = typename A<T, 1>::U> struct S { using typename T::U; A<1, 2> a; };",
        "enum class E : uint { A = 1, B, }; int x[][2] = { { 1, 2 }, {}, }; float f()[2]; int S::f() { return this.a; }",
    ];
    for text in cases {
        assert_eq!(errors(text), [""; 0], "{text}");
    }
}

#[test]
fn one_mistake_is_one_error_at_the_end_of_what_it_should_follow() {
    let in_function = [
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
        (
            "for (int i = 0, i < 2; i++) x;",
            "2:15: expected `;`, found `,`",
        ),
        ("whlie (a) { x; }", "2:1: `whlie` is not a keyword"),
        (
            "float line = 1; x = line * 2;",
            "2:7: `line` is a keyword, so it cannot be a name",
        ),
        ("vector<float, 3 v;", "2:16: expected `>` to close the `<`"),
        (
            "x = a @ b;",
            "2:7: `@` is not allowed outside comments and strings",
        ),
        (
            "x = \"abc;",
            "2:5: this string has no closing `\"` on its line",
        ),
        ("x = * / % 2;", "2:5: expected an expression, found `*`"),
    ];
    for (statements, error) in in_function {
        assert_eq!(
            errors(&format!("void f() {{\n{statements}\n}}\nint after;")),
            [error],
            "{statements}"
        );
    }
    assert_eq!(
        errors("struct S { int a; }\nvoid f() {}"),
        ["1:20: expected `;` after `}`"]
    );
    assert_eq!(
        errors("struct S {\n  int a;\ncbuffer C {}"),
        ["2:9: expected `};` to close the `{`"]
    );
    assert_eq!(
        errors("struct S { float4 p SV_Position; };"),
        ["1:20: expected `:` after `p`"]
    );
    assert_eq!(
        errors("struct S { public: int a; };"),
        ["1:12: HLSL has no `public`"]
    );
    assert_eq!(
        errors("layout(location = 0) in vec3 p;"),
        ["1:1: HLSL has no `layout`"]
    );
    assert_eq!(
        errors("static signed int a;"),
        ["1:8: HLSL has no `signed`"]
    );
    assert_eq!(
        errors("struct S {}\nTexture2D<float4> t;"),
        ["1:12: expected `;` after `}`"]
    );
    assert_eq!(
        errors("void f() {\n  x;\n\n  .uv = x;\n}"),
        ["4:3: expected an expression before `.`"]
    );
    assert_eq!(
        errors("S f(V) v {}"),
        ["1:7: expected a function's body, or `:` and a semantic, after `)`"]
    );
    assert_eq!(
        errors("main(float a) { return a; }"),
        ["1:1: expected a type before `main`"]
    );
    assert_eq!(
        errors("cbufer C { float a; };"),
        ["1:1: `cbufer` is not a keyword"]
    );
    assert_eq!(
        errors("#define ONE 1\nint a = ONE\nint b;"),
        ["2:12: expected `;` after `1`"]
    );
}

#[test]
fn indentation_shows_where_a_brace_is_missing() {
    let text = "void f() {\n  if (a) {\n    x = 1;\n  }\n  y = 2;\n}\nvoid g() {\n  z = 3;\n}\n";
    assert_eq!(
        errors(&text.replace("  }\n", "")),
        ["3:11: expected `}` to close the `{`"]
    );
    assert_eq!(
        errors(&text.replace("2;\n}", "2;")),
        ["5:9: expected `}` to close the `{`"]
    );
    assert_eq!(
        errors(&text.replace("3;\n}", "3;")),
        ["8:9: expected `}` to close the `{`"]
    );
    assert_eq!(
        errors(&text.replace("(a) {", "(a)")),
        ["2:9: expected `{` after `)`"]
    );
    assert_eq!(
        errors(&text.replace("f() {", "f()")),
        ["1:9: expected `{` after `)`"]
    );
    assert_eq!(
        errors(&text.replace("  }\n", "  }\n  }\n")),
        ["5:3: this `}` closes nothing"]
    );
}

#[test]
fn independent_errors_are_all_reported() {
    let lines = errors(
        "void f() {\n  int a = 1\n  int b = 2\n  g(1,;\n  x = 08;\n}\nstruct S { int a int b; };",
    );
    let mut lines: Vec<_> = lines
        .iter()
        .map(|error| error.split(':').next().unwrap())
        .collect();
    lines.sort();
    assert_eq!(lines, ["2", "3", "4", "5", "7"]);
}

#[test]
fn a_tree_is_never_deeper_than_the_limits() {
    let body = |text: String| errors(&format!("void f() {{ {text} }}"));
    assert!(body("(".repeat(2000))[0].contains("1024 nested brackets"));
    for chain in ["x + ", "-~", "if (a) x; else ", "x, ", "for (;;) "] {
        assert!(
            body(chain.repeat(40_000) + "x;")[0].contains("in one chain"),
            "{chain}"
        );
    }
    let wide = format!(
        "int a[] = {{ {0} }}; g({0} 1); {1}",
        "-1, ".repeat(40_000),
        "x = -x; ".repeat(40_000)
    );
    assert_eq!(body(wide), [""; 0]);
}

#[test]
fn scrambled_text_ends_in_reports_that_have_a_place() {
    let text = "#define M(a, ...) a ## b #a __VA_ARGS__\n#if defined ( X ) || 1 + 2\n#line 7 \"x\"\n#else\n#endif\n\
        template < typename T > struct S : B { T a [ 2 ] : SEM ; T operator ( ) ( ) { return a ; } } ;\n\
        [ [ vk :: binding ( 0 ) ] ] cbuffer C { vector < float , 3 > v ; } enum E { A = 1 , } ;\n\
        technique T { } void f ( in S < S < int >> s ) {\n  for ( int i = 0 ; i < 'a' ; i ++ ) {\n    \
        if ( ( T ) - i ) M ( x , 1.f ) ; else s . g < 1 > ( \"é\" ) ;\n  }\n} /* \\\n */ // \" ' @ _Pragma ( \"once\" )";
    let pieces: Vec<&str> = text.split_inclusive([' ', '\n']).collect();
    let mut state = 1u64;
    let mut below = |bound: usize| {
        state = state
            .wrapping_mul(6364136223846793005)
            .wrapping_add(1442695040888963407);
        (state >> 33) as usize % bound
    };
    for _ in 0..150 {
        let mut scrambled = pieces.clone();
        for _ in 0..1 + below(4) {
            let start = below(scrambled.len());
            let end = scrambled.len().min(start + [0, 1, 1, 3, 30][below(5)]);
            scrambled.splice(
                start..end,
                (0..1 + below(2))
                    .map(|_| pieces[below(pieces.len())])
                    .collect::<Vec<_>>(),
            );
        }
        let text = scrambled.concat();
        assert!(errors(&text).len() <= 20, "{text}");
    }
}
