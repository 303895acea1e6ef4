//! How the headers that are built in, such as `<type_traits>`, are found and shown.

use std::io;
use std::path::Path;

use hlslc::{Options, Target, compile};

use crate::support::Folder;

const SHADER: &str = "#include <vector_utils>
#if !__has_include(<vk/spirv.h>) || __has_include(\"vk/spirv.h\")
#error only angle brackets find a built-in header
#endif
float2 main(float4 v : V) : SV_Target { return hlsl::slice<FIRST, 2>(v); }
";

#[test]
fn a_depfile_does_not_list_a_built_in_header() {
    let folder = Folder::with(&[("a.hlsl", SHADER)]);
    assert_eq!(folder.passes("-M -I none a.hlsl"), "a.hlsl: a.hlsl\n");
}

#[test]
fn the_library_has_the_headers_without_any_file() {
    let no_files = |_: &Path| -> io::Result<Vec<u8>> { Err(io::ErrorKind::NotFound.into()) };
    let options = Options::new(Target::Dxil)
        .profile("ps_6_0")
        .define("FIRST", "1");
    let output = compile("a.hlsl", SHADER, &options, no_files).unwrap();

    let folder = Folder::with(&[("a.hlsl", SHADER)]);
    assert!(output.binary == folder.compiled("-T ps_6_0 -DFIRST=1 a.hlsl -Fo out"));
}

#[test]
fn a_diagnostic_shows_the_text_of_a_built_in_header() {
    let folder = Folder::with(&[("a.hlsl", "#include <vk/khr/cooperative_matrix.h>")]);
    let texts = [
        "<built-in:hlsl>/vk/khr/cooperative_matrix.h:",
        "#error cooperative matrices need",
        "included from a.hlsl:1",
    ];
    folder.fails("check -spirv a.hlsl", 1, &texts);
}

#[test]
fn a_slice_must_lie_inside_its_vector() {
    let folder = Folder::with(&[("a.hlsl", SHADER)]);
    folder.fails("-T ps_6_0 -DFIRST=3 a.hlsl", 1, &["a.hlsl:5", "slice"]);
}

#[test]
fn a_header_that_is_not_found_says_why() {
    let includes = [
        ("\"type_traits\"", "only in angle brackets"),
        ("<dx/linalg.h>", "shader model 6.10"),
    ];
    for (name, reason) in includes {
        let folder = Folder::with(&[("a.hlsl", &format!("#include {name}"))]);
        folder.fails("check a.hlsl", 1, &[reason]);
    }
}
