//! Maps each value of the IR to the DXIL scalars that stand for it.
//!
//! All the scalars of a function are in one list, and a value is a range of that list. A part of a
//! composite is a subrange, so extracting it copies nothing:
//!
//! ```text
//! struct { float2 a; int b; } s;      s    is 0..3 of [%a.x, %a.y, %b]
//!                                     s.a  is 0..2
//!                                     s.b  is 2..3
//! ```
//!
//! If the shader model has native vectors, each vector takes one place in the list, and so does
//! each row of a matrix. Then `s` is `[%a, %b]`.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::intrinsics::nodes;
use super::scalars;
use crate::base::{Id, IdMap};
use crate::dxil::abi::register_type;
use crate::dxil::builder::Builder;
use crate::dxil::llvm::Value;
use crate::ir::{self, Constant, Context, Local, LocalId, ValueKind};
use crate::types::{StructId, Ty, TyKind};

/// Maps each IR value of the current function to its scalars.
pub struct ValueMap<'a> {
    cx: &'a Context,
    /// The list that the ranges below refer to.
    scalars: Vec<Value>,
    locals: IdMap<Local, Range<usize>>,
    /// The range of each constant that the current function has used.
    constants: IdMap<Constant, Option<Range<usize>>>,
    /// The keys of `constants` that have a range.
    used_constants: Vec<Id<Constant>>,
    /// A cache of how many scalars come before each field of a struct.
    field_starts: FxHashMap<StructId, Vec<usize>>,
    /// Whether a vector takes one place in `scalars`, and not one for each component.
    has_native_vectors: bool,
}

impl<'a> ValueMap<'a> {
    pub fn new(cx: &'a Context, has_native_vectors: bool) -> ValueMap<'a> {
        ValueMap {
            cx,
            scalars: Vec::with_capacity(1024),
            locals: IdMap::default(),
            constants: IdMap::default(),
            used_constants: Vec::new(),
            field_starts: FxHashMap::default(),
            has_native_vectors,
        }
    }

    /// Forgets the values of the last function, in a time that does not depend on how many
    /// constants the whole module has.
    pub fn clear(&mut self) {
        self.scalars.clear();
        self.locals = IdMap::default();
        for id in self.used_constants.drain(..) {
            self.constants[id] = None;
        }
    }

    /// Returns how many scalars the map holds.
    pub fn scalar_count(&self) -> usize {
        self.scalars.len()
    }

    /// Returns how many places in the list a value of type `ty` takes.
    pub fn width(&mut self, ty: Ty) -> usize {
        let types = &self.cx.types;
        if self.has_native_vectors {
            match types.kind(ty) {
                TyKind::Numeric(_, shape) => return shape.grid().0.into(),
                TyKind::Array(element, Some(length)) => {
                    return self.width(element).saturating_mul(length as usize);
                }
                TyKind::Struct(id) => return self.field_starts(id)[types[id].fields.len()],
                _ => {}
            }
        }
        types.contents(ty).leaves as usize
    }

    /// Records the value of a local of type `ty`, which is at the start of `values`. Each vector in
    /// it may come whole or as scalars. Returns the rest of `values`.
    pub fn define<'v>(
        &mut self,
        b: &mut Builder,
        local: LocalId,
        ty: Ty,
        values: &'v [Value],
    ) -> &'v [Value] {
        let start = self.scalars.len();
        let rest = self.push_value(b, ty, values);
        self.locals[local] = start..self.scalars.len();
        rest
    }

    /// Appends the `ty` at the start of `values` to the list, and returns the rest of `values`.
    fn push_value<'v>(&mut self, b: &mut Builder, ty: Ty, mut values: &'v [Value]) -> &'v [Value] {
        let types = &self.cx.types;
        let contents = types.contents(ty);
        let may_hold_vectors = self.has_native_vectors && contents.has_numbers;
        if may_hold_vectors
            && !ty.is_vector()
            && let Some(part_count) = types.part_count(ty)
        {
            for position in 0..part_count {
                values = self.push_value(b, types.part(ty, position), values);
            }
            return values;
        }

        let (own, rest) = b.split_components(values, contents.leaves as usize);
        if may_hold_vectors && ty.is_vector() {
            self.scalars.push(b.join(own));
        } else {
            self.scalars.extend(own);
        }
        rest
    }

    /// Defines `local` as the part of `composite` at `position`.
    pub fn define_part(
        &mut self,
        b: &mut Builder,
        local: LocalId,
        composite: ir::Value,
        composite_type: Ty,
        position: u32,
    ) {
        let start = self.range(b, composite).start;
        let part = self.part_range(composite_type, position);
        self.locals[local] = start + part.start..start + part.end;
    }

    /// Returns where a part lies among the scalars of a composite. A position out of range is taken
    /// to be the last.
    pub fn part_range(&mut self, composite_type: Ty, position: u32) -> Range<usize> {
        let types = &self.cx.types;
        let part_count = types.part_count(composite_type).unwrap_or(1);
        let position = position.min(part_count.saturating_sub(1));

        let width = self.width(types.part(composite_type, position));
        let start = match types.as_struct(composite_type) {
            Some(id) => self.field_starts(id)[position as usize],
            None => width * position as usize,
        };
        start..start + width
    }

    /// Returns how many places come before each field of a struct, and lastly how many it takes.
    fn field_starts(&mut self, id: StructId) -> &[usize] {
        if !self.field_starts.contains_key(&id) {
            let mut starts = vec![0];
            let mut end = 0;
            for field in &self.cx.types[id].fields {
                end += self.width(field.ty);
                starts.push(end);
            }
            self.field_starts.insert(id, starts);
        }
        &self.field_starts[&id]
    }

    /// Returns the scalars of a `ty` that is zero or undefined throughout, as `filler` says. The
    /// map does not keep them.
    pub fn filled(&mut self, b: &mut Builder, ty: Ty, filler: &Constant) -> Vec<Value> {
        let start = self.scalars.len();
        self.push_constant(b, ty, filler);
        self.scalars.split_off(start)
    }

    /// Returns the scalars of a value. A global has none, because it stands for memory.
    pub fn get(&mut self, b: &mut Builder, value: ir::Value) -> &[Value] {
        let range = self.range(b, value);
        &self.scalars[range]
    }

    fn range(&mut self, b: &mut Builder, value: ir::Value) -> Range<usize> {
        match value.kind() {
            ValueKind::Local(local) => self.locals[local].clone(),
            ValueKind::Global(_) => 0..0,
            ValueKind::Constant(id) => self.constant_range(b, id),
        }
    }

    /// Returns the range of a constant, which is translated when it is first asked for.
    fn constant_range(&mut self, b: &mut Builder, id: Id<Constant>) -> Range<usize> {
        if let Some(range) = &self.constants[id] {
            return range.clone();
        }

        let start = self.scalars.len();
        self.push_constant(b, self.cx.constants.ty(id), &self.cx.constants[id]);
        let range = start..self.scalars.len();
        self.constants[id] = Some(range.clone());
        self.used_constants.push(id);
        range
    }

    /// Appends the scalars of a constant of type `ty` to the list.
    fn push_constant(&mut self, b: &mut Builder, ty: Ty, constant: &Constant) {
        let cx = self.cx;
        let start = self.scalars.len();
        if let Constant::Composite(parts) = constant {
            for part in parts.iter().filter_map(|part| part.as_constant()) {
                self.push_constant(b, cx.constants.ty(part), &cx.constants[part]);
            }
        } else if let TyKind::Numeric(scalar, shape) = cx.types.kind(ty) {
            let lane = match *constant {
                Constant::Scalar(bits) => scalars::constant(b, scalar, bits),
                Constant::Zero => scalars::constant(b, scalar, 0),
                _ => b.module.undef(register_type(scalar)),
            };
            self.scalars
                .extend(std::iter::repeat_n(lane, shape.count().into()));
        } else if let Some((object, _)) = cx.types.as_node_object(ty) {
            let handle_type = nodes::handle_type(b, object);
            self.scalars.push(b.module.undef(handle_type));
        } else {
            // Each part of a zero or undefined aggregate is zero or undefined too.
            for position in 0..cx.types.part_count(ty).unwrap_or(0) {
                self.push_constant(b, cx.types.part(ty, position), constant);
            }
        }

        if self.has_native_vectors && ty.is_numeric() {
            let components = self.scalars.split_off(start);
            self.push_value(b, ty, &components);
        }
    }
}
