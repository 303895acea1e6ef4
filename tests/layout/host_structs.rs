//! The text of the C and Rust structs that `hlslc layout --emit` writes.
//! `tests/interop/host_structs.rs` compiles such structs.

use super::{assert_has, report};

/// Each element of `type` starts a register of 16 bytes, and `delete` is packed into the register
/// of the last. A host's array cannot have a member inside it, so the last element is split off.
/// The names are keywords of Rust and of C++.
const MEMBER_IN_ARRAY_TAIL: &str = "cbuffer C { float type[3]; float delete; };";

#[test]
fn in_c_a_member_in_an_arrays_tail_splits_off_the_last_element() {
    let header = report(MEMBER_IN_ARRAY_TAIL, "--emit c");
    let expected = [
        "float type[2][4];",
        "offsetof(C, type_last) == 32",
        "offsetof(C, delete_) == 36",
        "sizeof(C) == 48",
    ];
    assert_has(&header, &expected);
}

#[test]
fn in_rust_a_member_in_an_arrays_tail_splits_off_the_last_element() {
    let module = report(MEMBER_IN_ARRAY_TAIL, "--emit rust");
    let expected = [
        "pub r#type: [[f32; 4]; 2],",
        "offset_of!(C, delete) == 36",
        "size_of::<C>() == 48",
    ];
    assert_has(&module, &expected);
}
