//! The flags that read and edit a stored DXIL container.

use hlslc::container::Container;

use crate::support::container::{part, parts};
use crate::support::{Folder, validate};

const SHADER: &str = "
    Texture2D<float4> colours : register(t1);
    float4 main() : SV_Target { return colours[uint2(0, 0)]; }";

const ROOT_SIGNATURES: &str = r#"
    #define FITS "DescriptorTable(SRV(t0, numDescriptors = 2)), RootConstants(b0, num32BitConstants = 4), StaticSampler(s0)"
    #define MISSES "DescriptorTable(SRV(t0))"
    #define UNTYPED "SRV(t1)"
    #define HIDDEN "DescriptorTable(SRV(t1), visibility = SHADER_VISIBILITY_VERTEX)"
"#;

/// A folder with the shader compiled to `a.dxil`, and each root signature under its macro's name.
fn folder(shader_flags: &str) -> Folder {
    let folder = Folder::with(&[
        ("a.hlsl", SHADER),
        ("roots.hlsl", ROOT_SIGNATURES),
        ("notes", "odd size!"),
    ]);
    folder.passes(&format!("-T ps_6_0 a.hlsl -Fo a.dxil {shader_flags}"));
    for name in ["FITS", "MISSES", "UNTYPED", "HIDDEN"] {
        folder.passes(&format!("-T rootsig_1_1 -E {name} roots.hlsl -Fo {name}"));
    }
    folder
}

fn tags(container: &[u8]) -> Vec<&str> {
    parts(container).into_iter().map(|(tag, _)| tag).collect()
}

#[track_caller]
fn assert_signed_and_valid(folder: &Folder, name: &str) {
    assert!(Container::read(&folder.read(name)).unwrap().is_signed());
    validate(&folder.path(name), "").unwrap();
}

#[test]
fn a_stored_container_gives_the_outputs_of_its_compile() {
    let folder = folder("-Fc a.txt -Fsh a.hash -Fre a.refl");
    folder.passes("-dumpbin a.dxil -Fo b.dxil -Fc b.txt -Fsh b.hash -Fre b.refl");
    for extension in ["dxil", "txt", "hash", "refl"] {
        let [compiled, dumped] = ["a", "b"].map(|stem| folder.read(&format!("{stem}.{extension}")));
        assert!(compiled == dumped, "the `.{extension}` files differ");
    }
    assert_eq!(folder.passes("-dumpbin a.dxil"), folder.text("a.txt"));
}

#[test]
fn a_root_signature_is_stored_in_a_compile_or_afterwards_in_either_version() {
    let folder = folder("");
    folder.passes("-T rootsig_1_0 -E FITS roots.hlsl -Fo OLD");
    for root in ["FITS", "OLD"] {
        folder.passes(&format!(
            "-dumpbin a.dxil -setrootsignature {root} -Fo edited"
        ));
        folder.passes(&format!(
            "-T ps_6_0 a.hlsl -setrootsignature {root} -Fo compiled"
        ));
        assert!(folder.read("edited") == folder.read("compiled"));
        assert_signed_and_valid(&folder, "edited");

        folder.passes("-dumpbin edited -extractrootsignature -Fo extracted");
        assert!(folder.read("extracted") == folder.read(root));
    }
}

#[test]
fn a_root_signature_that_does_not_suit_the_shader_is_refused() {
    let folder = folder("");
    let verdict = folder.passes("-dumpbin a.dxil -verifyrootsignature FITS");
    assert_eq!(verdict, "root signature verification succeeded.\n");

    for flag in ["-verifyrootsignature", "-setrootsignature"] {
        for (root, reason) in [
            ("MISSES", "at `t1` in space 0"),
            ("HIDDEN", "at `t1` in space 0"),
            ("UNTYPED", "a root descriptor has no format"),
            ("a.dxil", "has no `RTS0` part"),
            ("notes", "not a DXIL container"),
            ("absent", "cannot read `absent`"),
        ] {
            folder.fails(
                &format!("-dumpbin a.dxil {flag} {root} -Fo out"),
                1,
                &[reason],
            );
        }
    }
    assert!(!folder.path("out").exists());
}

#[test]
fn private_data_of_any_size_stays_last_and_comes_back_whole() {
    let folder = folder("-setprivate notes");
    folder.passes("-dumpbin a.dxil -setrootsignature FITS -Fo b.dxil");
    assert!(tags(&folder.read("b.dxil")).ends_with(&["RTS0", "PRIV"]));
    assert_signed_and_valid(&folder, "b.dxil");

    folder.passes("-dumpbin b.dxil -getprivate back -Qstrip_priv -Fo c.dxil");
    assert_eq!(folder.text("back"), "odd size!");
    folder.fails("-dumpbin c.dxil -getprivate back", 1, &["no private data"]);
}

#[test]
fn a_pdb_can_be_the_private_data() {
    let folder = folder("-Zi -Qpdb_in_private -Fd a.pdb");
    assert!(part(&folder.read("a.dxil"), "PRIV") == Some(&folder.read("a.pdb")));
}

#[test]
fn a_container_is_stripped_in_place_and_is_replaced_by_nothing_else() {
    let folder = folder("-Zi -Qembed_debug");
    folder.fails(
        "-dumpbin a.dxil -Fc a.dxil",
        1,
        &["both an input and an output"],
    );
    folder.fails(
        "-dumpbin a.dxil -setrootsignature FITS -Fo FITS",
        1,
        &["both an input and an output"],
    );

    folder.passes("-dumpbin a.dxil -Qstrip_debug -Qstrip_reflect -Fo a.dxil");
    let stripped = folder.read("a.dxil");
    assert_eq!(
        tags(&stripped),
        ["SFI0", "ISG1", "OSG1", "PSV0", "ILDN", "HASH", "DXIL"]
    );
    assert_signed_and_valid(&folder, "a.dxil");
}

#[test]
fn a_container_that_was_not_signed_is_not_signed_by_an_edit() {
    let folder = folder("");
    let mut changed = folder.read("a.dxil");
    *changed.last_mut().unwrap() ^= 1;
    folder.write("changed", changed);
    folder.passes("-dumpbin changed -setprivate notes -Fo out");
    assert!(!Container::read(&folder.read("out")).unwrap().is_signed());
}

#[test]
fn a_container_that_is_cut_short_anywhere_is_a_clear_error() {
    let folder = folder("");
    let whole = folder.read("a.dxil");
    for length in [0, 3, 20, 40, whole.len() / 2, whole.len() - 1] {
        folder.write("short", &whole[..length]);
        folder.fails("-dumpbin short", 1, &["E0005", "cannot use `short`"]);
    }
}

#[test]
fn a_header_starts_with_the_assembly_and_no_text_of_the_shader_leaves_it() {
    let source = "// \\ \n\n/*\n#endif\n%:endif\nint escaped; /* ??/\n*/
        float4 main(float x : X) : SV_Target { if (x > 0) discard; return 1; }";
    let folder = Folder::with(&[("a.hlsl", source)]);
    for flags in ["", "-Zi", "-Zi -spirv"] {
        folder.passes(&format!("-T ps_6_0 a.hlsl -Fh a.h {flags}"));
        let header = folder.text("a.h");
        let (skipped, code) = header.split_once("\n#endif\n").unwrap();
        assert!(
            code.starts_with("\nconst unsigned char g_main[] = {"),
            "{code}"
        );

        for line in skipped.strip_prefix("#if 0\n").unwrap().lines() {
            let is_inert = !line.contains(['/', '"']) && !line.trim_start().starts_with('#');
            assert!(line.starts_with("// ") || is_inert, "{line}");
            assert!(!line.ends_with(['\\', '/']), "{line}");
        }
    }

    // Tools count the branches.
    folder.passes("-T ps_6_0 -Od a.hlsl -Fh a.h");
    assert!(folder.text("a.h").contains("\n  br i1 "));
}

#[test]
fn an_array_of_constant_buffers_has_one_dimension_as_dxcs_disassembler_expects() {
    let source = "
        struct Light { float4 colour; };
        ConstantBuffer<Light> lights[2][3];
        float4 main(uint i : I) : SV_Target { return lights[1][i].colour; }";
    let folder = Folder::with(&[("a.hlsl", source)]);
    let binary = folder.compiled("-T ps_6_0 a.hlsl -Fo out");
    let reflection = hlslc::container::disassemble(part(&binary, "STAT").unwrap()).unwrap();
    assert!(
        reflection.contains("[6 x %hostlayout.lights]* undef"),
        "{reflection}"
    );
}
