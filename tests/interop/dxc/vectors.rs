//! Shader model 6.9's vectors become the instructions that DXC makes of them, and are refused
//! where DXC refuses them.

use libtest_mimic::Trial;

use super::ListingCase;
use crate::support::{compile_with_dxc, refusal};

/// Lists the tests of this file, with the programs that each one needs.
pub fn tests() -> Vec<Trial> {
    vec![
        trial!(vectors_stay_whole),
        trial!(a_misplaced_long_vector_is_refused),
        trial!(vectors_stay_whole_by_dxc, needs = ["dxc"]),
        trial!(a_misplaced_long_vector_is_refused_by_dxc, needs = ["dxc"]),
    ]
}

/// A statement, and texts that its listing must hold. It may use the `vector<float, 6>` values `v`
/// and `w`, the thread's index `i`, and the declarations in [`check_statements`].
#[rustfmt::skip]
const STATEMENTS: &[(&str, &[&str])] = &[
    ("Raw.Store(0, v * w);", &[
        "%dx.types.ResRet.v6f32 = type { <6 x float>, i32 }",
        "@dx.op.rawBufferVectorLoad.v6f32(i32 303, ",
        ", i32 64, i32 undef, i32 4)",
        "fmul fast <6 x float>",
        "@dx.op.rawBufferVectorStore.v6f32(i32 304, ",
    ]),
    ("Raw.Store(0, Raw.Load<float3>(0) + 1);", &["fadd fast <3 x float>"]),
    ("Raw.Store(0, v + i);", &["<6 x float> undef, <6 x i32> zeroinitializer"]),
    ("Raw.Store(0, (vector<float, 5>)v);", &["<5 x i32> <i32 0, i32 1, i32 2, i32 3, i32 4>"]),
    ("Raw.Store(0, v > w);", &["fcmp fast ogt <6 x float>", "zext <6 x i1>"]),
    ("Raw.Store(0, dot(v, w));", &["call float @dx.op.dot.v6f32(i32 311, <6 x float>"]),
    ("Raw.Store(0, all(v));", &["call i1 @dx.op.vectorReduce.v6i1(i32 309, "]),
    ("Raw.Store(0, any(v));", &["call i1 @dx.op.vectorReduce.v6i1(i32 310, "]),
    ("Raw.Store(0, sin(v));", &["call <6 x float> @dx.op.unary.v6f32(i32 13, "]),
    ("Raw.Store(0, ddx_fine(v));", &["call <6 x float> @dx.op.unary.v6f32(i32 85, "]),
    ("Raw.Store(0, f32tof16(v));", &["call i32 @dx.op.legacyF32ToF16(i32 130, float"]),
    ("Raw.Store(0, WaveMatch(v));", &["@dx.op.waveMatch.v6f32(i32 165, "]),
    ("Raw.Store(0, QuadReadAcrossY(v));", &["@dx.op.quadOp.v6f32(i32 123, ", ", i8 1)"]),
    ("Raw.Store(0, isnormal(v));", &["call <6 x i1> @dx.op.isSpecialFloat.v6f32(i32 11, "]),
    ("Raw.Store(0, isnormal((half)v));", &["call i1 @dx.op.isSpecialFloat.f16(i32 11, half"]),
    ("Raw.Store(0, isnan((half2)v));", &["call <2 x i1> @dx.op.isSpecialFloat.v2f16(i32 8, "]),
    ("precise Floats p = v * w; Raw.Store(0, p);", &["fmul <6 x float>"]),
    ("Items[i].wide += 1;", &["@dx.op.rawBufferVectorLoad.v5f64(i32 303, ", ", i32 8, i32 8)"]),
    ("Kept[i] = v; Raw.Store(0, Kept[1][i]);", &["addrspace(3) global [4 x <6 x float>]"]),
    ("uint status; Raw.Load<Floats>(8, status); Raw.Store(0, CheckAccessFullyMapped(status));", &[
        "@dx.op.checkAccessFullyMapped.i32(i32 71, ",
    ]),
];

fn check_statements(check: fn(&ListingCase)) {
    for (statement, has) in STATEMENTS {
        let source = format!(
            "typedef vector<float, 6> Floats;
            struct Item {{ int tag; vector<double, 5> wide; }};
            RWByteAddressBuffer Raw;
            RWStructuredBuffer<Item> Items;
            groupshared Floats Kept[4];

            [numthreads(4, 1, 1)]
            void main(uint i : SV_GroupIndex) {{
                Floats v = Raw.Load<Floats>(0);
                Floats w = Raw.Load<Floats>(64);
                {statement}
            }}"
        );
        check(&ListingCase {
            flags: "-T cs_6_9 -enable-16bit-types",
            source: &source,
            has,
            lacks: &[],
        });
    }

    check(&ListingCase {
        flags: "-T lib_6_9",
        source: "export vector<bool, 17> add(vector<int, 17> a, inout vector<int, 17> b) {
            b += a;
            return b > 0;
        }",
        has: &[
            "define <17 x i1> @\"\\01?add@@YA?AV?$vector@_N$0BB@@@V?$vector@H$0BB@@@AIAV2@@Z\"",
            "load <17 x i32>",
            "icmp sgt <17 x i32>",
        ],
        lacks: &["extractelement"],
    });
}

fn vectors_stay_whole() {
    check_statements(|case| case.check_with_hlslc());
}

fn vectors_stay_whole_by_dxc() {
    check_statements(|case| case.check_with_dxc());
}

/// The types that each of [`MISPLACED`] may use.
const TYPES: &str = "
    typedef vector<float, 5> Long;
    struct Inner { Long values[2] : VALUES; };
    struct Outer { float4 position : SV_Position; Inner inner; };
    struct Derived : Inner { int more : MORE; };";

/// A wrong declaration, and words of its error.
#[rustfmt::skip]
const MISPLACED: &[(&str, &str)] = &[
    ("vector<float, 1025> f();", "from 1 to 1024"),
    ("matrix<float, 2, 5> f();", "from 1 to 4"),
    ("float f(Long v) { return v.x; }", "has no swizzle"),
    ("export vector<int, 5> f(vector<int, 5> v) { return v / 0; }", "divides an integer by zero"),
    ("Long uniform_value;", "a constant buffer cannot"),
    ("cbuffer C { Outer outer; };", "a constant buffer cannot"),
    ("tbuffer T { Derived derived[2]; };", "a constant buffer cannot"),
    ("ConstantBuffer<Outer> c;", "a constant buffer cannot"),
    ("TextureBuffer<Derived> t;", "a constant buffer cannot"),
    ("Buffer<Long> b;", "cannot hold"),
    ("RWTexture2D<vector<min16float, 5> > t;", "cannot hold"),
    ("void f(NodeOutput<Derived> output) {}", "a node's record cannot"),
    ("void f(InputPatch<Outer, 3> patch) {}", "a patch cannot"),
    ("void f(inout PointStream<Outer> stream) {}", "a stream cannot"),
    (r#"[shader("pixel")] void f(Long v : V) {}"#, "a shader's parameter cannot"),
    (r#"[shader("vertex")] Outer f() { return (Outer)0; }"#, "a shader's result cannot"),
    (r#"[shader("miss")] void f(inout Inner payload) {}"#, "a shader's parameter cannot"),
    ("void f(Inner data) { CallShader(0, data); }", "passes to another cannot"),
    ("void f(dx::HitObject hit) { Inner a; hit.GetAttributes(a); }", "passes to another cannot"),
    ("void f(Inner hit) { ReportHit(0, 0, hit); }", "passes to another cannot"),
    ("void f(Inner payload) { DispatchMesh(1, 1, 1, payload); }", "passes to another cannot"),
];

const LIBRARY_FLAGS: &str = "-T lib_6_9 -disable-payload-qualifiers";

fn a_misplaced_long_vector_is_refused() {
    for (declaration, words) in MISPLACED {
        let printed = refusal(&format!("{TYPES}\n{declaration}"), LIBRARY_FLAGS);
        assert!(printed.contains(words), "{declaration}\n{printed}");
    }
    assert!(refusal(TYPES, "-T lib_6_8").contains("needs shader model 6.9"));
}

fn a_misplaced_long_vector_is_refused_by_dxc() {
    for (declaration, _) in MISPLACED {
        let result = compile_with_dxc(&format!("{TYPES}\n{declaration}"), LIBRARY_FLAGS);
        assert!(result.is_err(), "DXC takes {declaration}");
    }
    assert!(compile_with_dxc(TYPES, LIBRARY_FLAGS).is_ok());
    assert!(compile_with_dxc(TYPES, "-T lib_6_8").is_err());
}
