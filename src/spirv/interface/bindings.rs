//! Gives each resource its set and binding, as DXC does. Every declared resource is numbered, used or not.
//!
//! `[[vk::binding]]` comes first, then `register` plus its shift. The rest take the lowest free numbers of their set in
//! the order of their declarations, where a `cbuffer` counts as declared after the resources inside it. The counters of
//! `RWStructuredBuffer`s follow, and then the heaps. Those two have numbers only if the source names them: see
//! [`Context::reservations`].

use rustc_hash::{FxHashMap, FxHashSet};

use crate::base::{Code, Diagnostic, Result, Span, limits};
use crate::ir::{Binding, BufferOrigin, Context, GlobalId, GlobalKind};
use crate::target::{Descriptor, RegisterClass, SpirvOptions, Stage};
use crate::types::{Resource, ResourceKind, Ty, TyKind};

/// Where a resource value comes from.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Source {
    Declared(GlobalId),
    /// A heap has a variable for each type that is taken from it.
    Heap {
        ty: Ty,
        coherent: bool,
    },
}

/// The flags that place the first two of [`HEAPS`].
const HEAP_FLAGS: [&str; 2] = ["-fvk-bind-resource-heap", "-fvk-bind-sampler-heap"];

/// The heaps' names, in the order in which they are numbered.
pub const HEAPS: [&str; 3] = [
    "ResourceDescriptorHeap",
    "SamplerDescriptorHeap",
    "counter.var.ResourceDescriptorHeap",
];

/// Which of the [`HEAPS`] holds a resource of this type, or its counter.
pub fn heap(cx: &Context, ty: Ty, is_counter: bool) -> usize {
    if is_counter {
        2
    } else {
        cx.types
            .as_resource(ty)
            .is_some_and(Resource::is_sampler)
            .into()
    }
}

impl Source {
    pub fn binding(self, cx: &Context) -> Option<&Binding> {
        match self {
            Source::Declared(id) => match &cx.globals[id].kind {
                GlobalKind::Resource(binding) => Some(binding),
                _ => None,
            },
            Source::Heap { .. } => None,
        }
    }

    pub fn declaration(self, cx: &Context) -> (&str, Option<Span>) {
        match self {
            Source::Declared(id) => (&cx.globals[id].name, Some(cx.globals[id].span)),
            Source::Heap { ty, .. } => (HEAPS[heap(cx, ty, false)], None),
        }
    }

    /// Of an array: its elements in all dimensions, unless it is unbounded.
    pub fn length(self, cx: &Context) -> Option<Option<u32>> {
        let Source::Declared(id) = self else {
            return Some(None);
        };
        let ty = cx.globals[id].ty;
        matches!(cx.types.kind(ty), TyKind::Array(..)).then(|| cx.types.flat_length(ty))
    }

    /// `globallycoherent`.
    pub fn is_coherent(self, cx: &Context) -> bool {
        matches!(self, Source::Heap { coherent: true, .. })
            || self.binding(cx).is_some_and(|binding| binding.coherent)
    }

    /// The length of an array that has a binding for each element.
    pub fn flattened_length(self, cx: &Context, options: &SpirvOptions) -> Option<u32> {
        self.length(cx)
            .flatten()
            .filter(|_| options.flatten_resource_arrays)
    }
}

/// The resources that have a variable if they are used.
pub fn declared(cx: &Context) -> impl Iterator<Item = (GlobalId, Resource, &Binding)> {
    cx.globals.iter().filter_map(|(id, global)| {
        let (binding, resource) = (
            Source::Declared(id).binding(cx)?,
            cx.types.as_resource(cx.types.innermost(global.ty))?,
        );
        let is_empty = binding.origin != BufferOrigin::Variable
            && cx.types.part_count(resource.element) == Some(0);
        (!is_empty).then_some((id, resource, binding))
    })
}

pub fn has_descriptor(binding: &Binding) -> bool {
    !matches!(
        binding.origin,
        BufferOrigin::PushConstant | BufferOrigin::ShaderRecord
    )
}

/// Whether a buffer has a counter even if nothing steps it.
pub fn always_counts(resource: Resource) -> bool {
    matches!(resource.kind, ResourceKind::Append | ResourceKind::Consume)
}

/// A resource, or with `true` its counter.
pub type Slot = (Source, bool);

struct Request<'m> {
    slot: Slot,
    /// The class whose shift applies, if any does.
    class: Option<RegisterClass>,
    binding: &'m Binding,
    span: Span,
    count: u32,
    /// `-auto-binding-space`.
    default_set: u32,
}

/// The numbers that are taken.
#[derive(Default)]
struct Numbers {
    taken: FxHashSet<Descriptor>,
    /// Where the last search from a start, for so many numbers, ended.
    searched: FxHashMap<(Descriptor, u32), u32>,
}

impl Numbers {
    fn run(first: Descriptor, count: u32) -> impl Iterator<Item = Descriptor> {
        (0..count).map(move |step| Descriptor {
            binding: first.binding.wrapping_add(step),
            ..first
        })
    }

    fn take(&mut self, first: Descriptor, count: u32) -> Descriptor {
        self.taken.extend(Numbers::run(first, count));
        first
    }

    fn take_next(&mut self, start: Descriptor, count: u32) -> Descriptor {
        let mut first = Descriptor {
            binding: *self.searched.get(&(start, count)).unwrap_or(&start.binding),
            ..start
        };
        while let Some(clash) =
            Numbers::run(first, count).find(|number| self.taken.contains(number))
        {
            first.binding = clash.binding.wrapping_add(1);
        }
        self.searched.insert((start, count), first.binding);
        self.take(first, count)
    }
}

fn shift(options: &SpirvOptions, class: Option<RegisterClass>, set: u32) -> u32 {
    let last = |space| {
        options
            .shifts
            .iter()
            .rfind(|shift| Some(shift.class) == class && shift.space == space)
    };
    last(Some(set))
        .or(last(None))
        .map_or(0, |shift| shift.amount)
}

/// The class whose shift a resource takes: that of the register that it names, or else its own.
fn shift_class(resource: Resource, binding: &Binding) -> Option<RegisterClass> {
    match (binding.written_class, resource.kind) {
        (Some(RegisterClass::S), _) if binding.combined_sampler => Some(RegisterClass::T),
        (Some(written), _) => Some(written),
        (
            None,
            ResourceKind::AccelerationStructure
            | ResourceKind::SubpassInput
            | ResourceKind::SubpassInputMs,
        ) => None,
        (None, _) if resource.has_sampler || binding.part_of.is_some() => None,
        (None, _) => Some(resource.register_class()),
    }
}

/// The declared resources in the order in which DXC numbers them.
fn in_numbering_order(cx: &Context) -> Vec<(GlobalId, Resource, &Binding)> {
    let mut resources: Vec<_> = declared(cx).filter(|row| has_descriptor(row.2)).collect();
    let mut last_in_block = FxHashMap::default();
    for &(id, _, binding) in &resources {
        if let Some(block) = binding.block {
            last_in_block.insert(block, id);
        }
    }
    resources.sort_by_key(|&(id, resource, _)| {
        match cx
            .types
            .as_struct(resource.element)
            .and_then(|block| last_in_block.get(&block))
        {
            Some(&last_inside) => (last_inside, true),
            None => (id, false),
        }
    });
    resources
}

impl Request<'_> {
    fn set(&self) -> u32 {
        self.binding
            .vulkan
            .map_or(self.binding.space, |(_, set)| set)
            .unwrap_or(self.default_set)
    }

    /// What the source or a flag asks for.
    fn explicit(&self, options: &SpirvOptions) -> Option<Descriptor> {
        let set = self.set();
        let binding = match (self.slot.1, self.binding.vulkan, self.binding.register) {
            (true, ..) => self.binding.counter_binding?,
            (_, Some((binding, _)), _) => binding,
            (_, _, Some(register)) => register.wrapping_add(shift(options, self.class, set)),
            _ => return None,
        };
        Some(Descriptor { set, binding })
    }

    /// What `-fvk-bind-register` asks for. It must place everything.
    fn bound(&self, options: &SpirvOptions) -> Result<Descriptor> {
        let own = (
            self.class,
            self.binding.register,
            self.binding.space.unwrap_or(self.default_set),
        );
        let listed = options
            .bound_registers
            .iter()
            .rfind(|row| (Some(row.class), Some(row.register), row.space) == own);
        let (found, lacking) = match self.binding.origin {
            _ if self.slot.1 => (
                self.explicit(options),
                "a counter without `[[vk::counter_binding]]`",
            ),
            BufferOrigin::Globals => (options.globals, "`$Globals` without `-fvk-bind-globals`"),
            _ => (
                listed.map(|row| row.descriptor),
                "a resource whose register it does not list",
            ),
        };
        let message = || format!("`-fvk-bind-register` cannot place {lacking}");
        found.ok_or_else(|| Diagnostic::error(Code::VulkanBinding, self.span, message()).into())
    }
}

/// Refuses a used sampler that is marked as combined, when no texture at its binding is.
pub fn check_combined(
    cx: &Context,
    used: &[Slot],
    assigned: &FxHashMap<Slot, Descriptor>,
) -> Result<()> {
    let slot = |id| (Source::Declared(id), false);
    let (samplers, textures): (Vec<_>, Vec<_>) = declared(cx)
        .filter(|row| row.2.combined_sampler)
        .partition(|row| row.1.is_sampler());
    let combined: FxHashSet<_> = textures
        .iter()
        .map(|row| assigned.get(&slot(row.0)))
        .collect();
    for (id, ..) in samplers {
        if !combined.contains(&assigned.get(&slot(id))) && used.contains(&slot(id)) {
            let sampler = &cx.globals[id];
            let message = format!(
                "no texture at the binding of `{}` has `[[vk::combinedImageSampler]]`",
                sampler.name
            );
            return Err(Diagnostic::error(Code::VulkanBinding, sampler.span, message).into());
        }
    }
    Ok(())
}

/// `used` is in the order of first use.
pub fn assign<'m>(
    cx: &'m Context,
    options: &SpirvOptions,
    stage: Option<Stage>,
    default_set: u32,
    used: &[Slot],
) -> Result<FxHashMap<Slot, Descriptor>> {
    // One struct of resources makes DXC set a number aside for each element of every array.
    let counts_elements = options.flatten_resource_arrays
        || declared(cx).any(|(id, ..)| cx.globals[id].name.contains('.'));
    let request = |id: GlobalId, resource: Resource, binding: &'m Binding, is_counter: bool| {
        let source = Source::Declared(id);
        let class = if is_counter {
            None
        } else {
            shift_class(resource, binding)
        };
        let count = source
            .length(cx)
            .flatten()
            .filter(|_| counts_elements)
            .unwrap_or(1);
        Request {
            slot: (source, is_counter),
            class,
            binding,
            span: cx.globals[id].span,
            count,
            default_set,
        }
    };
    let mut requests: Vec<Request> = Vec::new();
    // The resources of one struct take a run of numbers, which the first of them asks for.
    let (mut first_parts, mut later_parts) = (FxHashMap::default(), Vec::new());
    let mut counted_on_use = FxHashMap::default();
    for (id, resource, binding) in in_numbering_order(cx) {
        // Only a pixel shader has input attachments, and elsewhere they take no number.
        if binding.input_attachment.is_some() && stage.is_some_and(|stage| stage != Stage::Pixel) {
            continue;
        }
        let own = request(id, resource, binding, false);
        match binding
            .part_of
            .map(|variable| *first_parts.entry(variable).or_insert(requests.len()))
        {
            Some(position) if position < requests.len() => {
                let first = &mut requests[position];
                later_parts.push((own.slot, first.slot, first.count));
                first.count = first.count.saturating_add(own.count);
            }
            _ => requests.push(own),
        }
        if always_counts(resource) {
            requests.push(request(id, resource, binding, true));
        } else if resource.is_structured() {
            counted_on_use.insert(
                (Source::Declared(id), true),
                request(id, resource, binding, true),
            );
        }
    }
    let reserved_counters = cx
        .reservations
        .counters
        .iter()
        .map(|&id| (Source::Declared(id), true));
    for slot in reserved_counters.chain(used.iter().copied()) {
        requests.extend(counted_on_use.remove(&slot));
    }

    let (mut numbers, mut assigned) = (Numbers::default(), FxHashMap::default());
    let mut heaps = [
        options.resource_heap,
        options.sampler_heap,
        options.counter_heap,
    ];
    heaps
        .iter()
        .flatten()
        .for_each(|&heap| _ = numbers.take(heap, 1));
    for request in &requests {
        limits::SPIRV_FLATTENED.check(request.count.into(), request.span)?;
        let asked = if options.bound_registers.is_empty() {
            request.explicit(options)
        } else {
            Some(request.bound(options)?)
        };
        assigned.extend(asked.map(|first| (request.slot, numbers.take(first, request.count))));
    }
    for request in &requests {
        let shift = |set| {
            if options.shift_unregistered {
                shift(options, request.class, set)
            } else {
                0
            }
        };
        assigned
            .entry(request.slot)
            .or_insert_with(|| match options.globals {
                Some(globals) if request.binding.origin == BufferOrigin::Globals => Descriptor {
                    binding: globals.binding.wrapping_add(shift(globals.set)),
                    ..globals
                },
                _ => numbers.take_next(
                    Descriptor {
                        set: request.set(),
                        binding: shift(request.set()),
                    },
                    request.count,
                ),
            });
    }
    for (slot, first, distance) in later_parts {
        let start = assigned[&first];
        assigned.insert(
            slot,
            Descriptor {
                binding: start.binding.wrapping_add(distance),
                ..start
            },
        );
    }

    let heap_of = |&(source, is_counter): &Slot| match source {
        Source::Heap { ty, .. } => Some(heap(cx, ty, is_counter)),
        Source::Declared(_) => None,
    };
    // A buffer that is used only for its counter still has a number.
    let used: Vec<Slot> = used
        .iter()
        .flat_map(|&slot| [(slot.0, false), slot])
        .collect();
    let is_reserved = [
        cx.reservations.resource_heap,
        cx.reservations.sampler_heap,
        false,
    ];
    for (index, heap) in heaps.iter_mut().enumerate() {
        let is_needed = is_reserved[index] || used.iter().any(|slot| heap_of(slot) == Some(index));
        if let Some(flag) = HEAP_FLAGS
            .get(index)
            .filter(|_| is_needed && heap.is_none() && !options.bound_registers.is_empty())
        {
            let message = format!(
                "`-fvk-bind-register` cannot place `{}` without `{flag}`",
                HEAPS[index]
            );
            return Err(Diagnostic::error(Code::VulkanBinding, Span::NONE, message).into());
        }
        if is_reserved[index] {
            heap.get_or_insert_with(|| numbers.take_next(Descriptor::default(), 1));
        }
        for slot in used.iter().filter(|slot| heap_of(slot) == Some(index)) {
            assigned.insert(
                *slot,
                *heap.get_or_insert_with(|| numbers.take_next(Descriptor::default(), 1)),
            );
        }
    }
    Ok(assigned)
}
