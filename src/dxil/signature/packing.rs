//! Packs a signature's elements into rows of four components.
//!
//! In Direct3D's prefix-stable packing each element takes the first place that it may, so two stages agree on every
//! element of a common prefix. Its optimised packing sorts them first, so they agree only if all elements are the same.

use std::cmp::Reverse;

pub const ROWS: usize = 32;
/// Clip and cull distances share this many rows.
const DISTANCE_ROWS: usize = 2;

/// A first row and column.
pub type Place = (usize, usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Arbitrary,
    System,
    /// A system value that may be indexed, and so may lie in the rows of an array that is no longer than it is.
    Factor,
    /// A system value that may be indexed, and may lie in the rows of any array.
    Distance,
    /// Made by the rasteriser.
    Generated,
}

impl Class {
    /// The order in which elements must stand within a row.
    fn rank(self) -> u8 {
        match self {
            Class::Arbitrary => 0,
            Class::System | Class::Factor | Class::Distance => 1,
            Class::Generated => 2,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Shape {
    pub class: Class,
    pub rows: usize,
    pub columns: usize,
    /// Elements in one row agree on their interpolation and on their width.
    pub format: (u8, u32),
}

impl Shape {
    /// A bit for whether the element goes on above its row `at`, and one for below.
    fn reach(self, at: usize) -> u8 {
        u8::from(at > 0) | u8::from(at + 1 < self.rows) << 1
    }

    /// Tessellation factors that are arrays keep to the last column, to leave the most room beside them.
    fn first_column(self) -> usize {
        if self.class == Class::Factor && self.rows > 1 {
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
    /// The union of [`Shape::reach`] over its elements.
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

    fn fits(&self, shape: Shape, (row, column): Place) -> bool {
        let (rank, fixes) = (
            shape.class.rank(),
            !matches!(shape.class, Class::Arbitrary | Class::Distance),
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

    fn find(&self, shape: Shape, first_row: usize) -> Option<Place> {
        let columns = shape.first_column()..=4 - shape.columns;
        let mut places = (first_row..self.0.len())
            .flat_map(|row| columns.clone().map(move |column| (row, column)));
        places.find(|&place| self.fits(shape, place))
    }

    fn take(&mut self, shape: Shape, (row, column): Place) -> Place {
        for (at, row) in self.0[row..row + shape.rows].iter_mut().enumerate() {
            row.ranks[column..column + shape.columns].fill(Some(shape.class.rank()));
            row.format = Some(shape.format);
            row.reach |= shape.reach(at);
            row.fixed |= !matches!(shape.class, Class::Arbitrary | Class::Distance);
        }
        (row, column)
    }

    fn pack(&mut self, shape: Shape, first_row: usize) -> Option<Place> {
        self.find(shape, first_row)
            .map(|place| self.take(shape, place))
    }
}

/// The place of each shape that there is room for.
pub fn prefix_stable(shapes: &[Shape]) -> Vec<Option<Place>> {
    // Distances are packed apart, and each of their rows then takes a whole row of the signature.
    let (mut grid, mut distances, mut distance_rows) =
        (Grid::new(ROWS), Grid::new(DISTANCE_ROWS), Vec::new());
    let pack = |&shape: &Shape| {
        if shape.class != Class::Distance {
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
                Shape {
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

/// The same, with the shapes that are hardest to place going first.
pub fn optimised(shapes: &[Shape]) -> Vec<Option<Place>> {
    let turn = |shape: Shape| match shape.class {
        Class::Arbitrary | Class::System if shape.columns == 4 => 0,
        Class::Factor if shape.rows > 1 => 1,
        Class::Arbitrary => 2,
        Class::System | Class::Factor => 3,
        Class::Distance => 4,
        Class::Generated => 5,
    };
    let mut order: Vec<(usize, Shape)> = shapes.iter().copied().enumerate().collect();
    order.sort_by_key(|&(_, shape)| {
        (
            turn(shape),
            shape.format.0,
            Reverse((shape.rows, shape.columns)),
        )
    });
    let (mut grid, mut places) = (Grid::new(ROWS), vec![None; shapes.len()]);
    for group in order.chunk_by(|x, y| turn(x.1) == turn(y.1)) {
        let members: Vec<Shape> = group.iter().map(|member| member.1).collect();
        let found = match members[0].class {
            Class::Distance => pack_distances(&mut grid, &members)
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
fn pack_distances(grid: &mut Grid, shapes: &[Shape]) -> Option<Vec<Place>> {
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
        let take =
            |(&shape, (row, column)): (&Shape, Place)| grid.take(shape, (first + row, column));
        return Some(shapes.iter().zip(places).map(take).collect());
    }
    let apart = within(Grid::new(DISTANCE_ROWS))?;
    let starts: [Option<Place>; DISTANCE_ROWS] = std::array::from_fn(|row| {
        let members = shapes
            .iter()
            .zip(&apart)
            .filter(|(_, place)| place.0 == row)
            .map(|(&shape, _)| shape);
        grid.pack(
            members.reduce(|x, y| Shape {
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
