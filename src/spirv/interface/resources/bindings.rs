//! Gives each resource its descriptor set and its binding number, as DXC does.
//!
//! ```text
//! Texture2D a;                          binding 1: the lowest that is free after step 1
//! Texture2D b : register(t0);           binding 0
//! [[vk::binding(2)]] Texture2D c;       binding 2
//! SamplerState s;                       binding 3
//! ```
//!
//! 1. Whatever asks for a binding gets it, even if another has the same.
//! 2. The other requests take the lowest free numbers of their sets, in order.
//! 3. The resources in a struct share out the run of numbers that the first of them got.
//! 4. Each heap that the source names takes the lowest free number of set 0, unless a flag gave it
//!    one. Under `-fspv-use-descriptor-heap` it takes none.
//!
//! A *slot* is anything that has a binding: a resource, a descriptor heap, or the counters of one.

use rustc_hash::{FxHashMap, FxHashSet};

use super::binding_requests::{BindingRequest, BindingRequests, BindingSlot};
use super::source::{Heap, ResourceSource, declared_resources};
use crate::base::{Code, Diagnostic, Result, Span, limits};
use crate::ir::{BufferOrigin, Context};
use crate::reflect::record;
use crate::spirv::types::Builder;
use crate::target::{Descriptor, Extras, Options, SpirvOptions};

/// The set and the first binding number of each slot.
pub type AssignedBindings = FxHashMap<BindingSlot, Descriptor>;

/// Numbers every declared resource and each heap. `used` has the slots that the code uses, in the
/// order of their first use.
pub fn assign(cx: &Context, options: &Options, used: &[BindingSlot]) -> Result<AssignedBindings> {
    let BindingRequests {
        requests,
        struct_members,
    } = BindingRequests::collect(cx, options, used);
    let options = &options.spirv;
    let mut numbers = BindingNumbers::default();
    let mut assigned = AssignedBindings::default();

    // Step 1: what the source and the flags ask for.
    for heap in Heap::ALL {
        if let Some(descriptor) = heap_binding_from_flag(options, heap) {
            numbers.take(descriptor, 1);
        }
    }
    for request in &requests {
        limits::SPIRV_FLATTENED.check(request.count.into(), request.span)?;
        if let Some(first) = request.explicit(options)? {
            numbers.take(first, request.count);
            assigned.insert(request.slot, first);
        }
    }

    // Step 2: the other requests.
    for request in &requests {
        let entry = assigned.entry(request.slot);
        entry.or_insert_with(|| choose_binding(options, request, &mut numbers));
    }

    // Step 3: the resources in structs.
    for member in struct_members {
        assigned.insert(member.slot, advance(assigned[&member.first], member.offset));
    }

    // Step 4: the heaps.
    for heap in Heap::ALL {
        let slots = slots_in_heap(cx, used, heap);
        if options.native_heaps || (slots.is_empty() && !is_named_in_source(cx, heap)) {
            continue;
        }
        let descriptor = heap_binding(options, heap, &mut numbers)?;
        for slot in slots {
            assigned.insert(slot, descriptor);
        }
    }

    check_combined_samplers(cx, used, &assigned)?;
    Ok(assigned)
}

/// The binding of a request that asks for none in particular.
fn choose_binding(
    options: &SpirvOptions,
    request: &BindingRequest,
    numbers: &mut BindingNumbers,
) -> Descriptor {
    let shifted = |start: Descriptor| {
        if options.shift_unregistered {
            advance(start, request.shift(options, start.set))
        } else {
            start
        }
    };
    // `-fvk-bind-globals` places the implicit constant buffer `$Globals`.
    if request.binding.origin == BufferOrigin::Globals
        && let Some(from_flag) = options.globals
    {
        return shifted(from_flag);
    }
    let start = Descriptor {
        set: request.set(),
        binding: 0,
    };
    numbers.take_first_free(shifted(start), request.count)
}

/// The used slots that lie in a heap. A buffer counts as used even if only its counter is.
fn slots_in_heap(cx: &Context, used: &[BindingSlot], heap: Heap) -> Vec<BindingSlot> {
    let with_buffers = used
        .iter()
        .flat_map(|&slot| [BindingSlot::main(slot.source), slot]);
    with_buffers
        .filter(|slot| slot.heap(cx) == Some(heap))
        .collect()
}

/// Whether the source names a heap. The heap then takes a number even if only dead code uses it.
fn is_named_in_source(cx: &Context, heap: Heap) -> bool {
    match heap {
        Heap::Resources => cx.reservations.resource_heap,
        Heap::Samplers => cx.reservations.sampler_heap,
        Heap::Counters => false,
    }
}

fn heap_binding_from_flag(options: &SpirvOptions, heap: Heap) -> Option<Descriptor> {
    match heap {
        Heap::Resources => options.resource_heap,
        Heap::Samplers => options.sampler_heap,
        Heap::Counters => options.counter_heap,
    }
}

fn heap_binding(
    options: &SpirvOptions,
    heap: Heap,
    numbers: &mut BindingNumbers,
) -> Result<Descriptor> {
    if let Some(descriptor) = heap_binding_from_flag(options, heap) {
        return Ok(descriptor);
    }

    // With `-fvk-bind-register`, only the heap of counters may be placed automatically.
    let required_flag = match heap {
        Heap::Resources => Some("-fvk-bind-resource-heap"),
        Heap::Samplers => Some("-fvk-bind-sampler-heap"),
        Heap::Counters => None,
    };
    if let Some(flag) = required_flag
        && !options.bound_registers.is_empty()
    {
        let message = format!(
            "`-fvk-bind-register` cannot place `{}` without `{flag}`",
            heap.name()
        );
        return Err(Diagnostic::error(Code::VulkanBinding, Span::NONE, message).into());
    }
    Ok(numbers.take_first_free(Descriptor::default(), 1))
}

/// Refuses a used sampler that has `[[vk::combinedImageSampler]]`, if no texture at the same
/// binding has that attribute too.
fn check_combined_samplers(
    cx: &Context,
    used: &[BindingSlot],
    assigned: &AssignedBindings,
) -> Result<()> {
    let mut samplers = Vec::new();
    let mut texture_bindings = FxHashSet::default();
    for declared in declared_resources(cx).filter(|declared| declared.binding.combined_sampler) {
        if declared.resource.is_sampler() {
            samplers.push(declared);
        } else {
            texture_bindings.insert(assigned.get(&BindingSlot::main(declared.source())));
        }
    }

    for sampler in samplers {
        let slot = BindingSlot::main(sampler.source());
        if !texture_bindings.contains(&assigned.get(&slot)) && used.contains(&slot) {
            let global = &cx.globals[sampler.id];
            let name = &global.name;
            let message =
                format!("no texture at the binding of `{name}` has `[[vk::combinedImageSampler]]`");
            return Err(Diagnostic::error(Code::VulkanBinding, global.span, message).into());
        }
    }
    Ok(())
}

/// Copies the bindings to the builder's placements, if reflection is asked for.
pub fn record_for_reflection(b: &mut Builder, assigned: &AssignedBindings) {
    if !b.options.extras.contains(Extras::REFLECTION) {
        return;
    }
    for (slot, &Descriptor { set, binding }) in assigned {
        let binding = record::Binding::Descriptor { set, binding };
        if let Some(heap) = slot.heap(b.cx) {
            b.placements.heaps.insert(heap.name(), binding);
        } else if let ResourceSource::Declared(id) = slot.source {
            if slot.is_counter {
                b.placements.counters.insert(id, binding);
            } else {
                b.placements.resources.insert(id, binding);
            }
        }
    }
}

/// The binding that lies `distance` after `start` in the same set. The source and the flags may
/// give any numbers, so the sum wraps.
fn advance(start: Descriptor, distance: u32) -> Descriptor {
    Descriptor {
        set: start.set,
        binding: start.binding.wrapping_add(distance),
    }
}

/// Tracks which binding numbers are taken.
#[derive(Default)]
struct BindingNumbers {
    taken: FxHashSet<Descriptor>,
    /// For a start and a length, the run that the last such search found. The next search resumes
    /// there, so that numbering many resources takes linear time.
    last_found: FxHashMap<(Descriptor, u32), Descriptor>,
}

impl BindingNumbers {
    fn take(&mut self, first: Descriptor, count: u32) {
        for offset in 0..count {
            self.taken.insert(advance(first, offset));
        }
    }

    /// Takes the first run of `count` free numbers from `start` on, and returns where it begins.
    fn take_first_free(&mut self, start: Descriptor, count: u32) -> Descriptor {
        let mut first = *self.last_found.get(&(start, count)).unwrap_or(&start);
        while let Some(clash) = self.first_taken(first, count) {
            first = advance(clash, 1);
        }
        self.last_found.insert((start, count), first);
        self.take(first, count);
        first
    }

    fn first_taken(&self, first: Descriptor, count: u32) -> Option<Descriptor> {
        let mut run = (0..count).map(|offset| advance(first, offset));
        run.find(|descriptor| self.taken.contains(descriptor))
    }
}
