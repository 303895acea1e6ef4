//! [`Ty`], the 32-bit handle that names a type, and [`TyKind`], its unpacked form.
//!
//! A numeric type (a scalar, a vector or a matrix) is encoded in the bits of its handle, so it can
//! be made and examined without the [`Types`](super::Types) table:
//!
//! ```text
//! bits        18..16  15..5     4..0
//!             rows    columns   scalar
//! float       0       0         F32
//! float3      0       3         F32
//! float4x3    4       3         F32
//! ```
//!
//! The next three values are `void`, the error type and `string`. Each value after those is an
//! index into the table. The top bit turns any type into a reference to that type.

use std::fmt;

use super::{EnumId, Object, Resource, Scalar, StructId};

/// A handle to a type. Equal types have equal handles.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Ty(u32);

const COLUMNS_SHIFT: u32 = 5;
const ROWS_SHIFT: u32 = 16;
const SCALAR_MASK: u32 = (1 << COLUMNS_SHIFT) - 1;
const COLUMNS_MASK: u32 = (1 << (ROWS_SHIFT - COLUMNS_SHIFT)) - 1;

/// Every numeric handle is less than this value.
const NUMERIC_END: u32 = 1 << 19;
/// The handle of the table's first entry. It follows `VOID`, `ERROR` and `STRING`.
const FIRST_INTERNED: u32 = NUMERIC_END + 3;
const REFERENCE_BIT: u32 = 1 << 31;

/// The most lanes that a vector can have before shader model 6.9. A vector with more is *long*.
pub const MAX_SHORT_LANES: u16 = 4;
/// The most lanes that a long vector can have.
pub const MAX_LANES: u16 = 1024;

/// The dimensions of a numeric type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Shape {
    Scalar,
    /// A vector with this many lanes (components).
    Vector(u16),
    /// A matrix with this many rows and columns, in the order of `float4x3`.
    Matrix(u16, u16),
}

impl Shape {
    /// Returns a scalar for one lane, and a vector for more.
    pub const fn of_lanes(lanes: u16) -> Shape {
        if lanes == 1 {
            Shape::Scalar
        } else {
            Shape::Vector(lanes)
        }
    }

    /// The numbers of rows and of columns. A scalar or a vector counts as one row.
    pub const fn grid(self) -> (u16, u16) {
        match self {
            Shape::Scalar => (1, 1),
            Shape::Vector(length) => (1, length),
            Shape::Matrix(rows, columns) => (rows, columns),
        }
    }

    /// The number of scalars in a value of this shape.
    pub const fn count(self) -> u16 {
        let (rows, columns) = self.grid();
        rows * columns
    }
}

/// What a [`Ty`] stands for, as [`Types::kind`](super::Types::kind) reports it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TyKind {
    Void,
    /// The type of something whose error has already been reported. Only the checker uses it.
    Error,
    /// `string`. Only the checker uses it.
    String,
    /// A scalar, a vector or a matrix.
    Numeric(Scalar, Shape),
    /// An array, with its element type and its length. An unbounded array has no length.
    Array(Ty, Option<u32>),
    Struct(StructId),
    /// An enum. Only the checker uses it.
    Enum(EnumId),
    /// A buffer, a texture or a sampler.
    Resource(Resource),
    /// A stream, a patch, a ray query or a buffer pointer. Only the checker uses it.
    Object(Object),
    /// An inline SPIR-V type. [`Types::spirv_type`](super::Types::spirv_type) takes this index and
    /// returns the definition.
    Spirv(u32),
    /// The type of a variable, a global or a by-reference parameter. Only the IR uses it.
    Reference(Ty),
}

impl Ty {
    pub const VOID: Ty = Ty(NUMERIC_END);
    pub const ERROR: Ty = Ty(NUMERIC_END + 1);
    pub const STRING: Ty = Ty(NUMERIC_END + 2);
    pub const BOOL: Ty = Ty::scalar(Scalar::Bool);
    pub const INT: Ty = Ty::scalar(Scalar::I32);
    pub const UINT: Ty = Ty::scalar(Scalar::U32);
    pub const FLOAT: Ty = Ty::scalar(Scalar::F32);
    /// The IR's type for a `dx::HitObject`. The checker has [`Object::Hit`] instead.
    pub const HIT_OBJECT: Ty = Ty::scalar(Scalar::HitObject);

    pub const fn numeric(scalar: Scalar, shape: Shape) -> Ty {
        let dimensions = match shape {
            Shape::Scalar => 0,
            Shape::Vector(length) => (length as u32) << COLUMNS_SHIFT,
            Shape::Matrix(rows, columns) => {
                (rows as u32) << ROWS_SHIFT | (columns as u32) << COLUMNS_SHIFT
            }
        };
        Ty(dimensions | scalar as u32)
    }

    pub const fn scalar(scalar: Scalar) -> Ty {
        Ty::numeric(scalar, Shape::Scalar)
    }

    /// Returns a scalar type for one lane, and a vector type for more.
    pub const fn vector(scalar: Scalar, lanes: u16) -> Ty {
        Ty::numeric(scalar, Shape::of_lanes(lanes))
    }

    pub const fn matrix(scalar: Scalar, rows: u16, columns: u16) -> Ty {
        Ty::numeric(scalar, Shape::Matrix(rows, columns))
    }

    /// The handle of the table's entry at `index`.
    pub(super) const fn from_table_index(index: usize) -> Ty {
        Ty(index as u32 + FIRST_INTERNED)
    }

    /// The index of this type's entry in the table. It is out of range for a type that has none.
    pub(super) const fn table_index(self) -> usize {
        // A smaller handle wraps round to a huge index, so one bounds check rejects it too.
        self.0.wrapping_sub(FIRST_INTERNED) as usize
    }

    /// Whether this type is a scalar, a vector or a matrix.
    pub const fn is_numeric(self) -> bool {
        self.0 < NUMERIC_END
    }

    pub const fn is_scalar(self) -> bool {
        self.0 < 1 << COLUMNS_SHIFT
    }

    pub const fn is_vector(self) -> bool {
        !self.is_scalar() && self.0 < 1 << ROWS_SHIFT
    }

    /// Whether this is a vector of up to four lanes.
    pub const fn is_short_vector(self) -> bool {
        self.is_vector() && !self.is_long_vector()
    }

    /// Whether this is a vector of more than four lanes, which came with shader model 6.9.
    pub const fn is_long_vector(self) -> bool {
        self.is_vector() && self.encoded_columns() > MAX_SHORT_LANES
    }

    pub const fn is_matrix(self) -> bool {
        self.is_numeric() && self.0 >= 1 << ROWS_SHIFT
    }

    pub const fn as_numeric(self) -> Option<(Scalar, Shape)> {
        if self.is_numeric() {
            Some((self.element(), self.shape()))
        } else {
            None
        }
    }

    /// The scalar that this type is made of. The type must be numeric.
    pub const fn element(self) -> Scalar {
        debug_assert!(self.is_numeric());
        Scalar::from_index(self.0 & SCALAR_MASK)
    }

    /// The dimensions of this type, which must be numeric.
    pub const fn shape(self) -> Shape {
        debug_assert!(self.is_numeric());
        match (self.encoded_rows(), self.encoded_columns()) {
            (0, 0) => Shape::Scalar,
            (0, length) => Shape::Vector(length),
            (rows, columns) => Shape::Matrix(rows, columns),
        }
    }

    /// The number of scalars in this type, which must be numeric.
    pub const fn lanes(self) -> u16 {
        debug_assert!(self.is_numeric());
        at_least_one(self.encoded_rows()) * at_least_one(self.encoded_columns())
    }

    /// The rows field of a numeric handle, which is 0 for a scalar or a vector.
    const fn encoded_rows(self) -> u16 {
        (self.0 >> ROWS_SHIFT) as u16
    }

    /// The columns field of a numeric handle, which is 0 for a scalar.
    const fn encoded_columns(self) -> u16 {
        (self.0 >> COLUMNS_SHIFT & COLUMNS_MASK) as u16
    }

    /// The numeric type with this type's shape and another scalar.
    pub const fn with_element(self, scalar: Scalar) -> Ty {
        debug_assert!(self.is_numeric());
        Ty(self.0 & !SCALAR_MASK | scalar as u32)
    }

    /// Replaces the type of a literal with `int` or `float`, which the literal has when its context
    /// asks for nothing else. Any other type is returned unchanged.
    pub fn concrete(self) -> Ty {
        if self.is_numeric() && self.element().is_literal() {
            self.with_element(self.element().stored())
        } else {
            self
        }
    }

    /// The type of a reference to a value of this type.
    pub const fn reference(self) -> Ty {
        Ty(self.0 | REFERENCE_BIT)
    }

    /// The type that this reference refers to, or `None` if this type is not a reference.
    pub const fn referent(self) -> Option<Ty> {
        if self.0 & REFERENCE_BIT != 0 {
            Some(Ty(self.0 & !REFERENCE_BIT))
        } else {
            None
        }
    }
}

/// `count.max(1)`, which a `const fn` cannot call.
const fn at_least_one(count: u16) -> u16 {
    if count == 0 { 1 } else { count }
}

impl fmt::Debug for Ty {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.as_numeric() {
            Some(numeric) => numeric.fmt(f),
            None => write!(f, "Ty({:#x})", self.0),
        }
    }
}
