//! Translates the ops on an image's texels: samples, gathers, loads, stores and atomics.

use rspirv::spirv::{Capability, ImageFormat, Op, StorageClass, Word};

use super::emitter::Emitter;
use super::image_access::{ImageAccess, LoadedImage};
use super::image_queries;
use crate::base::{Code, Diagnostic, Result};
use crate::ir::{Effect, Image, Inst, Operands};
use crate::spirv::interface::resources::{Handle, Resources};
use crate::spirv::module::{Id, composite, id_operands};
use crate::spirv::types::atomics::AtomicOperation;
use crate::spirv::types::conversions::convert;
use crate::spirv::types::image_formats::sampled_type;
use crate::spirv::types::{Builder, TypedId};
use crate::types::{Scalar, Ty};

/// The SPIR-V instruction that reads texels for an op.
struct ReadInstruction {
    opcode: Op,
    /// The variant that also returns whether the texels are resident.
    sparse_opcode: Op,
    /// The operand after the coordinate: the reference of a comparison, or the channel of a gather.
    extra_operand: Option<Word>,
}

/// What a read of an image gives.
struct ReadResult {
    texel: TypedId,
    /// The status for `CheckAccessFullyMapped`, if the op asks for one.
    status: Option<Word>,
}

impl Emitter<'_, '_> {
    /// Translates any image op but an atomic. It returns the first result, and defines the second.
    pub fn image_op(
        &mut self,
        op: Image,
        present: Operands,
        inst: &Inst,
        args: &[TypedId],
        result_type: Ty,
    ) -> Result<Option<TypedId>> {
        let sampler_position = present.position(Operands::SAMPLER);
        let access = ImageAccess {
            op,
            image: self.handle(inst.args[0]),
            sampler: sampler_position.map(|position| self.handle(inst.args[position])),
            present,
            args,
            result_type,
        };
        let b = &mut *self.b;
        let resources = &mut self.shared.resources;

        // An op is convergent if it finds its level of detail from derivatives.
        if inst.op.effect() == Effect::Convergent {
            self.entry.modes.need_derivatives(b)?;
        }
        let image = access.load_image(b, resources)?;

        let instruction = match op {
            Image::Sample => sample_instruction(&access),
            Image::GatherRed => gather_instruction(b, &access, 0)?,
            Image::GatherGreen => gather_instruction(b, &access, 1)?,
            Image::GatherBlue => gather_instruction(b, &access, 2)?,
            Image::GatherAlpha => gather_instruction(b, &access, 3)?,
            Image::Load => load_instruction(b, &access, &image),
            Image::Store => {
                store(b, &access, &image);
                return Ok(None);
            }
            _ => return image_queries::query(b, resources, &access, &image).map(Some),
        };
        let ReadResult { texel, status } = read(b, resources, &access, &image, instruction)?;
        if let Some(status) = status {
            self.define(inst.results.at(1), status);
        }
        Ok(Some(texel))
    }
}

fn sample_instruction(access: &ImageAccess) -> ReadInstruction {
    use Op::*;
    let reference = access.operand_id(Operands::COMPARE);
    let has_explicit_lod = access.present.intersects(Operands::LEVEL | Operands::DDX);
    let (opcode, sparse_opcode) = match (reference, has_explicit_lod) {
        (None, false) => (ImageSampleImplicitLod, ImageSparseSampleImplicitLod),
        (None, true) => (ImageSampleExplicitLod, ImageSparseSampleExplicitLod),
        (Some(_), false) => (ImageSampleDrefImplicitLod, ImageSparseSampleDrefImplicitLod),
        (Some(_), true) => (ImageSampleDrefExplicitLod, ImageSparseSampleDrefExplicitLod),
    };
    ReadInstruction {
        opcode,
        sparse_opcode,
        extra_operand: reference,
    }
}

/// `channel` is 0 for red, and so on up to 3 for alpha.
fn gather_instruction(
    b: &mut Builder,
    access: &ImageAccess,
    channel: u32,
) -> Result<ReadInstruction> {
    let Some(reference) = access.operand_id(Operands::COMPARE) else {
        return Ok(ReadInstruction {
            opcode: Op::ImageGather,
            sparse_opcode: Op::ImageSparseGather,
            extra_operand: Some(b.uint(channel)),
        });
    };
    if channel != 0 {
        return Err(b.unsupported("a comparing gather of a channel other than red in SPIR-V"));
    }
    Ok(ReadInstruction {
        opcode: Op::ImageDrefGather,
        sparse_opcode: Op::ImageSparseDrefGather,
        extra_operand: Some(reference),
    })
}

/// SPIR-V *reads* a storage image or a subpass input, and *fetches* from a sampled image.
fn load_instruction(b: &mut Builder, access: &ImageAccess, image: &LoadedImage) -> ReadInstruction {
    let is_storage = access.image.resource.is_writable();
    let is_subpass_input = !access.present.contains(Operands::COORDINATE);
    if is_storage && image.format == ImageFormat::Unknown {
        b.writer
            .need_capability(Capability::StorageImageReadWithoutFormat);
    }
    let (opcode, sparse_opcode) = if is_storage || is_subpass_input {
        (Op::ImageRead, Op::ImageSparseRead)
    } else {
        (Op::ImageFetch, Op::ImageSparseFetch)
    };
    ReadInstruction {
        opcode,
        sparse_opcode,
        extra_operand: None,
    }
}

/// Writes a sample, a gather or a load, and converts the texel to the type that the IR expects.
fn read(
    b: &mut Builder,
    resources: &mut Resources,
    access: &ImageAccess,
    image: &LoadedImage,
    instruction: ReadInstruction,
) -> Result<ReadResult> {
    let source = match access.sampler {
        Some(_) => access.sampled_image(b, resources, image)?,
        None => image.id,
    };
    let coordinate = match access.operand_id(Operands::COORDINATE) {
        Some(coordinate) => coordinate,
        // A subpass input is read at an offset from the pixel, which is always zero.
        None => b.splat(Ty::vector(Scalar::I32, 2), 0),
    };
    let mut operands = Vec::with_capacity(6);
    operands.extend([Id(source), Id(coordinate)]);
    if let Some(extra) = instruction.extra_operand {
        operands.push(Id(extra));
    }
    access.push_optional_operands(b, &mut operands);

    let channel_type = sampled_type(access.image.resource.element.element());
    let texel_type = access.result_type.with_element(channel_type);
    let texel_type_id = b.type_id(texel_type);
    let mut status = None;
    let texel = if access.present.contains(Operands::STATUS) {
        // A sparse instruction returns a struct of the status and the texel.
        b.writer.need_capability(Capability::SparseResidency);
        let uint = b.type_id(Ty::UINT);
        let pair_type = b
            .writer
            .declare(Op::TypeStruct, None, &[Id(uint), Id(texel_type_id)]);
        let pair = b
            .writer
            .emit(instruction.sparse_opcode, pair_type, operands);
        let texel = composite::extract(&mut b.writer, texel_type_id, pair, 1);
        status = Some(composite::extract(&mut b.writer, uint, pair, 0));
        texel
    } else {
        b.writer.emit(instruction.opcode, texel_type_id, operands)
    };

    let texel = convert(
        b,
        TypedId::new(texel, texel_type),
        access.result_type.element(),
    );
    Ok(ReadResult { texel, status })
}

fn store(b: &mut Builder, access: &ImageAccess, image: &LoadedImage) {
    if image.format == ImageFormat::Unknown {
        b.writer
            .need_capability(Capability::StorageImageWriteWithoutFormat);
    }
    let texel = access.required(Operands::TEXEL);
    let texel = convert(b, texel, sampled_type(texel.ty.element()));
    let coordinate = access.required(Operands::COORDINATE);

    let mut operands = id_operands(&[image.id, coordinate.id, texel.id]);
    access.push_optional_operands(b, &mut operands);
    b.writer.emit_void(Op::ImageWrite, operands);
}

/// Applies an atomic operation to the texel at `coordinate`, and returns the old value.
pub fn atomic(
    b: &mut Builder,
    resources: &mut Resources,
    image: Handle,
    coordinate: TypedId,
    operation: AtomicOperation,
) -> Result<TypedId> {
    use ImageFormat::{R32f, R32i, R32ui, R64i, R64ui};
    let descriptor = resources.descriptor_pointer(b, image)?;
    if !matches!(
        descriptor.pointee.format,
        R32f | R32i | R32ui | R64i | R64ui
    ) {
        let message =
            "an atomic operation needs an image whose format has one 32-bit or 64-bit channel";
        let help = "give the image such a format with `[[vk::image_format(\"r32ui\")]]`";
        return Err(Diagnostic::error(Code::ImageFormat, b.writer.span, message)
            .help(help)
            .into());
    }

    // The instruction takes a sample's index even for an image that is not multisampled.
    let sample = b.uint(0);
    let texel_type = b.type_id(operation.operands[0].ty);
    let mut operands = id_operands(&[descriptor.id, coordinate.id, sample]);
    let texel = if image.is_in_native_heap(b) {
        // The pointer to the descriptor has no type, so the instruction names the image's.
        operands.insert(0, Id(descriptor.pointee.id));
        let pointer_type = b.writer.untyped_pointer_type(StorageClass::Image);
        b.writer
            .emit(Op::UntypedImageTexelPointerEXT, pointer_type, operands)
    } else {
        let pointer_type = b.writer.pointer_type(StorageClass::Image, texel_type);
        b.writer.emit(Op::ImageTexelPointer, pointer_type, operands)
    };
    image.decorate_if_non_uniform(b, texel);
    operation.apply(b, texel, b.device_scope())
}
