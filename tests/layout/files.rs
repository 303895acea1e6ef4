//! `hlslc layout` reads several files at once, and `-o` writes its report to a file.

use serde_json::Value;

use super::assert_has;
use crate::support::Folder;

/// Makes two shaders that share a header. Only the buffer of the second differs under Vulkan.
fn engine() -> Folder {
    Folder::with(&[
        ("common.h", "cbuffer Frame { float time; };"),
        ("a.hlsl", "#include \"common.h\"\ncbuffer A { float a; };"),
        (
            "b.hlsl",
            "#include \"common.h\"\nStructuredBuffer<float3> b;",
        ),
    ])
}

#[test]
fn a_shared_buffer_is_shown_once_in_every_report() {
    let folder = engine();
    for (option, shared) in [
        ("", "cbuffer Frame"),
        ("--map", "cbuffer Frame"),
        ("--compare dx,vk", "cbuffer Frame"),
        ("--explain time", "cbuffer Frame"),
        ("--check dx,vkdx", "cbuffer Frame"),
        ("--emit svg", "cbuffer Frame"),
        ("--emit c", "typedef struct Frame"),
        ("--emit rust", "pub struct Frame"),
    ] {
        let text = folder.passes(&format!("layout a.hlsl b.hlsl {option}"));
        assert_eq!(text.matches(shared).count(), 1, "{option}:\n{text}");
    }
}

#[test]
fn json_names_the_first_file_that_has_each_buffer() {
    let text = engine().passes("layout a.hlsl b.hlsl --emit json");
    let document: Value = serde_json::from_str(&text).unwrap();
    let mut found = Vec::new();
    for buffer in document["buffers"].as_array().unwrap() {
        found.push([&buffer["name"], &buffer["file"]].map(|value| value.as_str().unwrap()));
    }
    assert_eq!(
        found,
        [["Frame", "a.hlsl"], ["A", "a.hlsl"], ["b", "b.hlsl"]]
    );
}

#[test]
fn a_check_fails_if_any_file_differs() {
    let output = engine().run("layout a.hlsl b.hlsl --check dx,vk");
    assert_eq!(output.status, Some(1));
    let expected = ["==> b.hlsl <==\n\nStructuredBuffer", "on 1 of 3 buffers"];
    assert_has(&output.stdout, &expected);
}

#[test]
fn a_type_need_be_in_only_one_file() {
    let folder = engine();
    assert_has(
        &folder.passes("layout a.hlsl b.hlsl --type A"),
        &["a float"],
    );
    folder.fails("layout a.hlsl b.hlsl --type Z", 1, &["is called `Z`"]);
}

#[test]
fn o_writes_what_would_be_printed() {
    let folder = engine();
    for option in [
        "--emit c",
        "--emit rust",
        "--emit json",
        "--emit svg",
        "--map",
    ] {
        let printed = folder.passes(&format!("layout a.hlsl {option}"));
        assert_eq!(folder.passes(&format!("layout a.hlsl {option} -o out")), "");
        assert_eq!(folder.text("out"), printed);
    }
}

#[test]
fn the_extension_of_o_chooses_the_format() {
    let folder = engine();
    folder.passes("layout a.hlsl -o out.rs");
    assert_eq!(
        folder.text("out.rs"),
        folder.passes("layout a.hlsl --emit rust")
    );
}

#[test]
fn o_replaces_no_input_and_writes_no_incomplete_report() {
    let folder = engine();
    folder.fails("layout a.hlsl -o common.h", 1, &["an input and an output"]);
    assert_eq!(folder.text("common.h"), "cbuffer Frame { float time; };");

    folder.write("c.hlsl", "struct S { Unknown x; }; ConstantBuffer<S> s;");
    folder.fails("layout a.hlsl c.hlsl -o out.h", 1, &["has no layout"]);
    assert!(!folder.path("out.h").exists());
}

#[test]
fn a_compiles_emit_takes_o_too() {
    let folder = Folder::with(&[("a.hlsl", "float4 main() : SV_Target { return 1; }")]);
    for stage in ["tokens", "ast", "lowered", "ir", "asm"] {
        let printed = folder.passes(&format!("a.hlsl -T ps_6_0 --emit {stage}"));
        folder.passes(&format!("a.hlsl -T ps_6_0 --emit {stage} -o out.txt"));
        assert_eq!(folder.text("out.txt"), printed);
    }
}
