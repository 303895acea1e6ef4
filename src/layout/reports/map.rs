//! A buffer as 16-byte rows of boxes, and those rows as text.

use std::fmt::Write;

use rustc_hash::FxHashMap;

use super::inventory::{Buffer, BufferInventory};
use crate::base::{Result, Span, limits};

pub const ROW: u64 = 16;

/// The widest label in a four-byte box. A longer one loses its start.
const WIDEST_LABEL: usize = 26;

/// Some bytes of one row.
pub struct Tile {
    pub bytes: u64,
    pub label: String,
    /// Counts the members. Padding has none.
    pub member: Option<usize>,
}

pub struct Row {
    pub offset: u64,
    /// More than one row, if a single tile stands for them all.
    pub count: u64,
    pub tiles: Vec<Tile>,
}

pub struct Grid {
    pub rows: Vec<Row>,
    /// The characters that two bytes need for every label to fit, with three for its border.
    pub unit: usize,
}

impl Grid {
    pub fn new(inventory: &BufferInventory, buffer: &Buffer) -> Result<Grid> {
        let mut cells = Vec::new();
        inventory
            .contents(buffer)
            .cells(true, limits::LAYOUT_LINES.most as usize, &mut cells);
        limits::LAYOUT_LINES.check(cells.len() as u64 + 1, Span::NONE)?;
        cells.sort_by_key(|cell| cell.bytes.start);
        // The heading has the buffer's name, so its members need not repeat it.
        let stem = format!("{}.", inventory.contents(buffer).path);
        let is_struct = inventory.types.as_struct(buffer.element).is_some();
        let short = |path: &'_ str| {
            path.strip_prefix(&stem)
                .filter(|_| is_struct)
                .unwrap_or(path)
                .to_owned()
        };

        let (mut grid, mut members, mut at) = (
            Grid {
                rows: Vec::new(),
                unit: 4,
            },
            FxHashMap::default(),
            0,
        );
        // Bit-fields share a tile.
        for sharers in cells.chunk_by(|first, second| first.bytes.start == second.bytes.start) {
            let (bytes, next) = (&sharers[0].bytes, members.len());
            let name = sharers[0]
                .member()
                .trim_end_matches(|c: char| c == ']' || c == '.' || c.is_ascii_digit());
            let key = if name.ends_with('[') {
                name
            } else {
                sharers[0].member()
            };
            let member = *members.entry(key).or_insert(next);
            let label = sharers
                .iter()
                .map(|cell| short(&cell.path))
                .collect::<Vec<_>>()
                .join(",");
            grid.fill(&mut at, bytes.start, "", None);
            grid.fill(&mut at, bytes.end, &label, Some(member));
        }
        grid.fill(&mut at, inventory.size(buffer), "", None);
        Ok(grid)
    }

    /// Covers the bytes from `at` to `end`.
    fn fill(&mut self, at: &mut u64, end: u64, label: &str, member: Option<usize>) {
        while *at < end {
            let (lane, left) = (*at % ROW, end - *at);
            let count = if lane == 0 { (left / ROW).max(1) } else { 1 };
            if lane == 0 {
                self.rows.push(Row {
                    offset: *at,
                    count,
                    tiles: Vec::new(),
                });
            }
            let bytes = left.min(ROW - lane);
            let label = match (count, member) {
                (1, _) => label.into(),
                (_, Some(_)) => format!("{label}: {count} rows"),
                (_, None) => format!("{count} rows of padding"),
            };
            let wanted = (label.chars().count() + 3).div_ceil(bytes.div_ceil(2) as usize);
            self.unit = self.unit.max(wanted.min((WIDEST_LABEL + 3).div_ceil(2)));
            self.rows
                .last_mut()
                .expect("byte 0 began a row")
                .tiles
                .push(Tile {
                    bytes,
                    label,
                    member,
                });
            *at += bytes * count;
        }
    }

    /// The characters inside a tile's border.
    fn room(&self, bytes: u64) -> usize {
        self.unit * bytes.div_ceil(2) as usize - 3
    }

    pub fn label(&self, tile: &Tile) -> String {
        match tile
            .label
            .chars()
            .count()
            .saturating_sub(self.room(tile.bytes))
        {
            0 => tile.label.clone(),
            excess => std::iter::once('…')
                .chain(tile.label.chars().skip(excess + 1))
                .collect(),
        }
    }
}

/// The terminal's colour for each member in turn, and for padding.
const COLOURS: [u8; 6] = [36, 33, 32, 35, 34, 31];
const DIM: u8 = 2;

/// The text has a terminal's colour codes.
pub fn map(inventory: &BufferInventory) -> Result<String> {
    inventory.report(|buffer| {
        let grid = Grid::new(inventory, buffer)?;
        let lanes = (0..ROW)
            .step_by(4)
            .map(|lane| format!("{:1$}", format!("+{lane}"), 2 * grid.unit));
        let mut text = format!("{:9}{}\n", "", lanes.collect::<String>().trim_end());
        for row in &grid.rows {
            _ = write!(text, "{:6} |", row.offset);
            for tile in &row.tiles {
                let room = grid.room(tile.bytes);
                let label = if tile.label.is_empty() {
                    ".".repeat(room)
                } else {
                    grid.label(tile)
                };
                let colour = tile
                    .member
                    .map_or(DIM, |member| COLOURS[member % COLOURS.len()]);
                _ = write!(text, " \x1b[{colour}m{label:room$}\x1b[0m |");
            }
            text.push('\n');
        }
        Ok(text)
    })
}
