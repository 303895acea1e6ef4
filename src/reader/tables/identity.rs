//! Writes the two lines by which a debugger finds a shader's PDB.
//!
//! ```text
//! ; shader debug name: 4d2ae1449536806a98cf3c54babaaea9.pdb
//! ; shader hash: 4d2ae1449536806a98cf3c54babaaea9
//! ```

use super::{Comment, Result};
use crate::base::ByteReader;
use crate::reader::ReadError;

/// The flag of a `HASH` part which says that the hash covers the sources.
const INCLUDES_SOURCE: u32 = 1;

/// The size of the flags and the length that come before the name in an `ILDN` part.
const NAME_HEADER_BYTES: usize = 4;

/// Writes the name in an `ILDN` part. As in DXC, damage to the part is noted and is no error.
pub fn write_debug_name(comment: &mut Comment, part: &[u8]) -> Result {
    match read_debug_name(part) {
        None => comment.line("shader debug name present; corruption detected"),
        Some([]) => Ok(()),
        Some(name) => {
            let name = String::from_utf8_lossy(name);
            comment.line(format!("shader debug name: {name}"))
        }
    }
}

fn read_debug_name(part: &[u8]) -> Option<&[u8]> {
    let mut reader = ByteReader::new(part);
    let _flags: [u8; 2] = reader.array()?;
    let length = u16::from_le_bytes(reader.array()?);
    let name = reader.bytes(length.into())?;

    // A zero ends the name, and the part is padded to whole words.
    let expected_size = (NAME_HEADER_BYTES + name.len() + 1).next_multiple_of(4);
    if part.len() != expected_size {
        return None;
    }
    Some(name)
}

/// Writes the digest in a `HASH` part.
pub fn write_hash(comment: &mut Comment, part: &[u8]) -> Result {
    let damaged = || ReadError::damaged_part(b"HASH");
    let mut reader = ByteReader::new(part);
    let flags = reader.word().ok_or_else(damaged)?;
    let digest = u128::from_be_bytes(reader.array().ok_or_else(damaged)?);

    let mut line = format!("shader hash: {digest:032x}");
    if flags & INCLUDES_SOURCE != 0 {
        line.push_str(" (includes source)");
    }
    comment.line(line)
}
