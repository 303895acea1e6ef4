//! Descriptor sets and bindings, and the variables that hold resources.
//!
//! Each expected pair is a descriptor set and a binding. `spirv-dis` turns the punctuation in a
//! name into `_`, so `$Globals` reads `_Globals` and `list[2]` reads `list_2_`.

use super::assert_refused;
use crate::support::Listing;

/// Returns a compute shader whose `body` may use the thread's index `i`.
fn compute_shader(declarations: &str, body: &str) -> String {
    format!(
        "{declarations}
        [numthreads(1, 1, 1)]
        void main(uint i : SV_GroupIndex) {{
            {body}
        }}"
    )
}

#[test]
fn attributes_bind_first_then_registers_and_the_rest_take_the_lowest_free_numbers() {
    let source = compute_shader(
        "Buffer<uint> first;
        Buffer<uint> unused;
        [[vk::binding(3)]] Buffer<uint> pinned : register(t9, space4);
        Buffer<uint> last;
        Buffer<uint> spaced : register(space2);
        RWBuffer<uint> result : register(u0);",
        "result[0] = first[0] + pinned[0] + last[0] + spaced[0];",
    );
    let listing = Listing::of(&source, "-T cs_6_6");
    assert_eq!(
        listing.bindings(["first", "pinned", "last", "spaced", "result"]),
        [(0, 1), (0, 3), (0, 4), (2, 0), (0, 0)]
    );

    // An unused resource takes a number, but is declared only on request.
    listing.assert_lacks(&["unused"]);
    let preserved = Listing::of(&source, "-T cs_6_6 -fspv-preserve-bindings");
    assert_eq!(preserved.bindings(["unused"]), [(0, 2)]);
}

#[test]
fn the_buffer_of_loose_globals_is_numbered_where_its_first_member_is_declared() {
    let source = compute_shader(
        "Buffer<uint> a;
        uint x;
        RWBuffer<uint> b;
        uint y;",
        "b[0] = a[0] + y;",
    );
    let names = ["a", "_Globals", "b"];

    let listing = Listing::of(&source, "-T cs_6_6");
    assert_eq!(listing.bindings(names), [(0, 0), (0, 1), (0, 2)]);

    let moved = Listing::of(&source, "-T cs_6_6 -fvk-bind-globals 7 3");
    assert_eq!(moved.bindings(names), [(0, 0), (3, 7), (0, 1)]);
}

#[test]
fn a_shift_moves_the_registers_of_its_class_and_space() {
    let source = compute_shader(
        "Buffer<uint> a : register(t1);
        Buffer<uint> b : register(t1, space1);
        Buffer<uint> c;
        RWBuffer<uint> d : register(u2, space1);",
        "d[0] = a[0] + b[0] + c[0];",
    );
    let flags = "-T cs_6_6 -fvk-t-shift 10 0 -fvk-u-shift 20 all";
    assert_eq!(
        Listing::of(&source, flags).bindings(["a", "b", "c", "d"]),
        [(0, 11), (1, 1), (0, 0), (1, 22)]
    );

    // A resource without a register is shifted only on request.
    let listing = Listing::of(&source, &format!("{flags} -fvk-auto-shift-bindings"));
    assert_eq!(listing.bindings(["c"]), [(0, 10)]);
}

#[test]
fn bind_register_must_place_every_resource() {
    let source = compute_shader(
        "Buffer<uint> a : register(t1);
        RWBuffer<uint> b : register(u0, space2);",
        "b[0] = a[0];",
    );
    // The flag takes a register, a space, a binding and a set.
    let only_a = "-T cs_6_6 -fvk-bind-register t1 0 5 6";
    assert_refused(&source, only_a, "cannot place");

    let listing = Listing::of(&source, &format!("{only_a} -fvk-bind-register u0 2 7 8"));
    assert_eq!(listing.bindings(["a", "b"]), [(6, 5), (8, 7)]);
}

#[test]
fn the_counter_of_an_append_buffer_follows_it_and_other_counters_come_last() {
    let source = compute_shader(
        "RWStructuredBuffer<uint> counted;
        AppendStructuredBuffer<uint> list;
        RWStructuredBuffer<uint> plain;
        [[vk::binding(0, 1), vk::counter_binding(9)]] RWStructuredBuffer<uint> pinned;",
        "list.Append(counted[counted.IncrementCounter()] + plain[0] + pinned.DecrementCounter());",
    );
    let listing = Listing::of(&source, "-T cs_6_6");
    assert_eq!(
        listing.bindings(["counted", "list", "counter_var_list", "plain"]),
        [(0, 0), (0, 1), (0, 2), (0, 3)]
    );
    assert_eq!(listing.bindings(["counter_var_counted"]), [(0, 4)]);
    assert_eq!(listing.bindings(["counter_var_pinned"]), [(1, 9)]);
    listing.assert_lacks(&["counter_var_plain"]);
}

#[test]
fn the_heaps_take_the_next_free_bindings_unless_flags_bind_them() {
    let source = compute_shader(
        "RWBuffer<float4> result;",
        "SamplerState s = SamplerDescriptorHeap[i];
        Texture2D t = ResourceDescriptorHeap[NonUniformResourceIndex(i)];
        result[0] = t.SampleLevel(s, 0, 0);",
    );
    let heaps = ["ResourceDescriptorHeap", "SamplerDescriptorHeap"];

    let listing = Listing::of(&source, "-T cs_6_6");
    assert_eq!(listing.bindings(heaps), [(0, 1), (0, 2)]);
    listing.assert_has(&[
        "RuntimeDescriptorArray",
        "SampledImageArrayNonUniformIndexing",
        "SPV_EXT_descriptor_indexing",
    ]);

    let flags = "-T cs_6_6 -fvk-bind-resource-heap 4 1 -fvk-bind-sampler-heap 0 0";
    let bound = Listing::of(&source, flags);
    assert_eq!(bound.bindings(heaps), [(1, 4), (0, 0)]);
    assert_eq!(bound.bindings(["result"]), [(0, 1)]);
}

#[test]
fn a_heap_is_numbered_even_if_only_a_counter_in_it_is_used() {
    let source = compute_shader(
        "",
        "RWStructuredBuffer<uint> list = ResourceDescriptorHeap[i];
        list.IncrementCounter();",
    );
    let listing = Listing::of(&source, "-T cs_6_6");
    assert_eq!(
        listing.bindings(["counter_var_ResourceDescriptorHeap"]),
        [(0, 1)]
    );
}

#[test]
fn a_struct_of_resources_makes_every_array_take_a_number_for_each_element() {
    let source = compute_shader(
        "Buffer<uint> list[3];
        struct S { Buffer<uint> pair[2]; RWBuffer<uint> result; };
        S all[2];",
        "all[1].result[0] = list[i][0] + all[0].pair[i][0];",
    );
    assert_eq!(
        Listing::of(&source, "-T cs_6_6").bindings(["list", "all_0__pair", "all_1__result"]),
        [(0, 0), (0, 3), (0, 8)]
    );
}

#[test]
fn a_flattened_array_takes_a_binding_for_each_element_and_needs_a_constant_index() {
    let declarations = "
        Buffer<uint> list[3];
        RWBuffer<uint> result;";
    let flatten = "-T cs_6_6 -fspv-flatten-resource-arrays";

    let constant_index = compute_shader(declarations, "result[0] = list[2][0];");
    assert_eq!(
        Listing::of(&constant_index, "-T cs_6_6").bindings(["list", "result"]),
        [(0, 0), (0, 1)]
    );
    assert_eq!(
        Listing::of(&constant_index, flatten).bindings(["list_2_", "result"]),
        [(0, 2), (0, 3)]
    );

    let run_time_index = compute_shader(declarations, "result[0] = list[i][0];");
    assert_refused(&run_time_index, flatten, "needs a constant index");
}

#[test]
fn an_array_of_arrays_of_writable_structured_buffers_is_one_binding_and_so_are_its_counters() {
    let source = compute_shader(
        "RWStructuredBuffer<uint> grid[2][3];",
        "grid[1][2][0] = grid[1][1].IncrementCounter();",
    );
    let listing = Listing::of(&source, "-T cs_6_6");
    assert_eq!(
        listing.bindings(["grid", "counter_var_grid"]),
        [(0, 0), (0, 1)]
    );

    // `[1][2]` is element 5 and `[1][1]` is element 4, in arrays of 6.
    listing.assert_has(&[
        "%grid %uint_5",
        "%counter_var_grid %uint_4",
        "%type_ACSBuffer_counter %uint_6",
    ]);

    let flattened = Listing::of(&source, "-T cs_6_6 -fspv-flatten-resource-arrays");
    assert_eq!(flattened.bindings(["grid_5_"]), [(0, 5)]);
}

#[test]
fn an_entry_point_uses_one_push_constant_block_at_most() {
    let source = compute_shader(
        "struct S { uint x; };
        [[vk::push_constant]] S a;
        [[vk::push_constant]] S b;
        RWBuffer<uint> result;",
        "result[0] = a.x + b.x;",
    );
    assert_refused(&source, "-T cs_6_6", "more than one push constant");
}

#[test]
fn a_combined_image_sampler_is_one_variable() {
    let source = "
        [[vk::combinedImageSampler]] Texture2D t : register(t2);
        [[vk::combinedImageSampler]] SamplerState s : register(s2);
        float4 main(float2 uv : UV) : SV_Target { return t.Sample(s, uv) + t.Load(0); }";
    let listing = Listing::of(source, "-T ps_6_0");
    assert_eq!(listing.bindings(["t"]), [(0, 2)]);
    listing.assert_lacks(&["OpTypeSampler", "OpSampledImage"]);
}

#[test]
fn a_subpass_input_names_its_attachment() {
    let source = "
        [[vk::input_attachment_index(3)]] SubpassInputMS<int2> previous;
        int2 main() : SV_Target { return previous.SubpassLoad(1); }";
    // The numbers of an `OpTypeImage` are its Depth, Arrayed, MS and Sampled operands.
    Listing::of(source, "-T ps_6_0").assert_has(&[
        "%previous InputAttachmentIndex 3",
        "%int SubpassData 2 0 1 2 Unknown",
    ]);
}

#[test]
fn a_storage_image_has_the_format_of_its_element_or_of_its_attribute() {
    let source = compute_shader(
        r#"RWTexture2D<uint2> a;
        RWTexture1D<float3> b;
        [[vk::image_format("rgba8")]] RWTexture3D<float4> c;"#,
        "a[(uint2)0] = 0;
        b[0] = 0;
        c[(uint3)0] = 0;",
    );
    // An `OpTypeImage` ends with its format. No format has three floats of 32 bits.
    Listing::of(&source, "-T cs_6_6").assert_has(&[
        "2D 2 0 0 2 Rg32ui",
        "1D 2 0 0 2 Unknown",
        "3D 2 0 0 2 Rgba8",
        "StorageImageWriteWithoutFormat",
    ]);
    Listing::of(&source, "-T cs_6_6 -fspv-use-unknown-image-format")
        .assert_has(&["2D 2 0 0 2 Unknown", "Rgba8"]);

    let mismatched = source.replace("rgba8", "r32i");
    assert_refused(&mismatched, "-T cs_6_6", "holds `int`, not `float`");
}

#[test]
fn reflection_decorations_name_semantics_types_and_counters() {
    let source = "
        AppendStructuredBuffer<float> list;
        void main(float x : VALUE2) { list.Append(x); }";
    for environment in ["", "-fspv-target-env=vulkan1.3"] {
        Listing::of(source, &format!("-T ps_6_0 -fspv-reflect {environment}")).assert_has(&[
            r#"UserSemantic "VALUE2""#,
            r#""appendstructuredbuffer:<float>""#,
            "CounterBuffer %counter_var_list",
        ]);
    }
}
