//! The scalars that stand for each IR value. A composite is a run of them, so taking a part copies nothing.

use std::ops::Range;

use rustc_hash::FxHashMap;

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
    scalars: Vec<Value>,
    locals: IdMap<Local, Range<usize>>,
    constants: IdMap<Constant, Option<Range<usize>>>,
    /// The keys of `constants` that the current function has filled.
    used_constants: Vec<Id<Constant>>,
    /// How many scalars come before each field of a struct.
    field_starts: FxHashMap<StructId, Vec<usize>>,
}

impl<'a> ValueMap<'a> {
    pub fn new(cx: &'a Context) -> ValueMap<'a> {
        let (locals, constants) = (IdMap::default(), IdMap::default());
        ValueMap {
            cx,
            scalars: Vec::with_capacity(1024),
            locals,
            constants,
            used_constants: Vec::new(),
            field_starts: FxHashMap::default(),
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

    /// Returns how many scalars a value of type `ty` has.
    pub fn width(&self, ty: Ty) -> usize {
        self.cx.types.contents(ty).leaves as usize
    }

    /// Records the scalars of a local.
    pub fn define(&mut self, local: LocalId, scalars: &[Value]) {
        self.scalars.extend(scalars);
        self.locals[local] = self.scalars.len() - scalars.len()..self.scalars.len();
    }

    /// Defines `local` as the part of `composite` at `position`.
    pub fn define_part(
        &mut self,
        b: &mut Builder,
        local: LocalId,
        composite: ir::Value,
        ty: Ty,
        position: u32,
    ) {
        let (start, part) = (
            self.range(b, composite).start,
            self.part_range(ty, position),
        );
        self.locals[local] = start + part.start..start + part.end;
    }

    /// Returns where a part lies among the scalars of a composite. A position out of range is taken
    /// to be the last.
    pub fn part_range(&mut self, ty: Ty, position: u32) -> Range<usize> {
        let types = &self.cx.types;
        let position = position.min(types.part_count(ty).unwrap_or(1).saturating_sub(1));
        let width = self.width(types.part(ty, position));
        let start = types.as_struct(ty).map_or(width * position as usize, |id| {
            self.field_starts.entry(id).or_insert_with(|| {
                let widths = types[id]
                    .fields
                    .iter()
                    .map(|field| types.contents(field.ty).leaves as usize);
                widths
                    .scan(0, |next, width| {
                        Some(std::mem::replace(next, *next + width))
                    })
                    .collect()
            })[position as usize]
        });
        start..start + width
    }

    /// Returns the scalars of a value that is zero or undefined throughout.
    pub fn filled(&mut self, b: &mut Builder, ty: Ty, with: &Constant) -> Vec<Value> {
        let start = self.scalars.len();
        self.flatten(b, ty, with);
        self.scalars.split_off(start)
    }

    /// Returns the scalars of a value. A constant is translated when it is first asked for.
    pub fn get(&mut self, b: &mut Builder, value: ir::Value) -> &[Value] {
        let range = self.range(b, value);
        &self.scalars[range]
    }

    fn range(&mut self, b: &mut Builder, value: ir::Value) -> Range<usize> {
        match value.kind() {
            ValueKind::Local(local) => self.locals[local].clone(),
            ValueKind::Global(_) => 0..0,
            ValueKind::Constant(id) => self.constants[id].clone().unwrap_or_else(|| {
                let start = self.scalars.len();
                self.flatten(b, self.cx.constants.ty(id), &self.cx.constants[id]);
                self.used_constants.push(id);
                self.constants[id].insert(start..self.scalars.len()).clone()
            }),
        }
    }

    fn flatten(&mut self, b: &mut Builder, ty: Ty, constant: &Constant) {
        let cx = self.cx;
        match (constant, cx.types.kind(ty)) {
            (Constant::Composite(parts), _) => {
                let parts = parts.iter().filter_map(|part| part.as_constant());
                parts.for_each(|id| self.flatten(b, cx.constants.ty(id), &cx.constants[id]));
            }
            (_, TyKind::Numeric(scalar, shape)) => {
                let lane = match *constant {
                    Constant::Scalar(bits) => scalars::constant(b, scalar, bits),
                    Constant::Zero => scalars::constant(b, scalar, 0),
                    _ => b.module.undef(register_type(scalar)),
                };
                self.scalars
                    .extend(std::iter::repeat_n(lane, shape.count().into()));
            }
            _ => (0..cx.types.part_count(ty).unwrap_or(0))
                .for_each(|at| self.flatten(b, cx.types.part(ty, at), constant)),
        }
    }
}
