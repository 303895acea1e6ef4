//! `hlslc layout --emit svg`: draws each buffer's 16-byte rows as an SVG picture.
//!
//! The buffers are stacked from top to bottom, and a buffer's configurations stand side by side.
//! Each of those *panels* has a heading, a ruler that marks every fourth byte, and a line of
//! coloured boxes (*tiles*) for each row. `grid.rs` decides what the tiles are. All lengths here
//! are in pixels.

use std::fmt::Write;

use rustc_hash::FxHashSet;

use super::grid::{Grid, GridRow, ROW_BYTES, RULER_OFFSETS, Tile};
use super::panels::{Panel, key_to_marks, panels_by_buffer};
use crate::base::Result;
use crate::layout::files::FileLayouts;

/// A character of a 13-pixel monospaced font is a little under this wide.
const CHARACTER_WIDTH: usize = 8;
const LINE_HEIGHT: usize = 26;
/// The distance from the top of a line to the baseline of its text.
const BASELINE: usize = LINE_HEIGHT * 2 / 3;
/// The height that each further line of a wrapped label adds to its row.
const WRAPPED_LINE_HEIGHT: usize = 16;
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

/// Draws every buffer of the files in one SVG document.
pub fn svg(files: &[FileLayouts]) -> Result<String> {
    let mut picture = Picture {
        elements: String::new(),
        panel_left: 0,
        right_edge: 0,
        line_top: MARGIN / 2,
    };

    // A buffer that several files have is drawn once.
    let mut drawn = FxHashSet::default();
    for file in files {
        let mut buffers = panels_by_buffer(file)?;
        buffers.retain(|panels| !drawn.contains(panels));
        if files.len() > 1 && !buffers.is_empty() {
            picture.draw_caption(&file[0].file_name);
        }
        for panels in buffers {
            picture.draw_side_by_side(&panels);
            drawn.insert(panels);
        }
    }
    if let Some(key) = key_to_marks(files) {
        picture.draw_caption(&key);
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
    /// The left edge of the panel that is being drawn, from which each `x` is counted.
    panel_left: usize,
    /// How far to the right anything has been drawn.
    right_edge: usize,
    /// The top of the line that is being drawn.
    line_top: usize,
}

impl Picture {
    /// Draws a line of text at the left of the current panel, and moves to the next line.
    fn draw_caption(&mut self, text: &str) {
        self.draw_text(MARGIN, TextAnchor::Start, INK, text);
        self.right_edge = self.right_edge.max(self.panel_left + caption_width(text));
        self.line_top += LINE_HEIGHT;
    }

    /// Draws the panels of one buffer from left to right, and moves below the tallest.
    fn draw_side_by_side(&mut self, panels: &[Panel]) {
        let top = self.line_top;
        let mut bottom = top;
        for panel in panels {
            self.line_top = top;
            self.draw_panel(panel);
            bottom = bottom.max(self.line_top);

            let tiles_width = TILES_LEFT + width_of_bytes(&panel.grid, ROW_BYTES);
            self.panel_left += tiles_width.max(caption_width(&panel.heading));
            self.right_edge = self.right_edge.max(self.panel_left);
            self.panel_left += MARGIN;
        }
        self.panel_left = 0;
        self.line_top = bottom + MARGIN;
    }

    fn draw_panel(&mut self, panel: &Panel) {
        let grid = &panel.grid;
        self.draw_caption(&panel.heading);

        for offset in RULER_OFFSETS {
            let x = TILES_LEFT + width_of_bytes(grid, offset);
            self.draw_text(x, TextAnchor::Start, FAINT_INK, &format!("+{offset}"));
        }
        self.line_top += LINE_HEIGHT;

        for row in &grid.rows {
            self.draw_row(grid, row);
        }
    }

    /// Draws a row's offset and its tiles, and moves below them.
    fn draw_row(&mut self, grid: &Grid, row: &GridRow) {
        let offset = row.offset.to_string();
        let offset_end = TILES_LEFT - CHARACTER_WIDTH;
        self.draw_text(offset_end, TextAnchor::End, FAINT_INK, &offset);

        let top = self.line_top;
        let height = LINE_HEIGHT + (grid.line_count(row) - 1) * WRAPPED_LINE_HEIGHT;
        let mut x = TILES_LEFT;
        for tile in &row.tiles {
            let width = width_of_bytes(grid, tile.bytes);
            self.draw_box(x, width, height, tile);

            // Padding within a single row has no label of its own.
            let centre = x + width / 2;
            if tile.member.is_none() && row.row_count == 1 {
                let word = if tile.bytes < 4 { "pad" } else { "padding" };
                self.draw_text(centre, TextAnchor::Middle, FAINT_INK, word);
            } else {
                for line in grid.label_lines(tile) {
                    self.draw_text(centre, TextAnchor::Middle, INK, line);
                    self.line_top += WRAPPED_LINE_HEIGHT;
                }
            }
            self.line_top = top;
            x += width;
        }
        self.line_top += height;
    }

    /// Draws the box of a tile. One that has moved gets a heavy outline.
    fn draw_box(&mut self, x: usize, width: usize, height: usize, tile: &Tile) {
        let fill = match &tile.member {
            Some(member) => MEMBER_FILLS[member.colour % MEMBER_FILLS.len()],
            None => PADDING_FILL,
        };
        let outline = match &tile.member {
            Some(member) if member.has_moved => format!(r#"stroke="{INK}" stroke-width="2.5""#),
            _ => format!(r#"stroke="{FAINT_INK}""#),
        };
        let x = self.panel_left + x;
        let y = self.line_top;
        let bounds = format!(r#"x="{x}" y="{y}" width="{width}" height="{height}""#);
        _ = writeln!(self.elements, r#"<rect {bounds} fill="{fill}" {outline}/>"#);
    }

    fn draw_text(&mut self, x: usize, anchor: TextAnchor, colour: &str, text: &str) {
        let x = self.panel_left + x;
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

/// The distance from the left of a panel to the end of a caption in it.
fn caption_width(text: &str) -> usize {
    MARGIN + text.chars().count() * CHARACTER_WIDTH
}
