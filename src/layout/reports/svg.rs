//! `hlslc layout --emit svg`: draws each buffer's 16-byte rows as an SVG picture.
//!
//! The buffers are stacked from top to bottom. Each has a heading, a ruler that marks every fourth
//! byte, and a line of coloured boxes (*tiles*) for each row. `grid.rs` decides what the tiles are.
//! All lengths here are in pixels.

use std::fmt::Write;

use super::grid::{Grid, GridRow, ROW_BYTES, RULER_OFFSETS};
use crate::base::Result;
use crate::layout::inventory::BufferInventory;

/// A character of a 13-pixel monospaced font is a little under this wide.
const CHARACTER_WIDTH: usize = 8;
const LINE_HEIGHT: usize = 26;
/// The distance from the top of a line to the baseline of its text.
const BASELINE: usize = LINE_HEIGHT * 2 / 3;
const MARGIN: usize = 12;
/// The left edge of the tiles. The offsets of the rows are written to the left of it.
const TILES_LEFT: usize = 64;
/// Two bytes are drawn at least this many characters wide.
const MIN_SCALE: usize = 5;

/// The colours that members take in turn.
const MEMBER_FILLS: [&str; 6] = [
    "#bfe3f2", "#fbe3a6", "#c6e8c0", "#e8cdee", "#c9d2f7", "#f8c9c0",
];
const PADDING_FILL: &str = "#f2f2f2";
const INK: &str = "#1b1b1b";
const FAINT_INK: &str = "#707070";

/// Draws every buffer in `inventory` in one SVG document.
pub fn svg(inventory: &BufferInventory) -> Result<String> {
    let mut picture = Picture {
        elements: String::new(),
        right_edge: 0,
        line_top: MARGIN / 2,
    };
    for buffer in &inventory.buffers {
        picture.draw_buffer(&inventory.heading(buffer), &Grid::new(inventory, buffer)?);
    }
    Ok(picture.finish())
}

/// The point of a text that is put at its x coordinate: SVG's `text-anchor`.
#[derive(Clone, Copy)]
enum TextAnchor {
    Start,
    Middle,
    End,
}

/// A picture that is being drawn line by line.
struct Picture {
    /// The SVG elements so far.
    elements: String,
    /// How far to the right anything has been drawn.
    right_edge: usize,
    /// The top of the line that is being drawn.
    line_top: usize,
}

impl Picture {
    fn draw_buffer(&mut self, heading: &str, grid: &Grid) {
        let heading_edge = MARGIN + heading.chars().count() * CHARACTER_WIDTH;
        let tiles_edge = TILES_LEFT + width_of_bytes(grid, ROW_BYTES);
        self.right_edge = self.right_edge.max(heading_edge).max(tiles_edge);

        self.draw_text(MARGIN, TextAnchor::Start, INK, heading);
        self.line_top += LINE_HEIGHT;

        for offset in RULER_OFFSETS {
            let x = TILES_LEFT + width_of_bytes(grid, offset);
            self.draw_text(x, TextAnchor::Start, FAINT_INK, &format!("+{offset}"));
        }
        self.line_top += LINE_HEIGHT;

        for row in &grid.rows {
            self.draw_row(grid, row);
            self.line_top += LINE_HEIGHT;
        }
        self.line_top += MARGIN;
    }

    /// Draws a row's offset and its tiles on the current line.
    fn draw_row(&mut self, grid: &Grid, row: &GridRow) {
        let offset = row.offset.to_string();
        let offset_end = TILES_LEFT - CHARACTER_WIDTH;
        self.draw_text(offset_end, TextAnchor::End, FAINT_INK, &offset);

        let mut x = TILES_LEFT;
        for tile in &row.tiles {
            let width = width_of_bytes(grid, tile.bytes);
            let fill = match tile.member {
                Some(member) => MEMBER_FILLS[member % MEMBER_FILLS.len()],
                None => PADDING_FILL,
            };
            self.draw_box(x, width, fill);

            // Padding within a single row has no label of its own.
            let centre = x + width / 2;
            if tile.member.is_none() && row.row_count == 1 {
                let word = if tile.bytes < 4 { "pad" } else { "padding" };
                self.draw_text(centre, TextAnchor::Middle, FAINT_INK, word);
            } else {
                self.draw_text(centre, TextAnchor::Middle, INK, &grid.fitted_label(tile));
            }
            x += width;
        }
    }

    fn draw_box(&mut self, x: usize, width: usize, fill: &str) {
        let y = self.line_top;
        let bounds = format!(r#"x="{x}" y="{y}" width="{width}" height="{LINE_HEIGHT}""#);
        _ = writeln!(
            self.elements,
            r#"<rect {bounds} fill="{fill}" stroke="{FAINT_INK}"/>"#
        );
    }

    fn draw_text(&mut self, x: usize, anchor: TextAnchor, colour: &str, text: &str) {
        let y = self.line_top + BASELINE;
        let anchor = match anchor {
            TextAnchor::Start => "start",
            TextAnchor::Middle => "middle",
            TextAnchor::End => "end",
        };
        let escaped = text
            .replace('&', "&amp;")
            .replace('<', "&lt;")
            .replace('>', "&gt;");
        _ = writeln!(
            self.elements,
            r#"<text x="{x}" y="{y}" text-anchor="{anchor}" fill="{colour}">{escaped}</text>"#
        );
    }

    /// Wraps the elements in an SVG document with a white background.
    fn finish(self) -> String {
        let width = self.right_edge + MARGIN;
        let height = self.line_top;
        let size = format!(r#"width="{width}" height="{height}""#);
        let elements = self.elements;
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" {size} viewBox="0 0 {width} {height}"
     font-family="DejaVu Sans Mono, Menlo, Consolas, monospace" font-size="13">
<rect {size} fill="white"/>
{elements}</svg>
"#
        )
    }
}

/// The width of so many bytes of a row. A grid's scale is the number of characters for two bytes.
fn width_of_bytes(grid: &Grid, bytes: u64) -> usize {
    bytes as usize * grid.scale.max(MIN_SCALE) * CHARACTER_WIDTH / 2
}
