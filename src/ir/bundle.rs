//! How a struct's value maps to the varyings that hold its leaves.

use super::{Args, Builder, Flags, GlobalId, GlobalKind, Op, Value};
use crate::target::Target;
use crate::types::{Ty, TyKind, Types};

/// See [`GlobalKind::Bundle`].
#[derive(Clone, Debug)]
pub struct Bundle {
    pub leaves: Vec<GlobalId>,
    pub is_read_only: bool,
}

/// The varyings of one value.
#[derive(Clone)]
pub struct Leaves<'l> {
    pub ty: Ty,
    globals: &'l [GlobalId],
    /// The start of the path into each of them.
    path: Args,
    /// For DXIL, a field of an array of structs is one varying, which is an array. Vulkan has one for each element.
    target: Target,
}

fn is_split(types: &Types, ty: Ty) -> bool {
    types.as_struct(types.innermost(ty)).is_some()
}

fn count(types: &Types, ty: Ty, target: Target) -> usize {
    match types.kind(ty) {
        _ if types.contents(ty).leaves == 0 => 0,
        TyKind::Struct(id) => types[id]
            .fields
            .iter()
            .map(|field| count(types, field.ty, target))
            .sum(),
        TyKind::Array(element, Some(length)) if target == Target::Spirv && is_split(types, ty) => {
            length as usize * count(types, element, target)
        }
        TyKind::Array(element, _) => count(types, element, target),
        _ => 1,
    }
}

impl<'l> Leaves<'l> {
    /// `vertex` picks the value out of varyings that have an element for each vertex.
    pub fn new(ty: Ty, globals: &'l [GlobalId], vertex: Option<Value>, target: Target) -> Self {
        Leaves {
            ty,
            globals,
            path: vertex.into_iter().collect(),
            target,
        }
    }

    /// `None` if the index chooses among varyings, and is not known.
    pub fn part(&self, b: &Builder, index: Value) -> Option<Leaves<'l>> {
        let (types, ty) = (&b.cx.types, b.cx.part_type(self.ty, index));
        let size = count(types, ty, self.target);
        let start = match types.kind(self.ty) {
            TyKind::Struct(id) => {
                let before = &types[id].fields[..b.cx.constants.bits(index)? as usize];
                before
                    .iter()
                    .map(|field| count(types, field.ty, self.target))
                    .sum()
            }
            _ if self.target == Target::Spirv && is_split(types, ty) => {
                b.cx.constants.bits(index)? as usize * size
            }
            _ => {
                return Some(Leaves {
                    ty,
                    path: self.path.iter().copied().chain([index]).collect(),
                    ..*self
                });
            }
        };
        Some(Leaves {
            ty,
            globals: self.globals.get(start..start + size)?,
            ..self.clone()
        })
    }

    fn parts(&self, b: &mut Builder) -> Vec<Leaves<'l>> {
        let length =
            b.cx.types
                .part_count(self.ty)
                .filter(|_| !self.globals.is_empty())
                .unwrap_or(0);
        let part = |index| {
            let index = b.uint(index);
            self.part(b, index)
                .expect("the index is a constant in range")
        };
        (0..length).map(part).collect()
    }

    fn place(&self) -> Args {
        [self.globals[0].into()]
            .into_iter()
            .chain(self.path.iter().copied())
            .collect()
    }

    pub fn load(&self, b: &mut Builder) -> Value {
        if self.globals.is_empty() {
            return b.cx.constants.zero(self.ty);
        } else if is_split(&b.cx.types, self.ty) {
            let parts: Args = self.parts(b).iter().map(|part| part.load(b)).collect();
            return b.emit(Op::Construct, &parts, self.ty);
        }
        b.loc = if b.loc.inlined_at.is_none() {
            b.cx.globals[self.globals[0]].span.into()
        } else {
            b.loc
        };
        let loaded = b.load(&self.place());
        if b.ty(loaded) == self.ty {
            return loaded;
        }
        // A system value that has one type, whatever was declared.
        let lanes = b.swizzle(loaded, &[0, 1, 2, 3][..self.ty.lanes().into()]);
        b.convert(lanes, self.ty.element())
    }

    pub fn store(&self, b: &mut Builder, value: Value) {
        if is_split(&b.cx.types, self.ty) {
            for (part, index) in self.parts(b).iter().zip(0..) {
                let value = b.extract(value, index);
                part.store(b, value);
            }
        } else {
            let global = &b.cx.globals[self.globals[0]];
            b.loc = if b.loc.inlined_at.is_none() {
                global.span.into()
            } else {
                b.loc
            };
            b.flags.set(
                Flags::PRECISE,
                matches!(&global.kind, GlobalKind::Output(output) if output.precise),
            );
            b.store(value, &self.place());
            b.flags.remove(Flags::PRECISE);
        }
    }
}
