//! The types of random programs, and exact arithmetic on their scalars. No floating point is used.

use std::rc::Rc;

/// A bool or an integer as itself, and a float in steps of `1 / FLOAT_ONE`.
pub type Number = i128;

pub const FLOAT_ONE: Number = 256;

/// HLSL gives the program no one meaning: it overflows a signed integer, rounds a float, reads what it never wrote, …
#[derive(Debug)]
pub struct Undefined;

pub type Defined<T> = Result<T, Undefined>;

/// In order of rank.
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

/// Each scalar's name in HLSL, its name in a `//@` line, and its bytes in a buffer.
const SCALARS: [(&str, &str, usize); 10] = [
    ("bool", "uint", 4),
    ("int16_t", "int16", 2),
    ("uint16_t", "uint16", 2),
    ("int", "int", 4),
    ("uint", "uint", 4),
    ("int64_t", "int64", 8),
    ("uint64_t", "uint64", 8),
    ("half", "half", 2),
    ("float", "float", 4),
    ("double", "double", 8),
];

impl Scalar {
    pub fn name(self) -> &'static str {
        SCALARS[self as usize].0
    }

    pub fn stored_name(self) -> &'static str {
        SCALARS[self as usize].1
    }

    pub fn bytes(self) -> usize {
        SCALARS[self as usize].2
    }

    pub fn is_float(self) -> bool {
        self >= Scalar::Half
    }

    pub fn is_unsigned(self) -> bool {
        matches!(self, Scalar::Uint16 | Scalar::Uint | Scalar::Uint64)
    }

    /// The type in which two operands meet. Unlike in C, an unsigned integer makes a wider one unsigned too.
    pub fn meet(self, other: Scalar) -> Scalar {
        match self.max(other) {
            Scalar::Int if self.min(other).is_unsigned() => Scalar::Uint,
            Scalar::Int64 if self.min(other).is_unsigned() => Scalar::Uint64,
            higher => higher,
        }
    }

    pub fn one(self) -> Number {
        if self.is_float() { FLOAT_ONE } else { 1 }
    }

    pub fn show(self, number: Number) -> String {
        if self.is_float() {
            format!("{:?}", number as f64 / FLOAT_ONE as f64)
        } else {
            number.to_string()
        }
    }

    /// The low bits of an integer.
    pub fn wrap(self, number: Number) -> Number {
        low_bits(number, 8 * self.bytes(), !self.is_unsigned())
    }

    /// The result of arithmetic. Floats stay so short that neither fusing nor reordering can round them.
    pub fn fit(self, number: Number) -> Defined<Number> {
        let fits = match self {
            _ if self.is_unsigned() => return Ok(self.wrap(number)),
            Scalar::Half => number % (FLOAT_ONE / 4) == 0 && number.abs() < 128 * FLOAT_ONE,
            Scalar::Float | Scalar::Double => number.abs() < 1 << 22,
            _ => self.wrap(number) == number,
        };
        if fits { Ok(number) } else { Err(Undefined) }
    }

    pub fn convert(self, number: Number, to: Scalar) -> Defined<Number> {
        match (self.is_float(), to.is_float()) {
            _ if to == Scalar::Bool => Ok((number != 0).into()),
            (_, true) => to.fit(number * FLOAT_ONE / self.one()),
            (true, _) if number < 0 && to.is_unsigned() => Err(Undefined),
            (true, _) => to.fit(number / FLOAT_ONE),
            _ => Ok(to.wrap(number)),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Majorness {
    Row,
    Column,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shape {
    Scalar,
    Vector(usize),
    Matrix(usize, usize),
}

impl Shape {
    pub fn count(self) -> usize {
        match self {
            Shape::Scalar => 1,
            Shape::Vector(lanes) => lanes,
            Shape::Matrix(rows, columns) => rows * columns,
        }
    }
}

#[derive(Debug, PartialEq)]
pub struct Struct {
    pub name: String,
    /// A member without a majorness follows `-Zpr` or `-Zpc`.
    pub members: Vec<(Type, Option<Majorness>)>,
    /// Unless this is empty, the members are bit-fields of these widths, which fill one word of their type.
    pub widths: Vec<usize>,
}

/// The bits that a bit-field has in its word.
#[derive(Clone, Copy)]
pub struct BitField {
    pub offset: usize,
    pub width: usize,
}

impl BitField {
    /// What the field holds once `number` is stored in it.
    pub fn truncate(self, scalar: Scalar, number: Number) -> Number {
        low_bits(number, self.width, !scalar.is_unsigned())
    }

    /// The field's share of its word.
    pub fn placed(self, number: Number) -> Number {
        low_bits(number, self.width, false) << self.offset
    }
}

fn low_bits(number: Number, count: usize, is_signed: bool) -> Number {
    let spare = 128 - count;
    if is_signed {
        number << spare >> spare
    } else {
        ((number as u128) << spare >> spare) as Number
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Type {
    Numeric(Scalar, Shape),
    Array(Rc<Type>, usize),
    Struct(Rc<Struct>),
}

pub const BOOL: Type = Type::Numeric(Scalar::Bool, Shape::Scalar);
pub const UINT: Type = Type::Numeric(Scalar::Uint, Shape::Scalar);

impl Type {
    /// The members, elements, rows or lanes.
    pub fn parts(&self) -> Vec<Type> {
        match *self {
            Type::Numeric(_, Shape::Scalar) => Vec::new(),
            Type::Numeric(scalar, Shape::Vector(lanes)) => {
                vec![Type::Numeric(scalar, Shape::Scalar); lanes]
            }
            Type::Numeric(scalar, Shape::Matrix(rows, lanes)) => {
                vec![Type::Numeric(scalar, Shape::Vector(lanes)); rows]
            }
            Type::Array(ref element, length) => vec![Type::clone(element); length],
            Type::Struct(ref record) => record
                .members
                .iter()
                .map(|member| member.0.clone())
                .collect(),
        }
    }

    /// The scalars in logical order: members and elements in order, and matrices row by row.
    pub fn leaves(&self) -> Vec<Scalar> {
        match *self {
            Type::Numeric(scalar, shape) => vec![scalar; shape.count()],
            _ => self.parts().iter().flat_map(Type::leaves).collect(),
        }
    }

    /// For each leaf, its bits if it is a bit-field.
    pub fn bit_fields(&self) -> Vec<Option<BitField>> {
        match self {
            Type::Numeric(_, shape) => vec![None; shape.count()],
            Type::Struct(record) if !record.widths.is_empty() => {
                let offset = |index: usize| record.widths[..index].iter().sum();
                let fields = record.widths.iter().enumerate();
                fields
                    .map(|(index, &width)| {
                        Some(BitField {
                            offset: offset(index),
                            width,
                        })
                    })
                    .collect()
            }
            _ => self.parts().iter().flat_map(Type::bit_fields).collect(),
        }
    }

    pub fn has_bit_fields(&self) -> bool {
        self.bit_fields().iter().any(Option::is_some)
    }

    /// A value of this type, without the bits that its bit-fields have no room for.
    pub fn truncate(&self, value: Vec<Number>) -> Vec<Number> {
        let leaves = self.leaves().into_iter().zip(self.bit_fields()).zip(value);
        leaves
            .map(|((scalar, field), number)| {
                field.map_or(number, |field| field.truncate(scalar, number))
            })
            .collect()
    }

    /// The words in which a value lies. A leaf has one to itself, unless it is a bit-field.
    pub fn words(&self, value: &[Number]) -> Vec<(Scalar, Number)> {
        let mut words = Vec::new();
        for ((scalar, field), &number) in
            self.leaves().into_iter().zip(self.bit_fields()).zip(value)
        {
            match field {
                None => words.push((scalar, number)),
                Some(field) => {
                    let (_, earlier) = if field.offset == 0 {
                        (scalar, 0)
                    } else {
                        words.pop().expect("a first field")
                    };
                    words.push((scalar, scalar.wrap(earlier | field.placed(number))));
                }
            }
        }
        words
    }

    pub fn count(&self) -> usize {
        match self {
            Type::Numeric(_, shape) => shape.count(),
            Type::Array(element, length) => element.count() * length,
            Type::Struct(record) => record.members.iter().map(|member| member.0.count()).sum(),
        }
    }

    pub fn as_numeric(&self) -> Option<(Scalar, Shape)> {
        if let Type::Numeric(scalar, shape) = *self {
            Some((scalar, shape))
        } else {
            None
        }
    }

    pub fn scalar(&self) -> Scalar {
        self.as_numeric().expect("a numeric type").0
    }

    pub fn shape(&self) -> Shape {
        self.as_numeric().expect("a numeric type").1
    }

    pub fn holds_matrices(&self) -> bool {
        match self {
            Type::Array(element, _) => element.holds_matrices(),
            other => matches!(other, Type::Numeric(_, Shape::Matrix(..))),
        }
    }

    /// Which of this type's leaves each leaf of `to` comes from, if HLSL has that cast.
    pub fn cast_sources(&self, to: &Type) -> Option<Vec<usize>> {
        let leading = || (self.count() >= to.count()).then(|| (0..to.count()).collect());
        match (
            self.as_numeric().map(|pair| pair.1),
            to.as_numeric().map(|pair| pair.1),
        ) {
            (Some(Shape::Scalar), _) => Some(vec![0; to.count()]),
            (_, Some(Shape::Scalar)) => leading(),
            // It is not clear whether one number that is not a scalar meets bit-fields as a whole word.
            _ if self.count().min(to.count()) == 1
                && (self.has_bit_fields() || to.has_bit_fields()) =>
            {
                None
            }
            (Some(Shape::Matrix(rows, columns)), Some(Shape::Matrix(height, width))) => {
                let corner = (0..height * width).map(|at| at / width * columns + at % width);
                (height <= rows && width <= columns).then(|| corner.collect())
            }
            (Some(Shape::Matrix(..)), Some(Shape::Vector(_)))
            | (Some(Shape::Vector(_)), Some(Shape::Matrix(..))) => {
                leading().filter(|_| self.count() == to.count())
            }
            _ => leading(),
        }
    }

    /// A declaration of `name`, or with no name the type as a cast spells it.
    pub fn declare(&self, name: &str) -> String {
        let head = match *self {
            Type::Array(ref element, length) => {
                return element.declare(&format!("{name}[{length}]"));
            }
            Type::Struct(ref record) => record.name.clone(),
            Type::Numeric(scalar, Shape::Scalar) => scalar.name().into(),
            Type::Numeric(scalar, Shape::Vector(lanes)) => format!("{}{lanes}", scalar.name()),
            Type::Numeric(scalar, Shape::Matrix(rows, columns)) => {
                format!("{}{rows}x{columns}", scalar.name())
            }
        };
        if name.starts_with(char::is_alphabetic) {
            format!("{head} {name}")
        } else {
            head + name
        }
    }
}
