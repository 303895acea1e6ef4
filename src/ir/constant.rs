//! The module's constants, each held once and in one form.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::{Args, Value};
use crate::base::Id;
use crate::types::{Scalar, Ty};

pub type ConstantId = Id<Constant>;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Constant {
    /// In the encoding of [`Scalar::encode_int`] and [`Scalar::encode_float`].
    Scalar(u64),
    /// A constant for each part. They are neither all zero nor all undefined.
    Composite(Args),
    /// A composite of zeros.
    Zero,
    Undefined,
}

#[derive(Debug, Default)]
pub struct Constants(IndexSet<(Ty, Constant), FxBuildHasher>);

impl Constants {
    fn intern(&mut self, ty: Ty, constant: Constant) -> Value {
        ConstantId::new(self.0.insert_full((ty, constant)).0).into()
    }

    pub fn scalar(&mut self, scalar: Scalar, bits: u64) -> Value {
        self.intern(Ty::scalar(scalar), Constant::Scalar(bits))
    }

    pub fn zero(&mut self, ty: Ty) -> Value {
        self.intern(
            ty,
            if ty.is_scalar() {
                Constant::Scalar(0)
            } else {
                Constant::Zero
            },
        )
    }

    pub fn undefined(&mut self, ty: Ty) -> Value {
        self.intern(ty, Constant::Undefined)
    }

    pub fn composite(&mut self, ty: Ty, parts: &[Value]) -> Value {
        let constant = if parts.iter().all(|&part| self.is_zero(part)) {
            Constant::Zero
        } else if parts.iter().all(|&part| self.is_undefined(part)) {
            Constant::Undefined
        } else {
            Constant::Composite(parts.into())
        };
        self.intern(ty, constant)
    }

    pub fn ty(&self, id: ConstantId) -> Ty {
        self.0[id.index()].0
    }

    pub fn get(&self, value: Value) -> Option<&Constant> {
        Some(&self[value.as_constant()?])
    }

    /// The bits of a scalar constant.
    pub fn bits(&self, value: Value) -> Option<u64> {
        if let Some(&Constant::Scalar(bits)) = self.get(value) {
            Some(bits)
        } else {
            None
        }
    }

    /// The bits of one lane of a scalar or vector constant. What is undefined reads as zero.
    pub fn lane_bits(&self, value: Value, lane: u8) -> u64 {
        match self.get(value) {
            Some(Constant::Composite(lanes)) => self.bits(lanes[usize::from(lane)]),
            _ => self.bits(value),
        }
        .unwrap_or(0)
    }

    /// The bits that every lane of a scalar or vector has, if it is such a constant.
    pub fn splat_bits(&self, value: Value) -> Option<u64> {
        match self.get(value)? {
            Constant::Scalar(bits) => Some(*bits),
            Constant::Zero => Some(0),
            Constant::Composite(lanes) if lanes.iter().all(|&lane| lane == lanes[0]) => {
                self.bits(lanes[0])
            }
            _ => None,
        }
    }

    /// The part at `index`, whose type is `ty`, of a composite constant.
    pub fn part(&mut self, composite: Value, index: u32, ty: Ty) -> Value {
        match self.get(composite) {
            Some(Constant::Composite(parts)) => parts[index as usize],
            Some(Constant::Zero) => self.zero(ty),
            _ => self.undefined(ty),
        }
    }

    pub fn is_undefined(&self, value: Value) -> bool {
        self.get(value) == Some(&Constant::Undefined)
    }

    /// Whether a scalar or a vector is undefined, or has a lane that is.
    pub fn has_undefined_part(&self, value: Value) -> bool {
        match self.get(value) {
            Some(Constant::Composite(lanes)) => lanes.iter().any(|&lane| self.is_undefined(lane)),
            _ => self.is_undefined(value),
        }
    }

    pub fn is_zero(&self, value: Value) -> bool {
        matches!(self.get(value), Some(Constant::Zero | Constant::Scalar(0)))
    }
}

impl std::ops::Index<ConstantId> for Constants {
    type Output = Constant;

    fn index(&self, id: ConstantId) -> &Constant {
        &self.0[id.index()].1
    }
}
