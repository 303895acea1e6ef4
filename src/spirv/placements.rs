//! Tells reflection, when it is asked for, where descriptors and varyings have been put.

use rustc_hash::FxHashMap;

use super::bindings::{Slot, Source};
use super::builder::Builder;
use super::locations::Location;
use crate::ir::GlobalId;
use crate::reflect::record::Binding;
use crate::target::{Descriptor, Extras};

pub fn note_descriptors(b: &mut Builder, descriptors: &FxHashMap<Slot, Descriptor>) {
    if !b.options.extras.contains(Extras::REFLECTION) {
        return;
    }
    for (&(source, is_counter), &Descriptor { set, binding }) in descriptors {
        let binding = Binding::Descriptor { set, binding };
        let heap = match source {
            Source::Declared(id) => {
                let placed = if is_counter { &mut b.placements.counters } else { &mut b.placements.resources };
                placed.insert(id, binding);
                continue;
            }
            Source::Heap { .. } if is_counter => "counter.var.ResourceDescriptorHeap",
            Source::Heap { ty, .. } if b.cx.types.as_resource(ty).is_some_and(|it| it.is_sampler()) => {
                "SamplerDescriptorHeap"
            }
            Source::Heap { .. } => "ResourceDescriptorHeap",
        };
        b.placements.heaps.insert(heap, binding);
    }
}

pub fn note_locations(b: &mut Builder, varyings: &[GlobalId], locations: &[Location]) {
    if b.options.extras.contains(Extras::REFLECTION) {
        b.placements.varyings.extend(varyings.iter().zip(locations).map(|(&id, at)| (id, (at.first, at.component))));
    }
}
