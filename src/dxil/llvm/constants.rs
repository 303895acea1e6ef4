//! Makes constants and reads them back. Equal constants are one value.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::instruction::ValueKind;
use super::module::{Module, Value};
use super::types::{self, Type};

impl Module {
    /// Interns a constant that is not a scalar, so that equal constants are one value.
    pub fn intern_constant(&mut self, kind: ValueKind, ty: Type, operands: &[Value]) -> Value {
        debug_assert!(
            !matches!(kind, ValueKind::Scalar(_)),
            "a scalar has a table of its own"
        );
        let key = (kind, ty, operands);
        let hash = FxBuildHasher.hash_one(key);
        if let Some(&known) = self
            .constants
            .find(hash, |&known| self.value_key(known) == key)
        {
            return known;
        }
        let value = self.define(kind, ty, operands);
        let mut constants = std::mem::take(&mut self.constants);
        constants.insert_unique(hash, value, |&known| {
            FxBuildHasher.hash_one(self.value_key(known))
        });
        self.constants = constants;
        value
    }

    /// Returns the scalar constant of type `ty` that has the low bits of `bits`.
    pub fn const_scalar(&mut self, ty: Type, bits: u64) -> Value {
        let bits = bits & u64::MAX >> (64 - types::bit_width(ty));
        self.scalars.get(&(ty, bits)).copied().unwrap_or_else(|| {
            let value = self.define(ValueKind::Scalar(bits), ty, &[]);
            self.scalars.insert((ty, bits), value);
            value
        })
    }

    pub fn const_i32(&mut self, value: u32) -> Value {
        self.const_scalar(types::I32, value.into())
    }

    pub fn const_i8(&mut self, value: u8) -> Value {
        self.const_scalar(types::I8, value.into())
    }

    pub fn const_i1(&mut self, value: bool) -> Value {
        self.const_scalar(types::I1, value.into())
    }

    /// Returns the constant of a floating-point type that is nearest to `value`.
    pub fn const_float(&mut self, ty: Type, value: f64) -> Value {
        let bits = match types::bit_width(ty) {
            16 => half::f16::from_f64(value).to_bits().into(),
            32 => (value as f32).to_bits().into(),
            _ => value.to_bits(),
        };
        self.const_scalar(ty, bits)
    }

    /// Returns the `undef` constant of a type.
    pub fn undef(&mut self, ty: Type) -> Value {
        self.intern_constant(ValueKind::Undef, ty, &[])
    }

    pub fn is_undef(&self, value: Value) -> bool {
        matches!(self[value].kind, ValueKind::Undef)
    }

    /// Returns the bits of a value that is a scalar constant.
    pub fn as_const_bits(&self, value: Value) -> Option<u64> {
        if let ValueKind::Scalar(bits) = self[value].kind {
            Some(bits)
        } else {
            None
        }
    }

    /// Returns the sign-extended bits of a value that is a scalar constant.
    pub fn as_const_signed(&self, value: Value) -> Option<i64> {
        let bits = self.as_const_bits(value)?;
        let unused = 64 - types::bit_width(self[value].ty);
        Some((bits << unused) as i64 >> unused)
    }

    /// Returns the number in a value that is a floating-point constant.
    pub fn as_const_float(&self, value: Value) -> Option<f64> {
        let (bits, ty) = (self.as_const_bits(value)?, self[value].ty);
        types::is_float(ty).then(|| match types::bit_width(ty) {
            16 => half::f16::from_bits(bits as u16).into(),
            32 => f32::from_bits(bits as u32).into(),
            _ => f64::from_bits(bits),
        })
    }
}
