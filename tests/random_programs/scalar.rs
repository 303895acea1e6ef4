//! The scalar types of random programs, and exact arithmetic on their values.
//!
//! Floats are held in fixed point. A result that a GPU might round is [`Undefined`], so the
//! expected values never depend on how a driver rounds.

/// The value of a scalar. A bool or an integer is held as itself, and a float is held multiplied
/// by [`FLOAT_ONE`].
pub type Number = i128;

/// The [`Number`] of the float 1.0.
pub const FLOAT_ONE: Number = 256;

/// The program has no single correct result. For example, it overflows a signed integer, rounds a
/// float, or reads a variable that it never wrote.
#[derive(Debug)]
pub struct Undefined;

pub type Defined<T> = Result<T, Undefined>;

/// A scalar type. The variants are ordered by their rank in arithmetic conversions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Scalar {
    Bool,
    Int16,
    Uint16,
    Int,
    Uint,
    Int64,
    Uint64,
    Half,
    Float,
    Double,
}

impl Scalar {
    /// Returns the type's name in HLSL.
    pub fn name(self) -> &'static str {
        match self {
            Scalar::Bool => "bool",
            Scalar::Int16 => "int16_t",
            Scalar::Uint16 => "uint16_t",
            Scalar::Int => "int",
            Scalar::Uint => "uint",
            Scalar::Int64 => "int64_t",
            Scalar::Uint64 => "uint64_t",
            Scalar::Half => "half",
            Scalar::Float => "float",
            Scalar::Double => "double",
        }
    }

    /// Returns the type's name in a `//@` directive, which gives the contents of a buffer.
    pub fn directive_name(self) -> &'static str {
        match self {
            Scalar::Bool => "uint",
            _ => self.name().trim_end_matches("_t"),
        }
    }

    /// Returns the number of bytes that the type takes in a buffer.
    pub fn size(self) -> usize {
        match self {
            Scalar::Int16 | Scalar::Uint16 | Scalar::Half => 2,
            Scalar::Bool | Scalar::Int | Scalar::Uint | Scalar::Float => 4,
            Scalar::Int64 | Scalar::Uint64 | Scalar::Double => 8,
        }
    }

    pub fn is_float(self) -> bool {
        matches!(self, Scalar::Half | Scalar::Float | Scalar::Double)
    }

    pub fn is_unsigned(self) -> bool {
        matches!(self, Scalar::Uint16 | Scalar::Uint | Scalar::Uint64)
    }

    pub fn is_64_bit_integer(self) -> bool {
        matches!(self, Scalar::Int64 | Scalar::Uint64)
    }

    /// Returns the type to which a binary operator converts its operands. Unlike in C, an unsigned
    /// integer makes a wider integer unsigned too.
    pub fn common_type(self, other: Scalar) -> Scalar {
        let is_lower_unsigned = self.min(other).is_unsigned();
        match self.max(other) {
            Scalar::Int if is_lower_unsigned => Scalar::Uint,
            Scalar::Int64 if is_lower_unsigned => Scalar::Uint64,
            higher => higher,
        }
    }

    /// Returns the value 1 of this type.
    pub fn one(self) -> Number {
        if self.is_float() { FLOAT_ONE } else { 1 }
    }

    /// Writes a value of this type in decimal, without a suffix.
    pub fn format(self, number: Number) -> String {
        if self.is_float() {
            format!("{:?}", number as f64 / FLOAT_ONE as f64)
        } else {
            number.to_string()
        }
    }

    /// Wraps an integer to the width of this type.
    pub fn wrap(self, number: Number) -> Number {
        self.wrap_to_width(number, 8 * self.size())
    }

    /// Keeps the low `width` bits of an integer, and extends their sign if this type is signed.
    pub fn wrap_to_width(self, number: Number, width: usize) -> Number {
        if self.is_unsigned() {
            return number & ((1 << width) - 1);
        }
        let spare_bits = Number::BITS as usize - width;
        (number << spare_bits) >> spare_bits
    }

    /// Turns the exact result of arithmetic into a value of this type.
    ///
    /// An unsigned integer wraps, and a signed integer must not overflow. A float must have so few
    /// significant bits that neither fusing nor reordering operations can round it.
    pub fn fit(self, number: Number) -> Defined<Number> {
        if self.is_unsigned() {
            return Ok(self.wrap(number));
        }
        // A `half` is a multiple of 1/4 below 128, which takes 9 of its 11 significant bits. A
        // wider float takes at most 22 of the 24 that a `float` has.
        let fits = match self {
            Scalar::Half => number % (FLOAT_ONE / 4) == 0 && number.abs() < 128 * FLOAT_ONE,
            Scalar::Float | Scalar::Double => number.abs() < 1 << 22,
            _ => self.wrap(number) == number,
        };
        if fits { Ok(number) } else { Err(Undefined) }
    }

    /// Converts a value of this type to the type `to`.
    pub fn convert(self, number: Number, to: Scalar) -> Defined<Number> {
        if to == Scalar::Bool {
            return Ok(Number::from(number != 0));
        }
        if to.is_float() {
            return to.fit(number * FLOAT_ONE / self.one());
        }
        if !self.is_float() {
            return Ok(to.wrap(number));
        }

        // A float becomes an integer by rounding toward zero, and must be in the integer's range.
        if number < 0 && to.is_unsigned() {
            return Err(Undefined);
        }
        to.fit(number / FLOAT_ONE)
    }
}
