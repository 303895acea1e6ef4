//! Lists what needs a binding, in the order in which DXC numbers it, with what the source and the
//! flags ask for each. [`super::bindings`] then hands out the numbers.
//!
//! Every declared resource is listed, used or not. The order is that of the declarations, except
//! that a `cbuffer` comes after the resources that are declared inside it. The counter of an append
//! or a consume buffer follows its buffer. Other counters come last, and only if the source names
//! them: see [`Context::reservations`].

use rustc_hash::FxHashMap;

use super::source::{
    DeclaredResource, DescriptorCount, Heap, ResourceSource, declared_resources, has_descriptor,
};
use crate::base::{Code, Diagnostic, Result, Span};
use crate::ir::{Binding, BufferOrigin, Context, GlobalId};
use crate::target::{Descriptor, Options, RegisterClass, SpirvOptions, Stage};
use crate::types::{Resource, ResourceKind};

/// Something that has a binding: a resource or a heap, or the counters of one.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct BindingSlot {
    pub source: ResourceSource,
    pub is_counter: bool,
}

impl BindingSlot {
    pub fn main(source: ResourceSource) -> BindingSlot {
        BindingSlot {
            source,
            is_counter: false,
        }
    }

    fn counter(source: ResourceSource) -> BindingSlot {
        BindingSlot {
            source,
            is_counter: true,
        }
    }

    /// The heap whose binding the slot has, unless it is a declared resource's.
    pub fn heap(self, cx: &Context) -> Option<Heap> {
        match self.source {
            ResourceSource::Declared(_) => None,
            ResourceSource::Heap { .. } if self.is_counter => Some(Heap::Counters),
            ResourceSource::Heap { ty, .. } => Some(Heap::holding(cx, ty)),
        }
    }
}

/// A declared resource or its counter, asking for a run of binding numbers.
#[derive(Clone, Copy)]
pub struct BindingRequest<'m> {
    pub slot: BindingSlot,
    /// The length of the run.
    pub count: u32,
    pub binding: &'m Binding,
    pub span: Span,
    /// The register class whose `-fvk-*-shift` applies, if any does.
    shift_class: Option<RegisterClass>,
    /// The set of a resource that names none, from `-auto-binding-space`.
    default_set: u32,
}

/// A resource in a struct that is not the struct's first. The first asks for a run of numbers that
/// is long enough for all, and this one's binding lies at `offset` in that run.
pub struct StructMember {
    pub slot: BindingSlot,
    pub first: BindingSlot,
    pub offset: u32,
}

#[derive(Default)]
pub struct BindingRequests<'m> {
    pub requests: Vec<BindingRequest<'m>>,
    pub struct_members: Vec<StructMember>,
}

impl<'m> BindingRequests<'m> {
    /// `used` has the slots that the code uses, in the order of their first use.
    pub fn collect(cx: &'m Context, options: &Options, used: &[BindingSlot]) -> Self {
        let number_each_element = numbers_each_element(cx, &options.spirv);
        let has_attachments = options
            .profile
            .stage()
            .is_none_or(|stage| stage == Stage::Pixel);

        let mut collected = BindingRequests::default();
        let mut first_in_struct = FxHashMap::default();
        let mut optional_counters = FxHashMap::default();
        let mut inline_variables = cx.inline.bindings.iter().peekable();
        for declared in in_numbering_order(cx) {
            while let Some((id, binding)) = inline_variables.next_if(|(id, _)| *id < declared.id) {
                collected.add_inline_variable(cx, options, *id, binding);
            }
            // Only a pixel shader has input attachments. In other stages they take no number.
            if declared.binding.input_attachment.is_some() && !has_attachments {
                continue;
            }
            let count = match declared.source().count(cx) {
                DescriptorCount::Array(length) if number_each_element => length,
                _ => 1,
            };
            let request = BindingRequest {
                slot: BindingSlot::main(declared.source()),
                count,
                binding: declared.binding,
                span: cx.globals[declared.id].span,
                shift_class: shift_class(declared.resource, declared.binding),
                default_set: options.default_space.unwrap_or(0),
            };
            collected.add_resource(request, &mut first_in_struct);

            let counter = BindingRequest {
                slot: BindingSlot::counter(declared.source()),
                shift_class: None,
                ..request
            };
            if declared.always_has_counter() {
                collected.requests.push(counter);
            } else if declared.resource.is_structured() {
                optional_counters.insert(counter.slot, counter);
            }
        }

        for (id, binding) in inline_variables {
            collected.add_inline_variable(cx, options, *id, binding);
        }

        let reserved = cx.reservations.counters.iter();
        let reserved = reserved.map(|&id| BindingSlot::counter(ResourceSource::Declared(id)));
        for slot in reserved.chain(used.iter().copied()) {
            if let Some(counter) = optional_counters.remove(&slot) {
                collected.requests.push(counter);
            }
        }
        collected
    }

    /// Adds the request of a uniform that has `[[vk::ext_storage_class]]`. As in DXC, it takes a
    /// number whatever its storage class is.
    fn add_inline_variable(
        &mut self,
        cx: &Context,
        options: &Options,
        id: GlobalId,
        binding: &'m Binding,
    ) {
        self.requests.push(BindingRequest {
            slot: BindingSlot::main(ResourceSource::Declared(id)),
            count: 1,
            binding,
            span: cx.globals[id].span,
            shift_class: binding.written_class,
            default_set: options.default_space.unwrap_or(0),
        });
    }

    /// Adds a resource's request, or lengthens that of the first resource in the same struct.
    /// `first_in_struct` maps each struct variable seen so far to the position of that request.
    fn add_resource(
        &mut self,
        request: BindingRequest<'m>,
        first_in_struct: &mut FxHashMap<usize, usize>,
    ) {
        if let Some(variable) = request.binding.part_of {
            if let Some(&position) = first_in_struct.get(&variable) {
                let first = &mut self.requests[position];
                self.struct_members.push(StructMember {
                    slot: request.slot,
                    first: first.slot,
                    offset: first.count,
                });
                first.count = first.count.saturating_add(request.count);
                return;
            }
            first_in_struct.insert(variable, self.requests.len());
        }
        self.requests.push(request);
    }
}

impl BindingRequest<'_> {
    /// The descriptor set, from `[[vk::binding]]` if there is one and else from `spaceN`.
    pub fn set(&self) -> u32 {
        let written = match self.binding.vulkan {
            Some((_, set)) => set,
            None => self.binding.space,
        };
        written.unwrap_or(self.default_set)
    }

    /// The amount that `-fvk-*-shift` adds in this set. The last flag that names the set wins, and
    /// failing that the last flag for `all`.
    pub fn shift(&self, options: &SpirvOptions, set: u32) -> u32 {
        for space in [Some(set), None] {
            for shift in options.shifts.iter().rev() {
                if Some(shift.class) == self.shift_class && shift.space == space {
                    return shift.amount;
                }
            }
        }
        0
    }

    /// The binding that the source or a flag asks for, or `None` if the compiler is to choose.
    pub fn explicit(&self, options: &SpirvOptions) -> Result<Option<Descriptor>> {
        if options.bound_registers.is_empty() {
            Ok(self.written_in_source(options))
        } else {
            self.bound_by_flag(options).map(Some)
        }
    }

    /// What `[[vk::counter_binding]]`, `[[vk::binding]]` or `register` asks for.
    fn written_in_source(&self, options: &SpirvOptions) -> Option<Descriptor> {
        let set = self.set();
        let binding = if self.slot.is_counter {
            self.binding.counter_binding?
        } else if let Some((binding, _)) = self.binding.vulkan {
            binding
        } else {
            self.binding
                .register?
                .wrapping_add(self.shift(options, set))
        };
        Some(Descriptor { set, binding })
    }

    /// What `-fvk-bind-register` asks for. Once that flag is given, nothing is chosen
    /// automatically.
    fn bound_by_flag(&self, options: &SpirvOptions) -> Result<Descriptor> {
        let cannot_place = |what: &str| {
            let message = format!("`-fvk-bind-register` cannot place {what}");
            Box::new(Diagnostic::error(Code::VulkanBinding, self.span, message))
        };
        if self.slot.is_counter {
            let written = self.written_in_source(options);
            return written
                .ok_or_else(|| cannot_place("a counter without `[[vk::counter_binding]]`"));
        }
        if self.binding.origin == BufferOrigin::Globals {
            return options
                .globals
                .ok_or_else(|| cannot_place("`$Globals` without `-fvk-bind-globals`"));
        }

        let space = self.binding.space.unwrap_or(self.default_set);
        // The last flag that names the register wins.
        for bound in options.bound_registers.iter().rev() {
            if Some(bound.class) == self.shift_class
                && Some(bound.register) == self.binding.register
                && bound.space == space
            {
                return Ok(bound.descriptor);
            }
        }
        Err(cannot_place("a resource whose register it does not list"))
    }
}

/// Whether an array takes a number for each of its elements. A single resource in a struct, which
/// the IR names with a dot, makes DXC number every array of the module in that way.
fn numbers_each_element(cx: &Context, options: &SpirvOptions) -> bool {
    options.flatten_resource_arrays
        || declared_resources(cx).any(|declared| cx.globals[declared.id].name.contains('.'))
}

/// The register class whose shift a resource takes: that of the register which it names, or else
/// its own. Some kinds of resource take no shift unless they name a register.
fn shift_class(resource: Resource, binding: &Binding) -> Option<RegisterClass> {
    match binding.written_class {
        // The sampler of a combined pair must end up on its texture's binding.
        Some(RegisterClass::S) if binding.combined_sampler => return Some(RegisterClass::T),
        Some(written) => return Some(written),
        None => {}
    }
    let is_unshifted_kind = matches!(
        resource.kind,
        ResourceKind::AccelerationStructure
            | ResourceKind::SubpassInput
            | ResourceKind::SubpassInputMs
    );
    if is_unshifted_kind || resource.has_sampler || binding.part_of.is_some() {
        return None;
    }
    Some(resource.register_class())
}

/// The resources that have descriptors, with each `cbuffer` moved after the resources inside it.
fn in_numbering_order(cx: &Context) -> Vec<DeclaredResource<'_>> {
    let mut resources: Vec<_> = declared_resources(cx)
        .filter(|declared| has_descriptor(declared.binding))
        .collect();

    let mut last_in_block = FxHashMap::default();
    for declared in &resources {
        if let Some(block) = declared.binding.block {
            last_in_block.insert(block, declared.id);
        }
    }
    // The second part of the key puts a block just after the resource whose position it borrows.
    resources.sort_by_key(|declared| {
        let contents = cx.types.as_struct(declared.resource.element);
        match contents.and_then(|block| last_in_block.get(&block)) {
            Some(&last_inside) => (last_inside, 1),
            None => (declared.id, 0),
        }
    });
    resources
}
