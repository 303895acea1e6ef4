//! Translates loads and stores of varyings, which are the inputs and the outputs of a stage.
//!
//! Most varyings are elements of a signature. An element is a rectangle of *cells*, with a row for
//! each vector and a column for each component, and one op reads or writes one cell. Some system
//! values are in no signature, and have an op of their own:
//!
//! ```text
//! float2 uv[4] : UV;              uv[i].y     dx.op.loadInput(element, row %i, column 1, undef)
//! float4 c : SV_Target;           c.z = f     dx.op.storeOutput(element, row 0, column 2, %f)
//! uint3 id : SV_DispatchThreadID; id.x        dx.op.threadId(0)
//! ```
//!
//! In a stage that sees several vertices or primitives, the first index of a varying picks one of
//! those, and becomes the op's last argument.

use smallvec::{SmallVec, smallvec};

use super::offset::LinearOffset;
use crate::base::Code;
use crate::dxil::abi::{memory_scalar, register_type};
use crate::dxil::builder::{Builder, Lanes};
use crate::dxil::interface::signature::{SignatureKind, VaryingLocation};
use crate::dxil::llvm::types::{F32, I32, Type, VOID};
use crate::dxil::llvm::{Predicate, Value};
use crate::dxil::ops::Op;
use crate::dxil::translate::{composites, pending_block, scalars};
use crate::ir::{Rate, Varying};
use crate::target::{Majorness, Stage};
use crate::types::{Scalar, Ty, TyKind, Types};

/// The part of a varying that an access path leads to, once the path has been followed through the
/// arrays. It is a scalar, a vector, a matrix or an array of those.
pub struct VaryingSlot<'a> {
    types: &'a Types,
    pub(super) varying: &'a Varying,
    pub(super) location: VaryingLocation,
    /// The vertex or the primitive that the slot belongs to, where there are several.
    vertex: Option<VertexIndex>,
    ty: Ty,
    /// How many values of type `ty` come before the slot in the varying.
    position: LinearOffset,
    /// The rest of the access path, which picks from a vector or a matrix.
    rest_of_path: &'a [Value],
}

/// An index into the vertices or the primitives that a stage sees.
#[derive(Clone, Copy)]
struct VertexIndex {
    index: Value,
    /// How many vertices or primitives there are.
    count: u32,
}

/// The position of one scalar in a signature element. Only the row can be chosen at run time.
pub(super) struct SignatureCell {
    row: LinearOffset,
    column: u8,
}

impl<'a> VaryingSlot<'a> {
    /// Returns the slots that an access path leads to in a varying of type `ty`. There are several
    /// only for a whole array of vertices or primitives.
    pub fn from_path(
        b: &mut Builder,
        types: &'a Types,
        varying: &'a Varying,
        location: VaryingLocation,
        ty: Ty,
        path: &'a [Value],
    ) -> SmallVec<[VaryingSlot<'a>; 1]> {
        let new_slot = |vertex, ty, rest_of_path| VaryingSlot {
            types,
            varying,
            location,
            vertex,
            ty,
            position: LinearOffset::default(),
            rest_of_path,
        };
        // A varying's rate says what it has one value for. With these two, it is an array.
        let is_array_of_vertices = matches!(varying.rate, Rate::Vertex | Rate::Primitive);
        if !is_array_of_vertices {
            return smallvec![new_slot(None, ty, path).follow_array_indices(b)];
        }

        let count = types.part_count(ty).unwrap_or(0);
        let type_per_vertex = types.part(ty, 0);
        if let Some((&index, rest_of_path)) = path.split_first() {
            let slot = new_slot(
                Some(VertexIndex { index, count }),
                type_per_vertex,
                rest_of_path,
            );
            return smallvec![slot.follow_array_indices(b)];
        }

        let mut slots = SmallVec::new();
        for vertex in 0..count {
            let index = b.module.const_i32(vertex);
            slots.push(new_slot(
                Some(VertexIndex { index, count }),
                type_per_vertex,
                path,
            ));
        }
        slots
    }

    /// Moves the slot along its path for as long as the path indexes arrays.
    fn follow_array_indices(mut self, b: &mut Builder) -> VaryingSlot<'a> {
        while let Some((&index, rest_of_path)) = self.rest_of_path.split_first()
            && let TyKind::Array(element, length) = self.types.kind(self.ty)
        {
            self.position = self.position.times(length.unwrap_or(1));
            self.position.add_scaled(b, index, 1);
            self.ty = element;
            self.rest_of_path = rest_of_path;
        }
        self
    }

    /// Returns the HLSL type of the slot's scalars.
    pub(super) fn scalar(&self) -> Scalar {
        self.types.innermost(self.ty).element()
    }

    /// Returns the LLVM type that the slot's scalars have in a signature, where a `bool` is `i32`.
    pub(super) fn cell_type(&self) -> Type {
        register_type(memory_scalar(self.scalar()))
    }

    fn scalar_count(&self) -> usize {
        self.types.contents(self.ty).leaves as usize
    }

    /// Returns the signature that holds the varying, if the varying is one element of a signature.
    fn signature_kind(&self) -> Option<SignatureKind> {
        match self.location {
            VaryingLocation::Element { signature_kind, .. } => Some(signature_kind),
            _ => None,
        }
    }

    /// Returns the cell of each of the slot's scalars, in logical order: a matrix goes row by row,
    /// whatever its majorness.
    pub(super) fn cells(&self) -> Vec<SignatureCell> {
        // An item is one scalar, vector or matrix of the slot. A column-major matrix has a row of
        // the signature for each of its columns.
        let item_type = self.types.innermost(self.ty);
        let item_count = self.scalar_count() as u32 / u32::from(item_type.lanes());
        let (rows, columns) = item_type.shape().grid();
        let is_transposed = item_type.is_matrix() && self.varying.majorness == Majorness::Column;
        let rows_per_item = u32::from(if is_transposed { columns } else { rows });
        let first_row = self.position.times(item_count * rows_per_item);

        let mut cells = Vec::with_capacity(self.scalar_count());
        for item in 0..item_count {
            for lane in 0..item_type.lanes() {
                let mut row = lane / columns;
                let mut column = lane % columns;
                if is_transposed {
                    std::mem::swap(&mut row, &mut column);
                }
                cells.push(SignatureCell {
                    row: first_row.plus(item * rows_per_item + u32::from(row)),
                    column: column as u8,
                });
            }
        }
        cells
    }

    /// Calls an op whose arguments are a signature element, the row and the column of a cell, and
    /// then `last_arguments`.
    pub(super) fn call_on_cell(
        &self,
        b: &mut Builder,
        op: Op,
        result: Type,
        cell: &SignatureCell,
        last_arguments: &[Value],
    ) -> Value {
        let (element, row) = match self.location {
            VaryingLocation::Element { index, .. } => (index, cell.row.materialize(b)),
            // Each render target is an element of its own, with one row.
            VaryingLocation::Targets { first, count } => {
                // A row that is out of range or not constant gets an error in `check_indices`.
                let target = (cell.row.constant as u32).min(count - 1);
                (first + target, b.module.const_i32(0))
            }
            VaryingLocation::Op(_) | VaryingLocation::Zero => {
                unreachable!("a value that an op gives has no element")
            }
        };
        let element = b.module.const_i32(element);
        let column = b.module.const_i8(cell.column);

        let arguments = [&[element, row, column], last_arguments].concat();
        let call = b.call_op(op, self.cell_type(), result, &arguments);
        self.check_indices(b, cell, call);
        call
    }

    /// Defers an error on the call that accesses `cell`, if its vertex or its row is invalid.
    fn check_indices(&self, b: &mut Builder, cell: &SignatureCell, call: Value) {
        let is_past_last_vertex = self.vertex.is_some_and(|vertex| {
            let constant = b.module.as_const_bits(vertex.index);
            constant.is_some_and(|constant| constant >= vertex.count.into())
        });
        let is_past_last_row = match self.location {
            VaryingLocation::Element { rows, .. } => cell.row.is_known_out_of_range(rows),
            VaryingLocation::Targets { count, .. } => cell.row.is_known_out_of_range(count),
            VaryingLocation::Op(_) | VaryingLocation::Zero => false,
        };
        let is_render_target = matches!(self.location, VaryingLocation::Targets { .. });

        if is_past_last_vertex || is_past_last_row {
            let message = format!("this index lies outside `{}`", self.varying.semantic);
            b.defer_error(call, Code::DxilOperand, message);
        } else if is_render_target && !cell.row.is_constant() {
            let message = "render targets cannot be indexed at run time";
            b.defer_error(call, Code::DxilOperand, message);
        }
    }

    /// Reads the scalars that the access path leads to, in logical order.
    pub fn load(&self, b: &mut Builder) -> Lanes {
        let scalar = self.scalar();
        let (loaded_scalar, mut lanes) = match self.location {
            VaryingLocation::Op(op) => self.load_system_value(b, op),
            VaryingLocation::Zero => (
                Scalar::U32,
                smallvec![b.module.const_i32(0); self.scalar_count()],
            ),
            VaryingLocation::Element { .. } | VaryingLocation::Targets { .. } => {
                (memory_scalar(scalar), self.load_cells(b))
            }
        };
        for lane in &mut lanes {
            *lane = scalars::convert(b, *lane, loaded_scalar, scalar);
        }
        self.apply_rest_of_path(b, lanes)
    }

    /// Picks from all the slot's scalars by the rest of the access path.
    pub(super) fn apply_rest_of_path(&self, b: &mut Builder, lanes: Lanes) -> Lanes {
        composites::extract_path(b, self.types, self.ty, lanes, self.rest_of_path)
    }

    /// Reads a system value that has an op of its own. Returns the type that the op gives, which
    /// need not be the declared type, and the scalars.
    fn load_system_value(&self, b: &mut Builder, op: Op) -> (Scalar, Lanes) {
        match op {
            Op::ThreadId | Op::GroupId | Op::ThreadIdInGroup => {
                let axis_count = u32::from(self.ty.lanes());
                let axes: Lanes = (0..axis_count)
                    .map(|axis| b.module.const_i32(axis))
                    .collect();
                let ids = axes.iter().map(|&axis| b.call_op(op, I32, I32, &[axis]));
                (Scalar::U32, ids.collect())
            }
            Op::DomainLocation => {
                let axis_count = self.scalar_count();
                let axes: Lanes = (0..axis_count)
                    .map(|axis| b.module.const_i8(axis as u8))
                    .collect();
                let coordinates = axes.iter().map(|&axis| b.call_op(op, F32, F32, &[axis]));
                (Scalar::F32, coordinates.collect())
            }
            // The other system values are one 32-bit integer, with the declared signedness.
            _ => {
                let value = b.call_op(op, I32, I32, &[]);
                let integer = Scalar::I32.integer(self.scalar().is_signed());
                (integer, smallvec![value; self.scalar_count()])
            }
        }
    }

    /// Reads each of the slot's cells from its signature.
    fn load_cells(&self, b: &mut Builder) -> Lanes {
        let vertex = match self.vertex {
            Some(vertex) => vertex.index,
            None => b.module.undef(I32),
        };
        let (op, last_arguments): (Op, &[Value]) = match self.signature_kind() {
            Some(SignatureKind::PatchConstOrPrim) => (Op::LoadPatchConstant, &[]),
            Some(SignatureKind::Output) => (Op::LoadOutputControlPoint, &[vertex]),
            _ => (Op::LoadInput, &[vertex]),
        };

        let mut lanes = Lanes::new();
        for cell in &self.cells() {
            lanes.push(self.call_on_cell(b, op, self.cell_type(), cell, last_arguments));
        }
        lanes
    }

    /// Writes the scalars that the access path leads to, skipping those that are undefined.
    pub fn store(&self, b: &mut Builder, values: &[Value]) {
        self.store_part(b, self.ty, &self.cells(), self.rest_of_path, values);
    }

    /// Writes the part that `path` picks from a `ty`, whose scalars are in `cells`.
    ///
    /// An op's column must be a constant. So each part that an index may pick gets its own stores,
    /// under a test of the index. For a constant index the tests fold away.
    fn store_part(
        &self,
        b: &mut Builder,
        ty: Ty,
        cells: &[SignatureCell],
        path: &[Value],
        values: &[Value],
    ) {
        let Some((&index, rest_of_path)) = path.split_first() else {
            self.store_cells(b, cells, values);
            return;
        };

        let cells_per_part = cells.len() / self.types.part_count(ty).unwrap_or(1) as usize;
        for (position, part_cells) in (0..).zip(cells.chunks(cells_per_part)) {
            let is_picked = b.compare_imm(Predicate::Eq, index, position);
            pending_block::build_if(b, is_picked, |b| {
                self.store_part(b, self.types.part(ty, 0), part_cells, rest_of_path, values);
            });
        }
    }

    /// Writes one value to each cell.
    fn store_cells(&self, b: &mut Builder, cells: &[SignatureCell], values: &[Value]) {
        // Only a mesh shader names the vertex or the primitive that it writes. A hull shader always
        // writes its own control point.
        let vertex = if b.stage == Some(Stage::Mesh) {
            self.vertex
        } else {
            None
        };
        let op = match (self.signature_kind(), vertex) {
            (Some(SignatureKind::PatchConstOrPrim), Some(_)) => Op::StorePrimitiveOutput,
            (Some(SignatureKind::PatchConstOrPrim), None) => Op::StorePatchConstant,
            (_, Some(_)) => Op::StoreVertexOutput,
            (_, None) => Op::StoreOutput,
        };

        let scalar = self.scalar();
        for (cell, &value) in cells.iter().zip(values) {
            // A value that was never assigned is not written. If the cell belongs to a system value
            // that must be written, the check of the signature reports that later.
            if b.module.is_undef(value) {
                continue;
            }
            let value = scalars::convert(b, value, scalar, memory_scalar(scalar));
            match vertex {
                Some(vertex) => self.call_on_cell(b, op, VOID, cell, &[value, vertex.index]),
                None => self.call_on_cell(b, op, VOID, cell, &[value]),
            };
        }
    }
}

/// Stores a mesh shader's vertex indices for the primitive that `path` picks, or for every
/// primitive if the path is empty. `ty` is the type of the whole array.
///
/// ```text
/// triangles[i] = uint3(a, b, c);      dx.op.emitIndices(%i, %a, %b, %c)
/// lines[i] = uint2(a, b);             dx.op.emitIndices(%i, %a, %b, 0)
/// ```
pub fn store_indices(b: &mut Builder, types: &Types, ty: Ty, path: &[Value], values: &[Value]) {
    /// The op always takes the primitive and three corners.
    const ARGUMENT_COUNT: usize = 4;

    let stores_one_corner = path.len() > 1;
    let corner_count = if stores_one_corner {
        1
    } else {
        types.part(ty, 0).lanes().into()
    };
    for (position, corners) in (0..).zip(values.chunks(corner_count)) {
        let primitive = match path.first() {
            Some(&primitive) => primitive,
            None => b.module.const_i32(position),
        };
        let mut arguments = vec![primitive];
        arguments.extend(b.undefs_to_zero(corners));
        arguments.resize(ARGUMENT_COUNT, b.module.const_i32(0));

        let call = b.call_op(Op::EmitIndices, VOID, VOID, &arguments);
        if stores_one_corner {
            let message = "the indices of a primitive must be written all at once";
            b.defer_error(call, Code::DxilOperand, message);
        }
    }
}
