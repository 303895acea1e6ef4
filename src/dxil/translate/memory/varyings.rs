//! Loads of inputs and stores of outputs.

use smallvec::{SmallVec, smallvec};

use super::offset::LinearOffset;
use crate::base::Code;
use crate::dxil::abi::{memory_scalar, register_type};
use crate::dxil::builder::{Builder, Lanes};
use crate::dxil::interface::signature::{SignatureKind, VaryingLocation};
use crate::dxil::llvm::types::{F32, I32, Type, VOID};
use crate::dxil::llvm::{Predicate, Value};
use crate::dxil::ops::Op;
use crate::dxil::translate::{control, scalars};
use crate::ir::{Interpolant, Interpolation, Rate, SystemValue, Varying};
use crate::target::{Majorness, Stage};
use crate::types::{Scalar, Ty, TyKind, Types};

/// A scalar, a vector, a matrix or an array of those, somewhere in an input or an output.
pub struct VaryingSlot<'a> {
    types: &'a Types,
    varying: &'a Varying,
    location: VaryingLocation,
    /// The vertex or the primitive, where there are several, and how many there are.
    vertex: Option<(Value, u32)>,
    ty: Ty,
    /// Counted in scalars, vectors or matrices.
    position: LinearOffset,
    /// What the path picks out of a vector or a matrix.
    rest: &'a [Value],
}

impl<'a> VaryingSlot<'a> {
    /// Returns the slots that an access path leads to. There are several only for a whole array of
    /// vertices.
    pub fn from_path(
        b: &mut Builder,
        types: &'a Types,
        varying: &'a Varying,
        location: VaryingLocation,
        ty: Ty,
        path: &'a [Value],
    ) -> SmallVec<[VaryingSlot<'a>; 1]> {
        let slot = |vertex, ty, rest| VaryingSlot {
            types,
            varying,
            location,
            vertex,
            ty,
            position: LinearOffset::default(),
            rest,
        };
        if !matches!(varying.rate, Rate::Vertex | Rate::Primitive) {
            return smallvec![slot(None, ty, path).descend(b)];
        }
        let (count, ty) = (types.part_count(ty).unwrap_or(0), types.part(ty, 0));
        match path {
            [vertex, rest @ ..] => smallvec![slot(Some((*vertex, count)), ty, rest).descend(b)],
            [] => (0..count)
                .map(|vertex| slot(Some((b.module.const_i32(vertex), count)), ty, path))
                .collect(),
        }
    }

    /// Follows the path through the arrays.
    fn descend(self, b: &mut Builder) -> VaryingSlot<'a> {
        let (types, mut slot) = (self.types, self);
        while let ([index, rest @ ..], TyKind::Array(element, length)) =
            (slot.rest, types.kind(slot.ty))
        {
            slot.position = slot.position.times(length.unwrap_or(1));
            slot.position.add_scaled(b, *index, 1);
            (slot.ty, slot.rest) = (element, rest);
        }
        slot
    }

    fn scalar(&self) -> Scalar {
        self.types.innermost(self.ty).element()
    }

    fn held_type(&self) -> Type {
        register_type(memory_scalar(self.scalar()))
    }

    /// The row and the column of each scalar, in logical order.
    fn cells(&self) -> Vec<(LinearOffset, u8)> {
        let numeric = self.types.innermost(self.ty);
        let ((rows, columns), count) = (
            numeric.shape().grid(),
            self.types.contents(self.ty).leaves as u32,
        );
        let transposed = numeric.is_matrix() && self.varying.majorness == Majorness::Column;
        let (items, height) = (
            count / u32::from(numeric.lanes()),
            u32::from(if transposed { columns } else { rows }),
        );
        let first = self.position.times(items * height);
        let cell = |at: u32| {
            let (item, lane) = (
                at / u32::from(numeric.lanes()),
                (at % u32::from(numeric.lanes())) as u8,
            );
            let (row, column) = if transposed {
                (lane % columns, lane / columns)
            } else {
                (lane / columns, lane % columns)
            };
            (first.plus(item * height + u32::from(row)), column)
        };
        (0..count).map(cell).collect()
    }

    /// Calls an op that takes an element, a row, a column and then `more`.
    fn access(
        &self,
        b: &mut Builder,
        op: Op,
        result: Type,
        (row, column): &(LinearOffset, u8),
        more: &[Value],
    ) -> Value {
        let (element, index, rows) = match self.location {
            VaryingLocation::Element { index, rows, .. } => (index, row.materialize(b), rows),
            VaryingLocation::Targets { first, count } => (
                first + (row.constant as u32).min(count - 1),
                b.module.const_i32(0),
                count,
            ),
            VaryingLocation::Op(_) | VaryingLocation::Zero => {
                unreachable!("a value that an op gives has no element")
            }
        };
        let arguments = [
            &[
                b.module.const_i32(element),
                index,
                b.module.const_i8(*column),
            ],
            more,
        ]
        .concat();
        let call = b.call_op(op, self.held_type(), result, &arguments);
        let past_vertices = self.vertex.is_some_and(|(vertex, count)| {
            b.module
                .as_const_bits(vertex)
                .is_some_and(|at| at >= count.into())
        });
        if past_vertices || row.is_constant() && row.constant >= rows.into() {
            b.defer_error(
                call,
                Code::DxilOperand,
                format!("this index lies outside `{}`", self.varying.semantic),
            );
        } else if !row.is_constant() && matches!(self.location, VaryingLocation::Targets { .. }) {
            b.defer_error(
                call,
                Code::DxilOperand,
                "render targets cannot be indexed at run time",
            );
        }
        call
    }

    /// Reads the slot's scalars, in logical order.
    pub fn load(&self, b: &mut Builder) -> Lanes {
        let scalar = self.scalar();
        let (held, lanes): (Scalar, Lanes) = match self.location {
            VaryingLocation::Op(op @ (Op::ThreadId | Op::GroupId | Op::ThreadIdInGroup)) => {
                let axes: Lanes = (0..self.ty.lanes())
                    .map(|axis| b.module.const_i32(axis.into()))
                    .collect();
                (
                    Scalar::U32,
                    axes.into_iter()
                        .map(|axis| b.call_op_same_type(op, &[axis]))
                        .collect(),
                )
            }
            VaryingLocation::Op(op @ Op::DomainLocation) => {
                let axes: Lanes = (0..self.cells().len())
                    .map(|axis| b.module.const_i8(axis as u8))
                    .collect();
                (
                    Scalar::F32,
                    axes.into_iter()
                        .map(|axis| b.call_op(op, F32, F32, &[axis]))
                        .collect(),
                )
            }
            VaryingLocation::Zero => (
                Scalar::U32,
                smallvec![b.module.const_i32(0); self.cells().len()],
            ),
            VaryingLocation::Op(op) => (
                Scalar::I32.integer(scalar.is_signed()),
                smallvec![b.call_op(op, I32, I32, &[]); self.cells().len()],
            ),
            _ => {
                let vertex = self
                    .vertex
                    .map_or_else(|| b.module.undef(I32), |(vertex, _)| vertex);
                let (op, more) = match self.location {
                    VaryingLocation::Element {
                        signature_kind: SignatureKind::PatchConstOrPrim,
                        ..
                    } => (Op::LoadPatchConstant, None),
                    VaryingLocation::Element {
                        signature_kind: SignatureKind::Output,
                        ..
                    } => (Op::LoadOutputControlPoint, Some(vertex)),
                    _ => (Op::LoadInput, Some(vertex)),
                };
                let load = |cell| self.access(b, op, self.held_type(), cell, more.as_slice());
                (
                    memory_scalar(scalar),
                    self.cells().iter().map(load).collect(),
                )
            }
        };
        let lanes = lanes
            .into_iter()
            .map(|lane| scalars::convert(b, lane, held, scalar))
            .collect();
        scalars::extract_path(b, self.types, self.ty, lanes, self.rest)
    }

    /// Reads the input at another point than its own. `operand` says which.
    pub fn interpolate(&self, b: &mut Builder, point: Interpolant, operand: &[Value]) -> Lanes {
        let (scalar, mut more) = (
            self.scalar(),
            operand
                .iter()
                .map(|&lane| b.undef_to_zero(lane))
                .collect::<Lanes>(),
        );
        let flat = self
            .varying
            .interpolation
            .map_or(!scalar.is_float(), |written| written == Interpolation::Flat);
        let vertex = more
            .first()
            .and_then(|&vertex| b.module.as_const_bits(vertex));
        if point == Interpolant::Vertex && vertex.is_none() {
            return self.at_variable_vertex(b, more[0]);
        }
        let vertex = vertex.filter(|&vertex| vertex < 3);
        let (op, problem) = match point {
            Interpolant::Vertex if !flat => (
                Op::AttributeAtVertex,
                Some("must be `nointerpolation` to be read at a vertex"),
            ),
            Interpolant::Vertex => (
                Op::AttributeAtVertex,
                vertex
                    .is_none()
                    .then_some("can be read only at vertex 0, 1 or 2"),
            ),
            _ if flat || self.varying.system == Some(SystemValue::Position) => {
                (Op::EvalCentroid, Some("cannot be evaluated"))
            }
            Interpolant::Centroid => (Op::EvalCentroid, None),
            Interpolant::Sample => (Op::EvalSampleIndex, None),
            Interpolant::Snapped => (Op::EvalSnapped, None),
        };
        if op == Op::AttributeAtVertex {
            more[0] = b.module.const_i8(vertex.unwrap_or(0) as u8);
        }
        let problem = problem.or(matches!(
            self.location,
            VaryingLocation::Op(_) | VaryingLocation::Zero
        )
        .then_some("is not interpolated"));
        let read = |cell| {
            let value = match problem {
                Some(problem) => b.error_placeholder(
                    self.held_type(),
                    Code::DxilOperand,
                    format!("`{}` {problem}", self.varying.semantic),
                ),
                None => self.access(b, op, self.held_type(), cell, &more),
            };
            scalars::convert(b, value, memory_scalar(scalar), scalar)
        };
        let lanes = self.cells().iter().map(read).collect();
        scalars::extract_path(b, self.types, self.ty, lanes, self.rest)
    }

    /// The op takes only a constant vertex, so this reads all three and picks one.
    fn at_variable_vertex(&self, b: &mut Builder, vertex: Value) -> Lanes {
        let first = b.module.const_i32(0);
        let mut picked = self.interpolate(b, Interpolant::Vertex, &[first]);
        for candidate in [1, 2] {
            let index = b.module.const_i32(candidate);
            let lanes = self.interpolate(b, Interpolant::Vertex, &[index]);
            let is_picked = b.compare_imm(Predicate::Eq, vertex, candidate.into());
            for (so_far, lane) in picked.iter_mut().zip(lanes) {
                *so_far = b.select(is_picked, lane, *so_far);
            }
        }
        picked
    }

    /// Writes the slot's scalars, skipping those that are undefined.
    pub fn store(&self, b: &mut Builder, values: &[Value]) {
        self.store_part(b, self.ty, &self.cells(), self.rest, values);
    }

    /// An op's column is a constant, so a part that is picked at run time takes a branch for each that it may be.
    fn store_part(
        &self,
        b: &mut Builder,
        ty: Ty,
        cells: &[(LinearOffset, u8)],
        path: &[Value],
        values: &[Value],
    ) {
        let [index, rest @ ..] = path else {
            return self.store_cells(b, cells, values);
        };
        let width = cells.len() / self.types.part_count(ty).unwrap_or(1) as usize;
        for (position, cells) in (0..).zip(cells.chunks(width)) {
            let is_picked = b.compare_imm(Predicate::Eq, *index, position);
            control::when(b, is_picked, |b| {
                self.store_part(b, self.types.part(ty, 0), cells, rest, values)
            });
        }
    }

    /// What was never assigned is not written. The signature then refuses a system value that needs it.
    fn store_cells(&self, b: &mut Builder, cells: &[(LinearOffset, u8)], values: &[Value]) {
        let scalar = self.scalar();
        let vertex = self
            .vertex
            .map(|(vertex, _)| vertex)
            .filter(|_| b.stage == Some(Stage::Mesh));
        let op = match (
            matches!(
                self.location,
                VaryingLocation::Element {
                    signature_kind: SignatureKind::PatchConstOrPrim,
                    ..
                }
            ),
            vertex,
        ) {
            (false, None) => Op::StoreOutput,
            (true, None) => Op::StorePatchConstant,
            (false, Some(_)) => Op::StoreVertexOutput,
            (true, Some(_)) => Op::StorePrimitiveOutput,
        };
        for (cell, &value) in cells.iter().zip(values) {
            if b.module.is_undef(value) {
                continue;
            }
            let value = scalars::convert(b, value, scalar, memory_scalar(scalar));
            let more: Lanes = [value].into_iter().chain(vertex).collect();
            self.access(b, op, VOID, cell, &more);
        }
    }
}

/// Stores the vertex indices of the primitive that `path` picks, or of every primitive. `ty` is the
/// type of the whole array.
pub fn store_indices(b: &mut Builder, types: &Types, ty: Ty, path: &[Value], values: &[Value]) {
    let corners = if path.len() > 1 {
        1
    } else {
        types.part(ty, 0).lanes().into()
    };
    for (position, corners) in (0..).zip(values.chunks(corners)) {
        let mut arguments = vec![
            path.first()
                .copied()
                .unwrap_or_else(|| b.module.const_i32(position)),
        ];
        arguments.extend(corners.iter().map(|&corner| b.undef_to_zero(corner)));
        arguments.resize(4, b.module.const_i32(0));
        let call = b.call_op(Op::EmitIndices, VOID, VOID, &arguments);
        if path.len() > 1 {
            b.defer_error(
                call,
                Code::DxilOperand,
                "the indices of a primitive must be written all at once",
            );
        }
    }
}
