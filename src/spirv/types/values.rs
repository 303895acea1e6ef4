//! Writes instructions on typed values, and takes composite values apart and puts them together.
//!
//! The *parts* of a composite are what the IR indexes: a vector's lanes, a matrix's rows, an
//! array's elements or a struct's fields. These methods hide that a matrix of one row has no level
//! for its rows in SPIR-V.

use rspirv::spirv::{GlslStd450Op, Op, Word};
use smallvec::smallvec;

use super::builder::{Builder, TypedId, TypedIds};
use super::shapes::is_single_row;
use crate::spirv::module::{Id, IdList, composite, id_operands};
use crate::types::{Scalar, Ty};

impl Builder<'_> {
    /// Writes an instruction whose operands are all ids, and whose result has the type `ty`.
    pub fn op(&mut self, op: Op, ty: Ty, args: &[Word]) -> TypedId {
        let type_id = self.type_id(ty);
        TypedId::new(self.writer.emit(op, type_id, id_operands(args)), ty)
    }

    /// Writes an instruction of the `GLSL.std.450` set.
    pub fn glsl(&mut self, op: GlslStd450Op, ty: Ty, args: &[Word]) -> TypedId {
        let type_id = self.type_id(ty);
        let operands = args.iter().copied().map(Id);
        let id = self
            .writer
            .emit_extended("GLSL.std.450", op as Word, type_id, operands);
        TypedId::new(id, ty)
    }

    /// Writes `value op constant` on `uint`s, or reuses an equal result in the same block.
    pub fn uint_op(&mut self, op: Op, value: Word, constant: u32) -> Word {
        let uint = self.type_id(Ty::UINT);
        let constant = self.uint(constant);
        self.writer.emit_pure(op, uint, &[Id(value), Id(constant)])
    }

    /// Computes `index * scale + offset` on 32-bit integers, and folds it if all are constants.
    pub fn scaled_index(&mut self, index: TypedId, scale: u32, offset: TypedId) -> TypedId {
        if let (Some(index), Some(offset)) = (index.constant_bits, offset.constant_bits) {
            return self.typed_uint(
                (index as u32)
                    .wrapping_mul(scale)
                    .wrapping_add(offset as u32),
            );
        }

        let uint = self.type_id(Ty::UINT);
        let mut id = index.id;
        if scale != 1 {
            id = self.uint_op(Op::IMul, id, scale);
        }
        if offset.constant_bits != Some(0) {
            id = self
                .writer
                .emit_pure(Op::IAdd, uint, &[Id(id), Id(offset.id)]);
        }
        TypedId::new(id, Ty::UINT)
    }

    /// Computes `index + offset`, and folds it if the index is a constant.
    pub fn offset_index(&mut self, index: TypedId, offset: u32) -> TypedId {
        let offset = self.typed_uint(offset);
        self.scaled_index(index, 1, offset)
    }

    /// The id to use for an index in an access chain. A constant index always becomes a `uint`, so
    /// that equal chains have equal operands and can be reused.
    pub fn chain_index(&mut self, index: TypedId) -> Word {
        match index.constant_bits {
            Some(bits) => self.uint(bits as u32),
            None => index.id,
        }
    }

    fn is_out_of_range(&self, composite: Ty, index: u32) -> bool {
        self.cx
            .types
            .part_count(composite)
            .is_some_and(|count| index >= count)
    }

    /// The part at `index` of a composite. It is undefined if the index is out of range.
    pub fn extract(&mut self, whole: TypedId, index: u32) -> TypedId {
        let ty = self.cx.types.part(whole.ty, index);
        if self.is_out_of_range(whole.ty, index) {
            return self.undefined(ty);
        }
        if is_single_row(whole.ty) {
            return TypedId::new(whole.id, ty);
        }
        let type_id = self.type_id(ty);
        TypedId::new(
            composite::extract(&mut self.writer, type_id, whole.id, index),
            ty,
        )
    }

    /// A copy of a composite with another part at `index`. An index out of range changes nothing.
    pub fn insert(&mut self, whole: TypedId, index: u32, part: Word) -> TypedId {
        let id = if self.is_out_of_range(whole.ty, index) {
            whole.id
        } else if is_single_row(whole.ty) {
            part
        } else {
            composite::insert(&mut self.writer, whole.id, index, part)
        };
        TypedId::new(id, whole.ty)
    }

    /// A value of the type `ty` with these parts. A scalar counts as its own only part.
    pub fn construct(&mut self, ty: Ty, parts: &[Word]) -> TypedId {
        if ty.is_scalar() || is_single_row(ty) {
            return TypedId::new(parts[0], ty);
        }
        let type_id = self.type_id(ty);
        TypedId::new(composite::construct(&mut self.writer, type_id, parts), ty)
    }

    /// A vector of these scalars, or the scalar itself if there is only one.
    pub fn vector(&mut self, element: Scalar, lanes: &[Word]) -> TypedId {
        self.construct(Ty::vector(element, lanes.len() as u16), lanes)
    }

    /// All the scalars in a value, in order, however deeply they are nested.
    pub fn scalars(&mut self, value: TypedId) -> TypedIds {
        let Some(count) = self.cx.types.part_count(value.ty) else {
            return smallvec![value];
        };
        let mut scalars = TypedIds::new();
        for index in 0..count {
            let part = self.extract(value, index);
            scalars.extend(self.scalars(part));
        }
        scalars
    }

    /// Builds a value of the type `ty` by calling `next_scalar` for each of its scalars in order.
    pub fn construct_from_scalars(
        &mut self,
        ty: Ty,
        next_scalar: &mut impl FnMut(&mut Self, Scalar) -> Word,
    ) -> TypedId {
        let Some(count) = self.cx.types.part_count(ty) else {
            return TypedId::new(next_scalar(self, ty.element()), ty);
        };
        let mut parts = IdList::with_capacity(count as usize);
        for index in 0..count {
            let part_type = self.cx.types.part(ty, index);
            parts.push(self.construct_from_scalars(part_type, next_scalar).id);
        }
        self.construct(ty, &parts)
    }

    /// Applies an op that SPIR-V has only for scalars to each lane of a scalar or a vector.
    pub fn map_lanes(
        &mut self,
        value: TypedId,
        mut op: impl FnMut(&mut Self, TypedId) -> TypedId,
    ) -> TypedId {
        let lanes = self.scalars(value);
        let results: TypedIds = lanes.into_iter().map(|lane| op(self, lane)).collect();
        let ids: IdList = results.iter().map(|result| result.id).collect();
        self.vector(results[0].ty.element(), &ids)
    }
}
