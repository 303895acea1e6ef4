//! Mesh shaders, and amplification shaders, which Vulkan calls task shaders: their execution modes,
//! their outputs and their payloads.

use super::assert_refused;
use crate::support::Listing;

/// Two amplification shaders and the mesh shader that they dispatch.
const SOURCE: &str = r#"
    struct V {
        float4 position : SV_Position;
        float2 z : Z;
        float2 clip : SV_ClipDistance;
        float3x2 a : A;
    };
    struct Payload { float scale; float3 shift; };
    struct P { uint layer : SV_RenderTargetArrayIndex; float shade : SHADE; };
    groupshared Payload common;

    [numthreads(4, 1, 1)]
    void shared_payload(uint i : SV_GroupIndex) {
        common.scale = 2;
        common.shift[i % 3] = i;
        DispatchMesh(2, 3, 4, common);
    }

    [numthreads(4, 1, 1)]
    void local_payload(uint i : SV_GroupIndex) {
        Payload local = { i, 1, 2, 3 };
        DispatchMesh(2, 3, 4, local);
    }

    [numthreads(4, 1, 1)]
    [outputtopology("triangle")]
    void mesh(uint i : SV_GroupIndex,
              in payload Payload given,
              out vertices V v[6],
              out indices uint3 t[2],
              out primitives P p[2]) {
        SetMeshOutputCounts(6, 2);
        v[i].position.y = given.scale;
        v[i].clip = given.shift.xy;
        t[i] = uint3(0, 1, i);
        p[i].layer = 1;
        p[i].shade = 0.5;
    }"#;

#[test]
fn a_mesh_shader_writes_only_the_components_that_it_assigns() {
    let listing = Listing::of(SOURCE, "-T ms_6_5 -E mesh -fspv-target-env=vulkan1.2");
    listing.assert_has(&[
        "MeshEXT",
        "OutputVertices 6",
        "OutputPrimitivesEXT 2",
        "OpSetMeshOutputsEXT %uint_6 %uint_2",
        "%out_var_SHADE PerPrimitiveEXT",
        "%gl_Layer PerPrimitiveEXT",
        "PrimitiveTriangleIndicesEXT",
    ]);
    assert_eq!(
        listing.locations(["out_var_Z", "out_var_A", "out_var_SHADE"]),
        [0, 1, 4]
    );

    // Only `position.y` is written, so nothing points to a whole position.
    listing.assert_lacks(&["%_ptr_Output_v4float"]);
}

#[test]
fn inverting_y_negates_a_mesh_shaders_position_once() {
    let listing = Listing::of(SOURCE, "-T ms_6_5 -E mesh -fvk-invert-y");
    assert_eq!(listing.count("OpFNegate"), 1);
}

#[test]
fn a_groupshared_payload_is_passed_without_a_copy() {
    let listing = Listing::of(
        SOURCE,
        "-T as_6_5 -E shared_payload -fspv-target-env=vulkan1.2",
    );
    listing.assert_has(&["OpEmitMeshTasksEXT %uint_2 %uint_3 %uint_4 %common"]);
    listing.assert_lacks(&["_ptr_Workgroup", "OpBranchConditional"]);
}

#[test]
fn a_local_payload_is_copied_under_a_branch() {
    let listing = Listing::of(
        SOURCE,
        "-T as_6_5 -E local_payload -fspv-target-env=vulkan1.2",
    );
    assert_eq!(listing.count("OpBranchConditional"), 1);
}

#[test]
fn before_spirv_1_4_both_stages_use_nvidias_extension() {
    Listing::of(SOURCE, "-T as_6_5 -E shared_payload").assert_has(&[
        "TaskNV",
        "BuiltIn TaskCountNV",
        "%Payload_0 1 Offset 4",
        "%Payload_0 1 PerTaskNV",
    ]);

    // The indices of the two triangles are one array of six.
    Listing::of(SOURCE, "-T ms_6_5 -E mesh").assert_has(&[
        "PrimitiveCountNV",
        "%_ptr_Output__arr_uint_uint_6",
        "1 PerTaskNV",
    ]);
}

#[test]
fn nvidias_extension_can_be_chosen_in_a_later_version() {
    let flags = "-T ms_6_5 -E mesh -fspv-target-env=vulkan1.2 -fspv-extension=SPV_NV_mesh_shader";
    Listing::of(SOURCE, flags).assert_has(&["MeshNV"]);
}

#[test]
fn the_ext_extension_is_refused_before_spirv_1_4() {
    let flags = "-T ms_6_5 -E mesh -fspv-extension=SPV_EXT_mesh_shader";
    assert_refused(SOURCE, flags, "needs SPIR-V 1.4");
}

#[test]
fn a_mesh_without_outputs_has_room_for_one_vertex_and_one_primitive() {
    let source = r#"[numthreads(1, 1, 1)] [outputtopology("line")] void main() {}"#;
    Listing::of(source, "-T ms_6_5 -fspv-target-env=vulkan1.2")
        .assert_has(&["OutputVertices 1", "OutputPrimitivesEXT 1"]);
}

#[test]
fn a_constant_count_beyond_the_declared_vertices_is_refused() {
    let source = format!(
        r#"{SOURCE}
        [numthreads(1, 1, 1)]
        [outputtopology("line")]
        void main(out vertices V v[3], out indices uint2 l[1]) {{ SetMeshOutputCounts(4, 1); }}"#
    );
    assert_refused(
        &source,
        "-T ms_6_5 -fspv-target-env=vulkan1.2",
        "asks for 4 vertices",
    );
}
