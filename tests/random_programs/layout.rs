//! Direct3D's packing rules, written again so that the compiler's own are not trusted.

use super::types::{Majorness, Number, Shape, Type};

const REGISTER: usize = 16;

/// Places values one after another, and notes where each of their words lies.
pub struct Packer {
    is_constant_buffer: bool,
    default: Majorness,
    offsets: Vec<usize>,
    end: usize,
}

impl Packer {
    pub fn new(is_constant_buffer: bool, default: Majorness) -> Packer {
        Packer {
            is_constant_buffer,
            default,
            offsets: Vec::new(),
            end: 0,
        }
    }

    /// The contents of a buffer of `elements`, as a `//@` line gives them.
    pub fn contents(mut self, ty: &Type, elements: &[Vec<Number>]) -> String {
        elements.iter().for_each(|_| self.place(ty, self.default));
        let words = elements.iter().flat_map(|element| ty.words(element));
        let mut placed: Vec<_> = self.offsets.iter().copied().zip(words).collect();
        placed.sort();
        let (mut text, mut end, mut current) = (String::new(), 0, "");
        let padding = |bytes: usize| {
            if bytes > 0 {
                format!(" uint16 _*{}", bytes / 2)
            } else {
                String::new()
            }
        };
        for (offset, (scalar, number)) in placed {
            if offset > end || current != scalar.stored_name() {
                current = scalar.stored_name();
                text += &format!("{} {current}", padding(offset - end));
            }
            text += &format!(" {}", scalar.show(number));
            end = offset + scalar.bytes();
        }
        text + &padding(self.end.next_multiple_of(4) - end)
    }

    fn align(&mut self, bytes: usize) {
        self.end = self.end.next_multiple_of(bytes);
    }

    fn start_register(&mut self) {
        if self.is_constant_buffer {
            self.align(REGISTER);
        }
    }

    /// Returns the offset of each lane. In a constant buffer a vector does not cross into the next register.
    fn vector(&mut self, bytes: usize, lanes: usize) -> Vec<usize> {
        self.align(bytes);
        if self.end % REGISTER + bytes * lanes > REGISTER {
            self.start_register();
        }
        let start = self.end;
        self.end += bytes * lanes;
        (start..self.end).step_by(bytes).collect()
    }

    fn place(&mut self, ty: &Type, majorness: Majorness) {
        match *ty {
            Type::Numeric(scalar, Shape::Matrix(rows, columns)) => {
                let by_row = majorness == Majorness::Row;
                let (count, lanes) = if by_row {
                    (rows, columns)
                } else {
                    (columns, rows)
                };
                let mut stored = Vec::new();
                for _ in 0..count {
                    if count > 1 {
                        self.start_register();
                    }
                    stored.push(self.vector(scalar.bytes(), lanes));
                }
                let entries = (0..rows * columns).map(|at| (at / columns, at % columns));
                self.offsets.extend(entries.map(|(row, column)| {
                    if by_row {
                        stored[row][column]
                    } else {
                        stored[column][row]
                    }
                }));
            }
            Type::Numeric(scalar, shape) => {
                let lanes = self.vector(scalar.bytes(), shape.count());
                self.offsets.extend(lanes);
            }
            Type::Array(ref element, length) => (0..length).for_each(|_| {
                self.start_register();
                self.place(element, majorness);
            }),
            Type::Struct(ref record) => {
                let widest = ty
                    .leaves()
                    .iter()
                    .map(|scalar| scalar.bytes())
                    .max()
                    .expect("a struct has a member");
                self.start_register();
                self.align(widest);
                let words = if record.widths.is_empty() {
                    &record.members[..]
                } else {
                    &record.members[..1]
                };
                words
                    .iter()
                    .for_each(|(member, own)| self.place(member, own.unwrap_or(self.default)));
                if !self.is_constant_buffer {
                    self.align(widest);
                }
            }
        }
    }
}
