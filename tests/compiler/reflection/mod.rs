//! What `--reflect` says of a shader, and what Direct3D's and Vulkan's own readers are given.

mod direct3d;
mod peers;
mod record;

use std::fs;

use crate::command_line::Folder;
use crate::dxil::bitstream::Block;

/// Compiles `a.hlsl`, and gives the files with these names.
#[track_caller]
pub fn outputs<const N: usize>(folder: &Folder, flags: &str, names: [&str; N]) -> [Vec<u8>; N] {
    let output = folder.run(&format!("a.hlsl {flags}"));
    assert_eq!(output.status, Some(0), "{flags}: {}", output.stderr);
    names.map(|name| fs::read(folder.path(name)).unwrap_or_else(|error| panic!("{name}: {error}")))
}

pub fn word(bytes: &[u8], offset: usize) -> usize {
    u32::from_le_bytes(bytes[offset..][..4].try_into().expect("four bytes")) as usize
}

/// The tag and the contents of each part of a container.
pub fn parts(container: &[u8]) -> Vec<(&str, &[u8])> {
    let starts =
        (0..word(container, 28)).map(|index| &container[word(container, 32 + 4 * index)..]);
    starts
        .map(|part| {
            (
                str::from_utf8(&part[..4]).expect("a tag is text"),
                &part[8..][..word(part, 4)],
            )
        })
        .collect()
}

pub fn part<'a>(container: &'a [u8], tag: &str) -> Option<&'a [u8]> {
    parts(container)
        .into_iter()
        .find(|part| part.0 == tag)
        .map(|part| part.1)
}

/// Whether the module in a part holds this text.
pub fn bitcode_has(part: &[u8], text: &str) -> bool {
    Block::module(part).has_text(text)
}
