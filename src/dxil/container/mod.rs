//! The container that Direct3D loads: a signed list of parts, each named by a four-character code.
//!
//! ```text
//! "DXBC"  digest  version  size  part count  offset of each part  parts...
//! part:   FourCC  size  data
//! ```
//!
//! | Part | Contents | File |
//! |---|---|---|
//! | `SFI0`, `VERS` | Required features; a library's compiler | `interface_parts` |
//! | `ISG1`, `OSG1`, `PSG1` | Signatures | `signature`, `introsort` |
//! | `PSV0` | What is checked when a pipeline is made | `pipeline_state` |
//! | `RDAT` | A library's functions, resources and subobjects | `runtime_data` |
//! | `HASH`, `ILDN` | The shader's hash, and the name of its PDB | `shader_hash` |
//! | `SRCI` | The sources, in a PDB | `source_info` |
//! | `RTS0` | A root signature | this file |
//! | `DXIL`, `ILDB`, `STAT` | Bitcode: the code, the debug module, and reflection | this file |
//!
//! `hash` computes the digests, and `pdb` wraps a container in a PDB file. All numbers are
//! little-endian, and a word is 32 bits. DXC declares the formats in `include/dxc/DxilContainer/`.

mod binary;
mod hash;
mod interface_parts;
mod introsort;
mod node_tables;
pub mod pdb;
mod pipeline_state;
pub mod runtime_data;
mod shader_hash;
mod signature;
mod source_info;

use std::ops::Range;

use self::binary::WriteBinary;
pub use self::hash::container_digest;
pub use self::interface_parts::interface_parts;
pub use self::pdb::write_pdb;
pub use self::shader_hash::{ShaderHash, default_pdb_name};
use super::interface::ProgramInfo;
use super::shader_kind;
use crate::rootsig::RootSignature;
use crate::target::Stage;

/// The size of the container's header, up to the offsets of the parts.
pub const HEADER_BYTES: usize = 32;
/// Where the header holds the digest, which signs everything after itself.
pub const DIGEST: Range<usize> = 4..20;
/// The container's major version, 1, and minor version, 0, as two 16-bit numbers.
const CONTAINER_VERSION: u32 = 1;
/// The size of the FourCC and the length that come before a part's data.
pub const PART_HEADER_BYTES: usize = 8;

/// One part of a container.
pub struct ContainerPart {
    /// The four-character code that says what the part holds, such as `PSV0`.
    pub fourcc: [u8; 4],
    pub data: Vec<u8>,
}

impl ContainerPart {
    pub fn new(fourcc: &[u8; 4], data: Vec<u8>) -> ContainerPart {
        ContainerPart {
            fourcc: *fourcc,
            data,
        }
    }

    /// Returns the part as a container holds it: its FourCC, its size and its data.
    pub fn with_header(&self) -> Vec<u8> {
        let mut bytes = Vec::with_capacity(PART_HEADER_BYTES + self.data.len());
        self.write_to(&mut bytes);
        bytes
    }

    fn write_to(&self, bytes: &mut Vec<u8>) {
        bytes.extend(self.fourcc);
        bytes.write_word(self.data.len() as u32);
        bytes.extend(&self.data);
    }
}

/// Returns the `RTS0` part for a root signature.
pub fn root_signature_part(root: &RootSignature) -> ContainerPart {
    ContainerPart::new(b"RTS0", root.serialise())
}

/// Returns a part that holds `bitcode` after a `DxilProgramHeader`, which says what kind of program
/// the bitcode is.
pub fn bitcode_part(program: &ProgramInfo, fourcc: &[u8; 4], bitcode: &[u8]) -> ContainerPart {
    const PROGRAM_HEADER_BYTES: usize = 24;
    /// The distance from the word "DXIL" to the bitcode.
    const BITCODE_OFFSET: u32 = 16;

    // Shader model 6.N goes with DXIL 1.N.
    let minor = program.model.0;
    let dxil_version = (1 << 8) | u32::from(minor);

    let size = PROGRAM_HEADER_BYTES + bitcode.len();
    let mut data = Vec::with_capacity(size);
    data.write_word(program_version(program.stage(), minor));
    data.write_word(size as u32 / 4); // SizeInUint32
    data.extend(b"DXIL");
    data.write_word(dxil_version);
    data.write_word(BITCODE_OFFSET);
    data.write_word(bitcode.len() as u32); // BitcodeSize
    data.extend(bitcode);
    ContainerPart::new(fourcc, data)
}

/// Encodes a kind of shader and the shader model 6.`minor` in one word. `None` is a library.
fn program_version(stage: Option<Stage>, minor: u8) -> u32 {
    let kind = u32::from(shader_kind::number(stage));
    (kind << 16) | (6 << 4) | u32::from(minor)
}

/// Returns the signed container that holds these parts, in this order.
pub fn assemble(parts: &[&ContainerPart]) -> Vec<u8> {
    let mut offsets = Vec::with_capacity(parts.len());
    let mut size = HEADER_BYTES + 4 * parts.len();
    for part in parts {
        offsets.push(size as u32);
        size += PART_HEADER_BYTES + part.data.len();
    }

    let mut bytes = Vec::with_capacity(size);
    bytes.extend(b"DXBC");
    bytes.resize(DIGEST.end, 0);
    bytes.write_words([CONTAINER_VERSION, size as u32, parts.len() as u32]);
    bytes.write_words(offsets);
    for part in parts {
        part.write_to(&mut bytes);
    }

    let digest = container_digest(&bytes[DIGEST.end..]);
    bytes[DIGEST].copy_from_slice(&digest);
    bytes
}
