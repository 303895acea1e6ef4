//! `hlslc layout --check` compares every struct that reaches memory, by whatever means each target
//! reads it.

use super::{assert_has, report, run};

/// Direct3D packs `b` at byte 8. Vulkan's default rules move it to byte 16, except in a
/// byte-address buffer.
const STRUCT: &str = "struct S { float2 a; float3 b; };";

/// Makes a source that has different code for each target.
fn for_each_target(direct3d: &str, vulkan: &str) -> String {
    format!("{STRUCT}\n#ifdef __spirv__\n{vulkan}\n#else\n{direct3d}\n#endif\nfloat4 other;")
}

#[test]
fn a_difference_is_found_however_the_struct_is_read() {
    let declared = "StructuredBuffer<S> items[];";
    let from_heap = "void f() { StructuredBuffer<S> s = ResourceDescriptorHeap[0]; }";
    let through_template = "
        template <typename T> struct Heap { T get() { return ResourceDescriptorHeap[0]; } };
        static const Heap<StructuredBuffer<S> > items;";
    let as_parameter = "float f(RWStructuredBuffer<S> s) { return s[0].b.x; }";
    let loaded = "ByteAddressBuffer bytes; S f() { return bytes.Load<S>(0); }";
    let pointed_to = "S f(vk::BufferPointer<S> p) { return p.Get(); }";
    let at_address = "S f(uint64_t address) { return vk::RawBufferLoad<S>(address); }";

    for (direct3d, vulkan) in [
        (from_heap, from_heap),
        (from_heap, declared),
        (through_template, declared),
        (as_parameter, as_parameter),
        (loaded, declared),
        (loaded, pointed_to),
        (loaded, at_address),
        ("StructuredBuffer<S> renamed;", declared),
        (declared, ""),
        ("", pointed_to),
    ] {
        let output = run(&for_each_target(direct3d, vulkan), "--check dx,vk");
        assert_eq!(output.status, Some(1), "{direct3d} and {vulkan}");
        let expected = [
            "[0].b` differs. dx: offset 8; vk: offset 16",
            "disagree on 1 of 2 buffers",
        ];
        assert_has(&output.stdout, &expected);
    }
}

#[test]
fn a_byte_address_buffer_has_the_same_rules_on_both_targets() {
    let source = format!("{STRUCT} ByteAddressBuffer bytes; S f() {{ return bytes.Load<S>(0); }}");
    let expected = [
        "same bytes: ByteAddressBuffer.Load<S>",
        "agree on 1 buffer.",
    ];
    assert_has(&report(&source, "--check dx,vk"), &expected);
}

#[test]
fn a_constant_buffer_is_compared_with_the_pointer_that_replaces_it() {
    // A constant buffer starts a register for each element, and a pointer does not.
    let source = "
        struct T { float a[2]; };
        #ifdef __spirv__
        float f(vk::BufferPointer<T> p) { return p.Get().a[1]; }
        #else
        ConstantBuffer<T> t;
        #endif";
    let expected = [
        "ConstantBuffer<T> t (dx) and vk::BufferPointer<T> (vk)",
        "`t.a` differs. dx: offset 0, stride 16; vk: offset 0, stride 4",
    ];
    assert_has(&run(source, "--check dx,vk").stdout, &expected);
}

#[test]
fn what_only_one_target_declares_is_named() {
    let source = for_each_target("", "cbuffer Flip { float flip; };");
    let expected = [
        "not compared: cbuffer Flip, only in vk",
        "agree on 1 buffer.",
    ];
    assert_has(&report(&source, "--check dx,vk"), &expected);
}

#[test]
fn a_check_of_nothing_fails() {
    for source in ["", "#ifdef __spirv__\ncbuffer C { float a; };\n#endif"] {
        let output = run(source, "--check dx,vk");
        assert_eq!(output.status, Some(1), "{source}");
        assert_has(&output.stdout, &["share no buffer to compare"]);
    }
}

#[test]
fn a_built_in_struct_is_not_taken_for_the_headers_own() {
    let source = "struct Own { float4 a; }; float f(RayDesc ray) { return ray.TMin; }";
    let text = report(source, "--check dx,vk");
    assert!(!text.contains("RayDesc"), "{text}");
}
