//! Reports the register that each resource, input and output was given. The compiler's reflection
//! output, which both back ends share, is made from these [`Placements`].

use super::program::ProgramInfo;
use super::signature::{SignatureKind, Signatures, VaryingLocation};
use crate::ir::GlobalId;
use crate::reflect::Placements;
use crate::reflect::record::Binding;

/// Returns the register of each resource and the signature position of each input and output.
pub fn placements(program: &ProgramInfo) -> Placements {
    let mut placements = Placements::default();

    for record in program.resources.bound() {
        let Some(global) = record.global else {
            continue;
        };
        let binding = Binding::Register {
            class: record.class().letter(),
            register: record.register,
            space: record.space,
        };
        placements.resources.insert(global, binding);
        // In Direct3D, a buffer's hidden counter has the binding of the buffer itself.
        if record.has_counter() {
            placements.counters.insert(global, binding);
        }
    }

    for entry in &program.entries {
        for &global in entry.source.inputs.iter().chain(&entry.source.outputs) {
            if let Some((row, column)) = start_position(&entry.signatures, global) {
                placements.varyings.insert(global, (row, column.into()));
            }
        }
    }
    placements
}

/// Returns the first row and column of an input or an output, if it is packed into a signature.
fn start_position(signatures: &Signatures, global: GlobalId) -> Option<(u32, u8)> {
    let (kind, index) = match signatures.location_of(global) {
        VaryingLocation::Element {
            signature_kind,
            index,
            ..
        } => (signature_kind, index),
        VaryingLocation::Targets { first, .. } => (SignatureKind::Output, first),
        VaryingLocation::Op(_) | VaryingLocation::Zero => return None,
    };
    signatures[kind].elements[index as usize].start
}
