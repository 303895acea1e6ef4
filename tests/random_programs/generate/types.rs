//! Draws the types of a random program, and numbers of those types.

use std::rc::Rc;

use super::Generator;
use crate::random_programs::scalar::{Number, Scalar};
use crate::random_programs::types::{Majorness, Member, Shape, StructType, Type};
use crate::support::random::Random;

/// The most scalars that a struct or an array may hold.
const MAX_LEAVES: usize = 14;

const SCALARS_OF_16_BITS: [Scalar; 3] = [Scalar::Int16, Scalar::Uint16, Scalar::Half];
const SCALARS_OF_64_BITS: [Scalar; 3] = [Scalar::Int64, Scalar::Uint64, Scalar::Double];

const MATRIX_SHAPES: [Shape; 7] = [
    Shape::Matrix(1, 1),
    Shape::Matrix(1, 3),
    Shape::Matrix(2, 1),
    Shape::Matrix(4, 1),
    Shape::Matrix(2, 2),
    Shape::Matrix(2, 4),
    Shape::Matrix(4, 2),
];

/// The values for the last enumerator. The value decides whether the enum is signed, and whether
/// it needs 64 bits.
#[rustfmt::skip]
const LAST_ENUMERATORS: [Number; 9] = [
    3, 7, 200, -4, -100, 0x8000_0000, 0xffff_ffff, 0x1_0000_0005, -0x8000_0001,
];

impl Generator {
    /// Chooses the program's three scalar types, of which one may have 16 or 64 bits.
    pub(super) fn choose_scalars(&mut self, has_16_bit_types: bool) {
        self.scalars = vec![
            self.pick(&[Scalar::Int, Scalar::Float]),
            self.pick(&[Scalar::Int, Scalar::Uint, Scalar::Float]),
            self.pick(&[Scalar::Bool, Scalar::Int, Scalar::Uint, Scalar::Float]),
        ];
        if has_16_bit_types {
            let families = [SCALARS_OF_64_BITS, SCALARS_OF_16_BITS, SCALARS_OF_16_BITS];
            let family = self.pick(&families);
            self.scalars[1] = self.pick(&family);
        } else if self.one_in(4) {
            self.scalars[1] = self.pick(&SCALARS_OF_64_BITS);
        }
    }

    /// Chooses the program's usual types: a matrix, another numeric type, and three structs or
    /// arrays, each of which may contain the earlier types.
    pub(super) fn choose_types(&mut self) {
        let scalar = self.scalar();
        let rows = 2 + self.below(2);
        let columns = 2 + self.below(2);
        let matrix = Type::Numeric(scalar, Shape::Matrix(rows, columns));
        self.types = vec![matrix, self.numeric_type()];

        for _ in 0..3 {
            let mut ty = self.aggregate_type();
            while ty.leaf_count() > MAX_LEAVES {
                ty = self.aggregate_type();
            }
            if matches!(ty, Type::Struct(_)) {
                self.program.structs.push(ty.clone());
            }
            self.types.push(ty);
        }
    }

    pub(super) fn choose_enumerators(&mut self) {
        let last = self.pick(&LAST_ENUMERATORS);
        let first = self.below(3) as Number;
        self.program.enumerators = [first, first + 1, last];
    }

    /// Draws a new struct or array type.
    fn aggregate_type(&mut self) -> Type {
        if self.one_in(8) {
            return self.bit_field_struct();
        }
        if self.one_in(2) {
            let element = self.any_type();
            let length = self.pick(&[1, 2, 2, 3, 3, 4, 5]);
            return Type::Array(Rc::new(element), length);
        }

        let mut members = Vec::new();
        for _ in 0..1 + self.below(3) {
            let ty = self.any_type();
            let mut majorness =
                self.pick(&[None, None, Some(Majorness::Row), Some(Majorness::Column)]);
            if !ty.takes_majorness() {
                majorness = None;
            }
            members.push(Member {
                ty,
                majorness,
                bit_width: None,
            });
        }
        self.struct_type(members)
    }

    /// Draws a struct of two to four bit-fields, which fill 32 bits.
    fn bit_field_struct(&mut self) -> Type {
        let scalar = self.pick(&[Scalar::Uint, Scalar::Uint, Scalar::Int]);
        let mut widths = Vec::new();
        for _ in 0..1 + self.below(3) {
            widths.push(1 + self.below(10));
        }
        widths.push(32 - widths.iter().sum::<usize>());

        let mut members = Vec::new();
        for width in widths {
            members.push(Member {
                ty: Type::Numeric(scalar, Shape::Scalar),
                majorness: None,
                bit_width: Some(width),
            });
        }
        self.struct_type(members)
    }

    /// Makes a struct type that is named as the next struct of the program.
    fn struct_type(&self, members: Vec<Member>) -> Type {
        let name = format!("S{}", self.program.structs.len());
        Type::Struct(Rc::new(StructType { name, members }))
    }

    /// Draws one of the program's scalar types.
    pub(super) fn scalar(&mut self) -> Scalar {
        self.pick(&self.scalars.clone())
    }

    /// Draws a scalar, vector or matrix type.
    pub(super) fn numeric_type(&mut self) -> Type {
        let shape = match self.below(8) {
            0..3 => Shape::Scalar,
            3..7 if self.has_long_vectors => Shape::Vector(self.pick(&[1, 3, 4, 5, 5, 6, 6, 8, 9])),
            3..7 => Shape::Vector(self.pick(&[1, 2, 2, 3, 3, 4, 4])),
            _ => self.pick(&MATRIX_SHAPES),
        };
        Type::Numeric(self.scalar(), shape)
    }

    /// Draws one of the program's usual types, or sometimes any numeric type.
    pub(super) fn any_type(&mut self) -> Type {
        if self.one_in(3) {
            self.numeric_type()
        } else {
            self.pick(&self.types.clone())
        }
    }

    /// Draws a value of a scalar type. Most values are small, so that most arithmetic is defined.
    pub(super) fn number(&mut self, scalar: Scalar) -> Number {
        let is_negative = !scalar.is_unsigned() && self.one_in(6);
        if scalar == Scalar::Bool {
            return self.below(2) as Number;
        }

        let magnitude = if scalar.is_float() {
            // A multiple of 0.5 below 10.
            self.below(20) as Number * scalar.one() / 2
        } else {
            let end = self.integer_range(scalar);
            self.below(end) as Number
        };
        if is_negative { -magnitude } else { magnitude }
    }

    /// Draws the number that the magnitude of a random integer stays below.
    fn integer_range(&mut self, scalar: Scalar) -> usize {
        if scalar == Scalar::Uint && self.one_in(12) {
            1 << 32
        } else if scalar.is_64_bit_integer() && self.one_in(12) {
            1 << 40
        } else if self.one_in(60) {
            1 << (8 * scalar.size() - 1)
        } else {
            12
        }
    }
}
