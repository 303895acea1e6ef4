//! `-fspv-use-descriptor-heap`, under which the heaps are those of `SPV_EXT_descriptor_heap`.

use super::{assert_refused, pixel_shader};
use crate::support::Listing;

const FLAGS: &str = "-T ps_6_6 -fspv-use-descriptor-heap";
const FLAGS_FOR_BUFFERS: &str = "-T ps_6_6 -fspv-use-descriptor-heap -fspv-target-env=vulkan1.3";

fn sampling_shader() -> String {
    let body = "
        Texture2D picture = ResourceDescriptorHeap[NonUniformResourceIndex(uint(s))];
        SamplerState filter = SamplerDescriptorHeap[2];
        return picture.Sample(filter, a.xy) * tint;";
    pixel_shader("float4 tint;", body)
}

#[test]
fn the_heaps_are_built_in_variables_without_a_binding() {
    let listing = Listing::of(&sampling_shader(), FLAGS);
    listing.assert_has(&[
        "%ResourceDescriptorHeap BuiltIn ResourceHeapEXT",
        "%SamplerDescriptorHeap BuiltIn SamplerHeapEXT",
        r#"OpExtension "SPV_EXT_descriptor_heap""#,
        "NonUniform",
    ]);
    listing.assert_lacks(&["Heap Binding", "RuntimeDescriptorArray"]);
    assert_eq!(listing.bindings(["_Globals"]), [(0, 0)]);
}

#[test]
fn the_last_flag_chooses_the_kind_of_heap() {
    let listing = Listing::of(
        &sampling_shader(),
        &format!("{FLAGS} -fspv-use-emulated-heap"),
    );
    assert_eq!(listing.bindings(["ResourceDescriptorHeap"]), [(0, 1)]);
}

#[test]
fn buffers_and_images_are_a_whole_number_of_one_stride_apart() {
    let body = "
        ConstantBuffer<Tint> tint = ResourceDescriptorHeap[0];
        globallycoherent RWByteAddressBuffer bytes = ResourceDescriptorHeap[1];
        RWTexture2D<uint> counts = ResourceDescriptorHeap[2];
        InterlockedAdd(counts[uint2(a.xy)], 1);
        bytes.Store(0, 1);
        return tint.color;";
    let source = pixel_shader("struct Tint { float4 color; };", body);
    let listing = Listing::of(&source, FLAGS_FOR_BUFFERS);
    listing.assert_has(&[
        "OpTypeBufferEXT Uniform",
        "OpTypeBufferEXT StorageBuffer",
        "OpUntypedImageTexelPointerEXT",
        " Coherent",
        " Aliased",
    ]);

    let strides: Vec<&str> = listing
        .after("OpDecorateId ")
        .filter_map(|operands| operands.rsplit(' ').next())
        .collect();
    assert_eq!(strides, [strides[0]; 3]);
}

#[test]
fn a_storage_buffer_needs_a_newer_environment_and_has_no_counter() {
    let buffer = "RWStructuredBuffer<float4> list = ResourceDescriptorHeap[0];";
    let reads = pixel_shader("", &format!("{buffer} return list[0];"));
    assert_refused(&reads, FLAGS, "needs SPIR-V 1.4");

    let counts = pixel_shader("", &format!("{buffer} return list.IncrementCounter();"));
    assert_refused(&counts, FLAGS_FOR_BUFFERS, "a buffer's counter");
}

#[test]
fn each_kind_of_resource_comes_from_a_heap() {
    let source = include_str!("descriptor_heaps.hlsl");
    let flags = "-T cs_6_6 -fspv-use-descriptor-heap -fspv-target-env=vulkan1.3";
    Listing::of(source, flags).assert_lacks(&["DescriptorSet"]);
}

#[test]
fn a_list_of_extensions_must_allow_the_heaps() {
    let flags = format!("{FLAGS} -fspv-extension=KHR");
    assert_refused(&sampling_shader(), &flags, "SPV_EXT_descriptor_heap");
}
