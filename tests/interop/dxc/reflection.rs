//! Other projects' readers must find the same in hlslc's output as in DXC's.

use std::process::Command;

use libtest_mimic::Trial;

use crate::support::Folder;

/// Lists the tests of this file, with the programs that each one needs.
pub fn tests() -> Vec<Trial> {
    vec![
        trial!(
            direct3ds_reader_finds_what_it_finds_in_dxcs_container,
            needs = ["dxc", "dxa"]
        ),
        trial!(
            spirv_cross_finds_the_names_and_offsets_that_it_finds_in_dxcs_module,
            needs = ["dxc", "spirv-cross"]
        ),
    ]
}

const SOURCE: &str = "
    struct Base { int id; };
    struct Light : Base { float3 to; uint kind : 3; uint shadow : 5; float2x3 frame; bool on; };
    cbuffer Frame : register(b1) { Light lights[2]; row_major float3x2 turn; float4 idle; float1 one; };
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

/// What `reader` prints of DXC's output and of hlslc's.
fn readings(flags: &str, reader: &[&str]) -> [String; 2] {
    let folder = Folder::with(&[("a.hlsl", SOURCE)]);
    let run = |program: &str, arguments: &[&str]| {
        let output = Command::new(program)
            .args(arguments)
            .current_dir(folder.path(""))
            .output()
            .expect(program);
        assert!(
            output.status.success(),
            "{program}: {}",
            String::from_utf8_lossy(&output.stderr)
        );
        String::from_utf8(output.stdout).unwrap()
    };
    ["dxc", env!("CARGO_BIN_EXE_hlslc")].map(|compiler| {
        run(
            compiler,
            &format!("{flags} a.hlsl -Fo out")
                .split(' ')
                .collect::<Vec<_>>(),
        );
        run(reader[0], &reader[1..])
    })
}

fn direct3ds_reader_finds_what_it_finds_in_dxcs_container() {
    let is_interface = |line: &&str| !line.contains("Instruction") && !line.contains("Creator");
    let [theirs, ours] = readings("-T ps_6_0", &["dxa", "-dumpreflection", "out"]);
    assert!(ours.contains("D3D12_SHADER_VARIABLE_DESC: Name: turn"));
    assert_eq!(
        ours.lines().filter(is_interface).collect::<Vec<_>>(),
        theirs.lines().filter(is_interface).collect::<Vec<_>>()
    );
}

fn spirv_cross_finds_the_names_and_offsets_that_it_finds_in_dxcs_module() {
    let [theirs, ours] =
        readings("-T ps_6_0 -spirv", &["spirv-cross", "out", "--reflect"]).map(|text| {
            let keys = [
                "\"name\"",
                "\"offset\"",
                "\"set\"",
                "\"binding\"",
                "\"location\"",
            ];
            let facts = text
                .lines()
                .filter(|line| keys.iter().any(|key| line.contains(key)));
            facts
                .map(|line| line.trim_matches([' ', ',']).to_owned())
                .collect::<std::collections::BTreeSet<_>>()
        });
    assert!(ours.contains("\"name\" : \"turn\""));
    assert_eq!(ours, theirs);
}
