//! Finds the module to reflect, and the runtime data that goes with it.
//!
//! The `STAT` part is a module without code that is made for reflection. The debug module in `ILDB`
//! has the same facts. The module in `DXIL` usually lacks the names and the contents of buffers.

use super::description::ProgramReflection;
use super::reflect_program;
use crate::base::ByteReader;
use crate::reader::program::Program;
use crate::reader::{Container, ReadError, container_in_pdb, is_pdb};

/// The parts that hold a module, from the best for reflection to the worst.
const MODULE_PARTS: [&[u8; 4]; 3] = [b"STAT", b"ILDB", b"DXIL"];

/// The size of a part's code and size, which come before its contents.
const PART_HEADER_BYTES: usize = 8;

/// Reflects a compiled shader or library, from hlslc or from DXC, as Direct3D 12 does.
///
/// `bytes` may be a container, a PDB, the file that `-Fre` writes, or the contents of a part that
/// holds a module.
///
/// ```
/// use hlslc::{Options, Target};
///
/// let source = "cbuffer Light { float3 color; float range; }
///               float4 main() : SV_Target { return range; }";
/// let output = hlslc::compile("a.hlsl", source, &Options::new(Target::Dxil), |path| std::fs::read(path))?;
/// let reflection = hlslc::container::reflect(&output.binary)?;
/// let range = &reflection.buffers[0].variables[1];
/// assert_eq!((range.name.as_str(), range.offset, range.is_used), ("range", 12, true));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn reflect(bytes: &[u8]) -> Result<ProgramReflection, ReadError> {
    if is_pdb(bytes) {
        return reflect_container(&container_in_pdb(bytes)?);
    }
    if let Some(program) = Program::read(bytes) {
        return reflect_program(program, None);
    }
    if bytes.starts_with(b"STAT") {
        return reflect_bare_parts(bytes);
    }
    reflect_container(bytes)
}

fn reflect_container(bytes: &[u8]) -> Result<ProgramReflection, ReadError> {
    let container = Container::read(bytes)?;
    let best = MODULE_PARTS
        .into_iter()
        .find(|fourcc| container.part(fourcc).is_some())
        .ok_or_else(|| ReadError::missing_part(b"DXIL"))?;
    reflect_program(container.program(best)?, container.part(b"RDAT"))
}

/// Reflects what `-Fre` writes: a `STAT` part and, for a library, an `RDAT` part.
fn reflect_bare_parts(bytes: &[u8]) -> Result<ProgramReflection, ReadError> {
    let statistics = bare_part(bytes, b"STAT")?;
    let program = Program::read(statistics).ok_or_else(|| ReadError::damaged_part(b"STAT"))?;
    let rest = &bytes[PART_HEADER_BYTES + statistics.len()..];
    if rest.len() <= PART_HEADER_BYTES {
        return reflect_program(program, None);
    }
    reflect_program(program, Some(bare_part(rest, b"RDAT")?))
}

/// Returns the contents of the part that `bytes` start with, which must have this code.
fn bare_part<'a>(bytes: &'a [u8], fourcc: &[u8; 4]) -> Result<&'a [u8], ReadError> {
    let mut reader = ByteReader::new(bytes);
    if reader.array() == Some(*fourcc)
        && let Some(size) = reader.word()
        && let Some(contents) = reader.bytes(size)
    {
        return Ok(contents);
    }
    Err(ReadError::damaged_part(fourcc))
}

impl Container<'_> {
    /// Reflects the module in the `DXIL`, `ILDB` or `STAT` part. As in DXC, a `STAT` part that
    /// holds a module answers for the other two.
    pub fn reflect_part(&self, fourcc: &[u8; 4]) -> Result<ProgramReflection, ReadError> {
        let asked_for = self.program(fourcc)?;
        let program = self.program(b"STAT").unwrap_or(asked_for);
        reflect_program(program, self.part(b"RDAT"))
    }
}
