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

use std::fmt;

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

/// Which scalar of a buffer each element of a cast's result is taken from. It displays as a table.
pub struct CastTrace<'t> {
    pub cast: &'t BufferCast,
    /// The name of the result's type.
    pub result_type: String,
    /// The first [`MAX_ELEMENTS`] elements of the result.
    pub elements: Vec<TracedElement>,
    /// The number of elements after those.
    pub unlisted: u64,
}

/// One element of a cast's result, and its source under each majorness.
pub struct TracedElement {
    pub path: String,
    pub with_zpc: Cell,
    pub with_zpr: Cell,
}

impl<'t> CastTrace<'t> {
    /// Traces the cast at `index` in two inventories of one shader, made with `-Zpc` and with
    /// `-Zpr`. Returns `None` if either lacks the cast, or if there is nothing to say about it.
    pub fn new(
        column_major: &'t BufferInventory,
        row_major: &BufferInventory,
        index: usize,
    ) -> Option<CastTrace<'t>> {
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
        let result_cells = cells_of(&result, ArrayDetail::Full, MAX_ELEMENTS);
        let column_major_sources = source_cells(cast, column_major);
        let row_major_sources = source_cells(row_major_cast, row_major);
        let sources = column_major_sources.into_iter().zip(row_major_sources);

        let mut elements = Vec::new();
        for (cell, (with_zpc, with_zpr)) in result_cells.into_iter().zip(sources) {
            elements.push(TracedElement {
                path: cell.path,
                with_zpc,
                with_zpr,
            });
        }
        elements.truncate(MAX_ELEMENTS);

        let element_count = types.contents(cast.to).elements;
        Some(CastTrace {
            cast,
            result_type: types.name(cast.to),
            elements,
            unlisted: element_count.saturating_sub(MAX_ELEMENTS as u64),
        })
    }

    /// The sentences that say what the majorness does to the cast.
    pub fn conclusion(&self) -> &'static str {
        let has_moved = |element: &TracedElement| element.with_zpc.bytes != element.with_zpr.bytes;
        if self.elements.iter().any(has_moved) {
            "The cast takes the same elements under both flags. Only the bytes that hold them move."
        } else {
            "The flags move none of these bytes."
        }
    }
}

impl fmt::Display for CastTrace<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut table = TextTable::new(&COLUMNS);
        for element in &self.elements {
            table.push(vec![
                element.path.clone(),
                element.with_zpc.path.clone(),
                first_and_last_byte(&element.with_zpc),
                first_and_last_byte(&element.with_zpr),
            ]);
        }

        writeln!(f, "{} makes a `{}`:", self.cast.site, self.result_type)?;
        f.write_str(&table.render())?;
        if self.unlisted > 0 {
            writeln!(f, "  and {} more", self.unlisted)?;
        }
        writeln!(f, "{}", self.conclusion())
    }
}

/// The first scalars of the member that a cast reads, whether the cast takes them or not.
pub fn operand_cells(cast: &BufferCast, inventory: &BufferInventory) -> Vec<Cell> {
    match cast.operand_member(inventory) {
        Some(operand) => cells_of(&operand, ArrayDetail::Full, MAX_ELEMENTS),
        None => Vec::new(),
    }
}

/// The scalar in the buffer that each element of the cast's result is taken from, in the order of
/// the result's elements.
fn source_cells(cast: &BufferCast, inventory: &BufferInventory) -> Vec<Cell> {
    let mut cells = operand_cells(cast, inventory);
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
