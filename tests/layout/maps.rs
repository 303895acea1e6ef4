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
