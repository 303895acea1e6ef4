//! Memory that another shader or function sees: payloads, hit attributes, and the parameters of exported functions.
//! It is not flattened, but keeps the types and the indices that DXC gives it.

use smallvec::{SmallVec, smallvec};

use super::offset::Offset;
use super::{Operand, scalars, variables};
use crate::base::Code;
use crate::dxil::builder::{Builder, Lanes};
use crate::dxil::llvm::types::VOID;
use crate::dxil::llvm::{Binary, Kind, Type, TypeKind, Value};
use crate::dxil::mirror::{Form, TypeMirror};
use crate::ir::Atomic;
use crate::target::Majorness;
use crate::types::{Ty, TyKind, Types};

/// A typed place behind a pointer.
#[derive(Clone)]
pub struct Exposed<'a> {
    types: &'a Types,
    pub root: Value,
    /// The indices down to this place, or to the matrix that it lies in.
    path: SmallVec<[Value; 4]>,
    ty: Ty,
    majorness: Majorness,
    /// That matrix, and how many scalars come before this place in it.
    within: Option<(Ty, Offset)>,
    /// A constant index on the way was out of range.
    outside: bool,
}

impl<'a> Exposed<'a> {
    /// What `root` points to.
    pub fn new(types: &'a Types, root: Value, ty: Ty, majorness: Majorness) -> Exposed<'a> {
        Exposed {
            types,
            root,
            path: SmallVec::new(),
            ty: numeric(types, ty),
            majorness,
            within: None,
            outside: false,
        }
    }

    /// New memory on the stack.
    pub fn allocate(
        b: &mut Builder,
        mirror: &mut TypeMirror<'a>,
        ty: Ty,
        majorness: Majorness,
        form: Form,
    ) -> Self {
        let held = mirror.in_form(&mut b.module, ty, form);
        Exposed::new(mirror.source, b.allocate(held), ty, majorness)
    }

    pub fn walk(&self, b: &mut Builder, path: &[Value]) -> Exposed<'a> {
        path.iter()
            .fold(self.clone(), |place, &index| place.part(b, index))
    }

    fn part(&self, b: &mut Builder, index: Value) -> Exposed<'a> {
        let (count, position) = (
            self.types.part_count(self.ty).unwrap_or(1),
            b.module.bits(index).unwrap_or(0),
        );
        let outside = position >= count.into();
        let (index, position) = if outside {
            (b.module.int(0), 0)
        } else {
            (index, position as u32)
        };
        let mut part = Exposed {
            ty: numeric(self.types, self.types.part(self.ty, position)),
            ..self.clone()
        };
        part.outside |= outside;
        if self.ty.is_matrix() {
            part.within = Some((self.ty, Offset::default()));
        }
        if let Some((matrix, offset)) = &mut part.within {
            let (rows, columns) = matrix.shape().grid();
            let [down, across] = if self.majorness == Majorness::Row {
                [columns, 1]
            } else {
                [1, rows]
            };
            offset.step(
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

    fn parts(&self, b: &mut Builder) -> Vec<Exposed<'a>> {
        let positions = 0..self.types.part_count(self.ty).unwrap_or(0);
        let indices: Vec<Value> = positions.map(|position| b.module.int(position)).collect();
        indices
            .into_iter()
            .map(|index| self.part(b, index))
            .collect()
    }

    /// The LLVM type at the end of `path`.
    fn held(&self, b: &Builder, path: &[Value]) -> Type {
        let types = &b.module.types;
        path.iter()
            .fold(types.pointee(b.ty(self.root)), |ty, &index| {
                match &types[ty] {
                    TypeKind::Struct(_, members) => {
                        members[b.module.bits(index).unwrap_or(0) as usize]
                    }
                    other => other.parts()[0],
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
        let (mut path, zero) = (self.path.clone(), b.module.int(0));
        if let Some((matrix, offset)) = &self.within {
            // A matrix is its scalars in the order of its majorness, whatever rows its type seems to have.
            let (position, columns) = (offset.value(b), matrix.shape().grid().1.into());
            match b.module.types[self.held(b, &path)] {
                TypeKind::Array(..) => path.push(position),
                _ => {
                    let [row, column] =
                        [Binary::UDiv, Binary::URem].map(|op| b.binary_with(op, position, columns));
                    path.extend([zero, row, column]);
                }
            }
        }
        let held = self.held(b, &path);
        let pointer = if path.is_empty() {
            self.root
        } else {
            b.element(held, &[&[self.root, zero], &*path].concat())
        };
        let instruction = access(b, pointer, held);
        if self.outside {
            b.refuse(instruction, Code::DxilOperand, "this index is out of range");
        }
        instruction
    }

    pub fn load(&self, b: &mut Builder) -> Lanes {
        if !self.is_unit(b) {
            return self.parts(b).iter().flat_map(|part| part.load(b)).collect();
        }
        let scalar = self.ty.element();
        let loaded = self.access(b, |b, pointer, held| b.append(Kind::Load, held, &[pointer]));
        let lanes = split(b, loaded);
        lanes
            .into_iter()
            .map(|lane| scalars::convert(b, lane, scalars::in_memory(scalar), scalar))
            .collect()
    }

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
                .map(|&value| scalars::convert(b, value, scalar, scalars::in_memory(scalar)))
                .collect();
            self.access(b, |b, pointer, held| {
                let value = gather(b, held, &lanes);
                b.append(Kind::Store, VOID, &[pointer, value])
            });
        }
    }

    pub fn atomic(&self, b: &mut Builder, op: Atomic, operands: &[Operand]) -> Value {
        variables::atomic(b, op, operands, |b, access| {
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

/// The lanes of an LLVM vector, or a scalar itself.
pub fn split(b: &mut Builder, value: Value) -> Lanes {
    let TypeKind::Vector(lane, count) = b.module.types[b.ty(value)] else {
        return smallvec![value];
    };
    let extract = |position| {
        let position = b.module.int(position);
        b.shared(Kind::ExtractLane, lane, &[value, position])
    };
    (0..count).map(extract).collect()
}

/// The scalar or the vector of type `ty` with these lanes.
pub fn gather(b: &mut Builder, ty: Type, lanes: &[Value]) -> Value {
    let lanes: Lanes = lanes.iter().map(|&lane| b.defined(lane)).collect();
    if !matches!(b.module.types[ty], TypeKind::Vector(..)) {
        return lanes[0];
    } else if lanes.iter().all(|&lane| b.module.bits(lane).is_some()) {
        return b.module.constant(Kind::Aggregate, ty, &lanes);
    }
    let empty = b.module.undef(ty);
    (0..).zip(lanes).fold(empty, |vector, (position, lane)| {
        let position = b.module.int(position);
        b.shared(Kind::InsertLane, ty, &[vector, lane, position])
    })
}
