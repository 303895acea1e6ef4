//! Arranges a buffer as 16-byte rows of labelled boxes, which `map.rs` and `svg.rs` then draw.
//!
//! ```text
//! cbuffer C { float2 uv; float3 normal; };
//!
//!  0 | uv.x     | uv.y     | (padding)            |
//! 16 | normal.x | normal.y | normal.z | (padding) |
//! ```
//!
//! 1. List the buffer's scalars by offset, leaving out the middle of each long array.
//! 2. Give each scalar a box, called a *tile*, and fill each gap with a tile of padding. A tile
//!    that crosses the end of a row is split, and a run of whole rows is collapsed into one.
//! 3. Meanwhile, raise the horizontal scale until every label fits its tile, up to a limit.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::base::{Result, Span, limits};
use crate::layout::buffer::Buffer;
use crate::layout::cells::{ArrayDetail, Cell, cells_of};
use crate::layout::inventory::BufferInventory;

/// The number of bytes in a row.
pub const ROW_BYTES: u64 = 16;
/// The offsets within a row that are marked above the columns.
pub const RULER_OFFSETS: [u64; 4] = [0, 4, 8, 12];

/// The characters of a tile's width that go to its border: a space on each side, and a bar.
const BORDER_WIDTH: usize = 3;
/// The scale that a grid starts with. See [`Grid::scale`].
const MIN_SCALE: usize = 4;
/// At this scale, a four-byte tile holds a label of 27 characters. A longer label is wrapped.
const MAX_SCALE: usize = 15;
const MAX_LABEL_LINES: usize = 12;

/// A box that covers some of the bytes of one row.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Tile {
    /// The width in bytes.
    pub bytes: u64,
    /// The text in the box. It is empty for padding within a single row.
    pub label: String,
    /// The member whose bytes these are. Padding has none.
    pub member: Option<TileOwner>,
}

/// The member that some tiles belong to, and how they are drawn.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct TileOwner {
    /// The member's path. Bit-fields that share an integer have one each.
    pub paths: Vec<String>,
    /// A number that counts the members, to choose their colours.
    pub colour: usize,
    /// Whether the first configuration has this scalar in other bytes, or lacks it.
    pub has_moved: bool,
}

/// What the grids of one buffer under several configurations share.
#[derive(Default)]
pub struct Legend {
    colours: FxHashMap<String, usize>,
    /// The bytes of each scalar in the first grid, by its path.
    first_cells: Option<FxHashMap<String, Range<u64>>>,
}

impl Legend {
    fn colour_of(&mut self, cell: &Cell) -> usize {
        let next_colour = self.colours.len();
        let entry = self.colours.entry(colour_key(cell).into());
        *entry.or_insert(next_colour)
    }

    fn has_moved(&self, cell: &Cell) -> bool {
        match &self.first_cells {
            Some(first_cells) => first_cells.get(&cell.path) != Some(&cell.bytes),
            None => false,
        }
    }
}

/// One line of the drawing.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct GridRow {
    /// The offset in the buffer at which the line starts.
    pub offset: u64,
    /// The number of 16-byte rows that the line stands for. If it is more than one, the line has a
    /// single tile.
    pub row_count: u64,
    pub tiles: Vec<Tile>,
}

/// A buffer, or one element of a structured buffer, as rows of tiles.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Grid {
    pub rows: Vec<GridRow>,
    /// The width in characters of two bytes, which is the size of the smallest scalar.
    pub scale: usize,
    /// The offset up to which the buffer has been covered with tiles.
    covered: u64,
}

impl Grid {
    /// Arranges `buffer`, and marks the scalars that have moved since the first grid that had
    /// the `legend`. Fails if the buffer has too many scalars to draw.
    pub fn new(inventory: &BufferInventory, buffer: &Buffer, legend: &mut Legend) -> Result<Grid> {
        let contents = inventory.contents(buffer);
        let limit = limits::LAYOUT_LINES;
        let mut cells = cells_of(&contents, ArrayDetail::Abridged, limit.most as usize);
        // A list that has reached the limit may have been cut short.
        limit.check(cells.len() as u64 + 1, Span::NONE)?;
        cells.sort_by_key(|cell| cell.bytes.start);

        // The heading has the buffer's name, so the labels of its members need not repeat it.
        let common_prefix = if inventory.holds_struct(buffer) {
            format!("{}.", contents.path)
        } else {
            String::new()
        };

        let mut grid = Grid {
            rows: Vec::new(),
            scale: MIN_SCALE,
            covered: 0,
        };
        // The bit-fields of one integer start at the same byte, and share a tile.
        for group in cells.chunk_by(|first, second| first.bytes.start == second.bytes.start) {
            let cell = &group[0];
            let mut label = shared_label(group, &common_prefix);
            let owner = TileOwner {
                paths: group.iter().map(|cell| cell.member_path().into()).collect(),
                colour: legend.colour_of(cell),
                has_moved: legend.has_moved(cell),
            };
            if owner.has_moved {
                label += " *";
            }
            grid.pad_to(cell.bytes.start);
            grid.cover_to(cell.bytes.end, &label, Some(&owner));
        }
        legend.first_cells.get_or_insert_with(|| {
            let places = cells.into_iter().map(|cell| (cell.path, cell.bytes));
            places.collect()
        });
        grid.pad_to(inventory.size(buffer));
        Ok(grid)
    }

    /// The number of characters that fit inside the border of `tile`.
    pub fn label_width(&self, tile: &Tile) -> usize {
        self.scale * byte_pairs(tile.bytes) - BORDER_WIDTH
    }

    /// The label of `tile`, in as many lines as it needs. An absurdly long one loses its middle.
    pub fn label_lines<'t>(&self, tile: &'t Tile) -> Vec<&'t str> {
        let width = self.label_width(tile);
        let mut lines = Vec::new();
        let mut rest = tile.label.as_str();
        while let Some((limit, _)) = rest.char_indices().nth(width) {
            // A line ends between two names if it can, and otherwise between two words.
            let fitting = &rest[..limit];
            let boundary = fitting.rfind(['.', ',']).or(fitting.rfind('_'));
            let (line, after) = rest.split_at(boundary.map_or(limit, |position| position + 1));
            lines.push(line);
            rest = after;
        }
        lines.push(rest);

        if lines.len() > MAX_LABEL_LINES {
            let kept = MAX_LABEL_LINES / 2;
            lines.splice(kept..lines.len() - kept, ["…"]);
        }
        lines
    }

    /// The number of lines of text that a row needs for its longest label.
    pub fn line_count(&self, row: &GridRow) -> usize {
        let counts = row.tiles.iter().map(|tile| self.label_lines(tile).len());
        counts.max().unwrap_or(1)
    }

    fn pad_to(&mut self, end: u64) {
        self.cover_to(end, "", None);
    }

    /// Covers the bytes up to `end` with tiles of one member, or of padding if `member` is `None`.
    fn cover_to(&mut self, end: u64, label: &str, member: Option<&TileOwner>) {
        while self.covered < end {
            let offset_in_row = self.covered % ROW_BYTES;
            let remaining = end - self.covered;

            let mut row_count = 1;
            // At the start of a row a new line begins, which takes all the whole rows that remain.
            if offset_in_row == 0 {
                row_count = (remaining / ROW_BYTES).max(1);
                self.rows.push(GridRow {
                    offset: self.covered,
                    row_count,
                    tiles: Vec::new(),
                });
            }

            let label = if row_count == 1 {
                label.into()
            } else if member.is_some() {
                format!("{label}: {row_count} rows")
            } else {
                format!("{row_count} rows of padding")
            };
            let bytes = remaining.min(ROW_BYTES - offset_in_row);
            self.push_tile(Tile {
                bytes,
                label,
                member: member.cloned(),
            });
            self.covered += bytes * row_count;
        }
    }

    /// Adds a tile to the last row, and raises the scale if the tile's label needs it.
    fn push_tile(&mut self, tile: Tile) {
        let needed_width = tile.label.chars().count() + BORDER_WIDTH;
        let needed_scale = needed_width.div_ceil(byte_pairs(tile.bytes));
        self.scale = needed_scale.clamp(self.scale, MAX_SCALE);

        let row = self.rows.last_mut().expect("byte 0 began a row");
        row.tiles.push(tile);
    }
}

fn byte_pairs(bytes: u64) -> usize {
    bytes.div_ceil(2) as usize
}

/// The text by which cells are grouped for colouring. It is the path of the cell's member without
/// a last subscript, so that `weights[0]`, `weights[1]` and `weights[2..6]` have one colour.
fn colour_key(cell: &Cell) -> &str {
    let path = cell.member_path();
    let trimmed = path.trim_end_matches(|c: char| c == ']' || c == '.' || c.is_ascii_digit());
    if trimmed.ends_with('[') {
        trimmed
    } else {
        path
    }
}

/// The label of the tile that `cells` share: their paths without `common_prefix`, joined by commas.
fn shared_label(cells: &[Cell], common_prefix: &str) -> String {
    let paths: Vec<&str> = cells
        .iter()
        .map(|cell| cell.path.strip_prefix(common_prefix).unwrap_or(&cell.path))
        .collect();
    paths.join(",")
}
