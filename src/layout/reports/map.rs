//! `hlslc layout --map`: draws each buffer's 16-byte rows as text, with a colour for each member.
//!
//! ```text
//! cbuffer C (dx)
//!          +0          +4          +8          +12
//!      0 | uv.x      | uv.y      | ..................... |
//!     16 | normal.x  | normal.y  | normal.z  | ......... |
//! ```

use std::fmt::Write;

use super::grid::{Grid, RULER_OFFSETS, Tile};
use crate::base::Result;
use crate::layout::inventory::BufferInventory;

/// The ANSI colours that members take in turn: cyan, yellow, green, magenta, blue and red.
const MEMBER_STYLES: [u8; 6] = [36, 33, 32, 35, 34, 31];
/// The ANSI code for dim text.
const PADDING_STYLE: u8 = 2;

/// The width of the offset at the start of each line.
const OFFSET_WIDTH: usize = 6;

/// Draws every buffer in `inventory`. The text always contains ANSI colour codes, which the caller
/// strips if they are not wanted.
pub fn map(inventory: &BufferInventory) -> Result<String> {
    inventory.report_each_buffer(|buffer| Ok(draw_grid(&Grid::new(inventory, buffer)?)))
}

fn draw_grid(grid: &Grid) -> String {
    let mut text = ruler(grid);
    for row in &grid.rows {
        _ = write!(text, "{:OFFSET_WIDTH$} |", row.offset);
        for tile in &row.tiles {
            draw_tile(grid, tile, &mut text);
        }
        text.push('\n');
    }
    text
}

/// The line above the rows, which marks every fourth byte.
fn ruler(grid: &Grid) -> String {
    // The grid's scale is the width of two bytes.
    let mark_width = 2 * grid.scale;

    let mut line = " ".repeat(OFFSET_WIDTH + " | ".len());
    for offset in RULER_OFFSETS {
        let mark = format!("+{offset}");
        _ = write!(line, "{mark:mark_width$}");
    }
    format!("{}\n", line.trim_end())
}

/// Appends a tile's label and its right border to `text`. A tile without a label shows dots.
fn draw_tile(grid: &Grid, tile: &Tile, text: &mut String) {
    let width = grid.label_width(tile);
    let label = if tile.label.is_empty() {
        ".".repeat(width)
    } else {
        grid.fitted_label(tile)
    };
    let style = match tile.member {
        Some(member) => MEMBER_STYLES[member % MEMBER_STYLES.len()],
        None => PADDING_STYLE,
    };
    _ = write!(text, " \x1b[{style}m{label:width$}\x1b[0m |");
}
