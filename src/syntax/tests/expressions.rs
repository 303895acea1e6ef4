//! Tests of how expressions are grouped: precedence, casts and the angle brackets of templates.
//!
//! Each test compares an expression's *shape*, which is its text with square brackets round every
//! operation. A cast is written `[operand as type]`, and `;` separates the arguments of a call.

use bumpalo::Bump;

use super::parse_valid;
use crate::base::SourceMap;
use crate::syntax::ast::{BinaryOp, Expr, ExprKind, StmtKind};

fn shape(expr: &Expr, sources: &SourceMap) -> String {
    let shape_of = |operand| shape(operand, sources);
    match expr.kind {
        ExprKind::Paren(inner) => shape_of(inner),
        ExprKind::Unary(op, operand) => format!("[{} {}]", op.spelling(), shape_of(operand)),
        ExprKind::Binary(op, left, right) => {
            format!("[{} {} {}]", shape_of(left), op.spelling(), shape_of(right))
        }
        ExprKind::Assign(op, target, value) => {
            let op = op.map_or("", BinaryOp::spelling);
            format!("[{} {op}= {}]", shape_of(target), shape_of(value))
        }
        ExprKind::Conditional(operands) => {
            let [test, then, otherwise] = operands.map(shape_of);
            format!("[{test} ? {then} : {otherwise}]")
        }
        ExprKind::Call(call) => {
            let arguments: Vec<String> = call.args.iter().copied().map(shape_of).collect();
            format!("{}({})", shape_of(call.callee), arguments.join("; "))
        }
        ExprKind::Cast(cast) => {
            format!(
                "[{} as {}]",
                shape_of(cast.operand),
                sources.text(cast.ty.span)
            )
        }
        _ => sources.text(expr.span).into(),
    }
}

/// Checks the shape of the last statement of the last function of `file`.
#[track_caller]
fn assert_last_shape(file: &str, expected: &str) {
    let arena = Bump::new();
    let parsed = parse_valid(file, &arena);
    let StmtKind::Expr(expr) = parsed.last_function_body().last().unwrap().kind else {
        panic!("the last statement is not an expression")
    };
    assert_eq!(shape(expr, &parsed.sources), expected);
}

/// Checks the shape of the last of some `statements`, which may use a struct named `T`.
#[track_caller]
fn assert_shape(statements: &str, expected: &str) {
    let file = format!("struct T {{ int a; }}; void f() {{ {statements}; }}");
    assert_last_shape(&file, expected);
}

#[test]
fn a_character_above_127_is_negative() {
    assert_shape(r"'\xff' + 'a'", r"[[- '\xff'] + 'a']");
}

#[test]
fn operators_group_by_cs_precedence() {
    assert_shape("a - b - c * d % e", "[[a - b] - [[c * d] % e]]");
    assert_shape(
        "a || b && c | d ^ e & f == g < h << i + j",
        "[a || [b && [c | [d ^ [e & [f == [g < [h << [i + j]]]]]]]]]",
    );
    assert_shape(
        "a = b += c ? d : e ? f : g = h",
        "[a = [b += [c ? d : [e ? f : [g = h]]]]]",
    );
    assert_shape(
        "a + b ? c = d : -e++ * (f + g)",
        "[[a + b] ? [c = d] : [[- [++ e]] * [f + g]]]",
    );
}

#[test]
fn parentheses_are_a_cast_when_they_hold_a_type() {
    assert_shape(
        "(Unknown)x + (T)-x + (y)-x",
        "[[[[x as Unknown] + [[- x] as T]] + y] - x]",
    );
    assert_shape("(T)(x) + (max)(a, b)", "[[x as T] + max(a; b)]");
    assert_shape("a * (float)-x * z", "[[a * [[- x] as float]] * z]");
    assert_shape(
        "(const vector<float, 3>)++x",
        "[[++ x] as const vector<float, 3>]",
    );
    assert_shape(
        "(unsigned int)-1 + (unsigned)-1",
        "[[[- 1] as unsigned int] + [[- 1] as unsigned]]",
    );
    assert_shape("(y[3])-x + (T[3])(x)", "[[y[3] - x] + [x as T]]");
    assert_shape("sizeof(float)-1", "[sizeof(float) - 1]");
}

#[test]
fn a_variable_shadows_a_type_for_as_long_as_it_is_in_scope() {
    let cast = "[[- 1] as T]";
    let difference = "[T - 1]";

    assert_shape("T T; (T)-1", difference);
    assert_shape("int a = 1, T; (T)-1", difference);
    assert_shape("{ T T; } (T)-1", cast);
    assert_shape("for (int T = 0;;) {} (T)-1", cast);
    assert_last_shape("struct T {}; void f(T T) { (T)-1; }", difference);
    assert_last_shape(
        "struct T {}; void g(T T) {} struct S { int T; }; void f() { (T)-1; }",
        cast,
    );
    assert_last_shape(
        "typedef struct { int a; } U, T[2]; void f() { (T)-1; }",
        cast,
    );
    assert_last_shape("using T = int; void f() { (T)-1; }", cast);
    assert_last_shape("template<typename T> void f() { (T)-1; }", cast);
    assert_last_shape(
        "int T; template<typename T> void g() {} void f() { (T)-1; }",
        difference,
    );
    assert_last_shape(
        "struct T {}; enum class K { T }; void f() { (K::T)-1; }",
        "[K::T - 1]",
    );
}

#[test]
fn a_type_before_parentheses_is_a_constructor_where_no_declaration_fits() {
    assert_shape(
        "float(x) + g(float(y), float(z))",
        "[float(x) + g(float(y); float(z))]",
    );
    assert_shape("float a[] = { float(x), float(y) }; T(x)", "T(x)");
    assert_shape("for (; float(x);) {} int (T); (T)-1", "[T - 1]");
}

#[test]
fn an_angle_opens_a_list_only_after_a_template() {
    assert_shape("g(a < b, c > d)", "g([a < b]; [c > d])");
    assert_shape(
        "b.Load<T>(0) + (s.Load < 3)",
        "[b.Load<T>(0) + [s.Load < 3]]",
    );
    assert_shape(
        "float vector; g(vector < a, b > c)",
        "g([vector < a]; [b > c])",
    );
    assert_last_shape(
        "template<int N> static const int v = 2 * N; void f() { v<v<2> > + 1; }",
        "[v<v<2> > + 1]",
    );
    assert_last_shape(
        "template<int N> int g(); void f() { g<(8 >> 1)>() >> 1; }",
        "[g<(8 >> 1)>() >> 1]",
    );
    assert_last_shape(
        "template<class X> int g(); void f() { g<vector<int, 2>>(); }",
        "g<vector<int, 2>>()",
    );
}
