//! `-validator-version`: each validator has formats and flags of its own.

use super::assembly;
use crate::support;
use crate::support::container::{Container, word};

/// Each uses something that one of the validators counts differently.
const PIXEL: &str = "RWTexture2D<float> views[9]; Texture2D map; SamplerState filter;
    float4 main(float2 a : T0, float2 b : T1, bool c : C) : SV_Target { return views[8][uint2(a)] + map.Sample(filter, b, 0, 1) * c; }";
const LIBRARY: &str = "RWBuffer<float2> results; groupshared float g;
    export float waits(float x) { g = x; GroupMemoryBarrierWithGroupSync(); return g + QuadReadAcrossX(x); }
    export float slope(float x) { return ddx(x); }
    [shader(\"raygeneration\")] void start() { results[0] = results[1]; }";

#[test]
fn the_pipeline_state_and_the_hash_follow_the_validator() {
    for (minor, info_bytes) in (0..).zip([24, 36, 36, 36, 36, 36, 48, 48, 52, 52]) {
        let container = Container::of(PIXEL, &format!("-T ps_6_0 -validator-version 1.{minor}"));
        assert_eq!(word(container.part("PSV0"), 0), info_bytes, "1.{minor}");
        assert_eq!(container.tags().contains(&"HASH"), minor >= 5, "1.{minor}");
    }
}

#[test]
fn an_array_of_views_counts_as_many_from_1_6_and_a_clamp_as_tiled_from_1_8() {
    let features =
        |minor| Container::of(PIXEL, &format!("-T ps_6_0 -validator-version 1.{minor}")).features();
    assert_eq!([5, 6, 8].map(features), [0, 0x8, 0x108]);
}

#[test]
fn a_library_names_the_validator_whose_runtime_data_it_has() {
    for (model, minor) in (3..=9)
        .map(|minor| (3, minor))
        .chain([(6, 6), (6, 7), (7, 7)])
    {
        let text = assembly(
            LIBRARY,
            &format!("-T lib_6_{model} -validator-version 1.{minor}"),
        );
        assert!(text.contains(&format!("!{{i32 1, i32 {minor}}}")), "{text}");
    }
}

#[test]
fn a_validator_older_than_the_shader_model_is_refused() {
    assert!(support::refusal(PIXEL, "-T ps_6_6 -validator-version 1.5").contains("from 1.6"));
}
