//! The map as a picture.

use std::fmt::Write;

use super::inventory::BufferInventory;
use super::map::{Grid, ROW};
use crate::base::Result;

/// In pixels. A character of a 13-pixel monospaced font is a little under 8 wide.
const CHARACTER: usize = 8;
const LINE: usize = 26;
const MARGIN: usize = 12;
/// Where the tiles start, after the offsets.
const LEFT: usize = 64;

const FILLS: [&str; 6] = [
    "#bfe3f2", "#fbe3a6", "#c6e8c0", "#e8cdee", "#c9d2f7", "#f8c9c0",
];
const PADDING_FILL: &str = "#f2f2f2";
const INK: &str = "#1b1b1b";
const FAINT_INK: &str = "#707070";

#[derive(Default)]
struct Picture {
    shapes: String,
    width: usize,
    /// The top of the line being drawn.
    y: usize,
}

impl Picture {
    fn text(&mut self, x: usize, anchor: &str, ink: &str, text: &str) {
        let (y, text) = (
            self.y + LINE * 2 / 3,
            text.replace('&', "&amp;")
                .replace('<', "&lt;")
                .replace('>', "&gt;"),
        );
        _ = writeln!(
            self.shapes,
            r#"<text x="{x}" y="{y}" text-anchor="{anchor}" fill="{ink}">{text}</text>"#
        );
    }

    fn grid(&mut self, heading: &str, grid: &Grid) {
        let pixels = |bytes: u64| bytes as usize * grid.unit.max(5) * CHARACTER / 2;
        self.width = self
            .width
            .max(LEFT + pixels(ROW))
            .max(MARGIN + heading.chars().count() * CHARACTER);
        self.text(MARGIN, "start", INK, heading);
        self.y += LINE;
        (0..ROW).step_by(4).for_each(|lane| {
            self.text(LEFT + pixels(lane), "start", FAINT_INK, &format!("+{lane}"))
        });
        for row in &grid.rows {
            self.y += LINE;
            self.text(LEFT - CHARACTER, "end", FAINT_INK, &row.offset.to_string());
            let mut x = LEFT;
            for tile in &row.tiles {
                let (y, width) = (self.y, pixels(tile.bytes));
                let fill = tile
                    .member
                    .map_or(PADDING_FILL, |member| FILLS[member % FILLS.len()]);
                let size = format!(r#"x="{x}" y="{y}" width="{width}" height="{LINE}""#);
                _ = writeln!(
                    self.shapes,
                    r#"<rect {size} fill="{fill}" stroke="{FAINT_INK}"/>"#
                );
                match tile.member {
                    None if row.count == 1 => {
                        self.text(
                            x + width / 2,
                            "middle",
                            FAINT_INK,
                            if tile.bytes < 4 { "pad" } else { "padding" },
                        );
                    }
                    _ => self.text(x + width / 2, "middle", INK, &grid.label(tile)),
                }
                x += width;
            }
        }
        self.y += LINE + MARGIN;
    }
}

pub fn svg(inventory: &BufferInventory) -> Result<String> {
    let mut picture = Picture {
        y: MARGIN / 2,
        ..Picture::default()
    };
    for buffer in &inventory.buffers {
        picture.grid(&inventory.heading(buffer), &Grid::new(inventory, buffer)?);
    }
    let (width, height, shapes) = (picture.width + MARGIN, picture.y, picture.shapes);
    Ok(format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}"
     font-family="DejaVu Sans Mono, Menlo, Consolas, monospace" font-size="13">
<rect width="{width}" height="{height}" fill="white"/>
{shapes}</svg>
"#
    ))
}
