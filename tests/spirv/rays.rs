//! Ray queries, ray tracing pipelines and the libraries that hold them.

use super::assert_refused;
use crate::support::Listing;

const LIBRARY: &str = "-T lib_6_5 -fspv-target-env=vulkan1.2";

const PIPELINE: &str = r#"
    struct Payload { float4 color; bool stop; };
    struct Hit { float2 at; };
    struct Record { float gain; float3 tint; };
    RaytracingAccelerationStructure scene;
    [[vk::shader_record_ext]] ConstantBuffer<Record> record;
    RWBuffer<float> result;
    [shader("raygeneration")] void generate() {
        Payload payload = (Payload)0;
        TraceRay(scene, 0, 255, 0, 1, 0, (RayDesc)0, payload);
        CallShader(1, payload);
        result[DispatchRaysIndex().x] = payload.color.x;
    }
    [shader("intersection")] void intersect() {
        Hit hit = { record.tint.xy };
        ReportHit(RayTCurrent(), 0, hit);
        result[0] = RayTCurrent();
    }
    [shader("anyhit")] void any_hit(inout Payload payload, Hit hit) { payload.color = ObjectToWorld3x4()[1] * hit.at.x; if (payload.stop) IgnoreHit(); }
    [shader("callable")] void callable(inout Payload data) { data.stop = true; }"#;

/// The names of the variables that an entry point lists.
fn interface<'a>(listing: &'a Listing, entry: &str) -> Vec<&'a str> {
    let quoted = format!("\"{entry}\"");
    let line = listing
        .after("OpEntryPoint ")
        .find_map(|line| line.split_once(&quoted))
        .expect("it is an entry point");
    line.1
        .split_whitespace()
        .filter(|name| !name.ends_with(|last: char| last.is_ascii_digit()))
        .collect()
}

#[test]
fn each_entry_point_lists_only_its_own_variables() {
    let listing = Listing::of(PIPELINE, LIBRARY);
    assert_eq!(interface(&listing, "generate"), ["%scene", "%result"]);
    assert_eq!(interface(&listing, "intersect"), ["%result", "%record"]);
    assert_eq!(interface(&listing, "callable"), ["%data"]);
}

#[test]
fn a_shader_record_has_the_layout_of_a_push_constant_and_no_binding() {
    let listing = Listing::of(PIPELINE, LIBRARY);
    assert_eq!(listing.offsets("type_ConstantBuffer_Record"), [0, 4]);
    assert_eq!(listing.bindings(["scene", "result"]), [(0, 0), (0, 1)]);
    listing.assert_lacks(&["%record Binding", "RayQueryKHR"]);
}

#[test]
fn an_intersection_shader_reads_the_current_distance_anew_after_a_hit() {
    let listing = Listing::of(PIPELINE, LIBRARY);
    let variable = listing
        .after("OpDecorate ")
        .find_map(|line| line.strip_suffix(" BuiltIn RayTmaxKHR"))
        .expect("it is read");
    listing.assert_has(&[&format!("{variable} Volatile")]);
    assert_eq!(
        listing
            .text
            .lines()
            .filter(|line| line.ends_with(&format!("OpLoad %float {variable}")))
            .count(),
        2
    );
    Listing::of(
        PIPELINE,
        &format!("{LIBRARY} -fspv-use-vulkan-memory-model"),
    )
    .assert_has(&[" Volatile"]);
}

#[test]
fn a_pipeline_needs_spirv_1_4_or_nvidias_extension() {
    assert_refused(PIPELINE, "-T lib_6_5", "need SPIR-V 1.4");
    Listing::of(PIPELINE, "-T lib_6_5 -fspv-extension=SPV_NV_ray_tracing").assert_has(&[
        "OpTraceNV",
        "OpExecuteCallableNV",
        "OpIgnoreIntersectionNV",
    ]);
}

#[test]
fn an_intersection_shader_has_one_type_of_attributes() {
    let source = r#"struct A { float a; }; struct B { uint b; };
        [shader("intersection")] void main() { ReportHit(0, 0, (A)0); ReportHit(1, 0, (B)0); }"#;
    assert_refused(source, LIBRARY, "more than one type of hit attributes");
}

fn query(body: &str) -> Listing {
    let source = format!(
        "RaytracingAccelerationStructure scene; RWBuffer<uint> result;
        [numthreads(1, 1, 1)] void main(uint i : SV_GroupIndex) {{ RayDesc ray = (RayDesc)0; {body} }}"
    );
    Listing::of(&source, "-T cs_6_5")
}

#[test]
fn a_query_has_the_flags_of_its_type_and_of_its_call() {
    let body =
        "RayQuery<RAY_FLAG_FORCE_OPAQUE> q; q.TraceRayInline(scene, FLAGS, 255, ray); q.Proceed();";
    let listing = query(&body.replace("FLAGS", "RAY_FLAG_CULL_BACK_FACING_TRIANGLES"));
    listing.assert_has(&[" %uint_17 %uint_255 ", "OpRayQueryProceedKHR"]);
    listing.assert_lacks(&["PrimitiveCulling", "_arr_rayQuery"]);
    query(&body.replace("FLAGS", "RAY_FLAG_SKIP_TRIANGLES"))
        .assert_has(&["RayTraversalPrimitiveCullingKHR"]);
}

#[test]
fn queries_that_are_chosen_at_run_time_lie_in_an_array() {
    let body = "RayQuery<0> a, b; RayQuery<0> q = a; if (i > 0) q = b;
        q.TraceRayInline(scene, 0, 255, ray); a.Proceed(); result[0] = b.CommittedStatus();";
    query(body).assert_has(&["%_ptr_Function__arr_rayQueryKHR_uint_"]);
}

#[test]
fn an_export_has_linkage_and_takes_pointers() {
    let source =
        "export float scale(float a, inout float3 b) { b *= a; if (a > 0) return 1; return 2; }";
    Listing::of(source, "-T lib_6_3 -fspv-target-env=universal1.5").assert_has(&[
        "%scale LinkageAttributes \"scale\" Export",
        "OpTypeFunction %float %_ptr_Function_float %_ptr_Function_v3float",
    ]);
    assert_refused(source, LIBRARY, "cannot load a library that exports");
}
