//! Debug information changes neither a shader's results, nor its code, nor the resources that it
//! uses.

use super::SOURCE;
use crate::support::container::Container;
use crate::support::{self, Listing};

#[test]
fn a_shader_gives_the_same_results_with_debug_information() {
    // Thread 0 stores 9 + 7 + 6, and thread 1 stores 29 + 25 + 12 + 17.
    let directives = "\
        //@ flags -Zi -Qembed_debug\n\
        //@ flags -Zi -Qembed_debug -Od -fspv-debug=vulkan-with-source\n\
        //@ u0 = float 0 0 1 10 => float 22 83 1 10\n";
    support::execute(&format!("{directives}{SOURCE}"));
}

#[test]
fn the_dxil_that_runs_is_the_same_with_and_without_debug_information() {
    let plain = Container::of(SOURCE, "-T cs_6_0");
    let debug = Container::of(SOURCE, "-T cs_6_0 -Zi -Qembed_debug");
    for tag in ["DXIL", "PSV0", "HASH"] {
        assert_eq!(debug.part(tag), plain.part(tag), "{tag}");
    }
}

#[test]
fn a_debug_value_keeps_no_resource_in_use() {
    let source = "
        Buffer<float> idle, busy;

        float main() : SV_Target {
            float2 both = float2(idle[0], busy[0]);
            return both.y;
        }";

    // The space and the register follow a resource's name, so `busy` has `t0`.
    let dxil = support::emit(source, "asm", "-T ps_6_0 -Zi -Qembed_debug -Od");
    assert!(dxil.contains(r#"!"busy", i32 0, i32 0,"#), "{dxil}");
    assert!(!dxil.contains(r#"!"idle""#), "{dxil}");

    let spirv = Listing::of(source, "-T ps_6_0 -fspv-debug=vulkan -Od");
    spirv.assert_has(&["%busy = OpVariable"]);
    spirv.assert_lacks(&["%idle = OpVariable"]);
}

#[test]
fn an_index_stays_non_uniform_when_it_is_a_debug_value() {
    let source = "
        Buffer<float> all[4];

        float main(uint i : I) : SV_Target {
            uint at = NonUniformResourceIndex(i);
            return all[at][0];
        }";
    // The last operand of `createHandle` says that the index is non-uniform.
    let dxil = support::emit(source, "asm", "-T ps_6_0 -Zi -Qembed_debug");
    assert!(dxil.contains("i1 true), !dbg"), "{dxil}");
}
