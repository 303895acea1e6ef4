//! Mesh and amplification shaders: their signatures, their payloads and their limits.

use super::assert_refused;
use super::readers::{Assembly, PipelineState, Signature};
use crate::support::container::Container;

const PAYLOAD: &str = "
    struct P {
        float3 a[2];
        bool b;
        float2x3 m;
        row_major float2x3 r;
        uint n;
        double d;
    };";

/// The size of [`PAYLOAD`] in bytes, member by member.
const PAYLOAD_SIZE: u32 = 24 + 4 + 24 + 24 + 4 + 8;

/// Returns a mesh shader that has room for `max_vertices` vertices and two lines.
fn mesh_shader(max_vertices: u32, body: &str) -> String {
    format!(
        r#"{PAYLOAD}
        struct V {{ float4 p : SV_Position; float2 t : T; }};
        struct F {{ float c : C; bool cull : SV_CullPrimitive; uint id : SV_PrimitiveID; }};

        [numthreads(2, 1, 1)]
        [outputtopology("line")]
        void main(in payload P p,
                  out vertices V v[{max_vertices}],
                  out primitives F f[2],
                  out indices uint2 ends[2],
                  uint i : SV_GroupIndex,
                  uint view : SV_ViewID) {{
            {body}
        }}"#
    )
}

/// Returns the size of the payload that an amplification shader declares in its pipeline state.
#[track_caller]
fn dispatched_payload_size(source: &str) -> u32 {
    let [payload_size, ..] = PipelineState::of(source, "-T as_6_5").stage_info();
    payload_size
}

#[test]
fn a_mesh_shader_has_a_signature_for_its_primitives() {
    let body = "
        SetMeshOutputCounts(4, 2);
        v[i].p = p.a[i].y;
        f[i].cull = p.b;
        f[i].id = view;
        ends[i] = 1;";
    let container = Container::of(&mesh_shader(4, body), "-T ms_6_5");
    assert_eq!(
        Signature::read(&container, "PSG1").layout(),
        ["C0 0.x", "SV_PrimitiveID0 0.y", "SV_CullPrimitive0 -1.x"]
    );

    let state = PipelineState::read(&container);
    let max_vertices = 4;
    let max_primitives = 2;
    assert_eq!(
        state.stage_info(),
        [0, 0, PAYLOAD_SIZE, max_vertices | max_primitives << 16]
    );

    // These two masks say which outputs of a vertex and of a primitive depend on `SV_ViewID`. Only
    // the primitive's ID does.
    assert_eq!(state.last_dependency_masks(2), [0, 0b10]);
}

#[test]
fn a_payload_holds_each_matrix_as_its_scalars_in_the_order_of_its_majorness() {
    let body = "
        SetMeshOutputCounts(4, 2);
        v[i].p = p.m._12 + p.r._12;";
    let assembly = Assembly::of(&mesh_shader(4, body), "-T ms_6_5");
    assembly.assert_has("type { [2 x [3 x float]], i32, [6 x float], [6 x float], i32, double }");
    assembly.assert_count("getMeshPayload", 1);

    // `_12` is scalar 2 of the column-major member 2, and scalar 1 of the row-major member 3.
    let addresses = assembly.instructions("getelementptr");
    assert!(
        addresses[0].ends_with("i32 0, i32 2, i32 2"),
        "{addresses:?}"
    );
    assert!(
        addresses[1].ends_with("i32 0, i32 3, i32 1"),
        "{addresses:?}"
    );
}

#[test]
fn a_groupshared_payload_stays_one_struct_and_takes_atomics() {
    let source = format!(
        "{PAYLOAD}
        groupshared P p;

        [numthreads(2, 1, 1)]
        void main(uint i : SV_GroupIndex) {{
            p.a[i].y = 1;
            InterlockedAdd(p.n, 1);
            DispatchMesh(1, 1, 1, p);
        }}"
    );
    assert_eq!(dispatched_payload_size(&source), PAYLOAD_SIZE);

    // Address space 3 is groupshared memory.
    let assembly = Assembly::of(&source, "-T as_6_5");
    assembly.assert_first_has("dispatchMesh", "addrspace(3)");
    assembly.assert_count("atomicrmw", 1);
}

#[test]
fn an_empty_payload_is_declared_as_one_word() {
    let source = "
        struct Empty {};

        [numthreads(1, 1, 1)]
        void main() {
            Empty e;
            DispatchMesh(1, 1, 1, e);
        }";
    assert_eq!(dispatched_payload_size(source), 4);
}

#[test]
fn a_vertex_component_that_is_indexed_at_run_time_is_written_alone() {
    let body = "
        SetMeshOutputCounts(4, 2);
        v[0].p = 0;
        v[1].t[i] = 7;";
    let assembly = Assembly::of(&mesh_shader(4, body), "-T ms_6_5");

    // Each of the two columns has a store, under a branch of its own.
    assembly.assert_count("float 7.0", 2);
    assembly.assert_count("br i1", 2);
    let stores = assembly.instructions("float 7.0");
    assert!(stores[0].contains("i8 0,"), "{stores:?}");
    assert!(stores[1].contains("i8 1,"), "{stores:?}");
}

#[test]
fn the_output_counts_must_be_set_on_every_path_to_a_write() {
    let body = "
        if (i == 0) SetMeshOutputCounts(4, 2);
        v[i].p = 0; // here";
    assert_refused(&mesh_shader(4, body), "-T ms_6_5", "every path");
}

#[test]
fn the_output_counts_must_be_set_only_once() {
    let body = "
        SetMeshOutputCounts(4, 2);
        v[i].p = 0;
        SetMeshOutputCounts(3, 2); // here";
    assert_refused(&mesh_shader(4, body), "-T ms_6_5", "one call");
}

#[test]
fn the_indices_of_a_primitive_must_be_written_at_once() {
    let body = "
        SetMeshOutputCounts(4, 2);
        v[i].p = 0;
        ends[i].x = 0; // here";
    assert_refused(&mesh_shader(4, body), "-T ms_6_5", "at once");
}

#[test]
fn more_than_256_vertices_are_refused() {
    let body = "
        SetMeshOutputCounts(4, 2);
        v[i].p = 0;";
    let source = mesh_shader(257, body).replace("v[257],", "v[257], // here");
    assert_refused(&source, "-T ms_6_5", "256");
}

#[test]
fn an_amplification_shader_must_dispatch_on_every_path() {
    let source = "
        struct P { uint a[1]; };
        groupshared P p;

        [numthreads(2, 1, 1)]
        void main(uint i : SV_GroupIndex) { if (i > 0) DispatchMesh(1, 1, 1, p); } // here";
    assert_refused(source, "-T as_6_5", "every path");
}

#[test]
fn a_payload_of_more_than_16384_bytes_is_refused() {
    let source = "
        struct P { uint a[4097]; };
        groupshared P p;

        [numthreads(2, 1, 1)]
        void main(uint i : SV_GroupIndex) { DispatchMesh(1, 1, 1, p); } // here";
    assert_refused(source, "-T as_6_5", "16384");
}
