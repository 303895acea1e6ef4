//! Batches that an engine can use: `--jobs`, with a line for each compile, and `--all-entries`.

use super::{COMPILE_ERROR, USAGE_ERROR};
use crate::support::{Folder, PLAIN};

const THREE_STAGES: &str = "
    float4 tint() : COLOR { return 1; }
    float4 place(float4 p : POSITION) : SV_Position { return p * tint(); }
    float4 shade() : SV_Target { return tint(); }
    #if BLUR
    [numthreads(8, 8, 1)] void blur() {}
    #endif";

#[test]
fn each_line_is_compiled_as_it_would_be_alone() {
    // The file is as Windows saves it, and its fourth line ends in a backslash.
    let jobs = "\u{feff}# The sky\r\n\
        -T vs_6_0 -E place \"the sky.hlsl\" -Fo sky.vs -MF sky.d\r\n\
        \r\n\
        -T ps_6_0 a.hlsl -Fo a.dxil -Fsh hashes\\\r\n\
        a.hlsl -o a.spv --permute N=1,2\r\n";
    let folder = Folder::with(&[
        ("the sky.hlsl", THREE_STAGES),
        ("a.hlsl", PLAIN),
        ("jobs", jobs),
    ]);
    folder.passes("--jobs jobs -Od -j 2");

    assert!(folder.read("a.dxil") == folder.compiled("-T ps_6_0 a.hlsl -Od -Fo out"));
    assert!(folder.read("a.N-2.spv") == folder.compiled("-T ps_6_0 -spirv a.hlsl -Od -Fo out"));
    assert_eq!(folder.text("sky.d"), "sky.vs: the\\ sky.hlsl\n");
    assert_eq!(folder.names_in("hashes"), ["a.hash"]);
}

#[test]
fn a_failed_compile_names_its_line_and_the_others_are_built() {
    let jobs = "a.hlsl -T ps_6_0 -E missing -Fo first\na.hlsl -T ps_6_0 -Fo second";
    let folder = Folder::with(&[("a.hlsl", PLAIN), ("jobs", jobs)]);
    let expected = ["`a.hlsl` at jobs:1 failed", "1 of 2 compiles failed"];
    folder.fails("--jobs jobs", COMPILE_ERROR, &expected);
    assert_eq!(folder.names(), ["a.hlsl", "jobs", "second"]);
}

#[test]
fn a_wrong_line_is_named_and_nothing_is_built() {
    for (line, message) in [
        ("a.hlsl -T ps_9_9 -Fo b", "jobs:2: "),
        (
            "a.hlsl -T ps_6_0",
            "jobs:2: there is no place for the output",
        ),
        (
            "a.hlsl -o b.spv -j 7",
            "jobs:2: `-j` holds for the whole batch",
        ),
        (
            "check a.hlsl",
            "jobs:2: this line does not ask for a compile",
        ),
        ("--jobs jobs", "jobs:2: a batch has only one `--jobs`"),
        (
            "a.hlsl -o a.spv",
            "at jobs:1 and `a.hlsl` at jobs:2 would write",
        ),
        (
            "a.hlsl -T ps_6_0 -Fo jobs",
            "is both a response file and an output",
        ),
    ] {
        let jobs = format!("a.hlsl -o a.spv\n{line}");
        let folder = Folder::with(&[("a.hlsl", PLAIN), ("jobs", &jobs)]);
        folder.fails("--jobs jobs", USAGE_ERROR, &[message]);
        assert_eq!(folder.names(), ["a.hlsl", "jobs"]);
    }
    let folder = Folder::with(&[("a.hlsl", PLAIN), ("jobs", "")]);
    folder.fails(
        "--jobs jobs a.hlsl",
        USAGE_ERROR,
        &["is named beside `--jobs`"],
    );
    folder.fails("--jobs missing", USAGE_ERROR, &["cannot read `missing`"]);
}

#[test]
fn every_entry_point_of_every_permutation_is_built() {
    let folder = Folder::with(&[("a.hlsl", THREE_STAGES)]);
    folder.passes("a.hlsl --all-entries --out-dir all --permute BLUR=0,1");
    let expected = [
        "a.blur.BLUR-1.dxil",
        "a.place.BLUR-0.dxil",
        "a.place.BLUR-1.dxil",
        "a.shade.BLUR-0.dxil",
        "a.shade.BLUR-1.dxil",
    ];
    assert_eq!(folder.names_in("all"), expected);
    let alone = folder.compiled("-T vs_6_0 -E place a.hlsl -Fo out");
    assert!(folder.read("all/a.place.BLUR-1.dxil") == alone);

    folder.passes("a.hlsl --all-entries -T ps_6_6 --out-dir pixel -MD");
    assert_eq!(folder.names_in("pixel"), ["a.shade.dxil", "a.shade.dxil.d"]);
}

#[test]
fn each_stage_of_the_same_files_may_have_its_own_line() {
    let jobs = "-T vs_6_0 a.hlsl b.hlsl\n-T ps_6_0 a.hlsl b.hlsl";
    let with_helper =
        format!("{PLAIN} namespace unused {{ float4 f() : SV_Target {{ return 0; }} }}");
    let folder = Folder::with(&[
        ("a.hlsl", THREE_STAGES),
        ("b.hlsl", &with_helper),
        ("jobs", jobs),
    ]);
    folder.passes("--jobs jobs --all-entries --out-dir all");
    assert_eq!(
        folder.names_in("all"),
        ["a.place.dxil", "a.shade.dxil", "b.main.dxil"]
    );
}

#[test]
fn a_technique_at_the_end_of_a_shared_header_changes_no_verdict() {
    // One of these lengths puts a checkpoint just after the technique.
    for count in 60..66 {
        let header: String = (0..count).map(|n| format!("static int a{n};\n")).collect();
        let source = format!("{header}technique T {{ pass P {{ }} }}\nfloat (NAME);\n{PLAIN}");
        let folder = Folder::with(&[("a.hlsl", &source)]);
        let alone = folder.run("a.hlsl -o a.spv").status;
        let stderr = folder
            .run("a.hlsl -o a.spv --permute NAME=x,y,z -j 1")
            .stderr;
        assert_eq!(alone != Some(0), stderr.contains("3 of 3 compiles failed"));
    }
}

#[test]
fn the_ray_tracing_shaders_of_a_file_become_one_library() {
    let source = format!(
        r#"{PLAIN}
        [shader("raygeneration")] void near() {{}}
        [shader("raygeneration")] void far() {{}}"#
    );
    let folder = Folder::with(&[("a.hlsl", &source)]);
    folder.passes("a.hlsl --all-entries --out-dir all");
    assert_eq!(folder.names_in("all"), ["a.dxil", "a.main.dxil"]);
    assert!(folder.read("all/a.dxil") == folder.compiled("-T lib_6_3 a.hlsl -Fo out"));
}

#[test]
fn a_file_whose_entry_points_are_in_doubt_is_named() {
    let folder = Folder::with(&[
        ("a.hlsl", THREE_STAGES),
        ("b.hlsl", ""),
        ("c.hlsl", "int x = y;"),
    ]);
    let several = [
        "2 functions could be the entry point in `a.hlsl`",
        "`--all-entries`",
    ];
    folder.fails("a.hlsl --out-dir all", COMPILE_ERROR, &several);
    let errors = ["there is no entry point in `b.hlsl`", "unknown name `y`"];
    folder.fails(
        "b.hlsl c.hlsl --all-entries --out-dir all",
        COMPILE_ERROR,
        &errors,
    );
    folder.fails(
        "a.hlsl --all-entries -E shade -o a.spv",
        USAGE_ERROR,
        &["does not go with `-E`"],
    );
}
