//! The C, C++ and Rust structs that `hlslc layout --emit` writes compile alone, with no warning.
//!
//! The emitted files assert each member's offset and each struct's size at compile time. So a clean
//! compile also shows that the host's layout is the shader's.

use libtest_mimic::Trial;

use crate::programs::run_in;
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
            random_structs_compile_and_pass_the_check_under_each_rule_set,
            needs = ["cc", "c++", "rustc"]
        ),
    ]
}

/// The flags that choose each set of layout rules.
const RULE_SETS: [&str; 5] = [
    "",
    "-Zpr",
    "-spirv",
    "-fvk-use-gl-layout",
    "-fvk-use-scalar-layout",
];

/// Declarations that are hard to write in a host language. Some names are its keywords, macros or
/// types, or clash with names that the emitter makes up. Some members are packed into the tail of
/// the array, the matrix or the struct before them.
const AWKWARD_DECLARATIONS: &str = "
    struct Light { float3 position; float range; float2 cone; };
    struct Wide { double d; float f; };
    struct Base { half h; };
    struct Derived : Base { uint low : 3; uint high : 9; bool on; };
    struct Empty {};
    struct u32 {
        int self, Self, crate, match, NULL, assert, linux, INT_MAX, _pad4, _;
        double match_;
    };
    template <typename T> struct Pair { T first, second; };
    namespace other { struct Light { int2 id; }; }
    enum Mode { Off, On };

    cbuffer Frame {
        float type[3]; float restrict;
        float3x3 normal; float impl;
        Light Light; float2 after;
        Wide wide; float fn;
        float2x2 grid[2][2]; float grid_last;
        Derived derived;
        Empty empty;
        u32 names;
        Pair<half3> pair;
        Mode mode;
        other::Light second;
        ::Light lights[2]; float friend_;
        float1x3 thin;
        int64_t big;
    };
    StructuredBuffer<other::Light> others;
    StructuredBuffer<float3x3> matrices;
    StructuredBuffer<Wide> wides;
    float loose;";

fn awkward_names_and_shared_tails_compile_under_each_rule_set() {
    for flags in RULE_SETS {
        assert_host_structs_compile(AWKWARD_DECLARATIONS, flags);
    }
}

fn random_structs_compile_and_pass_the_check_under_each_rule_set() {
    let mut generator = RandomStructs::new(1);
    let mut buffers = String::new();
    for index in 0..30 {
        let ty = generator.declare();
        buffers += &format!("ConstantBuffer<{ty}> c{index}; StructuredBuffer<{ty}> s{index};");
    }

    let source = generator.declarations + &buffers;
    for flags in RULE_SETS {
        let folder = assert_host_structs_compile(&source, flags);
        let flags = format!("-enable-16bit-types -no-warnings {flags}");
        folder.passes(&format!("layout a.hlsl --check-host host.h {flags}"));
    }
}

/// Emits the structs of a shader, and compiles them as C, as C++ and as Rust. Returns the folder
/// that has the shader and the header.
fn assert_host_structs_compile(source: &str, flags: &str) -> Folder {
    let folder = Folder::with(&[("a.hlsl", source)]);
    for (language, file) in [("c", "host.h"), ("rust", "host.rs")] {
        let arguments = format!("layout a.hlsl --emit {language} -enable-16bit-types {flags}");
        let output = folder.run(&arguments);
        assert_eq!(output.status, Some(0), "{flags}: {}", output.stderr);
        folder.write(file, output.stdout);
    }

    // `-Wpadded` shows that all padding is explicit. The C compiler reads the header twice, which
    // shows that the header may be included twice.
    let strict = "-Wall -Wextra -Wpedantic -Wpadded -Werror -fsyntax-only";
    let c_arguments = format!("-x c -std=c11 {strict} -include host.h host.h");
    let cpp_arguments = format!("-x c++ -std=c++11 {strict} host.h");
    let rust_arguments = "--edition 2024 --crate-type lib --emit metadata -D warnings host.rs";
    run_in(&folder, "cc", &c_arguments);
    run_in(&folder, "c++", &cpp_arguments);
    run_in(&folder, "rustc", rust_arguments);
    folder
}
