//! Reads and writes a varying in a built-in variable. That has Vulkan's type, whatever the shader declares, so the two
//! are matched scalar by scalar.

use rspirv::spirv::{BuiltIn, Op};

use super::builtins::Spec;
use crate::spirv::module::writer::Words;
use crate::spirv::types::arithmetic::convert;
use crate::spirv::types::builder::{Builder, Typed};
use crate::spirv::types::place::{self, Place};
use crate::spirv::types::storage::Form;
use crate::types::{Scalar, Ty};

/// The scalars of a built-in variable, from some place on.
#[derive(Clone)]
pub struct Scalars {
    spec: Spec,
    /// Of one vertex's or primitive's part of the variable.
    place: Place,
    first: Typed,
    /// What the shader sees there.
    ty: Ty,
}

impl Scalars {
    /// The part at `path` of a varying that has the type `ty` and starts at the scalar `start`.
    pub fn new(
        b: &mut Builder,
        spec: Spec,
        place: Place,
        start: u32,
        mut ty: Ty,
        path: &[Typed],
    ) -> Scalars {
        let (types, mut first) = (&b.cx.types, b.scalar(Scalar::U32, start.into()));
        for &step in path {
            let has_choice = types.part_count(ty) != Some(1);
            ty = types.part(ty, 0);
            if has_choice {
                let step = convert(b, step, Scalar::U32);
                first = b.scaled(step, types.contents(ty).leaves as u32, first);
            }
        }
        Scalars {
            spec,
            place,
            first,
            ty,
        }
    }

    fn count(&self, b: &Builder) -> u32 {
        b.cx.types.contents(self.ty).leaves as u32
    }

    /// The place of one scalar, and its index.
    fn at(&self, b: &mut Builder, step: u32) -> (Place, Typed) {
        let step = b.scalar(Scalar::U32, step.into());
        let index = b.scaled(self.first, 1, step);
        let place = self.place.clone();
        (
            if self.spec.length.is_some() {
                place.within([place::index(b, index)], Form::Value)
            } else {
                place.at(b, &[index])
            },
            index,
        )
    }

    /// `adjust` may change the variable's whole value.
    pub fn load(
        &self,
        b: &mut Builder,
        adjust: impl FnOnce(&mut Builder, Typed) -> Typed,
    ) -> Typed {
        let scalars: Vec<Typed> = if self.spec.length.is_some() {
            (0..self.count(b))
                .map(|step| self.at(b, step).0.load(b))
                .collect()
        } else {
            let whole = self.place.load(b);
            let whole = adjust(b, whole);
            match self.first.bits {
                None if whole.ty.is_vector() => {
                    vec![b.op(
                        Op::VectorExtractDynamic,
                        Ty::scalar(whole.ty.element()),
                        &[whole.id, self.first.id],
                    )]
                }
                first => b
                    .scalars(whole)
                    .into_iter()
                    .skip(first.unwrap_or(0) as usize)
                    .collect(),
            }
        };
        let mut scalars = scalars.into_iter();
        b.assemble(self.ty, &mut |b, element| match scalars.next() {
            Some(scalar) => convert(b, scalar, element).id,
            None => b.splat(Ty::scalar(element), 0),
        })
    }

    /// With `flips`, a position's y is negated. A whole varying fills the lanes that it lacks with zeros.
    pub fn store(&self, b: &mut Builder, value: Typed, is_whole: bool, flips: bool) {
        let (element, lanes) = (self.spec.ty.element(), self.spec.ty.lanes());
        let flips = flips && self.spec.builtin == BuiltIn::Position;
        let mut scalars: Vec<Typed> = b
            .scalars(value)
            .into_iter()
            .map(|scalar| convert(b, scalar, element))
            .collect();
        if self.spec.length.is_none() && (is_whole || lanes == 1 || scalars.len() >= lanes.into()) {
            scalars.resize(lanes.into(), b.scalar(element, 0));
            if flips {
                scalars[1] = b.op(Op::FNegate, Ty::FLOAT, &[scalars[1].id]);
            }
            let whole = b.compose(
                self.spec.ty,
                &scalars.iter().map(|scalar| scalar.id).collect::<Words>(),
            );
            return self.place.store(b, whole);
        }
        for (step, mut scalar) in (0..).zip(scalars) {
            let (place, index) = self.at(b, step);
            if flips && index.bits.is_none_or(|lane| lane == 1) {
                let (same, negated) = (scalar.id, b.op(Op::FNegate, Ty::FLOAT, &[scalar.id]));
                scalar = negated;
                if index.bits.is_none() {
                    let y = b.uint(1);
                    let is_y = b.op(Op::IEqual, Ty::BOOL, &[index.id, y]);
                    scalar = b.op(Op::Select, Ty::FLOAT, &[is_y.id, negated.id, same]);
                }
            }
            place.store(b, scalar);
        }
    }
}
