//! What only Vulkan has: inline SPIR-V, sampled textures and buffer pointers.
//!
//! Inline SPIR-V gives opcodes, decorations and the like as their numbers in the specification.
//! Each shader names those numbers with macros.

use crate::support::Listing;

#[test]
fn an_inline_instruction_takes_values_literals_and_pointers() {
    let source = r#"
        #define OP_LOAD 61
        #define OP_READ_CLOCK 5056
        #define GLSL_SIN 13
        #define CAPABILITY_SHADER_CLOCK 5055
        #define ACCESS_VOLATILE 1
        #define SCOPE_SUBGROUP 3

        [[vk::ext_instruction(OP_LOAD)]]
        float load([[vk::ext_reference]] float place, [[vk::ext_literal]] uint access);

        [[vk::ext_instruction(GLSL_SIN, "GLSL.std.450")]]
        float sine(float x);

        [[vk::ext_capability(CAPABILITY_SHADER_CLOCK),
          vk::ext_extension("SPV_KHR_shader_clock"),
          vk::ext_instruction(OP_READ_CLOCK)]]
        uint2 clock(uint scope);

        groupshared float cells[4];
        RWBuffer<float> result;

        [numthreads(4, 1, 1)]
        void main(uint i : SV_GroupIndex) {
            cells[0] = 1;
            result[i] = sine(load(cells[i], ACCESS_VOLATILE)) + clock(SCOPE_SUBGROUP).x;
        }"#;
    // The attribute's extension is declared although the flag allows only another.
    Listing::of(source, "-T cs_6_0 -fspv-extension=SPV_KHR_multiview").assert_has(&[
        "OpAccessChain %_ptr_Workgroup_float %cells",
        " Volatile",
        " Sin ",
        "OpReadClockKHR %v2uint %uint_3",
        r#"OpExtension "SPV_KHR_shader_clock""#,
    ]);
}

#[test]
fn an_input_placed_by_an_inline_decoration_takes_no_location_from_the_others() {
    let source = "
        #define LOCATION 30
        #define COMPONENT 31

        float main([[vk::ext_decorate(LOCATION, 7), vk::ext_decorate(COMPONENT, 1)]] float a : A,
                   float b : B) : SV_Target {
            return a + b;
        }";
    let listing = Listing::of(source, "-T ps_6_0");
    assert_eq!(listing.locations(["in_var_A", "in_var_B"]), [7, 0]);
    listing.assert_has(&["%in_var_A Component 1"]);
}

#[test]
fn an_inline_built_in_input_is_a_variable_and_is_flat_in_a_pixel_shader() {
    let source = "
        #define SAMPLE_ID 18
        [[vk::ext_builtin_input(SAMPLE_ID)]] static const uint sample_id;
        uint main() : SV_Target { return sample_id; }";
    Listing::of(source, "-T ps_6_0").assert_has(&[
        "BuiltIn SampleId",
        " Flat",
        "OpCapability SampleRateShading",
    ]);
}

#[test]
fn an_inline_type_that_equals_one_of_the_compilers_own_is_declared_once() {
    // `Word` is `OpTypeInt 32 0`, which is also the type of `uint`.
    let source = "
        #define OP_TYPE_INT 21
        #define OP_COPY_OBJECT 83

        typedef vk::SpirvType<OP_TYPE_INT, /* size */ 4, /* alignment */ 4,
                              vk::Literal<vk::integral_constant<uint, 32> >,
                              vk::Literal<vk::integral_constant<uint, 0> > > Word;
        [[vk::ext_instruction(OP_COPY_OBJECT)]] Word wrap(uint x);
        [[vk::ext_instruction(OP_COPY_OBJECT)]] uint unwrap(Word x);

        uint main(uint a : A) : SV_Target { return unwrap(wrap(a)); }";
    let listing = Listing::of(source, "-T ps_6_0");
    assert_eq!(listing.types_of("OpCopyObject"), ["uint", "uint"]);
}

#[test]
fn an_inline_execution_mode_brings_the_extension_that_it_needs() {
    let source = "
        #define EARLY_FRAGMENT_TESTS 9
        #define POST_DEPTH_COVERAGE 4446

        float main() : SV_Target {
            vk::ext_execution_mode(EARLY_FRAGMENT_TESTS);
            vk::ext_execution_mode(POST_DEPTH_COVERAGE);
            return 0;
        }";
    Listing::of(source, "-T ps_6_0").assert_has(&[
        "%main EarlyFragmentTests",
        "%main PostDepthCoverage",
        "SPV_KHR_post_depth_coverage",
    ]);
}

#[test]
fn an_inline_instruction_can_return_a_resource() {
    let source = "
        #define OP_CONVERT_U_TO_ACCELERATION_STRUCTURE 4447

        [[vk::ext_instruction(OP_CONVERT_U_TO_ACCELERATION_STRUCTURE)]]
        RaytracingAccelerationStructure at(uint64_t address);
        uint64_t scene;

        bool main() : SV_Target {
            RayQuery<0> q;
            q.TraceRayInline(at(scene), 0, 1, (RayDesc)1);
            return q.Proceed();
        }";
    let listing = Listing::of(source, "-T ps_6_5");
    assert_eq!(
        listing.types_of("OpConvertUToAccelerationStructureKHR"),
        ["accelerationStructureNV"]
    );
    listing.assert_lacks(&["Heap"]);
}

#[test]
fn a_sampled_texture_is_one_combined_descriptor() {
    let source = "
        vk::SampledTexture2D<float4> picture : register(t3);

        float4 main(float2 at : A) : SV_Target {
            return picture.Sample(at) + picture.Load(int3(at, 0));
        }";
    let listing = Listing::of(source, "-T ps_6_0");
    assert_eq!(listing.bindings(["picture"]), [(0, 3)]);
    assert_eq!(listing.count("OpTypeSampledImage"), 1);

    // The load extracts the image, and nothing has to combine an image with a sampler.
    assert_eq!(listing.count("OpImage"), 1);
    assert_eq!(listing.count("OpSampledImage"), 0);
}

#[test]
fn an_atomic_reaches_through_a_buffer_pointer() {
    let source = "
        struct Tally { float3 pad; int least; };
        vk::BufferPointer<Tally> tally;

        int main() : SV_Target {
            int old;
            InterlockedMin(tally.Get().least, -1, old);
            return old;
        }";
    // `least` lies 12 bytes after the address.
    let listing = Listing::of(source, "-T ps_6_0");
    listing.assert_has(&[
        "%uint_12",
        "%_ptr_PhysicalStorageBuffer_int",
        "OpAtomicSMin",
    ]);
    listing.assert_lacks(&["Int64"]);
}
