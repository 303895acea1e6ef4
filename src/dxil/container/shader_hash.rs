//! The `HASH` and `ILDN` parts: the shader's hash and the name of its PDB. A debugger uses them to
//! find the PDB that belongs to a shader.

use super::ContainerPart;
use super::binary::WriteBinary;
use super::hash::md5;
use crate::dxil::debug::DebugSources;

/// The hash and the name that tie a shader to its PDB.
pub struct ShaderHash {
    pub digest: [u8; 16],
    /// Whether the digest covers the sources as well as the code.
    includes_sources: bool,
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
            includes_sources: sources.is_some(),
            pdb_name: None,
        }
    }

    /// Returns the `HASH` part, which is DXC's `DxilShaderHash`: a word of flags, and the digest.
    pub fn hash_part(&self) -> ContainerPart {
        let mut bytes = Vec::new();
        bytes.write_word(self.includes_sources.into()); // The only flag is IncludesSource.
        bytes.extend(self.digest);
        ContainerPart::new(b"HASH", bytes)
    }

    /// Returns the `ILDN` part, if there is a PDB name. The part is DXC's `DxilShaderDebugName`,
    /// followed by the name.
    pub fn name_part(&self) -> Option<ContainerPart> {
        let name = self.pdb_name.as_ref()?;
        let mut bytes = Vec::new();
        bytes.write_u16(0); // Flags
        bytes.write_u16(name.len() as u16); // NameLength, without the terminating zero
        bytes.write_c_string(name);
        bytes.pad_to_word();
        Some(ContainerPart::new(b"ILDN", bytes))
    }
}

/// Returns the name that a PDB has by default, which is the shader's hash in hexadecimal.
pub fn default_pdb_name(digest: [u8; 16]) -> String {
    format!("{:032x}.pdb", u128::from_be_bytes(digest))
}
