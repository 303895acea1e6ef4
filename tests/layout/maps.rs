//! `hlslc layout --map` draws a buffer as a grid, with one row for each 16 bytes. A row starts with
//! its offset, and dots stand for padding.

use super::{assert_has, report};

#[test]
fn the_map_has_each_matrix_element_in_its_cell() {
    let source = "cbuffer C { float3x2 m; float t; };";
    let column_major_rows = [
        "0 | m._m00 | m._m10 | m._m20 | ..",
        "16 | m._m01 | m._m11 | m._m21 | t |",
    ];
    assert_has(&report(source, "--map"), &column_major_rows);

    let row_major_rows = ["0 | m._m00 | m._m01 | ..", "32 | m._m20 | m._m21 | t | .."];
    assert_has(&report(source, "--map -Zpr"), &row_major_rows);
}

#[test]
fn the_map_abridges_long_arrays_and_gaps() {
    let source = "
        cbuffer C {
            float4 a[1000] : packoffset(c0);
            float b : packoffset(c4000);
        };";
    let rows = [
        "32 | a[2..998]: 997 rows",
        "15984 | a[999].x",
        "16000 | 3000 rows of padding",
        "64000 | b",
    ];
    assert_has(&report(source, "--map"), &rows);
}

#[test]
fn in_a_pipe_the_map_is_coloured_only_on_request() {
    const ESCAPE: char = '\x1b';
    const CYAN_NAME: &str = "\x1b[36ma";

    assert!(!report("float a;", "--map").contains(ESCAPE));
    assert!(report("float a;", "--map --color always").contains(CYAN_NAME));
}

#[test]
fn a_long_name_is_wrapped_and_not_cut() {
    let source = "
        struct Slot { float sparse_residencymap_descriptor; };
        cbuffer C { Slot material_textures[2]; };";
    let lines = ["16 | material_textures[1]. |", "| sparse_residencymap_ |"];
    assert_has(&report(source, "--map"), &lines);
    assert_has(&report(source, "--emit svg"), &[">material_textures[1].<"]);
}

#[test]
fn a_compared_map_or_picture_marks_what_moves() {
    let source = "struct S { float2 a; float3 b; }; StructuredBuffer<S> s;";
    let lines = [
        "s (dx)",
        "0 | a.x | a.y | b.x | b.y |",
        "s (vk)",
        "0 | a.x | a.y | ..",
        "16 | b.x * | b.y * | b.z * | ..",
    ];
    assert_has(&report(source, "--compare dx,vk --map"), &lines);

    let picture = report(source, "--compare dx,vk --emit svg");
    assert_has(&picture, &["s (dx)<", "s (vk)<", ">b.x *<"]);
    assert_eq!(picture.matches("stroke-width").count(), 3);
}
