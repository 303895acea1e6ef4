//! Ray queries, and what the stages of a ray tracing pipeline pass to each other.

use super::{assembly, assert_refused, lines};
use crate::support::container::Container;

const TIER_1_1: u64 = 0x10_0000;
const SCENE: &str = "RaytracingAccelerationStructure scene; RWBuffer<float> results;\n";
const PAYLOAD: &str = "struct P { float3 color; bool hit; float2x3 m; };\n";

#[test]
fn a_ray_query_needs_tier_1_1_only_if_it_is_used() {
    let shader = |body| {
        format!(
            "{SCENE}[numthreads(1, 1, 1)] void main() {{ RayQuery<RAY_FLAG_FORCE_OPAQUE> q; {body} }}"
        )
    };
    let used = shader(
        "q.TraceRayInline(scene, 0, 255, (RayDesc)0); q.Proceed(); results[0] = q.CommittedRayT();",
    );
    assert_eq!(Container::of(&used, "-T cs_6_5").features(), TIER_1_1);
    assert!(
        lines(&assembly(&used, "-T cs_6_5"), "allocateRayQuery")[0].contains("(i32 178, i32 1)")
    );
    assert_eq!(Container::of(&shader(""), "-T cs_6_5").features(), 0);
}

#[test]
fn a_querys_state_is_read_again_after_it_proceeds() {
    let source = format!(
        "{SCENE}[numthreads(1, 1, 1)] void main() {{
            RayQuery<0> q; q.TraceRayInline(scene, 0, 255, (RayDesc)0);
            q.Proceed(); results[0] = q.CandidateObjectToWorld3x4()._23;
            q.Proceed(); results[1] = q.CandidateObjectToWorld3x4()._23;
        }}"
    );
    let text = assembly(&source, "-T cs_6_5");
    let reads = lines(&text, "rayQuery_StateMatrix");
    assert!(
        reads.len() == 2 && reads.iter().all(|read| read.contains("i32 1, i8 2)")),
        "{reads:?}"
    );
}

#[test]
fn a_payload_is_a_parameter_with_the_declared_struct() {
    let source = format!("{PAYLOAD}[shader(\"miss\")] void miss(inout P p) {{ p.hit = false; }}");
    let text = assembly(&source, "-T lib_6_3");
    assert!(
        text.contains("%struct.P = type { <3 x float>, i32, %class.matrix.float.2.3 }"),
        "{text}"
    );
    assert!(
        text.contains("@\"\\01?miss@@YAXUP@@@Z\"(%struct.P*)"),
        "{text}"
    );
    assert!(
        text.contains("!{i32 8, i32 11, i32 6, i32 40, "),
        "a miss shader with 40 bytes of payload: {text}"
    );
}

#[test]
fn a_payload_is_stored_before_a_trace_and_loaded_after_it() {
    let source = format!(
        "{SCENE}struct P {{ float t; }}; [shader(\"raygeneration\")] void start() {{
            P p = {{ 3 }}; TraceRay(scene, 0, 255, 0, 1, 0, (RayDesc)0, p); results[0] = p.t;
        }}"
    );
    let text = assembly(&source, "-T lib_6_3");
    let at = |what: &str| {
        text.find(what)
            .unwrap_or_else(|| panic!("no `{what}` in {text}"))
    };
    assert!(at("store float 3") < at("call void @dx.op.traceRay.struct.P"));
    assert!(at("call void @dx.op.traceRay.struct.P") < at("load float"));
}

#[test]
fn nothing_runs_after_a_hit_is_ignored_even_from_a_loop() {
    let source = format!(
        "{PAYLOAD}[shader(\"anyhit\")] void any_hit(inout P p, BuiltInTriangleIntersectionAttributes a) {{
            while (true) {{ p.color.x += 1; if (p.color.x > a.barycentrics.x) IgnoreHit(); }}
        }}"
    );
    let text = assembly(&source, "-T lib_6_3");
    assert!(
        text.contains("@dx.op.ignoreHit(i32 155)  ; IgnoreHit\n  unreachable"),
        "{text}"
    );
}

#[test]
fn payload_qualifiers_are_four_bits_for_each_stage() {
    let source =
        "struct [raypayload] P { float4 c : read(caller, anyhit) : write(caller, closesthit); };
        [shader(\"miss\")] void miss(inout P p) {}";
    let text = assembly(source, "-T lib_6_7");
    assert!(
        text.contains("!dx.dxrPayloadAnnotations")
            && text.contains(&format!("!{{i32 0, i32 {}}}", 0x1023)),
        "{text}"
    );
    assert!(!assembly(source, "-T lib_6_6").contains("dxrPayloadAnnotations"));
}

#[test]
fn an_op_of_another_stage_is_refused() {
    let source = format!(
        "{SCENE}[shader(\"raygeneration\")] void start() {{\nresults[0] = RayTMin(); // here\n}}"
    );
    assert_refused(&source, "-T lib_6_3", "raygeneration");
}

#[test]
fn a_lanes_index_is_read_again_after_a_trace() {
    let source = format!(
        "{SCENE}struct P {{ float t; }}; [shader(\"raygeneration\")] void start() {{
            P p = {{ WaveGetLaneIndex() + WaveGetLaneIndex() }};
            TraceRay(scene, 0, 255, 0, 1, 0, (RayDesc)0, p); results[WaveGetLaneIndex()] = p.t;
        }}"
    );
    assert_eq!(
        lines(&assembly(&source, "-T lib_6_3"), "waveGetLaneIndex").len(),
        2
    );
}
