//! Lists the container's parts that describe a shader or a library, which come before its code.
//!
//! | Part | Contents | Present in |
//! |---|---|---|
//! | `SFI0` | The optional features that are needed, as 64 bits | Every container |
//! | `ISG1`, `OSG1` | The input and output signatures | A shader |
//! | `PSG1` | The patch constant or primitive signature | A shader that has one |
//! | `PSV0` | The data for pipeline state validation | A shader |
//! | `RTS0` | The root signature | A shader that has one |
//! | `VERS` | The compiler's version | A library whose options give one |
//! | `RDAT` | The runtime data | A library |

use super::{ContainerPart, pipeline_state, root_signature_part, runtime_data, signature};
use crate::dxil::interface::signature::SignatureKind;
use crate::dxil::interface::{EntryInfo, ProgramInfo};
use crate::dxil::llvm::Module;
use crate::rootsig::RootSignature;

/// Returns the parts that describe a shader or a library, in the order of the container.
pub fn interface_parts(
    program: &ProgramInfo,
    module: &Module,
    root: Option<&RootSignature>,
) -> Vec<ContainerPart> {
    let feature_info = program.flags.feature_info().to_le_bytes();
    let mut parts = vec![ContainerPart::new(b"SFI0", feature_info.into())];
    match program.shader_entry() {
        Some(entry) => add_shader_parts(&mut parts, program, entry, root),
        None => add_library_parts(&mut parts, program, module),
    }
    parts
}

fn add_shader_parts(
    parts: &mut Vec<ContainerPart>,
    program: &ProgramInfo,
    entry: &EntryInfo,
    root: Option<&RootSignature>,
) {
    let signature_part = |kind| signature::part(entry, kind, program.validator_minor);
    parts.push(signature_part(SignatureKind::Input));
    parts.push(signature_part(SignatureKind::Output));
    let patch_or_primitive = &entry.signatures[SignatureKind::PatchConstOrPrim];
    if !patch_or_primitive.elements.is_empty() {
        parts.push(signature_part(SignatureKind::PatchConstOrPrim));
    }

    parts.push(pipeline_state::part(program, entry));
    if let Some(root) = root {
        parts.push(root_signature_part(root));
    }
}

fn add_library_parts(parts: &mut Vec<ContainerPart>, program: &ProgramInfo, module: &Module) {
    // DXC leaves the version out for a validator that is older than 1.8.
    if let Some(version) = &program.options.library.compiler_version
        && program.validator_minor >= 8
    {
        parts.push(ContainerPart::new(b"VERS", version.clone()));
    }
    parts.push(runtime_data::part(program, module));
}
