//! Reads the compiler version from a library that another compiler made.

use super::HEADER_BYTES;

/// Returns the `VERS` part of a container, if it has a well-formed one. DXC's linker joins
/// libraries only if their `VERS` parts are equal.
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
