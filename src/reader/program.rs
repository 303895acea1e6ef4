//! The header of the parts that hold bitcode: `DXIL`, `ILDB` and `STAT`.
//!
//! ```text
//! kind of shader and shader model, size of the part in words
//! "DXIL", version of DXIL, offset of the bitcode from "DXIL", size of the bitcode in bytes
//! ```

use super::{Container, ReadError};
use crate::base::ByteReader;
use crate::target::Stage;

/// The size of the two words before "DXIL".
const VERSION_AND_SIZE_BYTES: u32 = 8;

/// A module of bitcode, with what its header says of it.
#[derive(Clone, Copy, Debug)]
pub struct Program<'a> {
    /// DXIL's `ShaderKind` in the high half, and the shader model's two digits in the low byte.
    pub version: u32,
    pub bitcode: &'a [u8],
}

impl<'a> Program<'a> {
    /// Reads the contents of a part.
    pub fn read(part: &'a [u8]) -> Option<Program<'a>> {
        let mut header = ByteReader::new(part);
        let version = header.word()?;
        let _size_in_words = header.word()?;
        if header.array() != Some(*b"DXIL") {
            return None;
        }
        let _dxil_version = header.word()?;
        let offset = header.word()?.checked_add(VERSION_AND_SIZE_BYTES)?;
        let size = header.word()?;
        let bitcode = ByteReader::at(part, offset)?.bytes(size)?;
        Some(Program { version, bitcode })
    }

    /// The shader's stage, or `None` for a library.
    pub fn stage(self) -> Option<Stage> {
        Stage::all().find(|&stage| u32::from(Stage::number(Some(stage))) == self.version >> 16)
    }
}

impl Container<'_> {
    /// The program in the part `fourcc`.
    pub(crate) fn program(&self, fourcc: &[u8; 4]) -> Result<Program<'_>, ReadError> {
        let part = self
            .part(fourcc)
            .ok_or_else(|| ReadError::missing_part(fourcc))?;
        Program::read(part).ok_or_else(|| ReadError::damaged_part(fourcc))
    }
}
