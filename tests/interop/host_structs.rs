//! The emitted C, C++ and Rust compile alone and without a warning, which also proves their assertions.

use std::process::Command;

use libtest_mimic::Trial;

use crate::support::Folder;
use crate::support::random_structs::RandomStructs;

/// Lists the tests of this file, with the programs that each one needs.
pub fn tests() -> Vec<Trial> {
    vec![
        trial!(
            awkward_names_and_shared_tails_compile_under_each_rule_set,
            needs = ["cc", "c++", "rustc"]
        ),
        trial!(
            random_structs_compile_under_each_rule_set,
            needs = ["cc", "c++", "rustc"]
        ),
    ]
}

const AWKWARD: &str = "
    struct Light { float3 position; float range; float2 cone; };
    struct Wide { double d; float f; };
    struct Base { half h; };
    struct Derived : Base { uint low : 3; uint high : 9; bool on; };
    struct Empty {};
    struct u32 { int self, Self, crate, match, NULL, assert, linux, INT_MAX, _pad4, _; double match_; };
    template <typename T> struct Pair { T first, second; };
    namespace other { struct Light { int2 id; }; }
    enum Mode { Off, On };
    cbuffer Frame {
        float type[3]; float restrict; float3x3 normal; float impl; Light Light; float2 after; Wide wide; float fn;
        float2x2 grid[2][2]; float grid_last; Derived derived; Empty empty; u32 names; Pair<half3> pair; Mode mode;
        other::Light second; ::Light lights[2]; float friend_; float1x3 thin; int64_t big;
    };
    StructuredBuffer<other::Light> others; StructuredBuffer<float3x3> matrices; StructuredBuffer<Wide> wides;
    float loose;";

#[track_caller]
fn compiles(folder: &Folder, command: &str) {
    let (program, arguments) = command.split_once(' ').unwrap();
    let output = Command::new(program)
        .args(arguments.split(' '))
        .current_dir(folder.path(""))
        .output();
    let output = output.unwrap_or_else(|error| panic!("cannot start {program}: {error}"));
    assert!(
        output.status.success(),
        "{command}:\n{}",
        String::from_utf8_lossy(&output.stderr)
    );
}

fn host_structs_compile(source: &str, flags: &str) {
    let folder = Folder::with(&[("a.hlsl", source)]);
    for (language, file) in [("c", "host.h"), ("rust", "host.rs")] {
        let output = folder.run(&format!(
            "layout a.hlsl --emit {language} -enable-16bit-types {flags}"
        ));
        assert_eq!(output.status, Some(0), "{flags}: {}", output.stderr);
        folder.write(file, output.stdout);
    }
    let strict = "-Wall -Wextra -Wpedantic -Wpadded -Werror -fsyntax-only";
    compiles(
        &folder,
        &format!("cc -x c -std=c11 {strict} -include host.h host.h"),
    );
    compiles(&folder, &format!("c++ -x c++ -std=c++11 {strict} host.h"));
    compiles(
        &folder,
        "rustc --edition 2024 --crate-type lib --emit metadata -D warnings host.rs",
    );
}

fn awkward_names_and_shared_tails_compile_under_each_rule_set() {
    for flags in [
        "",
        "-Zpr",
        "-spirv",
        "-fvk-use-gl-layout",
        "-fvk-use-scalar-layout",
    ] {
        host_structs_compile(AWKWARD, flags);
    }
}

fn random_structs_compile_under_each_rule_set() {
    let mut generator = RandomStructs::new(1);
    let buffers = |index| {
        format!(
            "ConstantBuffer<{0}> c{index}; StructuredBuffer<{0}> s{index};",
            generator.declare()
        )
    };
    let buffers: String = (0..30).map(buffers).collect();
    for flags in [
        "",
        "-Zpr",
        "-spirv",
        "-fvk-use-gl-layout",
        "-fvk-use-scalar-layout",
    ] {
        host_structs_compile(&(generator.declarations.clone() + &buffers), flags);
    }
}
