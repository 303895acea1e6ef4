//! Reads the types and the decorations of a SPIR-V module, and turns them into the simpler types of
//! [`crate::interface`].
//!
//! A type is the instruction that declares it. rspirv leaves the result's id out of the operands:
//!
//! ```text
//! OpTypePointer  storage class, pointee        OpTypeStruct        member types...
//! OpTypeArray    element, length               OpTypeRuntimeArray  element
//! OpTypeVector   element, count                OpTypeMatrix        column, count
//! OpTypeInt      width, is signed              OpTypeFloat         width
//! OpTypeImage    element, dim, is depth, is arrayed, is multisampled, sampled, format
//! ```

use std::collections::HashMap;

use anyhow::{Context, Result, bail, ensure};
use rspirv::dr::{Instruction, Module, Operand};
use rspirv::spirv::{Decoration, Dim, ImageFormat, Op, StorageClass, Word as Id};

use crate::interface::{BufferLayout, ImageType, ResourceType, WordType};

/// The operand "sampled" of `OpTypeImage` has this value for a storage image.
const STORAGE_IMAGE: u32 = 2;

// The most words that a vector and a matrix of 32-bit elements take.
const MAX_VECTOR_WORDS: usize = 4;
const MAX_MATRIX_WORDS: usize = 16;

/// What a decoration is attached to.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Decorated {
    Whole(Id),
    /// A struct type, and the index of one of its members.
    Member(Id, u32),
}

/// An index of a module's types, constants and decorations.
pub struct TypeReader<'a> {
    definitions: HashMap<Id, &'a Instruction>,
    /// The number in each decoration, or 0 for a decoration that has no number.
    decorations: HashMap<(Decorated, Decoration), u32>,
}

impl<'a> TypeReader<'a> {
    pub fn new(module: &'a Module) -> Self {
        let mut definitions = HashMap::new();
        for instruction in &module.types_global_values {
            if let Some(id) = instruction.result_id {
                definitions.insert(id, instruction);
            }
        }

        let mut decorations = HashMap::new();
        for instruction in &module.annotations {
            // `OpMemberDecorate` has the member's index between the id and the decoration.
            let id = instruction.operands[0].unwrap_id_ref();
            let (decorated, rest) = match &instruction.operands[1..] {
                [Operand::LiteralBit32(member), rest @ ..] => {
                    (Decorated::Member(id, *member), rest)
                }
                rest => (Decorated::Whole(id), rest),
            };
            let number = match rest.get(1) {
                Some(Operand::LiteralBit32(number)) => *number,
                _ => 0,
            };
            decorations.insert((decorated, rest[0].unwrap_decoration()), number);
        }
        TypeReader {
            definitions,
            decorations,
        }
    }

    /// Returns the number in a decoration of an id, if the id has that decoration.
    pub fn decoration(&self, id: Id, decoration: Decoration) -> Option<u32> {
        let key = (Decorated::Whole(id), decoration);
        self.decorations.get(&key).copied()
    }

    /// Returns the type to which a pointer type points.
    pub fn pointee(&self, pointer_type: Id) -> &'a Instruction {
        self.operand(self.definitions[&pointer_type], 1)
    }

    /// Returns how many descriptors a variable of this type takes, and the type of each. The count
    /// is `None` for an unbounded array.
    pub fn split_resource_array(
        &self,
        ty: &'a Instruction,
    ) -> Result<(Option<u32>, &'a Instruction)> {
        Ok(match ty.class.opcode {
            Op::TypeArray => (Some(self.array_length(ty)?), self.element(ty)),
            Op::TypeRuntimeArray => (None, self.element(ty)),
            _ => (Some(1), ty),
        })
    }

    /// Classifies the type of one descriptor.
    pub fn resource_type(&self, ty: &Instruction, class: StorageClass) -> Result<ResourceType> {
        Ok(match ty.class.opcode {
            Op::TypeSampler => ResourceType::Sampler,
            Op::TypeImage => ResourceType::Image(self.image_type(ty)?),
            Op::TypeSampledImage => ResourceType::Image(ImageType {
                has_sampler: true,
                ..self.image_type(self.element(ty))?
            }),
            Op::TypeStruct => {
                // Before SPIR-V 1.3, a storage buffer is `Uniform` too, but it is a `BufferBlock`.
                let is_block = self.decoration(id_of(ty), Decoration::Block).is_some();
                let layout = self.buffer_layout(ty)?;
                if class == StorageClass::Uniform && is_block {
                    ResourceType::ConstantBuffer(layout)
                } else {
                    ResourceType::StorageBuffer(layout)
                }
            }
            _ => bail!("no data can be made for an Op{}", ty.class.opname),
        })
    }

    /// Returns the number of locations that an input or an output of this type takes.
    pub fn location_count(&self, ty: &Instruction) -> Result<u32> {
        Ok(match ty.class.opcode {
            Op::TypeArray => self.array_length(ty)? * self.location_count(self.element(ty))?,
            Op::TypeMatrix => ty.operands[1].unwrap_literal_bit32(),
            _ => 1,
        })
    }

    /// Returns the type of the components of an input or an output.
    pub fn varying_type(&self, ty: &Instruction) -> Result<WordType> {
        let word_type = self.word_type(ty)?;
        ensure!(
            word_type != WordType::HalfPair,
            "an input or an output has 16 bits"
        );
        Ok(word_type)
    }

    /// Finds the type of each word of a buffer, given the struct that the buffer holds.
    pub fn buffer_layout(&self, block: &Instruction) -> Result<BufferLayout> {
        ensure!(!block.operands.is_empty(), "an empty buffer");
        let last_member = self.operand(block, block.operands.len() - 1);

        let mut layout = BufferLayout::default();
        if last_member.class.opcode == Op::TypeRuntimeArray {
            let element_words = self.array_stride(last_member)?.div_ceil(4) as usize;
            self.mark_words(self.element(last_member), 0, &mut layout.element)?;
            layout.element.resize(element_words, WordType::Float);
        } else {
            self.mark_words(block, 0, &mut layout.fixed)?;
        }
        Ok(layout)
    }

    /// Sets the types of the words that a value takes at a byte offset. Grows `words` as needed.
    fn mark_words(&self, ty: &Instruction, offset: u32, words: &mut Vec<WordType>) -> Result<()> {
        match ty.class.opcode {
            Op::TypeStruct => {
                for member in 0..ty.operands.len() {
                    let member_offset = offset + self.member_offset(ty, member);
                    self.mark_words(self.operand(ty, member), member_offset, words)?;
                }
            }
            Op::TypeArray => {
                let stride = self.array_stride(ty)?;
                for index in 0..self.array_length(ty)? {
                    self.mark_words(self.element(ty), offset + index * stride, words)?;
                }
            }
            // The exact size of a scalar, a vector or a matrix is not computed. It gets room for
            // the largest vector or matrix, and the members after it overwrite what is theirs.
            opcode => {
                let word_type = self.word_type(ty)?;
                let start = offset as usize / 4;
                let end = match opcode {
                    Op::TypeMatrix => start + MAX_MATRIX_WORDS,
                    _ => start + MAX_VECTOR_WORDS,
                };
                if words.len() < end {
                    words.resize(end, word_type);
                }
                words[start..end].fill(word_type);
            }
        }
        Ok(())
    }

    fn image_type(&self, image: &Instruction) -> Result<ImageType> {
        let [_, dim, _, arrayed, multisampled, sampled, format, ..] = &image.operands[..] else {
            bail!("an image type lacks operands")
        };
        let dim = dim.unwrap_dim();
        ensure!(
            multisampled.unwrap_literal_bit32() == 0 && dim != Dim::DimSubpassData,
            "it reads a multisampled texture or a subpass"
        );

        let channels = match format.unwrap_image_format() {
            ImageFormat::R32f | ImageFormat::R32i | ImageFormat::R32ui => 1,
            ImageFormat::Rg32f | ImageFormat::Rg32i | ImageFormat::Rg32ui => 2,
            _ => 4,
        };
        Ok(ImageType {
            dim,
            is_arrayed: arrayed.unwrap_literal_bit32() == 1,
            channel_type: self.word_type(self.element(image))?,
            channels,
            is_writable: sampled.unwrap_literal_bit32() == STORAGE_IMAGE,
            has_sampler: false,
        })
    }

    /// Returns the type of the scalars in a type that holds no struct.
    fn word_type(&self, ty: &Instruction) -> Result<WordType> {
        Ok(match (ty.class.opcode, &ty.operands[..]) {
            (Op::TypeFloat, [Operand::LiteralBit32(16), ..]) => WordType::HalfPair,
            (Op::TypeFloat, _) => WordType::Float,
            (Op::TypeInt, [_, Operand::LiteralBit32(1)]) => WordType::Signed,
            (Op::TypeInt, _) => WordType::Unsigned,
            (Op::TypeVector | Op::TypeMatrix | Op::TypeArray, _) => {
                self.word_type(self.element(ty))?
            }
            _ => bail!("no data can be made for an Op{}", ty.class.opname),
        })
    }

    fn array_length(&self, array: &Instruction) -> Result<u32> {
        let length_constant = self.operand(array, 1);
        let Some(&Operand::LiteralBit32(length)) = length_constant.operands.first() else {
            bail!("an array's length is computed")
        };
        Ok(length)
    }

    fn array_stride(&self, array: &Instruction) -> Result<u32> {
        self.decoration(id_of(array), Decoration::ArrayStride)
            .context("an array has no stride")
    }

    fn member_offset(&self, structure: &Instruction, member: usize) -> u32 {
        let member = Decorated::Member(id_of(structure), member as u32);
        let offset = self.decorations.get(&(member, Decoration::Offset));
        offset.copied().unwrap_or(0)
    }

    /// Returns the type that an array, a vector, a matrix or an image is made of.
    fn element(&self, ty: &Instruction) -> &'a Instruction {
        self.operand(ty, 0)
    }

    /// Returns the type or the constant that an operand of a type names.
    fn operand(&self, ty: &Instruction, index: usize) -> &'a Instruction {
        self.definitions[&ty.operands[index].unwrap_id_ref()]
    }
}

fn id_of(ty: &Instruction) -> Id {
    ty.result_id.expect("a type has an id")
}
