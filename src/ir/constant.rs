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
        self.intern(ty, if ty.is_scalar() { Constant::Scalar(0) } else { Constant::Zero })
    }

    pub fn undefined(&mut self, ty: Ty) -> Value {
        self.intern(ty, Constant::Undefined)
    }

    pub fn composite(&mut self, ty: Ty, parts: &[Value]) -> Value {
        let constant = if parts.iter().all(|&part| self.is_zero(part)) {
            Constant::Zero
        } else if parts.iter().all(|&part| self.get(part) == Some(&Constant::Undefined)) {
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
        if let Some(&Constant::Scalar(bits)) = self.get(value) { Some(bits) } else { None }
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
