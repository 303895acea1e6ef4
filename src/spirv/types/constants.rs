//! Declares constants: those of the IR, and those that the back end needs for its own code.

use rspirv::spirv::{Op, Word};
use smallvec::SmallVec;

use super::builder::{Builder, TypedId};
use super::shapes::{ADDRESS_HALVES, is_scalar_or_vector, is_single_row};
use crate::ir::{Constant, ConstantId};
use crate::spirv::module::{IdList, IdOrigin, Literal, Operand, composite};
use crate::types::{Scalar, Ty};

/// The one or two operands that spell a number, low word first. SPIR-V wants a signed number that
/// is narrower than a word to be sign-extended.
pub fn literal_words(scalar: Scalar, bits: u64) -> impl Iterator<Item = Operand> {
    let extended = if scalar.is_signed() {
        scalar.decode_int(bits) as u64
    } else {
        bits
    };
    let words = [extended as Word, (extended >> 32) as Word];
    let count = scalar.bits().div_ceil(32) as usize;
    words.into_iter().take(count).map(Literal)
}

impl Builder<'_> {
    /// The scalar constant with these bits.
    pub fn scalar(&mut self, scalar: Scalar, bits: u64) -> TypedId {
        let id = if scalar == Scalar::Address {
            let low = self.uint(bits as u32);
            let high = self.uint((bits >> 32) as u32);
            self.construct(ADDRESS_HALVES, &[low, high]).id
        } else {
            self.declare_scalar(scalar, bits)
        };
        TypedId {
            id,
            ty: Ty::scalar(scalar),
            constant_bits: Some(bits),
        }
    }

    fn declare_scalar(&mut self, scalar: Scalar, bits: u64) -> Word {
        let ty = Some(self.type_id(Ty::scalar(scalar)));
        let id = match scalar {
            Scalar::Bool if bits == 0 => self.writer.declare(Op::ConstantFalse, ty, &[]),
            Scalar::Bool => self.writer.declare(Op::ConstantTrue, ty, &[]),
            _ => {
                let words: SmallVec<[Operand; 2]> = literal_words(scalar, bits).collect();
                self.writer.declare(Op::Constant, ty, &words)
            }
        };
        self.writer.set_origin(id, IdOrigin::ScalarConstant);
        id
    }

    /// The id of a `uint` constant.
    pub fn uint(&mut self, number: u32) -> Word {
        self.typed_uint(number).id
    }

    pub fn typed_uint(&mut self, number: u32) -> TypedId {
        self.scalar(Scalar::U32, number.into())
    }

    /// The id of a `float` constant.
    pub fn float(&mut self, number: f64) -> Word {
        self.scalar(Scalar::F32, Scalar::F32.encode_float(number))
            .id
    }

    /// The id of a scalar or a vector constant that has `number` in every lane.
    pub fn splat(&mut self, ty: Ty, number: i64) -> Word {
        let element = ty.element();
        let lane = self.scalar(element, element.encode_int(number)).id;
        let lanes = [lane; 4];
        self.vector(element, &lanes[..ty.lanes().into()]).id
    }

    pub fn undefined(&mut self, ty: Ty) -> TypedId {
        let type_id = self.type_id(ty);
        TypedId::new(composite::undefined(&mut self.writer, type_id), ty)
    }

    /// One of the IR's constants. It is declared on first use.
    pub fn constant(&mut self, constant: ConstantId) -> TypedId {
        let id = match self.constant_ids[constant] {
            Some(known) => known,
            None => {
                let id = self.declare_constant(constant);
                self.constant_ids[constant] = Some(id);
                id
            }
        };
        let constant_bits = match self.cx.constants[constant] {
            Constant::Scalar(bits) => Some(bits),
            _ => None,
        };
        TypedId {
            id,
            ty: self.cx.constants.ty(constant),
            constant_bits,
        }
    }

    fn declare_constant(&mut self, constant: ConstantId) -> Word {
        let constants = &self.cx.constants;
        let ty = constants.ty(constant);
        let type_id = self.type_id(ty);
        match &constants[constant] {
            &Constant::Scalar(bits) => self.scalar(ty.element(), bits).id,
            Constant::Zero if is_scalar_or_vector(ty) => self.splat(ty, 0),
            Constant::Zero => composite::zero(&mut self.writer, type_id),
            Constant::Undefined => composite::undefined(&mut self.writer, type_id),
            Constant::Composite(parts) => {
                let mut ids = IdList::with_capacity(parts.len());
                for part in parts.iter() {
                    let part = part
                        .as_constant()
                        .expect("a constant's parts are constants");
                    ids.push(self.constant(part).id);
                }
                if is_single_row(ty) {
                    ids[0]
                } else {
                    composite::constant(&mut self.writer, type_id, &ids)
                }
            }
        }
    }
}
