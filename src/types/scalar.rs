//! The element types of scalars, vectors and matrices, and how their constants are held in 64 bits.

use half::f16;

/// In the order of rank: of two operands, the later type wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Scalar {
    Bool,
    /// An integer literal without a suffix. Only in the checker.
    LiteralInt,
    MinI16,
    I16,
    MinU16,
    U16,
    I32,
    /// `int8_t4_packed`, stored as `U32`. Only in the checker.
    PackedI8,
    /// `uint8_t4_packed`, stored as `U32`. Only in the checker.
    PackedU8,
    U32,
    I64,
    U64,
    /// A float literal without a suffix. Only in the checker.
    LiteralFloat,
    MinF16,
    F16,
    /// `half` without `-enable-16bit-types`: an `F32` that overloads tell apart. Only in the checker.
    Half,
    F32,
    F64,
    /// What the IR holds a `vk::BufferPointer` in: a `U64` for which SPIR-V needs no 64-bit integers.
    Address,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Class {
    Bool,
    Signed,
    Unsigned,
    Float,
}

/// The scalar, its name, its class, the bits of its constants, and what the IR calls it.
const ROWS: [(Scalar, &str, Class, u32, Scalar); 19] = {
    use Class::{Float, Signed, Unsigned};
    use Scalar::*;
    [
        (Bool, "bool", Class::Bool, 32, Bool),
        (LiteralInt, "int", Signed, 64, I32),
        (MinI16, "min16int", Signed, 32, MinI16),
        (I16, "int16_t", Signed, 16, I16),
        (MinU16, "min16uint", Unsigned, 32, MinU16),
        (U16, "uint16_t", Unsigned, 16, U16),
        (I32, "int", Signed, 32, I32),
        (PackedI8, "int8_t4_packed", Unsigned, 32, U32),
        (PackedU8, "uint8_t4_packed", Unsigned, 32, U32),
        (U32, "uint", Unsigned, 32, U32),
        (I64, "int64_t", Signed, 64, I64),
        (U64, "uint64_t", Unsigned, 64, U64),
        (LiteralFloat, "float", Float, 64, F32),
        (MinF16, "min16float", Float, 32, MinF16),
        (F16, "float16_t", Float, 16, F16),
        (Half, "half", Float, 32, F32),
        (F32, "float", Float, 32, F32),
        (F64, "double", Float, 64, F64),
        (Address, "uint64_t", Unsigned, 64, Address),
    ]
};

impl Scalar {
    #[cfg(test)]
    pub fn all() -> impl Iterator<Item = Scalar> {
        ROWS.iter().map(|row| row.0)
    }

    pub(super) const fn from_index(index: u32) -> Scalar {
        ROWS[index as usize].0
    }

    pub fn name(self) -> &'static str {
        ROWS[self as usize].1
    }

    fn class(self) -> Class {
        ROWS[self as usize].2
    }

    /// The width in a buffer and of a constant. `bool` and the min-precision types take 32.
    pub fn bits(self) -> u32 {
        ROWS[self as usize].3
    }

    /// The width that arithmetic is sure to keep.
    pub fn precision(self) -> u32 {
        if self.is_min_precision() {
            16
        } else {
            self.bits()
        }
    }

    pub fn bytes(self) -> u32 {
        self.bits() / 8
    }

    /// The type that the IR holds this one in.
    pub fn stored(self) -> Scalar {
        ROWS[self as usize].4
    }

    /// What a buffer holds this one as. `bool` and the min-precision types take a whole word.
    pub fn in_buffer(self) -> Scalar {
        match self {
            Scalar::Bool | Scalar::MinU16 => Scalar::U32,
            Scalar::MinI16 => Scalar::I32,
            Scalar::MinF16 => Scalar::F32,
            _ => self,
        }
    }

    pub fn is_float(self) -> bool {
        self.class() == Class::Float
    }

    pub fn is_integer(self) -> bool {
        matches!(self.class(), Class::Signed | Class::Unsigned)
    }

    /// True of signed integers only.
    pub fn is_signed(self) -> bool {
        self.class() == Class::Signed
    }

    pub fn is_literal(self) -> bool {
        matches!(self, Scalar::LiteralInt | Scalar::LiteralFloat)
    }

    pub fn is_min_precision(self) -> bool {
        matches!(self, Scalar::MinI16 | Scalar::MinU16 | Scalar::MinF16)
    }

    /// The integer type of the same width with the given sign.
    pub fn integer(self, signed: bool) -> Scalar {
        let pair = match self.bits() {
            _ if self.is_min_precision() => [Scalar::MinU16, Scalar::MinI16],
            16 => [Scalar::U16, Scalar::I16],
            32 => [Scalar::U32, Scalar::I32],
            _ => [Scalar::U64, Scalar::I64],
        };
        pair[usize::from(signed)]
    }

    /// The constant nearest to `number`, for a float type. A constant is its bit pattern, zero-extended.
    pub fn encode_float(self, number: f64) -> u64 {
        match self.bits() {
            16 => f16::from_f64(number).to_bits().into(),
            32 => (number as f32).to_bits().into(),
            _ => number.to_bits(),
        }
    }

    pub fn decode_float(self, bits: u64) -> f64 {
        match self.bits() {
            16 => f16::from_bits(bits as u16).to_f64(),
            32 => f32::from_bits(bits as u32).into(),
            _ => f64::from_bits(bits),
        }
    }

    /// The constant that `number` converts to, for any type. Integers wrap.
    pub fn encode_int(self, number: i64) -> u64 {
        match self.class() {
            Class::Bool => (number != 0).into(),
            Class::Float => self.encode_float(number as f64),
            _ => number as u64 & u64::MAX >> (64 - self.bits()),
        }
    }

    /// An integer or `bool` constant, extended by its own sign.
    pub fn decode_int(self, bits: u64) -> i64 {
        let spare = if self.is_signed() {
            64 - self.bits()
        } else {
            0
        };
        (bits << spare) as i64 >> spare
    }
}
