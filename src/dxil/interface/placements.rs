//! Tells the reflection record where each resource, input and output was placed.

use super::program::{EntryInfo, ProgramInfo};
use super::signature::{SignatureKind, VaryingLocation};
use crate::ir::GlobalId;
use crate::reflect::Placements;
use crate::reflect::record::Binding;

/// Returns the register of each resource and the signature position of each input and output.
pub fn placements(program: &ProgramInfo) -> Placements {
    let mut placements = Placements::default();
    for record in program.resources.bound() {
        let binding = Binding::Register {
            class: record.class().letter(),
            register: record.register,
            space: record.space,
        };
        placements
            .resources
            .extend(record.global.map(|id| (id, binding)));
        placements.counters.extend(
            record
                .global
                .filter(|_| record.has_counter())
                .map(|id| (id, binding)),
        );
    }

    for EntryInfo {
        source: point,
        signatures,
        ..
    } in &program.entries
    {
        let start = |&id: &GlobalId| {
            let (signature_kind, index) = match signatures.location_of(id) {
                VaryingLocation::Element {
                    signature_kind,
                    index,
                    ..
                } => (signature_kind, index),
                VaryingLocation::Targets { first, .. } => (SignatureKind::Output, first),
                _ => return None,
            };
            signatures[signature_kind].elements[index as usize]
                .start
                .map(|(row, column)| (id, (row, column.into())))
        };
        placements
            .varyings
            .extend(point.inputs.iter().chain(&point.outputs).filter_map(start));
    }
    placements
}
