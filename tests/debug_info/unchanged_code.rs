//! Debug information changes neither a shader's results nor the resources that it uses.

use super::SOURCE;
use crate::support;

#[test]
fn a_shader_gives_the_same_results_with_debug_information() {
    let flags = [
        "-Zi -Qembed_debug",
        "-Zi -Qembed_debug -Od -fspv-debug=vulkan-with-source",
    ];
    let flags = flags.map(|flags| format!("//@ flags {flags}\n")).concat();
    // Thread 0: 9 + 7 + 6. Thread 1: 29 + 25 + 12 + 17.
    support::execute(&format!(
        "{flags}//@ u0 = float 0 0 1 10 => float 22 83 1 10\n{SOURCE}"
    ));
}

#[test]
fn a_variable_keeps_no_resource_in_use() {
    let source = "Buffer<float> idle, busy;
        float main() : SV_Target { float2 both = float2(idle[0], busy[0]); return both.y; }";
    let text = support::emit(source, "asm", "-T ps_6_0 -Zi -Qembed_debug -Od");
    assert!(
        text.contains("!\"busy\", i32 0, i32 0,") && !text.contains("!\"idle\""),
        "{text}"
    );
    let text = support::compile(source, "-T ps_6_0 -spirv -fspv-debug=vulkan -Od").disassembly();
    assert!(
        text.contains("%busy = OpVariable") && !text.contains("%idle = OpVariable"),
        "{text}"
    );
}

#[test]
fn a_shown_index_can_be_non_uniform() {
    let source = "Buffer<float> all[4]; float main(uint i : I) : SV_Target {
        uint at = NonUniformResourceIndex(i); return all[at][0]; }";
    assert!(support::emit(source, "asm", "-T ps_6_0 -Zi -Qembed_debug").contains("i1 true), !dbg"));
}
