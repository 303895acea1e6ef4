//! Automatic registers and Vulkan bindings, which are an interface to the application.

use libtest_mimic::Trial;

use super::Row;

/// Lists the tests of this file, with the programs that each one needs.
pub fn tests() -> Vec<Trial> {
    vec![
        trial!(resources_are_numbered_by_their_declarations_and_uses),
        trial!(members_that_the_last_call_names_take_the_first_registers),
        trial!(resources_are_numbered_so_by_dxc, needs = ["dxc"]),
    ]
}

const ROWS: &[Row] = &[
    // A loop of no trips frees the register of what it reads, and so does a branch that the only trip does not take.
    (
        "-T ps_6_0",
        "Buffer<float> never, later, kept;
        float main(uint at : AT) : SV_Target {
            float sum = kept[at];
            for (int i = 0; i < 0; i++) sum += never[i];
            for (int j = 0; j < 1; j++) if (j > 0) sum += later[j];
            return sum;
        }",
        &[" t0 ", "!never", "!later"],
    ),
    // A store to groupshared memory keeps its source bound, even if nothing reads that memory.
    (
        "-T cs_6_0",
        "Buffer<uint> staged; RWBuffer<uint> result; groupshared uint tile[8];
        [numthreads(8, 1, 1)] void main(uint i : SV_GroupIndex) { tile[i] = staged[i]; result[i] = i; }",
        &["; staged "],
    ),
    (
        "-T cs_6_8",
        "RWBuffer<uint> fenced, result; [numthreads(1, 1, 1)] void main() { Barrier(fenced, DEVICE_SCOPE); result[0] = 1; }",
        &["; fenced ", " u1 "],
    ),
    (
        "-T ps_5_0",
        "Buffer<float> idle : register(t0); Buffer<float> used; float main() : SV_Target { return used[0]; }",
        &[" t1 "],
    ),
    (
        "-T ps_5_0",
        "tbuffer Idle : register(t0) { float idle; } float used; float main() : SV_Target { return used; }",
        &["b1 "],
    ),
    // The resources in a struct are bound one by one, in the order of their use, and stay in space 0.
    (
        "-T ps_6_0 -auto-binding-space 7",
        "struct Set { Buffer<float> pages[8]; }; Set set; float main() : SV_Target { return set.pages[5][0] + set.pages[2][0]; }",
        &["; set.pages.5 ", " t1 ", "!t2 ", "!space7", "! 7 1\n"],
    ),
    (
        "-T ps_6_0 -spirv",
        "Buffer<float> never; float main() : SV_Target { float sum = 0; for (int i = 0; i < 0; i++) sum += never[i]; return sum; }",
        &["!%never"],
    ),
    // For Vulkan a struct of resources takes one run of numbers, whatever their classes.
    (
        "-T ps_6_0 -spirv -fvk-t-shift 100 0 -fvk-s-shift 200 0",
        "struct Set { Texture2D maps[2]; SamplerState filter; }; Set set : register(t3);
        float4 main() : SV_Target { return set.maps[1].Sample(set.filter, 0); }",
        &["%set_maps Binding 103\n", "%set_filter Binding 105\n"],
    ),
    // DXC translates the side of `?:` that a constant rules out.
    (
        "-T cs_6_0 -spirv",
        "RWStructuredBuffer<uint> idle, counted; uint first(RWStructuredBuffer<uint> buffer) { return buffer[0]; }
        [numthreads(1, 1, 1)] void main() { counted[0] = false ? first(idle) : 1; counted.IncrementCounter(); }",
        &["%counter_var_counted Binding 3\n"],
    ),
    // The profile in a register is ignored. DXIL takes the last register, and SPIR-V the first.
    (
        "-T ps_6_0",
        "Buffer<float> b : register(ps, t3) : register(vs, t5); float main() : SV_Target { return b[0]; }",
        &[" t5 "],
    ),
    (
        "-T ps_6_0 -spirv",
        "Buffer<float> b : register(vs, t3) : register(ps, t5); float main() : SV_Target { return b[0]; }",
        &["%b Binding 3\n"],
    ),
    // A sampler may be given a texture's register, and takes its number.
    (
        "-T ps_6_0 -spirv",
        "Texture2D map : register(t1); SamplerState filter : register(t4);
        float4 main(float2 uv : UV) : SV_Target { return map.Sample(filter, uv); }",
        &["%filter Binding 4\n"],
    ),
    // Passing a buffer to a function sets a number aside for its counter.
    (
        "-T cs_6_0 -spirv",
        "RWStructuredBuffer<uint> passed, counted;
        void clear(RWStructuredBuffer<uint> buffer) { buffer[0] = 0; }
        [numthreads(1, 1, 1)] void main() { clear(passed); counted.IncrementCounter(); }",
        &["%counter_var_counted Binding 3\n"],
    ),
    // The resources inside a `cbuffer` come before it.
    (
        "-T ps_6_0 -spirv",
        "cbuffer Material { float tint; Buffer<float> inner; } float main() : SV_Target { return tint * inner[0]; }",
        &["%inner Binding 0\n", "%Material Binding 1\n"],
    ),
    (
        "-T ps_6_6 -spirv",
        "Texture2D map; float4 main(float2 uv : UV) : SV_Target { SamplerState s = SamplerDescriptorHeap[0]; return map.Sample(s, uv); }",
        &["%map Binding 0\n", "%SamplerDescriptorHeap Binding "],
    ),
];

fn resources_are_numbered_by_their_declarations_and_uses() {
    super::check(ROWS);
}

fn members_that_the_last_call_names_take_the_first_registers() {
    let source =
        "cbuffer Maps { Buffer<float> a, b, c; } float first() { return a[0]; } float second() { return b[0]; }
        float main() : SV_Target { return c[0] + first() + second(); }";
    super::check(&[(
        "-T ps_6_0",
        source,
        &["; b Buffer t0 ", "; a Buffer t1 ", "; c Buffer t2 "],
    )]);
}

fn resources_are_numbered_so_by_dxc() {
    super::check_dxc(ROWS);
}
