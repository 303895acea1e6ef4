//! Sets and bindings, and the variables that hold resources.

use super::assert_refused;
use crate::support::Listing;

const CS: &str = "-T cs_6_6";

fn compute(declarations: &str, body: &str) -> String {
    format!("{declarations}\n[numthreads(1, 1, 1)] void main(uint i : SV_GroupIndex) {{ {body} }}")
}

#[test]
fn attributes_then_registers_then_the_lowest_free_numbers() {
    let source = compute(
        "Buffer<uint> first; Buffer<uint> unused; [[vk::binding(3)]] Buffer<uint> pinned : register(t9, space4);
         Buffer<uint> last; Buffer<uint> spaced : register(space2); RWBuffer<uint> result : register(u0);",
        "result[0] = first[0] + pinned[0] + last[0] + spaced[0];",
    );
    let listing = Listing::of(&source, CS);
    assert_eq!(
        listing.bindings(["first", "pinned", "last", "spaced", "result"]),
        [(0, 1), (0, 3), (0, 4), (2, 0), (0, 0)]
    );
    listing.assert_lacks(&["unused"]);
    assert_eq!(
        Listing::of(&source, &format!("{CS} -fspv-preserve-bindings")).bindings(["unused"]),
        [(0, 2)]
    );
}

#[test]
fn globals_stand_where_their_first_member_is_declared() {
    let source = compute(
        "Buffer<uint> a; uint x; RWBuffer<uint> b; uint y;",
        "b[0] = a[0] + y;",
    );
    assert_eq!(
        Listing::of(&source, CS).bindings(["a", "_Globals", "b"]),
        [(0, 0), (0, 1), (0, 2)]
    );
    let moved = Listing::of(&source, &format!("{CS} -fvk-bind-globals 7 3"));
    assert_eq!(
        moved.bindings(["a", "_Globals", "b"]),
        [(0, 0), (3, 7), (0, 1)]
    );
}

#[test]
fn a_shift_moves_the_registers_of_its_class_and_space() {
    let source = compute(
        "Buffer<uint> a : register(t1); Buffer<uint> b : register(t1, space1); Buffer<uint> c;
         RWBuffer<uint> d : register(u2, space1);",
        "d[0] = a[0] + b[0] + c[0];",
    );
    let flags = format!("{CS} -fvk-t-shift 10 0 -fvk-u-shift 20 all");
    assert_eq!(
        Listing::of(&source, &flags).bindings(["a", "b", "c", "d"]),
        [(0, 11), (1, 1), (0, 0), (1, 22)]
    );
    assert_eq!(
        Listing::of(&source, &format!("{flags} -fvk-auto-shift-bindings")).bindings(["c"]),
        [(0, 10)]
    );
}

#[test]
fn bind_register_must_place_every_resource() {
    let source = compute(
        "Buffer<uint> a : register(t1); RWBuffer<uint> b : register(u0, space2);",
        "b[0] = a[0];",
    );
    let some = format!("{CS} -fvk-bind-register t1 0 5 6");
    assert_eq!(
        Listing::of(&source, &format!("{some} -fvk-bind-register u0 2 7 8")).bindings(["a", "b"]),
        [(6, 5), (8, 7)]
    );
    assert_refused(&source, &some, "cannot place");
}

#[test]
fn an_append_counter_follows_its_buffer_and_a_stepped_one_comes_last() {
    let source = compute(
        "RWStructuredBuffer<uint> stepped; AppendStructuredBuffer<uint> list; RWStructuredBuffer<uint> plain;
         [[vk::binding(0, 1), vk::counter_binding(9)]] RWStructuredBuffer<uint> pinned;",
        "list.Append(stepped[stepped.IncrementCounter()] + plain[0] + pinned.DecrementCounter());",
    );
    let listing = Listing::of(&source, CS);
    let names = [
        "stepped",
        "list",
        "counter_var_list",
        "plain",
        "counter_var_stepped",
        "counter_var_pinned",
    ];
    assert_eq!(
        listing.bindings(names),
        [(0, 0), (0, 1), (0, 2), (0, 3), (0, 4), (1, 9)]
    );
    listing.assert_lacks(&["counter_var_plain"]);
}

#[test]
fn the_heaps_take_the_next_free_bindings_unless_they_are_bound() {
    let source = compute(
        "RWBuffer<float4> result;",
        "SamplerState s = SamplerDescriptorHeap[i]; Texture2D t = ResourceDescriptorHeap[NonUniformResourceIndex(i)];
         result[0] = t.SampleLevel(s, 0, 0);",
    );
    let heaps = ["ResourceDescriptorHeap", "SamplerDescriptorHeap"];
    let listing = Listing::of(&source, CS);
    assert_eq!(listing.bindings(heaps), [(0, 1), (0, 2)]);
    listing.assert_has(&[
        "RuntimeDescriptorArray",
        "SampledImageArrayNonUniformIndexing",
        "SPV_EXT_descriptor_indexing",
    ]);
    let flags = format!("{CS} -fvk-bind-resource-heap 4 1 -fvk-bind-sampler-heap 0 0");
    assert_eq!(
        Listing::of(&source, &flags).bindings([heaps[0], heaps[1], "result"]),
        [(1, 4), (0, 0), (0, 1)]
    );
}

#[test]
fn a_heap_is_numbered_even_if_only_a_counter_in_it_is_used() {
    let source = compute(
        "",
        "RWStructuredBuffer<uint> list = ResourceDescriptorHeap[i]; list.IncrementCounter();",
    );
    assert_eq!(
        Listing::of(&source, CS).bindings(["counter_var_ResourceDescriptorHeap"]),
        [(0, 1)]
    );
}

#[test]
fn a_struct_of_resources_makes_every_array_count_its_elements() {
    let source = compute(
        "Buffer<uint> list[3]; struct S { Buffer<uint> pair[2]; RWBuffer<uint> result; }; S all[2];",
        "all[1].result[0] = list[i][0] + all[0].pair[i][0];",
    );
    assert_eq!(
        Listing::of(&source, CS).bindings(["list", "all_0__pair", "all_1__result"]),
        [(0, 0), (0, 3), (0, 8)]
    );
}

#[test]
fn a_flattened_array_takes_a_binding_for_each_element() {
    let declarations = "Buffer<uint> list[3]; RWBuffer<uint> result;";
    let (source, flags) = (
        compute(declarations, "result[0] = list[2][0];"),
        format!("{CS} -fspv-flatten-resource-arrays"),
    );
    assert_eq!(
        Listing::of(&source, CS).bindings(["list", "result"]),
        [(0, 0), (0, 1)]
    );
    assert_eq!(
        Listing::of(&source, &flags).bindings(["list_2_", "result"]),
        [(0, 2), (0, 3)]
    );
    assert_refused(
        &compute(declarations, "result[0] = list[i][0];"),
        &flags,
        "needs a constant index",
    );
}

#[test]
fn an_array_of_arrays_of_writable_structured_buffers_is_one_binding_and_so_are_its_counters() {
    let source = compute(
        "RWStructuredBuffer<uint> grid[2][3];",
        "grid[1][2][0] = grid[1][1].IncrementCounter();",
    );
    let listing = Listing::of(&source, CS);
    assert_eq!(
        listing.bindings(["grid", "counter_var_grid"]),
        [(0, 0), (0, 1)]
    );
    listing.assert_has(&[
        "%grid %uint_5",
        "%counter_var_grid %uint_4",
        "%type_ACSBuffer_counter %uint_6",
    ]);
    assert_eq!(
        Listing::of(&source, &format!("{CS} -fspv-flatten-resource-arrays")).bindings(["grid_5_"]),
        [(0, 5)]
    );
}

#[test]
fn an_entry_point_uses_one_push_constant_block_at_most() {
    let declarations = "struct S { uint x; }; [[vk::push_constant]] S a; [[vk::push_constant]] S b; RWBuffer<uint> result;";
    assert_refused(
        &compute(declarations, "result[0] = a.x + b.x;"),
        CS,
        "more than one push constant",
    );
}

#[test]
fn a_combined_sampler_is_one_variable() {
    let source = "[[vk::combinedImageSampler]] Texture2D t : register(t2); [[vk::combinedImageSampler]] SamplerState s : register(s2);
        float4 main(float2 uv : UV) : SV_Target { return t.Sample(s, uv) + t.Load(0); }";
    let listing = Listing::of(source, "-T ps_6_0");
    assert_eq!(listing.bindings(["t"]), [(0, 2)]);
    listing.assert_lacks(&["OpTypeSampler", "OpSampledImage"]);
}

#[test]
fn a_subpass_input_names_its_attachment() {
    let source = "[[vk::input_attachment_index(3)]] SubpassInputMS<int2> previous;
        int2 main() : SV_Target { return previous.SubpassLoad(1); }";
    Listing::of(source, "-T ps_6_0").assert_has(&[
        "%previous InputAttachmentIndex 3",
        "%int SubpassData 2 0 1 2 Unknown",
    ]);
}

#[test]
fn a_storage_image_has_the_format_of_its_element_or_of_its_attribute() {
    let source = compute(
        r#"RWTexture2D<uint2> a; RWTexture1D<float3> b; [[vk::image_format("rgba8")]] RWTexture3D<float4> c;"#,
        "a[(uint2)0] = 0; b[0] = 0; c[(uint3)0] = 0;",
    );
    let formats = [
        "2D 2 0 0 2 Rg32ui",
        "1D 2 0 0 2 Unknown",
        "3D 2 0 0 2 Rgba8",
        "StorageImageWriteWithoutFormat",
    ];
    Listing::of(&source, CS).assert_has(&formats);
    Listing::of(&source, &format!("{CS} -fspv-use-unknown-image-format"))
        .assert_has(&["2D 2 0 0 2 Unknown", "Rgba8"]);
    assert_refused(
        &source.replace("rgba8", "r32i"),
        CS,
        "holds `int`, not `float`",
    );
}

#[test]
fn reflection_names_semantics_types_and_counters() {
    let source =
        "AppendStructuredBuffer<float> list; void main(float x : VALUE2) { list.Append(x); }";
    let decorations = [
        r#"UserSemantic "VALUE2""#,
        r#""appendstructuredbuffer:<float>""#,
        "CounterBuffer %counter_var_list",
    ];
    Listing::of(source, "-T ps_6_0 -fspv-reflect").assert_has(&decorations);
    Listing::of(source, "-T ps_6_0 -fspv-reflect -fspv-target-env=vulkan1.3")
        .assert_has(&decorations);
}
