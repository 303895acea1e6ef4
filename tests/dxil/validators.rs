//! `-validator-version`: each version of Microsoft's validator expects its own formats and flags.

use super::readers::numbers::feature;
use super::readers::{Assembly, PipelineState};
use crate::support;
use crate::support::container::Container;

/// A shader with several things that the validators treat differently: an array of more than eight
/// UAVs, a sample with an LOD clamp, two inputs with one semantic name, and a `bool` input.
const PIXEL_SHADER: &str = "
    RWTexture2D<float> views[9];
    Texture2D map;
    SamplerState filter;

    float4 main(float2 a : T0, float2 b : T1, bool c : C) : SV_Target {
        return views[8][uint2(a)] + map.Sample(filter, b, 0, 1) * c;
    }";

/// A library whose functions use things that the validators record differently in the runtime data.
const LIBRARY: &str = r#"
    RWBuffer<float2> results;
    groupshared float g;

    export float waits(float x) {
        g = x;
        GroupMemoryBarrierWithGroupSync();
        return g + QuadReadAcrossX(x);
    }
    export float slope(float x) { return ddx(x); }
    [shader("raygeneration")] void start() { results[0] = results[1]; }"#;

/// Compiles [`PIXEL_SHADER`] for validator 1.`minor`.
#[track_caller]
fn for_validator(minor: u32) -> Container {
    let flags = format!("-T ps_6_0 -validator-version 1.{minor}");
    Container::of(PIXEL_SHADER, &flags)
}

#[test]
fn the_runtime_info_of_the_pipeline_state_grows_with_the_validator() {
    // The minor versions of the validator, and the size of the runtime info in bytes.
    for (minors, size) in [(0..=0, 24), (1..=5, 36), (6..=7, 48), (8..=9, 52)] {
        for minor in minors {
            let state = PipelineState::read(&for_validator(minor));
            assert_eq!(state.info_size(), size, "1.{minor}");
        }
    }
}

#[test]
fn the_hash_part_is_written_from_validator_1_5() {
    for minor in 0..=9 {
        let has_hash = for_validator(minor).tags().contains(&"HASH");
        assert_eq!(has_hash, minor >= 5, "1.{minor}");
    }
}

#[test]
fn each_uav_of_an_array_counts_from_1_6_and_a_clamp_needs_tiled_resources_from_1_8() {
    assert_eq!(for_validator(5).features(), feature::NONE);
    assert_eq!(for_validator(6).features(), feature::UAVS_64);
    assert_eq!(
        for_validator(8).features(),
        feature::UAVS_64 | feature::TILED_RESOURCES
    );
}

#[test]
fn a_library_names_the_validator_whose_runtime_data_it_has() {
    // The minor version of the shader model, and those of the validators.
    for (model, minors) in [(3, 3..=9), (6, 6..=7), (7, 7..=7)] {
        for minor in minors {
            let flags = format!("-T lib_6_{model} -validator-version 1.{minor}");
            Assembly::of(LIBRARY, &flags).assert_has(&format!("!{{i32 1, i32 {minor}}}"));
        }
    }
}

#[test]
fn shader_model_6_9_is_for_validator_1_9_and_older_models_for_1_8() {
    for (model, validator) in [(8, 8), (9, 9)] {
        let implicit = Container::of(LIBRARY, &format!("-T lib_6_{model}"));
        let flags = format!("-T lib_6_{model} -validator-version 1.{validator}");
        assert_eq!(
            implicit.part("DXIL"),
            Container::of(LIBRARY, &flags).part("DXIL")
        );
    }
}

#[test]
fn shader_model_6_10_is_refused_by_name() {
    let printed = support::refusal(PIXEL_SHADER, "-T ps_6_10");
    assert!(
        printed.contains("not support shader model 6.10"),
        "{printed}"
    );
}

#[test]
fn a_validator_older_than_the_shader_model_is_refused() {
    let printed = support::refusal(PIXEL_SHADER, "-T ps_6_6 -validator-version 1.5");
    assert!(printed.contains("1.6 or later"), "{printed}");
}
