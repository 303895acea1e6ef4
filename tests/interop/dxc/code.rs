//! The generated code keeps what a shader's author relies on under DXC: branches that guard a read,
//! marks such as `precise`, and the absence of device features that the shader does not need.

use libtest_mimic::Trial;

use super::ListingCase;

/// Lists the tests of this file, with the programs that each one needs.
pub fn tests() -> Vec<Trial> {
    vec![
        trial!(code_keeps_what_its_author_relies_on),
        trial!(unusual_shaders_are_accepted),
        trial!(a_wait_on_coherent_memory_stays),
        trial!(no_lane_is_a_helper_outside_a_pixel_shader),
        trial!(the_same_code_is_kept_by_dxc, needs = ["dxc"]),
        trial!(unusual_shaders_are_accepted_by_dxc, needs = ["dxc"]),
    ]
}

fn code_keeps_what_its_author_relies_on() {
    for case in RELIED_ON {
        case.check_with_hlslc();
    }
}

fn the_same_code_is_kept_by_dxc() {
    for case in RELIED_ON {
        case.check_with_dxc();
    }
}

fn unusual_shaders_are_accepted() {
    for case in UNUSUAL_SHADERS {
        case.check_with_hlslc();
    }
}

fn unusual_shaders_are_accepted_by_dxc() {
    for case in UNUSUAL_SHADERS {
        case.check_with_dxc();
    }
}

/// Another thread may end the wait. DXC loses this loop on both targets, so it is not checked.
fn a_wait_on_coherent_memory_stays() {
    let source = "
        globallycoherent RWByteAddressBuffer flags;
        [numthreads(1, 1, 1)] void main() {
            while (flags.Load(0) == 0) {}
            flags.Store(4, 1);
        }";
    for (flags, loop_instruction) in [("-T cs_6_0 -spirv", "OpLoopMerge"), ("-T cs_6_0", "br i1")] {
        let case = ListingCase {
            flags,
            source,
            has: &[loop_instruction],
            lacks: &[],
        };
        case.check_with_hlslc();
    }
}

/// DXC makes an invalid module of this shader, so it is not checked.
fn no_lane_is_a_helper_outside_a_pixel_shader() {
    let case = ListingCase {
        flags: "-T cs_6_6 -spirv",
        source: "
            RWBuffer<uint> result;
            [numthreads(8, 1, 1)] void main() { result[0] = IsHelperLane(); }",
        has: &[],
        lacks: &["Helper"],
    };
    case.check_with_hlslc();
}

const RELIED_ON: &[ListingCase] = &[
    // The application may leave a buffer unbound if only a branch reads it, so the branch stays.
    ListingCase {
        flags: "-T ps_6_0 -spirv",
        source: "
            cbuffer Draw { bool lit; }
            cbuffer Light { float4 colour; }
            float4 main() : SV_Target { return lit ? colour : 1; }",
        has: &["OpBranchConditional"],
        lacks: &[],
    },
    // So does a branch that guards a read through an index into the descriptor heap.
    ListingCase {
        flags: "-T ps_6_6",
        source: "
            struct Light { float4 colour; };
            int which;
            float4 main() : SV_Target {
                ConstantBuffer<Light> light = ResourceDescriptorHeap[which];
                float4 colour = 1;
                if (which >= 0) colour = light.colour;
                return colour;
            }",
        has: &["br i1"],
        lacks: &[],
    },
    // An index that is loaded through a non-uniform index is non-uniform too.
    ListingCase {
        flags: "-T ps_6_0 -spirv -fspv-target-env=vulkan1.2",
        source: "
            Buffer<float> pages[];
            StructuredBuffer<uint> table;
            float main(uint id : ID) : SV_Target {
                return pages[table[NonUniformResourceIndex(id)]][0];
            }",
        has: &[" NonUniform\n"],
        lacks: &[],
    },
    // `precise` on a field reaches the arithmetic in an initializer list.
    ListingCase {
        flags: "-T vs_6_0",
        source: "
            struct Vertex { precise float4 at : SV_Position; };
            Vertex main(float4 a : A) {
                Vertex made = { a * a + a };
                return made;
            }",
        has: &["fmul float"],
        lacks: &["fmul fast"],
    },
    // An index past the end of groupshared memory reads zero, unless the address is `inbounds`.
    ListingCase {
        flags: "-T cs_6_0",
        source: "
            groupshared uint tile[8];
            RWBuffer<uint> result;
            [numthreads(8, 1, 1)] void main(uint i : SV_GroupIndex) {
                tile[i] = i;
                GroupMemoryBarrierWithGroupSync();
                result[i] = tile[i + 1];
            }",
        has: &["getelementptr [8 x i32]"],
        lacks: &["getelementptr inbounds [8 x i32]"],
    },
    // A buffer pointer does not need 64-bit integers.
    ListingCase {
        flags: "-T ps_6_0 -spirv -fspv-target-env=vulkan1.2",
        source: "
            struct Data { float4 colour; };
            struct Push { vk::BufferPointer<Data> data; };
            [[vk::push_constant]] Push push;
            float4 main() : SV_Target { return push.data.Get().colour; }",
        has: &["PhysicalStorageBufferAddresses"],
        lacks: &["Capability Int64"],
    },
    // Loading a `half` from a byte address buffer does not need 16-bit storage.
    ListingCase {
        flags: "-T ps_6_2 -spirv -enable-16bit-types",
        source: "
            ByteAddressBuffer bytes;
            float main(uint at : AT) : SV_Target { return bytes.Load<half>(at); }",
        has: &[],
        lacks: &["16BitAccess"],
    },
    // `discard` needs no extension, even before a derivative.
    ListingCase {
        flags: "-T ps_6_0 -spirv",
        source: "
            float4 main(float2 uv : UV) : SV_Target {
                if (uv.x > 1) discard;
                return ddx(uv.y);
            }",
        has: &["OpKill"],
        lacks: &["OpExtension"],
    },
    // The signature keeps `snorm`. DXIL's component type 13 is `SNormF32`.
    ListingCase {
        flags: "-T ps_6_0",
        source: "float main(snorm float a : A) : SV_Target { return a; }",
        has: &["\"A\", i8 13, i8 0, "],
        lacks: &[],
    },
];

/// Shaders that a stricter compiler might refuse.
const UNUSUAL_SHADERS: &[ListingCase] = &[
    // A member of a `cbuffer` in a namespace is named without the namespace.
    ListingCase {
        flags: "-T ps_6_0",
        source: "
            namespace fog { cbuffer Fog { float density; } }
            float main() : SV_Target { return density; }",
        has: &[],
        lacks: &[],
    },
    // A parameter names a struct that is declared later.
    ListingCase {
        flags: "-T ps_6_0",
        source: "
            float first(struct Pair p);
            struct Pair { float a, b; };
            float main() : SV_Target { return 1; }",
        has: &[],
        lacks: &[],
    },
    // Setting one bit-field of a new struct is no read of an unset value, and gives no warning.
    ListingCase {
        flags: "-T ps_6_0 -WX",
        source: "
            struct S { uint a : 8; uint b : 24; };
            uint main(uint i : I) : SV_Target {
                S s;
                s.a = i;
                s.b = 2;
                return s.a;
            }",
        has: &[],
        lacks: &[],
    },
    // With this flag, a function may end without returning a value.
    ListingCase {
        flags: "-T ps_6_0 -Wno-return-type",
        source: "
            float side(float x) { if (x < 0) return -1; }
            float main(float x : X) : SV_Target { return side(x); }",
        has: &[],
        lacks: &[],
    },
    // An unset variable is read, but the result is not used.
    ListingCase {
        flags: "-T ps_6_0",
        source: "
            float main(float x : X) : SV_Target {
                float unneeded;
                unneeded += x;
                return x;
            }",
        has: &[],
        lacks: &[],
    },
    // An unset variable is read in a loop whose iteration count is not a constant.
    ListingCase {
        flags: "-T ps_6_0",
        source: "
            float main(int n : N) : SV_Target {
                float sum;
                for (int i = 0; i < n; i++) sum += i;
                return sum;
            }",
        has: &[],
        lacks: &[],
    },
    // The vertex of `GetAttributeAtVertex` is a loop's counter.
    ListingCase {
        flags: "-T ps_6_1",
        source: "
            float main(nointerpolation float v : V) : SV_Target {
                float sum = 0;
                for (uint i = 0; i < 3; i++) sum += GetAttributeAtVertex(v, i);
                return sum;
            }",
        has: &["attributeAtVertex"],
        lacks: &[],
    },
    // Inline SPIR-V defines a type by a call. Opcode 21 is `OpTypeInt`, and 124 is `OpBitcast`.
    ListingCase {
        flags: "-T ps_6_0 -spirv",
        source: "
            [[vk::ext_type_def(1, 21)]]
            void word([[vk::ext_literal]] int bits, [[vk::ext_literal]] int sign);
            [[vk::ext_instruction(124)]] vk::ext_type<1> wrap(float f);
            [[vk::ext_instruction(124)]] int unwrap(vk::ext_type<1> w);
            int main(float f : F) : SV_Target {
                word(32, 0);
                return unwrap(wrap(f));
            }",
        has: &["OpBitcast"],
        lacks: &[],
    },
    // A value of a `vk::SpirvType` is loaded from an address.
    ListingCase {
        flags: "-T ps_6_0 -spirv -fspv-target-env=vulkan1.2",
        source: "
            using Word = vk::SpirvType<21, 4, 4,
                                       vk::Literal<vk::integral_constant<uint, 32> >,
                                       vk::Literal<vk::integral_constant<bool, false> > >;
            [[vk::ext_instruction(124)]] float unwrap(Word w);
            uint64_t address;
            float main() : SV_Target { return unwrap(vk::RawBufferLoad<Word>(address)); }",
        has: &["PhysicalStorageBuffer"],
        lacks: &[],
    },
];
