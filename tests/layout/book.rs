//! The output and the picture in the book's chapter on layout are what `hlslc layout` prints.
//!
//! With `UPDATE_BOOK=1`, the tests rewrite them. The chapter holds both the files and the commands:
//!
//! - An `hlsl` block whose first line is a comment is a file. The comment is the file's name.
//! - A `console` block holds one `$ hlslc` command, followed by that command's output.

use std::path::PathBuf;
use std::{env, fs};

use crate::support::{Folder, repository};

const CHAPTER: &str = "layout.md";
const PICTURE: &str = "layout.svg";

// The text that opens each kind of block, and the text that closes either.
const FILE_START: &str = "```hlsl\n// ";
const COMMAND_START: &str = "```console\n$ hlslc ";
const BLOCK_END: &str = "```";

/// The matrix that the chapter's host uploads, row by row, and that `--decode` reads.
const UPLOADED_MATRIX: [[f32; 4]; 4] = [
    [1.0, 0.0, 0.0, 10.0],
    [0.0, 1.0, 0.0, 20.0],
    [0.0, 0.0, 1.0, 30.0],
    [0.0, 0.0, 0.0, 1.0],
];

#[test]
fn the_chapter_shows_what_its_commands_print() {
    let chapter = read_from_book(CHAPTER);
    let folder = write_example_files(&chapter);

    // Build the chapter again, with fresh output in each `console` block.
    let mut pieces = chapter.split(COMMAND_START);
    let mut fresh_chapter = pieces.next().unwrap().to_owned();
    for piece in pieces {
        let (block, text_after) = piece.split_once(BLOCK_END).unwrap();
        let (arguments, _old_output) = block.split_once('\n').unwrap();
        let output = folder.run(arguments);
        assert_eq!(output.stderr, "", "{arguments}");

        fresh_chapter += &format!("{COMMAND_START}{arguments}\n{}{BLOCK_END}", output.stdout);
        fresh_chapter += text_after;
    }
    assert_up_to_date(CHAPTER, &fresh_chapter);
}

#[test]
fn the_chapters_picture_is_what_the_command_draws() {
    let folder = write_example_files(&read_from_book(CHAPTER));
    let output = folder.run("layout particles.hlsli --compare dx,vk --emit svg");
    assert_up_to_date(PICTURE, &output.stdout);
}

/// Makes a folder with the files that the chapter's commands read.
fn write_example_files(chapter: &str) -> Folder {
    let folder = Folder::with(&[]);
    for piece in chapter.split(FILE_START).skip(1) {
        let (block, _) = piece.split_once(BLOCK_END).unwrap();
        let (name, source) = block.split_once('\n').unwrap();
        // A blank line takes the comment's place, so that line numbers are the same as in the book.
        folder.write(name, format!("\n{source}"));
    }

    let floats = UPLOADED_MATRIX.as_flattened();
    let bytes: Vec<u8> = floats
        .iter()
        .flat_map(|value| value.to_le_bytes())
        .collect();
    folder.write("upload.bin", bytes);
    folder
}

/// Asserts that a file of the book has this text. Under `UPDATE_BOOK`, writes the text first.
fn assert_up_to_date(name: &str, text: &str) {
    if env::var_os("UPDATE_BOOK").is_some() {
        fs::write(path_in_book(name), text).unwrap();
    }
    assert_eq!(
        read_from_book(name),
        text,
        "{name} is stale; run this test with UPDATE_BOOK=1"
    );
}

/// Returns the text of a file with Unix line endings. A missing file counts as empty.
fn read_from_book(name: &str) -> String {
    let text = fs::read_to_string(path_in_book(name)).unwrap_or_default();
    text.replace("\r\n", "\n")
}

fn path_in_book(name: &str) -> PathBuf {
    repository().join("book/src").join(name)
}
