//! Reads the `VERS` part, which names the compiler, from a library that another compiler made.
//!
//! DXC's linker joins libraries only if their `VERS` parts are equal, so a library that is to be
//! linked with another copies the other's part. The part is DXC's `DxilCompilerVersion`:
//!
//! ```text
//! major and minor version (16 bits each), flags, commit count, size of the strings (32 each)
//! the commit's hash and the version's text, each followed by a zero
//! padding to a whole word
//! ```

use super::Container;
use crate::base::ByteReader;

/// Where the part holds the size of its strings, which follow straight after.
const STRINGS_SIZE_OFFSET: u32 = 12;

impl Container<'_> {
    /// The contents of the `VERS` part, if there is a well-formed one.
    pub(crate) fn compiler_version(&self) -> Option<&[u8]> {
        let part = self.part(b"VERS")?;
        let mut reader = ByteReader::at(part, STRINGS_SIZE_OFFSET)?;
        let strings_size = reader.word()?;
        let strings = reader.bytes(strings_size)?;
        let size = STRINGS_SIZE_OFFSET as usize + size_of::<u32>() + strings.len();
        let is_well_formed = strings.ends_with(&[0]) && part.len() == size.next_multiple_of(4);
        is_well_formed.then_some(part)
    }
}
