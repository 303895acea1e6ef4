//! Ray queries, and what the stages of a ray tracing pipeline pass to each other.

use super::assert_refused;
use super::readers::Assembly;
use super::readers::numbers::{feature, shader_kind};
use crate::support::container::Container;

#[test]
fn a_ray_query_needs_tier_1_1_only_if_it_is_used() {
    let source = "
        RaytracingAccelerationStructure scene;
        RWBuffer<float> results;

        [numthreads(1, 1, 1)]
        void main() {
            RayQuery<RAY_FLAG_FORCE_OPAQUE> q;
        #ifdef USED
            q.TraceRayInline(scene, 0, 255, (RayDesc)0);
            q.Proceed();
            results[0] = q.CommittedRayT();
        #endif
        }";
    let used = Container::of(source, "-T cs_6_5 -D USED");
    assert_eq!(used.features(), feature::RAYTRACING_TIER_1_1);

    // The operands are the opcode and the value of `RAY_FLAG_FORCE_OPAQUE`.
    Assembly::of(source, "-T cs_6_5 -D USED")
        .assert_first_has("allocateRayQuery", "(i32 178, i32 1)");

    let unused = Container::of(source, "-T cs_6_5");
    assert_eq!(unused.features(), feature::NONE);
}

#[test]
fn a_querys_state_is_read_again_after_it_proceeds() {
    let source = "
        RaytracingAccelerationStructure scene;
        RWBuffer<float> results;

        [numthreads(1, 1, 1)]
        void main() {
            RayQuery<0> q;
            q.TraceRayInline(scene, 0, 255, (RayDesc)0);
            q.Proceed();
            results[0] = q.CandidateObjectToWorld3x4()._23;
            q.Proceed();
            results[1] = q.CandidateObjectToWorld3x4()._23;
        }";
    let assembly = Assembly::of(source, "-T cs_6_5");
    assembly.assert_count("rayQuery_StateMatrix", 2);
    for read in assembly.instructions("rayQuery_StateMatrix") {
        // `_23` is row 1 and column 2, counting from 0.
        assert!(read.contains("i32 1, i8 2)"), "{read}");
    }
}

#[test]
fn a_payload_is_a_parameter_with_the_declared_struct() {
    const SHADER_KIND_TAG: u32 = 8;
    const PAYLOAD_SIZE_TAG: u32 = 6;

    let source = r#"
        struct P { float3 color; bool hit; float2x3 m; };
        [shader("miss")] void miss(inout P p) { p.hit = false; }"#;
    let assembly = Assembly::of(source, "-T lib_6_3");
    assembly.assert_has("%struct.P = type { <3 x float>, i32, %class.matrix.float.2.3 }");
    assembly.assert_has(r#"@"\01?miss@@YAXUP@@@Z"(%struct.P*)"#);

    let kind = shader_kind::MISS;
    let payload_size = 12 + 4 + 24;
    assembly.assert_has(&format!(
        "!{{i32 {SHADER_KIND_TAG}, i32 {kind}, i32 {PAYLOAD_SIZE_TAG}, i32 {payload_size}, "
    ));
}

#[test]
fn a_payload_is_stored_before_a_trace_and_loaded_after_it() {
    let source = r#"
        RaytracingAccelerationStructure scene;
        RWBuffer<float> results;
        struct P { float t; };

        [shader("raygeneration")]
        void start() {
            P p = { 3 };
            TraceRay(scene, 0, 255, 0, 1, 0, (RayDesc)0, p);
            results[0] = p.t;
        }"#;
    Assembly::of(source, "-T lib_6_3").assert_first_function_has_in_order(&[
        "store float 3",
        "call void @dx.op.traceRay.struct.P",
        "load float",
    ]);
}

#[test]
fn nothing_runs_after_a_hit_is_ignored_even_from_a_loop() {
    let source = r#"
        struct P { float3 color; bool hit; float2x3 m; };

        [shader("anyhit")]
        void any_hit(inout P p, BuiltInTriangleIntersectionAttributes a) {
            while (true) {
                p.color.x += 1;
                if (p.color.x > a.barycentrics.x) IgnoreHit();
            }
        }"#;
    Assembly::of(source, "-T lib_6_3")
        .assert_has("@dx.op.ignoreHit(i32 155)  ; IgnoreHit()\n  unreachable");
}

#[test]
fn payload_qualifiers_are_four_bits_for_each_stage_from_shader_model_6_7() {
    const READ: u32 = 1;
    const WRITE: u32 = 2;
    const CALLER_SHIFT: u32 = 0;
    const CLOSEST_HIT_SHIFT: u32 = 4;
    const ANY_HIT_SHIFT: u32 = 12;

    let source = r#"
        struct [raypayload] P {
            float4 c : read(caller, anyhit) : write(caller, closesthit);
        };
        [shader("miss")] void miss(inout P p) {}"#;
    let access =
        (READ | WRITE) << CALLER_SHIFT | WRITE << CLOSEST_HIT_SHIFT | READ << ANY_HIT_SHIFT;

    let assembly = Assembly::of(source, "-T lib_6_7");
    assembly.assert_has("!dx.dxrPayloadAnnotations");
    assembly.assert_has(&format!("!{{i32 0, i32 {access}}}"));

    Assembly::of(source, "-T lib_6_6").assert_lacks("dxrPayloadAnnotations");
}

#[test]
fn an_intrinsic_of_another_stage_is_refused() {
    let source = r#"
        RWBuffer<float> results;

        [shader("raygeneration")]
        void start() {
            results[0] = RayTMin(); // here
        }"#;
    assert_refused(source, "-T lib_6_3", "raygeneration");
}

#[test]
fn a_lanes_index_is_read_again_after_a_trace() {
    let source = r#"
        RaytracingAccelerationStructure scene;
        RWBuffer<float> results;
        struct P { float t; };

        [shader("raygeneration")]
        void start() {
            P p = { WaveGetLaneIndex() + WaveGetLaneIndex() };
            TraceRay(scene, 0, 255, 0, 1, 0, (RayDesc)0, p);
            results[WaveGetLaneIndex()] = p.t;
        }"#;
    // The two reads before the trace are merged into one.
    Assembly::of(source, "-T lib_6_3").assert_count("waveGetLaneIndex", 2);
}
