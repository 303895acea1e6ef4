//! The default report: a line for each member.

use std::fmt::Write;

use super::inventory::{BufferInventory, BufferKind};
use super::member::{Member, keyword};
use crate::base::Result;

pub fn table(inventory: &BufferInventory) -> Result<String> {
    inventory.report(|buffer| {
        let (contents, size) = (inventory.contents(buffer), inventory.size(buffer));
        let is_struct = inventory.types.as_struct(buffer.element).is_some();
        let mut members = Vec::new();
        contents.clone().outline(&mut members);
        let members = members.split_off(is_struct.into());

        let mut rows = vec![HEADINGS.map(String::from).into()];
        for (index, member) in members.iter().enumerate() {
            // Bit-fields share their padding, and the buffer's own goes to its last member.
            let shares = member.bits.is_some()
                && members
                    .get(index + 1)
                    .is_some_and(|n| n.offset == member.offset);
            let end = member.offset + member.size() + member.padding();
            let is_last = member.depth == usize::from(is_struct) && end == contents.size();
            let padding = if shares {
                0
            } else {
                member.padding() + if is_last { size - end } else { 0 }
            };
            rows.push(row(inventory, member, usize::from(is_struct), padding));
        }
        let mut text = columns(&rows, |column| matches!(column, 2..=4 | 6));
        let each = if buffer.kind == BufferKind::Structured {
            " an element"
        } else {
            ""
        };
        let padding = size.saturating_sub(contents.data_bytes());
        _ = writeln!(
            text,
            "  total: {size} bytes{each}, of which {padding} are padding"
        );
        for (member, fault) in members
            .iter()
            .filter_map(|member| Some((member, member.fault()?)))
        {
            _ = writeln!(
                text,
                "  `{}` {fault}, so this does not compile under these rules",
                member.path
            );
        }
        Ok(text)
    })
}

const HEADINGS: [&str; 7] = [
    "member",
    "type",
    "offset",
    "size",
    "stride",
    "majorness",
    "padding",
];

fn row(inventory: &BufferInventory, member: &Member, top: usize, padding: u64) -> Vec<String> {
    let name = if member.depth == 0 {
        &member.path
    } else {
        &member.name
    };
    let strides = member
        .dimensions()
        .into_iter()
        .map(|(_, stride)| stride)
        .chain(member.matrix_stride());
    let majorness = member.matrix_steps().map(|_| {
        format!(
            "{} ({})",
            keyword(member.majorness),
            inventory.source(member)
        )
    });
    vec![
        format!("{}{name}", "  ".repeat(member.depth - top)),
        member.type_name(),
        member.offset.to_string(),
        member.size().to_string(),
        strides
            .map(|stride| stride.to_string())
            .collect::<Vec<_>>()
            .join(", "),
        majorness.unwrap_or_default(),
        if padding > 0 {
            padding.to_string()
        } else {
            String::new()
        },
    ]
}

/// Indented lines whose cells are aligned.
pub fn columns(rows: &[Vec<String>], is_right_aligned: impl Fn(usize) -> bool) -> String {
    let width = |column: usize| {
        rows.iter()
            .map(|row| row[column].chars().count())
            .max()
            .unwrap_or(0)
    };
    // One absurd name must not widen every line.
    let widths: Vec<usize> = (0..rows[0].len())
        .map(|column| width(column).min(100))
        .collect();
    let mut text = String::new();
    for row in rows {
        for (column, (cell, &width)) in row.iter().zip(&widths).enumerate() {
            _ = if is_right_aligned(column) {
                write!(text, "  {cell:>width$}")
            } else {
                write!(text, "  {cell:width$}")
            };
        }
        text.truncate(text.trim_end_matches(' ').len());
        text.push('\n');
    }
    text
}
