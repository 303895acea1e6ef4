//! `hlslc layout --decode FILE`: shows the values that a shader would read from a raw dump of a
//! buffer's bytes.
//!
//! ```text
//! cbuffer Object (dx)
//!   offset  member    value
//!        0  world[0]  (1.0, 0.0)
//!        4  world[1]  (0.0, 1.0)
//!       24  count     3
//! ```
//!
//! The dump is little-endian. It is read as each buffer that it is long enough for, and as a
//! structured buffer it gives as many elements as it holds.

use std::fmt::Write;

use crate::base::{Code, Diagnostic, Result, Span, limits};
use crate::layout::buffer::Buffer;
use crate::layout::cells::{ArrayDetail, Cell, cells_of};
use crate::layout::files::{FileLayouts, all_buffers, join_sections};
use crate::layout::inventory::BufferInventory;
use crate::layout::member::Member;
use crate::layout::text_table::{Justify, TextTable};
use crate::types::{Scalar, Shape, TyKind};

const COLUMNS: [(&str, Justify); 3] = [
    ("offset", Justify::Right),
    ("member", Justify::Left),
    ("value", Justify::Left),
];

/// Decodes `dump` as each buffer of the files. Fails if the dump is too short for all of them.
pub fn decode(files: &[FileLayouts], dump: &[u8]) -> Result<String> {
    let smallest = all_buffers(files)
        .map(|(inventory, buffer)| (buffer, data_end(&inventory.contents(buffer))))
        .min_by_key(|&(_, needed)| needed);
    if let Some((buffer, needed)) = smallest
        && needed > dump.len() as u64
    {
        let message = format!(
            "the dump has {} bytes, and `{}` needs {needed}",
            dump.len(),
            buffer.name
        );
        return Err(Diagnostic::error(Code::CommandLine, Span::NONE, message).into());
    }
    join_sections(files, |file| {
        let inventory = &file[0];
        inventory.sections(|buffer| decode_buffer(inventory, buffer, dump))
    })
}

/// The table of values for one buffer, or a line which says that the dump is too short for it.
fn decode_buffer(inventory: &BufferInventory, buffer: &Buffer, dump: &[u8]) -> Result<String> {
    let available = dump.len() as u64;
    let needed = data_end(&inventory.contents(buffer));
    if needed > available {
        return Ok(format!(
            "  needs {needed} bytes, and the dump has {available}\n"
        ));
    }

    // The last element of a structured buffer counts even if the dump lacks its final padding.
    let stride = inventory.size(buffer);
    let has_elements = buffer.is_structured() && stride > 0;
    let element_count = if has_elements {
        (available - needed) / stride + 1
    } else {
        1
    };
    let scalars_per_element = inventory.types.contents(buffer.element).elements;
    limits::DECODED.check(element_count * scalars_per_element, Span::NONE)?;

    let whole = inventory.whole(buffer);
    let mut table = TextTable::new(&COLUMNS);
    if has_elements {
        for index in 0..element_count as u32 {
            add_rows(&whole.element(index), dump, &mut table);
        }
    } else {
        add_rows(&whole, dump, &mut table);
    }

    let mut text = table.render();
    let unread = available.saturating_sub(element_count * stride);
    if unread > 0 {
        _ = writeln!(text, "  {unread} more bytes are not read");
    }
    Ok(text)
}

/// The offset at which the last scalar of `member` ends. A dump must be at least this long.
fn data_end(member: &Member) -> u64 {
    if let TyKind::Array(_, length) = member.types.kind(member.ty) {
        // Only a structured buffer has no length, and the dump must hold one of its elements.
        let last = length.unwrap_or(1).saturating_sub(1);
        return data_end(&member.element(last));
    }
    let end = if member.numeric_type().is_some() {
        all_cells(member).iter().map(|cell| cell.bytes.end).max()
    } else {
        member.children().iter().map(data_end).max()
    };
    end.unwrap_or(0)
}

/// Every scalar of `member`. Those of a matrix come row by row.
fn all_cells(member: &Member) -> Vec<Cell> {
    cells_of(member, ArrayDetail::Full, usize::MAX)
}

/// Adds a row to `table` for each scalar, vector and matrix row in `member`.
fn add_rows(member: &Member, dump: &[u8], table: &mut TextTable) {
    if let TyKind::Array(_, length) = member.types.kind(member.ty) {
        for index in 0..length.unwrap_or(0) {
            add_rows(&member.element(index), dump, table);
        }
    } else if let Some((scalar, shape)) = member.numeric_type() {
        add_numeric_rows(member, scalar, shape, dump, table);
    } else {
        for child in member.children() {
            add_rows(&child, dump, table);
        }
    }
}

/// Adds the one row of a scalar or a vector to `table`, or the rows of a matrix.
fn add_numeric_rows(
    member: &Member,
    scalar: Scalar,
    shape: Shape,
    dump: &[u8],
    table: &mut TextTable,
) {
    let (_, columns) = shape.grid();
    for (row, cells) in all_cells(member).chunks(columns.into()).enumerate() {
        let path = match shape {
            Shape::Matrix(..) => format!("{}[{row}]", member.path),
            _ => member.path.clone(),
        };
        let scalars: Vec<String> = cells
            .iter()
            .map(|cell| format_scalar(cell, scalar, dump))
            .collect();
        let value = match shape {
            Shape::Scalar => scalars.concat(),
            _ => format!("({})", scalars.join(", ")),
        };
        table.push(vec![cells[0].bytes.start.to_string(), path, value]);
    }
}

/// Reads one scalar or bit-field from `dump`, and formats its value.
fn format_scalar(cell: &Cell, scalar: Scalar, dump: &[u8]) -> String {
    let bytes = &dump[cell.bytes.start as usize..cell.bytes.end as usize];
    let mut extended = [0; 8];
    extended[..bytes.len()].copy_from_slice(bytes);
    let word = u64::from_le_bytes(extended);

    if scalar.is_float() {
        // A narrower float is printed as an `f32`, which needs fewer digits than the same `f64`.
        let number = scalar.decode_float(word);
        return match scalar {
            Scalar::F64 => format!("{number:?}"),
            _ => format!("{:?}", number as f32),
        };
    }

    // Shift the wanted bits to the top of the word and back, which also extends a sign.
    let bits = cell.bits.clone().unwrap_or(0..scalar.bits() as u8);
    let at_top = word << (64 - bits.end);
    let unused_bits = 64 - bits.len();
    if scalar == Scalar::Bool {
        (at_top >> unused_bits != 0).to_string()
    } else if scalar.is_signed() {
        (at_top as i64 >> unused_bits).to_string()
    } else {
        (at_top >> unused_bits).to_string()
    }
}
