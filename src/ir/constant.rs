//! The module's table of constants.
//!
//! Each constant is interned in one canonical form, so two constants are equal exactly if their
//! [`Value`]s are. For example, `float2(0, 0)` is always [`Constant::Zero`], and never a composite
//! of two zeros.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::{Args, Value};
use crate::base::Id;
use crate::types::{Scalar, Ty};

pub type ConstantId = Id<Constant>;

/// The contents of a constant. The table keeps its type beside it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Constant {
    /// A scalar's bits, as [`Scalar::encode_int`] and [`Scalar::encode_float`] give them.
    Scalar(u64),
    /// A vector, a matrix, an array or a struct, with a constant for each part. The parts are
    /// neither all zero nor all undefined.
    Composite(Args),
    /// A composite whose bits are all zero. A scalar zero is `Scalar(0)`.
    Zero,
    /// A scalar or a composite that may have any value.
    Undefined,
}

/// All the constants of a module, each with its type.
///
/// The methods that ask about a [`Value`] accept any value, constant or not.
#[derive(Debug, Default)]
pub struct Constants(IndexSet<(Ty, Constant), FxBuildHasher>);

impl Constants {
    fn intern(&mut self, ty: Ty, constant: Constant) -> Value {
        let (index, _) = self.0.insert_full((ty, constant));
        ConstantId::new(index).into()
    }

    pub fn scalar(&mut self, scalar: Scalar, bits: u64) -> Value {
        self.intern(Ty::scalar(scalar), Constant::Scalar(bits))
    }

    pub fn zero(&mut self, ty: Ty) -> Value {
        if ty.is_scalar() {
            self.intern(ty, Constant::Scalar(0))
        } else {
            self.intern(ty, Constant::Zero)
        }
    }

    pub fn undefined(&mut self, ty: Ty) -> Value {
        self.intern(ty, Constant::Undefined)
    }

    /// The constant of type `ty` that is made of `parts`, which must all be constants.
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

    /// The part of a composite constant at `index`. `part_ty` is the type of that part.
    pub fn part(&mut self, composite: Value, index: u32, part_ty: Ty) -> Value {
        match self.get(composite) {
            Some(Constant::Composite(parts)) => parts[index as usize],
            Some(Constant::Zero) => self.zero(part_ty),
            _ => self.undefined(part_ty),
        }
    }

    pub fn ty(&self, id: ConstantId) -> Ty {
        let (ty, _) = self.0[id.index()];
        ty
    }

    /// The contents of `value`, if it is a constant.
    pub fn get(&self, value: Value) -> Option<&Constant> {
        let id = value.as_constant()?;
        Some(&self[id])
    }

    /// The bits of `value`, if it is a scalar constant that is not undefined.
    pub fn bits(&self, value: Value) -> Option<u64> {
        match self.get(value) {
            Some(&Constant::Scalar(bits)) => Some(bits),
            _ => None,
        }
    }

    /// The bits of one component of a constant vector, or of a constant scalar. An undefined
    /// component reads as zero.
    pub fn lane_bits(&self, value: Value, lane: u16) -> u64 {
        let component = match self.get(value) {
            Some(Constant::Composite(components)) => components[usize::from(lane)],
            _ => value,
        };
        self.bits(component).unwrap_or(0)
    }

    /// The bits of each component, if `value` is a constant scalar, or a constant vector whose
    /// components are all the same.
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

    /// Whether `value` is undefined as a whole.
    pub fn is_undefined(&self, value: Value) -> bool {
        self.get(value) == Some(&Constant::Undefined)
    }

    /// Whether a scalar or a vector is undefined, or is a constant with an undefined component.
    pub fn has_undefined_part(&self, value: Value) -> bool {
        match self.get(value) {
            Some(Constant::Composite(lanes)) => lanes.iter().any(|&lane| self.is_undefined(lane)),
            _ => self.is_undefined(value),
        }
    }

    /// Whether `value` is a constant whose bits are all zero. A float's `-0.0` is not one.
    pub fn is_zero(&self, value: Value) -> bool {
        matches!(self.get(value), Some(Constant::Zero | Constant::Scalar(0)))
    }
}

impl std::ops::Index<ConstantId> for Constants {
    type Output = Constant;

    fn index(&self, id: ConstantId) -> &Constant {
        let (_, constant) = &self.0[id.index()];
        constant
    }
}
