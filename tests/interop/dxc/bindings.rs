//! Resources get the registers and the Vulkan bindings that DXC gives them, since applications bind
//! by those numbers.
//!
//! For DXIL, the expected texts are parts of the listing's table of bindings, whose rows read like
//! `; name texture f32 buf T0 t0 1`. For SPIR-V, they are parts of `OpDecorate %name Binding 0`.

use libtest_mimic::Trial;

use super::ListingCase;

/// Lists the tests of this file, with the programs that each one needs.
pub fn tests() -> Vec<Trial> {
    vec![
        trial!(resources_are_numbered_by_their_declarations_and_uses),
        trial!(members_that_the_last_call_names_take_the_first_registers),
        trial!(resources_are_numbered_the_same_by_dxc, needs = ["dxc"]),
    ]
}

fn resources_are_numbered_by_their_declarations_and_uses() {
    for case in DXIL_CASES.iter().chain(SPIRV_CASES) {
        case.check_with_hlslc();
    }
}

fn resources_are_numbered_the_same_by_dxc() {
    for case in DXIL_CASES.iter().chain(SPIRV_CASES) {
        case.check_with_dxc();
    }
}

fn members_that_the_last_call_names_take_the_first_registers() {
    let case = ListingCase {
        flags: "-T ps_6_0",
        source: "
            cbuffer Maps { Buffer<float> a, b, c; }
            float first() { return a[0]; }
            float second() { return b[0]; }
            float main() : SV_Target { return c[0] + first() + second(); }",
        has: &[
            "; b texture f32 buf T0 t0 ",
            "; a texture f32 buf T1 t1 ",
            "; c texture f32 buf T2 t2 ",
        ],
        lacks: &[],
    };
    case.check_with_hlslc();
}

const DXIL_CASES: &[ListingCase] = &[
    // A resource takes no register if only a loop of no iterations reads it, or only a branch that
    // the loop's one iteration does not take.
    ListingCase {
        flags: "-T ps_6_0",
        source: "
            Buffer<float> never, later, kept;
            float main(uint at : AT) : SV_Target {
                float sum = kept[at];
                for (int i = 0; i < 0; i++) sum += never[i];
                for (int j = 0; j < 1; j++) if (j > 0) sum += later[j];
                return sum;
            }",
        has: &[" t0 "],
        lacks: &["never", "later"],
    },
    // A store to groupshared memory keeps its source bound, even if nothing reads that memory.
    ListingCase {
        flags: "-T cs_6_0",
        source: "
            Buffer<uint> staged;
            RWBuffer<uint> result;
            groupshared uint tile[8];
            [numthreads(8, 1, 1)] void main(uint i : SV_GroupIndex) {
                tile[i] = staged[i];
                result[i] = i;
            }",
        has: &["; staged "],
        lacks: &[],
    },
    // A barrier on a resource counts as a use of it.
    ListingCase {
        flags: "-T cs_6_8",
        source: "
            RWBuffer<uint> fenced, result;
            [numthreads(1, 1, 1)] void main() {
                Barrier(fenced, DEVICE_SCOPE);
                result[0] = 1;
            }",
        has: &["; fenced ", " u1 "],
        lacks: &[],
    },
    // Under a profile of shader model 5.0, an unused resource reserves the register that it names.
    ListingCase {
        flags: "-T ps_5_0",
        source: "
            Buffer<float> idle : register(t0);
            Buffer<float> used;
            float main() : SV_Target { return used[0]; }",
        has: &[" t1 "],
        lacks: &[],
    },
    // There, an unused `tbuffer` reserves the `b` register of its number.
    ListingCase {
        flags: "-T ps_5_0",
        source: "
            tbuffer Idle : register(t0) { float idle; }
            float used;
            float main() : SV_Target { return used; }",
        has: &["b1 "],
        lacks: &[],
    },
    // The resources in a struct are bound one by one, in the order of their use, and stay in space
    // 0.
    ListingCase {
        flags: "-T ps_6_0 -auto-binding-space 7",
        source: "
            struct Set { Buffer<float> pages[8]; };
            Set set;
            float main() : SV_Target { return set.pages[5][0] + set.pages[2][0]; }",
        has: &["; set.pages.5 ", " t1 "],
        lacks: &["t2 ", "space7"],
    },
    // The profile in a register is ignored, and DXIL takes the last register.
    ListingCase {
        flags: "-T ps_6_0",
        source: "
            Buffer<float> b : register(ps, t3) : register(vs, t5);
            float main() : SV_Target { return b[0]; }",
        has: &[" t5 "],
        lacks: &[],
    },
];

const SPIRV_CASES: &[ListingCase] = &[
    // A resource that only a loop of no iterations reads is left out.
    ListingCase {
        flags: "-T ps_6_0 -spirv",
        source: "
            Buffer<float> never;
            float main() : SV_Target {
                float sum = 0;
                for (int i = 0; i < 0; i++) sum += never[i];
                return sum;
            }",
        has: &[],
        lacks: &["%never"],
    },
    // A struct of resources takes one run of numbers, whatever their classes.
    ListingCase {
        flags: "-T ps_6_0 -spirv -fvk-t-shift 100 0 -fvk-s-shift 200 0",
        source: "
            struct Set { Texture2D maps[2]; SamplerState filter; };
            Set set : register(t3);
            float4 main() : SV_Target { return set.maps[1].Sample(set.filter, 0); }",
        has: &["%set_maps Binding 103\n", "%set_filter Binding 105\n"],
        lacks: &[],
    },
    // Passing a buffer to a function sets a number aside for its counter.
    ListingCase {
        flags: "-T cs_6_0 -spirv",
        source: "
            RWStructuredBuffer<uint> passed, counted;
            void clear(RWStructuredBuffer<uint> buffer) { buffer[0] = 0; }
            [numthreads(1, 1, 1)] void main() {
                clear(passed);
                counted.IncrementCounter();
            }",
        has: &["%counter_var_counted Binding 3\n"],
        lacks: &[],
    },
    // DXC translates the side of `?:` that a constant rules out, so a call there does the same.
    ListingCase {
        flags: "-T cs_6_0 -spirv",
        source: "
            RWStructuredBuffer<uint> idle, counted;
            uint first(RWStructuredBuffer<uint> buffer) { return buffer[0]; }
            [numthreads(1, 1, 1)] void main() {
                counted[0] = false ? first(idle) : 1;
                counted.IncrementCounter();
            }",
        has: &["%counter_var_counted Binding 3\n"],
        lacks: &[],
    },
    // The profile in a register is ignored, and SPIR-V takes the first register.
    ListingCase {
        flags: "-T ps_6_0 -spirv",
        source: "
            Buffer<float> b : register(vs, t3) : register(ps, t5);
            float main() : SV_Target { return b[0]; }",
        has: &["%b Binding 3\n"],
        lacks: &[],
    },
    // A sampler may be given a texture's register, and takes its number.
    ListingCase {
        flags: "-T ps_6_0 -spirv",
        source: "
            Texture2D map : register(t1);
            SamplerState filter : register(t4);
            float4 main(float2 uv : UV) : SV_Target { return map.Sample(filter, uv); }",
        has: &["%filter Binding 4\n"],
        lacks: &[],
    },
    // The resources inside a `cbuffer` come before it.
    ListingCase {
        flags: "-T ps_6_0 -spirv",
        source: "
            cbuffer Material { float tint; Buffer<float> inner; }
            float main() : SV_Target { return tint * inner[0]; }",
        has: &["%inner Binding 0\n", "%Material Binding 1\n"],
        lacks: &[],
    },
    // A descriptor heap gets a binding after those of the declared resources.
    ListingCase {
        flags: "-T ps_6_6 -spirv",
        source: "
            Texture2D map;
            float4 main(float2 uv : UV) : SV_Target {
                SamplerState s = SamplerDescriptorHeap[0];
                return map.Sample(s, uv);
            }",
        has: &["%map Binding 0\n", "%SamplerDescriptorHeap Binding "],
        lacks: &[],
    },
];
