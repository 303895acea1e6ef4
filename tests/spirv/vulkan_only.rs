//! What only Vulkan has: inline SPIR-V and sampled textures.

use crate::support::Listing;

#[test]
fn an_instruction_takes_values_literals_and_pointers() {
    let source = r#"
        [[vk::ext_instruction(61)]] float load([[vk::ext_reference]] float place, [[vk::ext_literal]] uint access);
        [[vk::ext_instruction(13, "GLSL.std.450")]] float sine(float x);
        [[vk::ext_capability(5055), vk::ext_extension("SPV_KHR_shader_clock"), vk::ext_instruction(5056)]] uint2 clock(uint scope);
        groupshared float cells[4];
        RWBuffer<float> result;
        [numthreads(4, 1, 1)] void main(uint i : SV_GroupIndex) { cells[0] = 1; result[i] = sine(load(cells[i], 1)) + clock(3).x; }"#;
    Listing::of(source, "-T cs_6_0 -fspv-extension=SPV_KHR_multiview").assert_has(&[
        "OpAccessChain %_ptr_Workgroup_float %cells",
        " Volatile",
        " Sin ",
        "OpReadClockKHR %v2uint %uint_3",
        "OpExtension \"SPV_KHR_shader_clock\"",
    ]);
}

#[test]
fn a_decoration_that_places_a_varying_takes_no_location_from_the_others() {
    let source = "float main([[vk::ext_decorate(30, 7), vk::ext_decorate(31, 1)]] float a : A, float b : B) : SV_Target { return a + b; }";
    let listing = Listing::of(source, "-T ps_6_0");
    assert_eq!(listing.locations(["in_var_A", "in_var_B"]), [7, 0]);
    listing.assert_has(&["%in_var_A Component 1"]);
}

#[test]
fn a_built_in_input_is_a_variable_and_flat_in_a_pixel_shader() {
    let source = "[[vk::ext_builtin_input(18)]] static const uint sample_id;
        uint main() : SV_Target { return sample_id; }";
    Listing::of(source, "-T ps_6_0").assert_has(&[
        "BuiltIn SampleId",
        " Flat",
        "OpCapability SampleRateShading",
    ]);
}

#[test]
fn a_type_that_equals_one_of_the_compilers_own_is_declared_once() {
    let source = "typedef vk::SpirvType<21, 4, 4, vk::Literal<vk::integral_constant<uint, 32> >, vk::Literal<vk::integral_constant<uint, 0> > > Word;
        [[vk::ext_instruction(83)]] Word wrap(uint x);
        [[vk::ext_instruction(83)]] uint unwrap(Word x);
        uint main(uint a : A) : SV_Target { return unwrap(wrap(a)); }";
    assert_eq!(
        Listing::of(source, "-T ps_6_0").types_of("OpCopyObject"),
        ["uint", "uint"]
    );
}

#[test]
fn an_execution_mode_is_given_by_its_number_and_brings_its_capability() {
    let source = "float main() : SV_Target { vk::ext_execution_mode(9); vk::ext_execution_mode(4446); return 0; }";
    Listing::of(source, "-T ps_6_0").assert_has(&[
        "%main EarlyFragmentTests",
        "%main PostDepthCoverage",
        "SPV_KHR_post_depth_coverage",
    ]);
}

#[test]
fn a_sampled_texture_is_one_combined_descriptor() {
    let source = "vk::SampledTexture2D<float4> picture : register(t3);
        float4 main(float2 at : A) : SV_Target { return picture.Sample(at) + picture.Load(int3(at, 0)); }";
    let listing = Listing::of(source, "-T ps_6_0");
    assert_eq!(listing.bindings(["picture"]), [(0, 3)]);
    assert_eq!(
        ["OpTypeSampledImage", "OpImage", "OpSampledImage"].map(|opcode| listing.count(opcode)),
        [1, 1, 0]
    );
}

#[test]
fn an_instruction_can_give_a_resource() {
    let source = "[[vk::ext_instruction(4447)]] RaytracingAccelerationStructure at(uint64_t address); uint64_t scene;
        bool main() : SV_Target { RayQuery<0> q; q.TraceRayInline(at(scene), 0, 1, (RayDesc)1); return q.Proceed(); }";
    let listing = Listing::of(source, "-T ps_6_5");
    assert_eq!(
        listing.types_of("OpConvertUToAccelerationStructureKHR"),
        ["accelerationStructureNV"]
    );
    listing.assert_lacks(&["Heap"]);
}

#[test]
fn an_atomic_reaches_through_a_buffer_pointer() {
    let source = "struct Tally { float3 pad; int least; }; vk::BufferPointer<Tally> tally;
        int main() : SV_Target { int old; InterlockedMin(tally.Get().least, -1, old); return old; }";
    let listing = Listing::of(source, "-T ps_6_0");
    listing.assert_has(&[
        "%uint_12",
        "%_ptr_PhysicalStorageBuffer_int",
        "OpAtomicSMin",
    ]);
    listing.assert_lacks(&["Int64"]);
}
