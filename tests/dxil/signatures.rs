//! Where inputs and outputs lie in their signatures.

use crate::support::container::{Container, words};

/// Each row of each element, as `NAME0 3.yz`, in the part's order.
pub fn rows(part: &[u8]) -> Vec<String> {
    let all = words(part);
    let spell = |record: &[u32]| {
        let name = part[record[1] as usize..]
            .iter()
            .take_while(|&&byte| byte != 0)
            .map(|&byte| char::from(byte));
        let mask = "xyzw"
            .chars()
            .enumerate()
            .filter(|(bit, _)| record[6] >> bit & 1 != 0)
            .map(|(_, letter)| letter);
        format!(
            "{}{} {}.{}",
            name.collect::<String>(),
            record[2],
            record[5] as i32,
            mask.collect::<String>()
        )
    };
    all[2..]
        .chunks(8)
        .take(all[0] as usize)
        .map(spell)
        .collect()
}

fn pixel_inputs(parameters: &str, flags: &str) -> Vec<String> {
    rows(
        Container::of(
            &format!("void main({parameters}) {{}}"),
            &format!("-T ps_6_2 {flags}"),
        )
        .part("ISG1"),
    )
}

#[test]
fn each_element_takes_the_first_place_that_holds_it() {
    let rows = pixel_inputs("float3 a : A, float2 b : B, float c : C, float2 d : D", "");
    assert_eq!(rows, ["A0 0.xyz", "C0 0.w", "B0 1.xy", "D0 1.zw"]);
}

#[test]
fn a_row_has_one_interpolation_and_one_width() {
    let parameters =
        "float a : A, uint b : B, centroid float c : C, nointerpolation float d : D, half e : E";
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
fn system_values_stand_to_the_right_of_plain_data_and_out_of_indexed_rows() {
    let rows = pixel_inputs(
        "uint a[2] : A, uint p : SV_PrimitiveID, uint b : B, uint r : SV_RenderTargetArrayIndex",
        "",
    );
    assert_eq!(
        rows,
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
    let rows = pixel_inputs(
        "float a : A, float3 c : SV_ClipDistance, float b : B, float2 d : SV_CullDistance, float e : SV_ClipDistance1",
        "",
    );
    assert_eq!(
        rows,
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
    assert_eq!(
        pixel_inputs("float2x3 m : M", "-Zpr"),
        ["M0 0.xyz", "M1 1.xyz"]
    );
    assert_eq!(
        pixel_inputs("float2x3 m : M", "-Zpc"),
        ["M0 0.xy", "M1 1.xy", "M2 2.xy"]
    );
}

#[test]
fn vertex_inputs_never_share_a_row() {
    let container = Container::of(
        "void main(float a : A, float2 b : SV_POSITION, uint v : sv_vertexid) {}",
        "-T vs_6_0",
    );
    assert_eq!(
        rows(container.part("ISG1")),
        ["A0 0.x", "SV_POSITION0 1.xy", "SV_VertexID0 2.x"]
    );
}

#[test]
fn targets_take_the_row_of_their_index_and_depth_takes_none() {
    let source = "void main(out float d : SV_Depth, out float2 t[2] : SV_Target3) { d = 0; t[0] = 1; t[1] = 2; }";
    assert_eq!(
        rows(Container::of(source, "-T ps_6_0").part("OSG1")),
        ["SV_Target3 3.xy", "SV_Target4 4.xy", "SV_Depth0 -1.x"]
    );
}

#[test]
fn usage_masks_list_what_is_read_and_what_is_never_written() {
    let container = Container::of(
        "void main(float a : A, float3 b : B, out float4 t : SV_Target) { t.xz = b.y; }",
        "-T ps_6_0",
    );
    let usage = |tag, record: usize| words(container.part(tag))[2 + 8 * record + 6] >> 8;
    assert_eq!(
        [usage("ISG1", 0), usage("ISG1", 1), usage("OSG1", 0)],
        [0, 0b0100, 0b1010]
    );
}

/// The validator compares the part with its own, which an unstable sort has ordered. This is DXC's order.
#[test]
fn a_long_signature_with_one_name_has_the_validators_order() {
    let parameters: Vec<String> = (0..20)
        .map(|index| format!("float2 t{index} : T{index}"))
        .collect();
    let indices: Vec<u32> = words(
        Container::of(
            &format!("void main({}) {{}}", parameters.join(", ")),
            "-T ps_6_0",
        )
        .part("ISG1"),
    )[2..]
        .chunks_exact(8)
        .map(|record| record[2])
        .collect();
    assert_eq!(
        indices,
        [
            1, 0, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19
        ]
    );
}

#[test]
fn optimised_packing_places_the_widest_first_and_fills_beside_distances() {
    let parameters =
        "float a : A, float2 b : B, float c : SV_ClipDistance, float3 d : D, float4 e : E";
    let rows = pixel_inputs(parameters, "-pack-optimized");
    assert_eq!(
        rows,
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
    let source = "struct S { float2 a; float2 b; }; float main(S s[2] : T3, uint i : I) : SV_Target { return s[i].b.y; }";
    let container = Container::of(source, "-T ps_6_0");
    assert_eq!(
        rows(container.part("ISG1")),
        ["T3 0.xy", "T4 0.zw", "T5 1.xy", "T6 1.zw", "I0 2.x"]
    );
}
