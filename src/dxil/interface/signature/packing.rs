//! Packs a signature's elements into rows of four components.
//!
//! ```text
//! float2 a : A;                            row 0   a a d -
//! float3 b : B;                            row 1   b b b -
//! nointerpolation float c : C;             row 2   c - - -
//! float d : D;
//! ```
//!
//! An element takes the first position, row by row, where these rules hold in each of its rows:
//!
//! - The elements of a row have the same interpolation mode and the same width of component.
//! - From left to right, a row has arbitrary data, then system values, then the values that the
//!   rasteriser generates.
//! - An array can be indexed at run time, so it may not extend up or down from a row that it shares
//!   with a system value, unless that value does so too. Clip and cull distances are exempt.
//! - All clip and cull distances lie in at most two rows.
//!
//! Direct3D has two orders of packing. The prefix-stable one takes the elements as they are
//! declared, so two stages agree on every element of a common prefix. The optimised one sorts them
//! first, so two stages agree only if all their elements are the same.

use std::cmp::Reverse;

use super::element::InterpolationMode;

/// The number of rows in a signature.
pub const MAX_ROWS: usize = 32;

/// The number of components in a row.
const COLUMNS: usize = 4;

/// The number of rows that clip and cull distances share.
const CLIP_CULL_ROWS: usize = 2;

/// The first row and the first column of a packed element.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StartPosition {
    pub row: usize,
    pub column: usize,
}

/// The classes of element that the packing rules tell apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PackClass {
    /// Data with a semantic of the user's own.
    Arbitrary,
    SystemValue,
    /// Tessellation factors. They may be indexed, and so may share the rows of an array that is no
    /// longer than they are.
    TessFactor,
    /// Clip or cull distances. They may be indexed, and may share the rows of any array.
    ClipCull,
    /// A value that the rasteriser generates, such as `SV_IsFrontFace`.
    SystemGenerated,
}

impl PackClass {
    fn column_order(self) -> ColumnOrder {
        match self {
            PackClass::Arbitrary => ColumnOrder::Arbitrary,
            PackClass::SystemValue | PackClass::TessFactor | PackClass::ClipCull => {
                ColumnOrder::SystemValue
            }
            PackClass::SystemGenerated => ColumnOrder::SystemGenerated,
        }
    }

    /// Whether the other arrays in the rows of such an element must stay within those rows.
    fn limits_indexing(self) -> bool {
        !matches!(self, PackClass::Arbitrary | PackClass::ClipCull)
    }
}

/// The order in which elements must stand within a row, from left to right.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum ColumnOrder {
    Arbitrary,
    SystemValue,
    SystemGenerated,
}

/// What all the elements in one row must agree on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RowFormat {
    pub interpolation: InterpolationMode,
    /// The width of a component.
    pub bits: u32,
}

bitflags::bitflags! {
    /// The directions in which an array continues from one of its rows.
    #[derive(Clone, Copy, Default)]
    struct Continues: u8 {
        const UP = 1;
        const DOWN = 1 << 1;
    }
}

/// What the packer needs to know about a signature element.
#[derive(Clone, Copy, Debug)]
pub struct PackElement {
    pub class: PackClass,
    pub rows: usize,
    pub columns: usize,
    pub format: RowFormat,
}

impl PackElement {
    /// Returns the directions in which the element continues from its own row `offset`.
    fn continues_from(self, offset: usize) -> Continues {
        let mut directions = Continues::empty();
        directions.set(Continues::UP, offset > 0);
        directions.set(Continues::DOWN, offset + 1 < self.rows);
        directions
    }

    /// Returns the first column to try. An array of tessellation factors keeps to the last column,
    /// to leave the most room beside it.
    fn leftmost_column(self) -> usize {
        if self.class == PackClass::TessFactor && self.rows > 1 {
            COLUMNS - self.columns
        } else {
            0
        }
    }
}

/// What has been placed in one row so far.
#[derive(Clone, Copy, Default)]
struct Row {
    /// The kind of element in each column, or `None` for a free column.
    columns: [Option<ColumnOrder>; COLUMNS],
    /// The format of the row's elements, or `None` for an empty row.
    format: Option<RowFormat>,
    /// The directions in which any of the row's elements continues.
    continues: Continues,
    /// Whether the row holds a system value that keeps `continues` from growing.
    limits_indexing: bool,
}

impl Row {
    /// Whether this row can hold the row `offset` of an element that starts at `column`.
    fn accepts(&self, element: PackElement, offset: usize, column: usize) -> bool {
        if self.format.is_some_and(|format| format != element.format) {
            return false;
        }

        // An array may not continue in a direction in which a system value in its row does not.
        // That is checked for a new system value, and then for one that is in the row already.
        let continues = element.continues_from(offset);
        if element.class.limits_indexing() && !continues.contains(self.continues) {
            return false;
        }
        if self.limits_indexing && !self.continues.contains(continues) {
            return false;
        }

        let order = element.class.column_order();
        let (left, rest) = self.columns.split_at(column);
        let (wanted, right) = rest.split_at(element.columns);
        wanted.iter().all(Option::is_none)
            && left.iter().flatten().all(|&other| other <= order)
            && right.iter().flatten().all(|&other| other >= order)
    }
}

/// The rows that elements are packed into.
struct Grid {
    rows: Vec<Row>,
}

impl Grid {
    fn new(row_count: usize) -> Grid {
        Grid {
            rows: vec![Row::default(); row_count],
        }
    }

    fn fits(&self, element: PackElement, start: StartPosition) -> bool {
        let Some(rows) = self.rows.get(start.row..start.row + element.rows) else {
            return false;
        };
        rows.iter()
            .enumerate()
            .all(|(offset, row)| row.accepts(element, offset, start.column))
    }

    /// Returns the first position, from `first_row` down, at which the element fits.
    fn find_room(&self, element: PackElement, first_row: usize) -> Option<StartPosition> {
        for row in first_row..self.rows.len() {
            for column in element.leftmost_column()..=COLUMNS - element.columns {
                let start = StartPosition { row, column };
                if self.fits(element, start) {
                    return Some(start);
                }
            }
        }
        None
    }

    /// Puts the element at a position where it fits.
    fn occupy(&mut self, element: PackElement, start: StartPosition) {
        let order = element.class.column_order();
        for offset in 0..element.rows {
            let row = &mut self.rows[start.row + offset];
            row.columns[start.column..start.column + element.columns].fill(Some(order));
            row.format = Some(element.format);
            row.continues |= element.continues_from(offset);
            row.limits_indexing |= element.class.limits_indexing();
        }
    }

    /// Puts the element at the first position where it fits.
    fn place(&mut self, element: PackElement) -> Option<StartPosition> {
        let start = self.find_room(element, 0)?;
        self.occupy(element, start);
        Some(start)
    }

    /// Places the elements in order, and returns their positions if all of them fit.
    fn place_all(&mut self, elements: &[PackElement]) -> Option<Vec<StartPosition>> {
        elements
            .iter()
            .map(|&element| self.place(element))
            .collect()
    }
}

/// Packs a vertex shader's inputs, to each of which the input assembler gives rows of its own.
/// Returns the position of each element, or `None` where there is no room.
pub fn pack_vertex_inputs(elements: &[PackElement]) -> Vec<Option<StartPosition>> {
    let mut positions = Vec::with_capacity(elements.len());
    let mut row = 0;
    for element in elements {
        if row + element.rows <= MAX_ROWS {
            positions.push(Some(StartPosition { row, column: 0 }));
        } else {
            positions.push(None);
        }
        row += element.rows;
    }
    positions
}

/// Packs the elements in their order. Returns the position of each, or `None` where there is no
/// room.
pub fn pack_prefix_stable(elements: &[PackElement]) -> Vec<Option<StartPosition>> {
    let mut grid = Grid::new(MAX_ROWS);
    let mut clip_cull = ClipCullRows {
        contents: Grid::new(CLIP_CULL_ROWS),
        signature_rows: Vec::new(),
    };

    let mut positions = Vec::with_capacity(elements.len());
    for &element in elements {
        positions.push(match element.class {
            PackClass::ClipCull => clip_cull.place(element, &mut grid),
            _ => grid.place(element),
        });
    }
    positions
}

/// The rows of clip and cull distances in prefix-stable packing. The distances are packed apart
/// from the other elements, and each row that they need takes a whole row of the signature.
struct ClipCullRows {
    contents: Grid,
    /// The row of the signature that has been reserved for each row of `contents` that is in use.
    signature_rows: Vec<usize>,
}

impl ClipCullRows {
    /// Places a distance, and returns its position in `signature`.
    fn place(&mut self, element: PackElement, signature: &mut Grid) -> Option<StartPosition> {
        let start = self.contents.find_room(element, 0)?;
        let is_array = element.rows > 1;

        let missing_rows = (start.row + element.rows).saturating_sub(self.signature_rows.len());
        if missing_rows > 0 {
            let whole_rows = PackElement {
                rows: missing_rows,
                columns: COLUMNS,
                ..element
            };
            // The second row of an array must come after its first.
            let first_row = match self.signature_rows.first() {
                Some(&row) if is_array => row + 1,
                _ => 0,
            };
            let reserved = signature.find_room(whole_rows, first_row)?;
            signature.occupy(whole_rows, reserved);
            self.signature_rows
                .extend(reserved.row..reserved.row + missing_rows);
        }
        self.contents.occupy(element, start);

        if is_array && self.signature_rows[0] + 1 != self.signature_rows[1] {
            return None;
        }
        Some(StartPosition {
            row: self.signature_rows[start.row],
            column: start.column,
        })
    }
}

/// The groups in which optimised packing places elements, from the first to the last.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum PackingPhase {
    WholeRows,
    TessFactorArrays,
    Arbitrary,
    SystemValues,
    ClipCull,
    SystemGenerated,
}

impl PackingPhase {
    fn of(element: PackElement) -> PackingPhase {
        match element.class {
            PackClass::Arbitrary | PackClass::SystemValue if element.columns == COLUMNS => {
                PackingPhase::WholeRows
            }
            PackClass::TessFactor if element.rows > 1 => PackingPhase::TessFactorArrays,
            PackClass::Arbitrary => PackingPhase::Arbitrary,
            PackClass::SystemValue | PackClass::TessFactor => PackingPhase::SystemValues,
            PackClass::ClipCull => PackingPhase::ClipCull,
            PackClass::SystemGenerated => PackingPhase::SystemGenerated,
        }
    }
}

/// Packs the elements that are hardest to place first. Returns the position of each, or `None`
/// where there is no room.
pub fn pack_optimised(elements: &[PackElement]) -> Vec<Option<StartPosition>> {
    // Within a phase, the elements go by interpolation mode, and then from large to small.
    let phase_of = |index: usize| PackingPhase::of(elements[index]);
    let mut order: Vec<usize> = (0..elements.len()).collect();
    order.sort_by_key(|&index| {
        let element = elements[index];
        let largest_first = Reverse((element.rows, element.columns));
        (phase_of(index), element.format.interpolation, largest_first)
    });

    let mut grid = Grid::new(MAX_ROWS);
    let mut positions = vec![None; elements.len()];
    for phase in order.chunk_by(|&left, &right| phase_of(left) == phase_of(right)) {
        if phase_of(phase[0]) != PackingPhase::ClipCull {
            for &index in phase {
                positions[index] = grid.place(elements[index]);
            }
            continue;
        }

        // The distances are placed together: either all of them fit, or none is placed.
        let distances: Vec<PackElement> = phase.iter().map(|&index| elements[index]).collect();
        let starts = if distances.iter().any(|distance| distance.rows > 1) {
            place_in_adjacent_rows(&mut grid, &distances)
        } else {
            place_in_any_two_rows(&mut grid, &distances)
        };
        if let Some(starts) = starts {
            for (&index, start) in phase.iter().zip(starts) {
                positions[index] = Some(start);
            }
        }
    }
    positions
}

/// Puts the clip and cull distances into the first two adjacent rows that have room for them all.
fn place_in_adjacent_rows(
    grid: &mut Grid,
    distances: &[PackElement],
) -> Option<Vec<StartPosition>> {
    for first_row in 0..=MAX_ROWS - CLIP_CULL_ROWS {
        let mut trial = Grid {
            rows: grid.rows[first_row..first_row + CLIP_CULL_ROWS].to_vec(),
        };
        let Some(mut starts) = trial.place_all(distances) else {
            continue;
        };
        for (&distance, start) in distances.iter().zip(&mut starts) {
            start.row += first_row;
            grid.occupy(distance, *start);
        }
        return Some(starts);
    }
    None
}

/// Places clip and cull distances of which none is an array. They are first packed into two empty
/// rows, and the contents of each of those rows then go into the signature as one element.
fn place_in_any_two_rows(grid: &mut Grid, distances: &[PackElement]) -> Option<Vec<StartPosition>> {
    let relative_starts = Grid::new(CLIP_CULL_ROWS).place_all(distances)?;

    let mut merged_rows: [Option<PackElement>; CLIP_CULL_ROWS] = [None; CLIP_CULL_ROWS];
    for (&distance, start) in distances.iter().zip(&relative_starts) {
        match &mut merged_rows[start.row] {
            Some(merged) => merged.columns += distance.columns,
            None => merged_rows[start.row] = Some(distance),
        }
    }
    let row_starts = merged_rows.map(|merged| grid.place(merged?));

    let mut starts = Vec::with_capacity(distances.len());
    for relative in relative_starts {
        let row_start = row_starts[relative.row]?;
        starts.push(StartPosition {
            row: row_start.row,
            column: row_start.column + relative.column,
        });
    }
    Some(starts)
}
