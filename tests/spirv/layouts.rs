//! The offsets and strides that each layout flag gives.

use super::assert_refused;
use crate::support::Listing;

const MEMBERS: &str = "float a; float3 b; float2 c; float d[2]; float e; row_major float2x3 f; double2 g; min16float h;";

fn offsets(flags: &str) -> [Vec<u32>; 2] {
    let source = format!(
        "cbuffer C {{ {MEMBERS} }}; struct S {{ {MEMBERS} }}; StructuredBuffer<S> list;
         float main() : SV_Target {{ return a + list[0].a; }}"
    );
    let listing = Listing::of(&source, &format!("-T ps_6_0 {flags}"));
    [listing.offsets("type_C"), listing.offsets("S")]
}

#[test]
fn the_default_is_std140_and_std430_with_relaxed_vectors() {
    assert_eq!(
        offsets(""),
        [
            [0, 4, 16, 32, 64, 80, 112, 128],
            [0, 4, 16, 24, 32, 48, 80, 96]
        ]
    );
}

#[test]
fn the_gl_layout_aligns_every_vector() {
    assert_eq!(
        offsets("-fvk-use-gl-layout"),
        [
            [0, 16, 32, 48, 80, 96, 128, 144],
            [0, 16, 32, 40, 48, 64, 96, 112]
        ]
    );
}

#[test]
fn the_dx_layout_is_direct3ds() {
    assert_eq!(
        offsets("-fvk-use-dx-layout"),
        [
            [0, 4, 16, 32, 52, 64, 96, 112],
            [0, 4, 16, 24, 32, 36, 64, 80]
        ]
    );
}

#[test]
fn the_scalar_layout_is_cs() {
    assert_eq!(
        offsets("-fvk-use-scalar-layout"),
        [[0, 4, 16, 24, 32, 36, 64, 80]; 2]
    );
}

#[test]
fn an_hlsl_row_is_a_spirv_column() {
    let source = "cbuffer C { row_major float2x3 r; column_major float2x3 c; }; float3 main() : SV_Target { return r[0] + c[1]; }";
    Listing::of(source, "-T ps_6_0").assert_has(&[
        "%type_C 0 ColMajor",
        "%type_C 1 RowMajor",
        "OpTypeMatrix %v3float 2",
    ]);
}

#[test]
fn explicit_offsets_may_come_in_any_order_but_must_fit() {
    let shader = |members: &str| {
        format!("cbuffer C {{ {members} }}; float main() : SV_Target {{ return x; }}")
    };
    let listing = Listing::of(
        &shader("float x : packoffset(c2.y); float2 y : packoffset(c0.z);"),
        "-T ps_6_0",
    );
    assert_eq!(listing.offsets("type_C"), [36, 8]);
    assert_refused(
        &shader("float y[2] : packoffset(c0); float x : packoffset(c1.y);"),
        "-T ps_6_0",
        "`x` overlaps `y`",
    );
    assert_refused(
        &shader("float x; [[vk::offset(8)]] float4 y;"),
        "-T ps_6_0",
        "`y` cannot start at byte 8",
    );
}

#[test]
fn one_struct_has_a_type_for_each_layout() {
    let source =
        "struct S { float a[2]; bool b; }; ConstantBuffer<S> c; RWStructuredBuffer<S> list;
        [numthreads(1, 1, 1)] void main() { list[0] = c; }";
    for environment in ["vulkan1.0", "vulkan1.3"] {
        let listing = Listing::of(source, &format!("-T cs_6_0 -fspv-target-env={environment}"));
        assert_eq!(
            [
                listing.offsets("type_ConstantBuffer_S"),
                listing.offsets("S")
            ],
            [[0, 32], [0, 8]]
        );
    }
}

#[test]
fn sixteen_bit_storage_is_asked_for_by_the_kind_of_buffer() {
    let source = "struct S { half x; }; [[vk::push_constant]] S pushed; RWStructuredBuffer<S> list;
        [numthreads(1, 1, 1)] void main() { list[0] = pushed; }";
    let listing = Listing::of(source, "-T cs_6_2 -enable-16bit-types");
    listing.assert_has(&[
        "StoragePushConstant16",
        "StorageBuffer16BitAccess",
        "SPV_KHR_16bit_storage",
    ]);
    listing.assert_lacks(&["UniformAndStorageBuffer16BitAccess"]);
}
