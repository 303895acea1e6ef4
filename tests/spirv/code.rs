//! The instructions inside functions, and the capabilities and extensions that they need.

use super::{assert_refused, pixel_shader};
use crate::support::{self, Listing};

#[test]
fn components_of_vectors_move_in_one_instruction() {
    // The shader's body, and the one instruction that it needs.
    let cases = [
        ("return float4(a.zy, b.xw);", "OpVectorShuffle"),
        ("return float4(a.xy, 0, 1);", "OpVectorShuffle"),
        ("a.yz = b.xx; return a;", "OpVectorShuffle"),
        ("return float4(a.xyz, s);", "OpCompositeInsert"),
        ("return a * s;", "OpVectorTimesScalar"),
    ];
    for (body, opcode) in cases {
        let listing = Listing::of(&pixel_shader("", body), "-T ps_6_0");
        assert_eq!(listing.count(opcode), 1, "{body}\n{listing}");
        listing.assert_lacks(&["OpCompositeExtract", "OpCompositeConstruct"]);
    }
}

#[test]
fn only_precise_arithmetic_is_marked_against_contraction() {
    let plain = Listing::of(&pixel_shader("", "return a * b + b;"), "-T ps_6_0");
    assert_eq!(plain.count("NoContraction"), 0);

    // A precise expression, the number of marked instructions, and the number of `Fma`s.
    for (expression, marked, fused) in [("a * b + b", 2, 0), ("mad(a, b, b)", 1, 1)] {
        let body = format!("precise float4 r = {expression}; return r;");
        let listing = Listing::of(&pixel_shader("", &body), "-T ps_6_0");
        assert_eq!(listing.count("NoContraction"), marked, "{listing}");
        assert_eq!(listing.count("Fma"), fused, "{listing}");
    }
}

#[test]
fn precise_reaches_into_the_methods_that_write_a_variable() {
    let source = "
        struct S {
            float x;
            void set(float a, float b) { x = a * b + 1; }
        };

        float main(float a : A, float b : B) : SV_Target {
            precise S s;
            s.set(a, b);
            return s.x;
        }";
    assert_eq!(Listing::of(source, "-T ps_6_0").count("NoContraction"), 2);
}

#[test]
fn minimum_precision_is_relaxed_precision_and_needs_no_16_bit_type() {
    let source = pixel_shader("", "return (min16float4)a * (min16float4)b + s;");
    let listing = Listing::of(&source, "-T ps_6_0");
    assert_eq!(listing.count("RelaxedPrecision"), 1, "{listing}");
    listing.assert_lacks(&["Float16"]);
}

#[test]
fn an_input_is_evaluated_through_a_pointer_or_read_from_one_vertex() {
    let source = "
        float4 main(float4 a : A, nointerpolation float4 b : B, nointerpolation int i : I)
            : SV_Target {
            return EvaluateAttributeCentroid(a) + EvaluateAttributeAtSample(a.y, i)
                + b + GetAttributeAtVertex(b, 2);
        }";
    let listing = Listing::of(source, "-T ps_6_1");
    listing.assert_has(&["InterpolateAtCentroid %in_var_A", "InterpolateAtSample"]);

    // `b` becomes an array with an element for each vertex, and a plain read takes vertex 0.
    listing.assert_has(&[
        "%in_var_B PerVertexKHR",
        "%in_var_B %uint_0",
        "%in_var_B %uint_2",
    ]);
}

#[test]
fn raw_addresses_and_printf_declare_extensions_that_vulkan_1_3_does_not_need() {
    let source = r#"
        uint64_t at;

        [numthreads(1, 1, 1)]
        void main() {
            float3 v = vk::RawBufferLoad<float3>(at, 16);
            vk::RawBufferStore<uint64_t>(at + 16, vk::ReadClock(vk::SubgroupScope), 8);
            printf("v is %v3f", v);
        }"#;
    let extensions = [
        "SPV_KHR_physical_storage_buffer",
        "SPV_KHR_non_semantic_info",
    ];

    let listing = Listing::of(source, "-T cs_6_0");
    listing.assert_has(&extensions);
    listing.assert_has(&[
        "PhysicalStorageBuffer64",
        "Aligned 16",
        "Aligned 8",
        "OpReadClockKHR",
        "v is %v3f",
    ]);

    Listing::of(source, "-T cs_6_0 -fspv-target-env=vulkan1.3").assert_lacks(&extensions);
}

#[test]
fn wave_operations_need_vulkan_1_1() {
    let body = "
        return WaveActiveSum(a)
            + WaveMultiPrefixSum(s, WaveMatch(s))
            + QuadReadLaneAt(b, (uint)s);";
    let source = pixel_shader("", body);
    assert_refused(&source, "-T ps_6_5", "-fspv-target-env=vulkan1.1");
    Listing::of(&source, "-T ps_6_5 -fspv-target-env=vulkan1.1")
        .assert_has(&["GroupNonUniformArithmetic", "partitioned"]);
}

#[test]
fn derivatives_in_a_compute_shader_declare_how_threads_form_quads() {
    // The size of the group, and the execution mode.
    let cases = [
        ("8, 1, 1", "%main DerivativeGroupLinear"),
        ("4, 2, 1", "%main DerivativeGroupQuads"),
    ];
    for (group_size, mode) in cases {
        let source = format!(
            "RWBuffer<float> b;
            [numthreads({group_size})]
            void main(uint i : SV_GroupIndex) {{ b[i] = ddx(b[i]); }}"
        );
        Listing::of(&source, "-T cs_6_6").assert_has(&[mode]);
    }
}

#[test]
fn all_accesses_to_rasterizer_ordered_views_lie_in_one_interlock() {
    let body = "
        if (s > 0) list[0] += s;
        list[1] = s;
        return a;";
    let source = pixel_shader("RasterizerOrderedBuffer<float> list;", body);
    let listing = Listing::of(&source, "-T ps_6_0");
    assert_eq!(listing.count("OpBeginInvocationInterlockEXT"), 1);
    assert_eq!(listing.count("OpEndInvocationInterlockEXT"), 1);
    assert_eq!(listing.count("PixelInterlockOrderedEXT"), 1);
}

#[test]
fn residency_clamps_gather_offsets_and_sample_positions_ask_for_their_capabilities() {
    let declarations = "
        Texture2D t;
        Texture2DMS<float> many;
        SamplerState state;";
    let body = "
        uint status;
        float4 r = t.Sample(state, a.xy, int2(1, 0), s, status)
            + t.GatherBlue(state, a.xy, (int2)b.xy);
        return r * CheckAccessFullyMapped(status) + many.GetSamplePosition(s).xyxy;";
    Listing::of(&pixel_shader(declarations, body), "-T ps_6_0").assert_has(&[
        "SparseResidency",
        "MinLod",
        "ImageGatherExtended",
        "ImageQuery",
    ]);
}

#[test]
fn a_copy_too_large_for_a_module_is_refused() {
    let source = "
        struct S { bool flags[3000][3000]; };
        RWStructuredBuffer<S> list;
        [numthreads(1, 1, 1)] void main() { list[0] = list[1]; }";
    assert_refused(source, "-T cs_6_0", "values in a SPIR-V module");
}

#[test]
fn the_compilers_own_listing_prints_constants_of_every_width() {
    let source = "
        RWByteAddressBuffer b;

        [numthreads(1, 1, 1)]
        void main() {
            switch (b.Load<int64_t>(0)) {
            case 0x500000000ll:
                b.Store<half>(0, b.Load<half>(2) * 1.5h);
                break;
            default:
                b.Store<double>(8, b.Load<double>(0) + 2.25l);
            }
        }";
    let text = support::emit(source, "asm", "-T cs_6_2 -spirv -enable-16bit-types");
    assert!(text.contains("OpSwitch"), "{text}");
    assert!(text.contains(&0x5_0000_0000_u64.to_string()), "{text}");
    assert!(text.contains("2.25"), "{text}");
}

/// An instruction has at most 65,535 words, so a longer table becomes an array of shorter arrays.
#[test]
fn a_table_too_long_for_one_instruction_is_split_into_chunks() {
    const INDEX_BITS: u32 = 15;
    const CHUNK_LENGTH: u32 = 1 << INDEX_BITS;

    let values: Vec<String> = (0..70_000).map(|index| (index * 3).to_string()).collect();
    let values = values.join(",");
    let source = format!(
        "static const uint table[] = {{ {values} }};
        RWBuffer<uint> b;
        [numthreads(1, 1, 1)] void main() {{ b[0] = table[b[0]]; }}"
    );
    let listing = Listing::of(&source, "-T cs_6_0");

    let second_chunk = format!(
        "OpConstantComposite %_arr_uint_uint_{CHUNK_LENGTH} %uint_{} %uint_{}",
        CHUNK_LENGTH * 3,
        (CHUNK_LENGTH + 1) * 3
    );
    listing.assert_has(&[&second_chunk]);

    // A shift and a mask split the index into a chunk and an element.
    let shift = format!("%uint_{INDEX_BITS}\n");
    let mask = format!("%uint_{}\n", CHUNK_LENGTH - 1);
    listing.assert_has(&[&shift, &mask]);
}

#[test]
fn code_that_feeds_only_unread_components_is_dropped_but_its_bindings_stay() {
    let source = "
        Buffer<float4> tint;

        float main(float4 a : A, float3 b : B, uint n : N) : SV_Target {
            float4 color = a;
            for (uint i = 0; i < n; i++) {
                color.rgb += sin(b) * tint[i].rgb;
                color.a = cos(color.a);
                color *= 2;
            }
            return color.COMPONENT;
        }";

    let alpha = Listing::of(source, "-T ps_6_0 -D COMPONENT=a");
    assert_eq!(alpha.count("Sin"), 0, "{alpha}");
    assert_eq!(alpha.count("OpImageFetch"), 0, "{alpha}");
    assert_eq!(alpha.count("Cos"), 1, "{alpha}");
    assert_eq!(alpha.bindings(["tint"]), [(0, 0)]);
    assert_eq!(alpha.locations(["in_var_B"]), [1]);

    let red = Listing::of(source, "-T ps_6_0 -D COMPONENT=r");
    assert_eq!(red.count("Sin"), 1, "{red}");
    assert_eq!(red.count("OpImageFetch"), 1, "{red}");
    assert_eq!(red.count("Cos"), 0, "{red}");
}
