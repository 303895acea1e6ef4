//! Identifies where a resource comes from: a declared global, or one of the descriptor heaps.

use crate::base::Span;
use crate::ir::{Binding, BufferOrigin, Context, GlobalId, GlobalKind};
use crate::target::SpirvOptions;
use crate::types::{Coherence, Dimension, Resource, ResourceKind, Scalar, Ty, TyKind};

/// Where a resource value comes from.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum ResourceSource {
    /// A global that is a resource or an array of resources.
    Declared(GlobalId),
    /// A descriptor heap. SPIR-V's arrays are typed, so a heap has a variable for each type that is
    /// taken from it, and all those variables share one binding.
    Heap { ty: Ty, is_coherent: bool },
}

/// One of the variables through which the code may see a resource.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum ResourceView {
    /// The resource itself.
    Main,
    /// The hidden counter of a structured buffer, which is a buffer with its own binding.
    Counter,
    /// A byte-address buffer as an array of another scalar than `uint`, on the same binding.
    Alias(Scalar),
}

/// How many descriptors a source has.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum DescriptorCount {
    Single,
    /// An array, with this many elements in all its dimensions together.
    Array(u32),
    Unbounded,
}

/// The descriptor heaps, each of which takes one binding.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Heap {
    Resources,
    Samplers,
    /// The counters of the structured buffers in the resource heap.
    Counters,
}

impl Heap {
    /// In the order in which they are given bindings.
    pub const ALL: [Heap; 3] = [Heap::Resources, Heap::Samplers, Heap::Counters];

    /// The heap that holds a resource of this type.
    pub fn holding(cx: &Context, ty: Ty) -> Heap {
        match cx.types.as_resource(ty) {
            Some(resource) if resource.is_sampler() => Heap::Samplers,
            _ => Heap::Resources,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Heap::Resources => "ResourceDescriptorHeap",
            Heap::Samplers => "SamplerDescriptorHeap",
            Heap::Counters => "counter.var.ResourceDescriptorHeap",
        }
    }
}

impl ResourceSource {
    /// What the source code says about the binding. It says nothing about a heap's.
    pub fn binding(self, cx: &Context) -> Option<&Binding> {
        let ResourceSource::Declared(id) = self else {
            return None;
        };
        match &cx.globals[id].kind {
            GlobalKind::Resource(binding) => Some(binding),
            _ => None,
        }
    }

    pub fn name(self, cx: &Context) -> &str {
        match self {
            ResourceSource::Declared(id) => &cx.globals[id].name,
            ResourceSource::Heap { ty, .. } => Heap::holding(cx, ty).name(),
        }
    }

    /// The span of the declaration. A heap has none.
    pub fn span(self, cx: &Context) -> Option<Span> {
        match self {
            ResourceSource::Declared(id) => Some(cx.globals[id].span),
            ResourceSource::Heap { .. } => None,
        }
    }

    pub fn count(self, cx: &Context) -> DescriptorCount {
        let ResourceSource::Declared(id) = self else {
            return DescriptorCount::Unbounded;
        };
        let ty = cx.globals[id].ty;
        if !matches!(cx.types.kind(ty), TyKind::Array(..)) {
            return DescriptorCount::Single;
        }
        match cx.types.flat_length(ty) {
            Some(length) => DescriptorCount::Array(length),
            None => DescriptorCount::Unbounded,
        }
    }

    /// The length of an array that `-fspv-flatten-resource-arrays` splits into a variable and a
    /// binding for each element.
    pub fn flattened_length(self, cx: &Context, options: &SpirvOptions) -> Option<u32> {
        match self.count(cx) {
            DescriptorCount::Array(length) if options.flatten_resource_arrays => Some(length),
            _ => None,
        }
    }

    /// Whether the resource is `globallycoherent`.
    pub fn is_coherent(self, cx: &Context) -> bool {
        match self {
            ResourceSource::Declared(_) => self
                .binding(cx)
                .is_some_and(|binding| binding.coherence == Coherence::Global),
            ResourceSource::Heap { is_coherent, .. } => is_coherent,
        }
    }
}

/// A global that is a resource or an array of resources.
#[derive(Clone, Copy)]
pub struct DeclaredResource<'m> {
    pub id: GlobalId,
    /// The type of the resource, or of the array's elements.
    pub resource: Resource,
    pub binding: &'m Binding,
}

impl DeclaredResource<'_> {
    pub fn source(self) -> ResourceSource {
        ResourceSource::Declared(self.id)
    }

    /// Whether the buffer has a counter even if no code increments or decrements it.
    pub fn always_has_counter(self) -> bool {
        matches!(
            self.resource.kind,
            ResourceKind::Append | ResourceKind::Consume
        )
    }
}

/// The module's resources, used or not, in the order of their declarations. A `cbuffer` or another
/// block without members is left out, because it never has a variable.
pub fn declared_resources(cx: &Context) -> impl Iterator<Item = DeclaredResource<'_>> {
    cx.globals.iter().filter_map(|(id, global)| {
        let binding = ResourceSource::Declared(id).binding(cx)?;
        let resource = cx.types.as_resource(cx.types.innermost(global.ty))?;
        let is_block = binding.origin != BufferOrigin::Variable;
        if is_block && cx.types.part_count(resource.element) == Some(0) {
            return None;
        }
        Some(DeclaredResource {
            id,
            resource,
            binding,
        })
    })
}

/// Whether a resource is bound through a descriptor. Push constants and shader records are not.
pub fn has_descriptor(binding: &Binding) -> bool {
    !matches!(
        binding.origin,
        BufferOrigin::PushConstant | BufferOrigin::ShaderRecord
    )
}

/// Whether a resource is one half, or both halves, of a combined image sampler.
/// `[[vk::combinedImageSampler]]` has no effect on an image that cannot be sampled.
pub fn is_combined_image_sampler(resource: Resource, binding: &Binding) -> bool {
    let is_texture = resource
        .dimension()
        .is_some_and(|dimension| dimension != Dimension::Buffer);
    let can_combine = (is_texture && !resource.is_writable()) || resource.is_sampler();
    resource.has_sampler || (binding.combined_sampler && can_combine)
}
