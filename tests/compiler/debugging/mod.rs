//! Debug information: what a debugger is told, the files that hold it, and that it changes nothing else.

mod dxil;
mod files;
mod spirv;

use crate::harness;

/// A variable of each kind, among calls, branches and loops. The numbers of its lines matter.
const SOURCE: &str = "\
RWStructuredBuffer<float> Out : register(u0);
static float total = 3;
struct Pair { uint count; float2 at; };
float twice(float x, inout float sum) {
    float doubled = x * 2;
    sum += doubled;
    return doubled + 5;
}
[numthreads(2, 1, 1)]
void main(uint n : SV_GroupIndex) {
    float sum = 7, table[3] = { 1, 2, 3 };
    Pair pair = { 11, 12, 13 };
    for (uint i = 0; i <= n; i++) {
        table[i] = twice(Out[i + 2], sum);
        total *= 2;
    }
    pair.at.y = 17;
    Out[n] = sum + table[n] + total + pair.at.y * n;
}";

#[test]
fn a_shader_gives_the_same_results_with_debug_information() {
    let flags = [
        "-Zi -Qembed_debug",
        "-Zi -Qembed_debug -Od -fspv-debug=vulkan-with-source",
    ];
    let flags = flags.map(|flags| format!("//@ flags {flags}\n")).concat();
    // Thread 0: 9 + 7 + 6. Thread 1: 29 + 25 + 12 + 17.
    harness::execute(&format!(
        "{flags}//@ u0 = float 0 0 1 10 => float 22 83 1 10\n{SOURCE}"
    ));
}

#[test]
fn a_variable_keeps_no_resource_in_use() {
    let source = "Buffer<float> idle, busy;
        float main() : SV_Target { float2 both = float2(idle[0], busy[0]); return both.y; }";
    let text = harness::emit(source, "asm", "-T ps_6_0 -Zi -Qembed_debug -Od");
    assert!(
        text.contains("!\"busy\", i32 0, i32 0,") && !text.contains("!\"idle\""),
        "{text}"
    );
    let text = harness::compile(source, "-T ps_6_0 -spirv -fspv-debug=vulkan -Od").disassembly();
    assert!(
        text.contains("%busy = OpVariable") && !text.contains("%idle = OpVariable"),
        "{text}"
    );
}

#[test]
fn a_shown_index_can_be_non_uniform() {
    let source = "Buffer<float> all[4]; float main(uint i : I) : SV_Target {
        uint at = NonUniformResourceIndex(i); return all[at][0]; }";
    assert!(harness::emit(source, "asm", "-T ps_6_0 -Zi -Qembed_debug").contains("i1 true), !dbg"));
}
