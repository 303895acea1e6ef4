//! The variables of descriptors. Each is declared when it is first used, and numbered at the end.

use indexmap::IndexMap;
use rspirv::spirv::{Capability, Decoration, ImageFormat, Op, Scope, StorageClass, Word};
use rustc_hash::FxBuildHasher;

use super::bindings::{self, Source};
use super::descriptors::{self, Declarer};
use crate::base::{Code, Diagnostic, Result, limits};
use crate::ir::{Binding, BufferOrigin, Flags, GlobalId};
use crate::spirv::module::writer::{Id, Literal};
use crate::spirv::types::builder::{Builder, Typed};
use crate::spirv::types::inline_decorations;
use crate::spirv::types::place::{self, Place};
use crate::spirv::types::storage::Form;
use crate::target::Stages;
use crate::types::{Access, Dimension, Resource, Scalar, Ty};

/// A resource value: where its descriptor is.
#[derive(Clone, Copy)]
pub struct Handle {
    pub resource: Resource,
    source: Source,
    /// Into the array, whose dimensions are flattened to one.
    index: Option<Typed>,
    pub non_uniform: bool,
    /// The descriptor itself, if an inline instruction gave it.
    pub made: Option<Word>,
}

impl Handle {
    pub fn declared(b: &mut Builder, global: GlobalId, path: &[Typed], flags: Flags) -> Handle {
        let (mut ty, mut index) = (b.cx.globals[global].ty, None);
        for &step in path {
            let length = b.cx.types.part_count(ty).unwrap_or(0);
            index = Some(index.map_or(step, |outer| b.scaled(outer, length, step)));
            ty = b.cx.types.part(ty, 0);
        }
        Handle::new(b, ty, Source::Declared(global), index, flags)
    }

    pub fn in_heap(b: &Builder, ty: Ty, index: Typed, flags: Flags) -> Handle {
        Handle::new(
            b,
            ty,
            Source::Heap {
                ty,
                coherent: flags.contains(Flags::COHERENT),
            },
            Some(index),
            flags,
        )
    }

    pub fn made(b: &Builder, Typed { id, ty, .. }: Typed) -> Handle {
        Handle {
            made: Some(id),
            ..Handle::new(
                b,
                ty,
                Source::Heap {
                    ty,
                    coherent: false,
                },
                None,
                Flags::empty(),
            )
        }
    }

    fn new(b: &Builder, ty: Ty, source: Source, index: Option<Typed>, flags: Flags) -> Handle {
        let resource =
            b.cx.types
                .as_resource(ty)
                .expect("a handle is of one resource");
        let non_uniform =
            flags.contains(Flags::NON_UNIFORM) && index.is_some_and(|index| index.bits.is_none());
        Handle {
            resource,
            source,
            index,
            non_uniform,
            made: None,
        }
    }

    pub fn is_combined(self, b: &Builder) -> bool {
        self.resource.has_sampler
            || self
                .source
                .binding(b.cx)
                .is_some_and(|binding| descriptors::combines(self.resource, binding))
    }

    /// The threads that see what one of them writes, after a barrier.
    pub fn shared_with(self, b: &Builder) -> Option<Scope> {
        match self.resource.access {
            Access::Read => None,
            Access::Write if !self.source.is_coherent(b.cx) => b
                .stage
                .filter(|&stage| Stages::GROUPS.has(stage))
                .map(|_| Scope::Workgroup),
            Access::Write | Access::RasterOrdered => Some(place::device_scope(b)),
        }
    }
}

/// One of the variables that a resource may have.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum View {
    Own,
    Counter,
    /// A byte-address buffer as an array of these.
    Units(Scalar),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Key {
    source: Source,
    view: View,
    /// Of an array that has a variable for each element.
    element: Option<u32>,
}

#[derive(Clone)]
pub struct Variable {
    id: Word,
    class: StorageClass,
    /// The type of one descriptor.
    pub element: Word,
    /// Of a constant buffer's struct, or of a structured buffer's element.
    form: Form,
    pub format: ImageFormat,
}

#[derive(Default)]
pub struct Resources {
    pub declarer: Declarer,
    variables: IndexMap<Key, Variable, FxBuildHasher>,
}

impl Resources {
    fn variable(&mut self, b: &mut Builder, key: Key, resource: Resource) -> Result<Variable> {
        if let Some(known) = self.variables.get(&key) {
            return Ok(known.clone());
        }
        let (in_use, (name, span)) = (b.w.span, key.source.declaration(b.cx));
        b.w.span = span.unwrap_or(in_use);
        let unbound = Binding::default();
        let binding = key.source.binding(b.cx).unwrap_or(&unbound);
        let declared = self
            .declarer
            .declare(b, resource, key.view, name, binding)?;
        let ty = match key.source.length(b.cx) {
            Some(length) if key.element.is_none() => {
                if !bindings::has_descriptor(binding) {
                    let message = "a push constant or a shader record cannot be an array";
                    return Err(Diagnostic::error(Code::VulkanBinding, b.w.span, message).into());
                }
                if length.is_none() {
                    b.w.need(Capability::RuntimeDescriptorArray);
                }
                b.array_type(declared.ty, length)
            }
            _ => declared.ty,
        };
        let id = b.w.variable(declared.class, ty, None);
        let prefix = if key.view == View::Counter {
            "counter.var."
        } else {
            ""
        };
        b.w.name(id, variable_name(prefix, name, key.element));
        if let (Source::Declared(global), View::Own) = (key.source, key.view) {
            inline_decorations::decorate_global(b, id, global);
        }
        if key.source.is_coherent(b.cx) && !b.has_memory_model() {
            b.w.mark(id, Decoration::Coherent);
        }
        if let Some(index) = binding.input_attachment {
            b.w.decorate(id, Decoration::InputAttachmentIndex, index);
        }
        if declared.class == StorageClass::UniformConstant {
            b.relax(id, resource.element);
        }
        if b.spirv().reflect && key.view == View::Own && bindings::has_descriptor(binding) {
            b.w.need_extension("SPV_GOOGLE_user_type");
            let text = descriptors::user_type(b, resource, binding.origin);
            b.w.decorate_with_text(id, Decoration::UserTypeGOOGLE, text);
        }
        b.w.span = in_use;
        let descriptors::Declared {
            ty: element,
            class,
            form,
            format,
        } = declared;
        Ok(self
            .variables
            .entry(key)
            .or_insert(Variable {
                id,
                class,
                element,
                form,
                format,
            })
            .clone())
    }

    /// The variable behind a handle, and the place of its descriptor, with the type that the caller will find there.
    fn locate(
        &mut self,
        b: &mut Builder,
        handle: Handle,
        view: View,
        ty: Ty,
    ) -> Result<(Place, Variable)> {
        if handle.made.is_some() {
            return Err(Diagnostic::unsupported(
                b.w.span,
                "this use of a resource that inline SPIR-V gives",
            )
            .into());
        }
        let (mut index, mut element) = (handle.index, None);
        if let Some(length) = handle.source.flattened_length(b.cx, b.spirv()) {
            let Some(bits) = index
                .take()
                .and_then(|index| index.bits)
                .filter(|&bits| bits < length.into())
            else {
                let message = "an array of resources that has a binding for each element needs a constant index";
                return Err(Diagnostic::error(Code::VulkanBinding, b.w.span, message).into());
            };
            element = Some(bits as u32);
        }
        let variable = self.variable(
            b,
            Key {
                source: handle.source,
                view,
                element,
            },
            handle.resource,
        )?;
        let index = index.map(|index| place::index(b, index));
        let mut place =
            Place::new(variable.class, variable.id, ty).within(index, variable.form.clone());
        place.shared_with = handle.shared_with(b);
        if handle.non_uniform {
            b.w.need(Capability::ShaderNonUniform);
            b.w.need(non_uniform_indexing(handle.resource));
            place.non_uniform = true;
        }
        Ok((place, variable))
    }

    pub fn place(&mut self, b: &mut Builder, handle: Handle, view: View, ty: Ty) -> Result<Place> {
        Ok(self.locate(b, handle, view, ty)?.0)
    }

    pub fn descriptor_type(&mut self, b: &mut Builder, resource: Resource) -> Result<Word> {
        Ok(self
            .declarer
            .declare(b, resource, View::Own, "", &Binding::default())?
            .ty)
    }

    /// The place of the descriptor.
    pub fn descriptor(&mut self, b: &mut Builder, handle: Handle) -> Result<Place> {
        let (place, variable) = self.locate(b, handle, View::Own, Ty::VOID)?;
        Ok(place.within([], Form::Struct(variable.element, [].into())))
    }

    /// A pointer to the descriptor.
    pub fn pointer(
        &mut self,
        b: &mut Builder,
        handle: Handle,
        view: View,
    ) -> Result<(Word, Variable)> {
        let (place, variable) = self.locate(b, handle, view, Ty::VOID)?;
        Ok((place.pointer(b, variable.element), variable))
    }

    /// A place in a constant or structured buffer.
    pub fn contents(&mut self, b: &mut Builder, buffer: Handle, path: &[Typed]) -> Result<Place> {
        let (place, variable) = self.locate(b, buffer, View::Own, buffer.resource.element)?;
        if !buffer.resource.is_structured() {
            return Ok(place.at(b, path));
        }
        Ok(place
            .within([b.uint(0), place::index(b, path[0])], variable.form)
            .at(b, &path[1..]))
    }

    /// Declares the resources that applications expect to find even if no instruction uses them.
    pub fn keep_unused(&mut self, b: &mut Builder) -> Result<()> {
        let (cx, keeps_all) = (b.cx, b.spirv().preserve_bindings);
        // As in DXC, a format must suit its image even if that is unused, unless it is an array.
        let is_checked = |id| Source::Declared(id).length(cx).is_none();
        for (id, image, binding) in
            bindings::declared(cx).filter(|row| row.2.image_format.is_some() && is_checked(row.0))
        {
            b.w.span = cx.globals[id].span;
            crate::spirv::types::formats::format(b, image, binding.image_format.as_deref())?;
        }
        if !keeps_all && cx.unread.is_empty() {
            return Ok(());
        }
        let is_kept = |row: &(GlobalId, Resource, &Binding)| {
            keeps_all || cx.unread.contains(&row.0) && bindings::has_descriptor(row.2)
        };
        for (id, resource, binding) in bindings::declared(cx).filter(is_kept) {
            if binding.combined_sampler && resource.is_sampler()
                || binding.origin == BufferOrigin::ShaderRecord
            {
                continue;
            }
            let source = Source::Declared(id);
            let length = source.flattened_length(b.cx, b.spirv());
            b.w.hold_to(limits::SPIRV_FLATTENED, length.unwrap_or(0) as usize);
            for element in (0..length.unwrap_or(1)).take(limits::SPIRV_FLATTENED.most as usize) {
                for view in [View::Own]
                    .into_iter()
                    .chain(bindings::always_counts(resource).then_some(View::Counter))
                {
                    let variable = self.variable(
                        b,
                        Key {
                            source,
                            view,
                            element: length.and(Some(element)),
                        },
                        resource,
                    )?;
                    b.w.keep(variable.id);
                }
            }
        }
        Ok(())
    }

    /// Numbers the variables, now that it is known which counters and heaps there are.
    pub fn bind(self, b: &mut Builder) -> Result<()> {
        let used: Vec<(Source, bool)> = self
            .variables
            .keys()
            .map(|key| (key.source, key.view == View::Counter))
            .collect();
        let default_set = b.options.default_space.unwrap_or(0);
        let descriptors = bindings::assign(
            b.cx,
            b.spirv(),
            b.options.profile.stage(),
            default_set,
            &used,
        )?;
        bindings::check_combined(b.cx, &used, &descriptors)?;
        super::placements::note_descriptors(b, &descriptors);
        for (&key, variable) in &self.variables {
            if let Some(descriptor) = descriptors.get(&(key.source, key.view == View::Counter)) {
                b.w.decorate(variable.id, Decoration::DescriptorSet, descriptor.set);
                let binding = descriptor.binding.wrapping_add(key.element.unwrap_or(0));
                b.w.decorate(variable.id, Decoration::Binding, binding);
            }
            let own = self
                .variables
                .get(&Key {
                    view: View::Own,
                    ..key
                })
                .map(|own| own.id);
            match (key.view, own) {
                (View::Counter, Some(own)) if b.spirv().reflect => {
                    b.w.annotate(
                        Op::DecorateId,
                        vec![
                            Id(own),
                            Literal(Decoration::CounterBuffer as Word),
                            Id(variable.id),
                        ],
                    );
                }
                (View::Units(_), _) => own
                    .into_iter()
                    .chain([variable.id])
                    .for_each(|id| b.w.mark(id, Decoration::Aliased)),
                _ => {}
            }
        }
        Ok(())
    }
}

/// The IR names a resource in an array of structs `list.2.image`, and DXC's SPIR-V `list[2].image`.
fn variable_name(prefix: &str, path: &str, element: Option<u32>) -> String {
    let element = element.map(|element| element.to_string());
    let mut steps = path.split('.').chain(element.as_deref());
    let first = [prefix, steps.next().unwrap_or_default()].concat();
    steps.fold(first, |name, step| match step.parse::<u32>() {
        Ok(index) => format!("{name}[{index}]"),
        Err(_) => format!("{name}.{step}"),
    })
}

fn non_uniform_indexing(resource: Resource) -> Capability {
    use crate::types::ResourceKind::{
        AccelerationStructure, ConstantBuffer, Image, SubpassInput, SubpassInputMs,
    };
    match (resource.kind, resource.is_writable()) {
        (Image(Dimension::Buffer), false) => Capability::UniformTexelBufferArrayNonUniformIndexing,
        (Image(Dimension::Buffer), true) => Capability::StorageTexelBufferArrayNonUniformIndexing,
        (Image(_), false) => Capability::SampledImageArrayNonUniformIndexing,
        (Image(_), true) => Capability::StorageImageArrayNonUniformIndexing,
        (SubpassInput | SubpassInputMs, _) => Capability::InputAttachmentArrayNonUniformIndexing,
        (ConstantBuffer, _) => Capability::UniformBufferArrayNonUniformIndexing,
        (AccelerationStructure, _) => Capability::ShaderNonUniform,
        _ if resource.is_sampler() => Capability::SampledImageArrayNonUniformIndexing,
        _ => Capability::StorageBufferArrayNonUniformIndexing,
    }
}
