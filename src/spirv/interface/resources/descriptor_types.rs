//! Declares the SPIR-V type of each kind of descriptor, and picks its storage class.
//!
//! Samplers, images and acceleration structures have opaque types. A buffer is a *block*: a struct
//! that is decorated as the contents of a descriptor.
//!
//! ```text
//! ConstantBuffer<S>      a block with the members of S
//! StructuredBuffer<T>    a block whose only member is a runtime array of T
//! ByteAddressBuffer      a block whose only member is a runtime array of uint
//! a buffer's counter     a block whose only member is an int
//! ```

use rspirv::spirv::{Capability, Decoration, ImageFormat, StorageClass, Word};
use rustc_hash::{FxHashMap, FxHashSet};

use super::names;
use super::source::{ResourceView, has_descriptor, is_combined_image_sampler};
use crate::base::Result;
use crate::ir::{Binding, BufferOrigin};
use crate::spirv::module::extensions::ray_tracing_capability;
use crate::spirv::types::buffer_layout::{self, BufferTypes, LaidOutType};
use crate::spirv::types::{Builder, MemoryForm, image_formats, image_types, struct_name};
use crate::target::Majorness;
use crate::types::{LayoutRule, Resource, ResourceKind, Ty, TyKind, Types};

/// The stride of an array of empty structs. They have no size, but SPIR-V wants a stride.
const EMPTY_ELEMENT_STRIDE: u32 = 4;

/// The type of one descriptor, with what is needed to use a variable of that type.
#[derive(Clone)]
pub struct DescriptorType {
    pub id: Word,
    pub class: StorageClass,
    /// How a constant buffer holds its struct, or how a structured buffer holds an element.
    pub form: MemoryForm,
    /// The format of an image. It is `Unknown` for anything else.
    pub format: ImageFormat,
}

impl DescriptorType {
    fn opaque(id: Word) -> DescriptorType {
        DescriptorType {
            id,
            class: StorageClass::UniformConstant,
            form: MemoryForm::Plain,
            format: ImageFormat::Unknown,
        }
    }
}

/// Buffers with equal keys share a block type.
#[derive(PartialEq, Eq, Hash)]
struct BlockKey {
    /// It is `None` for a counter, whose type does not depend on its buffer's.
    buffer: Option<Resource>,
    view: ResourceView,
    origin: BufferOrigin,
}

/// The struct type of a buffer, before it is decorated as a block.
struct BlockStruct {
    id: Word,
    member_count: u32,
    /// The IR type that the block holds, or holds an array of.
    contents: Ty,
    /// How the block holds a value of that type.
    form: MemoryForm,
}

/// The descriptor types that have been declared. The writer interns the opaque ones by itself.
#[derive(Default)]
pub struct DescriptorTypes {
    buffer_types: BufferTypes,
    blocks: FxHashMap<BlockKey, DescriptorType>,
}

impl DescriptorTypes {
    /// The type of one view of a resource. `name` and `binding` are from its declaration.
    pub fn declare(
        &mut self,
        b: &mut Builder,
        resource: Resource,
        view: ResourceView,
        name: &str,
        binding: &Binding,
    ) -> Result<DescriptorType> {
        match resource.kind {
            ResourceKind::Sampler | ResourceKind::ComparisonSampler => {
                Ok(DescriptorType::opaque(image_types::sampler_type(b)))
            }
            ResourceKind::AccelerationStructure => Ok(DescriptorType::opaque(
                image_types::acceleration_structure_type(b),
            )),
            ResourceKind::Image(_) | ResourceKind::SubpassInput | ResourceKind::SubpassInputMs => {
                image_descriptor_type(b, resource, binding)
            }
            _ => self.buffer_type(b, resource, view, name, binding),
        }
    }

    /// The type of a `ty` at a device address, where it is laid out as in a storage buffer.
    pub fn device_type(&mut self, b: &mut Builder, ty: Ty) -> Result<Word> {
        let is_pushed = false;
        let layout = b.spirv_options().layout;
        let rule = LayoutRule::for_buffer(ResourceKind::ByteAddress, is_pushed, layout);
        let laid_out = LaidOutType::new(ty, Majorness::default(), rule);
        Ok(self.buffer_types.form(b, laid_out)?.type_id(b, ty))
    }

    /// The block of a mesh payload under `SPV_NV_mesh_shader`. It is laid out like the element of a
    /// structured buffer.
    pub fn nv_task_block(&mut self, b: &mut Builder, payload: Ty) -> Result<MemoryForm> {
        let types = &b.cx.types;
        let id = types.as_struct(payload).expect("a payload is a struct");
        let is_pushed = false;
        let rule = LayoutRule::for_buffer(
            ResourceKind::Structured,
            is_pushed,
            b.spirv_options().layout,
        );
        let laid_out = LaidOutType::new(payload, Majorness::default(), rule);
        let form = self
            .buffer_types
            .declare_struct(b, id, laid_out, struct_name(types, id))?;

        let block = form.type_id(b, payload);
        b.writer.decorate(block, Decoration::Block);
        for member in 0..form.member_count() {
            b.writer
                .decorate_member(block, member, Decoration::PerTaskNV);
        }
        Ok(form)
    }

    fn buffer_type(
        &mut self,
        b: &mut Builder,
        buffer: Resource,
        view: ResourceView,
        name: &str,
        binding: &Binding,
    ) -> Result<DescriptorType> {
        let origin = binding.origin;
        let key = BlockKey {
            buffer: if view == ResourceView::Counter {
                None
            } else {
                Some(buffer)
            },
            view,
            origin,
        };
        if let Some(known) = self.blocks.get(&key) {
            return Ok(known.clone());
        }

        // Push constants and shader records have no descriptor, and share a layout rule.
        let is_pushed = !has_descriptor(binding);
        let rule = LayoutRule::for_buffer(buffer.kind, is_pushed, b.spirv_options().layout);
        let block = if view == ResourceView::Counter {
            counter_struct(b)
        } else if buffer.holds_constants() {
            self.constants_struct(b, buffer, rule, name, origin)?
        } else {
            self.array_struct(b, buffer, rule, view)?
        };

        let descriptor_type = decorate_block(b, block, buffer, origin);
        self.blocks.insert(key, descriptor_type.clone());
        Ok(descriptor_type)
    }

    /// The struct of a constant buffer, a texture buffer, push constants or a shader record.
    fn constants_struct(
        &mut self,
        b: &mut Builder,
        buffer: Resource,
        rule: LayoutRule,
        variable_name: &str,
        origin: BufferOrigin,
    ) -> Result<BlockStruct> {
        let types = &b.cx.types;
        let contents = buffer.element;
        let id = types
            .as_struct(contents)
            .expect("a constant buffer holds a struct");
        let name = names::constant_block(types, buffer, id, origin, variable_name);

        let laid_out = LaidOutType::new(contents, buffer.majorness, rule);
        let form = self.buffer_types.declare_struct(b, id, laid_out, &name)?;
        Ok(BlockStruct {
            id: form.type_id(b, contents),
            member_count: form.member_count(),
            contents,
            form,
        })
    }

    /// The struct of a structured or a byte-address buffer.
    fn array_struct(
        &mut self,
        b: &mut Builder,
        buffer: Resource,
        rule: LayoutRule,
        view: ResourceView,
    ) -> Result<BlockStruct> {
        let types = &b.cx.types;
        let element = match view {
            _ if buffer.is_structured() => buffer.element,
            ResourceView::Alias(scalar) => Ty::scalar(scalar),
            _ => Ty::UINT,
        };
        let stride = match types.element_stride(element, buffer.majorness, rule) {
            0 => EMPTY_ELEMENT_STRIDE,
            stride => stride,
        };

        let start = LaidOutType::new(element, buffer.majorness, rule);
        let laid_out = start.elements(element, None, stride);
        let form = self.buffer_types.form(b, laid_out)?;
        let element_id = form.type_id(b, element);
        let array = buffer_layout::strided_array_type(b, element_id, None, stride);

        let id = b.struct_type(&[array], &names::array_block(types, buffer, view));
        let member = 0;
        b.writer
            .decorate_member_with(id, member, Decoration::Offset, 0);
        buffer_layout::decorate_member(b, id, member, &form, laid_out);
        Ok(BlockStruct {
            id,
            member_count: 1,
            contents: element,
            form,
        })
    }
}

fn image_descriptor_type(
    b: &mut Builder,
    image: Resource,
    binding: &Binding,
) -> Result<DescriptorType> {
    let format = image_formats::choose(b, image, binding.image_format.as_deref())?;
    let mut id = image_types::image_type(b, image, format)?;
    if is_combined_image_sampler(image, binding) {
        id = image_types::sampled_image_type(b, id);
    }
    Ok(DescriptorType {
        format,
        ..DescriptorType::opaque(id)
    })
}

fn counter_struct(b: &mut Builder) -> BlockStruct {
    let int = b.type_id(Ty::INT);
    let id = b.struct_type(&[int], names::COUNTER_BLOCK);
    let member = 0;
    b.writer.name_member(id, member, "counter");
    b.writer
        .decorate_member_with(id, member, Decoration::Offset, 0);
    BlockStruct {
        id,
        member_count: 1,
        contents: Ty::INT,
        form: MemoryForm::Plain,
    }
}

/// What a buffer is to Vulkan.
#[derive(Clone, Copy, PartialEq, Eq)]
enum BufferUsage {
    ShaderRecord,
    PushConstants,
    Uniform,
    Storage,
}

impl BufferUsage {
    fn of(buffer: Resource, origin: BufferOrigin) -> BufferUsage {
        match origin {
            BufferOrigin::ShaderRecord => BufferUsage::ShaderRecord,
            BufferOrigin::PushConstant => BufferUsage::PushConstants,
            _ if buffer.kind == ResourceKind::ConstantBuffer => BufferUsage::Uniform,
            _ => BufferUsage::Storage,
        }
    }

    /// The capability that such a buffer needs to hold 16-bit numbers.
    fn capability_for_16_bits(self) -> Capability {
        match self {
            BufferUsage::ShaderRecord | BufferUsage::Storage => {
                Capability::StorageBuffer16BitAccess
            }
            BufferUsage::PushConstants => Capability::StoragePushConstant16,
            BufferUsage::Uniform => Capability::UniformAndStorageBuffer16BitAccess,
        }
    }
}

/// Makes a struct the block of a buffer, and asks for the capabilities that the buffer needs.
fn decorate_block(
    b: &mut Builder,
    block: BlockStruct,
    buffer: Resource,
    origin: BufferOrigin,
) -> DescriptorType {
    let usage = BufferUsage::of(buffer, origin);
    let (class, decoration) = match usage {
        BufferUsage::ShaderRecord => (StorageClass::ShaderRecordBufferKHR, Decoration::Block),
        BufferUsage::PushConstants => (StorageClass::PushConstant, Decoration::Block),
        BufferUsage::Uniform => (StorageClass::Uniform, Decoration::Block),
        // SPIR-V 1.4 no longer has `BufferBlock`.
        BufferUsage::Storage if b.spirv_minor() >= 4 => {
            (StorageClass::StorageBuffer, Decoration::Block)
        }
        BufferUsage::Storage => (StorageClass::Uniform, Decoration::BufferBlock),
    };
    b.writer.decorate(block.id, decoration);
    if !buffer.is_writable() && buffer.kind != ResourceKind::ConstantBuffer {
        for member in 0..block.member_count {
            b.writer
                .decorate_member(block.id, member, Decoration::NonWritable);
        }
    }

    if usage == BufferUsage::ShaderRecord {
        b.writer
            .need_capability(ray_tracing_capability(b.spirv_options()));
    }
    if b.options.native_16bit
        && holds_16_bits(&b.cx.types, block.contents, &mut FxHashSet::default())
    {
        b.writer.need_capability(usage.capability_for_16_bits());
    }

    DescriptorType {
        id: block.id,
        class,
        form: block.form,
        format: ImageFormat::Unknown,
    }
}

/// Whether a 16-bit number is anywhere in the type. `visited` has the types already searched, so
/// that a struct which occurs many times is not searched each time.
fn holds_16_bits(types: &Types, ty: Ty, visited: &mut FxHashSet<Ty>) -> bool {
    match types.kind(types.innermost(ty)) {
        TyKind::Numeric(element, _) => element.bits() == 16,
        TyKind::Struct(id) => {
            let mut fields = types[id].fields.iter();
            visited.insert(ty) && fields.any(|field| holds_16_bits(types, field.ty, visited))
        }
        _ => false,
    }
}
