//! The flags and attributes that change a whole module, such as its memory model, its
//! floating-point rules and the packing of its outputs.

use super::assert_refused;
use crate::support::Listing;

const MIN_MAX_CLAMP: &str = "
    float main(float a : A, float b : B) : SV_Target {
        return clamp(min(a, b), a, max(a, b));
    }";

#[test]
fn floating_point_flags_become_execution_modes() {
    let compile = |flag: &str| Listing::of(MIN_MAX_CLAMP, &format!("-T ps_6_2 {flag}"));

    compile("").assert_lacks(&["Denorm", "SignedZero", "float_controls"]);
    compile("-denorm preserve").assert_has(&["%main DenormPreserve 32", "SPV_KHR_float_controls"]);
    compile("-denorm ftz").assert_has(&["%main DenormFlushToZero 32"]);
    compile("-Gis").assert_has(&["%main SignedZeroInfNanPreserve 32"]);
}

#[test]
fn finite_math_uses_the_instructions_that_do_not_handle_nans() {
    Listing::of(MIN_MAX_CLAMP, "-T ps_6_0").assert_has(&["NMin", "NMax", "NClamp"]);
    Listing::of(MIN_MAX_CLAMP, "-T ps_6_0 -ffinite-math-only")
        .assert_has(&["FMin", "FMax", "FClamp"]);
}

#[test]
fn wave_operations_that_include_helper_lanes_ask_for_full_quads() {
    let source = "
        [WaveOpsIncludeHelperLanes]
        float main(float a : A) : SV_Target { return WaveActiveSum(a); }";
    Listing::of(source, "-T ps_6_7 -fspv-target-env=vulkan1.1")
        .assert_has(&["%main RequireFullQuadsKHR", "%main MaximallyReconvergesKHR"]);
}

#[test]
fn the_limit_on_ids_can_be_set_in_hexadecimal() {
    assert_refused(
        MIN_MAX_CLAMP,
        "-T ps_6_0 -fspv-max-id a",
        "limit of 10 values",
    );
}

#[test]
fn the_automatic_space_is_the_default_descriptor_set() {
    let source = "
        Buffer<float> a;
        Buffer<float> b : register(t4);
        Buffer<float> c : register(t4, space1);
        float main() : SV_Target { return a[0] + b[0] + c[0]; }";
    let listing = Listing::of(source, "-T ps_6_0 -auto-binding-space 3");
    assert_eq!(listing.bindings(["a", "b", "c"]), [(3, 0), (3, 4), (1, 4)]);
}

#[test]
fn in_vulkans_memory_model_each_access_has_a_scope() {
    const WORKGROUP: &str = "%uint_2";
    const QUEUE_FAMILY: &str = "%uint_5";

    let source = "
        globallycoherent RWStructuredBuffer<uint> wide;
        RWTexture2D<float> narrow;
        groupshared uint near;

        [numthreads(2, 1, 1)]
        void main(uint i : SV_GroupIndex) {
            near = wide[i];
            InterlockedAdd(wide[0], 1);
            AllMemoryBarrierWithGroupSync();
            narrow[i.xx] += near;
        }";
    let flags = "-T cs_6_0 -fspv-use-vulkan-memory-model";
    assert_refused(source, flags, "needs Vulkan 1.1");

    let listing = Listing::of(source, &format!("{flags} -fspv-target-env=vulkan1.1"));
    listing.assert_has(&[
        "OpMemoryModel Logical Vulkan",
        &format!("MakePointerVisible|NonPrivatePointer {QUEUE_FAMILY}"),
        &format!("MakePointerAvailable|NonPrivatePointer {WORKGROUP}"),
        &format!("MakeTexelVisible|NonPrivateTexel {WORKGROUP}"),
        &format!("MakeTexelAvailable|NonPrivateTexel {WORKGROUP}"),
    ]);
    listing.assert_lacks(&["Coherent"]);
}

#[test]
fn optimized_packing_lets_outputs_of_one_scalar_type_share_a_location() {
    let source = "
        void main(float2 v : V,
                  float w : W,
                  out float2 a : A,
                  out int b : B,
                  out float3 c : C,
                  out float2 d : D,
                  out float e : E) {
            a = d = v;
            b = 1;
            c = e = w;
        }";
    let listing = Listing::of(source, "-T vs_6_0 -pack-optimized");

    // An output, its location, and its first component unless that is 0.
    let outputs = [
        ("out_var_A", 0, None),
        ("out_var_B", 1, None),
        ("out_var_C", 2, None),
        ("out_var_D", 0, Some(2)),
        ("out_var_E", 2, Some(3)),
    ];
    for (name, location, component) in outputs {
        assert_eq!(listing.locations([name]), [location], "{name}");
        assert_eq!(listing.decoration(name, "Component"), component, "{name}");
    }

    // The inputs of a vertex shader are not packed.
    assert_eq!(listing.locations(["in_var_V", "in_var_W"]), [0, 1]);
}

#[test]
fn a_group_whose_thread_count_overflows_32_bits_is_refused() {
    let source = "[numthreads(2, 1, 2147483648)] void main() {}";
    assert_refused(source, "-T cs_6_0", "2147483648 threads is out of range");
}
