//! The text of the C and Rust structs that `hlslc layout --emit` writes.
//! `tests/interop/host_structs.rs` compiles such structs.

use super::{assert_has, report};

#[test]
fn a_member_in_an_arrays_tail_splits_off_the_last_element() {
    let source = "cbuffer C { float type[3]; float delete; };";
    let (c, rust) = (report(source, "--emit c"), report(source, "--emit rust"));
    assert_has(
        &c,
        &[
            "float type[2][4];",
            "offsetof(C, type_last) == 32",
            "offsetof(C, delete_) == 36",
            "sizeof(C) == 48",
        ],
    );
    assert_has(
        &rust,
        &[
            "pub r#type: [[f32; 4]; 2],",
            "offset_of!(C, delete) == 36",
            "size_of::<C>() == 48",
        ],
    );
}
