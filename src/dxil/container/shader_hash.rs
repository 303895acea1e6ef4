//! The shader hash and the PDB name, by which a debugger finds the PDB of a shader.

use super::ContainerPart;
use super::hash::md5;
use super::words::WriteWords;
use crate::dxil::debug::DebugSources;

/// The hash and the name that tie a shader to its PDB.
pub struct ShaderHash {
    pub digest: [u8; 16],
    /// Whether the digest is of the sources as well as of the code.
    covers_sources: bool,
    /// The name of the PDB, if there is debug information.
    pub pdb_name: Option<String>,
}

impl ShaderHash {
    /// Hashes a shader's bitcode, and its sources if they are given.
    pub fn of(code: &[u8], sources: Option<&DebugSources>) -> ShaderHash {
        let digest = match sources {
            Some(sources) => md5(&[code, &sources.source_info_part()].concat()),
            None => md5(code),
        };
        ShaderHash {
            digest,
            covers_sources: sources.is_some(),
            pdb_name: None,
        }
    }

    /// Returns the `HASH` part.
    pub fn hash_part(&self) -> ContainerPart {
        ContainerPart::new(
            b"HASH",
            [
                &u32::from(self.covers_sources).to_le_bytes()[..],
                &self.digest,
            ]
            .concat(),
        )
    }

    /// Returns the `ILDN` part, if there is a PDB name: no flags, the name's length, and the name
    /// with at least one zero after it.
    pub fn name_part(&self) -> Option<ContainerPart> {
        let (name, mut bytes) = (self.pdb_name.as_ref()?, Vec::new());
        bytes.write_words([(name.len() as u32) << 16]);
        bytes.extend(name.bytes());
        bytes.resize((bytes.len() + 1).next_multiple_of(4), 0);
        Some(ContainerPart::new(b"ILDN", bytes))
    }
}

/// Returns the name that a PDB has by default, which is the shader's hash in hexadecimal.
pub fn default_pdb_name(digest: [u8; 16]) -> String {
    format!("{:032x}.pdb", u128::from_be_bytes(digest))
}
