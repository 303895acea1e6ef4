//! Makes a module's constants, and answers questions about them.
//!
//! Constants are interned: asking twice for `i32 7` gives the same [`Value`], so two constants are
//! equal exactly when their ids are. A scalar is held as its bits, whether integer or float.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::instruction::ValueKind;
use super::module::{Module, Value};
use super::types::{self, Type, TypeKind};

impl Module {
    /// Interns a constant that is not a scalar, so that equal constants are one value.
    pub fn intern_constant(&mut self, kind: ValueKind, ty: Type, operands: &[Value]) -> Value {
        debug_assert!(
            !matches!(kind, ValueKind::Scalar(_)),
            "a scalar has a table of its own"
        );
        let key = (kind, ty, operands);
        let hash = FxBuildHasher.hash_one(key);
        let is_equal = |&known: &Value| self.value_key(known) == key;
        if let Some(&known) = self.constants.find(hash, is_equal) {
            return known;
        }

        // The table is taken out of the module, because growing it reads the module's values.
        let value = self.define(kind, ty, operands);
        let mut constants = std::mem::take(&mut self.constants);
        constants.insert_unique(hash, value, |&known| {
            FxBuildHasher.hash_one(self.value_key(known))
        });
        self.constants = constants;
        value
    }

    /// Returns the scalar constant of type `ty` that has the low bits of `bits`. If `ty` is a
    /// vector, each of its elements is that scalar.
    pub fn const_scalar(&mut self, ty: Type, bits: u64) -> Value {
        if let Some((element_type, length)) = self.types.as_vector(ty) {
            let elements = vec![self.const_scalar(element_type, bits); length as usize];
            return self.intern_constant(ValueKind::Aggregate, ty, &elements);
        }

        let mask = u64::MAX >> (64 - types::bit_width(ty));
        let bits = bits & mask;
        if let Some(&known) = self.scalars.get(&(ty, bits)) {
            return known;
        }

        let value = self.define(ValueKind::Scalar(bits), ty, &[]);
        self.scalars.insert((ty, bits), value);
        value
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
        let bits = match types::bit_width(self.types.element(ty)) {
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
        match self[value].kind {
            ValueKind::Scalar(bits) => Some(bits),
            _ => None,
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
        let bits = self.as_const_bits(value)?;
        let ty = self[value].ty;
        if !types::is_float(ty) {
            return None;
        }
        Some(match types::bit_width(ty) {
            16 => half::f16::from_bits(bits as u16).into(),
            32 => f32::from_bits(bits as u32).into(),
            _ => f64::from_bits(bits),
        })
    }

    /// Whether every bit of a constant is zero. LLVM calls such a constant a null value, and writes
    /// it without its elements.
    pub fn is_null_value(&self, constant: Value) -> bool {
        match self[constant].kind {
            ValueKind::Scalar(bits) => bits == 0,
            ValueKind::Aggregate => {
                let elements = self.operands(constant);
                elements.iter().all(|&element| self.is_null_value(element))
            }
            _ => false,
        }
    }

    /// Whether a constant is an array or a vector that bitcode holds as plain numbers, and not as
    /// references to other constants. LLVM 3.7 has no such form for `half` or for `i1`.
    pub(super) fn is_data_sequence(&self, constant: Value) -> bool {
        let (kind, ty, elements) = self.value_key(constant);
        let (TypeKind::Array(element_type, _) | TypeKind::Vector(element_type, _)) = self.types[ty]
        else {
            return false;
        };
        let is_scalar = |&element: &Value| self.as_const_bits(element).is_some();
        kind == ValueKind::Aggregate
            && element_type != types::F16
            && element_type != types::I1
            && elements.iter().all(is_scalar)
    }

    /// Returns the constants that the bitcode record of `constant` refers to.
    pub(super) fn referenced_constants(&self, constant: Value) -> &[Value] {
        let is_self_contained = self[constant].kind == ValueKind::Aggregate
            && (self.is_data_sequence(constant) || self.is_null_value(constant));
        if is_self_contained {
            &[]
        } else {
            self.operands(constant)
        }
    }
}
