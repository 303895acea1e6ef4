//! Opacity micromaps: the second argument of `RayQuery`, and the flags of rays and pipelines.

use super::assert_refused;
use super::readers::{Assembly, RuntimeData};
use crate::support::compile;

const LIBRARY: &str = include_str!("micromaps.hlsl");

/// Returns a compute shader with these statements, on the line that is marked as the error's.
fn shader(statements: &str) -> String {
    format!(
        "RaytracingAccelerationStructure scene;
        [numthreads(1, 1, 1)] void main() {{
            {statements} // here
        }}"
    )
}

#[test]
fn only_a_query_with_query_flags_is_allocated_by_the_new_op() {
    let assembly = Assembly::of(LIBRARY, "-T lib_6_9");
    assembly.assert_has("allocateRayQuery2(i32 258, i32 1024, i32 1)");
    assembly.assert_has("allocateRayQuery2(i32 258, i32 1, i32 1)");
    assembly.assert_has("allocateRayQuery(i32 178, i32 2)");
}

#[test]
fn the_pipeline_flag_is_in_the_runtime_data() {
    let data = RuntimeData::of(LIBRARY, "-T lib_6_9");
    assert_eq!(data.subobjects()[0].fields, [2, 0x400, 0, 0]);
}

#[test]
fn forcing_two_states_needs_a_query_that_allows_micromaps() {
    let in_type = "RayQuery<RAY_FLAG_FORCE_OMM_2_STATE> q;";
    let in_call = "RayQuery<0> q; q.TraceRayInline(scene, 1024 | 1, 255, (RayDesc)1);";
    for statements in [in_type, in_call] {
        let source = shader(statements);
        assert_refused(&source, "-T cs_6_9", "ALLOW_OPACITY_MICROMAPS");
        compile(&source, "-T cs_6_9 -Wno-hlsl-rayquery-flags");
    }

    // The validator has the same rule for a query that has query flags.
    let invalid = shader("RayQuery<1024, 2> q; q.Proceed();");
    let flags = "-T cs_6_9 -Wno-hlsl-rayquery-flags";
    assert_refused(&invalid, flags, "ALLOW_OPACITY_MICROMAPS");
}

#[test]
fn query_flags_need_shader_model_6_9() {
    let source = shader("RayQuery<0, 1> q[2];");
    assert_refused(&source, "-T cs_6_8", "needs shader model 6.9");
}

#[test]
fn spirv_declares_the_extension_for_the_ray_flag() {
    let source = shader("RayQuery<1024, 1> q; q.TraceRayInline(scene, 0, 255, (RayDesc)1);");
    let flags = "-T cs_6_9 -spirv -fspv-target-env=vulkan1.2";
    let listing = compile(&source, flags).disassembly();
    assert!(listing.contains("SPV_EXT_opacity_micromap"), "{listing}");
}
