//! The types of random programs.
//!
//! The *leaves* of a type are its scalars in logical order: members and elements in order, and
//! matrices row by row. A value of any type is a flat list with one number for each leaf.
//!
//! ```text
//! struct { int a; float2x2 m; }   has the leaves   a, m._11, m._12, m._21, m._22
//! ```

use std::rc::Rc;

use super::scalar::{Number, Scalar};

/// A value of any type, as the list of its leaves.
pub type Value = Vec<Number>;

#[derive(Clone, Debug, PartialEq)]
pub enum Type {
    /// A scalar, a vector or a matrix.
    Numeric(Scalar, Shape),
    /// An array, with its element type and its length.
    Array(Rc<Type>, usize),
    Struct(Rc<StructType>),
}

pub const BOOL: Type = Type::Numeric(Scalar::Bool, Shape::Scalar);
pub const INT: Type = Type::Numeric(Scalar::Int, Shape::Scalar);
pub const UINT: Type = Type::Numeric(Scalar::Uint, Shape::Scalar);

/// The dimensions of a numeric type.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shape {
    Scalar,
    Vector(usize),
    /// A matrix, with its numbers of rows and of columns.
    Matrix(usize, usize),
}

impl Shape {
    pub fn leaf_count(self) -> usize {
        match self {
            Shape::Scalar => 1,
            Shape::Vector(lanes) => lanes,
            Shape::Matrix(rows, columns) => rows * columns,
        }
    }
}

/// Whether a buffer stores a matrix row by row or column by column.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Majorness {
    Row,
    Column,
}

/// A struct. Either none of its members is a bit-field, or all are, and then together they fill
/// one word of their type.
#[derive(Debug, PartialEq)]
pub struct StructType {
    pub name: String,
    pub members: Vec<Member>,
}

impl StructType {
    pub fn is_made_of_bit_fields(&self) -> bool {
        self.members[0].bit_width.is_some()
    }
}

/// A member of a struct. It is printed as `m` followed by its index.
#[derive(Debug, PartialEq)]
pub struct Member {
    pub ty: Type,
    /// The member's `row_major` or `column_major`. Without one, it follows `-Zpr` or `-Zpc`.
    pub majorness: Option<Majorness>,
    /// The member's width, if it is a bit-field.
    pub bit_width: Option<usize>,
}

/// The bits that a bit-field has in its word.
#[derive(Clone, Copy)]
pub struct BitField {
    pub offset: usize,
    pub width: usize,
}

impl Type {
    /// Returns the types of a struct's members, an array's elements, a matrix's rows or a vector's
    /// lanes. A scalar has no parts.
    pub fn parts(&self) -> Vec<Type> {
        match self {
            Type::Numeric(scalar, shape) => match *shape {
                Shape::Scalar => Vec::new(),
                Shape::Vector(lanes) => vec![Type::Numeric(*scalar, Shape::Scalar); lanes],
                Shape::Matrix(rows, columns) => {
                    vec![Type::Numeric(*scalar, Shape::Vector(columns)); rows]
                }
            },
            Type::Array(element, length) => vec![Type::clone(element); *length],
            Type::Struct(record) => {
                let members = record.members.iter();
                members.map(|member| member.ty.clone()).collect()
            }
        }
    }

    /// Returns the scalar type of each leaf.
    pub fn leaves(&self) -> Vec<Scalar> {
        match *self {
            Type::Numeric(scalar, shape) => vec![scalar; shape.leaf_count()],
            _ => self.parts().iter().flat_map(Type::leaves).collect(),
        }
    }

    pub fn leaf_count(&self) -> usize {
        match self {
            Type::Numeric(_, shape) => shape.leaf_count(),
            Type::Array(element, length) => element.leaf_count() * length,
            Type::Struct(_) => self.parts().iter().map(Type::leaf_count).sum(),
        }
    }

    /// Returns an entry for each leaf, which is `None` unless the leaf is a bit-field.
    pub fn bit_fields(&self) -> Vec<Option<BitField>> {
        match self {
            Type::Numeric(_, shape) => vec![None; shape.leaf_count()],
            Type::Struct(record) if record.is_made_of_bit_fields() => {
                let mut fields = Vec::new();
                let mut offset = 0;
                for member in &record.members {
                    let width = member.bit_width.expect("every member is a bit-field");
                    fields.push(Some(BitField { offset, width }));
                    offset += width;
                }
                fields
            }
            _ => self.parts().iter().flat_map(Type::bit_fields).collect(),
        }
    }

    /// Returns whether this is, or holds, a vector of more than four lanes.
    pub fn has_long_vectors(&self) -> bool {
        match self {
            Type::Numeric(_, shape) => matches!(shape, Shape::Vector(5..)),
            _ => self.parts().iter().any(Type::has_long_vectors),
        }
    }

    fn has_bit_fields(&self) -> bool {
        self.bit_fields().iter().any(Option::is_some)
    }

    /// Drops from a value of this type the bits for which its bit-fields have no room.
    pub fn truncate_bit_fields(&self, mut value: Value) -> Value {
        let leaves = self.leaves();
        for (index, field) in self.bit_fields().into_iter().enumerate() {
            if let Some(field) = field {
                value[index] = leaves[index].wrap_to_width(value[index], field.width);
            }
        }
        value
    }

    /// Returns the words in which a value of this type is stored, each with its scalar type. The
    /// bit-fields of a struct share one word, and any other leaf is a word of its own.
    pub fn words(&self, value: &[Number]) -> Vec<(Scalar, Number)> {
        let fields = self.bit_fields();
        let mut words = Vec::new();
        for (index, scalar) in self.leaves().into_iter().enumerate() {
            let Some(field) = fields[index] else {
                words.push((scalar, value[index]));
                continue;
            };
            if field.offset == 0 {
                words.push((scalar, 0));
            }
            let (_, word) = words.last_mut().expect("the first field starts a word");
            let bits = value[index] & ((1 << field.width) - 1);
            *word = scalar.wrap(*word | (bits << field.offset));
        }
        words
    }

    pub fn is_numeric(&self) -> bool {
        matches!(self, Type::Numeric(..))
    }

    pub fn is_scalar(&self) -> bool {
        matches!(self, Type::Numeric(_, Shape::Scalar))
    }

    /// Returns the scalar type of a numeric type.
    pub fn scalar(&self) -> Scalar {
        match *self {
            Type::Numeric(scalar, _) => scalar,
            _ => panic!("{self:?} is not numeric"),
        }
    }

    /// Returns the shape of a numeric type.
    pub fn shape(&self) -> Shape {
        match *self {
            Type::Numeric(_, shape) => shape,
            _ => panic!("{self:?} is not numeric"),
        }
    }

    /// Returns whether this is a matrix or an array of matrices, and so may have a majorness.
    pub fn takes_majorness(&self) -> bool {
        match self {
            Type::Array(element, _) => element.takes_majorness(),
            _ => matches!(self, Type::Numeric(_, Shape::Matrix(..))),
        }
    }

    pub fn can_cast_to(&self, to: &Type) -> bool {
        self.cast_sources(to).is_some()
    }

    /// For a cast of this type to `to`, returns the index of the leaf from which each leaf of the
    /// result comes. Returns `None` if HLSL has no such cast, or if its meaning is unclear.
    pub fn cast_sources(&self, to: &Type) -> Option<Vec<usize>> {
        let from_count = self.leaf_count();
        let to_count = to.leaf_count();
        if self.is_scalar() {
            return Some(vec![0; to_count]);
        }
        if to.is_scalar() {
            return Some(vec![0]);
        }

        // A scalar is cast to and from a whole word of bit-fields. It is not clear whether that
        // holds for other types with one leaf, such as `int1`.
        if from_count.min(to_count) == 1 && (self.has_bit_fields() || to.has_bit_fields()) {
            return None;
        }

        if self.is_numeric() && to.is_numeric() {
            match (self.shape(), to.shape()) {
                // A smaller matrix takes the upper left corner.
                (Shape::Matrix(rows, columns), Shape::Matrix(to_rows, to_columns)) => {
                    if to_rows > rows || to_columns > columns {
                        return None;
                    }
                    let source = |index| index / to_columns * columns + index % to_columns;
                    return Some((0..to_count).map(source).collect());
                }
                // A cast between a vector and a matrix cannot drop leaves.
                (Shape::Matrix(..), _) | (_, Shape::Matrix(..)) if from_count != to_count => {
                    return None;
                }
                _ => {}
            }
        }

        // Any other cast takes the leading leaves.
        if from_count < to_count {
            return None;
        }
        Some((0..to_count).collect())
    }

    /// Returns the type as a cast spells it, such as `int2[3]`.
    pub fn name(&self) -> String {
        self.declare("")
    }

    /// Returns a declaration of `declarator` with this type, such as `int2 v1[3]`.
    pub fn declare(&self, declarator: &str) -> String {
        let specifier = match self {
            Type::Array(element, length) => {
                return element.declare(&format!("{declarator}[{length}]"));
            }
            Type::Struct(record) => record.name.clone(),
            Type::Numeric(scalar, shape) => match shape {
                Shape::Scalar => scalar.name().into(),
                Shape::Vector(lanes @ 5..) => format!("vector<{}, {lanes}> ", scalar.name()),
                Shape::Vector(lanes) => format!("{}{lanes}", scalar.name()),
                Shape::Matrix(rows, columns) => format!("{}{rows}x{columns}", scalar.name()),
            },
        };
        if declarator.starts_with(char::is_alphabetic) {
            format!("{specifier} {declarator}")
        } else {
            specifier + declarator
        }
    }
}
