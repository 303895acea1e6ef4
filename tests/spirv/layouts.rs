//! The offsets that the members of buffers get under each layout flag.

use super::assert_refused;
use crate::support::Listing;

/// Members whose offsets tell the layouts apart.
const MEMBERS: &str = "
    float a;
    float3 b;
    float2 c;
    float d[2];
    float e;
    row_major float2x3 f;
    double2 g;
    min16float h;";

/// The offsets of [`MEMBERS`] in two kinds of buffer.
struct Offsets {
    constant_buffer: Vec<u32>,
    structured_buffer: Vec<u32>,
}

#[track_caller]
fn offsets_with(layout_flag: &str) -> Offsets {
    let source = format!(
        "cbuffer C {{ {MEMBERS} }};
        struct S {{ {MEMBERS} }};
        StructuredBuffer<S> list;
        float main() : SV_Target {{ return a + list[0].a; }}"
    );
    let listing = Listing::of(&source, &format!("-T ps_6_0 {layout_flag}"));
    Offsets {
        constant_buffer: listing.offsets("type_C"),
        structured_buffer: listing.offsets("S"),
    }
}

#[test]
fn the_default_is_std140_and_std430_with_relaxed_vectors() {
    let offsets = offsets_with("");
    assert_eq!(offsets.constant_buffer, [0, 4, 16, 32, 64, 80, 112, 128]);
    assert_eq!(offsets.structured_buffer, [0, 4, 16, 24, 32, 48, 80, 96]);
}

#[test]
fn the_gl_layout_aligns_every_vector() {
    let offsets = offsets_with("-fvk-use-gl-layout");
    assert_eq!(offsets.constant_buffer, [0, 16, 32, 48, 80, 96, 128, 144]);
    assert_eq!(offsets.structured_buffer, [0, 16, 32, 40, 48, 64, 96, 112]);
}

#[test]
fn the_dx_layout_packs_as_direct3d_does() {
    let offsets = offsets_with("-fvk-use-dx-layout");
    assert_eq!(offsets.constant_buffer, [0, 4, 16, 32, 52, 64, 96, 112]);
    assert_eq!(offsets.structured_buffer, [0, 4, 16, 24, 32, 36, 64, 80]);
}

#[test]
fn the_scalar_layout_packs_every_buffer_as_c_does() {
    let offsets = offsets_with("-fvk-use-scalar-layout");
    assert_eq!(offsets.constant_buffer, [0, 4, 16, 24, 32, 36, 64, 80]);
    assert_eq!(offsets.structured_buffer, offsets.constant_buffer);
}

#[test]
fn an_hlsl_row_is_a_spirv_column() {
    let source = "
        cbuffer C {
            row_major float2x3 r;
            column_major float2x3 c;
        };
        float3 main() : SV_Target { return r[0] + c[1]; }";
    Listing::of(source, "-T ps_6_0").assert_has(&[
        "%type_C 0 ColMajor",
        "%type_C 1 RowMajor",
        "OpTypeMatrix %v3float 2",
    ]);
}

/// Returns a pixel shader that reads `x` from a constant buffer with these members.
fn with_constant_buffer(members: &str) -> String {
    format!(
        "cbuffer C {{ {members} }};
        float main() : SV_Target {{ return x; }}"
    )
}

#[test]
fn explicit_offsets_may_come_in_any_order() {
    let source = with_constant_buffer("float x : packoffset(c2.y); float2 y : packoffset(c0.z);");
    assert_eq!(Listing::of(&source, "-T ps_6_0").offsets("type_C"), [36, 8]);
}

#[test]
fn an_explicit_offset_that_overlaps_or_is_misaligned_is_refused() {
    let overlap = with_constant_buffer("float y[2] : packoffset(c0); float x : packoffset(c1.y);");
    assert_refused(&overlap, "-T ps_6_0", "`x` overlaps `y`");

    let misaligned = with_constant_buffer("float x; [[vk::offset(8)]] float4 y;");
    assert_refused(&misaligned, "-T ps_6_0", "`y` cannot start at byte 8");
}

#[test]
fn one_struct_has_a_type_for_each_layout() {
    let source = "
        struct S { float a[2]; bool b; };
        ConstantBuffer<S> c;
        RWStructuredBuffer<S> list;
        [numthreads(1, 1, 1)] void main() { list[0] = c; }";
    for environment in ["vulkan1.0", "vulkan1.3"] {
        let listing = Listing::of(source, &format!("-T cs_6_0 -fspv-target-env={environment}"));
        assert_eq!(listing.offsets("type_ConstantBuffer_S"), [0, 32]);
        assert_eq!(listing.offsets("S"), [0, 8]);
    }
}

#[test]
fn each_kind_of_buffer_asks_for_its_own_16_bit_storage_capability() {
    let source = "
        struct S { half x; };
        [[vk::push_constant]] S pushed;
        RWStructuredBuffer<S> list;
        [numthreads(1, 1, 1)] void main() { list[0] = pushed; }";
    let listing = Listing::of(source, "-T cs_6_2 -enable-16bit-types");
    listing.assert_has(&[
        "StoragePushConstant16",
        "StorageBuffer16BitAccess",
        "SPV_KHR_16bit_storage",
    ]);
    listing.assert_lacks(&["UniformAndStorageBuffer16BitAccess"]);
}
