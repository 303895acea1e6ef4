//! Code that must stay, marks that must not be lost, and device features that must not be needed.

use libtest_mimic::Trial;

use super::Row;

/// Lists the tests of this file, with the programs that each one needs.
pub fn tests() -> Vec<Trial> {
    vec![
        trial!(code_keeps_what_its_author_relies_on),
        trial!(a_wait_on_coherent_memory_stays),
        trial!(no_lane_is_a_helper_outside_a_pixel_shader),
        trial!(code_is_kept_so_by_dxc, needs = ["dxc"]),
    ]
}

const ROWS: &[Row] = &[
    // A buffer that only a branch reads may not be bound.
    (
        "-T ps_6_0 -spirv",
        "cbuffer Draw { bool lit; } cbuffer Light { float4 colour; } float4 main() : SV_Target { return lit ? colour : 1; }",
        &["OpBranchConditional"],
    ),
    (
        "-T ps_6_6",
        "struct Light { float4 colour; }; int which;
        float4 main() : SV_Target {
            ConstantBuffer<Light> light = ResourceDescriptorHeap[which];
            float4 colour = 1;
            if (which >= 0) colour = light.colour;
            return colour;
        }",
        &["br i1"],
    ),
    (
        "-T ps_6_0 -spirv -fspv-target-env=vulkan1.2",
        "Buffer<float> pages[]; StructuredBuffer<uint> table;
        float main(uint id : ID) : SV_Target { return pages[table[NonUniformResourceIndex(id)]][0]; }",
        &[" NonUniform\n"],
    ),
    (
        "-T vs_6_0",
        "struct Vertex { precise float4 at : SV_Position; };
        Vertex main(float4 a : A) { Vertex made = { a * a + a }; return made; }",
        &["fmul float", "!fmul fast"],
    ),
    // An index past the end of groupshared memory reads zero, unless the address is `inbounds`.
    (
        "-T cs_6_0",
        "groupshared uint tile[8]; RWBuffer<uint> result;
        [numthreads(8, 1, 1)] void main(uint i : SV_GroupIndex) { tile[i] = i; GroupMemoryBarrierWithGroupSync(); result[i] = tile[i + 1]; }",
        &["getelementptr [8 x i32]", "!getelementptr inbounds [8 x i32]"],
    ),
    (
        "-T ps_6_0 -spirv -fspv-target-env=vulkan1.2",
        "struct Data { float4 colour; }; struct Push { vk::BufferPointer<Data> data; }; [[vk::push_constant]] Push push;
        float4 main() : SV_Target { return push.data.Get().colour; }",
        &["PhysicalStorageBufferAddresses", "!Capability Int64"],
    ),
    (
        "-T ps_6_2 -spirv -enable-16bit-types",
        "ByteAddressBuffer bytes; float main(uint at : AT) : SV_Target { return bytes.Load<half>(at); }",
        &["!16BitAccess"],
    ),
    (
        "-T ps_6_0 -spirv",
        "float4 main(float2 uv : UV) : SV_Target { if (uv.x > 1) discard; return ddx(uv.y); }",
        &["OpKill", "!OpExtension"],
    ),
    ("-T ps_6_0", "float main(snorm float a : A) : SV_Target { return a; }", &["\"A\", i8 13, i8 0, "]),
    // DXC takes all of these.
    ("-T ps_6_0", "namespace fog { cbuffer Fog { float density; } } float main() : SV_Target { return density; }", &[]),
    ("-T ps_6_0", "float first(struct Pair p); struct Pair { float a, b; }; float main() : SV_Target { return 1; }", &[]),
    ("-T ps_6_0 -WX", "struct S { uint a : 8; uint b : 24; }; uint main(uint i : I) : SV_Target { S s; s.a = i; s.b = 2; return s.a; }", &[]),
    ("-T ps_6_0 -Wno-return-type", "float side(float x) { if (x < 0) return -1; } float main(float x : X) : SV_Target { return side(x); }", &[]),
    ("-T ps_6_0", "float main(float x : X) : SV_Target { float unneeded; unneeded += x; return x; }", &[]),
    ("-T ps_6_0", "float main(int n : N) : SV_Target { float sum; for (int i = 0; i < n; i++) sum += i; return sum; }", &[]),
    (
        "-T ps_6_1",
        "float main(nointerpolation float v : V) : SV_Target {
            float sum = 0;
            for (uint i = 0; i < 3; i++) sum += GetAttributeAtVertex(v, i);
            return sum;
        }",
        &["attributeAtVertex"],
    ),
    (
        "-T ps_6_0 -spirv",
        "[[vk::ext_type_def(1, 21)]] void word([[vk::ext_literal]] int bits, [[vk::ext_literal]] int sign);
        [[vk::ext_instruction(124)]] vk::ext_type<1> wrap(float f);
        [[vk::ext_instruction(124)]] int unwrap(vk::ext_type<1> w);
        int main(float f : F) : SV_Target { word(32, 0); return unwrap(wrap(f)); }",
        &["OpBitcast"],
    ),
    (
        "-T ps_6_0 -spirv -fspv-target-env=vulkan1.2",
        "using Word = vk::SpirvType<21, 4, 4, vk::Literal<vk::integral_constant<uint, 32> >, vk::Literal<vk::integral_constant<bool, false> > >;
        [[vk::ext_instruction(124)]] float unwrap(Word w); uint64_t address;
        float main() : SV_Target { return unwrap(vk::RawBufferLoad<Word>(address)); }",
        &["PhysicalStorageBuffer"],
    ),
];

fn code_keeps_what_its_author_relies_on() {
    super::check(ROWS);
}

/// Another thread may end the wait. DXC loses this loop on both targets.
fn a_wait_on_coherent_memory_stays() {
    let source = "globallycoherent RWByteAddressBuffer flags;
        [numthreads(1, 1, 1)] void main() { while (flags.Load(0) == 0) {} flags.Store(4, 1); }";
    super::check(&[
        ("-T cs_6_0 -spirv", source, &["OpLoopMerge"]),
        ("-T cs_6_0", source, &["br i1"]),
    ]);
}

/// DXC makes an invalid module of this.
fn no_lane_is_a_helper_outside_a_pixel_shader() {
    let source =
        "RWBuffer<uint> result; [numthreads(8, 1, 1)] void main() { result[0] = IsHelperLane(); }";
    super::check(&[("-T cs_6_6 -spirv", source, &["!Helper"])]);
}

fn code_is_kept_so_by_dxc() {
    super::check_dxc(ROWS);
}
