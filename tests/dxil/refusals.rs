//! What Microsoft's validator would refuse is reported as an error at a line of the source.

use super::assert_refused;
use crate::support;

/// Returns a compute shader whose `body` may use the thread's index `i` and the buffer `Out`.
fn compute_shader(declarations: &str, body: &str) -> String {
    format!(
        "RWBuffer<uint> Out;
        {declarations}

        [numthreads(4, 1, 1)]
        void main(uint i : SV_GroupIndex) {{
            {body}
        }}"
    )
}

#[test]
fn an_invalid_instruction_is_reported_at_its_statement() {
    const UINT_TEXTURE: &str = "Texture2D<uint> t; SamplerState s;";
    const FLOAT_TEXTURE: &str = "Texture2D<float> t; SamplerState s;";

    // The profile, the declarations, the body, and words of the error at the body's last line.
    #[rustfmt::skip]
    let cases = [
        ("cs_6_0", "", "uint2 d = uint2(i, 0); Out[0] = (i / d).y;", "by zero"),
        ("cs_6_0", "", "while (true) Out[0] = i;", "never ends"),
        ("cs_6_6", UINT_TEXTURE, "Out[0] = t.SampleLevel(s, 0.5, 0);", "6.7"),
        ("cs_6_6", FLOAT_TEXTURE, "Out[0] = t.SampleLevel(s, 0.5, 0, 8);", "-8"),
        ("cs_6_5", FLOAT_TEXTURE, "Out[0] = t.Sample(s, i);", "6.6"),
        ("cs_6_5", "groupshared uint64_t wide;", "InterlockedAdd(wide, 1);", "6.6"),
        ("cs_6_0", "RWStructuredBuffer<int> b;", "b.IncrementCounter();\nb.DecrementCounter();",
            "both increment and decrement"),
    ];
    for (profile, declarations, body, words) in cases {
        let source = compute_shader(declarations, &format!("{body} // here"));
        assert_refused(&source, &format!("-T {profile}"), words);
    }
}

#[test]
fn a_division_by_zero_in_an_unused_component_is_no_error() {
    let body = "
        uint2 d = uint2(i, 0);
        Out[0] = (7 / d).x;";
    support::compile(&compute_shader("", body), "-T cs_6_0");
}

#[test]
fn an_invalid_resource_is_reported_at_its_declaration() {
    // The declarations, a body that uses them, and words of the error.
    #[rustfmt::skip]
    let cases = [
        ("Buffer<uint> a[2] : register(t0), b : register(t1);", "Out[0] = a[i][0] + b[0];",
            "overlap at register `t1`"),
        ("Buffer<uint> a[], b;", "Out[0] = a[i][0] + b[0];", "no room"),
        ("cbuffer C { uint4 a[4097]; };", "Out[0] = a[i].x;", "65536"),
        ("struct S { uint a[513]; }; StructuredBuffer<S> b;", "Out[0] = b[0].a[i];", "2048"),
        ("RasterizerOrderedBuffer<uint> b;", "b[0] = i;", "pixel shader"),
        ("globallycoherent RWStructuredBuffer<int> b;", "b.IncrementCounter();",
            "globallycoherent"),
    ];
    for (declarations, body, words) in cases {
        let source = compute_shader(&format!("{declarations} // here"), body);
        assert_refused(&source, "-T cs_6_0", words);
    }
}

#[test]
fn more_than_32768_bytes_of_groupshared_memory_are_refused() {
    let source = "
        groupshared float4 g[2049];
        RWBuffer<float4> b;

        [numthreads(1, 1, 1)]
        void main(uint i : SV_GroupIndex) { // here
            g[i] = 0;
            b[0] = g[1];
        }";
    assert_refused(source, "-T cs_6_0", "32784 bytes");
}

#[test]
fn more_than_1024_threads_in_a_group_are_refused() {
    let source = "[numthreads(64, 32, 1)] void main() {} // here";
    assert_refused(source, "-T cs_6_0", "1024");
}

#[test]
fn a_derivative_is_refused_in_a_group_that_does_not_divide_into_quads() {
    let source = "
        RWBuffer<float> b;
        [numthreads(3, 2, 1)] void main() { b[0] = ddx(b[1]); } // here";
    assert_refused(source, "-T cs_6_6", "quads");
}

#[test]
fn an_invalid_signature_is_reported_at_the_entry_point() {
    // The parameters of a pixel shader, its body, and words of the error.
    #[rustfmt::skip]
    let cases = [
        ("float4 a[20] : A, float4 b[13] : B", "", "32 rows"),
        ("float4 a : SV_ClipDistance0, float4 b : SV_ClipDistance1, float c : SV_CullDistance", "",
            "two rows"),
        // `a[1]` and `b` have the same semantic.
        ("float a[2] : A0, float b : a1", "", "1"),
        ("float4 a[32] : A, uint v : SV_ViewID", "", "no room"),
        ("double a : A", "", "64-bit"),
        ("linear uint a : A", "", "interpolat"),
        ("out float a : SV_Depth, out float b : SV_DepthLessEqual", "a = b = 0;", "second depth"),
        ("float4 p : SV_Position, out float d : SV_DepthLessEqual", "d = p.z;", "centroid"),
    ];
    for (parameters, body, words) in cases {
        let source = format!("void main({parameters}) {{ {body} }} // here");
        assert_refused(&source, "-T ps_6_1", words);
    }
}

/// The validator takes the vertex only as a constant.
#[test]
fn reading_an_attribute_at_a_vertex_outside_the_triangle_is_refused() {
    let source = "
        float main(nointerpolation float v : V) : SV_Target {
            return GetAttributeAtVertex(v, 3); // here
        }";
    assert_refused(source, "-T ps_6_1", "only at vertex 0, 1 or 2");
}
