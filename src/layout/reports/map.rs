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
use super::panels::{Panel, key_to_marks, panels_by_buffer};
use crate::base::Result;
use crate::layout::files::{FileLayouts, join_sections};

/// The ANSI colours that members take in turn: cyan, yellow, green, magenta, blue and red.
const MEMBER_STYLES: [u8; 6] = [36, 33, 32, 35, 34, 31];
/// The ANSI code for dim text.
const PADDING_STYLE: u8 = 2;

/// The width of the offset at the start of each line.
const OFFSET_WIDTH: usize = 6;

/// Draws every buffer of the files, under each configuration in turn. The text always contains ANSI
/// colour codes, which the caller strips if they are not wanted.
pub fn map(files: &[FileLayouts]) -> Result<String> {
    let mut text = join_sections(files, |file| {
        let mut sections = Vec::new();
        for panels in panels_by_buffer(file)? {
            sections.push(panels.iter().map(draw_panel).collect());
        }
        Ok(sections)
    })?;
    if let Some(key) = key_to_marks(files) {
        _ = writeln!(text, "\n{key}");
    }
    Ok(text)
}

fn draw_panel(panel: &Panel) -> String {
    let grid = &panel.grid;
    let mut text = format!("{}\n{}", panel.heading, ruler(grid));
    for row in &grid.rows {
        for line in 0..grid.line_count(row) {
            let offset = match line {
                0 => row.offset.to_string(),
                _ => String::new(),
            };
            _ = write!(text, "{offset:>OFFSET_WIDTH$} |");
            for tile in &row.tiles {
                draw_tile(grid, tile, line, &mut text);
            }
            text.push('\n');
        }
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

/// Appends one line of a tile's label, and its right border, to `text`. A tile without a label
/// shows dots.
fn draw_tile(grid: &Grid, tile: &Tile, line: usize, text: &mut String) {
    let width = grid.label_width(tile);
    let label = match grid.label_lines(tile).get(line) {
        _ if tile.label.is_empty() => ".".repeat(width),
        Some(&part) => part.into(),
        None => String::new(),
    };
    let style = match &tile.member {
        Some(member) => MEMBER_STYLES[member.colour % MEMBER_STYLES.len()],
        None => PADDING_STYLE,
    };
    _ = write!(text, " \x1b[{style}m{label:width$}\x1b[0m |");
}
