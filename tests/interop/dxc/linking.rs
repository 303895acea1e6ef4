//! DXC's linker can link hlslc's libraries with its own.
//!
//! The linker matches functions by their mangled names, which follow Microsoft's C++ ABI. The tests
//! use two libraries: the callee exports some functions, and the caller's pixel shader calls them.

use libtest_mimic::Trial;

use super::ListingCase;
use crate::programs::{HLSLC, run_in};
use crate::support::{Folder, compile};

/// Lists the tests of this file, with the programs that each one needs.
pub fn tests() -> Vec<Trial> {
    vec![
        trial!(classes_templates_and_enums_are_mangled_in_full),
        trial!(link_version_from_refuses_a_file_without_a_version_part),
        trial!(
            libraries_are_linked_in_either_order_by_dxc,
            needs = ["dxc", "dxv"]
        ),
    ]
}

/// The types that both libraries declare.
const TYPES: &str = "
    class Lamp { float power; };
    namespace gfx {
        enum Mode { Flat, Smooth };
        struct Mesh {
            struct Part { float size; };
            enum Kind { Solid };
        };
    }
    template<typename T, int N> struct Many { T item; };
    template<typename T> class Boxed { T inner; };
";

/// A function that the callee exports.
struct Export {
    signature: &'static str,
    /// An expression that calls the function.
    call: &'static str,
    mangled_name: &'static str,
}

const EXPORTS: [Export; 4] = [
    Export {
        signature: "float shine(Lamp lamp)",
        call: "shine((Lamp)1)",
        mangled_name: "?shine@@YAMVLamp@@@Z",
    },
    Export {
        signature: "float shade(gfx::Mode mode, gfx::Mesh::Part part, gfx::Mesh::Kind kind)",
        call: "shade(gfx::Smooth, (gfx::Mesh::Part)1, gfx::Mesh::Solid)",
        mangled_name: "?shade@@YAMW4Mode@gfx@@UPart@Mesh@2@W4Kind@42@@Z",
    },
    Export {
        signature: "float total(Many<float2, 12> a, Many<Lamp, -1> b)",
        call: "total((Many<float2, 12>)1, (Many<Lamp, -1>)1)",
        mangled_name: "?total@@YAMU?$Many@V?$vector@M$01@@$0M@@@U?$Many@VLamp@@$0?0@@@Z",
    },
    Export {
        signature: "float unbox(Boxed<Many<int, 0> > box)",
        call: "unbox((Boxed<Many<int, 0> >)1)",
        mangled_name: "?unbox@@YAMV?$Boxed@U?$Many@H$0A@@@@@@Z",
    },
];

fn callee_source() -> String {
    let mut source = String::from(TYPES);
    for export in EXPORTS {
        source += &format!("export {} {{ return 2; }}\n", export.signature);
    }
    source
}

fn caller_source() -> String {
    let mut source = String::from(TYPES);
    for export in EXPORTS {
        source += &format!("{};\n", export.signature);
    }
    let sum = EXPORTS.map(|export| export.call).join(" + ");
    source + &format!(r#"[shader("pixel")] float main() : SV_Target {{ return {sum}; }}"#)
}

fn classes_templates_and_enums_are_mangled_in_full() {
    let case = ListingCase {
        flags: "-T lib_6_3",
        source: &callee_source(),
        has: &EXPORTS.map(|export| export.mangled_name),
        lacks: &[],
    };
    case.check_with_hlslc();
}

/// `-link-version-from` copies the `VERS` part, which names a compiler's version, from a library.
fn link_version_from_refuses_a_file_without_a_version_part() {
    let source = callee_source();
    let library = compile(&source, "-T lib_6_3").bytes;
    let folder = Folder::with(&[("a.hlsl", &source)]);
    folder.write("ours.dxil", &library);
    folder.write("truncated.dxil", &library[..40]);

    for file in ["ours.dxil", "truncated.dxil", "a.hlsl"] {
        let arguments = format!("-T lib_6_3 a.hlsl -link-version-from {file} -Fo out.dxil");
        let stderr = folder.run(&arguments).stderr;
        assert!(stderr.contains("`VERS` part"), "{file}: {stderr}");
        assert!(!folder.path("out.dxil").exists(), "{file}: {stderr}");
    }
}

fn libraries_are_linked_in_either_order_by_dxc() {
    let folder = Folder::with(&[
        ("callee.hlsl", &callee_source()),
        ("caller.hlsl", &caller_source()),
    ]);
    let compile_library = |compiler: &str, arguments: String| {
        run_in(&folder, compiler, &format!("-T lib_6_3 {arguments}"));
    };

    // Each compiler takes a turn at each library.
    for (theirs, ours) in [("callee", "caller"), ("caller", "callee")] {
        compile_library("dxc", format!("{theirs}.hlsl -Fo theirs.dxil"));
        compile_library(HLSLC, format!("{ours}.hlsl -Fo plain.dxil"));
        compile_library(
            HLSLC,
            format!("{ours}.hlsl -link-version-from theirs.dxil -Fo versioned.dxil"),
        );
        run_in(&folder, "dxv", "versioned.dxil");

        // hlslc's library is put first only when it has DXC's version.
        for libraries in [
            "theirs.dxil;plain.dxil",
            "theirs.dxil;versioned.dxil",
            "versioned.dxil;theirs.dxil",
        ] {
            let arguments = format!("-T ps_6_3 -E main -link {libraries} -Fo linked.dxil");
            run_in(&folder, "dxc", &arguments);
        }
    }
}
