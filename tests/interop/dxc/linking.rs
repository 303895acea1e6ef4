//! A library's functions have the names that DXC's linker looks for.

use std::process::Command;

use libtest_mimic::Trial;

use super::Row;
use crate::support;
use crate::support::Folder;

/// Lists the tests of this file, with the programs that each one needs.
pub fn tests() -> Vec<Trial> {
    vec![
        trial!(classes_templates_and_enums_are_spelt_in_full),
        trial!(the_version_to_link_with_comes_only_from_a_sound_library),
        trial!(
            libraries_are_linked_in_either_order_by_dxc,
            needs = ["dxc", "dxv"]
        ),
    ]
}

const SHARED: &str = "
    class Lamp { float power; };
    namespace gfx { enum Mode { Flat, Smooth }; struct Mesh { struct Part { float size; }; enum Kind { Solid }; }; }
    template<typename T, int N> struct Many { T item; };
    template<typename T> class Boxed { T inner; };
";

/// Each function's declaration, and a call of it.
const FUNCTIONS: [(&str, &str); 4] = [
    ("float shine(Lamp lamp)", "shine((Lamp)1)"),
    (
        "float shade(gfx::Mode mode, gfx::Mesh::Part part, gfx::Mesh::Kind kind)",
        "shade(gfx::Smooth, (gfx::Mesh::Part)1, gfx::Mesh::Solid)",
    ),
    (
        "float total(Many<float2, 12> a, Many<Lamp, -1> b)",
        "total((Many<float2, 12>)1, (Many<Lamp, -1>)1)",
    ),
    (
        "float unbox(Boxed<Many<int, 0> > box)",
        "unbox((Boxed<Many<int, 0> >)1)",
    ),
];

const NAMES: &[&str] = &[
    "?shine@@YAMVLamp@@@Z",
    "?shade@@YAMW4Mode@gfx@@UPart@Mesh@2@W4Kind@42@@Z",
    "?total@@YAMU?$Many@V?$vector@M$01@@$0M@@@U?$Many@VLamp@@$0?0@@@Z",
    "?unbox@@YAMV?$Boxed@U?$Many@H$0A@@@@@@Z",
];

fn callee() -> String {
    FUNCTIONS.iter().fold(SHARED.into(), |text, (head, _)| {
        format!("{text}export {head} {{ return 2; }}\n")
    })
}

fn caller() -> String {
    let declarations = FUNCTIONS.map(|(head, _)| format!("{head};")).join("\n");
    let calls = FUNCTIONS.map(|(_, call)| call).join(" + ");
    format!(
        "{SHARED}{declarations}\n[shader(\"pixel\")] float main() : SV_Target {{ return {calls}; }}"
    )
}

fn classes_templates_and_enums_are_spelt_in_full() {
    let row: Row = ("-T lib_6_3", callee().leak(), NAMES);
    super::check(&[row]);
}

fn the_version_to_link_with_comes_only_from_a_sound_library() {
    let ours = support::compile(&callee(), "-T lib_6_3").bytes;
    let folder = Folder::with(&[("a.hlsl", &callee())]);
    std::fs::write(folder.path("ours.dxil"), &ours).unwrap();
    std::fs::write(folder.path("short.dxil"), &ours[..40]).unwrap();
    for file in ["ours.dxil", "short.dxil", "a.hlsl"] {
        let output = folder.run(&format!(
            "-T lib_6_3 a.hlsl -link-version-from {file} -Fo out.dxil"
        ));
        assert!(
            output.stderr.contains("`VERS` part") && !folder.path("out.dxil").exists(),
            "{}",
            output.stderr
        );
    }
}

fn libraries_are_linked_in_either_order_by_dxc() {
    let folder = Folder::with(&[("callee.hlsl", &callee()), ("caller.hlsl", &caller())]);
    let run = |program: &str, arguments: &str| {
        let output = Command::new(program)
            .args(arguments.split(' '))
            .current_dir(folder.path(""))
            .output()
            .expect(program);
        assert!(
            output.status.success(),
            "{program} {arguments}: {}",
            String::from_utf8_lossy(&output.stderr)
        );
    };
    for (theirs, ours) in [("callee", "caller"), ("caller", "callee")] {
        run("dxc", &format!("-T lib_6_3 {theirs}.hlsl -Fo theirs.dxil"));
        run(
            env!("CARGO_BIN_EXE_hlslc"),
            &format!("-T lib_6_3 {ours}.hlsl -Fo plain.dxil"),
        );
        run(
            env!("CARGO_BIN_EXE_hlslc"),
            &format!("-T lib_6_3 {ours}.hlsl -link-version-from theirs.dxil -Fo ours.dxil"),
        );
        run("dxv", "ours.dxil");
        for order in [
            "theirs.dxil;plain.dxil",
            "theirs.dxil;ours.dxil",
            "ours.dxil;theirs.dxil",
        ] {
            run(
                "dxc",
                &format!("-T ps_6_3 -E main -link {order} -Fo linked.dxil"),
            );
        }
    }
}
