//! Checks that a stored container is whole: that its parts fit together, and that its signature
//! matches them. The code itself is not validated.

use rustc_hash::FxHashSet;

use super::{Container, ReadError};
use crate::rootsig::RootSignature;

/// The parts that hold a program.
const PROGRAM_PARTS: [&[u8; 4]; 3] = [b"DXIL", b"ILDB", b"STAT"];

/// The parts that Direct3D reads from a shader, and from a library.
const SHADER_PARTS: &[&[u8; 4]] = &[b"ISG1", b"OSG1", b"PSV0"];
const LIBRARY_PARTS: &[&[u8; 4]] = &[b"RDAT"];

impl Container<'_> {
    /// Checks that the container is signed, that it has each part that it needs and none twice,
    /// and that its root signature suits its shader. It does not check the rules of DXIL.
    pub fn check_integrity(&self) -> Result<(), ReadError> {
        if !self.is_signed() {
            return Err(ReadError::new(
                "the container is not signed, or has changed since it was",
            ));
        }
        let mut seen = FxHashSet::default();
        for part in self.parts() {
            if !seen.insert(part.fourcc) {
                let name = part.fourcc.escape_ascii();
                return Err(ReadError::new(format!(
                    "the container has two `{name}` parts"
                )));
            }
        }

        if self.part(b"DXIL").is_none()
            && let Some(root_signature) = self.part(b"RTS0")
        {
            return match RootSignature::deserialise(root_signature) {
                Ok(_) => Ok(()),
                Err(error) => Err(ReadError::new(error.message)),
            };
        }
        self.check_program_parts()
    }

    fn check_program_parts(&self) -> Result<(), ReadError> {
        let is_library = self.program(b"DXIL")?.stage().is_none();
        for fourcc in PROGRAM_PARTS {
            if self.part(fourcc).is_some() {
                self.program(fourcc)?;
            }
        }
        let needed = if is_library {
            LIBRARY_PARTS
        } else {
            SHADER_PARTS
        };
        if let Some(fourcc) = needed.iter().find(|fourcc| self.part(fourcc).is_none()) {
            return Err(ReadError::missing_part(fourcc));
        }
        match self.part(b"RTS0") {
            Some(root_signature) if !is_library => self.check_root_signature(root_signature),
            _ => Ok(()),
        }
    }
}
