//! Lays out the buffers of random programs by Direct3D's packing rules. The rules are written
//! again here so that the test does not trust the compiler's own.
//!
//! The result is the text of a `//@` directive, in which `_*N` stands for N values of padding. A
//! *word* here is one stored scalar of any size, or the integer that bit-fields share.
//!
//! ```text
//! struct { float a; double b; } = { 1, 2 }   ->   float 1.0 uint16 _*2 double 2.0
//! ```

use super::types::{Majorness, Shape, StructType, Type, Value};

/// The size in bytes of a register of a constant buffer.
const REGISTER_SIZE: usize = 16;

/// The rules by which a buffer is packed.
#[derive(Clone, Copy, PartialEq)]
pub enum Packing {
    /// A struct, an array's element and a matrix's row or column each start a register, and a
    /// vector does not cross into the next register.
    ConstantBuffer,
    /// Each scalar is aligned to its size, as in C. Byte-address buffers are packed like this too.
    StructuredBuffer,
}

/// Returns the contents of a buffer whose elements have the type `ty`, as a `//@` directive gives
/// them. The text starts with a space.
pub fn buffer_contents(
    ty: &Type,
    elements: &[Value],
    packing: Packing,
    default_majorness: Majorness,
) -> String {
    let mut packer = Packer {
        packing,
        default_majorness,
        word_offsets: Vec::new(),
        size: 0,
    };
    let mut words = Vec::new();
    for element in elements {
        packer.place(ty, default_majorness);
        words.extend(ty.words(element));
    }

    // A column-major matrix is not stored in the order of its words.
    let mut placed_words: Vec<_> = packer.word_offsets.into_iter().zip(words).collect();
    placed_words.sort();

    let mut text = String::new();
    let mut end = 0;
    let mut current_type = "";
    for (offset, (scalar, number)) in placed_words {
        // A type's name holds for the values after it, until padding or another name.
        if offset > end || current_type != scalar.directive_name() {
            current_type = scalar.directive_name();
            text += &format!("{} {current_type}", padding(offset - end));
        }
        text += &format!(" {}", scalar.format(number));
        end = offset + scalar.size();
    }
    // The buffer is padded to a multiple of four bytes.
    text + &padding(packer.size.next_multiple_of(4) - end)
}

/// Returns the text for an even number of bytes whose values do not matter.
fn padding(bytes: usize) -> String {
    if bytes == 0 {
        return String::new();
    }
    format!(" uint16 _*{}", bytes / 2)
}

/// Places values one after another in a buffer.
struct Packer {
    packing: Packing,
    default_majorness: Majorness,
    /// The offset of each word placed so far, in the order of [`Type::words`].
    word_offsets: Vec<usize>,
    /// The number of bytes used so far.
    size: usize,
}

impl Packer {
    /// Places a value. `majorness` applies if the value is a matrix or an array of matrices.
    fn place(&mut self, ty: &Type, majorness: Majorness) {
        match ty {
            Type::Numeric(scalar, Shape::Matrix(rows, columns)) => {
                self.place_matrix(scalar.size(), *rows, *columns, majorness);
            }
            Type::Numeric(scalar, shape) => {
                let offsets = self.reserve_vector(scalar.size(), shape.leaf_count());
                self.word_offsets.extend(offsets);
            }
            Type::Array(element, length) => {
                for _ in 0..*length {
                    self.start_register();
                    self.place(element, majorness);
                }
            }
            Type::Struct(record) => {
                let largest_scalar = ty.leaves().iter().map(|scalar| scalar.size()).max();
                self.place_struct(record, largest_scalar.expect("a struct has a member"));
            }
        }
    }

    /// Places a matrix as a series of vectors, which are either its rows or its columns.
    fn place_matrix(&mut self, lane_size: usize, rows: usize, columns: usize, order: Majorness) {
        let (vector_count, lanes) = match order {
            Majorness::Row => (rows, columns),
            Majorness::Column => (columns, rows),
        };
        let mut vectors = Vec::new();
        for _ in 0..vector_count {
            // A matrix that is stored as one vector is packed like a vector.
            if vector_count > 1 {
                self.start_register();
            }
            vectors.push(self.reserve_vector(lane_size, lanes));
        }

        for index in 0..rows * columns {
            let row = index / columns;
            let column = index % columns;
            self.word_offsets.push(match order {
                Majorness::Row => vectors[row][column],
                Majorness::Column => vectors[column][row],
            });
        }
    }

    fn place_struct(&mut self, record: &StructType, alignment: usize) {
        self.start_register();
        self.align(alignment);

        // Bit-fields all lie in the word of the first one.
        let members = if record.is_made_of_bit_fields() {
            &record.members[..1]
        } else {
            &record.members[..]
        };
        for member in members {
            let majorness = member.majorness.unwrap_or(self.default_majorness);
            self.place(&member.ty, majorness);
        }

        if self.packing == Packing::StructuredBuffer {
            self.align(alignment);
        }
    }

    /// Makes room for a vector or a scalar, and returns the offset of each lane.
    fn reserve_vector(&mut self, lane_size: usize, lanes: usize) -> Vec<usize> {
        self.align(lane_size);
        if self.size % REGISTER_SIZE + lane_size * lanes > REGISTER_SIZE {
            self.start_register();
        }
        let start = self.size;
        self.size += lane_size * lanes;
        (start..self.size).step_by(lane_size).collect()
    }

    /// Moves to the start of a register, if the buffer has registers.
    fn start_register(&mut self) {
        if self.packing == Packing::ConstantBuffer {
            self.align(REGISTER_SIZE);
        }
    }

    fn align(&mut self, alignment: usize) {
        self.size = self.size.next_multiple_of(alignment);
    }
}
