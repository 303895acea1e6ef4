//! Loads and stores a struct whose fields live in separate varyings.
//!
//! A *varying* is a global for one input or output of a stage. It never holds a struct, so a struct
//! is spread over a varying for each of its *leaves*: the parts that have no struct inside.
//!
//! ```text
//! struct Vertex { float4 position : SV_Position; float2 uv : TEXCOORD; };
//!
//! %0: float4 = load @position, %vertex
//! %1: float2 = load @uv, %vertex
//! %2: Vertex = construct %0, %1
//! ```
//!
//! [`Leaves`] pairs a type with its varyings, and emits such code for the whole or for any part.

use super::{Args, Builder, Flags, GlobalId, GlobalKind, Op, StructArrayLayout, Value};
use crate::types::{Ty, TyKind, Types};

/// The varyings that a [`GlobalKind::Bundle`] stands for: those of an array of vertices, or of the
/// vertex of a geometry shader's stream.
#[derive(Clone, Debug)]
pub struct Bundle {
    /// The varying of each leaf of one vertex, in order.
    pub leaves: Vec<GlobalId>,
    pub is_read_only: bool,
}

/// A value of the source, or a part of one, as it is spread over varyings.
#[derive(Clone)]
pub struct Leaves<'l> {
    pub ty: Ty,
    /// The varying of each leaf of `ty`, in order.
    globals: &'l [GlobalId],
    /// The indices that lead to this value inside each of the varyings.
    path: Args,
    layout: StructArrayLayout,
}

impl<'l> Leaves<'l> {
    /// Describes a value of type `ty`. If the varyings have an element for each vertex, `vertex` is
    /// the index of the element.
    pub fn new(
        ty: Ty,
        globals: &'l [GlobalId],
        vertex: Option<Value>,
        layout: impl Into<StructArrayLayout>,
    ) -> Self {
        Leaves {
            ty,
            globals,
            path: vertex.into_iter().collect(),
            layout: layout.into(),
        }
    }

    /// The field or element at `index`. Returns `None` if the index chooses among varyings, and is
    /// not a constant in range.
    pub fn part(&self, b: &Builder, index: Value) -> Option<Leaves<'l>> {
        let types = &b.cx.types;
        let part_ty = b.cx.part_type(self.ty, index);
        let part_varyings = count_varyings(types, part_ty, self.layout);

        let first_varying = match types.kind(self.ty) {
            TyKind::Struct(id) => {
                let earlier_fields = &types[id].fields[..b.cx.constants.bits(index)? as usize];
                earlier_fields
                    .iter()
                    .map(|field| count_varyings(types, field.ty, self.layout))
                    .sum()
            }
            _ if has_varyings_per_element(types, part_ty, self.layout) => {
                b.cx.constants.bits(index)? as usize * part_varyings
            }
            // The part is in the same varyings, one level deeper.
            _ => {
                let mut part = self.clone();
                part.ty = part_ty;
                part.path.push(index);
                return Some(part);
            }
        };
        Some(Leaves {
            ty: part_ty,
            globals: self
                .globals
                .get(first_varying..first_varying + part_varyings)?,
            ..self.clone()
        })
    }

    /// Loads each leaf, and builds the whole value.
    pub fn load(&self, b: &mut Builder) -> Value {
        if self.globals.is_empty() {
            return b.cx.constants.zero(self.ty);
        }
        if has_struct(&b.cx.types, self.ty) {
            let parts: Args = self.parts(b).iter().map(|part| part.load(b)).collect();
            return b.emit(Op::Construct, &parts, self.ty);
        }

        self.locate_at_declaration(b);
        let mut loaded = b.load(&self.place());
        if b.ty(loaded) == self.ty {
            return loaded;
        }
        // The varying is a system value that has a fixed type, whatever type was declared.
        // Take as many of its first components as were declared, and convert them. A thread's id
        // may be declared with a fourth, which is zero.
        if self.ty.lanes() > b.ty(loaded).lanes() {
            let mut lanes: Args = (0..3).map(|lane| b.lane(loaded, lane)).collect();
            lanes.push(b.int(Ty::UINT, 0));
            loaded = b.vector(&lanes);
        }
        let declared_lanes = b.swizzle(loaded, &[0, 1, 2, 3][..self.ty.lanes().into()]);
        b.convert(declared_lanes, self.ty.element())
    }

    /// Takes `value` apart, and stores each leaf.
    pub fn store(&self, b: &mut Builder, value: Value) {
        if has_struct(&b.cx.types, self.ty) {
            for (part, index) in self.parts(b).iter().zip(0..) {
                let part_value = b.extract(value, index);
                part.store(b, part_value);
            }
            return;
        }

        self.locate_at_declaration(b);
        let kind = &b.cx.globals[self.globals[0]].kind;
        let is_precise = matches!(kind, GlobalKind::Output(output) if output.precise);
        b.flags.set(Flags::PRECISE, is_precise);
        b.store(value, &self.place());
        b.flags.remove(Flags::PRECISE);
    }

    /// Every field or element, or none if the value has no leaves.
    fn parts(&self, b: &mut Builder) -> Vec<Leaves<'l>> {
        if self.globals.is_empty() {
            return Vec::new();
        }
        let part_count = b.cx.types.part_count(self.ty).unwrap_or(0);
        let mut parts = Vec::with_capacity(part_count as usize);
        for index in 0..part_count {
            let index = b.uint(index);
            let part = self.part(b, index);
            parts.push(part.expect("the index is a constant in range"));
        }
        parts
    }

    /// The address of a value that is a single leaf.
    fn place(&self) -> Args {
        let mut place = Args::new();
        place.push(self.globals[0].into());
        place.extend_from_slice(&self.path);
        place
    }

    /// Attributes the next instructions to the leaf's declaration, unless they are inlined code.
    fn locate_at_declaration(&self, b: &mut Builder) {
        if b.loc.inlined_at.is_none() {
            b.loc = b.cx.globals[self.globals[0]].span.into();
        }
    }
}

/// Whether `ty` is a struct, or an array of structs of any rank.
fn has_struct(types: &Types, ty: Ty) -> bool {
    types.as_struct(types.innermost(ty)).is_some()
}

/// Whether each element of an array of `element` has varyings of its own.
fn has_varyings_per_element(types: &Types, element: Ty, layout: StructArrayLayout) -> bool {
    layout == StructArrayLayout::VaryingsPerElement && has_struct(types, element)
}

/// The number of varyings that hold a value of type `ty`.
fn count_varyings(types: &Types, ty: Ty, layout: StructArrayLayout) -> usize {
    if types.contents(ty).leaves == 0 {
        return 0;
    }
    match types.kind(ty) {
        TyKind::Struct(id) => types[id]
            .fields
            .iter()
            .map(|field| count_varyings(types, field.ty, layout))
            .sum(),
        TyKind::Array(element, Some(length))
            if has_varyings_per_element(types, element, layout) =>
        {
            length as usize * count_varyings(types, element, layout)
        }
        TyKind::Array(element, _) => count_varyings(types, element, layout),
        _ => 1,
    }
}
