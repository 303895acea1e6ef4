//! Tests of where `#include` looks for a file, and of when it skips one.

use super::{default_options, preprocess_files};
use crate::target::Options;

#[test]
fn a_quoted_include_is_sought_beside_each_includer_before_the_folders() {
    let files = [
        (
            "top/a",
            "#include \"sub\\b\"\n#include <c>\n#define NAME \"e\"\n#include NAME",
        ),
        ("top/sub/b", "#include \"c\"\n#include \"d\""),
        ("top/sub/c", "beside"),
        ("top/c", "wrong"),
        ("top/d", "above"),
        ("lib/c", "angled"),
        ("lib/d", "wrong"),
        ("lib/e", "last"),
    ];
    let options = Options {
        include_dirs: vec!["lib".into()],
        ..default_options()
    };
    assert_eq!(
        preprocess_files(&files, &options).words(),
        "beside above angled last"
    );
}

#[test]
fn a_guarded_file_is_entered_once_until_its_macro_is_undefined() {
    let main = r#"
        #include "guarded"
        #include "guarded"
        #include "once"
        #include "once"
        #undef G
        #include "guarded""#;
    let files = [
        ("main", main),
        ("guarded", "// c\n#ifndef G\n#define G\ng\n#endif // G\n"),
        ("once", "#pragma once\no"),
    ];
    let run = preprocess_files(&files, &default_options());
    assert_eq!(run.words(), "g o g");

    let entered: Vec<&str> = run.sources.files().map(|file| file.name()).collect();
    assert_eq!(
        entered,
        ["<built-in>", "main", "guarded", "once", "guarded"]
    );
}

#[test]
fn text_outside_an_ifndef_makes_it_no_guard() {
    let headers = [
        "x\n#ifndef G\n#define G\n#endif",
        "#ifndef G\n#define G\n#endif\nx",
        "#ifndef G\n#define G\nx\n#else\nx\n#endif",
    ];
    for header in headers {
        let files = [("a", "#include \"g\"\n#include \"g\""), ("g", header)];
        assert_eq!(preprocess_files(&files, &default_options()).words(), "x x");
    }
}

#[test]
fn a_folder_comes_before_a_built_in_header() {
    let main = ("a", "#include <vk/spirv.h>");
    let options = Options {
        include_dirs: vec!["dxc".into()],
        ..default_options()
    };
    let run = preprocess_files(&[main, ("dxc/vk/spirv.h", "found")], &options);
    assert_eq!(run.words(), "found");
}
