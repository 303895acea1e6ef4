//! `hlslc layout --check-host` has a C++ compiler measure the user's own structs.

use libtest_mimic::Trial;

use crate::support::{Folder, Output};

/// Lists the tests of this file, with the programs that each one needs.
pub fn tests() -> Vec<Trial> {
    vec![
        trial!(each_difference_is_named_with_both_offsets, needs = ["c++"]),
        trial!(a_struct_is_found_however_it_is_declared, needs = ["c++"]),
        trial!(a_member_of_the_wrong_size_differs, needs = ["c++"]),
        trial!(what_is_not_compared_is_named, needs = ["c++"]),
        trial!(a_shared_header_is_checked_against_itself, needs = ["c++"]),
        trial!(the_compilers_error_is_passed_on, needs = ["c++"]),
        trial!(a_missing_compiler_is_named),
    ]
}

const PARTICLES: &str = "
    struct Particle { float2 size; float3 velocity; };
    StructuredBuffer<Particle> particles;";

const PACKED_MEMBERS: &str = "{ float size[2]; float velocity[3]; }";

fn check(shader: &str, header: &str, flags: &str) -> Output {
    let folder = Folder::with(&[("a.hlsl", shader), ("host.h", header)]);
    folder.run(&format!("layout a.hlsl --check-host host.h {flags}"))
}

#[track_caller]
fn assert_report(output: &Output, status: i32, parts: &[&str]) {
    let text = format!("{}{}", output.stdout, output.stderr);
    assert_eq!(output.status, Some(status), "{text}");
    for part in parts {
        assert!(text.contains(part), "no `{part}` in:\n{text}");
    }
}

fn each_difference_is_named_with_both_offsets() {
    let header = format!("struct Particle {PACKED_MEMBERS};");
    assert_report(&check(PARTICLES, &header, ""), 0, &["matches 1 buffer."]);

    let differences = [
        "`particles[0].velocity` differs. host: offset 8; shader: offset 16",
        "the size differs. host: 20; shader: 32",
    ];
    assert_report(&check(PARTICLES, &header, "-spirv"), 1, &differences);
}

fn a_struct_is_found_however_it_is_declared() {
    for header in [
        "namespace a { inline namespace b { struct alignas(4) Particle final @; } }",
        "namespace a::b { struct Base @; class Particle : public Base {}; }",
        "extern \"C\" { typedef struct @ Particle; }",
        "template <int N> struct Of @; using Particle = Of<1>;",
        "const char *a = \"{\", *b = R\"x(\" {)x\", c = '{'; struct Particle; struct Particle @;",
        "void f() { struct Particle {}; } int undefined(); int x = undefined(); struct Particle @;",
    ] {
        let output = check(PARTICLES, &header.replace('@', PACKED_MEMBERS), "");
        assert_report(&output, 0, &["matches 1 buffer."]);
    }
}

fn a_member_of_the_wrong_size_differs() {
    let shader = "
        struct Light { float range; };
        cbuffer Frame { float weights[2]; float3x3 normal; Light lights[2]; bool on; };";
    let header = "
        #include <array>
        struct Light { float range; };
        struct Frame {
            float weights[2];
            alignas(32) float normal[9];
            alignas(16) std::array<Light, 2> lights;
            float gap[3];
            bool on;
        };";
    let differences = [
        "`weights` differs. host: offset 0, size 8; shader: offset 0, size 20, stride 16",
        "`normal` differs. host: offset 32, size 36; shader: offset 32, size 44, stride 16",
        "`lights` differs. host: offset 80, size 8; shader: offset 80, size 20, stride 16",
        "`on` differs. host: offset 100, size 1; shader: offset 100, size 4",
    ];
    assert_report(&check(shader, header, ""), 1, &differences);
}

fn what_is_not_compared_is_named() {
    let shader = format!("{PARTICLES} cbuffer Other {{ float x; }};");
    let header = "struct Particle { float size[2]; float speed[3]; };";
    let notes = [
        "not compared: cbuffer Other, since the header has no `Other`",
        "not compared: `particles[0].velocity`, which the host lacks",
    ];
    assert_report(&check(&shader, header, ""), 0, &notes);
    assert_report(&check(&shader, "", ""), 1, &["share no struct to compare"]);
}

fn a_shared_header_is_checked_against_itself() {
    let header = "
        #ifdef __cplusplus
        struct float3 { float x, y, z; };
        #define CBUFFER struct
        #else
        #define CBUFFER cbuffer
        #endif
        CBUFFER Frame { float weights[COUNT]; float3 first; float3 second; };";
    let folder = Folder::with(&[("shared.h", header)]);
    let output = folder.run("layout shared.h --check-host shared.h -D COUNT=1");
    assert_report(&output, 0, &["matches 1 buffer."]);

    let output = folder.run("layout shared.h --check-host shared.h -D COUNT=2");
    assert_report(&output, 1, &["host: offset 8; shader: offset 20"]);
}

fn the_compilers_error_is_passed_on() {
    let output = check(PARTICLES, "#include <no_such_engine.h>", "");
    assert_report(&output, 1, &["no_such_engine.h", "`CXXFLAGS`"]);
}

fn a_missing_compiler_is_named() {
    let folder = Folder::with(&[("a.hlsl", PARTICLES), ("host.h", "")]);
    let mut command = folder.command("layout a.hlsl --check-host host.h");
    let output = command.env("CXX", "no-such-compiler").output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(
        message.contains("cannot run `no-such-compiler`"),
        "{message}"
    );
}
