//! The chapter's output and its picture are what the command prints. `UPDATE_BOOK=1` rewrites them.

use std::fs;
use std::path::Path;

use crate::support::Folder;

fn assert_current(name: &str, make: impl Fn(&Folder, &str) -> String) {
    let book = Path::new(env!("CARGO_MANIFEST_DIR")).join("book/src");
    let read = |name| {
        fs::read_to_string(book.join(name))
            .unwrap_or_default()
            .replace("\r\n", "\n")
    };
    // Each example's first line is a comment with its file's name.
    let (chapter, folder) = (read("layout.md"), Folder::with(&[]));
    for example in chapter.split("```hlsl\n// ").skip(1) {
        let (file, rest) = example.split_once('\n').unwrap();
        folder.write(file, format!("\n{}", rest.split_once("```").unwrap().0));
    }
    // The host uploads this, row by row.
    let upload = [1, 0, 0, 10, 0, 1, 0, 20, 0, 0, 1, 30, 0, 0, 0, 1];
    folder.write(
        "upload.bin",
        upload.map(|number| (number as f32).to_le_bytes()).concat(),
    );

    let current = make(&folder, &chapter);
    if std::env::var_os("UPDATE_BOOK").is_some() {
        fs::write(book.join(name), &current).unwrap();
    }
    assert_eq!(
        read(name),
        current,
        "{name} is stale; run this test with UPDATE_BOOK=1"
    );
}

#[test]
fn the_chapters_output_is_real() {
    const START: &str = "```console\n$ hlslc ";
    assert_current("layout.md", |folder, chapter| {
        let mut parts = chapter.split(START);
        let mut current = parts.next().unwrap().to_owned();
        for part in parts {
            let (command, rest) = part.split_once('\n').unwrap();
            let output = folder.run(command);
            assert_eq!(output.stderr, "");
            current += &format!(
                "{START}{command}\n{}```{}",
                output.stdout,
                rest.split_once("```").unwrap().1
            );
        }
        current
    });
}

#[test]
fn the_chapters_picture_is_real() {
    assert_current("layout.svg", |folder, _| {
        folder
            .run("layout particles.hlsli -spirv --emit svg")
            .stdout
    });
}
