//! How inputs and outputs are packed into the rows of their signatures.
//!
//! A row has four columns. In the expected values, `B0 1.xy` says that the semantic `B0` takes the
//! columns `x` and `y` of row 1.

use super::readers::Signature;
use crate::support::container::Container;

/// Returns the layout of the inputs of a pixel shader that has these parameters.
#[track_caller]
fn pixel_inputs(parameters: &str, flags: &str) -> Vec<String> {
    let source = format!("void main({parameters}) {{}}");
    let container = Container::of(&source, &format!("-T ps_6_2 {flags}"));
    Signature::read(&container, "ISG1").layout()
}

#[test]
fn each_element_takes_the_first_gap_that_holds_it() {
    assert_eq!(
        pixel_inputs("float3 a : A, float2 b : B, float c : C, float2 d : D", ""),
        ["A0 0.xyz", "C0 0.w", "B0 1.xy", "D0 1.zw"]
    );
}

#[test]
fn a_row_has_one_interpolation_mode_and_one_bit_width() {
    let parameters = "
        float a : A,
        uint b : B,
        centroid float c : C,
        nointerpolation float d : D,
        half e : E";
    assert_eq!(
        pixel_inputs(parameters, ""),
        ["A0 0.x", "E0 0.y", "B0 1.x", "D0 1.y", "C0 2.x"]
    );
    assert_eq!(
        pixel_inputs(parameters, "-enable-16bit-types"),
        ["A0 0.x", "B0 1.x", "D0 1.y", "C0 2.x", "E0 3.x"]
    );
}

#[test]
fn system_values_lie_to_the_right_of_plain_data_and_outside_the_rows_of_arrays() {
    let parameters = "
        uint a[2] : A,
        uint p : SV_PrimitiveID,
        uint b : B,
        uint r : SV_RenderTargetArrayIndex";
    assert_eq!(
        pixel_inputs(parameters, ""),
        [
            "A0 0.x",
            "B0 0.y",
            "A1 1.x",
            "SV_PrimitiveID0 2.x",
            "SV_RenderTargetArrayIndex0 3.x"
        ]
    );
}

#[test]
fn clip_and_cull_distances_share_rows_of_their_own() {
    let parameters = "
        float a : A,
        float3 c : SV_ClipDistance,
        float b : B,
        float2 d : SV_CullDistance,
        float e : SV_ClipDistance1";
    assert_eq!(
        pixel_inputs(parameters, ""),
        [
            "A0 0.x",
            "B0 0.y",
            "SV_ClipDistance0 1.xyz",
            "SV_ClipDistance1 1.w",
            "SV_CullDistance0 2.xy"
        ]
    );
}

#[test]
fn a_matrix_has_a_row_for_each_stored_vector() {
    let row_major = pixel_inputs("float2x3 m : M", "-Zpr");
    assert_eq!(row_major, ["M0 0.xyz", "M1 1.xyz"]);

    let column_major = pixel_inputs("float2x3 m : M", "-Zpc");
    assert_eq!(column_major, ["M0 0.xy", "M1 1.xy", "M2 2.xy"]);
}

#[test]
fn vertex_inputs_never_share_a_row() {
    let source = "void main(float a : A, float2 b : SV_POSITION, uint v : sv_vertexid) {}";
    let container = Container::of(source, "-T vs_6_0");
    assert_eq!(
        Signature::read(&container, "ISG1").layout(),
        ["A0 0.x", "SV_POSITION0 1.xy", "SV_VertexID0 2.x"]
    );
}

#[test]
fn targets_take_the_row_of_their_index_and_depth_takes_none() {
    let source = "
        void main(out float d : SV_Depth, out float2 t[2] : SV_Target3) {
            d = 0;
            t[0] = 1;
            t[1] = 2;
        }";
    let container = Container::of(source, "-T ps_6_0");
    assert_eq!(
        Signature::read(&container, "OSG1").layout(),
        ["SV_Target3 3.xy", "SV_Target4 4.xy", "SV_Depth0 -1.x"]
    );
}

#[test]
fn usage_masks_list_what_is_read_and_what_is_never_written() {
    let source = "void main(float a : A, float3 b : B, out float4 t : SV_Target) { t.xz = b.y; }";
    let container = Container::of(source, "-T ps_6_0");

    // `b` is packed after `a`, so `b.y` lies in column `z`.
    let inputs = Signature::read(&container, "ISG1");
    assert_eq!(inputs.each(|record| record.usage_mask), [0, 0b0100]);

    let outputs = Signature::read(&container, "OSG1");
    assert_eq!(outputs.each(|record| record.usage_mask), [0b1010]);
}

/// The validator compares the part with one that it writes itself, and it orders the records with
/// an unstable sort. The expected order is DXC's.
#[test]
fn a_long_signature_with_one_name_has_the_validators_order() {
    let parameters: Vec<String> = (0..20)
        .map(|index| format!("float2 t{index} : T{index}"))
        .collect();
    let source = format!("void main({}) {{}}", parameters.join(", "));
    let inputs = Signature::read(&Container::of(&source, "-T ps_6_0"), "ISG1");

    let mut expected = vec![1, 0];
    expected.extend(2..20);
    assert_eq!(inputs.each(|record| record.semantic_index), expected);
}

#[test]
fn optimized_packing_places_the_widest_first_and_lets_distances_share_rows() {
    let parameters = "
        float a : A,
        float2 b : B,
        float c : SV_ClipDistance,
        float3 d : D,
        float4 e : E";
    assert_eq!(
        pixel_inputs(parameters, "-pack-optimized"),
        [
            "E0 0.xyzw",
            "A0 1.w",
            "D0 1.xyz",
            "B0 2.xy",
            "SV_ClipDistance0 2.z"
        ]
    );
}

#[test]
fn each_field_of_an_array_of_structs_is_one_element_with_strided_indices() {
    let source = "
        struct S { float2 a; float2 b; };
        float main(S s[2] : T3, uint i : I) : SV_Target { return s[i].b.y; }";
    let container = Container::of(source, "-T ps_6_0");
    assert_eq!(
        Signature::read(&container, "ISG1").layout(),
        ["T3 0.xy", "T4 0.zw", "T5 1.xy", "T6 1.zw", "I0 2.x"]
    );
}
