//! What the passes make of inline SPIR-V instructions that are only arithmetic.

use super::{assert_value, assert_value_with_locals};

/// Template libraries wrap such instructions in place of the intrinsics.
#[test]
fn an_inline_instruction_of_plain_arithmetic_is_folded() {
    let declarations = r#"
        template<class T> [[vk::ext_instruction(31, "GLSL.std.450")]] T root(T x);
        template<class To, class From> [[vk::ext_instruction(124)]] To bitcast(From x);
        template<class T> [[vk::ext_instruction(156)]] bool is_nan(T x);
        template<class T> [[vk::ext_instruction(169)]] T choose(bool test, T a, T b);"#;
    assert_value(declarations, "bitcast<uint>(root(4.0f))", 2.0f32.to_bits());
    assert_value(declarations, "choose(is_nan(1.0f), 1u, 2u)", 2);
}

#[test]
fn an_unused_inline_instruction_of_arithmetic_is_removed() {
    let declarations = r#"[[vk::ext_instruction(66, "GLSL.std.450")]] float norm(float3 v);"#;
    assert_value_with_locals(declarations, "float unused = norm(1);", "3", 3);
}
