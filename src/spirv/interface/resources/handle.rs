//! The [`Handle`], which stands for a resource value while a function is translated.
//!
//! Vulkan does not let a descriptor be stored or pass through a phi. So the IR's `Load` of a
//! resource writes no load. It only makes a handle, and each use of the handle finds the
//! descriptor.

use rspirv::spirv::{Decoration, Scope, Word};

use super::source::{ResourceSource, is_combined_image_sampler};
use crate::ir::{Flags, GlobalId};
use crate::spirv::types::{Builder, TypedId};
use crate::target::Stages;
use crate::types::{Access, Resource, Ty};

/// Says where the descriptor of one resource is.
#[derive(Clone, Copy)]
pub struct Handle {
    pub resource: Resource,
    pub(super) source: ResourceSource,
    /// The position in the source, if that is an array. All its dimensions are flattened into one.
    pub(super) index: Option<TypedId>,
    /// Whether the index may differ among lanes.
    pub is_non_uniform: bool,
    /// The descriptor itself, if it is the result of inline SPIR-V. Such a handle has no variable,
    /// and its `source` is only a placeholder.
    pub(super) inline_descriptor: Option<Word>,
}

impl Handle {
    /// A declared resource, or the element at `path` of a declared array.
    pub fn declared(b: &mut Builder, global: GlobalId, path: &[TypedId], flags: Flags) -> Handle {
        let mut ty = b.cx.globals[global].ty;
        let mut flat_index = None;
        // Only the outermost dimension can be unbounded, and its length is never used.
        for &index in path {
            let length = b.cx.types.part_count(ty).unwrap_or(0);
            flat_index = Some(match flat_index {
                Some(outer) => b.scaled_index(outer, length, index),
                None => index,
            });
            ty = b.cx.types.part(ty, 0);
        }
        Handle::new(b, ty, ResourceSource::Declared(global), flat_index, flags)
    }

    /// The element at `index` of a descriptor heap, taken as a resource of the type `ty`.
    pub fn in_heap(b: &Builder, ty: Ty, index: TypedId, flags: Flags) -> Handle {
        let is_coherent = flags.contains(Flags::COHERENT);
        Handle::new(
            b,
            ty,
            ResourceSource::Heap { ty, is_coherent },
            Some(index),
            flags,
        )
    }

    /// A resource that an inline SPIR-V instruction returned.
    pub fn from_inline(b: &Builder, descriptor: TypedId) -> Handle {
        let ty = descriptor.ty;
        let placeholder = ResourceSource::Heap {
            ty,
            is_coherent: false,
        };
        Handle {
            inline_descriptor: Some(descriptor.id),
            ..Handle::new(b, ty, placeholder, None, Flags::empty())
        }
    }

    fn new(
        b: &Builder,
        ty: Ty,
        source: ResourceSource,
        index: Option<TypedId>,
        flags: Flags,
    ) -> Handle {
        let has_variable_index = index.is_some_and(|index| index.constant_bits.is_none());
        Handle {
            resource: b
                .cx
                .types
                .as_resource(ty)
                .expect("a handle stands for one resource"),
            source,
            index,
            is_non_uniform: flags.contains(Flags::NON_UNIFORM) && has_variable_index,
            inline_descriptor: None,
        }
    }

    /// Whether the descriptor is in a heap of `SPV_EXT_descriptor_heap`.
    pub fn is_in_native_heap(self, b: &Builder) -> bool {
        matches!(self.source, ResourceSource::Heap { .. }) && b.spirv_options().native_heaps
    }

    /// Whether the descriptor is a combined image sampler.
    pub fn is_combined(self, b: &Builder) -> bool {
        match self.source.binding(b.cx) {
            Some(binding) => is_combined_image_sampler(self.resource, binding),
            None => self.resource.has_sampler,
        }
    }

    /// The threads that see, after a barrier, what one of them wrote to the resource.
    pub fn coherence_scope(self, b: &Builder) -> Option<Scope> {
        let has_thread_groups = b.stage.is_some_and(|stage| Stages::GROUPS.has(stage));
        match self.resource.access {
            Access::Read => None,
            Access::RasterOrdered => Some(b.device_scope()),
            Access::Write if self.source.is_coherent(b.cx) => Some(b.device_scope()),
            Access::Write if has_thread_groups => Some(Scope::Workgroup),
            Access::Write => None,
        }
    }

    /// Decorates an id that was derived from the descriptor with `NonUniform`, if that applies.
    pub fn decorate_if_non_uniform(self, b: &mut Builder, id: Word) {
        if self.is_non_uniform {
            b.writer.decorate(id, Decoration::NonUniform);
        }
    }
}
