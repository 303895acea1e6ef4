//! The SPIR-V type of each kind of descriptor, under the name that DXC gives it.

use rspirv::spirv::{Capability, Decoration, ImageFormat, Op, StorageClass, Word};
use rustc_hash::{FxHashMap, FxHashSet};

use super::bindings;
use super::resources::View;
use crate::base::Result;
use crate::ir::{Binding, BufferOrigin};
use crate::spirv::types::builder::{Builder, ray_tracing_capability, struct_name};
use crate::spirv::types::formats;
use crate::spirv::types::storage::{self, Form, Laid, Storage};
use crate::types::{
    Access, Dimension, LayoutRule, Resource, ResourceKind, Scalar, Shape, Ty, TyKind, Types,
};

#[derive(Clone)]
pub struct Declared {
    pub ty: Word,
    pub class: StorageClass,
    /// Of a constant buffer's struct, or of a structured buffer's element.
    pub form: Form,
    pub format: ImageFormat,
}

#[derive(Default)]
pub struct Declarer {
    storage: Storage,
    blocks: FxHashMap<(Resource, View, BufferOrigin), Declared>,
}

impl Declarer {
    pub fn declare(
        &mut self,
        b: &mut Builder,
        resource: Resource,
        view: View,
        name: &str,
        binding: &Binding,
    ) -> Result<Declared> {
        let (mut format, class) = (ImageFormat::Unknown, StorageClass::UniformConstant);
        let ty = match resource.kind {
            ResourceKind::Sampler | ResourceKind::ComparisonSampler => {
                b.w.named_type(Op::TypeSampler, &[], "type.sampler")
            }
            ResourceKind::AccelerationStructure => {
                // Either extension brings the type.
                if !b.w.features.has(ray_tracing_capability(b)) {
                    b.w.need(Capability::RayQueryKHR);
                }
                b.w.named_type(
                    Op::TypeAccelerationStructureKHR,
                    &[],
                    "accelerationStructureNV",
                )
            }
            ResourceKind::Image(_) | ResourceKind::SubpassInput | ResourceKind::SubpassInputMs => {
                format = formats::format(b, resource, binding.image_format.as_deref())?;
                let image = formats::image_type(b, resource, format)?;
                if combines(resource, binding) {
                    formats::sampled_image_type(b, image)
                } else {
                    image
                }
            }
            _ => {
                // All counters have one type.
                let counted = Resource::new(ResourceKind::Append, Access::Write, Ty::VOID);
                let key = (
                    if view == View::Counter {
                        counted
                    } else {
                        resource
                    },
                    view,
                    binding.origin,
                );
                if !self.blocks.contains_key(&key) {
                    let block = self.block(b, resource, view, name, binding)?;
                    self.blocks.insert(key, block);
                }
                return Ok(self.blocks[&key].clone());
            }
        };
        Ok(Declared {
            ty,
            class,
            form: Form::Value,
            format,
        })
    }

    /// A mesh payload as `SPV_NV_mesh_shader` has it: laid out like a structured buffer's element.
    pub fn task_block(&mut self, b: &mut Builder, ty: Ty) -> Result<Form> {
        let (types, rule) = (
            &b.cx.types,
            LayoutRule::for_buffer(ResourceKind::Structured, false, b.spirv().layout),
        );
        let id = types.as_struct(ty).expect("a payload is a struct");
        let form = self.storage.declare_struct(
            b,
            id,
            Laid::new(ty, Default::default(), rule),
            struct_name(types, id),
        )?;
        let Form::Struct(block, members) = &form else {
            unreachable!("a struct is held as one")
        };
        b.w.mark(*block, Decoration::Block);
        for (member, _) in members.iter().flatten() {
            b.w.decorate_member(*block, *member, Decoration::PerTaskNV, None);
        }
        Ok(form)
    }

    fn block(
        &mut self,
        b: &mut Builder,
        buffer: Resource,
        view: View,
        name: &str,
        binding: &Binding,
    ) -> Result<Declared> {
        let (types, layout, origin) = (&b.cx.types, b.spirv().layout, binding.origin);
        let is_pushed = !bindings::has_descriptor(binding);
        let is_uniform = buffer.kind == ResourceKind::ConstantBuffer && !is_pushed;
        let rule = LayoutRule::for_buffer(buffer.kind, is_pushed, layout);
        let laid = Laid::new(buffer.element, buffer.majorness, rule);

        let (ty, form, members, holds) = if view == View::Counter {
            let int = b.ty(Ty::INT);
            let ty = b.struct_type(&[int], "type.ACSBuffer.counter");
            b.w.name_member(ty, 0, "counter");
            b.w.decorate_member(ty, 0, Decoration::Offset, Some(0));
            (ty, Form::Value, 1, Ty::INT)
        } else if buffer.holds_constants() {
            let id = types
                .as_struct(buffer.element)
                .expect("a constant buffer holds a struct");
            let name = match origin {
                BufferOrigin::Variable => {
                    format!("type.{}.{}", buffer.name(), struct_name(types, id))
                }
                BufferOrigin::PushConstant => {
                    format!("type.PushConstant.{}", struct_name(types, id))
                }
                BufferOrigin::ShaderRecord if types[id].name == name => {
                    format!("type.ShaderRecordBufferKHR.{name}")
                }
                BufferOrigin::ShaderRecord => {
                    format!("type.ConstantBuffer.{}", struct_name(types, id))
                }
                BufferOrigin::Block | BufferOrigin::Globals => format!("type.{name}"),
            };
            let form = self.storage.declare_struct(b, id, laid, &name)?;
            let Form::Struct(ty, members) = &form else {
                unreachable!("a struct is held as one")
            };
            (
                *ty,
                form.clone(),
                members.iter().flatten().count() as u32,
                buffer.element,
            )
        } else {
            let (element, name) = match view {
                _ if buffer.is_structured() => (
                    buffer.element,
                    format!("type.{}.{}", buffer.name(), spelling(types, buffer.element)),
                ),
                View::Units(unit) => (
                    Ty::scalar(unit),
                    format!("type.{}.{}", buffer.name(), unit.name()),
                ),
                _ => (Ty::UINT, format!("type.{}", buffer.name())),
            };
            // An empty struct has no size, but SPIR-V wants a stride.
            let stride = Some(types.element_stride(element, laid.majorness, rule))
                .filter(|&stride| stride > 0)
                .unwrap_or(4);
            let laid = laid.elements(element, None, stride);
            let form = self.storage.form(b, laid)?;
            let element_id = form.type_id(b, element);
            let array = storage::strided_array(b, element_id, None, stride);
            let ty = b.struct_type(&[array], &name);
            b.w.decorate_member(ty, 0, Decoration::Offset, Some(0));
            storage::decorate_member(b, ty, 0, &form, laid);
            (ty, form, 1, element)
        };

        let (class, kind, narrow) = match () {
            () if origin == BufferOrigin::ShaderRecord => {
                b.w.need(ray_tracing_capability(b));
                (
                    StorageClass::ShaderRecordBufferKHR,
                    Decoration::Block,
                    Capability::StorageBuffer16BitAccess,
                )
            }
            () if is_pushed => (
                StorageClass::PushConstant,
                Decoration::Block,
                Capability::StoragePushConstant16,
            ),
            () if is_uniform => (
                StorageClass::Uniform,
                Decoration::Block,
                Capability::UniformAndStorageBuffer16BitAccess,
            ),
            () if b.version() >= 4 => (
                StorageClass::StorageBuffer,
                Decoration::Block,
                Capability::StorageBuffer16BitAccess,
            ),
            () => (
                StorageClass::Uniform,
                Decoration::BufferBlock,
                Capability::StorageBuffer16BitAccess,
            ),
        };
        b.w.mark(ty, kind);
        if b.options.native_16bit && holds_16_bits(types, holds, &mut FxHashSet::default()) {
            b.w.need(narrow);
        }
        if !buffer.is_writable() && buffer.kind != ResourceKind::ConstantBuffer {
            (0..members).for_each(|member| {
                b.w.decorate_member(ty, member, Decoration::NonWritable, None)
            });
        }
        Ok(Declared {
            ty,
            class,
            form,
            format: ImageFormat::Unknown,
        })
    }
}

/// Whether `[[vk::combinedImageSampler]]` has an effect. It has none on what cannot be sampled.
pub fn combines(resource: Resource, binding: &Binding) -> bool {
    let is_texture = !resource.is_writable()
        && resource
            .dimension()
            .is_some_and(|dimension| dimension != Dimension::Buffer);
    resource.has_sampler || binding.combined_sampler && (is_texture || resource.is_sampler())
}

fn holds_16_bits(types: &Types, ty: Ty, seen: &mut FxHashSet<Ty>) -> bool {
    match types.kind(types.innermost(ty)) {
        TyKind::Numeric(element, _) => element.bits() == 16,
        TyKind::Struct(id) => {
            seen.insert(ty)
                && types[id]
                    .fields
                    .iter()
                    .any(|f| holds_16_bits(types, f.ty, seen))
        }
        _ => false,
    }
}

/// An element type as it stands in a block's name.
fn spelling(types: &Types, ty: Ty) -> String {
    let Some((element, shape)) = ty.as_numeric() else {
        return types
            .as_struct(ty)
            .map_or_else(|| types.name(ty), |id| struct_name(types, id).into());
    };
    let element = match element {
        Scalar::F16 => "half",
        Scalar::I16 => "short",
        Scalar::U16 => "ushort",
        Scalar::I64 => "int64",
        Scalar::U64 | Scalar::Address => "uint64",
        other => other.name(),
    };
    match shape {
        Shape::Scalar => element.into(),
        Shape::Vector(lanes) => format!("v{lanes}{element}"),
        Shape::Matrix(rows, columns) => format!("mat{rows}v{columns}{element}"),
    }
}

/// A resource's type for `-fspv-reflect`.
pub fn user_type(b: &Builder, resource: Resource, origin: BufferOrigin) -> String {
    let name = resource.name().to_lowercase();
    match (origin, resource.kind) {
        (BufferOrigin::Block, ResourceKind::TextureBuffer) => "tbuffer".into(),
        (BufferOrigin::Block | BufferOrigin::Globals, _) => "cbuffer".into(),
        _ if resource.element == Ty::VOID => name,
        _ => format!("{name}:<{}>", b.cx.types.name(resource.element)),
    }
}
