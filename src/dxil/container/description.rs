//! The parts that describe a shader or a library, which come before its code.

use super::{Part, pipeline_state, root_signature, signature};
use crate::dxil::llvm::Module;
use crate::dxil::signature::Side;
use crate::dxil::{Program, runtime_data};
use crate::rootsig::RootSignature;
use crate::target::Stage;

/// DXIL's number for the kind of program.
pub fn kind(program: &Program) -> u8 {
    crate::dxil::kind::number(program.stage())
}

pub fn describe(program: &Program, module: &Module, root: Option<&RootSignature>) -> Vec<Part> {
    let mut parts = vec![(*b"SFI0", program.flags.features().to_le_bytes().into())];
    let (Some(entry), Some(dependence)) = (program.shader(), &program.dependence) else {
        // DXC leaves the part out for a validator that is older than 1.8.
        let version = program
            .options
            .library
            .compiler_version
            .clone()
            .filter(|_| program.validator >= 8);
        parts.extend(version.map(|version| (*b"VERS", version)));
        parts.push((*b"RDAT", runtime_data::part(program, module)));
        return parts;
    };
    let domain = entry
        .point
        .tessellation
        .as_ref()
        .and_then(|tessellation| tessellation.domain);
    let signature = |side, is_read| {
        signature::part(&entry.signatures[side], is_read, domain, program.validator)
    };
    parts.extend([
        (*b"ISG1", signature(Side::Input, true)),
        (*b"OSG1", signature(Side::Output, false)),
    ]);
    if !entry.signatures[Side::Patch].elements.is_empty() {
        parts.push((
            *b"PSG1",
            signature(Side::Patch, entry.point.stage == Stage::Domain),
        ));
    }
    parts.push((*b"PSV0", pipeline_state::part(program, entry, dependence)));
    parts.extend(root.map(root_signature));
    parts
}
