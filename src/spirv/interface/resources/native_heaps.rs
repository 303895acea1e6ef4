//! Finds descriptors in the heaps of `SPV_EXT_descriptor_heap`, under `-fspv-use-descriptor-heap`.
//!
//! Such a heap has no binding. It is a built-in variable without a type, which each access views as
//! an array of the descriptor that it wants:
//!
//! ```text
//! %slot   = OpUntypedAccessChainKHR %untyped %array_of_images %resource_heap %index
//! %image  = OpLoad %image_type %slot              an image, a sampler or an acceleration structure
//! %buffer = OpBufferPointerEXT %pointer %slot     a buffer
//! ```
//!
//! The device decides the size of each kind of descriptor. As in Direct3D, an index must mean one
//! slot whatever the slot holds. So every view of the resource heap has one stride, which is the
//! larger of an image's descriptor and a buffer's.

use rspirv::spirv::{BuiltIn, Capability, Decoration, ImageFormat, Op, StorageClass, Word};
use rustc_hash::FxHashMap;

use super::descriptor_types::DescriptorType;
use super::handle::Handle;
use super::source::{Heap, ResourceView};
use crate::base::{Code, Diagnostic, Requirement, Result};
use crate::spirv::module::{Id, Literal, extensions, id_operands};
use crate::spirv::types::{Builder, image_types};
use crate::types::{Access, Dimension, Resource, ResourceKind, Ty};

/// The heaps that have been declared.
#[derive(Default)]
pub struct NativeHeaps {
    resources: Option<HeapVariable>,
    samplers: Option<HeapVariable>,
    /// For each type of descriptor, the array type through which its heap is viewed.
    arrays: FxHashMap<Word, Word>,
}

#[derive(Clone, Copy)]
struct HeapVariable {
    id: Word,
    /// The constant that is the distance between two slots, in bytes.
    stride: Word,
}

impl NativeHeaps {
    /// Returns a pointer to the block of a buffer, or an untyped pointer to any other descriptor.
    pub fn pointer(
        &mut self,
        b: &mut Builder,
        handle: Handle,
        view: ResourceView,
        descriptor: &DescriptorType,
    ) -> Result<Word> {
        let is_coherent = handle.source.is_coherent(b.cx) && !b.uses_vulkan_memory_model();
        let heap = self.variable(b, handle.resource)?;
        if descriptor.class == StorageClass::UniformConstant {
            // An image has no variable of its own that could carry the decoration.
            if is_coherent {
                b.writer.decorate(heap.id, Decoration::Coherent);
            }
            return Ok(self.slot(b, heap, handle, descriptor.id));
        }

        check_buffer(b, handle.resource, view, descriptor.class)?;
        let buffer_type = buffer_descriptor_type(b, descriptor.class);
        let slot = self.slot(b, heap, handle, buffer_type);
        let pointer_type = b.writer.pointer_type(descriptor.class, descriptor.id);
        let block = b
            .writer
            .emit_pure(Op::BufferPointerEXT, pointer_type, &[Id(slot)]);
        handle.decorate_if_non_uniform(b, block);
        if is_coherent {
            b.writer.decorate(block, Decoration::Coherent);
        }
        // Each use of a buffer makes a pointer of its own, and a driver may otherwise assume that
        // no two of them reach the same memory.
        if handle.resource.is_writable() {
            b.writer.decorate(block, Decoration::Aliased);
        }
        Ok(block)
    }

    /// A pointer to the handle's slot, which holds a descriptor of the type `element`.
    fn slot(&mut self, b: &mut Builder, heap: HeapVariable, handle: Handle, element: Word) -> Word {
        let array = *self.arrays.entry(element).or_insert_with(|| {
            let array = b
                .writer
                .declare_distinct(Op::TypeRuntimeArray, None, vec![Id(element)]);
            let decoration = Literal(Decoration::ArrayStrideIdEXT as Word);
            b.writer
                .annotate(Op::DecorateId, vec![Id(array), decoration, Id(heap.stride)]);
            array
        });

        let index = b.chain_index(handle.index.expect("a heap is always indexed"));
        let operands = [Id(array), Id(heap.id), Id(index)];
        let pointer_type = b.writer.type_of(heap.id);
        let slot = b
            .writer
            .emit_pure(Op::UntypedAccessChainKHR, pointer_type, &operands);
        handle.decorate_if_non_uniform(b, slot);
        slot
    }

    /// The heap that holds such a resource. It is declared on first use.
    fn variable(&mut self, b: &mut Builder, resource: Resource) -> Result<HeapVariable> {
        let (known, heap, builtin) = if resource.is_sampler() {
            (&mut self.samplers, Heap::Samplers, BuiltIn::SamplerHeapEXT)
        } else {
            (
                &mut self.resources,
                Heap::Resources,
                BuiltIn::ResourceHeapEXT,
            )
        };
        if let Some(variable) = *known {
            return Ok(variable);
        }

        b.writer.need_capability(Capability::DescriptorHeapEXT);
        b.writer.need_extension(extensions::UNTYPED_POINTERS);
        let id = b.writer.untyped_variable(StorageClass::UniformConstant);
        b.writer.name(id, heap.name());
        b.writer
            .decorate_with(id, Decoration::BuiltIn, builtin as Word);

        b.enable_id_decorations();
        let stride = stride(b, heap)?;
        // Only decorations name the stride, and they do not count as uses.
        b.writer.keep(stride);
        Ok(*known.insert(HeapVariable { id, stride }))
    }
}

/// Declares the constant that is the distance between a heap's slots.
fn stride(b: &mut Builder, heap: Heap) -> Result<Word> {
    if heap == Heap::Samplers {
        let sampler = image_types::sampler_type(b);
        return Ok(size_of_descriptor(b, sampler));
    }

    // Vulkan has one size for all images, and one for all buffers.
    let texture = Resource::new(ResourceKind::Image(Dimension::D2), Access::Read, Ty::FLOAT);
    let image_type = image_types::image_type(b, texture, ImageFormat::Unknown)?;
    let image = size_of_descriptor(b, image_type);
    let buffer_type = buffer_descriptor_type(b, StorageClass::Uniform);
    let buffer = size_of_descriptor(b, buffer_type);

    let is_image_larger = constant_op(b, Op::UGreaterThan, Ty::BOOL, &[image, buffer]);
    Ok(constant_op(
        b,
        Op::Select,
        Ty::UINT,
        &[is_image_larger, image, buffer],
    ))
}

fn buffer_descriptor_type(b: &mut Builder, class: StorageClass) -> Word {
    b.writer
        .declare(Op::TypeBufferEXT, None, &[Literal(class as Word)])
}

fn size_of_descriptor(b: &mut Builder, descriptor_type: Word) -> Word {
    let uint = b.type_id(Ty::UINT);
    b.writer
        .declare(Op::ConstantSizeOfEXT, Some(uint), &[Id(descriptor_type)])
}

/// Declares a constant that the driver computes from other constants.
fn constant_op(b: &mut Builder, op: Op, ty: Ty, args: &[Word]) -> Word {
    let type_id = b.type_id(ty);
    let mut operands = vec![Literal(op as Word)];
    operands.extend(id_operands(args));
    b.writer
        .declare(Op::SpecConstantOp, Some(type_id), &operands)
}

/// Refuses the uses of a buffer that a heap cannot express.
fn check_buffer(
    b: &Builder,
    buffer: Resource,
    view: ResourceView,
    class: StorageClass,
) -> Result<()> {
    if view == ResourceView::Counter {
        return Err(b.unsupported("a buffer's counter under `-fspv-use-descriptor-heap`"));
    }
    // A heap tells the two kinds of buffer apart by the storage class, and in older versions this
    // back end gives both the class `Uniform`.
    if class == StorageClass::Uniform && buffer.kind != ResourceKind::ConstantBuffer {
        let message = "a storage buffer in a heap of `SPV_EXT_descriptor_heap` needs SPIR-V 1.4";
        let error = Diagnostic::error(Code::NeedsTargetEnv, b.writer.span, message)
            .help("compile with `-fspv-target-env=vulkan1.1spirv1.4` or later")
            .requires(Requirement::SpirvVersion(4));
        return Err(error.into());
    }
    Ok(())
}
