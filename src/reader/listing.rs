//! The listing of compiled DXIL, as `dxc -dumpbin` and `-Fc` print it: a comment with tables that
//! describe the interface, and then the module's assembly.

use super::bitcode::Module;
use super::program::Program;
use super::{Container, ReadError, assembly, container_in_pdb, is_pdb, tables};

// Bitcode stores a type or a constant once, and the text repeats it at each use. So a few bytes can
// stand for any amount of text, and its length is limited. Real shaders need up to about 10 bytes
// of text for each byte of bitcode.
const BASE_TEXT_LIMIT: usize = 16 << 20;
const TEXT_LIMIT_PER_BYTE: usize = 256;

/// Returns the listing of compiled DXIL: tables that describe its interface, and then its code as
/// LLVM assembly. `bytes` may be a container, a PDB, the contents of a part that holds code, or
/// bare bitcode.
///
/// ```
/// use hlslc::{Options, Target};
///
/// let source = "float4 main() : SV_Target { return 1; }";
/// let output = hlslc::compile("a.hlsl", source, &Options::new(Target::Dxil), |path| std::fs::read(path))?;
/// assert!(hlslc::container::disassemble(&output.binary)?.contains("define void @main()"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn disassemble(bytes: &[u8]) -> Result<String, ReadError> {
    if Module::is_bitcode(bytes) {
        return disassemble_bitcode(bytes);
    }
    if is_pdb(bytes) {
        return Container::read(&container_in_pdb(bytes)?)?.disassemble();
    }
    match Program::read(bytes) {
        Some(program) if !bytes.starts_with(b"DXBC") => disassemble_bitcode(program.bitcode),
        _ => Container::read(bytes)?.disassemble(),
    }
}

impl Container<'_> {
    /// Returns the container's listing. If there is a debug module, that is the code shown.
    pub fn disassemble(&self) -> Result<String, ReadError> {
        let fourcc = match self.part(b"ILDB") {
            Some(_) => b"ILDB",
            None => b"DXIL",
        };
        let program = self.program(fourcc)?;
        let module = Module::read(program.bitcode)?;
        let limit = text_limit(self.parts().iter().map(|part| part.data.len()).sum());
        let tables = tables::of_container(self, program, &module, limit)?;
        Ok(tables + &assembly::of_module(&module, limit)?)
    }
}

/// Returns the listing of a module that is in no container.
fn disassemble_bitcode(bitcode: &[u8]) -> Result<String, ReadError> {
    let module = Module::read(bitcode)?;
    let limit = text_limit(bitcode.len());
    Ok(tables::of_module(&module, limit)? + &assembly::of_module(&module, limit)?)
}

/// The greatest length of the tables, and of the assembly, for an input of this many bytes.
fn text_limit(input_bytes: usize) -> usize {
    let allowance = input_bytes.saturating_mul(TEXT_LIMIT_PER_BYTE);
    allowance.saturating_add(BASE_TEXT_LIMIT)
}
