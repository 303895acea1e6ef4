//! Automatic registers and Vulkan bindings, which are an interface to the application.

use super::Row;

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
        &[" t0 1", "!never", "!later"],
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
        &["; fenced ", " u1 1"],
    ),
    (
        "-T ps_5_0",
        "Buffer<float> idle : register(t0); Buffer<float> used; float main() : SV_Target { return used[0]; }",
        &[" t1 1"],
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

#[test]
fn resources_are_numbered_by_their_declarations_and_uses() {
    super::check(ROWS);
}

#[test]
#[ignore = "needs dxc on PATH"]
fn resources_are_numbered_so_by_dxc() {
    super::check_dxc(ROWS);
}
