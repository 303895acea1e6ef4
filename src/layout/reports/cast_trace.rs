//! The part of `hlslc layout --explain` that shows which bytes of a buffer a cast reads.
//!
//! A cast takes the same elements whatever the majorness, but the majorness moves the bytes that
//! hold those elements. So the trace lists each element of the result under both flags:
//!
//! ```text
//! object.hlsl:5: `(float2x2)world` makes a `float2x2`:
//!   element      takes       bytes with -Zpc  bytes with -Zpr
//!   result._m00  world._m00  0..3             0..3
//!   result._m01  world._m01  16..19           4..7
//!   ...
//! ```

use std::fmt::Write;

use crate::layout::casts::BufferCast;
use crate::layout::cells::{ArrayDetail, Cell, cells_of};
use crate::layout::inventory::BufferInventory;
use crate::layout::member::Member;
use crate::layout::text_table::{Justify, TextTable};
use crate::types::Shape;

/// The most elements of a result that are listed.
const MAX_ELEMENTS: usize = 64;

const COLUMNS: [(&str, Justify); 4] = [
    ("element", Justify::Left),
    ("takes", Justify::Left),
    ("bytes with -Zpc", Justify::Left),
    ("bytes with -Zpr", Justify::Left),
];

/// Traces the cast at `index` in two inventories of one shader, made with `-Zpc` and with `-Zpr`.
/// Returns `None` if either inventory lacks the cast, or if there is nothing to say about it.
pub fn trace_cast(
    column_major: &BufferInventory,
    row_major: &BufferInventory,
    index: usize,
) -> Option<String> {
    let cast = column_major.casts.get(index)?;
    let row_major_cast = row_major.casts.get(index)?;
    let operand = cast.operand_member(column_major)?;
    let types = operand.types;

    // The result is not in a buffer. It is made a member only to get the names of its elements.
    let result = Member::root(
        types,
        operand.rule,
        "result",
        cast.to,
        operand.majorness,
        operand.majorness_source,
    );
    let elements = cells_of(&result, ArrayDetail::Full, MAX_ELEMENTS);
    let column_major_sources = source_cells(cast, column_major);
    let row_major_sources = source_cells(row_major_cast, row_major);
    let sources = column_major_sources.iter().zip(&row_major_sources);

    let mut table = TextTable::new(&COLUMNS);
    let mut bytes_move = false;
    for (element, (with_zpc, with_zpr)) in elements.iter().zip(sources).take(MAX_ELEMENTS) {
        bytes_move |= with_zpc.bytes != with_zpr.bytes;
        table.push(vec![
            element.path.clone(),
            with_zpc.path.clone(),
            first_and_last_byte(with_zpc),
            first_and_last_byte(with_zpr),
        ]);
    }

    let mut text = format!("{} makes a `{}`:\n", cast.site, types.name(cast.to));
    text += &table.render();
    let element_count = types.contents(cast.to).elements;
    let unlisted = element_count.saturating_sub(MAX_ELEMENTS as u64);
    if unlisted > 0 {
        _ = writeln!(text, "  and {unlisted} more");
    }
    text += if bytes_move {
        "The cast takes the same elements under both flags. Only the bytes that hold them move.\n"
    } else {
        "The flags move none of these bytes.\n"
    };
    Some(text)
}

/// The scalar in the buffer that each element of the cast's result is taken from, in the order of
/// the result's elements.
fn source_cells(cast: &BufferCast, inventory: &BufferInventory) -> Vec<Cell> {
    let Some(operand) = cast.operand_member(inventory) else {
        return Vec::new();
    };
    let mut cells = cells_of(&operand, ArrayDetail::Full, MAX_ELEMENTS);
    if let Some(lanes) = cast.operand_lanes() {
        cells = lanes
            .iter()
            .filter_map(|&lane| cells.get(usize::from(lane)).cloned())
            .collect();
    }

    // A single scalar is copied to every element.
    if let [only] = &cells[..] {
        return vec![only.clone(); MAX_ELEMENTS];
    }

    // A cast to a smaller matrix takes the upper left corner.
    if let Some((_, Shape::Matrix(_, from_columns))) = cast.from.as_numeric()
        && let Some((_, Shape::Matrix(_, to_columns))) = cast.to.as_numeric()
    {
        let mut corner = Vec::new();
        for row in cells.chunks(from_columns.into()) {
            corner.extend(row.iter().take(to_columns.into()).cloned());
        }
        return corner;
    }
    cells
}

fn first_and_last_byte(cell: &Cell) -> String {
    format!("{}..{}", cell.bytes.start, cell.bytes.end - 1)
}
