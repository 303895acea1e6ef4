//! Declares the variable behind each resource on first use, and finds a [`Handle`]'s descriptor in
//! its variable. The variables get their bindings at the end, when all of them are known.
//!
//! A resource has a variable for each of its *views*: the resource itself (the main view), a
//! structured buffer's counter, and a byte-address buffer aliased as an array of another scalar. An
//! array is *flattened* if `-fspv-flatten-resource-arrays` gives each element a variable.

use indexmap::IndexMap;
use rspirv::spirv::{Capability, Decoration, ImageFormat, Op, StorageClass, Word};
use rustc_hash::FxBuildHasher;

use super::binding_requests::BindingSlot;
use super::bindings;
use super::descriptor_types::{DescriptorType, DescriptorTypes};
use super::handle::Handle;
use super::names;
use super::native_heaps::NativeHeaps;
use super::source::{
    DeclaredResource, DescriptorCount, ResourceSource, ResourceView, declared_resources,
    has_descriptor,
};
use crate::base::{Code, Diagnostic, Result, limits};
use crate::ir::{Binding, BufferOrigin};
use crate::spirv::interface::globals::Globals;
use crate::spirv::module::{Id, Literal, UsedVariable, extensions};
use crate::spirv::types::{AccessChain, Builder, TypedId, image_formats};
use crate::types::{Dimension, Resource, ResourceKind, Ty};

/// The resource variables of a module.
#[derive(Default)]
pub struct Resources {
    pub types: DescriptorTypes,
    /// The variables, in the order of their first use.
    variables: IndexMap<VariableKey, ResourceVariable, FxBuildHasher>,
    /// The variables that count as used by every entry point. It is `None` until the first entry
    /// point has searched the module's globals for them.
    preserved: Option<Vec<UsedVariable>>,
    native_heaps: NativeHeaps,
}

/// Identifies a resource variable.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct VariableKey {
    source: ResourceSource,
    view: ResourceView,
    /// The position in a flattened array, which has a variable for each element.
    element: Option<u32>,
}

impl VariableKey {
    fn binding_slot(self) -> BindingSlot {
        BindingSlot {
            source: self.source,
            is_counter: self.view == ResourceView::Counter,
        }
    }
}

/// A variable that holds one descriptor or an array of them.
#[derive(Clone)]
struct ResourceVariable {
    id: Word,
    descriptor: DescriptorType,
}

/// A pointer to one descriptor.
pub struct DescriptorPointer {
    pub id: Word,
    pub pointee: DescriptorType,
}

impl Resources {
    /// The type of a resource that has no declaration, such as the result of inline SPIR-V.
    pub fn descriptor_type(&mut self, b: &mut Builder, resource: Resource) -> Result<Word> {
        let unbound = Binding::default();
        let no_name = "";
        let view = ResourceView::Main;
        Ok(self.types.declare(b, resource, view, no_name, &unbound)?.id)
    }

    pub fn descriptor_pointer(
        &mut self,
        b: &mut Builder,
        handle: Handle,
    ) -> Result<DescriptorPointer> {
        let (chain, pointee) = self.locate(b, handle, ResourceView::Main, Ty::VOID)?;
        let id = chain.pointer_to(b, pointee.id);
        Ok(DescriptorPointer { id, pointee })
    }

    /// Loads an image, a sampler or an acceleration structure.
    pub fn load_descriptor(&mut self, b: &mut Builder, handle: Handle) -> Result<Word> {
        if let Some(descriptor) = handle.inline_descriptor {
            return Ok(descriptor);
        }
        let pointer = self.descriptor_pointer(b, handle)?;
        let descriptor = b
            .writer
            .emit_pure(Op::Load, pointer.pointee.id, &[Id(pointer.id)]);
        handle.decorate_if_non_uniform(b, descriptor);
        Ok(descriptor)
    }

    pub fn image_format(&mut self, b: &mut Builder, image: Handle) -> Result<ImageFormat> {
        if image.inline_descriptor.is_some() {
            return Ok(image_formats::default_format(b, image.resource));
        }
        let (_, descriptor) = self.locate(b, image, ResourceView::Main, Ty::VOID)?;
        Ok(descriptor.format)
    }

    /// An access chain to the block of one view of a buffer. The caller goes on to add the outer
    /// indices that lead from the block to a value of the type `contents`.
    pub fn block(
        &mut self,
        b: &mut Builder,
        buffer: Handle,
        view: ResourceView,
        contents: Ty,
    ) -> Result<AccessChain> {
        let (block, _) = self.locate(b, buffer, view, contents)?;
        Ok(block)
    }

    /// The part at `path` of a constant buffer or a structured buffer.
    pub fn buffer_contents(
        &mut self,
        b: &mut Builder,
        buffer: Handle,
        path: &[TypedId],
    ) -> Result<AccessChain> {
        let block = self.block(b, buffer, ResourceView::Main, buffer.resource.element)?;
        if !buffer.resource.is_structured() {
            return Ok(block.follow(b, path));
        }
        // The elements are in a runtime array, which is the block's only member.
        let array = block.with_outer_index(b.uint(0));
        let element = array.with_outer_index(b.chain_index(path[0]));
        Ok(element.follow(b, &path[1..]))
    }

    /// Returns an access chain to a handle's descriptor, and the descriptor's type. `contents` is
    /// the IR type that the caller will go on to reach in a buffer, and `void` if it will not.
    fn locate(
        &mut self,
        b: &mut Builder,
        handle: Handle,
        view: ResourceView,
        contents: Ty,
    ) -> Result<(AccessChain, DescriptorType)> {
        if handle.inline_descriptor.is_some() {
            return Err(b.unsupported("this use of a resource that inline SPIR-V gives"));
        }
        if handle.is_in_native_heap(b) {
            return self.locate_in_native_heap(b, handle, view, contents);
        }
        let key = VariableKey {
            source: handle.source,
            view,
            element: flattened_element(b, handle)?,
        };
        let ResourceVariable { id, descriptor } = self.variable(b, key, handle.resource)?;

        let mut chain =
            AccessChain::new(descriptor.class, id, contents).with_form(descriptor.form.clone());
        if let Some(index) = handle.index
            && key.element.is_none()
        {
            chain = chain.with_outer_index(b.chain_index(index));
        }
        chain.coherence_scope = handle.coherence_scope(b);
        if handle.is_non_uniform {
            b.writer.need_capability(Capability::ShaderNonUniform);
            b.writer
                .need_capability(non_uniform_indexing_capability(handle.resource));
            chain.is_non_uniform = true;
        }
        Ok((chain, descriptor))
    }

    /// Does the work of [`Resources::locate`] for a heap that has no binding.
    fn locate_in_native_heap(
        &mut self,
        b: &mut Builder,
        handle: Handle,
        view: ResourceView,
        contents: Ty,
    ) -> Result<(AccessChain, DescriptorType)> {
        let name = handle.source.name(b.cx);
        let unbound = Binding::default();
        let descriptor = self
            .types
            .declare(b, handle.resource, view, name, &unbound)?;
        let pointer = self.native_heaps.pointer(b, handle, view, &descriptor)?;

        let mut chain = AccessChain::new(descriptor.class, pointer, contents)
            .with_form(descriptor.form.clone());
        chain.coherence_scope = handle.coherence_scope(b);
        if handle.is_non_uniform {
            b.writer.need_capability(Capability::ShaderNonUniform);
            chain.is_non_uniform = true;
        }
        Ok((chain, descriptor))
    }

    /// The variable with this key. It is declared on first use.
    fn variable(
        &mut self,
        b: &mut Builder,
        key: VariableKey,
        resource: Resource,
    ) -> Result<ResourceVariable> {
        if let Some(known) = self.variables.get(&key) {
            return Ok(known.clone());
        }

        // An error in the variable points at its declaration and not at this use.
        let use_span = b.writer.span;
        b.writer.span = key.source.span(b.cx).unwrap_or(use_span);

        let unbound = Binding::default();
        let binding = key.source.binding(b.cx).unwrap_or(&unbound);
        let name = key.source.name(b.cx);
        let descriptor = self.types.declare(b, resource, key.view, name, binding)?;
        let type_id = variable_type(b, key, descriptor.id, binding)?;
        let id = b.writer.variable(descriptor.class, type_id, None);
        b.writer
            .name(id, names::variable(name, key.view, key.element));

        let variable = ResourceVariable { id, descriptor };
        decorate_variable(b, &variable, key, resource, binding);
        b.writer.span = use_span;
        self.variables.insert(key, variable.clone());
        Ok(variable)
    }

    /// Keeps, for the entry point that is being written, the resources that applications expect to
    /// find even if no instruction uses them.
    pub fn keep_preserved(&mut self, b: &mut Builder) -> Result<()> {
        if let Some(preserved) = &self.preserved {
            for variable in preserved {
                b.writer.keep(variable.id);
            }
            return Ok(());
        }

        check_image_formats(b)?;
        let mut preserved = Vec::new();
        let keeps_all = b.spirv_options().preserve_bindings
            || b.cx
                .inline
                .extensions
                .iter()
                .any(|name| !extensions::has_registry_name(name));
        for declared in declared_resources(b.cx) {
            if is_preserved(b, declared, keeps_all) {
                self.declare_preserved(b, declared, &mut preserved)?;
            }
        }

        // Before SPIR-V 1.4 an entry point does not list its resources. Later entry points then
        // need only the push constants, because each may have only one block of those.
        if b.spirv_minor() < 4 {
            preserved.retain(|variable| variable.class == StorageClass::PushConstant);
        }
        self.preserved = Some(preserved);
        Ok(())
    }

    /// Declares and keeps every variable of one resource, and adds the variables to `preserved`.
    fn declare_preserved(
        &mut self,
        b: &mut Builder,
        declared: DeclaredResource,
        preserved: &mut Vec<UsedVariable>,
    ) -> Result<()> {
        let source = declared.source();
        let elements = match source.flattened_length(b.cx, b.spirv_options()) {
            Some(length) => {
                let limit = limits::SPIRV_FLATTENED;
                b.writer.enforce_limit(limit, length as usize);
                (0..length.min(limit.most as u32)).map(Some).collect()
            }
            None => vec![None],
        };
        let views: &[ResourceView] = if declared.always_has_counter() {
            &[ResourceView::Main, ResourceView::Counter]
        } else {
            &[ResourceView::Main]
        };

        for element in elements {
            for &view in views {
                let key = VariableKey {
                    source,
                    view,
                    element,
                };
                let ResourceVariable { id, descriptor } =
                    self.variable(b, key, declared.resource)?;
                b.writer.keep(id);
                preserved.push(UsedVariable {
                    id,
                    class: descriptor.class,
                });
            }
        }
        Ok(())
    }

    /// Gives the variables their sets and bindings, now that all counters and heaps are known.
    /// `globals` has the variables of inline SPIR-V, which may be descriptors too.
    pub fn assign_bindings(self, b: &mut Builder, globals: &Globals) -> Result<()> {
        let used: Vec<BindingSlot> = self
            .variables
            .keys()
            .map(|key| key.binding_slot())
            .collect();
        let assigned = bindings::assign(b.cx, b.options, &used)?;
        bindings::record_for_reflection(b, &assigned);

        for (&key, variable) in &self.variables {
            if let Some(first) = assigned.get(&key.binding_slot()) {
                // The elements of a flattened array take consecutive bindings. The source may ask
                // for any first number, so the sum can wrap.
                let binding = first.binding.wrapping_add(key.element.unwrap_or(0));
                b.writer
                    .decorate_with(variable.id, Decoration::DescriptorSet, first.set);
                b.writer
                    .decorate_with(variable.id, Decoration::Binding, binding);
            }
            self.relate_to_main_view(b, key, variable.id);
        }

        for &(id, _) in &b.cx.inline.bindings {
            let Some(variable) = globals.descriptor_variable(id) else {
                continue;
            };
            let given = assigned[&BindingSlot::main(ResourceSource::Declared(id))];
            for (decoration, number) in [
                (Decoration::DescriptorSet, given.set),
                (Decoration::Binding, given.binding),
            ] {
                if !b.has_inline_decoration(id, decoration) {
                    b.writer.decorate_with(variable, decoration, number);
                }
            }
        }
        Ok(())
    }

    /// Adds the decorations that tie a counter or an alias to the variable of the buffer itself.
    fn relate_to_main_view(&self, b: &mut Builder, key: VariableKey, id: Word) {
        let main_key = VariableKey {
            view: ResourceView::Main,
            ..key
        };
        let main = self.variables.get(&main_key);
        match key.view {
            ResourceView::Main => {}
            ResourceView::Counter => {
                if let Some(main) = main
                    && b.spirv_options().reflect
                {
                    let decoration = Literal(Decoration::CounterBuffer as Word);
                    b.writer
                        .annotate(Op::DecorateId, vec![Id(main.id), decoration, Id(id)]);
                }
            }
            ResourceView::Alias(_) => {
                if let Some(main) = main {
                    b.writer.decorate(main.id, Decoration::Aliased);
                }
                b.writer.decorate(id, Decoration::Aliased);
            }
        }
    }
}

/// The element that a handle names, if its array is flattened into a variable for each element.
fn flattened_element(b: &Builder, handle: Handle) -> Result<Option<u32>> {
    let Some(length) = handle.source.flattened_length(b.cx, b.spirv_options()) else {
        return Ok(None);
    };
    match handle.index.and_then(|index| index.constant_bits) {
        Some(index) if index < length.into() => Ok(Some(index as u32)),
        _ => {
            let message =
                "an array of resources that has a binding for each element needs a constant index";
            Err(Diagnostic::error(Code::VulkanBinding, b.writer.span, message).into())
        }
    }
}

/// The type that a variable holds: one descriptor, or an array of them.
fn variable_type(
    b: &mut Builder,
    key: VariableKey,
    descriptor_type: Word,
    binding: &Binding,
) -> Result<Word> {
    let count = key.source.count(b.cx);
    if count == DescriptorCount::Single || key.element.is_some() {
        return Ok(descriptor_type);
    }
    if !has_descriptor(binding) {
        let message = "a push constant or a shader record cannot be an array";
        return Err(Diagnostic::error(Code::VulkanBinding, b.writer.span, message).into());
    }
    if let DescriptorCount::Array(length) = count {
        return Ok(b.array_type(descriptor_type, Some(length)));
    }
    b.writer.need_capability(Capability::RuntimeDescriptorArray);
    Ok(b.array_type(descriptor_type, None))
}

/// Adds all of a variable's decorations but its set and its binding.
fn decorate_variable(
    b: &mut Builder,
    variable: &ResourceVariable,
    key: VariableKey,
    resource: Resource,
    binding: &Binding,
) {
    let id = variable.id;
    let is_main = key.view == ResourceView::Main;
    if is_main && let ResourceSource::Declared(global) = key.source {
        b.add_global_decorations(id, global);
    }
    if key.source.is_coherent(b.cx) && !b.uses_vulkan_memory_model() {
        b.writer.decorate(id, Decoration::Coherent);
    }
    if let Some(index) = binding.input_attachment {
        b.writer
            .decorate_with(id, Decoration::InputAttachmentIndex, index);
    }
    // A buffer has this decoration on its members instead.
    if variable.descriptor.class == StorageClass::UniformConstant {
        b.relax_precision(id, resource.element);
    }
    if is_main && b.spirv_options().reflect && has_descriptor(binding) {
        b.writer.need_extension(extensions::USER_TYPE);
        let text = names::user_type(&b.cx.types, resource, binding.origin);
        b.writer
            .decorate_with_text(id, Decoration::UserTypeGOOGLE, text);
    }
}

/// As in DXC, `[[vk::image_format]]` must suit its image even if the image is unused, unless the
/// image is an array.
fn check_image_formats(b: &mut Builder) -> Result<()> {
    for declared in declared_resources(b.cx) {
        if let Some(name) = &declared.binding.image_format
            && declared.source().count(b.cx) == DescriptorCount::Single
        {
            b.writer.span = b.cx.globals[declared.id].span;
            image_formats::parse(b, declared.resource, name)?;
        }
    }
    Ok(())
}

/// Whether a resource is declared even if it is unused. DXC may keep a resource that only fed
/// vector lanes which nothing read. It `keeps_all` under `-fspv-preserve-bindings`, and also if
/// inline SPIR-V names a private extension, which could give a meaning to anything.
fn is_preserved(b: &Builder, declared: DeclaredResource, keeps_all: bool) -> bool {
    let DeclaredResource {
        id,
        resource,
        binding,
    } = declared;
    let is_sampler_half = binding.combined_sampler && resource.is_sampler();
    if is_sampler_half || binding.origin == BufferOrigin::ShaderRecord {
        return false;
    }
    keeps_all || (b.cx.globals_of_dead_components.contains(&id) && has_descriptor(binding))
}

/// The capability for indexing an array of such resources with an index that differs among lanes.
fn non_uniform_indexing_capability(resource: Resource) -> Capability {
    use Capability::*;
    let is_storage = resource.is_writable();
    match resource.kind {
        ResourceKind::Image(Dimension::Buffer) if is_storage => {
            StorageTexelBufferArrayNonUniformIndexing
        }
        ResourceKind::Image(Dimension::Buffer) => UniformTexelBufferArrayNonUniformIndexing,
        ResourceKind::Image(_) if is_storage => StorageImageArrayNonUniformIndexing,
        ResourceKind::Image(_) => SampledImageArrayNonUniformIndexing,
        ResourceKind::SubpassInput | ResourceKind::SubpassInputMs => {
            InputAttachmentArrayNonUniformIndexing
        }
        ResourceKind::ConstantBuffer => UniformBufferArrayNonUniformIndexing,
        ResourceKind::AccelerationStructure => ShaderNonUniform,
        _ if resource.is_sampler() => SampledImageArrayNonUniformIndexing,
        _ => StorageBufferArrayNonUniformIndexing,
    }
}
