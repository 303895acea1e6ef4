//! The container that Direct3D loads: a list of tagged parts, signed.

mod description;
mod hash;
mod order;
mod pipeline_state;
mod signature;

pub use description::{describe, kind};
pub use hash::md5;

use crate::rootsig::RootSignature;

/// A part's tag and contents.
pub type Part = ([u8; 4], Vec<u8>);

/// The signature covers everything after the magic number and itself.
const SIGNED_FROM: usize = 20;
const HEADER_BYTES: usize = 32;

/// Appends little-endian words.
pub trait Words {
    fn words(&mut self, words: impl IntoIterator<Item = u32>);
}

impl Words for Vec<u8> {
    fn words(&mut self, words: impl IntoIterator<Item = u32>) {
        words
            .into_iter()
            .for_each(|word| self.extend(word.to_le_bytes()));
    }
}

pub fn root_signature(root: &RootSignature) -> Part {
    (*b"RTS0", root.serialise())
}

/// Bitcode after the header that says what kind of program it is, for shader model 6.`minor`.
pub fn program(kind: u8, minor: u8, bitcode: &[u8]) -> Vec<u8> {
    const BITCODE_OFFSET: u32 = 16;
    let (mut program, minor, length) = (
        Vec::with_capacity(24 + bitcode.len()),
        u32::from(minor),
        bitcode.len() as u32,
    );
    program.words([u32::from(kind) << 16 | 6 << 4 | minor, 6 + length / 4]);
    program.words([
        u32::from_le_bytes(*b"DXIL"),
        1 << 8 | minor,
        BITCODE_OFFSET,
        length,
    ]);
    program.extend(bitcode);
    program
}

/// The `VERS` part of a container, if it has a sound one. DXC's linker joins libraries only where theirs are equal.
pub fn compiler_version(container: &[u8]) -> Option<&[u8]> {
    const FIXED_BYTES: usize = 16;
    let word = |bytes: &[u8], at: usize| {
        Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?) as usize)
    };
    let count = word(container.strip_prefix(b"DXBC")?, HEADER_BYTES - 8)?;
    let mut parts =
        (0..count).map_while(|index| container.get(word(container, HEADER_BYTES + 4 * index)?..));
    let part = parts.find(|part| part.starts_with(b"VERS"))?;
    let version = part.get(8..)?.get(..word(part, 4)?)?;
    // The commit's hash and the version's text follow the numbers, and each ends in a zero.
    let text_bytes = word(version, FIXED_BYTES - 4)?;
    let is_sound = version.len() == (FIXED_BYTES + text_bytes).next_multiple_of(4)
        && version[FIXED_BYTES..][..text_bytes].ends_with(&[0]);
    is_sound.then_some(version)
}

pub fn assemble(parts: &[&Part]) -> Vec<u8> {
    let mut offsets = vec![(HEADER_BYTES + 4 * parts.len()) as u32];
    parts.iter().for_each(|(_, contents)| {
        offsets.push(offsets[offsets.len() - 1] + 8 + contents.len() as u32)
    });
    let total = offsets[parts.len()];
    let mut bytes = Vec::with_capacity(total as usize);
    bytes.extend(b"DXBC");
    bytes.resize(SIGNED_FROM, 0);
    bytes.words([1, total, parts.len() as u32]);
    bytes.words(offsets[..parts.len()].iter().copied());
    for (tag, contents) in parts {
        bytes.extend(tag);
        bytes.words([contents.len() as u32]);
        bytes.extend(contents);
    }
    let signature = hash::signature(&bytes[SIGNED_FROM..]);
    bytes[4..SIGNED_FROM].copy_from_slice(&signature);
    bytes
}
