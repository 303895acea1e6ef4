//! The instructions inside functions, and the capabilities that they call for.

use super::assert_refused;
use crate::support::Listing;

/// A pixel shader of two vectors and a scalar.
fn pixel(body: &str) -> String {
    format!("float4 main(float4 a : A, float4 b : B, float s : S) : SV_Target {{ {body} }}")
}

#[test]
fn lanes_of_vectors_move_in_one_instruction() {
    for (body, opcode) in [
        ("return float4(a.zy, b.xw);", "OpVectorShuffle"),
        ("return float4(a.xy, 0, 1);", "OpVectorShuffle"),
        ("a.yz = b.xx; return a;", "OpVectorShuffle"),
        ("return float4(a.xyz, s);", "OpCompositeInsert"),
        ("return a * s;", "OpVectorTimesScalar"),
    ] {
        let listing = Listing::of(&pixel(body), "-T ps_6_0");
        let counts = [opcode, "OpCompositeExtract", "OpCompositeConstruct"]
            .map(|opcode| listing.count(opcode));
        assert_eq!(counts, [1, 0, 0], "{body}\n{listing}");
    }
}

#[test]
fn precise_arithmetic_is_not_contracted() {
    assert_eq!(
        Listing::of(&pixel("return a * b + b;"), "-T ps_6_0").count("NoContraction"),
        0
    );
    let listing = Listing::of(
        &pixel("precise float4 r = a * b + b; return r;"),
        "-T ps_6_0",
    );
    assert_eq!(
        (listing.count("NoContraction"), listing.count("Fma")),
        (2, 0),
        "{listing}"
    );
    let listing = Listing::of(
        &pixel("precise float4 r = mad(a, b, b); return r;"),
        "-T ps_6_0",
    );
    assert_eq!(
        (listing.count("NoContraction"), listing.count("Fma")),
        (1, 1),
        "{listing}"
    );
}

#[test]
fn precise_reaches_into_the_methods_that_write_a_variable() {
    let source = "struct S { float x; void set(float a, float b) { x = a * b + 1; } };
        float main(float a : A, float b : B) : SV_Target { precise S s; s.set(a, b); return s.x; }";
    assert_eq!(Listing::of(source, "-T ps_6_0").count("NoContraction"), 2);
}

#[test]
fn min_precision_is_relaxed_and_needs_no_narrow_type() {
    let listing = Listing::of(
        &pixel("return (min16float4)a * (min16float4)b + s;"),
        "-T ps_6_0",
    );
    assert_eq!(listing.count("RelaxedPrecision"), 1, "{listing}");
    listing.assert_lacks(&["Float16"]);
}

#[test]
fn discard_demotes_where_it_can_and_kills_elsewhere() {
    let source =
        pixel("for (int i = 0; i < s; i++) { if (a[i] < 0) continue; clip(b[i]); } return a;");
    let ops = |flags: &str| {
        let listing = Listing::of(&source, &format!("-T ps_6_0 {flags}"));
        (
            listing.count("OpKill"),
            listing.count("OpDemoteToHelperInvocation"),
        )
    };
    assert_eq!(ops(""), (1, 0));
    assert_eq!(ops("-fspv-target-env=vulkan1.3"), (0, 1));
    assert_eq!(
        ops("-fspv-extension=SPV_EXT_demote_to_helper_invocation"),
        (0, 1)
    );
}

#[test]
fn continue_branches_to_the_continue_target_without_a_flag() {
    let source = pixel(
        "[loop] for (int i = 0; i < s; i++) { if (a[i] < 0) continue; if (a[i] > 9) break; b += a; } return b;",
    );
    let listing = Listing::of(&source, "-T ps_6_0");
    assert_eq!(
        (listing.count("OpSwitch"), listing.count("DontUnroll")),
        (0, 1),
        "{listing}"
    );
    assert!(!listing.types_of("OpPhi").contains(&"bool"), "{listing}");
}

/// A loop round so many `else if`s.
fn chain(length: u32) -> String {
    let link =
        |n| format!("if (x == {n}) {{ if (Out[0] == 9) continue; x = Out[4] + {n}; }} else ");
    let links: String = (0..length).map(link).collect();
    let body = format!(
        "for (uint i = 0; i < Out[4] - 1; i++) {{ uint x = Out[i]; {links} x = 7; Out[i] = x; }}"
    );
    format!(
        "RWStructuredBuffer<uint> Out : register(u0); [numthreads(1, 1, 1)] void main() {{ {body} }}"
    )
}

#[test]
fn a_chain_of_branches_deeper_than_spirv_may_nest_is_written_flat() {
    assert_eq!(Listing::of(&chain(1100), "-T cs_6_0").count("OpSwitch"), 1);
    // lavapipe miscounts beyond 80 levels, however they are written.
    assert_eq!(Listing::of(&chain(60), "-T cs_6_0").count("OpSwitch"), 1);
    crate::support::execute(&format!(
        "//@ u0 = 0 31 59 2000 5 => 5 36 64 7 5\n{}",
        chain(60)
    ));
}

#[test]
fn an_input_is_evaluated_through_a_pointer_or_read_from_one_vertex() {
    let source = "float4 main(float4 a : A, nointerpolation float4 b : B, nointerpolation int i : I) : SV_Target {
        return EvaluateAttributeCentroid(a) + EvaluateAttributeAtSample(a.y, i) + b + GetAttributeAtVertex(b, 2); }";
    let listing = Listing::of(source, "-T ps_6_1");
    listing.assert_has(&[
        "InterpolateAtCentroid %in_var_A",
        "InterpolateAtSample",
        "%in_var_B PerVertexKHR",
    ]);
    listing.assert_has(&["%in_var_B %uint_0", "%in_var_B %uint_2"]);
}

#[test]
fn raw_addresses_clocks_and_printing_bring_their_extensions() {
    let source = r#"uint64_t at; [numthreads(1, 1, 1)] void main() { float3 v = vk::RawBufferLoad<float3>(at, 16);
        vk::RawBufferStore<uint64_t>(at + 16, vk::ReadClock(vk::SubgroupScope), 8); printf("v is %v3f", v); }"#;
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
    let source = pixel(
        "return WaveActiveSum(a) + WaveMultiPrefixSum(s, WaveMatch(s)) + QuadReadLaneAt(b, (uint)s);",
    );
    assert_refused(&source, "-T ps_6_5", "-fspv-target-env=vulkan1.1");
    Listing::of(&source, "-T ps_6_5 -fspv-target-env=vulkan1.1")
        .assert_has(&["GroupNonUniformArithmetic", "partitioned"]);
}

#[test]
fn derivatives_in_a_compute_shader_declare_how_threads_form_quads() {
    let shader = |threads| {
        format!(
            "RWBuffer<float> b; [numthreads({threads})] void main(uint i : SV_GroupIndex) {{ b[i] = ddx(b[i]); }}"
        )
    };
    Listing::of(&shader("8, 1, 1"), "-T cs_6_6").assert_has(&["%main DerivativeGroupLinear"]);
    Listing::of(&shader("4, 2, 1"), "-T cs_6_6").assert_has(&["%main DerivativeGroupQuads"]);
}

#[test]
fn ordered_views_are_inside_one_interlock() {
    let source = format!(
        "RasterizerOrderedBuffer<float> list; {}",
        pixel("if (s > 0) list[0] += s; list[1] = s; return a;")
    );
    let listing = Listing::of(&source, "-T ps_6_0");
    let counts = [
        "OpBeginInvocationInterlockEXT",
        "OpEndInvocationInterlockEXT",
        "PixelInterlockOrderedEXT",
    ];
    assert_eq!(counts.map(|word| listing.count(word)), [1; 3], "{listing}");
}

#[test]
fn residency_clamps_and_sample_positions_ask_for_their_capabilities() {
    let body =
        "uint status; float4 r = t.Sample(state, a.xy, int2(1, 0), s, status) + t.GatherBlue(state, a.xy, (int2)b.xy);
        return r * CheckAccessFullyMapped(status) + many.GetSamplePosition(s).xyxy;";
    let source = format!(
        "Texture2D t; Texture2DMS<float> many; SamplerState state; {}",
        pixel(body)
    );
    let capabilities = [
        "SparseResidency",
        "MinLod",
        "ImageGatherExtended",
        "ImageQuery",
    ];
    Listing::of(&source, "-T ps_6_0").assert_has(&capabilities);
}

#[test]
fn a_copy_too_large_for_a_module_is_refused() {
    let source = "struct S { bool flags[3000][3000]; }; RWStructuredBuffer<S> list; [numthreads(1, 1, 1)] void main() { list[0] = list[1]; }";
    assert_refused(source, "-T cs_6_0", "values in a SPIR-V module");
}

#[test]
fn the_assembly_shows_constants_of_every_width() {
    let source = "RWByteAddressBuffer b; [numthreads(1, 1, 1)] void main() { switch (b.Load<int64_t>(0)) {
        case 0x500000000ll: b.Store<half>(0, b.Load<half>(2) * 1.5h); break; default: b.Store<double>(8, b.Load<double>(0) + 2.25l); } }";
    let text = crate::support::emit(source, "asm", "-T cs_6_2 -spirv -enable-16bit-types");
    assert!(
        ["OpSwitch", "21474836480", "2.25"]
            .iter()
            .all(|word| text.contains(word)),
        "{text}"
    );
}

#[test]
fn a_table_too_long_for_one_instruction_is_split_into_runs() {
    let values: Vec<String> = (0..70_000).map(|index| (index * 3).to_string()).collect();
    let source = format!(
        "static const uint table[] = {{ {} }}; RWBuffer<uint> b; [numthreads(1, 1, 1)] void main() {{ b[0] = table[b[0]]; }}",
        values.join(",")
    );
    let listing = Listing::of(&source, "-T cs_6_0");
    let second_run = "OpConstantComposite %_arr_uint_uint_32768 %uint_98304 %uint_98307";
    listing.assert_has(&[second_run, "%uint_15\n", "%uint_32767\n"]);
}

#[test]
fn a_long_loop_that_is_not_a_plain_count_keeps_its_unroll_hint_for_the_driver() {
    let hints = |header: &str, skip: &str| {
        let body = format!(
            "[unroll] for ({header}) {{ {skip} a = sin(a * b + i) * cos(a - s); }} return a;"
        );
        let listing = Listing::of(&pixel(&body), "-T ps_6_0");
        (listing.count("OpLoopMerge"), listing.count("Unroll"))
    };
    assert_eq!(hints("int i = 0; i < 30; i++", ""), (0, 0));
    assert_eq!(
        hints("int i = 0; i < 30; i++", "if (a.x > 0) continue;"),
        (1, 1)
    );
    assert_eq!(hints("uint i = 1 << 30; i > 0; i /= 2", ""), (1, 1));
    assert_eq!(hints("uint i = 2; i > 0; i /= 2", ""), (0, 0));
}

#[test]
fn a_loop_over_an_array_of_resources_always_unrolls() {
    let source = "Buffer<float4> parts[32]; float4 main(float4 a : A) : SV_Target {
        [unroll] for (int i = 0; i < 32; i++) { if (a.x > 0) continue; a = sin(a * parts[i][0]); } return a; }";
    assert_eq!(
        Listing::of(source, "-T ps_6_0 -fspv-flatten-resource-arrays").count("OpImageFetch"),
        32
    );
}

#[test]
fn what_feeds_only_unread_lanes_is_dropped_but_its_bindings_stay() {
    let source = "Buffer<float4> tint; float main(float4 a : A, float3 b : B, uint n : N) : SV_Target {
        float4 color = a;
        for (uint i = 0; i < n; i++) { color.rgb += sin(b) * tint[i].rgb; color.a = cos(color.a); color *= 2; }
        return color.LANE; }";
    let alpha = Listing::of(source, "-T ps_6_0 -D LANE=a");
    assert_eq!(
        ["Sin", "OpImageFetch", "Cos"].map(|op| alpha.count(op)),
        [0, 0, 1],
        "{alpha}"
    );
    assert_eq!(
        (alpha.bindings(["tint"]), alpha.locations(["in_var_B"])),
        ([(0, 0)], [1])
    );
    let red = Listing::of(source, "-T ps_6_0 -D LANE=r");
    assert_eq!(
        ["Sin", "OpImageFetch", "Cos"].map(|op| red.count(op)),
        [1, 1, 0],
        "{red}"
    );
}
