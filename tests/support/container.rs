//! Reads the parts of a DXIL container, as Direct3D does. It shares no code with the compiler.
//!
//! ```text
//! container: "DXBC", hash (16 bytes), version, size, number of parts, offset of each part
//! part:      tag (4 characters), size, contents
//! ```
//!
//! Every number is a little-endian word of 32 bits.

use super::compile;

/// The offset of the number of parts in a container's header. The parts' offsets follow it.
const PART_COUNT_OFFSET: usize = 28;

/// The size of the tag and the size that open each part.
const PART_HEADER_SIZE: usize = 8;

/// A DXIL container that passed validation.
pub struct Container {
    /// The whole container.
    pub bytes: Vec<u8>,
}

impl Container {
    /// Compiles a shader to DXIL.
    #[track_caller]
    pub fn of(source: &str, flags: &str) -> Container {
        Container {
            bytes: compile(source, flags).bytes,
        }
    }

    /// Returns the tag and the contents of each part, in order.
    pub fn parts(&self) -> impl Iterator<Item = (&str, &[u8])> {
        parts(&self.bytes).into_iter()
    }

    /// Returns the tag of each part, in order.
    pub fn tags(&self) -> Vec<&str> {
        self.parts().map(|(tag, _)| tag).collect()
    }

    /// Returns the contents of a part that must be there.
    #[track_caller]
    pub fn part(&self, tag: &str) -> &[u8] {
        part(&self.bytes, tag).expect("the part is there")
    }

    /// Returns the flags of the `SFI0` part, which name the device features that the shader needs.
    pub fn features(&self) -> u64 {
        u64::from_le_bytes(
            self.part("SFI0")
                .try_into()
                .expect("the part has eight bytes"),
        )
    }
}

/// Returns the tag and the contents of each part of a container, in order.
pub fn parts(container: &[u8]) -> Vec<(&str, &[u8])> {
    let mut parts = Vec::new();
    for index in 0..usize_at(container, PART_COUNT_OFFSET) {
        // Skip the word that holds the count, and then the offsets of the earlier parts.
        let offset = usize_at(container, PART_COUNT_OFFSET + 4 * (1 + index));
        let part = &container[offset..];
        let tag = str::from_utf8(&part[..4]).expect("a tag is text");
        let size = usize_at(part, 4);
        parts.push((tag, &part[PART_HEADER_SIZE..][..size]));
    }
    parts
}

/// Returns the contents of the part with this tag, if the container has one.
pub fn part<'a>(container: &'a [u8], wanted: &str) -> Option<&'a [u8]> {
    let (_, contents) = parts(container)
        .into_iter()
        .find(|&(tag, _)| tag == wanted)?;
    Some(contents)
}

/// Reads the word with this index, counting in words.
pub fn word(bytes: &[u8], index: usize) -> u32 {
    u32::from_le_bytes(
        bytes[4 * index..][..4]
            .try_into()
            .expect("a word has four bytes"),
    )
}

/// Reads all whole words.
pub fn words(bytes: &[u8]) -> Vec<u32> {
    (0..bytes.len() / 4)
        .map(|index| word(bytes, index))
        .collect()
}

/// Reads the word at this offset, counting in bytes, as a size or an offset.
pub fn usize_at(bytes: &[u8], offset: usize) -> usize {
    word(&bytes[offset..], 0) as usize
}
