//! Reads the `VERS` part, which names the compiler, from a library that another compiler made.
//!
//! DXC's linker joins libraries only if their `VERS` parts are equal, so a library that is to be
//! linked with another copies the other's part. The part is DXC's `DxilCompilerVersion`:
//!
//! ```text
//! major and minor version (16 bits each), flags, commit count, size of the strings
//! the commit's hash and the version's text, each followed by a zero
//! padding to a whole word
//! ```
//!
//! The container comes from a file of the user's, so no offset or size in it is trusted.

use super::{HEADER_BYTES, PART_HEADER_BYTES};

/// Returns the data of a container's `VERS` part, if it has a well-formed one.
pub fn compiler_version(container: &[u8]) -> Option<&[u8]> {
    /// The size of the numbers before the strings. The last of them is the size of the strings.
    const FIXED_BYTES: usize = 16;

    let version = find_part(container, b"VERS")?;
    let string_bytes = read_word(version, FIXED_BYTES - 4)?;
    if version.len() != (FIXED_BYTES + string_bytes).next_multiple_of(4) {
        return None;
    }
    let strings = &version[FIXED_BYTES..FIXED_BYTES + string_bytes];
    if !strings.ends_with(&[0]) {
        return None;
    }
    Some(version)
}

/// Returns the data of the first part that has this four-character code.
fn find_part<'a>(container: &'a [u8], fourcc: &[u8; 4]) -> Option<&'a [u8]> {
    if !container.starts_with(b"DXBC") {
        return None;
    }
    // The header ends with the number of parts, and the offset of each part follows it.
    let part_count = read_word(container, HEADER_BYTES - 4)?;
    for index in 0..part_count {
        let offset = read_word(container, HEADER_BYTES + 4 * index)?;
        let part = container.get(offset..)?;
        if part.starts_with(fourcc) {
            let size = read_word(part, fourcc.len())?;
            return part.get(PART_HEADER_BYTES..)?.get(..size);
        }
    }
    None
}

/// Reads a little-endian 32-bit number, if it lies within `bytes`.
fn read_word(bytes: &[u8], offset: usize) -> Option<usize> {
    let word = bytes.get(offset..)?.first_chunk()?;
    Some(u32::from_le_bytes(*word) as usize)
}
