//! Inline SPIR-V: where its attributes hold, and which operands and types it takes.

use super::{assert_refused, pixel_shader};
use crate::support::{Listing, emit};

const FLAGS: &str = "-T ps_6_5 -fspv-target-env=vulkan1.3";

/// Whether a shader declares the capability that `NEEDS` stands for in its source.
fn has_capability(declarations: &str, body: &str) -> bool {
    let declarations = format!("#define NEEDS [[vk::ext_capability(39)]]\n{declarations}");
    let source = pixel_shader(&declarations, &format!("{body} return a;"));
    Listing::of(&source, FLAGS).has("OpCapability Int8")
}

#[test]
fn a_capability_is_declared_only_if_what_has_it_is_used() {
    let declarations_and_uses = [
        (
            "struct S { NEEDS float x; };",
            "S value = { s }; a.x = value.x;",
        ),
        (
            "struct S { NEEDS float x; }; struct T { S inner[2]; };",
            "T value;",
        ),
        ("using Number NEEDS = float;", "Number value = s;"),
        (
            "using Opaque NEEDS = vk::SpirvOpaqueType<26>; void f() { Opaque x; }",
            "f();",
        ),
        ("void f() { NEEDS float x = 1; }", "f();"),
        ("void f() { NEEDS vk::ext_execution_mode(9); }", "f();"),
        (
            "[[vk::ext_instruction(83)]] float f(NEEDS float x);",
            "f(s);",
        ),
    ];
    for (declarations, uses) in declarations_and_uses {
        assert!(has_capability(declarations, uses), "{declarations}");
        assert!(!has_capability(declarations, ""), "{declarations}");
    }
}

#[test]
fn a_private_extension_keeps_unused_resources() {
    for (extension, is_kept) in [("acme_magic", true), ("SPV_KHR_shader_clock", false)] {
        let declaration = format!(r#"[[vk::ext_extension("{extension}")]] Texture2D unused;"#);
        let listing = Listing::of(&pixel_shader(&declaration, "return a;"), FLAGS);
        assert_eq!(listing.has("%unused Binding 0"), is_kept);
    }
}

#[test]
fn a_local_that_stays_in_memory_keeps_its_decoration() {
    let body = "
        [[vk::ext_decorate(/* RelaxedPrecision */ 0)]] float items[4] = { a };
        items[uint(s)] = 1;
        return items[uint(b.x)];";
    Listing::of(&pixel_shader("", body), FLAGS).assert_has(&["%items RelaxedPrecision"]);
}

#[test]
fn a_specialization_constant_is_an_id_operand() {
    let source = "
        [[vk::constant_id(1)]] const uint width = 2;
        [numthreads(1, 1, 1)]
        void main() { vk::ext_execution_mode_id(/* LocalSizeId */ 38, width, 1u, 1u); }";
    Listing::of(source, "-T cs_6_0 -fspv-target-env=vulkan1.3")
        .assert_has(&["LocalSizeId %width %uint_1 %uint_1"]);

    // Vulkan has no decoration of a variable that takes one, so this module is not validated.
    let declarations = "
        [[vk::constant_id(2)]] const uint bytes = 4;
        [[vk::ext_decorate_id(/* MaxByteOffsetId */ 47, bytes)]] Buffer<float4> data;";
    let source = pixel_shader(declarations, "return data[0];");
    let listing = emit(&source, "asm", "-spirv -T ps_6_0");
    assert!(listing.contains("MaxByteOffsetId"), "{listing}");
    assert!(listing.contains("SpecId 2"), "{listing}");
}

#[test]
fn a_texture_is_an_operand_of_a_type() {
    let declarations = "
        typedef vk::SpirvOpaqueType</* OpTypeSampledImage */ 27, Texture2D> Combined;
        [[vk::ext_instruction(86)]] Combined combine(Texture2D image, SamplerState filter);
        [[vk::ext_instruction(87)]] float4 look_up(Combined image, float2 at);
        Texture2D image;
        SamplerState filter;";
    let source = pixel_shader(
        declarations,
        "return look_up(combine(image, filter), a.xy);",
    );
    Listing::of(&source, FLAGS).assert_has(&["OpTypeSampledImage %type_2d_image"]);
}

#[test]
fn a_ray_query_is_passed_as_its_variable() {
    let declarations = "
        [[vk::ext_instruction(/* OpRayQueryProceedKHR */ 4477)]]
        bool proceed([[vk::ext_reference]] RayQuery<0> query);
        RaytracingAccelerationStructure scene;";
    for query in ["queries[1]", "queries[uint(s)]"] {
        let body = format!(
            "RayQuery<0> queries[2];
            queries[1].TraceRayInline(scene, 0, 1, (RayDesc)1);
            return proceed({query});"
        );
        let listing = Listing::of(&pixel_shader(declarations, &body), FLAGS);
        assert_eq!(listing.count("OpRayQueryProceedKHR"), 1);
        assert_eq!(listing.count("OpVariable %_ptr_Function_uint"), 0);
    }
}

#[test]
fn a_template_deduces_the_operands_of_a_type() {
    let declarations = "
        template <typename T, uint N>
        using Vector = vk::SpirvOpaqueType<23, T, vk::Literal<vk::integral_constant<uint, N> > >;
        template <typename T, uint N> T lanes(Vector<T, N> value) { return N; }";
    let source = pixel_shader(declarations, "Vector<float, 3> v; return lanes(v) / 2;");
    Listing::of(&source, FLAGS).assert_has(&["OpConstant %float 1.5"]);
}

#[test]
fn misuses_are_refused() {
    let declarations = "
        [[vk::ext_instruction(83)]] vk::ext_result_id<float> copy(float x);
        [[vk::ext_instruction(52)]] uint fold([[vk::ext_literal]] uint op, uint x);
        [[vk::ext_instruction(61)]] float load([[vk::ext_reference]] float place);
        [[vk::ext_builtin_input(18)]] static const uint sample_id;
        RWTexture2D<float> image;";
    let misuses = [
        ("vk::ext_result_id<float> x;", "needs an initializer"),
        (
            "float x = copy(s);",
            "cannot convert `vk::ext_result_id<float>`",
        ),
        (
            "vk::ext_result_id<SamplerState> x = 0;",
            "holds no resource",
        ),
        ("fold(200, uint(s));", "must be constants"),
        ("load(image[uint2(0, 0)]);", "a reference to a texel"),
        (
            "[[vk::ext_builtin_input(17)]] const uint x;",
            "`static const`",
        ),
        (
            "[[vk::ext_builtin_output(18)]] static uint x;",
            "both an input and an output",
        ),
        ("[[vk::ext_literal]] uint x;", "has no meaning here"),
    ];
    for (body, message) in misuses {
        let source = pixel_shader(declarations, &format!("{body} return a;"));
        assert_refused(&source, FLAGS, message);
    }
}

#[test]
fn a_uniform_in_a_storage_class_takes_a_binding() {
    let declarations = "
        using Sampler = vk::SpirvOpaqueType<26>;
        [[vk::ext_storage_class(0)]] Sampler unused;
        [[vk::ext_storage_class(0)]] Sampler next;
        Buffer<float> last;
        [[vk::ext_storage_class(0)]] [[vk::binding(7, 1)]] Sampler placed;
        [[vk::ext_storage_class(0)]] Sampler registered : register(s5, space2);
        [[vk::ext_instruction(/* OpCopyObject */ 83)]] Sampler copy(Sampler value);";
    let body = "copy(next); copy(placed); copy(registered); return last[0];";
    Listing::of(&pixel_shader(declarations, body), FLAGS).assert_has(&[
        "OpDecorate %next Binding 1",
        "OpDecorate %last Binding 2",
        "OpDecorate %placed DescriptorSet 1",
        "OpDecorate %placed Binding 7",
        "OpDecorate %registered DescriptorSet 2",
        "OpDecorate %registered Binding 5",
    ]);
}

#[test]
fn a_resource_can_name_only_a_class_of_descriptors() {
    let source = |class: u32| {
        let declaration = format!("[[vk::ext_storage_class({class})]] Buffer<float> values;");
        pixel_shader(&declaration, "return values[0];")
    };
    Listing::of(&source(0), FLAGS).assert_has(&["OpDecorate %values Binding 0"]);
    assert_refused(&source(6), FLAGS, "a resource in this storage class");
}

#[test]
fn an_opaque_uniform_can_only_name_its_type() {
    let declarations = "
        [[vk::ext_type_def(0, 21)]] void integer([[vk::ext_literal]] int, [[vk::ext_literal]] int);
        [[vk::ext_type_def(1, 23)]]
        void lanes([[vk::ext_reference]] vk::ext_type<0> element, [[vk::ext_literal]] int count);
        vk::ext_type<0> element;
        float after;";
    let body = "integer(16, 0); lanes(element, 4); return after;";
    Listing::of(&pixel_shader(declarations, body), FLAGS).assert_has(&["1 Offset 16"]);

    let source = pixel_shader(declarations, "vk::ext_type<0> copy = element; return a;");
    assert_refused(&source, FLAGS, "using a uniform of an opaque");
}

#[test]
fn the_operand_of_a_decoration_comes_before_its_variable() {
    let source = "
        [[vk::ext_capability(61)]]
        float4 main([[vk::ext_decorate_id(/* UniformId */ 27, 3)]] float4 a : A) : SV_Target {
            return a;
        }";
    Listing::of(source, FLAGS).assert_has(&["OpDecorateId %in_var_A UniformId %int_3"]);
}

#[test]
fn a_buffer_pointer_reaches_an_inline_type_that_has_a_size() {
    let declarations = "
        template <uint N> using Word = vk::Literal<vk::integral_constant<uint, N> >;
        struct Pair { vk::SpirvType<21, 2, 2, Word<16>, Word<0> > first, second; };
        uint64_t address;";
    let body = "
        [[vk::ext_capability(22)]] vk::BufferPointer<Pair> pair = vk::BufferPointer<Pair>(address);
        pair.Get().first = pair.Get().second;
        return a;";
    let listing = Listing::of(&pixel_shader(declarations, body), FLAGS);
    listing.assert_has(&["OpLoad %ushort"]);
}

#[test]
fn an_interpolation_of_a_copy_of_an_input_is_refused() {
    let source = r#"
        [[vk::ext_instruction(76, "GLSL.std.450")]] float at_centroid([[vk::ext_reference]] float x);
        float main(float x : X) : SV_Target { return at_centroid(x); }"#;
    assert_refused(source, FLAGS, "`EvaluateAttributeCentroid`");
}
