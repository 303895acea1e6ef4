//! Geometry, tessellation and mesh shaders: their modes, and their arrays of inputs and outputs.

use super::assert_refused;
use crate::support::Listing;

const VERTEX: &str = "struct V { float4 position : SV_Position; float2 z : Z; float2 clip : SV_ClipDistance; float3x2 a : A; };";

const HULL: &str = r#"
    struct Patch { float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor; float4 middle : M; };
    Patch constants(OutputPatch<V, 3> points, uint id : SV_PrimitiveID) {
        Patch patch = { 1, 2, 3, 4, points[id].position + points[2].clip.y };
        return patch;
    }
    [domain("tri")] [partitioning("pow2")] [outputtopology("triangle_ccw")] [outputcontrolpoints(3)] [patchconstantfunc("constants")]
    V hull(InputPatch<V, 4> points, uint i : SV_OutputControlPointID) { return points[i]; }
    [domain("tri")] float4 domain(Patch patch, OutputPatch<V, 3> points, float3 at : SV_DomainLocation) : SV_Position {
        return patch.middle * patch.edges[uint(at.x)] + points[1].z.x + points[2].a[1].y + points[0].position;
    }"#;

const MESH: &str = r#"
    struct Payload { float scale; float3 shift; };
    struct P { uint layer : SV_RenderTargetArrayIndex; float shade : SHADE; };
    groupshared Payload common;
    [numthreads(4, 1, 1)] void task(uint i : SV_GroupIndex) { common.scale = 2; common.shift[i % 3] = i; DispatchMesh(2, 3, 4, common); }
    [numthreads(4, 1, 1)] void own(uint i : SV_GroupIndex) { Payload local = { i, 1, 2, 3 }; DispatchMesh(2, 3, 4, local); }
    [numthreads(4, 1, 1)] [outputtopology("triangle")]
    void mesh(uint i : SV_GroupIndex, in payload Payload given, out vertices V v[6], out indices uint3 t[2], out primitives P p[2]) {
        SetMeshOutputCounts(6, 2);
        v[i].position.y = given.scale;
        v[i].clip = given.shift.xy;
        t[i] = uint3(0, 1, i);
        p[i].layer = 1;
        p[i].shade = 0.5;
    }"#;

fn listing(source: &str, flags: &str) -> Listing {
    Listing::of(&[VERTEX, source].concat(), flags)
}

#[test]
fn a_geometry_shader_takes_an_array_for_each_semantic() {
    let source = "[maxvertexcount(5)] [instance(2)] void main(lineadj V v[4], uint i : SV_GSInstanceID, inout TriangleStream<V> s)
        { s.Append(v[i]); s.RestartStrip(); }";
    let listing = listing(source, "-T gs_6_0");
    listing.assert_has(&[
        "OutputVertices 5",
        "Invocations 2",
        "InputLinesAdjacency",
        "OutputTriangleStrip",
        "OpEmitVertex",
    ]);
    listing.assert_has(&[
        "%_ptr_Input__arr_v4float_uint_4",
        "%_ptr_Input__arr__arr_float_uint_2_uint_4",
        "OpEndPrimitive",
    ]);
    assert_eq!(
        listing.locations(["in_var_Z", "in_var_A", "out_var_Z", "out_var_A"]),
        [0, 1, 0, 1]
    );
}

#[test]
fn unused_parts_of_a_vertex_are_declared_only_where_a_vertex_is_picked_at_run_time() {
    let source = "[maxvertexcount(1)] void main(line V v[2], uint i : SV_PrimitiveID, inout PointStream<V> s)
        { V only = (V)0; only.z = v[INDEX].z; s.Append(only); }";
    listing(source, "-T gs_6_0 -D INDEX=1").assert_lacks(&["in_var_A"]);
    assert_eq!(
        listing(source, "-T gs_6_0 -D INDEX=i").locations(["in_var_A"]),
        [1]
    );
}

#[test]
fn inverting_y_changes_a_position_that_goes_out_and_not_one_that_comes_in() {
    let source =
        "[maxvertexcount(1)] void main(point V v[1], inout PointStream<V> s) { s.Append(v[0]); }";
    assert_eq!(
        listing(source, "-T gs_6_0 -fvk-invert-y").count("OpFNegate"),
        1
    );
    assert_eq!(
        listing(HULL, "-T ds_6_0 -E domain -fvk-invert-y").count("OpFNegate"),
        1
    );
    assert_eq!(
        listing(MESH, "-T ms_6_5 -E mesh -fvk-invert-y").count("OpFNegate"),
        1
    );
}

#[test]
fn each_stream_has_its_own_outputs_and_the_first_has_the_position() {
    let source = "struct W { float4 position : SV_Position; };
        [maxvertexcount(2)] void main(point V v[1], inout PointStream<V> first, inout PointStream<W> second)
        { W w = { v[0].position }; second.Append(w); first.Append(v[0]); }";
    let listing = listing(source, "-T gs_6_0");
    listing.assert_has(&[
        "OpEmitStreamVertex %uint_1",
        "OpEmitStreamVertex %uint_0",
        "%out_var_SV_Position Stream 1",
    ]);
    assert_eq!(listing.locations(["out_var_SV_Position"]), [4]);
}

#[test]
fn the_patch_function_runs_in_one_thread_after_a_barrier() {
    let listing = listing(HULL, "-T hs_6_0 -E hull");
    listing.assert_has(&[
        "Triangles",
        "SpacingEqual",
        "VertexOrderCcw",
        "OutputVertices 3",
        "%out_var_M Patch",
    ]);
    listing.assert_has(&[
        "%gl_TessLevelOuter = OpVariable %_ptr_Output__arr_float_uint_4",
        "%gl_TessLevelInner Patch",
    ]);
    let order = [
        "OpControlBarrier",
        "OpIEqual",
        "OpBranchConditional",
        "OpStore %out_var_M",
    ]
    .map(|it| listing.text.find(it));
    assert!(order[0].is_some() && order.is_sorted(), "{listing}");
}

#[test]
fn between_hull_and_domain_shaders_locations_follow_the_alphabet() {
    let hull = listing(HULL, "-T hs_6_0 -E hull");
    assert_eq!(
        hull.locations([
            "in_var_Z",
            "in_var_A",
            "out_var_A",
            "out_var_M",
            "out_var_Z"
        ]),
        [0, 1, 0, 3, 4]
    );
    assert_eq!(
        listing(HULL, "-T ds_6_0 -E domain").locations(["in_var_A", "in_var_M", "in_var_Z"]),
        [0, 3, 4]
    );
}

#[test]
fn a_mesh_shader_writes_only_the_parts_that_it_names() {
    let listing = listing(MESH, "-T ms_6_5 -E mesh -fspv-target-env=vulkan1.2");
    listing.assert_has(&[
        "MeshEXT",
        "OutputVertices 6",
        "OutputPrimitivesEXT 2",
        "OpSetMeshOutputsEXT %uint_6 %uint_2",
    ]);
    listing.assert_has(&[
        "%out_var_SHADE PerPrimitiveEXT",
        "%gl_Layer PerPrimitiveEXT",
        "PrimitiveTriangleIndicesEXT",
    ]);
    listing.assert_lacks(&["%_ptr_Output_v4float"]);
    assert_eq!(
        listing.locations(["out_var_Z", "out_var_A", "out_var_SHADE"]),
        [0, 1, 4]
    );
}

#[test]
fn a_groupshared_payload_is_passed_without_a_copy() {
    let shared = listing(MESH, "-T as_6_5 -E task -fspv-target-env=vulkan1.2");
    shared.assert_has(&["OpEmitMeshTasksEXT %uint_2 %uint_3 %uint_4 %common"]);
    shared.assert_lacks(&["_ptr_Workgroup", "OpBranchConditional"]);
    assert_eq!(
        listing(MESH, "-T as_6_5 -E own -fspv-target-env=vulkan1.2").count("OpBranchConditional"),
        1
    );
}

#[test]
fn before_spirv_1_4_meshes_use_nvidias_extension() {
    let payload = ["%Payload_0 1 Offset 4", "%Payload_0 1 PerTaskNV"];
    listing(MESH, "-T as_6_5 -E task")
        .assert_has(&[&["TaskNV", "BuiltIn TaskCountNV"], &payload[..]].concat());
    listing(MESH, "-T ms_6_5 -E mesh").assert_has(&[
        "PrimitiveCountNV",
        "%_ptr_Output__arr_uint_uint_6",
        "1 PerTaskNV",
    ]);
    listing(
        MESH,
        "-T ms_6_5 -E mesh -fspv-target-env=vulkan1.2 -fspv-extension=SPV_NV_mesh_shader",
    )
    .assert_has(&["MeshNV"]);
    assert_refused(
        &[VERTEX, MESH].concat(),
        "-T ms_6_5 -E mesh -fspv-extension=SPV_EXT_mesh_shader",
        "needs SPIR-V 1.4",
    );
}

#[test]
fn a_pixel_shader_may_declare_what_only_the_stage_before_has() {
    let source = r#"float main([[vk::builtin("PointSize")]] float size : PSIZE, float a : A) : SV_Target { return a; }"#;
    let listing = Listing::of(source, "-T ps_6_0 -fspv-preserve-interface");
    listing.assert_lacks(&["PointSize"]);
    assert_eq!(listing.locations(["in_var_A"]), [0]);
}

#[test]
fn a_mesh_has_room_for_one_vertex_at_least_and_for_every_constant_count() {
    let (flags, attributes) = (
        "-T ms_6_5 -fspv-target-env=vulkan1.2",
        r#"[numthreads(1, 1, 1)] [outputtopology("line")]"#,
    );
    Listing::of(&format!("{attributes} void main() {{}}"), flags)
        .assert_has(&["OutputVertices 1", "OutputPrimitivesEXT 1"]);
    let source = format!(
        "{VERTEX} {attributes} void main(out vertices V v[3], out indices uint2 l[1]) {{ SetMeshOutputCounts(4, 1); }}"
    );
    assert_refused(&source, flags, "asks for 4 vertices");
}
