//! Lowers an expression such as `buffer[i].items[j].xy` to an [`AccessPath`].
//!
//! A path is the expression with its indices evaluated and nothing loaded yet. It can be read,
//! written, or both, so `a[next()] += 1` calls `next` once. [`super::load_store`] does the reading
//! and the writing.
//!
//! ```text
//! buffer[i].items[j].xy     root: the buffer    indices: i, the field's number, j    lanes: 0, 1
//! ```
//!
//! Any expression has a path. If it names no memory, as in `make().items[0]`, the root is a value,
//! and each part is extracted from that value at once, without a temporary variable.

use smallvec::{SmallVec, smallvec};

use super::bit_fields::BitRange;
use super::byte_addresses::ByteAddress;
use super::function_lowerer::FunctionLowerer;
use crate::ir::{Args, Binary, Builder, Op, Value};
use crate::sema::tree::{Expr, ExprKind};
use crate::types::{Object, Scalar, Shape, Ty, TyKind};

/// What an expression names: a root, indices into it, and then perhaps some lanes or some bits.
#[derive(Clone)]
pub struct AccessPath {
    pub root: PathRoot,
    /// One index for each level below a root that is in memory or in a texel.
    pub indices: Args,
    /// The type that the root and the indices lead to.
    pub ty: Ty,
    pub selection: Selection,
    /// The variable, or a field on the way, is declared `precise`.
    pub is_precise: bool,
}

#[derive(Clone, Copy)]
pub enum PathRoot {
    /// A reference to a variable, or a constant or structured buffer.
    Memory(Value),
    /// One texel of an image, which can only be read and written whole.
    Texel(Texel),
    /// What a `vk::BufferPointer` points at. An index moves the address, and is not kept.
    Address(ByteAddress),
    /// A value that is not in memory. An index extracts a part of it, and is not kept.
    Value(Value),
}

/// The operands of `image[coordinate]`.
#[derive(Clone, Copy)]
pub struct Texel {
    pub image: Value,
    pub coordinate: Value,
    /// The first index in `image.mips[level][coordinate]` or `image.sample[sample][coordinate]`.
    pub level_or_sample: Option<Value>,
    /// The type that the shader sees the texel as.
    pub element: Ty,
}

/// Which part a path names, of the object that its indices lead to.
#[derive(Clone)]
pub enum Selection {
    Whole,
    /// Several scalars of a vector or a matrix, counted row by row.
    Lanes(SmallVec<[u16; 4]>),
    /// A bit-field of type `ty` in an integer.
    Bits {
        range: BitRange,
        ty: Ty,
    },
}

impl AccessPath {
    pub fn new(root: PathRoot, ty: Ty) -> AccessPath {
        AccessPath {
            root,
            indices: Args::new(),
            ty,
            selection: Selection::Whole,
            is_precise: false,
        }
    }

    pub fn is_whole(&self) -> bool {
        matches!(self.selection, Selection::Whole)
    }

    /// The path as the operands of an IR load or store, if it names a whole object in memory.
    pub fn as_ir_place(&self) -> Option<Args> {
        match self.root {
            PathRoot::Memory(root) if self.is_whole() => Some(self.operands_from(root)),
            _ => None,
        }
    }

    /// `root`, and then the indices.
    pub fn operands_from(&self, root: Value) -> Args {
        let mut operands: Args = smallvec![root];
        operands.extend_from_slice(&self.indices);
        operands
    }

    /// The path to a field, an element, a matrix's row or a vector's lane.
    pub fn part(mut self, b: &mut Builder, index: Value) -> AccessPath {
        let whole_type = self.ty;
        self.ty = b.cx.part_type(whole_type, index);
        match &mut self.root {
            PathRoot::Memory(_) | PathRoot::Texel(_) => self.indices.push(index),
            PathRoot::Address(address) => *address = address.indexed(b, whole_type, index),
            PathRoot::Value(value) => *value = b.emit(Op::Extract, &[*value, index], self.ty),
        }
        self
    }

    /// The path to one scalar of a number, a vector or a matrix, by its position row by row. The
    /// position is within the whole object, whatever was selected.
    fn scalar_at(mut self, b: &mut Builder, position: Value) -> AccessPath {
        self.selection = Selection::Whole;
        match self.ty.shape() {
            Shape::Scalar => self,
            // The row of a matrix with one column is a scalar.
            Shape::Vector(_) | Shape::Matrix(_, 1) => self.part(b, position),
            Shape::Matrix(_, columns) => {
                let columns = b.uint(columns.into());
                let row = b.binary(Binary::Div, position, columns);
                let column = b.binary(Binary::Rem, position, columns);
                self.part(b, row).part(b, column)
            }
        }
    }

    /// Like [`Self::scalar_at`], for a constant position.
    pub fn lane(&self, b: &mut Builder, lane: u16) -> AccessPath {
        let position = b.uint(lane.into());
        self.clone().scalar_at(b, position)
    }

    /// Applies a swizzle, which picks among the lanes that an earlier swizzle has selected.
    fn swizzled(mut self, b: &mut Builder, lanes: &[u16]) -> AccessPath {
        let lanes: SmallVec<[u16; 4]> = match &self.selection {
            Selection::Whole => lanes.into(),
            Selection::Lanes(earlier) => lanes
                .iter()
                .map(|&lane| earlier[usize::from(lane)])
                .collect(),
            Selection::Bits { .. } if lanes.len() == 1 => return self,
            Selection::Bits { .. } => {
                unreachable!("a bit-field is read before it is copied to several lanes")
            }
        };
        if let [only] = lanes[..] {
            return self.lane(b, only);
        }
        let is_identity = self.ty.is_vector() && lanes.iter().copied().eq(0..self.ty.lanes());
        self.selection = if is_identity {
            Selection::Whole
        } else {
            Selection::Lanes(lanes)
        };
        self
    }

    /// Applies `[index]` from the source.
    fn subscripted(self, b: &mut Builder, index: Value) -> AccessPath {
        // In `v.zx[i]`, the lane of `v` is `uint2(2, 0)[i]`.
        if let Selection::Lanes(lanes) = &self.selection {
            let positions: Args = lanes.iter().map(|&lane| b.uint(lane.into())).collect();
            let positions = b.vector(&positions);
            let position = b.emit(Op::Extract, &[positions, index], Ty::UINT);
            return self.scalar_at(b, position);
        }
        // A vector of one lane is a scalar in the IR.
        if self.ty.is_scalar() {
            return self;
        }
        self.part(b, index)
    }
}

impl<'a> FunctionLowerer<'_, '_, 'a> {
    /// Evaluates the operands of `expr`, and returns the path to what it names.
    pub fn access_path(&mut self, expr: &Expr<'a>) -> AccessPath {
        let program = self.module.program;
        match expr.kind {
            ExprKind::Local(id) => {
                let ty = self.ir_type(expr.ty);
                // A local has no value yet in its own initializer.
                let value = self.module.locals[id].unwrap_or_else(|| self.undefined(ty));
                self.variable_path(value, program.locals[id].precise)
            }
            ExprKind::Global(id) => {
                let value = self.module.global(self.b.cx, id);
                self.variable_path(value, program.globals[id].precise)
            }
            ExprKind::This => {
                let this = self.this.expect("`this` is in a method");
                let is_precise = false;
                self.variable_path(this, is_precise)
            }
            ExprKind::Contents(container) => self.contents_path(container, expr.ty),
            ExprKind::Field(whole, field) => {
                let mut path = self.access_path(whole);
                path.is_precise |= self.is_precise_field(whole.ty, field);
                let index = self.b.uint(field);
                path.part(self.at(expr.span), index)
            }
            ExprKind::BitField {
                unit,
                offset,
                width,
            } => {
                let ty = self.ir_type(expr.ty);
                let range = BitRange { offset, width };
                let mut path = self.access_path(unit);
                path.selection = Selection::Bits { range, ty };
                path
            }
            // An element of a structured buffer, or one of a node's records. The buffer is a value,
            // and is the root itself.
            ExprKind::Index(buffer, index) if self.is_buffer(buffer.ty) => {
                let buffer = self.value(buffer);
                let index = self.value(index);
                let mut path = AccessPath::new(PathRoot::Memory(buffer), self.ir_type(expr.ty));
                path.indices.push(index);
                path
            }
            ExprKind::Index(whole, index) => {
                let path = self.access_path(whole);
                let index = self.value(index);
                path.subscripted(self.at(expr.span), index)
            }
            ExprKind::Swizzle(whole, lanes) => {
                // `x.xxx` repeats a scalar, which may be a bit-field, so the scalar is read first.
                let path = if lanes.len() > 1 && whole.ty.is_scalar() {
                    self.value_path(whole)
                } else {
                    self.access_path(whole)
                };
                path.swizzled(self.at(expr.span), lanes)
            }
            ExprKind::Texel { image, at, plane } => self.texel_path(image, plane, at, expr.ty),
            ExprKind::Assign(..) | ExprKind::Update { .. } if expr.assignable => {
                // As in C++, `(a = b)` names `a`.
                let (_value, target) = self.assignment(expr);
                target
            }
            ExprKind::Sequence(first, second) if expr.assignable => {
                self.value(first);
                self.access_path(second)
            }
            _ => self.value_path(expr),
        }
    }

    /// Whether a subscript of a `ty` names memory that lies outside the value: an element of a
    /// structured buffer, or one of a node's records.
    fn is_buffer(&self, ty: Ty) -> bool {
        matches!(
            self.b.cx.types.kind(ty),
            TyKind::Resource(_) | TyKind::Object(Object::Node(..))
        )
    }

    /// The path to a local or a global, which `binding` is a reference to or the value of.
    fn variable_path(&self, binding: Value, is_precise: bool) -> AccessPath {
        let ty = self.b.ty(binding);
        let mut path = match ty.referent() {
            Some(referent) => AccessPath::new(PathRoot::Memory(binding), referent),
            None => AccessPath::new(PathRoot::Value(binding), ty),
        };
        path.is_precise = is_precise;
        path
    }

    fn value_path(&mut self, expr: &Expr<'a>) -> AccessPath {
        let value = self.value(expr);
        AccessPath::new(PathRoot::Value(value), self.b.ty(value))
    }

    /// The path to the struct in a constant buffer, or to what a `vk::BufferPointer` points at.
    fn contents_path(&mut self, container: &Expr<'a>, ty: Ty) -> AccessPath {
        let value = self.value(container);
        let Some(Object::Pointer(_, alignment)) = self.b.cx.types.as_object(container.ty) else {
            return AccessPath::new(PathRoot::Memory(value), ty);
        };
        let ty = self.ir_type(ty);
        let address =
            ByteAddress::of_pointee(&mut self.b, value, ty, alignment, self.module.options);
        AccessPath::new(PathRoot::Address(address), ty)
    }

    fn texel_path(
        &mut self,
        image: &Expr<'a>,
        level_or_sample: Option<&Expr<'a>>,
        coordinate: &Expr<'a>,
        ty: Ty,
    ) -> AccessPath {
        let image = self.value(image);
        let level_or_sample = level_or_sample.map(|index| self.value(index));
        let coordinate = self.value(coordinate);
        let texel = Texel {
            image,
            coordinate: self.b.convert(coordinate, Scalar::I32),
            level_or_sample,
            element: self.ir_type(ty),
        };
        AccessPath::new(PathRoot::Texel(texel), texel.element)
    }
}
