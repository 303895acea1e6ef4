//! Formats rows of text in aligned columns, for the reports that print tables.

use std::fmt::Write;

/// No column is padded beyond this many characters, so that one absurdly long name does not widen
/// every line.
const MAX_COLUMN_WIDTH: usize = 100;

/// The side of its column that a cell is pushed against.
#[derive(Clone, Copy)]
pub enum Justify {
    Left,
    Right,
}

/// A table that is filled row by row and then rendered.
pub struct TextTable {
    /// The justification of each column.
    columns: Vec<Justify>,
    /// The rows, starting with the headings.
    rows: Vec<Vec<String>>,
}

impl TextTable {
    /// Starts a table from the heading and the justification of each column.
    pub fn new(columns: &[(&str, Justify)]) -> TextTable {
        let headings = columns.iter().map(|&(heading, _)| heading.into()).collect();
        TextTable {
            columns: columns.iter().map(|&(_, justify)| justify).collect(),
            rows: vec![headings],
        }
    }

    /// Adds a row, which must have one cell for each column.
    pub fn push(&mut self, row: Vec<String>) {
        self.rows.push(row);
    }

    /// Returns one line for each row. Two spaces come before each cell, and none ends a line.
    pub fn render(&self) -> String {
        let widths = self.column_widths();
        let mut text = String::new();
        for row in &self.rows {
            for (column, cell) in row.iter().enumerate() {
                let width = widths[column];
                _ = match self.columns[column] {
                    Justify::Left => write!(text, "  {cell:<width$}"),
                    Justify::Right => write!(text, "  {cell:>width$}"),
                };
            }
            text.truncate(text.trim_end_matches(' ').len());
            text.push('\n');
        }
        text
    }

    fn column_widths(&self) -> Vec<usize> {
        let mut widths = vec![0; self.columns.len()];
        for row in &self.rows {
            for (width, cell) in widths.iter_mut().zip(row) {
                let cell_width = cell.chars().count().min(MAX_COLUMN_WIDTH);
                *width = cell_width.max(*width);
            }
        }
        widths
    }
}
