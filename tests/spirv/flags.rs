//! The flags and attributes that change a whole module: its memory model, its float rules and its packing.

use super::assert_refused;
use crate::support::Listing;

const PIXEL: &str =
    "float main(float a : A, float b : B) : SV_Target { return clamp(min(a, b), a, max(a, b)); }";

#[test]
fn float_flags_become_execution_modes() {
    Listing::of(PIXEL, "-T ps_6_2").assert_lacks(&["Denorm", "SignedZero", "float_controls"]);
    Listing::of(PIXEL, "-T ps_6_2 -denorm preserve")
        .assert_has(&["%main DenormPreserve 32", "SPV_KHR_float_controls"]);
    Listing::of(PIXEL, "-T ps_6_2 -denorm ftz").assert_has(&["%main DenormFlushToZero 32"]);
    Listing::of(PIXEL, "-T ps_6_2 -Gis").assert_has(&["%main SignedZeroInfNanPreserve 32"]);
}

#[test]
fn finite_math_drops_the_care_for_nans() {
    Listing::of(PIXEL, "-T ps_6_0").assert_has(&["NMin", "NMax", "NClamp"]);
    Listing::of(PIXEL, "-T ps_6_0 -ffinite-math-only").assert_has(&["FMin", "FMax", "FClamp"]);
}

#[test]
fn waves_that_include_helpers_ask_for_full_quads() {
    let source = "[WaveOpsIncludeHelperLanes] float main(float a : A) : SV_Target { return WaveActiveSum(a); }";
    Listing::of(source, "-T ps_6_7 -fspv-target-env=vulkan1.1")
        .assert_has(&["%main RequireFullQuadsKHR", "%main MaximallyReconvergesKHR"]);
}

#[test]
fn the_limit_on_ids_can_be_set() {
    assert_refused(PIXEL, "-T ps_6_0 -fspv-max-id a", "limit of 10 values");
}

#[test]
fn the_default_space_is_the_default_set() {
    let source =
        "Buffer<float> a; Buffer<float> b : register(t4); Buffer<float> c : register(t4, space1);
        float main() : SV_Target { return a[0] + b[0] + c[0]; }";
    assert_eq!(
        Listing::of(source, "-T ps_6_0 -auto-binding-space 3").bindings(["a", "b", "c"]),
        [(3, 0), (3, 4), (1, 4)]
    );
}

#[test]
fn in_vulkans_memory_model_each_access_says_who_sees_it() {
    let source = "globallycoherent RWStructuredBuffer<uint> wide; RWTexture2D<float> narrow; groupshared uint near;
        [numthreads(2, 1, 1)] void main(uint i : SV_GroupIndex) {
            near = wide[i]; InterlockedAdd(wide[0], 1); AllMemoryBarrierWithGroupSync(); narrow[i.xx] += near; }";
    let flags = "-T cs_6_0 -fspv-use-vulkan-memory-model";
    let listing = Listing::of(source, &format!("{flags} -fspv-target-env=vulkan1.1"));
    // 5 is the scope of a queue family, and 2 that of a group.
    listing.assert_has(&[
        "OpMemoryModel Logical Vulkan",
        "MakePointerVisible|NonPrivatePointer %uint_5",
        "MakePointerAvailable|NonPrivatePointer %uint_2",
        "MakeTexelVisible|NonPrivateTexel %uint_2",
        "MakeTexelAvailable|NonPrivateTexel %uint_2",
    ]);
    listing.assert_lacks(&["Coherent"]);
    assert_refused(source, flags, "needs Vulkan 1.1");
}

#[test]
fn packing_shares_locations_among_numbers_of_one_kind() {
    let source = "void main(float2 v : V, float w : W, out float2 a : A, out int b : B, out float3 c : C, out float2 d : D, out float e : E)
        { a = d = v; b = 1; c = e = w; }";
    let listing = Listing::of(source, "-T vs_6_0 -pack-optimized");
    let outputs = [
        "out_var_A",
        "out_var_B",
        "out_var_C",
        "out_var_D",
        "out_var_E",
    ];
    assert_eq!(listing.locations(outputs), [0, 1, 2, 0, 2]);
    assert_eq!(
        outputs.map(|name| listing.decoration(name, "Component")),
        [None, None, None, Some(2), Some(3)]
    );
    assert_eq!(listing.locations(["in_var_V", "in_var_W"]), [0, 1]);
}

#[test]
fn the_threads_of_a_group_must_be_countable() {
    assert_refused(
        "[numthreads(2, 1, 2147483648)] void main() {}",
        "-T cs_6_0",
        "size is out of range",
    );
}
