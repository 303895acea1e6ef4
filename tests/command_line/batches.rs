//! Batches of compiles in one command: several shaders with `--out-dir`, and several values of a
//! macro with `--permute`.

use std::collections::BTreeMap;

use super::{COMPILE_ERROR, USAGE_ERROR, assert_contains};
use crate::support::{Folder, PLAIN};

/// A shader whose code depends on the macro `FOG`.
const FOGGY: &str = "
    #ifndef FOG
    #define FOG 9
    #endif
    float4 main() : SV_Target { return FOG; }";

#[test]
fn each_shader_is_compiled_into_the_folder_as_it_would_be_alone() {
    let vertex_shader = "float4 place(float4 p : P) : SV_Position { return p; }";
    let folder = Folder::with(&[
        ("s/a.hlsl", PLAIN),
        ("s/sky.vert", vertex_shader),
        ("s/sky.frag", PLAIN),
    ]);

    let stdout = folder.passes("s/a.hlsl s/sky.vert s/sky.frag --out-dir x/y -spirv");
    assert_eq!(stdout, "");
    let expected_names = ["a.spv", "sky.frag.spv", "sky.vert.spv"];
    assert_eq!(folder.names_in("x/y"), expected_names);

    let alone = folder.compiled("-T vs_6_0 -E place -spirv s/sky.vert -Fo out");
    assert!(folder.read("x/y/sky.vert.spv") == alone);
}

#[test]
fn side_files_in_a_folder_are_named_after_the_shader() {
    let folder = Folder::with(&[("s/a.hlsl", PLAIN)]);
    folder.passes("s/a.hlsl --out-dir z -MD -Fh z/ --reflect z/");
    let expected_names = ["a.dxil", "a.dxil.d", "a.h", "a.json"];
    assert_eq!(folder.names_in("z"), expected_names);
}

#[test]
fn a_batch_goes_on_after_a_failure_and_reports_file_by_file() {
    let folder = Folder::with(&[("good.hlsl", PLAIN)]);
    let bad_files: Vec<String> = (0..12).map(|index| format!("{index}.hlsl")).collect();
    for name in &bad_files {
        folder.write(name, "int a = x;\nint b = y;");
    }

    let output = folder.run(&format!(
        "{} good.hlsl --out-dir out -j 4 -fdiagnostics-format=clang",
        bad_files.join(" ")
    ));
    let stderr = output.stderr;
    assert_eq!(output.status, Some(COMPILE_ERROR), "{stderr}");
    assert!(stderr.ends_with("12 of 13 compiles failed\n"), "{stderr}");
    assert_eq!(folder.names_in("out"), ["good.dxil"]);

    // The two errors of each file come together, in the order of the command line.
    let errors = stderr.lines().filter(|line| line.contains("[E0300]"));
    let reported: Vec<&str> = errors.map(|line| line.split(':').next().unwrap()).collect();
    let expected: Vec<&String> = bad_files.iter().flat_map(|name| [name, name]).collect();
    assert_eq!(reported, expected);
}

#[test]
fn two_compiles_never_write_one_file() {
    let folder = Folder::with(&[("x/a.hlsl", PLAIN), ("y/a.hlsl", PLAIN)]);
    folder.fails(
        "x/a.hlsl y/a.hlsl --out-dir out",
        USAGE_ERROR,
        &["both `x/a.hlsl` and `y/a.hlsl` would write"],
    );
    folder.fails(
        "x/a.hlsl -o a.spv --permute A=f(1),f[1]",
        USAGE_ERROR,
        &["would write `a.A-f_1_.spv`"],
    );
    assert_eq!(folder.names(), ["x", "y"]);
}

#[test]
fn each_permutation_is_named_by_its_values_and_the_identical_ones_are_listed() {
    let folder = Folder::with(&[("a.hlsl", FOGGY)]);
    assert_eq!(
        folder.passes("a.hlsl -o a.spv --permute FOG=,0.5 --permute IDLE=0,1"),
        "identical: a.FOG-.IDLE-0.spv = a.FOG-.IDLE-1.spv\n\
         identical: a.FOG-0.5.IDLE-0.spv = a.FOG-0.5.IDLE-1.spv\n\
         4 built, 2 distinct, 2 compiles spared\n"
    );

    // An empty value leaves the macro undefined.
    let without_fog = folder.compiled("-T ps_6_0 -spirv a.hlsl -Fo out");
    assert!(folder.read("a.FOG-.IDLE-1.spv") == without_fog);
    let with_fog = folder.compiled("-T ps_6_0 -spirv a.hlsl -D FOG=0.5 -Fo out");
    assert!(folder.read("a.FOG-0.5.IDLE-1.spv") == with_fog);
}

#[test]
fn the_headers_of_permutations_define_arrays_of_different_names() {
    let folder = Folder::with(&[("a.hlsl", FOGGY)]);
    folder.passes("-T ps_6_0 a.hlsl -Fh a.h -Vn fog --permute FOG=1,2");
    assert_contains(&folder.text("a.FOG-1.h"), " fog_FOG_1[]");
    assert_contains(&folder.text("a.FOG-2.h"), " fog_FOG_2[]");
}

#[test]
fn a_failed_permutation_is_named_and_a_shared_warning_comes_once() {
    let source = "
        float4 main(float4 v : V) : SV_Target {
            float2 truncated = v;
            return truncated.x + A;
        }";
    let folder = Folder::with(&[("a.hlsl", source)]);

    let output = folder.run("a.hlsl --out-dir out --permute A=1,oops,2");
    assert_eq!(output.status, Some(COMPILE_ERROR), "{}", output.stderr);
    assert_contains(&output.stderr, "`a.hlsl` with A=oops failed");
    assert_eq!(output.stderr.matches("warning[").count(), 1);
    assert_eq!(folder.names_in("out").len(), 2);
}

/// Builds a batch in a new folder, and returns the outputs under their names. In `arguments`,
/// `ROOT/` stands for the absolute path of that folder.
fn build_in_new_folder(arguments: &str, threads: usize) -> BTreeMap<String, Vec<u8>> {
    let material = include_str!("../../samples/material.hlsl");
    let folder = Folder::with(&[
        ("a.hlsl", &format!("#include <h>\n{material}")),
        ("b.hlsl", include_str!("../../samples/blur.hlsl")),
        ("inc/h", "static int h;"),
    ]);
    let arguments = arguments.replace("ROOT/", &folder.path("").display().to_string());
    folder.passes(&format!(
        "{arguments} --out-dir out --reflect out/ --permute VERTICAL=,1 -j {threads}"
    ));

    let mut outputs = BTreeMap::new();
    for name in folder.names_in("out") {
        let contents = folder.read(&format!("out/{name}"));
        outputs.insert(name, contents);
    }
    outputs
}

#[test]
fn outputs_depend_neither_on_the_number_of_threads_nor_on_the_working_folder() {
    for debug_flags in [
        "-spirv -Zi",
        "-spirv -fspv-debug=vulkan-with-source",
        "-Zi -Zss -Qembed_debug -Fd out/",
    ] {
        for paths in [
            "a.hlsl b.hlsl -I inc",
            "ROOT/a.hlsl ROOT/b.hlsl -I ROOT/inc -fdebug-prefix-map=ROOT/=src",
        ] {
            let arguments = format!("{debug_flags} {paths}");
            let on_one_thread = build_in_new_folder(&arguments, 1);
            let on_four_threads = build_in_new_folder(&arguments, 4);
            assert!(on_one_thread == on_four_threads, "{arguments}");
        }
    }
}

#[test]
fn a_name_that_would_be_too_long_keeps_only_the_values_or_else_a_hash() {
    let folder = Folder::with(&[("a.hlsl", PLAIN)]);
    let long = "N".repeat(150);
    folder.passes(&format!(
        "a.hlsl --out-dir x --permute A{long}=0,1 --permute B{long}=2 -MD"
    ));
    let expected = ["a.0.2.dxil", "a.0.2.dxil.d", "a.1.2.dxil", "a.1.2.dxil.d"];
    assert_eq!(folder.names_in("x"), expected);

    folder.passes(&format!(
        "a.hlsl --out-dir y --permute A={long}{long}0,{long}{long}1"
    ));
    let lengths = Vec::from_iter(folder.names_in("y").iter().map(String::len));
    assert_eq!(lengths, ["a.0123456789abcdef.dxil".len(); 2]);
}

#[test]
fn a_job_without_permutations_counts_as_distinct() {
    let shader = "float4 main() : SV_Target { return 1; }";
    let jobs = "a.hlsl -o a.dxil --permute UNUSED=0,1\na.hlsl -o b.spv";
    let folder = Folder::with(&[("a.hlsl", shader), ("jobs", jobs)]);
    let summary = folder.passes("--jobs jobs");
    assert!(summary.contains("3 built, 2 distinct"), "{summary}");
}

#[test]
fn all_entries_does_not_warn_that_a_library_ignores_a_shader_that_it_builds() {
    let source = "
        [shader(\"raygeneration\")] void rays() {}
        [numthreads(1, 1, 1)] void main() {}";
    let folder = Folder::with(&[("a.hlsl", source)]);
    folder.passes("a.hlsl --all-entries --out-dir out -WX");
    assert_eq!(folder.names_in("out"), ["a.dxil", "a.main.dxil"]);
}
