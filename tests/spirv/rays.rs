//! Ray queries, ray tracing pipelines and the libraries that hold them.

use super::assert_refused;
use crate::support::Listing;

const LIBRARY_FLAGS: &str = "-T lib_6_5 -fspv-target-env=vulkan1.2";

/// A library with four stages of a ray tracing pipeline.
const PIPELINE: &str = r#"
    struct Payload { float4 color; bool stop; };
    struct Hit { float2 at; };
    struct Record { float gain; float3 tint; };

    RaytracingAccelerationStructure scene;
    [[vk::shader_record_ext]] ConstantBuffer<Record> record;
    RWBuffer<float> result;

    [shader("raygeneration")]
    void generate() {
        Payload payload = (Payload)0;
        TraceRay(scene, 0, 255, 0, 1, 0, (RayDesc)0, payload);
        CallShader(1, payload);
        result[DispatchRaysIndex().x] = payload.color.x;
    }

    [shader("intersection")]
    void intersect() {
        Hit hit = { record.tint.xy };
        ReportHit(RayTCurrent(), 0, hit);
        result[0] = RayTCurrent();
    }

    [shader("anyhit")]
    void any_hit(inout Payload payload, Hit hit) {
        payload.color = ObjectToWorld3x4()[1] * hit.at.x;
        if (payload.stop) IgnoreHit();
    }

    [shader("callable")]
    void callable(inout Payload data) { data.stop = true; }"#;

/// Returns the variables that an `OpEntryPoint` lists, except for those that go by a number.
#[track_caller]
fn named_interface<'a>(listing: &'a Listing, entry_point: &str) -> Vec<&'a str> {
    let quoted_name = format!("\"{entry_point}\"");
    let (_, variables) = listing
        .after("OpEntryPoint ")
        .find_map(|line| line.split_once(&quoted_name))
        .expect("the entry point is declared");
    variables
        .split_whitespace()
        .filter(|name| !name.ends_with(|last: char| last.is_ascii_digit()))
        .collect()
}

#[test]
fn each_entry_point_lists_only_its_own_variables() {
    let listing = Listing::of(PIPELINE, LIBRARY_FLAGS);
    assert_eq!(named_interface(&listing, "generate"), ["%scene", "%result"]);
    assert_eq!(
        named_interface(&listing, "intersect"),
        ["%result", "%record"]
    );
    assert_eq!(named_interface(&listing, "callable"), ["%data"]);
}

#[test]
fn a_shader_record_has_the_layout_of_a_push_constant_and_no_binding() {
    let listing = Listing::of(PIPELINE, LIBRARY_FLAGS);
    assert_eq!(listing.offsets("type_ConstantBuffer_Record"), [0, 4]);
    assert_eq!(listing.bindings(["scene", "result"]), [(0, 0), (0, 1)]);
    listing.assert_lacks(&["%record Binding"]);
}

#[test]
fn a_pipeline_does_not_ask_for_the_ray_query_capability() {
    Listing::of(PIPELINE, LIBRARY_FLAGS).assert_lacks(&["RayQueryKHR"]);
}

#[test]
fn an_intersection_shader_reads_the_current_distance_again_after_a_hit() {
    let listing = Listing::of(PIPELINE, LIBRARY_FLAGS);
    let variable = listing
        .after("OpDecorate ")
        .find_map(|line| line.strip_suffix(" BuiltIn RayTmaxKHR"))
        .expect("`RayTCurrent` has a variable");
    listing.assert_has(&[&format!("{variable} Volatile")]);

    let load = format!("OpLoad %float {variable}\n");
    assert_eq!(listing.text.matches(&load).count(), 2, "{listing}");

    let flags = format!("{LIBRARY_FLAGS} -fspv-use-vulkan-memory-model");
    Listing::of(PIPELINE, &flags).assert_has(&[" Volatile"]);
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
fn an_intersection_shader_with_two_types_of_attributes_is_refused() {
    let source = r#"
        struct A { float a; };
        struct B { uint b; };

        [shader("intersection")]
        void main() {
            ReportHit(0, 0, (A)0);
            ReportHit(1, 0, (B)0);
        }"#;
    assert_refused(
        source,
        LIBRARY_FLAGS,
        "more than one type of hit attributes",
    );
}

#[test]
fn a_query_has_the_flags_of_its_type_and_of_its_call() {
    const FORCE_OPAQUE: u32 = 0x1;
    const CULL_BACK_FACING: u32 = 0x10;

    let source = "
        RaytracingAccelerationStructure scene;

        [numthreads(1, 1, 1)]
        void main() {
            RayDesc ray = (RayDesc)0;
            RayQuery<RAY_FLAG_FORCE_OPAQUE> q;
            q.TraceRayInline(scene, FLAGS, 255, ray);
            q.Proceed();
        }";
    let listing = Listing::of(
        source,
        "-T cs_6_5 -D FLAGS=RAY_FLAG_CULL_BACK_FACING_TRIANGLES",
    );
    let flags_and_mask = format!(" %uint_{} %uint_255 ", FORCE_OPAQUE | CULL_BACK_FACING);
    listing.assert_has(&[&flags_and_mask, "OpRayQueryProceedKHR"]);
    listing.assert_lacks(&["PrimitiveCulling", "_arr_rayQuery"]);

    // Skipping a kind of primitive needs a capability of its own.
    Listing::of(source, "-T cs_6_5 -D FLAGS=RAY_FLAG_SKIP_TRIANGLES")
        .assert_has(&["RayTraversalPrimitiveCullingKHR"]);
}

#[test]
fn queries_that_are_chosen_at_run_time_lie_in_an_array() {
    let source = "
        RaytracingAccelerationStructure scene;
        RWBuffer<uint> result;

        [numthreads(1, 1, 1)]
        void main(uint i : SV_GroupIndex) {
            RayDesc ray = (RayDesc)0;
            RayQuery<0> a, b;
            RayQuery<0> q = a;
            if (i > 0) q = b;
            q.TraceRayInline(scene, 0, 255, ray);
            a.Proceed();
            result[0] = b.CommittedStatus();
        }";
    Listing::of(source, "-T cs_6_5").assert_has(&["%_ptr_Function__arr_rayQueryKHR_uint_"]);
}

#[test]
fn an_export_has_linkage_and_takes_pointers_but_is_refused_for_vulkan() {
    let source = "
        export float scale(float a, inout float3 b) {
            b *= a;
            if (a > 0) return 1;
            return 2;
        }";
    Listing::of(source, "-T lib_6_3 -fspv-target-env=universal1.5").assert_has(&[
        r#"%scale LinkageAttributes "scale" Export"#,
        "OpTypeFunction %float %_ptr_Function_float %_ptr_Function_v3float",
    ]);
    assert_refused(source, LIBRARY_FLAGS, "cannot load a library that exports");
}
