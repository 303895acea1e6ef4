//! A stored DXIL container: its parts, its signature, and the edits that a build may make to it.
//!
//! `dxil::container` describes the format. The signature is a digest of all that follows it, and it
//! tells Direct3D that a validator has accepted the shader. So an edited container is signed again
//! only if the original was, and only the parts that do not affect the code may be edited.

use std::borrow::Cow;
use std::fmt;

use super::ReadError;
use crate::base::ByteReader;
use crate::dxil::container::{self, ContainerPart};

/// The parts that may be added and removed: debug information, the PDB's name, the root signature,
/// reflection and private data.
const EDITABLE_PARTS: [&[u8; 4]; 5] = [b"ILDB", b"ILDN", b"RTS0", b"STAT", b"PRIV"];

/// A DXIL container that has been read, from hlslc or from DXC.
///
/// ```
/// use hlslc::container::Container;
/// use hlslc::{Options, Target};
///
/// let source = "float4 main() : SV_Target { return 1; }";
/// let output = hlslc::compile("a.hlsl", source, &Options::new(Target::Dxil), |path| std::fs::read(path))?;
/// let mut container = Container::read(&output.binary)?;
/// container.remove_part(b"STAT")?;
/// let stripped = container.to_bytes()?;
/// assert!(Container::read(&stripped)?.is_signed());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Container<'a> {
    parts: Vec<Part<'a>>,
    /// The digest in the header, and the bytes that it should be the digest of.
    digest: [u8; 16],
    signed_bytes: &'a [u8],
    /// Whether a root signature has been added, which must then be checked against the shader.
    has_new_root_signature: bool,
}

/// One part of a [`Container`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Part<'a> {
    /// The four characters that say what the part holds, such as `DXIL`.
    pub fourcc: [u8; 4],
    /// The part's contents, without its header.
    pub data: Cow<'a, [u8]>,
}

/// Why a part cannot be added to a [`Container`], or removed from it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum EditError {
    /// Only `ILDB`, `ILDN`, `RTS0`, `STAT` and `PRIV` may be edited.
    NotEditable,
    /// The container has such a part already.
    Duplicate,
    /// The container has no such part.
    Missing,
}

impl<'a> Container<'a> {
    /// Reads the header and the list of parts. It does not look into them. Bytes after the end of
    /// the container are ignored.
    pub fn read(bytes: &'a [u8]) -> Result<Container<'a>, ReadError> {
        let cut_short = || ReadError::new("the container is cut short");
        let mut header = ByteReader::new(bytes);
        if header.array() != Some(*b"DXBC") {
            return Err(ReadError::new("this is not a DXIL container"));
        }
        let digest = header.array().ok_or_else(cut_short)?;
        let major_version = header.word().ok_or_else(cut_short)? & 0xffff;
        let size = header.word().ok_or_else(cut_short)?;
        let part_count = header.word().ok_or_else(cut_short)?;
        if major_version != 1 {
            return Err(ReadError::new(format!(
                "the container has the unknown version {major_version}"
            )));
        }
        let bytes = bytes.get(..size as usize).ok_or_else(cut_short)?;

        // Each part must start after the one before it. So no byte is in two parts, and the parts
        // together are never larger than the container.
        let mut end = container::HEADER_BYTES as u64 + 4 * u64::from(part_count);
        if end > u64::from(size) {
            return Err(cut_short());
        }
        let mut parts = Vec::new();
        for index in 0..part_count {
            let offset = header.word().ok_or_else(cut_short)?;
            let part = read_part(bytes, offset).filter(|_| u64::from(offset) >= end);
            let Some(part) = part else {
                return Err(ReadError::new(format!(
                    "part {index} of the container is out of place"
                )));
            };
            end = u64::from(offset) + (container::PART_HEADER_BYTES + part.data.len()) as u64;
            parts.push(part);
        }
        Ok(Container {
            parts,
            digest,
            signed_bytes: &bytes[container::DIGEST.end..],
            has_new_root_signature: false,
        })
    }

    /// The parts, in their order.
    pub fn parts(&self) -> &[Part<'a>] {
        &self.parts
    }

    /// The contents of the first part with this code.
    pub fn part(&self, fourcc: &[u8; 4]) -> Option<&[u8]> {
        Some(&self.parts[self.position(fourcc)?].data)
    }

    fn position(&self, fourcc: &[u8; 4]) -> Option<usize> {
        self.parts.iter().position(|part| part.fourcc == *fourcc)
    }

    /// Whether the container, as it was read, has the signature that Direct3D requires. That shows
    /// that it has not been damaged since it was signed. It does not show that the code is valid.
    pub fn is_signed(&self) -> bool {
        container::container_digest(self.signed_bytes) == self.digest
    }

    /// Adds a part. Private data stays last, because its size need not be a multiple of four.
    pub fn add_part(
        &mut self,
        fourcc: &[u8; 4],
        data: impl Into<Cow<'a, [u8]>>,
    ) -> Result<(), EditError> {
        if !EDITABLE_PARTS.contains(&fourcc) {
            return Err(EditError::NotEditable);
        }
        if self.position(fourcc).is_some() {
            return Err(EditError::Duplicate);
        }
        let position = self.position(b"PRIV").unwrap_or(self.parts.len());
        self.parts.insert(
            position,
            Part {
                fourcc: *fourcc,
                data: data.into(),
            },
        );
        self.has_new_root_signature |= fourcc == b"RTS0";
        Ok(())
    }

    /// Removes a part.
    pub fn remove_part(&mut self, fourcc: &[u8; 4]) -> Result<(), EditError> {
        if !EDITABLE_PARTS.contains(&fourcc) {
            return Err(EditError::NotEditable);
        }
        self.parts
            .remove(self.position(fourcc).ok_or(EditError::Missing)?);
        Ok(())
    }

    /// Writes the container with its edits. It is signed if the original was. It fails if a root
    /// signature has been added that does not suit the shader.
    pub fn to_bytes(&self) -> Result<Vec<u8>, ReadError> {
        if self.has_new_root_signature
            && let Some(root_signature) = self.part(b"RTS0")
        {
            self.check_root_signature(root_signature)?;
        }
        let parts: Vec<ContainerPart> = self
            .parts
            .iter()
            .map(|part| ContainerPart::new(&part.fourcc, part.data.to_vec()))
            .collect();
        let mut bytes = container::assemble(&parts.iter().collect::<Vec<_>>());
        if u32::try_from(bytes.len()).is_err() {
            return Err(ReadError::new("a container cannot be larger than 4 GiB"));
        }
        if !self.is_signed() {
            bytes[container::DIGEST].fill(0);
        }
        Ok(bytes)
    }
}

fn read_part(container: &[u8], offset: u32) -> Option<Part<'_>> {
    let mut reader = ByteReader::at(container, offset)?;
    let fourcc = reader.array()?;
    let size = reader.word()?;
    Some(Part {
        fourcc,
        data: reader.bytes(size)?.into(),
    })
}

impl fmt::Display for EditError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            EditError::NotEditable => "this part of a container cannot be added or removed",
            EditError::Duplicate => "the container has such a part already",
            EditError::Missing => "the container has no such part",
        })
    }
}

impl std::error::Error for EditError {}
