//! Lists the scalars of a buffer's member, each with its name and its bytes. These are its *cells*.
//!
//! The cells come in the order in which a flattening cast, such as from a struct to an array, reads
//! them: a struct's members as they are declared, and a matrix row by row, whatever its majorness.
//! So their bytes need not ascend:
//!
//! ```text
//! column_major float2x2 m;      in a constant buffer
//!
//! m._m00  0..4     m._m01  16..20     m._m10  4..8     m._m11  20..24
//! ```

use std::ops::Range;

use super::member::{MatrixSteps, Member};
use crate::types::{MAX_SHORT_LANES, Scalar, Shape, TyKind};

/// An abridged listing shows every element of an array that is no longer than this.
const SHORT_ARRAY: u32 = 4;
/// Of a longer array, an abridged listing shows this many elements at the start, and then the last.
const LEADING_ELEMENTS: u32 = 2;

const LANE_NAMES: [char; 4] = ['x', 'y', 'z', 'w'];

/// One scalar in a buffer. In an abridged listing, a cell can also stand for a run of an array's
/// elements.
#[derive(Clone)]
pub struct Cell {
    /// The expression that the shader would write for the scalar, such as `lights[0].position.x`.
    pub path: String,
    /// The length of the part of `path` that names the member.
    member_path_length: usize,
    /// The cell's bytes, counted from the start of the buffer.
    pub bytes: Range<u64>,
    /// For a bit-field, the bits that it takes in those bytes.
    pub bits: Option<Range<u8>>,
}

impl Cell {
    /// The cell's path without the component at its end, such as `.x` or `._m01`.
    pub fn member_path(&self) -> &str {
        &self.path[..self.member_path_length]
    }
}

/// How much of a long array to list.
#[derive(Clone, Copy, PartialEq)]
pub enum ArrayDetail {
    /// Every element.
    Full,
    /// The first two elements and the last, with one cell for all those between them.
    Abridged,
}

/// Lists the cells of `member`. A structured buffer counts as one element.
///
/// Once there are `limit` cells, no further element or struct is entered. The list can still end up
/// somewhat longer than `limit`.
pub fn cells_of(member: &Member, detail: ArrayDetail, limit: usize) -> Vec<Cell> {
    let mut collector = CellCollector {
        detail,
        limit,
        cells: Vec::new(),
    };
    collector.add_member(member);
    collector.cells
}

struct CellCollector {
    detail: ArrayDetail,
    limit: usize,
    cells: Vec<Cell>,
}

impl CellCollector {
    fn has_room(&self) -> bool {
        self.cells.len() < self.limit
    }

    fn add_member(&mut self, member: &Member) {
        if let TyKind::Array(_, length) = member.types.kind(member.ty) {
            // The only array without a length is a structured buffer's.
            self.add_array(member, length.unwrap_or(1));
        } else if let Some((scalar, shape)) = member.numeric_type() {
            self.add_scalars(member, scalar, shape);
        } else if self.has_room() {
            for child in member.children() {
                self.add_member(&child);
            }
        }
    }

    fn add_array(&mut self, array: &Member, length: u32) {
        let skips_middle = self.detail == ArrayDetail::Abridged && length > SHORT_ARRAY;
        let mut index = 0;
        while index < length && self.has_room() {
            if skips_middle && index == LEADING_ELEMENTS {
                let last = length - 1;
                self.add_skipped_elements(array, index..last);
                index = last;
            }
            self.add_member(&array.element(index));
            index += 1;
        }
    }

    /// Adds one cell for a run of elements. Its path, such as `weights[2..6]`, includes both ends.
    fn add_skipped_elements(&mut self, array: &Member, skipped: Range<u32>) {
        let path = format!("{}[{}..{}]", array.path, skipped.start, skipped.end - 1);
        self.cells.push(Cell {
            member_path_length: path.len(),
            path,
            bytes: array.element(skipped.start).offset..array.element(skipped.end).offset,
            bits: None,
        });
    }

    /// Adds a cell for each component of a scalar, a vector or a matrix.
    fn add_scalars(&mut self, member: &Member, scalar: Scalar, shape: Shape) {
        let scalar_size = u64::from(scalar.bytes());
        // A scalar or a vector is a single row.
        let steps = member.matrix_steps().unwrap_or(MatrixSteps {
            next_row: 0,
            next_column: scalar_size,
        });

        let (rows, columns) = shape.grid();
        for row in 0..rows {
            for column in 0..columns {
                let component = match shape {
                    Shape::Scalar => String::new(),
                    Shape::Vector(length) if length > MAX_SHORT_LANES => format!("[{column}]"),
                    Shape::Vector(_) => format!(".{}", LANE_NAMES[usize::from(column)]),
                    Shape::Matrix(..) => format!("._m{row}{column}"),
                };
                let start = member.offset
                    + u64::from(row) * steps.next_row
                    + u64::from(column) * steps.next_column;
                self.cells.push(Cell {
                    path: format!("{}{component}", member.path),
                    member_path_length: member.path.len(),
                    bytes: start..start + scalar_size,
                    bits: member.bits.clone(),
                });
            }
        }
    }
}
