//! The reflection tools of other projects find the same interface in hlslc's output as in DXC's.
//!
//! `dxa` comes with DXC, and prints what Direct3D's reflection interfaces give for a container.
//! `spirv-cross` prints the interface of a SPIR-V module as JSON.

use std::collections::BTreeSet;

use libtest_mimic::Trial;

use crate::programs::{HLSLC, run_in};
use crate::support::Folder;

/// Lists the tests of this file, with the programs that each one needs.
pub fn tests() -> Vec<Trial> {
    vec![
        trial!(
            direct3d_reflects_the_same_interface_as_for_dxc,
            needs = ["dxc", "dxa"]
        ),
        trial!(
            spirv_cross_reflects_the_same_names_and_offsets_as_for_dxc,
            needs = ["dxc", "spirv-cross"]
        ),
    ]
}

/// A pixel shader with many kinds of buffer and of member.
const SOURCE: &str = "
    struct Base { int id; };
    struct Light : Base { float3 to; uint kind : 3; uint shadow : 5; float2x3 frame; bool on; };

    cbuffer Frame : register(b1) {
        Light lights[2];
        row_major float3x2 turn;
        float4 idle;
        float1 one;
    };
    ConstantBuffer<Base> bases[2];
    tbuffer Table { float4 first; float2 second; };
    float loose;
    StructuredBuffer<Light> more;
    AppendStructuredBuffer<float3> found;
    Texture2D<float2> maps[3] : register(t0, space1);
    SamplerState smooth;

    float4 main(float2 uv : UV) : SV_Target {
        found.Append(more[0].to * lights[1].to * turn[0].x * one);
        return maps[1].Sample(smooth, uv).xyxy * loose * bases[1].id * second.x;
    }";

fn direct3d_reflects_the_same_interface_as_for_dxc() {
    let theirs = reflect_dxil("dxc");
    let ours = reflect_dxil(HLSLC);

    let variable = "D3D12_SHADER_VARIABLE_DESC: Name: turn";
    assert!(ours.iter().any(|line| line.contains(variable)));
    assert_eq!(ours, theirs);
}

fn spirv_cross_reflects_the_same_names_and_offsets_as_for_dxc() {
    let theirs = reflect_spirv("dxc");
    let ours = reflect_spirv(HLSLC);

    assert!(ours.contains(r#""name" : "turn""#));
    assert_eq!(ours, theirs);
}

/// Compiles [`SOURCE`] to DXIL, and returns the lines that `dxa` prints for it. The counts of
/// instructions and the name of the compiler are no part of the interface, and are left out.
fn reflect_dxil(compiler: &str) -> Vec<String> {
    let folder = Folder::with(&[("a.hlsl", SOURCE)]);
    run_in(&folder, compiler, "-T ps_6_0 a.hlsl -Fo out");

    run_in(&folder, "dxa", "-dumpreflection out")
        .lines()
        .filter(|line| !line.contains("Instruction") && !line.contains("Creator"))
        .map(String::from)
        .collect()
}

/// Compiles [`SOURCE`] to SPIR-V, and returns the lines of `spirv-cross`'s JSON that give a name or
/// a position. They are a set, so the order of the module's declarations does not matter.
fn reflect_spirv(compiler: &str) -> BTreeSet<String> {
    const KEYS: [&str; 5] = ["name", "offset", "set", "binding", "location"];

    let folder = Folder::with(&[("a.hlsl", SOURCE)]);
    run_in(&folder, compiler, "-T ps_6_0 -spirv a.hlsl -Fo out");

    let mut facts = BTreeSet::new();
    for line in run_in(&folder, "spirv-cross", "out --reflect").lines() {
        if KEYS.iter().any(|key| line.contains(&format!("\"{key}\""))) {
            facts.insert(line.trim_matches([' ', ',']).to_owned());
        }
    }
    facts
}
