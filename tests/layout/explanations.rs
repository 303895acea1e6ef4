//! `hlslc layout --explain MEMBER` says which rule put a member where it is, and which bytes the
//! shader's casts read from it.

use super::{assert_has, report, run};

/// Buffers in which each member is placed by a different rule.
const MANY_RULES: &str = "
    struct S { float x; };
    cbuffer C { float2 a; float3 b; float c; float d[2]; float e; S s; double f; };
    cbuffer D { float p : packoffset(c2.y); };
    cbuffer M { float whole; min16float least; };";

#[test]
fn an_explanation_names_the_rule() {
    // The columns are the arguments of `--explain`, and a part of the explanation.
    #[rustfmt::skip]
    let cases = [
        ("a", "byte 0 because it is the first member of `C`"),
        ("b", "does not let a `float3` straddle a 16-byte boundary"),
        ("b -fvk-use-gl-layout", "std140 aligns a `float3` to 16 bytes"),
        ("C.c", "`b` ends at byte 28, and Direct3D's constant-buffer packing lets a `float` start \
                 there"),
        ("d", "take 4 bytes but are 16 apart"),
        ("e", "leaves the rest of its last 16-byte register free"),
        ("s", "starts this struct on a new 16-byte register"),
        ("S.x", "`s.x` is at byte 64"),
        ("f", "aligns a `double` to 8 bytes"),
        ("p", "byte 36 because `packoffset(c2.y)` puts it there"),
        ("least", "minimum and full precision"),
    ];
    for (arguments, reason) in cases {
        let explanation = report(MANY_RULES, &format!("--explain {arguments}"));
        assert_has(&explanation, &[reason]);
    }
}

#[test]
fn explaining_an_unknown_member_fails() {
    assert_eq!(run(MANY_RULES, "--explain nothing").status, Some(1));
}

/// Casts of matrices that come from buffers. For each element of a cast's result, an explanation
/// gives its source, its bytes if the matrix is column-major, and its bytes if it is row-major.
const CASTS: &str = "
    struct S { float a; float2x2 m; };
    StructuredBuffer<S> items;
    float4x4 world;
    float f(uint i) {
        S copy = items[i];
        float flat[5] = (float[5])copy;
        return flat[2];
    }
    float2x2 g() { return (float2x2)world; }
    float2 h() { return (float2)world[1]; }";

#[test]
fn a_cast_of_a_local_copy_is_traced_to_bytes_under_each_majorness() {
    let explanation = report(CASTS, "--explain m");
    assert_has(&explanation, &["a.hlsl:7: `(float[5])copy`"]);
    assert_has(&explanation, &["result[2] items[i].m._m01 12..15 8..11"]);
}

#[test]
fn a_truncating_cast_is_traced_to_only_the_elements_that_it_keeps() {
    let explanation = report(CASTS, "--explain world");
    assert_has(&explanation, &["result._m10 world._m10 4..7 16..19"]);
    assert_has(&explanation, &["result.y world._m11 20..23 20..23"]);
    assert!(!explanation.contains("_m02"));
    assert!(!explanation.contains("items"));
}

#[test]
fn a_cast_of_a_long_vector_is_traced() {
    let source = "
        struct Item { int tag; vector<float, 5> wide; };
        struct Parts { float3 first; int second[2]; };
        StructuredBuffer<Item> items;
        Parts split() { return (Parts)items[0].wide; }";
    let rows = [
        "result.first.x items[0].wide[0] 4..7",
        "result.second[1] items[0].wide[4] 20..23",
    ];
    assert_has(&report(source, "--explain wide"), &rows);
}
