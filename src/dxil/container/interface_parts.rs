//! The parts that describe a shader or a library, which come before its code.

use super::{ContainerPart, pipeline_state, root_signature_part, runtime_data, signature};
use crate::dxil::interface::ProgramInfo;
use crate::dxil::interface::signature::SignatureKind;
use crate::dxil::llvm::Module;
use crate::rootsig::RootSignature;
use crate::target::Stage;

/// Returns the parts that describe a shader or a library, in the order of the container.
pub fn interface_parts(
    program: &ProgramInfo,
    module: &Module,
    root: Option<&RootSignature>,
) -> Vec<ContainerPart> {
    let mut parts = vec![ContainerPart::new(
        b"SFI0",
        program.flags.feature_info().to_le_bytes().into(),
    )];
    let (Some(entry), Some(view_id_state)) = (program.shader_entry(), &program.view_id_state)
    else {
        // DXC leaves the part out for a validator that is older than 1.8.
        let version = program
            .options
            .library
            .compiler_version
            .clone()
            .filter(|_| program.validator_minor >= 8);
        parts.extend(version.map(|version| ContainerPart::new(b"VERS", version)));
        parts.push(ContainerPart::new(
            b"RDAT",
            runtime_data::part(program, module),
        ));
        return parts;
    };
    let domain = entry
        .source
        .tessellation
        .as_ref()
        .and_then(|tessellation| tessellation.domain);
    let signature = |signature_kind, is_read| {
        signature::part(
            &entry.signatures[signature_kind],
            is_read,
            domain,
            program.validator_minor,
        )
    };
    parts.extend([
        ContainerPart::new(b"ISG1", signature(SignatureKind::Input, true)),
        ContainerPart::new(b"OSG1", signature(SignatureKind::Output, false)),
    ]);
    if !entry.signatures[SignatureKind::PatchConstOrPrim]
        .elements
        .is_empty()
    {
        parts.push(ContainerPart::new(
            b"PSG1",
            signature(
                SignatureKind::PatchConstOrPrim,
                entry.source.stage == Stage::Domain,
            ),
        ));
    }
    parts.push(ContainerPart::new(
        b"PSV0",
        pipeline_state::part(program, entry, view_id_state),
    ));
    parts.extend(root.map(root_signature_part));
    parts
}
