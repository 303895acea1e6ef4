//! The default report of `hlslc layout`: a table with a line for each member of each buffer.
//!
//! ```text
//! StructuredBuffer<Particle> particles (vk)
//!   member    type      offset  size  stride  majorness               padding
//!   size      float2         0     8                                        8
//!   velocity  float3        16    12
//!   age       float         28     4
//!   spin      float2x2      32    16       8  column_major (default)
//!   total: 48 bytes an element, of which 8 are padding
//! ```

use std::fmt::Write;

use crate::base::Result;
use crate::layout::buffer::Buffer;
use crate::layout::files::{FileLayouts, join_sections};
use crate::layout::inventory::BufferInventory;
use crate::layout::majorness::majorness_keyword;
use crate::layout::member::Member;
use crate::layout::text_table::{Justify, TextTable};

const COLUMNS: [(&str, Justify); 7] = [
    ("member", Justify::Left),
    ("type", Justify::Left),
    ("offset", Justify::Right),
    ("size", Justify::Right),
    ("stride", Justify::Right),
    ("majorness", Justify::Left),
    ("padding", Justify::Right),
];

/// Makes the table of every buffer of the files.
pub fn table(files: &[FileLayouts]) -> Result<String> {
    join_sections(files, |file| {
        let inventory = &file[0];
        inventory.sections(|buffer| Ok(buffer_table(inventory, buffer)))
    })
}

/// The table of one buffer, followed by its total size and any offsets that the rules forbid.
fn buffer_table(inventory: &BufferInventory, buffer: &Buffer) -> String {
    let contents = inventory.contents(buffer);
    let buffer_size = inventory.size(buffer);

    // A struct gets no line for itself. An element such as a `float4` does, as its only line.
    let mut members = contents.clone().with_descendants();
    let mut top_depth = 0;
    if inventory.holds_struct(buffer) {
        members.remove(0);
        top_depth = 1;
    }

    let mut table = TextTable::new(&COLUMNS);
    for (index, member) in members.iter().enumerate() {
        let mut padding = member.padding();
        let end = member.offset + member.size() + padding;
        if shares_integer(member, members.get(index + 1)) {
            // The padding after an integer is shown on the last of its bit-fields.
            padding = 0;
        } else if member.depth == top_depth && end == contents.size() {
            // The padding at the end of the buffer is shown on its last member.
            padding += buffer_size - end;
        }
        table.push(row(inventory, member, member.depth - top_depth, padding));
    }
    let mut text = table.render();

    let per_element = if buffer.is_structured() {
        " an element"
    } else {
        ""
    };
    let padding = buffer_size.saturating_sub(contents.data_bytes());
    _ = writeln!(
        text,
        "  total: {buffer_size} bytes{per_element}, of which {padding} are padding"
    );

    for member in &members {
        if let Some(problem) = member.offset_error() {
            _ = writeln!(
                text,
                "  `{}` {problem}, so this does not compile under these rules",
                member.path
            );
        }
    }
    text
}

/// Whether `member` is a bit-field in the same integer as the `next` member.
fn shares_integer(member: &Member, next: Option<&Member>) -> bool {
    member.bits.is_some() && next.is_some_and(|next| next.offset == member.offset)
}

/// The cells of one member's line, in the order of [`COLUMNS`]. `indent` counts levels of nesting.
fn row(inventory: &BufferInventory, member: &Member, indent: usize, padding: u64) -> Vec<String> {
    // At depth 0 the line is for an element that is no struct, which is shown as `buffer[0]`.
    let name = if member.depth == 0 {
        &member.path
    } else {
        &member.name
    };

    let mut strides = Vec::new();
    for dimension in member.dimensions() {
        strides.push(dimension.stride.to_string());
    }
    if let Some(stride) = member.matrix_stride() {
        strides.push(stride.to_string());
    }

    let majorness = if member.has_majorness() {
        let cause = inventory.majorness_cause(member);
        format!("{} ({})", majorness_keyword(member.majorness), cause.name())
    } else {
        String::new()
    };
    let padding = match padding {
        0 => String::new(),
        bytes => bytes.to_string(),
    };

    vec![
        format!("{}{name}", "  ".repeat(indent)),
        member.type_name(),
        member.offset.to_string(),
        member.size().to_string(),
        strides.join(", "),
        majorness,
        padding,
    ]
}
