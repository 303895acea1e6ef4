//! `--out-dir` and `--permute`.

use crate::support::{Folder, PLAIN};

const VARIED: &str =
    "#ifndef FOG\n#define FOG 9\n#endif\nfloat4 main() : SV_Target { return FOG; }";

#[test]
fn each_shader_is_compiled_into_the_folder_as_it_would_be_alone() {
    let vertex = "float4 place(float4 p : P) : SV_Position { return p; }";
    let folder = Folder::with(&[
        ("s/a.hlsl", PLAIN),
        ("s/sky.vert", vertex),
        ("s/sky.frag", PLAIN),
    ]);
    assert_eq!(
        folder.passes("s/a.hlsl s/sky.vert s/sky.frag --out-dir x/y -spirv"),
        ""
    );
    assert_eq!(
        folder.names_in("x/y"),
        ["a.spv", "sky.frag.spv", "sky.vert.spv"]
    );
    assert!(
        folder.read("x/y/sky.vert.spv")
            == folder.compiled("-T vs_6_0 -E place -spirv s/sky.vert -Fo out")
    );
    folder.passes("s/a.hlsl --out-dir z -MD -Fh z/ --reflect z/");
    assert_eq!(
        folder.names_in("z"),
        ["a.dxil", "a.dxil.d", "a.h", "a.json"]
    );
}

#[test]
fn a_batch_goes_on_after_a_failure_and_reports_file_by_file() {
    let folder = Folder::with(&[("good.hlsl", PLAIN)]);
    let names: Vec<String> = (0..12).map(|index| format!("{index}.hlsl")).collect();
    names
        .iter()
        .for_each(|name| folder.write(name, "int a = x;\nint b = y;"));
    let output = folder.run(&format!(
        "{} good.hlsl --out-dir out -j 4 -fdiagnostics-format=clang",
        names.join(" ")
    ));
    let errors = output
        .stderr
        .lines()
        .filter(|line| line.contains("[E0300]"));
    let files: Vec<_> = errors.map(|line| line.split(':').next().unwrap()).collect();
    assert_eq!(
        files,
        names
            .iter()
            .flat_map(|name| [name, name])
            .collect::<Vec<_>>()
    );
    assert!(
        output.status == Some(1) && output.stderr.ends_with("12 of 13 compiles failed\n"),
        "{}",
        output.stderr
    );
    assert_eq!(folder.names_in("out"), ["good.dxil"]);
}

#[test]
fn two_compiles_never_write_one_file() {
    let folder = Folder::with(&[("x/a.hlsl", PLAIN), ("y/a.hlsl", PLAIN)]);
    folder.fails(
        "x/a.hlsl y/a.hlsl --out-dir out",
        2,
        &["both `x/a.hlsl` and `y/a.hlsl` would write"],
    );
    folder.fails(
        "x/a.hlsl -o a.spv --permute A=f(1),f[1]",
        2,
        &["would write `a.A-f_1_.spv`"],
    );
    assert_eq!(folder.names(), ["x", "y"]);
}

#[test]
fn every_combination_is_named_by_its_values_and_the_identical_ones_are_listed() {
    let folder = Folder::with(&[("a.hlsl", VARIED)]);
    let report = folder.passes("a.hlsl -o a.spv --permute FOG=,0.5 --permute IDLE=0,1");
    let expected = "identical: a.FOG-.IDLE-0.spv = a.FOG-.IDLE-1.spv\n\
        identical: a.FOG-0.5.IDLE-0.spv = a.FOG-0.5.IDLE-1.spv\n4 built, 2 distinct\n";
    assert_eq!(report, expected);
    assert!(folder.read("a.FOG-.IDLE-1.spv") == folder.compiled("-T ps_6_0 -spirv a.hlsl -Fo out"));
    assert!(
        folder.read("a.FOG-0.5.IDLE-1.spv")
            == folder.compiled("-T ps_6_0 -spirv a.hlsl -D FOG=0.5 -Fo out")
    );
}

#[test]
fn the_headers_of_permutations_can_be_included_together() {
    let folder = Folder::with(&[("a.hlsl", VARIED)]);
    folder.passes("-T ps_6_0 a.hlsl -Fh a.h -Vn fog --permute FOG=1,2");
    assert!(
        folder.text("a.FOG-1.h").contains(" fog_FOG_1[]")
            && folder.text("a.FOG-2.h").contains(" fog_FOG_2[]")
    );
}

#[test]
fn a_failed_permutation_is_named_and_a_shared_warning_comes_once() {
    let folder = Folder::with(&[(
        "a.hlsl",
        "float4 main(float4 v : V) : SV_Target { float2 t = v; return t.x + A; }",
    )]);
    let output = folder.run("a.hlsl --out-dir out --permute A=1,oops,2");
    assert!(
        output.status == Some(1) && output.stderr.contains("`a.hlsl` with A=oops failed"),
        "{}",
        output.stderr
    );
    assert_eq!(
        (
            output.stderr.matches("warning[").count(),
            folder.names_in("out").len()
        ),
        (1, 2)
    );
}

#[test]
fn output_is_the_same_whatever_the_threads_and_the_checkout() {
    let build = |threads: usize, flags: &str| {
        let folder = Folder::with(&[
            (
                "a.hlsl",
                &format!(
                    "#include <h>\n{}",
                    include_str!("../../samples/material.hlsl")
                ),
            ),
            ("b.hlsl", include_str!("../../samples/blur.hlsl")),
            ("inc/h", "static int h;"),
        ]);
        let flags = flags.replace('@', &folder.path("").display().to_string());
        folder.passes(&format!(
            "{flags} --out-dir out --reflect out/ --permute VERTICAL=,1 -j {threads}"
        ));
        folder
            .names_in("out")
            .into_iter()
            .map(|name| (folder.read(&format!("out/{name}")), name))
            .collect::<Vec<_>>()
    };
    for target in [
        "-spirv -Zi",
        "-spirv -fspv-debug=vulkan-with-source",
        "-Zi -Zss -Qembed_debug -Fd out/",
    ] {
        for paths in [
            "a.hlsl b.hlsl -I inc",
            "@a.hlsl @b.hlsl -I @inc -fdebug-prefix-map=@=src",
        ] {
            let flags = format!("{target} {paths}");
            assert!(build(1, &flags) == build(4, &flags), "{flags}");
        }
    }
}
