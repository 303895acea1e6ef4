//! `hlslc layout --compare`: a table of each buffer's offsets under several configurations.
//!
//! ```text
//! StructuredBuffer<Particle> particles
//!   member                 type        dx      vk
//!   particles              Particle[]  0 [36]  0 [48] *
//!   particles[0].size      float2      0       0
//!   particles[0].velocity  float3      8       16 *
//!   particles[0].spin      float2x2    20 c8   32 c8 *
//!   total                              36      48
//! ```
//!
//! [`LEGEND`] explains the notation.

use std::fmt::Write;

use super::matching::{MatchedBuffer, MatchedMember, match_buffers};
use crate::base::Result;
use crate::layout::buffer::Buffer;
use crate::layout::files::{FileLayouts, NO_BUFFERS, join_sections};
use crate::layout::inventory::BufferInventory;
use crate::layout::member::Member;
use crate::layout::text_table::{Justify, TextTable};
use crate::target::Majorness;

const LEGEND: &str = "\
Each cell is an offset. [N] is an array's stride, and cN or rN a matrix's stride between columns or rows.
* marks what differs from the first column, and ! an offset that those rules refuse.
";

/// Makes the report on the files, each of which has an inventory for each configuration.
pub fn compare(files: &[FileLayouts]) -> Result<String> {
    let text = join_sections(files, |inventories| {
        let buffers = match_buffers(inventories);
        let section = |matched| buffer_section(inventories, matched);
        Ok(buffers.iter().map(section).collect())
    })?;
    if text == NO_BUFFERS {
        return Ok(text);
    }
    Ok(format!("{text}\n{LEGEND}"))
}

/// The title and the table of one buffer: a row for each member, and a last row with its sizes.
pub(super) fn buffer_section(inventories: &[BufferInventory], matched: &MatchedBuffer) -> String {
    let buffer = &inventories[matched.origin.inventory].buffers[matched.origin.buffer];
    let names: Vec<String> = matched
        .columns
        .iter()
        .map(|&index| inventories[index].configuration.to_string())
        .collect();
    let mut columns = vec![("member", Justify::Left), ("type", Justify::Left)];
    for name in &names {
        columns.push((name, Justify::Left));
    }
    let mut table = TextTable::new(&columns);

    for member in &matched.members {
        let mut row = vec![member.first().path.clone(), member.first().type_name()];
        for column in 0..matched.columns.len() {
            row.push(member_cell(member, column));
        }
        table.push(row);
    }

    let mut totals = vec!["total".into(), String::new()];
    for &index in &matched.columns {
        totals.push(size_cell(&inventories[index], buffer));
    }
    table.push(totals);
    format!("{}\n{}", matched.title, table.render())
}

/// Where a member lies under one configuration, with the marks that the legend describes.
fn member_cell(member: &MatchedMember, column: usize) -> String {
    let mut cell = match &member.versions[column] {
        Some(version) => offset_and_strides(version),
        None => "absent".into(),
    };
    if member.differs_from_first(column) {
        cell += " *";
    }
    if member.has_offset_error(column) {
        cell += " !";
    }
    cell
}

/// Text such as `16 [32] c16`: the offset, each stride of an array, and a matrix's stride between
/// its columns or its rows.
fn offset_and_strides(member: &Member) -> String {
    let mut text = member.offset.to_string();
    for dimension in member.dimensions() {
        _ = write!(text, " [{}]", dimension.stride);
    }
    if let Some(stride) = member.matrix_stride() {
        let letter = match member.majorness {
            Majorness::Row => 'r',
            Majorness::Column => 'c',
        };
        _ = write!(text, " {letter}{stride}");
    }
    text
}

/// The size of the buffer in `inventory` that corresponds to `buffer`, or nothing if there is none.
fn size_cell(inventory: &BufferInventory, buffer: &Buffer) -> String {
    // A struct that is shown both in a constant buffer and in a structured one has one name twice.
    let counterpart = inventory
        .buffers
        .iter()
        .find(|other| other.name == buffer.name && other.is_structured() == buffer.is_structured());
    match counterpart {
        Some(counterpart) => inventory.size(counterpart).to_string(),
        None => String::new(),
    }
}
