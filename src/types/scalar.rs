//! The scalar types, which are the elements of vectors and matrices, and the encoding of their
//! constants.
//!
//! A constant of any scalar type is held in a `u64`, as its bit pattern extended with zeros. So the
//! `int` -1 is `0xffff_ffff`, and the `float` 1.0 is `0x3f80_0000`.

use half::f16;

/// A scalar type.
///
/// The variants are in the order of conversion rank: when two operands differ, the later type wins.
/// The `Min` types are HLSL's minimum-precision types, such as `min16float`.
///
/// Under `-enable-16bit-types` those names stand for the `Native` types. Each is stored as a 16-bit
/// type, but overloads and templates tell the two apart. Only the checker uses them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Scalar {
    Bool,
    /// The type of an integer literal without a suffix. Only the checker uses it.
    LiteralInt,
    /// `min12int`, which is stored as `MinI16`. Only the checker uses it.
    MinI12,
    NativeMinI12,
    MinI16,
    NativeMinI16,
    I16,
    MinU16,
    NativeMinU16,
    U16,
    I32,
    /// `int8_t4_packed`, which is stored as `U32`. Only the checker uses it.
    PackedI8,
    /// `uint8_t4_packed`, which is stored as `U32`. Only the checker uses it.
    PackedU8,
    U32,
    I64,
    U64,
    /// The type of a float literal without a suffix. Only the checker uses it.
    LiteralFloat,
    /// `min10float`, which is stored as `MinF16`. Only the checker uses it.
    MinF10,
    NativeMinF10,
    MinF16,
    NativeMinF16,
    F16,
    /// `half` without `-enable-16bit-types`. It is stored as `F32`, but overload resolution tells
    /// the two apart. Only the checker uses it.
    Half,
    F32,
    F64,
    /// The IR's type for a `vk::BufferPointer`. It is like `U64`, but does not make a SPIR-V module
    /// require 64-bit integers.
    Address,
    /// The IR's type for a `dx::HitObject`. It is opaque: no op but a select and those of hit
    /// objects takes it, and it forms no vectors.
    HitObject,
}

/// How the bits of a scalar are interpreted.
#[derive(Clone, Copy, PartialEq, Eq)]
enum ScalarClass {
    Boolean,
    Signed,
    Unsigned,
    Float,
}

/// The facts about one scalar type.
struct ScalarInfo {
    scalar: Scalar,
    name: &'static str,
    class: ScalarClass,
    bits: u32,
    stored: Scalar,
}

/// One row for each scalar type, in the order of [`Scalar`]'s variants.
#[rustfmt::skip]
const SCALARS: [ScalarInfo; 27] = {
    use Scalar::*;
    use ScalarClass::*;

    const fn row(
        scalar: Scalar, name: &'static str, class: ScalarClass, bits: u32, stored: Scalar,
    ) -> ScalarInfo {
        ScalarInfo { scalar, name, class, bits, stored }
    }

    [
        //  scalar        name in HLSL       class     bits  type in the IR
        row(Bool,         "bool",            Boolean,  32,   Bool),
        row(LiteralInt,   "int",             Signed,   64,   I32),
        row(MinI12,       "min12int",        Signed,   32,   MinI16),
        row(NativeMinI12, "min12int",        Signed,   16,   I16),
        row(MinI16,       "min16int",        Signed,   32,   MinI16),
        row(NativeMinI16, "min16int",        Signed,   16,   I16),
        row(I16,          "int16_t",         Signed,   16,   I16),
        row(MinU16,       "min16uint",       Unsigned, 32,   MinU16),
        row(NativeMinU16, "min16uint",       Unsigned, 16,   U16),
        row(U16,          "uint16_t",        Unsigned, 16,   U16),
        row(I32,          "int",             Signed,   32,   I32),
        row(PackedI8,     "int8_t4_packed",  Unsigned, 32,   U32),
        row(PackedU8,     "uint8_t4_packed", Unsigned, 32,   U32),
        row(U32,          "uint",            Unsigned, 32,   U32),
        row(I64,          "int64_t",         Signed,   64,   I64),
        row(U64,          "uint64_t",        Unsigned, 64,   U64),
        row(LiteralFloat, "float",           Float,    64,   F32),
        row(MinF10,       "min10float",      Float,    32,   MinF16),
        row(NativeMinF10, "min10float",      Float,    16,   F16),
        row(MinF16,       "min16float",      Float,    32,   MinF16),
        row(NativeMinF16, "min16float",      Float,    16,   F16),
        row(F16,          "float16_t",       Float,    16,   F16),
        row(Half,         "half",            Float,    32,   F32),
        row(F32,          "float",           Float,    32,   F32),
        row(F64,          "double",          Float,    64,   F64),
        row(Address,      "uint64_t",        Unsigned, 64,   Address),
        row(HitObject,    "dx::HitObject",   Unsigned, 32,   HitObject),
    ]
};

impl Scalar {
    #[cfg(test)]
    pub fn all() -> impl Iterator<Item = Scalar> {
        SCALARS.iter().map(|info| info.scalar)
    }

    /// The inverse of `scalar as u32`.
    pub(super) const fn from_index(index: u32) -> Scalar {
        SCALARS[index as usize].scalar
    }

    /// The type's name in HLSL.
    pub fn name(self) -> &'static str {
        SCALARS[self as usize].name
    }

    fn class(self) -> ScalarClass {
        SCALARS[self as usize].class
    }

    /// The number of bits in a constant of this type, and in a buffer. `bool` and the
    /// minimum-precision types have 32.
    pub fn bits(self) -> u32 {
        SCALARS[self as usize].bits
    }

    /// The number of bytes that a value takes in a buffer.
    pub fn bytes(self) -> u32 {
        self.bits() / 8
    }

    /// The number of bits that arithmetic is guaranteed to keep.
    pub fn precision(self) -> u32 {
        if self.is_min_precision() {
            16
        } else {
            self.bits()
        }
    }

    /// The type in which the IR holds values of this type.
    pub fn stored(self) -> Scalar {
        SCALARS[self as usize].stored
    }

    /// The type in which a buffer holds values of this type. `bool` and the minimum-precision types
    /// are widened to 32 bits.
    pub fn in_buffer(self) -> Scalar {
        match self {
            Scalar::Bool | Scalar::MinU16 => Scalar::U32,
            Scalar::MinI12 | Scalar::MinI16 => Scalar::I32,
            Scalar::MinF10 | Scalar::MinF16 => Scalar::F32,
            _ => self,
        }
    }

    pub fn is_float(self) -> bool {
        self.class() == ScalarClass::Float
    }

    /// Whether this is a signed or an unsigned integer type. `bool` is neither.
    pub fn is_integer(self) -> bool {
        matches!(self.class(), ScalarClass::Signed | ScalarClass::Unsigned)
    }

    /// Whether this is a signed integer type. The answer is false for floats.
    pub fn is_signed(self) -> bool {
        self.class() == ScalarClass::Signed
    }

    /// Whether this is the type of a literal without a suffix.
    pub fn is_literal(self) -> bool {
        matches!(self, Scalar::LiteralInt | Scalar::LiteralFloat)
    }

    /// Whether the hardware chooses the precision of this type. It does not for a `Native` type.
    pub fn is_min_precision(self) -> bool {
        use Scalar::*;
        matches!(self, MinI12 | MinI16 | MinU16 | MinF10 | MinF16)
    }

    /// Whether this type has the name of a minimum-precision type, however it is stored. The name
    /// decides how it converts.
    pub fn has_min_precision_name(self) -> bool {
        use Scalar::*;
        let is_native = matches!(
            self,
            NativeMinI12 | NativeMinI16 | NativeMinU16 | NativeMinF10 | NativeMinF16
        );
        is_native || self.is_min_precision()
    }

    /// The signed or the unsigned integer type that is as wide as this type.
    pub fn integer(self, signed: bool) -> Scalar {
        let (signed_type, unsigned_type) = match self.bits() {
            _ if self.is_min_precision() => (Scalar::MinI16, Scalar::MinU16),
            16 => (Scalar::I16, Scalar::U16),
            32 => (Scalar::I32, Scalar::U32),
            _ => (Scalar::I64, Scalar::U64),
        };
        if signed { signed_type } else { unsigned_type }
    }

    /// Encodes the constant of this float type that is nearest to `number`.
    pub fn encode_float(self, number: f64) -> u64 {
        match self.bits() {
            16 => f16::from_f64(number).to_bits().into(),
            32 => (number as f32).to_bits().into(),
            _ => number.to_bits(),
        }
    }

    /// The value of a constant of this float type.
    pub fn decode_float(self, bits: u64) -> f64 {
        match self.bits() {
            16 => f16::from_bits(bits as u16).to_f64(),
            32 => f32::from_bits(bits as u32).into(),
            _ => f64::from_bits(bits),
        }
    }

    /// Converts `number` to this type, which may be any scalar, and encodes the result. A number
    /// that is too large for an integer type wraps.
    pub fn encode_int(self, number: i64) -> u64 {
        match self.class() {
            ScalarClass::Boolean => (number != 0).into(),
            ScalarClass::Float => self.encode_float(number as f64),
            ScalarClass::Signed | ScalarClass::Unsigned => {
                let mask = u64::MAX >> (u64::BITS - self.bits());
                number as u64 & mask
            }
        }
    }

    /// The value of an integer or `bool` constant of this type, sign-extended if the type is
    /// signed.
    pub fn decode_int(self, bits: u64) -> i64 {
        if !self.is_signed() {
            return bits as i64;
        }
        let unused_bits = u64::BITS - self.bits();
        (bits << unused_bits) as i64 >> unused_bits
    }
}
