//! Tests that the verifier rejects IR that breaks each of its rules.

use crate::ir::text::parse_unverified;

/// Asserts that a function with this body, in which `;` separates the instructions, is rejected
/// with a message that contains `expected`.
fn assert_rejected(body: &str, expected: &str) {
    let lines = body.replace(';', "\n");
    let text = format!("fn f(%c: bool, %x: int, %r: &float[2]) {{\n{lines}\n}}");
    let message = super::verify(&parse_unverified(&text)).expect_err(body);
    assert!(message.contains(expected), "{message}");
}

#[test]
fn a_value_is_not_visible_after_its_block() {
    assert_rejected(
        "scope ^0 { %a: int = neg %x; exit ^0 }; %b: int = neg %a; return",
        "not visible",
    );
}

#[test]
fn a_block_has_one_terminator() {
    assert_rejected("%a: int = neg %x", "terminator");
    assert_rejected("return; return", "terminator");
}

#[test]
fn an_exit_gives_the_results_of_an_enclosing_construct() {
    assert_rejected("scope ^0 { exit ^0 }; exit ^0", "does not enclose");
    assert_rejected("%a: float = scope ^0 { exit ^0 %x }; return", "wrong types");
}

#[test]
fn repeat_and_fallthrough_end_only_their_own_blocks() {
    assert_rejected(
        "loop ^0 { if ^1 %c { repeat } else { exit ^0 }; repeat }; return",
        "loop's own",
    );
    assert_rejected(
        "switch ^0 %x; case default { fallthrough }; return",
        "no case follows",
    );
}

#[test]
fn operands_have_the_types_that_the_op_takes() {
    for inst in [
        "%a: int = add %x, 1u",
        "%a: bool = add %c, %c",
        "%a: int = sin %x",
        "%a: double = bitcast %x",
        "%a: int2 = construct %x",
        "store %x, %r, 0",
        "%a: float = load %r, 0.0",
    ] {
        assert_rejected(&format!("{inst}; return"), "do not fit");
    }
}
