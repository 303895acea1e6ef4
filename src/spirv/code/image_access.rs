//! Gathers what an image op works on: the loaded image, its sampler, and the op's operands.

use rspirv::spirv::{Capability, Decoration, ImageFormat, ImageOperands, Op, Word};

use crate::base::Result;
use crate::ir::{Image, Operands};
use crate::spirv::interface::resources::{Handle, Resources};
use crate::spirv::module::{Id, IdOrigin, Literal, Operand};
use crate::spirv::types::{Builder, TypedId, image_types};
use crate::types::Ty;

/// One image op of the IR.
pub struct ImageAccess<'a> {
    pub op: Image,
    pub image: Handle,
    pub sampler: Option<Handle>,
    /// Which operands the op has. They follow the image in `args`, in the order of these flags.
    pub present: Operands,
    pub args: &'a [TypedId],
    pub result_type: Ty,
}

/// An image whose descriptor has been loaded.
pub struct LoadedImage {
    /// The image alone, without a sampler.
    pub id: Word,
    pub format: ImageFormat,
    /// The image with its sampler, if the descriptor is a combined image sampler.
    combined: Option<Word>,
}

impl ImageAccess<'_> {
    pub fn operand(&self, which: Operands) -> Option<TypedId> {
        Some(self.args[self.present.position(which)?])
    }

    pub fn operand_id(&self, which: Operands) -> Option<Word> {
        Some(self.operand(which)?.id)
    }

    /// An operand that the IR requires this op to have.
    pub fn required(&self, which: Operands) -> TypedId {
        self.operand(which)
            .expect("an image op has the operands that it needs")
    }

    pub fn load_image(&self, b: &mut Builder, resources: &mut Resources) -> Result<LoadedImage> {
        let descriptor = resources.load_descriptor(b, self.image)?;
        let format = resources.image_format(b, self.image)?;
        if !self.image.is_combined(b) {
            return Ok(LoadedImage {
                id: descriptor,
                format,
                combined: None,
            });
        }

        let image_type = image_types::image_type(b, self.image.resource, format)?;
        let id = b.writer.emit_pure(Op::Image, image_type, &[Id(descriptor)]);
        self.image.decorate_if_non_uniform(b, id);
        Ok(LoadedImage {
            id,
            format,
            combined: Some(descriptor),
        })
    }

    /// The image joined with the op's sampler, which is what SPIR-V's sampling instructions take.
    pub fn sampled_image(
        &self,
        b: &mut Builder,
        resources: &mut Resources,
        image: &LoadedImage,
    ) -> Result<Word> {
        let sampler = self.sampler.expect("the op has a sampler");
        if let Some(combined) = image.combined
            && sampler.is_combined(b)
        {
            return Ok(combined);
        }

        let sampler_id = resources.load_descriptor(b, sampler)?;
        let ty = image_types::sampled_image_type(b, b.writer.type_of(image.id));
        let joined = b
            .writer
            .emit_pure(Op::SampledImage, ty, &[Id(image.id), Id(sampler_id)]);
        if self.image.is_non_uniform || sampler.is_non_uniform {
            b.writer.decorate(joined, Decoration::NonUniform);
        }
        Ok(joined)
    }

    /// Appends SPIR-V's optional image operands, if the op has any: a mask that says which are
    /// present, and then their ids in the order of the mask's bits.
    pub fn push_optional_operands(&self, b: &mut Builder, operands: &mut Vec<Operand>) {
        let (offset_flag, offset) = self.offset_operand(b);
        let (coherence_flags, scope) = self.coherence_operand(b);
        let candidates = [
            (ImageOperands::BIAS, self.operand_id(Operands::BIAS)),
            (ImageOperands::LOD, self.operand_id(Operands::LEVEL)),
            (ImageOperands::GRAD, self.operand_id(Operands::DDX)),
            (ImageOperands::GRAD, self.operand_id(Operands::DDY)),
            (offset_flag, offset),
            (ImageOperands::SAMPLE, self.operand_id(Operands::SAMPLE)),
            (ImageOperands::MIN_LOD, self.operand_id(Operands::MIN_LEVEL)),
            (coherence_flags, scope),
        ];

        let mask_position = operands.len();
        let mut mask = ImageOperands::empty();
        for (flags, id) in candidates {
            if let Some(id) = id {
                mask |= flags;
                operands.push(Id(id));
            }
        }
        if !mask.is_empty() {
            operands.insert(mask_position, Literal(mask.bits()));
        }

        if mask.contains(ImageOperands::OFFSET) {
            b.writer.need_capability(Capability::ImageGatherExtended);
        }
        if mask.contains(ImageOperands::MIN_LOD) {
            b.writer.need_capability(Capability::MinLod);
        }
    }

    /// The texel offset, with the flag that says whether it is a constant. Zero is left out.
    fn offset_operand(&self, b: &mut Builder) -> (ImageOperands, Option<Word>) {
        let absent = (ImageOperands::empty(), None);
        let Some(offset) = self.operand(Operands::OFFSET) else {
            return absent;
        };
        if offset.id == b.splat(offset.ty, 0) {
            return absent;
        }

        let lanes = b.scalars(offset);
        let is_constant =
            |lane: &TypedId| matches!(b.writer.origin(lane.id), IdOrigin::ScalarConstant);
        if lanes.iter().all(is_constant) {
            (ImageOperands::CONST_OFFSET, Some(offset.id))
        } else {
            (ImageOperands::OFFSET, Some(offset.id))
        }
    }

    /// The flags and the scope that Vulkan's memory model wants on an access to a coherent image.
    fn coherence_operand(&self, b: &mut Builder) -> (ImageOperands, Option<Word>) {
        let scope = match self.image.coherence_scope(b) {
            Some(scope) if b.uses_vulkan_memory_model() => b.uint(scope as u32),
            _ => return (ImageOperands::empty(), None),
        };
        let direction = if self.op == Image::Store {
            ImageOperands::MAKE_TEXEL_AVAILABLE
        } else {
            ImageOperands::MAKE_TEXEL_VISIBLE
        };
        (direction | ImageOperands::NON_PRIVATE_TEXEL, Some(scope))
    }
}
