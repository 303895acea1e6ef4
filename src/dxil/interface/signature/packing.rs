//! Packs a signature's elements into rows of four components.
//!
//! In Direct3D's prefix-stable packing each element takes the first place that it may, so two stages agree on every
//! element of a common prefix. Its optimised packing sorts them first, so they agree only if all elements are the same.

use std::cmp::Reverse;

/// The number of rows in a signature.
pub const MAX_ROWS: usize = 32;
/// Clip and cull distances share this many rows.
const DISTANCE_ROWS: usize = 2;

/// The first row and the first column of a packed element.
pub type StartPosition = (usize, usize);

/// What decides which elements may share a row, and in which order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PackClass {
    Arbitrary,
    SystemValue,
    /// A system value that may be indexed, and so may lie in the rows of an array that is no longer than it is.
    TessFactor,
    /// A system value that may be indexed, and may lie in the rows of any array.
    ClipCull,
    /// Made by the rasteriser.
    SystemGenerated,
}

impl PackClass {
    /// The order in which elements must stand within a row.
    fn rank(self) -> u8 {
        match self {
            PackClass::Arbitrary => 0,
            PackClass::SystemValue | PackClass::TessFactor | PackClass::ClipCull => 1,
            PackClass::SystemGenerated => 2,
        }
    }
}

/// What the packer needs to know about a signature element.
#[derive(Clone, Copy, Debug)]
pub struct PackElement {
    pub class: PackClass,
    pub rows: usize,
    pub columns: usize,
    /// The interpolation mode and the width in bits. Elements in one row must agree on both.
    pub format: (u8, u32),
}

impl PackElement {
    /// A bit for whether the element goes on above its row `at`, and one for below.
    fn reach(self, at: usize) -> u8 {
        u8::from(at > 0) | u8::from(at + 1 < self.rows) << 1
    }

    /// Tessellation factors that are arrays keep to the last column, to leave the most room beside them.
    fn first_column(self) -> usize {
        if self.class == PackClass::TessFactor && self.rows > 1 {
            4 - self.columns
        } else {
            0
        }
    }
}

#[derive(Clone, Copy, Default)]
struct Row {
    ranks: [Option<u8>; 4],
    format: Option<(u8, u32)>,
    /// The union of [`PackElement::reach`] over its elements.
    reach: u8,
    /// It holds a system value, so its reach cannot grow.
    fixed: bool,
}

#[derive(Clone)]
struct Grid(Vec<Row>);

impl Grid {
    fn new(rows: usize) -> Grid {
        Grid(vec![Row::default(); rows])
    }

    fn fits(&self, shape: PackElement, (row, column): StartPosition) -> bool {
        let (rank, fixes) = (
            shape.class.rank(),
            !matches!(shape.class, PackClass::Arbitrary | PackClass::ClipCull),
        );
        self.0.get(row..row + shape.rows).is_some_and(|rows| {
            rows.iter().enumerate().all(|(at, row)| {
                let (before, rest) = row.ranks.split_at(column);
                let ((own, after), reach) = (rest.split_at(shape.columns), shape.reach(at));
                row.format.is_none_or(|format| format == shape.format)
                    && !(fixes && row.reach & !reach != 0 || row.fixed && reach & !row.reach != 0)
                    && own.iter().all(Option::is_none)
                    && before.iter().flatten().all(|&other| other <= rank)
                    && after.iter().flatten().all(|&other| other >= rank)
            })
        })
    }

    fn find(&self, shape: PackElement, first_row: usize) -> Option<StartPosition> {
        let columns = shape.first_column()..=4 - shape.columns;
        let mut places = (first_row..self.0.len())
            .flat_map(|row| columns.clone().map(move |column| (row, column)));
        places.find(|&place| self.fits(shape, place))
    }

    fn take(&mut self, shape: PackElement, (row, column): StartPosition) -> StartPosition {
        for (at, row) in self.0[row..row + shape.rows].iter_mut().enumerate() {
            row.ranks[column..column + shape.columns].fill(Some(shape.class.rank()));
            row.format = Some(shape.format);
            row.reach |= shape.reach(at);
            row.fixed |= !matches!(shape.class, PackClass::Arbitrary | PackClass::ClipCull);
        }
        (row, column)
    }

    fn pack(&mut self, shape: PackElement, first_row: usize) -> Option<StartPosition> {
        self.find(shape, first_row)
            .map(|place| self.take(shape, place))
    }
}

/// Packs the elements in their order. Returns the position of each, or `None` where there is no
/// room.
pub fn pack_prefix_stable(shapes: &[PackElement]) -> Vec<Option<StartPosition>> {
    // Distances are packed apart, and each of their rows then takes a whole row of the signature.
    let (mut grid, mut distances, mut distance_rows) =
        (Grid::new(MAX_ROWS), Grid::new(DISTANCE_ROWS), Vec::new());
    let pack = |&shape: &PackElement| {
        if shape.class != PackClass::ClipCull {
            return grid.pack(shape, 0);
        }
        let (row, column) = distances.find(shape, 0)?;
        let missing = (row + shape.rows).saturating_sub(distance_rows.len());
        if missing > 0 {
            let after = distance_rows
                .first()
                .filter(|_| shape.rows > 1)
                .map_or(0, |&first| first + 1);
            let (first, _) = grid.pack(
                PackElement {
                    rows: missing,
                    columns: 4,
                    ..shape
                },
                after,
            )?;
            distance_rows.extend(first..first + missing);
        }
        let adjacent = shape.rows == 1 || distance_rows[0] + 1 == distance_rows[1];
        distances.take(shape, (row, column));
        adjacent.then_some((distance_rows[row], column))
    };
    shapes.iter().map(pack).collect()
}

/// Packs the elements that are hardest to place first. Returns the position of each, or `None`
/// where there is no room.
pub fn pack_optimised(shapes: &[PackElement]) -> Vec<Option<StartPosition>> {
    let turn = |shape: PackElement| match shape.class {
        PackClass::Arbitrary | PackClass::SystemValue if shape.columns == 4 => 0,
        PackClass::TessFactor if shape.rows > 1 => 1,
        PackClass::Arbitrary => 2,
        PackClass::SystemValue | PackClass::TessFactor => 3,
        PackClass::ClipCull => 4,
        PackClass::SystemGenerated => 5,
    };
    let mut order: Vec<(usize, PackElement)> = shapes.iter().copied().enumerate().collect();
    order.sort_by_key(|&(_, shape)| {
        (
            turn(shape),
            shape.format.0,
            Reverse((shape.rows, shape.columns)),
        )
    });
    let (mut grid, mut places) = (Grid::new(MAX_ROWS), vec![None; shapes.len()]);
    for group in order.chunk_by(|x, y| turn(x.1) == turn(y.1)) {
        let members: Vec<PackElement> = group.iter().map(|member| member.1).collect();
        let found = match members[0].class {
            PackClass::ClipCull => pack_distances(&mut grid, &members)
                .unwrap_or_default()
                .into_iter()
                .map(Some)
                .collect(),
            _ => members
                .iter()
                .map(|&shape| grid.pack(shape, 0))
                .collect::<Vec<_>>(),
        };
        group
            .iter()
            .zip(found)
            .for_each(|(&(index, _), place)| places[index] = place);
    }
    places
}

/// Puts all distances into what is left of two rows, which are neighbours if any distance is an array.
fn pack_distances(grid: &mut Grid, shapes: &[PackElement]) -> Option<Vec<StartPosition>> {
    let within = |mut rows: Grid| {
        shapes
            .iter()
            .map(|&shape| rows.pack(shape, 0))
            .collect::<Option<Vec<_>>>()
    };
    if shapes.iter().any(|shape| shape.rows > 1) {
        let mut pairs = grid.0.windows(DISTANCE_ROWS).enumerate();
        let (first, places) =
            pairs.find_map(|(first, pair)| Some((first, within(Grid(pair.into()))?)))?;
        let take = |(&shape, (row, column)): (&PackElement, StartPosition)| {
            grid.take(shape, (first + row, column))
        };
        return Some(shapes.iter().zip(places).map(take).collect());
    }
    let apart = within(Grid::new(DISTANCE_ROWS))?;
    let starts: [Option<StartPosition>; DISTANCE_ROWS] = std::array::from_fn(|row| {
        let members = shapes
            .iter()
            .zip(&apart)
            .filter(|(_, place)| place.0 == row)
            .map(|(&shape, _)| shape);
        grid.pack(
            members.reduce(|x, y| PackElement {
                columns: x.columns + y.columns,
                ..x
            })?,
            0,
        )
    });
    apart
        .into_iter()
        .map(|(row, column)| starts[row].map(|start| (start.0, start.1 + column)))
        .collect()
}
