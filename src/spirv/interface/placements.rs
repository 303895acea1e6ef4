//! Tells reflection, when it is asked for, where descriptors and varyings have been put.

use rustc_hash::FxHashMap;

use super::bindings::{HEAPS, Slot, Source, heap};
use super::locations::Location;
use crate::ir::GlobalId;
use crate::reflect::record::Binding;
use crate::spirv::types::builder::Builder;
use crate::target::{Descriptor, Extras};

pub fn note_descriptors(b: &mut Builder, descriptors: &FxHashMap<Slot, Descriptor>) {
    if !b.options.extras.contains(Extras::REFLECTION) {
        return;
    }
    for (&(source, is_counter), &Descriptor { set, binding }) in descriptors {
        let binding = Binding::Descriptor { set, binding };
        match source {
            Source::Declared(id) if is_counter => b.placements.counters.insert(id, binding),
            Source::Declared(id) => b.placements.resources.insert(id, binding),
            Source::Heap { ty, .. } => b
                .placements
                .heaps
                .insert(HEAPS[heap(b.cx, ty, is_counter)], binding),
        };
    }
}

pub fn note_locations(b: &mut Builder, varyings: &[GlobalId], locations: &[Location]) {
    if b.options.extras.contains(Extras::REFLECTION) {
        b.placements.varyings.extend(
            varyings
                .iter()
                .zip(locations)
                .map(|(&id, at)| (id, (at.first, at.component))),
        );
    }
}
