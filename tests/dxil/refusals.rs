//! What the validator would refuse is an error at a source line.

use super::assert_refused;
use crate::support;

/// A compute shader with its declarations on one line and its body on another.
fn compute(declarations: &str, body: &str) -> String {
    format!(
        "RWBuffer<uint> Out;\n{declarations}\n[numthreads(4, 1, 1)] void main(uint i : SV_GroupIndex) {{\n{body}\n}}"
    )
}

#[test]
fn an_instruction_that_the_validator_refuses_is_marked() {
    let rows = [
        (
            "",
            "uint2 d = uint2(i, 0); Out[0] = (i / d).y;",
            0,
            "by zero",
        ),
        ("", "while (true) Out[0] = i;", 0, "never ends"),
        (
            "Texture2D<uint> t; SamplerState s;",
            "Out[0] = t.SampleLevel(s, 0.5, 0);",
            6,
            "6.7",
        ),
        (
            "Texture2D<float> t; SamplerState s;",
            "Out[0] = t.SampleLevel(s, 0.5, 0, 8);",
            6,
            "-8",
        ),
        (
            "Texture2D<float> t; SamplerState s;",
            "Out[0] = t.Sample(s, i);",
            5,
            "6.6",
        ),
        (
            "groupshared uint64_t wide;",
            "InterlockedAdd(wide, 1);",
            5,
            "6.6",
        ),
        (
            "RWStructuredBuffer<int> b;",
            "b.IncrementCounter();\nb.DecrementCounter();",
            0,
            "both increment and decrement",
        ),
    ];
    for (declarations, body, minor, message) in rows {
        assert_refused(
            &compute(declarations, &format!("{body} // here")),
            &format!("-T cs_6_{minor}"),
            message,
        );
    }
}

#[test]
fn a_fault_in_a_dead_lane_is_no_error() {
    support::compile(
        &compute("", "uint2 d = uint2(i, 0); Out[0] = (7 / d).x;"),
        "-T cs_6_0",
    );
}

#[test]
fn a_resource_that_the_validator_refuses_is_marked_at_its_declaration() {
    let rows = [
        (
            "Buffer<uint> a[2] : register(t0), b : register(t1);",
            "Out[0] = a[i][0] + b[0];",
            "overlap at register `t1`",
        ),
        (
            "Buffer<uint> a[], b;",
            "Out[0] = a[i][0] + b[0];",
            "no room",
        ),
        ("cbuffer C { uint4 a[4097]; };", "Out[0] = a[i].x;", "65536"),
        (
            "struct S { uint a[513]; }; StructuredBuffer<S> b;",
            "Out[0] = b[0].a[i];",
            "2048",
        ),
        (
            "RasterizerOrderedBuffer<uint> b;",
            "b[0] = i;",
            "pixel shader",
        ),
        (
            "globallycoherent RWStructuredBuffer<int> b;",
            "b.IncrementCounter();",
            "globallycoherent",
        ),
    ];
    for (declarations, body, message) in rows {
        assert_refused(
            &compute(&format!("{declarations} // here"), body),
            "-T cs_6_0",
            message,
        );
    }
}

#[test]
fn a_group_that_is_too_big_is_refused() {
    let source = "groupshared float4 g[2049]; RWBuffer<float4> b;\n[numthreads(1, 1, 1)] void main(uint i : SV_GroupIndex) { g[i] = 0; b[0] = g[1]; } // here";
    assert_refused(source, "-T cs_6_0", "32784 bytes");
    assert_refused(
        "[numthreads(64, 32, 1)] void main() {} // here",
        "-T cs_6_0",
        "1024",
    );
    let source =
        "RWBuffer<float> b; [numthreads(3, 2, 1)] void main() { b[0] = ddx(b[1]); } // here";
    assert_refused(source, "-T cs_6_6", "quads");
}

#[test]
fn a_signature_that_the_validator_refuses_is_marked() {
    let rows = [
        ("float4 a[20] : A, float4 b[13] : B", "", "32 rows"),
        (
            "float4 a : SV_ClipDistance0, float4 b : SV_ClipDistance1, float c : SV_CullDistance",
            "",
            "two rows",
        ),
        ("float a[2] : A0, float b : a1", "", "1"),
        ("float4 a[32] : A, uint v : SV_ViewID", "", "no room"),
        ("double a : A", "", "64-bit"),
        ("linear uint a : A", "", "interpolat"),
        (
            "out float a : SV_Depth, out float b : SV_DepthLessEqual",
            "a = b = 0;",
            "second depth",
        ),
        (
            "float4 p : SV_Position, out float d : SV_DepthLessEqual",
            "d = p.z;",
            "centroid",
        ),
    ];
    for (parameters, body, message) in rows {
        assert_refused(
            &format!("void main({parameters}) {{ {body} }} // here"),
            "-T ps_6_1",
            message,
        );
    }
}

/// The validator takes the vertex only as a constant.
#[test]
fn an_attribute_is_read_at_a_vertex_of_the_triangle() {
    let source = "float main(nointerpolation float v : V) : SV_Target {
        return GetAttributeAtVertex(v, 3); // here
    }";
    assert_refused(source, "-T ps_6_1", "only at vertex 0, 1 or 2");
}
