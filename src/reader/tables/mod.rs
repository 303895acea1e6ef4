//! Writes the comment that opens a listing: tables that describe a shader's interface.
//!
//! The text is that of `dxc -dumpbin`, column for column, because tools such as MonoGame's effect
//! compiler parse it. The tables come in this order:
//!
//! | File | Table | Read from |
//! |---|---|---|
//! | `features` | The optional features that the shader needs | `SFI0` |
//! | `signatures` | The registers of the inputs and outputs | `ISG1`, `OSG1`, `PSG1` |
//! | `identity` | The name of the PDB, and the hash | `ILDN`, `HASH` |
//! | `pipeline_state` | The settings of the stage | `PSV0` |
//! | `interpolation` | How the inputs and outputs are interpolated | The listed module |
//! | `buffers` | The members of each buffer, with their offsets | `STAT`, or the listed module |
//! | `bindings` | The registers of the resources | `STAT`, or the listed module |
//! | `view_id` | What each output depends on | `STAT`, or the listed module |
//! | `subobjects` | A library's ray tracing state | `RDAT` |
//!
//! Every line goes through `comment`, which keeps it a comment and limits the length of the text.

mod bindings;
mod buffers;
mod comment;
mod features;
mod identity;
mod interpolation;
mod pipeline_state;
mod signatures;
mod subobjects;
mod view_id;

use self::comment::Comment;
use super::bitcode::Module;
use super::metadata::DxilMetadata;
use super::program::Program;
use super::runtime_data::RuntimeData;
use super::{Container, ReadError};

type Result<T = ()> = std::result::Result<T, ReadError>;

/// Returns the tables of a container. `program` is the part that is listed, and `module` is its
/// module. It fails if the text would be longer than `limit` bytes.
pub fn of_container(
    container: &Container,
    program: Program,
    module: &Module,
    limit: usize,
) -> Result<String> {
    let mut comment = Comment::with_limit(limit);
    if let Some(part) = container.part(b"SFI0") {
        features::write(&mut comment, part)?;
    }
    signatures::write(&mut comment, container)?;
    if let Some(part) = container.part(b"ILDN") {
        identity::write_debug_name(&mut comment, part)?;
    }
    if let Some(part) = container.part(b"HASH") {
        identity::write_hash(&mut comment, part)?;
    }
    if let Some(part) = container.part(b"PSV0") {
        pipeline_state::write(&mut comment, part, program.stage())?;
    }
    if !is_dxil(module) {
        return Ok(comment.into_text());
    }

    let metadata = DxilMetadata::read(module)?;
    interpolation::write(&mut comment, &metadata)?;
    // The code is usually stripped of the names and the contents of its resources. The `STAT` part
    // has them, unless it is absent or is in FXC's format, which is no module.
    if let Ok(statistics) = container.program(b"STAT") {
        let module = Module::read(statistics.bitcode)?;
        write_reflection(&mut comment, &module, &DxilMetadata::read(&module)?)?;
    } else {
        write_reflection(&mut comment, module, &metadata)?;
    }
    if let Some(part) = container.part(b"RDAT") {
        subobjects::write(&mut comment, &RuntimeData::read(part)?.subobjects)?;
    }
    Ok(comment.into_text())
}

/// Returns the tables of a module that is in no container.
pub fn of_module(module: &Module, limit: usize) -> Result<String> {
    let mut comment = Comment::with_limit(limit);
    if is_dxil(module) {
        let metadata = DxilMetadata::read(module)?;
        interpolation::write(&mut comment, &metadata)?;
        write_reflection(&mut comment, module, &metadata)?;
    }
    Ok(comment.into_text())
}

/// Whether a module has DXIL's metadata. Any other LLVM module has no interface to describe.
fn is_dxil(module: &Module) -> bool {
    !module.named("dx.version").is_empty()
}

/// Writes the tables that come from the module which is kept for reflection.
fn write_reflection(comment: &mut Comment, module: &Module, metadata: &DxilMetadata) -> Result {
    buffers::write(comment, module, metadata)?;
    bindings::write(comment, &metadata.resources)?;
    view_id::write(comment, metadata)
}

/// Looks a number up in a table of numbers and their names.
fn name_of(number: u32, names: &[(u32, &'static str)]) -> Option<&'static str> {
    let &(_, name) = names.iter().find(|row| row.0 == number)?;
    Some(name)
}
