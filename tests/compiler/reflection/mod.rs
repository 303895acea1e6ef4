//! What `--reflect` says of a shader, and what Direct3D's and Vulkan's own readers are given.

mod direct3d;
mod peers;
mod record;

use std::fs;

use crate::command_line::Folder;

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
    let starts = (0..word(container, 28)).map(|index| &container[word(container, 32 + 4 * index)..]);
    starts.map(|part| (str::from_utf8(&part[..4]).expect("a tag is text"), &part[8..][..word(part, 4)])).collect()
}

pub fn part<'a>(container: &'a [u8], tag: &str) -> Option<&'a [u8]> {
    parts(container).into_iter().find(|part| part.0 == tag).map(|part| part.1)
}

/// Whether bitcode holds this text. Each letter is two chunks of six bits, and the text may start at any bit.
pub fn bitcode_has(bitcode: &[u8], text: &str) -> bool {
    let chunks = text.bytes().flat_map(|byte| [byte & 31 | 32, byte >> 5]);
    let wanted: Vec<u8> = chunks.flat_map(|chunk| (0..6).map(move |bit| chunk >> bit & 1)).collect();
    let bits: Vec<u8> = bitcode.iter().flat_map(|byte| (0..8).map(move |bit| byte >> bit & 1)).collect();
    bits.windows(wanted.len()).any(|window| window == wanted)
}
