//! Geometry shaders: their signatures, their pipeline state and their limits.

use super::assert_refused;
use super::readers::{Assembly, PipelineState, Signature};
use crate::support::container::Container;

// Values of `D3D_PRIMITIVE`, which describes the input.
const UNDEFINED_PRIMITIVE: u32 = 0;
const LINE_WITH_ADJACENCY: u32 = 6;
const PATCH_OF_5_POINTS: u32 = 12;

/// The `D3D_PRIMITIVE_TOPOLOGY` of a `PointStream`.
const POINT_LIST: u32 = 1;

/// Declares the vertex `V` ahead of `code`.
fn with_vertex(code: &str) -> String {
    format!("struct V {{ float4 p : SV_Position; float2 t : T; }};\n{code}")
}

const TWO_STREAMS: &str = "
    struct W { float2 a : A; uint id : SV_PrimitiveID; };

    [maxvertexcount(3)]
    [instance(5)]
    void main(lineadj V v[4],
              inout PointStream<V> first,
              inout PointStream<W> second,
              uint id : SV_PrimitiveID) {
        first.Append(v[3]);
        W w = { v[id].t, id };
        second.Append(w);
        second.RestartStrip();
    }";

#[test]
fn each_stream_has_rows_of_its_own() {
    let container = Container::of(&with_vertex(TWO_STREAMS), "-T gs_6_0");
    assert_eq!(
        Signature::read(&container, "ISG1").layout(),
        ["SV_Position0 0.xyzw", "T0 1.xy", "SV_PrimitiveID0 -1.x"]
    );

    let outputs = Signature::read(&container, "OSG1");
    assert_eq!(
        outputs.layout(),
        [
            "SV_Position0 0.xyzw",
            "T0 1.xy",
            "A0 0.xy",
            "SV_PrimitiveID0 1.x"
        ]
    );
    assert_eq!(outputs.each(|record| record.stream), [0, 0, 1, 1]);
}

#[test]
fn the_pipeline_state_and_the_metadata_describe_the_primitives_and_the_streams() {
    let source = with_vertex(TWO_STREAMS);
    let stream_mask = 0b11;
    let has_position = 1;
    assert_eq!(
        PipelineState::of(&source, "-T gs_6_0").stage_info(),
        [LINE_WITH_ADJACENCY, POINT_LIST, stream_mask, has_position]
    );

    // The 3 is the `maxvertexcount`, and the 5 is the number of instances.
    Assembly::of(&source, "-T gs_6_0").assert_has(&format!(
        "!{{i32 {LINE_WITH_ADJACENCY}, i32 3, i32 {stream_mask}, i32 {POINT_LIST}, i32 5}}"
    ));
}

#[test]
fn the_input_may_be_a_patch_or_no_vertices_at_all() {
    // The input parameter, the vertex to append, and the input primitive.
    let cases = [
        ("InputPatch<V, 5> v,", "v[4]", PATCH_OF_5_POINTS),
        ("", "(V)0", UNDEFINED_PRIMITIVE),
    ];
    for (parameter, vertex, expected) in cases {
        let source = with_vertex(&format!(
            "[maxvertexcount(1)]
            void main({parameter} inout PointStream<V> s) {{ s.Append({vertex}); }}"
        ));
        let [input_primitive, ..] = PipelineState::of(&source, "-T gs_6_0").stage_info();
        assert_eq!(input_primitive, expected, "{source}");
    }
}

#[test]
fn a_geometry_shader_in_a_library_cannot_have_several_streams() {
    let source = with_vertex(
        r#"[shader("geometry")]
        [maxvertexcount(2)]
        void main(point V v[1], inout PointStream<V> a, inout PointStream<V> b) { // here
            a.Append(v[0]);
            b.Append(v[0]);
        }"#,
    );
    assert_refused(&source, "-T lib_6_3", "one stream");
}

#[test]
fn emitting_more_than_1024_components_is_refused() {
    // 171 vertices of 6 components make 1026.
    let source = with_vertex(
        "[maxvertexcount(171)]
        void main(point V v[1], inout LineStream<V> s) { // here
            s.Append(v[0]);
        }",
    );
    assert_refused(&source, "-T gs_6_0", "1024");
}
