//! The parts that describe a shader, which come before its code.

use super::{Part, pipeline_state, root_signature, signature};
use crate::dxil::Program;
use crate::dxil::dependence::Dependence;
use crate::dxil::flags::Flags;
use crate::dxil::signature::Side;
use crate::rootsig::RootSignature;
use crate::target::Stage;

/// DXIL's number for the kind of program.
pub fn kind(program: &Program) -> u8 {
    stage_code(program.entry.stage)
}

pub fn stage_code(stage: Stage) -> u8 {
    match stage {
        Stage::Pixel => 0,
        Stage::Vertex => 1,
        Stage::Geometry => 2,
        Stage::Hull => 3,
        Stage::Domain => 4,
        Stage::Compute => 5,
        Stage::RayGeneration => 7,
        Stage::Intersection => 8,
        Stage::AnyHit => 9,
        Stage::ClosestHit => 10,
        Stage::Miss => 11,
        Stage::Callable => 12,
        Stage::Mesh => 13,
        Stage::Amplification => 14,
    }
}

pub fn describe(program: &Program, flags: Flags, dependence: &Dependence, root: Option<&RootSignature>) -> Vec<Part> {
    let mut parts = vec![
        (*b"SFI0", flags.features().to_le_bytes().into()),
        (*b"ISG1", signature::part(&program.signatures[Side::Input], Side::Input)),
        (*b"OSG1", signature::part(&program.signatures[Side::Output], Side::Output)),
        (*b"PSV0", pipeline_state::part(program, dependence)),
    ];
    parts.extend(root.map(root_signature));
    parts
}
