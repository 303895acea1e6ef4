//! Geometry shaders: their execution modes, their arrays of inputs, and their streams.

use crate::support::Listing;

/// Declares the vertex `V` and compiles it with a geometry shader.
#[track_caller]
fn compile(shader: &str, flags: &str) -> Listing {
    let source = format!(
        "struct V {{
            float4 position : SV_Position;
            float2 z : Z;
            float2 clip : SV_ClipDistance;
            float3x2 a : A;
        }};
        {shader}"
    );
    Listing::of(&source, &format!("-T gs_6_0 {flags}"))
}

#[test]
fn a_geometry_shader_takes_an_array_for_each_semantic() {
    let shader = "
        [maxvertexcount(5)]
        [instance(2)]
        void main(lineadj V v[4], uint i : SV_GSInstanceID, inout TriangleStream<V> s) {
            s.Append(v[i]);
            s.RestartStrip();
        }";
    let listing = compile(shader, "");
    listing.assert_has(&[
        "OutputVertices 5",
        "Invocations 2",
        "InputLinesAdjacency",
        "OutputTriangleStrip",
        "OpEmitVertex",
        "OpEndPrimitive",
    ]);

    // There are four positions, and four arrays of two clip distances.
    listing.assert_has(&[
        "%_ptr_Input__arr_v4float_uint_4",
        "%_ptr_Input__arr__arr_float_uint_2_uint_4",
    ]);
    assert_eq!(listing.locations(["in_var_Z", "in_var_A"]), [0, 1]);
    assert_eq!(listing.locations(["out_var_Z", "out_var_A"]), [0, 1]);
}

#[test]
fn unused_members_of_a_vertex_are_declared_only_if_a_vertex_is_indexed_at_run_time() {
    let shader = "
        [maxvertexcount(1)]
        void main(line V v[2], uint i : SV_PrimitiveID, inout PointStream<V> s) {
            V only = (V)0;
            only.z = v[INDEX].z;
            s.Append(only);
        }";
    compile(shader, "-D INDEX=1").assert_lacks(&["in_var_A"]);
    assert_eq!(compile(shader, "-D INDEX=i").locations(["in_var_A"]), [1]);
}

#[test]
fn inverting_y_negates_the_output_position_and_not_the_input() {
    let shader = "
        [maxvertexcount(1)]
        void main(point V v[1], inout PointStream<V> s) { s.Append(v[0]); }";
    assert_eq!(compile(shader, "-fvk-invert-y").count("OpFNegate"), 1);
}

#[test]
fn each_stream_has_its_own_outputs_and_only_the_first_has_the_built_in_position() {
    let shader = "
        struct W { float4 position : SV_Position; };

        [maxvertexcount(2)]
        void main(point V v[1], inout PointStream<V> first, inout PointStream<W> second) {
            W w = { v[0].position };
            second.Append(w);
            first.Append(v[0]);
        }";
    let listing = compile(shader, "");
    listing.assert_has(&[
        "OpEmitStreamVertex %uint_1",
        "OpEmitStreamVertex %uint_0",
        "%out_var_SV_Position Stream 1",
    ]);

    // The first stream's `Z` and `A` take the locations 0 to 3.
    assert_eq!(listing.locations(["out_var_SV_Position"]), [4]);
}
