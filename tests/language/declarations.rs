//! Unusual declarations, which must give a module or an error and never a crash.

use crate::support::{Folder, compile, refusal};

#[test]
fn a_default_template_argument_that_names_its_own_template_ends_in_a_limit() {
    let source = "
        template <class T> struct A;
        template <class T = A<> > struct A { int i; };
        static A<> a;
        void main() {}";
    assert!(refusal(source, "-T ps_6_0").contains("nested template instantiations"));
}

#[test]
fn a_default_argument_has_its_body_even_if_it_is_first_met_in_sizeof() {
    let source = "
        template <class T> T five() { return 5; }
        template <class T> int f(T x, int y = five<T>()) { return y; }
        float main() : SV_Target { return sizeof(f(1)) + f(1); }";
    let folder = Folder::with(&[("a.hlsl", source)]);
    assert!(folder.passes("-T ps_6_0 a.hlsl").contains("float 9.0"));
}

#[test]
fn dxil_ignores_a_vulkan_attribute_in_capitals() {
    let source = "[[VK::constant_id(1)]] const int k; float main() : SV_Target { return k; }";
    assert_eq!(compile(source, "-T ps_6_0").warnings, "");
}

#[test]
fn a_bit_field_of_width_0_must_have_the_size_of_the_one_before_it() {
    let source = "struct S { uint a : 3; uint64_t : 0; uint b : 3; }; void main() {}";
    assert!(refusal(source, "-T ps_6_0").contains("a bit-field of width 0"));
}

#[test]
fn a_host_struct_may_have_no_bytes() {
    let source = "struct Empty {}; typedef Empty Pair[2]; StructuredBuffer<Pair> pairs;";
    let folder = Folder::with(&[("a.hlsl", source)]);
    assert!(folder.passes("layout a.hlsl --emit c").contains("== 0"));
}
