//! Packs a signature's elements into rows of four components.
//!
//! This is Direct3D's prefix-stable packing: each element takes the first place that it may, so two stages agree on
//! every element of a common prefix.

pub const ROWS: usize = 32;

/// The order in which kinds of element must stand within a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    Arbitrary,
    System,
    Generated,
}

#[derive(Clone, Copy, Debug)]
pub struct Shape {
    pub rank: Rank,
    pub rows: usize,
    pub columns: usize,
    /// Elements in one row agree on their interpolation and on their width.
    pub format: (u8, u32),
    /// Clip and cull distances share two rows of their own, which may be indexed although they are system values.
    pub is_distance: bool,
}

#[derive(Clone, Copy, Default)]
struct Row {
    cells: [Option<Rank>; 4],
    format: Option<(u8, u32)>,
    /// Part of an element with several rows, which is indexed.
    indexed: bool,
    /// It holds a system value, which cannot be in an indexed row.
    fixed: bool,
}

struct Grid(Vec<Row>);

impl Grid {
    fn fits(&self, shape: Shape, row: usize, column: usize) -> bool {
        let fixes = shape.rank > Rank::Arbitrary && !shape.is_distance;
        self.0.get(row..row + shape.rows).is_some_and(|rows| {
            rows.iter().all(|row| {
                let (before, rest) = row.cells.split_at(column);
                let (own, after) = rest.split_at(shape.columns);
                row.format.is_none_or(|format| format == shape.format)
                    && !(row.indexed && fixes || row.fixed && shape.rows > 1)
                    && own.iter().all(Option::is_none)
                    && before.iter().flatten().all(|&rank| rank <= shape.rank)
                    && after.iter().flatten().all(|&rank| rank >= shape.rank)
            })
        })
    }

    fn find(&self, shape: Shape, first_row: usize) -> Option<(usize, usize)> {
        let mut places =
            (first_row..self.0.len()).flat_map(|row| (0..=4 - shape.columns).map(move |column| (row, column)));
        places.find(|&(row, column)| self.fits(shape, row, column))
    }

    fn place(&mut self, shape: Shape, (row, column): (usize, usize)) -> (usize, usize) {
        for row in &mut self.0[row..row + shape.rows] {
            row.cells[column..column + shape.columns].fill(Some(shape.rank));
            row.format = Some(shape.format);
            row.indexed |= shape.rows > 1;
            row.fixed |= shape.rank > Rank::Arbitrary && !shape.is_distance;
        }
        (row, column)
    }
}

pub struct Packer {
    grid: Grid,
    /// Distances are packed apart, and each of their rows then takes a whole row of the signature.
    distances: Grid,
    distance_rows: Vec<usize>,
}

impl Default for Packer {
    fn default() -> Packer {
        Packer {
            grid: Grid(vec![Row::default(); ROWS]),
            distances: Grid(vec![Row::default(); 2]),
            distance_rows: Vec::new(),
        }
    }
}

impl Packer {
    /// The element's first row and column, if there is room for it.
    pub fn pack(&mut self, shape: Shape) -> Option<(usize, usize)> {
        if !shape.is_distance {
            return self.grid.find(shape, 0).map(|place| self.grid.place(shape, place));
        }
        let (row, column) = self.distances.find(shape, 0)?;
        let missing = (row + shape.rows).saturating_sub(self.distance_rows.len());
        if missing > 0 {
            let whole = Shape { rows: missing, columns: 4, ..shape };
            let after = self.distance_rows.first().filter(|_| shape.rows > 1).map_or(0, |&first| first + 1);
            let (first, _) = self.grid.find(whole, after).map(|place| self.grid.place(whole, place))?;
            self.distance_rows.extend(first..first + missing);
        }
        let adjacent = shape.rows == 1 || self.distance_rows[0] + 1 == self.distance_rows[1];
        self.distances.place(shape, (row, column));
        adjacent.then_some((self.distance_rows[row], column))
    }
}
