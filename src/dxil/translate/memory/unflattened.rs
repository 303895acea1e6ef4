//! Memory that another shader or function sees: payloads, hit attributes, and the parameters of exported functions.
//! It is not flattened, but keeps the types and the indices that DXC gives it.

use smallvec::{SmallVec, smallvec};

use super::flattened;
use super::offset::LinearOffset;
use crate::base::Code;
use crate::dxil::abi::{TypeConverter, VectorLayout, memory_scalar};
use crate::dxil::builder::{Builder, Lanes};
use crate::dxil::llvm::types::{Type, TypeKind, VOID};
use crate::dxil::llvm::{BinaryOp, Value, ValueKind};
use crate::dxil::translate::{ScalarizedOperand, scalars};
use crate::ir::Atomic;
use crate::target::Majorness;
use crate::types::{Ty, TyKind, Types};

/// A pointer to a typed value in memory that keeps its struct and array types.
#[derive(Clone)]
pub struct UnflattenedPointer<'a> {
    types: &'a Types,
    /// The pointer to the whole variable.
    pub base: Value,
    /// The indices down to this place, or to the matrix that it lies in.
    path: SmallVec<[Value; 4]>,
    ty: Ty,
    majorness: Majorness,
    /// That matrix, and how many scalars come before this place in it.
    within: Option<(Ty, LinearOffset)>,
    /// A constant index on the way was out of range.
    outside: bool,
}

impl<'a> UnflattenedPointer<'a> {
    /// Wraps a pointer to a whole variable of type `ty`.
    pub fn new(
        types: &'a Types,
        root: Value,
        ty: Ty,
        majorness: Majorness,
    ) -> UnflattenedPointer<'a> {
        UnflattenedPointer {
            types,
            base: root,
            path: SmallVec::new(),
            ty: numeric(types, ty),
            majorness,
            within: None,
            outside: false,
        }
    }

    /// Makes a new stack variable of type `ty`.
    pub fn allocate(
        b: &mut Builder,
        converter: &mut TypeConverter<'a>,
        ty: Ty,
        majorness: Majorness,
        form: VectorLayout,
    ) -> Self {
        let held = converter.convert_as(&mut b.module, ty, form);
        UnflattenedPointer::new(converter.hlsl_types, b.alloca(held), ty, majorness)
    }

    /// Returns the pointer to the part that an access path leads to.
    pub fn follow_path(&self, b: &mut Builder, path: &[Value]) -> UnflattenedPointer<'a> {
        path.iter()
            .fold(self.clone(), |place, &index| place.part(b, index))
    }

    fn part(&self, b: &mut Builder, index: Value) -> UnflattenedPointer<'a> {
        let (count, position) = (
            self.types.part_count(self.ty).unwrap_or(1),
            b.module.as_const_bits(index).unwrap_or(0),
        );
        let outside = position >= count.into();
        let (index, position) = if outside {
            (b.module.const_i32(0), 0)
        } else {
            (index, position as u32)
        };
        let mut part = UnflattenedPointer {
            ty: numeric(self.types, self.types.part(self.ty, position)),
            ..self.clone()
        };
        part.outside |= outside;
        if self.ty.is_matrix() {
            part.within = Some((self.ty, LinearOffset::default()));
        }
        if let Some((matrix, offset)) = &mut part.within {
            let (rows, columns) = matrix.shape().grid();
            let [down, across] = if self.majorness == Majorness::Row {
                [columns, 1]
            } else {
                [1, rows]
            };
            offset.add_scaled(
                b,
                index,
                if self.ty.is_matrix() { down } else { across }.into(),
            );
            return part;
        }
        if let Some(id) = self.types.as_struct(self.ty) {
            part.majorness = self.types[id].fields[position as usize].majorness;
        }
        part.path.push(index);
        part
    }

    fn parts(&self, b: &mut Builder) -> Vec<UnflattenedPointer<'a>> {
        let positions = 0..self.types.part_count(self.ty).unwrap_or(0);
        let indices: Vec<Value> = positions
            .map(|position| b.module.const_i32(position))
            .collect();
        indices
            .into_iter()
            .map(|index| self.part(b, index))
            .collect()
    }

    /// The LLVM type at the end of `path`.
    fn held(&self, b: &Builder, path: &[Value]) -> Type {
        let types = &b.module.types;
        path.iter()
            .fold(types.pointee(b.ty(self.base)), |ty, &index| {
                match &types[ty] {
                    TypeKind::Struct(_, members) => {
                        members[b.module.as_const_bits(index).unwrap_or(0) as usize]
                    }
                    other => other.contained_types()[0],
                }
            })
    }

    /// Whether one instruction moves all of this place: it is a scalar, or a vector that LLVM knows as one.
    fn is_unit(&self, b: &Builder) -> bool {
        let is_vector = || {
            matches!(
                b.module.types[self.held(b, &self.path)],
                TypeKind::Vector(..)
            )
        };
        self.ty.is_scalar() || self.ty.is_vector() && self.within.is_none() && is_vector()
    }

    /// Makes one access to a unit.
    fn access(
        &self,
        b: &mut Builder,
        access: impl FnOnce(&mut Builder, Value, Type) -> Value,
    ) -> Value {
        let (mut path, zero) = (self.path.clone(), b.module.const_i32(0));
        if let Some((matrix, offset)) = &self.within {
            // A matrix is its scalars in the order of its majorness, whatever rows its type seems to have.
            let (position, columns) = (offset.materialize(b), matrix.shape().grid().1.into());
            match b.module.types[self.held(b, &path)] {
                TypeKind::Array(..) => path.push(position),
                _ => {
                    let [row, column] = [BinaryOp::UDiv, BinaryOp::URem]
                        .map(|op| b.binary_imm(op, position, columns));
                    path.extend([zero, row, column]);
                }
            }
        }
        let held = self.held(b, &path);
        let pointer = if path.is_empty() {
            self.base
        } else {
            b.gep(held, &[&[self.base, zero], &*path].concat())
        };
        let instruction = access(b, pointer, held);
        if self.outside {
            b.defer_error(instruction, Code::DxilOperand, "this index is out of range");
        }
        instruction
    }

    /// Loads every scalar of the value, in logical order.
    pub fn load(&self, b: &mut Builder) -> Lanes {
        if !self.is_unit(b) {
            return self.parts(b).iter().flat_map(|part| part.load(b)).collect();
        }
        let scalar = self.ty.element();
        let loaded = self.access(b, |b, pointer, held| {
            b.append(ValueKind::Load, held, &[pointer])
        });
        let lanes = extract_elements(b, loaded);
        lanes
            .into_iter()
            .map(|lane| scalars::convert(b, lane, memory_scalar(scalar), scalar))
            .collect()
    }

    /// Stores the scalars of a value, skipping the parts that are undefined.
    pub fn store(&self, b: &mut Builder, mut values: &[Value]) {
        if !self.is_unit(b) {
            for part in self.parts(b) {
                let (own, rest) = values.split_at(self.types.contents(part.ty).leaves as usize);
                part.store(b, own);
                values = rest;
            }
        } else if !values.iter().all(|&value| b.module.is_undef(value)) {
            let scalar = self.ty.element();
            let lanes: Lanes = values
                .iter()
                .map(|&value| scalars::convert(b, value, scalar, memory_scalar(scalar)))
                .collect();
            self.access(b, |b, pointer, held| {
                let value = build_vector(b, held, &lanes);
                b.append(ValueKind::Store, VOID, &[pointer, value])
            });
        }
    }

    /// Performs an atomic operation on the scalar, and returns the old value.
    pub fn atomic(&self, b: &mut Builder, op: Atomic, operands: &[ScalarizedOperand]) -> Value {
        flattened::groupshared_atomic(b, op, operands, |b, access| {
            self.access(b, |b, pointer, _| access(b, pointer))
        })
    }
}

/// A prototype has the checker's types, among which an enum is not a number yet.
fn numeric(types: &Types, ty: Ty) -> Ty {
    if let TyKind::Enum(id) = types.kind(ty) {
        Ty::scalar(types[id].underlying)
    } else {
        ty
    }
}

/// Returns the elements of an LLVM vector, or a scalar itself.
pub fn extract_elements(b: &mut Builder, value: Value) -> Lanes {
    let TypeKind::Vector(lane, count) = b.module.types[b.ty(value)] else {
        return smallvec![value];
    };
    let extract = |position| {
        let position = b.module.const_i32(position);
        b.append_pure(ValueKind::ExtractElement, lane, &[value, position])
    };
    (0..count).map(extract).collect()
}

/// Returns the scalar or the LLVM vector of type `ty` that has these elements.
pub fn build_vector(b: &mut Builder, ty: Type, lanes: &[Value]) -> Value {
    let lanes: Lanes = lanes.iter().map(|&lane| b.undef_to_zero(lane)).collect();
    if !matches!(b.module.types[ty], TypeKind::Vector(..)) {
        return lanes[0];
    } else if lanes
        .iter()
        .all(|&lane| b.module.as_const_bits(lane).is_some())
    {
        return b.module.intern_constant(ValueKind::Aggregate, ty, &lanes);
    }
    let empty = b.module.undef(ty);
    (0..).zip(lanes).fold(empty, |vector, (position, lane)| {
        let position = b.module.const_i32(position);
        b.append_pure(ValueKind::InsertElement, ty, &[vector, lane, position])
    })
}
